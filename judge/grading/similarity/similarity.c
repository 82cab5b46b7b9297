#include "grading/similarity/similarity.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/version.h"
#include "lang/make/make.h"

#define MIN_TOKENS 35    // shorter programs are alike by necessity
#define MAX_TOKENS 10000 // sim_c's time grows faster than the length
#define MIN_PERCENT 50
#define MAX_PAIRS 10000
#define MAX_CANDIDATES (2 * MAX_PAIRS)
#define MAX_PAIRS_SHOWN 10
#define MAX_LINES_SHOWN 300

struct work {
    const char *id;
    char *team; // the group that handed it in, or ""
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
    size_t file_count;
    struct work *works;
    size_t count;
    size_t *starts; // once the works are sorted, where each run of equal ones starts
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
    free(comparison->starts);
    free(comparison->pairs);
    sim_free(&comparison->sim);
}

static const json_t *listing_of(const json_t *record, size_t problem) {
    return json_array_get(json_object_get(record, "listings"), problem);
}

// A student's files are shown one after another, each in whole lines and under its name.
static void add_file_text(const json_t *listing, size_t index, struct buffer *text) {
    const json_t *file = json_array_get(listing, index);
    const struct language *language = language_of(member_string(file, "name"));
    if (json_array_size(listing) > 1)
        buffer_printf(text, "%s %s\n", language ? language->line_comment : "//",
                      member_string(file, "name"));
    buffer_add(text, member_string(file, "text"));
    if (!ends_with(buffer_string(text), "\n"))
        buffer_add(text, "\n");
}

static void tokenize_listing(const json_t *listing, struct buffer *tokens) {
    for (size_t i = 0; i < json_array_size(listing); i++) {
        const char *name = member_string(json_array_get(listing, i), "name");
        // Makefiles are all alike. They come last, so no line moves.
        if (is_read_by_make(name))
            continue;
        AUTO_BUFFER struct buffer text = {0};
        add_file_text(listing, i, &text);
        tokens_add(tokens, text.data, language_of(name), MAX_TOKENS);
    }
}

static void tokenize_given(const json_t *given, struct buffer *tokens) {
    for (size_t id = 0; id < LANGUAGE_COUNT; id++)
        tokens_add(tokens, member_string(given, languages[id].name), &languages[id],
                   (id + 1) * MAX_TOKENS);
}

static bool gather(const struct records *records, size_t problem,
                   struct likeness_search *comparison, struct digest *key, struct error *error) {
    for (size_t i = 0; i < records->count; i++) {
        json_auto_t *record = records_get_without_rows(records, i, error);
        if (!record)
            return false;
        struct work *work = PUSH(comparison->works, comparison->count);
        work->id = records->items[i].id;
        work->team =
            xstrdup(member_string(json_array_get(json_object_get(record, "handins"), 0), "team"));
        tokenize_listing(listing_of(record, problem), &work->tokens);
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
    return order ? order : strcmp(a->id, b->id);
}

static void find_distinct(struct likeness_search *comparison) {
    for (size_t i = 0; i < comparison->count; i++)
        comparison->works[i].joined = tokens_joined(&comparison->works[i].tokens);
    qsort(comparison->works, comparison->count, sizeof *comparison->works, compare_works);
    comparison->starts = xcalloc(comparison->count + 1, sizeof *comparison->starts);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct work *work = &comparison->works[i];
        if (strlen(work->joined) >= MIN_TOKENS && !(i && equal(work[-1].joined, work->joined)))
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
    for (size_t i = starts[files.a]; i < starts[files.a + 1]; i++)
        for (size_t j = MAX(starts[files.b], i + 1); j < starts[files.b + 1]; j++) {
            struct work *a = &comparison->works[i], *b = &comparison->works[j];
            if (comparison->pair_count == MAX_PAIRS)
                return;
            if (!*a->team || !equal(a->team, b->team))
                *PUSH(comparison->pairs, comparison->pair_count) =
                    (struct work_pair){.a = a, .b = b, .percent = files.percent};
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
    for (size_t i = 0; i < comparison->distinct_count; i++)
        programs[i] = distinct_work(comparison, i)->joined;
    AUTO_FREE struct likeness *files = NULL;
    size_t count =
        candidates_find(programs, comparison->distinct_count, MIN_PERCENT, MAX_CANDIDATES, &files);
    if (count && !measure(comparison, files, count, error))
        return false;
    for (size_t i = 0; i < comparison->distinct_count; i++)
        *PUSH(files, count) = (struct likeness){.a = i, .b = i, .percent = 100};
    // Among equals the longest programs come first, where likeness means most.
    if (count)
        qsort(files, count, sizeof *files, likeness_compare);
    for (size_t i = 0; i < count && files[i].percent >= MIN_PERCENT; i++)
        add_pairs(comparison, files[i]);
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
        const struct work_pair *pair = &comparison->pairs[i];
        bool in_order = strcmp(pair->a->id, pair->b->id) < 0;
        struct work *a = in_order ? pair->a : pair->b, *b = in_order ? pair->b : pair->a;
        json_t *shared = i < MAX_PAIRS_SHOWN ? find_shared_lines(comparison, a, b, error) : NULL;
        if (i < MAX_PAIRS_SHOWN && !shared)
            return NULL;
        json_array_append_new(pairs, json_pack("{ss ss si so*}", "a", a->id, "b", b->id, "percent",
                                               pair->percent, "shared", shared));
    }
    return json_pack("{sO}", "pairs", pairs);
}

static bool is_shared(const json_t *shared, int side, int line) {
    for (size_t i = 0; i < json_array_size(shared); i++) {
        int file, first, last;
        if (!json_unpack(json_array_get(shared, i), "[iii]", &file, &first, &last) &&
            file == side && first <= line && line <= last)
            return true;
    }
    return false;
}

static json_t *side_to_json(const json_t *record, size_t problem, const json_t *shared, int side) {
    const json_t *listing = listing_of(record, problem);
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(listing); i++)
        add_file_text(listing, i, &text);
    json_t *lines = json_array();
    const char *at = buffer_string(&text);
    for (int line = 1; *at && line <= MAX_LINES_SHOWN; line++, at = strchr(at, '\n') + 1)
        json_array_append_new(lines, json_pack("{ss# sb}", "text", at, (int)strcspn(at, "\n"),
                                               "shared", is_shared(shared, side, line)));
    return json_pack("{ss ss so sb}", "id", member_string(record, "id"), "name",
                     member_string(record, "name"), "lines", lines, "is_cut", *at != '\0');
}

