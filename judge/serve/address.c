#include <arpa/inet.h>
#include <ctype.h>
#include <netdb.h>
#include <unistd.h>

#include "base/files.h"
#include "serve/http.h"

#define DEFAULT_LISTEN "127.0.0.1:8080"
#define NAME_SET "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"

// The host of HOST, HOST:PORT or [IPV6]:PORT, without brackets; NULL if it is none of them. `port`
// is -1 if there is none.
static char *split_authority(const char *authority, int *port) {
    bool has_brackets = *authority == '[';
    const char *host = authority + has_brackets;
    size_t length = strspn(host, has_brackets ? DIGIT_SET "abcdefABCDEF:." : NAME_SET);
    if (!length || (has_brackets && host[length] != ']'))
        return NULL;
    const char *rest = host + length + has_brackets;
    int64_t number = -1;
    if (*rest && (*rest != ':' || !isdigit((unsigned char)rest[1]) ||
                  !parse_integer(rest + 1, &number) || number > UINT16_MAX))
        return NULL;
    *port = (int)number;
    return xstrndup(host, length);
}

static bool is_loopback(const char *host) {
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1)
        return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, host, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six);
    return strcasecmp(host, "localhost") == 0;
}

// Spelt as a browser does, without the scheme's own port.
static char *make_origin(bool has_tls, const char *host, int port) {
    struct buffer origin = {0};
    buffer_add(&origin, has_tls ? "https://" : "http://");
    buffer_printf(&origin, strchr(host, ':') ? "[%s]" : "%s", host);
    if (port >= 0 && port != (has_tls ? 443 : 80))
        buffer_printf(&origin, ":%d", port);
    return buffer_take(&origin);
}

static char *origin_at(bool has_tls, const char *authority) {
    int port;
    AUTO_FREE char *host = authority ? split_authority(authority, &port) : NULL;
    return host ? make_origin(has_tls, host, port) : NULL;
}

static const char *authority_of(const char *origin) {
    return strstr(origin, "://") + strlen("://");
}

static bool read_url(const char *url, struct site *site, struct error *error) {
    bool has_tls = starts_with(url, "https://");
    if (has_tls || starts_with(url, "http://")) {
        const char *rest = authority_of(url);
        AUTO_FREE char *authority = xstrndup(rest, strlen(rest) - ends_with(rest, "/"));
        site->public = origin_at(has_tls, authority);
    }
    return site->public ||
           fail(
               error, ERROR_INPUT,
               "--url takes an address with no path, such as https://judge.example.edu, not \"%s\"",
               url);
}

static bool check_exposure(const struct serve_options *options, const char *host,
                           struct error *error) {
    if (is_loopback(host))
        return true;
    if (!options->roster)
        return fail(error, ERROR_INPUT,
                    "%s is not a loopback address, so it needs --roster: without one, anybody "
                    "could run programs here",
                    host);
    return options->cert || options->behind_proxy ||
           fail(error, ERROR_INPUT,
                "%s is not a loopback address, so it needs a certificate (--cert and --key) or "
                "--behind-proxy: otherwise anybody on the network could read the links",
                host);
}

static void free_addresses(struct addrinfo **found) {
    if (*found)
        freeaddrinfo(*found);
}

