#include "run/run.h"

#include <unistd.h>

#include "base/files.h"
#include "runtime/wire.h"

#define KEPT_ERRORS (32 * KIB)
#define KEPT_TRANSCRIPT (256 * KIB)
// The most that the driver and the C library add to the student's own static data.
#define RUNTIME_BYTES (16 * MIB)
// A system call also empties caches, which slows the program's own code after it.
#define KERNEL_TIME_FACTOR 1.25

void run_free(struct run *run) {
    if (run->interaction)
        run_free(&run->interaction->interactor);
    free(run->interaction);
    for (size_t i = 0; i < run->file_count; i++)
        close(run->files[i]);
    free(run->files);
    workdir_remove(&run->workdir);
    buffer_free(&run->errors);
    buffer_free(&run->first_errors);
    *run = (struct run){0};
}

// The program gets a copy of its input, since the file that holds it may hold the answers too.
static bool open_streams(struct job *job, struct blob input, struct error *error) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        job->streams[stream] = memory_file(NULL, 0, error);
        if (job->streams[stream] < 0)
            return false;
    }
    int file = job->streams[STREAM_INPUT];
    if (!blob_write(input, file) || lseek(file, 0, SEEK_SET) != 0)
        return fail_errno(error, ERROR_HOST, "cannot copy a case's input");
    return true;
}

// Takes the descriptor.
static struct blob keep_file(struct run *run, int *file) {
    struct blob bytes = blob_of_file(*file);
    *PUSH(run->files, run->file_count) = *file;
    *file = -1;
    return bytes;
}

bool run_open_file(struct run *run, const char *name, struct blob *bytes, bool *exists,
                   struct error *error) {
    int file;
    if (!workdir_open(&run->workdir, name, &file, error))
        return false;
    *exists = file >= 0;
    *bytes = *exists ? keep_file(run, &file) : (struct blob){0};
    return true;
}

bool run_open_errors(struct run *run, const char *name, struct blob *bytes, bool *exists,
                     struct error *error) {
    (void)name, (void)error;
    *bytes = run->whole_errors;
    *exists = true;
    return true;
}

// Such a program would die while loading, with nothing to show why.
static bool is_too_large_to_load(const struct program *program, const struct limits *limits) {
    return program->file < 0 || program->static_bytes + RUNTIME_BYTES + limits->stack_bytes >
                                    address_space_bytes(limits);
}

// A job, and what it points to.
struct launch {
    struct job job;
    struct strings arguments, environment;
    struct named_blob *files; // for its working folder
    size_t file_count;
    struct tree tree;
    struct script_launch script;
    int left_folder; // what the tree hands back
};
#define AUTO_LAUNCH AUTO(launch_free)
#define NO_LAUNCH                                                                                  \
    ((struct launch){.job.streams = {-1, -1, -1, -1}, .script.shell = -1, .left_folder = -1})

static void launch_free(struct launch *launch) {
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_indirect(&launch->job.streams[stream]);
    strings_free(&launch->arguments);
    strings_free(&launch->environment);
    free(launch->files);
    script_launch_free(&launch->script);
    close_indirect(&launch->left_folder);
}

// Of two files with one name, the first is given.
static void give_files(struct launch *launch, const struct named_blob files[], size_t count) {
    size_t earlier = launch->file_count;
    for (size_t i = 0; i < count; i++) {
        bool is_replaced = false;
        for (size_t j = 0; j < earlier; j++)
            is_replaced |= equal(launch->files[j].name, files[i].name);
        if (!is_replaced)
            *PUSH(launch->files, launch->file_count) = files[i];
    }
}

// A file of the case's replaces one of the program's own that has its name.
static void fill_folder(const struct program *program, const struct run_request *request,
                        struct launch *launch) {
    give_files(launch, request->given, request->given_count);
    give_files(launch, program->data.items, program->data.count);
    launch->job.limits.folder_files = MAX_FOLDER_FILES;
    launch->job.limits.folder_bytes = launch->job.limits.output_bytes;
}

