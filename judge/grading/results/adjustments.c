#include "grading/results/adjustments.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/utf8.h"
#include "grading/download/names.h"

enum field {
    FIELD_STUDENT,
    FIELD_PROBLEM,
    FIELD_SCORE,
    FIELD_ADD,
    FIELD_LATE,
    FIELD_FILE,
    FIELD_COMMENT,
    FIELD_LINE,
    FIELD_COUNT,
};

static const char *const headings[FIELD_COUNT + 1] = {"student", "problem", "score",   "add",
                                                      "late",    "file",    "comment", "line"};
_Static_assert(FIELD_LINE == SUGGESTED_COLUMNS, "files of earlier releases have no such column");

#define MAX_DAYS_LATE 9999
#define MAX_LINE_DIGITS 7

bool adjustment_fail(const struct adjustments *adjustments, const struct adjustment *adjustment,
                     struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_INPUT, "%s: line %d: %s", adjustments->path, adjustment->line,
                message);
}

bool cells_agree(const char *a, const char *b) {
    AUTO_FREE char *left = alias_key(a), *right = alias_key(b);
    return *left && equal(left, right);
}

char *cell_without_fraction(const char *cell) {
    return xstrndup(cell, strlen(cell) - name_ending(cell, WORDS(".0")));
}

static const char *subject_name(const struct outline *outline, size_t index) {
    return index < outline->count ? outline->problems[index].id
                                  : outline->marks[index - outline->count].name;
}

static bool read_problem(const char *cell, const struct outline *outline, size_t *index,
                         struct error *error) {
    *index = WHOLE_ASSIGNMENT;
    if (!*cell)
        return true;
    AUTO_STRINGS struct strings ids = {0};
    AUTO_FREE char *typed = cell_without_fraction(cell);
    size_t alike = 0;
    for (size_t i = 0; i < outline->count + outline->mark_count; i++) {
        const char *id = subject_name(outline, i);
        const char *title = i < outline->count ? outline->problems[i].title : id;
        strings_add(&ids, id);
        if (!cells_agree(typed, id) && !cells_agree(cell, title) && !equal(cell, id))
            continue;
        *index = i;
        alike++;
        if (equal(cell, id))
            return true;
    }
    AUTO_FREE char *choices = join(strings_words(&ids), ", ");
    return alike == 1 || fail(error, ERROR_INPUT,
                              "there is no problem%s \"%s\"; use one of %s, or nothing for all",
                              outline->mark_count ? " or mark" : "", cell, choices);
}

static bool read_points(const char *cell, enum field field, bool *is_given, double *points,
                        struct error *error) {
    *is_given = *cell;
    if (sheet_number_is_doubtful(cell))
        return fail(error, ERROR_INPUT,
                    "\"%s\" is \"%s\", which may mean thousands; write at most two decimals",
                    headings[field], cell);
    if (*cell && (!sheet_number(cell, points) || (field == FIELD_SCORE && *points < 0)))
        return fail(error, ERROR_INPUT, "\"%s\" is \"%s\"; write points, like %s", headings[field],
                    cell, field == FIELD_SCORE ? "80 or 12.5" : "5 or -2.5");
    return true;
}

static bool read_late(const char *cell, struct adjustment *adjustment, struct error *error) {
    adjustment->has_days_late = *cell;
    if (!*cell || !strcasecmp(cell, "no") || !strcasecmp(cell, "false"))
        return true;
    AUTO_FREE char *count =
        xstrndup(cell, strlen(cell) - name_ending(cell, WORDS(" day", " days")));
    double days;
    if (!sheet_number(count, &days) || days < 0 || days > MAX_DAYS_LATE || days != (int)days)
        return fail(error, ERROR_INPUT, "\"late\" is \"%s\"; write no, or a whole number of days",
                    cell);
    adjustment->days_late = (int)days;
    return true;
}

// A spreadsheet shows text that looks like a formula after a quotation mark, and may save it so.
static char *read_name(const char *cell) {
    return name_spell_bytes(cell + (cell[0] == '\'' && cell[1] && strchr("=+-@", cell[1])));
}

