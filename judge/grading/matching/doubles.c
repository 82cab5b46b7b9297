// Where no system named the files, each name becomes a student. "ada.c" and "ada_v2.c" may then be
// one person with two grades, and nothing says which counts, so both are held.
#include "grading/matching/students.h"

#include <ctype.h>
#include <regex.h>
#include <utf8proc.h>

#include "base/json.h"

#define GAP "[-_., ]"
#define MONTH "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
#define YEAR "20[0-9]{2}"
#define CLOCK "([-_., t]*[0-9]{1,2}[-_.:h]?[0-9]{2}([-_.:]?[0-9]{2})?z?( ?[ap]m)?)?"
#define DATE                                                                                       \
    "(" YEAR GAP "?[01][0-9]" GAP "?[0-3][0-9]|([0-9]{1,2}" GAP "+([0-9]{1,2}|" MONTH              \
    ")|" MONTH GAP "*[0-9]{1,2})" GAP "+" YEAR ")" CLOCK
#define EPOCH "1[6-9][0-9]{8}([0-9]{3})?"
// A "v" without a number is an initial.
#define VERSION                                                                                    \
    "(v" GAP "?[0-9]{1,2}|(ver|version|rev|revision|attempt|try|copy|final|late|latest|new|old|"   \
    "fix|fixed|updated?|corrected|revised|draft|redo|resub|resubmit|resubmitted|resubmission)"     \
    "(" GAP "?[0-9]{1,2})?)"
// What tells one version of somebody's work from another, in a name that has a space at each end.
#define MARKS "\\([0-9]{1,2}\\)| copy of |[-_., (](" DATE "|" EPOCH "|" VERSION ")[-_., )]"

// A word that fewer names than this have may be somebody's name, even if that is most of them.
#define MIN_NAMES_FOR_PATTERN 4
#define MAX_WORDS 32
#define MAX_PAIRS 32
#define MIN_NAME_LENGTH 3
#define MIN_ID_DIGITS 8

struct search {
    struct class *class;
    regex_t marks;
    json_t *plain_names;  // as keys
    json_t *counts;       // maps a word to how many of those names have it
    json_t *holders;      // maps a key to the indices of the students who have it
    json_t *alike, *held; // ids, as keys
};

// In lower case, and without dates and marks of versions.
static char *plain_name(const struct search *search, const char *name) {
    AUTO_FREE char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)name);
    char *plain = xformat(" %s ", folded ? folded : name);
    // In "20230115_kim" the number is more likely a student's than a date, as no time follows it.
    size_t digits = strspn(plain + 1, DIGIT_SET);
    char *rest =
        strpbrk(plain + 1 + digits, DIGIT_SET) || digits < MIN_ID_DIGITS ? plain : plain + 1;
    for (regmatch_t mark; !regexec(&search->marks, rest, 1, &mark, 0);)
        memset(rest + mark.rm_so, ' ', mark.rm_eo - mark.rm_so);
    AUTO_FREE char *spaced = plain;
    for (char *at = spaced; *at; at++)
        if (!isalnum((unsigned char)*at) && (unsigned char)*at < 0x80)
            *at = ' ';
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, spaced, " ");
    return join(strings_words(&words), " ");
}

static void count_words(struct search *search, const char *name) {
    AUTO_FREE char *plain = plain_name(search, name);
    if (json_object_get(search->plain_names, plain))
        return;
    put(search->plain_names, plain, json_true());
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, plain, " ");
    for (size_t i = 0; i < words.count; i++)
        put(search->counts, words.items[i],
            json_integer(json_integer_value(json_object_get(search->counts, words.items[i])) + 1));
}

static bool is_role(const char *word) {
    return is_one_of(word, WORDS("student", "submission", "group", "team", "pair", "user", "anon",
                                 "participant", "section", "sec", "unlisted"));
}

// "student" in "student_7", a problem, or the assignment's title in every name.
static bool is_pattern(const struct search *search, const char *word) {
    size_t names = json_object_size(search->plain_names), letters = strcspn(word, DIGIT_SET);
    size_t count = json_integer_value(json_object_get(search->counts, word));
    AUTO_FREE char *stem = xstrndup(word, letters);
    return (count >= MIN_NAMES_FOR_PATTERN && count > names / 2) || is_role(word) ||
           (strlen(word) >= 2 && assignment_find(search->class->assignment, word)) ||
           (strlen(word + letters) <= 1 &&
            is_one_of(stem, WORDS("lab", "hw", "q", "part", "problem", "task")));
}

static bool is_number(const char *word) {
    return !word[strspn(word, DIGIT_SET)];
}

static bool is_name(const char *word) {
    return strlen(word) > 1 && !strpbrk(word, DIGIT_SET);
}

