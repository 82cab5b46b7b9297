// Each function is called with containers or, failing that, as C would call it. This fails to
// compile if neither can be done.
{{^class}}
#ifdef __JUDGE_IN_CLASS
typedef ::Solution __judge_class;
#else
#ifdef __JUDGE_AS_WRITTEN
// With this overload at hand, a lookup in the global namespace never goes on to namespace std.
void {{&name}}(struct __judge_nothing *);
template <class... __Params>
static auto __judge_overload(void (*)(__Params...))
    -> decltype(::{{&name}}(std::declval<__Params>()...)) (*)(__Params...);
// Volatile, or the compiler would put its own idea of a function such as abs in place of the call.
static decltype(__judge_overload(__judge_written)) volatile __judge_pointer = ::{{&name}};
#define __JUDGE_TARGET __judge_pointer
#else
#define __JUDGE_TARGET ::{{&name}}
#endif
namespace {
struct __judge_class {
    template <class... __Types>
    __JUDGE_NO_INLINING auto {{&name}}(__Types &...__all) -> decltype(__JUDGE_TARGET(__all...)) {
        return __JUDGE_TARGET(__all...);
    }
};
}
#endif
{{/class}}
{{#class}}
typedef ::{{&name}} __judge_class;
{{/class}}
{{#functions}}
{{#containers}}

template <class __Self>
__JUDGE_NO_INLINING static auto {{&id}}(__Self *&__self, __judge_rank<{{rank}}>)
    -> decltype({{&callee}}({{#params}}{{&comma}}std::declval<{{&container}} &>(){{/params}}), void()) {
{{#params}}
    {{&container}} {{&variable}};
    __judge_read(__judge_type<{{&type}}>(), {{&variable}});
{{/params}}
{{^class}}
    __JUDGE_FILL_UNSET();
{{/class}}
    {{&keep}}{{&callee}}({{#params}}{{&comma}}{{&variable}}{{/params}});
{{#answer}}
{{#is_prefix}}
    {{&variable}}.resize(__judge_prefix_size(__judge_integer(__returned), {{&variable}}.size()));
{{/is_prefix}}
    __judge_write(__judge_type<{{&type}}>(), {{#is_result}}__returned{{/is_result}}{{^is_result}}{{&variable}}{{/is_result}});
{{/answer}}
}
{{/containers}}
{{#conventions}}

template <class __Self>
__JUDGE_NO_INLINING static auto {{&id}}(__Self *&__self, __judge_rank<1 + {{index}}>)
    -> decltype({{&callee}}({{#arguments}}{{&comma}}std::declval<{{&type}} &>(){{/arguments}}), void()) {
    __judge_value __result = {0};
{{#params}}
    __judge_value {{&variable}};
    __judge_take({{&type}}, &{{&variable}});
{{/params}}
{{#arguments}}
    {{&type}} {{&variable}} = ({{&type}}){{&value}};
{{/arguments}}
{{^class}}
    __JUDGE_FILL_UNSET();
{{/class}}
    {{&keep}}{{&callee}}({{#arguments}}{{&comma}}{{&variable}}{{/arguments}});
{{#answer}}
{{#is_prefix}}
    {{&variable}}.__size = __judge_prefix_size(__judge_integer(__returned), {{&variable}}.__size);
{{/is_prefix}}
{{^is_result}}
    __judge_put({{&type}}, &{{&variable}});
{{/is_result}}
{{#is_result}}
{{#pointer}}
    __result.__pointer = (void *)static_cast<{{&pointer}}>(__returned);
    __judge_put({{&type}}, &__result);
{{/pointer}}
{{^pointer}}
    __judge_write(__judge_type<{{&type}}>(), __returned);
{{/pointer}}
{{/is_result}}
{{/answer}}
}
{{/conventions}}
{{/functions}}

void __judge_call(long long __varied_value) {
    __JUDGE_VARY(__varied_value);
    __judge_class *__self = {{#class}}nullptr{{/class}}{{^class}}new __judge_class(){{/class}};
    __judge_function0(__self, __judge_rank<0>());
{{#class}}
    for (int __method; (__method = __judge_next_method()) >= 0;)
        switch (__method) {
{{#methods}}
        case {{index}}:
            {{&id}}(__self, __judge_rank<0>());
            break;
{{/methods}}
        }
{{/class}}
    delete __self;
}
