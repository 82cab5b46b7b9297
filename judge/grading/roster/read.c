#include "grading/roster/roster.h"

#include "base/files.h"
#include "grading/download/names.h"

// Reads a maximum grade, and notes its decimal mark. As in Canvas, that is the last point or comma.
static bool read_maximum(struct roster *roster, size_t row, const char *cell, double *maximum,
                         struct error *error) {
    const char *mark = NULL;
    for (const char *at = cell; (at = strpbrk(at, ".,")); at++)
        mark = at;
    roster->decimal_comma = mark ? *mark == ',' : roster->table.separator == ';';
    AUTO_FREE char *number = replace_all(cell, mark && *mark == ',' ? "." : ",", "");
    // These may show three decimals, and write no thousands separator.
    bool is_plain =
        roster->columns.kind == ROSTER_MOODLE || roster->columns.kind == ROSTER_BRIGHTSPACE;
    return (sheet_number(number, maximum) && *maximum > 0 &&
            (is_plain || !sheet_number_is_doubtful(cell))) ||
           fail(error, ERROR_INPUT,
                "line %d: the maximum grade is \"%s\"; write it like 100 or 12.50",
                sheet_line(&roster->table, row), cell);
}

// An id without what keeps a spreadsheet from taking it for a number: Brightspace's #007, '007 and
// ="007". Data-frame libraries and workbooks may give a whole number decimals.
static char *bare_id(const char *cell) {
    bool is_formula = starts_with(cell, "=\"") && ends_with(cell + 2, "\"");
    AUTO_FREE char *inner = is_formula ? xstrndup(cell + 2, strlen(cell) - 3)
                                       : xstrdup(cell + (*cell == '#' || *cell == '\''));
    char *id = name_spell_bytes(inner), *fraction = id + strspn(id, DIGIT_SET);
    if (fraction != id && starts_with(fraction, ".0") && !fraction[1 + strspn(fraction + 1, "0")] &&
        !sheet_number_is_doubtful(id))
        *fraction = '\0';
    return id;
}

// As a spreadsheet saves a long number: 2.02312E+11.
static bool is_rounded(const char *id) {
    const char *exponent = id + strspn(id, DIGIT_SET ".,");
    return exponent > id && starts_with(exponent, "E+");
}

static void add_login(struct roster *roster, const char *cell) {
    AUTO_FREE char *address = bare_id(cell);
    AUTO_FREE char *login = xstrndup(address, strcspn(address, "@"));
    roster_add_login(roster, address);
    roster_add_login(roster, login);
    // Earlier releases stored a student's work under the id as it is spelt, as in #007.
    AUTO_FREE char *spelt = name_spell_bytes(cell);
    if (!equal(spelt, address))
        roster_add_login(roster, spelt);
}

static void add_aliases(struct roster *roster, const struct member *member) {
    add_login(roster, member->id);
    if (roster->columns.kind == ROSTER_PLAIN)
        add_login(roster, member->label);
    roster_add_alias(roster, member->name);
    const char *comma = strchr(member->name, ',');
    if (comma) {
        AUTO_FREE char *spoken =
            xformat("%s %.*s", comma + 1, (int)(comma - member->name), member->name);
        roster_add_alias(roster, spoken);
    }
    size_t header = roster->columns.header_row;
    for (size_t column = 0; column < sheet_width(&roster->table, header); column++)
        if (column == roster->columns.username ||
            heading_is_alias(sheet_value(&roster->table, header, column)))
            add_login(roster, roster_cell(roster, member, column));
}

// Blackboard's Student ID is often blank, and its Username never is.
static const char *id_cell(const struct roster *roster, size_t row) {
    const char *cell = sheet_value(&roster->table, row, roster->columns.id);
    return cell[*cell == '#'] ? cell : sheet_value(&roster->table, row, roster->columns.username);
}

static char *read_id(const struct roster *roster, const char *cell) {
    // Moodle puts a translated "Participant" before the number.
    size_t label = roster->columns.kind == ROSTER_MOODLE ? strcspn(cell, DIGIT_SET) : 0;
    return bare_id(cell + label);
}

// Beside one half of a name, "Name" heads the other half, or the whole.
static char *read_name(const struct roster *roster, size_t row) {
    const struct sheet *table = &roster->table;
    const struct columns *columns = &roster->columns;
    const char *whole = sheet_value(table, row, columns->name);
    const char *last = sheet_value(table, row, columns->last_name);
    const char *first = sheet_value(table, row, columns->first_name);
    if (columns->last_name == NO_COLUMN || columns->first_name == NO_COLUMN) {
        const char *half = *last ? last : first;
        if (!*half || (strpbrk(whole, " ,") && strstr(whole, half)))
            return name_spell_bytes(whole);
        *(*last ? &first : &last) = whole;
    }
    AUTO_FREE char *joined = xformat("%s%s%s", last, *last && *first ? ", " : "", first);
    return name_spell_bytes(*joined ? joined : whole);
}

