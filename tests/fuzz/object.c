// The object file that a student's inline assembly has shaped.
#include "lang/native/object.h"
#include "base/files.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error;
    AUTO_CLOSE int file = memory_file(data, size, &error);
    struct object_facts facts;
    object_prepare(file, &facts);
    return 0;
}
