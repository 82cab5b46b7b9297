#include "author/scaffold/scaffold.h"

#include "base/embed.h"
#include "base/template.h"
#include "lang/native/native.h"
#include "lang/python/python.h"
#include "value/domain.h"

EMBED(starter_read_c, "judge/author/scaffold/templates/starter/read.c");
EMBED(starter_read_cpp, "judge/author/scaffold/templates/starter/read.cpp");
EMBED(starter_read_python, "judge/author/scaffold/templates/starter/read.py");
EMBED(starter_print_python, "judge/author/scaffold/templates/starter/print.py");
EMBED(starter_print_c, "judge/author/scaffold/templates/starter/print.c");
EMBED(starter_print_cpp, "judge/author/scaffold/templates/starter/print.cpp");

static const struct {
    const char *read, *print;
} templates[LANGUAGE_COUNT] = {
    [LANGUAGE_C] = {starter_read_c, starter_print_c},
    [LANGUAGE_CPP] = {starter_read_cpp, starter_print_cpp},
    [LANGUAGE_PYTHON] = {starter_read_python, starter_print_python},
};

static const struct {
    const char *scan, *print; // for C
    const char *convert;      // for Python
} formats[TYPE_ARRAY + 1] = {
    [TYPE_BOOL] = {.scan = "%d"},
    [TYPE_CHAR] = {.scan = "%c", .print = "%c"},
    [TYPE_INT] = {.scan = "%d", .print = "%d", .convert = "int"},
    [TYPE_LONG] = {.scan = "%lld", .print = "%lld", .convert = "int"},
    [TYPE_DOUBLE] = {.scan = "%lf", .print = "%.17g", .convert = "float"},
    [TYPE_STRING] = {.print = "%s"},
};

// One variable, to be read or printed.
struct starter_variable {
    const struct signature *signature;
    enum language_id language;
    const char *template;
    const char *name;
    const struct type *type;
    bool is_grid;     // its rows have one length, which is given once
    const char *kept; // the variable that says how many of its items to print, or NULL
};

static bool is_parameter(const struct signature *signature, const char *name) {
    for (size_t i = 0; i <= signature->method_count; i++) {
        const struct function *function = signature_function(signature, i);
        for (size_t j = 0; j < function->param_count; j++)
            if (equal(function->params[j].name, name))
                return true;
    }
    return false;
}

char *unused_name(const struct signature *signature, const char *wanted) {
    if (!is_parameter(signature, wanted))
        return xstrdup(wanted);
    AUTO_FREE char *other = xformat("%s_", wanted);
    return unused_name(signature, other);
}

static char *index_name(const struct signature *signature, int level) {
    return unused_name(signature, (char[]){(char)('i' + level), '\0'});
}

const char *zero_of(const struct type *type, enum language_id language) {
    if (type->kind == TYPE_BOOL)
        return language == LANGUAGE_PYTHON ? "False" : "false";
    if (type->kind == TYPE_CHAR)
        return "' '";
    if (type->kind == TYPE_STRING)
        return "\"\"";
    if (!type->item)
        return "0";
    if (language == LANGUAGE_C)
        return "NULL";
    if (language == LANGUAGE_PYTHON)
        return type->depth ? "[]" : "None";
    return type->depth ? "{}" : "nullptr";
}

char *describe_task(const struct signature *signature) {
    const char *name = signature->function.params[signature->answer_param].name;
    switch (signature->answer) {
    case ANSWER_PARAM:
        return xformat("The answer is %s, changed in place.", name);
    case ANSWER_PREFIX:
        return xformat("Put the answer at the start of %s, and give its length.", name);
    case ANSWER_PRINTED:
        return xstrdup("Print the answer.");
    default:
        return NULL;
    }
}

static char *indented(const char *text, const char *indent) {
    struct buffer out = {0};
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        buffer_printf(&out, "%s%s%.*s", out.length ? "\n" : "", length ? indent : "", (int)length,
                      text);
    }
    return buffer_take(&out);
}

// scanf has no conversion for a bool, so C reads it into an int.
static char *c_input_type(const struct type *type) {
    struct c_type c_type = c_type_of(type);
    if (c_type.kind == TYPE_BOOL)
        c_type.kind = TYPE_INT;
    return c_type_name(c_type);
}

