#include "explain/quiz.h"

enum {
    SMALL_QUESTIONS = 96,
    LARGE_QUESTIONS = 8,
    MOST_SUITE_CASES = 80,
    MOST_QUIZ_ITEMS = 800000,
    STUDENT_BUDGET_MS = 600, // of CPU time, for all the questions
};

// Values from a wide range, so that ties are rare and the way they are broken does not matter.
static struct input draw_small(const struct signature *signature, size_t number,
                               struct random *random) {
    struct input input = {.count = signature->count};
    for (size_t i = 0; i < signature->count; i++) {
        struct draw draw = {signature->params[i].bounds, PATTERN_UNIFORM};
        struct bounds *bounds = &draw.bounds;
        int64_t longest = bounds->rows.high > 1 ? 6 : 12;
        bounds->rows.high = range_clamp(bounds->rows, longest);
        bounds->cols.high = range_clamp(bounds->cols, longest);
        int64_t third = range_part(bounds->values, 3);
        bounds->values.high -= number % 4 == 1 ? third : 0;
        bounds->values.low += number % 4 == 2 ? third : 0;
        input.values[i] = draw_value(&draw, random);
    }
    return input;
}

// Nearly the largest shape, with values near one end: where sums overflow and sentinels give way.
static struct input draw_large(const struct signature *signature, size_t number,
                               struct random *random) {
    struct input input = {.count = signature->count};
    for (size_t i = 0; i < signature->count; i++) {
        struct draw draw = {signature->params[i].bounds, PATTERN_UNIFORM};
        struct bounds *bounds = &draw.bounds;
        bounds->rows.low = range_clamp(bounds->rows, bounds->rows.high - bounds->rows.high / 16);
        bounds->cols.low = range_clamp(bounds->cols, bounds->cols.high - bounds->cols.high / 16);
        struct range all = bounds->values;
        int64_t part = range_part(all, 16);
        bounds->values = number % 2 ? (struct range){all.low, all.low + part}
                                    : (struct range){all.high - part, all.high};
        input.values[i] = draw_value(&draw, random);
    }
    return input;
}

static void add_if_room(struct batch *questions, struct input input) {
    if (questions->items + input_size(&input) <= MOST_QUIZ_ITEMS)
        batch_add(questions, input);
    else
        input_free(&input);
}

// Equal sizes are told apart by content, so that the order is the same with any qsort.
static int compare_sizes(const void *a, const void *b) {
    const struct input *x = a, *y = b;
    int order = (input_size(x) > input_size(y)) - (input_size(x) < input_size(y));
    for (size_t i = 0; !order && i < x->count; i++) {
        const struct value *p = &x->values[i], *q = &y->values[i];
        order = p->rows != q->rows   ? p->rows - q->rows
                : p->cols != q->cols ? p->cols - q->cols
                                     : memcmp(p->items, q->items, value_size(p) * sizeof *p->items);
    }
    return order;
}

bool quiz_make(const struct suite *suite, const struct solver *reference, struct quiz *quiz,
               struct error *error) {
    const struct problem *problem = suite->problem;
    struct batch *questions = &quiz->questions;
    struct random random = random_stream(0, "quiz");
    for (size_t i = 0; i < SMALL_QUESTIONS; i++)
        add_if_room(questions, draw_small(&problem->signature, i, &random));
    for (size_t i = 0; i < LARGE_QUESTIONS; i++)
        add_if_room(questions, draw_large(&problem->signature, i, &random));
    for (size_t i = 0; i < problem->case_count; i += 1 + problem->case_count / MOST_SUITE_CASES) {
        struct input input = {0};
        if (!suite_input(suite, i, &input, error))
            return false;
        add_if_room(questions, input);
    }
    if (questions->count)
        qsort(questions->inputs, questions->count, sizeof *questions->inputs, compare_sizes);
    quiz->expected = xcalloc(questions->count, sizeof *quiz->expected);
    size_t answered;
    if (!solver_ask_many(reference, questions->inputs, questions->count, NULL, quiz->expected,
                         &answered, error))
        return false;
    while (questions->count > answered)
        input_free(&questions->inputs[--questions->count]);
    return true;
}

void quiz_free(struct quiz *quiz) {
    batch_free(&quiz->questions);
    free(quiz->expected);
    *quiz = (struct quiz){0};
}

struct sitting {
    const struct quiz *quiz;
    const struct solver *student;
    const struct stop *stop;
    struct graded *sheet;
    atomic_long spent_us;
};

static bool ask_student(size_t index, void *context, struct error *error) {
    struct sitting *sitting = context;
    const struct quiz *quiz = sitting->quiz;
    if (sitting->spent_us > STUDENT_BUDGET_MS * 1000 || should_stop(sitting->stop))
        return true;
    AUTO_RESPONSE struct response response = {0};
    if (!solver_ask(sitting->student, &quiz->questions.inputs[index], sitting->stop, &response,
                    error))
        return false;
    enum verdict verdict = verdict_of(sitting->student, &response, quiz->expected[index]);
    // After a timeout there is no point in going on: the questions that remain are no smaller.
    sitting->spent_us +=
        (long)(1000 * (verdict == VERDICT_TLE ? STUDENT_BUDGET_MS : response.run.outcome.cpu_ms));
    sitting->sheet[index] = (struct graded){verdict == VERDICT_AC    ? MARK_RIGHT
                                            : response.answered      ? MARK_WRONG
                                            : verdict == VERDICT_RTE ? MARK_CRASH
                                                                     : MARK_UNKNOWN,
                                            response.answer};
    return true;
}

bool quiz_student(const struct quiz *quiz, const struct solver *student, int jobs,
                  const struct stop *stop, struct graded sheet[], struct error *error) {
    struct sitting sitting = {quiz, student, stop, sheet, 0};
    return parallel_for(quiz->questions.count, jobs, ask_student, &sitting, error);
}

bool quiz_known(const struct quiz *quiz, const struct solver *known, size_t first, size_t count,
                const struct stop *stop, struct graded sheet[], struct error *error) {
    int64_t answers[DUEL_BATCH];
    for (size_t at = first, end = first + count, answered; at < end && !should_stop(stop);) {
        // After a crash the rest is sent again, so not too much is sent at once.
        size_t asked = 0;
        for (size_t items = 0; at + asked < end && asked < DUEL_BATCH && items < 20000; asked++)
            items += input_size(&quiz->questions.inputs[at + asked]);
        if (!solver_ask_many(known, quiz->questions.inputs + at, asked, stop, answers, &answered,
                             error))
            return false;
        for (size_t i = 0; i < answered; i++, at++)
            sheet[at] = (struct graded){answers[i] == quiz->expected[at] ? MARK_RIGHT : MARK_WRONG,
                                        answers[i]};
        if (answered < asked)
            sheet[at++] = (struct graded){MARK_CRASH, 0};
    }
    return true;
}
