#include "evaluate/checkers/checker.h"

#include <math.h>

#include "base/utf8.h"

#define KEPT_FEEDBACK (4 * KIB)
#define KEPT_LAST_WORDS 500
#define SCORE_FILE "score.txt"
#define MULTIPLIER_FILE "score_multiplier.txt"
#define BAD_MULTIPLIER "wrote a " MULTIPLIER_FILE " that is not a number from 0 to 1"
#define PARTIAL_LABEL "partially correct ("

static bool testlib_rejects(int status) {
    return status == TESTLIB_WRONG || status == TESTLIB_PRESENTATION ||
           status == TESTLIB_EXTRA_OUTPUT || status == TESTLIB_EARLY_END;
}

// What follows `label` on the last line of standard error that starts with it; or NULL.
static const char *find_labelled(const struct run *run, const char *label) {
    const char *found = NULL, *start = buffer_string(&run->errors),
               *end = start + run->errors.length;
    for (const char *at = start; (at = memmem(at, end - at, label, strlen(label))); at++)
        if (at == start || at[-1] == '\n')
            found = at + strlen(label);
    return found;
}

// The share of the case's points that testlib's quitp or _pc gave. NAN if the status is not theirs,
// or is not borne out by the message.
static double testlib_share(const struct run *run) {
    int status = run->outcome.code;
    double number;
    const char *points = find_labelled(run, "points "),
               *percent = find_labelled(run, PARTIAL_LABEL);
    if (status == TESTLIB_POINTS && points &&
        parse_decimal(points, strcspn(points, " \r\n"), &number))
        return number;
    if (percent && parse_decimal(percent, strcspn(percent, ")"), &number) &&
        status == TESTLIB_PARTIAL + number)
        return number / 100;
    return NAN;
}

static bool interpret_testlib_exit(const struct checker_program *checker, const struct run *run,
                                   bool *accepts, struct error *error) {
    int status = run->outcome.code;
    double share = testlib_share(run);
    // A checker may undo the judge's numbering of _pc, and a large n wraps around to 0.
    bool is_partial = find_labelled(run, PARTIAL_LABEL);
    *accepts = (status == TESTLIB_RIGHT && !is_partial) || (share > 0 && share <= 1);
    if (*accepts || share == 0 || (!is_partial && testlib_rejects(status)))
        return true;
    const char *meaning = "it must give 0 to accept or 1 to reject";
    if (status == TESTLIB_POINTS)
        meaning = "quitp must give a share of the case's points, from 0 to 1";
    else if (is_partial)
        meaning =
            "_pc must give a percentage from 0 to 100, and PC_BASE_EXIT_CODE must be left as it is";
    return fail(error, ERROR_HOST, "the checker %s failed with exit status %d; %s", checker->name,
                status, meaning);
}

// The message quotes nothing that the program said, since a student may get to read it.
static bool interpret_exit(const struct checker_program *checker, const struct run *run,
                           bool *accepts, struct error *error) {
    const struct outcome *outcome = &run->outcome;
    if (outcome->ending != ENDED_EXIT) {
        AUTO_FREE char *ending = describe_ending(run, &checker->limits, false);
        return fail(error, ERROR_HOST, "the checker %s failed: %s", checker->name, ending);
    }
    if (checker->protocol == PROTOCOL_TESTLIB)
        return interpret_testlib_exit(checker, run, accepts, error);
    *accepts = outcome->code == ICPC_RIGHT;
    return *accepts || outcome->code == ICPC_WRONG ||
           fail(error, ERROR_HOST,
                "the checker %s failed with exit status %d; it must give 42 to accept or 43 to "
                "reject",
                checker->name, outcome->code);
}

// The text stays NULL if there is no such file.
static bool read_feedback(struct run *run, const char *name, struct buffer *text,
                          struct error *error) {
    struct blob bytes;
    bool exists;
    if (!run_open_file(run, name, &bytes, &exists, error))
        return false;
    if (!exists)
        return true;
    buffer_extend(text, 0);
    return blob_read(blob_part(bytes, 0, KEPT_FEEDBACK), text) ||
           fail_errno(error, ERROR_HOST, "cannot read %s", name);
}

static char *one_line(const struct buffer *text) {
    AUTO_FREE char *repaired = utf8_repair(buffer_string(text), text->length);
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, repaired, " \t\r\n");
    return join(strings_words(&words), " ");
}

static void keep_remark(const struct buffer *text, char *remark, size_t size) {
    AUTO_FREE char *line = one_line(text);
    size_t length = MIN(strlen(line), size - 1);
    while (length && utf8_continues(line[length]))
        length--;
    snprintf(remark, size, "%.*s", (int)length, line);
}

static bool parse_score(const struct buffer *text, double low, double high, double *number) {
    AUTO_FREE char *word = one_line(text);
    return parse_decimal(word, strlen(word), number) && *number >= low && *number <= high;
}

