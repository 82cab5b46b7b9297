// confine [KEY=VALUE]... -- PROGRAM [ARGUMENT]... [--with [KEY=VALUE]... -- INTERACTOR
// [ARGUMENT]...] Runs a program, or a pair, straight in the sandbox, and prints how it ended as
// JSON.
//
//   profile=NAME  static, sanitized, reader or tool     read=PATH     a readable file or folder
//   folder=yes    a fresh working folder                give=NAME     copy that file into it
//   take=NAME     report that file of the folder's      env=A=B       a variable
//   cpu=MS wall=MS output=BYTES files=N bytes=N         limits
//   threads=N     allows that many; it must follow profile=
//   processes=N   a tree of that many; loopback=yes gives it a network; they follow profile=
//   program=NAME  the given file whose crash is noted   hide=PATH     a secret
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "run/workdir.h"

enum {
    MAX_GIFTS = 8,
    SHOWN_BYTES = 4096,
    TRANSCRIPT_BYTES = 200,
    ACCEPTING_STATUS = 42,
};

struct side {
    struct job job;
    struct strings arguments, environment, readable;
    struct named_blob gifts[MAX_GIFTS];
    size_t gift_count;
    bool has_folder;
    struct workdir workdir;
    const char *taken;
    struct tree tree;
    int tree_folder;
};

static struct error error;

static void require(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "confine: %s\n", error.message);
    scratch_remove_all();
    exit(STATUS_JUDGE_FAILED);
}

static struct profile profile_named(const char *name) {
    if (equal(name, "sanitized"))
        return PROFILE_SANITIZED;
    if (equal(name, "reader"))
        return PROFILE_READER;
    if (equal(name, "tool"))
        return PROFILE_TOOL;
    require(equal(name, "static") || fail(&error, ERROR_INPUT, "no profile is called %s", name));
    return PROFILE_STATIC;
}

static void set(struct side *side, const char *setting) {
    const char *value = strchrnul(setting, '=') + 1;
    struct limits *limits = &side->job.limits;
    if (starts_with(setting, "profile="))
        side->job.profile = profile_named(value);
    else if (starts_with(setting, "read="))
        strings_add(&side->readable, value);
    else if (starts_with(setting, "env="))
        strings_add(&side->environment, value);
    else if (starts_with(setting, "folder="))
        side->has_folder = equal(value, "yes");
    else if (starts_with(setting, "give=") && side->gift_count < MAX_GIFTS)
        side->gifts[side->gift_count++] =
            (struct named_blob){.name = value,
                                .is_executable = access(value, X_OK) == 0,
                                .bytes = blob_of_file(open(value, O_RDONLY | O_CLOEXEC))};
    else if (starts_with(setting, "take="))
        side->taken = value;
    else if (starts_with(setting, "threads="))
        side->job.profile.may.threads = (limits->processes = atoi(value)) > 0;
    else if (starts_with(setting, "processes="))
        side->job.profile.may.threads = side->job.profile.may.processes =
            (limits->processes = atoi(value)) > 0;
    else if (starts_with(setting, "loopback="))
        side->job.profile.may.loopback = equal(value, "yes");
    else if (starts_with(setting, "program="))
        side->tree.program = value;
    else if (starts_with(setting, "hide="))
        sandbox_hide(value);
    else if (starts_with(setting, "cpu="))
        limits->cpu_ms = atoi(value);
    else if (starts_with(setting, "wall="))
        limits->wall_ms = atoi(value);
    else if (starts_with(setting, "output="))
        limits->output_bytes = atoi(value);
    else if (starts_with(setting, "files="))
        limits->folder_files = atoi(value);
    else if (starts_with(setting, "bytes="))
        limits->folder_bytes = atoi(value);
    else
        require(fail(&error, ERROR_INPUT, "cannot set %s", setting));
}

