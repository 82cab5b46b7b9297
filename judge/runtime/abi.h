#pragma GCC system_header
// What the driver and the call built into a submission agree on. Every name is a reserved one,
// since a student's macros are in force where this is used.
#pragma once

struct __judge_argument {
    long long __scalar;
    void *__items; // the items of an array or string, or the rows of a grid
    int __size;
    int __cols;
    int *__col_sizes;
};

// Goes before the student's text. In C++ it fails to compile, as ambiguous, if the library has
// the name: a call by that name might then reach the library's overload.
#ifdef __cplusplus
#define __JUDGE_REQUIRE_UNCLAIMED(name)                                                            \
    namespace __judge_rival {                                                                      \
    enum {                                                                                         \
        name                                                                                       \
    };                                                                                             \
    }                                                                                              \
    namespace __judge_lookup {                                                                     \
    using namespace __judge_rival;                                                                 \
    using namespace std;                                                                           \
    enum {                                                                                         \
        __found = name                                                                             \
    };                                                                                             \
    }
#else
#define __JUDGE_REQUIRE_UNCLAIMED(name)
#endif

#ifdef __cplusplus
extern "C"
#endif
    long long
    __judge_call(const struct __judge_argument *__arguments, long long __varied_value);
