// The server's start and end, and between them its watch on the roster.
#include <malloc.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "grading/download/names.h"
#include "serve/http.h"

// A file that has just changed may be only half saved.
#define SETTLE_MS 500

struct roster_watch {
    struct stat seen;
    double changed_ms;
    bool is_read;
};

void server_tell(const struct server *server, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = xvformat(format, arguments);
    va_end(arguments);
    struct error news;
    fail(&news, ERROR_HOST, "%s", text);
    server->warn(&news);
}

static bool check_options(const struct serve_options *options, struct error *error) {
    if (options->roster && !options->data)
        return fail(error, ERROR_INPUT,
                    "--roster needs --data, the folder that keeps the hand-ins");
    const char *extra = options->data           ? "--data"
                        : options->column       ? "--column"
                        : options->behind_proxy ? "--behind-proxy"
                        : options->url          ? "--url"
                                                : NULL;
    if (extra && !options->roster)
        return fail(error, ERROR_INPUT,
                    "%s needs --roster; without one this is a practice server, for this machine "
                    "alone",
                    extra);
    return !options->cert == !options->key ||
           fail(error, ERROR_INPUT, "--cert and --key go together");
}

// Whoever is missing from a roster cannot sign in, so one that may have been cut short is not
// believed. `enrolled` are those of the last one.
static bool check_whole(const char *path, const struct roster *roster,
                        const struct people *enrolled, struct error *error) {
    const struct sheet *table = &roster->table;
    size_t last_row = table->row_count - 1, lost = 0;
    while (lost < enrolled->count &&
           !roster_find(roster, enrolled->items[enrolled->count - 1 - lost].id))
        lost++;
    if (!strchr("\r\n", table->text.data[table->text.length - 1]) &&
        (lost || sheet_width(table, last_row) < sheet_width(table, roster->columns.header_row)))
        return fail(error, ERROR_INPUT,
                    "%s stops in the middle of line %d; if it is whole, end it with a line break",
                    path, sheet_line(table, last_row));
    return lost < 2 || fail(error, ERROR_INPUT,
                            "%s has lost its last %zu students, so it may be cut short; if they "
                            "have left, restart the server",
                            path, lost);
}

static bool enrol(struct server *server, const struct roster *roster, bool is_change,
                  struct error *error) {
    AUTO_PEOPLE struct people enrolled = {0};
    if (!store_students(server->store, &enrolled, error) ||
        (is_change && !check_whole(server->options->roster, roster, &enrolled, error)) ||
        !store_enrol(server->store, roster, error) ||
        !store_write_links(server->store, server->link_prefix, error))
        return false;
    AUTO_STRINGS struct strings gone = {0};
    for (size_t i = 0; i < enrolled.count; i++)
        if (!roster_find(roster, enrolled.items[i].id))
            strings_add(&gone, enrolled.items[i].id);
    AUTO_FREE char *ids = names_list_some(&gone);
    if (gone.count)
        server_tell(server, "the roster no longer has %s, so their links do not work", ids);
    return true;
}

// True once for each change, when the file has been left alone for a moment.
static bool has_settled(const char *path, struct roster_watch *watch) {
    struct stat status = {0};
    stat(path, &status);
    if (status.st_ino != watch->seen.st_ino || status.st_size != watch->seen.st_size ||
        status.st_ctim.tv_sec != watch->seen.st_ctim.tv_sec ||
        status.st_ctim.tv_nsec != watch->seen.st_ctim.tv_nsec)
        *watch = (struct roster_watch){.seen = status, .changed_ms = now_ms()};
    if (watch->is_read || now_ms() - watch->changed_ms < SETTLE_MS)
        return false;
    watch->is_read = true;
    return true;
}

static void enrol_again(struct server *server) {
    const struct serve_options *options = server->options;
    AUTO_ROSTER struct roster roster = {0};
    struct error error;
    if (roster_read(options->roster, options->column, &roster, &error) &&
        enrol(server, &roster, true, &error)) {
        server_tell(server, "the roster has changed, and has %zu student%s now", roster.count,
                    roster.count == 1 ? "" : "s");
        return;
    }
    fail_within(&error, "the roster's change was not taken, and the links stay as they were");
    server->warn(&error);
}

static bool introduce(struct server *server, const struct site *site,
                      void (*announce)(const char *lines), struct error *error) {
    const struct serve_options *options = server->options;
    AUTO_PERSON struct person teacher = {0};
    if (options->roster && !store_teacher(server->store, &teacher, error))
        return false;
    // In one piece, so that a script that has seen the first line finds the others.
    AUTO_BUFFER struct buffer lines = {0};
    buffer_printf(&lines, "Listening on %s/", site->local);
    if (options->roster)
        buffer_printf(&lines, "\nTeacher's link: %s%s\nStudents' links: %s/links.csv",
                      server->link_prefix, teacher.token, options->data);
    if (options->behind_proxy && !options->url)
        buffer_add(
            &lines,
            "\nGive the proxy's address as --url: the links lack it, and its name is refused");
    announce(lines.data);
    return true;
}

// Becomes readable when the server should stop. Call it before any thread starts.
static int watch_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // as under nohup
        sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static void close_server(struct server *server) {
    workers_stop(server->workers);
    catalogue_close(server->catalogue);
    store_close(server->store);
    free(server->link_prefix);
}

static bool dedicate(struct server *server, struct error *error) {
    const struct course *course = catalogue_course(server->catalogue);
    AUTO_STRINGS struct strings ids = {0};
    for (size_t i = 0; i < course->count; i++)
        strings_add(&ids, course->offers[i].id);
    return store_dedicate(server->store, server->options->problems->items[0], &ids, error);
}

static bool open_server(struct server *server, struct error *error) {
    const struct serve_options *options = server->options;
    AUTO_ROSTER struct roster roster = {0};
    if (options->roster && !roster_read(options->roster, options->column, &roster, error))
        return false;
    server->store = store_open(options->data, error);
    server->catalogue = server->store ? catalogue_open(server, error) : NULL;
    return server->catalogue && dedicate(server, error) &&
           (!options->roster || enrol(server, &roster, false, error)) &&
           workers_start(server, error);
}

bool serve(const struct serve_options *options, void (*announce)(const char *lines),
           void (*warn)(const struct error *trouble), struct error *error) {
    AUTO_SITE struct site site = {.socket = -1};
    if (!check_options(options, error) || !site_open(options, &site, error))
        return false;
    AUTO_CLOSE int stop = watch_signals();
    if (stop < 0)
        return fail_errno(error, ERROR_HOST, "cannot wait for signals");
    // Or each thread would keep the memory of the largest upload that it has seen.
    mallopt(M_MMAP_THRESHOLD, 128 * KIB);
    struct roster_watch watch = {.is_read = true};
    if (options->roster)
        stat(options->roster, &watch.seen);
    AUTO(close_server)
    struct server server = {
        .options = options, .warn = warn, .link_prefix = xformat("%s/s/", site.public)};
    AUTO_LISTENER struct listener listener = {.server = &server, .site = &site};
    if (!open_server(&server, error) || !listener_start(&listener, error) ||
        !introduce(&server, &site, announce, error))
        return false;
    while (connections_tend(listener.connections, stop))
        if (options->roster && has_settled(options->roster, &watch))
            enrol_again(&server);
    return true;
}
