#include "problem/problem.h"

#include <ctype.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"
#include "problem/interface.h"
#include "problem/plan.h"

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

static bool read_type(const struct node *node, bool is_result, const struct type **type,
                      struct error *error) {
    AUTO_TEXT struct text names = {0};
    for (size_t i = 0; i < type_count; i++)
        if (!is_result || types[i].result_name)
            text_printf(&names, "%s%s", names.length ? " " : "", types[i].name);
    size_t unused;
    if (!read_choice(node, text_string(&names), &unused, error))
        return false;
    *type = type_named(json_string_value(node->json));
    return true;
}

static bool read_alphabet(const struct node *node, struct param *param, struct error *error) {
    const char *alphabet;
    if (!read_string(node, &alphabet, error))
        return false;
    for (const char *letter = alphabet; *letter; letter++)
        if (!isprint((unsigned char)*letter) || strchr(letter + 1, *letter))
            return node_fail(node, error, "list each letter once, in printable ASCII");
    param->alphabet = xstrdup(alphabet);
    param->bounds.values = (struct range){0, (int64_t)strlen(alphabet) - 1};
    return true;
}

static bool read_param_bounds(const struct node *node, struct param *param, struct error *error) {
    const struct type *type = param->type;
    struct bounds *bounds = &param->bounds;
    *bounds = (struct bounds){{1, 1}, {1, 1}, type->widest};
    struct node rows = node_member(node, "rows"), cols = node_member(node, "cols");
    struct node length = node_member(node, "length"), values = node_member(node, "values");
    struct node alphabet = node_member(node, "alphabet");
    const struct range side = {1, MOST_ITEMS}, any_length = {0, MOST_ITEMS};
    if ((type->rank == RANK_GRID && (!read_bounds(&rows, side, &bounds->rows, error) ||
                                     !read_bounds(&cols, side, &bounds->cols, error))) ||
        (type->rank == RANK_LIST && !read_bounds(&length, any_length, &bounds->cols, error)) ||
        (type->item == ITEM_NUMBER &&
         !read_bounds(&values, type->widest, &bounds->values, error)) ||
        (type->item == ITEM_LETTER && !read_alphabet(&alphabet, param, error)))
        return false;
    return bounds->rows.high * bounds->cols.high <= MOST_ITEMS ||
           node_fail(node, error, "rows times cols is over the limit of %d items", MOST_ITEMS);
}

static bool read_param(const struct node *node, struct signature *signature, struct error *error) {
    static const char *const size_keys[] = {"", " length", " rows cols"};
    static const char *const item_keys[] = {" values", "", " alphabet"};
    struct param *param = &signature->params[signature->count++];
    struct node name_node = node_member(node, "name"), type = node_member(node, "type");
    const char *name;
    if (!read_object(node, "name type rows cols length values alphabet", error) ||
        !read_name(&name_node, "", &name, error) || !read_type(&type, false, &param->type, error))
        return false;
    param->name = xstrdup(name);
    if (is_keyword(name))
        return node_fail(&name_node, error, "\"%s\" is a keyword of C or C++", name);
    for (const struct param *earlier = signature->params; earlier < param; earlier++) {
        if (equal(earlier->name, name))
            return node_fail(&name_node, error, "two parameters are named \"%s\"", name);
        if (names_size_of(name, earlier) || names_size_of(earlier->name, param))
            return node_fail(&name_node, error,
                             "\"%s\" and \"%s\" clash: one names a size of the other",
                             earlier->name, name);
    }
    AUTO_FREE char *keys =
        xformat("name type%s%s", size_keys[param->type->rank], item_keys[param->type->item]);
    return read_object(node, keys, error) && read_param_bounds(node, param, error);
}

static bool read_signature(const struct node *root, struct problem *problem, struct error *error) {
    struct node function = node_member(root, "function"), params = node_member(root, "params");
    struct node returns = node_member(root, "returns");
    const char *name;
    if (!read_name(&function, "", &name, error) || !read_array(&params, MOST_PARAMS, error) ||
        !read_type(&returns, true, &problem->signature.result, error))
        return false;
    for (size_t i = 0; i < json_array_size(params.json); i++) {
        struct node param = node_item(&params, i);
        if (!read_param(&param, &problem->signature, error))
            return false;
    }
    problem->interface = interface_make(name, &problem->signature);
    return true;
}

static bool read_limits(const struct node *root, struct problem *problem, struct error *error) {
    struct {
        const char *key;
        int64_t value, most;
    } limits[] = {{"time_ms", 1000, MOST_TIME_MS},
                  {"memory_mib", 256, MOST_MEMORY_MIB},
                  {"stack_mib", 64, 1024},
                  {"output_mib", 8, 1024}};
    struct node node = node_member(root, "limits");
    if (node.json && !read_object(&node, "time_ms memory_mib stack_mib output_mib", error))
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
                     "title function params returns reference samples limits groups generator "
                     "path_hook $schema",
                     error) ||
        !read_string(&title_node, &title, error))
        return false;
    problem->title = xstrdup(title);
    return read_signature(root, problem, error) && read_limits(root, problem, error) &&
           read_path(root, "generator", false, folder, &problem->generator, error) &&
           plan_cases(root, problem, error) &&
           read_path(root, "reference", true, folder, &problem->reference, error) &&
           read_path(root, "path_hook", false, folder, &problem->path_hook, error);
}

json_t *problem_read_json(const char *path, struct error *error) {
    AUTO_TEXT struct text bytes = {0};
    AUTO_TEXT struct text widened = {0};
    if (!read_file(path, PROBLEM_FILE_LIMIT, &bytes, error))
        return NULL;
    // Windows editors add a byte order mark, and PowerShell writes UTF-16.
    bool is_wide = (starts_with(bytes.data, "\xFF\xFE") || starts_with(bytes.data, "\xFE\xFF")) &&
                   utf8_convert("UTF-16", bytes.data, bytes.length, &widened);
    const struct text *text = is_wide ? &widened : &bytes;
    size_t mark = starts_with(text->data, "\uFEFF") ? 3 : 0;
    json_error_t failure;
    json_t *json =
        json_loadb(text->data + mark, text->length - mark, JSON_REJECT_DUPLICATES, &failure);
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

int problem_max_score(const struct problem *problem) {
    int total = 0;
    for (size_t i = 0; i < problem->group_count; i++)
        total += problem->groups[i].points;
    return total;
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
