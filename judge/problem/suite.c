// A cache entry holds the bytes of all cases in one file, and an index that says where each part of
// each case lies there, in each reading.
#include "problem/suite.h"

#include <fcntl.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "base/version.h"
#include "problem/checker_program.h"
#include "problem/groups.h"
#include "problem/programs.h"
#include "problem/text/tests.h"

#define BYTES_FILE "cases"
#define INDEX_FILE "index"

struct suite_builder {
    struct case_maker maker;
    int jobs;
    struct program reference;
    struct part_bytes *parts;
    size_t *first_parts; // of each case, and then the number of parts
    unsigned reading;    // whose answers are being made
    unsigned usable;     // a bit for each reading that has all its answers
};

static void builder_free(struct suite_builder *builder) {
    program_close(&builder->reference);
    program_close(&builder->maker.generator);
    close_indirect(&builder->maker.store.file);
    free(builder->maker.found);
    free(builder->parts);
    free(builder->first_parts);
}

// Returns how many there are. Their bytes are empty.
static size_t lay_out_parts(struct suite_builder *builder) {
    const struct problem *problem = builder->maker.problem;
    size_t *first = builder->first_parts = xcalloc(problem->case_count + 1, sizeof *first);
    for (size_t i = 0; i < problem->case_count; i++)
        first[i + 1] = first[i] + problem->cases[i].part_count;
    builder->parts = xcalloc(first[problem->case_count], sizeof *builder->parts);
    return first[problem->case_count];
}

static struct part_bytes *parts_of(const struct suite_builder *builder, size_t index) {
    return &builder->parts[builder->first_parts[index]];
}

// The reference's answer to that case, in each reading.
static struct blob *answers_of(const struct suite_builder *builder, size_t index) {
    return parts_of(builder,
                    index)[case_find_part(&builder->maker.problem->cases[index], CHANNEL_OUTPUT)]
        .in;
}

static bool needs_reference(const struct problem *problem, const struct case_plan *plan) {
    return problem->reference && !problem->interactor &&
           !plan->parts[case_find_part(plan, CHANNEL_OUTPUT)].path;
}

// An interactor's input never reaches the program.
static bool reaches_program(const struct problem *problem, enum channel channel) {
    return channel == CHANNEL_GIVEN_FILE || (channel == CHANNEL_INPUT && !problem->interactor);
}

// Bytes that need no repair are stored once, so their place tells.
static unsigned sensitivity_of(const struct suite_builder *builder, size_t index) {
    const struct case_plan *plan = &builder->maker.problem->cases[index];
    const struct part_bytes *parts = parts_of(builder, index);
    unsigned flags = plan->trimmed_arguments ? READING_TRIMMED : 0;
    for (size_t i = 0; i < plan->part_count; i++)
        if (reaches_program(builder->maker.problem, plan->parts[i].channel) &&
            parts[i].in[READING_USUAL].offset != parts[i].in[READING_SAVED].offset)
            flags |= READING_SAVED;
    return flags;
}

