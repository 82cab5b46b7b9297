#include "author/scaffold/scaffold.h"

#include "base/embed.h"
#include "base/template.h"
#include "base/utf8.h"
#include "lang/native/native.h"
#include "value/domain.h"

EMBED(starter_function_c, "judge/author/scaffold/templates/starter/function.c");
EMBED(starter_function_cpp, "judge/author/scaffold/templates/starter/function.cpp");
EMBED(starter_function_python, "judge/author/scaffold/templates/starter/function.py");
EMBED(starter_program_python, "judge/author/scaffold/templates/starter/program.py");
EMBED(starter_program_c, "judge/author/scaffold/templates/starter/program.c");
EMBED(starter_program_cpp, "judge/author/scaffold/templates/starter/program.cpp");

static const struct {
    const char *function, *program;
} templates[LANGUAGE_COUNT] = {
    [LANGUAGE_C] = {starter_function_c, starter_program_c},
    [LANGUAGE_CPP] = {starter_function_cpp, starter_program_cpp},
    [LANGUAGE_PYTHON] = {starter_function_python, starter_program_python},
};

static void write_bounds(const struct function *function, const char *owner, struct buffer *out) {
    for (size_t i = 0; i < function->param_count; i++) {
        AUTO_FREE char *bounds = domain_describe(function->params[i].domain);
        buffer_printf(out, "// %s%s%s: %s\n", function->params[i].name, owner ? " of " : "",
                      owner ? owner : "", bounds);
    }
}

static void write_heading(const struct problem *problem, struct buffer *out) {
    const struct signature *signature = &problem->signature;
    AUTO_FREE char *title = utf8_printable(problem->title, false);
    buffer_printf(out, "// %s\n", title);
    if (problem_is_declared(problem))
        buffer_add(out, "//\n");
    write_bounds(&signature->function, NULL, out);
    for (size_t i = 0; i < signature->method_count; i++)
        write_bounds(&signature->methods[i], signature->methods[i].name, out);
    buffer_add(out, "\n");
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
            view_set(item, "zero", xstrdup(zero_of(function->result, language)));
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
    json_auto_t *view = json_pack(
        "{sb sb sb sb sb ss*}", "uses_bool", signature_uses(signature, TYPE_BOOL), "uses_double",
        signature_uses(signature, TYPE_DOUBLE), "uses_string",
        signature_uses(signature, TYPE_STRING), "uses_list", signature_uses(signature, TYPE_LIST),
        "uses_tree", signature_uses(signature, TYPE_TREE), "class",
        signature->method_count ? signature->function.name : NULL);
    if (form == FORM_FUNCTION && signature->function.name) {
        describe_functions(signature, language, view);
        template_fill(templates[language].function, view, out);
    } else {
        describe_program(signature, language, view);
        template_fill(templates[language].program, view, out);
    }
}

static void write_undeclared(enum language_id language, struct buffer *out) {
    json_auto_t *view =
        json_pack("{ss sb}", "body", "    // Your code goes here.", "is_empty", true);
    template_fill(templates[language].program, view, out);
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
    return !problem_is_declared(problem) && recipe_provides_main(&problem->build);
}

void lab_starter_write(const struct problem *problem, struct buffer *out) {
    const struct source *provided = &problem->build.provided;
    for (size_t i = 1; i <= provided->other_count; i++)
        if (!source_file(provided, i)->language)
            buffer_printf(out, "#include \"%s\"\n", source_file(provided, i)->name);
    buffer_printf(out,
                  "%s/* Your functions go here. Write no main: the provided driver has it. */\n",
                  out->length ? "\n" : "");
}

void starter_write(const struct problem *problem, enum language_id language, enum form form,
                   struct buffer *out) {
    AUTO_BUFFER struct buffer text = {0};
    write_heading(problem, &text);
    if (problem_is_declared(problem))
        write_declared(&problem->signature, language, form, &text);
    else if (has_provided_driver(problem) && language != LANGUAGE_PYTHON)
        lab_starter_write(problem, &text);
    else
        write_undeclared(language, &text);
    if (language == LANGUAGE_PYTHON)
        write_with_comments(buffer_string(&text), "#", "", out);
    else if (!problem_is_declared(problem) || asks_for_c90(&problem->build))
        write_with_comments(buffer_string(&text), "/*", " */", out);
    else
        buffer_add(out, buffer_string(&text));
}
