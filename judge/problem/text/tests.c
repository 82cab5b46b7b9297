#include "problem/text/scripts.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/utf8.h"

#define LOOSE_GROUP "tests"
#define DEFAULT_POINTS 100.0

static bool read_case(const struct found_case *found, const struct problem *problem,
                      struct case_plan *plan, struct error *error) {
    char *const *paths = found->paths;
    bool lacks_answer = !paths[ROLE_ANSWER] && !problem->reference;
    // An empty NAME.err asks for nothing that an empty program would not do.
    plan->ignores_output =
        lacks_answer && (paths[ROLE_STATUS] || paths[ROLE_WRITTEN] ||
                         (paths[ROLE_ERRORS] && !is_blank_file(paths[ROLE_ERRORS])));
    if (lacks_answer && !plan->ignores_output && !problem->interactor)
        return fail(error, ERROR_INPUT,
                    "%s has no answer; add one, such as NAME.out beside NAME.in, or name a "
                    "\"reference\" in " PROBLEM_FILE " to supply it",
                    first_path(found));
    return read_case_files(paths, plan, error);
}

// A teacher may name the lab's folder where its tests/ is meant. That is no group.
static void drop_tests_folder(const struct found_cases *found) {
    if (!found->count)
        return;
    const char *first = found->items[0].stem;
    AUTO_FREE char *folder = xstrndup(first, strcspn(first, "/"));
    bool holds_all = names_tests(folder);
    for (size_t i = 0; i < found->count; i++)
        holds_all &= lies_in(found->items[i].stem, folder);
    for (size_t i = 0; holds_all && i < found->count; i++) {
        AUTO_FREE char *stem = found->items[i].stem;
        found->items[i].stem = xstrdup(stem + strlen(folder) + 1);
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

bool names_samples(const char *group) {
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
        for (int role = ROLE_ARGUMENTS; role <= ROLE_WRITTEN; role++)
            problem->allows_files |= next->paths[role] != NULL;
    }
    share_points(problem);
    return scripts_plan(folder, &found, problem, error);
}

static bool fit_output_limit(const char *answer, int64_t *limit, bool is_stated,
                             struct error *error) {
    struct stat status;
    if (!answer || stat(answer, &status) != 0)
        return true;
    // The room to spare is for white space and digits that do not count.
    if (!is_stated)
        *limit = MAX(*limit, MIN(roundup(2 * status.st_size, MIB), MAX_OUTPUT_MIB * MIB));
    return status.st_size <= *limit ||
           fail(error, ERROR_INPUT,
                "%s is longer than the output limit of %d MiB, so no program could pass; "
                "raise limits.output_mib, up to %d",
                answer, (int)(*limit / MIB), MAX_OUTPUT_MIB);
}

bool tests_fit_output_limit(struct problem *problem, bool is_stated, struct error *error) {
    for (const struct case_plan *plan = problem->cases; plan < problem->cases + problem->case_count;
         plan++)
        for (const struct case_part *part = plan->parts; part < plan->parts + plan->part_count;
             part++)
            if ((part->channel == CHANNEL_OUTPUT || part->channel == CHANNEL_ERRORS) &&
                !fit_output_limit(part->path, &problem->limits.output_bytes, is_stated, error))
                return false;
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

// A case without these keeps the key that it has always had.
static void digest_script(struct digest *digest, const struct case_plan *plan) {
    for (size_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i].is_executable)
            digest_string(digest, plan->parts[i].name);
    const struct script *script = &plan->script;
    const char *const texts[] = {script->run,     script->pre,         script->post,
                                 script->program, script->output_file, script->errors_file};
    for (size_t i = 0; script->run && i < COUNT(texts); i++)
        digest_string(digest, texts[i] ? texts[i] : "");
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
        if (plan->title || plan->environment.count) {
            digest_string(&digest, plan->title ? plan->title : "");
            digest_strings(&digest, &plan->environment);
        }
        digest_script(&digest, plan);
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
