#include "grading/similarity/similarity.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/version.h"
#include "grading/similarity/sim.h"

#define MIN_TOKENS 40 // shorter programs are alike by necessity
#define MIN_PERCENT 50
#define MAX_PROGRAMS 2000
#define MAX_PAIRS 10000
#define MAX_PAIRS_SHOWN 10
#define MAX_LINES_SHOWN 300

struct work {
    const char *id;
    char *team; // the group that handed it in, or ""
    struct buffer tokens;
    size_t size;      // in tokens
    struct hash hash; // of the tokens, without their layout
};

struct work_pair {
    const struct work *a, *b;
    int percent;
};

// The comparison of all work on one problem.
struct comparison {
    struct sim sim;
    struct work *works;
    size_t count;
    size_t *starts; // once the works are sorted, where each run of equal ones starts
    size_t distinct_count;
    struct work_pair *pairs;
    size_t pair_count;
};

static void comparison_free(struct comparison *comparison) {
    for (size_t i = 0; i < comparison->count; i++) {
        free(comparison->works[i].team);
        buffer_free(&comparison->works[i].tokens);
    }
    free(comparison->works);
    free(comparison->starts);
    free(comparison->pairs);
    sim_free(&comparison->sim);
}

// All of a student's files for the problem, one after another.
static char *text_of(const json_t *record, size_t problem) {
    const json_t *listing = json_array_get(json_object_get(record, "listings"), problem), *file;
    struct buffer text = {0};
    size_t i;
    json_array_foreach(listing, i, file) {
        if (json_array_size(listing) > 1)
            buffer_printf(&text, "// %s\n", member_string(file, "name"));
        buffer_add(&text, member_string(file, "text"));
        if (!ends_with(buffer_string(&text), "\n"))
            buffer_add(&text, "\n");
    }
    return buffer_take(&text);
}

static bool gather(const struct records *records, size_t problem, struct comparison *comparison,
                   struct digest *key, struct error *error) {
    for (size_t i = 0; i < records->count; i++) {
        json_auto_t *record = records_get_without_rows(records, i, error);
        if (!record)
            return false;
        AUTO_FREE char *text = text_of(record, problem);
        struct work *work = PUSH(comparison->works, comparison->count);
        work->id = records->items[i].id;
        work->team =
            xstrdup(member_string(json_array_get(json_object_get(record, "handins"), 0), "team"));
        sim_tokens(text, &work->tokens);
        digest_string(key, work->id);
        digest_string(key, work->team);
        digest_string(key, work->tokens.data);
    }
    return true;
}

static void empty_lines(struct buffer *tokens, struct sim_lines lines) {
    size_t line = 1;
    for (char *at = tokens->data; *at && line <= lines.last; at++) {
        if (*at == '\n')
            line++;
        else if (line >= lines.first)
            *at = ' ';
    }
}

static bool remove_given_code(struct comparison *comparison, const char *given,
                              struct error *error) {
    AUTO_BUFFER struct buffer tokens = {0};
    sim_tokens(given, &tokens);
    if (!sim_put(&comparison->sim, comparison->count, &tokens, error))
        return false;
    for (size_t i = 0; i < comparison->count; i++)
        if (!sim_put(&comparison->sim, i, &comparison->works[i].tokens, error))
            return false;
    AUTO_FREE struct sim_lines *runs = NULL;
    size_t run_count = 0;
    if (!sim_runs(&comparison->sim, 0, comparison->count, comparison->count, &runs, &run_count,
                  error))
        return false;
    for (size_t i = 0; i < run_count; i++)
        if (runs[i].file < comparison->count)
            empty_lines(&comparison->works[runs[i].file].tokens, runs[i]);
    return true;
}

static void measure(struct work *work) {
    AUTO_BUFFER struct buffer unused = {0}, bare = {0};
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, work->tokens.data, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i][strspn(lines.items[i], " ")] != '#') // sim_c passes over #include
            buffer_printf(&bare, "%s ", lines.items[i]);
    work->size = sim_tokens(buffer_string(&bare), &unused);
    AUTO_FREE char *dense = replace_all(buffer_string(&bare), " ", "");
    struct digest digest = digest_begin();
    digest_string(&digest, dense);
    work->hash = digest_end(&digest);
}

// The shortest first, since sim_c tells how much of an earlier file is in a later one.
static int compare_works(const void *left, const void *right) {
    const struct work *a = left, *b = right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    int order = strcmp(a->hash.hex, b->hash.hex);
    return order ? order : strcmp(a->id, b->id);
}

static bool put_distinct(struct comparison *comparison, struct error *error) {
    for (size_t i = 0; i < comparison->count; i++)
        measure(&comparison->works[i]);
    qsort(comparison->works, comparison->count, sizeof *comparison->works, compare_works);
    comparison->starts = xcalloc(comparison->count + 1, sizeof *comparison->starts);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct work *work = &comparison->works[i];
        if (work->size < MIN_TOKENS || (i && equal(work[-1].hash.hex, work->hash.hex)))
            continue;
        if (!sim_put(&comparison->sim, comparison->distinct_count, &work->tokens, error))
            return false;
        comparison->starts[comparison->distinct_count++] = i;
    }
    comparison->starts[comparison->distinct_count] = comparison->count;
    return true;
}

