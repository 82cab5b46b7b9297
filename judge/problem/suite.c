#include "problem/suite.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "execute/ending.h"
#include "problem/codec.h"

#define INPUTS_FILE "inputs"
#define INDEX_FILE "index"

struct workshop {
    const struct problem *problem;
    uint64_t seed;
    int jobs;
    struct executable reference, generator;
    struct stored_case *cases;
    int inputs;
    atomic_llong used;
};

static void workshop_free(struct workshop *workshop) {
    executable_close(&workshop->reference);
    executable_close(&workshop->generator);
    close_indirect(&workshop->inputs);
    free(workshop->cases);
}

static bool fail_run(const char *role, const struct run *run, const struct limits *limits,
                     struct error *error) {
    AUTO_FREE char *ending = outcome_is_success(&run->outcome) ? xstrdup("it gave no answer")
                                                               : describe_ending(run, limits, true);
    return fail(error, ERROR_INPUT, "the %s failed: %s", role, ending);
}

static bool generate(const struct workshop *workshop, const struct recipe *recipe,
                     struct random *random, struct input *input, struct error *error) {
    const struct signature *signature = &workshop->problem->signature;
    AUTO_TEXT struct text order = {0};
    text_printf(&order, "%s %" PRIu64 "\n", recipe->generate, random_next(random) >> 1);
    for (size_t i = 0; i < signature->count; i++) {
        const struct bounds *bounds = &recipe->draws[i].bounds;
        int64_t rows = random_in(random, bounds->rows), cols = random_in(random, bounds->cols);
        text_printf(&order, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", rows, cols,
                    bounds->values.low, bounds->values.high);
    }
    const struct run_options options = {generous_limits(workshop->problem), NULL, true};
    AUTO_RUN struct run run = {0};
    if (!execute(&workshop->generator, &order, &options, &run, error))
        return false;
    if (!outcome_is_success(&run.outcome))
        return fail_run("generator", &run, &options.limits, error);
    return input_from_text(signature, text_string(&run.output), input, error) ||
           fail_within(error, "the generator's output");
}

static bool make_input(const struct workshop *workshop, const struct case_plan *plan,
                       struct input *input, struct error *error) {
    const struct signature *signature = &workshop->problem->signature;
    const struct recipe *recipe = &workshop->problem->recipes[plan->recipe];
    struct random random = random_stream(workshop->seed, plan->name);
    if (recipe->generate)
        return generate(workshop, recipe, &random, input, error);
    *input = input_copy(&recipe->input);
    for (; input->count < signature->count; input->count++)
        input->values[input->count] = draw_value(&recipe->draws[input->count], &random);
    return input_check(signature, input, error);
}

static bool solve(const struct workshop *workshop, const struct case_plan *plan,
                  const struct input *input, int64_t *answer, struct error *error) {
    const struct problem *problem = workshop->problem;
    const struct solver reference = {problem, &workshop->reference, generous_limits(problem), 0};
    AUTO_RESPONSE struct response response = {0};
    if (!solver_ask(&reference, input, NULL, &response, error))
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
    struct workshop *workshop = context;
    const struct case_plan *plan = &workshop->problem->cases[index];
    struct stored_case *stored = &workshop->cases[index];
    AUTO_INPUT struct input input = {0};
    if (!make_input(workshop, plan, &input, error) ||
        !solve(workshop, plan, &input, &stored->expected, error))
        return fail_within(error, "problem %s, case %s", workshop->problem->id, plan->name);
    AUTO_TEXT struct text wire = {0};
    input_to_wire(&workshop->problem->signature, &input, 0, &wire);
    stored->length = (int64_t)wire.length;
    stored->offset = atomic_fetch_add(&workshop->used, stored->length);
    return pwrite(workshop->inputs, wire.data, wire.length, stored->offset) == stored->length ||
           fail(error, ERROR_HOST, "cannot store the cases; is the disk full?");
}

static bool build_program(size_t index, void *context, struct error *error) {
    struct workshop *workshop = context;
    const struct problem *problem = workshop->problem;
    return index == 0 ? problem_program(problem, problem->reference, FORM_ANY, NULL,
                                        &workshop->reference, error)
                      : problem_program(problem, problem->generator, FORM_PROGRAM, NULL,
                                        &workshop->generator, error);
}

static bool fill_suite(const char *folder, void *context, struct error *error) {
    AUTO(workshop_free) struct workshop workshop = *(const struct workshop *)context;
    const struct problem *problem = workshop.problem;
    AUTO_FREE char *inputs = path_join(folder, INPUTS_FILE);
    AUTO_FREE char *index = path_join(folder, INDEX_FILE);
    workshop.cases = xcalloc(problem->case_count, sizeof *workshop.cases);
    workshop.inputs = open(inputs, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (workshop.inputs < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", inputs);
    return parallel_for(problem->generator ? 2 : 1, workshop.jobs, build_program, &workshop,
                        error) &&
           parallel_for(problem->case_count, workshop.jobs, make_case, &workshop, error) &&
           write_file(index, workshop.cases, problem->case_count * sizeof *workshop.cases, error);
}

static bool digest_program(struct digest *digest, const char *path, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    const struct kit *kit =
        source_read(path, &source, error) ? kit_get(source.language, false, error) : NULL;
    if (kit) {
        digest_string(digest, kit->identity.hex);
        digest_bytes(digest, source.text.data, source.text.length);
    }
    return kit;
}

bool suite_open(const struct problem *problem, uint64_t seed, int jobs, struct suite *suite,
                struct error *error) {
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    digest_integer(&digest, (int64_t)seed);
    if (!digest_program(&digest, problem->reference, error) ||
        (problem->generator && !digest_program(&digest, problem->generator, error)))
        return false;
    struct workshop workshop = {.problem = problem, .seed = seed, .jobs = jobs};
    const struct cache_recipe recipe = {"suite", digest_end(&digest), fill_suite,
                                        .context = &workshop};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!cache_open(&recipe, &entry, error))
        return false;

    AUTO_FREE char *inputs = path_join(entry.path, INPUTS_FILE);
    AUTO_FREE char *index_path = path_join(entry.path, INDEX_FILE);
    AUTO_TEXT struct text index = {0};
    size_t size = problem->case_count * sizeof *suite->cases;
    bool whole = read_file(index_path, size, &index, error) && index.length == size;
    *suite = (struct suite){problem, seed, recipe.key, (struct stored_case *)text_take(&index),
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
    AUTO_TEXT struct text wire = {0};
    if (!read_range(suite->inputs, stored->offset, stored->length, &wire) ||
        (int64_t)wire.length != stored->length)
        return fail(error, ERROR_HOST, "cannot read a case from the cache");
    *input = input_from_wire(&suite->problem->signature, wire.data);
    return true;
}
