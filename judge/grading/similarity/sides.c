#include "grading/similarity/similarity.h"

#define MAX_LINES_SHOWN 300

const json_t *record_listing(const json_t *record, size_t problem) {
    return json_array_get(json_object_get(record, "listings"), problem);
}

void listing_add_text(const json_t *listing, size_t index, struct buffer *text) {
    const json_t *file = json_array_get(listing, index);
    const struct language *language = language_of(member_string(file, "name"));
    if (json_array_size(listing) > 1)
        buffer_printf(text, "%s %s\n", language ? language->line_comment : "//",
                      member_string(file, "name"));
    buffer_add(text, member_string(file, "text"));
    if (!ends_with(buffer_string(text), "\n"))
        buffer_add(text, "\n");
}

static bool is_shared(const json_t *shared, int side, int line) {
    for (size_t i = 0; i < json_array_size(shared); i++) {
        int file, first, last;
        if (!json_unpack(json_array_get(shared, i), "[iii]", &file, &first, &last) &&
            file == side && first <= line && line <= last)
            return true;
    }
    return false;
}

static json_t *side_to_json(const json_t *record, size_t problem, const json_t *shared, int side) {
    const json_t *listing = record_listing(record, problem);
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(listing); i++)
        listing_add_text(listing, i, &text);
    json_t *lines = json_array();
    const char *at = buffer_string(&text);
    for (int line = 1; *at && line <= MAX_LINES_SHOWN; line++, at = strchr(at, '\n') + 1)
        json_array_append_new(lines, json_pack("{ss# sb}", "text", at, (int)strcspn(at, "\n"),
                                               "shared", is_shared(shared, side, line)));
    return json_pack("{ss ss so sb}", "id", member_string(record, "id"), "name",
                     member_string(record, "name"), "lines", lines, "is_cut", *at != '\0');
}

static bool add_side(const struct records *records, size_t problem, int side, json_t *pair,
                     struct error *error) {
    const struct stored_record *stored =
        records_find(records, member_string(pair, side ? "b" : "a"));
    if (!stored)
        return fail(error, ERROR_INPUT, SIMILARITY_FILE " is damaged; remove it");
    json_auto_t *record = records_get_without_rows(records, stored - records->items, error);
    if (record)
        json_array_append_new(json_object_get(pair, "sides"),
                              side_to_json(record, problem, json_object_get(pair, "shared"), side));
    return record;
}

bool pairs_add_sides(const json_t *pairs, const struct records *records, size_t problem,
                     const struct records *known, struct error *error) {
    json_t *pair;
    size_t i;
    json_array_foreach(pairs, i, pair) {
        if (!json_object_get(pair, "shared"))
            continue;
        put(pair, "sides", json_array());
        if (!add_side(records, problem, 0, pair, error) ||
            !add_side(known ? known : records, known ? 0 : problem, 1, pair, error))
            return false;
    }
    return true;
}
