#include "problem/declared/search.h"

#include "value/codec.h"

enum {
    // The budgets. A reference that is slow to start, or to run, gets a part of each.
    TINY_TRIALS = 512,
    SMALL_TRIALS = 3072,
    MEDIUM_TRIALS = 768,
    CORNER_TRIALS = 48,
    CHEAP_CORNER_TRIALS = 2048,
    LARGE_DESIGNS = 20,
    ITEMS_A_SIZE = 4000000,

    EDGE_CASES = 12,
    SMALL_CASES = 24,
    MEDIUM_CASES = 12,
    LARGE_CASES = 18,
    MARK_CASES = 8, // at most, among the small ones
    MAX_THRIFT = 48,

    TINY_ITEMS = 4,
    SMALL_ITEMS = 14,
    MEDIUM_ITEMS = 80,
    GENERATIONS = 8,
    PARENTS = 12,
    TRIES_A_CHANGE = 6,
};

const char *const search_names[] = {"edge", "small", "medium", "large", NULL};
const size_t search_counts[] = {EDGE_CASES, SMALL_CASES, MEDIUM_CASES, LARGE_CASES};

// What a trial is chosen for.
enum goal {
    GOAL_RARE, // the kind of answer that has been taken least, with the least regular input
    GOAL_TIED, // the same, with one that makes the most of few values
    GOAL_ANY,  // the same, with any input
    GOAL_LARGEST,
    GOAL_LEAST,
    GOAL_VARIED,
};

static const enum goal goals[] = {GOAL_RARE, GOAL_LARGEST, GOAL_TIED, GOAL_ANY,  GOAL_VARIED,
                                  GOAL_TIED, GOAL_LEAST,   GOAL_RARE, GOAL_TIED, GOAL_ANY};

// The trials of one size.
struct pool {
    struct trials trials;
    struct draws room;
    bool is_costly;              // each trial may take as long as a case does
    size_t drawn[ANSWER_KINDS];  // how often each kind came by chance
    size_t chosen[ANSWER_KINDS]; // in the current round of choices
    size_t turn;
};

// Trials that some pool owns.
struct choice {
    struct trial **items;
    size_t count;
};

struct search {
    const struct problem *problem;
    const struct signature *signature;
    struct oracle oracle;
    struct random random;
    size_t thrift; // divides the budgets
    struct pool corners, tiny, small, medium, large;
    struct trials misses;
    struct choice found[SEARCH_LARGE + 1];
};

static void choice_free(struct choice *choice) {
    free(choice->items);
}

static void search_free(struct search *search) {
    oracle_close(&search->oracle);
    trials_free(&search->corners.trials);
    trials_free(&search->tiny.trials);
    trials_free(&search->small.trials);
    trials_free(&search->medium.trials);
    trials_free(&search->large.trials);
    trials_free(&search->misses);
    for (size_t i = 0; i < COUNT(search->found); i++)
        choice_free(&search->found[i]);
}

static bool has_budget(const struct search *search, const struct trials *trials) {
    return trials->items_used < ITEMS_A_SIZE / (search->thrift > 1 ? 2 : 1);
}

static bool ask(struct search *search, struct pool *pool, struct error *error) {
    return trials_ask(&search->oracle, &pool->trials, pool->is_costly, error);
}

// Asks about trials that no answer has steered, and so learns which kinds are rare.
static bool survey(struct search *search, struct pool *pool, struct error *error) {
    if (!ask(search, pool, error))
        return false;
    for (size_t i = 0; i < pool->trials.count; i++)
        pool->drawn[pool->trials.items[i]->answer.kind] += pool->trials.items[i]->is_answered;
    return true;
}

// Which values, and which runs of three, are among an input's first scalars. Each sets one bit.
struct texture {
    uint64_t values, runs, recent;
};

