#include "evaluate/checkers/checker.h"

#include <ctype.h>

#include "base/utf8.h"

#define MIN_CUTOFF (256 * KIB)
#define CUTOFF_STEP 16
// A cutoff is at least this many times what a right output can hold, white space aside.
#define CUTOFF_MARGIN 4
// A letter's other case may be longer, but no character has more bytes than this.
#define MAX_CHARACTER_BYTES 4

enum checker_kind checker_of(const struct problem *problem) {
    if (problem->checker_program || problem->interactor)
        return CHECKER_PROGRAM;
    return problem->returns_values ? CHECKER_VALUES : CHECKER_TEXT;
}

static const struct comparison exact = {.mode = COMPARE_EXACT};

static bool match_bytes(struct blob expected, struct blob got, struct mismatch *mismatch,
                        struct error *error) {
    struct blob_reader wanted, given;
    reader_start(&wanted, expected, 0);
    reader_start(&given, got, 0);
    while (reader_peek(&wanted) == reader_peek(&given) && reader_take(&wanted) != EOF)
        reader_take(&given);
    *mismatch = (struct mismatch){.found = reader_peek(&wanted) != reader_peek(&given),
                                  .expected_at = reader_offset(&wanted),
                                  .got_at = reader_offset(&given)};
    return (!wanted.failed && !given.failed) ||
           fail_errno(error, ERROR_HOST, "cannot read an answer");
}

bool match_texts(const struct comparison *comparison, struct blob expected, struct blob got,
                 struct blob echoes, struct mismatch *mismatch, struct error *error) {
    if (comparison_searches(comparison))
        return search_text(comparison, expected, got, echoes, mismatch, error);
    return compare_text(comparison, expected, got, mismatch) ||
           fail_errno(error, ERROR_HOST, "cannot read an answer");
}

static bool compare(const struct comparison *comparison, struct blob expected, struct blob got,
                    struct ruling *ruling, struct error *error) {
    ruling->comparison = ruling->is_binary ? &exact : comparison;
    ruling->expected = expected;
    ruling->got = got;
    if (ruling->is_binary
            ? !match_bytes(expected, got, &ruling->mismatch, error)
            : !match_texts(comparison, expected, got, ruling->echoes, &ruling->mismatch, error))
        return false;
    ruling->is_right = !ruling->mismatch.found;
    return true;
}

// A program may be meant to print a byte order mark, UTF-16 or a lone CR, so what matches the file
// as it was saved is right too. A package's format says how its answers are compared.
static bool check_text(const struct problem *problem, const struct expectation *wanted,
                       struct blob expected, struct blob got, struct ruling *ruling,
                       struct error *error) {
    const struct comparison *comparison =
        wanted->comparison ? wanted->comparison : &problem->comparison;
    ruling->is_binary = !wanted->comparison && blob_holds(expected, '\0');
    if (!compare(comparison, expected, got, ruling, error))
        return false;
    if (ruling->is_right || !wanted->has_saved || comparison->mode == COMPARE_REGEX ||
        blobs_equal(wanted->saved, expected))
        return true;
    struct ruling second = *ruling;
    second.is_binary = blob_holds(wanted->saved, '\0');
    if (!compare(comparison, wanted->saved, got, &second, error))
        return false;
    if (second.is_right)
        *ruling = second;
    return true;
}

// A checker program reads a declared input as a solution in program form does.
static bool ask_checkers(const struct problem *problem, const struct testcase *testcase,
                         struct blob answer, const struct workdir *workdir, struct ruling *ruling,
                         struct error *error) {
    struct testcase as_text = *testcase;
    AUTO_BUFFER struct buffer input = {0};
    if (!problem->kind->encode_input(problem, testcase->input, FORM_PROGRAM, 0, &input,
                                     &as_text.input, error))
        return false;
    for (const struct checker_program *checker = problem->checker_program;
         checker && ruling->is_right; checker = checker->next) {
        AUTO_RUN struct run run = {0};
        double lost_share = ruling->remarks.lost_share;
        if (!checker_run(checker, &as_text, answer, workdir, &run, error) ||
            !read_decision(checker, testcase, &run, ruling, error))
            return false;
        // A checker does not give back what the interactor has taken.
        ruling->remarks.lost_share = MAX(ruling->remarks.lost_share, lost_share);
    }
    return true;
}