static struct testcase assemble_case(const struct suite_builder *builder, unsigned reading,
                                     size_t index) {
    const struct problem *problem = builder->maker.problem;
    const struct case_plan *plan = &problem->cases[index];
    bool trims = reading & READING_TRIMMED && plan->trimmed_arguments;
    struct testcase testcase = {
        .setup = {.arguments = trims ? plan->trimmed_arguments : &plan->arguments,
                  .environment = &plan->environment,
                  .script = plan->script.run ? &plan->script : NULL,
                  .has_folder = problem->allows_files,
                  .check = plan->node ? &plan->node->check : NULL,
                  .sensitivity = sensitivity_of(builder, index)}};
    struct case_setup *setup = &testcase.setup;
    struct expectation *list = xcalloc(plan->part_count, sizeof *list);
    list[setup->expected_count++] =
        (struct expectation){.channel = CHANNEL_STATUS, .status = plan->status};
    for (size_t i = 0; i < plan->part_count; i++) {
        const struct case_part *part = &plan->parts[i];
        const struct blob *in = parts_of(builder, index)[i].in;
        struct blob bytes =
            in[reaches_program(problem, part->channel) ? reading & READING_SAVED : READING_USUAL];
        struct expectation expected = {
            .channel = part->channel, .name = part->name, .has_saved = part->path};
        if (part->path)
            expected.saved = in[READING_SAVED];
        if (part->channel == CHANNEL_INPUT) {
            testcase.input = bytes;
        } else if (part->channel == CHANNEL_GIVEN_FILE) {
            *PUSH(setup->given, setup->given_count) =
                (struct named_blob){.name = part->name,
                                    .bytes = part->is_executable ? in[READING_USUAL] : bytes,
                                    .is_executable = part->is_executable};
        } else if (part->channel != CHANNEL_OUTPUT) {
            expected.bytes = bytes;
            list[setup->expected_count++] = expected;
        } else if (!plan->ignores_output) {
            testcase.answer = part->path ? bytes : in[reading];
            expected.comparison = setup->check ? &setup->check->comparison : NULL;
            list[setup->expected_count++] = expected;
        }
    }
    setup->expected = list;
    return testcase;
}

static void assembled_free(struct testcase *testcase) {
    free(testcase->setup.given);
    free((void *)testcase->setup.expected);
}

static bool fail_in_case(const struct problem *problem, size_t index, struct error *error) {
    return fail_within(error, "problem %s, case %s", problem->id, problem->cases[index].name);
}

// Takes what NAME.pre has written in the place of an answer. It runs anew for each submission, so
// it must write the same again.
static bool adopt_answer(struct suite_builder *builder, size_t index, enum channel channel,
                         const struct run_request *request, struct run *run, struct error *error) {
    const struct problem *problem = builder->maker.problem;
    const struct script *script = request->script;
    const char *name = channel == CHANNEL_OUTPUT ? script->output_file : script->errors_file;
    struct blob bytes, again;
    bool exists = false;
    if (name && !run_open_file(run, name, &bytes, &exists, error))
        return false;
    if (!exists)
        return true;
    AUTO_RUN struct run second = {0};
    if (!run_preparation(problem->build.may, request, &second, error) ||
        !run_open_file(&second, name, &again, &exists, error))
        return false;
    if (!blobs_equal(bytes, again))
        return fail(error, ERROR_INPUT,
                    "the .pre script of %s writes another %s each time, so right work would fail; "
                    "give what it draws a fixed seed",
                    script->path, name);
    struct blob *in = parts_of(builder, index)[case_find_part(&problem->cases[index], channel)].in;
    struct blob_store *store = &builder->maker.store;
    return test_bytes_store(bytes, problem->keeps_test_bytes, store, &in[READING_USUAL], error) &&
           test_bytes_store(bytes, true, store, &in[READING_SAVED], error);
}

// NAME.pre is first run with no program at hand, so that a fault in it shows before anyone is
// judged.
static bool try_preparation(struct suite_builder *builder, size_t index, struct error *error) {
    const struct problem *problem = builder->maker.problem;
    const struct script *script = &problem->cases[index].script;
    if (!script->pre)
        return true;
    AUTO(assembled_free) struct testcase testcase = assemble_case(builder, READING_USUAL, index);
    const struct run_request request = {.environment = testcase.setup.environment,
                                        .script = script,
                                        .given = testcase.setup.given,
                                        .given_count = testcase.setup.given_count,
                                        .limits = problem->limits};
    AUTO_RUN struct run run = {0};
    return run_preparation(problem->build.may, &request, &run, error) &&
           adopt_answer(builder, index, CHANNEL_OUTPUT, &request, &run, error) &&
           adopt_answer(builder, index, CHANNEL_ERRORS, &request, &run, error);
}

static bool make_input(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct problem *problem = builder->maker.problem;
    return (problem->kind->make_case(&builder->maker, &problem->cases[index],
                                     parts_of(builder, index), error) &&
            try_preparation(builder, index, error)) ||
           fail_in_case(problem, index, error);
}

