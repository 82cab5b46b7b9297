#include "sandbox/internal.h"

#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/dialogue.h"
#include "sandbox/policy.h"
#include "sandbox/referral.h"

enum {
    SAMPLE_MS = 10,
    MAX_SAMPLE_MS = 100, // a longer gap means that the supervisor itself was held up
    QUICK_SAMPLE_MS = 1,
    DEADLOCK_SAMPLES = 3,
};

// The places in the array that is polled.
enum {
    EVENT_DEATH,
    EVENT_CANCEL,
    EVENT_CALLS,                              // one for each program
    EVENT_PIPES = EVENT_CALLS + MAX_PROGRAMS, // two for each program
    EVENT_COUNT = EVENT_PIPES + 2 * MAX_PROGRAMS,
};

struct monitor {
    struct watch watches[MAX_PROGRAMS];
    int count;
    struct dialogue *dialogue; // NULL for a single program
    struct reply *reply;
    struct pollfd events[EVENT_COUNT];
    double sampled_ms, due_ms;
    // How long both of a pair have now been seen waiting for input.
    int stalled_samples;
    double stalled_ms;
};

static bool waits_for_input(enum activity activity) {
    return activity == ACTIVITY_READING || activity == ACTIVITY_POLLING;
}

// Whether one of a pair is held up by the other or by the supervisor, and so is not to be charged.
static bool is_held_up(const struct monitor *monitor, int side, const enum activity activities[]) {
    if (activities[side] == ACTIVITY_WRITING)
        return !dialogue_is_quiet(monitor->dialogue, side);
    if (!waits_for_input(activities[side]) || dialogue_has_hung_up(monitor->dialogue, !side))
        return false;
    // A solution could poll with a timeout for ever, so that is free only while the other works.
    if (side == SOLUTION && activities[side] == ACTIVITY_POLLING)
        return !waits_for_input(activities[INTERACTOR]);
    return true;
}

// `quiet` says that nothing was on its way before or after the activities were sampled.
static void resolve_waiting(struct monitor *monitor, const enum activity activities[], bool quiet,
                            double gap_ms) {
    struct watch *solution = &monitor->watches[SOLUTION];
    bool interactor_waits = quiet && waits_for_input(activities[INTERACTOR]);
    if (!interactor_waits || !waits_for_input(activities[SOLUTION])) {
        monitor->stalled_samples = 0;
        monitor->stalled_ms = 0;
        return;
    }
    // One of them may have closed its output, and now waits for the other to notice.
    dialogue_hang_up(monitor->dialogue, SOLUTION);
    dialogue_hang_up(monitor->dialogue, INTERACTOR);
    monitor->stalled_samples++;
    monitor->stalled_ms += gap_ms;
    // A poll may have a timeout, so it is given as long as the solution could have slept.
    bool both_read =
        activities[SOLUTION] == ACTIVITY_READING && activities[INTERACTOR] == ACTIVITY_READING;
    if (both_read ? monitor->stalled_samples >= DEADLOCK_SAMPLES
                  : monitor->stalled_ms > solution->request->limits.wall_ms)
        watch_kill(solution, ENDED_WALL_LIMIT);
    monitor->reply->deadlocked = monitor->stalled_samples >= DEADLOCK_SAMPLES;
}

// Sets how much of the gap each of a pair is charged for.
static void sample_pair(struct monitor *monitor, double gap_ms, double charged_ms[]) {
    struct dialogue *dialogue = monitor->dialogue;
    enum activity activities[MAX_PROGRAMS] = {ACTIVITY_RUNNING, ACTIVITY_RUNNING};
    for (int side = 0; side < MAX_PROGRAMS; side++) {
        const struct watch *watch = &monitor->watches[side];
        if (watch->running && (watch->status.asleep || !watch->status.known))
            activities[side] = run_kind_of(watch)->activity(watch);
    }
    for (int side = 0; side < MAX_PROGRAMS; side++)
        if (is_held_up(monitor, side, activities))
            charged_ms[side] = 0;
    if (monitor->watches[SOLUTION].running) {
        bool quiet = !dialogue->has_moved && dialogue_is_quiet(dialogue, SOLUTION) &&
                     dialogue_is_quiet(dialogue, INTERACTOR);
        monitor->reply->deadlocked = false;
        resolve_waiting(monitor, activities, quiet, gap_ms);
    } else if (waits_for_input(activities[INTERACTOR]) && dialogue_is_quiet(dialogue, SOLUTION)) {
        dialogue_hang_up(dialogue, SOLUTION);
    }
    dialogue->has_moved = false;
}

