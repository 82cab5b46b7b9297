#include "sandbox/referral.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

void keyboard_start(struct keyboard *keyboard, const struct request *request, int listener) {
    // From Linux 6.6, the two then take turns on one processor, which makes an ask much cheaper.
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    keyboard->typed = (struct blob){.file = request->descriptors[STREAM_INPUT]};
    keyboard->last = (struct ask){.line_bytes = -1};
    reader_start(&keyboard->lines, blob_of_file(request->descriptors[SLOT_LINES]), 0);
}

void keyboard_note_thread(struct keyboard *keyboard, const struct request *request) {
    if (!keyboard->has_threads)
        keyboard->printed_alone = file_size(request->descriptors[STREAM_OUTPUT]) +
                                  file_size(request->descriptors[STREAM_ERRORS]);
    keyboard->has_threads = true;
}

// The program may have copied its input's descriptor, or put a file of its own in that place.
static bool is_input(const struct watch *watch, const struct call *call) {
    int descriptor = (int)call->data->args[0];
    AUTO_FREE char *link = xformat("/proc/%d/fd/%d", call->thread, descriptor);
    struct stat status, input;
    if (stat(link, &status) != 0 || fstat(watch->keyboard.typed.file, &input) != 0)
        return descriptor == STREAM_INPUT;
    return status.st_dev == input.st_dev && status.st_ino == input.st_ino;
}

static bool type_line(struct keyboard *keyboard) {
    struct blob_reader *lines = &keyboard->lines;
    struct error unused;
    for (bool is_whole = false; !is_whole && reader_peek(lines) != EOF;) {
        const unsigned char *newline = memchr(lines->next, '\n', lines->end - lines->next);
        size_t length = (newline ? newline + 1 : lines->end) - lines->next;
        if (!store_append(&keyboard->typed, blob_of_bytes(lines->next, length), &unused))
            return false;
        lines->next += length;
        is_whole = newline;
    }
    return !lines->failed;
}

static bool answer_ask(struct keyboard *keyboard, const int descriptors[]) {
    int64_t typed_before = keyboard->typed.length;
    if (!type_line(keyboard))
        return false;
    struct ask ask = {.output_bytes = file_size(descriptors[STREAM_OUTPUT]),
                      .error_bytes = file_size(descriptors[STREAM_ERRORS]),
                      .line_bytes = keyboard->typed.length - typed_before};
    const struct ask *last = &keyboard->last;
    if (!ask.line_bytes && !last->line_bytes && ask.output_bytes == last->output_bytes &&
        ask.error_bytes == last->error_bytes)
        return true;
    ask.is_among_threads =
        keyboard->has_threads && ask.output_bytes + ask.error_bytes > keyboard->printed_alone;
    keyboard->last = ask;
    return write_all(descriptors[SLOT_TRANSCRIPT], &ask, sizeof ask);
}

// The supervisor's descriptor shares its place in the file with the program's.
static off_t place_in_input(const struct keyboard *keyboard) {
    return lseek(keyboard->typed.file, 0, SEEK_CUR);
}

static bool is_used_up(const struct keyboard *keyboard) {
    return place_in_input(keyboard) >= keyboard->typed.length;
}

// Until another thread's read is done, it cannot be told whether the line is used up.
static bool is_being_read(const struct keyboard *keyboard, pid_t caller) {
    return keyboard->reader && keyboard->reader != caller &&
           keyboard->reader_place < keyboard->typed.length &&
           keyboard->reader_place == place_in_input(keyboard) && task_is_running(keyboard->reader);
}

struct reaction keyboard_read(struct watch *watch, const struct call *call) {
    struct keyboard *keyboard = &watch->keyboard;
    bool matters = watch->request->profile.may.threads || is_used_up(keyboard);
    if (!call->data->args[2] || !matters || !is_input(watch, call))
        return LET_THROUGH;
    if (is_being_read(keyboard, call->thread))
        return LATER;
    // The place is settled only now, since the other read may have ended a moment ago.
    keyboard->reader = call->thread;
    keyboard->reader_place = place_in_input(keyboard);
    if (keyboard->reader_place >= keyboard->typed.length &&
        !answer_ask(keyboard, watch->request->descriptors)) {
        keyboard->error_number = errno ? errno : EIO;
        watch_kill(watch, ENDED_CANCELLED);
    }
    return LET_THROUGH;
}

struct reaction keyboard_seek(const struct watch *watch, const struct call *call) {
    return is_input(watch, call) ? FAIL_WITH(ESPIPE) : LET_THROUGH;
}
