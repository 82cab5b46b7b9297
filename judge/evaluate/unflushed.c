// A program that is killed loses what it had printed into its buffer. Judging keeps the buffer for
// speed, so that text comes from a second run, which has none.
#include "evaluate/judge_case.h"

#include "runtime/wire.h"

// On a terminal and in a dialogue nothing is buffered, and a flood has shown enough.
static bool may_have_lost_output(const struct problem *problem, const struct judgement *judgement) {
    if (problem->echoes || problem->ignores_prompts || problem->interactor)
        return false;
    return verdict_is_rejection(judgement->verdict) && judgement->verdict != VERDICT_WA &&
           judgement->verdict != VERDICT_OLE;
}

static bool ended_alike(const struct judgement *judged, const struct outcome *again) {
    const struct outcome *first = &judged->response.run.outcome;
    if (judged->verdict == VERDICT_TLE)
        return again->ending == ENDED_CPU_LIMIT || again->ending == ENDED_WALL_LIMIT;
    return first->ending == again->ending && first->code == again->code;
}

bool judgement_recover_output(const struct solution *solution, const struct testcase *testcase,
                              struct judgement *judgement, struct error *error) {
    if (!may_have_lost_output(solution->problem, judgement))
        return true;
    AUTO_PROGRAM_COPY struct program unbuffered =
        program_with_variables(solution->program, WIRE_TERMINAL_VARIABLE "=1 PYTHONUNBUFFERED=1");
    struct solution again = *solution;
    again.program = &unbuffered;
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&again, testcase, NULL, &response, error))
        return false;
    struct run *judged = &judgement->response.run, *second = &response.run;
    // A program that does something else the second time shows nothing of the first.
    if (!ended_alike(judgement, &second->outcome) ||
        second->output.length <= judged->output.length ||
        !blobs_equal(blob_part(second->output, 0, judged->output.length), judged->output))
        return true;
    judged->output = second->output;
    while (second->file_count)
        *PUSH(judged->files, judged->file_count) = second->files[--second->file_count];
    return true;
}
