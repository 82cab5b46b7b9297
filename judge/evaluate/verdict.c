#include "evaluate/verdict.h"

#include "base/strings.h"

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
    [VERDICT_SV] = {"SV", "Operation not available"},
    [VERDICT_CE] = {"CE", "Compile error"},
    [VERDICT_JE] = {"JE", "Judge error"},
};

bool verdict_is_rejection(enum verdict verdict) {
    return verdict > VERDICT_AC;
}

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
