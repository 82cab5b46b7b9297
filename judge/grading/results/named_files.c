#include "grading/results/results.h"

#include <limits.h>

#include "base/utf8.h"
#include "grading/download/documents.h"
#include "grading/download/names.h"
#include "lang/source.h"
#include "report/html/work_page.h"

#define ANY_ROW SIZE_MAX

// The file that fits a typed name best so far.
struct sighting {
    enum name_match match;
    const json_t *file;
    size_t row;
    bool is_tied; // another fits as well, and has another text
};

// Code has its text, and a document the name of its copy.
static bool have_same_bytes(const json_t *a, const json_t *b) {
    for (const char *const *key = WORDS("text", "base64", "copy"); *key; key++)
        if (!equal(member_string(a, *key), member_string(b, *key)))
            return false;
    return true;
}

static void consider(const json_t *files, size_t row, const char *typed, struct sighting *best) {
    const json_t *file;
    size_t i;
    json_array_foreach(files, i, file) {
        enum name_match match = name_match(member_string(file, "name"), typed);
        if (match > best->match)
            *best = (struct sighting){.match = match, .file = file, .row = row};
        else if (match && match == best->match)
            best->is_tied |= !have_same_bytes(file, best->file);
    }
}

// Among the judged files of one row, or of all. A line with no name may be in any source.
static struct sighting find_listed(const json_t *listings, size_t only, const char *typed) {
    struct sighting best = {0};
    const json_t *listing;
    size_t row;
    json_array_foreach(listings, row, listing) {
        if (only != ANY_ROW && only != row)
            continue;
        if (*typed)
            consider(listing, row, typed, &best);
        for (size_t i = 0; !*typed && i < json_array_size(listing); i++) {
            const json_t *file = json_array_get(listing, i);
            if (!language_of(member_string(file, "name")))
                continue;
            best = (struct sighting){
                .match = NAME_ALIKE, .file = file, .row = row, .is_tied = best.match};
        }
    }
    return best;
}

// The problem's own files go first, then the others that were judged, then the newest that was not.
static struct sighting find_file(const struct transcript *student, size_t row, const char *typed) {
    struct sighting best = find_listed(student->listings, row, typed);
    if (!*typed)
        return best;
    if (!best.match)
        best = find_listed(student->listings, ANY_ROW, typed);
    for (size_t i = json_array_size(student->handins); i-- > 0;) {
        struct sighting unjudged = {0};
        consider(json_object_get(json_array_get(student->handins, i), "files"), NOT_LISTED, typed,
                 &unjudged);
        json_auto_t *text = unjudged.match > best.match ? handin_file_text(unjudged.file) : NULL;
        if (unjudged.match > best.match && !json_equal(text, json_object_get(best.file, "text")))
            best = unjudged;
    }
    return best;
}

static char *list_files(const struct transcript *student) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < json_array_size(student->handins); i++) {
        const json_t *files = json_object_get(json_array_get(student->handins, i), "files");
        for (size_t j = 0; j < json_array_size(files); j++)
            if (!strings_contain(&names, member_string(json_array_get(files, j), "name")))
                strings_add(&names, member_string(json_array_get(files, j), "name"));
    }
    return names.count ? names_list_some(&names) : xstrdup("nothing");
}

static int count_lines(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += *text == '\n' || (*text == '\r' && text[1] != '\n') || !text[1];
    return count;
}

// A PDF has no lines to count, and the number may be its page.
static int last_line_of(const struct folder *folder, const json_t *file) {
    json_auto_t *code = handin_file_text(file);
    if (code)
        return count_lines(json_string_value(code));
    const struct copy_name copy = copy_name_parse(member_string(file, "copy"));
    AUTO_FREE char *name = path_join(WORK_FOLDER, copy.text);
    AUTO_BUFFER struct buffer bytes = {0}, text = {0};
    if (!copy_is_text(copy) || !folder_read(folder, name, DOCUMENT_LIMIT, &bytes))
        return INT_MAX;
    decode_text(buffer_string(&bytes), bytes.length, &text);
    return count_lines(buffer_string(&text));
}

