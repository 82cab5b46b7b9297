#include "problem/text/tests.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/utf8.h"
#include "problem/text/pairing.h"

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

static char *copy_path(const struct found_case *found, enum test_role role) {
    return found->paths[role] ? xstrdup(found->paths[role]) : NULL;
}

// A program may make no folder, so it is given those that it has to write in.
static void give_written_folders(struct case_files *files) {
    for (size_t i = 0; i < files->written.count; i++) {
        const char *path = files->written.items[i];
        AUTO_FREE char *folder = xstrndup(path, path_name(path) - path);
        bool is_given = !*folder;
        for (size_t j = 0; j < files->given.count && !is_given; j++)
            is_given = starts_with(files->given.items[j], folder);
        if (!is_given)
            strings_add(&files->given, folder);
    }
}

static bool read_case(const struct found_case *found, const struct problem *problem,
                      struct case_files *files, struct error *error) {
    char *const *paths = found->paths;
    *files = (struct case_files){.input = copy_path(found, ROLE_INPUT),
                                 .answer = copy_path(found, ROLE_ANSWER),
                                 .given_folder = copy_path(found, ROLE_GIVEN),
                                 .written_folder = copy_path(found, ROLE_WRITTEN),
                                 .ignores_output = !paths[ROLE_ANSWER] && !problem->reference &&
                                                   (paths[ROLE_STATUS] || paths[ROLE_WRITTEN])};
    if (!files->answer && !files->ignores_output && !problem->reference && !problem->interactor)
        return fail(error, ERROR_INPUT,
                    "%s has no answer; add one, such as NAME.out beside NAME.in, or name a "
                    "\"reference\" in " PROBLEM_FILE " to supply it",
                    first_path(found));
    if (paths[ROLE_ARGUMENTS] && !read_arguments(paths[ROLE_ARGUMENTS], &files->arguments, error))
        return false;
    files->trimmed_arguments = trim_arguments(&files->arguments);
    if (paths[ROLE_STATUS] && !read_status(paths[ROLE_STATUS], &files->status, error))
        return false;
    if (paths[ROLE_GIVEN] && !list_given_folder(paths[ROLE_GIVEN], &files->given, error))
        return false;
    if (paths[ROLE_WRITTEN] && !list_case_folder(paths[ROLE_WRITTEN], &files->written, error))
        return false;
    give_written_folders(files);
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

static struct case_plan *add_case(struct problem *problem, const char *name) {
    AUTO_FREE char *group = group_of(name);
    if (!problem->group_count || !equal(problem->groups[problem->group_count - 1].name, group))
        *PUSH(problem->groups, problem->group_count) =
            (struct group){.name = xstrdup(group),
                           .first_case = problem->case_count,
                           .scoring = SCORING_EACH,
                           .is_sample = names_samples(group)};
    problem->groups[problem->group_count - 1].case_count++;
    struct case_plan *plan = PUSH(problem->cases, problem->case_count);
    *plan = (struct case_plan){.name = xstrdup(name),
                               .group = problem->group_count - 1,
                               .files = xcalloc(1, sizeof *plan->files)};
    return plan;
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
        if (!read_case(next, problem, add_case(problem, next->stem)->files, error))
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
        const char *answer = problem->cases[i].files->answer;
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

bool tests_digest(struct problem *problem, struct error *error) {
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    digest_string(&digest, encoding_chosen() ? encoding_chosen() : "");
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_files *files = problem->cases[i].files;
        const int64_t facts[] = {files->status, files->ignores_output, !files->given_folder,
                                 !files->written_folder};
        digest_string(&digest, problem->cases[i].name);
        digest_bytes(&digest, facts, sizeof facts);
        digest_strings(&digest, &files->arguments);
        digest_strings(&digest, &files->given);
        digest_strings(&digest, &files->written);
        AUTO_STRINGS struct strings paths = {0};
        case_files_list(files, &paths);
        for (size_t j = 0; j < paths.count; j++) {
            digest_integer(&digest, !*paths.items[j]);
            if (*paths.items[j] && !digest_file(&digest, paths.items[j], error))
                return false;
        }
    }
    problem->key = digest_end(&digest);
    return true;
}

void case_files_list(const struct case_files *files, struct strings *paths) {
    strings_add(paths, files->input ? files->input : "");
    strings_add(paths, files->answer ? files->answer : "");
    for (size_t i = 0; i < files->given.count; i++)
        strings_take(paths, ends_with(files->given.items[i], "/")
                                ? xstrdup("")
                                : path_join(files->given_folder, files->given.items[i]));
    for (size_t i = 0; i < files->written.count; i++)
        strings_take(paths, path_join(files->written_folder, files->written.items[i]));
}

void case_files_free(struct case_files *files) {
    if (!files)
        return;
    free(files->input);
    free(files->answer);
    free(files->given_folder);
    free(files->written_folder);
    strings_free(&files->given);
    strings_free(&files->written);
    strings_free(&files->arguments);
    if (files->trimmed_arguments)
        strings_free(files->trimmed_arguments);
    free(files->trimmed_arguments);
    free(files);
}
