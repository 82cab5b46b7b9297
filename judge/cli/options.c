#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>

#include "base/utf8.h"

enum {
    MAX_JOBS = 256,
    MAX_DEFAULT_JOBS = 64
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
static const struct option_spec {
    const char *name, *operand;
    enum option_kind kind;
    size_t field;
    int64_t most;
    const char *help; // NULL for an option that works but is no longer offered
} table[] = {
    {"format", "NAME", STRING, FIELD(format), 0, "json (the default) or text; run also takes junit, tap, gradescope and html"},
    {"audience", "teacher|student", STRING, FIELD(audience), 0, "who reads the report; a student gets only what the problem shows"},
    {"out", "DIR", STRING, FIELD(out), 0, "the folder to write"},
    {"roster", "FILE", STRING, FIELD(roster), 0, "the gradebook or worksheet to fill in, or a list of students; CSV or .xlsx"},
    {"id-column", "HEADING", STRING, FIELD(id_column), 0, "the column of a list of students that has their ids"},
    {"column", "TITLE", STRING, FIELD(column), 0, "the gradebook's column, by title or id, that takes the grades"},
    {"add", NULL, FLAG, FIELD(add), 0, "merge the download into the class that --out holds"},
    {"overwrite", NULL, FLAG, FIELD(overwrite), 0, "replace gradebook cells that the judge did not write"},
    {"against", "DIR", STRING_LIST, FIELD(against), 0, "also compare the work with earlier results or known solutions; may be repeated"},
    {"shard", "K/N", STRING, FIELD(shard), 0, "grade only part K of N"},
    {"data", "DIR", STRING, FIELD(data), 0, "the folder that keeps the links and the hand-ins"},
    {"listen", "ADDRESS:PORT", STRING, FIELD(listen), 0, "127.0.0.1:8080 by default; port 0 picks a free one"},
    {"cert", "FILE", STRING, FIELD(cert), 0, "the certificate for HTTPS, as PEM"},
    {"key", "FILE", STRING, FIELD(key), 0, "the certificate's private key, as PEM"},
    {"behind-proxy", NULL, FLAG, FIELD(behind_proxy), 0, "a proxy in front of the server provides HTTPS"},
    {"url", "URL", STRING, FIELD(url), 0, "the address that students use, for their links"},
    {"seconds", "S", NUMBER, FIELD(seconds), 86400, "how long to search"},
    {"save", NULL, FLAG, FIELD(save), 0, "add the failing input to the cases in problem.json"},
    {"language", "c|c++|python", STRING, FIELD(language), 0, "c by default"},
    {"kind", "NAME", STRING, FIELD(kind), 0, "the example to start from, such as array (the default), tree, text or stack"},
    {"input", "FILE", STRING, FIELD(input), 0, "run on this input, with NAME.args, .env and .files beside it"},
    {"save-input", "FILE", STRING, FIELD(save_input), 0, "write the failing case there, for --input"},
    {"served", NULL, FLAG, FIELD(served), 0, NULL},
    {"header", "FILE", STRING_LIST, FIELD(headers), 0, NULL},
    {"seed", "N", SEED, FIELD(judging.seed), INT64_MAX, "the seed of the generated cases; by default 1, but grade takes one from the download"},
    {"all", NULL, FLAG, FIELD(judging.all), 0, "go on after a group's first failure"},
    {"no-explain", NULL, FLAG, FIELD(judging.no_explain), 0, "give the verdict without looking for its cause"},
    {"exam", NULL, FLAG, FIELD(judging.exam), 0, "withhold inputs, answers, hints and debug output"},
    {"sanitize", NULL, FLAG, FIELD(judging.sanitize), 0, "make undefined behaviour a run-time error"},
    {"review", NULL, FLAG, FIELD(judging.review), 0, "look for faults in accepted work too; no grade changes"},
    {"form", "function|program", FORM, FIELD(judging.form), 0, "the form of the solution; a submission's is detected by default"},
    {"time-limit", "MS", NUMBER, FIELD(judging.time_limit_ms), MAX_TIME_MS, "CPU time for each case"},
    {"memory-limit", "MIB", NUMBER, FIELD(judging.memory_limit_mib), MAX_MEMORY_MIB, "peak resident memory for each case"},
    {"jobs", "N", NUMBER, FIELD(judging.jobs), MAX_JOBS, "how many programs run at once; by default, as many as there are processors"},
    {"encoding", "NAME", STRING, FIELD(encoding), 0, "the encoding of files that are not UTF-8, such as CP1252"},
    {"compiler", "NAME", STRING, FIELD(compiler), 0, "gcc (the default), clang, or a path to one"},
    {"weak-sandbox", NULL, FLAG, FIELD(weak_sandbox), 0, "go on where the host has no Landlock"},
};
// clang-format on

static bool store_number(const struct option_spec *option, const char *value, void *field,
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

static bool store(const struct option_spec *option, const char *value, struct options *options,
                  struct error *error) {
    void *field = (char *)options + option->field;
    strings_take(&options->given,
                 xformat("--%s%s%s", option->name, value ? "=" : "", value ? value : ""));
    if (option->kind == FLAG) {
        *(bool *)field = true;
        return !value || fail(error, ERROR_INPUT, "--%s takes no value", option->name);
    }
    if (!value || !*value)
        return fail(error, ERROR_INPUT, "--%s needs a value: %s", option->name, option->operand);
    options->has_seed |= option->kind == SEED;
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

// getopt_long accepts abbreviations. They are refused, since a later option could make one
// ambiguous and so break a script.
static bool is_spelt_out(const char *argument, const char *name) {
    return starts_with(argument + 2, name) && strchr("=", argument[2 + strlen(name)]);
}

static bool fail_unknown(const char *argument, const char *const accepted[], struct error *error) {
    AUTO_FREE char *name = xstrndup(argument, strcspn(argument, "="));
    for (const struct option_spec *option = table; option < table + COUNT(table); option++)
        if (option->help && is_one_of(option->name, accepted) &&
            nearly_equal(name + strspn(name, "-"), option->name))
            return fail(error, ERROR_INPUT, "unknown option %s; did you mean --%s?", name,
                        option->name);
    return fail(error, ERROR_INPUT, "unknown option %s; --help lists the options", name);
}

static bool parse_option(int count, char **arguments, const char *const accepted[],
                         struct options *options, struct error *error) {
    enum {
        FIRST_CODE = 256
    }; // above the characters that getopt_long returns
    struct option known[COUNT(table) + 1] = {0};
    for (size_t i = 0; i < COUNT(table); i++)
        known[i] = (struct option){.name = table[i].name,
                                   .has_arg = table[i].kind == FLAG ? optional_argument
                                                                    : required_argument,
                                   .val = FIRST_CODE + (int)i};
    const char *argument = arguments[optind];
    int code = getopt_long(count, arguments, "+:", known, NULL);
    bool lacks_value = code == ':';
    int index = (lacks_value ? optopt : code) - FIRST_CODE;
    if (index < 0 || !is_one_of(table[index].name, accepted) ||
        !is_spelt_out(argument, table[index].name))
        return fail_unknown(argument, accepted, error);
    return store(&table[index], lacks_value ? NULL : optarg, options, error);
}

// There are no short options, so "-o.c" is a student's file. But "-seed" is a slip for an option.
static bool is_option(const char *argument, const char *const accepted[]) {
    if (starts_with(argument, "--"))
        return argument[strcspn(argument, ".=")] != '.';
    return argument[0] == '-' && (equal(argument, "-h") || is_one_of(argument + 1, accepted));
}

bool options_parse(int count, char **arguments, const char *const accepted[],
                   struct options *options, struct error *error) {
    options->judging.seed = DEFAULT_SEED;
    options->judging.jobs = MIN(processor_count(), MAX_DEFAULT_JOBS);
    for (bool only_operands = false; optind < count;) {
        const char *argument = arguments[optind];
        if (only_operands || !is_option(argument, accepted)) {
            strings_add(&options->operands, argument);
            optind++;
        } else if (equal(argument, "--")) {
            only_operands = true;
            optind++;
        } else if (is_one_of(argument, WORDS("--help", "-h"))) {
            options->help = true;
            optind++;
        } else if (!parse_option(count, arguments, accepted, options, error)) {
            return false;
        }
    }
    return !options->encoding || encoding_choose(options->encoding, error);
}

void options_repeat(const struct options *options, const char *const names[],
                    struct strings *arguments) {
    for (size_t i = 0; i < options->given.count; i++) {
        const char *argument = options->given.items[i];
        AUTO_FREE char *name = xstrndup(argument + 2, strcspn(argument + 2, "="));
        if (is_one_of(name, names))
            strings_add(arguments, argument);
    }
}

void options_describe(const char *const accepted[], struct buffer *help) {
    for (const struct option_spec *option = table; option < table + COUNT(table); option++) {
        AUTO_FREE char *usage =
            xformat("--%s %s", option->name, option->operand ? option->operand : "");
        if (option->help && is_one_of(option->name, accepted))
            buffer_printf(help, "  %-24s %s\n", usage, option->help);
    }
}

void options_free(struct options *options) {
    strings_free(&options->operands);
    strings_free(&options->headers);
    strings_free(&options->against);
    strings_free(&options->given);
}
