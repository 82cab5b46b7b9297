// The objects and archives that a teacher provides.
#include "fuzz.h"
#include "lang/libraries.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_BUFFER struct buffer object = {0}, archive = {0};
    struct error error;
    buffer_add_bytes(&object, data, size);
    binary_check("a.o", &object, &error);
    buffer_add(&archive, "!<arch>\n");
    buffer_add_bytes(&archive, data, size);
    binary_check("a.a", &archive, &error);
    return 0;
}