static void add_texture(const struct value *value, struct texture *texture) {
    for (size_t i = 0; i < MIN(value->count, MEDIUM_ITEMS); i++) {
        if (value->items) {
            add_texture(&value->items[i], texture);
            continue;
        }
        uint64_t bit = random_next(&(struct random){value->cells[i]}) % 64;
        texture->recent = (texture->recent * 64 + bit) % (1 << 18);
        texture->values |= UINT64_C(1) << bit;
        texture->runs |= UINT64_C(1) << random_next(&(struct random){texture->recent}) % 64;
    }
}

static int64_t input_merit(enum goal goal, const struct input *input) {
    if (goal == GOAL_ANY)
        return 0;
    struct texture texture = {0};
    size_t shortest = TINY_ITEMS;
    for (size_t i = 0; i < input->count; i++) {
        add_texture(&input->values[i], &texture);
        if (input->values[i].type->item)
            shortest = MIN(shortest, input->values[i].count);
    }
    int64_t values = __builtin_popcountll(texture.values);
    return 4 * (int64_t)shortest + __builtin_popcountll(texture.runs) +
           (goal == GOAL_TIED ? -3 * values : 3 * MIN(values, 6));
}

// Chance brings the commonest kind of answer anyway, so that is taken a third as often.
static int64_t kind_merit(const struct pool *pool, unsigned kind) {
    bool is_commonest = true;
    for (size_t i = 0; i < ANSWER_KINDS; i++)
        is_commonest &= pool->drawn[i] <= pool->drawn[kind];
    size_t turns = (pool->chosen[kind] + 1) * (is_commonest ? 3 : 1);
    return -(int64_t)(turns * SMALL_TRIALS + pool->drawn[kind]);
}

static int64_t merit(enum goal goal, const struct summary *answer, const int64_t kinds[]) {
    switch (goal) {
    case GOAL_LARGEST:
        return answer->magnitude;
    case GOAL_LEAST:
        return ~answer->magnitude;
    case GOAL_VARIED:
        return answer->variety ? answer->variety : kinds[answer->kind];
    default:
        return kinds[answer->kind];
    }
}

static void start_choosing(struct pool *pool) {
    memset(pool->chosen, 0, sizeof pool->chosen);
    pool->turn = 0;
    for (size_t i = 0; i < pool->trials.count; i++)
        pool->trials.items[i]->is_taken = false;
}

// The best trial for the next goal; NULL if none is left.
static struct trial *choose(struct search *search, struct pool *pool) {
    enum goal goal = goals[pool->turn++ % COUNT(goals)];
    int64_t kinds[ANSWER_KINDS], best_merit = 0, best_luck = 0;
    for (unsigned kind = 0; kind < ANSWER_KINDS; kind++)
        kinds[kind] = kind_merit(pool, kind);
    struct trial *best = NULL;
    for (size_t i = 0; i < pool->trials.count; i++) {
        struct trial *trial = pool->trials.items[i];
        int64_t own = merit(goal, &trial->answer, kinds);
        if (!trial->is_answered || trial->is_taken || (best && own < best_merit))
            continue;
        int64_t luck = random_below(&search->random, 1000);
        luck += 250 * input_merit(goal, &trial->input);
        if (!best || own > best_merit || luck > best_luck) {
            best = trial;
            best_merit = own;
            best_luck = luck;
        }
    }
    if (best) {
        best->is_taken = true;
        pool->chosen[best->answer.kind]++;
    }
    return best;
}

static struct choice choose_several(struct search *search, struct pool *pool, size_t count) {
    struct choice choice = {0};
    start_choosing(pool);
    for (struct trial *trial; choice.count < count && (trial = choose(search, pool));)
        *PUSH(choice.items, choice.count) = trial;
    return choice;
}

static void add_copy(struct pool *pool, const struct input *input) {
    AUTO_INPUT struct input copy = input_copy(input);
    trials_add(&pool->trials, &copy);
}

static void add_design(struct search *search, struct pool *pool, struct design design,
                       const struct draws *room) {
    AUTO_INPUT struct input input = {0};
    if (!has_budget(search, &pool->trials) ||
        !design_build(search->signature, &design, room, &input))
        return;
    struct trial *trial = trials_add(&pool->trials, &input);
    if (trial)
        trial->design = design;
}

