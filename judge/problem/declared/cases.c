#include "problem/declared/declared.h"

#include <ctype.h>
#include <inttypes.h>

#include "problem/declared/answer.h"
#include "problem/programs.h"
#include "value/codec.h"

enum {
    // How far drawing goes to find one input that the validator accepts.
    MAX_DRAWS = 1000,
    MAX_DRAWN_ITEMS = 40000000,
    MAX_BATCH = 128,
    MAX_BATCH_ITEMS = 20000,
};

static bool generate(const struct problem *problem, const struct case_recipe *recipe,
                     const struct program *generator, struct random *random, struct input *input,
                     struct error *error) {
    const struct signature *signature = &problem->signature;
    AUTO_BUFFER struct buffer wanted = {0};
    buffer_printf(&wanted, "%s %" PRIu64 "\n", recipe->generate, random_next(random) >> 1);
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct draw *draw = &recipe->draws.of[i];
        int64_t rows = random_in(random, draw->rows), cols = random_in(random, draw->cols);
        buffer_printf(&wanted, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", rows, cols,
                      draw->values.low, draw->values.high);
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
    return input_from_text(signature, &output, input, error) ||
           fail_within(error, "the generator's output");
}

// Inputs drawn together, so that the validator takes one process for them all. Starts as {0}.
struct case_batch {
    struct input inputs[MAX_BATCH];
    bool valid[MAX_BATCH];
    size_t count, items;
};

static void batch_free(struct case_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        input_free(&batch->inputs[i]);
}

// The first draw is just what the recipe asks. If the validator refuses it, others are like it.
static bool draw(const struct problem *problem, const struct case_recipe *recipe,
                 struct random *random, struct input *input, struct error *error) {
    const struct signature *signature = &problem->signature;
    size_t drawn = 0;
    for (size_t items = 0; drawn < MAX_DRAWS && items < MAX_DRAWN_ITEMS;) {
        AUTO(batch_free) struct case_batch batch = {0};
        size_t wanted = MIN(1 + 7 * drawn, MAX_BATCH);
        for (; batch.count < wanted && batch.items < MAX_BATCH_ITEMS; batch.count++, drawn++) {
            struct draws draws =
                drawn < 4 ? recipe->draws : draws_vary(signature, recipe->draws, random);
            if (!draw_input(signature, &draws, random, &batch.inputs[batch.count]))
                return fail(error, ERROR_INPUT,
                            "no input was found that keeps all the bounds and rules; do they "
                            "contradict each other?");
            batch.items += input_size(&batch.inputs[batch.count]);
        }
        items += batch.items;
        if (!validate_inputs(problem, batch.inputs, batch.count, batch.valid, error))
            return false;
        for (size_t i = 0; i < batch.count; i++) {
            // A validator's globals may have misled it, so it is asked again in a fresh process.
            if (i && batch.valid[i] &&
                !validate_inputs(problem, &batch.inputs[i], 1, &batch.valid[i], error))
                return false;
            if (batch.valid[i]) {
                input_move(input, &batch.inputs[i]);
                return true;
            }
        }
    }
    return fail(error, ERROR_INPUT,
                "the validator rejected all %zu inputs that were drawn; a rule that chance so "
                "seldom keeps needs a \"generator\", and \"groups\" whose cases it builds%s",
                drawn,
                json_object_get(problem->document, "defaults") ? ", with no \"defaults\"" : "");
}

static bool require_valid(const struct problem *problem, const struct input *input,
                          const char *what, struct error *error) {
    bool valid;
    if (!validate_inputs(problem, input, 1, &valid, error))
        return false;
    return valid || fail(error, ERROR_INPUT, "the validator rejects %s", what);
}

static bool make_input(const struct problem *problem, const struct case_recipe *recipe,
                       const struct program *generator, struct random *random, struct input *input,
                       struct error *error) {
    if (recipe->generate)
        return generate(problem, recipe, generator, random, input, error) &&
               require_valid(problem, input, "the generator's output", error);
    if (!recipe->input.count)
        return draw(problem, recipe, random, input, error);
    *input = input_copy(&recipe->input);
    return require_valid(problem, input, "its input", error);
}

bool declared_case_make(const struct problem *problem, const struct case_plan *plan, uint64_t seed,
                        const struct program *generator, struct buffer *wire, struct error *error) {
    struct random random = random_stream(seed, plan->name);
    AUTO_INPUT struct input input = {0};
    if (!make_input(problem, &problem->recipes[plan->recipe], generator, &random, &input, error))
        return false;
    input_to_wire(&input, 0, wire);
    return true;
}

static double middle(struct range range) {
    return ((double)range.low + (double)range.high) / 2;
}