// The words that say whose it is. A number beside a full name may be that of the hand-in, and so
// may a small one after a login or a longer number.
static void telling_words(const struct search *search, const char *name, struct strings *words) {
    AUTO_FREE char *plain = plain_name(search, name);
    AUTO_STRINGS struct strings all = {0};
    strings_split(&all, plain, " ");
    size_t names = 0;
    for (size_t i = 0; i < all.count; i++)
        names += is_name(all.items[i]) && !is_pattern(search, all.items[i]);
    bool has_role = false;
    for (size_t i = 0; i < all.count && words->count < MAX_WORDS; i++) {
        const char *word = all.items[i];
        bool is_counter = i + 1 == all.count && strlen(word) == 1 && words->count == 1 &&
                          strlen(words->items[0]) >= MIN_NAME_LENGTH && !has_role;
        if (is_number(word) && (names > 1 || is_counter))
            continue;
        // Team 1 is not student 1.
        if (i && is_role(all.items[i - 1]) && is_number(word) && strlen(word) < MIN_NAME_LENGTH) {
            strings_take(words, xformat("%s%s", all.items[i - 1], word));
            has_role = true;
        } else if (!is_pattern(search, word)) {
            strings_add(words, word);
        }
    }
}

// Of the first `count` words, in any order unless they are numbers, as in "1_2" and "2_1".
static char *key_of(const struct strings *words, size_t count) {
    AUTO_STRINGS struct strings sorted = {0};
    bool has_letters = false;
    for (size_t i = 0; i < count; i++) {
        strings_add(&sorted, words->items[i]);
        has_letters |= !is_number(words->items[i]);
    }
    if (has_letters)
        strings_sort(&sorted);
    return join(strings_words(&sorted), " ");
}

static bool is_capitalised_name(const char *field) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, field, " ,");
    for (size_t i = 0; i < words.count; i++)
        if (islower((unsigned char)*words.items[i]))
            return false;
    return words.count > 1;
}

// The keys that a name has. Those that start with "~" are only a likeness.
static void list_keys(const struct search *search, const char *name, struct strings *keys) {
    AUTO_STRINGS struct strings words = {0}, fields = {0}, full_names = {0};
    telling_words(search, name, &words);
    if (!words.count)
        return;
    strings_take(keys, key_of(&words, words.count));
    AUTO_FREE char *together = join(strings_words(&words), "");
    if (words.count > 1 && is_name(words.items[0]))
        strings_take(keys, xformat("~%s", together));
    // A number that leads may be the person's or the hand-in's.
    for (size_t i = 0; i < MIN(words.count, is_number(words.items[0]) ? 2 : 1); i++)
        if (strlen(words.items[i]) >= MIN_NAME_LENGTH)
            strings_take(keys, xformat("~%s", words.items[i]));
    // "Nia Alder - sum.c" and "Nia Alder - list.c".
    AUTO_FREE char *split = replace_all(name, " - ", "/");
    strings_split(&fields, split, "/");
    for (size_t i = 0; fields.count > 1 && i < fields.count; i++) {
        AUTO_STRINGS struct strings part = {0};
        telling_words(search, fields.items[i], &part);
        if (part.count > 1 && is_name(part.items[0]) && is_name(part.items[1]) &&
            is_capitalised_name(fields.items[i]))
            strings_take(&full_names, key_of(&part, part.count));
    }
    // In "Nia Alder - Linked List.c", either may be the title.
    for (size_t i = 0; i < full_names.count; i++)
        strings_take(keys, xformat("%s%s", full_names.count > 1 ? "~" : "", full_names.items[i]));
}

// The keys that a shorter name of the same person would have.
static void list_stems(const struct search *search, const char *name, struct strings *keys) {
    AUTO_STRINGS struct strings words = {0};
    telling_words(search, name, &words);
    // "li_wei" and "li_wei_ming" are usually two people, and "48211" and "48211_sum" one.
    bool has_id = false;
    AUTO_BUFFER struct buffer start = {0};
    for (size_t count = 1; count < words.count; count++) {
        has_id |= strpbrk(words.items[count - 1], DIGIT_SET) != NULL;
        buffer_add(&start, words.items[count - 1]);
        if (has_id || count > 1)
            strings_take(keys, has_id ? key_of(&words, count) : xformat("~%s", start.data));
    }
    // "jsmith2" and "AdaQuillFinal" are only like "jsmith" and "AdaQuill".
    const char *word = words.count == 1 ? words.items[0] : "";
    for (size_t cut = MIN_NAME_LENGTH; cut < strlen(word); cut++) {
        AUTO_FREE char *rest = plain_name(search, word + cut);
        if (is_number(rest) && !isdigit((unsigned char)word[cut - 1]))
            strings_take(keys, xformat("~%.*s", (int)cut, word));
    }
}

// The name that a person gave their file or folder; or NULL.
static const char *filed_as(const struct student *student) {
    for (size_t i = student->handin_count; i-- > 0;)
        if (student->handins[i].filed_as)
            return student->handins[i].filed_as;
    return json_string_value(json_object_get(student->census_entry, "filed_as"));
}

static bool has_work(const struct student *student) {
    return student->handin_count || student->census_entry;
}