static void add_designs(struct search *search, struct pool *pool, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_design(search, pool, (struct design){random_next(&search->random), i, NULL},
                   &pool->room);
}

static void add_draws(struct search *search, struct pool *pool, size_t items, size_t count) {
    for (size_t i = 0; i < count && has_budget(search, &pool->trials); i++) {
        AUTO_INPUT struct input input = {0};
        AUTO_INPUT struct input folded = {0};
        if (!draw_varied(search->signature, pool->room, items, &search->random, &input))
            continue;
        bool folds = i % 3 == 2 && input_vary(search->signature, &input, CHANGE_FOLD, &input,
                                              &pool->room, &search->random, &folded);
        trials_add(&pool->trials, folds ? &folded : &input);
    }
}

// If it can, one with the same kind of answer.
static const struct trial *draw_donor(struct search *search, const struct choice *donors,
                                      const struct trial *parent) {
    for (int tries = 4;; tries--) {
        const struct trial *donor =
            donors->items[random_below(&search->random, (int64_t)donors->count)];
        if (!tries || donor->answer.kind == parent->answer.kind)
            return donor;
    }
}

static bool breed(struct search *search, struct pool *pool, size_t count, struct error *error) {
    struct random *random = &search->random;
    // Short inputs keep bringing in what the parents have lost.
    AUTO(choice_free) struct choice shorts = choose_several(search, &search->tiny, 2 * PARENTS);
    for (int generation = 0; generation < GENERATIONS; generation++) {
        AUTO(choice_free) struct choice parents = choose_several(search, pool, PARENTS);
        for (size_t i = 0; parents.count && i < count / GENERATIONS; i++) {
            const struct trial *parent = parents.items[i % parents.count];
            const struct trial *donor = draw_donor(
                search, random_below(random, 2) && shorts.count ? &shorts : &parents, parent);
            enum change change = random_below(random, CHANGE_COUNT);
            AUTO_INPUT struct input child = {0};
            if (has_budget(search, &pool->trials) &&
                input_vary(search->signature, &parent->input, change, &donor->input, &pool->room,
                           random, &child))
                trials_add(&pool->trials, &child);
        }
        if (!ask(search, pool, error))
            return false;
    }
    return true;
}

// Each parameter is at an edge of its own, and all are short.
static bool explore_corners(struct search *search, struct error *error) {
    struct pool *pool = &search->corners;
    pool->room = draws_modest(search->signature, TINY_ITEMS);
    for (size_t i = 0; i < input_width(search->signature); i++) {
        const struct domain *domain = input_param(search->signature, i)->domain;
        if (!domain->size_power)
            pool->room.of[i].values = draw_whole(domain).values;
    }
    add_designs(search, pool, CORNER_TRIALS / MIN(search->thrift, 4));
    // The work may grow with a number, so it takes a few to see whether many can be had.
    bool are_cheap;
    if (!ask(search, pool, error) ||
        !trials_are_cheap(&search->oracle, &pool->trials, &are_cheap, error))
        return false;
    if (are_cheap && pool->trials.failures < SLOW_FAILURE)
        add_designs(search, pool, CHEAP_CORNER_TRIALS);
    return survey(search, pool, error);
}

static bool explore_small(struct search *search, struct error *error) {
    struct pool *tiny = &search->tiny, *small = &search->small;
    size_t few = TINY_TRIALS / search->thrift, many = SMALL_TRIALS / search->thrift;
    tiny->room = draws_modest(search->signature, TINY_ITEMS);
    small->room = draws_modest(search->signature, SMALL_ITEMS);
    add_draws(search, tiny, TINY_ITEMS, few * 3 / 4);
    add_draws(search, small, SMALL_ITEMS, many / 4);
    add_designs(search, small, many / 8);
    if (!survey(search, tiny, error) || !breed(search, tiny, few / 4, error) ||
        !survey(search, small, error))
        return false;
    // The samples show what chance may never find.
    for (size_t i = 0; i < MIN(search->problem->groups[0].case_count, PARENTS); i++)
        if (input_size(&search->problem->recipes[i].input) <= 2 * MEDIUM_ITEMS)
            add_copy(small, &search->problem->recipes[i].input);
    AUTO(choice_free) struct choice seeds = choose_several(search, tiny, PARENTS);
    for (size_t i = 0; i < seeds.count; i++)
        add_copy(small, &seeds.items[i]->input);
    return ask(search, small, error) && breed(search, small, many * 5 / 8, error);
}