static bool make_folder(const struct program *program, const struct run_request *request,
                        struct launch *launch, struct run *run, struct error *error) {
    fill_folder(program, request, launch);
    if (!workdir_make(launch->files, launch->file_count, &run->workdir, error))
        return false;
    launch->job.folder = run->workdir.path;
    launch->job.limits = workdir_limits(&run->workdir, launch->job.limits);
    return true;
}

// An interpreter is started by its path. Any other program is a file in the tree's folder.
static bool plant_tree(const struct program *program, const struct run_request *request,
                       struct launch *launch, struct error *error) {
    char **command = &launch->arguments.items[0];
    if (**command != '/') {
        const char *name =
            request->script ? request->script->program : path_name(program->arguments.items[0]);
        free(*command);
        *command = xformat("./%s", name);
        const struct named_blob file = {name, blob_of_file(program->file), .is_executable = true};
        give_files(launch, &file, 1);
        launch->tree.program = name;
    }
    if (request->script) {
        if (!script_prepare(request->script, &launch->arguments, &launch->script, error))
            return false;
        give_files(launch, launch->script.files, launch->script.file_count);
        launch->job.limits.wall_ms += request->script->sleep_ms;
    }
    fill_folder(program, request, launch);
    launch->tree.files = launch->files;
    launch->tree.file_count = launch->file_count;
    launch->tree.folder = &launch->left_folder;
    launch->job.tree = &launch->tree;
    return true;
}

static bool collect(struct launch *launch, struct run *run, struct error *error) {
    struct job *job = &launch->job;
    if (launch->left_folder >= 0)
        workdir_adopt(&run->workdir, launch->left_folder);
    launch->left_folder = -1;
    run->output = keep_file(run, &job->streams[STREAM_OUTPUT]);
    run->answers = keep_file(run, &job->streams[STREAM_ANSWERS]);
    struct blob errors = blob_of_file(job->streams[STREAM_ERRORS]);
    if (!blob_read(blob_from(errors, MAX(errors.length - KEPT_ERRORS, 0)), &run->errors) ||
        !blob_read(blob_part(errors, 0, KEPT_DEBUG), &run->first_errors))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    if (job->errors_limit_is_fatal)
        run->whole_errors = keep_file(run, &job->streams[STREAM_ERRORS]);
    return true;
}

static bool prepare(const struct program *program, const struct run_request *request,
                    struct blob input, struct launch *launch, struct run *run,
                    struct error *error) {
    strings_add_all(&launch->arguments, &program->arguments);
    if (request->arguments)
        strings_add_all(&launch->arguments, request->arguments);
    if (request->environment)
        strings_add_all(&launch->environment, request->environment);
    strings_add_all(&launch->environment, &program->environment);
    if (has_console(&request->console))
        strings_add_words(&launch->environment,
                          WORDS(WIRE_TERMINAL_VARIABLE "=1", "PYTHONUNBUFFERED=1"));
    run->shares_errors = program->sanitized;
    launch->job = (struct job){.profile = program->profile,
                               .executable = program->file,
                               .arguments = &launch->arguments,
                               .environment = &launch->environment,
                               .readable = &program->readable,
                               .streams = {-1, -1, -1, -1},
                               .limits = request->limits,
                               .output_limit_is_fatal = program->form == FORM_PROGRAM,
                               .errors_limit_is_fatal = request->judges_errors,
                               .stop = request->stop};
    bool is_tree = needs_tree(program->profile.may);
    if (is_tree && !plant_tree(program, request, launch, error))
        return false;
    if (!is_tree && request->has_folder && !make_folder(program, request, launch, run, error))
        return false;
    return open_streams(&launch->job, input, error);
}

static bool keep_text(struct run *run, const struct buffer *text, struct blob *kept,
                      struct error *error) {
    int file = memory_file(text->data, text->length, error);
    if (file < 0)
        return false;
    *kept = keep_file(run, &file);
    return true;
}

