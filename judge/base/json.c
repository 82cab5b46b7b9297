#include "base/json.h"

#include <math.h>

#include "base/utf8.h"

json_t *string_to_json(const char *string) {
    if (!string)
        return NULL;
    AUTO_FREE char *repaired = utf8_repair(string, strlen(string));
    return json_string(repaired);
}

json_t *strings_to_json(const struct strings *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, string_to_json(list->items[i]));
    return array;
}

const char *member_string(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

double member_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void add_dump(struct buffer *text, const json_t *value, size_t flags) {
    AUTO_FREE char *line = json_dumps(value, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    // JSON lets DEL and the C1 controls through, but a terminal would obey them.
    for (size_t at = 0, size, length = line ? strlen(line) : 0; at < length; at += size) {
        uint32_t code;
        size = utf8_next(line + at, length - at, &code);
        if (code >= 0x7F && code < 0xA0)
            buffer_printf(text, "\\u%04x", code);
        else
            buffer_add_bytes(text, line + at, size);
    }
}

void buffer_add_json(struct buffer *text, const json_t *value) {
    add_dump(text, value, 0);
}

void buffer_add_indented_json(struct buffer *text, const json_t *value) {
    add_dump(text, value, JSON_INDENT(2));
    buffer_add(text, "\n");
}

void put(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new(object, key, value);
}

json_t *milliseconds_to_json(double time_ms) {
    return json_real(round(time_ms * 10) / 10);
}

double score_round(double points) {
    return round(points * 100) / 100;
}

static bool is_whole(double points) {
    return score_round(points) == round(points);
}

json_t *score_to_json(double points) {
    return is_whole(points) ? json_integer(llround(points)) : json_real(score_round(points));
}

char *score_to_text(double points) {
    return xformat("%.*f", is_whole(points) ? 0 : 2, score_round(points));
}
