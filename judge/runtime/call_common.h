// Follows the student's source, in C and C++ alike. The judge defines these where they apply:
//   __JUDGE_USES_LIST, __JUDGE_USES_TREE   defined if the signature has such nodes
//   __JUDGE_LIST, __JUDGE_TREE             how the student's text names their types
//   __JUDGE_VARIED_CONSTANT                a global that each input sets first
#undef int
#undef long
#undef char
#undef double
#undef const
#undef unsigned

#ifdef __cplusplus
#define __JUDGE_ASSERT static_assert
#define __JUDGE_BOOL bool
#else
#define __JUDGE_ASSERT _Static_assert
#define __JUDGE_BOOL _Bool
#endif

#define __JUDGE_LAYOUT(name, type, first, second)                                                  \
    __JUDGE_ASSERT(sizeof((type *)0)->val == sizeof(int), "val must be an int");                   \
    const struct __judge_layout name = {                                                           \
        sizeof(type),                                                                              \
        __builtin_offsetof(type, val),                                                             \
        {__builtin_offsetof(type, first), __builtin_offsetof(type, second)}};

#ifdef __JUDGE_USES_LIST
__JUDGE_LAYOUT(__judge_list_layout, __JUDGE_LIST, next, next)
#endif
#ifdef __JUDGE_USES_TREE
__JUDGE_LAYOUT(__judge_tree_layout, __JUDGE_TREE, left, right)
#endif

#ifdef __JUDGE_VARIED_CONSTANT
#define __JUDGE_VARY(value) (__JUDGE_VARIED_CONSTANT = (value))
#else
#define __JUDGE_VARY(value) (void)(value)
#endif
