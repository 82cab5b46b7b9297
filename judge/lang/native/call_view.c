#include "lang/native/native.h"

#include "base/embed.h"
#include "base/template.h"
#include "value/domain.h"

EMBED(runtime_call_common, "judge/runtime/call_common.h");

// A grid cannot do without its number of columns, so leaving that out is a slip to point out.
static enum column_sizes last_columns(const struct function *function) {
    enum column_sizes last = COLUMNS_SIZES;
    for (size_t i = 0; i < function->param_count; i++) {
        const struct param *param = &function->params[i];
        if (param->type->depth != 2)
            continue;
        if (!param->domain || param->domain->rectangular)
            return COLUMNS_COUNT;
        last = COLUMNS_ABSENT;
    }
    return last;
}

size_t list_conventions(const struct function *function, struct convention conventions[]) {
    size_t count = 0;
    for (enum column_sizes columns = 0; columns <= last_columns(function); columns++) {
        conventions[count++] = (struct convention){.columns = columns};
        if (function->result->depth == 2)
            conventions[count++] =
                (struct convention){.columns = columns, .column_sizes_first = true};
    }
    for (size_t i = 0; i < function->param_count; i++)
        if (function->params[i].type->depth) {
            conventions[count++] = (struct convention){.wide_sizes = true};
            break;
        }
    return count;
}

void view_set(json_t *view, const char *key, char *text) {
    if (text)
        json_object_set_new(view, key, json_string(text));
    free(text);
}

// A value in the call: its variable, and its type as the driver names it.
static json_t *value_view(char *variable, const struct type *type) {
    static const char letters[TYPE_ARRAY] = {
        [TYPE_BOOL] = 'b',   [TYPE_CHAR] = 'c',   [TYPE_INT] = 'i',  [TYPE_LONG] = 'l',
        [TYPE_DOUBLE] = 'd', [TYPE_STRING] = 's', [TYPE_LIST] = 'L', [TYPE_TREE] = 'T'};
    json_t *view = json_object();
    view_set(view, "variable", variable);
    view_set(view, "type", xformat("'%c', %d", letters[innermost_type(type)->kind], type->depth));
    return view;
}

static json_t *answer_view(const struct signature *signature, const struct function *function) {
    if (signature->answer == ANSWER_PARAM || signature->answer == ANSWER_PREFIX) {
        json_t *view =
            value_view(xformat("__a%zu", signature->answer_param), answer_type(signature));
        json_object_set_new(view, "is_prefix", json_boolean(signature->answer == ANSWER_PREFIX));
        return view;
    }
    if (function->result->kind == TYPE_VOID)
        return NULL;
    json_t *view = value_view(xstrdup("__result"), function->result);
    json_object_set_new(view, "is_result", json_true());
    return view;
}

static char *function_id(size_t index) {
    return xformat("__judge_function%zu", index);
}

json_t *function_view(const struct signature *signature, size_t index) {
    const struct function *function = signature_function(signature, index);
    json_t *params = json_array();
    for (size_t i = 0; i < function->param_count; i++) {
        json_t *param = value_view(xformat("__a%zu", i), function->params[i].type);
        view_set(param, "container", cpp_qualified_type_name(function->params[i].type));
        view_set(param, "comma", xstrdup(i ? ", " : ""));
        json_array_append_new(params, param);
    }
    json_t *view = json_pack("{ss so s[] so*}", "name", function->name, "params", params,
                             "conventions", "answer", answer_view(signature, function));
    view_set(view, "id", function_id(index));
    return view;
}

json_t *call_view(const struct signature *signature) {
    const char *name = signature->function.name;
    json_t *view = json_pack("{ss s[]}", "name", name, "functions");
    if (!signature->method_count)
        return view;
    json_t *methods = json_array();
    for (size_t i = 0; i < signature->method_count; i++) {
        json_t *method = json_pack("{si}", "index", (int)i);
        view_set(method, "id", function_id(i + 1));
        json_array_append_new(methods, method);
    }
    json_object_set_new(view, "class", json_pack("{ss so}", "name", name, "methods", methods));
    return view;
}

void write_call(const struct signature *signature, const char *helpers, const char *template,
                const json_t *view, struct buffer *out) {
    if (signature_uses(signature, TYPE_LIST))
        buffer_add(out, "#define __JUDGE_USES_LIST\n");
    if (signature_uses(signature, TYPE_TREE))
        buffer_add(out, "#define __JUDGE_USES_TREE\n");
    buffer_add(out, runtime_call_common);
    buffer_add(out, helpers);
    template_fill(template, view, out);
}