bool check_interaction(const struct problem *problem, const struct testcase *testcase,
                       struct run *run, struct ruling *ruling, struct error *error) {
    struct run *interactor = &run->interaction->interactor;
    if (!read_decision(problem->interactor, testcase, interactor, ruling, error))
        return false;
    if (!problem->checker_program || !ruling->is_right)
        return true;
    struct blob written;
    bool exists;
    return run_open_file(interactor, OUTPUT_FILE, &written, &exists, error) &&
           ask_checkers(problem, testcase, written, &run->workdir, ruling, error);
}

// DOS ends a text with Ctrl-Z, and the repair has put a newline after that.
static struct blob without_end_mark(struct blob text, struct blob saved) {
    bool has_mark = blob_ends_with(saved, "\032") && blob_ends_with(text, "\032\n");
    return has_mark ? blob_part(text, 0, text.length - 2) : text;
}

static bool checker_judges_files(const struct problem *problem) {
    return problem->checker_program && problem->checker_program->judges_files;
}

static bool check_output(const struct problem *problem, const struct testcase *testcase,
                         struct blob answer, const struct run *run, struct ruling *ruling,
                         struct error *error) {
    const struct expectation *expected = case_expectation(testcase, CHANNEL_OUTPUT);
    *ruling = (struct ruling){.is_right = true, .score = case_worth(testcase)};
    if (!expected &&
        !(checker_judges_files(problem) && case_expectation(testcase, CHANNEL_WRITTEN_FILE)))
        return true;
    switch (checker_of(problem)) {
    case CHECKER_TEXT:
        ruling->lacks_prompts = problem->ignores_prompts;
        if (run)
            ruling->echoes = run->echoes;
        return check_text(problem, expected, without_end_mark(testcase->answer, expected->saved),
                          answer, ruling, error);
    case CHECKER_PROGRAM:
        return ask_checkers(problem, testcase, answer, run ? &run->workdir : NULL, ruling, error);
    case CHECKER_VALUES:
        return check_values(problem, testcase, answer, &ruling->is_right, error);
    }
    return true;
}

bool check_answer(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, struct ruling *ruling, struct error *error) {
    return check_output(problem, testcase, answer, NULL, ruling, error);
}

// A checker that judges files is spared a missing one, on which it might crash.
bool check_response(const struct problem *problem, const struct testcase *testcase,
                    const struct response *response, struct ruling *ruling, struct error *error) {
    const struct workdir *workdir = &response->run.workdir;
    for (size_t i = 0; checker_judges_files(problem) && i < testcase->setup.expected_count; i++) {
        const struct expectation *wanted = &testcase->setup.expected[i];
        if (wanted->channel != CHANNEL_WRITTEN_FILE)
            continue;
        AUTO_CLOSE int file = -1;
        if (!workdir_open(workdir, wanted->name, &file, error))
            return false;
        if (file < 0) {
            *ruling = (struct ruling){.lacks_file = true, .file = wanted->name};
            return true;
        }
    }
    return check_output(problem, testcase, response->answer, &response->run, ruling, error);
}

bool check_side_effects(const struct problem *problem, const struct testcase *testcase,
                        struct run *run, struct ruling *ruling, struct error *error) {
    for (size_t i = 0; i < testcase->setup.expected_count && ruling->is_right; i++) {
        const struct expectation *wanted = &testcase->setup.expected[i];
        if (!channels[wanted->channel].collect ||
            (wanted->channel == CHANNEL_ERRORS && run->shares_errors))
            continue;
        struct blob got;
        bool exists;
        ruling->echoes = (struct blob){0};
        if (!channels[wanted->channel].collect(run, wanted->name, &got, &exists, error))
            return false;
        if (!exists)
            *ruling = (struct ruling){.lacks_file = true};
        else if (wanted->channel == CHANNEL_WRITTEN_FILE && checker_judges_files(problem))
            continue;
        else if (!check_text(problem, wanted, wanted->bytes, got, ruling, error))
            return false;
        ruling->file = wanted->name;
        ruling->is_errors = wanted->channel == CHANNEL_ERRORS;
    }
    return true;
}