// A call that was put off is tried again at a sample. Without a listener, only samples count
// threads.
static double pause_for(const struct watch *watch) {
    bool is_uncounted = (request_traits(watch->request) & THREADS) && watch->child.listener < 0;
    return is_uncounted || watch->put_off_count ? QUICK_SAMPLE_MS : SAMPLE_MS;
}

static void sample(struct monitor *monitor) {
    double now = now_ms(), gap_ms = MIN(now - monitor->sampled_ms, MAX_SAMPLE_MS);
    double charged_ms[MAX_PROGRAMS] = {gap_ms, gap_ms}, pause_ms = SAMPLE_MS;
    monitor->sampled_ms = now;
    for (int side = 0; side < monitor->count; side++)
        if (monitor->watches[side].running)
            watch_sample(&monitor->watches[side]);
    if (monitor->dialogue)
        sample_pair(monitor, gap_ms, charged_ms);
    for (int side = 0; side < MAX_PROGRAMS; side++) {
        if (!monitor->watches[side].running)
            continue;
        double cpu_left_ms = watch_enforce(&monitor->watches[side], charged_ms[side]);
        pause_ms = MIN(pause_ms, MIN(pause_for(&monitor->watches[side]), cpu_left_ms + 1));
    }
    monitor->due_ms = now_ms() + MAX(1, pause_ms);
}

static void cancel(struct monitor *monitor) {
    for (int side = 0; side < monitor->count; side++)
        if (monitor->watches[side].running)
            watch_kill(&monitor->watches[side], ENDED_CANCELLED);
}

static void note_interactors_end(struct monitor *monitor) {
    const struct watch *interactor = &monitor->watches[INTERACTOR];
    struct watch *solution = &monitor->watches[SOLUTION];
    monitor->reply->interactor_ended_first = !dialogue_has_hung_up(monitor->dialogue, SOLUTION);
    bool accepted =
        !interactor->killed && WIFEXITED(interactor->wait_status) &&
        (STATUS_BIT(WEXITSTATUS(interactor->wait_status)) & solution->request->accepting_statuses);
    if (!accepted && solution->running)
        watch_kill(solution, ENDED_CANCELLED);
}

static void reap(struct monitor *monitor, bool has_news) {
    // The interactor comes first, since its end may cancel the solution.
    for (int side = monitor->count - 1; side >= 0; side--) {
        struct watch *watch = &monitor->watches[side];
        if (!watch->running || !(has_news || watch->killed) || !watch_reap(watch))
            continue;
        monitor->events[EVENT_CALLS + side].fd = -1;
        if (side == INTERACTOR)
            note_interactors_end(monitor);
    }
}

static bool relay(struct monitor *monitor) {
    for (int side = 0; side < MAX_PROGRAMS; side++) {
        const struct pollfd *pipes = &monitor->events[EVENT_PIPES + 2 * side];
        if (!pipes[0].revents && !pipes[1].revents)
            continue;
        if (!dialogue_relay(monitor->dialogue, side, &monitor->reply->error))
            return false;
        watch_check_output(&monitor->watches[side]);
    }
    return true;
}

// Waits for something to happen, and deals with it. False if the host failed.
static bool step(struct monitor *monitor) {
    struct pollfd *events = monitor->events;
    for (int side = 0; monitor->dialogue && side < MAX_PROGRAMS; side++)
        dialogue_events(monitor->dialogue, side, &events[EVENT_PIPES + 2 * side]);
    poll(events, EVENT_COUNT, (int)MAX(0, monitor->due_ms - now_ms() + 0.999));
    for (int side = 0; side < monitor->count; side++) {
        struct pollfd *call = &events[EVENT_CALLS + side];
        if (call->revents & POLLIN) {
            referral_answer(&monitor->watches[side]);
            monitor->due_ms = MIN(monitor->due_ms, now_ms() + pause_for(&monitor->watches[side]));
        } else if (call->revents) {
            call->fd = -1;
        }
    }
    if (monitor->dialogue && !relay(monitor))
        return false;
    struct signalfd_siginfo death;
    if (events[EVENT_DEATH].revents)
        reap(monitor, read(events[EVENT_DEATH].fd, &death, sizeof death) > 0);
    if (events[EVENT_CANCEL].revents)
        cancel(monitor);
    else if (now_ms() >= monitor->due_ms)
        sample(monitor);
    reap(monitor, false);
    if (monitor->dialogue && !monitor->watches[INTERACTOR].running)
        dialogue_hang_up(monitor->dialogue, INTERACTOR);
    return true;
}

