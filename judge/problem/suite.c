// A cache entry holds the bytes of all cases in one file, and an index of their parts. The parts of
// a case are its input, its answer, and then any files of its working folder. The index has a row
// of all parts for each reading, or just one row where every test file is sound.
#include "problem/suite.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "base/json.h"
#include "base/version.h"
#include "problem/checker_program.h"
#include "problem/declared/declared.h"
#include "problem/icpc/package.h"
#include "problem/programs.h"
#include "problem/text/tests.h"

#define BYTES_FILE "cases"
#define INDEX_FILE "index"

enum {
    PART_INPUT,
    PART_ANSWER,
    PART_FIRST_FILE,
};

struct suite_builder {
    const struct problem *problem;
    uint64_t seed;
    int jobs;
    struct program reference, generator;
    struct blob_store store;
    struct named_blob *parts;
    size_t *first_parts; // of each case, and then the length of a row
    unsigned rows;
    unsigned reading; // whose answers are being made
    unsigned usable;  // a bit for each reading that has all its answers
};

static void builder_free(struct suite_builder *builder) {
    program_close(&builder->reference);
    program_close(&builder->generator);
    close_indirect(&builder->store.file);
    free(builder->parts);
    free(builder->first_parts);
}

static size_t row_length(const struct suite_builder *builder) {
    return builder->first_parts[builder->problem->case_count];
}

static struct named_blob *parts_of(const struct suite_builder *builder, unsigned reading,
                                   size_t index) {
    size_t row = reading < builder->rows ? reading : READING_USUAL;
    return &builder->parts[row * row_length(builder) + builder->first_parts[index]];
}

// Names the parts, and leaves their bytes empty.
static void lay_out_parts(struct suite_builder *builder) {
    const struct problem *problem = builder->problem;
    builder->first_parts = xcalloc(problem->case_count + 1, sizeof *builder->first_parts);
    size_t count = 0;
    for (unsigned row = 0; row < builder->rows; row++)
        for (size_t i = 0; i < problem->case_count; i++) {
            const struct case_files *files = problem->cases[i].files;
            for (int part = 0; part < PART_FIRST_FILE; part++)
                PUSH(builder->parts, count)->name = "";
            for (size_t j = 0; files && j < files->given.count; j++)
                PUSH(builder->parts, count)->name = files->given.items[j];
            for (size_t j = 0; files && j < files->written.count; j++)
                PUSH(builder->parts, count)->name = files->written.items[j];
            if (!row)
                builder->first_parts[i + 1] = count;
        }
}

static bool needs_reference(const struct problem *problem, const struct case_plan *plan) {
    if (problem->interactor)
        return false;
    return !plan->files || (!plan->files->answer && !plan->files->ignores_output);
}

// Bytes that need no repair are stored once, so their place tells.
static bool is_repaired(const struct suite_builder *builder, size_t index, size_t part) {
    return parts_of(builder, READING_USUAL, index)[part].bytes.offset !=
           parts_of(builder, READING_SAVED, index)[part].bytes.offset;
}

static unsigned sensitivity_of(const struct suite_builder *builder, size_t index) {
    const struct case_files *files = builder->problem->cases[index].files;
    if (!files)
        return 0;
    // An interactor's input never reaches the program.
    bool differs = !builder->problem->interactor && is_repaired(builder, index, PART_INPUT);
    for (size_t i = 0; i < files->given.count; i++)
        differs |= is_repaired(builder, index, PART_FIRST_FILE + i);
    return (differs ? READING_SAVED : 0) | (files->trimmed_arguments ? READING_TRIMMED : 0);
}

static struct testcase assemble_case(const struct suite_builder *builder, unsigned reading,
                                     size_t index) {
    const struct problem *problem = builder->problem;
    const struct case_files *files = problem->cases[index].files;
    const struct named_blob *usual = parts_of(builder, READING_USUAL, index),
                            *saved = parts_of(builder, READING_SAVED, index),
                            *given = reading & READING_SAVED ? saved : usual;
    struct testcase testcase = {.input = (problem->interactor ? usual : given)[PART_INPUT].bytes,
                                .answer = parts_of(builder, reading, index)[PART_ANSWER].bytes};
    if (!files)
        return testcase;
    size_t first_written = PART_FIRST_FILE + files->given.count;
    bool trims = reading & READING_TRIMMED && files->trimmed_arguments;
    testcase.setup = (struct case_setup){
        .arguments = trims ? files->trimmed_arguments : &files->arguments,
        .has_folder = problem->allows_files,
        .given = given + PART_FIRST_FILE,
        .given_count = files->given.count,
        .written = usual + first_written,
        .saved_written = saved + first_written,
        .written_count = files->written.count,
        .status = files->status,
        .ignores_output = files->ignores_output,
        .check = problem->package ? &problem->package->cases[index]->check : NULL,
        .sensitivity = sensitivity_of(builder, index)};
    if (files->answer) {
        testcase.answer = usual[PART_ANSWER].bytes;
        testcase.setup.saved_answer = &saved[PART_ANSWER];
    }
    return testcase;
}

