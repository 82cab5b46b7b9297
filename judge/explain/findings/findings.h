// Names the mistakes that belong to C and C++ rather than to a problem.
//
// Theory of operation
//
// Suspicions come from the tokens (patterns.c) and from the compiler's warnings (warnings.c,
// formats.c). A suspicion alone is at most a warning. It becomes the cause of a failure only with
// evidence from a run, since a false hint is worse than none:
//
//   - its repair, made in a copy of the source (patch.c), cures the failing case (repairs.c);
//   - the answer changes with what one unset variable holds (trace.c);
//   - a sanitizer stops on its line;
//   - the right answer is there, but is delivered wrongly (output.c, printed_text.c);
//   - it accounts for the stack, the memory or the blocked call (resources.c).
//
// Code that is not compiled (directives.c) or never called is not a cause. Where several places
// could account for what a run showed, the finding has no line.
//
// The judged program is never changed, and no repair is shown.
#pragma once

#include "evaluate/result.h"
#include "explain/findings/finding.h"
#include "lang/diagnostic.h"
#include "run/sanitizer.h"

// warnings.c: A compiler's warnings, put in a beginner's words and given a repair where there is
// one.

// It borrows from a compilation's diagnostic.
struct warning {
    size_t at; // the first token of the line that it is about
    const char *text, *option;
};

// Starts as {0}.
struct warnings {
    struct warning *items;
    size_t count;
};

// The caller frees its items.
struct warnings warnings_place(const struct code *code, const struct diagnostics *log);
void find_in_warnings(const struct code *code, const struct warnings *warnings,
                      struct findings *findings);

// formats.c
void explain_format_warning(const struct code *code, const struct warning *warning,
                            struct findings *findings);

// subject.c: A submission under examination, and the runs that may still be spent on it.

// How one run came out, in enough detail to tell whether a change made any difference.
struct behaviour {
    enum verdict verdict; // VERDICT_SKIPPED if the budget was spent
    uint64_t answer_hash;
    double cpu_ms;
    bool met_cpu_limit;
};

// The places that could each have done what a run showed. Starts as {0}.
struct candidates {
    size_t count; // it stops at 2
    size_t only;  // the token, if there is just one; else 0, which is no place
};

// Whether the output is right but for its white space, its letter case or its number format.
enum form_difference {
    FORM_DIFFERS_NOT,  // more than that is wrong on the failing case
    FORM_DIFFERS_HERE, // it is so on that case, but others fail in other ways
    FORM_DIFFERS_ONLY, // it is so on every failing case that was tried
};

// One thread uses it at a time.
struct subject {
    const struct result *result;
    struct solution solution; // the judged program, with limits that suit these runs
    struct code code;
    struct warnings warnings;
    struct compilation traced; // see trace.c
    bool has_probes;           // that build can be observed
    struct budget budget;
    int repair_builds;                    // how many may still be made
    const struct testcase *unstable_case; // it passes on zeros or on junk, but not both; or NULL
    // Only a rejected submission has these.
    const struct testcase *failing_case;
    const struct judgement *failure;
    enum form_difference form;
    struct behaviour judged;              // of that failure; find_causes sets it
    struct observation *observed_failure; // see observe_failure
};

// The judged build's warnings are all that it has until trace_build.
struct subject subject_make(const struct source *source, const struct result *result);
void subject_free(struct subject *subject);
// As compile_patched, with the options of the judged build.
bool subject_build(const struct subject *subject, enum build_purpose purpose,
                   const struct patch *patch, const char *prefix, struct compilation *build,
                   struct error *error);
// Runs any build of the submission, and charges the budget.
bool subject_run(struct subject *subject, const struct program *program,
                 const struct testcase *testcase, struct behaviour *behaviour, struct error *error);
bool behaviour_of(const struct problem *problem, const struct judgement *judgement,
                  struct behaviour *behaviour, struct error *error);
bool behaviour_equal(struct behaviour a, struct behaviour b);
// Whether they differ by more than the machine's load can account for.
bool behaviour_differs(struct behaviour a, struct behaviour b);
// The step that visits at most `count` of the suite's cases, evenly spread.
size_t subject_stride(const struct subject *subject, size_t count);
// False if the token is in a function that nothing calls.
bool subject_may_run(const struct subject *subject, size_t at);
// Leaves out a place that cannot run.
void candidates_add(struct candidates *candidates, const struct subject *subject, size_t at);

