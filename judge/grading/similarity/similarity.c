#include "grading/similarity/similarity.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/version.h"
#include "lang/make/make.h"
#include "report/clusters.h"

#define MIN_TOKENS 35    // shorter programs are alike by necessity
#define MAX_TOKENS 10000 // sim_c's time grows faster than the length
#define MIN_PERCENT 50
#define MAX_PAIRS 10000
#define MAX_CANDIDATES (2 * MAX_PAIRS)
#define MAX_CROWD 30
#define MAX_PAIRS_SHOWN 10

struct work {
    const char *id;
    char *team;     // the group that handed it in, or ""
    bool is_known;  // it is no student's
    bool has_match; // among those
    struct buffer tokens;
    char *joined; // the tokens of its own, without their lines
    size_t file;  // its number for sim_c; 0 if its tokens, as they now are, have not been put
};

struct work_pair {
    struct work *a, *b;
    int percent;
};

// The comparison of all work on one problem.
struct likeness_search {
    struct sim sim;
    bool is_against; // each pair is of a student and a known work
    size_t file_count;
    struct work *works;
    size_t count;
    struct strings too_long; // the students of whose programs only the start is compared
    size_t *starts;          // once the works are sorted, where each run of equal ones starts
    size_t distinct_count;
    struct work_pair *pairs;
    size_t pair_count;
};

static void comparison_free(struct likeness_search *comparison) {
    for (size_t i = 0; i < comparison->count; i++) {
        free(comparison->works[i].team);
        buffer_free(&comparison->works[i].tokens);
        free(comparison->works[i].joined);
    }
    free(comparison->works);
    strings_free(&comparison->too_long);
    free(comparison->starts);
    free(comparison->pairs);
    sim_free(&comparison->sim);
}

// False if there were too many.
static bool tokenize_listing(const json_t *listing, struct buffer *tokens) {
    bool is_whole = true;
    for (size_t i = 0; i < json_array_size(listing); i++) {
        const char *name = member_string(json_array_get(listing, i), "name");
        // Makefiles are all alike. They come last, so no line moves.
        if (is_read_by_make(name))
            continue;
        AUTO_BUFFER struct buffer text = {0};
        listing_add_text(listing, i, &text);
        is_whole &= tokens_add(tokens, text.data, language_of(name), MAX_TOKENS);
    }
    return is_whole;
}

static void tokenize_given(const json_t *given, struct buffer *tokens) {
    for (size_t id = 0; id < LANGUAGE_COUNT; id++)
        tokens_add(tokens, member_string(given, languages[id].name), &languages[id],
                   (id + 1) * MAX_TOKENS);
}

static bool gather(const struct records *records, size_t problem, bool is_known,
                   struct likeness_search *comparison, struct digest *key, struct error *error) {
    for (size_t i = 0; i < records->count; i++) {
        json_auto_t *record = records_get_without_rows(records, i, error);
        if (!record)
            return false;
        struct work *work = PUSH(comparison->works, comparison->count);
        work->id = records->items[i].id;
        work->is_known = is_known;
        work->team =
            xstrdup(member_string(json_array_get(json_object_get(record, "handins"), 0), "team"));
        bool is_whole = tokenize_listing(record_listing(record, problem), &work->tokens);
        if (!is_whole && !is_known)
            strings_add(&comparison->too_long, work->id);
        digest_integer(key, is_whole);
        digest_string(key, work->id);
        digest_string(key, work->team);
        digest_string(key, buffer_string(&work->tokens));
    }
    return true;
}

static bool put_work(struct likeness_search *comparison, struct work *work, struct error *error) {
    if (work->file)
        return true;
    work->file = ++comparison->file_count;
    return sim_put(&comparison->sim, work->file, &work->tokens, error);
}

