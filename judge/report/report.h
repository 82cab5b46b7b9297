// The report: a JSON object, described by docs/report.schema.json.
//
// Theory of operation
//
// report.c turns a result and its explanation into the full report, which holds everything.
// audience.c makes from it the one that a reader may see. Every format (formats/) and page (html/)
// is drawn from such an object alone, so a stored report can be shown again without judging.
#pragma once

#include "base/json.h"
#include "base/terminal.h"
#include "evaluate/evaluate.h"
#include "evaluate/verdict.h"
#include "explain/explain.h"
#include "run/run.h"

// report.c
#define REPORT_SCHEMA 1

// Judges a submission, explains the verdict, and returns the full report. Thread-safe. NULL means
// that the host failed.
json_t *report_on(struct explain_context *context, const struct source *source,
                  const struct judge_options *judging, struct error *error);
// The JE report for such a failure. `problem` may be only partly loaded.
json_t *report_judge_error(const struct problem *problem, const char *submission, uint64_t seed,
                           const char *message);
// The student's own files as [{"name", "text"}], for their page.
json_t *report_listing(const struct problem *problem, const struct source *source);

// advice.c: What an explanation says about the code, in the order in which every format shows it.

// A list of {"role", "title", "text"}, with "file", "line" and "source" where they are known: the
// cause or else the fault, the hint, and then the warnings. "role" is "cause", "hint" or "warning".
json_t *advice_of(const json_t *explanation);
// A report's message, without the answers of a case when the explanation shows a simpler input.
char *headline_of(const json_t *report);

// audience.c: What each reader may see of a full report.
enum audience {
    AUDIENCE_TEACHER, // everything but the judge's own bookkeeping
    AUDIENCE_STUDENT, // what the problem's "show" allows
};

// Returns a copy. The report may be a class's row. In an exam, neither reader gets an input, an
// answer, a hint or anything that the program printed.
json_t *report_for(const json_t *report, enum audience audience, bool is_exam);

// cases.c: Questions about a report and its cases.

// Whether an array, such as a report's "notes", has an item that is equal to this one.
bool list_holds(const json_t *list, const json_t *item);
// Of a report, a group or a case.
enum verdict verdict_in(const json_t *object);
// A case's name, and its title if it has one: "tests/3 (rejects an empty file)".
char *case_label(const json_t *item);
// A copy of the case that has that as its name, for a page.
json_t *case_with_label(const json_t *item);
// The index of the first that failed; the number of cases if none did.
size_t first_failed_case(const json_t *report);
// False if the judge failed, or the result is held for a teacher.
bool report_has_grade(const json_t *report);
// The cases, after one named "compile" (for a JE, "judge"), so that there is always a test to fail.
// Each broken rule follows as a failed one, and so does a rule that the program kept from being
// checked.
json_t *steps_of(const json_t *report);

struct group_cases {
    int count, passed;
    const json_t *first_failure; // NULL if none failed
};

struct group_cases cases_of_group(const json_t *report, const json_t *group);
// Whether an "explanation" has an input on which the submission fails.
bool shows_failing_input(const json_t *explanation);

// dialogue.c: What a program and its interactor said to each other, as part of an explanation.

// Adds "dialogue", in which the program's lines start with "> " and the judge's with "< ", and
// names a forgotten flush. False if the run was not interactive. Otherwise the case's input must
// not be shown: it holds what the program had to find out.
bool put_dialogue(json_t *explanation, const struct run *run);
// Writes nothing if the explanation has no dialogue.
void render_dialogue(const struct terminal *terminal, const json_t *explanation);

// explanation.c: The "explanation" of a report.

// NULL if there is nothing to say.
json_t *explanation_to_json(const struct problem *problem, const struct explanation *explanation);
// Only the keys that tell of a failing input.
json_t *failure_to_json(const struct problem *problem, const struct failure *failure);
// Whether an "input_text" has a character that may stand for a cut or a bad byte.
bool may_be_altered(const char *input_text);

// figures.c: The values of an explanation as figures, which a terminal and a page then draw in
// their own ways.
//
// A figure has a "title" and a "line", and one more form where that is clearer:
//   line    {before, mark, after}: the value as JSON, cut at the first difference
//   grid    {rows: [[{value, label, marked}]], width, height, digits, caption}
//   list    {nodes: [{value, marked}], end, marks_end}
//   tree    {nodes: [{value, x, y, left, right, marked}], width, height, digits}, level by level;
//           `left` and `right` are the x of the children that a node has
//   part    a tree of three levels around the first difference, with the `way` to it from the root;
//           a node `has_more` if some below it are left out

// One for each parameter. A class's calls are not among them.
json_t *input_figures(const json_t *explanation);
// `key` is "expected" or "got". NULL if there is no such answer, or the calls show it.
json_t *answer_figure(const json_t *explanation, const char *key);
// A class's calls, as [{call, expected, got, differs}]; NULL if there are none to show.
json_t *call_rows(const json_t *explanation);

// own_input.c: `judge run --input`: a submission on one input of the user's, with what it printed.

// Returns {"verdict", "message", "output", ...}. The verdict is null if the submission ran well and
// there is no reference to say whether its answer is right. NULL means that it could not be run.
json_t *report_on_own_input(const struct problem *problem, const struct source *source,
                            const char *input_path, const struct judge_options *judging,
                            struct error *error);

// side_by_side.c: The expected and the actual lines of an explanation, paired up for a terminal or
// a page.

// A list of {"expected", "got", "differs"}, around the first difference. Each side is null or
// {"number", "before", "mark", "after", "end"}: "mark" is the first character that differs, and
// "end" is true where the text has ended. Characters that could not be seen are made visible.
json_t *side_by_side(const json_t *explanation);
// What the signs in those lines stand for, such as "· is a space"; "" if there are none.
char *side_by_side_legend(const json_t *rows);

// values.c: A declared problem's failing input and its two answers, as a report's "explanation" has
// them.
void put_declared_failure(json_t *explanation, const struct problem *problem,
                          const struct failure *failure);
