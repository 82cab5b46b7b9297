#include "explain/hints/known_mistakes.h"

#include "base/files.h"
#include "problem/programs.h"

#define SLOW_FOLDER "time_limit_exceeded"

void list_submissions(const struct problem *problem, const char *folder, struct strings *paths) {
    AUTO_FREE char *place = xformat("%s/submissions/%s", problem->folder, folder);
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(place, names.items[i]);
        if (names.items[i][0] != '.' && (language_of(names.items[i]) || is_folder(path)))
            strings_add(paths, path);
    }
}

void list_known_wrong(const struct problem *problem, struct strings *paths) {
    list_submissions(problem, "wrong_answer", paths);
    list_submissions(problem, "run_time_error", paths);
    list_submissions(problem, SLOW_FOLDER, paths);
}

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

static bool read_mistake(const char *path, struct mistakes *mistakes, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    if (!problem_source(path, &source, error))
        return false;
    AUTO_STRINGS struct strings lines = {0};
    for (size_t i = 0; i <= source.other_count; i++)
        strings_split(&lines, buffer_string(&source_file(&source, i)->text), "\r\n");
    char *hint = labelled(&lines, "hint");
    if (!hint)
        return true;
    AUTO_FREE char *vary = labelled(&lines, "vary");
    AUTO_FREE char *match = labelled(&lines, "match");
    AUTO_FREE char *folder = path_parent(path);
    struct mistake *mistake = PUSH(mistakes->items, mistakes->count);
    *mistake = (struct mistake){.path = xstrdup(path),
                                .name = labelled(&lines, "mistake"),
                                .hint = hint,
                                .matches_inputs = match != NULL,
                                .is_slow = equal(path_name(folder), SLOW_FOLDER)};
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
    AUTO_STRINGS struct strings paths = {0};
    list_known_wrong(problem, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (!read_mistake(paths.items[i], mistakes, error))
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
