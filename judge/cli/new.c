// judge new: a problem to start from.
#include "author/scaffold.h"
#include "cli/command.h"

static enum status create(const struct options *options) {
    const char *folder = options->operands.items[0];
    struct error error;
    AUTO_STRINGS struct strings written = {0};
    if (!scaffold_problem(folder, &written, &error))
        return complain(&error);
    json_auto_t *summary =
        json_pack("{so so}", "folder", json_text(folder), "files", json_strings(&written));
    AUTO_TEXT struct text out = {0};
    json_add_laid_out(&out, summary, 2);
    return print(&out, STATUS_OK);
}

const struct command new_command = {
    .name = "new",
    .usage = "DIR",
    .summary = "Write a small, whole problem into a new or empty folder",
    .options = "",
    .fewest_operands = 1,
    .most_operands = 1,
    .examples = "  judge new stretch && judge verify stretch --format text\n",
    .run = create,
};
