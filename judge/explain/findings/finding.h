// One thing that is wrong, or may be, at one place in a submission.
#pragma once

#include "lang/code/patch.h"

enum finding_kind {
    FINDING_MISSING_ADDRESS,
    FINDING_SCANF_FORMAT,
    FINDING_PRINTF_FORMAT,
    FINDING_ASSIGNMENT,
    FINDING_EMPTY_BODY,
    FINDING_CHAINED_COMPARISON,
    FINDING_ALWAYS_TRUE,
    FINDING_STRING_COMPARISON,
    FINDING_NO_EFFECT,
    FINDING_PRECEDENCE,
    FINDING_SEQUENCE,
    FINDING_POINTER_SIZE,
    FINDING_ALLOCATION_SIZE,
    FINDING_LOCAL_ADDRESS,
    FINDING_VALUE_FOR_POINTER,
    FINDING_MISSING_RETURN,
    FINDING_MISSING_BREAK,
    FINDING_INTEGER_ABS,
    FINDING_INTEGER_DIVISION,
    FINDING_READS_NEWLINE,
    FINDING_FAILED_READ,
    FINDING_ENDLESS_READ,
    FINDING_BUSY,
    FINDING_UNSET,
    FINDING_TERMINATOR,
    FINDING_LARGE_LOCAL,
    FINDING_MEMORY,
    FINDING_BLOCKED_CALL,
    FINDING_EXIT_STATUS,
    FINDING_PRINTS_ANSWER,
    FINDING_RESULT_SIZE,
    FINDING_PROMPT,
    FINDING_WORDING,
    FINDING_OUTPUT_FORMAT,
    FINDING_NEVER_PRINTS,
    FINDING_SECOND_ANSWER,
    FINDING_MISSING_ANSWER,
    FINDING_SMALL_EDIT,
};

// How far the text alone is to be believed.
enum confidence {
    CONFIDENCE_GUESS,   // not worth a word, unless its repair makes the failing case pass
    CONFIDENCE_LIKELY,  // worth a warning when the submission fails
    CONFIDENCE_CERTAIN, // a fault wherever it is run, even in accepted work
};

// What ties a finding to the failure, from the weakest to the strongest.
enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_CHANGES, // its repair changes what happens on the failing case
    EVIDENCE_SEEN,    // it was seen to happen on that case
    EVIDENCE_REPAIRS, // its repair makes that case pass
};

struct finding {
    enum finding_kind kind;
    enum confidence confidence;
    enum evidence evidence;
    size_t at;        // its token, or 0
    const char *file; // the submission's own string; NULL if it has no place
    int line;
    char *source;        // the text of that line
    char *message;       // it never quotes a case
    bool leaves_unset;   // it is of another kind, but is why unset memory is used
    bool leaves_more;    // it is a slip of format, and something else is wrong too
    struct patch repair; // may be empty
};

// Starts as {0}.
struct findings {
    struct finding *items;
    size_t count;
};
#define AUTO_FINDINGS AUTO(findings_free)

// The result is valid until the next one is added.
__attribute__((format(printf, 6, 7))) struct finding *
finding_add(struct findings *findings, const struct code *code, size_t at, enum finding_kind kind,
            enum confidence confidence, const char *format, ...);
// The same for a certain one, which a run has tied to the failure.
#define finding_add_cause(findings, code, at, kind, shown, ...)                                    \
    (finding_add(findings, code, at, kind, CONFIDENCE_CERTAIN, __VA_ARGS__)->evidence = (shown))
// Drops the guesses that nothing confirmed and the repeats, and puts the best evidence first.
void findings_rank(struct findings *findings);
// Whether any has at least that evidence.
bool findings_have(const struct findings *findings, enum evidence least);
// The first of ranked findings, if it explains the failure; or NULL.
const struct finding *findings_cause(const struct findings *findings);
void findings_free(struct findings *findings);

static inline bool finding_is_unset(const struct finding *finding) {
    return finding->kind == FINDING_UNSET || finding->leaves_unset;
}

// "missing-address"
const char *finding_id(enum finding_kind kind);
// Completes "23 students ...".
const char *finding_mistake(enum finding_kind kind);
// NULL if no kind has that id.
const char *finding_mistake_by_id(const char *id);
