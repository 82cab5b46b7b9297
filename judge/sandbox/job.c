// The judge's side of the sandbox: turns jobs into requests, and replies into outcomes.
#include <errno.h>
#include <sys/socket.h>

#include "sandbox/internal.h"
#include "sandbox/policy.h"

static int abi;
static int deny_all = -1; // the ruleset of every program that opens nothing

bool sandbox_start(int jobs, bool weak, struct error *error) {
    abi = landlock_abi();
    if (abi)
        deny_all = landlock_ruleset(abi, &(struct job){0}, error);
    if (deny_all < 0) {
        abi = 0;
        if (!weak)
            return fail(error, ERROR_MISSING,
                        "Landlock is not available (%s), so the compiler cannot be confined; run "
                        "`judge doctor`, or pass --weak-sandbox to go on without it",
                        strerror(errno));
    }
    return pool_start(jobs, error);
}

void sandbox_stop(void) {
    pool_stop();
}

int sandbox_landlock_abi(void) {
    return abi;
}

static const char *const *words_of(const struct strings *list) {
    static const struct strings empty;
    return strings_words(list ? list : &empty);
}

static bool add_lists(const struct job *job, const struct tree_paths *paths,
                      struct request *request) {
    const struct strings *readable = job->profile.reads_files ? job->readable : NULL;
    const char *const *lists[LIST_COUNT] = {
        [LIST_FOLDER] = WORDS(job->folder),
        [LIST_ARGUMENTS] = words_of(job->arguments),
        [LIST_ENVIRONMENT] = words_of(job->environment),
        [LIST_READABLE] = words_of(job->tree ? &paths->mounted : readable),
        [LIST_COPIED] = words_of(&paths->copied),
        [LIST_SECRETS] = words_of(&paths->secrets),
        [LIST_PROGRAM] = WORDS(job->tree ? job->tree->program : NULL),
    };
    for (enum list list = 0; list < LIST_COUNT; list++)
        if (!request_add_list(request, list, lists[list]))
            return false;
    return true;
}

// The descriptors that were made for one request.
struct extras {
    int ruleset, files, folder_sockets[2];
};
#define AUTO_EXTRAS AUTO(extras_close)
#define NO_EXTRAS ((struct extras){-1, -1, {-1, -1}})

static void extras_close(struct extras *extras) {
    close_indirect(&extras->ruleset);
    close_indirect(&extras->files);
    close_indirect(&extras->folder_sockets[0]);
    close_indirect(&extras->folder_sockets[1]);
}

static bool add_tree(const struct job *job, const struct tree_paths *paths, struct request *request,
                     struct extras *extras, struct error *error) {
    if (!job->tree || !needs_tree(job->profile.may) || job->typing || job->folder ||
        job->profile.is_unconfined)
        return fail(error, ERROR_HOST, "this run cannot be made with processes or loopback");
    if (job->tree->folder &&
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, extras->folder_sockets) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make a socket for the sandbox");
    extras->files = tree_pack(job->tree, paths, error);
    request->descriptors[SLOT_FILES] = extras->files;
    request->descriptors[SLOT_FOLDER] = extras->folder_sockets[1];
    return extras->files >= 0;
}

static bool take_folder(const struct job *job, const struct extras *extras, struct error *error) {
    if (!job->tree || !job->tree->folder)
        return true;
    *job->tree->folder = receive_descriptor(extras->folder_sockets[0]);
    return *job->tree->folder >= 0 || fail(error, ERROR_HOST, "cannot keep a working folder");
}

// Sets `own_ruleset` if the job needs one of its own.
static bool choose_ruleset(const struct job *job, struct request *request, int *own_ruleset,
                           struct error *error) {
    bool opens_files = request_traits(request) & READS;
    if (!abi && opens_files && !job->profile.is_tool)
        return fail(error, ERROR_MISSING,
                    "a program that may open files cannot be confined without Landlock, which "
                    "this host lacks");
    if (!abi || job->profile.is_unconfined)
        return true;
    if (opens_files)
        *own_ruleset = landlock_ruleset(abi, job, error);
    request->descriptors[SLOT_RULESET] = opens_files ? *own_ruleset : deny_all;
    return request->descriptors[SLOT_RULESET] >= 0;
}

