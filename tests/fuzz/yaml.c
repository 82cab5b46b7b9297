// Any bytes as a package's YAML file.
#include <assert.h>

#include "problem/icpc/icpc.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error = {0};
    json_auto_t *json = yaml_parse((const char *)data, size, &error);
    assert(json ? json_is_object(json) : error.kind == ERROR_INPUT && *error.message);
    return 0;
}
