// Newer compilers reject these habits of old C. A grade must not depend on the compiler's version,
// so they stay warnings. Each compiler skips the names it does not know. Before version 19, clang
// lowers an error to a warning only once it has been ignored.
#define __JUDGE_PRAGMA(text) _Pragma(#text)
#define __JUDGE_ONLY_WARN(name)                                                                    \
    __JUDGE_PRAGMA(GCC diagnostic ignored name) __JUDGE_PRAGMA(GCC diagnostic warning name)

// From version 21 on, clang rejects `a <= b <= c`.
#if defined(__clang__) && __clang_major__ >= 21
__JUDGE_ONLY_WARN("-Wparentheses")
#endif

#ifdef __cplusplus
__JUDGE_ONLY_WARN("-Wregister")
#else
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
__JUDGE_ONLY_WARN("-Wimplicit-int")
__JUDGE_ONLY_WARN("-Wimplicit-function-declaration")
__JUDGE_ONLY_WARN("-Wint-conversion")
__JUDGE_ONLY_WARN("-Wincompatible-pointer-types")
__JUDGE_ONLY_WARN("-Wincompatible-function-pointer-types")
__JUDGE_ONLY_WARN("-Wreturn-mismatch")
__JUDGE_ONLY_WARN("-Wdeclaration-missing-parameter-type")
__JUDGE_ONLY_WARN("-Wreturn-type")
#endif
