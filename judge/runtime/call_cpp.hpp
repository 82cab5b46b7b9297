// What lang/native/templates/call.cpp needs to pass containers. It keeps to C++11, since a teacher
// may choose the standard.
#undef min
#undef max
#undef size
#undef data
#undef string
#undef vector
#undef push_back
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Inlined into the call, a student's function could draw warnings that it does not draw alone.
#define __JUDGE_NO_INLINING __attribute__((__optimize__("O0")))

// Of the overloads that compile, a call with __judge_rank<0> picks the one of the lowest rank.
template <int __rank> struct __judge_rank : __judge_rank<__rank + 1> {};
template <> struct __judge_rank<8> {};

template <int __letter, int __depth> struct __judge_type {};

template <int __letter, class __Scalar>
static void __judge_read(__judge_type<__letter, 0>, __Scalar &__scalar) {
    __judge_take_bytes(&__scalar, sizeof __scalar);
}

template <int __letter, class __Node>
static void __judge_read(__judge_type<__letter, 0>, __Node *&__node) {
    __judge_value __value;
    __judge_take(__letter, 0, &__value);
    __node = (__Node *)__value.__pointer;
}

template <int __letter> static void __judge_read(__judge_type<__letter, 0>, std::string &__text) {
    int __size;
    __judge_take_bytes(&__size, sizeof __size);
    __text.resize(__size);
    __judge_take_bytes(&__text[0], __size);
}

template <int __letter, int __depth, class __Item>
static void __judge_read(__judge_type<__letter, __depth>, std::vector<__Item> &__items) {
    int __size;
    __judge_take_bytes(&__size, sizeof __size);
    __items = std::vector<__Item>(__size);
    for (int __i = 0; __i < __size; __i++) {
        __Item __item;
        __judge_read(__judge_type<__letter, __depth - 1>(), __item);
        __items[__i] = static_cast<__Item &&>(__item);
    }
}

template <class __Number> static long long __judge_integer(const __Number &__number) {
    if (std::is_floating_point<__Number>::value)
        return __judge_whole_number(__number);
    return __number;
}

template <int __letter, class __Number>
static void __judge_write(__judge_type<__letter, 0>, const __Number &__number) {
    __judge_value __value = {__judge_integer(__number)};
    __judge_put(__letter, 0, &__value);
}

template <class __Number>
static void __judge_write(__judge_type<'d', 0>, const __Number &__number) {
    double __floating = __number;
    __judge_put_bytes(&__floating, sizeof __floating);
}

static inline void __judge_write_pointer(int __letter, const void *__pointer) {
    __judge_value __value = {0, 0, (void *)__pointer};
    __judge_put(__letter, 0, &__value);
}

static inline void __judge_write_text(const char *__text) {
    __judge_write_pointer('s', __text);
}

template <class __Text, class = decltype(std::declval<const __Text &>().substr(0))>
static void __judge_write_text(const __Text &__text) {
    __judge_put_count(__text.size());
    __judge_put_bytes(__text.data(), __text.size());
}

template <class __Text> static void __judge_write(__judge_type<'s', 0>, const __Text &__text) {
    __judge_write_text(__text);
}

#ifdef __JUDGE_USES_LIST
template <class __Node> static void __judge_write(__judge_type<'L', 0>, const __Node &__node) {
    __judge_write_pointer('L', static_cast<const __JUDGE_LIST *>(__node));
}
#endif

#ifdef __JUDGE_USES_TREE
template <class __Node> static void __judge_write(__judge_type<'T', 0>, const __Node &__node) {
    __judge_write_pointer('T', static_cast<const __JUDGE_TREE *>(__node));
}
#endif

template <int __letter, int __depth, class __Items>
static typename std::enable_if<(__depth > 0)>::type __judge_write(__judge_type<__letter, __depth>,
                                                                  const __Items &__items) {
    __judge_put_count(__items.size());
    for (const auto &__item : __items)
        __judge_write(__judge_type<__letter, __depth - 1>(), __item);
}
