// Jansson keeps no positions, and blames the token after a slip. This finds the slip's own line.
#include "problem/schema.h"

#include "base/files.h"
#include "base/utf8.h"
#include "problem/problem.h"

#define PROBLEM_FILE_LIMIT (16 * MIB)
#define SPACES " \t\r\n"

static int line_of(const char *text, const char *place) {
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

// The comma before the bracket at which the parser stopped; or NULL.
static const char *trailing_comma(const struct buffer *text, size_t stop) {
    if (!stop || stop > text->length ||
        (text->data[stop - 1] != '}' && text->data[stop - 1] != ']'))
        return NULL;
    const char *at = text->data + stop - 1;
    while (at > text->data && strchr(SPACES, at[-1]))
        at--;
    return at > text->data && at[-1] == ',' ? at - 1 : NULL;
}

json_t *json_text_parse(const struct buffer *text, int *line, struct error *error) {
    json_error_t failure;
    json_t *json = json_loadb(buffer_string(text), text->length, JSON_REJECT_DUPLICATES, &failure);
    if (json)
        return json;
    const char *comma = trailing_comma(text, (size_t)failure.position);
    *line = comma ? line_of(text->data, comma) : failure.line;
    if (comma && (ends_with(failure.text, "near '}'") || ends_with(failure.text, "near ']'")))
        fail(error, ERROR_INPUT, "not valid JSON: remove the comma before the closing %c",
             text->data[failure.position - 1]);
    else if (ends_with(failure.text, "near '/'") || ends_with(failure.text, "near '#'"))
        fail(error, ERROR_INPUT, "not valid JSON: it has no comments, so remove this one");
    else
        fail(error, ERROR_INPUT, "not valid JSON: %s",
             json_error_code(&failure) == json_error_null_character ? "a string holds NUL"
                                                                    : failure.text);
    return NULL;
}

// Reads a key or a value, and moves on to the next.
static json_t *take(const char **at, const char *end) {
    json_error_t state;
    json_t *json = json_loadb(*at, end - *at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &state);
    if (json)
        *at += state.position + strspn(*at + state.position, SPACES ",:");
    return json;
}

// Where the object or the list at `at` has the value for this key or index; or NULL.
static const char *step_into(const char *at, const char *end, const char *step) {
    bool is_object = *at == '{';
    if (!is_object && *at != '[')
        return NULL;
    at += 1 + strspn(at + 1, SPACES);
    for (unsigned long index = 0;; index++) {
        json_auto_t *key = is_object ? take(&at, end) : NULL;
        if (is_object ? json_is_string(key) && equal(json_string_value(key), step)
                      : index == strtoul(step, NULL, 10))
            return at;
        json_auto_t *passed = take(&at, end);
        if (!passed)
            return NULL;
    }
}

int json_text_line(const struct buffer *text, const struct error *error) {
    if (!ends_with(error->message, UNQUOTE_ADVICE))
        return 0;
    AUTO_FREE char *path = xstrndup(error->message, strcspn(error->message, ":"));
    AUTO_STRINGS struct strings steps = {0};
    strings_split(&steps, path, ".[]");
    const char *start = buffer_string(text), *at = start + strspn(start, SPACES);
    for (size_t i = 0; at && i < steps.count; i++)
        at = step_into(at, start + text->length, steps.items[i]);
    return at ? line_of(start, at) : 0;
}

static bool read_text(const char *path, struct buffer *text, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, PROBLEM_FILE_LIMIT, &bytes, error))
        return false;
    decode_text(buffer_string(&bytes), bytes.length, text);
    return true;
}

json_t *problem_json_read(const char *path, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!read_text(path, &text, error))
        return NULL;
    int line;
    json_t *json = json_text_parse(&text, &line, error);
    if (!json)
        fail_within(error, "%s:%d", path, line);
    return json;
}

char *json_file_place(const char *path, const struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    struct error unused;
    int line = read_text(path, &text, &unused) ? json_text_line(&text, error) : 0;
    return line ? xformat("%s:%d", path, line) : xstrdup(path);
}

bool fail_in_json_file(const char *path, struct error *error) {
    AUTO_FREE char *place = json_file_place(path, error);
    return fail_within(error, "%s", place);
}
