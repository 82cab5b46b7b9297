#include "author/scaffold/scaffold.h"

#include <fcntl.h>

#include "base/embed.h"
#include "base/files.h"

EMBED(scaffold_declaration, "judge/author/scaffold/templates/new/problem.json");
EMBED(scaffold_statement, "judge/author/scaffold/templates/new/statement.md");
EMBED(scaffold_reference, "judge/author/scaffold/templates/new/reference.c");
EMBED(scaffold_accepted, "judge/author/scaffold/templates/new/program.c");
EMBED(scaffold_wrong, "judge/author/scaffold/templates/new/starts-at-zero.c");

static const struct {
    const char *name, *text; // an empty folder has no text
} entries[] = {
    {"problem.json", scaffold_declaration},
    {"statement.md", scaffold_statement},
    {"reference.c", scaffold_reference},
    {"submissions/accepted/program.c", scaffold_accepted},
    {"submissions/wrong_answer/starts-at-zero.c", scaffold_wrong},
    {"submissions/time_limit_exceeded", NULL},
    {"submissions/run_time_error", NULL},
};

static bool create_file(const char *path, const char *text, struct error *error) {
    AUTO_FREE char *parent = path_parent(path);
    if (!make_folders(parent, error))
        return false;
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (file >= 0 && write_all(file, text, strlen(text))) ||
           fail_errno(error, file < 0 ? ERROR_INPUT : ERROR_HOST, "cannot write %s", path);
}

bool scaffold_problem(const char *folder, struct strings *written, struct error *error) {
    AUTO_STRINGS struct strings present = {0};
    if (!make_folders(folder, error))
        return false;
    if (!list_folder(folder, &present))
        return fail_errno(error, ERROR_INPUT, "cannot read %s", folder);
    for (size_t i = 0; i < present.count; i++)
        if (present.items[i][0] != '.')
            return fail(error, ERROR_INPUT, "%s is not empty: it holds %s", folder,
                        present.items[i]);
    for (size_t i = 0; i < COUNT(entries); i++) {
        AUTO_FREE char *path = path_join(folder, entries[i].name);
        if (entries[i].text ? !create_file(path, entries[i].text, error)
                            : !make_folders(path, error))
            return false;
        if (entries[i].text)
            strings_add(written, path);
    }
    return true;
}
