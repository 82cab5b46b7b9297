#include "explain/hints/known_mistakes.h"

#include "base/files.h"

void list_submissions(const struct problem *problem, const char *folder, struct strings *paths) {
    AUTO_FREE char *place = xformat("%s/submissions/%s", problem->folder, folder);
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && language_of(names.items[i]))
            strings_take(paths, path_join(place, names.items[i]));
}

void list_known_wrong(const struct problem *problem, struct strings *paths) {
    list_submissions(problem, "wrong_answer", paths);
    list_submissions(problem, "run_time_error", paths);
}

// The text of all the lines "// LABEL: text", joined; NULL if there is none.
static char *labelled(const struct strings *lines, const char *label) {
    AUTO_FREE char *prefix = xformat("// %s: ", label);
    struct buffer text = {0};
    for (size_t i = 0; i < lines->count; i++)
        if (starts_with(lines->items[i], prefix))
            buffer_printf(&text, "%s%s", text.length ? " " : "", lines->items[i] + strlen(prefix));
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

static bool read_mistake(const char *path, struct mistakes *mistakes, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    if (!source_read(path, &source, error))
        return false;
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(&source.text), "\n");
    char *hint = labelled(&lines, "hint");
    if (!hint)
        return true;
    AUTO_FREE char *vary = labelled(&lines, "vary");
    AUTO_FREE char *match = labelled(&lines, "match");
    struct mistake *mistake = PUSH(mistakes->items, mistakes->count);
    *mistake = (struct mistake){xstrdup(path), labelled(&lines, "mistake"), hint,
                                .matches_inputs = match != NULL};
    const char *wanted = !mistake->name                                 ? "mistake: WHAT THEY DID"
                         : match && !equal(match, "inputs")             ? "match: inputs"
                         : vary && !read_varied_constant(vary, mistake) ? "vary: NAME LOW HIGH"
                                                                        : NULL;
    return !wanted || fail(error, ERROR_INPUT, "%s: expected a line \"// %s\"", path, wanted);
}

struct loading {
    const struct problem *problem;
    const struct stop *stop;
    struct mistakes *mistakes;
};

static bool build_mistake(size_t index, void *context, struct error *error) {
    const struct loading *loading = context;
    struct mistake *mistake = &loading->mistakes->items[index];
    if (should_stop(loading->stop))
        return fail(error, ERROR_HOST,
                    "there was no time to prepare the hints; a second run may give one");
    return problem_program(loading->problem, mistake->path, FORM_FUNCTION, mistake->varied_constant,
                           &mistake->executable, error);
}

bool mistakes_load(const struct problem *problem, int jobs, const struct stop *stop,
                   struct mistakes *mistakes, struct error *error) {
    AUTO_STRINGS struct strings paths = {0};
    list_known_wrong(problem, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (!read_mistake(paths.items[i], mistakes, error))
            return false;
    struct loading loading = {problem, stop, mistakes};
    return parallel_for(mistakes->count, jobs, build_mistake, &loading, error);
}

void mistakes_free(struct mistakes *mistakes) {
    for (size_t i = 0; i < mistakes->count; i++) {
        struct mistake *mistake = &mistakes->items[i];
        free(mistake->path);
        free(mistake->name);
        free(mistake->hint);
        free(mistake->varied_constant);
        program_close(&mistake->executable);
    }
    free(mistakes->items);
    *mistakes = (struct mistakes){0};
}