static bool store_test_files(struct suite_builder *builder, size_t index, struct error *error) {
    AUTO_STRINGS struct strings paths = {0};
    case_files_list(builder->problem->cases[index].files, &paths);
    struct named_blob *usual = parts_of(builder, READING_USUAL, index),
                      *saved = parts_of(builder, READING_SAVED, index);
    bool keeps_bytes = builder->problem->keeps_test_bytes;
    for (size_t i = 0; i < paths.count; i++) {
        if (*paths.items[i] &&
            !test_file_store(paths.items[i], &builder->store, keeps_bytes ? NULL : &usual[i].bytes,
                             &saved[i].bytes, error))
            return false;
        if (keeps_bytes)
            usual[i].bytes = saved[i].bytes;
    }
    return true;
}

static bool fail_in_case(const struct problem *problem, size_t index, struct error *error) {
    return fail_within(error, "problem %s, case %s", problem->id, problem->cases[index].name);
}

static bool make_input(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct problem *problem = builder->problem;
    if (problem->cases[index].files)
        return store_test_files(builder, index, error) || fail_in_case(problem, index, error);
    AUTO_BUFFER struct buffer input = {0};
    return (declared_case_make(problem, &problem->cases[index], builder->seed, &builder->generator,
                               &input, error) &&
            store_add(&builder->store, blob_of_buffer(&input),
                      &parts_of(builder, READING_USUAL, index)[PART_INPUT].bytes, error)) ||
           fail_in_case(problem, index, error);
}

static bool store_reference_answer(struct suite_builder *builder, size_t index, struct blob *answer,
                                   struct error *error) {
    const struct problem *problem = builder->problem;
    if (!problem->reference) // a handout, whose samples state their answers
        return store_add(&builder->store,
                         blob_of_buffer(&problem->recipes[problem->cases[index].recipe].output),
                         answer, error);
    const struct solution reference = reference_solution(problem, &builder->reference);
    const struct testcase testcase = assemble_case(builder, builder->reading, index);
    AUTO_RESPONSE struct response response = {0};
    AUTO_ROOM struct room room = case_room(problem, &testcase);
    if (!solution_run(&reference, &testcase, NULL, &response, error) ||
        (response.run.outcome.may_have_written &&
         !room_confirm(&room, &response.run.workdir, error)))
        return false;
    if (response.decoded.complaint)
        return fail(error, ERROR_INPUT, "the reference failed: %s", response.decoded.complaint);
    if (!response.answered)
        return fail_for_program("reference", &response.run, &reference.limits, error);
    if (!problem->cases[index].files &&
        !declared_sample_check(problem, &problem->cases[index], response.answer, error))
        return false;
    if (response.answer.length > problem->limits.output_bytes)
        return fail(error, ERROR_INPUT,
                    "the reference's answer is longer than the output limit of %d MiB; raise "
                    "limits.output_mib",
                    (int)(problem->limits.output_bytes / MIB));
    return store_add(&builder->store, response.answer, answer, error);
}

static bool is_usable(const struct suite_builder *builder, unsigned reading) {
    return builder->usable >> reading & 1;
}

static bool make_answer(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    if (!needs_reference(builder->problem, &builder->problem->cases[index]))
        return true;
    struct blob *answer = &parts_of(builder, builder->reading, index)[PART_ANSWER].bytes;
    unsigned same_reading = builder->reading & sensitivity_of(builder, index);
    if (!is_usable(builder, same_reading))
        return store_reference_answer(builder, index, answer, error) ||
               fail_in_case(builder->problem, index, error);
    *answer = parts_of(builder, same_reading, index)[PART_ANSWER].bytes;
    return true;
}

static size_t count_distinct_answers(const struct suite_builder *builder, unsigned reading) {
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < builder->problem->case_count; i++) {
        struct blob answer = assemble_case(builder, reading, i).answer;
        struct digest digest = digest_begin();
        if (answer.length && needs_reference(builder->problem, &builder->problem->cases[i]) &&
            test_bytes_digest(answer, &digest))
            json_object_set_new(seen, digest_end(&digest).hex, json_true());
    }
    return json_object_size(seen);
}

