// Every address that the server answers, and who may ask for it.
#include "base/utf8.h"
#include "serve/http.h"

// Pages lie under a link, where there is a roster. The first row that fits the person is taken.
// clang-format off
static const struct route routes[] = {
    {"GET",  "/",                        FOR_TEACHER,  .handle = page_class},
    {"GET",  "/",                        FOR_STUDENTS, .handle = page_home},
    {"GET",  "/problems/*",              FOR_MEMBERS,  .handle = page_problem},
    {"GET",  "/attempts/*",              FOR_MEMBERS,  .handle = page_attempt},
    {"GET",  "/students/*",              FOR_TEACHER,  .handle = page_student},
    {"GET",  "/assets/*",                FOR_ANYBODY,  .handle = page_asset},
    {"GET",  "/api/problems",            FOR_MEMBERS,  .handle = api_problems},
    {"POST", "/api/submissions",         FOR_STUDENTS, .kind = ATTEMPT_HAND_IN},
    {"POST", "/api/tries",               FOR_STUDENTS, .kind = ATTEMPT_SAMPLES},
    {"GET",  "/api/submissions/*",       FOR_MEMBERS,  .handle = api_attempt},
    {"GET",  "/api/submissions/*/files", FOR_MEMBERS,  .handle = api_files},
    {"POST", "/api/links/*",             FOR_TEACHER,  .handle = renew_link},
};
// clang-format on

// The path is split before it is decoded, so that a student's id may hold a slash.
struct target target_parse(const char *path) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, path, "/");
    struct target target = {.is_api = starts_with(path, "/api/")};
    size_t first = 0;
    if (parts.count >= 2 && equal(parts.items[0], "s")) {
        target.token = xstrdup(parts.items[1]);
        first = 2;
    }
    bool is_api = first < parts.count && equal(parts.items[first], "api");
    if (*path != '/' || (is_api && target.token))
        return target;
    size_t named = first + 1 + is_api;
    if (named < parts.count) {
        target.name = parts.items[named];
        parts.items[named] = xstrdup("*");
        size_t length = MHD_http_unescape(target.name);
        if (length != strlen(target.name) || !utf8_valid(target.name, length))
            return target;
    }
    AUTO_FREE char *rest = join(strings_words(&parts) + first, "/");
    target.pattern = xformat("/%s", rest);
    return target;
}

void target_free(struct target *target) {
    free(target->token);
    free(target->pattern);
    free(target->name);
}

static bool admits(enum access access, enum role role) {
    switch (access) {
    case FOR_ANYBODY:
        return true;
    case FOR_MEMBERS:
        return role != ROLE_NOBODY;
    case FOR_STUDENTS:
        return role == ROLE_STUDENT || role == ROLE_GUEST;
    case FOR_TEACHER:
        return role == ROLE_TEACHER;
    }
    return false;
}

const struct route *route_find(const char *method, const struct target *target, enum role role,
                               struct refusal *refusal) {
    const struct route *near = NULL;
    for (const struct route *route = routes; route < routes + COUNT(routes); route++) {
        if (!target->pattern || !equal(route->pattern, target->pattern))
            continue;
        if (admits(route->access, role) &&
            equal(route->method, equal(method, "HEAD") ? "GET" : method))
            return route;
        if (route->access != FOR_TEACHER || role == ROLE_TEACHER)
            near = route;
    }
    if (role == ROLE_NOBODY)
        refuse(refusal, MHD_HTTP_UNAUTHORIZED,
               "You are not signed in. Open the whole link that your teacher sent you, or ask for "
               "a new one.%s",
               target->is_api
                   ? " A script sends the link's last part as \"Authorization: Bearer TOKEN\"."
                   : "");
    else if (!near)
        refuse(refusal, MHD_HTTP_NOT_FOUND, NOT_FOUND_MESSAGE);
    else if (equal(near->method, method))
        refuse(refusal, MHD_HTTP_FORBIDDEN, "Only a student's link can send work.");
    else
        refuse(refusal, MHD_HTTP_METHOD_NOT_ALLOWED, "This address takes only %s.", near->method);
    if (refusal->status == MHD_HTTP_METHOD_NOT_ALLOWED && near)
        refusal->allowed_method = near->method;
    return NULL;
}
