#include "grading/matching/students.h"

#include <strings.h>

#include "base/files.h"
#include "grading/download/download.h"
#include "grading/roster/roster.h"
#include "lang/file_names.h"
#include "lang/make/make.h"
#include "lang/plan.h"

struct gathering {
    struct class *class;
    json_t *receipts;
    struct handin shared; // the headers that lie beside the files of all
    char *wrapper;        // the folders that hold the whole class: "" or "lab3/"
    char *slug;           // how every clone's name starts: "" or "lab3-"
    struct naming naming;
    json_t *claims;
    size_t submissions, on_roster;
    size_t in_folders;   // sources in plain folders
    size_t loose;        // sources that are each a student's whole work
    const char *unnamed; // a file that is nobody's, and has no ending; or NULL
    const char *undated; // an entry from Brightspace whose time cannot be read; or NULL
    char *doubt;         // the last one that left somebody unlisted
};

static void gathering_free(struct gathering *gathering) {
    json_decref(gathering->receipts);
    handin_free(&gathering->shared);
    json_decref(gathering->claims);
    free(gathering->wrapper);
    free(gathering->slug);
    free(gathering->doubt);
}

static bool is_code(const struct class *class, const struct submitted_file *entry) {
    return entry->error_text || problems_taking(class->assignment, entry->name);
}

// Adds the sources below `folder`, but for tests and old copies. False if they are too many for one
// student, or one cannot be read.
static bool read_sources(const struct class *class, const char *folder, struct source *sources) {
    for (size_t i = 0; i < class->download->count; i++) {
        const struct submitted_file *entry = &class->download->entries[i];
        if (!starts_with(entry->name, folder) || !is_code(class, entry))
            continue;
        AUTO_FREE char *name = name_as_source(entry->name + strlen(folder));
        AUTO_BUFFER struct buffer bytes = {0};
        struct error unused;
        if (!entry->is_kept || !store_read(entry->bytes, &bytes, &unused))
            return false;
        if (!name_is_set_aside(name) &&
            !source_add_file(sources, name, buffer_string(&bytes), bytes.length))
            return false;
    }
    return true;
}

static bool holds_made_project(const struct download *download, const char *folder) {
    for (size_t i = 0; download->keeps_data && i < download->count; i++) {
        const char *name = download->entries[i].name;
        if (starts_with(name, folder) &&
            (is_read_by_make(name + strlen(folder)) || lies_in(name + strlen(folder), "src")))
            return true;
    }
    return false;
}

// Each student of a class answers by themselves, so their files do not need each other.
static bool holds_one_program(const struct class *class, const char *folder) {
    if (holds_made_project(class->download, folder))
        return true;
    AUTO_SOURCE struct source sources = {0};
    if (!read_sources(class, folder, &sources))
        return false;
    for (size_t i = 0; i < class->assignment->count; i++)
        if (plan_is_one_program(&sources, &class->assignment->parts[i].problem.build))
            return true;
    return false;
}

// The one folder in `wrapper`, if nothing else of note is there and it holds a class rather than
// the work of one student. Otherwise NULL.
static char *inner_wrapper(const struct class *class, const char *wrapper) {
    AUTO_FREE char *inner = NULL;
    size_t sources = 0, skipped = strlen(wrapper);
    bool holds_class = false;
    for (size_t i = 0; i < class->download->count; i++) {
        const struct submitted_file *entry = &class->download->entries[i];
        if (!starts_with(entry->name, wrapper) || !entry->name[skipped] ||
            name_escapes(entry->name))
            continue;
        const char *path = entry->name + skipped, *slash = strchr(path, '/');
        AUTO_ORIGIN struct origin origin = origin_of(path);
        if (origin.layout == LAYOUT_FILE && !is_code(class, entry))
            continue;
        if (!slash || origin.layout != LAYOUT_FOLDER ||
            (inner && !starts_with(entry->name, inner)) ||
            roster_find_alias(class->roster, origin.id) ||
            json_object_get(class->known_ids, origin.id))
            return NULL;
        if (!inner)
            inner = xstrndup(entry->name, slash + 1 - entry->name);
        AUTO_ORIGIN struct origin within = slash[1] ? origin_of(slash + 1) : (struct origin){0};
        sources += is_code(class, entry);
        holds_class |= within.layout >= LAYOUT_CANVAS ||
                       (within.id && roster_find_alias(class->roster, within.id));
    }
    if (inner && sources > class->assignment->count && !holds_class)
        holds_class = !holds_one_program(class, inner);
    return holds_class ? xstrdup(inner) : NULL;
}