static bool store_reference_answer(struct suite_builder *builder, size_t index, struct blob *answer,
                                   struct error *error) {
    const struct problem *problem = builder->maker.problem;
    const struct solution reference = reference_solution(problem, &builder->reference);
    AUTO(assembled_free) struct testcase testcase = assemble_case(builder, builder->reading, index);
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
    if (response.run.view_count && !(response.run.views[0].set & VIEW_BIT(VIEW_THREADS_BY_LOOK)))
        return fail(error, ERROR_INPUT,
                    "the reference uses threads and read while a line was unfinished, which may be "
                    "a prompt or part of the answer; end each prompt with : or ?, and finish other "
                    "lines before the next read");
    if (problem->kind->check_reference &&
        !problem->kind->check_reference(problem, &problem->cases[index], response.answer, error))
        return false;
    if (response.answer.length > problem->limits.output_bytes)
        return fail(error, ERROR_INPUT,
                    "the reference's answer is longer than the output limit of %d MiB; raise "
                    "limits.output_mib",
                    (int)(problem->limits.output_bytes / MIB));
    return blob_store_add(&builder->maker.store, response.answer, answer, error);
}

static bool is_usable(const struct suite_builder *builder, unsigned reading) {
    return builder->usable >> reading & 1;
}

static bool make_answer(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    if (!needs_reference(builder->maker.problem, &builder->maker.problem->cases[index]))
        return true;
    struct blob *answer = &answers_of(builder, index)[builder->reading];
    unsigned same_reading = builder->reading & sensitivity_of(builder, index);
    if (!is_usable(builder, same_reading))
        return store_reference_answer(builder, index, answer, error) ||
               fail_in_case(builder->maker.problem, index, error);
    *answer = answers_of(builder, index)[same_reading];
    return true;
}

static size_t count_distinct_answers(const struct suite_builder *builder, unsigned reading) {
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < builder->maker.problem->case_count; i++) {
        struct blob answer = answers_of(builder, i)[reading];
        struct digest digest = digest_begin();
        if (answer.length &&
            needs_reference(builder->maker.problem, &builder->maker.problem->cases[i]) &&
            test_bytes_digest(answer, &digest))
            json_object_set_new(seen, digest_end(&digest).hex, json_true());
    }
    return json_object_size(seen);
}

// A reference that stumbles over a CRLF may call every word "not a palindrome", and a wrong program
// would agree. The signs are that it tells fewer cases apart, or minds a byte order mark.
static bool confuses_reference(const struct suite_builder *builder, unsigned reading) {
    for (size_t i = 0; i < builder->maker.problem->case_count; i++) {
        if (!needs_reference(builder->maker.problem, &builder->maker.problem->cases[i]))
            continue;
        AUTO(assembled_free) struct testcase other = assemble_case(builder, reading, i);
        bool has_mark = test_file_has_mark(other.input);
        for (size_t j = 0; j < other.setup.given_count; j++)
            has_mark |= test_file_has_mark(other.setup.given[j].bytes);
        if (has_mark && !blobs_equal(other.answer, answers_of(builder, i)[READING_USUAL]))
            return true;
    }
    return count_distinct_answers(builder, reading) <
           count_distinct_answers(builder, READING_USUAL);
}

// A reading that the reference cannot take is left out. If it takes none, the first error stands.
static bool make_answers(struct suite_builder *builder, struct error *error) {
    const struct problem *problem = builder->maker.problem;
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
    for (size_t i = 0; i < problem->case_count; i++)
        if (needs_reference(problem, &problem->cases[i]))
            return true;
    return false;
}

static bool build_program(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct problem *problem = builder->maker.problem;
    if (index == 1)
        return !problem->generator ||
               problem_tool(problem->generator, &builder->maker.generator, error);
    return !any_case_needs_reference(problem) ||
           problem_reference(problem, &builder->reference, error);
}