static bool start_listening(struct site *site, const char *host, int *port, struct error *error) {
    char service[NI_MAXSERV];
    snprintf(service, sizeof service, "%d", *port);
    AUTO(free_addresses) struct addrinfo *found = NULL;
    int failure = getaddrinfo(strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host, service,
                              &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure)
        return fail(error, ERROR_INPUT, "cannot listen on %s: %s", host, gai_strerror(failure));
    site->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {0};
    if (site->socket < 0 ||
        setsockopt(site->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(site->socket, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(site->socket, SOMAXCONN) != 0 ||
        getsockname(site->socket, &bound.any, &(socklen_t){sizeof bound}) != 0)
        return fail_errno(error, ERROR_INPUT, "cannot listen on port %d of %s (see --listen)",
                          *port, host);
    *port = ntohs(found->ai_family == AF_INET ? bound.four.sin_port : bound.six.sin6_port);
    return true;
}

// A bad certificate has no names, and libmicrohttpd refuses it later.
static void list_names(const struct buffer *pem, struct strings *names) {
    gnutls_x509_crt_t cert;
    if (gnutls_x509_crt_init(&cert) < 0)
        return;
    gnutls_datum_t text = {(unsigned char *)pem->data, (unsigned)pem->length};
    int kind = gnutls_x509_crt_import(cert, &text, GNUTLS_X509_FMT_PEM);
    for (unsigned i = 0; kind >= 0; i++) {
        char name[NI_MAXHOST] = "";
        kind =
            gnutls_x509_crt_get_subject_alt_name(cert, i, name, &(size_t){sizeof name - 1}, NULL);
        if (kind == GNUTLS_SAN_DNSNAME)
            strings_add(names, name);
    }
    gnutls_x509_crt_deinit(cert);
}

static bool is_certified(const struct site *site, const char *host) {
    const char *parent = strchr(host, '.');
    for (size_t i = 0; i < site->names.count; i++) {
        const char *name = site->names.items[i];
        if (*name == '*' ? parent && strcasecmp(name + 1, parent) == 0
                         : strcasecmp(name, host) == 0)
            return true;
    }
    return false;
}

// A browser takes a link only if the certificate has its name.
static char *guess_name(const struct site *site, const char *host) {
    char machine[HOST_NAME_MAX + 1] = "";
    if (is_loopback(host))
        return xstrdup(host);
    if (is_one_of(host, WORDS("0.0.0.0", "::")) && gethostname(machine, HOST_NAME_MAX) == 0)
        host = machine;
    for (size_t i = 0; !is_certified(site, host) && i < site->names.count; i++) {
        const char *name = site->names.items[i];
        if (*name && !name[strspn(name, NAME_SET)] && !is_loopback(name))
            return xstrdup(name);
    }
    return xstrdup(host);
}

bool site_open(const struct serve_options *options, struct site *site, struct error *error) {
    const char *wanted = options->listen ? options->listen : DEFAULT_LISTEN;
    AUTO_FREE char *authority =
        xformat("%s%s", wanted[strspn(wanted, DIGIT_SET)] ? "" : "127.0.0.1:", wanted);
    int port;
    AUTO_FREE char *host = split_authority(authority, &port);
    if (!host || port < 0)
        return fail(error, ERROR_INPUT,
                    "--listen takes ADDRESS:PORT, such as 127.0.0.1:8080 or [::1]:8080, not \"%s\"",
                    wanted);
    if (!check_exposure(options, host, error) ||
        (options->url && !read_url(options->url, site, error)) ||
        (options->cert && (!read_file(options->cert, MIB, &site->cert, error) ||
                           !read_file(options->key, MIB, &site->key, error))) ||
        !start_listening(site, host, &port, error))
        return false;
    site->has_tls = options->cert;
    site->is_behind_proxy = options->behind_proxy;
    site->has_url = options->url;
    site->takes_addresses = !is_loopback(host);
    site->local = make_origin(site->has_tls, host, port);
    if (site->has_tls)
        list_names(&site->cert, &site->names);
    AUTO_FREE char *name = guess_name(site, host);
    if (!site->public)
        site->public = make_origin(site->has_tls, name, port);
    return true;
}

void site_close(struct site *site) {
    close_indirect(&site->socket);
    free(site->local);
    free(site->public);
    buffer_free(&site->cert);
    buffer_free(&site->key);
    strings_free(&site->names);
}

static bool is_host_of(const char *host, const char *origin) {
    int port;
    AUTO_FREE char *own = split_authority(authority_of(origin), &port);
    return own && strcasecmp(host, own) == 0;
}

static bool is_address(const char *host) {
    struct in6_addr address;
    return inet_pton(strchr(host, ':') ? AF_INET6 : AF_INET, host, &address) == 1;
}

// A name that somebody else owns can be pointed at this machine, and their page would then count as
// one of ours. The port may be any, as through an SSH tunnel.
bool site_has_host(const struct site *site, const char *host) {
    int port;
    AUTO_FREE char *name = host ? split_authority(host, &port) : NULL;
    return name &&
           (is_loopback(name) || is_host_of(name, site->public) || is_host_of(name, site->local) ||
            is_certified(site, name) || (site->takes_addresses && is_address(name)));
}

static bool is_origin_at(const char *origin, bool has_tls, const char *authority) {
    AUTO_FREE char *own = origin_at(has_tls, authority);
    return own && strcasecmp(origin, own) == 0;
}

bool site_is_sender(const struct site *site, struct provenance from) {
    if (from.fetch_site && !is_one_of(from.fetch_site, WORDS("same-origin", "none")))
        return false;
    if (!from.origin)
        return true;
    // Under our referrer policy, a browser hides the origin of our own forms too.
    if (equal(from.origin, "null"))
        return from.fetch_site && equal(from.fetch_site, "same-origin");
    if (strcasecmp(from.origin, site->public) == 0)
        return true;
    // A page that came over plain HTTP under the public name may be anybody's.
    if (site->is_behind_proxy && site->has_url)
        return strcasecmp(from.origin, site->local) == 0;
    return is_origin_at(from.origin, site->has_tls, from.host) ||
           (site->is_behind_proxy &&
            is_origin_at(from.origin, true, from.forwarded_host ? from.forwarded_host : from.host));
}