// "stack.c:20" or "20".
static bool read_place(const char *cell, struct adjustment *adjustment, struct error *error) {
    if (!*cell)
        return true;
    const char *colon = strrchr(cell, ':'), *after = colon ? colon + 1 : cell;
    AUTO_FREE char *number = cell_without_fraction(after + strspn(after, " "));
    size_t length = colon ? (size_t)(colon - cell) : 0, digits = strspn(number, DIGIT_SET);
    while (length && cell[length - 1] == ' ')
        length--;
    int line = number[digits] || digits > MAX_LINE_DIGITS ? 0 : (int)strtol(number, NULL, 10);
    if (!line)
        return fail(error, ERROR_INPUT, "\"line\" is \"%s\"; write one line, like stack.c:20 or 20",
                    cell);
    if (!*adjustment->comment)
        return fail(error, ERROR_INPUT, "it names a line, but has no comment to put there");
    if (adjustment->is_group)
        return fail(error, ERROR_INPUT, "a line can be named for a student, but not for a group");
    AUTO_FREE char *file = xstrndup(cell, length);
    adjustment->place =
        (struct comment_place){.line = line, .file = read_name(file), .row = NOT_LISTED};
    // Beside a bare number, "file" says where that line is, and must not change what is judged.
    if (!length) {
        char *none = adjustment->place.file;
        adjustment->place.file = adjustment->file;
        adjustment->file = none;
    }
    return true;
}

static bool read_cells(const char *const cells[], const struct outline *outline,
                       struct adjustment *adjustment, struct error *error) {
    const char *student = cells[FIELD_STUDENT];
    adjustment->is_group = !strncasecmp(student, GROUP_PREFIX, strlen(GROUP_PREFIX));
    if (adjustment->is_group)
        student += strlen(GROUP_PREFIX) + strspn(student + strlen(GROUP_PREFIX), " ");
    adjustment->student = read_name(student);
    adjustment->file = read_name(cells[FIELD_FILE]);
    adjustment->comment = utf8_repair(cells[FIELD_COMMENT], strlen(cells[FIELD_COMMENT]));
    if (!*student)
        return fail(error, ERROR_INPUT, "it names no student");
    if (equal(adjustment->comment, "COMMENT"))
        return fail(
            error, ERROR_INPUT,
            "the word COMMENT is still there; write what the students are to read, or nothing");
    if (!read_place(cells[FIELD_LINE], adjustment, error))
        return false;
    if (adjustment->is_group && *adjustment->file)
        return fail(error, ERROR_INPUT, "a file can be picked for a student, but not for a group");
    if (!read_problem(cells[FIELD_PROBLEM], outline, &adjustment->problem, error))
        return false;
    bool is_mark = adjustment->problem != WHOLE_ASSIGNMENT && adjustment->problem >= outline->count;
    if (is_mark && (*adjustment->file || *cells[FIELD_LATE]))
        return fail(error, ERROR_INPUT, "\"%s\" is for a problem, but %s is a mark",
                    headings[*adjustment->file ? FIELD_FILE : FIELD_LATE], cells[FIELD_PROBLEM]);
    if (!read_points(cells[FIELD_SCORE], FIELD_SCORE, &adjustment->has_score, &adjustment->score,
                     error))
        return false;
    if (!read_points(cells[FIELD_ADD], FIELD_ADD, &adjustment->has_add, &adjustment->add, error))
        return false;
    return read_late(cells[FIELD_LATE], adjustment, error);
}

// Such a row waits for a mark, and must not stand in the way once its student has left the class.
static bool is_unfilled(const struct sheet *table, size_t row, const char *const cells[]) {
    size_t filled = 0;
    for (size_t column = 0; column < sheet_width(table, row); column++)
        filled += *sheet_value(table, row, column) != '\0';
    return filled == 2 && *cells[FIELD_STUDENT] && *cells[FIELD_PROBLEM];
}

static bool read_row(const struct sheet *table, size_t header, size_t row,
                     const struct outline *outline, struct adjustments *adjustments,
                     struct error *error) {
    const char *cells[FIELD_COUNT];
    bool is_blank = true;
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        cells[field] = sheet_value(table, row, sheet_column(table, header, WORDS(headings[field])));
        // A title may stand above the heading, but so may any row once the sheet is sorted.
        is_blank &= !*cells[field] || (row < header && field <= FIELD_PROBLEM);
    }
    if (is_blank || is_unfilled(table, row, cells) ||
        (row < header && !*cells[FIELD_STUDENT] && !*cells[FIELD_PROBLEM]))
        return true;
    struct adjustment *adjustment = PUSH(adjustments->items, adjustments->count);
    adjustment->line = sheet_line(table, row);
    bool has_lines = sheet_column(table, header, WORDS(headings[FIELD_LINE])) != NO_COLUMN;
    for (size_t column = 0; column < sheet_width(table, row); column++)
        if (*sheet_value(table, row, column) && !*sheet_value(table, header, column))
            return adjustment_fail(adjustments, adjustment, error,
                                   "\"%s\" is under no heading; put a name or comment that has a "
                                   "comma in quotation marks%s",
                                   sheet_value(table, row, column),
                                   has_lines ? ""
                                             : ", or add the heading \"line\" for a line of code");
    return read_cells(cells, outline, adjustment, error) ||
           fail_within(error, "%s: line %d", adjustments->path, adjustment->line);
}