static bool check_disk_space(const struct problem *problem, const char *folder,
                             struct error *error) {
    double needed = 0;
    for (size_t i = 0; i < problem->case_count; i++)
        needed += problem->kind->case_bytes(problem, &problem->cases[i]);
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

// Where a part lies in the file of bytes. The index starts with the usable readings.
typedef int64_t index_entry[2];

static bool write_index(const struct suite_builder *builder, const char *folder,
                        struct error *error) {
    AUTO_BUFFER struct buffer index = {0};
    buffer_add_bytes(&index, &builder->usable, sizeof builder->usable);
    for (size_t i = 0; i < builder->first_parts[builder->maker.problem->case_count]; i++)
        for (unsigned reading = 0; reading < READING_COUNT; reading++) {
            const struct blob *bytes = &builder->parts[i].in[reading];
            const index_entry place = {bytes->offset, bytes->length};
            buffer_add_bytes(&index, place, sizeof place);
        }
    AUTO_FREE char *path = path_join(folder, INDEX_FILE);
    return write_file(path, index.data, index.length, error);
}

static bool fill_suite(const char *folder, void *context, struct error *error) {
    const struct suite_builder *request = context;
    const struct problem *problem = request->maker.problem;
    if (!check_disk_space(problem, folder, error))
        return false;
    AUTO_FREE char *path = path_join(folder, BYTES_FILE);
    AUTO(builder_free)
    struct suite_builder builder = {.maker = request->maker, .jobs = request->jobs};
    builder.maker.store.file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (builder.maker.store.file < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    lay_out_parts(&builder);
    return parallel_for(2, request->jobs, build_program, &builder, error) &&
           (!problem->kind->prepare_cases ||
            problem->kind->prepare_cases(&builder.maker, &builder.reference, error)) &&
           parallel_for(problem->case_count, request->jobs, make_input, &builder, error) &&
           make_answers(&builder, error) && write_index(&builder, folder, error);
}

static bool read_suite(struct suite_builder *builder, const char *folder, struct error *error) {
    AUTO_FREE char *bytes_path = path_join(folder, BYTES_FILE);
    AUTO_FREE char *index_path = path_join(folder, INDEX_FILE);
    AUTO_BUFFER struct buffer index = {0};
    index_entry place;
    size_t count = lay_out_parts(builder);
    int file = builder->maker.store.file = open(bytes_path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || !read_file(index_path, SIZE_MAX - 1, &index, error) ||
        index.length != sizeof builder->usable + count * READING_COUNT * sizeof place)
        return fail(error, ERROR_HOST, "cannot read the cases in %s", folder);
    memcpy(&builder->usable, index.data, sizeof builder->usable);
    const char *next = index.data + sizeof builder->usable;
    for (size_t i = 0; i < count; i++)
        for (unsigned reading = 0; reading < READING_COUNT; reading++, next += sizeof place) {
            memcpy(place, next, sizeof place);
            builder->parts[i].in[reading] =
                (struct blob){.file = file, .offset = place[0], .length = place[1]};
        }
    return true;
}

static bool find_key(const struct problem *problem, uint64_t seed, struct hash *key,
                     struct error *error) {
    struct digest digest = digest_begin();
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, problem->key.hex);
    digest_integer(&digest, problem->kind->draws_inputs ? (int64_t)seed : 0);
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
    struct suite_builder builder = {.maker = {.problem = problem, .seed = seed, .store.file = -1},
                                    .jobs = jobs};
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
                               .case_count = problem->case_count,
                               .file = builder.maker.store.file,
                               .reading = reading};
        for (size_t i = 0; i < problem->case_count; i++)
            next->cases[i] = assemble_case(&builder, reading, i);
    }
    builder.maker.store.file = -1;
    return true;
}

static void free_cases(struct suite *suite) {
    for (size_t i = 0; i < suite->case_count; i++)
        assembled_free(&suite->cases[i]);
    free(suite->cases);
}

void suite_close(struct suite *suite) {
    if (suite->problem)
        close_indirect(&suite->file);
    for (size_t i = 0; i < suite->other_count; i++)
        free_cases(&suite->others[i]);
    free(suite->others);
    free_cases(suite);
    *suite = (struct suite){0};
}