static bool add_sides(const struct records *records, size_t problem, json_t *pair,
                      struct error *error) {
    json_t *sides = json_array();
    put(pair, "sides", sides);
    for (int side = 0; side < 2; side++) {
        const struct stored_record *stored =
            records_find(records, member_string(pair, side ? "b" : "a"));
        if (!stored)
            return fail(error, ERROR_INPUT, SIMILARITY_FILE " is damaged; remove it");
        json_auto_t *record = records_get_without_rows(records, stored - records->items, error);
        if (!record)
            return false;
        json_array_append_new(sides,
                              side_to_json(record, problem, json_object_get(pair, "shared"), side));
    }
    return true;
}

static json_t *note_failure(const char *reason) {
    AUTO_FREE char *note = xformat("the programs were not compared for likeness: %s", reason);
    return json_pack("{so}", "note", string_to_json(note));
}

// `stored` is what the last run found, and may be NULL.
static json_t *find_for_problem(const struct records *records, size_t problem, const json_t *given,
                                json_t *stored, struct error *error) {
    AUTO_FREE char *found = find_program(SIM_PROGRAM);
    AUTO_FREE char *program = found ? realpath(found, NULL) : NULL;
    if (!program)
        return note_failure(SIM_PROGRAM " was not found; install the package similarity-tester");
    AUTO(comparison_free) struct likeness_search comparison = {.sim = {.program = program}};
    AUTO_BUFFER struct buffer given_tokens = {0};
    tokenize_given(given, &given_tokens);
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, buffer_string(&given_tokens));
    if (!gather(records, problem, &comparison, &digest, error))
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

json_t *similarity_find(const struct records *records, const struct outline *outline,
                        const struct folder *folder, struct error *error) {
    json_auto_t *stored = folder_get_json(folder, SIMILARITY_FILE);
    json_auto_t *results = json_array();
    for (size_t i = 0; i < outline->count; i++) {
        const json_t *given = outline->problems[i].given;
        json_t *result = find_for_problem(records, i, given, json_array_get(stored, i), error);
        if (json_array_append_new(results, result) != 0)
            return NULL;
    }
    if (!folder_put_json(folder, SIMILARITY_FILE, results, error))
        return NULL;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *pairs = json_object_get(json_array_get(results, i), "pairs");
        for (size_t j = 0; j < MIN(json_array_size(pairs), MAX_PAIRS_SHOWN); j++)
            if (!add_sides(records, i, json_array_get(pairs, j), error))
                return NULL;
    }
    return json_incref(results);
}
