#include "author/scaffold/scaffold.h"

#include "base/embed.h"
#include "base/template.h"
#include "base/utf8.h"
#include "lang/native/native.h"
#include "lang/python/python.h"
#include "problem/unit/unit.h"

#define TEMPLATES "judge/author/scaffold/templates/starter/"

EMBED(starter_function_c, TEMPLATES "function.c");
EMBED(starter_program_c, TEMPLATES "program.c");
EMBED(starter_read_c, TEMPLATES "read.c");
EMBED(starter_print_c, TEMPLATES "print.c");
EMBED(starter_function_cpp, TEMPLATES "function.cpp");
EMBED(starter_program_cpp, TEMPLATES "program.cpp");
EMBED(starter_read_cpp, TEMPLATES "read.cpp");
EMBED(starter_print_cpp, TEMPLATES "print.cpp");
EMBED(starter_function_python, TEMPLATES "function.py");
EMBED(starter_program_python, TEMPLATES "program.py");
EMBED(starter_read_python, TEMPLATES "read.py");
EMBED(starter_print_python, TEMPLATES "print.py");

struct starter_variable;

// All in which the starters of two languages differ. The rows are below.
struct starter {
    const char *function, *program; // the templates of a whole file
    const char *read, *print;       // and those of the statements for one value
    const char *false_value, *no_array, *no_node;
    char *(*variable_name)(const char *parameter);
    // An answer starts empty, and an input is left for the reading to set.
    void (*declare)(const struct starter_variable *variable, bool is_answer, struct buffer *out);
    bool declares_indexes; // before any statement, as the oldest C asks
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
    const struct starter *starter;
    const char *template;
    const char *name;
    const struct type *type;
    bool is_grid; // its rows have one length, which is given once
    bool may_cycle;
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

// A name for a variable of the starter's own, which gives way to the parameters.
static char *unused_name(const struct signature *signature, const char *wanted) {
    if (!is_parameter(signature, wanted))
        return xstrdup(wanted);
    AUTO_FREE char *other = xformat("%s_", wanted);
    return unused_name(signature, other);
}

static char *index_name(const struct signature *signature, int level) {
    return unused_name(signature, (char[]){(char)('i' + level), '\0'});
}

// The empty value of a type, as an expression.
static const char *zero_of(const struct type *type, const struct starter *starter) {
    if (type->kind == TYPE_BOOL)
        return starter->false_value;
    if (type->kind == TYPE_CHAR)
        return "' '";
    if (type->kind == TYPE_STRING)
        return "\"\"";
    if (!type->item)
        return "0";
    return type->depth ? starter->no_array : starter->no_node;
}

// What is asked where the answer is not the result, as a sentence; otherwise NULL.
static char *describe_task(const struct signature *signature) {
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
    AUTO_FREE char *name = variable->starter->variable_name(variable->name);
    view_set(view, "place", xformat("%s%s", name, subscripts));
    if (!is_item || kind != TYPE_CHAR)
        view_set(view, "end", xstrdup(is_item ? " " : "\\n"));
    if (kind == TYPE_LIST || kind == TYPE_TREE)
        view_set(view, "node", xstrdup(kind == TYPE_LIST ? "List" : "Tree"));
    json_object_set_new(view, "may_cycle", json_boolean(variable->may_cycle));
    if (kind == TYPE_ARRAY)
        describe_array(variable, type, subscripts, view);
    template_fill(variable->template, view, out);
}

static void declare_in_c(const struct starter_variable *variable, bool is_answer,
                         struct buffer *out) {
    const struct type *type = variable->type;
    AUTO_FREE char *type_name = is_answer ? c_type_name(c_type_of(type)) : c_input_type(type);
    buffer_printf(out, "%s %s", type_name, variable->name);
    if (is_answer)
        buffer_printf(out, " = %s", zero_of(type, variable->starter));
    bool is_flag = !is_answer && innermost_type(type)->kind == TYPE_BOOL;
    buffer_add(out, is_flag ? "; // 1 or 0\n" : ";\n");
    for (int level = 0; level < type->depth; level++) {
        AUTO_FREE char *size = size_at(variable, level, "");
        AUTO_FREE char *size_type =
            c_type_name((struct c_type){TYPE_INT, variable->is_grid ? 0 : level});
        buffer_printf(out, "%s %s%s;\n", size_type, size, is_answer ? " = 0" : "");
    }
}

static void declare_in_cpp(const struct starter_variable *variable, bool is_answer,
                           struct buffer *out) {
    AUTO_FREE char *type_name = cpp_type_name(variable->type);
    buffer_printf(out, "%s %s%s%s;\n", type_name, variable->name, is_answer ? " = " : "",
                  is_answer ? zero_of(variable->type, variable->starter) : "");
}

static void declare_in_python(const struct starter_variable *variable, bool is_answer,
                              struct buffer *out) {
    if (is_answer)
        buffer_printf(out, "%s = %s\n", variable->name, zero_of(variable->type, variable->starter));
}

static const struct starter starters[LANGUAGE_COUNT] = {
    [LANGUAGE_C] = {.function = starter_function_c,
                    .program = starter_program_c,
                    .read = starter_read_c,
                    .print = starter_print_c,
                    .false_value = "false",
                    .no_array = "NULL",
                    .no_node = "NULL",
                    .variable_name = xstrdup,
                    .declare = declare_in_c,
                    .declares_indexes = true},
    [LANGUAGE_CPP] = {.function = starter_function_cpp,
                      .program = starter_program_cpp,
                      .read = starter_read_cpp,
                      .print = starter_print_cpp,
                      .false_value = "false",
                      .no_array = "{}",
                      .no_node = "nullptr",
                      .variable_name = xstrdup,
                      .declare = declare_in_cpp},
    [LANGUAGE_PYTHON] = {.function = starter_function_python,
                         .program = starter_program_python,
                         .read = starter_read_python,
                         .print = starter_print_python,
                         .false_value = "False",
                         .no_array = "[]",
                         .no_node = "None",
                         .variable_name = python_variable,
                         .declare = declare_in_python},
};

static struct starter_variable parameter(struct starter_variable base, const struct param *param) {
    base.name = param->name;
    base.type = param->type;
    base.is_grid = param_is_int_grid(param);
    base.may_cycle = param_may_cycle(param);
    return base;
}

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
    answer.template = answer.starter->print;
    write_value(&answer, answer.type, "", out);
}

