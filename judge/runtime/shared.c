// Linked into the leak checker's build where the C library is shared. The linker's --wrap does not
// reach the calls inside a shared library, but a program's own free and realloc do.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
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

// std::thread starts its threads inside the shared C++ library. An older C library has no dlsym.
#if defined _REENTRANT && __GLIBC_PREREQ(2, 34)
__typeof__(pthread_create) __wrap_pthread_create;

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *run(void *),
                   void *argument) {
    return __wrap_pthread_create(thread, attributes, run, argument);
}

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *run(void *),
                          void *argument) {
    __typeof__(pthread_create) *create;
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    return create(thread, attributes, run, argument);
}
#endif
