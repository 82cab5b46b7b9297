#include "grading/results/records.h"

#include "base/files.h"
#include "grading/matching/handin.h"
#include "grading/results/result_folder.h"
#include "grading/results/row.h"

static bool is_listed(const json_t *listings, const json_t *file) {
    json_auto_t *text = handin_file_text(file);
    const json_t *listing;
    size_t i;
    json_array_foreach(listings, i, listing) {
        for (size_t j = 0; j < json_array_size(listing); j++)
            if (json_equal(json_object_get(json_array_get(listing, j), "text"), text))
                return true;
    }
    return false;
}

static json_t *describe_work(const json_t *record, json_t *answered, json_t *days) {
    struct digest all = digest_begin();
    json_t *listings = json_object_get(record, "listings");
    json_t *files = json_object(), *texts = json_array(), *item, *file;
    const char *key;
    size_t i;
    json_array_foreach(json_object_get(record, "handins"), i, item) {
        json_auto_t *keys = handin_file_keys(item, json_object_get(item, "counters"));
        json_object_foreach(keys, key, file) {
            digest_string(&all, key);
            json_object_set_new(files, key, json_boolean(is_listed(listings, file)));
        }
    }
    json_array_foreach(listings, i, item) {
        struct digest listing = digest_begin();
        for (size_t j = 0; j < json_array_size(item); j++)
            digest_string(&listing, member_string(json_array_get(item, j), "text"));
        json_array_append_new(texts, json_string(digest_end(&listing).hex));
    }
    return json_pack("{ss so so sO so}", "all", digest_end(&all).hex, "files", files, "texts",
                     texts, "answered", answered, "days_late", days);
}

json_t *record_brief(const json_t *record) {
    json_t *groups = json_array(), *answered = json_object(), *contents = json_object(), *item;
    json_t *days = json_array();
    size_t i;
    json_array_foreach(json_object_get(record, "rows"), i, item) {
        AUTO_FREE char *group = row_failure_group(item);
        const struct row row = row_parse(item);
        json_array_append_new(groups, group ? json_string(group) : json_null());
        json_array_append_new(days, json_integer(MAX(row.days_late, row.days_marked)));
        if (row.status != ROW_MISSING)
            json_object_set_new(answered, member_string(item, "problem"), json_true());
    }
    if (!json_object_get(record, "rows")) {
        json_object_update(answered, json_object_get(record, "answered"));
        json_array_extend(days, json_object_get(record, "days_late"));
    }
    json_t *newest = NULL;
    bool is_team = false;
    json_array_foreach(json_object_get(record, "handins"), i, item) {
        handin_list_contents(item, contents);
        is_team |= json_object_get(item, "team") != NULL;
        newest = item;
    }
    newest = json_copy(newest);
    json_object_del(newest, "files");
    return json_pack("{ss so so so so so* sb}", "name", member_string(record, "name"), "groups",
                     groups, "answered", answered, "contents", contents, "work",
                     describe_work(record, answered, days), "newest", newest, "team", is_team);
}

static bool store(struct records *records, const json_t *value, struct blob *stored,
                  struct error *error) {
    AUTO_FREE char *text = json_dumps(value, JSON_COMPACT);
    return store_add(&records->file, blob_of_string(text), stored, error);
}

bool records_replace(struct records *records, size_t index, const json_t *record,
                     struct error *error) {
    struct stored_record *stored = &records->items[index];
    json_decref(stored->brief);
    stored->brief = record_brief(record);
    json_auto_t *rest = json_copy((json_t *)record);
    json_object_del(rest, "rows");
    json_object_set(rest, "answered", json_object_get(stored->brief, "answered"));
    json_object_set(rest, "days_late",
                    json_object_get(json_object_get(stored->brief, "work"), "days_late"));
    return store(records, json_object_get(record, "rows"), &stored->rows, error) &&
           store(records, rest, &stored->rest, error);
}