// The steps are few, since a student can find out where the cutoff lies.
int64_t output_cutoff(const struct problem *problem, const struct testcase *testcase) {
    const struct expectation *expected = case_expectation(testcase, CHANNEL_OUTPUT);
    bool is_in_package = expected && expected->comparison; // Its format has its own rules.
    if (!expected || is_in_package || checker_of(problem) != CHECKER_TEXT ||
        comparison_searches(&problem->comparison) || problem->ignores_prompts || problem->echoes)
        return 0;
    int64_t most_bytes =
        MAX(testcase->answer.length, expected->saved.length) *
        (problem->comparison.has_tolerance ? MAX_NUMBER_BYTES : MAX_CHARACTER_BYTES);
    int64_t cutoff = MIN_CUTOFF;
    while (cutoff / CUTOFF_MARGIN < most_bytes)
        cutoff *= CUTOFF_STEP;
    return cutoff;
}

// A comparison may pass over any amount of white space, but every other byte must match something.
bool is_hopeless(struct blob output, int64_t cutoff) {
    int64_t room = cutoff / CUTOFF_MARGIN;
    struct blob_reader reader;
    reader_start(&reader, blob_part(output, 0, cutoff), 0);
    for (int byte; room >= 0 && (byte = reader_take(&reader)) != EOF;)
        room -= !isspace(byte);
    return room < 0;
}

bool hash_answer(const struct problem *problem, struct blob answer, uint64_t *hash,
                 struct error *error) {
    return hash_text(problem->returns_values ? &exact : &problem->comparison, answer, hash) ||
           fail_errno(error, ERROR_HOST, "cannot read an answer");
}

bool hash_wrong_answer(const struct problem *problem, struct blob answer,
                       const struct ruling *ruling, uint64_t *hash, struct error *error) {
    uint64_t beside = 0;
    if (ruling->mismatch.found && (ruling->file || ruling->is_errors) &&
        !hash_text(ruling->comparison, ruling->got, &beside))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    if (!hash_answer(problem, answer, hash, error))
        return false;
    *hash += 3 * beside;
    return true;
}

// Whether the byte is a NUL, or is no part of a character. One has at most four bytes.
static bool is_unreadable_at(struct blob text, int64_t offset) {
    AUTO_BUFFER struct buffer near = {0};
    size_t before = MIN(offset, 3);
    if (!blob_read(blob_part(text, offset - (int64_t)before, (int64_t)before + 4), &near) ||
        near.length <= before)
        return false;
    uint32_t code = 0;
    for (size_t at = 0; at <= before;)
        at += utf8_next(near.data + at, near.length - at, &code);
    return !code || code == UTF8_INVALID;
}

bool differs_in_bytes(const struct ruling *ruling) {
    const struct mismatch *mismatch = &ruling->mismatch;
    if (!mismatch->found || mismatch->absence || ruling->comparison->order)
        return false;
    return ruling->is_binary || (is_unreadable_at(ruling->expected, mismatch->expected_at) &&
                                 (ruling->comparison->mode == COMPARE_EXACT ||
                                  is_unreadable_at(ruling->got, mismatch->got_at)));
}

char *describe_wrong_answer(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response, const struct ruling *ruling) {
    if (response->decoded.complaint)
        return xstrdup(response->decoded.complaint);
    if (problem->returns_values)
        return describe_wrong_values(problem, testcase, response);
    if (ruling->lacks_file)
        return xformat("the file %s was not written", ruling->file);
    if (!ruling->mismatch.found)
        return xformat("%s%s%s",
                       problem->interactor ? "the judge rejected the dialogue"
                                           : "the checker rejected the output",
                       *ruling->remarks.for_team ? ": " : "", ruling->remarks.for_team);
    AUTO_FREE char *place = ruling->file
                                ? xformat("the file %s", ruling->file)
                                : xstrdup(ruling->is_errors ? "standard error" : "the output");
    if (ruling->mismatch.absence)
        return describe_absence(ruling->comparison, ruling->expected, ruling->got, ruling->mismatch,
                                place);
    AUTO_FREE char *mismatch = differs_in_bytes(ruling)
                                   ? describe_bytes(ruling->expected, ruling->got, ruling->mismatch)
                                   : describe_mismatch(ruling->comparison, ruling->expected,
                                                       ruling->got, ruling->mismatch);
    if (!ruling->file && !ruling->is_errors)
        return xstrdup(mismatch);
    return xformat("%s %s, %s", ruling->file ? "in" : "on", place, mismatch);
}
