#include "explain/explain.h"

#include "explain/findings/findings.h"

enum {
    // How many other failing cases are asked whether they too differ only in form.
    FORM_CASES = 12,
    FORM_RUNS = 2000,
    FORM_MS = 2500,
};

static struct difference_words hint_at_extra_output(const struct problem *problem,
                                                    const char *words) {
    struct difference_words form = {.mistake = "printed more than the answer"};
    if (!type_is_scalar(answer_type(&problem->signature)))
        return (struct difference_words){0};
    if (words[strspn(words, " +-." DIGIT_SET)])
        form.hint = "Print the answer and nothing else. A prompt such as \"Enter n:\", or a label "
                    "before the answer, counts as output too.";
    else if (strchr(words, ' '))
        form.hint = "Print the answer and nothing else. Debug prints can go to stderr.";
    return form;
}

static struct difference_words hint_at_case(const struct solution *solution,
                                            const struct failure *failure,
                                            enum difference_kind difference) {
    const struct judgement *judgement = &failure->judgement;
    enum checker_kind checker = checker_of(solution->problem);
    bool text_differs = checker == CHECKER_TEXT && judgement->ruling.mismatch.found;
    bool is_unreadable = checker == CHECKER_VALUES && !judgement->response.answered &&
                         solution->program->form == FORM_PROGRAM;
    if (judgement->verdict != VERDICT_WA || !(text_differs || is_unreadable))
        return (struct difference_words){0};
    bool is_beside_output = judgement->ruling.file || judgement->ruling.is_errors;
    if (errors_went_to_output(solution->problem, &failure->testcase, &judgement->response.run))
        return (struct difference_words){
            .mistake = "printed an error message on standard output",
            .hint = "The message went to standard output, but it belongs on standard error. Use "
                    "fprintf(stderr, ...) in C, std::cerr in C++, or print(..., file=sys.stderr) "
                    "in Python."};
    // The hint for extra text would send the student to standard error.
    if (judgement->ruling.is_errors && difference == DIFFERENCE_EXTRA_TEXT)
        return (struct difference_words){0};
    if (judgement->response.run.prompt_hid_answer &&
        !expects_first_input(&failure->testcase, &judgement->ruling))
        return (struct difference_words){
            .mistake = "read input in the middle of a line",
            .hint = "Some expected text was on an unfinished line when the program read input, so "
                    "it was taken for a prompt and left out. End each line of the answer with a "
                    "newline before you read again."};
    if (solution->problem->ignores_prompts && difference == DIFFERENCE_EXTRA_TEXT)
        return (struct difference_words){
            .mistake = "printed more than the answer",
            .hint = "The expected output is all there, but with extra text. A prompt is left out "
                    "only if it has no newline at its end, and the program then asks for a new "
                    "line of input."};
    AUTO_BUFFER struct buffer words = {0};
    output_words(judgement->response.run.output, &words);
    if (!words.length && !is_beside_output && difference == DIFFERENCE_CONTENT)
        return (struct difference_words){
            .mistake = "printed no answer",
            .hint = "On this input the program printed nothing. Follow the input through your "
                    "conditions and loops: does it reach a line that prints the answer to standard "
                    "output?"};
    if (is_unreadable)
        return hint_at_extra_output(solution->problem, buffer_string(&words));
    return *difference_words(difference);
}

enum difference_kind difference_of(const struct ruling *ruling) {
    if (differs_in_bytes(ruling))
        return DIFFERENCE_BYTES;
    if (ruling->mismatch.absence)
        return classify_absence(ruling);
    if (ruling->mismatch.found && !comparison_searches(ruling->comparison))
        return classify_difference(ruling->comparison, ruling->expected, ruling->got);
    return DIFFERENCE_CONTENT;
}

// The ways in which an output can be right but for its form, and what is said of each where other
// cases have more wrong with them. It is NULL for any other difference.
static const char *partial_form_hint(enum difference_kind kind) {
    switch (kind) {
    case DIFFERENCE_WHITESPACE:
    case DIFFERENCE_LAST_NEWLINE:
        return "Here the output differs in its white space. Other cases fail in other ways, so "
               "there is more to mend than spaces and line breaks.";
    case DIFFERENCE_CASE:
        return "Here the output differs in its letter case. Other cases fail in other ways, so "
               "there is more to mend than capital letters.";
    case DIFFERENCE_NUMBER_FORMAT:
        return "Here a number is written differently. Other cases fail in other ways, so there is "
               "more to mend than the format.";
    default:
        return NULL;
    }
}

// A wrong loop may print one blank line too many on one case, and nonsense on the next.
bool measure_form(const struct result *result, struct explanation *explanation,
                  struct error *error) {
    const struct problem *problem = result->suite->problem;
    enum difference_kind kind = explanation->difference;
    if (!partial_form_hint(kind))
        return true;
    explanation->form = FORM_DIFFERS_HERE;
    size_t failures = 0;
    for (size_t i = 0; i < problem->case_count; i++) {
        enum verdict verdict = result->cases[i].verdict;
        if (verdict_is_rejection(verdict) && verdict != VERDICT_WA)
            return true;
        failures += verdict == VERDICT_WA;
    }
    const struct solution student = result_solution(result);
    struct budget budget = {.runs = FORM_RUNS, .overtime_ms = FORM_MS};
    for (size_t i = 0, seen = 0; i < problem->case_count && !budget_is_spent(&budget); i++) {
        const struct testcase *testcase = &result->suite->cases[i];
        if (result->cases[i].verdict != VERDICT_WA || seen++ % (1 + failures / FORM_CASES))
            continue;
        AUTO_JUDGEMENT struct judgement judgement = {0};
        if (!judge_case(&student, testcase, NULL, &judgement, error))
            return false;
        budget_spend(&budget, budget_cost(student.program, &judgement.response.run.outcome,
                                          testcase->input.length));
        if (judgement.verdict == VERDICT_WA &&
            partial_form_hint(difference_of(&judgement.ruling)) != partial_form_hint(kind))
            return true;
    }
    explanation->form = FORM_DIFFERS_ONLY;
    return true;
}

static bool passes_a_case(const struct result *result) {
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        if (result->cases[i].verdict == VERDICT_AC)
            return true;
    return false;
}

// What one case shows of the output's form, as far as the other cases bear it out.
struct difference_words hint_at_form(const struct result *result,
                                     const struct explanation *explanation) {
    const struct solution student = result_solution(result);
    enum difference_kind kind = explanation->difference;
    struct difference_words form = hint_at_case(&student, &explanation->failure, kind);
    if (form.hint != difference_words(kind)->hint)
        return form;
    if (explanation->form == FORM_DIFFERS_HERE)
        return (struct difference_words){.hint =
                                             explanation->hint ? NULL : partial_form_hint(kind)};
    // A prompt or a label would be there on every case.
    if (kind == DIFFERENCE_EXTRA_TEXT && passes_a_case(result))
        form.hint =
            "The expected output is all there, but with extra text, although other cases pass. "
            "Check which lines print on this input: one of them may run when it should not.";
    return form;
}