// A reference that stumbles over a CRLF may call every word "not a palindrome", and a wrong program
// would agree. The signs are that it tells fewer cases apart, or minds a byte order mark.
static bool confuses_reference(const struct suite_builder *builder, unsigned reading) {
    for (size_t i = 0; i < builder->problem->case_count; i++) {
        const struct testcase other = assemble_case(builder, reading, i);
        bool has_mark = test_file_has_mark(other.input);
        for (size_t j = 0; j < other.setup.given_count; j++)
            has_mark |= test_file_has_mark(other.setup.given[j].bytes);
        if (has_mark && !blobs_equal(other.answer, assemble_case(builder, READING_USUAL, i).answer))
            return true;
    }
    return count_distinct_answers(builder, reading) <
           count_distinct_answers(builder, READING_USUAL);
}

// A reading that the reference cannot take is left out. If it takes none, the first error stands.
static bool make_answers(struct suite_builder *builder, struct error *error) {
    const struct problem *problem = builder->problem;
    unsigned sensitivity = 0;
    for (size_t i = 0; i < problem->case_count; i++)
        sensitivity |= sensitivity_of(builder, i);
    for (unsigned reading = 0; reading < READING_COUNT; reading++) {
        if (reading & ~sensitivity)
            continue;
        builder->reading = reading;
        struct error failure;
        if (parallel_for(problem->case_count, builder->jobs, make_answer, builder, &failure)) {
            if (!is_usable(builder, READING_USUAL) || !confuses_reference(builder, reading))
                builder->usable |= 1U << reading;
            continue;
        }
        if (reading == READING_USUAL || failure.kind != ERROR_INPUT)
            *error = failure;
        if (failure.kind != ERROR_INPUT)
            return false;
    }
    return builder->usable;
}

static bool any_case_needs_reference(const struct problem *problem) {
    for (size_t i = 0; problem->reference && i < problem->case_count; i++)
        if (needs_reference(problem, &problem->cases[i]))
            return true;
    return false;
}

static bool build_program(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct problem *problem = builder->problem;
    if (index == 1)
        return !problem->generator || problem_tool(problem->generator, &builder->generator, error);
    return !any_case_needs_reference(problem) ||
           problem_reference(problem, &builder->reference, error);
}

static double expected_bytes(const struct problem *problem, const struct case_plan *plan) {
    if (!plan->files)
        return declared_case_bytes(problem, plan);
    AUTO_STRINGS struct strings paths = {0};
    case_files_list(plan->files, &paths);
    double total = 0;
    struct stat status;
    for (size_t i = 0; i < paths.count; i++)
        total += stat(paths.items[i], &status) == 0 ? (double)status.st_size : 0;
    return total;
}

static bool check_disk_space(const struct problem *problem, const char *folder,
                             struct error *error) {
    double needed = 0;
    for (size_t i = 0; i < problem->case_count; i++)
        needed += expected_bytes(problem, &problem->cases[i]);
    struct statvfs disk;
    // Some network file systems report no size at all.
    if (statvfs(folder, &disk) != 0 || !disk.f_blocks)
        return true;
    double available = (double)disk.f_bavail * (double)disk.f_frsize;
    if (needed <= available)
        return true;
    return fail(error, ERROR_HOST,
                "the cases of problem %s need about %.0f MiB of disk space, and only %.0f MiB is "
                "free; use fewer or smaller cases, or set XDG_CACHE_HOME to a larger disk",
                problem->id, needed / MIB, available / MIB);
}

// Where a part lies in the file of bytes. The index starts with one that holds the number of rows
// and the usable readings.
typedef int64_t index_entry[2];

static bool write_index(const struct suite_builder *builder, const char *folder,
                        struct error *error) {
    bool is_sound = builder->usable == 1U << READING_USUAL;
    for (size_t i = 0; i < builder->problem->case_count; i++)
        for (size_t j = 0; j < builder->first_parts[i + 1] - builder->first_parts[i]; j++)
            is_sound &= !is_repaired(builder, i, j) ||
                        (j == PART_ANSWER && !builder->problem->cases[i].files->answer);
    const index_entry heading = {is_sound ? 1 : builder->rows, builder->usable};
    AUTO_BUFFER struct buffer index = {0};
    buffer_add_bytes(&index, heading, sizeof heading);
    for (size_t i = 0; i < heading[0] * row_length(builder); i++) {
        const index_entry place = {builder->parts[i].bytes.offset, builder->parts[i].bytes.length};
        buffer_add_bytes(&index, place, sizeof place);
    }
    AUTO_FREE char *path = path_join(folder, INDEX_FILE);
    return write_file(path, index.data, index.length, error);
}

