// One request, from its headers to its response. libmicrohttpd's log stays off, since it would
// print paths, and a path holds a token.
#include "serve/http.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"
#include "base/template.h"

enum {
    THREADS = 4,
    CONNECTION_BYTES = 24 * KIB, // which bounds the headers
    // What is larger waits in a file, so that slow clients hold little memory.
    MAX_BODY_IN_MEMORY = 16 * KIB,
    MAX_REPLY_IN_MEMORY = 32 * KIB,
    LARGE_REPLY = 256 * KIB,
};

static const char *const common_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Robots-Tag", "noindex"},
};

static const char refusal_page[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"color-scheme\" content=\"light dark\">\n<title>{{title}}</title>\n"
    "<main>\n<h1>{{title}}</h1>\n<p>{{error}}</p>\n"
    "{{#home}}<p><a href=\"{{.}}\">Back to the assignment</a></p>\n{{/home}}</main>\n</html>\n";

struct exchange {
    const struct listener *listener;
    struct MHD_Connection *connection;
    struct target target;
    const struct route *route;
    struct request request;
    char *home;
    struct buffer body;
    int spool;
    size_t length;
    struct refusal refusal;
};

bool refuse(struct refusal *refusal, unsigned status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
    refusal->status = status;
    return false;
}

static bool takes_form(const struct exchange *exchange) {
    return exchange->route && !exchange->route->handle;
}

static bool refuse_for_host(struct exchange *exchange, const struct error *error) {
    exchange->listener->server->warn(error);
    if (takes_form(exchange))
        return refuse(&exchange->refusal, MHD_HTTP_INSUFFICIENT_STORAGE,
                      "The server could not store your work, so it was NOT handed in. Its disk may "
                      "be full. Keep your files, and tell your teacher.");
    return refuse(&exchange->refusal, MHD_HTTP_SERVICE_UNAVAILABLE,
                  "The server failed. Try again, and tell your teacher if it goes on.");
}

static bool refuse_size(struct exchange *exchange) {
    return refuse(&exchange->refusal, MHD_HTTP_CONTENT_TOO_LARGE,
                  "That is more than %d MiB, so nothing was kept. Send only your source files.",
                  MAX_UPLOAD_MIB);
}

static const char *header(const struct exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static uint64_t stated_length(const struct exchange *exchange) {
    const char *length = header(exchange, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

static bool has_body(const struct exchange *exchange) {
    return stated_length(exchange) || header(exchange, "Transfer-Encoding");
}

static bool check_provenance(struct exchange *exchange, const char *method) {
    const struct site *site = exchange->listener->site;
    struct provenance from = {.host = header(exchange, "Host"),
                              .forwarded_host = header(exchange, "X-Forwarded-Host"),
                              .origin = header(exchange, "Origin"),
                              .fetch_site = header(exchange, "Sec-Fetch-Site")};
    if (!site_has_host(site, from.host))
        return refuse(&exchange->refusal, MHD_HTTP_FORBIDDEN,
                      "This server does not answer to that host name. Its teacher can set the name "
                      "with --url.");
    return is_one_of(method, WORDS("GET", "HEAD")) || site_is_sender(site, from) ||
           refuse(&exchange->refusal, MHD_HTTP_FORBIDDEN,
                  "This request came from another site's page, so it was refused.");
}

static const char *find_token(const struct exchange *exchange) {
    const char *value = header(exchange, "Authorization"), *scheme = "Bearer ";
    if (!exchange->target.is_api)
        return exchange->target.token;
    if (!value || strncasecmp(value, scheme, strlen(scheme)) != 0)
        return NULL;
    value += strlen(scheme);
    return value + strspn(value, " ");
}

static bool sign_in(struct exchange *exchange) {
    struct server *server = exchange->listener->server;
    struct person *person = &exchange->request.person;
    const char *token = find_token(exchange);
    struct error error;
    if (!server->options->roster) {
        *person = (struct person){.role = ROLE_GUEST, .id = xstrdup(""), .name = xstrdup("")};
        exchange->request.home = "";
        return !exchange->target.token ||
               refuse(&exchange->refusal, MHD_HTTP_NOT_FOUND, NOT_FOUND_MESSAGE);
    }
    if (token && !store_sign_in(server->store, token, person, &error))
        return refuse_for_host(exchange, &error);
    if (person->role != ROLE_NOBODY)
        exchange->request.home = exchange->home = xformat("/s/%s", person->token);
    return true;
}

static bool begin_transfer(struct exchange *exchange) {
    const struct person *person = &exchange->request.person;
    if (connection_begin_transfer(exchange->connection,
                                  person->role == ROLE_GUEST ? NULL : person->token))
        return true;
    exchange->refusal.retry_seconds = 1;
    return refuse(&exchange->refusal, MHD_HTTP_TOO_MANY_REQUESTS,
                  "You have too many uploads and downloads under way, so this one was refused.");
}

static bool expect_form(struct exchange *exchange) {
    const struct request *request = &exchange->request;
    struct error error;
    if (stated_length(exchange) > MAX_UPLOAD_MIB * MIB)
        return refuse_size(exchange);
    if (!limits_foresee(request, exchange->route->kind, &exchange->refusal, &error))
        return refuse_for_host(exchange, &error);
    return !exchange->refusal.status && begin_transfer(exchange);
}

// Decides all that the headers can.
static bool begin(struct exchange *exchange, const char *method, const char *path) {
    struct server *server = exchange->listener->server;
    exchange->target = target_parse(path);
    exchange->request = (struct request){.server = server,
                                         .course = catalogue_course(server->catalogue),
                                         .name = exchange->target.name};
    if (!check_provenance(exchange, method) || !sign_in(exchange))
        return false;
    exchange->route =
        route_find(method, &exchange->target, exchange->request.person.role, &exchange->refusal);
    return exchange->route && (!takes_form(exchange) || expect_form(exchange));
}

// Moves the bytes to the end of a file that has no name. `file` starts as -1.
static bool spool(const struct exchange *exchange, struct buffer *bytes, int *file,
                  struct error *error) {
    if (*file < 0) {
        AUTO_FREE char *folder = scratch_place(exchange->listener->server->options->data);
        AUTO_FREE char *path = path_join(folder, ".spool-XXXXXX");
        *file = mkostemp(path, O_CLOEXEC);
        if (*file < 0)
            return fail_errno(error, ERROR_HOST, "cannot keep an upload in %s", folder);
        unlink(path);
    }
    if (!write_all(*file, bytes->data, bytes->length))
        return fail_errno(error, ERROR_HOST, "cannot keep an upload");
    buffer_free(bytes);
    return true;
}

// libmicrohttpd cannot answer in the middle of a body, so after a refusal the rest is dropped. It
// buys no more time.
static void take_bytes(struct exchange *exchange, const char *bytes, size_t length) {
    if (exchange->refusal.status || !takes_form(exchange))
        return;
    exchange->length += length;
    if (exchange->length > MAX_UPLOAD_MIB * MIB) {
        refuse_size(exchange);
        return;
    }
    connection_note_bytes(exchange->connection, length);
    buffer_add_bytes(&exchange->body, bytes, length);
    struct error error;
    if (exchange->length > MAX_BODY_IN_MEMORY &&
        !spool(exchange, &exchange->body, &exchange->spool, &error))
        refuse_for_host(exchange, &error);
}

static bool receive_form(struct exchange *exchange, struct reply *reply, struct error *error) {
    AUTO_UPLOAD_FORM struct upload_form form = {
        .kind = exchange->route->kind, .received = connection_arrival(exchange->connection)};
    if (exchange->spool >= 0 &&
        (!read_range(exchange->spool, 0, exchange->length, &exchange->body) ||
         exchange->body.length != exchange->length))
        return fail_errno(error, ERROR_HOST, "cannot read an upload back");
    int agreed_days = -1;
    bool is_read =
        form_read(exchange->connection, &exchange->body, &form, &agreed_days, &exchange->refusal);
    buffer_free(&exchange->body);
    struct request request = exchange->request;
    request.form = &form;
    return !is_read || api_receive(&request, agreed_days, reply, &exchange->refusal, error);
}

static void answer(struct exchange *exchange, struct reply *reply) {
    struct error error;
    if (takes_form(exchange) ? !receive_form(exchange, reply, &error)
                             : !exchange->route->handle(&exchange->request, reply, &error))
        refuse_for_host(exchange, &error);
    else if (reply->status == MHD_HTTP_NOT_FOUND && !reply->body.length)
        refuse(&exchange->refusal, MHD_HTTP_NOT_FOUND, NOT_FOUND_MESSAGE);
    else if (reply->body.length > LARGE_REPLY && exchange->route->access != FOR_ANYBODY)
        begin_transfer(exchange);
}

static void explain_refusal(const struct exchange *exchange, struct reply *reply) {
    buffer_free(&reply->body);
    *reply = (struct reply){.status = exchange->refusal.status};
    json_auto_t *view = json_pack("{s:o}", "error", string_to_json(exchange->refusal.message));
    if (exchange->target.is_api) {
        reply_with_json(reply, json_incref(view));
        return;
    }
    put(view, "title",
        json_string(reply->status == MHD_HTTP_UNAUTHORIZED
                        ? "You need your own link"
                        : MHD_get_reason_phrase_for(reply->status)));
    if (exchange->request.home)
        put(view, "home", json_string(*exchange->request.home ? exchange->request.home : "/"));
    template_fill(refusal_page, view, &reply->body);
}

static void add_headers(const struct exchange *exchange, const struct reply *reply,
                        struct MHD_Response *response) {
    const struct refusal *refusal = &exchange->refusal;
    for (size_t i = 0; i < COUNT(common_headers); i++)
        MHD_add_response_header(response, common_headers[i][0], common_headers[i][1]);
    MHD_add_response_header(response, "Content-Type",
                            reply->type ? reply->type : "text/html; charset=utf-8");
    bool is_asset = !refusal->status && reply->status < MHD_HTTP_BAD_REQUEST &&
                    exchange->route->access == FOR_ANYBODY;
    MHD_add_response_header(response, "Cache-Control", is_asset ? "max-age=600" : "no-store");
    if (refusal->status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (refusal->allowed_method)
        MHD_add_response_header(response, "Allow", refusal->allowed_method);
    if (refusal->retry_seconds) {
        AUTO_FREE char *seconds = xformat("%d", refusal->retry_seconds);
        MHD_add_response_header(response, "Retry-After", seconds);
    }
}

// A full disk must not keep anybody from reading.
static struct MHD_Response *make_response(const struct exchange *exchange, struct buffer *body) {
    size_t length = body->length;
    AUTO_CLOSE int file = -1;
    struct error ignored;
    if (length <= MAX_REPLY_IN_MEMORY || !spool(exchange, body, &file, &ignored))
        return MHD_create_response_from_buffer(length, body->data, MHD_RESPMEM_MUST_COPY);
    struct MHD_Response *response = MHD_create_response_from_fd(length, file);
    if (response)
        file = -1;
    return response;
}

static enum MHD_Result respond(struct exchange *exchange, bool leaves_body) {
    struct reply reply = {0};
    if (!exchange->refusal.status)
        answer(exchange, &reply);
    if (exchange->refusal.status)
        explain_refusal(exchange, &reply);
    connection_begin_reply(exchange->connection, leaves_body);
    struct MHD_Response *response = make_response(exchange, &reply.body);
    buffer_free(&reply.body);
    if (!response)
        return MHD_NO;
    add_headers(exchange, &reply, response);
    enum MHD_Result result = MHD_queue_response(
        exchange->connection, reply.status ? reply.status : MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return result;
}

// It is called for the headers, for each piece of the body, and once more at the end.
static enum MHD_Result on_request(void *listener, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *length, void **context) {
    (void)version;
    struct exchange *exchange = *context;
    if (!exchange) {
        *context = exchange = xmalloc(sizeof *exchange);
        *exchange = (struct exchange){.listener = listener, .connection = connection, .spool = -1};
        bool is_refused = !begin(exchange, method, path);
        return is_refused && has_body(exchange) ? respond(exchange, true) : MHD_YES;
    }
    if (!*length)
        return respond(exchange, false);
    take_bytes(exchange, bytes, *length);
    *length = 0;
    return MHD_YES;
}

static void on_end(void *unused, struct MHD_Connection *connection, void **context,
                   enum MHD_RequestTerminationCode why) {
    (void)unused, (void)why;
    struct exchange *exchange = *context;
    if (!exchange)
        return;
    connection_end_request(connection);
    target_free(&exchange->target);
    person_free(&exchange->request.person);
    free(exchange->home);
    buffer_free(&exchange->body);
    close_indirect(&exchange->spool);
    free(exchange);
    *context = NULL;
}

static size_t leave_escaped(void *unused, struct MHD_Connection *connection, char *text) {
    (void)unused, (void)connection;
    return strlen(text);
}

bool listener_start(struct listener *listener, struct error *error) {
    const struct serve_options *options = listener->server->options;
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)buffer_string(&listener->site->cert)},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)buffer_string(&listener->site->key)},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    listener->connections = connections_open(options->behind_proxy);
    // clang-format off
    listener->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | (options->cert ? MHD_USE_TLS : 0), 0, NULL,
        NULL, on_request, listener,
        MHD_OPTION_LISTEN_SOCKET, fcntl(listener->site->socket, F_DUPFD_CLOEXEC, 0),
        MHD_OPTION_THREAD_POOL_SIZE, (unsigned)THREADS,
        MHD_OPTION_CONNECTION_LIMIT, connections_capacity(listener->connections),
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, connections_notify, listener->connections,
        MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
        MHD_OPTION_ARRAY, options->cert ? tls : &tls[COUNT(tls) - 1],
        MHD_OPTION_END);
    // clang-format on
    if (!listener->daemon && options->cert)
        return fail(error, ERROR_INPUT,
                    "%s and %s are not a certificate and its key, in PEM form with no password",
                    options->cert, options->key);
    return listener->daemon || fail_errno(error, ERROR_HOST, "cannot start the server");
}

void listener_stop(struct listener *listener) {
    if (listener->daemon)
        MHD_stop_daemon(listener->daemon);
    if (listener->connections)
        connections_close(listener->connections);
}
