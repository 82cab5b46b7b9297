#include "report/html/work_page.h"

#include "base/digest.h"
#include "base/embed.h"
#include "base/files.h"
#include "base/template.h"
#include "report/html/html.h"

EMBED(work_html, "judge/report/html/templates/work.html");
EMBED(work_css, "judge/report/html/templates/work.css");

// The text that a page shows of one file, and of all.
#define MAX_FILE_BYTES (256 * KIB)
#define MAX_FILE_LINES 5000
#define MAX_PAGE_BYTES MIB
#define MAX_PAGE_LINES 30000

static char *anchor_of(const char *name) {
    return xformat("f-%.12s", sha256_of(name, strlen(name)).hex);
}

char *work_href(const char *feedback_href, const char *file) {
    AUTO_FREE char *anchor = file ? anchor_of(file) : NULL;
    return xformat(WORK_FOLDER "/%s%s%s", path_name(feedback_href), file ? "#" : "",
                   file ? anchor : "");
}

size_t work_room_take(struct work_room *room, const char *text) {
    size_t length = 0;
    for (int line = 0; text[length] && line < MAX_FILE_LINES && room->lines < MAX_PAGE_LINES;
         line++) {
        const char *end = strchrnul(text + length, '\n');
        size_t longer = end - text + (*end == '\n');
        if (longer > MAX_FILE_BYTES || room->bytes + longer > MAX_PAGE_BYTES)
            break;
        length = longer;
        room->lines++;
    }
    room->bytes += length;
    return length;
}

struct work_view {
    const struct transcript *student;
    json_t *seen; // the names, as keys
};

static json_t *lines_of(const json_t *file) {
    const char *text = member_string(file, "decoded");
    const char *stop = text + (size_t)member_number(file, "shown");
    json_t *lines = json_array();
    for (const char *at = text, *end; at < stop; at = end + (*end == '\n')) {
        end = strchrnul(at, '\n');
        AUTO_FREE char *line = xstrndup(at, end - at);
        AUTO_BUFFER struct buffer code = {0};
        html_escape(line, &code);
        json_array_append_new(lines, json_pack("{ss}", "code", buffer_string(&code)));
    }
    return lines;
}

// The lines of a source, with its colours if the student's listing would have them all.
static json_t *colour_lines(const json_t *file, const json_t *lines) {
    json_auto_t *listing =
        listing_to_json(NULL, member_string(file, "name"), member_string(file, "decoded"));
    json_t *coloured = json_object_get(listing, "lines");
    return json_incref(json_array_size(coloured) == json_array_size(lines) ? coloured
                                                                           : (json_t *)lines);
}

// The ids of the problems for which this very text was judged.
static json_t *problems_of(const struct transcript *student, const json_t *file) {
    json_t *problems = json_array(), *judged;
    for (size_t i = 0, j; i < student->count; i++) {
        if (!student->rows[i].has_verdict)
            continue;
        json_array_foreach(json_array_get(student->listings, i), j, judged) {
            if (json_equal(json_object_get(judged, "text"), json_object_get(file, "decoded"))) {
                json_array_append_new(problems, json_string(student->rows[i].problem));
                break;
            }
        }
    }
    return problems;
}

// Of several files with one name, a link leads to the newest.
static json_t *file_to_view(struct work_view *page, const json_t *file, size_t handin) {
    const char *name = member_string(file, "name");
    AUTO_FREE char *newest = anchor_of(name);
    AUTO_FREE char *anchor =
        json_object_get(page->seen, name) ? xformat("%s-%zu", newest, handin) : xstrdup(newest);
    put(page->seen, name, json_true());
    bool is_cut = member_string(file, "decoded")[(size_t)member_number(file, "shown")];
    bool is_code = json_is_true(json_object_get(file, "is_code"));
    json_auto_t *lines = lines_of(file);
    json_t *problems = problems_of(page->student, file);
    bool is_judged = json_array_size(problems), is_text = json_object_get(file, "decoded");
    return json_pack("{ss ss so so sb sb sb sb sO* sO*}", "name", name, "anchor", anchor, "lines",
                     is_code && !is_cut ? colour_lines(file, lines) : json_incref(lines),
                     "problems", problems, "is_unused", is_code && !is_judged, "has_lines",
                     json_array_size(lines) > 0, "is_empty",
                     is_text && !*member_string(file, "decoded"), "is_cut", is_cut, "copy",
                     json_object_get(file, "copy"), "why_not", json_object_get(file, "why_not"));
}

void render_work_page(const struct transcript *student, const json_t *handins, struct buffer *out) {
    json_auto_t *seen = json_object();
    struct work_view page = {.student = student, .seen = seen};
    json_t *views = json_array(), *handin, *file;
    size_t i, j;
    json_array_foreach(handins, i, handin) {
        const json_t *files = json_object_get(handin, "files");
        json_t *shown = json_array();
        json_array_foreach(files, j, file) {
            json_array_append_new(shown, file_to_view(&page, file, i));
        }
        const char *title = i ? "Earlier" : json_array_size(handins) > 1 ? "Newest" : "Handed in";
        json_array_append_new(views, json_pack("{ss sO so}", "title", title, "facts",
                                               json_object_get(handin, "facts"), "files", shown));
    }
    json_auto_t *view =
        json_pack("{so so}", "student", student_label(student->id, student->name, student->href),
                  "handins", views);
    AUTO_FREE char *title = xformat("Files of %s", *student->name ? student->name : student->id);
    const struct page frame = {.title = title, .style = work_css};
    page_open(&frame, out);
    template_fill(work_html, view, out);
    page_close(&frame, out);
}
