// The solutions that come with a problem: their verdicts, and their distance from the time limit.
#include "author/first_failure.h"
#include "author/verify/verification.h"
#include "base/files.h"
#include "problem/known_solutions.h"
#include "problem/programs.h"

enum {
    // A right solution must pass on a machine this many times slower,
    FAST_MARGIN = 4,
    // and a slow one must fail on a machine this many times faster.
    SLOW_MARGIN = 2,
};

struct submission {
    char *path;
    enum verdict wanted;
    struct original original;
    char *wrong_verdict, *thin_margin; // the faults, if any
};

struct submissions {
    const struct verification *verification;
    struct submission *entries;
    size_t count;
    atomic_size_t done;
};

static void submissions_free(struct submissions *submissions) {
    for (struct submission *entry = submissions->entries;
         entry < submissions->entries + submissions->count; entry++) {
        free(entry->path);
        original_free(&entry->original);
        free(entry->wrong_verdict);
        free(entry->thin_margin);
    }
    free(submissions->entries);
}

static void add_submission(struct submissions *submissions, const char *path, const char *folder,
                           enum verdict wanted) {
    struct submission *entry = PUSH(submissions->entries, submissions->count);
    entry->path = xstrdup(path);
    entry->wanted = wanted;
    entry->original.is_reference = !folder;
    entry->original.name = folder ? path_join(folder, path_name(path)) : xstrdup(path_name(path));
}

static void add_submissions(struct submissions *submissions, const struct problem *problem) {
    if (problem->reference)
        add_submission(submissions, problem->reference, NULL, VERDICT_AC);
    for (const struct verdict_folder *folder = verdict_folders;
         folder < verdict_folders + VERDICT_FOLDER_COUNT; folder++) {
        AUTO_STRINGS struct strings paths = {0};
        list_solutions(problem, folder, &paths);
        for (size_t i = 0; i < paths.count; i++)
            add_submission(submissions, paths.items[i], folder->name,
                           verdict_from_id(folder->verdict));
    }
}

static void find_unjudged(const struct problem *problem, const char *folder,
                          struct strings *faults) {
    AUTO_FREE char *place = xformat("%s/submissions/%s", problem->folder, folder);
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        AUTO_FREE char *path = path_join(place, name);
        if (name[0] != '.' && !language_of(name) && !is_folder(path) && !ends_with(name, ".md"))
            strings_take(faults, xformat("submissions/%s/%s is not a source file", folder, name));
    }
}

// A misspelt folder would otherwise go unchecked, and look like a success.
static void find_strays(const struct problem *problem, struct strings *faults) {
    AUTO_FREE char *place = path_join(problem->folder, "submissions");
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        AUTO_FREE char *path = path_join(place, name);
        bool in_order = name[0] == '.' || (!is_folder(path) && !language_of(name));
        for (size_t j = 0; j < VERDICT_FOLDER_COUNT; j++)
            in_order |= equal(name, verdict_folders[j].name);
        if (!in_order)
            strings_take(faults, xformat("submissions/%s is not the folder of a verdict, such as "
                                         "accepted or wrong_answer",
                                         name));
    }
    for (size_t i = 0; i < VERDICT_FOLDER_COUNT; i++)
        find_unjudged(problem, verdict_folders[i].name, faults);
}

static void rule_on(struct submission *entry, const struct solution *solution,
                    const struct first_failure *first) {
    const char *name = entry->original.name;
    int limit = submission_limits(solution->problem, entry->original.source.language, 0, 0).cpu_ms;
    enum verdict verdict = first_failure_verdict(first);
    if (entry->wanted == VERDICT_TLE && verdict != VERDICT_TLE && first->slowest_ms > limit) {
        entry->thin_margin = xformat("%s takes only %.0f ms, under %d times the limit", name,
                                     first->slowest_ms, SLOW_MARGIN);
    } else if (verdict != entry->wanted) {
        AUTO_FREE char *message = verdict == VERDICT_AC ? xstrdup("it passes every case")
                                                        : first_failure_message(first, solution);
        entry->wrong_verdict = xformat("%s gets %s, not %s: %s", name, verdict_id(verdict),
                                       verdict_id(entry->wanted), message);
    } else if (verdict == VERDICT_AC && first->slowest_ms * FAST_MARGIN > limit) {
        entry->thin_margin = xformat("%s takes %.0f ms, over 1/%d of the limit", name,
                                     first->slowest_ms, FAST_MARGIN);
    }
}

static bool try_entry(size_t index, void *context, struct error *error) {
    struct submissions *submissions = context;
    struct submission *entry = &submissions->entries[index];
    struct original *original = &entry->original;
    const struct suite *suite = submissions->verification->suite;
    const struct problem *problem = suite->problem;
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    AUTO_COMPILATION struct compilation build = {0};
    if (!problem_source(entry->path, &original->source, error)) {
        entry->wrong_verdict = xstrdup(error->message);
        return true;
    }
    if (!compile(&original->source, &options, &build, error))
        return false;
    if (!build.built) {
        entry->wrong_verdict = xformat("%s does not compile: %s", original->name, build.message);
        return true;
    }
    int time_ms = problem->limits.cpu_ms * (entry->wanted == VERDICT_TLE ? SLOW_MARGIN : 1);
    const struct solution solution = {
        .problem = problem,
        .program = &build.executable,
        .limits = submission_limits(problem, original->source.language, time_ms, 0)};
    AUTO_FIRST_FAILURE struct first_failure first = {0};
    if (!first_failure_find(suite, &solution, NULL, &first, error))
        return false;
    original->slowest_ms = first.slowest_ms;
    rule_on(entry, &solution, &first);
    if (entry->wanted == VERDICT_AC) {
        original->executable = build.executable;
        build.executable = (struct program){0};
    }
    if (submissions->verification->progress)
        submissions->verification->progress("solutions judged", ++submissions->done,
                                            submissions->count);
    return true;
}

bool check_submissions(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    AUTO(submissions_free) struct submissions submissions = {.verification = verification};
    add_submissions(&submissions, problem);
    if (!parallel_for(submissions.count, verification->judging.jobs, try_entry, &submissions,
                      error))
        return false;
    AUTO_STRINGS struct strings wrong = {0};
    AUTO_STRINGS struct strings thin = {0};
    find_strays(problem, &wrong);
    double slowest_ms = 0;
    size_t slow_count = 0;
    for (struct submission *entry = submissions.entries;
         entry < submissions.entries + submissions.count; entry++) {
        slow_count += entry->wanted == VERDICT_TLE && !entry->wrong_verdict && !entry->thin_margin;
        if (entry->thin_margin)
            strings_add(&thin, entry->thin_margin);
        if (entry->wrong_verdict) {
            strings_add(&wrong, entry->wrong_verdict);
        } else if (entry->wanted == VERDICT_AC) {
            slowest_ms = MAX(slowest_ms, entry->original.slowest_ms);
            *PUSH(verification->originals, verification->original_count) = entry->original;
            entry->original = (struct original){0};
        }
    }
    verification_record(verification, "submissions", &wrong,
                        "%zu judged against the verdict of their folder",
                        submissions.count - (problem->reference != NULL));
    verification_record(
        verification, "time", &thin,
        "limit %d ms; right solutions take up to %.0f ms; slow ones over %d ms: %zu",
        problem->limits.cpu_ms, slowest_ms, SLOW_MARGIN * problem->limits.cpu_ms, slow_count);
    return true;
}
