#include "grading/roster/roster.h"

#include <ctype.h>
#include <strings.h>

#include "base/utf8.h"

// Each lists the headings that mean it, with Moodle's in English, German, Spanish and Portuguese.
#define GRADE_HEADINGS WORDS("Grade", "Bewertung", "Calificación", "Nota")
#define MAXIMUM_HEADINGS WORDS("Maximum Grade", "Bestwertung", "Calificación máxima", "Nota máxima")
#define MODIFIED_HEADINGS                                                                          \
    WORDS("Last modified (grade)", "Zuletzt geändert (Bewertung)",                                 \
          "Última modificación (calificación)", "Última modificação (nota)")
#define COMMENT_HEADINGS                                                                           \
    WORDS("Feedback comments", "Feedback als Kommentar", "Comentarios de retroalimentación",       \
          "Comentários de feedback")
// Canvas's import knows them by their places.
#define CANVAS_IDENTITY_HEADINGS                                                                   \
    WORDS("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID",                 \
          "Integration ID", "Root Account", "Section")
#define BLACKBOARD_IDENTITY_HEADINGS WORDS("Last Name", "First Name", "Username", "Student ID")
#define BRIGHTSPACE_IDENTITY_HEADINGS WORDS("OrgDefinedId", "Username")
#define BRIGHTSPACE_END_HEADINGS WORDS("End-of-Line Indicator")
#define BRIGHTSPACE_GRADE " Points Grade"
#define BRIGHTSPACE_MAXIMUM " <Numeric MaxPoints:"

static const char *blackboard_points(const char *heading) {
    const char *bracket = strrchr(heading, '['), *bar = strrchr(heading, '|');
    bool has_id = bracket && bar > bracket && bar[1] && !bar[1 + strspn(bar + 1, DIGIT_SET)];
    return has_id ? strpbrk(bracket, DIGIT_SET) : NULL;
}

const char *heading_points(const char *heading) {
    const char *mark = strcasestr(heading, BRIGHTSPACE_MAXIMUM);
    return mark ? mark + strlen(BRIGHTSPACE_MAXIMUM) : blackboard_points(heading);
}

// Where the title ends in "Lab 3 Points Grade <Numeric MaxPoints:20 Weight:5>"; or NULL. The part
// in brackets may be absent. A pass-or-fail item has another word there, and takes no score.
static const char *brightspace_title_end(const char *heading) {
    const char *end = strcasestr(heading, BRIGHTSPACE_GRADE BRIGHTSPACE_MAXIMUM);
    return end || !ends_with(heading, BRIGHTSPACE_GRADE)
               ? end
               : heading + strlen(heading) - strlen(BRIGHTSPACE_GRADE);
}

// An assignment is "Lab 3 (5012)" on Canvas, and "Lab 3 [Total Pts: 20 Score] |5012" on Blackboard.
// On Brightspace it has no id. Returns false for any other heading.
static bool split_assignment(enum roster_kind kind, const char *heading, char **title, char **id) {
    if (kind == ROSTER_BRIGHTSPACE) {
        const char *end = brightspace_title_end(heading);
        *title = end ? xstrndup(heading, end - heading) : NULL;
        *id = end ? xstrndup(heading, end - heading + strlen(BRIGHTSPACE_GRADE)) : NULL;
        return end;
    }
    bool is_canvas = kind == ROSTER_CANVAS;
    const char *mark = strrchr(heading, is_canvas ? '(' : '|');
    size_t digits = mark ? strspn(mark + 1, DIGIT_SET) : 0;
    if (!digits ||
        !(is_canvas ? equal(mark + 1 + digits, ")") : blackboard_points(heading) != NULL))
        return false;
    const char *end = is_canvas ? mark : strrchr(heading, '[');
    *title = xstrndup(heading, end - heading - (end > heading && end[-1] == ' '));
    *id = xstrndup(mark + 1, digits);
    return true;
}

// Blackboard's own sums look like assignments.
static bool is_sum(const struct columns *columns, const char *title) {
    return columns->kind == ROSTER_BLACKBOARD &&
           is_one_of(title, WORDS("Total", "Weighted Total", "Overall Grade"));
}

