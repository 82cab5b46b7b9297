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
    FIELD_COUNT,
};

static const char *const headings[FIELD_COUNT + 1] = {"student", "problem", "score",  "add",
                                                      "late",    "file",    "comment"};

#define MAX_DAYS_LATE 9999

bool adjustment_fail(const struct adjustments *adjustments, const struct adjustment *adjustment,
                     struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_INPUT, "%s: line %d: %s", adjustments->path, adjustment->line,
                message);
}

static bool keys_agree(const char *a, const char *b) {
    AUTO_FREE char *left = alias_key(a), *right = alias_key(b);
    return *left && equal(left, right);
}

// Data-frame libraries write the id 48211 as 48211.0.
static char *without_fraction(const char *cell) {
    return xstrndup(cell, strlen(cell) - name_ending(cell, WORDS(".0")));
}

static bool read_problem(const char *cell, const struct outline *outline, size_t *index,
                         struct error *error) {
    *index = WHOLE_ASSIGNMENT;
    if (!*cell)
        return true;
    AUTO_STRINGS struct strings ids = {0};
    AUTO_FREE char *typed = without_fraction(cell);
    size_t alike = 0;
    for (size_t i = 0; i < outline->count; i++) {
        const char *id = outline->problems[i].id;
        strings_add(&ids, id);
        if (!keys_agree(typed, id) && !keys_agree(cell, outline->problems[i].title) &&
            !equal(cell, id))
            continue;
        *index = i;
        alike++;
        if (equal(cell, id))
            return true;
    }
    AUTO_FREE char *choices = join(strings_words(&ids), ", ");
    return alike == 1 ||
           fail(error, ERROR_INPUT, "there is no problem \"%s\"; use one of %s, or nothing for all",
                cell, choices);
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
    if (adjustment->is_group && *adjustment->file)
        return fail(error, ERROR_INPUT, "a file can be picked for a student, but not for a group");
    if (!read_problem(cells[FIELD_PROBLEM], outline, &adjustment->problem, error))
        return false;
    if (!read_points(cells[FIELD_SCORE], FIELD_SCORE, &adjustment->has_score, &adjustment->score,
                     error))
        return false;
    if (!read_points(cells[FIELD_ADD], FIELD_ADD, &adjustment->has_add, &adjustment->add, error))
        return false;
    return read_late(cells[FIELD_LATE], adjustment, error);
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
    if (is_blank || (row < header && !*cells[FIELD_STUDENT] && !*cells[FIELD_PROBLEM]))
        return true;
    struct adjustment *adjustment = PUSH(adjustments->items, adjustments->count);
    adjustment->line = sheet_line(table, row);
    for (size_t column = 0; column < sheet_width(table, row); column++)
        if (*sheet_value(table, row, column) && !*sheet_value(table, header, column))
            return adjustment_fail(adjustments, adjustment, error,
                                   "\"%s\" is under no heading; put a name or comment that has a "
                                   "comma in quotation marks",
                                   sheet_value(table, row, column));
    return read_cells(cells, outline, adjustment, error) ||
           fail_within(error, "%s: line %d", adjustments->path, adjustment->line);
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
            if (nearly_equal(heading, *known) &&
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
    for (size_t row = 0; row < table.row_count; row++)
        if (row != header && !read_row(&table, header, row, outline, adjustments, error))
            return false;
    return true;
}

// "Quill, Ada" becomes "Ada Quill", and "Ada Quill" becomes "Quill Ada".
static char *turn_name(const char *name) {
    const char *cut = strchr(name, ',') ? strchr(name, ',') : strrchr(name, ' ');
    return cut ? xformat("%s %.*s", cut + 1, (int)(cut - name), name) : xstrdup(name);
}

static void file_under(json_t *index, const char *alias, const char *id) {
    AUTO_FREE char *key = alias_key(alias);
    if (!json_object_get(index, key))
        put(index, key, json_object());
    put(json_object_get(index, key), id, json_true());
}

// Maps the alias_key of each id and name to the ids that have it.
static json_t *index_names(const json_t *names) {
    json_t *index = json_object(), *name;
    const char *id;
    json_object_foreach((json_t *)names, id, name) {
        AUTO_FREE char *turned = turn_name(json_string_value(name));
        file_under(index, id, id);
        file_under(index, json_string_value(name), id);
        file_under(index, turned, id);
    }
    json_object_del(index, "");
    return index;
}

// Everyone whom the cell may mean.
static void find_students(const char *cell, const json_t *names, const json_t *index,
                          const struct roster *roster, struct strings *ids) {
    const struct member *member = roster_find_login(roster, cell);
    if (json_object_get(names, cell) || member) {
        strings_add(ids, json_object_get(names, cell) ? cell : member->id);
        return;
    }
    AUTO_FREE char *typed = without_fraction(cell);
    AUTO_FREE char *turned = turn_name(typed);
    AUTO_FREE char *key = alias_key(typed), *turned_key = alias_key(turned);
    json_t *found = json_object_get(index, json_object_get(index, key) ? key : turned_key), *unused;
    const char *id;
    json_object_foreach(found, id, unused) {
        strings_add(ids, id);
    }
}

bool adjustments_resolve(struct adjustments *adjustments, const json_t *names,
                         const struct roster *roster, struct error *error) {
    json_auto_t *index = adjustments->count ? index_names(names) : NULL;
    for (size_t i = 0; i < adjustments->count; i++) {
        struct adjustment *adjustment = &adjustments->items[i];
        if (adjustment->is_group)
            continue;
        AUTO_STRINGS struct strings ids = {0};
        find_students(adjustment->student, names, index, roster, &ids);
        AUTO_FREE char *choices = join(strings_words(&ids), " and ");
        if (ids.count > 1)
            return adjustment_fail(adjustments, adjustment, error, "\"%s\" fits %s; use the id",
                                   adjustment->student, choices);
        if (!ids.count)
            return adjustment_fail(adjustments, adjustment, error,
                                   "\"%s\" is nobody's id, login or name%s", adjustment->student,
                                   strchr(adjustment->student, '%') ? "; see --encoding" : "");
        free(adjustment->student);
        adjustment->student = xstrdup(ids.items[0]);
    }
    return true;
}

void adjustments_free(struct adjustments *adjustments) {
    for (size_t i = 0; i < adjustments->count; i++) {
        free(adjustments->items[i].student);
        free(adjustments->items[i].file);
        free(adjustments->items[i].comment);
    }
    free(adjustments->items);
    free(adjustments->path);
    strings_free(&adjustments->warnings);
}

bool adjustment_has(const struct adjustment *adjustment, enum grant grant) {
    if (grant == GRANT_BONUS)
        return adjustment->add > 0 && adjustment->problem != WHOLE_ASSIGNMENT;
    return grant == GRANT_SCORE ? adjustment->has_score : adjustment->has_days_late;
}

const char *adjustment_alias(const struct adjustment *adjustment) {
    return starts_with(adjustment->comment, HANDED_IN_AS)
               ? adjustment->comment + strlen(HANDED_IN_AS)
               : NULL;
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
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        if (field)
            buffer_add_bytes(&line, &adjustments->separator, 1);
        sheet_add_plain_cell(&line, cells[field] ? cells[field] : "");
    }
    return string_to_json(buffer_string(&line));
}