static bool explore_medium(struct search *search, struct error *error) {
    struct pool *pool = &search->medium;
    pool->room = draws_modest(search->signature, MEDIUM_ITEMS);
    add_designs(search, pool, MEDIUM_TRIALS / 2 / search->thrift);
    if (!survey(search, pool, error))
        return false;
    AUTO(choice_free)
    struct choice models = choose_several(search, &search->small, PARENTS / MIN(search->thrift, 3));
    for (size_t i = 0; i < models.count * GROWTHS; i++)
        add_design(search, pool,
                   (struct design){.number = i, .model = &models.items[i / GROWTHS]->input},
                   &pool->room);
    return ask(search, pool, error);
}

static bool is_plain(const struct trial *trial) {
    return !trial->design.model && trial->design.number < PLAIN_DESIGNS;
}

// An answer that outgrows its input is approached from below, as far as it stays of a fair size.
static bool scale_up(struct search *search, const struct trial *pilot, struct error *error) {
    struct trials *trials = &search->large.trials;
    struct trial *smaller = NULL;
    bool outgrows = pilot->answer.size > 2 * (int64_t)input_size(&pilot->input) + 2;
    for (int64_t divisor = outgrows ? 8 : 1; divisor; divisor /= 2) {
        const struct draws room = draws_divided(search->signature, divisor);
        size_t index = trials->count;
        add_design(search, &search->large, pilot->design, &room);
        if (!ask(search, &search->large, error))
            return false;
        if (index == trials->count)
            continue;
        struct trial *trial = trials->items[index];
        if (smaller && trial->is_answered)
            smaller->is_answered = false;
        smaller = trial;
        if (!trial->is_answered || 4 * trial->answer.size > fair_answer_size(&trial->input))
            break;
    }
    return true;
}

// It comes before any breeding at the middle size, so that each trial there has a design.
static bool explore_large(struct search *search, struct error *error) {
    const struct trials *medium = &search->medium.trials;
    AUTO(choice_free)
    struct choice pilots =
        choose_several(search, &search->medium, LARGE_DESIGNS / MIN(search->thrift, 2));
    for (size_t i = 0; i < MAX(pilots.count, PLAIN_DESIGNS); i++) {
        const struct trial *plain = i < medium->count ? medium->items[i] : NULL;
        if (plain && is_plain(plain) && !scale_up(search, plain, error))
            return false;
        if (i < pilots.count && !is_plain(pilots.items[i]) &&
            !scale_up(search, pilots.items[i], error))
            return false;
    }
    memcpy(search->large.drawn, search->medium.drawn, sizeof search->large.drawn);
    return true;
}

