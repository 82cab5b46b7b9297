#include "grading/results/results.h"

#include "base/files.h"
#include "grading/results/result_folder.h"
#include "report/row.h"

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

// Adds {COPY: whether it came by --add} for each document.
static void list_copies(const json_t *handin, json_t *contents) {
    const json_t *file;
    size_t i;
    json_array_foreach(json_object_get(handin, "files"), i, file) {
        if (*member_string(file, "copy"))
            put(contents, member_string(file, "copy"),
                json_boolean(json_is_true(json_object_get(handin, "added"))));
    }
}

static json_t *describe_work(const json_t *record) {
    struct digest all = digest_begin();
    json_t *listings = json_object_get(record, "listings");
    json_t *files = json_object(), *copies = json_object(), *texts = json_array(), *item, *file;
    const char *key;
    size_t i;
    json_array_foreach(json_object_get(record, "handins"), i, item) {
        list_copies(item, copies);
        json_auto_t *keys = handin_file_keys(item, json_object_get(item, "counters"));
        json_object_foreach(keys, key, file) {
            digest_string(&all, key);
            put(files, key, json_boolean(is_listed(listings, file)));
        }
    }
    json_array_foreach(listings, i, item) {
        struct digest listing = digest_begin();
        for (size_t j = 0; j < json_array_size(item); j++)
            digest_string(&listing, member_string(json_array_get(item, j), "text"));
        json_array_append_new(texts, json_string(digest_end(&listing).hex));
    }
    return json_pack("{ss so so so sO* sO*}", "all", digest_end(&all).hex, "files", files, "copies",
                     copies, "texts", texts, "answered", json_object_get(record, "answered"),
                     "days_late", json_object_get(record, "days_late"));
}

void record_note_rows(json_t *record, const json_t *rows) {
    json_t *answered = json_object(), *days = json_array(), *item;
    size_t i;
    json_array_foreach(rows, i, item) {
        const struct row row = row_parse(item);
        json_array_append_new(days, json_integer(MAX(row.days_late, row.days_marked)));
        if (row.status != ROW_MISSING)
            put(answered, row.problem, json_true());
    }
    put(record, "answered", answered);
    put(record, "days_late", days);
}

// `rows` may be NULL.
static struct brief brief_of(const json_t *record, const json_t *rows) {
    struct brief brief = {.name = xstrdup(member_string(record, "name")),
                          .contents = json_object(),
                          .groups = json_array(),
                          .work = describe_work(record)};
    json_t *item;
    size_t i;
    json_array_foreach(rows, i, item) {
        const struct row row = row_parse(item);
        AUTO_FREE char *group = row_failure_group(&row);
        json_array_append_new(brief.groups, group ? json_string(group) : json_null());
    }
    json_array_foreach(json_object_get(record, "handins"), i, item) {
        handin_list_contents(item, brief.contents);
        brief.is_team |= json_object_get(item, "team") != NULL;
        brief.newest = handin_times_from_json(item);
        brief.is_served |= json_object_get(item, "served_for") != NULL;
    }
    // A report that --add brought can be lost as code can.
    json_object_update(brief.contents, json_object_get(brief.work, "copies"));
    return brief;
}

static void brief_free(struct brief *brief) {
    free(brief->name);
    json_decref(brief->groups);
    json_decref(brief->contents);
    json_decref(brief->work);
}

static bool store(struct records *records, const json_t *value, struct blob *stored,
                  struct error *error) {
    AUTO_FREE char *text = json_dumps(value, JSON_COMPACT);
    return blob_store_add(&records->file, blob_of_string(text), stored, error);
}

bool records_replace(struct records *records, size_t index, const json_t *record,
                     struct error *error) {
    struct stored_record *stored = &records->items[index];
    const json_t *rows = json_object_get(record, "rows");
    json_auto_t *rest = json_copy((json_t *)record);
    json_object_del(rest, "rows");
    record_note_rows(rest, rows);
    brief_free(&stored->brief);
    stored->brief = brief_of(rest, rows);
    return store(records, rows, &stored->rows, error) && store(records, rest, &stored->rest, error);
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
        brief_free(&records->items[i].brief);
    }
    free(records->items);
    blob_store_close(&records->file);
}

struct records records_read_briefs(const char *folder) {
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder);
    reader.skips_rows = true;
    struct records records = {0};
    for (json_t *record; (record = record_reader_next(&reader)); json_decref(record))
        *PUSH(records.items, records.count) = (struct stored_record){
            .id = xstrdup(member_string(record, "id")), .brief = brief_of(record, NULL)};
    records_sort(&records);
    return records;
}

struct record_reader record_reader_open(const char *folder) {
    return (struct record_reader){.rows = lines_open_in(folder, JUDGED_ROWS_FILE),
                                  .sources = lines_open_in(folder, SOURCES_FILE)};
}

static bool rows_belong_to(const json_t *rows, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++)
        if (!equal(row_parse(json_array_get(rows, i)).student, id))
            return false;
    return count > 0 && *id;
}

json_t *record_reader_next(struct record_reader *reader) {
    if (!lines_next(&reader->sources)) {
        reader->is_damaged = !reader->skips_rows && lines_next(&reader->rows);
        return NULL;
    }
    json_auto_t *record =
        json_loadb(reader->sources.line.data, reader->sources.line.length, 0, NULL);
    if (reader->skips_rows && *member_string(record, "id"))
        return json_incref(record);
    size_t count = json_array_size(json_object_get(record, "listings"));
    json_auto_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(rows, lines_next_json(&reader->rows));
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