void run_take_view(struct run *run, size_t index) {
    run->output = run->views[index].output;
    run->whole_errors = run->views[index].errors;
    run->echoes = run->views[index].echoes;
}

// `screens` has that of each view that the run has kept, and room for this one.
static bool keep_view(const struct run_request *request, const struct session *session,
                      enum view view, struct screen screens[], struct run *run,
                      struct error *error) {
    struct screen *screen = &screens[run->view_count];
    screen_free(screen);
    if (!console_output(&request->console, session, view, screen))
        return fail_errno(error, ERROR_HOST, "cannot read a case's answer");
    if (!request->judges_errors)
        buffer_free(&screen->errors);
    for (size_t i = 0; i < run->view_count; i++)
        if (screens_are_equal(screen, &screens[i])) {
            run->views[i].set |= VIEW_BIT(view);
            return true;
        }
    struct run_view *kept = &run->views[run->view_count++];
    kept->set = VIEW_BIT(view);
    return keep_text(run, &screen->text, &kept->output, error) &&
           (!screen->echoes.length || keep_text(run, &screen->echoes, &kept->echoes, error)) &&
           (!request->judges_errors || keep_text(run, &screen->errors, &kept->errors, error));
}

static bool keep_views(const struct run_request *request, const struct session *session,
                       struct run *run, struct error *error) {
    struct screen screens[VIEW_COUNT] = {0};
    bool kept = true;
    for (enum view view = VIEW_LIKELY; kept && view < VIEW_COUNT; view++)
        kept = keep_view(request, session, view, screens, run, error);
    run->prompt_hid_answer = screens[0].hid_answer;
    run_take_view(run, 0);
    for (size_t i = 0; i < COUNT(screens); i++)
        screen_free(&screens[i]);
    return kept;
}

// Puts what is to be judged in the place of what the program printed.
static bool replay(const struct run_request *request, const struct job *job,
                   struct session *session, struct run *run, struct error *error) {
    struct blob errors =
        request->judges_errors ? run->whole_errors : blob_of_file(job->streams[STREAM_ERRORS]);
    if (!blob_read(run->output, &session->output) || !blob_read(errors, &session->errors) ||
        !blob_read(blob_of_file(job->typing->asks), &session->asks))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    if (!keep_views(request, session, run, error))
        return false;
    AUTO_BUFFER struct buffer dialogue = {0};
    run->outran_input = !outcome_is_success(&run->outcome) && console_until_end(session, &dialogue);
    return !run->outran_input || keep_text(run, &dialogue, &run->dialogue, error);
}

// The calls that a terminal adds are the judge's doing, so their time is not the program's.
static void refund_time(struct outcome *outcome, int cost_ms, const struct limits *limits) {
    double refund_ms = MIN(cost_ms, KERNEL_TIME_FACTOR * outcome->kernel_ms);
    refund_ms = MIN(refund_ms, outcome->cpu_ms);
    outcome->cpu_ms -= refund_ms;
    outcome->wall_ms -= refund_ms;
    bool has_ended = outcome->ending == ENDED_EXIT || outcome->ending == ENDED_SIGNAL;
    if (has_ended && outcome->cpu_ms > limits->cpu_ms)
        outcome->ending = ENDED_CPU_LIMIT;
}

