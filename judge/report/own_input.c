#include "report/report.h"

#include "base/files.h"
#include "base/utf8.h"
#include "evaluate/evaluate.h"
#include "problem/checker_program.h"
#include "problem/declared/answer.h"
#include "problem/declared/declared.h"
#include "problem/programs.h"
#include "problem/text/scripts.h"

#define MAX_INPUT_BYTES (256 * MIB)
#define MAX_SHOWN_BYTES MIB

// Through a file in memory, so that a pipe can be read as a test file is.
static bool read_text_input(const struct buffer *bytes, bool keeps_bytes, struct buffer *input,
                            struct error *error) {
    AUTO_CLOSE int file = memory_file(NULL, 0, error);
    struct blob_store store = {.file = file};
    struct blob stored;
    if (file < 0 || !test_bytes_store(blob_of_buffer(bytes), keeps_bytes, &store, &stored, error))
        return false;
    return blob_read(stored, input) || fail_errno(error, ERROR_HOST, "cannot copy the input");
}

// `saved` gets a text input without its repairs.
static bool read_input(const struct problem *problem, const char *path, struct buffer *input,
                       struct buffer *saved, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, MAX_INPUT_BYTES, &bytes, error))
        return false;
    if (!problem_is_declared(problem))
        return read_text_input(&bytes, problem->keeps_test_bytes, input, error) &&
               read_text_input(&bytes, true, saved, error);
    return declared_input_parse(problem, &bytes, input, error) || fail_within(error, "%s", path);
}

// Starts as {0}.
struct own_case {
    struct case_plan plan;
    struct strings beside; // the paths of the files that it has, other than its input
    struct buffer input, saved;
    struct blob_store store;
    struct named_blob *given;
};

static void own_case_free(struct own_case *own) {
    case_plan_free(&own->plan);
    strings_free(&own->beside);
    buffer_free(&own->input);
    buffer_free(&own->saved);
    blob_store_close(&own->store);
    free(own->given);
}

// The plan has no other parts than these.
static bool store_given_files(const struct problem *problem, struct own_case *own,
                              struct error *error) {
    if (!sandbox_landlock_abi())
        return fail(error, ERROR_MISSING,
                    "a working folder cannot be confined without Landlock, so --weak-sandbox takes "
                    "no NAME.files");
    if (!store_open_temporary(&own->store, error))
        return false;
    own->given = xcalloc(own->plan.part_count + 1, sizeof *own->given);
    for (size_t i = 0; i < own->plan.part_count; i++) {
        const struct case_part *part = &own->plan.parts[i];
        struct blob repaired = {0}, saved = {0};
        if (part->path && !test_file_store(part->path, &own->store, &repaired, &saved, error))
            return false;
        own->given[i] = (struct named_blob){.name = part->name,
                                            .bytes = problem->keeps_test_bytes ? saved : repaired,
                                            .is_executable = part->is_executable};
    }
    return true;
}

static bool has_file(const struct case_plan *plan, const char *name) {
    for (size_t i = 0; i < plan->part_count; i++)
        if (equal(plan->parts[i].name, name))
            return true;
    return false;
}

// One of the problem's own scripts gets what it gets when it is judged.
static bool furnish_script(const struct problem *problem, struct case_plan *own,
                           struct error *error) {
    if (!problem->build.may.processes || problem->echoes || problem->ignores_prompts)
        return fail(error, ERROR_INPUT, "problem %s takes no script, so %s cannot be run",
                    problem->id, own->script.path);
    const char *program = problem->build.program_name;
    own->script.program = xstrdup(program ? program : PROGRAM_NAME);
    own->has_given_folder = true;
    for (const struct case_plan *plan = problem->cases; plan < problem->cases + problem->case_count;
         plan++) {
        const struct script *script = &plan->script;
        if (!script->run || !is_same_file(script->path, own->script.path))
            continue;
        for (size_t i = 0; i < plan->part_count; i++)
            if (plan->parts[i].channel == CHANNEL_GIVEN_FILE && !has_file(own, plan->parts[i].name))
                case_add_part(own, CHANNEL_GIVEN_FILE, plan->parts[i].name, plan->parts[i].path);
        own->script.sleep_ms = script->sleep_ms;
        own->script.output_file = script->output_file ? xstrdup(script->output_file) : NULL;
        own->script.errors_file = script->errors_file ? xstrdup(script->errors_file) : NULL;
        return true;
    }
    script_give_neighbours(own);
    return true;
}

