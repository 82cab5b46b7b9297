// Follows the student's C source, and calls the function by the type that it really has. It fails
// to compile if that type cannot be called. The judge defines these from the problem:
//   __JUDGE_FUNCTION        its name
//   __JUDGE_PARAMS(COLS)    its parameter types, with COLS as the type of a grid's column sizes
//   __JUDGE_C_ARGS(COLS)    its arguments, with COLS(i) as those of grid i
//   __JUDGE_VARIED_CONSTANT            optional: a global to set first
#undef int
#undef long
#undef char
#undef const
#undef unsigned

// A function that takes a transparent union is compatible with one that takes any of its members.
#define __JUDGE_ANY_OF(members)                                                                    \
    typedef union __attribute__((__transparent_union__)) {                                         \
        members                                                                                    \
    }
__JUDGE_ANY_OF(int **__a; const int **__b; int *const *__c; const int *const *__d;) __judge_grid;
__JUDGE_ANY_OF(int *__a; const int *__b;) __judge_ints;
__JUDGE_ANY_OF(char *__a; const char *__b;) __judge_string;
__JUDGE_ANY_OF(long long __a; long __b;) __judge_long;

#define __JUDGE_IS(result, cols)                                                                   \
    __builtin_types_compatible_p(__typeof__(__JUDGE_FUNCTION), result(__JUDGE_PARAMS(cols)))
#define __JUDGE_TAKES(cols)                                                                        \
    (__JUDGE_IS(int, cols) || __JUDGE_IS(long, cols) || __JUDGE_IS(long long, cols) ||             \
     __JUDGE_IS(unsigned, cols) || __JUDGE_IS(unsigned long, cols) || __JUDGE_IS(short, cols) ||   \
     __JUDGE_IS(unsigned long long, cols) || __JUDGE_IS(_Bool, cols))

_Static_assert(__JUDGE_TAKES(__judge_ints) || __JUDGE_TAKES(int), "the function has another type");

// An alias needs a definition in this file, so a library's function of the same name is never
// called. The declaration before it gives a bare `inline` function a body.
#define __JUDGE_QUOTE(text) #text
#define __JUDGE_NAME_OF(function) __JUDGE_QUOTE(function)
extern __typeof__(__JUDGE_FUNCTION) __JUDGE_FUNCTION;
extern __typeof__(__JUDGE_FUNCTION) __judge_own
    __attribute__((__alias__(__JUDGE_NAME_OF(__JUDGE_FUNCTION))));

// A void pointer suits every const variant.
#define __JUDGE_AS(type, pointer) (pointer)
// The older LeetCode type takes the number of columns as a plain int.
#define __JUDGE_COLS(i)                                                                            \
    __builtin_choose_expr(__JUDGE_TAKES(__judge_ints), __arguments[i].__col_sizes,                 \
                          __arguments[i].__cols)

long long __judge_call(const struct __judge_argument *__arguments, long long __varied_value) {
#ifdef __JUDGE_VARIED_CONSTANT
    __JUDGE_VARIED_CONSTANT = __varied_value;
#endif
    // Through a volatile pointer, so that the function is not compiled a second time inline.
    __typeof__(__JUDGE_FUNCTION) *volatile __function = __judge_own;
    return __function(__JUDGE_C_ARGS(__JUDGE_COLS));
}
