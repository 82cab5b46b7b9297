// The object file that a student's inline assembly has shaped.
#include "compile/object.h"
#include "base/files.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error;
    AUTO_CLOSE int file = memory_file(data, size, &error);
    struct object_facts facts;
    if (object_prepare(file, &facts) && facts.static_bytes < 0)
        abort();
    return 0;
}
