#include "problem/problem.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/files.h"
#include "problem/declared/recipes.h"
#include "problem/declared/signature.h"

#define PROBLEM_FILE_LIMIT (16 * MIB)

static bool holds_problem(const char *folder) {
    AUTO_FREE char *path = path_join(folder, PROBLEM_FILE);
    return access(path, F_OK) == 0;
}

char *problem_find(const char *name) {
    if (holds_problem(name))
        return xstrdup(name);
    if (equal(path_name(name), PROBLEM_FILE) && access(name, F_OK) == 0)
        return path_parent(name);
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    AUTO_FREE char *program_folder = path_parent(program ? program : "/usr/bin/judge");
    AUTO_FREE char *prefix = path_parent(program_folder);
    // Where `make install` puts them, and where they are in the repository.
    static const char *const places[] = {"share/judge/problems", "problems"};
    for (size_t i = 0; i < COUNT(places) && !strchr(name, '/'); i++) {
        char *folder = xformat("%s/%s/%s", prefix, places[i], name);
        if (holds_problem(folder))
            return folder;
        free(folder);
    }
    return NULL;
}

static bool read_limits(const struct node *root, struct problem *problem, struct error *error) {
    struct {
        const char *key;
        int64_t value, most;
    } limits[] = {{"time_ms", 1000, MAX_TIME_MS},
                  {"memory_mib", 256, MAX_MEMORY_MIB},
                  {"stack_mib", 64, 1024},
                  {"output_mib", 8, 1024}};
    struct node node = node_member(root, "limits");
    if (node.json &&
        !read_object(&node, WORDS("time_ms", "memory_mib", "stack_mib", "output_mib"), error))
        return false;
    for (size_t i = 0; i < COUNT(limits); i++) {
        struct node limit = node_member(&node, limits[i].key);
        if (limit.json &&
            !read_integer(&limit, (struct range){1, limits[i].most}, &limits[i].value, error))
            return false;
    }
    problem->limits.stack_bytes = limits[2].value * MIB;
    problem->limits.output_bytes = limits[3].value * MIB;
    problem->limits = problem_limits(problem, (int)limits[0].value, (int)limits[1].value);
    return true;
}

static bool read_path(const struct node *root, const char *key, bool required, const char *folder,
                      char **path, struct error *error) {
    struct node node = node_member(root, key);
    const char *relative;
    if (!node.json && !required)
        return true;
    if (!read_string(&node, &relative, error))
        return false;
    *path = path_join(folder, relative);
    return access(*path, R_OK) == 0 ||
           fail_errno(error, ERROR_INPUT, "%s: cannot read %s", key, *path);
}

static bool read_problem(const struct node *root, struct problem *problem, struct error *error) {
    struct node title_node = node_member(root, "title");
    const char *title, *folder = problem->folder;
    if (!read_object(root,
                     WORDS("title", "function", "params", "returns", "reference", "samples",
                           "limits", "groups", "generator", "path_hook", "$schema"),
                     error) ||
        !read_string(&title_node, &title, error))
        return false;
    problem->title = xstrdup(title);
    problem->languages[LANGUAGE_C] = problem->languages[LANGUAGE_CPP] = true;
    return read_signature(root, problem, error) && read_limits(root, problem, error) &&
           read_path(root, "generator", false, folder, &problem->generator, error) &&
           plan_cases(root, problem, error) &&
           read_path(root, "reference", true, folder, &problem->reference, error) &&
           read_path(root, "path_hook", false, folder, &problem->path_hook, error);
}

json_t *problem_read_json(const char *path, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_BUFFER struct buffer text = {0};
    if (!read_file(path, PROBLEM_FILE_LIMIT, &bytes, error))
        return NULL;
    decode_text(bytes.data, bytes.length, &text);
    json_error_t failure;
    json_t *json = json_loadb(text.data, text.length, JSON_REJECT_DUPLICATES, &failure);
    if (!json)
        fail(error, ERROR_INPUT, "%s:%d: not valid JSON: %s", path, failure.line,
             json_error_code(&failure) == json_error_null_character ? "a string holds NUL"
                                                                    : failure.text);
    return json;
}

bool problem_load(const char *name, struct problem *problem, struct error *error) {
    problem->folder = problem_find(name);
    if (!problem->folder)
        return fail(error, ERROR_INPUT,
                    is_folder(name) ? "%s is not a problem: it has no " PROBLEM_FILE
                                    : "unknown problem %s: it is neither a problem's folder nor "
                                      "the id of an installed one",
                    name);
    AUTO_FREE char *resolved = realpath(problem->folder, NULL);
    problem->id = xstrdup(path_name(resolved ? resolved : problem->folder));
    AUTO_FREE char *path = path_join(problem->folder, PROBLEM_FILE);
    json_auto_t *json = problem_read_json(path, error);
    if (!json)
        return false;
    AUTO_FREE char *canonical = json_dumps(json, JSON_COMPACT);
    struct digest digest = digest_begin();
    digest_string(&digest, canonical ? canonical : "");
    problem->key = digest_end(&digest);
    return read_problem(&(struct node){.json = json}, problem, error) ||
           fail_within(error, "%s", path);
}

void problem_free(struct problem *problem) {
    for (size_t i = 0; i < problem->signature.count; i++) {
        free(problem->signature.params[i].name);
        free(problem->signature.params[i].alphabet);
    }
    plan_free(problem);
    interface_free(&problem->interface);
    free(problem->id);
    free(problem->folder);
    free(problem->title);
    free(problem->reference);
    free(problem->generator);
    free(problem->path_hook);
    *problem = (struct problem){0};
}

double problem_max_score(const struct problem *problem) {
    double total = 0;
    for (size_t i = 0; i < problem->group_count; i++)
        total += problem->groups[i].points;
    return total;
}

bool problem_takes(const struct problem *problem, const struct language *language) {
    return problem->languages[language->id];
}

struct limits problem_limits(const struct problem *problem, int time_ms, int memory_mib) {
    struct limits limits = problem->limits;
    if (time_ms) {
        limits.cpu_ms = time_ms;
        limits.wall_ms = 2 * time_ms + 500;
    }
    if (memory_mib)
        limits.memory_bytes = memory_mib * MIB;
    return limits;
}
