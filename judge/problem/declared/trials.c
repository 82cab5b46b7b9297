#include "problem/declared/search.h"

#include <inttypes.h>
#include <math.h>

#include "problem/declared/declared.h"
#include "problem/programs.h"
#include "value/codec.h"

enum {
    BATCH = 256,
    // So many steps take a usual reference about half of each millisecond of the time limit.
    STEPS_A_MS = 300000,
    // Probes slow it down by far less than this.
    PROBED_SLOWDOWN = 4,
    SLOW_SAMPLE_STEPS = 200000,
    // Just to build a larger answer would take much of a right solution's time and memory.
    FAIR_ANSWER_SIZE = 250000,
    // A row, an edge or a call takes as long to make as so many more scalars.
    ROW_COST = 2,
    SHORT_TEXT = 16,
    PLAIN_KINDS = 12,
};

static uint64_t mix(uint64_t hash, uint64_t number) {
    return random_next(&(struct random){hash * 31 + number});
}

// The last digits of a double differ between processors.
static int64_t steady_cell(const struct value *value, size_t index) {
    if (innermost_type(value->type)->kind != TYPE_DOUBLE)
        return value->cells[index];
    return (int64_t)fmax(-9e18, fmin(floor(cell_to_real(value->cells[index]) * 1024 + 0.3), 9e18));
}

static uint64_t hash_value(const struct value *value) {
    uint64_t hash = mix(value->count, value->method + value->ring);
    for (size_t i = 0; i < value->count; i++) {
        hash = mix(hash,
                   value->cells ? (uint64_t)steady_cell(value, i) : hash_value(&value->items[i]));
        hash += value->depths ? value->depths[i] : 0;
    }
    return hash;
}

struct trial *trials_add(struct trials *trials, struct input *input) {
    uint64_t hash = 0;
    for (size_t i = 0; i < input->count; i++)
        hash = mix(hash, hash_value(&input->values[i]));
    AUTO_FREE char *key = xformat("%" PRIx64, hash);
    if (!trials->seen)
        trials->seen = json_object();
    if (json_object_get(trials->seen, key)) {
        input_free(input);
        return NULL;
    }
    json_object_set_new(trials->seen, key, json_true());
    struct trial *trial = *PUSH(trials->items, trials->count) = xcalloc(1, sizeof *trial);
    trials->items_used += (int64_t)input_size(input);
    for (size_t i = 0; i < input->count; i++)
        trials->items_used +=
            input->values[i].items ? ROW_COST * (int64_t)input->values[i].count : 0;
    input_move(&trial->input, input);
    return trial;
}

void trials_free(struct trials *trials) {
    for (size_t i = 0; i < trials->count; i++) {
        input_free(&trials->items[i]->input);
        free(trials->items[i]);
    }
    free(trials->items);
    json_decref(trials->seen);
    *trials = (struct trials){0};
}

// The length of its first sequence, or the count that stands before that; 0 if it has neither.
static int64_t extent_of(const struct signature *signature, const struct input *input) {
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        if (domain->item || domain->size_power)
            return domain->item ? (int64_t)input->values[i].count : input->values[i].cells[0];
    }
    return 0;
}

// Below PLAIN_KINDS.
static unsigned kind_of_number(int64_t number, int64_t extent) {
    if (number <= 2)
        return MAX(number, -2) + 2;
    if (number >= INT32_MAX / 2)
        return number > INT32_MAX ? 11 : 10;
    if (number >= extent - 1)
        return number > extent ? 9 : number == extent ? 8 : 7;
    return number > extent / 2 ? 6 : 5;
}

// Its kind tells which methods both found something and found nothing.
static struct summary summarise_calls(const struct value *results) {
    uint64_t last[MAX_METHODS] = {0};
    unsigned signs[MAX_METHODS] = {0};
    struct summary summary = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct value *result = &results->items[i];
        uint64_t hash = hash_value(result);
        bool is_something =
            result->count && (result->type->item || !result->cells || result->cells[0] > 0);
        signs[result->method] |= 1U << is_something;
        summary.variety += hash != last[result->method];
        summary.magnitude += is_something;
        last[result->method] = hash;
    }
    for (size_t i = 0; i < MAX_METHODS; i++)
        summary.kind = (2 * summary.kind + (signs[MAX_METHODS - 1 - i] == 3)) % (ANSWER_KINDS - 1);
    return summary;
}

