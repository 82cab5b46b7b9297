// What lang/native/templates/call.c needs to call a C function by the type that it really has.

// A function that takes a transparent union is compatible with one that takes any of its members.
#define __JUDGE_ANY_OF typedef union __attribute__((__transparent_union__))
#define __JUDGE_IS(function, type) __builtin_types_compatible_p(__typeof__(function), type)

// Optimising the call would only make the build take longer.
#ifdef __clang__
#define __JUDGE_UNOPTIMISED
#else
#define __JUDGE_UNOPTIMISED __attribute__((__optimize__("O0")))
#endif

// An alias needs a definition in this file, so a library's function of the same name is never
// called. The declaration before it gives a bare `inline` function a body. The pointer is volatile
// so that the function is not compiled a second time, inline.
#define __JUDGE_QUOTE(text) #text
#define __JUDGE_POINT_TO(function, pointer)                                                        \
    extern __typeof__(function) function;                                                          \
    extern __typeof__(function) pointer##_alias                                                    \
        __attribute__((__alias__(__JUDGE_QUOTE(function))));                                       \
    static __typeof__(function) *volatile pointer = pointer##_alias;