// The size of the arrays at one level of a variable, such as gridColSize[i].
static char *size_at(const struct starter_variable *variable, int level, const char *subscripts) {
    if (variable->is_grid)
        return xformat("%s%s", variable->name, level ? "Cols" : "Rows");
    AUTO_FREE char *sizes = c_size_name(variable->name, level);
    return xformat("%s%s", sizes, subscripts);
}

// What C allocates for an array: its items, and the sizes at each level below it.
static json_t *blocks_view(const struct starter_variable *variable, const struct type *type,
                           const json_t *array, const char *subscripts) {
    int level = variable->type->depth - type->depth;
    json_t *blocks = json_array();
    for (int below = 0; below < (variable->is_grid ? 1 : type->depth); below++) {
        json_t *block = json_pack("{ss}", "size", member_string(array, "size"));
        view_set(block, "place",
                 below ? size_at(variable, level + below, subscripts)
                       : xstrdup(member_string(array, "place")));
        view_set(block, "item_type",
                 below ? c_type_name((struct c_type){TYPE_INT, below - 1})
                       : c_input_type(type->item));
        json_array_append_new(blocks, block);
    }
    return blocks;
}

static void write_value(const struct starter_variable *variable, const struct type *type,
                        const char *subscripts, struct buffer *out);

// Text is read to the end of its line, so beside text every line's end must be read too.
static bool reads_line_ends(const struct signature *signature) {
    return signature_uses(signature, TYPE_STRING) || signature_uses(signature, TYPE_CHAR);
}

static void describe_array(const struct starter_variable *variable, const struct type *type,
                           const char *subscripts, json_t *view) {
    int level = variable->type->depth - type->depth;
    bool has_count_line = !variable->is_grid || level == 0;
    json_object_update_new(
        view, json_pack("{sb sb sb sb sb}", "is_array", true, "is_flat", type_is_scalar(type->item),
                        "is_grid", variable->is_grid && level == 0, "has_count", !variable->is_grid,
                        "ends_count_line", has_count_line && reads_line_ends(variable->signature)));
    view_set(view, "size", size_at(variable, level, subscripts));
    view_set(view, "count", size_at(variable, level, ""));
    view_set(view, "columns", size_at(variable, 1, ""));
    if (variable->kept && level == 0) {
        view_set(view, "size", xstrdup(variable->kept));
        view_set(view, "kept", xstrdup(variable->kept));
    }
    json_object_set_new(view, "blocks", blocks_view(variable, type, view, subscripts));
    view_set(view, "index", index_name(variable->signature, level));
    AUTO_FREE char *deeper = xformat("%s[%s]", subscripts, member_string(view, "index"));
    AUTO_BUFFER struct buffer item = {0};
    write_value(variable, type->item, deeper, &item);
    view_set(view, "item", indented(buffer_string(&item), "    "));
    view_set(view, "open", xstrdup(strchr(member_string(view, "item"), '\n') ? " {" : ""));
}

// Reads or prints the part of the variable that has this type, as in grid[i].
static void write_value(const struct starter_variable *variable, const struct type *type,
                        const char *subscripts, struct buffer *out) {
    enum type_kind kind = type->kind;
    bool is_scalar = type_is_scalar(type), is_item = is_scalar && *subscripts;
    bool has_own_line = kind == TYPE_ARRAY ? type_is_scalar(type->item) : is_scalar && !is_item;
    json_auto_t *view =
        json_pack("{sb sb sb sb sb sb ss* ss*}", "is_scalar", is_scalar, "is_bool",
                  kind == TYPE_BOOL, "is_char", kind == TYPE_CHAR, "is_number",
                  kind != TYPE_BOOL && kind != TYPE_CHAR, "is_string", kind == TYPE_STRING,
                  "ends_line", has_own_line && reads_line_ends(variable->signature), "scan_format",
                  formats[kind].scan, "format", formats[kind].print);
    json_object_update_new(view, json_pack("{sb sb ss*}", "is_item", is_item, "holds_chars",
                                           innermost_type(type)->kind == TYPE_CHAR, "convert",
                                           formats[innermost_type(type)->kind].convert));
    AUTO_FREE char *name = variable->language == LANGUAGE_PYTHON ? python_variable(variable->name)
                                                                 : xstrdup(variable->name);
    view_set(view, "place", xformat("%s%s", name, subscripts));
    if (!is_item || kind != TYPE_CHAR)
        view_set(view, "end", xstrdup(is_item ? " " : "\\n"));
    if (kind == TYPE_LIST || kind == TYPE_TREE)
        view_set(view, "node", xstrdup(kind == TYPE_LIST ? "List" : "Tree"));
    if (kind == TYPE_ARRAY)
        describe_array(variable, type, subscripts, view);
    template_fill(variable->template, view, out);
}

