// The verdict rules for one run.
#pragma once

#include "problem/solution.h"

enum verdict {
    VERDICT_SKIPPED,
    VERDICT_AC,
    VERDICT_WA,
    VERDICT_RTE,
    VERDICT_TLE,
    VERDICT_OLE,
    VERDICT_MLE,
    VERDICT_SV,
    VERDICT_CE,
    VERDICT_JE,
    VERDICT_COUNT,
};

// "WA"
const char *verdict_id(enum verdict verdict);
// "Wrong answer"
const char *verdict_title(enum verdict verdict);
// VERDICT_JE if the id is unknown.
enum verdict verdict_from_id(const char *id);

// VERDICT_SKIPPED if the run was called off.
enum verdict verdict_of(const struct solution *solution, const struct response *response,
                        int64_t expected);
// Why the response was not accepted. Without `may_quote` it gives away no input or answer.
char *verdict_reason(const struct solution *solution, const struct response *response,
                     int64_t expected, bool may_quote);
