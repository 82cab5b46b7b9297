#include "grading/roster/roster.h"

#include <ctype.h>

#include "base/files.h"
#include "base/utf8.h"
#include "grading/codepage.h"
#include "grading/roster/columns.h"
#include "grading/roster/index.h"

#define ROSTER_LIMIT (16 * MIB)

// As in Canvas, the last point or comma is the decimal mark.
static bool read_maximum(struct roster *roster, size_t row, size_t column, double *maximum,
                         struct error *error) {
    const char *cell = sheet_value(&roster->table, row, column), *mark = NULL;
    AUTO_BUFFER struct buffer number = {0};
    for (const char *at = cell; *at; at++)
        mark = *at == '.' || *at == ',' ? at : mark;
    for (const char *at = cell; *at; at++)
        if (at == mark || isdigit((unsigned char)*at))
            buffer_add_bytes(&number, at == mark ? "." : at, 1);
    *maximum = strtod(buffer_string(&number), NULL);
    roster->decimal_comma = mark ? *mark == ',' : roster->table.separator == ';';
    bool may_be_thousands = mark && strlen(mark) == 4 && strpbrk(cell, ".,") == mark;
    return (!cell[strspn(cell, DIGIT_SET ".,")] && *maximum > 0 && *maximum < 1e9 &&
            !may_be_thousands) ||
           fail(error, ERROR_INPUT,
                "line %d: the maximum grade is \"%s\"; write it like 100 or 12.50",
                sheet_line(&roster->table, row), cell);
}

static void add_aliases(struct roster *roster, const struct member *member) {
    roster_add_login(roster, member->id);
    roster_add_alias(roster, member->name);
    const char *comma = strchr(member->name, ',');
    if (comma) {
        AUTO_FREE char *spoken =
            xformat("%s %.*s", comma + 1, (int)(comma - member->name), member->name);
        roster_add_alias(roster, spoken);
    }
    for (size_t column = 0; column < column_count(roster); column++) {
        if (!is_alias_column(roster, column))
            continue;
        const char *cell = sheet_value(&roster->table, member->row, column);
        AUTO_FREE char *login = xstrndup(cell, strcspn(cell, "@"));
        roster_add_login(roster, cell);
        roster_add_login(roster, login);
    }
}

static bool add_member(struct roster *roster, size_t row, const struct columns *columns,
                       struct error *error) {
    const struct sheet *table = &roster->table;
    const char *cell = sheet_value(table, row, columns->id);
    // Moodle puts a translated "Participant" before the number.
    AUTO_FREE char *id =
        xstrdup(cell + (roster->kind == ROSTER_MOODLE ? strcspn(cell, DIGIT_SET) : 0));
    char *fraction = id + strspn(id, DIGIT_SET);
    if (fraction != id && equal(fraction, ".0")) // as data-frame libraries write whole numbers
        *fraction = '\0';
    if (roster->kind != ROSTER_PLAIN && (!*id || id[strspn(id, DIGIT_SET)]))
        return fail(error, ERROR_INPUT, "line %d: \"%s\" is not a student's id; export it again",
                    sheet_line(table, row), cell);
    const struct member *earlier = roster_find(roster, id);
    if (earlier)
        return fail(error, ERROR_INPUT, "lines %d and %d have the same id, %s",
                    sheet_line(table, earlier->row), sheet_line(table, row), id);
    json_object_set_new(roster->ids, id, json_integer((json_int_t)roster->count));
    struct member *member = PUSH(roster->members, roster->count);
    *member = (struct member){
        .id = xstrdup(id),
        .name = columns->last_name == NO_COLUMN
                    ? xstrdup(sheet_value(table, row, columns->name))
                    : xformat("%s, %s", sheet_value(table, row, columns->last_name),
                              sheet_value(table, row, columns->first_name)),
        .group = sheet_value(table, row, columns->group),
        .group_key = alias_key(sheet_value(table, row, columns->group)),
        .label = cell,
        .row = row,
        .late = strstr(sheet_value(table, row, columns->status), " late"),
    };
    add_aliases(roster, member);
    return columns->maximum == NO_COLUMN ||
           read_maximum(roster, row, columns->maximum, &member->maximum, error);
}

// The label may be translated; the row is then the one above the students that has a number.
static bool is_points_row(const struct roster *roster, size_t row, const char *label) {
    const char *cell = sheet_value(&roster->table, row, roster->grade_column);
    return roster->kind == ROSTER_CANVAS &&
           (strcasestr(label, "Points Possible") || (!roster->count && strspn(cell, DIGIT_SET)));
}

static bool read_members(struct roster *roster, struct error *error) {
    const struct sheet *table = &roster->table;
    const struct columns columns = locate_columns(roster);
    double maximum = 0;
    for (size_t row = roster->header_row + 1; row < table->row_count; row++) {
        const char *name = sheet_value(table, row, MIN(columns.name, columns.last_name));
        if (*sheet_value(table, row, columns.id)) {
            if (!add_member(roster, row, &columns, error))
                return false;
        } else if (maximum == 0 && is_points_row(roster, row, name)) {
            if (!read_maximum(roster, row, roster->grade_column, &maximum, error))
                return false;
        } else if (*name) {
            strings_take(&roster->warnings, xformat("line %d of the roster (%s) has no id",
                                                    sheet_line(table, row), name));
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

static bool read_table(struct roster *roster, struct error *error) {
    const char *bytes = buffer_string(&roster->bytes), *encoding;
    size_t length = roster->bytes.length;
    AUTO_BUFFER struct buffer decoded = {0};
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF")) {
        buffer_add(&decoded, BYTE_ORDER_MARK);
        encoding = utf8_convert("UTF-16", bytes, length, &decoded) ? "UTF-16" : NULL;
    } else if (memchr(bytes, '\0', length)) {
        return fail(error, ERROR_INPUT, "it is %s; save it as CSV UTF-8",
                    starts_with(bytes, "PK") ? "a workbook or an archive" : "not text");
    } else if (utf8_valid(bytes, length)) {
        return sheet_read(bytes, &roster->table, error);
    } else {
        encoding = codepage_decode(bytes, length, "WINDOWS-1252", &decoded);
    }
    if (!encoding || strlen(decoded.data) != decoded.length)
        return fail(error, ERROR_INPUT, "its encoding is unknown; save it as CSV UTF-8");
    strings_take(&roster->warnings,
                 xformat("the roster was read as %s, and what is written is UTF-8", encoding));
    return sheet_read(decoded.data, &roster->table, error);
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
    buffer_free(&roster->bytes);
    sheet_free(&roster->table);
    strings_free(&roster->warnings);
}
