#include "problem/suite.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "run/ending.h"
#include "value/codec.h"

#define INPUTS_FILE "inputs"
#define INDEX_FILE "index"

struct suite_builder {
    const struct problem *problem;
    uint64_t seed;
    int jobs;
    struct program reference, generator;
    struct stored_case *cases;
    int inputs;
    atomic_llong used;
};

static void builder_free(struct suite_builder *builder) {
    program_close(&builder->reference);
    program_close(&builder->generator);
    close_indirect(&builder->inputs);
    free(builder->cases);
}

static bool fail_run(const char *role, const struct run *run, const struct limits *limits,
                     struct error *error) {
    AUTO_FREE char *ending = outcome_is_success(&run->outcome) ? xstrdup("it gave no answer")
                                                               : describe_ending(run, limits, true);
    return fail(error, ERROR_INPUT, "the %s failed: %s", role, ending);
}

static bool generate(const struct suite_builder *builder, const struct recipe *recipe,
                     struct random *random, struct input *input, struct error *error) {
    const struct signature *signature = &builder->problem->signature;
    AUTO_BUFFER struct buffer order = {0};
    buffer_printf(&order, "%s %" PRIu64 "\n", recipe->generate, random_next(random) >> 1);
    for (size_t i = 0; i < signature->count; i++) {
        const struct bounds *bounds = &recipe->draws[i].bounds;
        int64_t rows = random_in(random, bounds->rows), cols = random_in(random, bounds->cols);
        buffer_printf(&order, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", rows, cols,
                      bounds->values.low, bounds->values.high);
    }
    const struct run_options options = {generous_limits(builder->problem), NULL, true};
    AUTO_RUN struct run run = {0};
    if (!program_run(&builder->generator, &order, &options, &run, error))
        return false;
    if (!outcome_is_success(&run.outcome))
        return fail_run("generator", &run, &options.limits, error);
    return input_from_text(signature, buffer_string(&run.output), input, error) ||
           fail_within(error, "the generator's output");
}

static bool make_input(const struct suite_builder *builder, const struct case_plan *plan,
                       struct input *input, struct error *error) {
    const struct signature *signature = &builder->problem->signature;
    const struct recipe *recipe = &builder->problem->recipes[plan->recipe];
    struct random random = random_stream(builder->seed, plan->name);
    if (recipe->generate)
        return generate(builder, recipe, &random, input, error);
    *input = input_copy(&recipe->input);
    for (; input->count < signature->count; input->count++)
        input->values[input->count] = draw_value(&recipe->draws[input->count], &random);
    return input_check(signature, input, error);
}

static bool solve(const struct suite_builder *builder, const struct case_plan *plan,
                  const struct input *input, int64_t *answer, struct error *error) {
    const struct problem *problem = builder->problem;
    const struct solution reference = {problem, &builder->reference, generous_limits(problem), 0};
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&reference, input, NULL, &response, error))
        return false;
    if (!response.answered)
        return fail_run("reference", &response.run, &reference.limits, error);
    *answer = response.answer;
    const struct recipe *recipe = &problem->recipes[plan->recipe];
    if (!recipe->has_output || recipe->output == *answer)
        return true;
    AUTO_FREE char *written = answer_to_text(problem->signature.result, recipe->output);
    AUTO_FREE char *computed = answer_to_text(problem->signature.result, *answer);
    return fail(error, ERROR_INPUT, "the sample says %s, but the reference answers %s", written,
                computed);
}

static bool make_case(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct case_plan *plan = &builder->problem->cases[index];
    struct stored_case *stored = &builder->cases[index];
    AUTO_INPUT struct input input = {0};
    if (!make_input(builder, plan, &input, error) ||
        !solve(builder, plan, &input, &stored->expected, error))
        return fail_within(error, "problem %s, case %s", builder->problem->id, plan->name);
    AUTO_BUFFER struct buffer wire = {0};
    input_to_wire(&builder->problem->signature, &input, 0, &wire);
    stored->length = (int64_t)wire.length;
    stored->offset = atomic_fetch_add(&builder->used, stored->length);
    return pwrite(builder->inputs, wire.data, wire.length, stored->offset) == stored->length ||
           fail(error, ERROR_HOST, "cannot store the cases; is the disk full?");
}

static bool build_program(size_t index, void *context, struct error *error) {
    struct suite_builder *builder = context;
    const struct problem *problem = builder->problem;
    return index == 0 ? problem_program(problem, problem->reference, FORM_ANY, NULL,
                                        &builder->reference, error)
                      : problem_program(problem, problem->generator, FORM_PROGRAM, NULL,
                                        &builder->generator, error);
}

static bool fill_suite(const char *folder, void *context, struct error *error) {
    AUTO(builder_free) struct suite_builder builder = *(const struct suite_builder *)context;
    const struct problem *problem = builder.problem;
    AUTO_FREE char *inputs = path_join(folder, INPUTS_FILE);
    AUTO_FREE char *index = path_join(folder, INDEX_FILE);
    builder.cases = xcalloc(problem->case_count, sizeof *builder.cases);
    builder.inputs = open(inputs, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (builder.inputs < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", inputs);
    return parallel_for(problem->generator ? 2 : 1, builder.jobs, build_program, &builder, error) &&
           parallel_for(problem->case_count, builder.jobs, make_case, &builder, error) &&
           write_file(index, builder.cases, problem->case_count * sizeof *builder.cases, error);
}

static bool digest_program(struct digest *digest, const char *path, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    const struct toolchain *toolchain =
        source_read(path, &source, error) ? toolchain_get(source.language, false, error) : NULL;
    if (toolchain) {
        digest_string(digest, toolchain->identity.hex);
        digest_bytes(digest, source.text.data, source.text.length);
    }
    return toolchain;
}

bool suite_open(const struct problem *problem, uint64_t seed, int jobs, struct suite *suite,
                struct error *error) {
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    digest_integer(&digest, (int64_t)seed);
    if (!digest_program(&digest, problem->reference, error) ||
        (problem->generator && !digest_program(&digest, problem->generator, error)))
        return false;
    struct suite_builder builder = {.problem = problem, .seed = seed, .jobs = jobs};
    const struct cache_recipe recipe = {"suite", digest_end(&digest), fill_suite,
                                        .context = &builder};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!cache_open(&recipe, &entry, error))
        return false;

    AUTO_FREE char *inputs = path_join(entry.path, INPUTS_FILE);
    AUTO_FREE char *index_path = path_join(entry.path, INDEX_FILE);
    AUTO_BUFFER struct buffer index = {0};
    size_t size = problem->case_count * sizeof *suite->cases;
    bool whole = read_file(index_path, size, &index, error) && index.length == size;
    *suite = (struct suite){problem, seed, recipe.key, (struct stored_case *)buffer_take(&index),
                            open(inputs, O_RDONLY | O_CLOEXEC)};
    return (whole && suite->inputs >= 0) ||
           fail(error, ERROR_HOST, "cannot read the cases in %s", entry.path);
}

void suite_close(struct suite *suite) {
    if (suite->problem)
        close_indirect(&suite->inputs);
    free(suite->cases);
    *suite = (struct suite){0};
}

bool suite_input(const struct suite *suite, size_t index, struct input *input,
                 struct error *error) {
    const struct stored_case *stored = &suite->cases[index];
    AUTO_BUFFER struct buffer wire = {0};
    if (!read_range(suite->inputs, stored->offset, stored->length, &wire) ||
        (int64_t)wire.length != stored->length)
        return fail(error, ERROR_HOST, "cannot read a case from the cache");
    *input = input_from_wire(&suite->problem->signature, wire.data);
    return true;
}
