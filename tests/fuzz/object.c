// The object file that a student's inline assembly has shaped.
#include "lang/native/object.h"
#include "base/files.h"
#include "fuzz.h"
#include "lang/native/graft.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error;
    AUTO_CLOSE int file = memory_file(data, size, &error);
    struct object_facts facts;
    AUTO_BUFFER struct buffer object = {0};
    AUTO_BUFFER struct buffer program = {0};
    const char *stock = getenv("FUZZ_STOCK");
    if (object_prepare(file, &facts) && stock && read_range(file, 0, file_size(file), &object) &&
        read_file(stock, 16 * MIB, &program, &error))
        graft(&object, &program);
    return 0;
}
