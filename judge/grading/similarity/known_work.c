#include "grading/similarity/similarity.h"

#include "base/files.h"
#include "grading/matching/matching.h"

// The tokens of each stay in memory while one problem is compared.
#define MAX_KNOWN 20000

// Takes the label.
static bool add_known(struct records *known, char *label, const char *name, const json_t *listing,
                      struct error *error) {
    AUTO_FREE char *id = label;
    json_auto_t *record = json_pack("{so ss s[O] s[]}", "id", string_to_json(id), "name", name,
                                    "listings", listing, "rows");
    if (known->count == MAX_KNOWN)
        return fail(error, ERROR_INPUT, "over %d programs are too many to compare", MAX_KNOWN);
    return records_add(known, record, error);
}

// A problem may have had another id or place then, so each of them is taken.
static bool add_record(struct records *known, const char *label, const json_t *record,
                       const json_t *problems, struct error *error) {
    const char *id = member_string(record, "id"), *name = member_string(record, "name");
    const json_t *listing;
    size_t i;
    json_array_foreach(json_object_get(record, "listings"), i, listing) {
        if (!json_array_size(listing))
            continue;
        const char *problem = member_string(json_array_get(problems, i), "id");
        char *own = json_array_size(problems) > 1 ? xformat("%s/%s#%s", label, id, problem)
                                                  : xformat("%s/%s", label, id);
        if (!add_known(known, own, equal(name, id) ? "" : name, listing, error))
            return false;
    }
    return true;
}

static bool read_results(const char *path, const char *label, struct records *known,
                         struct error *error) {
    AUTO_FOLDER struct folder folder = {0};
    AUTO_LAST_RUN struct last_run last = {0};
    if (!folder_open_to_read(path, &folder, error) || !last_run_open(&folder, &last, error))
        return false;
    if (!last.manifest || last.damaged_file)
        return fail(error, ERROR_INPUT, "its results are unfinished or damaged");
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(last.path);
    reader.skips_rows = true;
    for (;;) {
        json_auto_t *record = record_reader_next(&reader);
        if (!record)
            return true;
        if (!add_record(known, label, record, json_object_get(last.manifest, "problems"), error))
            return false;
    }
}

// Each source stands alone. A copy of several is then found by any one of them.
static bool read_solutions(const char *path, const char *label, struct records *known,
                           struct error *error) {
    AUTO(download_free) struct download download = {0};
    if (!download_read(path, "", &download, error))
        return false;
    for (size_t i = 0; i < download.count; i++) {
        const struct submitted_file *file = &download.entries[i];
        AUTO_FREE char *name = name_as_source(file->name);
        if (!file->is_kept || !language_of(name))
            continue;
        AUTO_SOURCE struct source source = {0};
        if (!submission_load_file(file, &source, error))
            return false;
        json_auto_t *listing = json_pack("[{so so}]", "name", string_to_json(name), "text",
                                         string_to_json(buffer_string(&source.text)));
        bool is_alone = !is_folder(path) && name_is_code(path);
        if (!add_known(known, is_alone ? xstrdup(label) : xformat("%s/%s", label, file->name), "",
                       listing, error))
            return false;
    }
    return true;
}

bool known_work_read(const json_t *source, struct records *known, struct error *error) {
    const char *label = member_string(source, "label"), *path = member_string(source, "path");
    size_t before = known->count;
    if ((folder_exists(path) ? read_results : read_solutions)(path, label, known, error) &&
        (known->count > before ||
         fail(error, ERROR_INPUT, "it holds no source file, and no work that the judge graded")))
        return true;
    return fail_within(error, "--against %s", label);
}

bool known_work_note(const struct strings *paths, const char *out, json_t *about,
                     struct error *error) {
    AUTO_FREE char *own = realpath(out, NULL);
    AUTO(records_free) struct records known = {0};
    json_auto_t *against = json_array();
    for (size_t i = 0; i < paths->count; i++) {
        AUTO_FREE char *label = xstrdup(paths->items[i]), *path = realpath(label, NULL);
        if (!path)
            return fail_errno(error, ERROR_INPUT, "--against %s", label);
        if (own && equal(own, path))
            return fail(error, ERROR_INPUT,
                        "--against %s is the --out of this run, whose students are compared with "
                        "each other anyway",
                        label);
        for (size_t end = strlen(label); end > 1 && label[end - 1] == '/';)
            label[--end] = '\0';
        json_t *source =
            json_pack("{so so}", "label", string_to_json(label), "path", string_to_json(path));
        json_array_append_new(against, source);
        if (!known_work_read(source, &known, error))
            return false;
    }
    if (paths->count)
        json_object_set(about, "against", against);
    return true;
}