static struct summary summarise_value(const struct signature *signature, const struct input *input,
                                      const struct value *value) {
    int64_t extent = extent_of(signature, input);
    if (signature->answer == ANSWER_CALLS)
        return summarise_calls(value);
    if (type_is_scalar(value->type)) {
        int64_t number = steady_cell(value, 0);
        return (struct summary){.kind = kind_of_number(number, extent), .magnitude = number};
    }
    struct summary summary = {.kind = kind_of_number((int64_t)value->count, extent),
                              .magnitude = (int64_t)value_size(value)};
    for (size_t i = 1; i < value->count; i++)
        summary.variety += value->cells
                               ? steady_cell(value, i) != steady_cell(value, i - 1)
                               : hash_value(&value->items[i]) != hash_value(&value->items[i - 1]);
    // That nothing changed, or that all items are the same, is an answer of its own.
    if (hash_value(value) == hash_value(&input->values[signature->answer_param]))
        summary.kind += PLAIN_KINDS;
    else if (!summary.variety && value->count > 1)
        summary.kind += 2 * PLAIN_KINDS;
    return summary;
}

static struct summary summarise_text(const struct buffer *text, int64_t extent) {
    const char *start = buffer_string(text);
    char *end;
    struct summary summary = {.magnitude = strtoll(start, &end, 10),
                              .size = (int64_t)text->length / 4};
    int64_t lines = 0;
    for (size_t i = 0; i < text->length; i++) {
        summary.hash = mix(summary.hash, (unsigned char)start[i]);
        summary.variety += i && start[i] != start[i - 1];
        lines += start[i] == '\n';
    }
    if (end > start && !end[strspn(end, " \r\n")]) {
        summary.kind = kind_of_number(summary.magnitude, extent);
        return summary;
    }
    summary.magnitude = (int64_t)text->length;
    bool is_word = text->length <= SHORT_TEXT && !strpbrk(start, "0123456789");
    summary.kind = is_word ? 2 * PLAIN_KINDS + summary.hash % (ANSWER_KINDS - 2 * PLAIN_KINDS)
                           : PLAIN_KINDS + kind_of_number(lines, extent);
    return summary;
}

int64_t fair_answer_size(const struct input *input) {
    return MAX(FAIR_ANSWER_SIZE, 2 * (int64_t)input_size(input));
}

static void take_answer(const struct problem *problem, const struct buffer *bytes,
                        struct trial *trial) {
    const struct signature *signature = &problem->signature;
    AUTO_VALUE struct value value = {0};
    AUTO_BUFFER struct buffer printed = {0};
    trial->is_answered = false;
    if (!problem->returns_values) {
        trial->answer = summarise_text(bytes, extent_of(signature, &trial->input));
    } else if (answer_from_wire(signature, bytes, &value)) {
        trial->answer = summarise_value(signature, &trial->input, &value);
        trial->answer.size = (int64_t)value_size(&value);
        trial->answer.hash = hash_value(&value);
    } else {
        return;
    }
    if (trial->answer.size > fair_answer_size(&trial->input))
        return;
    // A program prints the answer, and may use more white space than the reference does.
    if (problem->returns_values)
        answer_to_text(&value, &printed);
    trial->is_answered =
        (int64_t)MAX(printed.length, bytes->length) <= problem->limits.output_bytes / 2;
}

static int64_t max_steps(const struct oracle *oracle) {
    return (int64_t)STEPS_A_MS * oracle->plain.limits.cpu_ms;
}

static bool run_alone(const struct solution *solution, const struct input *input,
                      struct response *response, struct error *error) {
    AUTO_BUFFER struct buffer wire = {0};
    input_to_wire(input, 0, &wire);
    response_free(response);
    return solution_run(solution, &(struct testcase){.input = blob_of_buffer(&wire)}, NULL,
                        response, error);
}

static bool was_slow(const struct outcome *outcome) {
    return outcome->ending == ENDED_CPU_LIMIT || outcome->ending == ENDED_WALL_LIMIT ||
           (outcome->ending == ENDED_EXIT && outcome->code == MUTANT_OUT_OF_STEPS);
}

