#include "grading/download/download.h"

#include "base/files.h"

// The length of the folders that start both the wrapper and the path.
static size_t shared_folders(const struct owners *owners, const char *path) {
    const char *wrapper = buffer_string(&owners->wrapper);
    size_t length = 0;
    for (size_t i = 0; wrapper[i] && wrapper[i] == path[i]; i++)
        length = path[i] == '/' ? i + 1 : length;
    return length;
}

// Any other file, such as a gradebook, may lie beside the folder that holds the class.
static bool is_submission(const struct owners *owners, const char *name) {
    AUTO_ORIGIN struct origin origin = *name ? origin_of(name) : (struct origin){0};
    return origin.layout != LAYOUT_FILE || problems_taking(owners->assignment, name);
}

void owners_note(struct owners *owners, const char *path) {
    if (name_escapes(path))
        return;
    size_t folders = path_name(path) - path, shared = shared_folders(owners, path);
    bool is_pinned = is_submission(owners, path + folders);
    if (shared == owners->wrapper.length && !owners->is_deepest) {
        buffer_add_bytes(&owners->wrapper, path + shared, folders - shared);
        owners->is_deepest = is_pinned;
    } else if (shared < owners->wrapper.length && (shared < folders || is_pinned)) {
        buffer_truncate(&owners->wrapper, shared);
        owners->is_deepest = true;
        memset(owners->fits, 0, sizeof owners->fits);
    }
    const char *inner = path + shared_folders(owners, path);
    for (enum layout layout = LAYOUT_CANVAS; *inner && layout <= LAYOUT_BLACKBOARD; layout++) {
        AUTO_ORIGIN struct origin origin = {0};
        owners->fits[layout] += origin_read(inner, layout, 0, &origin);
    }
}

// A student can make a name fit a second layout, but cannot stop it fitting the true one.
static enum layout likeliest_layout(const struct owners *owners) {
    enum layout best = LAYOUT_MOODLE;
    for (enum layout layout = LAYOUT_BLACKBOARD; layout >= LAYOUT_CANVAS; layout--)
        if (owners->fits[layout] > owners->fits[best])
            best = layout;
    return best;
}

struct origin owner_of(const struct owners *owners, const char *path) {
    const char *inner = path + shared_folders(owners, path);
    struct origin origin = {0};
    if (!*inner || !origin_read(inner, likeliest_layout(owners), 0, &origin))
        return (struct origin){.id = xstrndup(path, inner - path + strcspn(inner, "/"))};
    AUTO_FREE char *id = origin.id;
    if (origin.layout != LAYOUT_BLACKBOARD)
        origin.id = xformat("%s_%s", origin.name, id);
    else
        origin.id = name_is_receipt(inner) ? NULL : name_attempt_stem(inner);
    return origin;
}

void owners_free(struct owners *owners) {
    buffer_free(&owners->wrapper);
}
