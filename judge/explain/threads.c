#include "explain/explain.h"

#include <math.h>

#include "evaluate/rules.h"
#include "lang/inspect.h"
#include "runtime/wire.h"

enum {
    STEADY_RUNS = 8,
    RACE_RUNS = 3,
    DEADLOCK_RUNS = 12,
    PAUSES = 100,
    RUNS_MS = 3000,
};

#define PIPE_LESSON                                                                                \
    ". A pipe keeps its reader waiting while any process has its writing end open, and its "       \
    "writer once it is full. Close the unused ends in every process, the parent too, and start "   \
    "all the children before you wait for one"

static bool has_one_of(const struct source *source, const char *const parts[]) {
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        // The harness of unit tests has these words, but starts nothing.
        if (!file->text.length || starts_with(file->name, "judge_unit"))
            continue;
        for (const char *const *part = parts; *part; part++)
            if (strstr(buffer_string(&file->text), *part))
                return true;
    }
    return false;
}

// Whether the student's code or the teacher's has one of these, even as a part of a word.
static bool any_file_has(const struct source *source, const struct build_recipe *recipe,
                         const char *const parts[]) {
    return has_one_of(source, parts) ||
           has_one_of(recipe_provided(recipe, source->language), parts);
}

static bool may_start_threads(const struct source *source, const struct build_recipe *recipe) {
    return strings_contain(&recipe->flags, "-fopenmp") ||
           any_file_has(source, recipe, WORDS("thread", "thrd_", "async", "<future>"));
}

bool result_may_vary(const struct result *result, const struct source *source) {
    const struct problem *problem = result->suite->problem;
    const struct build_recipe *recipe = &problem->build;
    if (problem->repeat > 1)
        return true;
    if (!recipe->may.threads && !needs_tree(recipe->may))
        return false;
    // Criterion needs processes for its own sake, and runs one at a time.
    return !problem->unit || may_start_threads(source, recipe) ||
           any_file_has(source, recipe, WORDS("fork", "spawn", "popen", "clone(", "system("));
}

bool fails_steadily(const struct solution *solution, const struct failure *failure, bool *is_steady,
                    struct error *error) {
    struct budget budget = {.runs = INFINITY, .overtime_ms = RUNS_MS};
    struct behaviour first, again;
    if (!behaviour_of(solution->problem, &failure->judgement, &first, error))
        return false;
    *is_steady = true;
    for (int run = 0; *is_steady && run < STEADY_RUNS && !budget_is_spent(&budget); run++) {
        AUTO_JUDGEMENT struct judgement judgement = {0};
        if (!judge_case(solution, &failure->testcase, NULL, &judgement, error) ||
            !behaviour_of(solution->problem, &judgement, &again, error))
            return false;
        budget_spend(&budget, budget_cost(solution->program, &judgement.response.run.outcome, 0));
        *is_steady = behaviour_equal(first, again);
    }
    return true;
}

// If the host or the builder cannot make this build, the explanation just goes without it.
static bool build_quietly(const struct subject *subject, enum build_purpose purpose,
                          struct compilation *build) {
    struct error unused;
    return subject_build(subject, purpose, &(struct patch){0}, NULL, build, &unused) &&
           build->built;
}

// Takes `what`.
static void add_site(struct fault *fault, const struct source *source, const struct place *place,
                     char *what) {
    struct fault_site *site = PUSH(fault->sites, fault->site_count);
    *site = (struct fault_site){.place = {xstrdup(place->file), place->line},
                                .source = source_line_in(source, place->file, place->line)};
    site->what = what;
}

static struct fault fault_of_race(const struct race *race, const struct source *source) {
    AUTO_FREE char *detail =
        xformat("two threads use %s with no lock or join between them, and one of them writes, so "
                "the result is left to chance",
                race->memory);
    struct fault fault = fault_make(FAULT_DATA_RACE, detail);
    for (size_t i = 0; i < COUNT(race->accesses); i++) {
        const struct access *access = &race->accesses[i];
        if (access->place.file)
            add_site(&fault, source, &access->place,
                     xformat("%s thread %s here", i ? "another" : "one",
                             access->writes ? "writes" : "reads"));
    }
    return fault;
}

