#include "grading/roster/roster.h"

#include <ctype.h>
#include <utf8proc.h>

#include "base/utf8.h"

void roster_free(struct roster *roster) {
    for (size_t i = 0; i < roster->count; i++) {
        free(roster->members[i].id);
        free(roster->members[i].name);
        free(roster->members[i].group);
        free(roster->members[i].group_key);
    }
    free(roster->members);
    json_decref(roster->ids);
    json_decref(roster->logins);
    json_decref(roster->aliases);
    sheet_free(&roster->table);
    strings_free(&roster->warnings);
}

const char *roster_grade_heading(const struct roster *roster) {
    const struct columns *columns = &roster->columns;
    if (columns->kind == ROSTER_NONE || columns->kind == ROSTER_PLAIN)
        return NULL;
    return sheet_value(&roster->table, columns->header_row, columns->grade);
}

const char *roster_cell(const struct roster *roster, const struct member *member, size_t column) {
    return sheet_value(&roster->table, member->row, column);
}

// The worksheet does not say which dates are overrides. The assignment's own is the commonest or
// the earliest, and where `due` is neither, it may be either.
static bool is_override(const struct roster *roster, clock_time date, clock_time due) {
    if (due / 60 == roster->commonest_due / 60 || due / 60 == roster->earliest_due / 60)
        return date && date / 60 != due / 60;
    return date && date != roster->commonest_due && date != roster->earliest_due;
}

struct handin_time roster_timing(const struct roster *roster, const struct member *member,
                                 clock_time due) {
    clock_time date = moodle_due(roster_cell(roster, member, roster->columns.due));
    return timing_from_moodle(roster_cell(roster, member, roster->columns.status),
                              roster_cell(roster, member, roster->columns.submitted), date,
                              is_override(roster, date, due));
}

char *alias_key(const char *alias) {
    // Folding also makes a no-break space a space, and joins the accents that macOS sets apart.
    AUTO_FREE char *valid = utf8_repair(alias, strlen(alias));
    AUTO_FREE char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)valid);
    AUTO_BUFFER struct buffer key = {0};
    for (const char *at = folded ? folded : valid; *at; at++)
        if (isalnum((unsigned char)*at) || (unsigned char)*at >= 0x80)
            buffer_add_bytes(&key, at, 1);
    const char *text = buffer_string(&key);
    bool is_number = !text[strspn(text, DIGIT_SET)];
    while (is_number && text[0] == '0' && text[1])
        text++;
    return xstrdup(text);
}

static char *login_key(const char *login) {
    char *key = xstrdup(login);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

static void add_key(const struct roster *roster, json_t *map, const char *key) {
    json_int_t index = (json_int_t)roster->count - 1;
    const json_t *holder = json_object_get(map, key);
    bool taken = holder && (json_is_null(holder) || json_integer_value(holder) != index);
    if (*key)
        put(map, key, taken ? json_null() : json_integer(index));
}

void roster_add_alias(struct roster *roster, const char *alias) {
    AUTO_FREE char *key = alias_key(alias);
    add_key(roster, roster->aliases, key);
}

void roster_add_login(struct roster *roster, const char *login) {
    AUTO_FREE char *key = login_key(login);
    add_key(roster, roster->logins, key);
    roster_add_alias(roster, login);
}

static const struct member *member_at(const struct roster *roster, const json_t *index) {
    return json_is_integer(index) ? &roster->members[json_integer_value(index)] : NULL;
}

const struct member *roster_find(const struct roster *roster, const char *id) {
    return member_at(roster, json_object_get(roster->ids, id));
}

const struct member *roster_find_login(const struct roster *roster, const char *login) {
    AUTO_FREE char *key = login_key(login);
    return member_at(roster, json_object_get(roster->logins, key));
}

bool roster_has_login(const struct roster *roster, const char *login) {
    AUTO_FREE char *key = login_key(login);
    return json_object_get(roster->logins, key);
}

const struct member *roster_find_alias(const struct roster *roster, const char *alias) {
    AUTO_FREE char *key = alias_key(alias);
    return member_at(roster, json_object_get(roster->aliases, key));
}
