#include "grading/download/download.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/files.h"
#include "grading/download/archive.h"
#include "grading/download/names.h"
#include "lang/source.h"

// A student's archive, with those inside it, has one allowance; the whole download has another.
#define MAX_ARCHIVE_BYTES (16 * MIB)
#define MAX_UNPACKED_BYTES (64 * MIB)
#define MAX_UNPACKED_ENTRIES 5000
#define MAX_NESTING 3
#define MAX_DOWNLOAD_BYTES (2048 * MIB)
#define MAX_DOWNLOAD_ENTRIES 1000000
#define MAX_LISTED_ENTRIES 200000
#define MAX_NAME_BYTES 1024
#define MAX_LISTED_NAME_BYTES (32 * MIB)

struct allowance {
    int64_t bytes, entries;
};

// The state of one reading. A function that takes it returns false once it has stopped.
struct intake {
    struct download *download;
    struct allowance whole, nested;
    int nesting;        // 0 outside any student's archive
    bool stopped;       // by an error of the whole download
    int64_t name_bytes; // of the entries listed
    struct error *error;
};

static bool stop(struct intake *intake, const char *excess, int64_t limit) {
    intake->stopped = true;
    return fail(intake->error, ERROR_INPUT, "the download holds over %lld %s; grade it in parts",
                (long long)limit, excess);
}

