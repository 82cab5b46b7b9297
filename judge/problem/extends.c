#include "problem/problem.h"

#include "base/files.h"
#include "problem/text/tests.h"

#define MAX_LAYERS 16

// Wherever a problem.json may hold a path. A "*" stands for each item of a list.
static const char *const *const path_keys =
    WORDS("tests", "reference", "generator", "validator", "path_hook", "checker", "checker.source",
          "interactor", "interactor.source", "build.provided.*", "rules.*.config", "unit.sources.*",
          "extends");

struct layer {
    char *path;
    json_t *json;
};

// The problem's own file, and then each that the last one extends.
struct layers {
    struct layer *items;
    size_t count;
    const char *boundary;
};
#define AUTO_LAYERS AUTO(layers_free)

static void layers_free(struct layers *layers) {
    for (size_t i = 0; i < layers->count; i++) {
        free(layers->items[i].path);
        json_decref(layers->items[i].json);
    }
    free(layers->items);
}

static void collect_paths(json_t *value, const char *const steps[], json_t *paths) {
    if (!*steps) {
        if (json_string_length(value))
            json_array_append(paths, value);
    } else if (equal(*steps, "*")) {
        for (size_t i = 0; i < json_array_size(value); i++)
            collect_paths(json_array_get(value, i), steps + 1, paths);
    } else {
        collect_paths(json_object_get(value, *steps), steps + 1, paths);
    }
}

// The document's own strings, so that they can be changed in place.
static json_t *paths_in(json_t *document) {
    json_t *paths = json_array();
    for (const char *const *key = path_keys; *key; key++) {
        AUTO_STRINGS struct strings steps = {0};
        strings_split(&steps, *key, ".");
        collect_paths(document, strings_words(&steps), paths);
    }
    return paths;
}

// A path to nothing is left to the reader of its key.
static bool leaves(const char *boundary, const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_FREE char *real = realpath(path, NULL);
    return real && !equal(real, boundary) && !lies_in(real, boundary);
}

// `folder` is the problem's, and `named` is the file's path from there.
static bool add_layer(struct layers *layers, const char *folder, const char *named,
                      struct error *error) {
    AUTO_FREE char *path = path_join(folder, named);
    const char *extender = layers->count ? layers->items[layers->count - 1].path : NULL;
    for (size_t i = 0; i < layers->count; i++)
        if (is_same_file(layers->items[i].path, path))
            return fail(error, ERROR_INPUT, "%s: extends: it leads back to %s, in a cycle",
                        extender, layers->items[i].path);
    if (layers->count == MAX_LAYERS)
        return fail(error, ERROR_INPUT, "%s: extends: the limit is a chain of %d files", extender,
                    MAX_LAYERS);
    json_t *json = problem_json_read(path, error);
    if (!json)
        return extender && fail_within(error, "%s: extends", extender);
    *PUSH(layers->items, layers->count) = (struct layer){.path = xstrdup(path), .json = json};
    if (!json_is_object(json))
        return fail(error, ERROR_INPUT, "%s: expected an object", path);

    AUTO_FREE char *prefix = xstrndup(named, path_name(named) - named);
    json_auto_t *paths = paths_in(json);
    for (size_t i = 0; i < json_array_size(paths); i++) {
        json_t *string = json_array_get(paths, i);
        const char *own = json_string_value(string);
        AUTO_FREE char *moved = xformat("%s%s", *own == '/' ? "" : prefix, own);
        if (layers->boundary && leaves(layers->boundary, folder, moved))
            return fail(error, ERROR_INPUT, "%s: %s is outside the archive", path, own);
        json_string_set(string, moved);
    }
    const struct node extends = node_member(&(struct node){.json = json}, "extends");
    const char *next;
    if (!extends.json)
        return true;
    return read_string(&extends, &next, error) ? add_layer(layers, folder, next, error)
                                               : fail_within(error, "%s", path);
}

static bool read_layers(const char *path, struct layers *layers, struct error *error) {
    AUTO_FREE char *folder = path_parent(path);
    return add_layer(layers, folder, path_name(path), error);
}

// Objects merge by key, a null takes a default away, and any other value replaces it.
static void merge(json_t *defaults, json_t *own) {
    const char *key;
    json_t *value;
    json_object_foreach(own, key, value) {
        json_t *old = json_object_get(defaults, key);
        if (json_is_object(old) && json_is_object(value))
            merge(old, value);
        else if (old && json_is_null(value))
            json_object_del(defaults, key);
        else
            json_object_set(defaults, key, value);
    }
}

json_t *problem_json_resolve(const char *path, const char *boundary, struct error *error) {
    AUTO_LAYERS struct layers layers = {.boundary = boundary};
    if (!read_layers(path, &layers, error))
        return NULL;
    json_t *document = json_object();
    for (size_t i = layers.count; i-- > 0;)
        merge(document, layers.items[i].json);
    json_object_del(document, "extends");
    if (layers.count > 1)
        problem_json_drop_nulls(document);
    return document;
}

// The keys that lead to what a message is about, as in `limits.time_ms: ...`, `rules[0]: ...` or
// `limits: unknown key "time"`.
static struct strings keys_in(const char *message) {
    const char *const unknown = "unknown key \"";
    struct strings keys = {0};
    if (!starts_with(message, unknown)) {
        AUTO_FREE char *place = xstrndup(message, strcspn(message, ":["));
        strings_split(&keys, place, ".");
        message += strlen(place);
        message += strspn(message, ": ");
    }
    if (starts_with(message, unknown)) {
        message += strlen(unknown);
        strings_take(&keys, xstrndup(message, strcspn(message, "\"")));
    }
    return keys;
}

bool fail_in_problem_json(const char *path, struct error *error) {
    AUTO_LAYERS struct layers layers = {0};
    AUTO_STRINGS struct strings keys = keys_in(error->message);
    struct error unused;
    read_layers(path, &layers, &unused);
    size_t setter = 0, most = 0;
    for (size_t i = 0; i < layers.count; i++) {
        size_t depth = 0;
        const json_t *value = layers.items[i].json;
        while (depth < keys.count && (value = json_object_get(value, keys.items[depth])))
            depth++;
        if (depth > most) {
            most = depth;
            setter = i;
        }
    }
    if (!setter)
        return fail_in_json_file(path, error);
    AUTO_FREE char *place = json_file_place(layers.items[setter].path, error);
    return fail_within(error, "%s, which %s extends", place, path);
}
