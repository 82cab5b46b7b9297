#include "grading/matching/students.h"

#include <strings.h>

#include "grading/download/blackboard.h"
#include "grading/download/detect_layout.h"
#include "grading/roster/identity.h"

struct gathering {
    struct class *class;
    json_t *receipts, *places; // the second maps an id to an index of `students`
    char *wrapper;             // the folders that hold the whole class: "" or "lab3/"
    char *slug;                // how every clone's name starts: "" or "lab3-"
    struct convention convention;
    json_t *claims;
    size_t submissions, on_roster;
    size_t in_folders; // sources in plain folders
    const char *doubt; // the last warning that a doubt left somebody unlisted
};

static void gathering_free(struct gathering *gathering) {
    json_decref(gathering->receipts);
    json_decref(gathering->places);
    json_decref(gathering->claims);
    free(gathering->wrapper);
    free(gathering->slug);
}

static bool is_code(const struct entry *entry) {
    return entry->error_text || language_of(entry->path);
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

static void begin_attempt(struct student *student, const char *attempt) {
    size_t kept = 0;
    for (size_t i = 0; i < student->file_count; i++)
        if (student->files[i].of_attempt)
            free(student->files[i].name);
        else
            student->files[kept++] = student->files[i];
    student->file_count = kept;
    memcpy(student->attempt, attempt, sizeof student->attempt);
}

static void hand_in(struct student *student, const struct origin *origin,
                    const struct entry *entry) {
    bool of_attempt = origin->layout == LAYOUT_BLACKBOARD;
    int order = of_attempt ? strcmp(origin->attempt, student->attempt) : 0;
    if (order < 0)
        return;
    if (order > 0)
        begin_attempt(student, origin->attempt);
    student->late |= origin->late;
    student->shares_headers |= origin->layout == LAYOUT_FILE;
    if (entry->error_text || (*origin->file && !ends_with(entry->path, "/")))
        *PUSH(student->files, student->file_count) = (struct submitted_file){
            xstrdup(*origin->file ? origin->file : entry->path), entry, of_attempt};
}

// "ada_174.c" and "ada-64.c" are both Ada's, unless the roster has an "ada_174".
static void drop_problem_suffix(const struct class *class, struct origin *origin) {
    if (class->problem_count == 1 || roster_has_login(class->roster, origin->id))
        return;
    size_t suffix = 0;
    for (size_t i = 0; i < class->problem_count; i++) {
        const char *problem = class->problems[i].id;
        size_t ending = name_ending(origin->id, WORDS(problem)), rest = strlen(origin->id) - ending;
        if (ending && rest > 1 && strchr("_-.", origin->id[rest - 1]))
            suffix = MAX(suffix, ending + 1);
    }
    size_t length = strlen(origin->id) - suffix;
    origin->id[length] = origin->name[length] = '\0';
}

// Moodle files a group's work under the group's name and id, which may equal a student's id.
static bool hand_in_for_group(struct gathering *gathering, const struct origin *origin,
                              const struct entry *entry) {
    const struct roster *roster = gathering->class->roster;
    const char *group = identify_group(roster, origin);
    for (size_t i = 0; group && i < roster->count; i++)
        if (equal(roster->members[i].group, group))
            hand_in(&gathering->class->students[i], origin, entry);
    return group;
}

// An id that is neither a member's nor, as a Moodle group's may be, that of another name.
static char *unlisted_id(const struct gathering *gathering, const struct origin *origin) {
    const struct class *class = gathering->class;
    AUTO_FREE char *id =
        xformat("%s%s", roster_find(class->roster, origin->id) ? "unlisted-" : "", origin->id);
    const json_t *place = json_object_get(gathering->places, id);
    const char *holder = place ? class->students[json_integer_value(place)].name : id;
    return origin->layout == LAYOUT_MOODLE && !equal(holder, id) && !equal(holder, origin->name)
               ? xformat("%s-%s", id, origin->name)
               : xstrdup(id);
}

static void hand_in_unlisted(struct gathering *gathering, const struct origin *origin,
                             const struct entry *entry, const char *doubt) {
    struct class *class = gathering->class;
    AUTO_FREE char *id = unlisted_id(gathering, origin);
    if (class->roster->columns.kind && !json_object_get(gathering->places, id)) {
        strings_take(&class->warnings,
                     doubt ? xformat("%s (%s) is left unlisted: %s", origin->name, id, doubt)
                           : xformat("%s (%s) is not on the roster", origin->name, id));
        if (doubt)
            gathering->doubt = class->warnings.items[class->warnings.count - 1];
    }
    hand_in(student_for(gathering, id, origin->name), origin, entry);
}

// Its path below the wrapper; NULL if it lies in no student's place.
static const char *inner_path(const struct gathering *gathering, const struct entry *entry) {
    bool is_inside = starts_with(entry->path, gathering->wrapper);
    const char *path = entry->path + (is_inside ? strlen(gathering->wrapper) : 0);
    AUTO_FREE char *top = xstrndup(path, strcspn(path, "/"));
    return (is_inside || entry->error_text) && *top && !equal(top, "..") && !ends_with(top, ":")
               ? path
               : NULL;
}

static struct origin read_origin(const struct gathering *gathering, const char *path) {
    struct origin origin = convention_read(&gathering->convention, path);
    receipts_apply(gathering->receipts, path, &origin);
    if (origin.layout == LAYOUT_FILE)
        drop_problem_suffix(gathering->class, &origin);
    return origin;
}

static void note_claim(struct gathering *gathering, const struct entry *entry) {
    const char *path = inner_path(gathering, entry);
    if (!path)
        return;
    AUTO_ORIGIN struct origin origin = read_origin(gathering, path);
    claim_note(gathering->claims, &origin,
               identify(gathering->class->roster, &origin, gathering->slug));
}

static void place_entry(struct gathering *gathering, const struct entry *entry) {
    struct class *class = gathering->class;
    const char *path = inner_path(gathering, entry);
    if (!path) {
        if (entry->error_text)
            strings_take(&class->warnings, xformat("\"%s\" %s", entry->path, entry->error_text));
        return;
    }
    AUTO_ORIGIN struct origin origin = read_origin(gathering, path);
    if (origin.layout == LAYOUT_FILE && name_is_header(path)) {
        hand_in(&class->shared, &origin, entry);
        return;
    }
    const struct identity identity =
        claim_settle(gathering->claims, &origin, identify(class->roster, &origin, gathering->slug));
    const struct member *member = identity.member;
    if (origin.layout == LAYOUT_FILE && !member && !is_code(entry) &&
        (!name_is_mistaken(path) || !strcasecmp(origin.id, "README"))) {
        strings_take(&class->warnings, xformat("\"%s\" is nobody's submission", path));
        return;
    }
    gathering->submissions++;
    gathering->in_folders += origin.layout == LAYOUT_FOLDER && is_code(entry);
    if (hand_in_for_group(gathering, &origin, entry)) {
        gathering->on_roster++;
    } else if (member) {
        gathering->on_roster++;
        hand_in(student_for(gathering, member->id, member->name), &origin, entry);
    } else {
        hand_in_unlisted(gathering, &origin, entry, identity.doubt);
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
                                  .claims = json_object(),
                                  .wrapper = xstrdup("")};
    if (!gathering.receipts)
        return false;
    for (char *inner; (inner = inner_wrapper(class, gathering.wrapper));) {
        free(gathering.wrapper);
        gathering.wrapper = inner;
    }
    gathering.slug = find_slug(class->download, gathering.wrapper);
    gathering.convention = convention_find(class->download, gathering.wrapper, roster);
    for (size_t i = 0; i < class->download->count; i++)
        note_claim(&gathering, &class->download->entries[i]);
    // Members come first, so each has the same index in `students` until those are sorted.
    for (const struct member *member = roster->members; class->count < roster->count; member++)
        student_for(&gathering, member->id, member->name)->late =
            strstr(roster_cell(roster, member, roster->columns.status), " late");
    for (size_t i = 0; i < class->download->count; i++)
        place_entry(&gathering, &class->download->entries[i]);
    if (!gathering.submissions)
        return fail(error, ERROR_INPUT, "it holds no submissions");
    if (gathering.doubt && !gathering.on_roster)
        return fail(error, ERROR_INPUT, "nobody in it is surely on the roster; %s",
                    gathering.doubt);
    if (roster->columns.kind && !gathering.on_roster)
        return fail(error, ERROR_INPUT,
                    "nobody in it is on the roster: it has ids like %s, and the roster like %s",
                    class->students[class->count - 1].id, roster->members[0].id);
    if (!roster->columns.kind && class->count == 1 && gathering.in_folders > 1)
        strings_take(&class->warnings,
                     xformat("all %zu sources were taken for the work of one student, %s; if that "
                             "folder holds a class, name it as the download",
                             gathering.in_folders, class->students[0].id));
    if (class->download->has_undecoded_names)
        strings_add(&class->warnings,
                    "some names in the download are not UTF-8, so their bytes are "
                    "shown like %E9; name their encoding with --encoding");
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
