// Passes on what the two programs of a pair print.
//
//   speaker --pipe--> supervisor --> the speaker's output file --> supervisor --pipe--> listener
//
// The file is the queue, so a speaker never waits for its listener, and the output limit is on the
// size of a file, as for any run. The supervisor holds each read end open, so nobody gets
// SIGPIPE, and a listener sees the end of its input only when the supervisor decides so.
#pragma once

#include <poll.h>

#include "sandbox/protocol.h"

// What one program says to the other.
struct relay {
    int spoken[2], heard[2]; // pipes
    int queue;
    off_t queued, delivered;
    bool is_over; // the speaker has closed its output, or has ended
};

struct dialogue {
    struct relay channels[MAX_PROGRAMS]; // by speaker
    int transcript;
    int64_t transcript_room;
    bool transcript_is_cut;
    int unfinished_line; // the speaker whose line the transcript ends in, or -1
    bool has_moved;      // bytes have passed since the caller last cleared this
};

// Call dialogue_close even if this fails.
bool dialogue_open(struct dialogue *dialogue, const struct request requests[MAX_PROGRAMS],
                   struct error *error);
void dialogue_close(struct dialogue *dialogue);
// Puts a program's ends of the pipes among its streams.
void dialogue_connect(const struct dialogue *dialogue, int side, int streams[STREAM_COUNT]);
// Call once that program has been launched.
void dialogue_connected(struct dialogue *dialogue, int side);

// What to poll for, so that dialogue_relay is called when it has work.
void dialogue_events(const struct dialogue *dialogue, int speaker, struct pollfd events[2]);
// Moves what it can without waiting. False if the host failed.
bool dialogue_relay(struct dialogue *dialogue, int speaker, struct error *error);
// Nothing that the speaker has said so far is still on its way, or unread.
bool dialogue_is_quiet(const struct dialogue *dialogue, int speaker);
// Lets the listener see the end of its input, if the speaker is done and all is passed on.
void dialogue_hang_up(struct dialogue *dialogue, int speaker);
bool dialogue_has_hung_up(const struct dialogue *dialogue, int speaker);
