#include "grading/download/download.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/archive.h"
#include "base/files.h"
#include "lang/make/make.h"

#define MAX_ARCHIVE_BYTES (16 * MIB)
#define MAX_NESTING 3
#define MAX_NAME_BYTES 1024
// gzip cannot shrink anything by more than this.
#define MAX_COMPRESSION 1100
// An archive is given up at some number of damaged members, and documents must not bring it there.
#define MAX_DAMAGED_DOCUMENTS 10

enum resource {
    BYTES_READ,
    BYTES_KEPT,
    ENTRIES_UNPACKED,
    ENTRIES_LISTED,
    NAME_BYTES,
    RESOURCE_COUNT,
};

// One archive, with those inside it, runs out before its student does, and one student long before
// the download does.
static const struct limit {
    int64_t archive, student, download, unit;
    const char *words;
} limits[RESOURCE_COUNT] = {
    [BYTES_READ] = {64 * MIB, 256 * MIB, 2048 * MIB, MIB, "MiB"},
    [BYTES_KEPT] = {INT64_MAX, 64 * MIB, 2048 * MIB, MIB, "MiB of code"},
    [ENTRIES_UNPACKED] = {5000, 100000, 1000000, 1, "entries in archives"},
    [ENTRIES_LISTED] = {INT64_MAX, 20000, 200000, 1, "files and folders"},
    [NAME_BYTES] = {INT64_MAX, 3 * MIB, 32 * MIB, MIB, "MiB of file names"},
};

// Documents have allowances of their own, in bytes, and one that runs out only ends their copies. A
// student has two, so that data and output cannot crowd out a report.
static const int64_t student_shelves[2] = {8 * MIB, 64 * MIB};
#define DOWNLOAD_SHELF (4096 * MIB)

struct account {
    int64_t spent[RESOURCE_COUNT];
    int64_t shelves[2];         // by document_is_for_reading; the whole download uses the first
    const struct limit *passed; // or NULL
};

// The state of one reading. A function that takes it returns false once an allowance has run out.
struct intake {
    struct download *download;
    struct owners owners;
    bool is_survey; // the names only go to `owners`, and nothing is read
    struct account whole, archive, *students;
    size_t student_count;
    struct account *student; // whose entry is being read; or NULL
    json_t *places;          // {OWNER: the index in `students`}
    json_t *marked;          // the hand-ins that have an entry with PAST_ALLOWANCE
    int64_t unpackable;      // how many more bytes the download's own archive may unpack to
    int nesting;             // 0 outside any student's archive
    bool stopped;            // by an error of the whole download
    struct stat results;     // the folder that is left out
    struct error *error;
};

static void intake_free(struct intake *intake) {
    buffer_free(&intake->owners.wrapper);
    free(intake->students);
    json_decref(intake->places);
    json_decref(intake->marked);
}

static bool stop(struct intake *intake, const struct limit *limit) {
    intake->stopped = true;
    return fail(intake->error, ERROR_INPUT, "the download holds over %lld %s; grade it in parts",
                (long long)(limit->download / limit->unit), limit->words);
}

static bool charge(struct account *account, enum resource resource, int64_t amount, int64_t most) {
    if (!account->passed && (account->spent[resource] += amount) > most)
        account->passed = &limits[resource];
    return !account->passed;
}

// What a smaller allowance refuses is not taken, so it costs the larger ones nothing.
static bool intake_spend(struct intake *intake, enum resource resource, int64_t amount) {
    const struct limit *limit = &limits[resource];
    if (intake->nesting && !charge(&intake->archive, resource, amount, limit->archive))
        return false;
    if (intake->student && !charge(intake->student, resource, amount, limit->student))
        return false;
    return charge(&intake->whole, resource, amount, limit->download) || stop(intake, limit);
}

// The most bytes that are read of a file with this name; 0 if only its name matters.
static int64_t intake_wants(const struct intake *intake, const char *path) {
    if (intake->is_survey)
        return 0;
    if (name_archive_ending(path))
        return MAX_ARCHIVE_BYTES;
    if (name_is_code(path) || name_is_receipt(path))
        return SOURCE_LIMIT;
    return intake->download->keeps_data && make_may_need(path) ? MAKE_FILE_LIMIT : 0;
}

static bool intake_list(struct intake *intake, const char *path, const char *error_text) {
    if (intake->is_survey) {
        owners_note(&intake->owners, path);
        return true;
    }
    if (!intake_spend(intake, ENTRIES_LISTED, 1) ||
        !intake_spend(intake, NAME_BYTES, (int64_t)strlen(path)))
        return false;
    struct download *download = intake->download;
    struct submitted_file entry = {.name = xstrdup(path),
                                   .error_text = error_text ? xstrdup(error_text) : NULL,
                                   .arrival = download->count};
    *PUSH(download->entries, download->count) = entry;
    return true;
}

