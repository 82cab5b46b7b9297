#include "grading/download/download.h"

#include "grading/roster/roster.h"

// A number in a group's name, as in "team_12", is taken to be no longer than this.
#define MAX_GROUP_DIGITS 3

static bool can_read(const char *path, enum layout layout, size_t split) {
    AUTO_ORIGIN struct origin origin = {0};
    return origin_read(path, layout, split, &origin);
}

static void note_canvas_id(struct naming *convention, const char *path) {
    AUTO_ORIGIN struct origin origin = {0};
    if (!origin_read(path, LAYOUT_CANVAS, 0, &origin) || can_read(path, LAYOUT_CANVAS, 1))
        return;
    size_t length = strlen(origin.id);
    convention->shortest_id =
        convention->longest_id ? MIN(convention->shortest_id, length) : length;
    convention->longest_id = MAX(convention->longest_id, length);
}

// A student can make a name fit a second layout, but cannot stop it fitting the true one. So none
// fits more names than the true one does.
struct naming convention_find(const struct download *download, const char *wrapper,
                              const struct roster *roster) {
    struct naming convention = {.roster = roster,
                                .layout = roster->columns.kind == ROSTER_CANVAS ? LAYOUT_CANVAS
                                                                                : LAYOUT_MOODLE,
                                .shortest_id = MAX_GROUP_DIGITS + 1};
    size_t fits[LAYOUT_BLACKBOARD + 1] = {0};
    for (size_t i = 0; i < download->count; i++) {
        if (!starts_with(download->entries[i].path, wrapper))
            continue;
        const char *path = download->entries[i].path + strlen(wrapper);
        for (enum layout layout = LAYOUT_CANVAS; layout <= LAYOUT_BLACKBOARD; layout++)
            fits[layout] += can_read(path, layout, 0);
        note_canvas_id(&convention, path);
    }
    for (enum layout layout = LAYOUT_BLACKBOARD; layout >= LAYOUT_CANVAS; layout--)
        if (fits[layout] > fits[convention.layout])
            convention.layout = layout;
    return convention;
}

// "team_3_48211_990017_a.c" is 48211's. The search ends at the first number that looks like an id,
// and so before the part that the student chose.
static size_t find_canvas_split(const struct naming *convention, const char *path) {
    for (size_t split = 0;; split++) {
        AUTO_ORIGIN struct origin origin = {0};
        if (!origin_read(path, LAYOUT_CANVAS, split, &origin))
            return 0;
        const struct member *member = roster_find(convention->roster, origin.id);
        if (!split && member && names_agree(origin.name, member->name))
            return 0;
        size_t length = strlen(origin.id);
        bool is_stranger = convention->roster->columns.kind == ROSTER_CANVAS && !member;
        if (length >= convention->shortest_id && !(is_stranger && length <= MAX_GROUP_DIGITS))
            return member || length <= convention->longest_id ? split : 0;
    }
}

struct origin convention_read(const struct naming *convention, const char *path) {
    struct origin origin = {0};
    if (!origin_read(path, convention->layout, 0, &origin))
        origin = origin_of(path);
    size_t split = origin.layout == LAYOUT_CANVAS ? find_canvas_split(convention, path) : 0;
    if (split) {
        origin_free(&origin);
        origin_read(path, LAYOUT_CANVAS, split, &origin);
    }
    return origin;
}
