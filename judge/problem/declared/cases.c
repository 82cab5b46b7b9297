#include "problem/declared/cases.h"

#include <inttypes.h>

#include "problem/declared/answer.h"
#include "problem/programs.h"
#include "value/codec.h"

static bool generate(const struct problem *problem, const struct recipe *recipe,
                     const struct program *generator, struct random *random, struct input *input,
                     struct error *error) {
    const struct signature *signature = &problem->signature;
    AUTO_BUFFER struct buffer wanted = {0};
    buffer_printf(&wanted, "%s %" PRIu64 "\n", recipe->generate, random_next(random) >> 1);
    for (size_t i = 0; i < signature->count; i++) {
        const struct bounds *bounds = &recipe->draws[i].bounds;
        int64_t rows = random_in(random, bounds->rows), cols = random_in(random, bounds->cols);
        buffer_printf(&wanted, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", rows, cols,
                      bounds->values.low, bounds->values.high);
    }
    const struct run_request request = {.input = blob_of_buffer(&wanted),
                                        .limits = generous_limits(problem)};
    AUTO_RUN struct run run = {0};
    AUTO_BUFFER struct buffer output = {0};
    if (!run_program(generator, &request, &run, error))
        return false;
    if (!outcome_is_success(&run.outcome))
        return fail_for_program("generator", &run, &request.limits, error);
    if (!blob_read(run.output, &output))
        return fail_errno(error, ERROR_HOST, "cannot read the generator's output");
    return input_from_text(signature, buffer_string(&output), input, error) ||
           fail_within(error, "the generator's output");
}

static bool draw(const struct signature *signature, const struct recipe *recipe,
                 struct random *random, struct input *input, struct error *error) {
    *input = input_copy(&recipe->input);
    for (; input->count < signature->count; input->count++)
        input->values[input->count] = draw_value(&recipe->draws[input->count], random);
    return input_check(signature, input, error);
}

bool declared_case_make(const struct problem *problem, const struct case_plan *plan, uint64_t seed,
                        const struct program *generator, struct buffer *wire, struct error *error) {
    const struct recipe *recipe = &problem->recipes[plan->recipe];
    struct random random = random_stream(seed, plan->name);
    AUTO_INPUT struct input input = {0};
    bool made = recipe->generate ? generate(problem, recipe, generator, &random, &input, error)
                                 : draw(&problem->signature, recipe, &random, &input, error);
    if (made)
        input_to_wire(&problem->signature, &input, 0, wire);
    return made;
}

static double middle(struct range range) {
    return ((double)range.low + (double)range.high) / 2;
}

double declared_case_bytes(const struct problem *problem, const struct case_plan *plan) {
    const struct recipe *recipe = &problem->recipes[plan->recipe];
    double bytes = 0;
    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct bounds *bounds = &recipe->draws[i].bounds;
        bytes += middle(bounds->rows) * middle(bounds->cols) *
                 problem->signature.params[i].type->item_size;
    }
    return bytes;
}

bool declared_sample_check(const struct problem *problem, const struct case_plan *plan,
                           struct blob answer, struct error *error) {
    const struct recipe *recipe = &problem->recipes[plan->recipe];
    int64_t computed;
    if (!recipe->has_output || (answer_as_integer(answer, &computed) && computed == recipe->output))
        return true;
    AUTO_FREE char *stated = answer_to_text(problem->signature.result, recipe->output);
    AUTO_FREE char *answered = answer_bytes_to_text(&problem->signature, answer);
    return fail(error, ERROR_INPUT, "the sample says %s, but the reference answers %s", stated,
                answered);
}

bool declared_input_decode(const struct problem *problem, struct blob wire, struct input *input,
                           struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_read(wire, &bytes))
        return fail_errno(error, ERROR_HOST, "cannot read a case from the cache");
    *input = input_from_wire(&problem->signature, bytes.data);
    return true;
}

bool declared_input_encode(const struct problem *problem, struct blob wire, enum form form,
                           int64_t varied_constant, struct buffer *encoded, struct error *error) {
    if (form == FORM_FUNCTION && !varied_constant)
        return blob_read(wire, encoded) ||
               fail_errno(error, ERROR_HOST, "cannot read a case from the cache");
    AUTO_INPUT struct input input = {0};
    if (!declared_input_decode(problem, wire, &input, error))
        return false;
    if (form == FORM_FUNCTION)
        input_to_wire(&problem->signature, &input, varied_constant, encoded);
    else
        input_to_text(&problem->signature, &input, encoded);
    return true;
}
