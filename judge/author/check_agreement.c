// The right solutions beyond the suite. Shrinking and `judge stress` trust the reference on every
// input within the bounds, and a mutant says nothing of the cases if its parent is wrong too.
#include "author/audit.h"

struct debate {
    const struct audit *audit;
    char **faults; // for each parent, or NULL
};

static char *describe_fault(const char *name, const struct solver *solver,
                            const struct failure *failure) {
    json_auto_t *finding = json_object();
    hunt_describe(solver, failure, finding);
    AUTO_FREE char *input = hunt_spell_input(finding);
    return xformat("%s fails on %s: %s", name, input, json_get_string(finding, "message"));
}

// A duel passes over an input that the reference cannot answer, so those are sought here.
static bool find_silence(const struct hunt *hunt, struct failure *failure, struct error *error) {
    const struct solver *reference = &hunt->duel.reference;
    for (size_t round = 0; round < hunt->rounds; round++) {
        AUTO_BATCH struct batch batch = {0};
        int64_t answers[DUEL_BATCH];
        size_t answered;
        if (!bait_round(hunt->suite, round, hunt_round_size(&hunt->duel), &batch, error) ||
            !solver_ask_many(reference, batch.inputs, batch.count, NULL, answers, &answered, error))
            return false;
        if (answered == batch.count)
            continue;
        input_move(&failure->input, &batch.inputs[answered]);
        if (!solver_ask(reference, &failure->input, NULL, &failure->response, error))
            return false;
        if (!failure->response.answered) {
            failure->verdict = verdict_of(reference, &failure->response, 0);
            return true;
        }
        failure_free(failure);
    }
    return true;
}

static bool question(size_t index, void *context, struct error *error) {
    const struct debate *debate = context;
    const struct audit *audit = debate->audit;
    const struct problem *problem = audit->suite->problem;
    const struct parent *parent = &audit->parents[index];
    const struct solver solver = {problem, &parent->executable, problem->limits, 0};
    struct hunt hunt = {
        audit->suite, {solver, tutor_reference(audit->tutor), .jobs = 1}, .rounds = AUDIT_ROUNDS};
    AUTO_FAILURE struct failure failure = {0};
    if (parent->is_reference
            ? !find_silence(&hunt, &failure, error)
            : !hunt_run(&hunt, &failure, error) || !hunt_shrink(&hunt, &failure, error))
        return false;
    if (failure.verdict)
        debate->faults[index] = describe_fault(parent->name, &solver, &failure);
    return true;
}

bool check_agreement(struct audit *audit, struct error *error) {
    AUTO_FREE char **found = xcalloc(audit->parent_count, sizeof *found);
    struct debate debate = {audit, found};
    bool ran = parallel_for(audit->parent_count, audit->jobs, question, &debate, error);
    AUTO_STRINGS struct strings faults = {0};
    size_t kept = 0, count = audit->parent_count;
    for (size_t i = 0; i < count; i++) {
        if (found[i]) {
            strings_take(&faults, found[i]);
            parent_free(&audit->parents[i]);
        } else {
            audit->parents[kept++] = audit->parents[i];
        }
    }
    audit->parent_count = kept;
    audit_record(audit, "agreement", &faults, "%zu of %zu right solutions hold beyond the suite",
                 kept, count);
    return ran;
}
