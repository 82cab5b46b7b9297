#include "grading/matching/matching.h"

#include "report/report.h"

// A student who hands in more programs than this is not worth a build for each pair.
#define MAX_TRIALS_A_PROBLEM 12

struct trials {
    const struct inventory *inventory;
    const struct sample_runner *runner;
    size_t left;
};

struct passes {
    problem_set all, some;
};

struct judge_options sample_options(const struct judge_options *judging) {
    return (struct judge_options){.seed = judging->seed,
                                  .jobs = 1,
                                  .form = judging->form,
                                  .time_limit_ms = judging->time_limit_ms,
                                  .memory_limit_mib = judging->memory_limit_mib,
                                  .all = true,
                                  .no_explain = true,
                                  .samples_only = true};
}

enum sample_result sample_result_of(const json_t *report) {
    const json_t *cases = json_object_get(report, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (verdict_in(json_array_get(cases, i)) == VERDICT_AC)
            return verdict_in(report) == VERDICT_AC ? PASSES_ALL : PASSES_SOME;
    return PASSES_NONE;
}

static bool is_single(problem_set set) {
    return set && !(set & (set - 1));
}

// Whether it could be the whole answer to the problem, without defining a function for it.
static bool could_answer(const struct inventory *inventory, const struct candidate *candidate,
                         size_t problem) {
    if (!(candidate->taken_by & PROBLEM_BIT(problem)) || candidate->is_test ||
        recipe_uses_make(&inventory->class->assignment->parts[problem].problem.build))
        return false;
    return candidate->has_main != inventory->class->assignment->parts[problem].has_driver;
}

static bool try_samples(struct trials *trials, const struct candidate *candidate,
                        problem_set problems, struct passes *passes, struct error *error) {
    const struct inventory *inventory = trials->inventory;
    for (size_t i = 0; i < inventory->class->assignment->count && trials->left; i++) {
        if (!(problems & PROBLEM_BIT(i)) || !could_answer(inventory, candidate, i))
            continue;
        trials->left--;
        AUTO_SELECTION struct selection selection = selection_around(inventory, candidate, i);
        AUTO_SOURCE struct source source = {0};
        enum sample_result result;
        if (!submission_prepare(inventory->class, &selection, &source, error) ||
            !trials->runner->run(trials->runner->context, i, &source, &result, error))
            return false;
        passes->all |= result == PASSES_ALL ? PROBLEM_BIT(i) : 0;
        passes->some |= result != PASSES_NONE ? PROBLEM_BIT(i) : 0;
    }
    return true;
}

static problem_set narrow(problem_set set, problem_set hint) {
    return set & hint ? set & hint : set;
}

static bool claim_by_samples(struct trials *trials, struct candidate *candidate,
                             struct error *error) {
    // Its name is usually right, and then no other problem needs to be tried.
    problem_set named = candidate->named_for;
    problem_set likely = named ? named : candidate->numbered_for;
    struct passes passes = {0};
    if (!try_samples(trials, candidate, likely, &passes, error))
        return false;
    if (!passes.all && !try_samples(trials, candidate, ~likely, &passes, error))
        return false;
    if (passes.all)
        candidate->claims = passes.all;
    else if (candidate->attempts && !candidate->is_helper &&
             (!candidate->has_main ||
              (candidate->is_program && !candidate->source.language->starts_at_main)))
        candidate->claims = narrow(candidate->attempts, named);
    else if (named)
        candidate->claims = narrow(named, passes.some);
    else
        candidate->claims = narrow(passes.some, candidate->numbered_for);
    candidate->is_program |= passes.all && candidate->has_main;
    return true;
}

static bool is_settled(const struct candidate *candidate) {
    return candidate->picked_for || candidate->listed_for || candidate->defines;
}

// The lists decide, but a program that answers another problem than its name says is worth a look.
static bool check_listed(struct trials *trials, struct candidate *candidate, struct error *error) {
    struct passes passes = {0};
    if (!candidate->listed_for || !candidate->is_program || candidate->picked_for)
        return true;
    if (!try_samples(trials, candidate, candidate->listed_for, &passes, error))
        return false;
    if (!passes.some && !try_samples(trials, candidate, ~candidate->listed_for, &passes, error))
        return false;
    candidate->passes = passes.all;
    return true;
}

static problem_set find_unanswered(const struct inventory *inventory) {
    problem_set unanswered = all_problems(inventory->class);
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *candidate = &inventory->items[i];
        if (is_settled(candidate) || (is_single(candidate->claims) && !candidate->is_test))
            unanswered &= ~candidate->claims;
    }
    return unanswered;
}

