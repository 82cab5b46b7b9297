// Mutation testing. The effort is bounded by a count of mutants, not by a clock, so a busy machine
// tries the same ones as an idle one.
#include <math.h>

#include "author/verify/verify.h"

// In mutants of a C file; one of a C++ file takes far longer to compile.
enum {
    BUDGET = 330,
    CPP_COST = 15,
};

// If the cases notice none of this many changes, they check nothing.
#define TELLING_MUTANTS 5

struct mutant {
    const struct original *original;
    struct mutation mutation;
    enum mutant_outcome outcome;
    json_t *details;
};

struct mutants {
    const struct verification *verification;
    struct mutation_run mutation_run;
    struct mutant *items;
    size_t count, possible;
    atomic_size_t done;
};

static void mutants_free(struct mutants *mutants) {
    for (size_t i = 0; i < mutants->count; i++)
        json_decref(mutants->items[i].details);
    free(mutants->items);
    free(mutants->mutation_run.kills);
}

static json_t *locate(const struct original *original, const struct mutation *mutation) {
    AUTO_FREE char *from =
        xstrndup(original->source.text.data + mutation->offset, mutation->length);
    AUTO_FREE char *line = source_line(&original->source, mutation->line);
    return json_pack("{so si si so ss so}", "file", string_to_json(original->file), "line",
                     mutation->line, "column", mutation_column(mutation), "from",
                     string_to_json(from), "to", mutation->replacement, "source",
                     string_to_json(line + strspn(line, " \t")));
}

// Takes `wanted` of an original's mutations, each as likely as any other.
static void sample(struct mutants *mutants, const struct original *original,
                   const struct mutations *all, size_t wanted) {
    struct random random = random_stream(mutants->verification->suite->seed, original->name);
    for (size_t i = 0; i < all->count; i++)
        if ((size_t)random_below(&random, (int64_t)(all->count - i)) < wanted) {
            const struct mutation *mutation = &all->items[i];
            *PUSH(mutants->items, mutants->count) =
                (struct mutant){original, *mutation, .details = locate(original, mutation)};
            wanted--;
        }
}

// The budget is dealt out like cards, so each original gets an equal share unless it needs less.
static void choose(struct mutants *mutants) {
    const struct original *originals = mutants->verification->originals;
    size_t count = mutants->verification->original_count, left = BUDGET;
    AUTO_FREE struct mutations *all = xcalloc(count, sizeof *all);
    AUTO_FREE size_t *wanted = xcalloc(count, sizeof *wanted);
    for (size_t i = 0; i < count; i++)
        list_mutations(&originals[i].source, &all[i]);
    for (size_t turn = 0; turn < BUDGET; turn++)
        for (size_t i = 0; i < count; i++) {
            size_t cost = originals[i].source.language->id == LANGUAGE_C ? 1 : CPP_COST;
            if (turn % cost == 0 && wanted[i] < all[i].count && cost <= left) {
                wanted[i]++;
                left -= cost;
            }
        }
    for (size_t i = 0; i < count; i++) {
        sample(mutants, &originals[i], &all[i], wanted[i]);
        mutants->possible += all[i].count;
        free(all[i].items);
    }
}

static bool try_mutant(size_t index, void *context, struct error *error) {
    struct mutants *mutants = context;
    struct mutant *mutant = &mutants->items[index];
    if (!mutant_try(&mutants->mutation_run, mutant->original, &mutant->mutation, &mutant->outcome,
                    mutant->details, error))
        return false;
    if (mutants->verification->progress)
        mutants->verification->progress("mutants tried", ++mutants->done, mutants->count);
    return true;
}

static json_t *with_outcome(const struct mutants *mutants, enum mutant_outcome outcome) {
    json_t *list = json_array();
    for (size_t i = 0; i < mutants->count; i++)
        if (mutants->items[i].outcome == outcome)
            json_array_append(list, mutants->items[i].details);
    return list;
}

static void record(const struct mutants *mutants) {
    size_t counts[MUTANT_OUTCOME_COUNT] = {0};
    for (size_t i = 0; i < mutants->count; i++)
        counts[mutants->items[i].outcome]++;
    size_t built = mutants->count - counts[MUTANT_NOT_COMPILED];
    double share = built ? (double)counts[MUTANT_KILLED] / (double)built : 1;
    json_object_set_new(
        mutants->verification->report, "mutants",
        json_pack("{sI sI sI sI sf so so so}", "possible", (json_int_t)mutants->possible, "tried",
                  (json_int_t)mutants->count, "compiled", (json_int_t)built, "killed",
                  (json_int_t)counts[MUTANT_KILLED], "killed_share", round(share * 1000) / 1000,
                  "holes", with_outcome(mutants, MUTANT_HOLE), "undefined",
                  with_outcome(mutants, MUTANT_UNDEFINED), "not_told_apart",
                  with_outcome(mutants, MUTANT_NOT_TOLD_APART)));
    bool was_searched = problem_makes_cases(mutants->verification->suite->problem);
    put(json_object_get(mutants->verification->report, "mutants"), "searched",
        json_boolean(was_searched));
    AUTO_STRINGS struct strings faults = {0};
    if (counts[MUTANT_HOLE])
        strings_take(&faults,
                     xformat("wrong mutants that pass every case: %zu", counts[MUTANT_HOLE]));
    if (built >= TELLING_MUTANTS && !counts[MUTANT_KILLED])
        strings_take(&faults, xformat("the cases notice none of %zu mutants", built));
    if (!built) {
        verification_record(mutants->verification, "mutants", &faults,
                            "the right solutions offer no mutant that compiles");
        return;
    }
    verification_record(
        mutants->verification, "mutants", &faults,
        "tried %zu of %zu; the cases kill %zu of the %zu that compile (%.0f%%); %s: %zu",
        mutants->count, mutants->possible, counts[MUTANT_KILLED], built, 100 * share,
        was_searched ? "holes" : "survivors",
        counts[was_searched ? MUTANT_HOLE : MUTANT_NOT_TOLD_APART]);
}

bool check_mutants(struct verification *verification, struct error *error) {
    if (!verification->original_count && !verification->suite->problem->reference)
        return true;
    if (recipe_uses_make(&verification->suite->problem->build)) {
        verification_record(verification, "mutants", &(struct strings){0},
                            "not tried, since make builds the solutions");
        return true;
    }
    AUTO(mutants_free)
    struct mutants mutants = {
        .verification = verification,
        .mutation_run = {
            .suite = verification->suite,
            .reference = explain_reference(verification->explain_context),
            .kills = xcalloc(verification->suite->problem->case_count, sizeof(atomic_size_t))}};
    choose(&mutants);
    if (!parallel_for(mutants.count, verification->judging.jobs, try_mutant, &mutants, error))
        return false;
    record(&mutants);
    return true;
}
