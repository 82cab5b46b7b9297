#include "grading/download/intake.h"

#include <fcntl.h>

#include "base/archive.h"
#include "base/files.h"
#include "lang/make/make.h"

#define MAX_ARCHIVE_BYTES (16 * MIB)
#define MAX_NESTING 3
// gzip cannot shrink anything by more than this.
#define MAX_COMPRESSION 1100
// An archive is given up at some number of damaged members, and documents must not bring it there.
#define MAX_DAMAGED_DOCUMENTS 10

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
static const int64_t student_document_bytes[2] = {8 * MIB, 64 * MIB};
#define DOWNLOAD_DOCUMENT_BYTES (4096 * MIB)

void intake_free(struct intake *intake) {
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
static bool spend(struct intake *intake, enum resource resource, int64_t amount) {
    const struct limit *limit = &limits[resource];
    if (intake->nesting && !charge(&intake->archive, resource, amount, limit->archive))
        return false;
    if (intake->student && !charge(intake->student, resource, amount, limit->student))
        return false;
    return charge(&intake->whole, resource, amount, limit->download) || stop(intake, limit);
}

int64_t intake_wants(const struct intake *intake, const char *path) {
    if (intake->is_survey)
        return 0;
    if (name_archive_ending(path))
        return MAX_ARCHIVE_BYTES;
    if (name_is_code(path) || name_is_receipt(path))
        return SOURCE_LIMIT;
    return intake->download->keeps_data && make_may_need(path) ? MAKE_FILE_LIMIT : 0;
}

bool intake_list(struct intake *intake, const char *path, const char *error_text) {
    if (intake->is_survey) {
        owners_note(&intake->owners, path);
        return true;
    }
    if (!spend(intake, ENTRIES_LISTED, 1) || !spend(intake, NAME_BYTES, (int64_t)strlen(path)))
        return false;
    struct download *download = intake->download;
    struct submitted_file entry = {.name = xstrdup(path),
                                   .error_text = error_text ? xstrdup(error_text) : NULL,
                                   .arrival = download->count};
    *PUSH(download->entries, download->count) = entry;
    return true;
}

bool intake_enter(struct intake *intake, const char *path) {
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

bool intake_pass_over(struct intake *intake, const char *path) {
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

static bool open_archive(struct intake *intake, const char *path, const struct buffer *bytes) {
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

static bool keep_file(struct intake *intake, const char *path, const struct buffer *bytes) {
    struct download *download = intake->download;
    int64_t limit = intake_wants(intake, path);
    if (limit == MAKE_FILE_LIMIT && looks_compiled(bytes))
        return intake_list(intake, path, NULL);
    if ((int64_t)bytes->length > limit) {
        AUTO_FREE char *error_text = xformat("is over the limit of %d MiB", (int)(limit / MIB));
        return intake_list(intake, path, error_text);
    }
    if (name_archive_ending(path))
        return open_archive(intake, path, bytes);
    if (!spend(intake, BYTES_KEPT, (int64_t)bytes->length) || !intake_list(intake, path, NULL))
        return false;
    struct submitted_file *entry = &download->entries[download->count - 1];
    entry->is_kept = true;
    intake->stopped =
        !blob_store_add(&download->store, blob_of_buffer(bytes), &entry->bytes, intake->error);
    return !intake->stopped;
}

bool intake_file(struct intake *intake, const char *path, const struct buffer *bytes) {
    return spend(intake, BYTES_READ, (int64_t)bytes->length) && keep_file(intake, path, bytes);
}

static bool reserve(int64_t *used, int64_t most, int64_t size) {
    if (*used + size > most)
        return false;
    *used += size;
    return true;
}

bool intake_admits_document(struct intake *intake, const char *path, int64_t size) {
    if (intake->is_survey || !intake->student || size > DOCUMENT_LIMIT ||
        name_ending(path, WORDS(".o", ".obj", ".a", ".so", ".d", ".exe", ".dll", ".gch", ".pyc")))
        return false;
    bool kind = document_is_for_reading(path);
    return reserve(&intake->student->document_bytes[kind], student_document_bytes[kind], size) &&
           reserve(intake->whole.document_bytes, DOWNLOAD_DOCUMENT_BYTES, size);
}

bool intake_document(struct intake *intake, const char *path, const struct buffer *bytes) {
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
    if (!was_charged && !spend(intake, BYTES_READ, (int64_t)bytes.length))
        return false;
    return damage ? intake_list(intake, path, damage) : keep_file(intake, path, &bytes);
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
        return spend(intake, BYTES_READ, size) && spend(intake, ENTRIES_UNPACKED, 1);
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

bool intake_unpack_download(struct intake *intake, const char *path) {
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
