// libmicrohttpd's own limits would let idle connections keep a student out, and its timeout starts
// again with every byte. So each connection has a deadline here, and when there are too many, the
// one that has waited longest for a request makes room.
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/parallel.h"
#include "serve/http.h"

enum {
    MAX_CONNECTIONS = 640,
    MAX_TRANSFERS_EACH = 8,
    MAX_LINGERING = 64,
    SPARE_DESCRIPTORS = 256,
    HEADER_SECONDS = 15,
    STALL_SECONDS = 20,
    REPLY_SECONDS = 60,
    LINGER_SECONDS = 5,
    MIN_BYTES_A_SECOND = 2048,
    TICK_MS = 200,
};

struct peer {
    struct connections *all;
    int socket;
    char address[INET6_ADDRSTRLEN];
    double deadline;
    bool is_waiting, is_ended, leaves_body;
    const char *sender; // of the transfer that is under way; or NULL
    TAILQ_ENTRY(peer) link;
};

// To close a socket that has unread bytes resets it, and the client would lose our refusal. So it
// is kept for a moment, and what comes is thrown away.
struct lingerer {
    int socket;
    double deadline;
};

struct connections {
    pthread_mutex_t lock;
    TAILQ_HEAD(, peer) peers; // by the time when each began to wait
    unsigned most, most_from_one;
    struct lingerer lingerers[MAX_LINGERING];
    size_t lingerer_count;
};

static double now(void) {
    return now_ms() / 1000;
}

// A transfer may need a file beside its socket.
static unsigned affordable_connections(void) {
    const rlim_t wanted = 3 * MAX_CONNECTIONS + SPARE_DESCRIPTORS;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted)
        return MAX_CONNECTIONS;
    files.rlim_cur = MIN(wanted, files.rlim_max);
    setrlimit(RLIMIT_NOFILE, &files);
    return MAX(((int)files.rlim_cur - SPARE_DESCRIPTORS) / 3, 16);
}

struct connections *connections_open(bool is_behind_proxy) {
    struct connections *all = xcalloc(1, sizeof *all);
    pthread_mutex_init(&all->lock, NULL);
    TAILQ_INIT(&all->peers);
    all->most = affordable_connections();
    // A whole class may share an address, so one may have most of them.
    all->most_from_one = is_behind_proxy ? all->most : all->most * 4 / 5;
    return all;
}

void connections_close(struct connections *all) {
    for (size_t i = 0; i < all->lingerer_count; i++)
        close(all->lingerers[i].socket);
    pthread_mutex_destroy(&all->lock);
    free(all);
}

// Those that were ended stay for a moment.
unsigned connections_capacity(const struct connections *all) {
    return all->most * 3 / 2;
}

// libmicrohttpd then sees the end of the stream, and closes the socket itself.
static void end(struct peer *peer) {
    shutdown(peer->socket, SHUT_RDWR);
    peer->is_ended = true;
}

static void await_request(struct peer *peer) {
    peer->is_waiting = true;
    peer->deadline = now() + HEADER_SECONDS;
    TAILQ_INSERT_TAIL(&peer->all->peers, peer, link);
}

// The newcomer itself goes if all the others are at work.
static void make_room(struct peer *newcomer) {
    const struct connections *all = newcomer->all;
    struct peer *oldest = newcomer, *oldest_neighbour = newcomer, *peer;
    unsigned count = 0, neighbours = 0;
    TAILQ_FOREACH(peer, &all->peers, link) {
        if (peer->is_ended)
            continue;
        bool is_neighbour = equal(peer->address, newcomer->address);
        count++;
        neighbours += is_neighbour;
        if (peer->is_waiting && oldest == newcomer)
            oldest = peer;
        if (peer->is_waiting && is_neighbour && oldest_neighbour == newcomer)
            oldest_neighbour = peer;
    }
    if (neighbours > all->most_from_one)
        end(oldest_neighbour);
    else if (count > all->most)
        end(oldest);
}

static struct peer *welcome(struct connections *all, struct MHD_Connection *connection) {
    struct peer *peer = xcalloc(1, sizeof *peer);
    peer->all = all;
    peer->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const struct sockaddr *from =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    getnameinfo(
        from, from->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6),
        peer->address, sizeof peer->address, NULL, 0, NI_NUMERICHOST);
    await_request(peer);
    make_room(peer);
    return peer;
}

