// The verdicts, and their names.
#pragma once

#include <stdbool.h>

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

// Neither accepted nor skipped.
bool verdict_is_rejection(enum verdict verdict);
// "WA"
const char *verdict_id(enum verdict verdict);
// "Wrong answer"
const char *verdict_title(enum verdict verdict);
// VERDICT_JE if the id is unknown.
enum verdict verdict_from_id(const char *id);