// Turns to the student who owns this entry of the download itself. False if their allowance is
// gone.
static bool intake_enter(struct intake *intake, const char *path) {
    intake->student = NULL;
    if (intake->is_survey || !intake->owners.assignment)
        return true;
    AUTO_ORIGIN struct origin owner = owner_of(&intake->owners, path);
    if (!owner.id)
        return true;
    if (!json_object_get(intake->places, owner.id)) {
        json_object_set_new_nocheck(intake->places, owner.id,
                                    json_integer((json_int_t)intake->student_count));
        *PUSH(intake->students, intake->student_count) = (struct account){0};
    }
    intake->student =
        &intake->students[json_integer_value(json_object_get(intake->places, owner.id))];
    return !intake->student->passed;
}

// For an entry that could not be taken in. If only its student's allowance is gone, the first such
// entry of a hand-in says so, and the reading goes on.
static bool intake_pass_over(struct intake *intake, const char *path) {
    if (intake->stopped)
        return false;
    const struct limit *limit = intake->student->passed;
    AUTO_ORIGIN struct origin owner = owner_of(&intake->owners, path);
    AUTO_FREE char *handin = xformat("%s/%s", owner.id, owner.attempt);
    if (json_object_get(intake->marked, handin))
        return true;
    json_object_set_new_nocheck(intake->marked, handin, json_true());
    AUTO_FREE char *error_text = xformat(PAST_ALLOWANCE " the limit of %lld %s",
                                         (long long)(limit->student / limit->unit), limit->words);
    intake->student = NULL;
    return intake_list(intake, path, error_text);
}

static void refund_entry(struct account *account, const struct submitted_file *entry) {
    account->spent[ENTRIES_LISTED]--;
    account->spent[NAME_BYTES] -= (int64_t)strlen(entry->name);
}

static void take_back(struct intake *intake, size_t kept) {
    while (intake->download->count > kept) {
        struct submitted_file *entry = &intake->download->entries[--intake->download->count];
        refund_entry(&intake->whole, entry);
        if (intake->student)
            refund_entry(intake->student, entry);
        submitted_file_free(entry);
    }
}

static char *unpack(struct intake *intake, struct unpacker *unpacker, const char *folder);

static bool intake_archive(struct intake *intake, const char *path, const struct buffer *bytes) {
    size_t before = intake->download->count;
    if (intake->nesting == MAX_NESTING)
        return intake_list(intake, path, "is an archive nested more than 3 deep");
    if (intake->nesting++ == 0)
        intake->archive = (struct account){0};
    AUTO_UNPACKER struct unpacker unpacker = {.memory = bytes};
    AUTO_FREE char *error_text = unpack(intake, &unpacker, path);
    intake->nesting--;
    if (intake->stopped)
        return false;
    AUTO_FREE char *folder = xformat("%s/", path);
    if (!error_text)
        return intake_list(intake, folder, NULL);
    take_back(intake, before); // half an archive might hold the wrong version
    return intake_list(intake, path, error_text);
}

// `bytes` may be over the limit, and need then not be the whole file.
static bool intake_file(struct intake *intake, const char *path, const struct buffer *bytes) {
    struct download *download = intake->download;
    int64_t limit = intake_wants(intake, path);
    if (limit == MAKE_FILE_LIMIT && looks_compiled(bytes))
        return intake_list(intake, path, NULL);
    if ((int64_t)bytes->length > limit) {
        AUTO_FREE char *error_text = xformat("is over the limit of %d MiB", (int)(limit / MIB));
        return intake_list(intake, path, error_text);
    }
    if (name_archive_ending(path))
        return intake_archive(intake, path, bytes);
    if (!intake_spend(intake, BYTES_KEPT, (int64_t)bytes->length) ||
        !intake_list(intake, path, NULL))
        return false;
    struct submitted_file *entry = &download->entries[download->count - 1];
    entry->is_kept = true;
    intake->stopped =
        !blob_store_add(&download->store, blob_of_buffer(bytes), &entry->bytes, intake->error);
    return !intake->stopped;
}

static bool shelf_take(int64_t *shelf, int64_t most, int64_t size) {
    if (*shelf + size > most)
        return false;
    *shelf += size;
    return true;
}

// Whether to read a file that no grade needs. If so, it is paid for.
static bool intake_admits_document(struct intake *intake, const char *path, int64_t size) {
    if (intake->is_survey || !intake->student || size > DOCUMENT_LIMIT ||
        name_ending(path, WORDS(".o", ".obj", ".a", ".so", ".d", ".exe", ".dll", ".gch", ".pyc")))
        return false;
    bool kind = document_is_for_reading(path);
    return shelf_take(&intake->student->shelves[kind], student_shelves[kind], size) &&
           shelf_take(intake->whole.shelves, DOWNLOAD_SHELF, size);
}

// `bytes` is NULL if it was not read.
static bool intake_document(struct intake *intake, const char *path, const struct buffer *bytes) {
    if (!intake_list(intake, path, NULL))
        return false;
    if (!bytes)
        return true;
    struct download *download = intake->download;
    struct submitted_file *entry = &download->entries[download->count - 1];
    entry->copy = copy_name_of(path, bytes);
    intake->stopped =
        *entry->copy.text &&
        !blob_store_add(&download->documents, blob_of_buffer(bytes), &entry->bytes, intake->error);
    return !intake->stopped;
}

