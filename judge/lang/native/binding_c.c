// The binding of C. An array is a pointer and its sizes, and a class is a type with functions whose
// names start with its own.
#include "base/embed.h"
#include "lang/native/native.h"

EMBED(runtime_call_c, "judge/runtime/call_c.h");
EMBED(template_call_c, "judge/lang/native/templates/call.c");

static bool is_constructor(const struct signature *signature, const struct function *function) {
    return signature->method_count && function == &signature->function;
}

static bool is_method(const struct signature *signature, const struct function *function) {
    return function != &signature->function;
}

static char *name_of(const struct signature *signature, const struct function *function) {
    if (!signature->method_count)
        return xstrdup(function->name);
    return c_method_name(signature->function.name,
                         is_method(signature, function) ? function->name : "create");
}

static char *join_list(const struct strings *items, const char *if_empty) {
    return items->count ? join(strings_words(items), ", ") : xstrdup(if_empty);
}

static char *declare(const struct signature *signature, const struct function *function) {
    AUTO_FREE char *object = xformat("%s*", signature->function.name);
    AUTO_STRINGS struct strings declarations = {0};
    if (is_method(signature, function))
        strings_take(&declarations, xformat("%s obj", object));
    AUTO_C_PARAMS struct c_params params =
        c_params_of(function, (struct convention){0}, is_method(signature, function));
    for (size_t i = 0; i < params.count; i++) {
        AUTO_FREE char *type = c_type_name(params.items[i].type);
        strings_take(&declarations, xformat("%s %s", type, params.items[i].name));
    }
    AUTO_FREE char *result = c_type_name(c_type_of(function->result));
    AUTO_FREE char *name = name_of(signature, function);
    AUTO_FREE char *list = join_list(&declarations, "void");
    return xformat("%s %s(%s)", is_constructor(signature, function) ? object : result, name, list);
}

// The types that the function may return. Returns the start of the statement that keeps the result.
static const char *list_results(const struct signature *signature, const struct function *function,
                                struct strings *types) {
    const struct type *result = function->result;
    if (is_constructor(signature, function)) {
        strings_add(types, "__judge_class *");
        return "__judge_object = ";
    }
    if (result->item) {
        *types = c_type_spellings(c_type_of(result));
        return "__result.__pointer = (void *)";
    }
    if (result->kind == TYPE_DOUBLE) {
        strings_add_words(types, WORDS("double", "float", "long double"));
        return "__result.__floating = ";
    }
    if (result->kind == TYPE_VOID) {
        // A function that works in place may return its argument as well.
        if (signature->answer == ANSWER_PARAM)
            *types = c_type_spellings(c_type_of(answer_type(signature)));
        strings_add_words(types, WORDS("void", "int"));
        return "";
    }
    strings_add_words(types, WORDS("int", "long", "long long", "unsigned", "unsigned long",
                                   "unsigned long long", "short", "char", "_Bool"));
    return "__result.__integer = ";
}

// Declares a type that fits every spelling of the parameter.
static json_t *argument_view(struct c_type type, const char *variable) {
    AUTO_STRINGS struct strings spellings = c_type_spellings(type);
    struct buffer members = {0};
    for (size_t i = 0; spellings.count > 1 && i < spellings.count; i++)
        buffer_printf(&members, "%s __as%zu; ", spellings.items[i], i);
    json_t *view = json_pack("{ss ss}", "variable", variable, "type", spellings.items[0]);
    view_set(view, "members", buffer_take(&members));
    return view;
}

static json_t *convention_view(const struct signature *signature, const struct function *function,
                               struct convention convention, const char *id, int index) {
    AUTO_STRINGS struct strings types = {0};
    AUTO_STRINGS struct strings values = {0};
    if (is_method(signature, function)) {
        strings_add(&types, "__judge_any_object");
        strings_add(&values, "__judge_object");
    }
    json_t *arguments = json_array();
    AUTO_C_PARAMS struct c_params params = c_params_of(function, convention, false);
    for (size_t i = 0; i < params.count; i++) {
        const struct c_param *param = &params.items[i];
        strings_take(&types, xformat("__type%d_%zu", index, i));
        json_t *argument = argument_view(param->type, types.items[types.count - 1]);
        // A void pointer suits every const variant.
        const char *cast = param->type.stars ? "void *" : member_string(argument, "type");
        strings_take(&values, xformat("(%s)%s", cast, param->value));
        json_array_append_new(arguments, argument);
    }
    AUTO_STRINGS struct strings results = {0};
    const char *store = list_results(signature, function, &results);
    AUTO_FREE char *list = join_list(&types, "void");
    struct buffer fits = {0};
    for (size_t i = 0; i < results.count; i++)
        buffer_printf(&fits, "%s__JUDGE_IS(*%s_pointer, %s(%s))", i ? " || " : "", id,
                      results.items[i], list);
    json_t *view = json_pack("{si ss ss so}", "index", index, "id", id, "store", store, "arguments",
                             arguments);
    view_set(view, "fits", buffer_take(&fits));
    view_set(view, "stand_in", xformat("%s (*)(%s)", results.items[0], list));
    view_set(view, "values", join_list(&values, ""));
    return view;
}

// The class's type is learnt from what its constructor returns, whatever the student named it.
static void describe_constructor(const struct signature *signature, json_t *class) {
    AUTO_C_PARAMS struct c_params params =
        c_params_of(&signature->function, (struct convention){0}, false);
    AUTO_STRINGS struct strings zeros = {0};
    for (size_t i = 0; i < params.count; i++)
        strings_add(&zeros, "0");
    view_set(class, "create", name_of(signature, &signature->function));
    view_set(class, "zeros", join_list(&zeros, ""));
}

static void write_c_call(const struct signature *signature, struct buffer *out) {
    json_auto_t *view = call_view(signature);
    if (signature->method_count)
        describe_constructor(signature, json_object_get(view, "class"));
    for (size_t index = 0; index <= signature->method_count; index++) {
        const struct function *function = signature_function(signature, index);
        json_t *item = function_view(signature, index);
        view_set(item, "name", name_of(signature, function));
        struct convention conventions[MAX_CONVENTIONS];
        for (size_t i = 0, count = list_conventions(function, conventions); i < count; i++)
            json_array_append_new(json_object_get(item, "conventions"),
                                  convention_view(signature, function, conventions[i],
                                                  member_string(item, "id"), (int)i));
        json_array_append_new(json_object_get(view, "functions"), item);
    }
    write_call(signature, runtime_call_c, template_call_c, view, out);
}

const struct binding c_binding = {.name = name_of, .declare = declare, .write_call = write_c_call};
