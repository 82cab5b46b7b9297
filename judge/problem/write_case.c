#include "problem/write_case.h"

#include "base/files.h"
#include "problem/declared/answer.h"
#include "problem/declared/declared.h"

static bool write_part(const char *stem, const char *ending, struct blob bytes,
                       struct error *error) {
    AUTO_FREE char *path = xformat("%s%s", stem, ending);
    return ends_with(path, "/") ? make_folders(path, error) : write_below(".", path, bytes, error);
}

static bool write_string(const char *stem, const char *ending, const char *text,
                         struct error *error) {
    AUTO_FREE char *line = xformat("%s\n", text);
    return write_part(stem, ending, blob_of_bytes(line, strlen(line)), error);
}

static bool write_folder(const char *stem, const char *ending, const struct named_blob files[],
                         size_t count, struct error *error) {
    AUTO_FREE char *folder = xformat("%s%s/", stem, ending);
    for (size_t i = 0; i < count; i++)
        if (!write_part(folder, files[i].name, files[i].bytes, error))
            return false;
    return true;
}

static bool write_text_case(const struct testcase *testcase, const char *stem,
                            struct error *error) {
    const struct case_setup *setup = &testcase->setup;
    AUTO_FREE char *arguments = join(strings_words(setup->arguments), "\n");
    AUTO_FREE char *status = xformat("%d", setup->status);
    if (setup->arguments->count && !write_string(stem, ".args", arguments, error))
        return false;
    if ((setup->status || setup->ignores_output) && !write_string(stem, ".status", status, error))
        return false;
    if (!setup->ignores_output && !write_part(stem, ".ans", testcase->answer, error))
        return false;
    return write_part(stem, ".in", testcase->input, error) &&
           write_folder(stem, ".files", setup->given, setup->given_count, error) &&
           write_folder(stem, ".written", setup->written, setup->written_count, error);
}

static bool write_declared_case(const struct problem *problem, const struct testcase *testcase,
                                const char *stem, struct error *error) {
    AUTO_BUFFER struct buffer input = {0};
    AUTO_BUFFER struct buffer answer = {0};
    if (!answer_print(&problem->signature, testcase->answer, &answer))
        return fail(error, ERROR_HOST, "cannot read an answer from the cache");
    return declared_input_encode(problem, testcase->input, FORM_PROGRAM, 0, &input, error) &&
           write_part(stem, ".in", blob_of_buffer(&input), error) &&
           write_part(stem, ".ans", blob_of_buffer(&answer), error);
}

bool write_case(const struct suite *suite, size_t index, const char *stem, struct error *error) {
    if (problem_is_declared(suite->problem))
        return write_declared_case(suite->problem, &suite->cases[index], stem, error);
    return write_text_case(&suite->cases[index], stem, error);
}

// A file can hold only one of the answers that the reference gave to the two readings.
bool write_case_as_saved(const struct suite *suite, size_t index, const char *stem,
                         struct error *error) {
    struct testcase testcase = suite->cases[index];
    for (size_t i = 0; i < suite->other_count; i++)
        if (suite->others[i].reading == READING_SAVED &&
            blobs_equal(suite->others[i].cases[index].answer, testcase.answer))
            testcase = suite->others[i].cases[index];
    if (testcase.setup.saved_answer)
        testcase.answer = testcase.setup.saved_answer->bytes;
    testcase.setup.written = testcase.setup.saved_written;
    return write_text_case(&testcase, stem, error);
}