// A program that nothing places takes the problem that is left, or the one that it is numbered for.
// Returns whether any did.
static bool claim_what_is_left(struct inventory *inventory) {
    problem_set unanswered = find_unanswered(inventory);
    bool changed = false;
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        if (is_settled(candidate) || is_single(candidate->claims) || candidate->is_helper ||
            candidate->is_test)
            continue;
        problem_set options =
            (candidate->claims ? candidate->claims : candidate->taken_by) & unanswered;
        candidate->is_spare = candidate->has_main && !options && !candidate->claims;
        // What reads no input may be a scratch file, unless it is numbered.
        options = candidate->is_program ? narrow(options, candidate->numbered_for)
                                        : options & candidate->numbered_for;
        if (is_single(options)) {
            candidate->claims = options;
            changed = true;
        }
    }
    return changed;
}

// Beside a file that attempts the function, a main that reads no input and passes no sample only
// tries that file out.
static bool find_tryouts(struct trials *trials, struct inventory *inventory, struct error *error) {
    bool is_attempted = false;
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *candidate = &inventory->items[i];
        if (source_reads_input(&candidate->source))
            return true;
        is_attempted |= candidate->attempts && !candidate->has_main;
    }
    for (size_t i = 0; is_attempted && trials->left && i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        if (!candidate->has_main || !candidate->source.language->starts_at_main)
            continue;
        struct passes passes = {0};
        candidate->is_test = false;
        if (!try_samples(trials, candidate, PROBLEM_BIT(0), &passes, error))
            return false;
        candidate->is_spare = !passes.some;
    }
    return true;
}

// With one problem, every file is for it. But a main that reads no input and passes no sample,
// beside one that does pass some, is the student's own test.
static bool find_test_programs(struct trials *trials, struct inventory *inventory,
                               struct error *error) {
    size_t mains = 0, readers = 0;
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *candidate = &inventory->items[i];
        if (candidate->defines)
            return true;
        mains += candidate->has_main;
        readers += candidate->is_program;
    }
    if (readers == mains || inventory->class->assignment->parts[0].has_driver)
        return true;
    if (mains == 1)
        return find_tryouts(trials, inventory, error);
    struct passes passes[MAX_SOURCE_FILES] = {0};
    bool any_passes = false;
    for (size_t i = 0; i < inventory->count; i++) {
        if (!try_samples(trials, &inventory->items[i], PROBLEM_BIT(0), &passes[i], error))
            return false;
        any_passes |= passes[i].some != 0;
    }
    for (size_t i = 0; any_passes && trials->left && i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        candidate->is_spare = candidate->has_main && !candidate->is_program && !passes[i].some;
    }
    return true;
}

static problem_set settled_claims(struct candidate *candidate) {
    // A file that defines another problem's function was given the wrong name.
    if (candidate->defines && !(candidate->defines & candidate->listed_for))
        candidate->listed_for = 0;
    candidate->listed_for &= candidate->taken_by;
    if (candidate->picked_for)
        return candidate->picked_for | candidate->defines;
    return candidate->listed_for | candidate->defines;
}

bool find_claims(struct inventory *inventory, const struct sample_runner *runner,
                 struct error *error) {
    size_t problem_count = inventory->class->assignment->count;
    problem_set listed = 0;
    for (size_t i = 0; i < inventory->count; i++)
        inventory->items[i].claims = settled_claims(&inventory->items[i]);
    for (size_t i = 0; i < inventory->count; i++)
        listed |= inventory->items[i].listed_for | inventory->items[i].picked_for;
    struct trials trials = {
        .inventory = inventory, .runner = runner, .left = MAX_TRIALS_A_PROBLEM * problem_count};
    for (size_t i = 0; problem_count > 1 && i < inventory->count; i++)
        if (!check_listed(&trials, &inventory->items[i], error))
            return false;
    if (listed == all_problems(inventory->class))
        return true;
    if (problem_count == 1)
        return find_test_programs(&trials, inventory, error);
    for (size_t i = 0; i < inventory->count; i++)
        if (!is_settled(&inventory->items[i]) &&
            !claim_by_samples(&trials, &inventory->items[i], error))
            return false;
    while (trials.left && claim_what_is_left(inventory))
        continue;
    return true;
}
