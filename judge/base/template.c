#include "base/template.h"

#include <assert.h>

#include "base/utf8.h"

struct template_part {
    const char *start, *end;
};

void html_escape(const char *string, struct buffer *out) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    AUTO_FREE char *printable = utf8_printable(string, true);
    for (size_t at = 0, size, length = strlen(printable); at < length; at += size) {
        uint32_t code;
        size = utf8_next(printable + at, length - at, &code);
        const char *found = strchr(special, printable[at]);
        if (found)
            buffer_add(out, entities[found - special]);
        else if (code == 0xFFFE || code == 0xFFFF) // valid UTF-8, but fatal to an XML parser
            buffer_printf(out, "\\u%04x", code);
        else
            buffer_add_bytes(out, printable + at, size);
    }
}

static const json_t *look_up(const json_t *view, const char *name) {
    AUTO_STRINGS struct strings keys = {0};
    strings_split(&keys, name, ".");
    for (size_t i = 0; i < keys.count; i++)
        view = json_object_get(view, keys.items[i]);
    return view;
}

static bool is_present(const json_t *value) {
    if (json_is_array(value) || json_is_string(value))
        return json_array_size(value) || json_string_length(value);
    return value && !json_is_null(value) && !json_is_false(value);
}

static void write_value(const json_t *value, struct buffer *out) {
    if (json_is_string(value))
        html_escape(json_string_value(value), out);
    else if (json_is_number(value))
        buffer_printf(out, "%.12g", json_number_value(value));
}

static void fill(struct template_part template, const json_t *view, struct buffer *out);

static void fill_section(struct template_part body, const json_t *value, const json_t *view,
                         struct buffer *out) {
    for (size_t i = 0; i < json_array_size(value); i++)
        fill(body, json_array_get(value, i), out);
    if (is_present(value) && !json_is_array(value))
        fill(body, json_is_object(value) ? value : view, out);
}

// So that a section's tags, on lines of their own, leave no empty lines.
static const char *past_newline(const char *at) {
    return at + (*at == '\n');
}

// Returns where the template goes on.
static const char *fill_tag(const char *tag, const json_t *view, struct buffer *out) {
    char sigil = tag[2];
    const char *start = tag + 2 + (sigil == '&' || sigil == '#' || sigil == '^');
    AUTO_FREE char *name = xstrndup(start, strcspn(start, "}"));
    const char *after = start + strlen(name) + 2;
    const json_t *value = look_up(view, name);
    if (sigil != '#' && sigil != '^') {
        if (sigil == '&')
            buffer_add_bytes(out, json_string_value(value), json_string_length(value));
        else
            write_value(value, out);
        return after;
    }
    AUTO_FREE char *closer = xformat("{{/%s}}", name);
    struct template_part body = {past_newline(after), strstr(after, closer)};
    assert(body.end);
    if (sigil == '#')
        fill_section(body, value, view, out);
    else if (!is_present(value))
        fill(body, view, out);
    after = body.end + strlen(closer);
    return body.end[-1] == '\n' ? past_newline(after) : after;
}

static void fill(struct template_part template, const json_t *view, struct buffer *out) {
    const char *at = template.start;
    for (const char *tag; (tag = memmem(at, template.end - at, "{{", 2));) {
        buffer_add_bytes(out, at, tag - at);
        at = fill_tag(tag, view, out);
    }
    buffer_add_bytes(out, at, template.end - at);
}

void template_fill(const char *template, const json_t *view, struct buffer *out) {
    fill((struct template_part){template, template + strlen(template)}, view, out);
}