// An answer starts empty, and an input is left for the reading to set.
static void declare(const struct starter_variable *variable, bool is_answer, struct buffer *out) {
    const struct type *type = variable->type;
    if (variable->language == LANGUAGE_PYTHON) {
        if (is_answer)
            buffer_printf(out, "%s = %s\n", variable->name, zero_of(type, LANGUAGE_PYTHON));
        return;
    }
    bool is_c = variable->language == LANGUAGE_C;
    AUTO_FREE char *c_name = is_answer ? c_type_name(c_type_of(type)) : c_input_type(type);
    AUTO_FREE char *cpp_name = cpp_type_name(type);
    buffer_printf(out, "%s %s", is_c ? c_name : cpp_name, variable->name);
    if (is_answer)
        buffer_printf(out, " = %s", zero_of(type, variable->language));
    bool is_flag = is_c && !is_answer && innermost_type(type)->kind == TYPE_BOOL;
    buffer_add(out, is_flag ? "; // 1 or 0\n" : ";\n");
    for (int level = 0; is_c && level < type->depth; level++) {
        AUTO_FREE char *size = size_at(variable, level, "");
        AUTO_FREE char *size_type =
            c_type_name((struct c_type){TYPE_INT, variable->is_grid ? 0 : level});
        buffer_printf(out, "%s %s%s;\n", size_type, size, is_answer ? " = 0" : "");
    }
}

static struct starter_variable parameter(struct starter_variable base, const struct param *param) {
    base.name = param->name;
    base.type = param->type;
    base.is_grid = param_is_int_grid(param);
    return base;
}

// C declares everything first, as the oldest standard asks.
static void declare_indexes(const struct signature *signature, const struct function *function,
                            struct buffer *out) {
    int depth = function->result->depth;
    for (size_t i = 0; i < function->param_count; i++)
        depth = MAX(depth, function->params[i].type->depth);
    for (int level = 0; level < depth; level++) {
        AUTO_FREE char *index = index_name(signature, level);
        buffer_printf(out, "%s%s%s", level ? "" : "int ", index, level + 1 < depth ? ", " : ";\n");
    }
}

static void write_answer(struct starter_variable answer, struct buffer *out) {
    const struct signature *signature = answer.signature;
    AUTO_FREE char *task = describe_task(signature);
    if (task)
        buffer_printf(out, "// %s\n", task);
    buffer_add(out, "// Your code goes here.\n");
    if (signature->answer == ANSWER_PARAM || signature->answer == ANSWER_PREFIX) {
        answer.kept = signature->answer == ANSWER_PREFIX ? answer.name : NULL;
        answer = parameter(answer, &signature->function.params[signature->answer_param]);
    }
    if (answer.type->kind == TYPE_VOID)
        return;
    buffer_add(out, "\n");
    answer.template = templates[answer.language].print;
    write_value(&answer, answer.type, "", out);
}

char *starter_body(const struct signature *signature, size_t index, enum language_id language,
                   const char *indent) {
    const struct function *function = signature_function(signature, index);
    AUTO_FREE char *answer_name = unused_name(signature, "answer");
    const struct starter_variable answer = {.signature = signature,
                                            .language = language,
                                            .template = templates[language].read,
                                            .name = answer_name,
                                            .type = function->result};
    AUTO_BUFFER struct buffer text = {0};
    AUTO_BUFFER struct buffer reading = {0};
    for (size_t i = 0; i < function->param_count; i++) {
        const struct starter_variable input = parameter(answer, &function->params[i]);
        declare(&input, false, &text);
        write_value(&input, input.type, "", &reading);
    }
    if (answer.type->kind != TYPE_VOID)
        declare(&answer, true, &text);
    if (language == LANGUAGE_C)
        declare_indexes(signature, function, &text);
    if (reading.length)
        buffer_printf(&text, "%s%s\n", text.length ? "\n" : "", buffer_string(&reading));
    write_answer(answer, &text);
    return indented(buffer_string(&text), indent);
}
