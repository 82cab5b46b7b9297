#include "base/on_demand.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"

void *load_function(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY), *function = handle ? dlsym(handle, name) : NULL;
    if (!function) {
        fprintf(stderr, "judge: a library is missing: %s\n", dlerror());
        _exit(STATUS_JUDGE_FAILED);
    }
    return function;
}
