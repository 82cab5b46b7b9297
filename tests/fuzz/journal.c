// Any bytes as a line of the journal, and as the report in a sound line that is then damaged.
#include <assert.h>

#include "grading/results/journal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct journal_record record;
    if (journal_parse((const char *)data, size, &record))
        assert(record.report.offset + record.report.length < (int64_t)size);
    if (size < 2)
        return 0;

    AUTO_FREE char *string = xstrndup((const char *)data, size);
    json_auto_t *report = json_pack("{so}", "message", string_to_json(string));
    struct digest digest = digest_begin();
    const struct hash key = digest_end(&digest);
    AUTO_BUFFER struct buffer line = {0};
    journal_format(&key, report, &line);
    assert(strchr(line.data, '\n') == line.data + line.length - 1);
    bool parsed = journal_parse(line.data, line.length, &record);
    assert(parsed && equal(record.key.hex, key.hex));
    json_auto_t *read = json_loadb(line.data + record.report.offset, record.report.length, 0, NULL);
    assert(json_equal(read, report));

    size_t place = (data[0] << 8 | data[1]) % line.length;
    assert(!journal_parse(line.data, place, &record));
    line.data[place] ^= (char)(1 << data[size - 1] % 8);
    assert(!journal_parse(line.data, line.length, &record));
    return 0;
}