// Sets `miss` to an input that is one small change away and has another answer, or to NULL. It
// prefers another kind of answer, then the change that `first` names, and then irregularity.
static bool find_near_miss(struct search *search, const struct pool *pool,
                           const struct trial *trial, size_t first, struct trial **miss,
                           struct error *error) {
    struct trials *misses = &search->misses;
    bool is_costly = pool->is_costly || search->oracle.slowness;
    size_t tries = is_costly || search->oracle.runs_alone ? 1 : TRIES_A_CHANGE * SMALL_CHANGES;
    size_t rounds = tries > 1 ? 1 : is_costly ? 3 : SMALL_CHANGES;
    *miss = NULL;
    for (size_t round = 0; round < rounds && !*miss; round++) {
        size_t start = misses->count, firsts = start;
        for (size_t i = 0; i < tries && has_budget(search, misses); i++) {
            AUTO_INPUT struct input input = {0};
            if (input_vary(search->signature, &trial->input,
                           (first + round + i / TRIES_A_CHANGE) % SMALL_CHANGES, &trial->input,
                           &pool->room, &search->random, &input))
                trials_add(misses, &input);
            firsts = i < TRIES_A_CHANGE ? misses->count : firsts;
        }
        if (!trials_ask(&search->oracle, misses, pool->is_costly, error))
            return false;
        int64_t best = INT64_MIN;
        for (size_t i = start; i < misses->count; i++) {
            struct trial *other = misses->items[i];
            int64_t own = (other->answer.kind != trial->answer.kind) * 10000 +
                          (i < firsts ? 1000 + input_merit(GOAL_RARE, &other->input) : 0);
            if (other->is_answered && other->answer.hash != trial->answer.hash && own > best) {
                *miss = other;
                best = own;
            }
        }
    }
    return true;
}

static bool keep(struct search *search, struct pool *pool, struct trial *trial,
                 struct choice *found, struct error *error) {
    if (!pool->is_costly && !trial_confirm(&search->oracle, &pool->trials, trial, error))
        return false;
    if (trial->is_answered)
        *PUSH(found->items, found->count) = trial;
    return true;
}

// Adds up to `count` of the pool's best, of which up to `misses` are near misses of the others.
static bool harvest(struct search *search, struct pool *pool, size_t count, size_t misses,
                    struct choice *found, struct error *error) {
    size_t end = found->count + count, missed = 0;
    start_choosing(pool);
    for (size_t i = 0; pool->is_costly && i < pool->trials.count && found->count < end; i++) {
        struct trial *trial = pool->trials.items[i];
        trial->is_taken = is_plain(trial);
        if (trial->is_taken && !keep(search, pool, trial, found, error))
            return false;
    }
    for (size_t i = 0; i < 2 * count && found->count < end; i++) {
        struct trial *trial = choose(search, pool), *miss = NULL;
        if (!trial)
            break;
        if (!keep(search, pool, trial, found, error))
            return false;
        if (!trial->is_answered || missed == misses || found->count == end)
            continue;
        // A swap keeps every count and sum, and so fools the most shortcuts.
        bool is_tied = goals[(pool->turn - 1) % COUNT(goals)] == GOAL_TIED;
        size_t change =
            is_tied || missed % 4 == 3 ? 1 + i % (SMALL_CHANGES - 1) : CHANGE_SWAP_NEIGHBOURS;
        // A pattern that is cut short still looks like one.
        if (trial->design.model && trial->design.number % GROWTHS == GROWTH_TILED)
            change = CHANGE_TRIM;
        if (!find_near_miss(search, pool, trial, change, &miss, error) ||
            (miss && !keep(search, pool, miss, found, error)))
            return false;
        missed += miss != NULL;
    }
    return true;
}

// Meets the marks of these trials, until `end` of them that had a new one are in `found`.
static bool gather_marks(const struct search *search, struct trial *const trials[], size_t count,
                         char *marks, size_t end, struct choice *found, struct error *error) {
    for (size_t at = 0, skipped; at < count && found->count < end; at++) {
        if (!trials_find_mark(&search->oracle, trials + at, count - at, marks, &skipped, error))
            return false;
        at += skipped;
        if (at < count)
            *PUSH(found->items, found->count) = trials[at];
    }
    return true;
}

