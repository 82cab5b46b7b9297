#include "problem/suite.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "problem/text/tests.h"

// `name` is that of a file within the part's folder, or NULL.
static char *part_path(const char *stem, const char *ending, const char *name) {
    return xformat("%s%s%s%s", stem, ending, name ? "/" : "", name ? name : "");
}

static bool write_part(const char *stem, const char *ending, const char *name, struct blob bytes,
                       struct error *error) {
    AUTO_FREE char *path = part_path(stem, ending, name);
    return ends_with(path, "/") ? make_folders(path, error) : write_below(".", path, bytes, error);
}
typedef __typeof__(write_part) part_writer;

// It writes nothing, and fails if writing would lose a file.
static bool try_part(const char *stem, const char *ending, const char *name, struct blob bytes,
                     struct error *error) {
    AUTO_FREE char *path = part_path(stem, ending, name);
    AUTO_BUFFER struct buffer old = {0};
    if (ends_with(path, "/") || access(path, F_OK) != 0 ||
        (read_file(path, MAX_OUTPUT_MIB * MIB, &old, error) &&
         blobs_equal(blob_of_buffer(&old), bytes)))
        return true;
    return fail(error, ERROR_INPUT,
                "nothing was saved, since the case would replace %s; remove that, or choose "
                "another name",
                path);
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
    // That is the name under which a NAME.pre may write it.
    if (expected->channel == CHANNEL_OUTPUT && testcase->setup.script)
        return write_part(stem, ".out", NULL, bytes, error);
    return write_part(stem, channels[expected->channel].ending, expected->name, bytes, error);
}

static bool write_command(const struct strings *arguments, const struct strings *environment,
                          part_writer *writer, const char *stem, struct error *error) {
    AUTO_BUFFER struct buffer words = {0}, variables = {0};
    spell_arguments(arguments, &words);
    spell_environment(environment, &variables);
    return (!words.length || writer(stem, ".args", NULL, blob_of_buffer(&words), error)) &&
           (!variables.length || writer(stem, ".env", NULL, blob_of_buffer(&variables), error));
}

static bool write_scripts(const struct script *script, part_writer *writer, const char *stem,
                          struct error *error) {
    return !script || !script->run ||
           (writer(stem, ".run", NULL, blob_of_string(script->run), error) &&
            (!script->pre || writer(stem, ".pre", NULL, blob_of_string(script->pre), error)) &&
            (!script->post || writer(stem, ".post", NULL, blob_of_string(script->post), error)));
}

static bool keep_mode(const char *stem, const char *name, bool is_executable, struct error *error) {
    AUTO_FREE char *path = part_path(stem, channels[CHANNEL_GIVEN_FILE].ending, name);
    struct stat status;
    return !is_executable ||
           (stat(path, &status) == 0 &&
            chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) == 0) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", path);
}

static bool write_text_case(const struct testcase *testcase, const char *title, bool as_saved,
                            const char *stem, struct error *error) {
    const struct case_setup *setup = &testcase->setup;
    AUTO_FREE char *line = title ? xformat("%s\n", title) : NULL;
    if (line && !write_part(stem, ".desc", NULL, blob_of_string(line), error))
        return false;
    if (!write_command(setup->arguments, setup->environment, write_part, stem, error) ||
        !write_scripts(setup->script, write_part, stem, error))
        return false;
    for (size_t i = 0; i < setup->given_count; i++)
        if (!write_part(stem, channels[CHANNEL_GIVEN_FILE].ending, setup->given[i].name,
                        setup->given[i].bytes, error) ||
            !keep_mode(stem, setup->given[i].name, setup->given[i].is_executable, error))
            return false;
    for (size_t i = 0; i < setup->expected_count; i++)
        if (!write_expectation(testcase, &setup->expected[i], as_saved, stem, error))
            return false;
    return setup->script ||
           write_part(stem, channels[CHANNEL_INPUT].ending, NULL, testcase->input, error);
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

// It is read whole first, since it may be the very file that is written.
static bool copy_part(const struct case_part *part, part_writer *writer, const char *stem,
                      struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    return (!part->path || read_file(part->path, MAX_OUTPUT_MIB * MIB, &bytes, error)) &&
           writer(stem, channels[part->channel].ending, part->name, blob_of_buffer(&bytes),
                  error) &&
           (writer == try_part || keep_mode(stem, part->name, part->is_executable, error));
}

static bool check_read_back(const struct case_plan *plan, const char *input, struct error *error) {
    size_t given_count = 0;
    for (size_t i = 0; i < plan->part_count; i++)
        given_count += plan->parts[i].channel == CHANNEL_GIVEN_FILE;
    AUTO(case_plan_free) struct case_plan read = {0};
    AUTO_FREE char *unused = NULL;
    AUTO_STRINGS struct strings beside = {0};
    if (!read_own_case(input, &read, &unused, &beside, error))
        return false;
    if (read.arguments.count == plan->arguments.count &&
        read.environment.count == plan->environment.count && read.status == plan->status &&
        !read.script.run == !plan->script.run && !read.script.pre == !plan->script.pre &&
        !read.script.post == !plan->script.post && read.part_count == given_count)
        return true;
    AUTO_FREE char *paths = join(strings_words(&beside), ", ");
    return fail(
        error, ERROR_INPUT,
        "%s was not written, since --input would also read what was there before; remove %s, and "
        "save it again",
        input, paths);
}

static bool write_beside(const struct case_plan *plan, part_writer *writer, const char *stem,
                         struct error *error) {
    for (const struct case_part *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if ((part->channel == CHANNEL_GIVEN_FILE || part->channel == CHANNEL_ERRORS) &&
            !copy_part(part, writer, stem, error))
            return false;
    AUTO_FREE char *status = xformat("%d\n", plan->status);
    return write_command(&plan->arguments, &plan->environment, writer, stem, error) &&
           write_scripts(&plan->script, writer, stem, error) &&
           (!plan->status ||
            writer(stem, channels[CHANNEL_STATUS].ending, NULL, blob_of_string(status), error));
}

bool write_beside_input(const struct case_plan *plan, const char *input, struct error *error) {
    AUTO_FREE char *stem = own_case_stem(input);
    return write_beside(plan, try_part, stem, error) &&
           write_beside(plan, write_part, stem, error) && check_read_back(plan, input, error);
}
