#include "grading/roster/roster.h"

#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/scratch.h"
#include "sandbox/sandbox.h"

// The system's own, which is the one that has the system's packages.
#define PYTHON "/usr/bin/python3"
#define COPY_NAME "roster.xlsx"
#define SHEET_MARK "\f"
#define NO_LIBRARY 3
#define SAVE_AS_CSV "save it as CSV UTF-8"
#define INSTALL_ADVICE                                                                             \
    "install the package python3-openpyxl to have a workbook read, or " SAVE_AS_CSV

EMBED(runtime_read_workbook, "judge/runtime/read_workbook.py");

bool is_workbook(const char *path) {
    return name_ending(path, WORDS(".xlsx", ".xlsm"));
}

static bool convert(const char *folder, struct buffer *text, struct error *error) {
    AUTO_CLOSE int nothing = memory_file(NULL, 0, error), output = memory_file(NULL, 0, error),
                   complaints = memory_file(NULL, 0, error);
    if (nothing < 0 || output < 0 || complaints < 0)
        return false;
    AUTO_STRINGS struct strings command = {0}, environment = {0}, readable = {0};
    strings_add_words(
        &command, WORDS(PYTHON, "-I", "-B", "-X", "utf8", "-c", runtime_read_workbook, COPY_NAME));
    strings_add_words(&readable, WORDS("/usr", "/lib", "/lib64", "/etc/ld.so.cache"));
    const struct job job = {
        .profile = {.reads_files = true, .lists_folders = true, .is_tool = true},
        .arguments = &command,
        .environment = &environment,
        .folder = folder,
        .readable = &readable,
        .streams = {nothing, output, complaints, nothing},
        .limits = {.cpu_ms = 20000,
                   .wall_ms = 60000,
                   .memory_bytes = 512 * MIB,
                   .stack_bytes = 64 * MIB,
                   .output_bytes = MAX_SHEET_BYTES},
        .output_limit_is_fatal = true,
    };
    struct outcome outcome;
    if (!sandbox_run(&job, &outcome, error))
        return false;
    if (outcome.ending != ENDED_EXIT || file_size(output) >= MAX_SHEET_BYTES)
        return fail(error, ERROR_INPUT, "the workbook is too large; " SAVE_AS_CSV);
    if (outcome.code == NO_LIBRARY)
        return fail(error, ERROR_INPUT, INSTALL_ADVICE);
    if (!outcome_is_success(&outcome))
        return fail(error, ERROR_INPUT,
                    "the workbook cannot be read, and may be damaged; " SAVE_AS_CSV);
    return read_range(output, 0, file_size(output), text) ||
           fail_errno(error, ERROR_HOST, "cannot read the workbook's text");
}

// Takes the one sheet that has a roster's headings, or else the longest, to be refused by its own.
static bool pick_sheet(const char *text, struct sheet *table, struct error *error) {
    AUTO_STRINGS struct strings sheets = {0}, fitting = {0};
    strings_split(&sheets, text, SHEET_MARK);
    for (size_t i = 0; i < sheets.count; i++) {
        const char *name = sheets.items[i], *rows = strchr(name, '\n');
        if (!rows)
            continue;
        AUTO(sheet_free) struct sheet sheet = {0};
        if (!sheet_parse(rows + 1, strlen(rows + 1), &sheet, error))
            return false;
        bool fits = has_headings(&sheet);
        if (fits)
            strings_take(&fitting, xformat("\"%.*s\"", (int)(rows - name), name));
        if (fits || (!fitting.count && sheet.row_count > table->row_count)) {
            sheet_free(table);
            *table = sheet;
            sheet = (struct sheet){0};
        }
    }
    AUTO_FREE char *names = join(strings_words(&fitting), ", ");
    return fitting.count < 2 ||
           fail(error, ERROR_INPUT,
                "several sheets list students (%s); hide the others, or save one as CSV UTF-8",
                names);
}

bool workbook_parse(const struct buffer *bytes, struct sheet *table, struct error *error) {
    if (access(PYTHON, X_OK) != 0)
        return fail(error, ERROR_INPUT, INSTALL_ADVICE);
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    AUTO_FREE char *copy = folder ? path_join(folder->path, COPY_NAME) : NULL;
    AUTO_BUFFER struct buffer text = {0};
    return copy && write_file(copy, bytes->data, bytes->length, error) &&
           convert(folder->path, &text, error) && pick_sheet(buffer_string(&text), table, error);
}