static bool pick_assignment(const struct sheet *table, const char *wanted, struct columns *columns,
                            struct error *error) {
    AUTO_BUFFER struct buffer choices = {0};
    size_t found = 0, count = sheet_width(table, columns->header_row);
    for (size_t column = 0; column < count; column++) {
        const char *heading = sheet_value(table, columns->header_row, column);
        AUTO_FREE char *title = NULL, *id = NULL;
        // A manifest has the heading in UTF-8, whatever the roster's own bytes are.
        AUTO_FREE char *repaired = utf8_repair(heading, strlen(heading));
        bool is_wanted = wanted && equal(repaired, wanted);
        if (split_assignment(columns->kind, heading, &title, &id)) {
            buffer_printf(&choices, "%s\"%s\"", choices.length ? ", " : "",
                          columns->kind == ROSTER_BRIGHTSPACE ? title : heading);
            is_wanted |=
                wanted ? !strcasecmp(title, wanted) || equal(id, wanted) : !is_sum(columns, title);
        }
        if (is_wanted) {
            columns->grade = column;
            found++;
        }
    }
    // A table made by hand may have one column, with no id, beside those that Canvas requires.
    for (size_t column = 0; !wanted && !choices.length && column < count; column++)
        if (!sheet_heading_is(sheet_value(table, columns->header_row, column),
                              CANVAS_IDENTITY_HEADINGS)) {
            columns->grade = column;
            found++;
        }
    if (found == 1)
        return true;
    if (!choices.length)
        return fail(error, ERROR_INPUT,
                    "it has no assignment column; make the assignment, then export again");
    return fail(error, ERROR_INPUT,
                "say which column takes the grades, with --column TITLE; it has %s", choices.data);
}

static bool has(const struct sheet *table, size_t row, const char *const headings[]) {
    return sheet_column(table, row, headings) != NO_COLUMN;
}

static size_t first_column(const struct sheet *table, size_t row,
                           const char *fits(const char *heading)) {
    for (size_t column = 0; column < sheet_width(table, row); column++)
        if (fits(sheet_value(table, row, column)))
            return column;
    return NO_COLUMN;
}

bool is_blackboards(const struct sheet *table, size_t row) {
    return first_column(table, row, blackboard_points) != NO_COLUMN;
}

enum roster_kind kind_of_headings(const struct sheet *table, size_t row) {
    if (has(table, row, MODIFIED_HEADINGS) || has(table, row, MAXIMUM_HEADINGS))
        return ROSTER_MOODLE;
    if (has(table, row, WORDS("Student", "LastName")) && has(table, row, WORDS("ID")) &&
        has(table, row, WORDS("Section")))
        return ROSTER_CANVAS;
    if (has(table, row, BRIGHTSPACE_IDENTITY_HEADINGS) &&
        first_column(table, row, brightspace_title_end) != NO_COLUMN)
        return ROSTER_BRIGHTSPACE;
    return is_blackboards(table, row) ? ROSTER_BLACKBOARD : ROSTER_PLAIN;
}

// Whether the column has cells under the headings, and all of those that are not empty fit.
static bool holds_only(const struct sheet *table, size_t row, size_t column,
                       bool fits(const char *cell)) {
    size_t count = 0;
    while (++row < table->row_count) {
        const char *cell = sheet_value(table, row, column);
        if (*cell && !fits(cell))
            return false;
        count += *cell != '\0';
    }
    return count;
}

static bool is_login(const char *cell) {
    return !strpbrk(cell, " ,");
}

// "Participant 7301", in any language.
static bool is_participant(const char *cell) {
    const char *number = strpbrk(cell, DIGIT_SET);
    return number && number - cell >= 6 && !islower((unsigned char)*cell) &&
           !number[strspn(number, DIGIT_SET)];
}

// "20,00", as Moodle writes a maximum.
static bool has_two_decimals(const char *cell) {
    const char *mark = cell + strspn(cell, DIGIT_SET);
    return mark > cell && (*mark == '.' || *mark == ',') && strspn(mark + 1, DIGIT_SET) == 2;
}

static bool looks_like_moodles(const struct sheet *table, size_t row) {
    bool has_maximum = false;
    for (size_t column = 1; column < sheet_width(table, row); column++)
        has_maximum |= holds_only(table, row, column, has_two_decimals);
    return has_maximum && sheet_width(table, row) > 3 && holds_only(table, row, 0, is_participant);
}

// Whatever the language, a grade item's heading ends in angle brackets.
static const char *item_settings(const char *heading) {
    return ends_with(heading, ">") ? strstr(heading, " <") : NULL;
}

static bool starts_with_hash(const char *cell) {
    return *cell == '#';
}

// Read as a plain list, an export would give no grades to upload.
static bool check_not_export(const struct sheet *table, size_t row, struct error *error) {
    if (looks_like_moodles(table, row) && !ends_with(sheet_value(table, row, 0), ID_COLUMN_MARK))
        return fail(error, ERROR_INPUT,
                    "it seems to be a Moodle worksheet, but not in English, German, Spanish or "
                    "Portuguese; change your language there and download it again");
    bool is_export =
        holds_only(table, row, 0, starts_with_hash) || has(table, row, BRIGHTSPACE_END_HEADINGS);
    return !is_export || first_column(table, row, item_settings) == NO_COLUMN ||
           fail(error, ERROR_INPUT,
                "it seems to be Brightspace's export, but no numeric item has a \"Points Grade\"; "
                "set your language there to English, and export it again with \"Points grade\"");
}