static bool add_member(struct roster *roster, size_t row, struct error *error) {
    const struct sheet *table = &roster->table;
    const struct columns *columns = &roster->columns;
    const char *cell = id_cell(roster, row);
    AUTO_FREE char *id = read_id(roster, cell);
    bool is_numbered = columns->kind == ROSTER_CANVAS || columns->kind == ROSTER_MOODLE;
    if (is_numbered && (!*id || id[strspn(id, DIGIT_SET)]))
        return fail(error, ERROR_INPUT, "line %d: \"%s\" is not a student's id; export it again",
                    sheet_line(table, row), cell);
    if (is_rounded(id))
        return fail(error, ERROR_INPUT,
                    "line %d: a spreadsheet has rounded the id to %s; take the list from its "
                    "source again",
                    sheet_line(table, row), id);
    const struct member *earlier = roster_find(roster, id);
    AUTO_FREE char *name = read_name(roster, row);
    // A registrar lists a student once for each section.
    if (earlier && columns->kind == ROSTER_PLAIN && *name && equal(name, earlier->name))
        return true;
    if (earlier)
        return fail(error, ERROR_INPUT, "lines %d and %d have the same id, %s",
                    sheet_line(table, earlier->row), sheet_line(table, row), id);
    put(roster->ids, id, json_integer((json_int_t)roster->count));
    struct member *member = PUSH(roster->members, roster->count);
    *member = (struct member){.id = xstrdup(id),
                              .name = xstrdup(name),
                              .group = name_spell_bytes(sheet_value(table, row, columns->group)),
                              .label = cell,
                              .row = row};
    member->group_key = alias_key(member->group);
    add_aliases(roster, member);
    return columns->maximum == NO_COLUMN ||
           read_maximum(roster, row, sheet_value(table, row, columns->maximum), &member->maximum,
                        error);
}

// The label may be translated; the row is then the one above the students that has a number.
static bool is_points_row(const struct roster *roster, size_t row, const char *label) {
    const char *cell = sheet_value(&roster->table, row, roster->columns.grade);
    return roster->columns.kind == ROSTER_CANVAS && !roster->has_points_row &&
           (strcasestr(label, "Points Possible") ||
            (row > roster->columns.header_row && !roster->count && strspn(cell, DIGIT_SET)));
}

// Canvas states it in a row of its own, and Blackboard and Brightspace in the column's heading.
static bool read_common_maximum(struct roster *roster, struct error *error) {
    const struct columns *columns = &roster->columns;
    bool is_in_heading = columns->kind == ROSTER_BLACKBOARD || columns->kind == ROSTER_BRIGHTSPACE;
    const char *points = is_in_heading ? heading_points(roster_grade_heading(roster)) : NULL;
    if (!points && !roster->has_points_row)
        return true;
    size_t row = points ? columns->header_row : roster->points_row;
    AUTO_FREE char *cell = points ? xstrndup(points, strspn(points, DIGIT_SET ".,"))
                                  : xstrdup(sheet_value(&roster->table, row, columns->grade));
    double maximum;
    if (!read_maximum(roster, row, cell, &maximum, error))
        return false;
    for (size_t i = 0; i < roster->count; i++)
        roster->members[i].maximum = maximum;
    return true;
}

static bool has_names(const struct columns *columns) {
    return MIN(columns->name, MIN(columns->last_name, columns->first_name)) != NO_COLUMN;
}

// A list for printing repeats them on each page. The mark of --id-column is on the first only.
static bool is_heading_row(const struct roster *roster, size_t row) {
    const struct columns *columns = &roster->columns;
    const char *cell = sheet_value(&roster->table, row, columns->id);
    const char *heading = sheet_value(&roster->table, columns->header_row, columns->id);
    AUTO_FREE char *marked = xformat("%s" ID_COLUMN_MARK, cell);
    return equal(heading, cell) || equal(heading, marked);
}

// A list for printing may end in "Total", a rule, or "3 students" with no name beside it.
static bool is_footer(const struct roster *roster, const char *id, const char *name) {
    if (roster->columns.kind != ROSTER_PLAIN && roster->columns.kind != ROSTER_BRIGHTSPACE)
        return false;
    AUTO_FREE char *key = alias_key(id);
    return is_one_of(id, WORDS("Total", "Total:", "TOTAL")) ||
           (!*name && (!*key || (strchr(id, ' ') && has_names(&roster->columns))));
}

