// Starts another judge, and reads its answer.
#include "serve/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parallel.h"

#define MAX_ANSWER_BYTES (32 * MIB)
#define MAX_COMPLAINT_BYTES (4 * KIB)
#define GRACE_MS 2000

bool is_stopped_within(int stop, int milliseconds) {
    return poll(&(struct pollfd){.fd = stop, .events = POLLIN}, 1, milliseconds) > 0;
}

// The server has threads, so only system calls are safe here. SIGTERM lets a judge remove its
// files, and a session of its own keeps Ctrl-C from looking like a failure of the run.
static _Noreturn void become_judge(char *const arguments[], const int streams[3], pid_t server) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    bool ready = setsid() >= 0 && prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == server;
    for (int stream = 0; ready && stream <= STDERR_FILENO; stream++)
        ready = dup2(streams[stream], stream) == stream;
    closefrom(STDERR_FILENO + 1);
    if (ready)
        execv("/proc/self/exe", arguments);
    _exit(STATUS_JUDGE_FAILED);
}

// Reads until the child closes its end.
static bool read_answer(const struct errand *errand, int output, struct buffer *answer,
                        struct error *error) {
    double deadline = now_ms() + 1000.0 * errand->seconds;
    for (;;) {
        struct pollfd events[] = {{.fd = output, .events = POLLIN},
                                  {.fd = errand->stop, .events = POLLIN}};
        int wait_ms = errand->seconds ? (int)MAX(0, deadline - now_ms()) : -1;
        int ready = poll(events, COUNT(events), wait_ms);
        if (ready < 0 && errno == EINTR)
            continue;
        if (ready == 0)
            return fail(error, ERROR_HOST, "it was not judged within %d seconds", errand->seconds);
        if (events[1].revents)
            return fail(error, ERROR_HOST, "the server is stopping");
        char bytes[16 * KIB];
        ssize_t length = ready < 0 ? -1 : read(output, bytes, sizeof bytes);
        if (length <= 0)
            return length == 0 || fail_errno(error, ERROR_HOST, "cannot read the judge's answer");
        buffer_add_bytes(answer, bytes, length);
        if (answer->length > MAX_ANSWER_BYTES)
            return fail(error, ERROR_HOST, "the judge's answer is too large");
    }
}

static void end_child(pid_t child, int output) {
    kill(child, SIGTERM);
    poll(&(struct pollfd){.fd = output}, 1, GRACE_MS); // With no events, it waits for the hang-up.
    kill(child, SIGKILL);
}

// The judge's own complaint is its last line.
static void fail_as_child(int status, int complaints, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    AUTO_STRINGS struct strings lines = {0};
    read_range(complaints, MAX(0, file_size(complaints) - MAX_COMPLAINT_BYTES), MAX_COMPLAINT_BYTES,
               &text);
    strings_split(&lines, buffer_string(&text), "\n");
    const char *line = lines.count ? lines.items[lines.count - 1] : "the judge gave no answer";
    if (WIFSIGNALED(status))
        fail(error, ERROR_HOST, "the judge was ended by signal %d", WTERMSIG(status));
    else
        fail(error, WEXITSTATUS(status) == STATUS_BAD_INPUT ? ERROR_INPUT : ERROR_HOST, "%s",
             line + (starts_with(line, "judge: ") ? strlen("judge: ") : 0));
}

json_t *child_run(const struct errand *errand, struct error *error) {
    AUTO_STRINGS struct strings arguments = {0};
    strings_add(&arguments, "judge");
    strings_add_all(&arguments, errand->arguments);
    AUTO_BUFFER struct buffer terms = {0}, answer = {0};
    buffer_add_json(&terms, errand->terms);
    AUTO_CLOSE int input = memory_file(terms.data, terms.length, error);
    AUTO_CLOSE int complaints = memory_file(NULL, 0, error);
    int ends[2];
    if (input < 0 || complaints < 0 ||
        (pipe2(ends, O_CLOEXEC) != 0 && !fail_errno(error, ERROR_HOST, "cannot make a pipe")))
        return NULL;
    AUTO_CLOSE int output = ends[0];
    pid_t server = getpid(), child = fork();
    if (child == 0)
        become_judge(arguments.items, (const int[]){input, ends[1], complaints}, server);
    if (child < 0)
        fail_errno(error, ERROR_HOST, "cannot start the judge");
    close(ends[1]);
    if (child < 0)
        return NULL;
    bool is_whole = read_answer(errand, output, &answer, error);
    if (!is_whole)
        end_child(child, output);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!is_whole)
        return NULL;
    json_t *json = status ? NULL : json_loadb(answer.data, answer.length, JSON_ALLOW_NUL, NULL);
    if (!json)
        fail_as_child(status, complaints, error);
    return json;
}