// Draws on the allowances. False if one has run out.
static bool intake_spend(struct intake *intake, struct allowance cost) {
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

// The most bytes that are read of a file with this name; 0 if only its name matters.
static int64_t intake_wants(const char *path) {
    if (name_archive_ending(path))
        return MAX_ARCHIVE_BYTES;
    return name_is_code(path) || name_is_receipt(path) ? SOURCE_LIMIT : 0;
}

static bool intake_list(struct intake *intake, const char *path, const char *error_text) {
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

static bool intake_folder(struct intake *intake, const char *path) {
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

static char *unpack(struct intake *intake, struct unpacker *unpacker, const char *folder);

static bool intake_archive(struct intake *intake, const char *path, const struct buffer *bytes) {
    size_t before = intake->download->count;
    if (intake->nesting == MAX_NESTING)
        return intake_list(intake, path, "is an archive nested more than 3 deep");
    if (intake->nesting++ == 0)
        intake->nested = (struct allowance){MAX_UNPACKED_BYTES, MAX_UNPACKED_ENTRIES};
    AUTO_UNPACKER struct unpacker unpacker = {.memory = bytes};
    AUTO_FREE char *error_text = unpack(intake, &unpacker, path);
    intake->nesting--;
    if (intake->stopped)
        return false;
    if (!error_text)
        return intake_folder(intake, path);
    drop_entries(intake->download, before); // half an archive might hold the wrong version
    return intake_list(intake, path, error_text);
}

// `bytes` may be over the limit, and need then not be the whole file.
static bool intake_file(struct intake *intake, const char *path, const struct buffer *bytes) {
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
    intake->stopped =
        !store_add(&download->store, blob_of_buffer(bytes), &entry->bytes, intake->error);
    return !intake->stopped;
}

static bool read_member_data(struct intake *intake, struct unpacker *unpacker,
                             const struct archive_member *member, const char *path) {
    if (!intake_wants(path))
        return intake_list(intake, path, NULL);
    if (member->is_locked)
        return intake_list(intake, path, "is locked with a password");
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_FREE char *damage = unpacker_read(unpacker, intake_wants(path), &bytes);
    if (member->can_skip &&
        !intake_spend(intake, (struct allowance){.bytes = (int64_t)bytes.length}))
        return false;
    return damage ? intake_list(intake, path, damage) : intake_file(intake, path, &bytes);
}

// Also false if the allowance of a student's archive ran out.
static bool read_member(struct intake *intake, struct unpacker *unpacker,
                        const struct archive_member *member, const char *folder) {
    const struct allowance cost = {.bytes = member->can_skip ? 0 : member->size, .entries = 1};
    if (!intake_spend(intake, cost))
        return false;
    AUTO_FREE char *cut = xstrndup(member->name ? member->name : "", MAX_NAME_BYTES);
    AUTO_FREE char *name = name_clean(cut, &intake->download->has_undecoded_names);
    AUTO_FREE char *path = xformat("%s%s%s", folder, *folder ? "/" : "", name);
    if (!member->name)
        return intake_list(intake, path, "has a name that cannot be read");
    if (!equal(member->name, cut))
        return intake_list(intake, path, "has too long a name");
    if (name_escapes(name))
        return intake_list(intake, path, "points outside its archive");
    if (!*name || name_is_junk(name))
        return true;
    switch (member->kind) {
    case MEMBER_FILE:
        return read_member_data(intake, unpacker, member, path);
    case MEMBER_FOLDER:
        return intake_folder(intake, path);
    case MEMBER_LINK:
        return intake_list(intake, path, "is a link");
    default:
        return intake_list(intake, path, "is not a plain file");
    }
}

// Lists the members under `folder`. Returns NULL, or why the archive as a whole cannot be read.
static char *unpack(struct intake *intake, struct unpacker *unpacker, const char *folder) {
    for (struct archive_member member; unpacker_next(unpacker, &member);)
        if (!read_member(intake, unpacker, &member, folder))
            return xformat("unpacks to over %d MiB or %d entries", (int)(MAX_UNPACKED_BYTES / MIB),
                           MAX_UNPACKED_ENTRIES);
    return unpacker->error_text ? xstrdup(unpacker->error_text) : NULL;
}

static bool unpack_download(struct intake *intake, const char *path) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return fail_errno(intake->error, ERROR_INPUT, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return fail(intake->error, ERROR_INPUT, "%s is neither a folder nor a plain file", path);
    AUTO_UNPACKER struct unpacker unpacker = {.file = file};
    AUTO_FREE char *error_text = unpack(intake, &unpacker, "");
    if (intake->stopped)
        return false;
    return !error_text || fail(intake->error, ERROR_INPUT, "%s %s", path, error_text);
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
        AUTO_FREE char *name =
            name_clean(names->items[i], &walk->intake->download->has_undecoded_names);
        AUTO_FREE char *path = xformat("%s%s", prefix, name + (*name == '/'));
        if (!intake_spend(walk->intake, (struct allowance){.entries = 1}) ||
            (*name && !name_is_junk(name) && !walk_entry(walk, place, path)))
            return false;
    }
    return true;
}

// One student's source may stand for a download.
static bool read_one_file(struct intake *intake, const char *path) {
    if (!name_is_code(path))
        return unpack_download(intake, path);
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_FREE char *name = name_clean(path_name(path), &intake->download->has_undecoded_names);
    return read_file(path, SOURCE_LIMIT, &bytes, intake->error) &&
           intake_file(intake, name, &bytes);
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
    if (!store_open_temporary(&download->store, error))
        return false;
    if (!(is_folder(path) ? walk_names(&walk, path, "", &names) : read_one_file(&intake, path)))
        return false;
    if (download->count)
        qsort(download->entries, download->count, sizeof *download->entries, compare_entries);
    return true;
}

void download_free(struct download *download) {
    drop_entries(download, 0);
    free(download->entries);
    store_close(&download->store);
}

void download_put_in_folder(struct download *download, const char *folder) {
    for (size_t i = 0; i < download->count; i++) {
        AUTO_FREE char *path = download->entries[i].path;
        download->entries[i].path = xformat("%s%s", folder, path);
    }
}

bool download_digest(const struct download *download, struct digest *digest, struct error *error) {
    for (size_t i = 0; i < download->count; i++) {
        AUTO_BUFFER struct buffer bytes = {0};
        if (!store_read(download->entries[i].bytes, &bytes, error))
            return false;
        digest_string(digest, download->entries[i].path);
        digest_bytes(digest, bytes.data, bytes.length);
    }
    return true;
}
