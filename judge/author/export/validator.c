#include "author/export/export.h"

#include "base/embed.h"
#include "base/files.h"
#include "base/template.h"
#include "evaluate/checkers/checker.h"
#include "problem/declared/declared.h"

EMBED(export_compare, "judge/author/export/templates/compare.py");
EMBED(export_known_inputs, "judge/author/export/templates/known_inputs.py");
EMBED(export_testlib_adapter, "judge/author/export/templates/testlib_adapter.c");

#define VALIDATOR_FOLDER "output_validators/validator"

static const struct checker_program *program_of(const struct problem *problem) {
    return problem->interactor ? problem->interactor : problem->checker_program;
}

// The word by which it gives part of a case's points; NULL if it seems not to.
static const char *find_partial_credit(const struct checker_program *program) {
    for (size_t i = 0; i <= program->source.other_count; i++) {
        const struct source file = source_alone(source_file(&program->source, i));
        if (program->protocol == PROTOCOL_ICPC &&
            strstr(buffer_string(&file.text), "score_multiplier.txt"))
            return "score_multiplier.txt";
        if (program->protocol == PROTOCOL_ICPC || equal(path_name(file.name), "testlib.h"))
            continue;
        if (source_mentions(&file, "quitp"))
            return "quitp";
        if (source_mentions(&file, "_pc"))
            return "_pc";
    }
    return NULL;
}

bool can_export_validator(const struct problem *problem, struct error *error) {
    const struct checker_program *program = program_of(problem);
    if (problem->check_function)
        return fail(error, ERROR_INPUT,
                    "the \"checker\" of problem %s is a function, and a package needs a program; "
                    "write its cases with `judge gen`, and give those a checker program",
                    problem->id);
    if (problem->signature.answer == ANSWER_CALLS && problem->comparison.order)
        return fail(error, ERROR_INPUT, "a package cannot take a class's results in any order");
    if (!program && comparison_searches(&problem->comparison))
        return fail(error, ERROR_INPUT,
                    "problem %s compares by \"%s\", which a package cannot; give it a checker",
                    problem->id, problem->comparison.mode == COMPARE_REGEX ? "regex" : "contains");
    if (problem->interactor && problem->checker_program)
        return fail(error, ERROR_INPUT,
                    "a package has an interactor or a checker, and problem %s has both",
                    problem->id);
    if (program && program->protocol == PROTOCOL_TESTLIB &&
        program->source.language->id == LANGUAGE_PYTHON)
        return fail(error, ERROR_INPUT,
                    "%s must be in C or C++, or in the ICPC convention, to be exported",
                    program->name);
    const char *partial = program ? find_partial_credit(program) : NULL;
    return !partial ||
           fail(
               error, ERROR_INPUT,
               "%s gives a share of a case's points by %s, and a legacy package has no such shares",
               program->name, partial);
}

static bool export_program(const struct problem *problem, const char *package, struct buffer *yaml,
                           struct error *error) {
    const struct checker_program *program = program_of(problem);
    AUTO_FREE char *folder = path_join(package, VALIDATOR_FOLDER);
    buffer_printf(yaml, "validation: custom%s\n", problem->interactor ? " interactive" : "");
    if (!source_write(&program->source, folder, error))
        return false;
    const struct data_files *data = &program->recipe.data[program->source.language->id];
    for (size_t i = 0; i < data->count; i++)
        if (!write_below(folder, data->items[i].name, data->items[i].bytes, error))
            return false;
    if (program->protocol != PROTOCOL_TESTLIB)
        return true;
    AUTO_FREE char *adapted =
        xformat("%s\n#define IS_INTERACTOR %d\n%s", buffer_string(&program->source.text),
                problem->interactor != NULL, export_testlib_adapter);
    return write_below(folder, program->source.name, blob_of_string(adapted), error);
}

static bool answers_with(const struct signature *signature, enum type_kind kind) {
    bool found = innermost_type(answer_type(signature))->kind == kind;
    for (size_t i = 0; i < signature->method_count; i++)
        found |= innermost_type(signature->methods[i].result)->kind == kind;
    return found;
}

