#include "explain/hints/output_form.h"

static struct form_hint hint_at_extra_output(const struct problem *problem, const char *words) {
    struct form_hint form = {.mistake = "printed more than the answer"};
    if (!type_is_scalar(answer_type(&problem->signature)))
        return (struct form_hint){0};
    if (words[strspn(words, " +-." DIGIT_SET)])
        form.hint = "Print the answer and nothing else. A prompt such as \"Enter n:\", or a label "
                    "before the answer, counts as output too.";
    else if (strchr(words, ' '))
        form.hint = "Print the answer and nothing else. Debug prints can go to stderr.";
    return form.hint ? form : (struct form_hint){0};
}

struct form_hint hint_at_form(const struct solution *solution, const struct judgement *judgement,
                              enum difference_kind difference) {
    enum checker_kind checker = checker_of(solution->problem);
    bool text_differs = checker == CHECKER_TEXT && judgement->ruling.mismatch.found;
    bool is_unreadable = checker == CHECKER_VALUES && !judgement->response.answered &&
                         solution->program->form == FORM_PROGRAM;
    if (judgement->verdict != VERDICT_WA || !(text_differs || is_unreadable))
        return (struct form_hint){0};
    AUTO_BUFFER struct buffer words = {0};
    output_words(judgement->response.run.output, &words);
    if (!words.length && !judgement->ruling.file && difference == DIFFERENCE_CONTENT)
        return (struct form_hint){
            .mistake = "printed no answer",
            .hint = "The program printed nothing. Print the answer to standard output."};
    if (is_unreadable)
        return hint_at_extra_output(solution->problem, buffer_string(&words));
    return (struct form_hint){.mistake = difference_words(difference)->mistake,
                              .hint = difference_words(difference)->hint};
}
