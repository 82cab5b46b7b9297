#include "problem/declared/declared.h"

#include "problem/declared/answer.h"
#include "value/codec.h"

#define DEFAULT_TOLERANCE 1e-5

struct leeway problem_leeway(const struct problem *problem) {
    static const int depths[] = {[ORDER_ANY] = 1, [ORDER_ANY_NESTED] = MAX_TYPE_DEPTH + 1};
    const struct comparison *comparison = &problem->comparison;
    bool is_stated = comparison->has_tolerance;
    return (struct leeway){
        .unordered_depth = depths[comparison->order],
        .absolute = is_stated ? comparison->absolute_tolerance : DEFAULT_TOLERANCE,
        .relative = is_stated ? comparison->relative_tolerance : DEFAULT_TOLERANCE};
}

static bool is_near_enough(const struct problem *problem, const struct buffer *expected,
                           const struct buffer *got) {
    AUTO_VALUE struct value right = {0};
    AUTO_VALUE struct value given = {0};
    const struct leeway leeway = problem_leeway(problem);
    struct item_place unused;
    return answer_from_wire(&problem->signature, expected, &right) &&
           answer_from_wire(&problem->signature, got, &given) &&
           values_match(&right, &given, &leeway, &unused);
}

bool count_right_values(const struct problem *problem, const struct testcase cases[],
                        const struct buffer answers[], size_t count, size_t *right,
                        struct error *error) {
    // The checker is asked about all that differ from the reference's at once.
    AUTO_BUFFER struct buffer questions = {0};
    AUTO_FREE size_t *asked = NULL;
    size_t asked_count = 0;
    for (*right = 0; *right < count; ++*right) {
        const struct buffer *got = &answers[*right];
        AUTO_BUFFER struct buffer expected = {0};
        if (!blob_read(cases[*right].answer, &expected))
            return fail_errno(error, ERROR_HOST, "cannot read an answer");
        if (blobs_equal(blob_of_buffer(&expected), blob_of_buffer(got)))
            continue;
        if (!problem->check_function) {
            if (is_near_enough(problem, &expected, got))
                continue;
            return true;
        }
        if (!blob_read(cases[*right].input, &questions))
            return fail_errno(error, ERROR_HOST, "cannot read a case");
        buffer_add_bytes(&questions, expected.data, expected.length);
        buffer_add_bytes(&questions, got->data, got->length);
        *PUSH(asked, asked_count) = *right;
    }
    AUTO_FREE bool *verdicts = xcalloc(asked_count, sizeof *verdicts);
    if (asked_count &&
        !predicate_ask(problem, problem->check_function, &questions, asked_count, verdicts, error))
        return false;
    for (size_t i = asked_count; i-- > 0;)
        if (!verdicts[i])
            *right = asked[i];
    return true;
}