// The statements that read the parameters of function `index` and print its answer. Each line
// starts with `indent`, and the last has no newline.
static char *starter_body(const struct signature *signature, size_t index,
                          enum language_id language, const char *indent) {
    const struct function *function = signature_function(signature, index);
    const struct starter *starter = &starters[language];
    AUTO_FREE char *answer_name = unused_name(signature, "answer");
    const struct starter_variable answer = {.signature = signature,
                                            .starter = starter,
                                            .template = starter->read,
                                            .name = answer_name,
                                            .type = function->result};
    AUTO_BUFFER struct buffer text = {0};
    AUTO_BUFFER struct buffer reading = {0};
    for (size_t i = 0; i < function->param_count; i++) {
        const struct starter_variable input = parameter(answer, &function->params[i]);
        starter->declare(&input, false, &text);
        write_value(&input, input.type, "", &reading);
    }
    if (answer.type->kind != TYPE_VOID)
        starter->declare(&answer, true, &text);
    if (starter->declares_indexes)
        declare_indexes(signature, function, &text);
    if (reading.length)
        buffer_printf(&text, "%s%s\n", text.length ? "\n" : "", buffer_string(&reading));
    write_answer(answer, &text);
    return indented(buffer_string(&text), indent);
}

static void write_bounds(const struct function *function, const char *owner, struct buffer *out) {
    for (size_t i = 0; i < function->param_count; i++) {
        AUTO_FREE char *bounds = domain_describe(function->params[i].domain);
        buffer_printf(out, "// %s%s%s: %s\n", function->params[i].name, owner ? " of " : "",
                      owner ? owner : "", bounds);
    }
}

static void write_heading(const struct signature *signature, struct buffer *out) {
    buffer_add(out, "//\n");
    write_bounds(&signature->function, NULL, out);
    for (size_t i = 0; i < signature->method_count; i++)
        write_bounds(&signature->methods[i], signature->methods[i].name, out);
    if (signature->method_count && signature->calls.domain->total) {
        AUTO_FREE char *bounds = domain_describe(signature->calls.domain);
        buffer_printf(out, "// %s\n", bounds);
    }
    buffer_add(out, "\n");
}

static bool takes_cycle(const struct signature *signature) {
    for (size_t i = 0; i <= signature->method_count; i++) {
        const struct function *function = signature_function(signature, i);
        for (size_t j = 0; j < function->param_count; j++)
            if (param_may_cycle(&function->params[j]))
                return true;
    }
    return false;
}

static void describe_functions(const struct signature *signature, enum language_id language,
                               json_t *view) {
    const struct binding *binding = languages[language].binding;
    bool is_class = signature->method_count > 0;
    json_t *functions = json_array();
    for (size_t i = is_class; i <= signature->method_count; i++) {
        const struct function *function = signature_function(signature, i);
        json_t *item = json_pack("{sb}", "is_method", is_class);
        view_set(item, "declaration", binding->declare(signature, function));
        view_set(item, "task", describe_task(signature));
        if (function->result->kind != TYPE_VOID)
            view_set(item, "zero", xstrdup(zero_of(function->result, &starters[language])));
        if (function->result->depth)
            view_set(item, "result_size", xstrdup(is_class ? "retSize" : "returnSize"));
        json_array_append_new(functions, item);
    }
    json_object_set_new(view, "functions", functions);
    view_set(view, "constructor", binding->declare(signature, &signature->function));
    view_set(view, "destructor", c_method_name(signature->function.name, "free"));
}

static void describe_body(const struct signature *signature, size_t index,
                          enum language_id language, const char *indent, json_t *view) {
    const struct function *function = signature_function(signature, index);
    view_set(view, "body", starter_body(signature, index, language, indent));
    json_object_set_new(
        view, "is_empty",
        json_boolean(!function->param_count && function->result->kind == TYPE_VOID));
}

