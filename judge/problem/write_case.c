#include "problem/suite.h"

#include "base/files.h"
#include "problem/text/tests.h"

// `name` is that of a file within the part's folder, or NULL.
static bool write_part(const char *stem, const char *ending, const char *name, struct blob bytes,
                       struct error *error) {
    AUTO_FREE char *path = xformat("%s%s%s%s", stem, ending, name ? "/" : "", name ? name : "");
    return ends_with(path, "/") ? make_folders(path, error) : write_below(".", path, bytes, error);
}

static bool write_expectation(const struct testcase *testcase, const struct expectation *expected,
                              bool as_saved, const char *stem, struct error *error) {
    AUTO_FREE char *status = xformat("%d\n", expected->status);
    struct blob bytes = expected->channel == CHANNEL_OUTPUT ? testcase->answer : expected->bytes;
    if (as_saved && expected->has_saved)
        bytes = expected->saved;
    if (expected->channel == CHANNEL_STATUS) {
        if (!expected->status && case_expectation(testcase, CHANNEL_OUTPUT))
            return true; // That goes without saying.
        bytes = blob_of_string(status);
    }
    return write_part(stem, channels[expected->channel].ending, expected->name, bytes, error);
}

static bool write_text_case(const struct testcase *testcase, const char *title, bool as_saved,
                            const char *stem, struct error *error) {
    const struct case_setup *setup = &testcase->setup;
    AUTO_BUFFER struct buffer arguments = {0}, environment = {0};
    spell_arguments(setup->arguments, &arguments);
    spell_environment(setup->environment, &environment);
    AUTO_FREE char *line = title ? xformat("%s\n", title) : NULL;
    if (line && !write_part(stem, ".desc", NULL, blob_of_string(line), error))
        return false;
    if (environment.length && !write_part(stem, ".env", NULL, blob_of_buffer(&environment), error))
        return false;
    if (arguments.length && !write_part(stem, ".args", NULL, blob_of_buffer(&arguments), error))
        return false;
    for (size_t i = 0; i < setup->given_count; i++)
        if (!write_part(stem, channels[CHANNEL_GIVEN_FILE].ending, setup->given[i].name,
                        setup->given[i].bytes, error))
            return false;
    for (size_t i = 0; i < setup->expected_count; i++)
        if (!write_expectation(testcase, &setup->expected[i], as_saved, stem, error))
            return false;
    return write_part(stem, channels[CHANNEL_INPUT].ending, NULL, testcase->input, error);
}

bool write_case(const struct suite *suite, size_t index, const char *stem, struct error *error) {
    const struct problem *problem = suite->problem;
    struct testcase text = suite->cases[index];
    AUTO_BUFFER struct buffer input = {0}, answer = {0};
    if (!problem->kind->print_answer(problem, text.answer, &answer, &text.answer))
        return fail(error, ERROR_HOST, "cannot read an answer from the cache");
    return problem->kind->encode_input(problem, text.input, FORM_PROGRAM, 0, &input, &text.input,
                                       error) &&
           write_text_case(&text, problem->cases[index].title, false, stem, error);
}

// A file can hold only one of the answers that the reference gave to the two readings.
bool write_case_as_saved(const struct suite *suite, size_t index, const char *stem,
                         struct error *error) {
    struct testcase testcase = suite->cases[index];
    for (size_t i = 0; i < suite->other_count; i++)
        if (suite->others[i].reading == READING_SAVED &&
            blobs_equal(suite->others[i].cases[index].answer, testcase.answer))
            testcase = suite->others[i].cases[index];
    return write_text_case(&testcase, suite->problem->cases[index].title, true, stem, error);
}
