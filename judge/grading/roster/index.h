// Finds a roster's members by the ids, logins and names that a download may use for them.
#pragma once

#include "grading/roster/roster.h"

// Both file the newest member. A login is an alias too.
void roster_add_login(struct roster *roster, const char *login);
void roster_add_alias(struct roster *roster, const char *alias);

// NULL if nobody has that id.
struct member *roster_find(const struct roster *roster, const char *id);
// By an id of any column, a login or an e-mail address, case aside; NULL if two members have it.
struct member *roster_find_login(const struct roster *roster, const char *login);
bool roster_has_login(const struct roster *roster, const char *login);
// Case, spaces and punctuation aside, so that "Quill, Ada" is also Canvas's "quillada".
char *alias_key(const char *alias);
// By the alias_key of a login or a name; NULL unless exactly one member fits.
struct member *roster_find_alias(const struct roster *roster, const char *alias);
