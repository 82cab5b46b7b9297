// The problem and the submission that `run` and `stress` are given.
#include "base/files.h"
#include "cli/command.h"
#include "grading/matching/matching.h"

static bool check_order(const char *problem, const char *submission, struct error *error) {
    AUTO_FREE char *first = problem_find(problem);
    if (first || is_folder(problem))
        return true;
    AUTO_FREE char *second = problem_find(submission);
    if (!second && !(language_of(problem) && is_folder(submission)))
        return true;
    return fail(error, ERROR_INPUT,
                "the arguments are swapped: the problem (%s) comes first, then the submission (%s)",
                submission, problem);
}

bool read_submission(const struct options *options, struct problem *problem,
                     struct submission *submission, struct error *error) {
    char **operands = options->operands.items;
    const struct strings paths = {.items = operands + 1, .count = options->operands.count - 1};
    return check_order(operands[0], operands[1], error) &&
           problem_load(operands[0], problem, error) &&
           check_judging(problem, &options->judging, error) &&
           submission_read(problem, &paths, &options->headers, submission, error);
}

bool read_operands(const struct options *options, struct problem *problem, struct source *source,
                   struct error *error) {
    AUTO_SUBMISSION struct submission submission = {0};
    return read_submission(options, problem, &submission, error) &&
           submission_require_whole(&submission, error) &&
           submission_decode(&submission, problem->languages, source, error) &&
           submission_choose(problem, &options->judging, &submission, source, error);
}