// Files of earlier releases have no "line", and may have a "link" or "mine" of the teacher's own.
static bool is_misspelt(const char *heading, const char *known) {
    return nearly_equal(heading, known) &&
           (known != headings[FIELD_LINE] || !strncasecmp(heading, known, strlen(known)));
}

// A column of the teacher's own is welcome, but a misspelt or doubled one would lose its changes.
static bool check_headings(const struct sheet *table, size_t header,
                           struct adjustments *adjustments, struct error *error) {
    for (size_t column = 0; column < sheet_width(table, header); column++) {
        const char *heading = sheet_value(table, header, column);
        if (!*heading)
            continue;
        if (sheet_heading_is(heading, headings)) {
            if (sheet_column(table, header, WORDS(heading)) == column)
                continue;
            return fail(error, ERROR_INPUT, "%s: two columns are named \"%s\"", adjustments->path,
                        heading);
        }
        for (const char *const *known = headings; *known; known++)
            if (is_misspelt(heading, *known) &&
                sheet_column(table, header, WORDS(*known)) == NO_COLUMN)
                return fail(error, ERROR_INPUT, "%s: unknown column \"%s\"; did you mean \"%s\"?",
                            adjustments->path, heading, *known);
        strings_take(&adjustments->warnings,
                     xformat("the column \"%s\" of " ADJUSTMENTS_FILE " is not read", heading));
    }
    return true;
}

// The row with the most headings, "student" among them; or the count of rows.
static size_t find_header(const struct sheet *table) {
    size_t header = table->row_count, most = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        size_t count = 0;
        for (size_t column = 0; column < sheet_width(table, row); column++)
            count += sheet_heading_is(sheet_value(table, row, column), headings);
        if (count > most && sheet_column(table, row, WORDS(headings[FIELD_STUDENT])) != NO_COLUMN) {
            header = row;
            most = count;
        }
    }
    return header;
}

// A spreadsheet's "Save As" leaves the teacher's changes in a file that is not read.
static void warn_of_workbooks(const struct folder *folder, struct adjustments *adjustments) {
    for (const char *const *name =
             WORDS("adjustments.xlsx", "adjustments.xls", "adjustments.ods", "adjustments.numbers");
         *name; name++) {
        AUTO_FREE char *path = path_join(folder->path, *name);
        struct stat workbook, table;
        if (stat(path, &workbook) == 0 && stat(adjustments->path, &table) == 0 &&
            workbook.st_mtime >= table.st_mtime)
            strings_take(&adjustments->warnings,
                         xformat("%s is not read; save it as " ADJUSTMENTS_FILE, *name));
    }
}

static void note_order(const struct sheet *table, size_t header, struct adjustments *adjustments) {
    adjustments->has_own_order = true;
    for (enum field field = 0; field < SUGGESTED_COLUMNS; field++) {
        adjustments->columns[field] = sheet_column(table, header, WORDS(headings[field]));
        adjustments->has_own_order &= adjustments->columns[field] != NO_COLUMN;
    }
}

bool adjustments_prefill(const struct adjustments *adjustments, const char *rows,
                         struct error *error) {
    AUTO_FREE char *header = join(headings, ","), *empty = xformat("%s\n", header);
    AUTO_BUFFER struct buffer now = {0};
    struct error changed;
    if (!*rows || !read_file(adjustments->path, strlen(empty), &now, &changed) ||
        !equal(buffer_string(&now), empty))
        return true;
    // Without the mark, Excel reads the names in the local code page.
    AUTO_FREE char *text = xformat(BYTE_ORDER_MARK "%s%s", empty, rows);
    return write_file(adjustments->path, text, strlen(text), error);
}

