#include "grading/download/download.h"

#include "base/files.h"

// A number in a group's name, as in "team_12", is taken to be no longer than this.
#define MAX_GROUP_DIGITS 3

static bool can_read(const char *path, enum layout layout, size_t split) {
    AUTO_ORIGIN struct origin origin = {0};
    return origin_read(path, layout, split, &origin);
}

static void note_canvas_id(struct naming *naming, const char *path) {
    AUTO_ORIGIN struct origin origin = {0};
    if (!origin_read(path, LAYOUT_CANVAS, 0, &origin) || can_read(path, LAYOUT_CANVAS, 1))
        return;
    size_t length = strlen(origin.id);
    naming->shortest_id = naming->longest_id ? MIN(naming->shortest_id, length) : length;
    naming->longest_id = MAX(naming->longest_id, length);
}

static void count_layouts(const char *path, size_t fits[]) {
    for (enum layout layout = LAYOUT_CANVAS; layout < LAYOUT_COUNT; layout++)
        fits[layout] += can_read(path, layout, 0);
}

// A student can make a name fit a second layout, but cannot stop it fitting the true one. So none
// fits more names than the true one does.
static enum layout likeliest_layout(const size_t fits[], enum layout usual) {
    enum layout best = usual;
    for (enum layout layout = LAYOUT_COUNT - 1; layout >= LAYOUT_CANVAS; layout--)
        if (fits[layout] > fits[best])
            best = layout;
    return best;
}

struct naming naming_find(const struct download *download, const char *wrapper,
                          const struct roster *roster, enum layout earlier) {
    struct naming naming = {.roster = roster, .shortest_id = MAX_GROUP_DIGITS + 1};
    size_t fits[LAYOUT_COUNT] = {0};
    for (size_t i = 0; i < download->count; i++) {
        if (!starts_with(download->entries[i].name, wrapper))
            continue;
        const char *path = download->entries[i].name + strlen(wrapper);
        count_layouts(path, fits);
        note_canvas_id(&naming, path);
    }
    // A download of one name may fit two layouts equally well.
    enum layout usual = roster->columns.kind == ROSTER_CANVAS       ? LAYOUT_CANVAS
                        : roster->columns.kind == ROSTER_BLACKBOARD ? LAYOUT_BLACKBOARD
                                                                    : LAYOUT_MOODLE;
    naming.layout = likeliest_layout(fits, earlier >= LAYOUT_CANVAS ? earlier : usual);
    return naming;
}

// "team_3_48211_990017_a.c" is 48211's. The search ends at the first number that looks like an id,
// and so before the part that the student chose.
static size_t find_canvas_split(const struct naming *naming, const char *path) {
    for (size_t split = 0;; split++) {
        AUTO_ORIGIN struct origin origin = {0};
        if (!origin_read(path, LAYOUT_CANVAS, split, &origin))
            return 0;
        const struct member *member = roster_find(naming->roster, origin.id);
        if (!split && member && names_agree(origin.name, member->name))
            return 0;
        size_t length = strlen(origin.id);
        bool is_stranger = naming->roster->columns.kind == ROSTER_CANVAS && !member;
        if (length >= naming->shortest_id && !(is_stranger && length <= MAX_GROUP_DIGITS))
            return member || length <= naming->longest_id ? split : 0;
    }
}

struct origin naming_read(const struct naming *naming, const char *path) {
    struct origin origin = {0};
    // No student chooses how a name starts, and Brightspace's marks are there.
    if (!origin_read(path, LAYOUT_BRIGHTSPACE, 0, &origin) &&
        !origin_read(path, naming->layout, 0, &origin))
        origin = origin_of(path);
    size_t split = origin.layout == LAYOUT_CANVAS ? find_canvas_split(naming, path) : 0;
    if (split) {
        origin_free(&origin);
        origin_read(path, LAYOUT_CANVAS, split, &origin);
    }
    return origin;
}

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
    if (*inner)
        count_layouts(inner, owners->fits);
}

struct origin owner_of(const struct owners *owners, const char *path) {
    const char *inner = path + shared_folders(owners, path);
    struct origin origin = {0};
    if (!*inner || !origin_read(inner, likeliest_layout(owners->fits, LAYOUT_MOODLE), 0, &origin))
        return (struct origin){.id = xstrndup(path, inner - path + strcspn(inner, "/"))};
    AUTO_FREE char *id = origin.id;
    if (origin.layout != LAYOUT_BLACKBOARD)
        origin.id = xformat("%s_%s", origin.name, id);
    else
        origin.id = name_is_receipt(inner) ? NULL : name_attempt_stem(inner);
    return origin;
}