// This is the first to put files, so the given code is file 0 and each work follows in its order.
static bool remove_given_code(struct likeness_search *comparison, const struct buffer *given,
                              struct error *error) {
    if (!sim_put(&comparison->sim, 0, given, error))
        return false;
    for (size_t next = 0; next < comparison->count;) {
        struct sim_batch batch = {.one = 0};
        for (; next < comparison->count && batch.count < SIM_MAX_FILES; next++) {
            if (!put_work(comparison, &comparison->works[next], error))
                return false;
            batch.others[batch.count++] = comparison->works[next].file;
        }
        AUTO_FREE struct sim_lines *runs = NULL;
        size_t run_count = 0;
        if (!sim_runs(&comparison->sim, &batch, &runs, &run_count, error))
            return false;
        for (size_t i = 0; i < run_count; i++) {
            const struct sim_lines *run = &runs[i];
            if (!run->file || run->file > next)
                continue;
            struct work *work = &comparison->works[run->file - 1];
            tokens_empty_lines(&work->tokens, run->first, run->last);
            work->file = 0;
        }
    }
    return true;
}

// The shortest first, since a pair's figure is how much of the earlier program is in the later.
static int compare_works(const void *left, const void *right) {
    const struct work *a = left, *b = right;
    size_t a_size = strlen(a->joined), b_size = strlen(b->joined);
    if (a_size != b_size)
        return a_size < b_size ? -1 : 1;
    int order = strcmp(a->joined, b->joined);
    if (!order)
        order = a->is_known - b->is_known;
    return order ? order : strcmp(a->id, b->id);
}

static void find_distinct(struct likeness_search *comparison) {
    for (size_t i = 0; i < comparison->count; i++)
        comparison->works[i].joined = tokens_joined(&comparison->works[i].tokens);
    qsort(comparison->works, comparison->count, sizeof *comparison->works, compare_works);
    comparison->starts = xcalloc(comparison->count + 1, sizeof *comparison->starts);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct work *work = &comparison->works[i];
        bool repeats =
            i && work[-1].is_known == work->is_known && equal(work[-1].joined, work->joined);
        if (strlen(work->joined) >= MIN_TOKENS && !repeats)
            comparison->starts[comparison->distinct_count++] = i;
    }
    comparison->starts[comparison->distinct_count] = comparison->count;
}

static struct work *distinct_work(const struct likeness_search *comparison, size_t index) {
    return &comparison->works[comparison->starts[index]];
}

// Each of the two files stands for all the students whose tokens equal it.
static void add_pairs(struct likeness_search *comparison, struct likeness files) {
    const size_t *starts = comparison->starts;
    size_t a_end = starts[files.a + 1], b_end = starts[files.b + 1];
    // A crowd's pairs would fill the list. Those of each file's first student still join them all.
    bool is_crowd = (a_end - starts[files.a]) * (b_end - starts[files.b]) > MAX_CROWD * MAX_CROWD;
    for (size_t i = starts[files.a]; i < a_end; i++)
        for (size_t j = MAX(starts[files.b], i + 1); j < b_end; j++) {
            if (is_crowd && i > starts[files.a] && j > starts[files.b])
                break;
            struct work *a = &comparison->works[i], *b = &comparison->works[j];
            if (comparison->pair_count == MAX_PAIRS)
                return;
            if (!*a->team || !equal(a->team, b->team))
                *PUSH(comparison->pairs, comparison->pair_count) =
                    (struct work_pair){.a = a, .b = b, .percent = files.percent};
        }
}

// A student gets only their best match, and the first of equal known works stands for them all.
static void add_matches(struct likeness_search *comparison, struct likeness files) {
    bool is_first_known = distinct_work(comparison, files.a)->is_known;
    size_t own = is_first_known ? files.b : files.a;
    struct work *known = distinct_work(comparison, is_first_known ? files.a : files.b);
    for (struct work *work = distinct_work(comparison, own);
         work < distinct_work(comparison, own + 1) && !work->has_match; work++) {
        work->has_match = true;
        *PUSH(comparison->pairs, comparison->pair_count) =
            (struct work_pair){.a = work, .b = known, .percent = files.percent};
    }
}

static int compare_first_programs(const void *left, const void *right) {
    const struct likeness *a = left, *b = right;
    return a->a != b->a ? (int)a->a - (int)b->a : (int)a->b - (int)b->b;
}

