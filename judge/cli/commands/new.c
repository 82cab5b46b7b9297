// judge new: a problem to start from.
#include "author/scaffold/scaffold.h"
#include "cli/command.h"

static enum status create(const struct options *options) {
    const char *folder = options->operands.items[0];
    struct error error;
    AUTO_STRINGS struct strings written = {0};
    if (!scaffold_problem(folder, options->kind ? options->kind : "array", &written, &error))
        return complain(&error);
    json_auto_t *summary =
        json_pack("{so so}", "folder", string_to_json(folder), "files", strings_to_json(&written));
    return print_report(summary, NULL, STATUS_OK);
}

const struct command new_command = {
    .name = "new",
    .usage = "DIR",
    .summary = "Write a small, whole problem into a new or empty folder",
    .options = WORDS("kind"),
    .min_operands = 1,
    .max_operands = 1,
    .examples = "  judge new stretch && judge verify stretch --format text\n"
                "  judge new lab4 --kind tree\n"
                "  judge new lab5 --kind text\n",
    .run = create,
};
