#include "grading/download/intake.h"

#include <errno.h>
#include <fcntl.h>

#include "base/files.h"
#include "lang/make/make.h"

static int compare_entries(const void *left, const void *right) {
    const struct submitted_file *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

// `environments` has the folders, each with its slash, that hold a pyvenv.cfg.
static bool is_installed_tool(const char *name, const json_t *environments) {
    for (const char *part = name; *part; part += strcspn(part, "/"), part += *part == '/')
        if ((starts_with(part, "bin/") || starts_with(part, "Scripts/")) &&
            json_object_getn(environments, name, part - name))
            return true;
    return false;
}

// The rest of a virtual environment's folder stays, since it may be the student's project too.
static void drop_installed_tools(struct download *download) {
    json_auto_t *environments = json_object();
    for (size_t i = 0; i < download->count; i++) {
        const char *name = download->entries[i].name;
        if (equal(path_name(name), "pyvenv.cfg"))
            json_object_setn_new_nocheck(environments, name, path_name(name) - name, json_true());
    }
    size_t kept = 0;
    for (size_t i = 0; i < download->count; i++) {
        if (is_installed_tool(download->entries[i].name, environments))
            submitted_file_free(&download->entries[i]);
        else
            download->entries[kept++] = download->entries[i];
    }
    download->count = kept;
}

static struct blob kept_bytes(const struct submitted_file *file) {
    return file->is_kept ? file->bytes : (struct blob){0};
}

// By path. An archive may have two different files under one name, and nothing says which was
// meant, so they become unreadable.
static void sort_entries(struct download *download) {
    drop_installed_tools(download);
    struct submitted_file *entries = download->entries;
    if (download->count)
        qsort(entries, download->count, sizeof *entries, compare_entries);
    for (size_t first = 0, end; first < download->count; first = end) {
        bool differs = false;
        for (end = first + 1;
             end < download->count && equal(entries[first].name, entries[end].name); end++)
            differs |= !blobs_equal(kept_bytes(&entries[first]), kept_bytes(&entries[end]));
        for (size_t i = first; differs && i < end; i++) {
            entries[i].is_kept = false;
            if (!entries[i].error_text)
                entries[i].error_text = xstrdup("is the name of several different files");
        }
    }
}

static bool list_unreadable(struct intake *intake, const char *path, int failure) {
    AUTO_FREE char *error_text = xformat("cannot be read: %s", strerror(failure));
    return intake_list(intake, path, error_text);
}

static bool read_plain_file(struct intake *intake, const char *place, const char *path,
                            int64_t size) {
    int64_t limit = intake_wants(intake, path);
    if (!limit && !intake_admits_document(intake, path, size))
        return intake_document(intake, path, NULL);
    AUTO_CLOSE int file = open(place, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    AUTO_BUFFER struct buffer bytes = {0};
    bool is_read =
        file >= 0 && read_range(file, 0, limit ? MIN(file_size(file), limit + 1) : size, &bytes);
    if (!limit)
        return intake_document(intake, path, is_read ? &bytes : NULL);
    if (!is_read)
        return list_unreadable(intake, path, errno);
    return intake_file(intake, path, &bytes);
}

static bool is_results(const struct intake *intake, const struct stat *status) {
    return status->st_dev == intake->results.st_dev && status->st_ino == intake->results.st_ino;
}

static bool walk_names(struct intake *intake, const char *folder, const char *prefix,
                       const struct strings *names);

static bool walk_folder(struct intake *intake, const char *place, const char *prefix) {
    AUTO_STRINGS struct strings names = {0};
    if (strlen(prefix) > MAX_NAME_BYTES + 1)
        return intake_list(intake, prefix, "lies too deep");
    if (!list_folder(place, &names))
        return list_unreadable(intake, prefix, errno);
    return intake_list(intake, prefix, NULL) && walk_names(intake, place, prefix, &names);
}

static bool walk_entry(struct intake *intake, const char *place, const char *name) {
    struct stat status;
    int failure = lstat(place, &status) == 0 ? 0 : errno;
    if (!failure && is_results(intake, &status))
        return true;
    AUTO_FREE char *path = xformat("%s%s", name, !failure && S_ISDIR(status.st_mode) ? "/" : "");
    if (!intake_enter(intake, path))
        return intake_pass_over(intake, path);
    bool is_taken;
    if (failure)
        is_taken = list_unreadable(intake, path, failure);
    else if (S_ISREG(status.st_mode))
        is_taken = read_plain_file(intake, place, path, status.st_size);
    else if (S_ISDIR(status.st_mode))
        is_taken = walk_folder(intake, place, path);
    else
        is_taken = intake_list(intake, path,
                               S_ISLNK(status.st_mode) ? "is a link" : "is not a plain file");
    return is_taken || intake_pass_over(intake, path);
}

static bool walk_names(struct intake *intake, const char *folder, const char *prefix,
                       const struct strings *names) {
    for (size_t i = 0; i < names->count; i++) {
        AUTO_FREE char *place = path_join(folder, names->items[i]);
        AUTO_FREE char *name = name_clean(names->items[i], &intake->download->has_undecoded_names);
        AUTO_FREE char *path = xformat("%s%s", prefix, name + (*name == '/'));
        if (*name && !name_is_junk(name) && !walk_entry(intake, place, path))
            return false;
    }
    return true;
}

// One student's source may stand for a download.
static bool read_one_file(struct intake *intake, const char *path) {
    if (!name_is_code(path))
        return intake_unpack_download(intake, path);
    if (intake->is_survey)
        return true;
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_FREE char *name = name_clean(path_name(path), &intake->download->has_undecoded_names);
    return read_file(path, SOURCE_LIMIT, &bytes, intake->error) &&
           intake_file(intake, name, &bytes);
}

// Each hand-in has a student's allowance, as it had when `judge run` read it for the server.
static bool read_hand_in(struct intake *intake, struct store *store, const char *id) {
    AUTO_UPLOAD_FORM struct upload_form form = {0};
    if (!store_read_form(store, id, &form, intake->error))
        return false;
    struct account account = {0};
    for (size_t i = 0; i < form.count && !account.passed; i++) {
        const struct buffer *bytes = &form.files[i].bytes;
        AUTO_FREE char *name =
            name_clean(form.files[i].name, &intake->download->has_undecoded_names);
        AUTO_FREE char *path = xformat("%s/%s", id, name);
        if (!*name || name_is_junk(name))
            continue;
        intake->student = &account;
        int64_t size = (int64_t)bytes->length;
        bool is_taken =
            intake_wants(intake, path)
                ? intake_file(intake, path, bytes)
                : intake_document(intake, path,
                                  intake_admits_document(intake, path, size) ? bytes : NULL);
        intake->student = NULL;
        if (intake->stopped || (!is_taken && !intake_list(intake, path, PAST_ALLOWANCE " a limit")))
            return false;
    }
    return true;
}

// A hand-in never changes and a student is never removed, so the server may go on meanwhile.
static bool read_data_folder(struct intake *intake, const char *path) {
    struct served *served = &intake->download->served;
    struct error *error = intake->error;
    struct store *store = store_open_to_read(path, error);
    const struct attempt_filter counting = {.only_counting = true};
    bool is_read = store && store_list(store, counting, &served->hand_ins, error) &&
                   store_everyone(store, &served->everyone, error) &&
                   store_students(store, &served->enrolled, error) &&
                   store_practice_seed(store, &served->practice_seed, error) &&
                   store_title(store, &served->title, error);
    for (size_t i = 0; is_read && i < served->hand_ins.count; i++)
        is_read = read_hand_in(intake, store, served->hand_ins.items[i].id);
    store_close(store);
    sort_entries(intake->download);
    return is_read;
}

// Documents may come to gigabytes, and $TMPDIR is often in memory. So they wait on the disk that
// their copies go to, if that can hold a file without a name.
static bool open_documents(const char *results, struct blob_store *store, struct error *error) {
    AUTO_FREE char *place = xstrdup(results);
    while (!is_folder(place) && !equal(place, ".")) {
        AUTO_FREE char *inner = place;
        place = path_parent(inner);
    }
    int file = open(place, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    *store = (struct blob_store){.file = file, .owns_file = file >= 0};
    return file >= 0 || store_open_temporary(store, error);
}

bool download_read(const char *path, const char *results, struct download *download,
                   struct error *error) {
    AUTO(intake_free)
    struct intake intake = {.download = download,
                            .owners = {.assignment = download->assignment},
                            .places = json_object(),
                            .marked = json_object(),
                            .error = error};
    for (size_t i = 0; download->assignment && i < download->assignment->count; i++)
        download->keeps_data |= recipe_uses_make(&download->assignment->parts[i].problem.build);
    struct stat own;
    if (stat(results, &intake.results) == 0 && stat(path, &own) == 0 && is_results(&intake, &own))
        return fail(error, ERROR_INPUT, "%s holds the submissions; choose another --out", results);
    AUTO_STRINGS struct strings names = {0};
    if (is_folder(path) && !list_folder(path, &names))
        return fail_errno(error, ERROR_INPUT, "cannot read %s", path);
    if (!store_open_temporary(&download->store, error) ||
        (download->assignment && !open_documents(results, &download->documents, error)))
        return false;
    if (download->assignment && is_data_folder(path))
        return read_data_folder(&intake, path);
    // The names of a class are read twice, since all of them are needed to tell whose each is.
    for (int pass = download->assignment ? 0 : 1; pass < 2; pass++) {
        intake.is_survey = pass == 0;
        if (!(is_folder(path) ? walk_names(&intake, path, "", &names)
                              : read_one_file(&intake, path)))
            return false;
    }
    sort_entries(download);
    return true;
}

void download_free(struct download *download) {
    for (size_t i = 0; i < download->count; i++)
        submitted_file_free(&download->entries[i]);
    free(download->entries);
    free(download->served.title);
    attempts_free(&download->served.hand_ins);
    people_free(&download->served.enrolled);
    people_free(&download->served.everyone);
    blob_store_close(&download->store);
    blob_store_close(&download->documents);
}

void download_put_in_folder(struct download *download, const char *folder) {
    for (size_t i = 0; i < download->count; i++) {
        AUTO_FREE char *path = download->entries[i].name;
        download->entries[i].name = xformat("%s%s", folder, path);
    }
}

bool download_digest(const struct download *download, struct digest *digest, struct error *error) {
    for (size_t i = 0; i < download->count; i++) {
        AUTO_BUFFER struct buffer bytes = {0};
        if (!store_read(kept_bytes(&download->entries[i]), &bytes, error))
            return false;
        digest_string(digest, download->entries[i].name);
        digest_bytes(digest, bytes.data, bytes.length);
    }
    return true;
}
