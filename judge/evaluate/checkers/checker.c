#include "evaluate/checkers/checker.h"

#include "evaluate/checkers/excerpt.h"
#include "evaluate/checkers/values.h"

enum checker_kind checker_of(const struct problem *problem) {
    bool returns_value =
        problem_is_declared(problem) && problem->signature.answer != ANSWER_PRINTED;
    return returns_value ? CHECKER_VALUES : CHECKER_TEXT;
}

static bool check_text(const struct problem *problem, struct blob expected, struct blob got,
                       struct ruling *ruling, struct error *error) {
    *ruling = (struct ruling){.expected = expected, .got = got};
    if (!compare_text(&problem->comparison, expected, got, &ruling->mismatch))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    ruling->is_right = !ruling->mismatch.found;
    return true;
}

bool check_answer(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, struct ruling *ruling, struct error *error) {
    *ruling = (struct ruling){.is_right = true};
    switch (checker_of(problem)) {
    case CHECKER_TEXT:
        return testcase->setup.ignores_output ||
               check_text(problem, testcase->answer, answer, ruling, error);
    case CHECKER_VALUES:
        return check_values(problem, testcase, answer, &ruling->is_right, error);
    }
    return true;
}

bool check_written_files(const struct problem *problem, const struct testcase *testcase,
                         struct run *run, struct ruling *ruling, struct error *error) {
    for (size_t i = 0; i < testcase->setup.written_count && ruling->is_right; i++) {
        const struct named_blob *wanted = &testcase->setup.written[i];
        struct blob got;
        bool exists;
        if (!run_open_file(run, wanted->name, &got, &exists, error))
            return false;
        if (!exists)
            *ruling = (struct ruling){.lacks_file = true};
        else if (!check_text(problem, wanted->bytes, got, ruling, error))
            return false;
        ruling->file = wanted->name;
    }
    return true;
}

bool hash_answer(const struct problem *problem, struct blob answer, uint64_t *hash,
                 struct error *error) {
    static const struct comparison exact = {.mode = COMPARE_EXACT};
    return hash_text(checker_of(problem) == CHECKER_TEXT ? &problem->comparison : &exact, answer,
                     hash) ||
           fail_errno(error, ERROR_HOST, "cannot read an answer");
}

char *describe_wrong_answer(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response, const struct ruling *ruling) {
    if (checker_of(problem) == CHECKER_VALUES)
        return describe_wrong_values(problem, testcase, response);
    if (ruling->lacks_file)
        return xformat("the file %s was not written", ruling->file);
    AUTO_FREE char *mismatch =
        describe_mismatch(&problem->comparison, ruling->expected, ruling->got, ruling->mismatch);
    return ruling->file ? xformat("in the file %s, %s", ruling->file, mismatch) : xstrdup(mismatch);
}
