// Fails to compile unless each function has the type of one of its conventions.
{{#class}}
__JUDGE_POINT_TO({{&create}}, __judge_create)
typedef __typeof__(*__judge_create({{&zeros}})) __judge_class;
__JUDGE_ANY_OF { __judge_class *__as0; const __judge_class *__as1; } __judge_any_object;
static __judge_class *__judge_object;
{{/class}}
{{#functions}}

__JUDGE_POINT_TO({{&name}}, {{&id}}_pointer)
__JUDGE_UNOPTIMISED static void {{&id}}(void) {
    struct __judge_value __result = {0};
{{#params}}
    struct __judge_value {{&variable}};
    __judge_take({{&type}}, &{{&variable}});
{{/params}}
{{#conventions}}
{{#arguments}}
{{#members}}
    __JUDGE_ANY_OF { {{&members}}} {{&variable}};
{{/members}}
{{^members}}
    typedef {{&type}} {{&variable}};
{{/members}}
{{/arguments}}
    enum { __fits{{index}} = {{&fits}} };
{{/conventions}}
    __JUDGE_ASSERT(0{{#conventions}} || __fits{{index}}{{/conventions}}, "the function has another type");
{{^class}}
    __JUDGE_FILL_UNSET();
{{/class}}
{{#conventions}}
    if (__fits{{index}})
        {{&store}}__builtin_choose_expr(__fits{{index}}, {{&id}}_pointer, ({{&stand_in}})0)({{&values}});
    else
{{/conventions}}
        __builtin_unreachable();
{{#answer}}
{{#is_prefix}}
    {{&variable}}.__size = __judge_prefix_size(__result.__integer, {{&variable}}.__size);
{{/is_prefix}}
    __judge_put({{&type}}, &{{&variable}});
{{/answer}}
}
{{/functions}}

__JUDGE_UNOPTIMISED void __judge_call(long long __varied_value) {
    __JUDGE_VARY(__varied_value);
    __judge_function0();
{{#class}}
    for (;;)
        switch (__judge_next_method()) {
{{#methods}}
        case {{index}}:
            {{&id}}();
            break;
{{/methods}}
        default:
#ifdef __JUDGE_DESTRUCTOR
            __JUDGE_DESTRUCTOR(__judge_object);
#else
            __judge_own_block(__judge_object);
#endif
            return;
        }
{{/class}}
}
