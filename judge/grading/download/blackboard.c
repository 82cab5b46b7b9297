#include "grading/download/download.h"

#include "base/files.h"
#include "base/utf8.h"

static const char *after_label(const char *line, const char *label) {
    line += strspn(line, " \t");
    return starts_with(line, label) ? line + strlen(label) : NULL;
}

// "Name: Ada Quill (aquill)". A student writes the comments further down, so only the first line
// counts, and only if the file's own name bears it out.
static json_t *read_identity(const char *line, const char *stem) {
    const char *name = after_label(line, "Name: "), *bracket = strrchr(line, '(');
    if (!name || !bracket || bracket <= name || !ends_with(line, ")") || bracket[1] == ')')
        return json_object();
    AUTO_FREE char *id = xstrndup(bracket + 1, strlen(bracket) - 2);
    AUTO_FREE char *shown = xstrndup(name, bracket - name - (bracket[-1] == ' '));
    AUTO_FREE char *ending = xformat("_%s", id);
    return ends_with(stem, ending) ? json_pack("{ss ss}", "id", id, "name", shown) : json_object();
}

static void read_receipt(const char *path, const struct buffer *bytes, json_t *receipts) {
    AUTO_ORIGIN struct origin origin = origin_of(path);
    AUTO_FREE char *stem = name_attempt_stem(path);
    AUTO_BUFFER struct buffer decoded = {0};
    decode_text(buffer_string(bytes), bytes->length, &decoded);
    AUTO_FREE char *text = utf8_repair(decoded.data, decoded.length);
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, text, "\r\n");
    if (origin.layout != LAYOUT_BLACKBOARD || !lines.count)
        return;
    if (!json_object_get(receipts, stem))
        json_object_set_new(receipts, stem, read_identity(lines.items[0], stem));
    for (size_t i = 1; i < lines.count; i++) {
        const char *original = after_label(lines.items[i - 1], "Original filename: ");
        const char *stored = after_label(lines.items[i], "Filename: ");
        if (original && stored && starts_with(stored, stem))
            json_object_set_new(json_object_get(receipts, stem), stored, json_string(original));
    }
}

json_t *receipts_read(const struct download *download, struct error *error) {
    json_auto_t *receipts = json_object();
    for (size_t i = 0; i < download->count; i++) {
        const struct submitted_file *entry = &download->entries[i];
        AUTO_BUFFER struct buffer bytes = {0};
        if (!entry->is_kept || !name_is_receipt(entry->name))
            continue;
        if (!store_read(entry->bytes, &bytes, error))
            return NULL;
        // One that a student put in an archive of their own is no receipt.
        AUTO_FREE char *folder = path_parent(entry->name);
        AUTO_FREE char *owner = name_attempt_stem(folder);
        if (!*owner)
            read_receipt(path_name(entry->name), &bytes, receipts);
    }
    return json_incref(receipts);
}

static void correct(char **field, const char *value) {
    if (*value) {
        free(*field);
        *field = xstrdup(value);
    }
}

void receipts_apply(const json_t *receipts, const char *path, struct origin *origin) {
    if (origin->layout != LAYOUT_BLACKBOARD)
        return;
    AUTO_FREE char *stem = name_attempt_stem(path);
    const json_t *receipt = json_object_get(receipts, stem);
    correct(&origin->id, member_string(receipt, "id"));
    correct(&origin->name, member_string(receipt, "name"));
    correct(&origin->file, member_string(receipt, path));
}
