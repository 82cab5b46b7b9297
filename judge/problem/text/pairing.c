// Names that match exactly are paired first, so that "input.in" finds "input.out". What is left is
// paired by its loose stem, so that "input3.in" finds "Output3.out".
#include "problem/text/tests.h"

#include <ctype.h>

#include "base/files.h"

// Maps a stem to the index of its case.
static struct found_case *look_up(const json_t *places, const char *stem,
                                  const struct found_cases *cases) {
    const json_t *place = json_object_get(places, stem);
    return place ? &cases->items[json_integer_value(place)] : NULL;
}

static bool attach(struct found_case *found, struct test_file *file, enum test_role role,
                   struct error *error) {
    if (found->paths[role])
        return fail(error, ERROR_INPUT,
                    "%s and %s are the same part of one case; remove or rename one of them",
                    found->paths[role], file->path);
    found->paths[role] = xstrdup(file->path);
    file->is_used = true;
    return true;
}

struct pairing {
    struct found_cases *cases;
    json_t *by_stem, *by_loose_stem;
};

static bool start_case(const struct pairing *pairing, struct test_file *file, struct error *error) {
    struct found_cases *cases = pairing->cases;
    struct found_case *found = look_up(pairing->by_stem, file->name.stem, cases);
    if (!found) {
        // Stems need not be UTF-8, which Jansson would otherwise insist on.
        json_object_set_new_nocheck(pairing->by_stem, file->name.stem, json_integer(cases->count));
        json_object_set_new_nocheck(pairing->by_loose_stem, file->name.loose_stem,
                                    json_integer(cases->count));
        found = PUSH(cases->items, cases->count);
        found->stem = xstrdup(file->name.stem);
    }
    return attach(found, file, file->name.role == ROLE_UNKNOWN ? ROLE_INPUT : file->name.role,
                  error);
}

// The others start a case, and these look for theirs.
static bool follows_case(enum test_role role) {
    return role == ROLE_ANSWER || (role >= ROLE_ERRORS && role < ROLE_COUNT);
}

static bool attach_followers(const struct pairing *pairing, struct test_listing *listing,
                             struct error *error) {
    for (int loose = 0; loose <= 1; loose++)
        for (struct test_file *file = listing->files; file < listing->files + listing->count;
             file++) {
            if (file->is_used || !follows_case(file->name.role))
                continue;
            struct found_case *found =
                loose ? look_up(pairing->by_loose_stem, file->name.loose_stem, pairing->cases)
                      : look_up(pairing->by_stem, file->name.stem, pairing->cases);
            bool may_be_saved =
                file->name.role == ROLE_ERRORS || file->name.role == ROLE_ENVIRONMENT;
            if (found && loose && may_be_saved && names_case_file(file->name.stem))
                return fail(error, ERROR_INPUT,
                            "%s may be a part of a case, or left over from a run; name it %s%s if "
                            "the case should use it, or remove it",
                            file->path, path_name(found->stem), strrchr(file->path, '.'));
            if (found && !attach(found, file, file->name.role, error))
                return false;
        }
    return true;
}

// "test3" and "test12" have the same shape.
static char *shape_of(const char *stem) {
    struct buffer shape = {0};
    for (const char *at = path_name(stem); *at; at++)
        if (!isdigit((unsigned char)*at))
            buffer_add_bytes(&shape, at, 1);
    return buffer_take(&shape);
}