static bool own_case_read(const struct problem *problem, const char *path, struct own_case *own,
                          struct error *error) {
    if (problem_is_declared(problem))
        return read_input(problem, path, &own->input, &own->saved, error);
    AUTO_FREE char *input = NULL;
    if (!read_own_case(path, &own->plan, &input, &own->beside, error) ||
        (own->plan.script.run && !furnish_script(problem, &own->plan, error)))
        return false;
    keep_modes(problem, &own->plan);
    return (!input || read_input(problem, input, &own->input, &own->saved, error)) &&
           (!own->plan.has_given_folder || store_given_files(problem, own, error));
}

static bool any_case_expects_status(const struct problem *problem, int status) {
    for (size_t i = 0; i < problem->case_count; i++)
        if (problem->cases[i].status == status)
            return true;
    return false;
}

static bool any_case_expects_errors(const struct problem *problem) {
    for (size_t i = 0; i < problem->case_count; i++)
        if (case_find_part(&problem->cases[i], CHANNEL_ERRORS) < problem->cases[i].part_count)
            return true;
    return false;
}

enum {
    OWN_STATUS,
    OWN_OUTPUT,
    OWN_ERRORS,
    OWN_EXPECTATIONS
};

// An input that the reference cannot answer is not held against the submission. Its status and its
// errors are a part of its answer where they are a part of some case's.
static bool ask_reference(const struct problem *problem, struct testcase *testcase,
                          struct expectation list[OWN_EXPECTATIONS], struct response *expected,
                          struct error *error) {
    AUTO_PROGRAM struct program program = {0};
    const struct solution reference = reference_solution(problem, &program);
    if (any_case_expects_errors(problem))
        testcase->setup.expected_count = OWN_EXPECTATIONS;
    if (!problem_reference(problem, &program, error) ||
        !solution_run(&reference, testcase, NULL, expected, error))
        return false;
    const struct outcome *outcome = &expected->run.outcome;
    if (!list[OWN_STATUS].status && outcome->ending == ENDED_EXIT && outcome->code &&
        any_case_expects_status(problem, outcome->code)) {
        list[OWN_STATUS].status = outcome->code;
        response_free(expected);
        if (!solution_run(&reference, testcase, NULL, expected, error))
            return false;
    }
    list[OWN_ERRORS].bytes = expected->run.whole_errors;
    return true;
}

static json_t *answer_to_string(const struct problem *problem, const struct response *response) {
    AUTO_BUFFER struct buffer text = {0};
    if (checker_of(problem) == CHECKER_VALUES && response->answered)
        answer_print(&problem->signature, response->answer, &text);
    else
        blob_read(blob_part(response->run.output, 0, MAX_SHOWN_BYTES + 1), &text);
    if (text.length > MAX_SHOWN_BYTES) {
        buffer_truncate(&text, MAX_SHOWN_BYTES);
        buffer_add(&text, "\n[cut short]\n");
    }
    AUTO_FREE char *repaired = utf8_repair(text.data, text.length);
    return json_string(repaired);
}

static void put_verdict(json_t *report, enum verdict verdict, const char *message) {
    put(report, "verdict", json_string(verdict_id(verdict)));
    put(report, "message", string_to_json(message));
}

static bool run_on(const struct solution *solution, struct testcase testcase, bool may_compare,
                   json_t *report, struct error *error) {
    const struct problem *problem = solution->problem;
    AUTO_RESPONSE struct response expected = {0};
    struct expectation list[OWN_EXPECTATIONS] = {
        [OWN_STATUS] = {.channel = CHANNEL_STATUS, .status = case_status(&testcase)},
        [OWN_OUTPUT] = {.channel = CHANNEL_OUTPUT},
        [OWN_ERRORS] = {.channel = CHANNEL_ERRORS}};
    testcase.setup.expected = list;
    testcase.setup.expected_count = OWN_OUTPUT + 1;
    // What a reference prints is no list of patterns.
    may_compare &= problem->comparison.mode != COMPARE_REGEX || problem->checker_program;
    if (may_compare && problem->reference &&
        !ask_reference(problem, &testcase, list, &expected, error))
        return false;
    testcase.answer = expected.answer;
    if (!expected.answered)
        case_expect_no_answer(&testcase);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(solution, &testcase, NULL, &judgement, error))
        return false;
    if (judgement.verdict != VERDICT_AC) {
        AUTO_FREE char *reason = judgement_reason(solution, &testcase, &judgement, true);
        put_verdict(report, judgement.verdict, reason);
    } else if (problem->kind->ignores_output) {
        put_verdict(report, VERDICT_AC, "the test passed");
    } else if (expected.answered) {
        put_verdict(report, VERDICT_AC, "it agrees with the reference on this input");
    }
    if (!judgement_recover_output(solution, &testcase, &judgement, error))
        return false;
    const struct run *run = &judgement.response.run;
    AUTO_FREE char *printed = debug_output_of(solution, run);
    put(report, "time_ms", milliseconds_to_json(run->outcome.cpu_ms));
    put(report, "memory_kib", json_integer(run->outcome.peak_kib));
    if (!problem->kind->ignores_output &&
        (judgement.response.answered || solution->program->form == FORM_PROGRAM))
        put(report, "output", answer_to_string(problem, &judgement.response));
    put(report, "expected", expected.answered ? answer_to_string(problem, &expected) : NULL);
    put(report, "debug_output", string_to_json(printed));
    return true;
}

