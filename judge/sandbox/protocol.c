#include "sandbox/protocol.h"

#include <sys/socket.h>

#define DESCRIPTOR_BYTES (SLOT_COUNT * sizeof(int))

struct envelope {
    struct msghdr message;
    struct iovec body;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(DESCRIPTOR_BYTES)];
};

static void wrap(struct envelope *envelope, const struct request *request, size_t size) {
    *envelope = (struct envelope){
        .body = {(void *)request, size},
        .message = {.msg_iov = &envelope->body,
                    .msg_iovlen = 1,
                    .msg_control = envelope->control,
                    .msg_controllen = sizeof envelope->control},
    };
}

bool send_request(int socket, const struct request *request, size_t word_bytes,
                  const int descriptors[SLOT_COUNT]) {
    struct envelope envelope;
    wrap(&envelope, request, offsetof(struct request, words) + word_bytes);
    struct cmsghdr *header = (struct cmsghdr *)envelope.control;
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(DESCRIPTOR_BYTES), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, DESCRIPTOR_BYTES);
    return sendmsg(socket, &envelope.message, MSG_NOSIGNAL) > 0;
}

bool receive_request(int socket, struct request *request, int descriptors[SLOT_COUNT]) {
    struct envelope envelope;
    ssize_t size;
    do {
        wrap(&envelope, request, sizeof *request);
        size = recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC);
    } while (size == CANCEL_SIZE);
    const struct cmsghdr *header = CMSG_FIRSTHDR(&envelope.message);
    if (size <= 0 || !header || header->cmsg_len != CMSG_LEN(DESCRIPTOR_BYTES))
        return false;
    memcpy(descriptors, CMSG_DATA(header), DESCRIPTOR_BYTES);
    return true;
}