static void file_student(struct search *search, size_t index) {
    const struct student *student = &search->class->students[index];
    AUTO_STRINGS struct strings keys = {0};
    for (const char *const *name = WORDS(student->id, student->name, filed_as(student)); *name;
         name++)
        list_keys(search, *name, &keys);
    for (size_t i = 0; i < keys.count; i++) {
        if (!json_object_get(search->holders, keys.items[i]))
            put(search->holders, keys.items[i], json_array());
        json_array_append_new(json_object_get(search->holders, keys.items[i]),
                              json_integer((json_int_t)index));
    }
}

static bool has_code(const struct student *student) {
    for (size_t i = 0; i < student->handin_count; i++)
        for (size_t j = 0; j < student->handins[i].file_count; j++)
            if (student->handins[i].files[j].error_text ||
                name_is_code(student->handins[i].files[j].name))
                return true;
    return json_is_true(json_object_get(student->census_entry, "code"));
}

static void hold(struct student *student, const struct student *other) {
    for (size_t i = 0; i < student->handin_count; i++) {
        struct handin *handin = &student->handins[i];
        if (handin->doubt)
            continue;
        handin->is_double = true;
        handin->doubt = xformat(
            "This and the work filed as \"%s\" may be one person's. If so, keep only the one that "
            "counts in the download, and grade it again without --add. If not, list both in a "
            "--roster. Or give the score.",
            filed_as(other) ? filed_as(other) : other->id);
    }
}

static void pair(struct search *search, struct student *a, struct student *b, bool is_likely) {
    if (is_likely && has_code(a) && has_code(b)) {
        hold(a, b);
        hold(b, a);
        put(search->held, a->id, json_true());
        put(search->held, b->id, json_true());
    } else if (is_likely || !search->class->roster->count) {
        // With a roster, whoever is not on it is pointed out anyway.
        put(search->alike, a->id, json_true());
        put(search->alike, b->id, json_true());
    }
}

static void find_doubles_of(struct search *search, struct student *student) {
    struct class *class = search->class;
    AUTO_STRINGS struct strings keys = {0};
    list_keys(search, filed_as(student), &keys);
    list_stems(search, filed_as(student), &keys);
    for (size_t i = 0; i < keys.count; i++) {
        const json_t *holders = json_object_get(search->holders, keys.items[i]);
        // The others of a crowd find their own pairs.
        for (size_t j = 0; j < MIN(json_array_size(holders), MAX_PAIRS); j++) {
            struct student *other =
                &class->students[json_integer_value(json_array_get(holders, j))];
            if (other != student)
                pair(search, student, other, keys.items[i][0] != '~');
        }
        // Beside the roster's "jsmith", a "jsmith2" who is not on it is likely the same.
        const struct member *member = roster_find_alias(class->roster, keys.items[i]);
        struct student *listed = member ? &class->students[member - class->roster->members] : NULL;
        if (listed && has_work(listed))
            pair(search, student, listed, true);
    }
}

static void warn_of_alike(const struct search *search) {
    AUTO_STRINGS struct strings ids = {0};
    for (size_t i = 0; i < search->class->count; i++) {
        const struct student *student = &search->class->students[i];
        if (json_object_get(search->alike, student->id) &&
            !json_object_get(search->held, student->id))
            strings_add(&ids, student->id);
    }
    strings_sort(&ids);
    AUTO_FREE char *list = names_list_some(&ids);
    if (ids.count)
        strings_take(&search->class->warnings,
                     xformat("these are named alike, and each was taken for another student: %s; "
                             "if some are one person's, put those in one folder",
                             list));
}

void class_hold_doubles(struct class *class) {
    json_auto_t *names = json_object(), *counts = json_object();
    json_auto_t *holders = json_object(), *alike = json_object(), *held = json_object();
    struct search search = {.class = class,
                            .plain_names = names,
                            .counts = counts,
                            .holders = holders,
                            .alike = alike,
                            .held = held};
    if (regcomp(&search.marks, MARKS, REG_EXTENDED) != 0)
        abort();
    bool has_strangers = false;
    for (size_t i = 0; i < class->count; i++)
        if (filed_as(&class->students[i])) {
            count_words(&search, filed_as(&class->students[i]));
            has_strangers |= i >= class->roster->count;
        }
    for (size_t i = 0; has_strangers && i < class->count; i++)
        if (has_work(&class->students[i]))
            file_student(&search, i);
    for (size_t i = class->roster->count; i < class->count; i++)
        if (filed_as(&class->students[i]))
            find_doubles_of(&search, &class->students[i]);
    warn_of_alike(&search);
    regfree(&search.marks);
}

json_t *class_census(const struct class *class) {
    json_t *census = json_object();
    for (const struct student *student = class->students; student < class->students + class->count;
         student++)
        if (has_work(student))
            put(census, student->id,
                json_pack("{so so* sb}", "name", string_to_json(student->name), "filed_as",
                          string_to_json(filed_as(student)), "code", has_code(student)));
    return census;
}