// Returns NULL, or what the checker did wrong.
static const char *find_score(const struct case_check *check, const struct buffer *points,
                              const struct buffer *share, struct ruling *ruling) {
    if (check->scoring == CASE_SCORED_BY_FILE) {
        bool has_score =
            !ruling->is_right || parse_score(points, -INFINITY, INFINITY, &ruling->score);
        return has_score ? NULL : "accepted an answer, but left no number in " SCORE_FILE;
    }
    if (ruling->is_right && isinf(check->worth) && !points->data)
        return "accepted an answer, but wrote no " SCORE_FILE;
    if (!points->data && !share->data)
        return NULL;
    if (!ruling->is_right)
        return "wrote a score for a rejected answer";
    if (check->scoring == CASE_NEVER_SCORED)
        return "wrote a score in a pass-fail group, or in a legacy package without \"validation: "
               "custom score\"";
    if (points->data && share->data)
        return "wrote both " SCORE_FILE " and " MULTIPLIER_FILE;
    // A worth such as 100/3 is printed with some rounding.
    if (points->data && !parse_score(points, 0, check->worth * (1 + 1e-6), &ruling->score))
        return "wrote a " SCORE_FILE " that is not a number from 0 to the case's maximum";
    double multiplier = 1;
    if (share->data && !parse_score(share, 0, 1, &multiplier))
        return BAD_MULTIPLIER;
    ruling->score = MIN(ruling->score, check->worth) * multiplier;
    return NULL;
}

// The same outside a package, where a checker does not know what a case is worth.
static const char *find_share(const struct buffer *points, const struct buffer *share,
                              struct ruling *ruling) {
    double multiplier = 1;
    if (!ruling->is_right)
        return NULL;
    if (points->data)
        return "wrote a " SCORE_FILE ", which only a package takes; write the share of the case's "
               "points to " MULTIPLIER_FILE;
    if (share->data && !parse_score(share, 0, 1, &multiplier))
        return BAD_MULTIPLIER;
    ruling->remarks.lost_share = 1 - multiplier;
    return NULL;
}

static bool read_score(const struct checker_program *checker, const struct case_check *check,
                       struct run *run, struct ruling *ruling, struct error *error) {
    if (check && check->scoring == CASE_SCORED_BY_VERDICT)
        return true;
    AUTO_BUFFER struct buffer points = {0}, share = {0};
    if (!read_feedback(run, SCORE_FILE, &points, error) ||
        !read_feedback(run, MULTIPLIER_FILE, &share, error))
        return false;
    const char *fault =
        check ? find_score(check, &points, &share, ruling) : find_share(&points, &share, ruling);
    return !fault || fail(error, ERROR_HOST, "the checker %s %s", checker->name, fault);
}

static bool interpret_run(const struct checker_program *checker, const struct testcase *testcase,
                          struct run *run, struct ruling *ruling, struct error *error) {
    *ruling = (struct ruling){.score = case_worth(testcase)};
    struct remarks *remarks = &ruling->remarks;
    if (!interpret_exit(checker, run, &ruling->is_right, error))
        return false;
    if (checker->protocol == PROTOCOL_TESTLIB) {
        keep_remark(&run->errors, remarks->for_judge, sizeof remarks->for_judge);
        remarks->lost_share = run->outcome.code && ruling->is_right ? 1 - testlib_share(run) : 0;
        return true;
    }
    AUTO_BUFFER struct buffer for_judge = {0}, for_team = {0}, next_pass = {0};
    if (!read_feedback(run, "judgemessage.txt", &for_judge, error) ||
        !read_feedback(run, "teammessage.txt", &for_team, error) ||
        !read_feedback(run, "nextpass.in", &next_pass, error))
        return false;
    if (next_pass.data)
        return fail(error, ERROR_HOST,
                    "the checker %s asks for another pass, and the judge cannot judge a multi-pass "
                    "problem",
                    checker->name);
    keep_remark(&for_judge, remarks->for_judge, sizeof remarks->for_judge);
    keep_remark(&for_team, remarks->for_team, sizeof remarks->for_team);
    return read_score(checker, testcase->setup.check, run, ruling, error);
}

// Returns false, as `fail` does.
static bool add_last_words(const struct run *run, struct error *error) {
    size_t length = MIN(run->errors.length, KEPT_LAST_WORDS);
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, length ? "its standard error ends: " : "it wrote nothing to standard error");
    buffer_add_bytes(&text, buffer_string(&run->errors) + run->errors.length - length, length);
    keep_remark(&text, error->for_staff, sizeof error->for_staff);
    return false;
}

bool read_exit(const struct checker_program *checker, const struct run *run, bool *accepts,
               struct error *error) {
    return interpret_exit(checker, run, accepts, error) || add_last_words(run, error);
}

bool read_decision(const struct checker_program *checker, const struct testcase *testcase,
                   struct run *run, struct ruling *ruling, struct error *error) {
    return interpret_run(checker, testcase, run, ruling, error) || add_last_words(run, error);
}