static bool fill_suite(const char *folder, void *context, struct error *error) {
    const struct suite_builder *request = context;
    const struct problem *problem = request->problem;
    if (!check_disk_space(problem, folder, error))
        return false;
    AUTO_FREE char *path = path_join(folder, BYTES_FILE);
    AUTO(builder_free)
    struct suite_builder builder = {.problem = problem,
                                    .seed = request->seed,
                                    .jobs = request->jobs,
                                    .rows = problem_is_declared(problem) ? 1 : READING_COUNT,
                                    .store.file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (builder.store.file < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    lay_out_parts(&builder);
    return parallel_for(2, request->jobs, build_program, &builder, error) &&
           parallel_for(problem->case_count, request->jobs, make_input, &builder, error) &&
           make_answers(&builder, error) && write_index(&builder, folder, error);
}

static bool read_suite(struct suite_builder *builder, const char *folder, struct error *error) {
    AUTO_FREE char *bytes_path = path_join(folder, BYTES_FILE);
    AUTO_FREE char *index_path = path_join(folder, INDEX_FILE);
    AUTO_BUFFER struct buffer index = {0};
    index_entry heading, place;
    builder->store.file = open(bytes_path, O_RDONLY | O_CLOEXEC);
    if (builder->store.file < 0 || !read_file(index_path, SIZE_MAX - 1, &index, error) ||
        index.length < sizeof heading)
        return fail(error, ERROR_HOST, "cannot read the cases in %s", folder);
    memcpy(heading, index.data, sizeof heading);
    builder->rows = heading[0] == 1 ? 1 : READING_COUNT;
    builder->usable = (unsigned)heading[1];
    lay_out_parts(builder);
    size_t count = builder->rows * row_length(builder);
    if (index.length != (1 + count) * sizeof place)
        return fail(error, ERROR_HOST, "cannot read the cases in %s", folder);
    for (size_t i = 0; i < count; i++) {
        memcpy(place, index.data + (1 + i) * sizeof place, sizeof place);
        builder->parts[i].bytes =
            (struct blob){.file = builder->store.file, .offset = place[0], .length = place[1]};
    }
    return true;
}

static bool find_key(const struct problem *problem, uint64_t seed, struct hash *key,
                     struct error *error) {
    struct digest digest = digest_begin();
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, problem->key.hex);
    digest_integer(&digest, problem_is_declared(problem) ? (int64_t)seed : 0);
    if (any_case_needs_reference(problem) &&
        !digest_program(&digest, problem->reference, &options, error))
        return false;
    if (problem->generator &&
        !digest_program(&digest, problem->generator,
                        &(struct compile_options){.form = FORM_PROGRAM}, error))
        return false;
    *key = digest_end(&digest);
    return true;
}

bool suite_open(const struct problem *problem, uint64_t seed, int jobs, struct suite *suite,
                struct error *error) {
    AUTO(builder_free)
    struct suite_builder builder = {
        .problem = problem, .seed = seed, .jobs = jobs, .store.file = -1};
    struct cache_recipe recipe = {.kind = "suite", .fill = fill_suite, .context = &builder};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (problem->allows_files && !sandbox_landlock_abi())
        return fail(error, ERROR_MISSING,
                    "problem %s gives programs a working folder, which cannot be confined without "
                    "Landlock, so --weak-sandbox does not take it",
                    problem->id);
    if ((problem->checker_program || problem->interactor) && !sandbox_landlock_abi())
        return fail(error, ERROR_MISSING,
                    "problem %s has a checker or an interactor, which must open files and cannot "
                    "be confined without Landlock, so --weak-sandbox does not take it",
                    problem->id);
    if (!checker_program_build(problem->checker_program, error) ||
        !checker_program_build(problem->interactor, error))
        return false;
    if (!find_key(problem, seed, &recipe.key, error) || !cache_open(&recipe, &entry, error) ||
        !read_suite(&builder, entry.path, error))
        return false;
    *suite = (struct suite){0};
    for (unsigned reading = 0; reading < READING_COUNT; reading++) {
        if (!is_usable(&builder, reading))
            continue;
        struct suite *next = suite->problem ? PUSH(suite->others, suite->other_count) : suite;
        *next = (struct suite){.problem = problem,
                               .seed = seed,
                               .key = recipe.key,
                               .cases = xcalloc(problem->case_count, sizeof *next->cases),
                               .parts = builder.parts,
                               .file = builder.store.file,
                               .reading = reading};
        for (size_t i = 0; i < problem->case_count; i++)
            next->cases[i] = assemble_case(&builder, reading, i);
    }
    builder.parts = NULL;
    builder.store.file = -1;
    return true;
}

void suite_close(struct suite *suite) {
    if (suite->problem)
        close_indirect(&suite->file);
    for (size_t i = 0; i < suite->other_count; i++)
        free(suite->others[i].cases);
    free(suite->others);
    free(suite->cases);
    free(suite->parts);
    *suite = (struct suite){0};
}