// As with a case, a pass on the input as it was saved counts too. Where no answer says which of two
// outputs is meant, both are shown.
static bool run_on_each_reading(const struct solution *solution, struct testcase testcase,
                                struct blob saved, bool may_compare, json_t *report,
                                struct error *error) {
    json_auto_t *second = json_copy(report);
    if (!run_on(solution, testcase, may_compare, report, error))
        return false;
    bool has_answer = json_object_get(report, "expected");
    if (!saved.length || blobs_equal(saved, testcase.input) || verdict_in(report) == VERDICT_AC ||
        (has_answer && (test_file_has_mark(saved) || solution->problem->checker_program)))
        return true;
    testcase.input = saved;
    if (!run_on(solution, testcase, may_compare && !solution->problem->checker_program, second,
                error))
        return false;
    bool ran_first = json_is_null(json_object_get(report, "verdict"));
    bool ran_second = json_is_null(json_object_get(second, "verdict"));
    json_t *output = json_object_get(second, "output");
    if (verdict_in(second) == VERDICT_AC || (!has_answer && !ran_first && ran_second)) {
        json_object_clear(report);
        json_object_update(report, second);
    } else if (ran_first && ran_second && !json_equal(output, json_object_get(report, "output"))) {
        put(report, "output_as_saved", json_incref(output));
    }
    return true;
}

// Only a limit that is derived from the accepted solutions needs the cases.
static bool find_time_limit(const struct problem *problem, const struct judge_options *judging,
                            int *time_ms, struct error *error) {
    *time_ms = judging->time_limit_ms;
    if (*time_ms || !time_limit_is_derived(problem))
        return true;
    AUTO_SUITE struct suite suite = {0};
    return suite_open(problem, judging->seed, judging->jobs, &suite, error) &&
           time_limit_find(&suite, judging->jobs, time_ms, NULL, error);
}

static bool can_run_own_input(const struct problem *problem, const struct judge_options *judging,
                              struct error *error) {
    if (problem->interactor)
        return fail(error, ERROR_INPUT,
                    "problem %s is interactive, so --input does not apply to it", problem->id);
    if (judging->sanitize || judging->review)
        return fail(error, ERROR_INPUT, "--%s works on the problem's cases, and not with --input",
                    judging->sanitize ? "sanitize" : "review");
    return true;
}

json_t *report_on_own_input(const struct problem *problem, const struct source *source,
                            const char *input_path, const struct judge_options *judging,
                            struct error *error) {
    int time_ms;
    if (!can_run_own_input(problem, judging, error) ||
        !find_time_limit(problem, judging, &time_ms, error))
        return NULL;
    AUTO(own_case_free) struct own_case own = {0};
    AUTO_COMPILATION struct compilation build = {0};
    if (!own_case_read(problem, input_path, &own, error) ||
        !checker_program_build(problem->checker_program, error) ||
        !build_submission(problem, source, judging->form, &build, error))
        return NULL;
    json_auto_t *report = json_pack(
        "{sn ss so so so s{so}}", "verdict", "message",
        "it ran to its end; there is no answer to compare its output with", "problem",
        string_to_json(problem->id), "submission", string_to_json(source->name), "input",
        string_to_json(input_path), "compile", "log", string_to_json(build.log ? build.log : ""));
    const struct solution solution = {
        .problem = problem,
        .program = &build.executable,
        .limits = submission_limits(problem, source->language, time_ms, judging->memory_limit_mib)};
    put(report, "beside", own.beside.count ? strings_to_json(&own.beside) : NULL);
    const struct expectation status = {.channel = CHANNEL_STATUS, .status = own.plan.status};
    const struct testcase testcase = {
        .input = blob_of_buffer(&own.input),
        .setup = {.arguments = &own.plan.arguments,
                  .environment = &own.plan.environment,
                  .script = own.plan.script.run ? &own.plan.script : NULL,
                  .has_folder = problem->allows_files || own.given,
                  .given = own.given,
                  .given_count = own.plan.part_count,
                  .expected = &status,
                  .expected_count = 1}};
    if (!build.built)
        put_verdict(report, VERDICT_CE, build.message);
    else if (!run_on_each_reading(&solution, testcase, blob_of_buffer(&own.saved), !judging->exam,
                                  report, error))
        return NULL;
    return json_incref(report);
}
