#include "grading/roster/columns.h"

#include <strings.h>

// Each lists the headings that mean it, with Moodle's in English, German and Spanish.
#define ID_HEADINGS "|Identifier|Identificador|ID|Student ID|Username|Login|"
#define NAME_HEADINGS "|Student|Full name|Vollständiger Name|Nombre completo|Name|"
#define GRADE_HEADINGS "|Grade|Bewertung|Calificación|"
#define MAXIMUM_HEADINGS "|Maximum Grade|Bestwertung|Calificación máxima|"
#define GROUP_HEADINGS "|Group|Gruppe|Grupo|"
#define MODIFIED_HEADINGS                                                                          \
    "|Last modified (grade)|Zuletzt geändert (Bewertung)|Última modificación (calificación)|"
#define ALIAS_HEADINGS                                                                             \
    "|SIS User ID|SIS Login ID|ID number|Username|Login|Email|Email address|E-Mail-Adresse|"       \
    "Dirección de correo|"

bool is_alias_column(const struct roster *roster, size_t column) {
    AUTO_FREE char *framed =
        xformat("|%s|", sheet_value(&roster->table, roster->header_row, column));
    return strcasestr(ALIAS_HEADINGS, framed);
}

size_t column_count(const struct roster *roster) {
    return roster->table.rows[roster->header_row].cell_count;
}

// An earlier heading wins, wherever its column is.
static size_t find_column(const struct roster *roster, const char *headings) {
    AUTO_STRINGS struct strings wanted = {0};
    strings_split(&wanted, headings, "|");
    for (size_t i = 0; i < wanted.count; i++)
        for (size_t column = 0; column < column_count(roster); column++)
            if (!strcasecmp(sheet_value(&roster->table, roster->header_row, column),
                            wanted.items[i]))
                return column;
    return NO_COLUMN;
}

static bool has_column(const struct roster *roster, const char *headings) {
    return find_column(roster, headings) != NO_COLUMN;
}

bool find_header(struct roster *roster, struct error *error) {
    for (; roster->header_row < roster->table.row_count; roster->header_row++) {
        if (!has_column(roster, ID_HEADINGS))
            continue;
        bool moodle = has_column(roster, MODIFIED_HEADINGS) || has_column(roster, MAXIMUM_HEADINGS);
        bool canvas = has_column(roster, "Student|LastName") && has_column(roster, "ID") &&
                      has_column(roster, "Section");
        roster->kind = moodle ? ROSTER_MOODLE : canvas ? ROSTER_CANVAS : ROSTER_PLAIN;
        return true;
    }
    return fail(error, ERROR_INPUT,
                "no row has a column named ID or Identifier; give a Canvas gradebook export, a "
                "Moodle grading worksheet, or a table with the columns id and name");
}

// Canvas heads an assignment's column "Title (5012)". Returns where that bracket is, or NULL.
static const char *assignment_id(const char *heading) {
    const char *bracket = strrchr(heading, '(');
    size_t digits = bracket ? strspn(bracket + 1, DIGIT_SET) : 0;
    return digits && equal(bracket + 1 + digits, ")") ? bracket : NULL;
}

static bool is_wanted_assignment(const char *heading, const char *wanted) {
    const char *id = assignment_id(heading);
    if (!wanted || !id)
        return wanted ? equal(heading, wanted) : id != NULL;
    AUTO_FREE char *title = xformat("%s %s", wanted, id), *bracketed = xformat("(%s)", wanted);
    return equal(heading, wanted) || !strcasecmp(heading, title) || equal(id, bracketed);
}

static bool pick_assignment(struct roster *roster, const char *wanted, struct error *error) {
    AUTO_BUFFER struct buffer choices = {0};
    size_t found = 0, count = column_count(roster);
    for (size_t column = 0; column < count; column++) {
        const char *heading = sheet_value(&roster->table, roster->header_row, column);
        if (assignment_id(heading))
            buffer_printf(&choices, "%s\"%s\"", choices.length ? ", " : "", heading);
        if (is_wanted_assignment(heading, wanted))
            roster->grade_column = column, found++;
    }
    // A table made by hand may have one column, with no id, after those that Canvas requires.
    if (!wanted && !found && find_column(roster, "Section") + 2 == count)
        roster->grade_column = count - 1, found++;
    if (found == 1)
        return true;
    if (!choices.length)
        return fail(error, ERROR_INPUT,
                    "it has no assignment column; make the assignment, then export again");
    return fail(error, ERROR_INPUT,
                "say which column takes the grades, with --column TITLE; it has %s", choices.data);
}

bool find_grade_column(struct roster *roster, const char *wanted, struct error *error) {
    roster->grade_column = NO_COLUMN;
    if (roster->kind == ROSTER_CANVAS)
        return pick_assignment(roster, wanted, error);
    if (roster->kind == ROSTER_PLAIN)
        return true;
    if (has_column(roster, "Scale|Skala|Escala"))
        return fail(error, ERROR_INPUT, "the assignment is graded on a scale, not in points");
    roster->grade_column = find_column(roster, GRADE_HEADINGS);
    return roster->grade_column != NO_COLUMN || fail(error, ERROR_INPUT, "it has no Grade column");
}

struct columns locate_columns(const struct roster *roster) {
    return (struct columns){
        find_column(roster, ID_HEADINGS),          find_column(roster, NAME_HEADINGS),
        find_column(roster, "LastName|Last name"), find_column(roster, "FirstName|First name"),
        find_column(roster, GROUP_HEADINGS),       find_column(roster, "Status"),
        find_column(roster, MAXIMUM_HEADINGS),
    };
}

const char *roster_grade_heading(const struct roster *roster) {
    return roster->kind == ROSTER_CANVAS || roster->kind == ROSTER_MOODLE
               ? sheet_value(&roster->table, roster->header_row, roster->grade_column)
               : NULL;
}