static void see_off(struct peer *peer) {
    struct connections *all = peer->all;
    if (peer->leaves_body && !peer->is_ended && all->lingerer_count < MAX_LINGERING) {
        int copy = fcntl(peer->socket, F_DUPFD_CLOEXEC, 0);
        if (copy >= 0)
            all->lingerers[all->lingerer_count++] = (struct lingerer){copy, now() + LINGER_SECONDS};
    }
    TAILQ_REMOVE(&all->peers, peer, link);
    free(peer);
}

void connections_notify(void *connections, struct MHD_Connection *connection, void **context,
                        enum MHD_ConnectionNotificationCode event) {
    struct connections *all = connections;
    pthread_mutex_lock(&all->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *context = welcome(all, connection);
    else
        see_off(*context);
    pthread_mutex_unlock(&all->lock);
}

static bool has_finished(struct lingerer lingerer) {
    static char unwanted[64 * KIB];
    ssize_t count = recv(lingerer.socket, unwanted, sizeof unwanted, MSG_DONTWAIT | MSG_TRUNC);
    return count == 0 || (count < 0 && errno != EAGAIN) || now() > lingerer.deadline;
}

bool connections_tend(struct connections *all, int stop) {
    struct pollfd watched[1 + MAX_LINGERING] = {{.fd = stop, .events = POLLIN}};
    size_t kept = 0;
    double moment = now();
    pthread_mutex_lock(&all->lock);
    struct peer *peer;
    TAILQ_FOREACH(peer, &all->peers, link) {
        if (!peer->is_ended && moment > peer->deadline)
            end(peer);
    }
    for (size_t i = 0; i < all->lingerer_count; i++) {
        struct lingerer lingerer = all->lingerers[i];
        if (has_finished(lingerer)) {
            close(lingerer.socket);
            continue;
        }
        all->lingerers[kept++] = lingerer;
        watched[kept] = (struct pollfd){.fd = lingerer.socket, .events = POLLIN};
    }
    all->lingerer_count = kept;
    pthread_mutex_unlock(&all->lock);
    poll(watched, 1 + kept, TICK_MS);
    return !watched[0].revents;
}

static struct peer *lock_peer(struct MHD_Connection *connection) {
    struct peer *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    pthread_mutex_lock(&peer->all->lock);
    return peer;
}

bool connection_begin_transfer(struct MHD_Connection *connection, const char *sender) {
    struct peer *peer = lock_peer(connection), *other;
    unsigned transfers = 0;
    TAILQ_FOREACH(other, &peer->all->peers, link) {
        transfers += sender && other->sender && equal(other->sender, sender);
    }
    bool has_room = transfers < MAX_TRANSFERS_EACH;
    if (has_room) {
        peer->sender = sender;
        peer->is_waiting = false;
        peer->deadline = now() + STALL_SECONDS;
    }
    pthread_mutex_unlock(&peer->all->lock);
    return has_room;
}

// Bytes buy time, but it cannot be saved up.
void connection_note_bytes(struct MHD_Connection *connection, size_t count) {
    struct peer *peer = lock_peer(connection);
    double latest = now() + STALL_SECONDS;
    peer->deadline = MIN(peer->deadline + (double)count / MIN_BYTES_A_SECOND, latest);
    pthread_mutex_unlock(&peer->all->lock);
}

time_t connection_arrival(struct MHD_Connection *connection) {
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    struct tcp_info state = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &state, &(socklen_t){sizeof state});
    return (time.tv_sec * INT64_C(1000) + time.tv_nsec / 1000000 - state.tcpi_last_data_recv) /
           1000;
}

// A client that does not read its reply may make room too, after those who came before it.
void connection_begin_reply(struct MHD_Connection *connection, bool leaves_body) {
    struct peer *peer = lock_peer(connection);
    TAILQ_REMOVE(&peer->all->peers, peer, link);
    await_request(peer);
    peer->leaves_body = leaves_body;
    peer->deadline = now() + REPLY_SECONDS;
    pthread_mutex_unlock(&peer->all->lock);
}

void connection_end_request(struct MHD_Connection *connection) {
    struct peer *peer = lock_peer(connection);
    TAILQ_REMOVE(&peer->all->peers, peer, link);
    await_request(peer);
    peer->sender = NULL;
    pthread_mutex_unlock(&peer->all->lock);
}
