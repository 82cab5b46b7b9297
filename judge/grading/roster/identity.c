#include "grading/roster/roster.h"

#include <ctype.h>
#include <strings.h>

// Shorter words occur inside unrelated names, or are a slip away from them.
#define TELLING_LENGTH 5

static void split_name(const char *name, struct strings *words) {
    AUTO_STRINGS struct strings parts = {0};
    AUTO_FREE char *spaced = replace_all(name, "\u00A0", " ");
    strings_split(&parts, spaced, " ,._-");
    for (size_t i = 0; i < parts.count; i++) {
        AUTO_FREE char *key = alias_key(parts.items[i]);
        if (*key)
            strings_add(words, key);
    }
}

// Whether `text` has all the words of `name`, in any order and perhaps run together.
static bool spells(const char *text, const char *name) {
    AUTO_FREE char *key = alias_key(text);
    AUTO_STRINGS struct strings words = {0};
    split_name(name, &words);
    for (size_t i = 0; i < words.count; i++)
        if (!strstr(key, words.items[i]))
            return false;
    return words.count > 1 || (words.count && equal(key, words.items[0]));
}

static bool words_agree(const char *a, const char *b) {
    if (MIN(strlen(a), strlen(b)) < TELLING_LENGTH)
        return strlen(a) > 1 && equal(a, b);
    return strstr(a, b) || strstr(b, a) || nearly_equal(a, b);
}

bool names_agree(const char *a, const char *b) {
    AUTO_STRINGS struct strings left = {0}, right = {0};
    split_name(a, &left);
    split_name(b, &right);
    strings_take(&left, alias_key(a));
    strings_take(&right, alias_key(b));
    for (size_t i = 0; i < left.count; i++)
        for (size_t j = 0; j < right.count; j++)
            if (words_agree(left.items[i], right.items[j]))
                return true;
    return spells(a, b) || spells(b, a);
}

bool name_has_part_of(const char *text, const char *name) {
    AUTO_FREE char *key = alias_key(text);
    AUTO_STRINGS struct strings words = {0};
    split_name(name, &words);
    for (size_t i = 0; i < words.count; i++)
        if (strstr(key, words.items[i]))
            return true;
    return !*key || names_agree(text, name);
}

// Where the roster's encoding is unknown, only the ASCII letters of its names can be compared.
static bool agrees_in_ascii(const struct roster *roster, const struct member *member,
                            const char *name) {
    return !roster->table.decoding.is_utf8 &&
           sheet_heading_is(roster_cell(roster, member, roster->columns.name), WORDS(name));
}

// Under blind marking, Moodle writes the worksheet's own word for "Participant" in place of a name.
static bool is_blind(const struct origin *origin, const struct member *member) {
    AUTO_FREE char *label = xformat("%s %s", origin->name, origin->id);
    return equal(origin->name, "Participant") || spells(member->label, label);
}

// Only Canvas's numbers in Canvas's gradebook need no name to bear them out. Moodle's may be a
// group's, and one system's numbers mean nothing in another's roster.
static struct identity identify_number(const struct roster *roster, const struct origin *origin) {
    bool is_own =
        roster->columns.kind == (origin->layout == LAYOUT_CANVAS ? ROSTER_CANVAS : ROSTER_MOODLE);
    const struct member *named = roster_find_alias(roster, origin->name);
    const struct member *member =
        is_own || roster->columns.kind == ROSTER_PLAIN ? roster_find(roster, origin->id) : NULL;
    if (!member)
        return (struct identity){.member = is_own ? NULL : named};
    bool is_trusted =
        is_own ? roster->columns.kind == ROSTER_CANVAS || is_blind(origin, member) : !*member->name;
    bool agrees =
        names_agree(origin->name, member->name) || agrees_in_ascii(roster, member, origin->name);
    if (is_trusted || named == member || (!named && agrees))
        return (struct identity){.member = member, .is_exact = true};
    if (named && !is_own)
        return (struct identity){.member = named};
    return (struct identity){.doubt = "the roster has that id under another name"};
}

static struct identity identify_word(const struct roster *roster, const char *word) {
    if (!roster_has_login(roster, word))
        return (struct identity){.member = roster_find_alias(roster, word)};
    const struct member *member = roster_find_login(roster, word);
    return (struct identity){.member = member,
                             .is_exact = true,
                             .doubt = member ? NULL : "it fits two students on the roster"};
}

// Some schools put a login or a student number before or after the name.
static const struct member *find_by_login_in(const struct roster *roster, const char *name) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, name, " ,()");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const struct member *member = roster_find_login(roster, word);
        bool is_name = isupper((unsigned char)*word) && !strpbrk(word, DIGIT_SET);
        if (!member || is_name || (i > 0 && i + 1 < words.count))
            continue;
        AUTO_FREE char *rest = replace_all(name, word, "");
        AUTO_FREE char *key = alias_key(member->name);
        if (!*key || words.count == 1 || names_agree(rest, member->name))
            return member;
    }
    return NULL;
}

