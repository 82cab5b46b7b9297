// How much a student may send. Hand-ins and tries are counted apart, so that no number of tries can
// keep a hand-in out.
#include <pthread.h>

#include "serve/http.h"

enum {
    RETRY_SECONDS = 5,
    MIN_TRIES_AN_HOUR = 120,
    TRIES_FOR_A_HAND_IN = 6,
    GUEST_SHARES = 5, // all who use a practice server count as one
    MAX_KEPT_MIB = 64,
    SMALL_FORM_KIB = 128,
};

static const struct allowance {
    const char *noun;
    size_t unfinished_each, unfinished_in_all;
} hand_ins = {"hand-ins", 20, 5000}, tries = {"tries", 5, 500};

static const struct allowance *allowance_for(enum attempt_kind kind) {
    return kind == ATTEMPT_HAND_IN ? &hand_ins : &tries;
}

static bool check_queue(const struct request *request, const struct allowance *allowance,
                        const char *student, struct refusal *refusal, struct error *error) {
    AUTO_ATTEMPTS struct attempts unfinished = {0};
    struct attempt_filter filter = {.student = student, .only_unfinished = true};
    if (!store_list(request->server->store, filter, &unfinished, error))
        return false;
    size_t own = 0, all = 0;
    for (size_t i = 0; i < unfinished.count; i++) {
        const struct attempt *attempt = &unfinished.items[i];
        if (allowance_for(attempt->kind) != allowance)
            continue;
        all++;
        own += equal(attempt->student, request->person.id);
    }
    if (own >= allowance->unfinished_each * (request->person.role == ROLE_GUEST ? GUEST_SHARES : 1))
        refuse(refusal, MHD_HTTP_TOO_MANY_REQUESTS,
               "You have %zu %s waiting, so this one was not kept. Send it again when one is done.",
               own, allowance->noun);
    else if (all >= allowance->unfinished_in_all)
        refuse(refusal, MHD_HTTP_TOO_MANY_REQUESTS,
               "Too many %s are waiting, so this one was not kept. Send it again soon.",
               allowance->noun);
    if (refusal->status)
        refusal->retry_seconds = RETRY_SECONDS;
    return true;
}

static bool check_hour(const struct request *request, struct refusal *refusal,
                       struct error *error) {
    const struct allowance *allowance = allowance_for(request->form->kind);
    int64_t most = request->course->tries_per_hour, count = 0;
    if (allowance == &tries)
        most = MAX(MIN_TRIES_AN_HOUR, TRIES_FOR_A_HAND_IN * most);
    time_t now = time(NULL);
    AUTO_ATTEMPTS struct attempts recent = {0};
    struct attempt_filter filter = {
        .student = request->person.id, .problem = request->form->problem, .since = now - HOUR + 1};
    if (!store_list(request->server->store, filter, &recent, error))
        return false;
    for (size_t i = recent.count; i-- > 0;) {
        if (allowance_for(recent.items[i].kind) != allowance || ++count != most)
            continue;
        refusal->retry_seconds = (int)MAX(recent.items[i].received + HOUR - now, 1);
        int minutes = (refusal->retry_seconds + 59) / 60;
        refuse(refusal, MHD_HTTP_TOO_MANY_REQUESTS,
               "You have reached this problem's limit on %s, which is %d an hour, so this one was "
               "not kept. You can send the next in %d minute%s.",
               allowance->noun, (int)most, minutes, minutes == 1 ? "" : "s");
    }
    return true;
}

// One student must not fill the disk for all. A small form always has room, so nobody is shut out.
static bool check_space(const struct request *request, struct refusal *refusal,
                        struct error *error) {
    const struct upload_form *form = request->form;
    size_t size = form->input.length;
    for (size_t i = 0; i < form->count; i++)
        size += form->files[i].bytes.length;
    int64_t kept = 0;
    if (size > SMALL_FORM_KIB * KIB && !store_space(request->server->store, request->person.id,
                                                    form->kind == ATTEMPT_HAND_IN, &kept, error))
        return false;
    if (kept >= MAX_KEPT_MIB * MIB)
        refuse(refusal, MHD_HTTP_CONTENT_TOO_LARGE,
               "Your %s already take %d MiB, so this one was not kept. Send only your source "
               "files: there is always room for %d KiB.",
               allowance_for(form->kind)->noun, MAX_KEPT_MIB, SMALL_FORM_KIB);
    return true;
}

bool tries_left(const struct request *request, const char *problem, int *left,
                struct error *error) {
    *left = -1;
    if (request->person.role != ROLE_STUDENT)
        return true;
    AUTO_ATTEMPTS struct attempts recent = {0};
    struct attempt_filter filter = {.student = request->person.id,
                                    .problem = problem,
                                    .only_hand_ins = true,
                                    .since = time(NULL) - HOUR + 1};
    if (!store_list(request->server->store, filter, &recent, error))
        return false;
    *left = MAX(request->course->tries_per_hour - (int)recent.count, 0);
    return true;
}

bool limits_foresee(const struct request *request, enum attempt_kind kind, struct refusal *refusal,
                    struct error *error) {
    return check_queue(request, allowance_for(kind), request->person.id, refusal, error);
}

bool limits_admit(const struct request *request, struct attempt *attempt, struct refusal *refusal,
                  struct error *error) {
    // Or two requests could both take the last place.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool ok = request->person.role == ROLE_GUEST ||
              (check_hour(request, refusal, error) &&
               (refusal->status || check_space(request, refusal, error)));
    if (ok && !refusal->status)
        ok = check_queue(request, allowance_for(request->form->kind), NULL, refusal, error);
    if (ok && !refusal->status)
        ok = store_add(request->server->store, request->person.id, request->form, attempt, error);
    pthread_mutex_unlock(&lock);
    return ok;
}
