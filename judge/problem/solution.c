#include "problem/solution.h"

#include <ctype.h>
#include <math.h>

#include "problem/checker_program.h"
#include "problem/programs.h"

// Making and copying this much input takes about as long as starting a process.
#define BYTES_A_RUN (32.0 * KIB)
// Starting an interpreter counts as this many processes.
#define INTERPRETER_RUNS 12
// What each counted run may take before any of its time is charged.
#define ALLOWED_MS 3
#define SLOW_RUN_MS 40

struct budget budget_cost(const struct program *program, const struct outcome *outcome,
                          int64_t input_bytes) {
    double runs = (program->folder ? INTERPRETER_RUNS : 1) + (double)input_bytes / BYTES_A_RUN;
    double time_ms = MAX(outcome->cpu_ms, outcome->wall_ms);
    double overtime_ms = MAX(time_ms - ALLOWED_MS * runs, 0);
    // A slow run is charged 80 ms, 320 ms and so on, which hides the noise in its time.
    if (overtime_ms > SLOW_RUN_MS)
        overtime_ms = 2 * SLOW_RUN_MS * pow(4, floor(log2(overtime_ms / SLOW_RUN_MS) / 2));
    return (struct budget){.runs = runs, .overtime_ms = overtime_ms};
}

void budget_spend(struct budget *budget, struct budget cost) {
    if (!budget)
        return;
    budget->runs -= cost.runs;
    budget->overtime_ms -= cost.overtime_ms;
}

bool budget_is_spent(const struct budget *budget) {
    return budget && (budget->runs <= 0 || budget->overtime_ms <= 0);
}

static bool expects_more_than_output(const struct testcase *testcase) {
    for (size_t i = 0; i < testcase->setup.expected_count; i++) {
        const struct expectation *expected = &testcase->setup.expected[i];
        if (expected->channel != CHANNEL_OUTPUT && (expected->status || expected->bytes.length))
            return true;
    }
    return false;
}

static struct console console_for(const struct problem *problem, const struct testcase *testcase) {
    const struct comparison *comparison = &problem->comparison;
    return (struct console){.ignores_prompts = problem->ignores_prompts,
                            .echoes = problem->echoes,
                            .answer = testcase->answer,
                            .expects_more = expects_more_than_output(testcase),
                            .borrows_prompts =
                                !problem->checker_program && !comparison_searches(comparison)};
}

static bool run_on(const struct solution *solution, const struct testcase cases[], size_t count,
                   const struct stop *stop, struct run *run, struct error *error) {
    struct run_request request = {.input = cases->input,
                                  .arguments = cases->setup.arguments,
                                  .environment = cases->setup.environment,
                                  .script = cases->setup.script,
                                  .judges_errors = case_expectation(cases, CHANNEL_ERRORS),
                                  .has_folder = cases->setup.has_folder,
                                  .given = cases->setup.given,
                                  .given_count = cases->setup.given_count,
                                  .console = console_for(solution->problem, cases),
                                  .limits = solution->limits,
                                  .stop = stop};
    const struct checker_program *interactor = solution->problem->interactor;
    if (interactor)
        return interactor_run(interactor, cases, solution->program, &request, run, error);
    AUTO_BUFFER struct buffer input = {0};
    const struct problem *problem = solution->problem;
    for (size_t i = 0; i < count; i++)
        if (!problem->kind->encode_input(problem, cases[i].input, solution->program->form,
                                         solution->varied_constant, &input, &request.input, error))
            return false;
    return run_program(solution->program, &request, run, error);
}

struct room case_room(const struct problem *problem, const struct testcase *testcase) {
    const struct case_setup *setup = &testcase->setup;
    bool has_helper = problem->checker_program || problem->interactor;
    // A tree's folder is in memory.
    if ((!setup->has_folder || needs_tree(problem->build.may)) && !has_helper)
        return (struct room){0};
    int64_t copies = has_helper ? testcase->input.length + testcase->answer.length : 0;
    return room_reserve(setup->given, setup->given_count, problem->limits.output_bytes + copies,
                        MAX_FOLDER_FILES);
}

bool ended_as_expected(const struct run *run, const struct testcase *testcase) {
    return run->outcome.ending == ENDED_EXIT && run->outcome.code == case_status(testcase);
}

static bool has_number(const char *text, const char *number) {
    for (const char *at = text; (at = strstr(at, number)); at++)
        if ((at == text || !isdigit((unsigned char)at[-1])) &&
            !isdigit((unsigned char)at[strlen(number)]))
            return true;
    return false;
}

