#include "evaluate/verdict.h"

#include "base/utf8.h"
#include "run/ending.h"
#include "value/codec.h"

static const struct {
    const char *id, *title;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_SKIPPED] = {"SKIPPED", "Skipped"},
    [VERDICT_AC] = {"AC", "Accepted"},
    [VERDICT_WA] = {"WA", "Wrong answer"},
    [VERDICT_RTE] = {"RTE", "Run-time error"},
    [VERDICT_TLE] = {"TLE", "Time limit exceeded"},
    [VERDICT_OLE] = {"OLE", "Output limit exceeded"},
    [VERDICT_MLE] = {"MLE", "Memory limit exceeded"},
    [VERDICT_SV] = {"SV", "Security violation"},
    [VERDICT_CE] = {"CE", "Compile error"},
    [VERDICT_JE] = {"JE", "Judge error"},
};

const char *verdict_id(enum verdict verdict) {
    return verdicts[verdict].id;
}

const char *verdict_title(enum verdict verdict) {
    return verdicts[verdict].title;
}

enum verdict verdict_from_id(const char *id) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (equal(verdicts[verdict].id, id))
            return verdict;
    return VERDICT_JE;
}

// The sandbox has already put the limits in order: SV, MLE, OLE, TLE.
enum verdict verdict_of(const struct solution *solution, const struct response *response,
                        int64_t expected) {
    const struct outcome *outcome = &response->run.outcome;
    switch (outcome->ending) {
    case ENDED_CANCELLED:
        return VERDICT_SKIPPED;
    case ENDED_FORBIDDEN_CALL:
        return VERDICT_SV;
    case ENDED_MEMORY_LIMIT:
        return VERDICT_MLE;
    case ENDED_OUTPUT_LIMIT:
        return VERDICT_OLE;
    case ENDED_CPU_LIMIT:
    case ENDED_WALL_LIMIT:
        return VERDICT_TLE;
    case ENDED_SIGNAL:
    case ENDED_EXIT:
        break;
    }
    if (!outcome_is_success(outcome))
        return ran_out_of_memory(outcome) ? VERDICT_MLE : VERDICT_RTE;
    if (!response->answered && solution->executable->form == FORM_FUNCTION)
        return VERDICT_RTE;
    return response->answered && response->answer == expected ? VERDICT_AC : VERDICT_WA;
}

static char *describe_answer(const struct solution *solution, const struct response *response) {
    const struct buffer *tokens = &response->run.tokens;
    if (response->answered)
        return answer_to_text(solution->problem->signature.result, response->answer);
    if (!tokens->length)
        return xstrdup("no output");
    const size_t longest = 60;
    AUTO_FREE char *start = utf8_repair(tokens->data, MIN(tokens->length, longest));
    return xformat("\"%s%s\"", start, tokens->length > longest ? "..." : "");
}

char *verdict_reason(const struct solution *solution, const struct response *response,
                     int64_t expected, bool may_quote) {
    const struct program *executable = solution->executable;
    if (response->run.outcome.ending == ENDED_MEMORY_LIMIT &&
        executable->static_bytes > solution->limits.memory_bytes)
        return xformat(
            "over the memory limit of %d MiB; its global and static arrays take %lld MiB",
            (int)(solution->limits.memory_bytes / MIB),
            (long long)(executable->static_bytes / MIB));
    if (!outcome_is_success(&response->run.outcome))
        return describe_ending(&response->run, &solution->limits, may_quote);
    if (verdict_of(solution, response, expected) == VERDICT_RTE)
        return xformat("%s never returned: the program exited inside it",
                       solution->problem->interface.function);
    if (!may_quote)
        return xstrdup("wrong answer");
    AUTO_FREE char *wanted = answer_to_text(solution->problem->signature.result, expected);
    AUTO_FREE char *got = describe_answer(solution, response);
    return xformat("expected %s, got %s", wanted, got);
}