static bool ask_alone(const struct oracle *oracle, struct trials *trials, struct trial *trial,
                      struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_RESPONSE struct response response = {0};
    trial->is_answered = false;
    if (!run_alone(&oracle->reference, &trial->input, &response, error))
        return false;
    // Steps miss the work of libraries, so the time limit has the last word.
    if (response.answered && response.run.outcome.cpu_ms > oracle->plain.limits.cpu_ms &&
        !run_alone(&oracle->plain, &trial->input, &response, error))
        return false;
    if (!response.answered) {
        trials->failures += was_slow(&response.run.outcome) ? SLOW_FAILURE : 1;
        return true;
    }
    if (!blob_read(response.answer, &bytes))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    take_answer(oracle->reference.problem, &bytes, trial);
    return true;
}

static bool run_together(const struct solution *solution, struct trial *const batch[], size_t count,
                         struct answers *answers, struct error *error) {
    AUTO_BUFFER struct buffer wire = {0};
    AUTO_FREE struct testcase *cases = xcalloc(count, sizeof *cases);
    size_t starts[BATCH + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        input_to_wire(&batch[i]->input, 0, &wire);
        starts[i + 1] = wire.length;
    }
    for (size_t i = 0; i < count; i++)
        cases[i].input = blob_part(blob_of_buffer(&wire), (int64_t)starts[i],
                                   (int64_t)(starts[i + 1] - starts[i]));
    return solution_run_many(solution, cases, count, NULL, NULL, answers, error);
}

// Sets `answered` to how many got an answer before the process ended.
static bool ask_together(const struct oracle *oracle, struct trial *const batch[], size_t count,
                         size_t *answered, struct error *error) {
    AUTO_ANSWERS struct answers answers = {0};
    if (!run_together(&oracle->reference, batch, count, &answers, error))
        return false;
    for (size_t i = 0; i < MIN(answers.count, count); i++)
        take_answer(oracle->reference.problem, &answers.items[i], batch[i]);
    *answered = answers.count;
    return true;
}

// Leaves the valid ones. Those on which the validator fails are left out as well.
static bool keep_valid(const struct problem *problem, struct trial *batch[], size_t *count,
                       struct error *error) {
    AUTO_FREE struct input *inputs = xcalloc(*count, sizeof *inputs);
    bool valid[BATCH];
    for (size_t i = 0; i < *count; i++)
        inputs[i] = batch[i]->input;
    if (!validate_inputs(problem, inputs, *count, valid, error)) {
        *count = 0;
        return error->kind == ERROR_INPUT;
    }
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (valid[i])
            batch[kept++] = batch[i];
    *count = kept;
    return true;
}

bool trials_ask(const struct oracle *oracle, struct trials *trials, bool alone,
                struct error *error) {
    while (trials->asked < trials->count && trials->failures < MAX_FAILURES) {
        struct trial *batch[BATCH];
        size_t count = 0;
        while (count < (alone ? 1 : BATCH) && trials->asked < trials->count)
            batch[count++] = trials->items[trials->asked++];
        if (!keep_valid(oracle->reference.problem, batch, &count, error))
            return false;
        // Where a shared process ends may depend on the machine, so only a run alone can fail.
        for (size_t i = 0; i < count && trials->failures < MAX_FAILURES; i++) {
            size_t answered = 0;
            if (!alone && !oracle->runs_alone &&
                !ask_together(oracle, batch + i, count - i, &answered, error))
                return false;
            i += answered;
            if (i < count && !ask_alone(oracle, trials, batch[i], error))
                return false;
        }
        for (size_t i = 0; i < count; i++)
            trials->items_used += batch[i]->answer.size;
    }
    return true;
}

bool trial_confirm(const struct oracle *oracle, struct trials *trials, struct trial *trial,
                   struct error *error) {
    size_t count = 1;
    trial->is_answered = false;
    return keep_valid(oracle->reference.problem, &trial, &count, error) &&
           (!count || ask_alone(oracle, trials, trial, error));
}

bool trials_are_cheap(const struct oracle *oracle, const struct trials *trials, bool *are_cheap,
                      struct error *error) {
    struct trial *batch[BATCH];
    size_t count = 0;
    for (size_t i = 0; i < MIN(trials->count, BATCH); i++)
        if (trials->items[i]->is_answered)
            batch[count++] = trials->items[i];
    *are_cheap = false;
    if (!count || oracle->runs_alone || oracle->reference.program != &oracle->counting)
        return true;
    AUTO_PROGRAM_COPY struct program program = probed_counting(&oracle->probed, SLOW_SAMPLE_STEPS);
    AUTO_ANSWERS struct answers answers = {0};
    struct solution hurried = oracle->reference;
    hurried.program = &program;
    if (!run_together(&hurried, batch, count, &answers, error))
        return false;
    *are_cheap = answers.count == count;
    return true;
}