// Returns the words after --with, or NULL.
static char **read_side(char **words, struct side *side) {
    struct job *job = &side->job;
    *job = (struct job){.arguments = &side->arguments,
                        .environment = &side->environment,
                        .readable = &side->readable,
                        .limits = {.cpu_ms = 5000,
                                   .wall_ms = 10000,
                                   .memory_bytes = 64 * MIB,
                                   .stack_bytes = 8 * MIB,
                                   .output_bytes = MIB,
                                   .folder_bytes = MIB,
                                   .folder_files = 10,
                                   .processes = 1},
                        .output_limit_is_fatal = true};
    for (; *words && !equal(*words, "--"); words++)
        set(side, *words);
    require((words[0] && words[1]) || fail(&error, ERROR_INPUT, "no program is named"));
    for (words++; *words && !equal(*words, "--with"); words++)
        strings_add(&side->arguments, *words);

    if (needs_tree(job->profile.may)) {
        side->tree.files = side->gifts;
        side->tree.file_count = side->gift_count;
        side->tree.folder = &side->tree_folder;
        job->tree = &side->tree;
    }
    // As in the judge, a program of our own runs from memory.
    if (!job->tree && side->arguments.items[0][0] != '/') {
        AUTO_BUFFER struct buffer image = {0};
        require(read_file(side->arguments.items[0], 64 * MIB, &image, &error));
        job->executable = memory_file(image.data, image.length, &error);
    }
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        job->streams[stream] = memory_file(NULL, 0, &error);
    if (side->has_folder) {
        require(workdir_make(side->gifts, side->gift_count, &side->workdir, &error));
        job->folder = side->workdir.folder->path;
        job->limits = workdir_limits(&side->workdir, job->limits);
    }
    return *words ? words + 1 : NULL;
}

static json_t *start_of(int file) {
    if (file < 0)
        return json_null();
    AUTO_BUFFER struct buffer text = {0};
    read_range(file, 0, SHOWN_BYTES, &text);
    return string_to_json(buffer_string(&text));
}

static json_t *describe(struct side *side, const struct outcome *outcome) {
    static const char *const endings[] = {
        [ENDED_EXIT] = "exit",
        [ENDED_SIGNAL] = "signal",
        [ENDED_FORBIDDEN_CALL] = "call",
        [ENDED_CPU_LIMIT] = "cpu",
        [ENDED_WALL_LIMIT] = "wall",
        [ENDED_MEMORY_LIMIT] = "memory",
        [ENDED_OUTPUT_LIMIT] = "output",
        [ENDED_FOLDER_LIMIT] = "folder",
        [ENDED_PROCESS_LIMIT] = "processes",
        [ENDED_DEADLOCK] = "deadlock",
        [ENDED_CANCELLED] = "cancelled",
    };
    AUTO_CLOSE int taken = -1;
    if (side->taken && side->job.tree)
        taken = openat(side->tree_folder, side->taken, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    else if (side->taken)
        require(workdir_open(&side->workdir, side->taken, &taken, &error));
    workdir_remove(&side->workdir);
    return json_pack(
        "{ss si si si sf sI ss ss so so so}", "ending", endings[outcome->ending], "code",
        outcome->code, "crash", outcome->crash_signal, "left", outcome->left_behind, "cpu_ms",
        outcome->cpu_ms, "peak_kib", (json_int_t)outcome->peak_kib, "call", outcome->call, "denied",
        outcome->denied, "output", start_of(side->job.streams[STREAM_OUTPUT]), "errors",
        start_of(side->job.streams[STREAM_ERRORS]), "taken", start_of(taken));
}

static json_t *run_pair(struct side *solution, struct side *interactor) {
    const struct pair pair = {.solution = solution->job,
                              .interactor = interactor->job,
                              .accepting_statuses = STATUS_BIT(ACCEPTING_STATUS),
                              .transcript = memory_file(NULL, 0, &error),
                              .transcript_bytes = TRANSCRIPT_BYTES};
    struct pair_outcome outcome;
    require(sandbox_run_pair(&pair, &outcome, &error));
    return json_pack("{so so sb sb sb so}", "solution", describe(solution, &outcome.solution),
                     "interactor", describe(interactor, &outcome.interactor), "interactor_first",
                     outcome.interactor_ended_first, "deadlocked", outcome.deadlocked, "cut",
                     outcome.transcript_is_cut, "transcript", start_of(pair.transcript));
}

int main(int count, char **words) {
    static struct side solution, interactor;
    require(count > 1 || fail(&error, ERROR_INPUT, "no program is named"));
    require(sandbox_start(1, true, &error));
    json_auto_t *report = NULL;
    char **rest = read_side(words + 1, &solution);
    if (rest) {
        read_side(rest, &interactor);
        report = run_pair(&solution, &interactor);
    } else {
        struct outcome outcome;
        require(sandbox_run(&solution.job, &outcome, &error));
        report = describe(&solution, &outcome);
    }
    sandbox_stop();
    return json_dumpf(report, stdout, 0) != 0;
}
