#include "author/scaffold/scaffold.h"

#include <fcntl.h>

#include "base/embed.h"
#include "base/files.h"

#define EXAMPLES "examples/problems/"

EMBED_FILES(example_files, EXAMPLE_FILES);

static const char *after(const char *string) {
    return string + strlen(string) + 1;
}

static bool create_file(const char *path, const char *text, struct error *error) {
    AUTO_FREE char *parent = path_parent(path);
    if (!make_folders(parent, error))
        return false;
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (file >= 0 && write_all(file, text, strlen(text))) ||
           fail_errno(error, file < 0 ? ERROR_INPUT : ERROR_HOST, "cannot write %s", path);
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

bool make_empty_folder(const char *folder, struct error *error) {
    AUTO_STRINGS struct strings present = {0};
    if (!make_folders(folder, error))
        return false;
    if (!list_folder(folder, &present))
        return fail_errno(error, ERROR_INPUT, "cannot read %s", folder);
    for (size_t i = 0; i < present.count; i++)
        if (present.items[i][0] != '.')
            return fail(error, ERROR_INPUT, "%s is not empty: it holds %s", folder,
                        present.items[i]);
    return true;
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
        AUTO_FREE char *path = path_join(folder, source + strlen(prefix));
        if (!create_file(path, after(source), error))
            return false;
        strings_add(written, path);
    }
    for (const char *const *verdict =
             WORDS("accepted", "wrong_answer", "time_limit_exceeded", "run_time_error");
         *verdict; verdict++) {
        AUTO_FREE char *path = xformat("%s/submissions/%s", folder, *verdict);
        if (!make_folders(path, error))
            return false;
    }
    return true;
}
