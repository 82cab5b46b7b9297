#include "grading/download/names.h"

#include <ctype.h>
#include <strings.h>

#include "base/digest.h"
#include "base/files.h"
#include "base/utf8.h"
#include "lang/file_names.h"
#include "lang/language.h"

#define MAX_NAMES_SHOWN 6
#define MOODLE_MARK "_assignsubmission_"
#define CANVAS_QUIZ_MARK "_question"

char *name_spell_bytes(const char *name) {
    if (utf8_valid(name, strlen(name)))
        return xstrdup(name);
    struct buffer spelt = {0};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        // In Big5 and Shift JIS, a backslash may be the second half of a character.
        if (*at >= 0x80 || (*at == '\\' && spelt.length && at[-1] >= 0x80))
            buffer_printf(&spelt, "%%%02X", *at);
        else
            buffer_add_bytes(&spelt, at, 1);
    }
    return buffer_take(&spelt);
}

char *name_clean(const char *raw, bool *undecoded) {
    // Decoded part by part, so that a folder reads the same whatever is in it.
    AUTO_BUFFER struct buffer decoded = {0};
    for (size_t length; *raw; raw += length) {
        length = MAX(strcspn(raw, "/"), 1);
        AUTO_BUFFER struct buffer part = {0};
        *undecoded |= !decode_text(raw, length, &part).is_utf8;
        AUTO_FREE char *spelt = name_spell_bytes(buffer_string(&part));
        buffer_add(&decoded, spelt);
    }
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, buffer_string(&decoded), "/\\");
    struct buffer clean = {0};
    bool absolute = strspn(buffer_string(&decoded), "/\\") > 0;
    for (size_t i = 0; i < parts.count; i++)
        if (!equal(parts.items[i], "."))
            buffer_printf(&clean, "%s%s", clean.length || absolute ? "/" : "", parts.items[i]);
    return buffer_take(&clean);
}

bool name_escapes(const char *path) {
    AUTO_FREE char *framed = xformat("/%s/", path);
    return path[0] == '/' || (path[0] && starts_with(path + 1, ":/")) || strstr(framed, "/../");
}

// Moodle's entries start with a person's name, which is "." for those who have only one.
static bool is_hidden(const char *part) {
    if (*part != '.')
        return false;
    AUTO_ORIGIN struct origin origin = origin_of(part);
    return origin.layout < LAYOUT_MOODLE || part[1] == '_' || part[1] == '#';
}

bool name_is_junk(const char *path) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, path, "/");
    for (size_t i = 0; i < parts.count; i++)
        if (is_hidden(parts.items[i]) ||
            is_one_of(parts.items[i],
                      WORDS("__MACOSX", "CMakeFiles", "Thumbs.db", "desktop.ini", "site-packages",
                            "__pycache__", "node_modules", "activate_this.py")))
            return true;
    return false;
}

size_t name_ending(const char *path, const char *const endings[]) {
    for (size_t length = strlen(path); *endings; endings++) {
        size_t size = strlen(*endings);
        if (length > size && !strcasecmp(path + length - size, *endings))
            return size;
    }
    return 0;
}

char *name_as_source(const char *path) {
    AUTO_FREE char *stem = xstrndup(path, strlen(path) - name_ending(path, WORDS(".txt")));
    if (equal(stem, path))
        return xstrdup(path);
    // Canvas puts its counter before the last dot.
    AUTO_FREE char *plain = name_without_counter(path);
    plain[strlen(plain) - strlen(".txt")] = '\0';
    if (is_code_name(stem))
        return xstrdup(stem);
    return xstrdup(is_code_name(plain) ? plain : path);
}

bool name_is_code(const char *path) {
    AUTO_FREE char *source = name_as_source(path);
    return is_code_name(source);
}

bool name_is_mistaken(const char *path) {
    return name_ending(path, WORDS(".pdf", ".doc", ".docx", ".odt", ".rtf", ".txt", ".png", ".jpg",
                                   ".jpeg", ".py", ".java", ".exe"));
}

