// Follows the student's C++ source, and calls the function with vectors or, failing that, as C
// would. It fails to compile if neither can be done. The macros are those of call_c.h, and:
//   __JUDGE_CPP_ARGS        the arguments as C++ containers
//   __JUDGE_IN_CLASS        defined if the function is a member of `Solution`
#undef int
#undef long
#undef char
#undef const
#undef min
#undef max
#undef size
#undef apply
#undef string
#undef tuple
#undef vector
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#ifdef __JUDGE_IN_CLASS
#define __JUDGE_TARGET (new Solution())->__JUDGE_FUNCTION
#else
#define __JUDGE_TARGET __JUDGE_FUNCTION
#endif

static std::vector<int> __judge_vector(const void *__items, int __size) {
    return std::vector<int>((const int *)__items, (const int *)__items + __size);
}

static std::vector<std::vector<int>> __judge_vectors(const __judge_argument &__grid) {
    std::vector<std::vector<int>> __rows(__grid.__size);
    for (int __i = 0; __i < __grid.__size; __i++)
        __rows[__i] = __judge_vector(((void **)__grid.__items)[__i], __grid.__cols);
    return __rows;
}

template <class __Call, class... __Types, class... __Others>
static long long __judge_first_fit(__Call __call, std::tuple<__Types...> __choice,
                                   __Others... __others) {
    if constexpr (std::is_invocable_r_v<long long, __Call, __Types &...>)
        return std::apply(__call, __choice);
    else
        return __judge_first_fit(__call, __others...);
}

#define __JUDGE_AS(type, pointer) (type)(pointer)
#define __JUDGE_COL_SIZES(i) __arguments[i].__col_sizes
#define __JUDGE_COL_COUNT(i) __arguments[i].__cols

long long __judge_call(const __judge_argument *__arguments, long long __varied_value) {
#ifdef __JUDGE_VARIED_CONSTANT
    __JUDGE_VARIED_CONSTANT = __varied_value;
#endif
    return __judge_first_fit(
        [](auto &...__all) -> decltype(__JUDGE_TARGET(__all...)) {
            return __JUDGE_TARGET(__all...);
        },
        std::make_tuple(__JUDGE_CPP_ARGS), std::make_tuple(__JUDGE_C_ARGS(__JUDGE_COL_SIZES)),
        std::make_tuple(__JUDGE_C_ARGS(__JUDGE_COL_COUNT)));
}