// findings.c

// Adds the suspicions. It starts no process.
void find_suspicions(const struct subject *subject, struct findings *findings);
// Gives ranked findings for a subject that has its failing case and its traced build. `fault` is
// what a sanitizer saw on that case, if anything.
bool find_causes(struct subject *subject, struct fault *fault, struct findings *findings,
                 struct error *error);
// Weighs the findings against the fault, adds any that the fault itself shows, and ranks them.
void conclude_findings(const struct subject *subject, const struct fault *fault,
                       struct findings *findings);

// output.c: Mistakes in how a right answer is delivered: a prompt before it, other punctuation,
// printing instead of returning, a bad exit status, or a read that holds up a dialogue.
bool find_in_delivery(struct subject *subject, struct findings *findings, struct error *error);
// printed_text.c: It comes last, since a bug that a run has shown may account for a difference of
// format. A fault is incidental if the format is all that is wrong.
bool find_in_printed_text(struct subject *subject, struct fault *fault, struct findings *findings,
                          struct error *error);

// patterns.c: Mistakes that show in the tokens, and that compilers do not warn of or cannot say how
// to repair.
void find_patterns(const struct code *code, struct findings *findings);
// Only the arrays whose size is a variable with no value yet, as in "int n, a[n];".
void find_unset_sizes(const struct code *code, struct findings *findings);
// The variable in "name = (type *)malloc(...)"; or NULL.
const struct variable *allocated_variable(const struct code *code, size_t call);

// repairs.c: Tests a suspicion by repairing a copy of the submission, and running that.

// Gives evidence to the findings whose repairs matter on the failing case. It makes a few builds at
// the most, and none once a repair has worked.
bool try_repairs(struct subject *subject, struct findings *findings, struct error *error);

// resources.c: What took the stack or the memory, and what made the call that the sandbox blocked.

// May move the fault of a stack overflow to the array that caused it.
bool find_in_resources(struct subject *subject, struct fault *fault, struct findings *findings,
                       struct error *error);

// trace.c: The traced build: a copy of the submission behind runtime/trace.h, in which each run
// chooses what every unset variable and every new block holds.

// Sets `traced` and, if that builds, replaces `warnings` with its own, which are more.
bool trace_build(struct subject *subject, struct error *error);
// The same without the probes of observation.h.
bool trace_build_unprobed(struct subject *subject, struct error *error);
// Adds a finding if what the program does on this case depends on memory that it never set. It has
// evidence only if that memory accounts for `judged`, which is what the judged program did.
bool trace_unset(struct subject *subject, const struct testcase *testcase, struct behaviour judged,
                 struct findings *findings, struct error *error);
// Tests an index out of bounds by giving every array and block a few spare items. The fault is
// incidental if that cures nothing, and with zeros in them the wrong answer is the same. If the
// program then stops at another fault, that one takes its place.
bool trace_overrun(struct subject *subject, struct fault *fault, struct error *error);
// Tests an overflow by making the arithmetic on its line give other results. The fault is
// incidental if the wrong answer stays the same.
bool trace_overflow(struct subject *subject, struct fault *fault, struct error *error);
// Sets `at` to the line whose request takes the program past the memory limit on the failing case,
// or to 0 if none does.
bool trace_heap(struct subject *subject, size_t *at, struct error *error);

// unset.c: Whether the points that a submission earned depend on memory that it never set.
#define JUNK_CASES 5

// Runs the judged program on junk, and may set `unstable_case`. It makes no build.
bool find_unstable_case(struct subject *subject, int jobs, struct error *error);
// Whether the text shows a variable that is read before it has a value.
bool reads_before_setting(const struct code *code);
// Finds the variable with the traced build: on the unstable case, or else on some that passed.
bool name_unset(struct subject *subject, size_t most_cases, struct findings *findings,
                struct error *error);

// unset_rule.c: The rule no-unset-reads. It decides points, so it has no budget.

// As check_rules, for that rule, on a result that evaluate has finished.
bool check_unset_rules(const struct source *source, struct result *result, struct error *error);