// Sorting a whole sheet may put students above the heading, where titles stand too.
static bool is_members_row(const struct roster *roster, size_t row, const char *name) {
    const char *cell = id_cell(roster, row);
    if (row > roster->columns.header_row)
        return cell[*cell == '#'] && !is_footer(roster, cell, name);
    AUTO_FREE char *id = read_id(roster, cell);
    bool is_number = *id && !id[strspn(id, DIGIT_SET)];
    return *name && (is_number || *sheet_value(&roster->table, row, roster->columns.username));
}

static bool read_members(struct roster *roster, struct error *error) {
    const struct sheet *table = &roster->table;
    const struct columns *columns = &roster->columns;
    for (size_t row = 0; row < table->row_count; row++) {
        if (is_heading_row(roster, row))
            continue;
        AUTO_FREE char *name = read_name(roster, row);
        if (is_members_row(roster, row, name)) {
            if (!add_member(roster, row, error))
                return false;
        } else if (is_points_row(roster, row, name)) {
            roster->points_row = row;
            roster->has_points_row = true;
        } else if (*name && row > columns->header_row) {
            strings_take(&roster->warnings, xformat("line %d of the roster (%s) has no id",
                                                    sheet_line(table, row), name));
        }
    }
    if (!roster->count)
        return fail(error, ERROR_INPUT, "it lists no students");
    return read_common_maximum(roster, error);
}

static void survey_due_dates(struct roster *roster) {
    json_auto_t *counts = json_object();
    json_int_t most = 0;
    for (size_t i = 0; i < roster->count; i++) {
        clock_time date = moodle_due(roster_cell(roster, &roster->members[i], roster->columns.due));
        AUTO_FREE char *key = xformat("%lld", (long long)date);
        json_int_t count = json_integer_value(json_object_get(counts, key)) + 1;
        put(counts, key, json_integer(count));
        if (count > most || (count == most && date < roster->commonest_due))
            roster->commonest_due = date;
        most = MAX(most, count);
        roster->earliest_due = i ? MIN(roster->earliest_due, date) : date;
    }
}

static void add_warnings(struct roster *roster) {
    const struct decoding *decoding = &roster->table.decoding;
    if (decoding->encoding)
        strings_take(
            &roster->warnings,
            xformat("the roster was read as %s, and what is written is UTF-8", decoding->encoding));
    if (!decoding->is_utf8)
        strings_add(&roster->warnings,
                    "the roster is not UTF-8, so its bytes are written back unchanged and shown "
                    "like %E9; name its encoding with --encoding, as in --encoding CP1252");
    if (roster->columns.kind == ROSTER_PLAIN)
        strings_add(&roster->warnings,
                    "the roster is no gradebook of Canvas, Moodle, Blackboard or Brightspace, "
                    "so there is nothing to upload");
    else if (roster->members[0].maximum == 0)
        strings_add(&roster->warnings, "the roster states no maximum, so grades are not scaled");
    if (roster->columns.kind == ROSTER_BRIGHTSPACE && !has_names(&roster->columns))
        strings_add(&roster->warnings,
                    "the roster has no names, by which Brightspace's download is "
                    "matched; export it with Last Name and First Name");
    size_t heading_count = filled_cells(&roster->table, roster->columns.header_row);
    if (roster->columns.kind == ROSTER_PLAIN && !has_names(&roster->columns) && heading_count > 1)
        strings_add(&roster->warnings,
                    "no heading of the roster is known to mean names; if it has them, head them "
                    "\"Name\", or \"Surname\" and \"First name\"");
}

bool roster_read(const char *path, const char *column, struct roster *roster, struct error *error) {
    roster->ids = json_object();
    roster->logins = json_object();
    roster->aliases = json_object();
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, MAX_SHEET_BYTES, &bytes, error))
        return false;
    bool is_read = is_workbook(path) && starts_with(buffer_string(&bytes), "PK\3\4")
                       ? workbook_parse(&bytes, &roster->table, error)
                       : sheet_parse(buffer_string(&bytes), bytes.length, &roster->table, error);
    if (!is_read || !headings_apply_choice(&roster->table, error) ||
        !columns_find(&roster->table, column, &roster->columns, error) ||
        !read_members(roster, error))
        return fail_within(error, "%s", path);
    survey_due_dates(roster);
    add_warnings(roster);
    return true;
}