// Makes "3.txt" the input of "3.out", and Polygon's "03" that of "03.a". Then "4.txt" is an input
// too, even if its answer is missing.
static bool start_unnamed_inputs(const struct pairing *pairing, struct test_listing *listing,
                                 struct error *error) {
    struct test_file *first = listing->files, *end = first + listing->count;
    json_auto_t *unpaired = json_object(), *shapes = json_object();
    for (struct test_file *file = first; file < end; file++)
        if (!file->is_used && (file->name.role == ROLE_ANSWER || file->name.role == ROLE_ERRORS))
            json_object_set_new_nocheck(unpaired, file->name.stem, json_true());
    for (size_t i = 0; i < pairing->cases->count; i++) {
        const struct found_case *found = &pairing->cases->items[i];
        if (found->paths[ROLE_STATUS] && !found->paths[ROLE_INPUT] && !found->paths[ROLE_SCRIPT] &&
            !found->paths[ROLE_ARGUMENTS] && !found->paths[ROLE_GIVEN])
            json_object_set_new_nocheck(unpaired, found->stem, json_true());
    }
    for (struct test_file *file = first; file < end; file++) {
        struct test_name *name = &file->name;
        // Beside "out_of_range.out", the first word of "out_of_range.txt" tells no role.
        if (!file->is_used && name->whole_stem && json_object_get(unpaired, name->whole_stem)) {
            free(name->stem);
            name->stem = xstrdup(name->whole_stem);
            name->role = ROLE_UNKNOWN;
        }
        AUTO_FREE char *shape = shape_of(name->stem);
        if (name->role == ROLE_UNKNOWN && json_object_get(unpaired, name->stem))
            json_object_set_new_nocheck(shapes, shape, json_true());
    }
    for (struct test_file *file = first; file < end; file++) {
        AUTO_FREE char *shape = shape_of(file->name.stem);
        if (file->name.role == ROLE_UNKNOWN && json_object_get(shapes, shape) &&
            !start_case(pairing, file, error))
            return false;
    }
    return true;
}

// Expected errors start a case if it has another file, and an environment does if it has an answer.
static bool start_inputless_cases(const struct pairing *pairing, struct test_listing *listing,
                                  struct error *error) {
    struct test_file *first = listing->files, *end = first + listing->count;
    json_auto_t *answers = json_object(), *companions = json_object();
    for (struct test_file *file = first; file < end; file++) {
        if (!file->is_used && file->name.role == ROLE_ANSWER)
            json_object_set_new_nocheck(answers, file->name.stem, json_true());
        if (!file->is_used && follows_case(file->name.role) && file->name.role != ROLE_ERRORS)
            json_object_set_new_nocheck(companions, file->name.stem, json_true());
    }
    for (struct test_file *file = first; file < end; file++) {
        const struct test_name *name = &file->name;
        bool starts = name->role == ROLE_ERRORS
                          ? json_object_get(companions, name->stem) != NULL
                          : name->role == ROLE_ENVIRONMENT && json_object_get(answers, name->stem);
        if (!file->is_used && starts && !start_case(pairing, file, error))
            return false;
    }
    return true;
}

// Such a pair may as well be an exercise and its worked solution, so it is not guessed to be a
// case.
static bool refuse_unread_pairs(const struct test_listing *listing, const json_t *used,
                                struct error *error) {
    json_auto_t *inputs = json_object(), *answers = json_object();
    for (size_t i = 0; i < listing->others.count; i++) {
        AUTO_FREE char *path = path_join(listing->root, listing->others.items[i]);
        bool is_answer = false;
        AUTO_FREE char *key = unread_pair_key(listing->others.items[i], &is_answer);
        if (!key || json_object_get(used, path) || is_folder(path))
            continue;
        const json_t *other = json_object_get(is_answer ? inputs : answers, key);
        if (other)
            return fail(error, ERROR_INPUT,
                        "%s and %s look like a case, and the judge would not read them; name them "
                        "NAME.in and NAME.out, or remove them",
                        json_string_value(other), path);
        json_object_set_new_nocheck(is_answer ? answers : inputs, key, json_string_nocheck(path));
    }
    return true;
}

