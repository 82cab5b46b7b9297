#include "problem/checker_program.h"

#include <sys/stat.h>

#include "base/files.h"
#include "problem/programs.h"
#include "problem/text/tests.h"

#define INPUT_FILE "case.in"
#define ANSWER_FILE "case.ans"
#define ARGUMENTS_FILE "case.args"
#define GIVEN_FOLDER "case.files/"
#define WRITTEN_FOLDER "case.written/"
#define EXPECTED_FOLDER "case.expected/"
#define FEEDBACK_FOLDER "./"
// An interactor may answer each of a solution's lines with a longer one, and must not be the first
// to pass its limit.
#define INTERACTOR_OUTPUT_BYTES (MAX_OUTPUT_MIB * MIB)

struct limits checker_default_limits(void) {
    return (struct limits){.cpu_ms = 60000,
                           .wall_ms = 60000,
                           .memory_bytes = 2048 * MIB,
                           .stack_bytes = 1024 * MIB,
                           .output_bytes = 8 * MIB};
}

struct build_recipe checker_default_recipe(void) {
    return (struct build_recipe){.compiler_ms = 60000, .compiler_bytes = 2048 * MIB};
}

struct checker_program *checker_program_add(struct checker_program **list, const char *path,
                                            const char *name, const json_t *constants,
                                            struct hash *key, struct error *error) {
    while (*list)
        list = &(*list)->next;
    struct checker_program *checker = *list = xcalloc(1, sizeof *checker);
    checker->name = xstrdup(name);
    checker->limits = checker_default_limits();
    checker->recipe = checker_default_recipe();
    AUTO_FREE char *obstacle = NULL;
    if (!read_program(path, constants, &checker->source, &obstacle, error))
        return NULL;
    if (obstacle) {
        fail(error, ERROR_INPUT, "%s %s, so the judge cannot run it", name, obstacle);
        return NULL;
    }
    struct digest digest = digest_begin();
    digest_string(&digest, key->hex);
    source_digest(&checker->source, &digest);
    *key = digest_end(&digest);
    struct data_files *data = &checker->recipe.data[checker->source.language->id];
    return add_data_files(path, constants, data, key, error) ? checker : NULL;
}

// By default testlib's _pc(n) exits with n, so that no credit would read as acceptance.
static void move_partial_statuses(struct source *file) {
    if (file->language && file->language->has_c_syntax) {
        struct buffer text = {0};
        buffer_printf(&text, "#define PC_BASE_EXIT_CODE %d\n#line 1\n", TESTLIB_PARTIAL);
        buffer_add_bytes(&text, buffer_string(&file->text), file->text.length);
        buffer_free(&file->text);
        file->text = text;
    }
    for (size_t i = 0; i < file->other_count; i++)
        move_partial_statuses(&file->others[i]);
}

static bool read_one(const struct node *root, const char *key, struct problem *problem,
                     struct checker_program **checker, struct error *error) {
    struct node node = node_member(root, key), source = node;
    size_t protocol = PROTOCOL_ICPC;
    bool judges_files = false;
    if (!node.json)
        return true;
    if (json_is_object(node.json)) {
        struct node protocol_node = node_member(&node, "protocol");
        source = node_member(&node, "source");
        if (!read_object(&node,
                         equal(key, "checker") ? WORDS("source", "protocol", "judges_files")
                                               : WORDS("source", "protocol"),
                         error) ||
            !read_flag(&node, "judges_files", &judges_files, error) ||
            !read_optional_choice(&protocol_node, WORDS("icpc", "testlib"), &protocol, error))
            return false;
    }
    const char *name;
    if (!read_string(&source, &name, error))
        return false;
    AUTO_FREE char *path = path_join(problem->folder, name);
    if (!checker_program_add(checker, path, name, NULL, &problem->key, error))
        return fail_within(error, "%s", key);
    (*checker)->protocol = protocol;
    (*checker)->judges_files = judges_files;
    if (protocol == PROTOCOL_TESTLIB)
        move_partial_statuses(&(*checker)->source);
    return true;
}

bool read_checker_programs(const struct node *root, struct problem *problem, struct error *error) {
    if (!read_one(root, "checker", problem, &problem->checker_program, error) ||
        !read_one(root, "interactor", problem, &problem->interactor, error))
        return false;
    if (problem->checker_program && problem->interactor &&
        problem->interactor->protocol == PROTOCOL_ICPC)
        return fail(error, ERROR_INPUT,
                    "checker: an interactor in the ICPC convention gives the verdict itself; "
                    "remove one of the two keys");
    return true;
}

bool checker_program_build(struct checker_program *checker, struct error *error) {
    for (; checker; checker = checker->next) {
        const struct compile_options options = {.form = FORM_PROGRAM, .recipe = &checker->recipe};
        program_close(&checker->program);
        if (!compile_cached(&checker->source, &options, checker->name, &checker->program, error))
            return false;
    }
    return true;
}

void checker_program_free(struct checker_program *checker) {
    if (!checker)
        return;
    checker_program_free(checker->next);
    free(checker->name);
    source_free(&checker->source);
    recipe_free(&checker->recipe);
    program_close(&checker->program);
    free(checker);
}

static uint64_t accepting_statuses(enum protocol protocol) {
    if (protocol == PROTOCOL_ICPC)
        return STATUS_BIT(ICPC_RIGHT);
    return STATUS_BIT(TESTLIB_RIGHT) | STATUS_BIT(TESTLIB_POINTS) |
           ~(STATUS_BIT(TESTLIB_PARTIAL) - 1);
}

// A request, and what it points to.
struct invocation {
    struct run_request request;
    struct strings arguments, names;
    struct named_blob *files;
    struct buffer case_arguments;
    struct buffer *written;
    size_t written_count;
};