// Puts sim_c's figure in the place of each bound.
static bool measure(struct likeness_search *comparison, struct likeness *files, size_t count,
                    struct error *error) {
    qsort(files, count, sizeof *files, compare_first_programs);
    for (struct likeness *next = files; next < files + count;) {
        struct work *one = distinct_work(comparison, next->a);
        if (!put_work(comparison, one, error))
            return false;
        struct sim_batch batch = {.one = one->file};
        for (const struct likeness *pair = next;
             pair < files + count && pair->a == next->a && batch.count < SIM_MAX_FILES; pair++) {
            struct work *other = distinct_work(comparison, pair->b);
            if (!put_work(comparison, other, error))
                return false;
            batch.others[batch.count++] = other->file;
        }
        int percents[SIM_MAX_FILES];
        if (!sim_percents(&comparison->sim, &batch, percents, error))
            return false;
        for (size_t i = 0; i < batch.count; i++)
            next++->percent = percents[i];
    }
    return true;
}

static bool find_pairs(struct likeness_search *comparison, struct error *error) {
    AUTO_FREE char **programs = xcalloc(comparison->distinct_count + 1, sizeof *programs);
    AUTO_FREE bool *sides = xcalloc(comparison->distinct_count + 1, sizeof *sides);
    for (size_t i = 0; i < comparison->distinct_count; i++) {
        programs[i] = distinct_work(comparison, i)->joined;
        sides[i] = distinct_work(comparison, i)->is_known;
    }
    AUTO_FREE struct likeness *files = NULL;
    size_t count = candidates_find(programs, comparison->is_against ? sides : NULL,
                                   comparison->distinct_count, MIN_PERCENT, MAX_CANDIDATES, &files);
    if (count && !measure(comparison, files, count, error))
        return false;
    for (size_t i = 0; !comparison->is_against && i < comparison->distinct_count; i++)
        *PUSH(files, count) = (struct likeness){.a = i, .b = i, .percent = 100};
    // Among equals the longest programs come first, where likeness means most.
    if (count)
        qsort(files, count, sizeof *files, likeness_compare);
    for (size_t i = 0; i < count && files[i].percent >= MIN_PERCENT; i++)
        (comparison->is_against ? add_matches : add_pairs)(comparison, files[i]);
    return true;
}

// [[0 for student a or 1 for b, first line, last line]]
static json_t *find_shared_lines(struct likeness_search *comparison, struct work *a, struct work *b,
                                 struct error *error) {
    if (!put_work(comparison, a, error) || !put_work(comparison, b, error))
        return NULL;
    const struct sim_batch batch = {.one = b->file, .others = {a->file}, .count = 1};
    AUTO_FREE struct sim_lines *runs = NULL;
    size_t count = 0;
    if (!sim_runs(&comparison->sim, &batch, &runs, &count, error))
        return NULL;
    json_t *shared = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(shared, json_pack("[iii]", runs[i].file == b->file,
                                                (int)runs[i].first, (int)runs[i].last));
    return shared;
}

// NULL on failure.
static json_t *compare(struct likeness_search *comparison, const struct buffer *given,
                       struct error *error) {
    if (!remove_given_code(comparison, given, error))
        return NULL;
    find_distinct(comparison);
    if (!find_pairs(comparison, error))
        return NULL;
    json_auto_t *pairs = json_array();
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct work_pair *pair = &comparison->pairs[i];
        if (!comparison->is_against && strcmp(pair->a->id, pair->b->id) > 0)
            *pair = (struct work_pair){.a = pair->b, .b = pair->a, .percent = pair->percent};
        json_array_append_new(pairs, json_pack("{ss ss si}", "a", pair->a->id, "b", pair->b->id,
                                               "percent", pair->percent));
    }
    json_auto_t *clusters =
        (comparison->is_against ? clusters_of_matches : clusters_of_pairs)(pairs);
    for (size_t i = 0; i < MIN(json_array_size(clusters), MAX_PAIRS_SHOWN); i++) {
        size_t best = (size_t)member_number(json_array_get(clusters, i), "pair");
        const struct work_pair *pair = &comparison->pairs[best];
        json_t *shared = find_shared_lines(comparison, pair->a, pair->b, error);
        if (!shared)
            return NULL;
        put(json_array_get(pairs, best), "shared", shared);
    }
    return json_pack("{sO so}", "pairs", pairs, "too_long", strings_to_json(&comparison->too_long));
}