static bool refuse_unread_parts(const struct test_listing *listing, struct error *error) {
    json_auto_t *keys = json_object(), *used = json_object();
    for (size_t i = 0; i < listing->count; i++) {
        const struct test_file *file = &listing->files[i];
        AUTO_FREE char *key = stem_key(file->name.stem, false);
        if (file->is_used || file->name.role == ROLE_ANSWER)
            json_object_set_new_nocheck(keys, key, json_true());
        if (file->is_used)
            json_object_set_new_nocheck(used, file->path, json_true());
    }
    for (const struct test_file *file = listing->files; file < listing->files + listing->count;
         file++) {
        if (!file->is_used && file->name.role == ROLE_ERRORS && !names_log(file->name.stem))
            return fail(error, ERROR_INPUT,
                        "%s may be a case, or a saved log; add the case's input (an empty file, if "
                        "the program reads nothing), or remove it",
                        file->path);
        if (!file->is_used && (file->name.role == ROLE_BEFORE || file->name.role == ROLE_AFTER))
            return fail(error, ERROR_INPUT,
                        "%s belongs to no case; add the case's .run file, or remove it",
                        file->path);
        if (file->is_used || (file->name.role != ROLE_ENVIRONMENT && file->name.role != ROLE_TITLE))
            continue;
        AUTO_FREE char *key = stem_key(file->name.stem, false);
        if (json_object_get(keys, key))
            return fail(error, ERROR_INPUT,
                        "%s belongs to no case, and the judge would not read it; add the case's "
                        "input, or rename or remove it",
                        file->path);
    }
    for (size_t i = 0; i < listing->others.count; i++) {
        AUTO_FREE char *path = path_join(listing->root, listing->others.items[i]);
        AUTO_FREE char *key = unread_part_key(listing->others.items[i], is_folder(path));
        if (key && json_object_get(keys, key) && !json_object_get(used, path))
            return fail(error, ERROR_INPUT,
                        "%s looks like a part of a case, and the judge would not read it; rename "
                        "or remove it. A case has the files NAME.in, .out, .err, .args, .env, "
                        ".status, .desc, .run, .pre and .post, and "
                        "the folders NAME.files and .written",
                        path);
    }
    return refuse_unread_pairs(listing, used, error);
}

const char *first_path(const struct found_case *found) {
    char *const *path = found->paths;
    while (!*path)
        path++;
    return *path;
}

// "Test1.status" beside "test1.in" would be a case of its own, and leave the other without it.
static bool refuse_split_cases(const struct found_cases *cases, struct error *error) {
    json_auto_t *places = json_object();
    for (size_t i = 0; i < cases->count; i++) {
        const struct found_case *found = &cases->items[i];
        AUTO_FREE char *key = stem_key(found->stem, true);
        const struct found_case *other = look_up(places, key, cases);
        bool are_halves = other != NULL;
        for (int role = 0; other && role < ROLE_COUNT; role++)
            are_halves &= !found->paths[role] || !other->paths[role];
        if (are_halves)
            return fail(error, ERROR_INPUT,
                        "%s and %s look like parts of one case, but their names differ; rename one",
                        first_path(other), first_path(found));
        json_object_set_new_nocheck(places, key, json_integer(i));
    }
    return true;
}

bool find_cases(const char *folder, const char *own_file, struct found_cases *cases,
                struct error *error) {
    AUTO(test_listing_free) struct test_listing listing = {0};
    if (!test_listing_read(folder, own_file, &listing, error))
        return false;
    json_auto_t *by_stem = json_object(), *by_loose_stem = json_object();
    const struct pairing pairing = {
        .cases = cases, .by_stem = by_stem, .by_loose_stem = by_loose_stem};
    for (struct test_file *file = listing.files; file < listing.files + listing.count; file++)
        if (file->name.role < ROLE_COUNT && !follows_case(file->name.role) &&
            !start_case(&pairing, file, error))
            return false;
    if (!attach_followers(&pairing, &listing, error) ||
        !start_unnamed_inputs(&pairing, &listing, error) ||
        !attach_followers(&pairing, &listing, error) ||
        !start_inputless_cases(&pairing, &listing, error) ||
        !attach_followers(&pairing, &listing, error) || !refuse_unread_parts(&listing, error))
        return false;
    for (const struct test_file *file = listing.files; file < listing.files + listing.count; file++)
        if (!file->is_used && file->name.role == ROLE_ANSWER)
            return fail(error, ERROR_INPUT,
                        "%s is an answer with no input; add the input (an empty file, if the "
                        "program reads nothing), or remove the answer",
                        file->path);
    return refuse_split_cases(cases, error);
}

void found_cases_free(struct found_cases *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        free(cases->items[i].stem);
        for (int role = 0; role < ROLE_COUNT; role++)
            free(cases->items[i].paths[role]);
    }
    free(cases->items);
}
