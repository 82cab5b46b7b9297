#include "batch/class.h"

#include <strings.h>

#include "batch/receipts.h"

// A loose file with one of these endings is someone's failed submission, not the instructor's.
#define MISTAKEN_ENDINGS ".pdf .doc .docx .odt .rtf .txt .png .jpg .jpeg .py .java .exe"

struct gathering {
    struct class *class;
    json_t *receipts, *places; // the second maps an id to an index of `students`
    char *wrapper;             // the folders that hold the whole class: "" or "lab3/"
    char *slug;                // how every clone's name starts: "" or "lab3-"
    size_t submissions, on_roster;
};

static void gathering_free(struct gathering *gathering) {
    json_decref(gathering->receipts);
    json_decref(gathering->places);
    free(gathering->wrapper);
    free(gathering->slug);
}

static bool is_code(const struct entry *entry) {
    return entry->trouble || language_of(entry->path);
}

// The one folder in `wrapper`, if nothing else of note is there and it holds a class rather than
// the work of one student. Otherwise NULL.
static char *inner_wrapper(const struct class *class, const char *wrapper) {
    AUTO_FREE char *inner = NULL;
    size_t sources = 0, skipped = strlen(wrapper);
    bool holds_class = false;
    for (size_t i = 0; i < class->download->count; i++) {
        const struct entry *entry = &class->download->entries[i];
        if (!starts_with(entry->path, wrapper) || !entry->path[skipped] ||
            name_escapes(entry->path))
            continue;
        const char *path = entry->path + skipped, *slash = strchr(path, '/');
        AUTO_ORIGIN struct origin origin = origin_of(path);
        if (origin.layout == LAYOUT_FILE && !is_code(entry))
            continue;
        if (!slash || origin.layout != LAYOUT_FOLDER ||
            (inner && !starts_with(entry->path, inner)) ||
            roster_find_alias(class->roster, origin.id))
            return NULL;
        if (!inner)
            inner = xstrndup(entry->path, slash + 1 - entry->path);
        AUTO_ORIGIN struct origin within = slash[1] ? origin_of(slash + 1) : (struct origin){0};
        sources += is_code(entry);
        holds_class |= within.layout >= LAYOUT_CANVAS || sources > class->problem_count ||
                       (within.id && roster_find_alias(class->roster, within.id));
    }
    return holds_class ? xstrdup(inner) : NULL;
}

// GitHub Classroom names each clone ASSIGNMENT-LOGIN. Entries are sorted, so the first and the
// last folder have in common what all have.
static char *find_slug(const struct download *download, const char *wrapper) {
    const char *first = NULL, *last = NULL;
    for (size_t i = 0; i < download->count; i++) {
        const char *path = download->entries[i].path;
        if (starts_with(path, wrapper) && strchr(path + strlen(wrapper), '/')) {
            last = path + strlen(wrapper);
            first = first ? first : last;
        }
    }
    size_t length = 0;
    for (size_t i = 0; first && first[i] == last[i] && first[i] != '/'; i++)
        length = first[i] == '-' ? i + 1 : length;
    return xstrndup(first ? first : "", length);
}

static struct student *student_for(struct gathering *gathering, const char *id, const char *name) {
    struct class *class = gathering->class;
    const json_t *place = json_object_get(gathering->places, id);
    if (place)
        return &class->students[json_integer_value(place)];
    json_object_set_new(gathering->places, id, json_integer((json_int_t) class->count));
    struct student *student = PUSH(class->students, class->count);
    *student = (struct student){.id = xstrdup(id), .name = xstrdup(*name ? name : id)};
    return student;
}

static void drop_files(struct student *student) {
    while (student->file_count)
        free(student->files[--student->file_count].name);
    free(student->files);
    student->files = NULL;
}

static void hand_in(struct student *student, const struct origin *origin,
                    const struct entry *entry) {
    int order = strcmp(origin->attempt, student->attempt);
    if (order < 0)
        return;
    if (order > 0)
        drop_files(student);
    memcpy(student->attempt, origin->attempt, sizeof student->attempt);
    student->late |= origin->late;
    student->shares_headers |= origin->layout == LAYOUT_FILE;
    if (entry->trouble || (*origin->file && !ends_with(entry->path, "/")))
        *PUSH(student->files, student->file_count) =
            (struct handed){xstrdup(*origin->file ? origin->file : entry->path), entry};
}

// "ada_174.c" and "ada-64.c" are both Ada's.
static void drop_problem_suffix(const struct class *class, struct origin *origin) {
    for (size_t i = 0; class->problem_count > 1 && i < class->problem_count; i++) {
        const char *problem = class->problems[i].id;
        AUTO_FREE char *endings = xformat("_%s -%s .%s", problem, problem, problem);
        size_t length = strlen(origin->id) - name_ending(origin->id, endings);
        origin->id[length] = origin->name[length] = '\0';
    }
}

