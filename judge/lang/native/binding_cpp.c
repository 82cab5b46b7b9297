// The binding of C++. An array is a vector, though a function may also take what it would in C.
#include "base/embed.h"
#include "lang/native/native.h"

EMBED(runtime_call_cpp, "judge/runtime/call_cpp.hpp");
EMBED(template_call_cpp, "judge/lang/native/templates/call.cpp");

static char *declare(const struct signature *signature, const struct function *function) {
    struct buffer text = {0};
    AUTO_FREE char *result = cpp_type_name(function->result);
    if (!signature->method_count || function != &signature->function)
        buffer_printf(&text, "%s ", result);
    buffer_printf(&text, "%s(", function->name);
    for (size_t i = 0; i < function->param_count; i++) {
        const struct param *param = &function->params[i];
        AUTO_FREE char *type = cpp_type_name(param->type);
        bool is_answer = signature->answer == ANSWER_PARAM && i == signature->answer_param;
        bool by_reference = param->type->depth || (is_answer && param->type->kind == TYPE_STRING);
        buffer_printf(&text, "%s%s%s %s", i ? ", " : "", type, by_reference ? "&" : "",
                      param->name);
    }
    buffer_add(&text, ")");
    return buffer_take(&text);
}

// `base` is the function's view, whose names a convention needs too.
static json_t *convention_view(const struct function *function, json_t *base,
                               struct convention convention, int index) {
    json_t *arguments = json_array();
    AUTO_C_PARAMS struct c_params params = c_params_of(function, convention, false);
    for (size_t i = 0; i < params.count; i++) {
        AUTO_STRINGS struct strings spellings = c_type_spellings(params.items[i].type);
        json_t *argument = json_pack("{ss ss ss}", "type", spellings.items[0], "value",
                                     params.items[i].value, "comma", i ? ", " : "");
        view_set(argument, "variable", xformat("__c%zu", i));
        json_array_append_new(arguments, argument);
    }
    json_t *view = json_copy(base);
    json_object_del(view, "conventions");
    json_object_set_new(view, "index", json_integer(index));
    json_object_set_new(view, "arguments", arguments);
    return view;
}

// The calls with containers. A vector<long> is no vector<long long>, so it needs one of its own.
static json_t *containers_view(const json_t *base) {
    json_t *usual = json_deep_copy(base), *with_long = json_deep_copy(base);
    json_t *params = json_object_get(with_long, "params");
    for (size_t i = 0; i < json_array_size(params); i++) {
        json_t *param = json_array_get(params, i);
        view_set(param, "container",
                 replace_all(member_string(param, "container"), "<long long>", "<long>"));
    }
    bool differs = !json_equal(usual, with_long);
    json_object_set_new(usual, "rank", json_integer(0));
    json_object_set_new(with_long, "rank", json_integer(1 + MAX_CONVENTIONS));
    json_t *calls = json_pack("[oo]", usual, with_long);
    if (!differs)
        json_array_remove(calls, 1);
    return calls;
}

static json_t *cpp_function_view(const struct signature *signature, size_t index) {
    const struct function *function = signature_function(signature, index);
    json_t *view = function_view(signature, index);
    bool is_constructor = signature->method_count && index == 0;
    view_set(view, "callee",
             is_constructor ? xstrdup("__self = new __Self")
                            : xformat("__self->%s", function->name));
    if (function->result->kind != TYPE_VOID)
        view_set(view, "keep", xstrdup("const auto &__returned = "));
    if (function->result->depth)
        view_set(json_object_get(view, "answer"), "pointer",
                 c_const_type_name(c_type_of(function->result)));
    json_object_set_new(view, "containers", containers_view(view));
    struct convention conventions[MAX_CONVENTIONS];
    for (size_t i = 0, count = list_conventions(function, conventions); i < count; i++)
        json_array_append_new(json_object_get(view, "conventions"),
                              convention_view(function, view, conventions[i], (int)i));
    return view;
}

static void write_cpp_call(const struct signature *signature, struct buffer *out) {
    json_auto_t *view = call_view(signature);
    for (size_t index = 0; index <= signature->method_count; index++)
        json_array_append_new(json_object_get(view, "functions"),
                              cpp_function_view(signature, index));
    write_call(signature, runtime_call_cpp, template_call_cpp, view, out);
}

const struct binding cpp_binding = {
    .name = declared_name, .declare = declare, .write_call = write_cpp_call};
