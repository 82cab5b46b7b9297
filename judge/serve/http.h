// The network side of the server. A request meets these in turn:
//
//   connections.c  how many may be open, and for how long
//   http.c         libmicrohttpd's callbacks, the body, and the headers of every response
//   address.c      whether it was meant for this server, and came from one of its pages
//   routes.c       what it asks for, and who may ask
//   form.c         the files of a POST
//   limits.c       whether its student may send another
//   api.c          the answers in JSON
#pragma once

#include "serve/libraries.h"
#include "serve/serve.h"

#define MAX_UPLOAD_MIB 2
// What is hidden from somebody looks the same as what does not exist.
#define NOT_FOUND_MESSAGE "There is nothing at this address."

// Starts as {0}, which is no refusal.
struct refusal {
    unsigned status;
    int retry_seconds;          // or 0
    const char *allowed_method; // or NULL
    char message[512];          // for the client
};

// Returns false.
__attribute__((format(printf, 3, 4))) bool refuse(struct refusal *refusal, unsigned status,
                                                  const char *format, ...);

// address.c: Where the server listens, and the names that it answers to.

struct site {
    int socket;
    char *local, *public; // origins, such as "http://127.0.0.1:8080"; links have the public one
    struct buffer cert, key;
    struct strings names; // the certificate's, such as "*.example.edu"
    bool has_tls, is_behind_proxy, has_url;
    bool takes_addresses; // as a Host, since it listens on the network
};
#define AUTO_SITE AUTO(site_close)

// The headers that say where a request came from. Each may be NULL.
struct provenance {
    const char *host, *forwarded_host, *origin, *fetch_site;
};

// `site` starts as {.socket = -1}.
bool site_open(const struct serve_options *options, struct site *site, struct error *error);
void site_close(struct site *site);
bool site_has_host(const struct site *site, const char *host);
// False if a browser says that another site's page made the request.
bool site_is_sender(const struct site *site, struct provenance from);

// connections.c

struct connections *connections_open(bool is_behind_proxy);
void connections_close(struct connections *connections);
// How many libmicrohttpd must be ready to hold.
unsigned connections_capacity(const struct connections *connections);
// An MHD_NotifyConnectionCallback.
void connections_notify(void *connections, struct MHD_Connection *connection, void **context,
                        enum MHD_ConnectionNotificationCode event);
// Ends the connections that are overdue, and waits a moment. False once `stop` can be read.
bool connections_tend(struct connections *connections, int stop);
// False if that sender has too many uploads and large replies under way. A NULL sender is not
// counted.
bool connection_begin_transfer(struct MHD_Connection *connection, const char *sender);
void connection_note_bytes(struct MHD_Connection *connection, size_t count);
// When the client's latest byte reached this machine, however long it then waited to be read.
time_t connection_arrival(struct MHD_Connection *connection);
// `leaves_body` says that the client may still be sending what nobody will read.
void connection_begin_reply(struct MHD_Connection *connection, bool leaves_body);
void connection_end_request(struct MHD_Connection *connection);

// http.c

struct listener {
    struct server *server;
    const struct site *site;
    struct connections *connections;
    struct MHD_Daemon *daemon;
};
#define AUTO_LISTENER AUTO(listener_stop)

// `listener` starts as {.server, .site}.
bool listener_start(struct listener *listener, struct error *error);
void listener_stop(struct listener *listener);

// routes.c

enum access {
    FOR_ANYBODY,
    FOR_MEMBERS,  // whoever is signed in, and guests
    FOR_STUDENTS, // and guests
    FOR_TEACHER,
};

struct route {
    const char *method, *pattern; // a final * stands for a name
    enum access access;
    handler *handle; // NULL where the request is a form, of this kind:
    enum attempt_kind kind;
};

// A path, taken apart. Starts as {0}.
struct target {
    bool is_api;
    char *token;   // of a link; or NULL
    char *pattern; // as in a route; NULL if none could match
    char *name;    // decoded; or NULL
};
#define AUTO_TARGET AUTO(target_free)

struct target target_parse(const char *path);
void target_free(struct target *target);
// NULL, with a refusal, if that person has no such route.
const struct route *route_find(const char *method, const struct target *target, enum role role,
                               struct refusal *refusal);

// form.c

// `form` starts as {.kind}. `agreed_days` is the field "days_late", or -1 if there is none.
bool form_read(struct MHD_Connection *connection, const struct buffer *body,
               struct upload_form *form, int *agreed_days, struct refusal *refusal);
// The name as it is stored; NULL if it cannot be made safe.
char *form_file_name(const char *sent);

// limits.c: Each returns false for the host's failure, and otherwise may fill in the refusal.

// What can be told before the form is read.
bool limits_foresee(const struct request *request, enum attempt_kind kind, struct refusal *refusal,
                    struct error *error);
// Stores the request's form if no limit forbids it.
bool limits_admit(const struct request *request, struct attempt *attempt, struct refusal *refusal,
                  struct error *error);

// api.c
handler api_problems; // GET /api/problems
handler api_attempt;  // GET /api/submissions/ID
handler api_files;    // GET /api/submissions/ID/files
// POST /api/submissions and /api/tries. It returns as the limits do.
bool api_receive(const struct request *request, int agreed_days, struct reply *reply,
                 struct refusal *refusal, struct error *error);
