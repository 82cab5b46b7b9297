#include "sandbox/internal.h"

#include <sys/resource.h>
#include <sys/socket.h>

#include "sandbox/policy.h"

enum {
    CANCEL_SIZE = 1 // shorter than any request
};

struct envelope {
    struct msghdr message;
    struct iovec body;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(SLOT_COUNT * sizeof(int))];
};

bool request_add_list(struct request *request, enum list list, const char *const words[]) {
    for (; *words; words++) {
        size_t size = strlen(*words) + 1;
        if (size > sizeof request->text - request->text_bytes)
            return false;
        memcpy(request->text + request->text_bytes, *words, size);
        request->text_bytes += size;
        request->list_sizes[list]++;
    }
    return true;
}

struct strings request_list(const struct request *request, enum list list) {
    struct strings words = {0};
    const char *word = request->text;
    for (enum list passing = 0; passing <= list; passing++)
        for (size_t i = 0; i < request->list_sizes[passing]; i++, word += strlen(word) + 1)
            if (passing == list)
                strings_add(&words, word);
    return words;
}

const char *request_folder(const struct request *request) {
    return request->list_sizes[LIST_FOLDER] ? request->text : NULL;
}

unsigned request_traits(const struct request *request) {
    return policy_traits(&request->profile, request_folder(request)) |
           (request->descriptors[SLOT_LINES] >= 0 ? TYPED : 0);
}

static void wrap(struct envelope *envelope, const void *body, size_t size) {
    *envelope = (struct envelope){
        .body = {.iov_base = (void *)body, .iov_len = size},
        .message = {.msg_iov = &envelope->body,
                    .msg_iovlen = 1,
                    .msg_control = envelope->control,
                    .msg_controllen = sizeof envelope->control},
    };
}

static bool send_with(int socket, const void *body, size_t size, const int used[], size_t count) {
    struct envelope envelope;
    wrap(&envelope, body, size);
    envelope.message.msg_controllen = CMSG_SPACE(count * sizeof *used);
    struct cmsghdr *header = (struct cmsghdr *)envelope.control;
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(count * sizeof *used),
                               .cmsg_level = SOL_SOCKET,
                               .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), used, count * sizeof *used);
    return sendmsg(socket, &envelope.message, MSG_NOSIGNAL) > 0;
}

bool send_descriptor(int socket, int descriptor) {
    return send_with(socket, "", 1, &descriptor, 1);
}

int receive_descriptor(int socket) {
    char byte;
    struct envelope envelope;
    wrap(&envelope, &byte, 1);
    if (recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) != 1)
        return -1;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&envelope.message);
    return header ? *(const int *)CMSG_DATA(header) : -1;
}

bool send_request(int socket, const struct request *request) {
    int used[SLOT_COUNT];
    size_t count = 0;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (request->descriptors[slot] >= 0)
            used[count++] = request->descriptors[slot];
    size_t size = offsetof(struct request, text) + request->text_bytes;
    return send_with(socket, request, size, used, count);
}

void send_cancel(int socket) {
    send(socket, "", CANCEL_SIZE, MSG_NOSIGNAL);
}

bool receive_request(int socket, struct request *request) {
    struct envelope envelope;
    ssize_t size;
    do {
        wrap(&envelope, request, sizeof *request);
        size = recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC);
    } while (size == CANCEL_SIZE);
    const struct cmsghdr *header = CMSG_FIRSTHDR(&envelope.message);
    if (size <= 0 || !header || (envelope.message.msg_flags & MSG_CTRUNC))
        return false;
    const int *received = (const int *)CMSG_DATA(header);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (request->descriptors[slot] >= 0)
            request->descriptors[slot] = *received++;
    return true;
}

struct outcome unpack_outcome(const struct packed_outcome *packed) {
    static const char *const resource_names[RLIM_NLIMITS] = {
        [RLIMIT_FSIZE] = "file size (ulimit -f)",
        [RLIMIT_STACK] = "stack size (ulimit -s)",
        [RLIMIT_DATA] = "data size (ulimit -d)",
        [RLIMIT_AS] = "virtual memory (ulimit -v)",
    };
    struct outcome outcome = packed->outcome;
    if (packed->capped_resource >= 0)
        outcome.host_capped_limit = resource_names[packed->capped_resource];
    if (packed->broken_rule == FOREIGN_ABI_RULE)
        outcome.meaning = "make a system call through another architecture's interface";
    else if (packed->broken_rule != NO_RULE)
        outcome.meaning = policy[packed->broken_rule].reason;
    return outcome;
}
