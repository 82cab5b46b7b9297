// Linked into the leak checker's build where the C library is shared. The linker's --wrap does not
// reach the calls inside a shared library, but a program's own free and realloc do.
#include <stddef.h>

void __libc_free(void *block);
void *__libc_realloc(void *block, size_t size);
void __wrap_free(void *block);
void *__wrap_realloc(void *block, size_t size);

void free(void *block) {
    __wrap_free(block);
}

void *realloc(void *block, size_t size) {
    return __wrap_realloc(block, size);
}

void __real_free(void *block) {
    __libc_free(block);
}

void *__real_realloc(void *block, size_t size) {
    return __libc_realloc(block, size);
}
