#include "grading/matching/handin.h"

#include <nettle/base64.h>

#include "base/utf8.h"
#include "grading/download/names.h"
#include "lang/source.h"

void handin_add_file(struct handin *handin, struct submitted_file file) {
    *PUSH(handin->files, handin->file_count) = submitted_file_copy(&file, file.name);
}

bool handin_is_timed(const struct handin *handin) {
    const struct handin_time *timing = &handin->timing;
    return !handin->is_untimed &&
           (timing->time || timing->is_marked_late || timing->is_extended || handin->has_counters);
}

bool handin_precedes(const struct handin *a, const struct handin *b) {
    if (a->attachment && b->attachment)
        return a->attachment < b->attachment;
    return !a->is_untimed && !b->is_untimed && a->timing.time && a->timing.time < b->timing.time;
}

void handin_free(struct handin *handin) {
    for (size_t i = 0; i < handin->file_count; i++)
        submitted_file_free(&handin->files[i]);
    free(handin->files);
    free(handin->team);
    free(handin->account);
    free(handin->filed_as);
    free(handin->doubt);
    free(handin->feedback_name);
    free(handin->feedback_file);
    free(handin->served_for);
    free(handin->problem);
    json_decref(handin->fixed_row);
    *handin = (struct handin){0};
}

// Text is stored as it is, for people to search; other bytes in base64.
static void store_bytes(const struct buffer *bytes, json_t *file) {
    const char *text = buffer_string(bytes);
    if (strlen(text) == bytes->length && utf8_valid(text, bytes->length)) {
        json_object_set_new(file, "text", json_string(text));
        return;
    }
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes->length);
    AUTO_FREE char *encoded = xmalloc(length);
    base64_encode_raw(encoded, bytes->length, (const uint8_t *)text);
    json_object_set_new(file, "base64", json_stringn(encoded, length));
}

static bool load_bytes(const json_t *file, struct buffer *bytes) {
    buffer_add(bytes, member_string(file, "text"));
    const char *encoded = member_string(file, "base64");
    size_t start = bytes->length, length = BASE64_DECODE_LENGTH(strlen(encoded));
    uint8_t *decoded = (uint8_t *)buffer_extend(bytes, length);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (!base64_decode_update(&decoder, &length, decoded, strlen(encoded), encoded))
        return false;
    buffer_truncate(bytes, start + length);
    return true;
}

// Each gives NULL, which leaves the key out, for false or 0.
static json_t *flag(bool value) {
    return value ? json_true() : NULL;
}

static json_t *number(int64_t value) {
    return value ? json_integer(value) : NULL;
}

json_t *handin_to_json(const struct handin *handin, struct error *error) {
    json_auto_t *files = json_array();
    for (size_t i = 0; i < handin->file_count; i++) {
        const struct submitted_file *file = &handin->files[i];
        json_t *json = json_pack("{so so*}", "name", string_to_json(file->name), "error",
                                 string_to_json(file->error_text));
        json_array_append_new(files, json);
        if (*file->copy.text)
            put(json, "copy", json_string(file->copy.text));
        if (!file->is_kept)
            continue;
        AUTO_BUFFER struct buffer bytes = {0};
        if (!store_read(file->bytes, &bytes, error))
            return NULL;
        store_bytes(&bytes, json);
    }
    json_t *json = json_object();
    put(json, "superseded", flag(handin->is_superseded));
    put(json, "untimed", flag(handin->is_untimed));
    put(json, "extended", flag(handin->timing.is_extended));
    put(json, "late", flag(handin->timing.is_marked_late));
    put(json, "on_time", flag(handin->timing.is_marked_on_time));
    put(json, "clock", number(handin->timing.time));
    put(json, "due", number(handin->timing.own_due));
    put(json, "seconds_late", number(handin->timing.seconds_late));
    put(json, "doubt", string_to_json(handin->is_double ? NULL : handin->doubt));
    put(json, "attachment", number(handin->attachment));
    put(json, "draft", flag(handin->is_draft));
    put(json, "counters", flag(handin->has_counters));
    put(json, "loose", flag(handin->is_loose));
    put(json, "added", flag(handin->is_added));
    put(json, "team", string_to_json(handin->team));
    put(json, "account", string_to_json(handin->account));
    put(json, "filed_as", string_to_json(handin->filed_as));
    put(json, "feedback_name", string_to_json(handin->feedback_name));
    put(json, "feedback_file", string_to_json(handin->feedback_file));
    put(json, "served_for", string_to_json(handin->served_for));
    put(json, "problem", string_to_json(handin->problem));
    put(json, "row", json_incref(handin->fixed_row));
    json_object_set(json, "files", files);
    return json;
}