static bool read_member_document(struct intake *intake, struct unpacker *unpacker,
                                 const struct archive_member *member, const char *path) {
    if (member->is_locked || unpacker->damaged_members >= MAX_DAMAGED_DOCUMENTS ||
        !intake_admits_document(intake, path, member->size))
        return intake_document(intake, path, NULL);
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_FREE char *damage = unpacker_read(unpacker, member->size, &bytes);
    return intake_document(intake, path,
                           damage || (int64_t)bytes.length > member->size ? NULL : &bytes);
}

static bool read_member_data(struct intake *intake, struct unpacker *unpacker,
                             const struct archive_member *member, const char *path) {
    if (!intake_wants(intake, path))
        return read_member_document(intake, unpacker, member, path);
    if (member->is_locked)
        return intake_list(intake, path, "is locked with a password");
    AUTO_BUFFER struct buffer bytes = {0};
    AUTO_FREE char *damage = unpacker_read(unpacker, intake_wants(intake, path), &bytes);
    bool was_charged = intake->nesting && !member->can_skip;
    if (!was_charged && !intake_spend(intake, BYTES_READ, (int64_t)bytes.length))
        return false;
    return damage ? intake_list(intake, path, damage) : intake_file(intake, path, &bytes);
}

static bool take_member(struct intake *intake, struct unpacker *unpacker,
                        const struct archive_member *member, const char *path) {
    switch (member->kind) {
    case MEMBER_FILE:
        return read_member_data(intake, unpacker, member, path);
    case MEMBER_FOLDER:
        return intake_list(intake, path, NULL);
    case MEMBER_LINK:
        return intake_list(intake, path, "is a link");
    default:
        return intake_list(intake, path, "is not a plain file");
    }
}

// Passing over a member may mean unpacking it, so its size is paid for before that.
static bool pay_for_member(struct intake *intake, const struct archive_member *member) {
    int64_t size = member->can_skip ? 0 : member->size;
    if (intake->nesting)
        return intake_spend(intake, BYTES_READ, size) && intake_spend(intake, ENTRIES_UNPACKED, 1);
    return (intake->unpackable -= size) >= 0 || stop(intake, &limits[BYTES_READ]);
}

// `name` is made from the member's own. Returns NULL if nothing is wrong with it.
static const char *find_name_error(const struct archive_member *member, const char *name) {
    if (!member->name)
        return "has a name that cannot be read";
    if (strlen(member->name) > MAX_NAME_BYTES)
        return "has too long a name";
    return name_escapes(name) ? "points outside its archive" : NULL;
}

static bool read_member(struct intake *intake, struct unpacker *unpacker,
                        const struct archive_member *member, const char *folder) {
    if (!pay_for_member(intake, member))
        return false;
    AUTO_FREE char *cut = xstrndup(member->name ? member->name : "", MAX_NAME_BYTES);
    AUTO_FREE char *name = name_clean(cut, &intake->download->has_undecoded_names);
    const char *error_text = find_name_error(member, name);
    if (!error_text && (!*name || name_is_junk(name)))
        return true;
    AUTO_FREE char *path = xformat("%s%s%s%s", folder, *folder ? "/" : "", name,
                                   !error_text && member->kind == MEMBER_FOLDER ? "/" : "");
    if (!intake->nesting && !intake_enter(intake, path))
        return intake_pass_over(intake, path);
    bool is_taken = error_text ? intake_list(intake, path, error_text)
                               : take_member(intake, unpacker, member, path);
    return is_taken || (!intake->nesting && intake_pass_over(intake, path));
}

// Lists the members under `folder`. Returns NULL, or why the archive as a whole cannot be read.
static char *unpack(struct intake *intake, struct unpacker *unpacker, const char *folder) {
    for (struct archive_member member; unpacker_next(unpacker, &member);)
        if (!read_member(intake, unpacker, &member, folder))
            return xformat("unpacks to over %d MiB or %d entries",
                           (int)(limits[BYTES_READ].archive / MIB),
                           (int)limits[ENTRIES_UNPACKED].archive);
    return unpacker->error_text ? xstrdup(unpacker->error_text) : NULL;
}

static bool unpack_download(struct intake *intake, const char *path) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return fail_errno(intake->error, ERROR_INPUT, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return fail(intake->error, ERROR_INPUT, "%s is neither a folder nor a plain file", path);
    // A tar of the class may hold one student's film, which is only passed over.
    intake->unpackable = limits[BYTES_READ].download +
                         (intake->owners.assignment ? MAX_COMPRESSION * status.st_size : 0);
    AUTO_UNPACKER struct unpacker unpacker = {.file = file};
    AUTO_FREE char *error_text = unpack(intake, &unpacker, "");
    if (intake->stopped)
        return false;
    return !error_text || fail(intake->error, ERROR_INPUT, "%s %s", path, error_text);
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
    return intake_spend(intake, BYTES_READ, (int64_t)bytes.length) &&
           intake_file(intake, path, &bytes);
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
        return unpack_download(intake, path);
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
                ? intake_spend(intake, BYTES_READ, size) && intake_file(intake, path, bytes)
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
    download_sort(intake->download);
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
    download_sort(download);
    return true;
}
