#include "grading/results/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"

enum {
    KEY_LENGTH = sizeof(struct hash) - 1,
    CHECKSUM_LENGTH = 16,
    REPORT_START = KEY_LENGTH + 1 + CHECKSUM_LENGTH + 1,
};

static struct hash checksum(const char *key, const char *report, size_t length) {
    struct digest digest = digest_begin();
    digest_bytes(&digest, key, KEY_LENGTH);
    digest_bytes(&digest, report, length);
    return digest_end(&digest);
}

bool journal_parse(const char *line, size_t length, struct journal_record *record) {
    if (length <= REPORT_START || line[length - 1] != '\n' || line[KEY_LENGTH] != ' ' ||
        line[REPORT_START - 1] != ' ')
        return false;
    *record = (struct journal_record){.report = blob_part(blob_of_bytes(line, length), REPORT_START,
                                                          (int64_t)length - REPORT_START - 1)};
    memcpy(record->key.hex, line, KEY_LENGTH);
    struct hash sum = checksum(line, line + REPORT_START, record->report.length);
    return memcmp(sum.hex, line + KEY_LENGTH + 1, CHECKSUM_LENGTH) == 0;
}

void journal_format(const struct hash *key, const json_t *report, struct buffer *line) {
    AUTO_BUFFER struct buffer json = {0};
    buffer_add_json(&json, report);
    buffer_printf(line, "%s %.*s %s\n", key->hex, CHECKSUM_LENGTH,
                  checksum(key->hex, json.data, json.length).hex, buffer_string(&json));
}

// `start` is where the record's line lies in the file.
static void index_record(struct journal *journal, const struct journal_record *record,
                         int64_t start) {
    put(journal->index, record->key.hex,
        json_pack("[II]", (json_int_t)start + record->report.offset,
                  (json_int_t)record->report.length));
}

bool journal_open(const char *path, struct journal *journal, struct error *error) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    *journal = (struct journal){.file = {.file = file, .owns_file = file >= 0},
                                .index = json_object(),
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    int64_t used = 0;
    AUTO_LINES struct lines lines = lines_open(path);
    if (file < 0 || !lines.file)
        return fail_errno(error, ERROR_INPUT, "cannot write %s", path);
    while (lines_next(&lines) && lines.line.data[lines.line.length - 1] == '\n') {
        struct journal_record record;
        if (!used && !equal(lines.line.data, JOURNAL_HEADING))
            return fail(error, ERROR_INPUT,
                        "%s is not a journal of this version; remove it to judge everything again",
                        path);
        if (journal_parse(lines.line.data, lines.line.length, &record))
            index_record(journal, &record, used);
        used += (int64_t)lines.line.length;
    }
    if (ferror(lines.file) || ftruncate(file, used) != 0)
        return fail_errno(error, ERROR_HOST, "cannot read %s", path);
    journal->file.used = used;
    struct blob unused;
    return used || blob_store_add(&journal->file, blob_of_string(JOURNAL_HEADING), &unused, error);
}

void journal_close(struct journal *journal) {
    blob_store_close(&journal->file);
    json_decref(journal->index);
}

// Passes over a line that is not sound, or whose key is there already.
static bool add_line(struct journal *journal, const struct buffer *line, struct error *error) {
    struct journal_record record;
    if (!journal_parse(line->data, line->length, &record) ||
        json_object_get(journal->index, record.key.hex))
        return true;
    struct blob whole;
    if (!blob_store_add(&journal->file, blob_of_buffer(line), &whole, error)) {
        // The next line must go over this torn one, or it would fail its checksum too.
        journal->file.used = whole.offset;
        return fail_within(error, "the journal");
    }
    index_record(journal, &record, whole.offset);
    return true;
}

bool journal_absorb(struct journal *journal, const char *path, struct error *error) {
    AUTO_LINES struct lines lines = lines_open(path);
    while (lines_next(&lines))
        if (!add_line(journal, &lines.line, error))
            return false;
    return true;
}

bool journal_add(struct journal *journal, const struct hash *key, const json_t *report,
                 struct error *error) {
    AUTO_BUFFER struct buffer line = {0};
    journal_format(key, report, &line);
    pthread_mutex_lock(&journal->lock);
    bool is_held = json_object_get(report, "held");
    if (is_held)
        put(journal->index, key->hex, json_deep_copy(report));
    bool added = is_held || add_line(journal, &line, error);
    pthread_mutex_unlock(&journal->lock);
    return added;
}

// A copy of the key's entry in the index; or NULL.
static json_t *find(struct journal *journal, const struct hash *key) {
    pthread_mutex_lock(&journal->lock);
    json_t *entry = json_deep_copy(json_object_get(journal->index, key->hex));
    pthread_mutex_unlock(&journal->lock);
    return entry;
}

bool journal_has(struct journal *journal, const struct hash *key) {
    json_auto_t *entry = find(journal, key);
    return entry;
}

json_t *journal_report(struct journal *journal, const struct hash *key, struct error *error) {
    json_auto_t *entry = find(journal, key);
    if (json_is_object(entry))
        return json_incref(entry);
    const struct blob stored = {.file = journal->file.file,
                                .offset = json_integer_value(json_array_get(entry, 0)),
                                .length = json_integer_value(json_array_get(entry, 1))};
    AUTO_BUFFER struct buffer text = {0};
    if (!store_read(stored, &text, error))
        return NULL;
    json_t *report = json_loadb(buffer_string(&text), text.length, 0, NULL);
    if (!report)
        fail(error, ERROR_HOST, "the journal changed while it was in use");
    return report;
}
