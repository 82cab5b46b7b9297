// Written by hand because getopt accepts abbreviations, which a later option could make ambiguous,
// and rejects a student's file whose name starts with a dash.
#include "cli/options.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    MOST_JOBS = 256,
    MOST_DEFAULT_JOBS = 64
};

enum option_kind {
    FLAG,
    STRING,
    STRING_LIST,
    NUMBER,
    SEED,
    FORM,
};

#define FIELD(name) offsetof(struct options, name)

// clang-format off
static const struct option {
    const char *name, *operand;
    enum option_kind kind;
    size_t field;
    int64_t most;
    const char *help;
} table[] = {
    {"format", "NAME", STRING, FIELD(format), 0, "how to print the report; json by default"},
    {"out", "DIR", STRING, FIELD(out), 0, "the folder to write"},
    {"roster", "FILE", STRING, FIELD(roster), 0, "a Canvas gradebook or Moodle worksheet to fill in"},
    {"column", "TITLE", STRING, FIELD(column), 0, "the Canvas assignment, by title or id, that takes the grades"},
    {"shard", "K/N", STRING, FIELD(shard), 0, "grade only part K of N"},
    {"seconds", "S", NUMBER, FIELD(seconds), 86400, "how long to hunt"},
    {"save", NULL, FLAG, FIELD(save), 0, "pin the failing input in problem.json"},
    {"language", "c|c++", STRING, FIELD(language), 0, "c by default"},
    {"header", "FILE", STRING_LIST, FIELD(headers), 0, "hand in a header too; may be repeated"},
    {"seed", "N", SEED, FIELD(judging.seed), INT64_MAX, "the seed of the generated cases; 1 by default"},
    {"all", NULL, FLAG, FIELD(judging.all), 0, "go on after a group's first failure"},
    {"no-explain", NULL, FLAG, FIELD(judging.no_explain), 0, "give the verdict without looking for its cause"},
    {"exam", NULL, FLAG, FIELD(judging.exam), 0, "withhold inputs, answers, hints and debug output"},
    {"sanitize", NULL, FLAG, FIELD(judging.sanitize), 0, "make undefined behaviour a run-time error"},
    {"form", "function|program", FORM, FIELD(judging.form), 0, "insist on one form; detected by default"},
    {"time-limit", "MS", NUMBER, FIELD(judging.time_limit_ms), MOST_TIME_MS, "CPU time for each case"},
    {"memory-limit", "MIB", NUMBER, FIELD(judging.memory_limit_mib), MOST_MEMORY_MIB, "peak resident memory for each case"},
    {"jobs", "N", NUMBER, FIELD(judging.jobs), MOST_JOBS, "runs at once; one a processor by default"},
    {"compiler", "NAME", STRING, FIELD(compiler), 0, "gcc (the default), clang, or a path to one"},
    {"weak-sandbox", NULL, FLAG, FIELD(weak_sandbox), 0, "go on where the host has no Landlock"},
};
// clang-format on

static bool store_number(const struct option *option, const char *value, void *field,
                         struct error *error) {
    int64_t number, least = option->kind == SEED ? 0 : 1;
    if (!parse_integer(value, &number) || number < least || number > option->most)
        return fail(error, ERROR_INPUT,
                    "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                    option->name, least, option->most, value);
    if (option->kind == SEED)
        *(uint64_t *)field = number;
    else
        *(int *)field = (int)number;
    return true;
}

static bool store(const struct option *option, const char *value, struct options *options,
                  struct error *error) {
    void *field = (char *)options + option->field;
    if (option->kind == FLAG) {
        *(bool *)field = true;
        return !value || fail(error, ERROR_INPUT, "--%s takes no value", option->name);
    }
    if (!value || !*value)
        return fail(error, ERROR_INPUT, "--%s needs a value: %s", option->name, option->operand);
    if (option->kind == NUMBER || option->kind == SEED)
        return store_number(option, value, field, error);
    if (option->kind == STRING)
        *(const char **)field = value;
    else if (option->kind == STRING_LIST)
        strings_add(field, value);
    else if (equal(value, form_name(FORM_FUNCTION)) || equal(value, form_name(FORM_PROGRAM)))
        *(enum form *)field = equal(value, form_name(FORM_FUNCTION)) ? FORM_FUNCTION : FORM_PROGRAM;
    else
        return fail(error, ERROR_INPUT, "--form takes function or program, not \"%s\"", value);
    return true;
}

// Advances past the option's value, if that is the next argument.
static bool parse_dashed(char ***cursor, const char *accepted, struct options *options,
                         struct error *error) {
    const char *argument = **cursor, *equals = strchr(argument, '=');
    AUTO_FREE char *name =
        xstrndup(argument, equals ? (size_t)(equals - argument) : strlen(argument));
    const char *similar = NULL;
    for (const struct option *option = table; option < table + COUNT(table); option++) {
        if (!is_listed(option->name, accepted))
            continue;
        if (starts_with(name, "--") && equal(name + 2, option->name)) {
            bool takes_next = !equals && option->kind != FLAG && (*cursor)[1];
            return store(option,
                         takes_next ? *++*cursor
                         : equals   ? equals + 1
                                    : NULL,
                         options, error);
        }
        if (nearly_equal(name + strspn(name, "-"), option->name))
            similar = option->name;
    }
    if (access(argument, F_OK) == 0) {
        strings_add(&options->operands, argument);
        return true;
    }
    return similar
               ? fail(error, ERROR_INPUT, "unknown option %s; did you mean --%s?", name, similar)
               : fail(error, ERROR_INPUT, "unknown option %s; --help lists the options", name);
}

bool options_parse(char **arguments, const char *accepted, struct options *options,
                   struct error *error) {
    options->judging.seed = DEFAULT_SEED;
    options->judging.jobs = MIN(processor_count(), MOST_DEFAULT_JOBS);
    for (bool only_operands = false; *arguments; arguments++) {
        if (only_operands || **arguments != '-')
            strings_add(&options->operands, *arguments);
        else if (equal(*arguments, "--"))
            only_operands = true;
        else if (equal(*arguments, "--help") || equal(*arguments, "-h"))
            options->help = true;
        else if (!parse_dashed(&arguments, accepted, options, error))
            return false;
    }
    return true;
}

void options_describe(const char *accepted, struct text *help) {
    for (const struct option *option = table; option < table + COUNT(table); option++) {
        AUTO_FREE char *usage =
            xformat("--%s %s", option->name, option->operand ? option->operand : "");
        if (is_listed(option->name, accepted))
            text_printf(help, "  %-24s %s\n", usage, option->help);
    }
}

void options_free(struct options *options) {
    strings_free(&options->operands);
    strings_free(&options->headers);
}