size_t name_archive_ending(const char *path) {
    size_t simple = name_ending(path, WORDS(".zip", ".tar", ".tgz", ".7z", ".rar"));
    if (simple)
        return simple;
    // Canvas may put its counter inside the ending, as in "lab5.tar-1.gz".
    AUTO_FREE char *plain = name_without_counter(path);
    if (!name_ending(plain, WORDS(".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")))
        return 0;
    return strlen(memrchr(path, '.', strrchr(path, '.') - path));
}

// In a shape, 0 stands for a digit and f for a hexadecimal one.
static bool fits_shape(char character, char shape) {
    if (shape == '0')
        return isdigit((unsigned char)character);
    return shape == 'f' ? isxdigit((unsigned char)character) : character == shape;
}

static bool starts_with_shape(const char *string, const char *shape) {
    for (; *shape; shape++, string++)
        if (!fits_shape(*string, *shape))
            return false;
    return true;
}

// Blackboard writes "_attempt_" before its time stamp, but translates the word. Returns where the
// stamp is, and sets `word` to the underscore before that word; or returns NULL.
static const char *find_attempt(const char *path, const char **word) {
    for (const char *at = path, *last = NULL; (at = strchr(at, '_')); last = at++) {
        if (!last || last + 1 == at || !starts_with_shape(at + 1, ATTEMPT_SHAPE))
            continue;
        const char *rest = at + 1 + strlen(ATTEMPT_SHAPE);
        bool is_word = strpbrk(last, DIGIT_SET "/") > at;
        if (starts_with(last, "_attempt_") || (is_word && (*rest == '_' || equal(rest, ".txt")))) {
            *word = last;
            return at + 1;
        }
    }
    return NULL;
}

bool name_is_receipt(const char *path) {
    const char *word, *stamp = find_attempt(path, &word);
    return stamp && equal(stamp + strlen(ATTEMPT_SHAPE), ".txt");
}

char *name_attempt_stem(const char *path) {
    const char *word = path;
    find_attempt(path, &word);
    return xstrndup(path, word - path);
}

// The length of the counters that start here, if an extension follows them; or 0.
static size_t counters_at(const char *at) {
    static const char *const shapes[] = {"-ffffffff-ffff-ffff-ffff-ffffffffffff", "-0"};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        size_t length = strlen(shapes[i]);
        if (!starts_with_shape(at, shapes[i]))
            continue;
        size_t more = counters_at(at + length);
        return more || at[length] == '.' ? length + more : 0;
    }
    return 0;
}

char *name_without_counter(const char *path) {
    struct buffer plain = {0};
    for (const char *at = path, *name = path_name(path); *at; at++) {
        if (at > name)
            at += counters_at(at);
        buffer_add_bytes(&plain, at, 1);
    }
    return buffer_take(&plain);
}

char *name_for_file(const char *id) {
    char *name = xstrndup(id, 64);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == name || !strchr("-_.", *at)))
            *at = '_';
    if (*name && equal(name, id))
        return name;
    struct digest digest = digest_begin();
    digest_string(&digest, id);
    AUTO_FREE char *stem = name;
    return xformat("%s~%.16s", stem, digest_end(&digest).hex);
}

char *names_list_some(const struct strings *names) {
    struct buffer text = {0};
    for (size_t i = 0; i < MIN(names->count, MAX_NAMES_SHOWN); i++)
        buffer_printf(&text, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MAX_NAMES_SHOWN)
        buffer_printf(&text, " and %zu more", names->count - MAX_NAMES_SHOWN);
    return buffer_take(&text);
}

// Both systems split a name at its underscores.
static char *without_marks(const char *name) {
    char *plain = xstrdup(name);
    for (char *at = plain; (at = strpbrk(at, "_/\\"));)
        *at = ' ';
    return plain;
}

char *name_for_moodle(const char *id, const char *name) {
    AUTO_FREE char *plain = without_marks(name[strspn(name, ". ")] ? name : "Participant");
    return xformat("%s_%s" MOODLE_MARK "file_/feedback.html", plain, id);
}

