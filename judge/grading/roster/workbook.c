#include "grading/roster/roster.h"

#include "base/files.h"
#include "base/scratch.h"
#include "sandbox/sandbox.h"

#define CONVERTER "xlsx2csv"
#define COPY_NAME "roster.xlsx"
// No cell can hold a form feed, since XML cannot.
#define SHEET_MARK "\f"
#define SAVE_AS_CSV "save it as CSV UTF-8"

bool is_workbook(const char *path) {
    return name_ending(path, WORDS(".xlsx", ".xlsm"));
}

// The converter is a Python script, so it needs the host's Python and the tree that it lies in.
static void list_readable(const char *program, struct strings *readable) {
    AUTO_FREE char *folder = path_parent(program);
    strings_add_words(readable, WORDS(program, "/usr", "/lib", "/lib64", "/etc/ld.so.cache"));
    strings_take(readable, path_join(folder, "../lib"));
    strings_take(readable, path_join(folder, "../pyvenv.cfg"));
}

// Prints every sheet that is not hidden, each after a line of SHEET_MARK, " 1 - " and its name.
static bool convert(const char *program, const char *folder, struct buffer *text,
                    struct error *error) {
    AUTO_CLOSE int nothing = memory_file(NULL, 0, error), output = memory_file(NULL, 0, error),
                   complaints = memory_file(NULL, 0, error);
    if (nothing < 0 || output < 0 || complaints < 0)
        return false;
    AUTO_STRINGS struct strings command = {0}, environment = {0}, readable = {0};
    strings_add_words(&command, WORDS(program, "--all", "--exclude_hidden_sheets", "-p", "\\f",
                                      "-f", "%Y-%m-%d %H:%M", COPY_NAME));
    strings_add_words(&environment, WORDS("PYTHONUTF8=1", "PATH=/usr/bin:/bin"));
    list_readable(program, &readable);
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
    if (!outcome_is_success(&outcome))
        return fail(error, ERROR_INPUT,
                    CONVERTER " cannot read the workbook, which may be damaged; " SAVE_AS_CSV);
    return read_range(output, 0, file_size(output), text) ||
           fail_errno(error, ERROR_HOST, "cannot read what " CONVERTER " printed");
}

// Takes the one sheet that has a roster's headings, or else the longest, to be refused by its own.
static bool pick_sheet(const char *text, struct sheet *table, struct error *error) {
    AUTO_STRINGS struct strings sheets = {0}, fitting = {0};
    strings_split(&sheets, text, SHEET_MARK);
    for (size_t i = 0; i < sheets.count; i++) {
        const char *name = strstr(sheets.items[i], " - "), *rows = name ? strchr(name, '\n') : NULL;
        if (!rows)
            continue;
        AUTO(sheet_free) struct sheet sheet = {0};
        if (!sheet_parse(rows + 1, strlen(rows + 1), &sheet, error))
            return false;
        bool fits = has_headings(&sheet);
        name += strlen(" - ");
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
    AUTO_FREE char *found = find_program(CONVERTER),
                   *program = found ? realpath(found, NULL) : NULL;
    if (!program)
        return fail(error, ERROR_INPUT,
                    "install the package " CONVERTER " to have a workbook read, or " SAVE_AS_CSV);
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    AUTO_FREE char *copy = folder ? path_join(folder->path, COPY_NAME) : NULL;
    AUTO_BUFFER struct buffer text = {0};
    return copy && write_file(copy, bytes->data, bytes->length, error) &&
           convert(program, folder->path, &text, error) &&
           pick_sheet(buffer_string(&text), table, error);
}
