#include "problem/text/tests.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/utf8.h"

#define LOOSE_GROUP "tests"
#define MAX_ARGUMENT_BYTES (16 * KIB)
#define DEFAULT_POINTS 100.0

static bool read_small_file(const char *path, struct buffer *text, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, MAX_ARGUMENT_BYTES, &bytes, error))
        return false;
    decode_text(bytes.data, bytes.length, text);
    return strlen(buffer_string(text)) == text->length ||
           fail(error, ERROR_INPUT, "%s is not text: it holds a NUL byte", path);
}

// An empty line among others is an empty argument, but those at the end are an editor's.
static bool read_arguments(const char *path, struct strings *arguments, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!read_small_file(path, &text, error))
        return false;
    for (const char *line = buffer_string(&text); line[strspn(line, "\r\n")];) {
        size_t length = strcspn(line, "\r\n");
        strings_take(arguments, xstrndup(line, length));
        line += length + (line[length] == '\r');
        line += *line == '\n';
    }
    return true;
}

// NULL if no argument ends in white space.
static struct strings *trim_arguments(const struct strings *arguments) {
    AUTO_STRINGS struct strings trimmed = {0};
    bool differs = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        size_t length = strlen(argument);
        while (length && isblank((unsigned char)argument[length - 1]))
            length--;
        differs |= argument[length] != '\0';
        strings_take(&trimmed, xstrndup(argument, length));
    }
    if (!differs)
        return NULL;
    size_t count = trimmed.count;
    while (count && !*trimmed.items[count - 1])
        count--;
    struct strings *kept = xcalloc(1, sizeof *kept);
    for (size_t i = 0; i < count; i++)
        strings_add(kept, trimmed.items[i]);
    return kept;
}

static bool read_status(const char *path, int *status, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!read_small_file(path, &text, error))
        return false;
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, buffer_string(&text), " \t\r\n");
    int64_t number;
    if (words.count != 1 || !parse_integer(words.items[0], &number) || number < 0 || number > 255)
        return fail(error, ERROR_INPUT, "%s must hold one exit status, a number from 0 to 255",
                    path);
    *status = (int)number;
    return true;
}

// A program may make no folder, so it is given those that it has to write in.
static void give_written_folders(const struct strings *written, struct strings *given) {
    for (size_t i = 0; i < written->count; i++) {
        const char *path = written->items[i];
        AUTO_FREE char *folder = xstrndup(path, path_name(path) - path);
        bool is_given = !*folder;
        for (size_t j = 0; j < given->count && !is_given; j++)
            is_given = starts_with(given->items[j], folder);
        if (!is_given)
            strings_add(given, folder);
    }
}

static bool read_case(const struct found_case *found, const struct problem *problem,
                      struct case_plan *plan, struct error *error) {
    char *const *paths = found->paths;
    plan->has_given_folder = paths[ROLE_GIVEN];
    plan->has_written_folder = paths[ROLE_WRITTEN];
    bool lacks_answer = !paths[ROLE_ANSWER] && !problem->reference;
    plan->ignores_output = lacks_answer && (paths[ROLE_STATUS] || paths[ROLE_WRITTEN]);
    if (lacks_answer && !plan->ignores_output && !problem->interactor)
        return fail(error, ERROR_INPUT,
                    "%s has no answer; add one, such as NAME.out beside NAME.in, or name a "
                    "\"reference\" in " PROBLEM_FILE " to supply it",
                    first_path(found));
    if (paths[ROLE_ARGUMENTS] && !read_arguments(paths[ROLE_ARGUMENTS], &plan->arguments, error))
        return false;
    plan->trimmed_arguments = trim_arguments(&plan->arguments);
    if (paths[ROLE_STATUS] && !read_status(paths[ROLE_STATUS], &plan->status, error))
        return false;
    AUTO_STRINGS struct strings given = {0}, written = {0};
    if (paths[ROLE_GIVEN] && !list_given_folder(paths[ROLE_GIVEN], &given, error))
        return false;
    if (paths[ROLE_WRITTEN] && !list_case_folder(paths[ROLE_WRITTEN], &written, error))
        return false;
    give_written_folders(&written, &given);
    case_add_files(plan, CHANNEL_GIVEN_FILE, paths[ROLE_GIVEN], &given);
    case_add_files(plan, CHANNEL_WRITTEN_FILE, paths[ROLE_WRITTEN], &written);
    return true;
}

// A teacher may name the lab's folder where its tests/ is meant. That is no group.
static void drop_tests_folder(const struct found_cases *found) {
    if (!found->count)
        return;
    const char *first = found->items[0].stem;
    AUTO_FREE char *folder = xstrndup(first, strcspn(first, "/"));
    AUTO_FREE char *prefix = xformat("%s/", folder);
    bool holds_all = names_tests(folder);
    for (size_t i = 0; i < found->count; i++)
        holds_all &= starts_with(found->items[i].stem, prefix);
    for (size_t i = 0; holds_all && i < found->count; i++) {
        AUTO_FREE char *stem = found->items[i].stem;
        found->items[i].stem = xstrdup(stem + strlen(prefix));
    }
}

// Makes the stem GROUP/NAME. A folder that holds just "input.txt" leaves the case no name.
static void name_case(struct found_case *found) {
    AUTO_FREE char *stem = utf8_printable(found->stem, false);
    free(found->stem);
    found->stem = xformat("%s%s%s", strchr(stem, '/') ? "" : LOOSE_GROUP "/", stem,
                          *path_name(stem) ? "" : "1");
}