// Each of the two files stands for all the students whose tokens equal it.
static void add_pairs(struct comparison *comparison, struct sim_pair files) {
    const size_t *starts = comparison->starts;
    for (size_t i = starts[files.a]; i < starts[files.a + 1]; i++)
        for (size_t j = MAX(starts[files.b], i + 1); j < starts[files.b + 1]; j++) {
            const struct work *a = &comparison->works[i], *b = &comparison->works[j];
            if (comparison->pair_count == MAX_PAIRS)
                return;
            if (!*a->team || !equal(a->team, b->team))
                *PUSH(comparison->pairs, comparison->pair_count) =
                    (struct work_pair){.a = a, .b = b, .percent = files.percent};
        }
}

// The most alike first, and then the longest, where likeness means most.
static int compare_files(const void *left, const void *right) {
    const struct sim_pair *a = left, *b = right;
    if (a->percent != b->percent)
        return b->percent - a->percent;
    return a->a != b->a ? (int)b->a - (int)a->a : (int)a->b - (int)b->b;
}

static bool find_pairs(struct comparison *comparison, struct error *error) {
    AUTO_FREE struct sim_pair *files = NULL;
    size_t count = 0;
    if (!sim_pairs(&comparison->sim, comparison->distinct_count, MIN_PERCENT, &files, &count,
                   error))
        return false;
    for (size_t i = 0; i < comparison->distinct_count; i++)
        *PUSH(files, count) = (struct sim_pair){.a = i, .b = i, .percent = 100};
    if (count)
        qsort(files, count, sizeof *files, compare_files);
    for (size_t i = 0; i < count; i++)
        add_pairs(comparison, files[i]);
    return true;
}

// [[0 for student a or 1 for b, first line, last line]]
static json_t *find_shared_lines(struct sim *sim, const struct work *a, const struct work *b,
                                 struct error *error) {
    AUTO_FREE struct sim_lines *runs = NULL;
    size_t count = 0;
    if (!sim_put(sim, 0, &a->tokens, error) || !sim_put(sim, 1, &b->tokens, error) ||
        !sim_runs(sim, 0, 1, 1, &runs, &count, error))
        return NULL;
    json_t *shared = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            shared, json_pack("[iii]", (int)runs[i].file, (int)runs[i].first, (int)runs[i].last));
    return shared;
}

// NULL on failure.
static json_t *compare(struct comparison *comparison, const char *given, struct error *error) {
    if (*given && !remove_given_code(comparison, given, error))
        return NULL;
    if (!put_distinct(comparison, error))
        return NULL;
    if (comparison->distinct_count > MAX_PROGRAMS) {
        fail(error, ERROR_INPUT, "there are over %d different programs", MAX_PROGRAMS);
        return NULL;
    }
    if (!find_pairs(comparison, error))
        return NULL;
    json_auto_t *pairs = json_array();
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct work_pair *pair = &comparison->pairs[i];
        bool in_order = strcmp(pair->a->id, pair->b->id) < 0;
        const struct work *a = in_order ? pair->a : pair->b, *b = in_order ? pair->b : pair->a;
        json_t *shared =
            i < MAX_PAIRS_SHOWN ? find_shared_lines(&comparison->sim, a, b, error) : NULL;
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
    AUTO_FREE char *text = text_of(record, problem);
    json_t *lines = json_array();
    const char *at = text;
    for (int line = 1; *at && line <= MAX_LINES_SHOWN; line++, at = strchr(at, '\n') + 1)
        json_array_append_new(lines, json_pack("{ss# sb}", "text", at, (int)strcspn(at, "\n"),
                                               "shared", is_shared(shared, side, line)));
    return json_pack("{ss ss so sb}", "id", member_string(record, "id"), "name",
                     member_string(record, "name"), "lines", lines, "is_cut", *at != '\0');
}

static bool add_sides(const struct records *records, size_t problem, json_t *pair,
                      struct error *error) {
    json_t *sides = json_array();
    json_object_set_new(pair, "sides", sides);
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
static json_t *find_for_problem(const struct records *records, size_t problem, const char *given,
                                json_t *stored, struct error *error) {
    AUTO_FREE char *found = find_program(SIM_PROGRAM);
    AUTO_FREE char *program = found ? realpath(found, NULL) : NULL;
    if (!program)
        return note_failure(SIM_PROGRAM " was not found; install the package similarity-tester");
    AUTO(comparison_free) struct comparison comparison = {.sim = {.program = program}};
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, given);
    if (!gather(records, problem, &comparison, &digest, error))
        return NULL;
    const struct hash key = digest_end(&digest);
    if (equal(member_string(stored, "key"), key.hex))
        return json_incref(stored);
    // Grades matter more than this list, so its failure is only noted.
    struct error failure;
    json_t *result = comparison.count ? compare(&comparison, given, &failure) : json_object();
    json_object_set_new(result, "key", json_string(key.hex));
    return result ? result : note_failure(failure.message);
}

json_t *similarity_find(const struct records *records, const json_t *problems,
                        const struct folder *folder, struct error *error) {
    json_auto_t *stored = folder_get_json(folder, SIMILARITY_FILE);
    json_auto_t *results = json_array();
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const char *given = member_string(json_array_get(problems, i), "given");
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
