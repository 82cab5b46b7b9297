#include "base/archive.h"

#include <unistd.h>

#include "base/files.h"
#include "base/libarchive.h"

// libarchive gives up on a zip at a damaged member. It is then opened again and read on from the
// next one, but no more often than this.
#define MAX_DAMAGED_MEMBERS 100

// A zip with no members starts with the record that ends every zip.
#define EMPTY_ZIP "PK\5\6"

static char *describe_damage(struct archive *archive) {
    const char *message = archive_error_string(archive);
    return xformat("is damaged: %s", message ? message : "it ends too soon");
}

static bool is_format(struct archive *archive, int format) {
    return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == format;
}

static bool is_zip(struct archive *archive) {
    return is_format(archive, ARCHIVE_FORMAT_ZIP) && archive_filter_count(archive) == 1;
}

static bool is_empty_zip(const struct unpacker *unpacker) {
    AUTO_BUFFER struct buffer start = {0};
    if (!unpacker->memory)
        read_range(unpacker->file, 0, strlen(EMPTY_ZIP), &start);
    return starts_with(buffer_string(unpacker->memory ? unpacker->memory : &start), EMPTY_ZIP);
}

// A student's archive gets one layer of compression. Left to itself, libarchive would undo any
// number, and a few can take days to yield their first byte.
static void choose_filters(const struct unpacker *unpacker) {
    // They are listed one by one, because some other filters start programs.
    const struct {
        const char *magic;
        int code;
        int (*support)(struct archive *);
    } filters[] = {
        {"\x1F\x8B", ARCHIVE_FILTER_GZIP, archive_read_support_filter_gzip},
        {"BZh", ARCHIVE_FILTER_BZIP2, archive_read_support_filter_bzip2},
        {"\xFD\x37zXZ", ARCHIVE_FILTER_XZ, archive_read_support_filter_xz},
        {"\x28\xB5\x2F\xFD", ARCHIVE_FILTER_ZSTD, archive_read_support_filter_zstd},
    };
    for (size_t i = 0; i < COUNT(filters); i++) {
        if (!unpacker->memory)
            filters[i].support(unpacker->archive);
        else if (starts_with(buffer_string(unpacker->memory), filters[i].magic))
            archive_read_append_filter(unpacker->archive, filters[i].code);
    }
}

static bool open_archive(struct unpacker *unpacker) {
    archive_read_free(unpacker->archive);
    struct archive *archive = unpacker->archive = archive_read_new();
    choose_filters(unpacker);
    // A zip is read from its directory, so one that was cut short fails instead of seeming to hold
    // fewer students.
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    const struct buffer *memory = unpacker->memory;
    if (memory)
        return archive_read_open_memory(archive, buffer_string(memory), memory->length) ==
               ARCHIVE_OK;
    lseek(unpacker->file, 0, SEEK_SET);
    return archive_read_open_fd(archive, unpacker->file, 64 * KIB) == ARCHIVE_OK;
}

static int64_t tar_header_bytes(struct archive *archive) {
    return is_format(archive, ARCHIVE_FORMAT_TAR)
               ? archive_filter_bytes(archive, 0) - archive_read_header_position(archive)
               : 0;
}

// libarchive reports a clean end for a tar that was cut between two members. A whole one ends with
// blocks of zeros, so some bytes are read where the next header would be.
static bool lacks_tar_ending(struct archive *archive) {
    return is_format(archive, ARCHIVE_FORMAT_TAR) && !tar_header_bytes(archive);
}

static struct archive_entry *next_header(struct unpacker *unpacker) {
    struct archive_entry *entry;
    int status = archive_read_next_header(unpacker->archive, &entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        return entry;
    if (status != ARCHIVE_EOF)
        unpacker->error_text = describe_damage(unpacker->archive);
    else if (lacks_tar_ending(unpacker->archive))
        unpacker->error_text = xstrdup("was cut short");
    return NULL;
}

// Opens the archive, and passes over the members that were read before.
static bool resume(struct unpacker *unpacker) {
    unpacker->must_reopen = false;
    if (unpacker->damaged_members > MAX_DAMAGED_MEMBERS) {
        unpacker->error_text = xstrdup("is damaged throughout");
        return false;
    }
    if (!open_archive(unpacker)) {
        if (!is_empty_zip(unpacker))
            unpacker->error_text =
                xstrdup("is not a zip, tar, 7z or rar archive, or was cut short");
        return false;
    }
    for (size_t i = 0; i < unpacker->members_done; i++)
        if (!next_header(unpacker))
            return false;
    return true;
}

static enum member_kind kind_of(struct archive_entry *entry) {
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return MEMBER_FOLDER;
    if (archive_entry_hardlink(entry) || archive_entry_filetype(entry) == AE_IFLNK)
        return MEMBER_LINK;
    return archive_entry_filetype(entry) == AE_IFREG ? MEMBER_FILE : MEMBER_OTHER;
}

static bool read_member(struct unpacker *unpacker, struct archive_member *member) {
    if ((!unpacker->archive || unpacker->must_reopen) && !resume(unpacker))
        return false;
    struct archive_entry *entry = next_header(unpacker);
    if (!entry)
        return false;
    unpacker->members_done++;
    *member =
        (struct archive_member){.name = archive_entry_pathname(entry),
                                .kind = kind_of(entry),
                                .target = archive_entry_symlink(entry),
                                .size = MIN(MAX(archive_entry_size(entry), 0), INT64_MAX / 2) +
                                        tar_header_bytes(unpacker->archive),
                                .can_skip = is_zip(unpacker->archive),
                                .is_locked = archive_entry_is_encrypted(entry)};
    return true;
}

bool unpacker_next(struct unpacker *unpacker, struct archive_member *member) {
    if (unpacker->error_text)
        return false;
    // libarchive gives names in the thread's locale, and drops those that do not fit it.
    if (!unpacker->utf8)
        unpacker->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(unpacker->utf8);
    bool found = read_member(unpacker, member);
    uselocale(before);
    return found;
}

char *unpacker_read(struct unpacker *unpacker, int64_t limit, struct buffer *bytes) {
    la_ssize_t got = 1;
    while (got > 0 && (int64_t)bytes->length <= limit) {
        char block[16 * KIB];
        got = archive_read_data(unpacker->archive, block, sizeof block);
        buffer_add_bytes(bytes, block, MAX(got, 0));
    }
    if (got >= 0)
        return NULL;
    if (got == ARCHIVE_FATAL && is_zip(unpacker->archive)) {
        unpacker->must_reopen = true;
        unpacker->damaged_members++;
    } else if (got == ARCHIVE_FATAL) {
        unpacker->error_text = describe_damage(unpacker->archive);
    }
    return describe_damage(unpacker->archive);
}

void unpacker_free(struct unpacker *unpacker) {
    archive_read_free(unpacker->archive);
    free(unpacker->error_text);
    if (unpacker->utf8)
        freelocale(unpacker->utf8);
}
