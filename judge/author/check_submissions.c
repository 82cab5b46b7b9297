// The solutions that come with a problem: their verdicts, and their distance from the time limit.
#include "author/audit.h"
#include "author/trial.h"
#include "base/files.h"

enum {
    // A right solution must pass on a machine this many times slower,
    FAST_MARGIN = 4,
    // and a slow one must fail on a machine this many times faster.
    SLOW_MARGIN = 2,
};

// The slow ones go first, so that no thread is left with one at the end.
static const struct folder {
    const char *name;
    enum verdict verdict;
} folders[] = {
    {"time_limit_exceeded", VERDICT_TLE},   {"accepted", VERDICT_AC},
    {"wrong_answer", VERDICT_WA},           {"run_time_error", VERDICT_RTE},
    {"memory_limit_exceeded", VERDICT_MLE}, {"output_limit_exceeded", VERDICT_OLE},
};

struct entry {
    char *path;
    enum verdict wanted;
    struct parent solution;
    char *wrong_verdict, *thin_margin; // the faults, if any
};

struct roll {
    const struct audit *audit;
    struct entry *entries;
    size_t count;
    atomic_size_t done;
};

static void roll_free(struct roll *roll) {
    for (struct entry *entry = roll->entries; entry < roll->entries + roll->count; entry++) {
        free(entry->path);
        parent_free(&entry->solution);
        free(entry->wrong_verdict);
        free(entry->thin_margin);
    }
    free(roll->entries);
}

static void enrol(struct roll *roll, const char *path, const char *folder, enum verdict wanted) {
    struct entry *entry = PUSH(roll->entries, roll->count);
    entry->path = xstrdup(path);
    entry->wanted = wanted;
    entry->solution.is_reference = !folder;
    entry->solution.name = folder ? path_join(folder, path_name(path)) : xstrdup(path_name(path));
}

static void enrol_all(struct roll *roll, const struct problem *problem) {
    enrol(roll, problem->reference, NULL, VERDICT_AC);
    for (const struct folder *folder = folders; folder < folders + COUNT(folders); folder++) {
        AUTO_STRINGS struct strings paths = {0};
        list_submissions(problem, folder->name, &paths);
        for (size_t i = 0; i < paths.count; i++)
            enrol(roll, paths.items[i], folder->name, folder->verdict);
    }
}

static void find_unjudged(const struct problem *problem, const char *folder,
                          struct strings *faults) {
    AUTO_FREE char *place = xformat("%s/submissions/%s", problem->folder, folder);
    AUTO_STRINGS struct strings names = {0};
    list_folder(place, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (name[0] != '.' && !language_of(name) && !ends_with(name, ".md"))
            strings_take(faults, xformat("submissions/%s/%s is not a C or C++ file", folder, name));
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
        for (size_t j = 0; j < COUNT(folders); j++)
            in_order |= equal(name, folders[j].name);
        if (!in_order)
            strings_take(faults, xformat("submissions/%s is not the folder of a verdict, such as "
                                         "accepted or wrong_answer",
                                         name));
    }
    for (size_t i = 0; i < COUNT(folders); i++)
        find_unjudged(problem, folders[i].name, faults);
}

static void rule_on(struct entry *entry, const struct solver *solver, const struct trial *trial) {
    const char *name = entry->solution.name;
    int limit = solver->problem->limits.cpu_ms;
    enum verdict verdict = trial_verdict(trial);
    if (entry->wanted == VERDICT_TLE && verdict != VERDICT_TLE && trial->slowest_ms > limit) {
        entry->thin_margin = xformat("%s takes only %.0f ms, under %d times the limit", name,
                                     trial->slowest_ms, SLOW_MARGIN);
    } else if (verdict != entry->wanted) {
        AUTO_FREE char *message =
            verdict == VERDICT_AC ? xstrdup("it passes every case") : trial_message(trial, solver);
        entry->wrong_verdict = xformat("%s gets %s, not %s: %s", name, verdict_id(verdict),
                                       verdict_id(entry->wanted), message);
    } else if (verdict == VERDICT_AC && trial->slowest_ms * FAST_MARGIN > limit) {
        entry->thin_margin = xformat("%s takes %.0f ms, over 1/%d of the limit", name,
                                     trial->slowest_ms, FAST_MARGIN);
    }
}

static bool try_entry(size_t index, void *context, struct error *error) {
    struct roll *roll = context;
    struct entry *entry = &roll->entries[index];
    struct parent *solution = &entry->solution;
    const struct suite *suite = roll->audit->suite;
    const struct problem *problem = suite->problem;
    const struct compile_options options = {.interface = &problem->interface};
    AUTO_COMPILATION struct compilation build = {0};
    if (!source_read(entry->path, &solution->source, error) ||
        !compile(&solution->source, &options, &build, error))
        return false;
    if (!build.built) {
        entry->wrong_verdict = xformat("%s does not compile: %s", solution->name, build.message);
        return true;
    }
    int time_ms = problem->limits.cpu_ms * (entry->wanted == VERDICT_TLE ? SLOW_MARGIN : 1);
    const struct solver solver = {problem, &build.executable, problem_limits(problem, time_ms, 0),
                                  0};
    AUTO_TRIAL struct trial trial = {0};
    if (!trial_run(suite, &solver, NULL, &trial, error))
        return false;
    solution->slowest_ms = trial.slowest_ms;
    rule_on(entry, &solver, &trial);
    if (entry->wanted == VERDICT_AC) {
        solution->executable = build.executable;
        build.executable = (struct executable){0};
    }
    if (roll->audit->progress)
        roll->audit->progress("solutions judged", ++roll->done, roll->count);
    return true;
}

bool check_submissions(struct audit *audit, struct error *error) {
    const struct problem *problem = audit->suite->problem;
    AUTO(roll_free) struct roll roll = {.audit = audit};
    enrol_all(&roll, problem);
    if (!parallel_for(roll.count, audit->jobs, try_entry, &roll, error))
        return false;
    AUTO_STRINGS struct strings wrong = {0};
    AUTO_STRINGS struct strings thin = {0};
    find_strays(problem, &wrong);
    double slowest_ms = 0;
    size_t slow_count = 0;
    for (struct entry *entry = roll.entries; entry < roll.entries + roll.count; entry++) {
        slow_count += entry->wanted == VERDICT_TLE && !entry->wrong_verdict && !entry->thin_margin;
        if (entry->thin_margin)
            strings_add(&thin, entry->thin_margin);
        if (entry->wrong_verdict) {
            strings_add(&wrong, entry->wrong_verdict);
        } else if (entry->wanted == VERDICT_AC) {
            slowest_ms = MAX(slowest_ms, entry->solution.slowest_ms);
            *PUSH(audit->parents, audit->parent_count) = entry->solution;
            entry->solution = (struct parent){0};
        }
    }
    audit_record(audit, "submissions", &wrong, "%zu judged against the verdict of their folder",
                 roll.count - 1);
    audit_record(audit, "time", &thin,
                 "limit %d ms; right solutions take up to %.0f ms; slow ones over %d ms: %zu",
                 problem->limits.cpu_ms, slowest_ms, SLOW_MARGIN * problem->limits.cpu_ms,
                 slow_count);
    return true;
}