static bool fail_without_ids(const struct sheet *table, struct error *error) {
    if (!table->row_count)
        return fail(error, ERROR_INPUT, "it is empty");
    size_t row = widest_row(table);
    AUTO_FREE char *list = headings_listed(table, row);
    return check_not_export(table, row, error) &&
           fail(error, ERROR_INPUT,
                "no heading is known to mean the students' ids. Name one with --id-column HEADING, "
                "or add a row of headings such as id,name; a gradebook may have to be exported in "
                "English. Line %d has %s",
                sheet_line(table, row), list);
}

// Blackboard translates its headings, but starts with the surname, the first name and the login.
static bool place_blackboards(const struct sheet *table, struct columns *columns,
                              struct error *error) {
    size_t row = columns->header_row, grades = first_column(table, row, blackboard_points);
    if (columns->username == NO_COLUMN && grades > 2 && holds_only(table, row, 2, is_login) &&
        MIN(columns->id, columns->name) >= 2 && columns->last_name != 2 &&
        columns->first_name != 2) {
        columns->username = 2;
        columns->id = columns->id == NO_COLUMN ? 2 : columns->id;
        if (columns->last_name == NO_COLUMN || columns->first_name == NO_COLUMN)
            columns->last_name = 0, columns->first_name = 1;
    }
    return columns->id != NO_COLUMN ||
           fail(
               error, ERROR_INPUT,
               "it seems to be Blackboard's, in a language that the judge does not know; set yours "
               "there to English, and download the Grade Center again");
}

bool columns_find(const struct sheet *table, const char *wanted, struct columns *columns,
                  struct error *error) {
    size_t row = headings_row(table);
    if (row == table->row_count)
        return fail_without_ids(table, error);
    *columns = headings_in(table, row);
    columns->kind = kind_of_headings(table, row);
    columns->grade = NO_COLUMN;
    columns->group = sheet_column(table, row, WORDS("Group", "Gruppe", "Grupo"));
    columns->status = sheet_column(table, row, WORDS("Status"));
    columns->submitted = sheet_column(table, row, WORDS("Last modified (submission)"));
    columns->due = sheet_column(table, row, WORDS("Due date"));
    columns->maximum = sheet_column(table, row, MAXIMUM_HEADINGS);
    columns->changeable = sheet_column(table, row, WORDS("Grade can be changed"));
    columns->comment = sheet_column(table, row, COMMENT_HEADINGS);
    if (columns->kind == ROSTER_BLACKBOARD && !place_blackboards(table, columns, error))
        return false;
    if (columns->kind == ROSTER_PLAIN)
        return check_not_export(table, row, error);
    if (columns->kind != ROSTER_MOODLE)
        return pick_assignment(table, wanted, columns, error);
    if (has(table, row, WORDS("Scale", "Skala", "Escala")))
        return fail(error, ERROR_INPUT, "the assignment is graded on a scale, not in points");
    columns->grade = sheet_column(table, row, GRADE_HEADINGS);
    return columns->grade != NO_COLUMN || fail(error, ERROR_INPUT, "it has no Grade column");
}

static void add_columns(const struct sheet *table, size_t row, const char *const headings[],
                        size_t **list, size_t *count) {
    for (; *headings; headings++)
        if (has(table, row, WORDS(*headings)))
            *PUSH(*list, *count) = sheet_column(table, row, WORDS(*headings));
}

size_t *columns_to_upload(const struct sheet *table, const struct columns *columns) {
    size_t row = columns->header_row, width = sheet_width(table, row), count = 0, *list = NULL;
    bool is_moodle = columns->kind == ROSTER_MOODLE, is_leading = true;
    if (columns->kind == ROSTER_CANVAS)
        add_columns(table, row, CANVAS_IDENTITY_HEADINGS, &list, &count);
    else if (columns->kind == ROSTER_BRIGHTSPACE)
        add_columns(table, row, BRIGHTSPACE_IDENTITY_HEADINGS, &list, &count);
    // Blackboard translates the headings of a student's details, which come before all grades.
    for (size_t column = 0; (is_moodle || columns->kind == ROSTER_BLACKBOARD) && column < width;
         column++) {
        const char *heading = sheet_value(table, row, column);
        is_leading &= !blackboard_points(heading) && column != columns->grade;
        if (is_moodle || is_leading || column == columns->id ||
            sheet_heading_is(heading, BLACKBOARD_IDENTITY_HEADINGS))
            *PUSH(list, count) = column;
    }
    if (!is_moodle)
        *PUSH(list, count) = columns->grade;
    if (columns->kind == ROSTER_BRIGHTSPACE)
        add_columns(table, row, BRIGHTSPACE_END_HEADINGS, &list, &count);
    *PUSH(list, count) = NO_COLUMN;
    return list;
}
