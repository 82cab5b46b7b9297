// A cache entry holds the bytes of all cases in one file, and an index of their parts. The parts of
// a case are its input, its answer, and then any files of its working folder.
#include "problem/suite.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "base/version.h"
#include "problem/checker_program.h"
#include "problem/declared/cases.h"
#include "problem/icpc/package.h"
#include "problem/programs.h"
#include "problem/text/test_file.h"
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
    size_t *first_parts; // of each case, and then the number of all parts
};

static void builder_free(struct suite_builder *builder) {
    program_close(&builder->reference);
    program_close(&builder->generator);
    close_indirect(&builder->store.file);
    free(builder->parts);
    free(builder->first_parts);
}

// Names the parts, and leaves their bytes empty.
static void lay_out_parts(struct suite_builder *builder) {
    const struct problem *problem = builder->problem;
    builder->first_parts = xcalloc(problem->case_count + 1, sizeof *builder->first_parts);
    size_t count = 0;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_files *files = problem->cases[i].files;
        for (int part = 0; part < PART_FIRST_FILE; part++)
            PUSH(builder->parts, count)->name = "";
        for (size_t j = 0; files && j < files->given.count; j++)
            PUSH(builder->parts, count)->name = files->given.items[j];
        for (size_t j = 0; files && j < files->written.count; j++)
            PUSH(builder->parts, count)->name = files->written.items[j];
        builder->first_parts[i + 1] = count;
    }
}

static struct testcase assemble_case(const struct suite_builder *builder, size_t index) {
    const struct named_blob *parts = &builder->parts[builder->first_parts[index]];
    const struct case_files *files = builder->problem->cases[index].files;
    struct testcase testcase = {.input = parts[PART_INPUT].bytes,
                                .answer = parts[PART_ANSWER].bytes};
    if (files)
        testcase.setup =
            (struct case_setup){.arguments = &files->arguments,
                                .has_folder = builder->problem->allows_files,
                                .given = parts + PART_FIRST_FILE,
                                .given_count = files->given.count,
                                .written = parts + PART_FIRST_FILE + files->given.count,
                                .written_count = files->written.count,
                                .status = files->status,
                                .ignores_output = files->ignores_output};
    if (builder->problem->package)
        testcase.setup.check = &builder->problem->package->cases[index]->check;
    return testcase;
}

static bool needs_reference(const struct problem *problem, const struct case_plan *plan) {
    if (problem->interactor)
        return false;
    return !plan->files || (!plan->files->answer && !plan->files->ignores_output);
}

static bool store_test_files(struct suite_builder *builder, const struct case_files *files,
                             struct named_blob parts[], struct error *error) {
    AUTO_STRINGS struct strings paths = {0};
    case_files_list(files, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (*paths.items[i] && !test_file_store(paths.items[i], builder->problem->keeps_test_bytes,
                                                &builder->store, &parts[i].bytes, error))
            return false;
    return true;
}

static bool store_input(struct suite_builder *builder, const struct case_plan *plan,
                        struct named_blob parts[], struct error *error) {
    if (plan->files)
        return store_test_files(builder, plan->files, parts, error);
    AUTO_BUFFER struct buffer input = {0};
    return declared_case_make(builder->problem, plan, builder->seed, &builder->generator, &input,
                              error) &&
           store_add(&builder->store, blob_of_buffer(&input), &parts[PART_INPUT].bytes, error);
}

static bool store_reference_answer(struct suite_builder *builder, size_t index, struct blob *answer,
                                   struct error *error) {
    const struct problem *problem = builder->problem;
    if (!problem->reference) // a handout, whose samples state their answers
        return store_add(&builder->store,
                         blob_of_buffer(&problem->recipes[problem->cases[index].recipe].output),
                         answer, error);
    const struct solution reference = reference_solution(problem, &builder->reference);
    const struct testcase testcase = assemble_case(builder, index);
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&reference, &testcase, NULL, &response, error))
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

static bool make_case(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct case_plan *plan = &builder->problem->cases[index];
    struct named_blob *parts = &builder->parts[builder->first_parts[index]];
    bool made = store_input(builder, plan, parts, error);
    if (made && needs_reference(builder->problem, plan))
        made = store_reference_answer(builder, index, &parts[PART_ANSWER].bytes, error);
    return made || fail_within(error, "problem %s, case %s", builder->problem->id, plan->name);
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

static bool write_index(const struct suite_builder *builder, const char *folder,
                        struct error *error) {
    AUTO_BUFFER struct buffer index = {0};
    for (size_t i = 0; i < builder->first_parts[builder->problem->case_count]; i++) {
        const int64_t place[] = {builder->parts[i].bytes.offset, builder->parts[i].bytes.length};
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
                                    .store.file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (builder.store.file < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    lay_out_parts(&builder);
    return parallel_for(2, request->jobs, build_program, &builder, error) &&
           parallel_for(problem->case_count, request->jobs, make_case, &builder, error) &&
           write_index(&builder, folder, error);
}

static bool read_suite(struct suite_builder *builder, const char *folder, struct error *error) {
    AUTO_FREE char *bytes_path = path_join(folder, BYTES_FILE);
    AUTO_FREE char *index_path = path_join(folder, INDEX_FILE);
    AUTO_BUFFER struct buffer index = {0};
    int64_t place[2];
    lay_out_parts(builder);
    size_t count = builder->first_parts[builder->problem->case_count];
    builder->store.file = open(bytes_path, O_RDONLY | O_CLOEXEC);
    if (builder->store.file < 0 || !read_file(index_path, count * sizeof place, &index, error) ||
        index.length != count * sizeof place)
        return fail(error, ERROR_HOST, "cannot read the cases in %s", folder);
    for (size_t i = 0; i < count; i++) {
        memcpy(place, index.data + i * sizeof place, sizeof place);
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
    *suite = (struct suite){.problem = problem,
                            .seed = seed,
                            .key = recipe.key,
                            .cases = xcalloc(problem->case_count, sizeof *suite->cases),
                            .parts = builder.parts,
                            .file = builder.store.file};
    for (size_t i = 0; i < problem->case_count; i++)
        suite->cases[i] = assemble_case(&builder, i);
    builder.parts = NULL;
    builder.store.file = -1;
    return true;
}

void suite_close(struct suite *suite) {
    if (suite->problem)
        close_indirect(&suite->file);
    free(suite->cases);
    free(suite->parts);
    *suite = (struct suite){0};
}
