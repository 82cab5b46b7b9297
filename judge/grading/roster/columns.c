#include "grading/roster/roster.h"

#include <strings.h>

#include "base/utf8.h"

// Each lists the headings that mean it, with Moodle's in English, German, Spanish and Portuguese.
#define ID_HEADINGS WORDS("Identifier", "Identificador", "ID", "Student ID", "Username", "Login")
#define NAME_HEADINGS                                                                              \
    WORDS("Student", "Full name", "Vollständiger Name", "Nombre completo", "Nome completo", "Name")
#define GRADE_HEADINGS WORDS("Grade", "Bewertung", "Calificación", "Nota")
#define MAXIMUM_HEADINGS WORDS("Maximum Grade", "Bestwertung", "Calificación máxima", "Nota máxima")
#define MODIFIED_HEADINGS                                                                          \
    WORDS("Last modified (grade)", "Zuletzt geändert (Bewertung)",                                 \
          "Última modificación (calificación)", "Última modificação (nota)")
#define COMMENT_HEADINGS                                                                           \
    WORDS("Feedback comments", "Feedback als Kommentar", "Comentarios de retroalimentación",       \
          "Comentários de feedback")
#define ALIAS_HEADINGS                                                                             \
    WORDS("SIS User ID", "SIS Login ID", "ID number", "Username", "Login", "github_username",      \
          "Email", "Email address", "E-Mail-Adresse", "Dirección de correo", "Endereço de e-mail")
// Canvas's import knows them by their places.
#define CANVAS_IDENTITY_HEADINGS                                                                   \
    WORDS("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID",                 \
          "Integration ID", "Root Account", "Section")
#define BLACKBOARD_IDENTITY_HEADINGS WORDS("Last Name", "First Name", "Username", "Student ID")

bool heading_is_alias(const char *heading) {
    return sheet_heading_is(heading, ALIAS_HEADINGS);
}

const char *heading_points(const char *heading) {
    const char *bracket = strrchr(heading, '['), *bar = strrchr(heading, '|');
    bool has_id = bracket && bar > bracket && bar[1] && !bar[1 + strspn(bar + 1, DIGIT_SET)];
    return has_id ? strpbrk(bracket, DIGIT_SET) : NULL;
}

// An assignment is "Lab 3 (5012)" on Canvas, and "Lab 3 [Total Pts: 20 Score] |5012" on Blackboard.
// Returns false for any other heading.
static bool split_assignment(enum roster_kind kind, const char *heading, char **title, char **id) {
    bool is_canvas = kind == ROSTER_CANVAS;
    const char *mark = strrchr(heading, is_canvas ? '(' : '|');
    size_t digits = mark ? strspn(mark + 1, DIGIT_SET) : 0;
    if (!digits || !(is_canvas ? equal(mark + 1 + digits, ")") : heading_points(heading) != NULL))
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
            buffer_printf(&choices, "%s\"%s\"", choices.length ? ", " : "", heading);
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

static enum roster_kind kind_of_header(const struct sheet *table, size_t row) {
    if (!has(table, row, ID_HEADINGS))
        return ROSTER_NONE;
    if (has(table, row, MODIFIED_HEADINGS) || has(table, row, MAXIMUM_HEADINGS))
        return ROSTER_MOODLE;
    if (has(table, row, WORDS("Student", "LastName")) && has(table, row, WORDS("ID")) &&
        has(table, row, WORDS("Section")))
        return ROSTER_CANVAS;
    for (size_t column = 0; column < sheet_width(table, row); column++)
        if (heading_points(sheet_value(table, row, column)))
            return ROSTER_BLACKBOARD;
    return ROSTER_PLAIN;
}

bool columns_find(const struct sheet *table, const char *wanted, struct columns *columns,
                  struct error *error) {
    size_t row = 0;
    while (row < table->row_count && !kind_of_header(table, row))
        row++;
    if (row == table->row_count)
        return fail(
            error, ERROR_INPUT,
            "no row has a column named ID or Identifier; give a Canvas or Blackboard "
            "gradebook, a Moodle grading worksheet, or a table with the columns id and name");
    *columns = (struct columns){
        .kind = kind_of_header(table, row),
        .header_row = row,
        .id = sheet_column(table, row, ID_HEADINGS),
        .username = sheet_column(table, row, WORDS("Username")),
        .name = sheet_column(table, row, NAME_HEADINGS),
        .last_name = sheet_column(table, row, WORDS("Last name")),
        .first_name = sheet_column(table, row, WORDS("First name")),
        .grade = NO_COLUMN,
        .group = sheet_column(table, row, WORDS("Group", "Gruppe", "Grupo")),
        .status = sheet_column(table, row, WORDS("Status")),
        .submitted = sheet_column(table, row, WORDS("Last modified (submission)")),
        .due = sheet_column(table, row, WORDS("Due date")),
        .maximum = sheet_column(table, row, MAXIMUM_HEADINGS),
        .changeable = sheet_column(table, row, WORDS("Grade can be changed")),
        .comment = sheet_column(table, row, COMMENT_HEADINGS),
    };
    if (columns->kind == ROSTER_PLAIN)
        return true;
    if (columns->kind != ROSTER_MOODLE)
        return pick_assignment(table, wanted, columns, error);
    if (has(table, row, WORDS("Scale", "Skala", "Escala")))
        return fail(error, ERROR_INPUT, "the assignment is graded on a scale, not in points");
    columns->grade = sheet_column(table, row, GRADE_HEADINGS);
    return columns->grade != NO_COLUMN || fail(error, ERROR_INPUT, "it has no Grade column");
}

size_t *columns_to_upload(const struct sheet *table, const struct columns *columns) {
    size_t row = columns->header_row, width = sheet_width(table, row), count = 0, *list = NULL;
    bool is_moodle = columns->kind == ROSTER_MOODLE;
    bool is_leading = columns->kind != ROSTER_CANVAS;
    for (const char *const *name = CANVAS_IDENTITY_HEADINGS; !is_leading && *name; name++)
        if (has(table, row, WORDS(*name)))
            *PUSH(list, count) = sheet_column(table, row, WORDS(*name));
    // Blackboard translates the headings of a student's details, which come before all grades.
    for (size_t column = 0; columns->kind != ROSTER_CANVAS && column < width; column++) {
        const char *heading = sheet_value(table, row, column);
        is_leading &= !heading_points(heading) && column != columns->grade;
        if (is_moodle || is_leading || column == columns->id ||
            sheet_heading_is(heading, BLACKBOARD_IDENTITY_HEADINGS))
            *PUSH(list, count) = column;
    }
    if (!is_moodle)
        *PUSH(list, count) = columns->grade;
    *PUSH(list, count) = NO_COLUMN;
    return list;
}