double declared_case_bytes(const struct problem *problem, const struct case_plan *plan) {
    const struct case_recipe *recipe = &problem->recipes[plan->recipe];
    double bytes = 0;
    if (recipe->search && recipe->search != SEARCH_LARGE)
        return 0;
    for (size_t i = 0; i < input_width(&problem->signature); i++) {
        const struct draw *draw = &recipe->draws.of[i];
        const struct domain *domain = input_param(&problem->signature, i)->domain;
        double items = middle(draw->rows) * middle(draw->cols);
        if (domain->total)
            items = MIN(items, (double)domain->total);
        bytes += items * (double)wire_width(leaf_domain(domain)->type);
    }
    return bytes;
}

// Leaves the words, with one space between them.
static void squeeze_white_space(struct buffer *text) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, buffer_string(text), " \t\r\n");
    AUTO_FREE char *line = join(strings_words(&words), " ");
    buffer_truncate(text, 0);
    buffer_add(text, line);
}

// A sample is typed by hand, so the layout of its words is not held against it. Where "compare"
// allows more than that, only the text checker could tell, and the reference is trusted.
static bool check_printed_sample(const struct problem *problem, const struct buffer *stated,
                                 struct blob answer, struct error *error) {
    const struct comparison *comparison = &problem->comparison;
    if (comparison->order || comparison->ignores_case || comparison->has_tolerance)
        return true;
    AUTO_BUFFER struct buffer printed = {0};
    AUTO_BUFFER struct buffer wanted = {0};
    if (!blob_read(answer, &printed))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    json_auto_t *printed_json = string_to_json(buffer_string(&printed));
    buffer_add(&wanted, buffer_string(stated));
    squeeze_white_space(&printed);
    squeeze_white_space(&wanted);
    if (equal(buffer_string(&printed), buffer_string(&wanted)))
        return true;
    AUTO_FREE char *spelling = spell_briefly(printed_json);
    return fail(error, ERROR_INPUT, "the sample says otherwise, but the reference prints %s",
                spelling);
}

// Equal answers never reach the checker, so it is tried here, before a student needs it.
static bool try_checker(const struct problem *problem, const struct testcase *sample,
                        struct error *error) {
    AUTO_BUFFER struct buffer question = {0};
    if (!blob_read(sample->input, &question) || !blob_read(sample->answer, &question) ||
        !blob_read(sample->answer, &question))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    bool accepts;
    if (!predicate_ask(problem, problem->check_function, &question, 1, &accepts, error))
        return false;
    return accepts || fail(error, ERROR_INPUT, "the checker rejects the reference's own answer");
}

bool declared_sample_check(const struct problem *problem, const struct case_plan *plan,
                           struct blob answer, struct error *error) {
    const struct case_recipe *recipe = &problem->recipes[plan->recipe];
    if (!recipe->has_output)
        return true;
    if (!problem->returns_values)
        return check_printed_sample(problem, &recipe->output, answer, error);
    AUTO_BUFFER struct buffer wire = {0};
    input_to_wire(&recipe->input, 0, &wire);
    const struct testcase sample = {.input = blob_of_buffer(&wire), .answer = answer};
    size_t right;
    if (problem->check_function && !try_checker(problem, &sample, error))
        return false;
    if (!count_right_values(problem, &sample, &recipe->output, 1, &right, error))
        return false;
    if (right)
        return true;
    AUTO_FREE char *stated = spell_answer(&problem->signature, blob_of_buffer(&recipe->output));
    AUTO_FREE char *answered = spell_answer(&problem->signature, answer);
    return fail(error, ERROR_INPUT, "the sample says %s, but the reference answers %s", stated,
                answered);
}

bool declared_input_decode(const struct problem *problem, struct blob wire, struct input *input,
                           struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_read(wire, &bytes))
        return fail_errno(error, ERROR_HOST, "cannot read a case from the cache");
    return input_from_wire(&problem->signature, &bytes, input) ||
           fail(error, ERROR_HOST, "a case in the cache is damaged");
}

static bool parse_json_input(const struct signature *signature, const struct buffer *text,
                             struct input *input, struct error *error) {
    int line;
    json_auto_t *json = json_text_parse(text, &line, error);
    if (json && check_input_keys(&(struct node){.json = json}, signature, error) &&
        input_from_json(signature, json, input, error))
        return true;
    if (json)
        line = json_text_line(text, error);
    return line && fail_within(error, "line %d", line);
}

bool declared_input_parse(const struct problem *problem, const struct buffer *text,
                          struct buffer *wire, struct error *error) {
    const struct signature *signature = &problem->signature;
    const char *start = buffer_string(text) + strspn(buffer_string(text), " \t\r\n");
    AUTO_INPUT struct input input = {0};
    // A string of brackets may start as JSON does, so the text layout is tried first.
    if (!input_from_text(signature, text, &input, error)) {
        input_free(&input);
        if (*start != '{' || !parse_json_input(signature, text, &input, error))
            return false;
    }
    input_to_wire(&input, 0, wire);
    return require_valid(problem, &input, "this input", error);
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
        input_to_wire(&input, varied_constant, encoded);
    else
        input_to_text(&problem->signature, &input, encoded);
    return true;
}
