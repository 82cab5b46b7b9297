// Any bytes as a request's path, as its Host and Origin, and as the name of an uploaded file.
#include <assert.h>

#include "base/utf8.h"
#include "fuzz.h"
#include "serve/http.h"

static void check_path(const char *path) {
    AUTO_TARGET struct target target = target_parse(path);
    for (enum role role = ROLE_NOBODY; role <= ROLE_TEACHER; role++) {
        struct refusal refusal = {0};
        const struct route *route = route_find("GET", &target, role, &refusal);
        assert(!route != !refusal.status);
        if (!route)
            continue;
        assert(role != ROLE_NOBODY || equal(route->pattern, "/assets/*"));
        assert(role == ROLE_TEACHER || route->access != FOR_TEACHER);
        assert(!strchr(route->pattern, '*') == !target.name);
        assert(!target.name || utf8_valid(target.name, strlen(target.name)));
    }
}

static void check_provenance(const char *text) {
    struct site site = {.local = "http://127.0.0.1:80", .public = "https://judge.test"};
    assert(!site_has_host(&site, text) || strcasestr(text, "judge.test") ||
           strcasestr(text, "localhost") || strstr(text, "127.") || strstr(text, "[0") ||
           strstr(text, "[:"));
    assert(!site_is_sender(&site, (struct provenance){.host = "localhost", .origin = text}) ||
           strcasecmp(text, "http://localhost") == 0 || strcasecmp(text, site.public) == 0);
}

static void check_file_name(const char *sent) {
    AUTO_FREE char *name = form_file_name(sent);
    if (!name)
        return;
    AUTO_FREE char *framed = xformat("/%s/", name), *again = form_file_name(name);
    assert(utf8_valid(name, strlen(name)) && strlen(name) <= 255 && !strpbrk(name, "\\\n\r\x1b"));
    assert(!strstr(framed, "//") && !strstr(framed, "/./") && !strstr(framed, "/../"));
    assert(again && equal(again, name));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    check_path(text);
    check_provenance(text);
    check_file_name(text);
    return 0;
}