static void invocation_free(struct invocation *invocation) {
    strings_free(&invocation->arguments);
    strings_free(&invocation->names);
    free(invocation->files);
    buffer_free(&invocation->case_arguments);
    for (size_t i = 0; i < invocation->written_count; i++)
        buffer_free(&invocation->written[i]);
    free(invocation->written);
}

static void give(struct invocation *call, const char *folder, const char *name, struct blob bytes) {
    strings_take(&call->names, xformat("%s%s", folder, name));
    *PUSH(call->files, call->request.given_count) =
        (struct named_blob){.name = call->names.items[call->names.count - 1], .bytes = bytes};
    call->request.given = call->files;
}

static void give_expected(struct invocation *call, const struct case_setup *setup,
                          const char *folder) {
    for (size_t i = 0; i < setup->expected_count; i++)
        if (setup->expected[i].channel == CHANNEL_WRITTEN_FILE)
            give(call, folder, setup->expected[i].name, setup->expected[i].bytes);
}

static void give_setup(struct invocation *call, const struct case_setup *setup) {
    if (setup->arguments)
        spell_arguments(setup->arguments, &call->case_arguments);
    give(call, "", ARGUMENTS_FILE, blob_of_buffer(&call->case_arguments));
    for (const char *const *folder = WORDS(GIVEN_FOLDER, EXPECTED_FOLDER, WRITTEN_FOLDER); *folder;
         folder++)
        give(call, *folder, "", (struct blob){0});
    for (size_t i = 0; i < setup->given_count; i++)
        give(call, GIVEN_FOLDER, setup->given[i].name, setup->given[i].bytes);
    give_expected(call, setup, EXPECTED_FOLDER);
}

// A file that was given, and is not expected to change, counts as written only if it did.
static bool is_untouched(const struct case_setup *setup, const char *name, struct blob bytes) {
    for (size_t i = 0; i < setup->expected_count; i++)
        if (setup->expected[i].channel == CHANNEL_WRITTEN_FILE &&
            equal(setup->expected[i].name, name))
            return false;
    for (size_t i = 0; i < setup->given_count; i++)
        if (equal(setup->given[i].name, name))
            return blobs_equal(setup->given[i].bytes, bytes);
    return false;
}

// Gives the plain files below one folder of the solution's, whose name is empty or ends in a slash.
static bool give_written(struct invocation *call, const struct case_setup *setup,
                         const struct workdir *workdir, const char *folder, struct error *error) {
    AUTO_FREE char *place = xformat("%s/%s", workdir->path, folder);
    // A tree of processes can close its folders, and nest them deeper than any path can reach.
    if (strlen(folder) > PATH_MAX / 2)
        return true;
    chmod(place, S_IRWXU);
    AUTO_STRINGS struct strings names = {0};
    if (!list_folder(place, &names))
        return fail_errno(error, ERROR_HOST, "cannot read %s", place);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = xformat("%s%s", place, names.items[i]);
        struct stat status;
        bool is_inner = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        AUTO_FREE char *name = xformat("%s%s%s", folder, names.items[i], is_inner ? "/" : "");
        AUTO_CLOSE int file = -1;
        if (!(is_inner ? give_written(call, setup, workdir, name, error)
                       : workdir_open(workdir, name, &file, error)))
            return false;
        if (file < 0 || is_untouched(setup, name, blob_of_file(file)))
            continue;
        struct buffer *bytes = PUSH(call->written, call->written_count);
        if (!store_read(blob_of_file(file), bytes, error))
            return false;
        give(call, WRITTEN_FOLDER, name, blob_of_buffer(bytes));
    }
    return true;
}

static void invoke(const struct checker_program *checker, const struct testcase *testcase,
                   struct blob output, struct invocation *call) {
    bool is_testlib = checker->protocol == PROTOCOL_TESTLIB;
    *call = (struct invocation){.request = {.input = is_testlib ? (struct blob){0} : output,
                                            .arguments = &call->arguments,
                                            .has_folder = true,
                                            .limits = checker->limits}};
    give(call, "", INPUT_FILE, testcase->input);
    give(call, "", ANSWER_FILE, testcase->answer);
    if (is_testlib)
        give(call, "", OUTPUT_FILE, output);
    if (testcase->setup.has_folder)
        give_setup(call, &testcase->setup);
    strings_add_words(&call->arguments, is_testlib
                                            ? WORDS(INPUT_FILE, OUTPUT_FILE, ANSWER_FILE)
                                            : WORDS(INPUT_FILE, ANSWER_FILE, FEEDBACK_FOLDER));
    if (testcase->setup.check)
        strings_add_all(&call->arguments, &testcase->setup.check->flags);
}

bool checker_run(const struct checker_program *checker, const struct testcase *testcase,
                 struct blob output, const struct workdir *workdir, struct run *run,
                 struct error *error) {
    AUTO(invocation_free) struct invocation call;
    invoke(checker, testcase, output, &call);
    if (!workdir)
        give_expected(&call, &testcase->setup, WRITTEN_FOLDER);
    else if (workdir->path && !give_written(&call, &testcase->setup, workdir, "", error))
        return false;
    return run_program(&checker->program, &call.request, run, error);
}

bool interactor_run(const struct checker_program *interactor, const struct testcase *testcase,
                    const struct program *solution, const struct run_request *request,
                    struct run *run, struct error *error) {
    AUTO(invocation_free) struct invocation call;
    invoke(interactor, testcase, (struct blob){0}, &call);
    call.request.limits.output_bytes = INTERACTOR_OUTPUT_BYTES;
    const struct partner partner = {.program = &interactor->program,
                                    .request = &call.request,
                                    .accepting_statuses = accepting_statuses(interactor->protocol)};
    return run_with_interactor(solution, request, &partner, run, error);
}