static json_t *note_failure(const char *reason) {
    AUTO_FREE char *note = xformat("the programs were not compared for likeness: %s", reason);
    return json_pack("{so}", "note", string_to_json(note));
}

// With `known`, the students are compared with that, and not with each other. `stored` is what the
// last run found, and may be NULL.
static json_t *find_for_problem(const struct records *records, size_t problem,
                                const struct records *known, const json_t *given, json_t *stored,
                                struct error *error) {
    AUTO_FREE char *found = find_program(SIM_PROGRAM);
    AUTO_FREE char *program = found ? realpath(found, NULL) : NULL;
    if (!program)
        return note_failure(SIM_PROGRAM " was not found; install the package similarity-tester");
    AUTO(comparison_free)
    struct likeness_search comparison = {.sim = {.program = program}, .is_against = known};
    AUTO_BUFFER struct buffer given_tokens = {0};
    tokenize_given(given, &given_tokens);
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, buffer_string(&given_tokens));
    if (!gather(records, problem, false, &comparison, &digest, error) ||
        (known && !gather(known, 0, true, &comparison, &digest, error)))
        return NULL;
    const struct hash key = digest_end(&digest);
    if (equal(member_string(stored, "key"), key.hex))
        return json_incref(stored);
    // Grades matter more than this list, so its failure is only noted.
    struct error failure;
    json_t *result =
        comparison.count ? compare(&comparison, &given_tokens, &failure) : json_object();
    put(result, "key", json_string(key.hex));
    return result ? result : note_failure(failure.message);
}

// A folder that an earlier run was given may be gone by now. Returns a note on those, or NULL.
static char *read_known(const json_t *against, struct records *known) {
    AUTO_STRINGS struct strings failures = {0};
    for (size_t i = 0; i < json_array_size(against); i++) {
        struct error failure;
        if (!known_work_read(json_array_get(against, i), known, &failure))
            strings_add(&failures, failure.message);
    }
    records_sort(known);
    AUTO_FREE char *list = join(strings_words(&failures), "; ");
    return failures.count ? xformat("some work of --against was not compared: %s", list) : NULL;
}

// Puts the second round's result, which is stored as "against", in the form that callers get.
static bool present(json_t *result, const struct records *records, size_t problem,
                    const struct records *known, const char *note, struct error *error) {
    const json_t *against = json_object_get(result, "against");
    if (against) {
        json_t *matches = json_array();
        json_array_extend(matches, json_object_get(against, "pairs"));
        put(result, "known", matches);
        if (!json_object_get(result, "note"))
            put(result, "known_note",
                note ? string_to_json(note) : json_incref(json_object_get(against, "note")));
        json_object_del(result, "against");
    }
    return pairs_add_sides(json_object_get(result, "pairs"), records, problem, NULL, error) &&
           pairs_add_sides(json_object_get(result, "known"), records, problem, known, error);
}

json_t *similarity_find(const struct publication *publication, struct error *error) {
    const struct records *records = publication->records;
    const json_t *against = json_object_get(publication->about, "against");
    AUTO(records_free) struct records known = {0};
    AUTO_FREE char *note = read_known(against, &known);
    json_auto_t *stored = folder_get_json(publication->folder, SIMILARITY_FILE);
    json_auto_t *results = json_array();
    for (size_t i = 0; i < publication->outline->count; i++) {
        const json_t *given = publication->outline->problems[i].given;
        json_t *last = json_array_get(stored, i);
        json_auto_t *last_against = json_incref(json_object_get(last, "against"));
        json_object_del(last, "against");
        json_t *result = find_for_problem(records, i, NULL, given, last, error);
        if (json_array_append_new(results, result) != 0)
            return NULL;
        if (against && json_object_set_new(
                           result, "against",
                           find_for_problem(records, i, &known, given, last_against, error)) != 0)
            return NULL;
    }
    if (!folder_put_json(publication->folder, SIMILARITY_FILE, results, error))
        return NULL;
    for (size_t i = 0; i < json_array_size(results); i++)
        if (!present(json_array_get(results, i), records, i, &known, note, error))
            return NULL;
    return json_incref(results);
}
