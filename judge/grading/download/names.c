#include "grading/download/names.h"

#include <ctype.h>
#include <strings.h>

#include "base/digest.h"
#include "base/utf8.h"
#include "grading/codepage.h"

#define MOODLE_MARK "_assignsubmission_"
#define BLACKBOARD_MARK "_attempt_"

// DOS has its accented letters low, and Windows has them high.
static void add_legacy_part(struct buffer *name, const char *bytes, size_t length) {
    bool low = false;
    for (size_t i = 0; i < length; i++)
        low |= (unsigned char)bytes[i] >= 0x80 && (unsigned char)bytes[i] < 0xC0;
    if (!codepage_decode(bytes, length, low ? "CP850" : "ISO-8859-1", name)) {
        AUTO_FREE char *repaired = utf8_repair(bytes, length);
        buffer_add(name, repaired);
    }
}

char *name_clean(const char *raw) {
    // Decoded part by part, so that a folder reads the same whatever is in it; and before
    // backslashes are looked for, since Big5 and Shift JIS use that byte inside characters.
    AUTO_BUFFER struct buffer decoded = {0};
    for (size_t length; *raw; raw += length) {
        length = MAX(strcspn(raw, "/"), 1);
        if (utf8_valid(raw, length))
            buffer_add_bytes(&decoded, raw, length);
        else
            add_legacy_part(&decoded, raw, length);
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
        if (is_hidden(parts.items[i]))
            return true;
    AUTO_FREE char *framed = xformat("/%s/", path);
    return strstr(framed, "/__MACOSX/") || strstr(framed, "/CMakeFiles/") ||
           ends_with(framed, "/Thumbs.db/") || ends_with(framed, "/desktop.ini/");
}

size_t name_ending(const char *path, const char *endings) {
    for (size_t length = strlen(path), size; *endings; endings += size + (endings[size] == ' ')) {
        size = strcspn(endings, " ");
        if (length > size && strncasecmp(path + length - size, endings, size) == 0)
            return size;
    }
    return 0;
}

bool name_is_header(const char *path) {
    return name_ending(path, ".h .hpp .hh .hxx .inc");
}

bool name_is_mistaken(const char *path) {
    return name_ending(path, ".pdf .doc .docx .odt .rtf .txt .png .jpg .jpeg .py .java .exe");
}

size_t name_archive_ending(const char *path) {
    return name_ending(path, ".zip .tar .tgz .tar.gz .tar.bz2 .tar.xz .tar.zst .7z .rar");
}

// In a shape, 0 stands for a digit and f for a hexadecimal one.
static bool starts_with_shape(const char *string, const char *shape) {
    for (; *shape; shape++, string++)
        if (*shape == '0'   ? !isdigit((unsigned char)*string)
            : *shape == 'f' ? !isxdigit((unsigned char)*string)
                            : *string != *shape)
            return false;
    return true;
}

static const char *find_attempt(const char *path) {
    for (const char *at = path; (at = strstr(at, BLACKBOARD_MARK)); at++)
        if (starts_with_shape(at, BLACKBOARD_MARK ATTEMPT_SHAPE))
            return at;
    return NULL;
}

bool name_is_receipt(const char *path) {
    const char *mark = find_attempt(path);
    return mark && equal(mark + strlen(BLACKBOARD_MARK ATTEMPT_SHAPE), ".txt");
}

char *name_without_counter(const char *name) {
    static const char *const counters[] = {"-0.", "-ffffffff-ffff-ffff-ffff-ffffffffffff."};
    for (const char *at = name; (at = strchr(at, '-')); at++)
        for (size_t i = 0; i < COUNT(counters); i++)
            if (starts_with_shape(at, counters[i]))
                return xformat("%.*s%s", (int)(at - name), name, at + strlen(counters[i]) - 1);
    return xstrdup(name);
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

// Each of these looks for its marks in the first `length` bytes, the top part of the path.

static bool read_moodle(const char *path, size_t length, struct origin *origin) {
    const char *mark = strstr(path, MOODLE_MARK);
    if (!mark || mark >= path + length)
        return false;
    const char *id = mark, *file = mark + strlen(MOODLE_MARK);
    while (id > path && isdigit((unsigned char)id[-1]))
        id--;
    if (id == mark || id == path || id[-1] != '_')
        return false;
    file += strcspn(file, "_/");
    file += *file == '_';
    file += *file == '/';
    *origin = (struct origin){.layout = LAYOUT_MOODLE,
                              .id = xstrndup(id, mark - id),
                              .name = xstrndup(path, id - 1 - path),
                              .file = xstrdup(file)};
    return true;
}

static bool read_blackboard(const char *path, size_t length, struct origin *origin) {
    const char *mark = find_attempt(path);
    const char *before = mark && mark < path + length ? memrchr(path, '_', mark - path) : NULL;
    if (!before || before + 1 == mark)
        return false;
    const char *stamp = mark + strlen(BLACKBOARD_MARK), *file = stamp + strlen(ATTEMPT_SHAPE);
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
        size_t late = name_ending(origin->name, "_LATE -late");
        origin->name[strlen(origin->name) - late] = '\0';
        origin->late = late || start != path;
        return true;
    }
    return false;
}

bool origin_read(const char *path, enum layout layout, size_t split, struct origin *origin) {
    size_t length = strcspn(path, "/");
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
    if (origin_read(path, LAYOUT_MOODLE, 0, &origin) ||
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
    *origin = (struct origin){0};
}