// Trials that tell a mutant from the reference, where no find does, displace the last small finds.
static bool harvest_marks(struct search *search, struct error *error) {
    struct choice *small = &search->found[SEARCH_SMALL];
    size_t place = MIN(small->count, SMALL_CASES - MARK_CASES);
    size_t mark_count = search->oracle.probed.mark_count;
    AUTO_FREE char *marks = xformat("%0*d", (int)mark_count, 0);
    AUTO(choice_free) struct choice known = {0}, others = {0}, fresh = {0};
    if (!mark_count || search->oracle.slowness > 1)
        return true;
    for (enum search_size size = SEARCH_EDGE; size <= SEARCH_MEDIUM; size++)
        if (!gather_marks(search, search->found[size].items,
                          size == SEARCH_SMALL ? place : search->found[size].count, marks, SIZE_MAX,
                          &known, error))
            return false;
    const struct pool *pools[] = {&search->small, &search->medium, &search->tiny, &search->corners};
    for (size_t i = 0; i < COUNT(pools); i++)
        for (size_t j = 0; j < pools[i]->trials.count; j++)
            if (pools[i]->trials.items[j]->is_answered)
                *PUSH(others.items, others.count) = pools[i]->trials.items[j];
    if (!gather_marks(search, others.items, others.count, marks, MARK_CASES, &fresh, error))
        return false;
    size_t usual = small->count;
    for (size_t i = 0; i < fresh.count; i++)
        if (!keep(search, &search->small, fresh.items[i], small, error))
            return false;
    for (size_t i = SMALL_CASES; i < small->count; i++)
        small->items[usual - 1 - (i - SMALL_CASES)] = small->items[i];
    small->count = MIN(small->count, SMALL_CASES);
    return true;
}

static bool run_search(struct search *search, struct error *error) {
    struct choice *found = search->found;
    search->large.room = draws_whole(search->signature);
    search->large.is_costly = true;
    return explore_corners(search, error) && explore_small(search, error) &&
           explore_medium(search, error) && explore_large(search, error) &&
           breed(search, &search->medium, MEDIUM_TRIALS / 2 / search->thrift, error) &&
           harvest(search, &search->tiny, EDGE_CASES / 2, 2, &found[SEARCH_EDGE], error) &&
           harvest(search, &search->corners, EDGE_CASES / 2, 0, &found[SEARCH_EDGE], error) &&
           harvest(search, &search->small, SMALL_CASES, 9, &found[SEARCH_SMALL], error) &&
           harvest(search, &search->medium, MEDIUM_CASES, 4, &found[SEARCH_MEDIUM], error) &&
           harvest(search, &search->large, LARGE_CASES, 2, &found[SEARCH_LARGE], error) &&
           harvest_marks(search, error);
}

// Where too few were found, those of a smaller size stand in, and at last the first sample.
static const struct input *found_input(const struct search *search, enum search_size size,
                                       size_t index) {
    for (; size; size--) {
        if (index < search->found[size].count)
            return &search->found[size].items[index]->input;
        index -= search->found[size].count;
    }
    return &search->problem->recipes[0].input;
}

bool search_cases(struct case_maker *maker, const struct program *reference, struct error *error) {
    const struct problem *problem = maker->problem;
    bool is_wanted = false;
    for (size_t i = 0; i < problem->recipe_count; i++)
        is_wanted |= problem->recipes[i].search;
    if (!is_wanted)
        return true;
    AUTO(search_free)
    struct search search = {.problem = problem,
                            .signature = &problem->signature,
                            .random = random_stream(maker->seed, "search")};
    if (!oracle_open(problem, reference, &search.oracle, error))
        return false;
    // A process for each input, an interpreter and a slow start all make a trial dearer.
    search.thrift = (search.oracle.runs_alone ? 12 : 1) * (reference->folder ? 4 : 1);
    search.thrift = MIN(search.thrift << 3 * search.oracle.slowness, MAX_THRIFT);
    if (search.oracle.works && !run_search(&search, error))
        return false;
    maker->found = xcalloc(problem->case_count, sizeof *maker->found);
    size_t used[COUNT(search.found)] = {0};
    for (size_t i = 0; i < problem->case_count; i++) {
        enum search_size size = problem->recipes[problem->cases[i].recipe].search;
        if (!size)
            continue;
        AUTO_BUFFER struct buffer wire = {0};
        input_to_wire(found_input(&search, size, used[size]++), 0, &wire);
        if (!blob_store_add(&maker->store, blob_of_buffer(&wire), &maker->found[i], error))
            return false;
    }
    return true;
}
