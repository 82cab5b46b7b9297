#include "grading/download/download.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/files.h"
#include "grading/download/intake.h"
#include "grading/download/names.h"
#include "lang/source.h"

#define MAX_LISTED_NAME_BYTES (32 * MIB)

static bool stop(struct intake *intake, const char *excess, int64_t limit) {
    intake->stopped = true;
    return fail(intake->error, ERROR_INPUT, "the download holds over %lld %s; grade it in parts",
                (long long)limit, excess);
}

bool intake_spend(struct intake *intake, struct allowance cost) {
    // An entry may declare any size. One that ends a student's allowance is not read at all.
    int64_t bytes = MIN(MAX(cost.bytes, 0), MAX_DOWNLOAD_BYTES + 1);
    if (intake->nesting &&
        ((intake->nested.bytes -= bytes) < 0 || (intake->nested.entries -= cost.entries) < 0))
        return false;
    if ((intake->whole.bytes -= bytes) < 0)
        return stop(intake, "MiB", MAX_DOWNLOAD_BYTES / MIB);
    return (intake->whole.entries -= cost.entries) >= 0 ||
           stop(intake, "entries", MAX_DOWNLOAD_ENTRIES);
}

int64_t intake_wants(const char *path) {
    if (name_archive_ending(path))
        return MAX_ARCHIVE_BYTES;
    return language_of(path) || name_is_header(path) || name_is_receipt(path) ? SOURCE_LIMIT : 0;
}

bool intake_list(struct intake *intake, const char *path, const char *error_text) {
    struct download *download = intake->download;
    if (download->count == MAX_LISTED_ENTRIES)
        return stop(intake, "files and folders", MAX_LISTED_ENTRIES);
    if ((intake->name_bytes += (int64_t)strlen(path)) > MAX_LISTED_NAME_BYTES)
        return stop(intake, "MiB of file names", MAX_LISTED_NAME_BYTES / MIB);
    struct entry entry = {.path = xstrdup(path),
                          .error_text = error_text ? xstrdup(error_text) : NULL,
                          .arrival = download->count};
    *PUSH(download->entries, download->count) = entry;
    return true;
}

bool intake_folder(struct intake *intake, const char *path) {
    AUTO_FREE char *folder = xformat("%s/", path);
    return intake_list(intake, folder, NULL);
}

static void drop_entries(struct download *download, size_t kept) {
    while (download->count > kept) {
        struct entry *entry = &download->entries[--download->count];
        free(entry->path);
        free(entry->error_text);
    }
}

static bool intake_archive(struct intake *intake, const char *path, const struct buffer *bytes) {
    size_t before = intake->download->count;
    if (intake->nesting == MAX_NESTING)
        return intake_list(intake, path, "is an archive nested more than 3 deep");
    if (intake->nesting++ == 0)
        intake->nested = (struct allowance){MAX_UNPACKED_BYTES, MAX_UNPACKED_ENTRIES};
    AUTO_FREE char *error_text = unpack_nested(intake, path, bytes);
    intake->nesting--;
    if (intake->stopped)
        return false;
    if (!error_text)
        return intake_folder(intake, path);
    drop_entries(intake->download, before); // half an archive might hold the wrong version
    return intake_list(intake, path, error_text);
}

bool intake_file(struct intake *intake, const char *path, const struct buffer *bytes) {
    struct download *download = intake->download;
    int64_t limit = intake_wants(path);
    if ((int64_t)bytes->length > limit) {
        AUTO_FREE char *error_text = xformat("is over the limit of %d MiB", (int)(limit / MIB));
        return intake_list(intake, path, error_text);
    }
    if (name_archive_ending(path))
        return intake_archive(intake, path, bytes);
    if (!intake_list(intake, path, NULL))
        return false;
    struct entry *entry = &download->entries[download->count - 1];
    entry->is_kept = true;
    intake->stopped = !blob_file_add(&download->blob_file, bytes, &entry->bytes, intake->error);
    return !intake->stopped;
}

static bool list_unreadable(struct intake *intake, const char *path) {
    AUTO_FREE char *error_text = xformat("cannot be read: %s", strerror(errno));
    return intake_list(intake, path, error_text);
}

