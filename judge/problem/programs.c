#include "problem/programs.h"

#include "base/files.h"
#include "lang/make/make.h"
#include "problem/text/tests.h"

bool problem_source(const char *path, struct source *source, struct error *error) {
    // These are C, as a submission of such a name is. Only the ICPC format takes .C for C++.
    if (!is_folder(path) && (!language_of(path) || ends_with(path, ".C")))
        return source_read(path, source, error);
    AUTO_FREE char *obstacle = NULL;
    if (!read_program(path, NULL, source, &obstacle, error))
        return false;
    return !obstacle || fail(error, ERROR_INPUT, "%s %s", path, obstacle);
}

static bool read_handed(const char *path, struct handed *handed, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    if (!list_files_below(path, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (*path_name(names.items[i]) == '.' || !make_may_need(names.items[i]))
            continue;
        AUTO_FREE char *place = path_join(path, names.items[i]);
        struct handed_file *file = PUSH(handed->files, handed->count);
        *file = (struct handed_file){.name = xstrdup(names.items[i])};
        if (!read_file(place, MAKE_FILE_LIMIT, &file->bytes, error))
            return false;
    }
    return true;
}

bool solution_source(const char *path, const struct build_recipe *recipe, struct source *source,
                     struct error *error) {
    if (!recipe_uses_make(recipe))
        return problem_source(path, source, error);
    AUTO_HANDED struct handed handed = {0};
    AUTO_SOURCE struct source alone = {0};
    if (!(is_folder(path) ? read_handed(path, &handed, error)
                          : problem_source(path, &alone, error)))
        return false;
    for (size_t i = 0; alone.name && i <= alone.other_count; i++) {
        const struct source *from = source_file(&alone, i);
        struct handed_file *file = PUSH(handed.files, handed.count);
        *file = (struct handed_file){.name = xstrdup(from->name)};
        buffer_add_bytes(&file->bytes, buffer_string(&from->text), from->text.length);
    }
    return handed_to_source(&handed, recipe, source) ||
           fail(error, ERROR_INPUT, "%s holds no C or C++ source", path);
}

bool problem_program(const char *path, const struct compile_options *options,
                     struct program *program, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    return solution_source(path, options->recipe, &source, error) &&
           compile_cached(&source, options, path, program, error);
}

bool problem_reference(const struct problem *problem, struct program *program,
                       struct error *error) {
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    return problem_program(problem->reference, &options, program, error);
}

bool problem_tool(const char *path, struct program *program, struct error *error) {
    return problem_program(path, &(struct compile_options){.form = FORM_PROGRAM}, program, error);
}

bool digest_program(struct digest *digest, const char *path, const struct compile_options *options,
                    struct error *error) {
    AUTO_SOURCE struct source source = {0};
    if (!solution_source(path, options->recipe, &source, error))
        return false;
    struct hash identity;
    if (!compile_identity(&source, options, &identity, error))
        return false;
    digest_string(digest, identity.hex);
    return true;
}

struct limits generous_limits(const struct problem *problem) {
    struct limits limits = problem_limits(problem, MAX(5 * problem->limits.cpu_ms, 5000),
                                          MAX(problem->limits.memory_bytes / MIB, 512));
    limits.output_bytes = MAX(limits.output_bytes, 64 * MIB);
    return limits;
}

bool fail_for_program(const char *role, const struct run *run, const struct limits *limits,
                      struct error *error) {
    AUTO_FREE char *ending = outcome_is_success(&run->outcome) ? xstrdup("it gave no answer")
                                                               : describe_ending(run, limits, true);
    return fail(error, ERROR_INPUT, "the %s failed: %s", role, ending);
}