// Brightspace's export lacks the numbers of its download, so the name usually decides.
static struct identity identify_by_name(const struct roster *roster, const struct origin *origin) {
    const struct member *member = roster_find_login(roster, origin->id);
    const struct member *named = roster_find_alias(roster, origin->name);
    bool is_borne_out = member && (*member->name ? names_agree(origin->name, member->name)
                                                 : roster->columns.kind == ROSTER_PLAIN);
    if (!is_borne_out || (named && named != member))
        member = named ? NULL : find_by_login_in(roster, origin->name);
    if (member || named)
        return (struct identity){.member = member ? member : named, .is_exact = member != NULL};
    AUTO_FREE char *key = alias_key(origin->name);
    return (struct identity){
        .doubt = json_object_get(roster->aliases, key)
                     ? "two students on the roster have that name; to tell them apart, put "
                       "Brightspace's numbers in a column \"Login\" of the roster"
                     : NULL};
}

struct identity identify(const struct roster *roster, const struct origin *origin,
                         const char *slug) {
    if (origin->layout == LAYOUT_CANVAS || origin->layout == LAYOUT_MOODLE)
        return identify_number(roster, origin);
    if (origin->layout == LAYOUT_BRIGHTSPACE)
        return identify_by_name(roster, origin);
    struct identity found = identify_word(roster, origin->id);
    // With few clones, what they share may take in the start of a login such as "bo-codes".
    for (size_t i = 0; slug[i] && slug[i] == origin->id[i] && !found.member && !found.doubt; i++)
        if (slug[i] == '-')
            found = identify_word(roster, origin->id + i + 1);
    // Nobody mistypes these logins: "a.quill" is another person than "aquill".
    if (origin->layout == LAYOUT_BLACKBOARD && found.member && !found.is_exact &&
        origin->id[strspn(origin->id, DIGIT_SET)] && !spells(origin->name, found.member->name))
        found.member = NULL;
    return found;
}

// Moodle escapes a group's name for HTML and then drops the "&", so "Ada & Bo" is "Ada amp; Bo".
static char *group_key(const char *folder) {
    char *name = xstrdup(folder);
    for (const char *const *entity = WORDS("amp;", "lt;", "gt;", "quot;", "#039;"); *entity;
         entity++) {
        AUTO_FREE char *before = name;
        name = replace_all(before, *entity, "");
    }
    AUTO_FREE char *unescaped = name;
    return alias_key(unescaped);
}

static const char *find_group(const struct roster *roster, const char *name) {
    AUTO_FREE char *key = group_key(name);
    const char *alike = NULL;
    bool several = false;
    for (size_t i = 0; i < roster->count; i++) {
        const struct member *member = &roster->members[i];
        if (*member->group && equal(member->group, name))
            return member->group;
        if (*key && equal(member->group_key, key)) {
            several |= alike && !equal(alike, member->group);
            alike = member->group;
        }
    }
    return several ? NULL : alike;
}

const char *identify_group(const struct roster *roster, const struct origin *origin) {
    if (origin->layout != LAYOUT_MOODLE && origin->layout != LAYOUT_BRIGHTSPACE)
        return NULL;
    // On Brightspace, the name of the member who handed it in may follow.
    AUTO_FREE char *first = origin->folder ? name_without_member(origin->name) : NULL;
    const char *group = find_group(roster, origin->name);
    return group || !first ? group : find_group(roster, first);
}

static char *claim_key(const struct origin *origin, const struct member *member) {
    return xformat("%d %zu", (int)origin->layout, member->row);
}

void claim_note(json_t *claims, const struct origin *origin, struct identity identity) {
    // Loose files are named by hand, and one student may have several.
    if (!identity.member || origin->layout == LAYOUT_FILE)
        return;
    AUTO_FREE char *key = claim_key(origin, identity.member);
    if (!json_object_get(claims, key))
        put(claims, key, json_object());
    put(json_object_get(claims, key), origin->id, json_boolean(identity.is_exact));
}

struct identity claim_settle(const json_t *claims, const struct origin *origin,
                             struct identity identity) {
    if (!identity.member || (identity.is_exact && origin->layout == LAYOUT_FOLDER))
        return identity;
    AUTO_FREE char *key = claim_key(origin, identity.member);
    json_t *rivals = json_object_get(claims, key);
    const char *id;
    const json_t *is_exact;
    json_object_foreach(rivals, id, is_exact) {
        if (strcasecmp(id, origin->id) != 0 && (json_is_true(is_exact) || !identity.is_exact))
            return (struct identity){.doubt = "another id in the download fits the same student"};
    }
    return identity;
}
