// Mutation testing. The effort is bounded by a count of mutants, not by a clock, so a busy machine
// tries the same ones as an idle one.
#include <math.h>

#include "author/audit.h"

// In mutants of a C file; one of a C++ file takes far longer to compile.
enum {
    BUDGET = 330,
    CPP_COST = 15,
};

struct candidate {
    const struct parent *parent;
    struct mutation mutation;
    enum fate fate;
    json_t *details;
};

struct brood {
    const struct audit *audit;
    struct arena arena;
    struct candidate *candidates;
    size_t count, possible;
    atomic_size_t done;
};

static void brood_free(struct brood *brood) {
    for (size_t i = 0; i < brood->count; i++)
        json_decref(brood->candidates[i].details);
    free(brood->candidates);
    free(brood->arena.kills);
}

static json_t *locate(const struct parent *parent, const struct mutation *mutation) {
    AUTO_FREE char *from = xstrndup(parent->source.text.data + mutation->offset, mutation->length);
    AUTO_FREE char *line = source_line(&parent->source, mutation->line);
    return json_pack("{so si si so ss so}", "file", json_text(parent->name), "line", mutation->line,
                     "column", mutation_column(mutation), "from", json_text(from), "to",
                     mutation->replacement, "source", json_text(line + strspn(line, " \t")));
}

// Takes `wanted` of a parent's mutations, each as likely as any other.
static void sample(struct brood *brood, const struct parent *parent, const struct mutations *all,
                   size_t wanted) {
    struct random random = random_stream(brood->audit->suite->seed, parent->name);
    for (size_t i = 0; i < all->count; i++)
        if ((size_t)random_below(&random, (int64_t)(all->count - i)) < wanted) {
            const struct mutation *mutation = &all->items[i];
            *PUSH(brood->candidates, brood->count) =
                (struct candidate){parent, *mutation, .details = locate(parent, mutation)};
            wanted--;
        }
}

// The budget is dealt out like cards, so each parent gets an equal share unless it needs less.
static void choose(struct brood *brood) {
    const struct parent *parents = brood->audit->parents;
    size_t count = brood->audit->parent_count, left = BUDGET;
    AUTO_FREE struct mutations *all = xcalloc(count, sizeof *all);
    AUTO_FREE size_t *wanted = xcalloc(count, sizeof *wanted);
    for (size_t i = 0; i < count; i++)
        list_mutations(&parents[i].source, &all[i]);
    for (size_t turn = 0; turn < BUDGET; turn++)
        for (size_t i = 0; i < count; i++) {
            size_t cost = parents[i].source.language->id == LANGUAGE_C ? 1 : CPP_COST;
            if (turn % cost == 0 && wanted[i] < all[i].count && cost <= left) {
                wanted[i]++;
                left -= cost;
            }
        }
    for (size_t i = 0; i < count; i++) {
        sample(brood, &parents[i], &all[i], wanted[i]);
        brood->possible += all[i].count;
        free(all[i].items);
    }
}

static bool try_candidate(size_t index, void *context, struct error *error) {
    struct brood *brood = context;
    struct candidate *candidate = &brood->candidates[index];
    if (!mutant_try(&brood->arena, candidate->parent, &candidate->mutation, &candidate->fate,
                    candidate->details, error))
        return false;
    if (brood->audit->progress)
        brood->audit->progress("mutants tried", ++brood->done, brood->count);
    return true;
}

static json_t *with_fate(const struct brood *brood, enum fate fate) {
    json_t *list = json_array();
    for (size_t i = 0; i < brood->count; i++)
        if (brood->candidates[i].fate == fate)
            json_array_append(list, brood->candidates[i].details);
    return list;
}

static void record(const struct brood *brood) {
    size_t counts[FATE_COUNT] = {0};
    for (size_t i = 0; i < brood->count; i++)
        counts[brood->candidates[i].fate]++;
    size_t built = brood->count - counts[FATE_NOT_COMPILED];
    double share = built ? (double)counts[FATE_KILLED] / (double)built : 1;
    json_object_set_new(brood->audit->report, "mutants",
                        json_pack("{sI sI sI sI sf so so so}", "possible",
                                  (json_int_t)brood->possible, "tried", (json_int_t)brood->count,
                                  "compiled", (json_int_t)built, "killed",
                                  (json_int_t)counts[FATE_KILLED], "killed_share",
                                  round(share * 1000) / 1000, "holes", with_fate(brood, FATE_HOLE),
                                  "undefined", with_fate(brood, FATE_UNDEFINED), "not_told_apart",
                                  with_fate(brood, FATE_NOT_TOLD_APART)));
    AUTO_STRINGS struct strings faults = {0};
    if (counts[FATE_HOLE])
        strings_take(&faults,
                     xformat("wrong mutants that pass every case: %zu", counts[FATE_HOLE]));
    audit_record(
        brood->audit, "mutants", &faults,
        "tried %zu of %zu; the cases kill %zu of the %zu that compile (%.0f%%); holes: %zu",
        brood->count, brood->possible, counts[FATE_KILLED], built, 100 * share, counts[FATE_HOLE]);
}

bool check_mutants(struct audit *audit, struct error *error) {
    AUTO(brood_free)
    struct brood brood = {
        .audit = audit,
        .arena = {audit->suite, tutor_reference(audit->tutor),
                  xcalloc(audit->suite->problem->case_count, sizeof(atomic_size_t))}};
    choose(&brood);
    if (!parallel_for(brood.count, audit->jobs, try_candidate, &brood, error))
        return false;
    record(&brood);
    return true;
}
