#include "evaluate/checkers/values.h"

#include "base/utf8.h"
#include "problem/declared/answer.h"

#define MAX_QUOTED_BYTES 60

bool check_values(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, bool *is_right, struct error *error) {
    (void)problem;
    int64_t expected, got;
    if (!answer_as_integer(testcase->answer, &expected) || !answer_as_integer(answer, &got))
        return fail(error, ERROR_HOST, "cannot read an answer");
    *is_right = expected == got;
    return true;
}

static char *describe_response(const struct problem *problem, const struct response *response) {
    if (response->answered)
        return answer_bytes_to_text(&problem->signature, response->answer);
    AUTO_BUFFER struct buffer words = {0};
    output_words(response->run.output, &words);
    if (!words.length)
        return xstrdup("no output");
    AUTO_FREE char *start = utf8_repair(words.data, MIN(words.length, MAX_QUOTED_BYTES));
    return xformat("\"%s%s\"", start, words.length > MAX_QUOTED_BYTES ? "..." : "");
}

char *describe_wrong_values(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response) {
    AUTO_FREE char *wanted = answer_bytes_to_text(&problem->signature, testcase->answer);
    AUTO_FREE char *got = describe_response(problem, response);
    return xformat("expected %s, got %s", wanted, got);
}