char *name_for_feedback(const struct origin *origin) {
    if (origin->layout == LAYOUT_MOODLE && !origin->id[strspn(origin->id, DIGIT_SET)])
        return name_for_moodle(origin->id, origin->name);
    if (origin->folder)
        return xformat("%s/feedback.html", origin->folder);
    if (!origin->attachment)
        return NULL;
    if (starts_with(origin->id, "anon_"))
        return xformat("%s_%s_feedback.html", origin->id, origin->attachment);
    // Canvas takes the first two fields of digits for the student and the file.
    AUTO_FREE char *name = replace_all(origin->name, "_", "");
    return xformat("%s_%s_%s_feedback.html", name[strspn(name, DIGIT_SET)] ? name : "student",
                   origin->id, origin->attachment);
}

enum feedback_form name_feedback_form(const char *file) {
    if (is_code_name(file))
        return FEEDBACK_COMMENT;
    if (name_ending(file, WORDS(".html", ".htm")))
        return FEEDBACK_PAGE;
    if (name_ending(file, WORDS(".txt", ".md")) || !strchr(file, '.'))
        return FEEDBACK_TEXT;
    return name_archive_ending(file) && !name_ending(file, WORDS(".rar", ".zst")) ? FEEDBACK_ARCHIVE
                                                                                  : FEEDBACK_NONE;
}

enum name_match name_match(const char *path, const char *typed) {
    if (equal(path, typed))
        return NAME_EXACT;
    if (equal(path_name(path), typed))
        return NAME_OF_FILE;
    AUTO_FREE char *source = name_as_source(path);
    AUTO_FREE char *in_folder = xformat("/%s", path), *after_prefix = xformat("_%s", path);
    AUTO_ORIGIN struct origin origin = *typed ? origin_of(typed) : (struct origin){0};
    bool is_alike = (!strchr(typed, '/') && name_stands_for(source, typed)) ||
                    !strcasecmp(path, typed) || ends_with(typed, in_folder) ||
                    (origin.layout >= LAYOUT_CANVAS && ends_with(typed, after_prefix));
    return is_alike ? NAME_ALIKE : NAME_DIFFERS;
}

// Each of these looks for its marks in the first `length` bytes, the top part of the path.

static bool read_moodle(const char *path, size_t length, struct origin *origin) {
    const char *mark = strstr(path, MOODLE_MARK);
    if (!mark || mark >= path + length)
        return false;
    const char *id = mark, *file = mark + strlen(MOODLE_MARK);
    while (id > path && isdigit((unsigned char)id[-1]))
        id--;
    // Students who are in no group share a folder that has a name and no id.
    bool has_id = id != mark && id != path && id[-1] == '_';
    if (!has_id && (mark == path || strchr(path, '_') != mark))
        return false;
    file += strcspn(file, "_/");
    file += *file == '_';
    file += *file == '/';
    *origin = (struct origin){.layout = LAYOUT_MOODLE,
                              .id = has_id ? xstrndup(id, mark - id) : xstrndup(path, mark - path),
                              .name = xstrndup(path, (has_id ? id - 1 : mark) - path),
                              .file = xstrdup(file)};
    return true;
}

static bool read_blackboard(const char *path, size_t length, struct origin *origin) {
    const char *mark, *stamp = find_attempt(path, &mark);
    const char *before = stamp && mark < path + length ? memrchr(path, '_', mark - path) : NULL;
    if (!before || before + 1 == mark)
        return false;
    const char *file = stamp + strlen(ATTEMPT_SHAPE);
    *origin = (struct origin){.layout = LAYOUT_BLACKBOARD,
                              .id = xstrndup(before + 1, mark - before - 1),
                              .name = xstrndup(before + 1, mark - before - 1),
                              .file = xstrdup(equal(file, ".txt") ? "" : file + (*file == '_'))};
    memcpy(origin->attempt, stamp, strlen(ATTEMPT_SHAPE));
    return true;
}

