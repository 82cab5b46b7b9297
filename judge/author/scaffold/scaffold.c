#include "author/scaffold/scaffold.h"

#include "base/embed.h"
#include "base/files.h"
#include "problem/known_solutions.h"

#define EXAMPLES "examples/problems/"

EMBED_FILES(example_files, EXAMPLE_FILES);

static const char *after(const char *string) {
    return string + strlen(string) + 1;
}

static bool check_kind(const char *kind, const char *example, struct error *error) {
    AUTO_STRINGS struct strings kinds = {0};
    for (const char *path = example_files; *path; path = after(after(path))) {
        const char *start = path + strlen(EXAMPLES);
        AUTO_FREE char *name = xstrndup(start, strcspn(start, "/"));
        if (equal(name, example))
            return true;
        const char *listed = equal(name, "fizzbuzz") ? "text" : name;
        if (!strings_contain(&kinds, listed))
            strings_add(&kinds, listed);
    }
    strings_sort(&kinds);
    AUTO_FREE char *choices = join(strings_words(&kinds), ", ");
    return fail(error, ERROR_INPUT, "unknown kind \"%s\"; the choices are %s", kind, choices);
}

bool scaffold_problem(const char *folder, const char *kind, struct strings *written,
                      struct error *error) {
    const char *example = equal(kind, "text") ? "fizzbuzz" : kind;
    if (!check_kind(kind, example, error) || !make_empty_folder(folder, error))
        return false;
    AUTO_FREE char *prefix = xformat(EXAMPLES "%s/", example);
    for (const char *source = example_files; *source; source = after(after(source))) {
        if (!starts_with(source, prefix))
            continue;
        const char *name = source + strlen(prefix);
        if (!write_below(folder, name, blob_of_string(after(source)), error))
            return false;
        strings_take(written, path_join(folder, name));
    }
    for (const struct verdict_folder *place = verdict_folders; place->verdict; place++) {
        if (!equal(place->name, place->package_name))
            continue; // Few problems have a use for the rarer verdicts.
        AUTO_FREE char *path = xformat("%s/submissions/%s", folder, place->name);
        if (!make_folders(path, error))
            return false;
    }
    return true;
}