static char *group_of(const char *name) {
    return xstrndup(name, strcspn(name, "/"));
}

static bool names_samples(const char *group) {
    return !strcasecmp(group, "sample") || !strcasecmp(group, "samples");
}

// The samples come first, and 2 comes before 10.
static int compare_cases(const void *first, const void *second) {
    const struct found_case *a = first, *b = second;
    AUTO_FREE char *a_group = group_of(a->stem);
    AUTO_FREE char *b_group = group_of(b->stem);
    int order = names_samples(b_group) - names_samples(a_group);
    if (!order)
        order = strverscmp(a_group, b_group);
    return order ? order : strverscmp(a->stem, b->stem);
}

static struct case_plan *add_case(struct problem *problem, const struct found_case *found) {
    AUTO_FREE char *group = group_of(found->stem);
    if (!problem->group_count || !equal(problem->groups[problem->group_count - 1].name, group))
        *PUSH(problem->groups, problem->group_count) =
            (struct group){.name = xstrdup(group),
                           .first_case = problem->case_count,
                           .scoring = SCORING_EACH,
                           .is_sample = names_samples(group)};
    return problem_add_case(problem, xstrdup(found->stem), found->paths[ROLE_INPUT],
                            found->paths[ROLE_ANSWER]);
}

static void share_points(struct problem *problem) {
    size_t scored = 0;
    for (size_t i = 0; i < problem->group_count; i++)
        scored += problem->groups[i].is_sample ? 0 : problem->groups[i].case_count;
    for (size_t i = 0; i < problem->group_count; i++)
        if (!problem->groups[i].is_sample)
            problem->groups[i].points =
                DEFAULT_POINTS * (double)problem->groups[i].case_count / (double)scored;
}

bool tests_plan(const char *folder, struct problem *problem, struct error *error) {
    AUTO(found_cases_free) struct found_cases found = {0};
    AUTO_FREE char *own_file = path_join(problem->folder, PROBLEM_FILE);
    problem->kind = &text_kind;
    if (!find_cases(folder, own_file, &found, error))
        return false;
    if (found.count > MAX_CASES)
        return fail(error, ERROR_INPUT, "%s is over the limit of %d cases", folder, MAX_CASES);
    drop_tests_folder(&found);
    for (size_t i = 0; i < found.count; i++)
        name_case(&found.items[i]);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_cases);
    for (size_t i = 0; i < found.count; i++) {
        const struct found_case *next = &found.items[i];
        if (i && equal(next[-1].stem, next->stem))
            return fail(error, ERROR_INPUT, "%s has two cases that would be named %s; rename one",
                        folder, next->stem);
        if (!read_case(next, problem, add_case(problem, next), error))
            return false;
        for (int role = ROLE_ARGUMENTS; role < ROLE_COUNT; role++)
            problem->allows_files |= next->paths[role] != NULL;
    }
    share_points(problem);
    return true;
}

bool tests_fit_output_limit(struct problem *problem, bool is_stated, struct error *error) {
    int64_t *limit = &problem->limits.output_bytes;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_plan *plan = &problem->cases[i];
        const char *answer = plan->parts[case_find_part(plan, CHANNEL_OUTPUT)].path;
        struct stat status;
        if (!answer || stat(answer, &status) != 0)
            continue;
        // The room to spare is for white space and digits that do not count.
        if (!is_stated)
            *limit = MAX(*limit, MIN(roundup(2 * status.st_size, MIB), MAX_OUTPUT_MIB * MIB));
        if (status.st_size > *limit)
            return fail(error, ERROR_INPUT,
                        "%s is longer than the output limit of %d MiB, so no program could pass; "
                        "raise limits.output_mib, up to %d",
                        answer, (int)(*limit / MIB), MAX_OUTPUT_MIB);
    }
    return true;
}

static bool digest_file(struct digest *digest, const char *path, struct error *error) {
    AUTO_CLOSE int file = test_file_open(path, error);
    return file >= 0 && (test_bytes_digest(blob_of_file(file), digest) ||
                         fail_errno(error, ERROR_INPUT, "cannot read %s", path));
}

static void digest_names(struct digest *digest, const struct case_plan *plan,
                         enum channel channel) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i].channel == channel)
            strings_add(&names, plan->parts[i].name);
    digest_strings(digest, &names);
}

bool tests_digest(struct problem *problem, struct error *error) {
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    digest_string(&digest, encoding_chosen() ? encoding_chosen() : "");
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_plan *plan = &problem->cases[i];
        const int64_t facts[] = {plan->status, plan->ignores_output, !plan->has_given_folder,
                                 !plan->has_written_folder};
        digest_string(&digest, plan->name);
        digest_bytes(&digest, facts, sizeof facts);
        digest_strings(&digest, &plan->arguments);
        digest_names(&digest, plan, CHANNEL_GIVEN_FILE);
        digest_names(&digest, plan, CHANNEL_WRITTEN_FILE);
        for (size_t j = 0; j < plan->part_count; j++) {
            const char *path = plan->parts[j].path;
            digest_integer(&digest, !path);
            if (path && !digest_file(&digest, path, error))
                return false;
        }
    }
    problem->key = digest_end(&digest);
    return true;
}