// Whether the teacher saw this very file, and it was judged then only if it is now.
static bool was_seen(const struct transcript *student, struct sighting found, const json_t *seen) {
    bool is_listed = found.row != NOT_LISTED;
    const json_t *handin, *file;
    const char *key;
    size_t i;
    json_array_foreach(student->handins, i, handin) {
        json_auto_t *keys = handin_file_keys(handin, json_object_get(handin, "counters"));
        json_object_foreach(keys, key, file) {
            json_auto_t *text = is_listed ? handin_file_text(file) : NULL;
            const json_t *was_listed = json_object_get(json_object_get(seen, "files"), key);
            const char *copy = member_string(file, "copy");
            if ((file == found.file || json_equal(text, json_object_get(found.file, "text"))) &&
                was_listed && json_is_true(was_listed) == is_listed &&
                (!*copy || json_object_get(json_object_get(seen, "copies"), copy)))
                return true;
        }
    }
    return false;
}

static bool place_comment(const struct publication *publication, struct adjustment *comment,
                          const struct transcript *student, struct error *error) {
    const struct adjustments *adjustments = publication->adjustments;
    struct comment_place *place = &comment->place;
    size_t row = comment->problem < student->count ? comment->problem : ANY_ROW;
    const struct sighting found = find_file(student, row, place->file);
    if (comment->is_outdated[GRANT_LINE] &&
        (!found.match || found.is_tied || !was_seen(student, found, place->seen)))
        return true;
    comment->is_outdated[GRANT_LINE] = false;
    AUTO_FREE char *files = list_files(student);
    if (!*place->file && (!found.match || found.is_tied))
        return adjustment_fail(adjustments, comment, error,
                               "name the file under \"line\", as in main.c:%d; %s has: %s",
                               place->line, student->id, files);
    if (!found.match || found.is_tied)
        return adjustment_fail(adjustments, comment, error, "%s has %s %s, among: %s", student->id,
                               found.is_tied ? "more than one" : "no file", place->file, files);
    free(place->file);
    place->file = xstrdup(member_string(found.file, "name"));
    place->row = found.row;
    int count = last_line_of(publication->folder, found.file);
    return place->line <= count ||
           adjustment_fail(adjustments, comment, error, "%s of %s has no line %d; its last is %d",
                           place->file, student->id, place->line, count);
}

static bool is_offered(const struct row *row, const char *typed) {
    for (size_t i = 0; i < json_array_size(row->candidates); i++)
        if (name_match(json_string_value(json_array_get(row->candidates, i)), typed))
            return true;
    return false;
}

// Two picks may name a program and its helper, which are then built together.
static bool are_rivals(const struct transcript *student, const struct adjustment *a,
                       const struct adjustment *b) {
    size_t index = student->count == 1 ? 0 : a->problem;
    if (index >= student->count || (student->count > 1 && b->problem != index) ||
        name_match(a->file, b->file) || name_match(b->file, a->file))
        return false;
    const struct row *row = &student->rows[index];
    if (row->status != ROW_GRADED)
        return is_offered(row, a->file) && is_offered(row, b->file);
    return !find_listed(student->listings, index, a->file).match ||
           !find_listed(student->listings, index, b->file).match;
}

static bool check_pick(const struct adjustments *adjustments, const struct adjustment *pick,
                       const struct transcript *student, struct error *error) {
    for (const struct adjustment *other = adjustments->items; other < pick; other++)
        if (adjustment_picks_for(other, student->id) && are_rivals(student, other, pick))
            return adjustment_fail(adjustments, pick, error,
                                   "it picks %s for %s, but line %d picks %s; keep one of them",
                                   pick->file, student->id, other->line, other->file);
    return true;
}

static bool check_student(const struct publication *publication, size_t index,
                          struct error *error) {
    const struct adjustments *adjustments = publication->adjustments;
    const struct records *records = publication->records;
    json_auto_t *record = NULL;
    AUTO_TRANSCRIPT struct transcript student = {0};
    for (size_t i = 0; i < adjustments->count; i++) {
        struct adjustment *item = &adjustments->items[i];
        bool has_place = item->place.line;
        if (!(has_place || *item->file) || !equal(item->student, records->items[index].id))
            continue;
        if (!record) {
            if (!(record = records_get(records, index, error)))
                return false;
            student = transcript_parse(record);
        }
        if (*item->file && !check_pick(adjustments, item, &student, error))
            return false;
        // A member of a group may have none of its work, and is then only told the line.
        if (has_place && (!item->team || json_array_size(student.handins)) &&
            !place_comment(publication, item, &student, error))
            return false;
    }
    return true;
}

bool named_files_resolve(const struct publication *publication, struct error *error) {
    for (size_t i = 0; i < publication->records->count; i++)
        if (!check_student(publication, i, error))
            return false;
    return true;
}
