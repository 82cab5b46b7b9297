#include "lang/native/toolchain.h"

// libstdc++ and libgcc may refer to these only weakly, which takes nothing out of an archive.
static const char *const *const weakly_used = WORDS(
    "create", "join", "detach", "cancel", "once", "key_create", "key_delete", "getspecific",
    "setspecific", "mutex_init", "mutex_lock", "mutex_trylock", "mutex_timedlock", "mutex_unlock",
    "mutex_destroy", "mutexattr_init", "mutexattr_settype", "mutexattr_destroy", "cond_init",
    "cond_wait", "cond_timedwait", "cond_signal", "cond_broadcast", "cond_destroy", "rwlock_rdlock",
    "rwlock_tryrdlock", "rwlock_wrlock", "rwlock_trywrlock", "rwlock_unlock");

static bool has_threads(const struct toolchain_plan *plan) {
    return strings_contain(&plan->flags, "-pthread");
}

// Whether runtime/thread_start.c has work to do.
static bool follows_threads(const struct toolchain_plan *plan) {
    return plan->purpose == BUILD_PLAIN || plan->purpose == BUILD_LEAKS ||
           plan->purpose == BUILD_RECURSION;
}

// Before glibc 2.34, libpthread replaces parts of the C library, so those cannot be linked ahead.
void adapt_runtime_to_threads(const struct toolchain_plan *plan, struct strings *flags) {
    if (!has_threads(plan))
        return;
    struct strings kept = {0};
    strings_add(&kept, "-D_REENTRANT");
    if (follows_threads(plan))
        strings_add_words(&kept, WORDS("-xc", "thread_start.c"));
    for (size_t i = 0; i < flags->count; i++)
        if (!equal(flags->items[i], "-lc"))
            strings_add(&kept, flags->items[i]);
    strings_free(flags);
    *flags = kept;
}

void add_thread_libraries(const struct toolchain_plan *plan, struct strings *words) {
    if (!has_threads(plan))
        return;
    strings_add(words, "-pthread");
    if (strings_contain(&plan->flags, "-fopenmp"))
        strings_add(words, "-fopenmp");
    if (follows_threads(plan))
        strings_add(words, "-Wl,--wrap=pthread_create,--wrap=thrd_create");
    if (purposes[plan->purpose].is_sanitized)
        return;
    // The shared C library loads this one for pthread_exit, and may read only what was linked.
    if (recipe_has_libraries(plan->recipe)) {
        strings_add(words, "-Wl,--push-state,--no-as-needed,-lgcc_s,--pop-state");
        return;
    }
    for (const char *const *name = weakly_used; plan->language->id == LANGUAGE_CPP && *name; name++)
        strings_take(words, xformat("-Wl,-upthread_%s", *name));
}