static bool fill_request(const struct job *job, struct request *request, struct extras *extras,
                         struct error *error) {
    memset(request, 0, offsetof(struct request, text));
    request->profile = job->profile;
    request->limits = job->limits;
    request->output_limit_is_fatal = job->output_limit_is_fatal;
    request->errors_limit_is_fatal = job->errors_limit_is_fatal;
    memcpy(request->descriptors, job->streams, sizeof job->streams);
    bool has_path = job->tree || job->arguments->items[0][0] == '/';
    request->descriptors[SLOT_EXECUTABLE] = has_path ? -1 : job->executable;
    request->descriptors[SLOT_RULESET] = -1;
    request->descriptors[SLOT_FILES] = request->descriptors[SLOT_FOLDER] = -1;
    request->descriptors[SLOT_TRANSCRIPT] = job->typing ? job->typing->asks : -1;
    request->descriptors[SLOT_LINES] = job->typing ? job->typing->lines : -1;
    AUTO_TREE_PATHS struct tree_paths paths =
        job->tree ? tree_paths_of(job) : (struct tree_paths){0};
    if (!add_lists(job, &paths, request))
        return fail(error, ERROR_HOST, "a command is too long for the sandbox");
    if (job->tree || needs_tree(job->profile.may))
        return add_tree(job, &paths, request, extras, error);
    return choose_ruleset(job, request, &extras->ruleset, error);
}

bool sandbox_run(const struct job *job, struct outcome *outcome, struct error *error) {
    struct request request;
    AUTO_EXTRAS struct extras extras = NO_EXTRAS;
    if (!fill_request(job, &request, &extras, error))
        return false;
    struct reply reply;
    if (!pool_run(&request, job->stop, &reply, error))
        return false;
    *outcome = unpack_outcome(&reply.programs[SOLUTION]);
    return take_folder(job, &extras, error);
}

bool sandbox_run_pair(const struct pair *pair, struct pair_outcome *outcome, struct error *error) {
    struct request requests[MAX_PROGRAMS];
    AUTO_EXTRAS struct extras own = NO_EXTRAS, other = NO_EXTRAS;
    if (pair->solution.tree && pair->interactor.tree)
        return fail(error, ERROR_HOST, "only one of a pair can be a tree of processes");
    if (!fill_request(&pair->solution, &requests[SOLUTION], &own, error))
        return false;
    if (!fill_request(&pair->interactor, &requests[INTERACTOR], &other, error))
        return false;
    for (int side = 0; side < MAX_PROGRAMS; side++) {
        requests[side].descriptors[STREAM_INPUT] = -1;
        requests[side].output_limit_is_fatal = true;
    }
    requests[SOLUTION].has_interactor = true;
    requests[SOLUTION].accepting_statuses = pair->accepting_statuses;
    requests[SOLUTION].transcript_bytes = pair->transcript_bytes;
    if (pair->transcript_bytes)
        requests[SOLUTION].descriptors[SLOT_TRANSCRIPT] = pair->transcript;
    struct reply reply;
    if (!pool_run(requests, pair->solution.stop, &reply, error))
        return false;
    *outcome = (struct pair_outcome){.solution = unpack_outcome(&reply.programs[SOLUTION]),
                                     .interactor = unpack_outcome(&reply.programs[INTERACTOR]),
                                     .interactor_ended_first = reply.interactor_ended_first,
                                     .deadlocked = reply.deadlocked,
                                     .transcript_is_cut = reply.transcript_is_cut};
    return take_folder(&pair->solution, &own, error) &&
           take_folder(&pair->interactor, &other, error);
}
