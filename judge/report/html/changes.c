#include "report/html/html.h"

#include "base/embed.h"
#include "base/template.h"
#include "base/utf8.h"

EMBED(changes_html, "judge/report/html/templates/changes.html");

#define MAX_QUOTED_BYTES 240

char *change_place(const json_t *change) {
    int line = (int)member_number(change, "line");
    return line ? xformat("%s:%d", member_string(change, "file"), line) : NULL;
}

// NULL if the text has no such line.
static char *line_in(const char *text, int number) {
    for (; *text && number > 1; number--) {
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    if (!*text)
        return NULL;
    size_t length = strcspn(text, "\r\n"), shown = MIN(length, MAX_QUOTED_BYTES);
    while (shown && utf8_continues(text[shown]))
        shown--;
    return xformat("%.*s%s", (int)shown, text, shown < length ? "…" : "");
}

static const char *text_among(const json_t *files, const char *name, const char *key) {
    for (size_t i = 0; i < json_array_size(files); i++)
        if (equal(member_string(json_array_get(files, i), "name"), name))
            return member_string(json_array_get(files, i), key);
    return NULL;
}

char *change_source(const json_t *change, const json_t *listing, const json_t *handins) {
    int line = (int)member_number(change, "line");
    const char *name = member_string(change, "file"), *text = text_among(listing, name, "text");
    for (size_t i = json_array_size(handins); !text && i-- > 0;)
        text = text_among(json_object_get(json_array_get(handins, i), "files"), name, "decoded");
    return line && text ? line_in(text, line) : NULL;
}

json_t *changes_to_html(const json_t *changes, const char *problem, const json_t *listing,
                        const json_t *handins) {
    json_t *notes = json_array(), *links = json_array();
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        AUTO_FREE char *place = change_place(change);
        AUTO_FREE char *listed = change_source(change, listing, NULL);
        AUTO_FREE char *source = listed ? NULL : change_source(change, listing, handins);
        json_t *view = json_deep_copy(change);
        put(view, "place", string_to_json(place));
        put(view, "source", string_to_json(source));
        if (listed)
            put(view, "anchor", change_anchor(problem, i));
        json_array_append_new(listed && !*member_string(change, "change") ? links : notes, view);
    }
    json_auto_t *view = json_pack("{so sb so}", "notes", notes, "has_links",
                                  json_array_size(links) > 0, "links", links);
    AUTO_BUFFER struct buffer markup = {0};
    template_fill(changes_html, view, &markup);
    return json_string(buffer_string(&markup));
}

json_t *change_anchor(const char *problem, size_t index) {
    return json_sprintf("comment-%s-%zu", problem, index + 1);
}