static bool launch_all(struct monitor *monitor, int socket) {
    for (int side = 0; side < monitor->count; side++) {
        struct watch *watch = &monitor->watches[side];
        int streams[STREAM_COUNT];
        memcpy(streams, watch->request->descriptors, sizeof streams);
        if (monitor->dialogue)
            dialogue_connect(monitor->dialogue, side, streams);
        if (!launch(watch->request, streams, socket, &watch->child, &monitor->reply->error))
            return false;
        watch->running = true;
        if (request_traits(watch->request) & TYPED)
            keyboard_start(&watch->keyboard, watch->request, watch->child.listener);
        monitor->events[EVENT_CALLS + side].fd = watch->child.listener;
        if (monitor->dialogue)
            dialogue_connected(monitor->dialogue, side);
    }
    // The compiler takes a while, and a submission is sure to follow it.
    if (monitor->watches[SOLUTION].request->profile.is_tool)
        launch_prepare(SUPERVISED);
    return true;
}

// Takes in the last words of programs that have ended.
static bool drain(struct monitor *monitor) {
    struct dialogue *dialogue = monitor->dialogue;
    for (int side = 0; side < MAX_PROGRAMS; side++)
        while (!dialogue->channels[side].is_over)
            if (!dialogue_relay(dialogue, side, &monitor->reply->error))
                return false;
    monitor->reply->transcript_is_cut = dialogue->transcript_is_cut;
    return true;
}

static bool follow(struct monitor *monitor, int socket) {
    if (!launch_all(monitor, socket))
        return false;
    monitor->sampled_ms = now_ms();
    monitor->due_ms = monitor->sampled_ms + MIN(pause_for(&monitor->watches[SOLUTION]),
                                                monitor->watches[SOLUTION].request->limits.cpu_ms);
    while (monitor->watches[SOLUTION].running || monitor->watches[INTERACTOR].running)
        if (!step(monitor))
            return false;
    if (monitor->dialogue && !drain(monitor))
        return false;
    for (int side = 0; side < monitor->count; side++)
        if (!watch_conclude(&monitor->watches[side], &monitor->reply->error))
            return false;
    monitor->reply->deadlocked &=
        monitor->reply->programs[SOLUTION].outcome.ending == ENDED_WALL_LIMIT;
    return true;
}

bool monitor(const struct request *requests, int socket, int deaths, struct reply *reply) {
    struct dialogue dialogue;
    struct monitor state = {.count = 1, .reply = reply};
    if (requests[SOLUTION].has_interactor) {
        state.count = MAX_PROGRAMS;
        state.dialogue = &dialogue;
    }
    for (int event = 0; event < EVENT_COUNT; event++)
        state.events[event] = (struct pollfd){.fd = -1, .events = POLLIN};
    state.events[EVENT_DEATH].fd = deaths;
    state.events[EVENT_CANCEL].fd = socket;
    for (int side = 0; side < state.count; side++) {
        reply->programs[side].broken_rule = NO_RULE;
        state.watches[side] = (struct watch){
            .request = &requests[side], .child.listener = -1, .result = &reply->programs[side]};
    }

    bool ready = !state.dialogue || dialogue_open(&dialogue, requests, &reply->error);
    bool ran = ready && follow(&state, socket);
    cancel(&state);
    for (int side = 0; side < state.count; side++) {
        watch_reap(&state.watches[side]);
        watch_free(&state.watches[side]);
    }
    if (state.dialogue)
        dialogue_close(&dialogue);
    return ran;
}