// The status may be the script's own, or one that it prints.
static bool expects_signal(const struct testcase *testcase, int signal) {
    int status = 128 + signal;
    if (case_status(testcase) == status)
        return true;
    const char *script = testcase->setup.script->run;
    AUTO_FREE char *number = xformat("%d", status);
    AUTO_BUFFER struct buffer answer = {0};
    blob_read(blob_part(testcase->answer, 0, MIB), &answer);
    return (strstr(script, "$?") || strstr(script, "PIPESTATUS")) &&
           (has_number(script, number) || has_number(buffer_string(&answer), number));
}

// A script goes on after a crash, and may then wait in vain, or even print the right answer.
static void reveal_crash(const struct testcase *testcase, struct outcome *outcome) {
    int signal = outcome->crash_signal;
    bool may_follow = outcome->ending == ENDED_EXIT || outcome->ending == ENDED_WALL_LIMIT ||
                      outcome->ending == ENDED_CPU_LIMIT || outcome->ending == ENDED_DEADLOCK;
    if (!testcase->setup.script || !signal || !may_follow || expects_signal(testcase, signal))
        return;
    outcome->ending = ENDED_SIGNAL;
    outcome->code = signal;
}

bool solution_run(const struct solution *solution, const struct testcase *testcase,
                  const struct stop *stop, struct response *response, struct error *error) {
    *response = (struct response){0};
    if (!run_on(solution, testcase, 1, stop, &response->run, error))
        return false;
    reveal_crash(testcase, &response->run.outcome);
    const struct problem *problem = solution->problem;
    return !ended_as_expected(&response->run, testcase) ||
           problem->kind->decode_answer(problem, testcase->input, solution->program->form,
                                        response) ||
           fail_errno(error, ERROR_HOST, "cannot read a run's output");
}

static bool run_in_one_process(const struct solution *solution, const struct testcase cases[],
                               size_t count, const struct stop *stop, struct budget *budget,
                               struct answers *answers, struct error *error) {
    AUTO_RUN struct run run = {0};
    AUTO_BUFFER struct buffer channel = {0};
    if (!run_on(solution, cases, count, stop, &run, error))
        return false;
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += cases[i].input.length;
    budget_spend(budget, budget_cost(solution->program, &run.outcome, bytes));
    if (!blob_read(run.answers, &channel))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    for (struct blob records = blob_of_buffer(&channel); answers->count < count;) {
        AUTO_ANSWER struct answer answer = {0};
        if (!answer_from_record(&solution->problem->signature, &records, &answer) || !answer.exists)
            break;
        *PUSH(answers->items, answers->count) = answer.bytes;
        answer.bytes = (struct buffer){0};
    }
    return true;
}

// What a function prints for one input could not be told from what it prints for the next.
bool solution_shares_process(const struct solution *solution) {
    return solution->program->form == FORM_FUNCTION && solution->problem->returns_values;
}

bool solution_run_many(const struct solution *solution, const struct testcase cases[], size_t count,
                       const struct stop *stop, struct budget *budget, struct answers *answers,
                       struct error *error) {
    if (solution_shares_process(solution))
        return run_in_one_process(solution, cases, count, stop, budget, answers, error);
    for (size_t i = 0; i < count && !should_stop(stop) && !(i && budget_is_spent(budget)); i++) {
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(solution, &cases[i], stop, &response, error))
            return false;
        budget_spend(budget,
                     budget_cost(solution->program, &response.run.outcome, cases[i].input.length));
        if (!response.answered)
            break;
        if (!blob_read(response.answer, PUSH(answers->items, answers->count)))
            return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    }
    return true;
}

void response_free(struct response *response) {
    run_free(&response->run);
    answer_free(&response->decoded);
    *response = (struct response){0};
}

void answers_free(struct answers *answers) {
    for (size_t i = 0; i < answers->count; i++)
        buffer_free(&answers->items[i]);
    free(answers->items);
    *answers = (struct answers){0};
}

struct solution reference_solution(const struct problem *problem, const struct program *reference) {
    return (struct solution){
        .problem = problem, .program = reference, .limits = generous_limits(problem)};
}

struct solution sanitized_solution(const struct solution *plain, const struct program *sanitized) {
    struct solution solution = *plain;
    solution.program = sanitized;
    solution.limits.cpu_ms = 10 * plain->limits.cpu_ms + 1000;
    solution.limits.wall_ms = solution.limits.cpu_ms + plain->limits.wall_ms;
    solution.limits.stack_bytes = MIN(4 * plain->limits.stack_bytes, 768 * MIB);
    solution.limits.memory_bytes = 2 * plain->limits.memory_bytes + 512 * MIB;
    return solution;
}