bool adjustments_read(const struct folder *folder, const struct outline *outline,
                      struct adjustments *adjustments, struct error *error) {
    adjustments->path = path_join(folder->path, ADJUSTMENTS_FILE);
    AUTO_FREE char *header_line = join(headings, ",");
    AUTO_FREE char *empty = xformat("%s\n", header_line);
    if (!folder_create(folder, ADJUSTMENTS_FILE, empty, error))
        return false;
    AUTO(sheet_free) struct sheet table = {0};
    if (!sheet_read(adjustments->path, &table, error))
        return false;
    adjustments->separator = table.separator;
    warn_of_workbooks(folder, adjustments);
    if (!table.decoding.is_utf8)
        strings_add(&adjustments->warnings,
                    ADJUSTMENTS_FILE " is not UTF-8, so some of its letters cannot be shown; save "
                                     "it as CSV UTF-8, or name its encoding with --encoding");
    if (!table.row_count)
        return true;
    size_t header = find_header(&table);
    if (header == table.row_count)
        return fail(error, ERROR_INPUT, "%s has no header; its first line must be %s",
                    adjustments->path, header_line);
    if (!check_headings(&table, header, adjustments, error))
        return false;
    note_order(&table, header, adjustments);
    for (size_t row = 0; row < table.row_count; row++)
        if (row != header && !read_row(&table, header, row, outline, adjustments, error))
            return false;
    return true;
}

void adjustment_free(struct adjustment *adjustment) {
    free(adjustment->student);
    free(adjustment->file);
    free(adjustment->comment);
    free(adjustment->place.file);
    json_decref(adjustment->place.seen);
}

void adjustments_free(struct adjustments *adjustments) {
    for (size_t i = 0; i < adjustments->count; i++)
        adjustment_free(&adjustments->items[i]);
    free(adjustments->items);
    free(adjustments->path);
    strings_free(&adjustments->warnings);
}

bool adjustment_has(const struct adjustment *adjustment, enum grant grant) {
    if (grant == GRANT_LINE)
        return adjustment->place.line;
    if (grant == GRANT_BONUS)
        return adjustment->add > 0 && adjustment->problem != WHOLE_ASSIGNMENT;
    return grant == GRANT_SCORE ? adjustment->has_score || adjustment->follows_alias
                                : adjustment->has_days_late;
}

const char *adjustment_subject(const struct adjustment *adjustment, const struct outline *outline) {
    return adjustment->problem == WHOLE_ASSIGNMENT ? ""
                                                   : subject_name(outline, adjustment->problem);
}

const char *adjustment_alias(const struct adjustment *adjustment) {
    return starts_with(adjustment->comment, HANDED_IN_AS)
               ? adjustment->comment + strlen(HANDED_IN_AS)
               : NULL;
}

const struct adjustment *adjustments_hand_over(const struct adjustments *adjustments,
                                               const char *id) {
    for (size_t i = 0; i < adjustments->count; i++) {
        const struct adjustment *item = &adjustments->items[i];
        const char *alias = adjustment_alias(item);
        if (alias && equal(alias, id) && (adjustment_has(item, GRANT_SCORE) || item->has_add))
            return item;
    }
    return NULL;
}

bool adjustment_picks_for(const struct adjustment *adjustment, const char *id) {
    return *adjustment->file && equal(adjustment->student, id);
}

json_t *adjustments_suggest(const struct adjustments *adjustments, struct suggestion suggestion) {
    const char *const cells[FIELD_COUNT] = {
        [FIELD_STUDENT] = suggestion.student, [FIELD_PROBLEM] = suggestion.problem,
        [FIELD_SCORE] = suggestion.score,     [FIELD_LATE] = suggestion.late,
        [FIELD_ADD] = suggestion.add,         [FIELD_FILE] = suggestion.file,
        [FIELD_COMMENT] = suggestion.comment};
    AUTO_BUFFER struct buffer line = {0};
    for (size_t column = 0, done = 0; done < SUGGESTED_COLUMNS; column++) {
        if (column)
            buffer_add_bytes(&line, &adjustments->separator, 1);
        for (enum field field = 0; field < SUGGESTED_COLUMNS; field++) {
            if ((adjustments->has_own_order ? adjustments->columns[field] : field) != column)
                continue;
            sheet_add_plain_cell(&line, cells[field] ? cells[field] : "");
            done++;
        }
    }
    return string_to_json(buffer_string(&line));
}