// How answers are to be compared as text. The default validator knows no lines, no order and no
// letters beyond Z, and applies a tolerance to integers too.
struct text_check {
    struct comparison comparison;
    bool may_be_default; // as far as the answers go
    char shape[64];      // what compare.py must know of them
};

// Values are compared in the way that comes to the same.
static struct text_check check_for_values(const struct problem *problem) {
    const struct type *type = answer_type(&problem->signature);
    struct text_check check = {
        .comparison = {.mode = COMPARE_TOKENS,
                       .order = problem->comparison.order,
                       .has_tolerance = answers_with(&problem->signature, TYPE_DOUBLE),
                       .absolute_tolerance = problem_leeway(problem).absolute,
                       .tolerates_integers = true},
        .may_be_default = innermost_type(type)->kind != TYPE_STRING};
    snprintf(check.shape, sizeof check.shape, "type=%s depth=%d", innermost_type(type)->name,
             type->depth);
    return check;
}

static struct text_check check_for_text(const struct suite *suite) {
    static const char *const modes[] = {
        [COMPARE_LINES] = "lines", [COMPARE_TOKENS] = "tokens", [COMPARE_EXACT] = "exact"};
    struct text_check check = {.comparison = suite->problem->comparison, .may_be_default = true};
    snprintf(check.shape, sizeof check.shape, "%s", modes[check.comparison.mode]);
    // The default validator would read a binary answer as words.
    for (size_t i = 0; i < suite->case_count; i++)
        check.may_be_default &= !blob_holds(suite->cases[i].answer, '\0');
    return check;
}

bool export_output_validator(const struct suite *suite, const char *package, struct buffer *yaml,
                             struct error *error) {
    const struct problem *problem = suite->problem;
    if (program_of(problem))
        return export_program(problem, package, yaml, error);
    const struct text_check check =
        problem->returns_values ? check_for_values(problem) : check_for_text(suite);
    const struct comparison comparison = check.comparison;
    bool is_default = check.may_be_default && comparison.mode != COMPARE_LINES &&
                      !comparison.order && !comparison.ignores_case &&
                      (!comparison.has_tolerance || comparison.tolerates_integers);
    AUTO_BUFFER struct buffer flags = {0};
    if (!comparison.ignores_case)
        buffer_add(&flags, " case_sensitive");
    if (is_default && comparison.mode == COMPARE_EXACT)
        buffer_add(&flags, " space_change_sensitive");
    if (comparison.has_tolerance)
        buffer_printf(&flags, " float_tolerance%c%.15g", is_default ? ' ' : '=',
                      comparison.absolute_tolerance);
    if (!is_default)
        buffer_printf(&flags, " %s", check.shape);
    if (comparison.order)
        buffer_add(&flags, comparison.order == ORDER_ANY ? " any" : " any-nested");
    buffer_printf(yaml, "validation: %s\n", is_default ? "default" : "custom");
    if (flags.length)
        buffer_printf(yaml, "validator_flags:%s\n", flags.data);
    return is_default || write_below(package, VALIDATOR_FOLDER "/compare.py",
                                     blob_of_string(export_compare), error);
}

bool export_input_validator(const struct strings *inputs, const char *package,
                            struct error *error) {
    AUTO_BUFFER struct buffer sums = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        AUTO_BUFFER struct buffer input = {0};
        if (!read_file(inputs->items[i], MAX_OUTPUT_MIB * MIB, &input, error))
            return false;
        buffer_printf(&sums, "%s\n", sha256_of(buffer_string(&input), input.length).hex);
    }
    json_auto_t *view = json_pack("{ss}", "sums", buffer_string(&sums));
    AUTO_BUFFER struct buffer text = {0};
    template_fill(export_known_inputs, view, &text);
    return write_below(package, "input_validators/known_inputs.py", blob_of_buffer(&text), error);
}