static void describe_program(const struct signature *signature, enum language_id language,
                             json_t *view) {
    describe_body(signature, 0, language, "    ", view);
    view_set(view, "calls", unused_name(signature, "calls"));
    view_set(view, "method", unused_name(signature, "method"));
    json_t *methods = json_array();
    for (size_t i = 0; i < signature->method_count; i++) {
        json_t *method = json_pack("{ss ss}", "name", signature->methods[i].name, "method",
                                   member_string(view, "method"));
        describe_body(signature, i + 1, language, "            ", method);
        json_array_append_new(methods, method);
    }
    json_object_set_new(view, "methods", methods);
}

static void write_declared(const struct signature *signature, enum language_id language,
                           enum form form, struct buffer *out) {
    write_heading(signature, out);
    json_auto_t *view = json_pack(
        "{sb sb sb sb sb ss*}", "uses_bool", signature_uses(signature, TYPE_BOOL), "uses_double",
        signature_uses(signature, TYPE_DOUBLE), "uses_string",
        signature_uses(signature, TYPE_STRING), "uses_list", signature_uses(signature, TYPE_LIST),
        "uses_tree", signature_uses(signature, TYPE_TREE), "class",
        signature->method_count ? signature->function.name : NULL);
    json_object_set_new(view, "uses_cycle", json_boolean(takes_cycle(signature)));
    if (form == FORM_FUNCTION && signature->function.name) {
        describe_functions(signature, language, view);
        template_fill(starters[language].function, view, out);
    } else {
        describe_program(signature, language, view);
        template_fill(starters[language].program, view, out);
    }
}

// Rewrites each // comment between other marks. Every comment in a starter ends its line, and no
// code or string holds a "//".
static void write_with_comments(const char *text, const char *opener, const char *closer,
                                struct buffer *out) {
    for (const char *start; (start = strstr(text, "//"));) {
        size_t length = strcspn(start, "\n");
        AUTO_FREE char *comment = xstrndup(start + 2, length - 2);
        AUTO_FREE char *unclosed = replace_all(comment, "*/", *closer ? "* /" : "*/");
        AUTO_FREE char *unopened = replace_all(unclosed, "/*", *closer ? "/ *" : "/*");
        buffer_printf(out, "%.*s%s%s%s", (int)(start - text), text, opener, unopened, closer);
        text = start + length;
    }
    buffer_add(out, text);
}

static bool asks_for_c90(const struct build_recipe *recipe) {
    for (size_t i = 0; i < recipe->flags.count; i++) {
        const char *flag = recipe->flags.items[i];
        if (is_one_of(flag, WORDS("-ansi", "-std=c89", "-std=c90", "-std=gnu89", "-std=gnu90")) ||
            starts_with(flag, "-std=iso9899:199"))
            return true;
    }
    return false;
}

bool has_provided_driver(const struct problem *problem) {
    return problem->kind->links_cases ||
           (!problem_is_declared(problem) && recipe_provides_main(&problem->build));
}

static bool is_for_tests_only(const struct problem *problem, const char *header) {
    return problem->unit &&
           (matches_one_of(header, WORDS(UNIT_HEADER, "unity*.h")) || framework_of_header(header));
}

void lab_starter_write(const struct problem *problem, struct buffer *out) {
    const struct source *provided = &problem->build.provided;
    for (size_t i = 1; i <= provided->other_count; i++)
        if (!source_file(provided, i)->language &&
            !is_for_tests_only(problem, source_file(provided, i)->name))
            buffer_printf(out, "#include \"%s\"\n", source_file(provided, i)->name);
    for (size_t i = 0; problem->unit && i < problem->build.required.count; i++)
        if (!language_of(problem->build.required.items[i]))
            buffer_printf(out, "#include \"%s\"\n", problem->build.required.items[i]);
    buffer_printf(out, "%s/* Your functions go here. Write no main: %s. */\n",
                  out->length ? "\n" : "",
                  problem->unit ? "the tests call them" : "the provided driver has it");
}

static void write_undeclared(const struct problem *problem, enum language_id language,
                             struct buffer *out) {
    json_auto_t *view =
        json_pack("{ss sb}", "body", "    // Your code goes here.", "is_empty", true);
    if (languages[language].has_c_syntax && has_provided_driver(problem))
        lab_starter_write(problem, out);
    else
        template_fill(starters[language].program, view, out);
}

void starter_write(const struct problem *problem, enum language_id language, enum form form,
                   struct buffer *out) {
    AUTO_BUFFER struct buffer text = {0};
    AUTO_FREE char *title = utf8_printable(problem->title, false);
    bool is_declared = problem_is_declared(problem);
    buffer_printf(&text, "// %s\n%s", title, is_declared ? "" : "\n");
    if (is_declared)
        write_declared(&problem->signature, language, form, &text);
    else
        write_undeclared(problem, language, &text);
    if (languages[language].has_c_syntax && (!is_declared || asks_for_c90(&problem->build)))
        write_with_comments(buffer_string(&text), "/*", " */", out);
    else
        write_with_comments(buffer_string(&text), languages[language].line_comment, "", out);
}