static bool run_on_console(const struct program *program, const struct run_request *request,
                           struct run *run, struct error *error) {
    AUTO_SESSION struct session session = {0};
    struct buffer *input = &session.input;
    if (!blob_read(request->input, input))
        return fail_errno(error, ERROR_HOST, "cannot copy a case's input");
    // Whoever typed the last line pressed Enter.
    if (request->console.echoes && input->length && input->data[input->length - 1] != '\n')
        buffer_add(input, "\n");
    AUTO_CLOSE int lines = memory_file(input->data, input->length, error);
    AUTO_CLOSE int asks = lines < 0 ? -1 : memory_file(NULL, 0, error);
    AUTO_LAUNCH struct launch launch = NO_LAUNCH;
    if (asks < 0 || !prepare(program, request, (struct blob){0}, &launch, run, error))
        return false;
    const struct typing typing = {.lines = lines, .asks = asks};
    int cost_ms = console_cost_ms(&request->console, input);
    launch.job.typing = &typing;
    launch.job.limits.cpu_ms += cost_ms;
    launch.job.limits.wall_ms += cost_ms;
    if (!sandbox_run(&launch.job, &run->outcome, error) || !collect(&launch, run, error))
        return false;
    refund_time(&run->outcome, cost_ms, &request->limits);
    return replay(request, &launch.job, &session, run, error);
}

bool run_program(const struct program *program, const struct run_request *request, struct run *run,
                 struct error *error) {
    *run = (struct run){0};
    if (is_too_large_to_load(program, &request->limits)) {
        run->outcome.ending = ENDED_MEMORY_LIMIT;
        return true;
    }
    if (has_console(&request->console))
        return run_on_console(program, request, run, error);
    AUTO_LAUNCH struct launch launch = NO_LAUNCH;
    if (!prepare(program, request, request->input, &launch, run, error))
        return false;
    if (!sandbox_run(&launch.job, &run->outcome, error) || !collect(&launch, run, error))
        return false;
    if (!request->script)
        return true;
    run->is_script = true;
    run->sleep_ms = request->script->sleep_ms;
    // The sandbox cannot tell an interpreted program's processes from the script's.
    if (!launch.tree.program)
        run->outcome.left_behind = 0;
    return script_check_start(request->script, &launch.script, &run->errors, error);
}

bool run_preparation(struct allowances may, const struct run_request *request, struct run *run,
                     struct error *error) {
    struct script script = *request->script;
    script.run = script.post = NULL;
    struct run_request alone = *request;
    alone.script = &script;
    AUTO_STRINGS struct strings nothing = {0};
    strings_add(&nothing, "/bin/true");
    const struct program program = {.form = FORM_PROGRAM, .profile.may = may, .arguments = nothing};
    if (!run_program(&program, &alone, run, error))
        return false;
    if (outcome_is_success(&run->outcome))
        return true;
    AUTO_FREE char *ending = describe_ending(run, &request->limits, true);
    return fail(error, ERROR_INPUT, "the .pre script of %s failed: %s", script.path, ending);
}

bool run_with_interactor(const struct program *program, const struct run_request *request,
                         const struct partner *interactor, struct run *run, struct error *error) {
    if (is_too_large_to_load(program, &request->limits))
        return run_program(program, request, run, error);
    *run = (struct run){.interaction = xcalloc(1, sizeof *run->interaction)};
    struct interaction *interaction = run->interaction;
    struct run *other_run = &interaction->interactor;
    AUTO_LAUNCH struct launch own = NO_LAUNCH, other = NO_LAUNCH;
    AUTO_CLOSE int transcript = memory_file(NULL, 0, error);
    if (transcript < 0 || !prepare(program, request, (struct blob){0}, &own, run, error))
        return false;
    if (!prepare(interactor->program, interactor->request, (struct blob){0}, &other, other_run,
                 error))
        return false;
    const struct pair pair = {.solution = own.job,
                              .interactor = other.job,
                              .accepting_statuses = interactor->accepting_statuses,
                              .transcript = transcript,
                              .transcript_bytes = KEPT_TRANSCRIPT};
    struct pair_outcome outcome;
    if (!sandbox_run_pair(&pair, &outcome, error))
        return false;
    run->outcome = outcome.solution;
    other_run->outcome = outcome.interactor;
    interaction->transcript = keep_file(run, &transcript);
    interaction->interactor_ended_first = outcome.interactor_ended_first;
    interaction->deadlocked = outcome.deadlocked;
    interaction->transcript_is_cut = outcome.transcript_is_cut;
    return collect(&own, run, error) && collect(&other, other_run, error);
}
