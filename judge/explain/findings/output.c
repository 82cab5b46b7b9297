#include "explain/findings/printed_text.h"

#include "problem/declared/answer.h"

bool output_is_right(const struct problem *problem, const struct testcase *testcase,
                     struct blob output, bool *is_right, struct error *error) {
    bool is_decoded = checker_of(problem) == CHECKER_VALUES;
    AUTO_ANSWER struct answer printed = {0};
    if (is_decoded && !answer_from_output(&problem->signature, testcase->input, output, &printed))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    struct ruling ruling = {0};
    if ((!is_decoded || printed.exists) &&
        !check_answer(problem, testcase, is_decoded ? blob_of_buffer(&printed.bytes) : output,
                      &ruling, error))
        return false;
    *is_right = ruling.is_right;
    return true;
}

static bool prints_answer(const struct subject *subject, const struct testcase *testcase,
                          bool *prints, struct error *error) {
    AUTO_RESPONSE struct response response = {0};
    return solution_run(&subject->solution, testcase, NULL, &response, error) &&
           output_is_right(subject->solution.problem, testcase, response.run.output, prints, error);
}

// On a tiny input a debug print may be the answer by chance, so the judged case is asked too.
static bool check_printed_answer(struct subject *subject, struct findings *findings,
                                 struct error *error) {
    const struct result *result = subject->result;
    const struct code *code = &subject->code;
    if (subject->failure->verdict != VERDICT_WA || !subject->failure->response.run.output.length ||
        checker_of(subject->solution.problem) != CHECKER_VALUES ||
        subject->solution.problem->signature.answer != ANSWER_RESULT)
        return true;
    bool prints = false;
    if (!prints_answer(subject, subject->failing_case, &prints, error))
        return false;
    if (prints &&
        !prints_answer(subject, &result->suite->cases[result->first_failure], &prints, error))
        return false;
    if (!prints)
        return true;
    struct candidates printers = {0};
    for (size_t at = 1; at < code->count; at++)
        if (code_is_any(code, at, WORDS("printf", "puts", "cout")) &&
            !code_is(code, code_function(code, at), "main"))
            candidates_add(&printers, subject, at);
    finding_add_cause(findings, code, printers.only, FINDING_PRINTS_ANSWER, EVIDENCE_REPAIRS,
                      "`%s` prints the right answer, but must return it. The judge calls the "
                      "function and looks only at what it returns.",
                      subject->solution.problem->interface.function);
    return true;
}

static bool is_ever_used(const struct code *code, const struct variable *variable) {
    for (size_t at = variable->scope; at < code->tokens[variable->scope].partner; at++)
        if (variable_is_at(code, at, variable))
            return true;
    return false;
}

// The size starts as 0, so an array whose size is never set looks empty.
static void check_result_size(const struct subject *subject, struct findings *findings) {
    const struct problem *problem = subject->solution.problem;
    const struct code *code = &subject->code;
    const struct response *response = &subject->failure->response;
    AUTO_VALUE struct value result = {0};
    if (subject->failure->verdict != VERDICT_WA || !response->answered ||
        checker_of(problem) != CHECKER_VALUES ||
        !answer_decode(&problem->signature, response->answer, &result) || result.count)
        return;
    for (size_t i = 0; i < code->variable_count; i++) {
        const struct variable *size = &code->variables[i];
        if (!code_is(code, size->name, "returnSize") || is_ever_used(code, size) ||
            !code_is(code, code->tokens[size->name].parent - 1, problem->interface.function))
            continue;
        finding_add_cause(
            findings, code, size->name, FINDING_RESULT_SIZE, EVIDENCE_SEEN,
            "`*returnSize` is never set, so the result counts as empty. A C array does "
            "not know its length; store the number of its items there.");
    }
}

// The length of the white space, written out or escaped, at the end of a string literal.
static size_t trailing_space(const struct token *literal) {
    const char *quote = literal->start + literal->length - 1, *end = quote;
    for (;;) {
        if (end[-1] == ' ')
            end--;
        else if (end - literal->start > 2 && end[-2] == '\\' && strchr("nrt", end[-1]))
            end -= 2;
        else
            return quote - end;
    }
}

// Such a format is harmless on a file, so it is suspected only when both sides of a dialogue wait.
static void check_waiting_scanf(const struct subject *subject, struct findings *findings) {
    const struct interaction *interaction = subject->failure->response.run.interaction;
    const struct code *code = &subject->code;
    if (!interaction || !interaction->deadlocked)
        return;
    struct candidates calls = {0};
    AUTO_PATCH struct patch repair = {0};
    for (size_t at = 1; at < code->count; at++) {
        if (!code_calls(code, at, WORDS("scanf")) || !code_is_string(code, at + 2) ||
            code_is_string(code, at + 3))
            continue;
        const struct token *format = &code->tokens[at + 2].token;
        size_t length = trailing_space(format);
        if (!length)
            continue;
        patch_within(&repair, code, at + 2, format->length - 1 - length, length, "");
        candidates_add(&calls, subject, at);
    }
    if (!calls.count)
        return;
    struct finding *finding = finding_add(
        findings, code, calls.only, FINDING_SCANF_FORMAT, CONFIDENCE_LIKELY,
        "A space or `\\n` at the end of a `scanf` format makes it wait for the next thing that is "
        "not white space, and the judge sends that only after your reply. Leave it out.");
    patch_add_all(&finding->repair, &repair);
}

bool find_in_delivery(struct subject *subject, struct findings *findings, struct error *error) {
    check_waiting_scanf(subject, findings);
    if (subject->solution.program->form != FORM_FUNCTION)
        return find_in_exit_status(subject, findings, error);
    check_result_size(subject, findings);
    return check_printed_answer(subject, findings, error);
}