static bool read_plain_file(struct intake *intake, const char *place, const char *path) {
    int64_t limit = intake_wants(path);
    if (!limit)
        return intake_list(intake, path, NULL);
    AUTO_CLOSE int file = open(place, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    AUTO_BUFFER struct buffer bytes = {0};
    if (file < 0 || !read_range(file, 0, MIN(file_size(file), limit + 1), &bytes))
        return list_unreadable(intake, path);
    return intake_spend(intake, (struct allowance){.bytes = (int64_t)bytes.length}) &&
           intake_file(intake, path, &bytes);
}

struct walk {
    struct intake *intake;
    struct stat results;
};

static bool is_results(const struct walk *walk, const struct stat *status) {
    return status->st_dev == walk->results.st_dev && status->st_ino == walk->results.st_ino;
}

static bool walk_names(const struct walk *walk, const char *folder, const char *prefix,
                       const struct strings *names);

static bool walk_entry(const struct walk *walk, const char *place, const char *path) {
    struct intake *intake = walk->intake;
    struct stat status;
    if (lstat(place, &status) != 0)
        return list_unreadable(intake, path);
    if (S_ISREG(status.st_mode))
        return read_plain_file(intake, place, path);
    if (!S_ISDIR(status.st_mode))
        return intake_list(intake, path,
                           S_ISLNK(status.st_mode) ? "is a link" : "is not a plain file");
    if (is_results(walk, &status))
        return true;
    AUTO_FREE char *prefix = xformat("%s/", path);
    AUTO_STRINGS struct strings names = {0};
    if (strlen(path) > MAX_NAME_BYTES)
        return intake_list(intake, prefix, "lies too deep");
    if (!list_folder(place, &names))
        return list_unreadable(intake, prefix);
    return intake_folder(intake, path) && walk_names(walk, place, prefix, &names);
}

static bool walk_names(const struct walk *walk, const char *folder, const char *prefix,
                       const struct strings *names) {
    for (size_t i = 0; i < names->count; i++) {
        AUTO_FREE char *place = path_join(folder, names->items[i]);
        AUTO_FREE char *name = name_clean(names->items[i]);
        AUTO_FREE char *path = xformat("%s%s", prefix, name + (*name == '/'));
        if (!intake_spend(walk->intake, (struct allowance){.entries = 1}) ||
            (*name && !name_is_junk(name) && !walk_entry(walk, place, path)))
            return false;
    }
    return true;
}

static int compare_entries(const void *left, const void *right) {
    const struct entry *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

bool download_read(const char *path, const char *results, struct download *download,
                   struct error *error) {
    struct intake intake = {
        .download = download, .whole = {MAX_DOWNLOAD_BYTES, MAX_DOWNLOAD_ENTRIES}, .error = error};
    struct walk walk = {.intake = &intake};
    struct stat own;
    if (stat(results, &walk.results) == 0 && stat(path, &own) == 0 && is_results(&walk, &own))
        return fail(error, ERROR_INPUT, "%s holds the submissions; choose another --out", results);
    AUTO_STRINGS struct strings names = {0};
    if (is_folder(path) && !list_folder(path, &names))
        return fail_errno(error, ERROR_INPUT, "cannot read %s", path);
    if (!blob_file_open(&download->blob_file, error) ||
        !(is_folder(path) ? walk_names(&walk, path, "", &names) : unpack_download(&intake, path)))
        return false;
    if (download->count)
        qsort(download->entries, download->count, sizeof *download->entries, compare_entries);
    return true;
}

void download_free(struct download *download) {
    drop_entries(download, 0);
    free(download->entries);
    blob_file_close(&download->blob_file);
}

bool download_digest(const struct download *download, struct digest *digest, struct error *error) {
    for (size_t i = 0; i < download->count; i++) {
        AUTO_BUFFER struct buffer bytes = {0};
        if (!blob_file_read(&download->blob_file, download->entries[i].bytes, &bytes, error))
            return false;
        digest_string(digest, download->entries[i].path);
        digest_bytes(digest, bytes.data, bytes.length);
    }
    return true;
}
