#include "grading/results/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/lines.h"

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
    *record = (struct journal_record){.report = {REPORT_START, length - REPORT_START - 1}};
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

bool journal_open(const char *path, journal_visitor *visit, void *context,
                  struct blob_file *journal, struct error *error) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    *journal = (struct blob_file){file >= 0, file, 0};
    AUTO_LINES struct lines lines = lines_open(path);
    if (file < 0 || !lines.file)
        return fail_errno(error, ERROR_INPUT, "cannot write %s", path);
    while (lines_next(&lines) && lines.line.data[lines.line.length - 1] == '\n') {
        struct journal_record record;
        if (!journal->used && !equal(lines.line.data, JOURNAL_HEADING))
            return fail(error, ERROR_INPUT,
                        "%s is not a journal of this version; remove it to judge everything again",
                        path);
        if (journal_parse(lines.line.data, lines.line.length, &record)) {
            record.report.offset += journal->used;
            visit(&record, context);
        }
        journal->used += (int64_t)lines.line.length;
    }
    if (ferror(lines.file) || ftruncate(file, journal->used) != 0)
        return fail_errno(error, ERROR_HOST, "cannot read %s", path);
    AUTO_BUFFER struct buffer heading = {0};
    buffer_add(&heading, JOURNAL_HEADING);
    struct span unused;
    return journal->used || blob_file_add(journal, &heading, &unused, error);
}

bool journal_add(struct blob_file *journal, const struct hash *key, const json_t *report,
                 struct span *span, struct error *error) {
    AUTO_BUFFER struct buffer line = {0};
    journal_format(key, report, &line);
    struct span whole;
    if (!blob_file_add(journal, &line, &whole, error))
        return fail_within(error, "the journal");
    *span = (struct span){whole.offset + REPORT_START, whole.length - REPORT_START - 1};
    return true;
}

json_t *journal_report(const struct blob_file *journal, struct span span, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!blob_file_read(journal, span, &text, error))
        return NULL;
    json_t *report = json_loadb(text.data, text.length, 0, NULL);
    if (!report)
        fail(error, ERROR_HOST, "the journal changed while it was in use");
    return report;
}
