// Which member of the roster an entry's id and name stand for. When in doubt, nobody.
#pragma once

#include "grading/download/names.h"
#include "grading/roster/roster.h"

struct identity {
    const struct member *member; // or NULL
    bool is_exact;               // found by an id or a login, not by a likeness
    const char *doubt;           // why a member who seems to fit was not taken; or NULL
};

// `slug` is how every clone's name starts.
struct identity identify(const struct roster *roster, const struct origin *origin,
                         const char *slug);
// The roster's spelling of the Moodle group that the entry is named for; or NULL.
const char *identify_group(const struct roster *roster, const struct origin *origin);
// Whether they may be one person's, spelt or ordered differently.
bool names_agree(const char *a, const char *b);
// Whether any word of `name` is in `text`, as Canvas runs them together.
bool name_has_part_of(const char *text, const char *name);

// `claims` is an object. Once every entry is noted, no two ids of one system share a member.
void claim_note(json_t *claims, const struct origin *origin, struct identity identity);
struct identity claim_settle(const json_t *claims, const struct origin *origin,
                             struct identity identity);