// GitHub Classroom names each clone ASSIGNMENT-LOGIN. Entries are sorted, so the first and the
// last folder have in common what all have.
static char *find_slug(const struct download *download, const char *wrapper) {
    const char *first = NULL, *last = NULL;
    for (size_t i = 0; i < download->count; i++) {
        const char *path = download->entries[i].name;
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

struct student *class_student(struct class *class, const char *id, const char *name) {
    const json_t *place = json_object_get(class->places, id);
    if (place)
        return &class->students[json_integer_value(place)];
    json_object_set_new(class->places, id, json_integer((json_int_t) class->count));
    struct student *student = PUSH(class->students, class->count);
    *student = (struct student){.id = xstrdup(id), .name = xstrdup(*name ? name : id)};
    return student;
}

// The length of "_174" or "-q1" at the end of an id, for a problem 174 or a listed file q1.c.
static size_t problem_suffix(const struct part *part, const char *id) {
    AUTO_STRINGS struct strings words = {0};
    strings_add(&words, part->problem.id);
    for (size_t i = 0; i < part->files.count; i++)
        strings_take(&words, name_stem(part->files.items[i]));
    size_t ending = name_ending(id, strings_words(&words)), rest = strlen(id) - ending;
    return ending && rest > 1 && strchr("_-.", id[rest - 1]) ? ending + 1 : 0;
}

// "ada_174.c" and "ada-64.c" are both Ada's, unless the roster has an "ada_174".
static void drop_problem_suffix(const struct class *class, struct origin *origin) {
    if (class->assignment->count == 1 || roster_has_login(class->roster, origin->id))
        return;
    size_t suffix = 0;
    for (size_t i = 0; i < class->assignment->count; i++)
        suffix = MAX(suffix, problem_suffix(&class->assignment->parts[i], origin->id));
    size_t length = strlen(origin->id) - suffix;
    origin->id[length] = origin->name[length] = '\0';
}

// Moodle files a group's work under the group's name and id, which may equal a student's id.
static bool hand_in_for_group(struct gathering *gathering, const struct origin *origin,
                              const struct submitted_file *entry) {
    const struct roster *roster = gathering->class->roster;
    const char *group = identify_group(roster, origin);
    for (size_t i = 0; group && i < roster->count; i++)
        if (equal(roster->members[i].group, group)) {
            struct student *student = &gathering->class->students[i];
            student_hand_in(student, origin, entry);
            for (size_t j = 0; j < student->handin_count; j++)
                if (!student->handins[j].team)
                    student->handins[j].team = xstrdup(group);
        }
    return group;
}

// An id that is neither a member's nor, as a Moodle group's may be, that of another name.
static char *unlisted_id(const struct gathering *gathering, const struct origin *origin) {
    const struct class *class = gathering->class;
    AUTO_FREE char *id =
        xformat("%s%s", roster_find(class->roster, origin->id) ? "unlisted-" : "", origin->id);
    const json_t *place = json_object_get(class->places, id);
    const char *holder = place ? class->students[json_integer_value(place)].name : id;
    bool may_clash = origin->layout == LAYOUT_MOODLE || origin->layout == LAYOUT_BRIGHTSPACE;
    return may_clash && !equal(holder, id) && !equal(holder, origin->name)
               ? xformat("%s-%s", id, origin->name)
               : xstrdup(id);
}

static void hand_in_unlisted(struct gathering *gathering, const struct origin *origin,
                             const struct submitted_file *entry, const char *doubt) {
    struct class *class = gathering->class;
    AUTO_FREE char *id = unlisted_id(gathering, origin);
    struct student *student = class_student(class, id, origin->name);
    if (doubt && !student->handin_count) {
        student->doubt = doubt;
        free(gathering->doubt);
        gathering->doubt = xformat("%s (%s) is left unlisted: %s", origin->name, id, doubt);
    }
    student_hand_in(student, origin, entry);
}

// Its path below the wrapper; NULL if it lies in no student's place.
static const char *inner_path(const struct gathering *gathering,
                              const struct submitted_file *entry) {
    bool is_inside = starts_with(entry->name, gathering->wrapper);
    const char *path = entry->name + (is_inside ? strlen(gathering->wrapper) : 0);
    AUTO_FREE char *top = xstrndup(path, strcspn(path, "/"));
    return (is_inside || entry->error_text) && *top && !equal(top, "..") && !ends_with(top, ":")
               ? path
               : NULL;
}

static struct origin read_origin(const struct gathering *gathering, const char *path) {
    struct origin origin = naming_read(&gathering->naming, path);
    receipts_apply(gathering->receipts, path, &origin);
    if (origin.layout == LAYOUT_FILE)
        drop_problem_suffix(gathering->class, &origin);
    return origin;
}

static void note_claim(struct gathering *gathering, const struct submitted_file *entry) {
    const char *path = inner_path(gathering, entry);
    if (!path)
        return;
    AUTO_ORIGIN struct origin origin = read_origin(gathering, path);
    claim_note(gathering->claims, &origin,
               identify(gathering->class->roster, &origin, gathering->slug));
}

// Canvas downloads a group's work once, under the group's name and one member's id.
static void warn_of_canvas_group(struct class *class, const struct origin *origin,
                                 const struct member *member) {
    if (origin->layout != LAYOUT_CANVAS || !class->roster->table.decoding.is_utf8 ||
        !*member->name || class_student(class, member->id, member->name)->handin_count ||
        name_has_part_of(origin->name, member->name))
        return;
    strings_take(
        &class->warnings,
        xformat("the work of %s (%s) is filed as \"%s\"; if that is a group, Canvas does not "
                "say who else is in it, so give them their points in adjustments.csv",
                member->name, member->id, origin->name));
}

static void place_entry(struct gathering *gathering, const struct submitted_file *entry) {
    struct class *class = gathering->class;
    const char *path = inner_path(gathering, entry);
    if (!path) {
        if (entry->error_text)
            strings_take(&class->warnings, xformat("\"%s\" %s", entry->name, entry->error_text));
        return;
    }
    AUTO_ORIGIN struct origin origin = read_origin(gathering, path);
    if (origin.layout == LAYOUT_BRIGHTSPACE && !*origin.attempt)
        gathering->undated = path;
    if (gathering->naming.layout == LAYOUT_BRIGHTSPACE && equal(path, "index.html"))
        return;
    if (origin.layout == LAYOUT_FILE && is_header_name(path)) {
        handin_add_entry(&gathering->shared, &origin, entry);
        return;
    }
    const struct identity identity =
        claim_settle(gathering->claims, &origin, identify(class->roster, &origin, gathering->slug));
    const struct member *member = identity.member;
    AUTO_FREE char *group = origin.folder && !member ? name_without_member(origin.name) : NULL;
    if (group && !identify_group(class->roster, &origin))
        origin.name[strlen(group)] = '\0';
    if (origin.layout == LAYOUT_FILE && !member && !entry->error_text && !name_is_code(path) &&
        (!name_is_mistaken(path) || !strcasecmp(origin.id, "README"))) {
        strings_take(&class->warnings, xformat("\"%s\" is nobody's submission", path));
        if (!*extension_of(path))
            gathering->unnamed = path;
        return;
    }
    gathering->submissions++;
    gathering->loose += origin.layout == LAYOUT_FILE && is_code(class, entry);
    gathering->in_folders += origin.layout == LAYOUT_FOLDER && is_code(class, entry);
    if (hand_in_for_group(gathering, &origin, entry)) {
        gathering->on_roster++;
    } else if (member) {
        gathering->on_roster++;
        warn_of_canvas_group(class, &origin, member);
        student_hand_in(class_student(class, member->id, member->name), &origin, entry);
    } else {
        hand_in_unlisted(gathering, &origin, entry, identity.doubt);
    }
}

static void complete_handins(struct gathering *gathering) {
    const struct assignment *assignment = gathering->class->assignment;
    const struct roster *roster = gathering->class->roster;
    for (size_t i = 0; i < gathering->class->count; i++) {
        struct handin *handin = student_newest(&gathering->class->students[i]);
        for (size_t j = 0; handin && handin->is_loose && j < gathering->shared.file_count; j++)
            handin_add_file(handin, gathering->shared.files[j]);
        if (!handin || i >= roster->count || roster->columns.status == NO_COLUMN)
            continue;
        const char *status = roster_cell(roster, &roster->members[i], roster->columns.status);
        if (handin->account)
            continue;
        if (roster->columns.kind == ROSTER_MOODLE)
            handin->timing = roster_timing(roster, &roster->members[i], assignment->due);
        else
            handin->timing.is_marked_late |= strstr(status, " late") != NULL;
        handin->is_draft = starts_with(status, "Draft");
        if (handin->feedback_name && assignment->late.percent > 0 &&
            starts_with(status, "No submission"))
            handin->doubt = xstrdup("The worksheet is older than these files, and has no time for "
                                    "them. " ADD_WITH_WORKSHEET);
    }
}

static bool fail_off_roster(const struct gathering *gathering, struct error *error) {
    const struct class *class = gathering->class;
    const char *stranger = class->students[class->count - 1].id, *cause = "";
    if (gathering->doubt)
        return fail(error, ERROR_INPUT, "nobody in it is surely on the roster; %s",
                    gathering->doubt);
    if (gathering->naming.layout == LAYOUT_BRIGHTSPACE)
        return fail(error, ERROR_INPUT,
                    "nobody in it is on the roster: Brightspace's download is matched by names, "
                    "such as \"%s\", so export the grades with Last Name and First Name. For "
                    "groups, the roster needs a column \"Group\"",
                    class->students[class->count - 1].name);
    if (starts_with(stranger, "anon_"))
        cause =
            ". Canvas hides the ids while grading is anonymous; turn that off and download again";
    else if (class->roster->columns.kind == ROSTER_PLAIN)
        cause = ". If another column has the ids, name it with --id-column; otherwise give each "
                "file or folder just its student's id, login or name";
    return fail(error, ERROR_INPUT,
                "nobody in it is on the roster: it has ids like %s, and the roster like %s%s",
                stranger, class->roster->members[0].id, cause);
}

static bool check_class(const struct gathering *gathering, struct error *error) {
    struct class *class = gathering->class;
    if (class->download->has_undecoded_names)
        strings_add(&class->warnings,
                    "some names in the download are not UTF-8, so their bytes are "
                    "shown like %E9; name their encoding with --encoding");
    if (gathering->undated)
        return fail(
            error, ERROR_INPUT,
            "the time in \"%.200s\" cannot be read for sure, so it is not known which attempt is "
            "the latest; choose English in Brightspace's account settings, and download again",
            gathering->undated);
    if (class->known_ids)
        return true;
    if (!gathering->submissions && gathering->unnamed)
        return fail(error, ERROR_INPUT,
                    "it holds no submissions: files such as \"%.200s\" were passed over for having "
                    "no ending; if they are sources, add one such as .c to their names",
                    gathering->unnamed);
    if (!gathering->submissions)
        return fail(error, ERROR_INPUT, "it holds no submissions");
    if (class->roster->count && !gathering->on_roster)
        return fail_off_roster(gathering, error);
    if (!class->roster->count && gathering->loose && class->count > 1 &&
        holds_one_program(class, gathering->wrapper))
        return fail(error, ERROR_INPUT,
                    "its sources are the parts of one program, not the work of %zu students; give "
                    "it to `judge run`, or name the folder that holds a folder for each student",
                    class->count);
    if (!class->roster->count && class->count == 1 && gathering->in_folders > 1 &&
        !holds_one_program(class, gathering->wrapper))
        strings_take(&class->warnings,
                     xformat("all %zu sources were taken for the work of one student, %s; if that "
                             "folder holds a class, name it as the download",
                             gathering->in_folders, class->students[0].id));
    if (!class->roster->count && *gathering->wrapper && gathering->loose > 1 && class->count > 1)
        strings_take(&class->warnings,
                     xformat("each of the %zu sources in %s was taken for another student's work; "
                             "if they are one student's, give that folder to `judge run`",
                             gathering->loose, gathering->wrapper));
    return true;
}

bool class_gather(struct class *class, struct error *error) {
    const struct roster *roster = class->roster;
    // Members come first, so each has the same index in `students` until those are sorted.
    class->places = json_object();
    for (size_t i = 0; i < roster->count; i++)
        class_student(class, roster->members[i].id, roster->members[i].name);
    if (class->download->served.title)
        return class_gather_served(class, error);
    AUTO(gathering_free)
    struct gathering gathering = {.class = class,
                                  .receipts = receipts_read(class->download, error),
                                  .claims = json_object(),
                                  .wrapper = xstrdup("")};
    if (!gathering.receipts)
        return false;
    for (char *inner; (inner = inner_wrapper(class, gathering.wrapper));) {
        free(gathering.wrapper);
        gathering.wrapper = inner;
    }
    gathering.slug = find_slug(class->download, gathering.wrapper);
    gathering.naming =
        naming_find(class->download, gathering.wrapper, roster, class->stored_layout);
    for (size_t i = 0; i < class->download->count; i++)
        note_claim(&gathering, &class->download->entries[i]);
    for (size_t i = 0; i < class->download->count; i++)
        place_entry(&gathering, &class->download->entries[i]);
    complete_handins(&gathering);
    if (!class->known_ids)
        class_hold_doubles(class);
    return check_class(&gathering, error);
}

static int compare_students(const void *a, const void *b) {
    return strcmp(((const struct student *)a)->id, ((const struct student *)b)->id);
}

void class_sort(struct class *class) {
    json_decref(class->places);
    class->places = NULL;
    if (class->count)
        qsort(class->students, class->count, sizeof *class->students, compare_students);
}

void class_free(struct class *class) {
    for (size_t i = 0; i < class->count; i++)
        student_free(&class->students[i]);
    free(class->students);
    json_decref(class->places);
    strings_free(&class->warnings);
}