static bool is_set(const json_t *json, const char *key) {
    return json_is_true(json_object_get(json, key));
}

static char *copy_of(const json_t *json, const char *key) {
    return *member_string(json, key) ? xstrdup(member_string(json, key)) : NULL;
}

static bool has_bytes(const json_t *file) {
    return json_object_get(file, "text") || json_object_get(file, "base64");
}

static int64_t number_in(const json_t *json, const char *key) {
    return json_integer_value(json_object_get(json, key));
}

struct handin handin_times_from_json(const json_t *json) {
    return (struct handin){.timing = {.is_marked_late = is_set(json, "late"),
                                      .is_marked_on_time = is_set(json, "on_time"),
                                      .is_extended = is_set(json, "extended"),
                                      .time = number_in(json, "clock"),
                                      .own_due = number_in(json, "due"),
                                      .seconds_late = number_in(json, "seconds_late")},
                           .attachment = number_in(json, "attachment"),
                           .is_untimed = is_set(json, "untimed")};
}

bool handin_from_json(const json_t *json, struct blob_store *blobs, struct handin *handin,
                      struct error *error) {
    const struct handin times = handin_times_from_json(json);
    *handin = (struct handin){
        .timing = times.timing,
        .attachment = times.attachment,
        .doubt = copy_of(json, "doubt"),
        .is_superseded = is_set(json, "superseded"),
        .is_untimed = times.is_untimed,
        .is_draft = is_set(json, "draft"),
        .has_counters = is_set(json, "counters"),
        .is_loose = is_set(json, "loose"),
        .is_added = is_set(json, "added"),
        .team = copy_of(json, "team"),
        .account = copy_of(json, "account"),
        .filed_as = copy_of(json, "filed_as"),
        .feedback_name = copy_of(json, "feedback_name"),
        .feedback_file = copy_of(json, "feedback_file"),
        .served_for = copy_of(json, "served_for"),
        .problem = copy_of(json, "problem"),
        .fixed_row = json_incref(json_object_get(json, "row")),
    };
    const json_t *stored;
    size_t i;
    json_array_foreach(json_object_get(json, "files"), i, stored) {
        struct submitted_file *file = PUSH(handin->files, handin->file_count);
        *file = (struct submitted_file){.name = xstrdup(member_string(stored, "name")),
                                        .error_text = copy_of(stored, "error"),
                                        .is_kept = has_bytes(stored),
                                        .copy = copy_name_parse(member_string(stored, "copy"))};
        AUTO_BUFFER struct buffer bytes = {0};
        if (!load_bytes(stored, &bytes))
            return fail(error, ERROR_INPUT, "the stored copy of %s is damaged", file->name);
        if (!blob_store_add(blobs, blob_of_buffer(&bytes), &file->bytes, error))
            return false;
    }
    return true;
}

json_t *handin_file_text(const json_t *file) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!has_bytes(file) || !load_bytes(file, &bytes))
        return NULL;
    AUTO_SOURCE struct source source =
        source_from_bytes(member_string(file, "name"), buffer_string(&bytes), bytes.length);
    return string_to_json(buffer_string(&source.text));
}

json_t *handin_file_keys(const json_t *json, bool drops_counters) {
    json_t *keys = json_object(), *files = json_object_get(json, "files"), *file;
    size_t i;
    // Where no bytes are kept, only the time tells a new document from an old one of the same name.
    clock_time time = handin_times_from_json(json).timing.time;
    json_array_foreach(files, i, file) {
        time = has_bytes(file) ? 0 : time;
    }
    json_array_foreach(files, i, file) {
        const char *name = member_string(file, "name");
        AUTO_FREE char *plain =
            drops_counters && has_bytes(file) ? name_without_counter(name) : NULL;
        struct digest digest = digest_begin();
        digest_string(&digest, plain ? plain : name);
        digest_integer(&digest, time);
        for (const char *const *key = WORDS("text", "base64", "error"); *key; key++)
            digest_string(&digest, member_string(file, *key));
        json_object_set(keys, digest_end(&digest).hex, file);
    }
    return keys;
}

void handin_list_contents(const json_t *json, json_t *contents) {
    const json_t *file;
    size_t i;
    json_array_foreach(json_object_get(json, "files"), i, file) {
        struct digest digest = digest_begin();
        digest_string(&digest, member_string(file, "text"));
        digest_string(&digest, member_string(file, "base64"));
        if (has_bytes(file))
            json_object_set_new(contents, digest_end(&digest).hex,
                                json_boolean(is_set(json, "added")));
    }
}
