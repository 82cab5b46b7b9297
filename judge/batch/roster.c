#include "batch/roster.h"

#include <ctype.h>
#include <strings.h>

#include "base/files.h"
#include "base/utf8.h"
#include "batch/codepage.h"

#define ROSTER_LIMIT (16 * MIB)
#define DIGITS "0123456789"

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

static bool is_heading(const struct roster *roster, size_t column, const char *headings) {
    AUTO_FREE char *framed = xformat("|%s|", csv_value(&roster->table, roster->header_row, column));
    return strcasestr(headings, framed);
}

static size_t column_count(const struct roster *roster) {
    return roster->table.rows[roster->header_row].cell_count;
}

// An earlier heading wins, wherever its column is.
static size_t find_column(const struct roster *roster, const char *headings) {
    AUTO_STRINGS struct strings wanted = {0};
    strings_split(&wanted, headings, "|");
    for (size_t i = 0; i < wanted.count; i++)
        for (size_t column = 0; column < column_count(roster); column++)
            if (!strcasecmp(csv_value(&roster->table, roster->header_row, column), wanted.items[i]))
                return column;
    return NO_COLUMN;
}

static bool has_column(const struct roster *roster, const char *headings) {
    return find_column(roster, headings) != NO_COLUMN;
}

static bool find_header(struct roster *roster, struct error *error) {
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
    size_t digits = bracket ? strspn(bracket + 1, DIGITS) : 0;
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
    AUTO_TEXT struct text choices = {0};
    size_t found = 0, count = column_count(roster);
    for (size_t column = 0; column < count; column++) {
        const char *heading = csv_value(&roster->table, roster->header_row, column);
        if (assignment_id(heading))
            text_printf(&choices, "%s\"%s\"", choices.length ? ", " : "", heading);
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

// As in Canvas, the last point or comma is the decimal mark.
static bool read_maximum(struct roster *roster, size_t row, size_t column, double *maximum,
                         struct error *error) {
    const char *cell = csv_value(&roster->table, row, column), *mark = NULL;
    AUTO_TEXT struct text number = {0};
    for (const char *at = cell; *at; at++)
        mark = *at == '.' || *at == ',' ? at : mark;
    for (const char *at = cell; *at; at++)
        if (at == mark || isdigit((unsigned char)*at))
            text_add_bytes(&number, at == mark ? "." : at, 1);
    *maximum = strtod(text_string(&number), NULL);
    roster->decimal_comma = mark ? *mark == ',' : roster->table.separator == ';';
    bool may_be_thousands = mark && strlen(mark) == 4 && strpbrk(cell, ".,") == mark;
    return (!cell[strspn(cell, DIGITS ".,")] && *maximum > 0 && *maximum < 1e9 &&
            !may_be_thousands) ||
           fail(error, ERROR_INPUT,
                "line %d: the maximum grade is \"%s\"; write it like 100 or 12.50",
                csv_line(&roster->table, row), cell);
}

char *alias_key(const char *alias) {
    struct text key = {0};
    for (; *alias; alias++)
        if (isalnum((unsigned char)*alias) || (unsigned char)*alias >= 0x80)
            *text_extend(&key, 1) = (char)tolower((unsigned char)*alias);
    return text_take(&key);
}

static char *login_key(const char *login) {
    char *key = xstrdup(login);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

// For the newest member.
static void add_key(const struct roster *roster, json_t *map, const char *key) {
    json_int_t index = (json_int_t)roster->count - 1;
    const json_t *holder = json_object_get(map, key);
    bool taken = holder && (json_is_null(holder) || json_integer_value(holder) != index);
    if (*key)
        json_object_set_new(map, key, taken ? json_null() : json_integer(index));
}

static void add_alias(struct roster *roster, const char *alias) {
    AUTO_FREE char *key = alias_key(alias);
    add_key(roster, roster->aliases, key);
}

static void add_login(struct roster *roster, const char *login) {
    AUTO_FREE char *key = login_key(login);
    add_key(roster, roster->logins, key);
    add_alias(roster, login);
}

static void add_aliases(struct roster *roster, const struct member *member) {
    add_login(roster, member->id);
    add_alias(roster, member->name);
    const char *comma = strchr(member->name, ',');
    if (comma) {
        AUTO_FREE char *spoken =
            xformat("%s %.*s", comma + 1, (int)(comma - member->name), member->name);
        add_alias(roster, spoken);
    }
    for (size_t column = 0; column < column_count(roster); column++) {
        if (!is_heading(roster, column, ALIAS_HEADINGS))
            continue;
        const char *cell = csv_value(&roster->table, member->row, column);
        AUTO_FREE char *login = xstrndup(cell, strcspn(cell, "@"));
        add_login(roster, cell);
        add_login(roster, login);
    }
}

struct columns {
    size_t id, name, last_name, first_name, group, status, maximum;
};

static bool add_member(struct roster *roster, size_t row, const struct columns *columns,
                       struct error *error) {
    const struct csv_table *table = &roster->table;
    const char *cell = csv_value(table, row, columns->id);
    // Moodle puts a translated "Participant" before the number.
    AUTO_FREE char *id =
        xstrdup(cell + (roster->kind == ROSTER_MOODLE ? strcspn(cell, DIGITS) : 0));
    char *fraction = id + strspn(id, DIGITS);
    if (fraction != id && equal(fraction, ".0")) // as data-frame libraries write whole numbers
        *fraction = '\0';
    if (roster->kind != ROSTER_PLAIN && (!*id || id[strspn(id, DIGITS)]))
        return fail(error, ERROR_INPUT, "line %d: \"%s\" is not a student's id; export it again",
                    csv_line(table, row), cell);
    const struct member *earlier = roster_find(roster, id);
    if (earlier)
        return fail(error, ERROR_INPUT, "lines %d and %d have the same id, %s",
                    csv_line(table, earlier->row), csv_line(table, row), id);
    json_object_set_new(roster->ids, id, json_integer((json_int_t)roster->count));
    struct member *member = PUSH(roster->members, roster->count);
    *member = (struct member){
        .id = xstrdup(id),
        .name = columns->last_name == NO_COLUMN
                    ? xstrdup(csv_value(table, row, columns->name))
                    : xformat("%s, %s", csv_value(table, row, columns->last_name),
                              csv_value(table, row, columns->first_name)),
        .group = csv_value(table, row, columns->group),
        .group_key = alias_key(csv_value(table, row, columns->group)),
        .label = cell,
        .row = row,
        .late = strstr(csv_value(table, row, columns->status), " late"),
    };
    add_aliases(roster, member);
    return columns->maximum == NO_COLUMN ||
           read_maximum(roster, row, columns->maximum, &member->maximum, error);
}

// The label may be translated; the row is then the one above the students that has a number.
static bool is_points_row(const struct roster *roster, size_t row, const char *label) {
    const char *cell = csv_value(&roster->table, row, roster->grade_column);
    return roster->kind == ROSTER_CANVAS &&
           (strcasestr(label, "Points Possible") || (!roster->count && strspn(cell, DIGITS)));
}

static bool read_members(struct roster *roster, struct error *error) {
    const struct csv_table *table = &roster->table;
    const struct columns columns = {
        find_column(roster, ID_HEADINGS),          find_column(roster, NAME_HEADINGS),
        find_column(roster, "LastName|Last name"), find_column(roster, "FirstName|First name"),
        find_column(roster, GROUP_HEADINGS),       find_column(roster, "Status"),
        find_column(roster, MAXIMUM_HEADINGS),
    };
    double maximum = 0;
    for (size_t row = roster->header_row + 1; row < table->row_count; row++) {
        const char *name = csv_value(table, row, MIN(columns.name, columns.last_name));
        if (*csv_value(table, row, columns.id)) {
            if (!add_member(roster, row, &columns, error))
                return false;
        } else if (maximum == 0 && is_points_row(roster, row, name)) {
            if (!read_maximum(roster, row, roster->grade_column, &maximum, error))
                return false;
        } else if (*name) {
            strings_take(&roster->warnings, xformat("line %d of the roster (%s) has no id",
                                                    csv_line(table, row), name));
        }
    }
    for (size_t i = 0; maximum > 0 && i < roster->count; i++)
        roster->members[i].maximum = maximum;
    if (!roster->count)
        return fail(error, ERROR_INPUT, "it lists no students");
    if (roster->kind == ROSTER_PLAIN)
        strings_add(&roster->warnings, "the roster is neither a Canvas gradebook nor a Moodle "
                                       "worksheet, so there is nothing to upload");
    else if (roster->members[0].maximum == 0)
        strings_add(&roster->warnings, "the roster states no maximum, so grades are not scaled");
    return true;
}

static bool find_grade_column(struct roster *roster, const char *wanted, struct error *error) {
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

static bool read_table(struct roster *roster, struct error *error) {
    const char *bytes = text_string(&roster->bytes), *encoding;
    size_t length = roster->bytes.length;
    AUTO_TEXT struct text decoded = {0};
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF")) {
        text_add(&decoded, CSV_MARK);
        encoding = utf8_convert("UTF-16", bytes, length, &decoded) ? "UTF-16" : NULL;
    } else if (memchr(bytes, '\0', length)) {
        return fail(error, ERROR_INPUT, "it is %s; save it as CSV UTF-8",
                    starts_with(bytes, "PK") ? "a workbook or an archive" : "not text");
    } else if (utf8_valid(bytes, length)) {
        return csv_table_read(bytes, &roster->table, error);
    } else {
        encoding = codepage_decode(bytes, length, "WINDOWS-1252", &decoded);
    }
    if (!encoding || strlen(decoded.data) != decoded.length)
        return fail(error, ERROR_INPUT, "its encoding is unknown; save it as CSV UTF-8");
    strings_take(&roster->warnings,
                 xformat("the roster was read as %s, and what is written is UTF-8", encoding));
    return csv_table_read(decoded.data, &roster->table, error);
}

bool roster_read(const char *path, const char *column, struct roster *roster, struct error *error) {
    roster->ids = json_object();
    roster->logins = json_object();
    roster->aliases = json_object();
    if (!read_file(path, ROSTER_LIMIT, &roster->bytes, error))
        return false;
    return (read_table(roster, error) && find_header(roster, error) &&
            find_grade_column(roster, column, error) && read_members(roster, error)) ||
           fail_within(error, "%s", path);
}

void roster_free(struct roster *roster) {
    for (size_t i = 0; i < roster->count; i++) {
        free(roster->members[i].id);
        free(roster->members[i].name);
        free(roster->members[i].group_key);
    }
    free(roster->members);
    json_decref(roster->ids);
    json_decref(roster->logins);
    json_decref(roster->aliases);
    text_free(&roster->bytes);
    csv_table_free(&roster->table);
    strings_free(&roster->warnings);
}

static struct member *member_at(const struct roster *roster, const json_t *index) {
    return json_is_integer(index) ? &roster->members[json_integer_value(index)] : NULL;
}

struct member *roster_find(const struct roster *roster, const char *id) {
    return member_at(roster, json_object_get(roster->ids, id));
}

struct member *roster_find_login(const struct roster *roster, const char *login) {
    AUTO_FREE char *key = login_key(login);
    return member_at(roster, json_object_get(roster->logins, key));
}

bool roster_has_login(const struct roster *roster, const char *login) {
    AUTO_FREE char *key = login_key(login);
    return json_object_get(roster->logins, key);
}

struct member *roster_find_alias(const struct roster *roster, const char *alias) {
    AUTO_FREE char *key = alias_key(alias);
    return member_at(roster, json_object_get(roster->aliases, key));
}

const char *roster_grade_heading(const struct roster *roster) {
    return roster->kind == ROSTER_CANVAS || roster->kind == ROSTER_MOODLE
               ? csv_value(&roster->table, roster->header_row, roster->grade_column)
               : NULL;
}