bool trials_find_mark(const struct oracle *oracle, struct trial *const trials[], size_t count,
                      char *marks, size_t *found, struct error *error) {
    AUTO_PROGRAM_COPY struct program stopping =
        probed_marking(&oracle->probed, max_steps(oracle), marks, true);
    AUTO_PROGRAM_COPY struct program telling =
        probed_marking(&oracle->probed, max_steps(oracle), marks, false);
    struct solution solution = oracle->reference;
    for (*found = 0; *found < count; ++*found) {
        AUTO_ANSWERS struct answers answers = {0};
        AUTO_RESPONSE struct response response = {0};
        solution.program = &stopping;
        if (!oracle->runs_alone &&
            !run_together(&solution, trials + *found, MIN(count - *found, BATCH), &answers, error))
            return false;
        *found += answers.count;
        if (*found == count)
            break;
        solution.program = &telling;
        if (!run_alone(&solution, &trials[*found]->input, &response, error))
            return false;
        if (probed_read_marks(&response.run.errors, marks))
            break;
    }
    return true;
}

// A reference that traps even on the sample, as one with a signed hash may, is asked as it is.
static bool add_probes(struct oracle *oracle, const struct input *sample, struct error *error) {
    const struct problem *problem = oracle->plain.problem;
    const struct compile_options options =
        problem_compile_options(problem, oracle->plain.program->form);
    AUTO_SOURCE struct source source = {0};
    if (!problem_source(problem->reference, &source, error) ||
        !probed_build(&source, &options, &oracle->probed, error))
        return false;
    struct solution probed = oracle->plain;
    probed.limits.cpu_ms *= PROBED_SLOWDOWN;
    probed.limits.wall_ms *= PROBED_SLOWDOWN;
    const int64_t tiers[] = {SLOW_SAMPLE_STEPS, 10 * SLOW_SAMPLE_STEPS, max_steps(oracle)};
    for (int tier = 0; oracle->probed.build.built && tier < (int)COUNT(tiers); tier++) {
        AUTO_PROGRAM_COPY struct program program = probed_counting(&oracle->probed, tiers[tier]);
        AUTO_RESPONSE struct response response = {0};
        probed.program = &program;
        if (!run_alone(&probed, sample, &response, error))
            return false;
        if (response.answered) {
            oracle->slowness = tier;
            oracle->counting = probed_counting(&oracle->probed, max_steps(oracle));
            oracle->reference = probed;
            oracle->reference.program = &oracle->counting;
            return true;
        }
    }
    oracle->probed.mark_count = 0;
    return true;
}

void oracle_close(struct oracle *oracle) {
    program_copy_free(&oracle->counting);
    compilation_free(&oracle->probed.build);
}

bool oracle_open(const struct problem *problem, const struct program *reference,
                 struct oracle *oracle, struct error *error) {
    // What the reference cannot do within a submission's limits, no student should have to.
    *oracle = (struct oracle){
        .plain = {.problem = problem,
                  .program = reference,
                  .limits = submission_limits(
                      problem, language_of(problem->reference) ?: &languages[LANGUAGE_C], 0, 0)}};
    oracle->reference = oracle->plain;
    struct trial sample = {.input = problem->recipes[0].input};
    if (!add_probes(oracle, &sample.input, error) ||
        !trial_confirm(oracle, &(struct trials){0}, &sample, error))
        return false;
    oracle->works = sample.is_answered;
    oracle->runs_alone = !solution_shares_process(&oracle->reference);
    if (!oracle->works || oracle->runs_alone)
        return true;
    // Globals that carry over show as two answers to one sample.
    struct trial probes[8] = {0}, *batch[COUNT(probes)];
    size_t samples = MIN(problem->groups[0].case_count, COUNT(probes) / 2), answered;
    for (size_t i = 0; i < 2 * samples; i++) {
        probes[i].input = problem->recipes[i % samples].input;
        batch[i] = &probes[i];
    }
    if (!ask_together(oracle, batch, 2 * samples, &answered, error))
        return false;
    for (size_t i = 0; i < samples; i++)
        oracle->runs_alone |=
            answered == 2 * samples && probes[i].answer.hash != probes[i + samples].answer.hash;
    return true;
}