bool find_race(const struct subject *subject, const struct solution *student,
               const struct testcase *testcase, struct fault *fault, struct error *error) {
    const struct source *source = subject->code.source;
    const struct build_recipe *recipe = &student->problem->build;
    AUTO_COMPILATION struct compilation build = {0};
    if (races_refusal(recipe) || orders_threads_unseen(source, recipe) ||
        !may_start_threads(source, recipe) || !build_quietly(subject, BUILD_RACES, &build))
        return true;
    const struct solution solution = racing_solution(student, &build.executable);
    struct budget budget = {.runs = INFINITY, .overtime_ms = RUNS_MS};
    AUTO_RACE struct race race = {0};
    for (int run = 0; run < RACE_RUNS && !race.memory && !budget_is_spent(&budget); run++) {
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(&solution, testcase, NULL, &response, error))
            return false;
        budget_spend(&budget, budget_cost(solution.program, &response.run.outcome, 0));
        AUTO_FREE char *report = report_of(&response.run);
        if (!inspect_race(solution.program, source, report, &race, error))
            return false;
    }
    if (race.accesses[0].place.file)
        *fault = fault_of_race(&race, source);
    return true;
}

static char *count_waiting(size_t count, bool are_threads) {
    return count == 1 ? xformat("a %s waits", are_threads ? "thread" : "process")
                      : xformat("%zu %s wait", count, are_threads ? "threads" : "processes");
}

static struct fault fault_of_waits(const struct waits *waits, const struct subject *subject) {
    const struct source *source = subject->code.source;
    const struct build_recipe *recipe = &subject->result->suite->problem->build;
    bool are_threads = !recipe->may.processes || may_start_threads(source, recipe);
    AUTO_BUFFER struct buffer detail = {0};
    buffer_printf(&detail, "every %s waits for another, so none can go on",
                  are_threads ? "thread" : "process");
    if (waits->elsewhere) {
        AUTO_FREE char *others = count_waiting(waits->elsewhere, are_threads);
        buffer_printf(&detail, "; %s in code that is not yours", others);
    }
    const struct strings *needed = &subject->result->compilation.needed;
    if (strings_contain(needed, "pipe") || strings_contain(needed, "pipe2"))
        buffer_add(&detail, PIPE_LESSON);
    struct fault fault = fault_make(FAULT_DEADLOCK, detail.data);
    for (const struct wait *wait = waits->items; wait < waits->items + waits->count; wait++) {
        AUTO_FREE char *who = count_waiting(wait->threads, are_threads);
        add_site(&fault, source, &wait->place,
                 wait->call ? xformat("%s here, in %s", who, wait->call) : xformat("%s here", who));
    }
    return fault;
}

// A deadlock that is rare is brought about by pauses, which could also hide one, so the runs take
// turns.
bool find_waits(const struct subject *subject, const struct testcase *testcase, struct fault *fault,
                struct error *error) {
    AUTO_COMPILATION struct compilation build = {0};
    if (!build_quietly(subject, BUILD_WAITS, &build))
        return true;
    AUTO_PROGRAM_COPY struct program pausing =
        program_with_variables(&build.executable, WIRE_PAUSES_VARIABLE "=%d", PAUSES);
    const struct solution judged = result_solution(subject->result);
    struct budget budget = {.runs = INFINITY, .overtime_ms = RUNS_MS};
    for (int run = 0; run < DEADLOCK_RUNS && !budget_is_spent(&budget); run++) {
        const struct solution solution =
            sanitized_solution(&judged, run % 2 ? &pausing : &build.executable);
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(&solution, testcase, NULL, &response, error))
            return false;
        budget_spend(&budget, budget_cost(solution.program, &response.run.outcome, 0));
        if (response.run.outcome.ending != ENDED_DEADLOCK)
            continue;
        AUTO_FREE char *report = report_of(&response.run);
        AUTO_WAITS struct waits waits = {0};
        if (!inspect_waits(&build.executable, subject->code.source, report, &waits, error))
            return false;
        if (waits.count || waits.elsewhere)
            *fault = fault_of_waits(&waits, subject);
        break;
    }
    return true;
}
