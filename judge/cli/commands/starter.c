// judge starter: the file that a student starts from.
#include <strings.h>

#include "author/scaffold/scaffold.h"
#include "cli/command.h"

static bool is_called(const struct language *language, const char *name) {
    AUTO_FREE char *as_extension = xformat(".%s", name);
    return strcasecmp(name, language->name) == 0 || language_of(as_extension) == language;
}

// Without a name, it is the first language that the problem takes.
static bool choose_language(const struct problem *problem, const char *name,
                            enum language_id *language, struct error *error) {
    for (*language = 0; *language < LANGUAGE_COUNT; ++*language) {
        const struct language *row = &languages[*language];
        if (name ? !is_called(row, name) : !problem_takes(problem, row))
            continue;
        return problem_takes(problem, row) ||
               fail(error, ERROR_INPUT,
                    "problem %s does not take %s, since its \"languages\" do not list it",
                    problem->id, row->name);
    }
    return fail(error, ERROR_INPUT, "--language takes %s, not \"%s\"",
                problem->languages[LANGUAGE_PYTHON] ? "c, c++ or python" : "c or c++", name);
}

static enum status starter(const struct options *options) {
    struct error error;
    enum language_id language;
    AUTO_PROBLEM struct problem problem = {0};
    if (!problem_load(options->operands.items[0], &problem, &error) ||
        !choose_language(&problem, options->language, &language, &error) ||
        !problem_check_form(&problem, options->judging.form, &error))
        return complain(&error);
    AUTO_BUFFER struct buffer out = {0};
    starter_write(&problem, language,
                  options->judging.form == FORM_PROGRAM ? FORM_PROGRAM : FORM_FUNCTION, &out);
    return print(&out, STATUS_OK);
}

const struct command starter_command = {
    .name = "starter",
    .usage = "PROBLEM",
    .summary = "Print the file that a student starts from: a C function by default",
    .options = WORDS("language", "form"),
    .min_operands = 1,
    .max_operands = 1,
    .examples = "  judge starter 174 >solution.c\n"
                "  judge starter 64 --language c++ --form program >solution.cpp\n",
    .run = starter,
};
