#include "explain/hints/hints.h"

#include "problem/known_solutions.h"
#include "problem/programs.h"

// The text of all the lines "// LABEL: text", joined; NULL if there is none. C89 has only the
// comments that start with a slash and a star, and Python those that start with "#".
static char *labelled(const struct strings *lines, const char *label) {
    struct buffer text = {0};
    for (size_t i = 0; i < lines->count; i++)
        for (const char *const *opener = WORDS("//", "/*", "#"); *opener; opener++) {
            AUTO_FREE char *prefix = xformat("%s %s: ", *opener, label);
            if (!starts_with(lines->items[i], prefix))
                continue;
            const char *rest = lines->items[i] + strlen(prefix);
            size_t closer = ends_with(rest, " */") ? strlen(" */") : 0;
            buffer_printf(&text, "%s%.*s", text.length ? " " : "", (int)(strlen(rest) - closer),
                          rest);
        }
    return text.data;
}

static bool read_varied_constant(const char *line, struct mistake *mistake) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, line, " ");
    struct range *range = &mistake->varied_range;
    if (words.count != 3 || !parse_integer(words.items[1], &range->low) ||
        !parse_integer(words.items[2], &range->high) || range->low >= range->high)
        return false;
    mistake->varied_constant = xstrdup(words.items[0]);
    return true;
}

static bool fail_line(const char *path, const char *wanted, struct error *error) {
    return fail(error, ERROR_INPUT, "%s: expected a line \"// %s\"", path, wanted);
}

static bool read_mistake(const struct known_solution *wrong, struct mistakes *mistakes,
                         struct error *error) {
    const char *path = wrong->path;
    AUTO_STRINGS struct strings lines = {0};
    for (size_t i = 0; i <= wrong->source.other_count; i++)
        strings_split(&lines, buffer_string(&source_file(&wrong->source, i)->text), "\r\n");
    char *hint = labelled(&lines, "hint");
    if (!hint)
        return true;
    AUTO_FREE char *vary = labelled(&lines, "vary");
    AUTO_FREE char *match = labelled(&lines, "match");
    struct mistake *mistake = PUSH(mistakes->items, mistakes->count);
    *mistake = (struct mistake){.path = xstrdup(path),
                                .name = labelled(&lines, "mistake"),
                                .hint = hint,
                                .matches_inputs = match != NULL,
                                .is_slow = equal(wrong->folder->verdict, "TLE")};
    if (!mistake->name)
        return fail_line(path, "mistake: WHAT THEY DID", error);
    if (match && !equal(match, "inputs"))
        return fail_line(path, "match: inputs", error);
    return !vary || read_varied_constant(vary, mistake) ||
           fail_line(path, "vary: NAME LOW HIGH", error);
}

struct loading {
    const struct problem *problem;
    struct mistakes *mistakes;
};

static bool build_mistake(size_t index, void *context, struct error *error) {
    const struct loading *loading = context;
    struct mistake *mistake = &loading->mistakes->items[index];
    if (mistake->varied_constant &&
        !problem_require_declared(loading->problem, "\"// vary:\"", error))
        return fail_within(error, "%s", mistake->path);
    // Only a function's constant can be set.
    struct compile_options options = problem_compile_options(
        loading->problem, mistake->varied_constant ? FORM_FUNCTION : FORM_ANY);
    options.varied_constant = mistake->varied_constant;
    return problem_program(mistake->path, &options, &mistake->program, error);
}

bool mistakes_load(const struct problem *problem, int jobs, struct mistakes *mistakes,
                   struct error *error) {
    AUTO_KNOWN_SOLUTIONS struct known_solutions wrongs = {0};
    if (!known_wrongs_read(problem, &wrongs, error))
        return false;
    for (size_t i = 0; i < wrongs.count; i++)
        if (!read_mistake(&wrongs.items[i], mistakes, error))
            return false;
    struct loading loading = {.problem = problem, .mistakes = mistakes};
    return parallel_for(mistakes->count, jobs, build_mistake, &loading, error);
}

void mistakes_free(struct mistakes *mistakes) {
    for (size_t i = 0; i < mistakes->count; i++) {
        struct mistake *mistake = &mistakes->items[i];
        free(mistake->path);
        free(mistake->name);
        free(mistake->hint);
        free(mistake->varied_constant);
        program_close(&mistake->program);
    }
    free(mistakes->items);
    *mistakes = (struct mistakes){0};
}
