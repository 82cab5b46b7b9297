#include "grading/similarity/similarity.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// A class with more windows than this is indexed in parts, so that memory does not grow with it.
#define MAX_WINDOWS (1 << 20)
#define BUCKET_BITS 18

// Two windows with one hash only loosen the bound.
struct window {
    uint32_t hash, program;
};

// The distinct windows of some programs, in order.
struct index {
    size_t end; // the program after the last of them
    struct window *windows;
    uint32_t *buckets; // for the top bits of a hash, the first window that may have it
};

// What one program has in common with another.
struct overlap {
    uint32_t tokens, end; // `end` is where the last shared window ends
};

struct candidate_search {
    char *const *programs;
    const bool *sides;
    int min_percent;
    size_t limit;
    struct overlap *overlaps; // for each program; all are {0} between two look-ups
    uint32_t *touched;
    struct likeness *pairs;
    size_t pair_count;
    bool is_full; // pairs were dropped, so a new one must come before number `limit` - 1
};

int likeness_compare(const void *left, const void *right) {
    const struct likeness *a = left, *b = right;
    if (a->percent != b->percent)
        return b->percent - a->percent;
    return a->a != b->a ? (int)b->a - (int)a->a : (int)a->b - (int)b->b;
}

static uint32_t hash_window(const char *tokens) {
    return (uint32_t)XXH3_64bits(tokens, SIM_RUN_TOKENS);
}

static size_t bucket_of(uint32_t hash) {
    return hash >> (32 - BUCKET_BITS);
}

// Of one hash, the latest program first.
static int compare_windows(const void *left, const void *right) {
    const struct window *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (int)b->program - (int)a->program;
}

static struct index index_make(char *const programs[], size_t first, size_t count) {
    struct index index = {.end = first};
    size_t length = 0, distinct = 0;
    for (; index.end < count && length < MAX_WINDOWS; index.end++) {
        const char *tokens = programs[index.end];
        for (size_t at = 0, size = strlen(tokens); at + SIM_RUN_TOKENS <= size; at++)
            *PUSH(index.windows, length) =
                (struct window){.hash = hash_window(tokens + at), .program = (uint32_t)index.end};
    }
    if (length)
        qsort(index.windows, length, sizeof *index.windows, compare_windows);
    index.buckets = xcalloc((1 << BUCKET_BITS) + 1, sizeof *index.buckets);
    for (size_t i = 0; i < length; i++) {
        if (distinct && compare_windows(&index.windows[distinct - 1], &index.windows[i]) == 0)
            continue;
        index.windows[distinct++] = index.windows[i];
        index.buckets[bucket_of(index.windows[i].hash) + 1]++;
    }
    for (size_t i = 0; i < 1 << BUCKET_BITS; i++)
        index.buckets[i + 1] += index.buckets[i];
    return index;
}

static void keep_best(struct candidate_search *search) {
    if (search->pair_count)
        qsort(search->pairs, search->pair_count, sizeof *search->pairs, likeness_compare);
    search->pair_count = MIN(search->pair_count, search->limit);
}

static void offer(struct candidate_search *search, struct likeness pair) {
    if (pair.percent < search->min_percent ||
        (search->sides && search->sides[pair.a] == search->sides[pair.b]) ||
        (search->is_full && likeness_compare(&pair, &search->pairs[search->limit - 1]) > 0))
        return;
    *PUSH(search->pairs, search->pair_count) = pair;
    if (search->pair_count == 2 * search->limit) {
        keep_best(search);
        search->is_full = true;
    }
}

// Offers the pairs of one program with the later ones in the index.
static void look_up(struct candidate_search *search, const struct index *index, size_t program) {
    const char *tokens = search->programs[program];
    size_t size = strlen(tokens), touched = 0;
    for (uint32_t end = SIM_RUN_TOKENS; end <= size; end++) {
        uint32_t hash = hash_window(tokens + end - SIM_RUN_TOKENS);
        const uint32_t *bucket = &index->buckets[bucket_of(hash)];
        for (uint32_t i = bucket[0], last = bucket[1]; i < last; i++) {
            const struct window window = index->windows[i];
            if (window.hash < hash)
                continue;
            if (window.hash > hash || window.program <= program)
                break;
            struct overlap *overlap = &search->overlaps[window.program];
            if (!overlap->end)
                search->touched[touched++] = window.program;
            overlap->tokens += MIN(end - overlap->end, SIM_RUN_TOKENS);
            overlap->end = end;
        }
    }
    for (size_t i = 0; i < touched; i++) {
        struct overlap *overlap = &search->overlaps[search->touched[i]];
        int percent = (int)((100 * (size_t)overlap->tokens + size - 1) / size);
        offer(search, (struct likeness){.a = program, .b = search->touched[i], .percent = percent});
        *overlap = (struct overlap){0};
    }
}

size_t candidates_find(char *const programs[], const bool *sides, size_t count, int min_percent,
                       size_t limit, struct likeness **pairs) {
    struct candidate_search search = {.programs = programs,
                                      .sides = sides,
                                      .min_percent = min_percent,
                                      .limit = limit,
                                      .overlaps = xcalloc(count + 1, sizeof *search.overlaps),
                                      .touched = xcalloc(count + 1, sizeof *search.touched)};
    for (size_t first = 0; first < count;) {
        const struct index index = index_make(programs, first, count);
        for (size_t program = 0; program < index.end; program++)
            look_up(&search, &index, program);
        first = index.end;
        free(index.windows);
        free(index.buckets);
    }
    keep_best(&search);
    free(search.overlaps);
    free(search.touched);
    *pairs = search.pairs;
    return search.pair_count;
}