static const struct member *find_member(const struct gathering *gathering,
                                        const struct origin *origin) {
    const struct roster *roster = gathering->class->roster;
    const struct member *member = roster_find(roster, origin->id);
    // One system's numbers mean nothing in another's roster, even where they happen to be equal.
    if (origin->layout == LAYOUT_CANVAS || origin->layout == LAYOUT_MOODLE) {
        enum roster_kind own = origin->layout == LAYOUT_CANVAS ? ROSTER_CANVAS : ROSTER_MOODLE;
        return roster->kind == own || (roster->kind == ROSTER_PLAIN && member)
                   ? member
                   : roster_find_alias(roster, origin->name);
    }
    if (!member)
        member = roster_find_alias(roster, origin->id);
    if (!member && starts_with(origin->id, gathering->slug))
        member = roster_find_alias(roster, origin->id + strlen(gathering->slug));
    return member;
}

// Moodle files a group's work under the group's name and id, which may equal a student's id.
static bool hand_in_for_group(struct gathering *gathering, const struct origin *origin,
                              const struct entry *entry) {
    const struct roster *roster = gathering->class->roster;
    bool found = false;
    for (size_t i = 0; origin->layout == LAYOUT_MOODLE && i < roster->count; i++)
        if (*roster->members[i].group && equal(roster->members[i].group, origin->name)) {
            hand_in(&gathering->class->students[i], origin, entry);
            found = true;
        }
    return found;
}

static void hand_in_unlisted(struct gathering *gathering, const struct origin *origin,
                             const struct entry *entry) {
    struct class *class = gathering->class;
    AUTO_FREE char *id =
        xformat("%s%s", roster_find(class->roster, origin->id) ? "unlisted-" : "", origin->id);
    if (class->roster->kind && !json_object_get(gathering->places, id))
        strings_take(&class->warnings, xformat("%s (%s) is not on the roster", origin->name, id));
    hand_in(student_for(gathering, id, origin->name), origin, entry);
}

static void place_entry(struct gathering *gathering, const struct entry *entry) {
    struct class *class = gathering->class;
    if (!starts_with(entry->path, gathering->wrapper) && !entry->trouble)
        return;
    const char *path = entry->path;
    path += starts_with(path, gathering->wrapper) ? strlen(gathering->wrapper) : 0;
    AUTO_FREE char *top = xstrndup(path, strcspn(path, "/"));
    if (!*top || equal(top, "..") || ends_with(top, ":")) {
        if (entry->trouble)
            strings_take(&class->warnings, xformat("\"%s\" %s", entry->path, entry->trouble));
        return;
    }
    AUTO_ORIGIN struct origin origin = origin_of(path);
    receipts_apply(gathering->receipts, path, &origin);
    if (origin.layout == LAYOUT_FILE && name_is_header(path)) {
        hand_in(&class->shared, &origin, entry);
        return;
    }
    if (origin.layout == LAYOUT_FILE)
        drop_problem_suffix(class, &origin);
    const struct member *member = find_member(gathering, &origin);
    if (origin.layout == LAYOUT_FILE && !member && !is_code(entry) &&
        (!name_ending(path, MISTAKEN_ENDINGS) || !strcasecmp(origin.id, "README"))) {
        strings_take(&class->warnings, xformat("\"%s\" is nobody's submission", path));
        return;
    }
    gathering->submissions++;
    if (hand_in_for_group(gathering, &origin, entry)) {
        gathering->on_roster++;
    } else if (member) {
        gathering->on_roster++;
        hand_in(student_for(gathering, member->id, member->name), &origin, entry);
    } else {
        hand_in_unlisted(gathering, &origin, entry);
    }
}

static int compare_students(const void *a, const void *b) {
    return strcmp(((const struct student *)a)->id, ((const struct student *)b)->id);
}

bool class_gather(struct class *class, struct error *error) {
    const struct roster *roster = class->roster;
    AUTO(gathering_free)
    struct gathering gathering = {.class = class,
                                  .receipts = receipts_read(class->download, error),
                                  .places = json_object(),
                                  .wrapper = xstrdup("")};
    if (!gathering.receipts)
        return false;
    for (char *inner; (inner = inner_wrapper(class, gathering.wrapper));) {
        free(gathering.wrapper);
        gathering.wrapper = inner;
    }
    gathering.slug = find_slug(class->download, gathering.wrapper);
    // Members come first, so each has the same index in `students` until those are sorted.
    for (const struct member *member = roster->members; class->count < roster->count; member++)
        student_for(&gathering, member->id, member->name)->late = member->late;
    for (size_t i = 0; i < class->download->count; i++)
        place_entry(&gathering, &class->download->entries[i]);
    if (!gathering.submissions)
        return fail(error, ERROR_INPUT, "it holds no submissions");
    if (roster->kind && !gathering.on_roster)
        return fail(error, ERROR_INPUT,
                    "nobody in it is on the roster: it has ids like %s, and the roster like %s",
                    class->students[class->count - 1].id, roster->members[0].id);
    qsort(class->students, class->count, sizeof *class->students, compare_students);
    return true;
}

void class_free(struct class *class) {
    for (size_t i = 0; i < class->count; i++) {
        drop_files(&class->students[i]);
        free(class->students[i].id);
        free(class->students[i].name);
    }
    drop_files(&class->shared);
    free(class->students);
    strings_free(&class->warnings);
}
