#include "grading/roster/index.h"

#include <ctype.h>

char *alias_key(const char *alias) {
    struct buffer key = {0};
    for (; *alias; alias++)
        if (isalnum((unsigned char)*alias) || (unsigned char)*alias >= 0x80)
            *buffer_extend(&key, 1) = (char)tolower((unsigned char)*alias);
    return buffer_take(&key);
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
        json_object_set_new(map, key, taken ? json_null() : json_integer(index));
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
