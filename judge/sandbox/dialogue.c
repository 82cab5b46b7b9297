#include "sandbox/dialogue.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"

enum {
    READ_END,
    WRITE_END,
};

enum {
    BLOCK_BYTES = 64 * KIB
};

// Only the supervisor's end is non-blocking.
static bool open_pipe(int ends[2], int own_end) {
    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[own_end], F_SETFL, O_NONBLOCK) == 0;
}

bool dialogue_open(struct dialogue *dialogue, const struct request requests[MAX_PROGRAMS],
                   struct error *error) {
    *dialogue = (struct dialogue){.transcript = requests[SOLUTION].descriptors[SLOT_TRANSCRIPT],
                                  .transcript_room = requests[SOLUTION].transcript_bytes,
                                  .unfinished_line = -1};
    for (int side = 0; side < MAX_PROGRAMS; side++)
        dialogue->channels[side] = (struct relay){
            .spoken = {-1, -1},
            .heard = {-1, -1},
            .queue = requests[side].descriptors[STREAM_OUTPUT],
        };
    for (int side = 0; side < MAX_PROGRAMS; side++) {
        struct relay *channel = &dialogue->channels[side];
        if (!open_pipe(channel->spoken, READ_END) || !open_pipe(channel->heard, WRITE_END))
            return fail_errno(error, ERROR_HOST, "cannot make a pipe for a dialogue");
    }
    return true;
}

void dialogue_close(struct dialogue *dialogue) {
    for (int side = 0; side < MAX_PROGRAMS; side++)
        for (int end = READ_END; end <= WRITE_END; end++) {
            close_indirect(&dialogue->channels[side].spoken[end]);
            close_indirect(&dialogue->channels[side].heard[end]);
        }
}

void dialogue_connect(const struct dialogue *dialogue, int side, int streams[STREAM_COUNT]) {
    streams[STREAM_OUTPUT] = dialogue->channels[side].spoken[WRITE_END];
    streams[STREAM_INPUT] = dialogue->channels[!side].heard[READ_END];
}

void dialogue_connected(struct dialogue *dialogue, int side) {
    close_indirect(&dialogue->channels[side].spoken[WRITE_END]);
}

void dialogue_events(const struct dialogue *dialogue, int speaker, struct pollfd events[2]) {
    const struct relay *channel = &dialogue->channels[speaker];
    bool has_backlog = channel->delivered < channel->queued;
    events[0] =
        (struct pollfd){.fd = channel->is_over ? -1 : channel->spoken[READ_END], .events = POLLIN};
    events[1] =
        (struct pollfd){.fd = has_backlog ? channel->heard[WRITE_END] : -1, .events = POLLOUT};
}

static bool transcribe(struct dialogue *dialogue, int speaker, const char *bytes, size_t length) {
    if (dialogue->transcript < 0 || dialogue->transcript_is_cut)
        return true;
    AUTO_BUFFER struct buffer text = {0};
    if (dialogue->unfinished_line == !speaker)
        buffer_add(&text, "\n");
    for (size_t i = 0; i < length; i++) {
        if (dialogue->unfinished_line != speaker)
            buffer_add(&text, speaker == SOLUTION ? ">" : "<");
        buffer_add_bytes(&text, &bytes[i], 1);
        dialogue->unfinished_line = bytes[i] == '\n' ? -1 : speaker;
    }
    size_t kept = MIN(text.length, (size_t)dialogue->transcript_room);
    dialogue->transcript_is_cut = kept < text.length;
    dialogue->transcript_room -= (int64_t)kept;
    return write_all(dialogue->transcript, text.data, kept);
}

static bool take(struct dialogue *dialogue, int speaker) {
    struct relay *channel = &dialogue->channels[speaker];
    char block[BLOCK_BYTES];
    ssize_t got = read(channel->spoken[READ_END], block, sizeof block);
    channel->is_over = got == 0;
    if (got <= 0)
        return got == 0 || errno == EAGAIN;
    dialogue->has_moved = true;
    channel->queued += got;
    return write_all(channel->queue, block, got) && transcribe(dialogue, speaker, block, got);
}

static bool deliver(struct dialogue *dialogue, int speaker) {
    struct relay *channel = &dialogue->channels[speaker];
    if (channel->delivered == channel->queued)
        return true;
    char block[BLOCK_BYTES];
    ssize_t got = pread(channel->queue, block, sizeof block, channel->delivered);
    if (got <= 0)
        return false;
    ssize_t put = write(channel->heard[WRITE_END], block, got);
    if (put < 0)
        return errno == EAGAIN;
    dialogue->has_moved = true;
    channel->delivered += put;
    return true;
}

bool dialogue_relay(struct dialogue *dialogue, int speaker, struct error *error) {
    if (!take(dialogue, speaker) || !deliver(dialogue, speaker))
        return fail_errno(error, ERROR_HOST, "cannot pass on a dialogue");
    return true;
}

static bool pipe_is_empty(int end) {
    int bytes = 0;
    return ioctl(end, FIONREAD, &bytes) == 0 && bytes == 0;
}

bool dialogue_is_quiet(const struct dialogue *dialogue, int speaker) {
    const struct relay *channel = &dialogue->channels[speaker];
    return pipe_is_empty(channel->spoken[READ_END]) && channel->delivered == channel->queued &&
           pipe_is_empty(channel->heard[READ_END]);
}

void dialogue_hang_up(struct dialogue *dialogue, int speaker) {
    struct relay *channel = &dialogue->channels[speaker];
    if (channel->is_over && channel->delivered == channel->queued)
        close_indirect(&channel->heard[WRITE_END]);
}

bool dialogue_has_hung_up(const struct dialogue *dialogue, int speaker) {
    return dialogue->channels[speaker].heard[WRITE_END] < 0;
}