// What follows a field of digits and its underscore; NULL if there is no such field here.
static const char *after_number(const char *field) {
    size_t digits = strspn(field, DIGIT_SET);
    return digits && field[digits] == '_' ? field + digits + 1 : NULL;
}

// A quiz's upload is "quill_ada48211_question_7731_990011_paths.c", so what seemed to be the
// student's id is the question's.
static void correct_quiz(struct origin *origin) {
    if (!ends_with(origin->name, CANVAS_QUIZ_MARK))
        return;
    char *end = origin->name + strlen(origin->name) - strlen(CANVAS_QUIZ_MARK), *id = end;
    while (id > origin->name && isdigit((unsigned char)id[-1]))
        id--;
    if (id == end)
        return;
    free(origin->id);
    origin->id = xstrndup(id, end - id);
    *id = '\0';
}

static bool read_canvas(const char *path, size_t length, size_t split, struct origin *origin) {
    const char *start = starts_with(path, "LATE_anon_") ? path + strlen("LATE_") : path;
    bool anonymous = starts_with(start, "anon_");
    for (const char *at = start; (at = strchr(at, '_')) && at < path + length; at++) {
        const char *id = at + 1, *end = id + strcspn(id, "_/");
        if (end == id || *end != '_' || !(anonymous || after_number(id)))
            continue;
        bool typed = equal(end, "_text.html") || equal(end, "_link.html");
        const char *file = typed ? end + 1 : after_number(end + 1);
        if (!file)
            continue;
        if (split && anonymous)
            return false;
        if (split--)
            continue;
        id = anonymous ? start : id;
        *origin = (struct origin){.layout = LAYOUT_CANVAS,
                                  .id = xstrndup(id, end - id),
                                  .name = xstrndup(start, at - start),
                                  .file = xstrdup(file)};
        size_t late = name_ending(origin->name, WORDS("_LATE", "-late"));
        origin->name[strlen(origin->name) - late] = '\0';
        origin->late = late || start != path;
        if (!typed)
            origin->attachment = xstrndup(end + 1, file - end - 2);
        correct_quiz(origin);
        return true;
    }
    return false;
}

bool origin_read(const char *path, enum layout layout, size_t split, struct origin *origin) {
    size_t length = strcspn(path, "/");
    if (layout == LAYOUT_BRIGHTSPACE)
        return origin_read_brightspace(path, origin);
    if (layout == LAYOUT_MOODLE)
        return read_moodle(path, length, origin);
    if (layout == LAYOUT_BLACKBOARD)
        return read_blackboard(path, length, origin);
    AUTO_FREE char *top = xstrndup(path, length);
    // Canvas makes no folders, so one with such a name is a student's own.
    return (name_archive_ending(top) || !path[length]) && read_canvas(path, length, split, origin);
}

struct origin origin_of(const char *path) {
    struct origin origin = {0};
    if (origin_read(path, LAYOUT_BRIGHTSPACE, 0, &origin) ||
        origin_read(path, LAYOUT_MOODLE, 0, &origin) ||
        origin_read(path, LAYOUT_BLACKBOARD, 0, &origin) ||
        origin_read(path, LAYOUT_CANVAS, 0, &origin))
        return origin;
    size_t length = strcspn(path, "/");
    AUTO_FREE char *top = xstrndup(path, length);
    size_t archive = name_archive_ending(top);
    const char *dot = strrchr(top, '.');
    origin.layout = path[length] || archive ? LAYOUT_FOLDER : LAYOUT_FILE;
    origin.file = xstrdup(path[length] ? path + length + 1 : path);
    if (origin.layout == LAYOUT_FILE && dot && dot != top)
        length = dot - top;
    origin.id = xstrndup(top, length - archive);
    origin.name = xstrdup(origin.id);
    return origin;
}

void origin_free(struct origin *origin) {
    free(origin->id);
    free(origin->name);
    free(origin->file);
    free(origin->attachment);
    free(origin->folder);
    *origin = (struct origin){0};
}
