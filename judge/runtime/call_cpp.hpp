// Follows the student's C++ source, and calls the function with vectors or, failing that, as C
// would. It fails to compile if neither can be done. The macros are those of call_c.h, and:
//   __JUDGE_CPP_ARGS        the arguments as C++ containers
//   __JUDGE_IN_CLASS        defined if the function is a member of `Solution`
//   __JUDGE_AS_WRITTEN      defined if it is the overload with the parameters of __judge_written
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
#elif defined __JUDGE_AS_WRITTEN
// With this overload at hand, a lookup in the global namespace never goes on to namespace std.
void __JUDGE_FUNCTION(struct __judge_nothing *);
template <class... __Params> static auto __judge_overload(void (*)(__Params...)) {
    using __Result = decltype(::__JUDGE_FUNCTION(std::declval<__Params>()...));
    return static_cast<__Result (*)(__Params...)>(::__JUDGE_FUNCTION);
}
// Volatile, or the compiler would put its own idea of a function such as abs in place of the call.
static decltype(__judge_overload(__judge_written)) volatile __judge_own = ::__JUDGE_FUNCTION;
#define __JUDGE_TARGET __judge_own
#else
#define __JUDGE_TARGET ::__JUDGE_FUNCTION
#endif

// A fraction is no integer's equal, so it becomes a number that is no problem's answer.
template <class __Result> static long long __judge_integer(__Result __result) {
    if constexpr (std::is_floating_point_v<__Result>)
        if (!(__result >= -0x1p63 && __result < 0x1p63) || (long long)__result != __result)
            return -__LONG_LONG_MAX__ - 1;
    return __result;
}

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
        return __judge_integer(std::apply(__call, __choice));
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