bool records_add(struct records *records, const json_t *record, struct error *error) {
    if (!records->file.owns_file && !store_open_temporary(&records->file, error))
        return false;
    PUSH(records->items, records->count)->id = xstrdup(member_string(record, "id"));
    return records_replace(records, records->count - 1, record, error);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const struct stored_record *)a)->id, ((const struct stored_record *)b)->id);
}

void records_sort(struct records *records) {
    if (records->count)
        qsort(records->items, records->count, sizeof *records->items, compare_ids);
}

const struct stored_record *records_find(const struct records *records, const char *id) {
    const struct stored_record wanted = {.id = (char *)id};
    return records->count
               ? bsearch(&wanted, records->items, records->count, sizeof wanted, compare_ids)
               : NULL;
}

static json_t *load(struct blob stored, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    if (!store_read(stored, &text, error))
        return NULL;
    json_t *record = json_loadb(text.data, text.length, 0, NULL);
    if (!record)
        fail(error, ERROR_HOST, "cannot read back a working file");
    return record;
}

json_t *records_get_without_rows(const struct records *records, size_t index, struct error *error) {
    return load(records->items[index].rest, error);
}

json_t *records_get(const struct records *records, size_t index, struct error *error) {
    json_auto_t *record = records_get_without_rows(records, index, error);
    if (!record ||
        json_object_set_new(record, "rows", load(records->items[index].rows, error)) != 0)
        return NULL;
    return json_incref(record);
}

void records_free(struct records *records) {
    for (size_t i = 0; i < records->count; i++) {
        free(records->items[i].id);
        json_decref(records->items[i].brief);
    }
    free(records->items);
    store_close(&records->file);
}

// The first release, whose lines of sources are arrays, had only the published rows.
struct record_reader record_reader_open(const char *folder) {
    AUTO_FREE char *path = path_join(folder, SOURCES_FILE);
    struct lines sources = lines_open(path);
    bool is_first_release = sources.file && ungetc(getc(sources.file), sources.file) == '[';
    AUTO_FREE char *rows = path_join(folder, is_first_release ? RESULTS_FILE : JUDGED_ROWS_FILE);
    return (struct record_reader){.rows = lines_open(rows), .sources = sources};
}

// The first release stored only an array of the judged texts.
static json_t *upgrade_record(const json_t *texts, const json_t *rows) {
    json_t *listings = json_array(), *handins = json_array(), *row;
    size_t i;
    json_array_foreach(rows, i, row) {
        const char *text = json_string_value(json_array_get(texts, i));
        json_array_append_new(
            listings,
            text ? json_pack("[{ss ss}]", "name", member_string(row, "submission"), "text", text)
                 : json_null());
        if (row_parse(row).status != ROW_MISSING)
            json_array_append_new(handins, handin_from_old_row(row, text));
    }
    const json_t *student = json_object_get(json_array_get(rows, 0), "student");
    return json_pack("{ss ss so so}", "id", member_string(student, "id"), "name",
                     member_string(student, "name"), "listings", listings, "handins", handins);
}

static bool rows_belong_to(const json_t *rows, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++)
        if (!equal(member_string(json_object_get(json_array_get(rows, i), "student"), "id"), id))
            return false;
    return count > 0 && *id;
}

json_t *record_reader_next(struct record_reader *reader) {
    if (!lines_next(&reader->sources)) {
        reader->is_damaged = !reader->skips_rows && lines_next(&reader->rows);
        return NULL;
    }
    json_auto_t *line = json_loadb(reader->sources.line.data, reader->sources.line.length, 0, NULL);
    if (reader->skips_rows && *member_string(line, "id"))
        return json_incref(line);
    size_t count = json_array_size(json_is_array(line) ? line : json_object_get(line, "listings"));
    json_auto_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(rows, lines_next_json(&reader->rows));
    json_auto_t *record = json_is_array(line) ? upgrade_record(line, rows) : json_incref(line);
    reader->is_damaged = !rows_belong_to(rows, count, member_string(record, "id"));
    if (reader->is_damaged)
        return NULL;
    json_object_set(record, "rows", rows);
    return json_incref(record);
}

void record_reader_close(struct record_reader *reader) {
    lines_close(&reader->rows);
    lines_close(&reader->sources);
}
