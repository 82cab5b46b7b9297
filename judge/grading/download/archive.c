// Archives, through libarchive.
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "grading/download/intake.h"
#include "grading/download/names.h"

// libarchive gives up on a zip at a damaged entry. It is then opened again and read on from the
// next one, but no more often than this.
#define MAX_DAMAGED_ENTRIES 100

struct unpacking {
    struct intake *intake;
    const char *path;            // within the download; "" for the download itself
    const struct buffer *memory; // the archive, or NULL if that is `file`
    int file;
    struct archive *archive;
    size_t entries_done;
    bool broke; // on an entry's data
};

static const char *complaint(struct archive *archive) {
    const char *message = archive_error_string(archive);
    return message ? message : "it ends too soon";
}

static bool open_archive(struct unpacking *unpacking) {
    struct archive *archive = unpacking->archive = archive_read_new();
    // Listed one by one, because some other filters start programs. A zip is read from its
    // directory, so one that was cut short fails instead of seeming to hold fewer students.
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    const struct buffer *memory = unpacking->memory;
    if (memory)
        return archive_read_open_memory(archive, buffer_string(memory), memory->length) ==
               ARCHIVE_OK;
    lseek(unpacking->file, 0, SEEK_SET);
    return archive_read_open_fd(archive, unpacking->file, 64 * KIB) == ARCHIVE_OK;
}

static bool is_zip(struct archive *archive) {
    return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP &&
           archive_filter_count(archive) == 1;
}

static bool read_data(struct unpacking *unpacking, const char *path) {
    struct intake *intake = unpacking->intake;
    AUTO_BUFFER struct buffer bytes = {0};
    la_ssize_t got = 1;
    for (int64_t limit = intake_wants(path); got > 0 && (int64_t)bytes.length <= limit;) {
        char block[16 * KIB];
        got = archive_read_data(unpacking->archive, block, sizeof block);
        buffer_add_bytes(&bytes, block, MAX(got, 0));
    }
    if (is_zip(unpacking->archive) &&
        !intake_spend(intake, (struct allowance){.bytes = (int64_t)bytes.length}))
        return false;
    if (got >= 0)
        return intake_file(intake, path, &bytes);
    unpacking->broke = got == ARCHIVE_FATAL;
    AUTO_FREE char *error_text = xformat("is damaged: %s", complaint(unpacking->archive));
    return intake_list(intake, path, error_text);
}

// False if an allowance ran out, or the intake stopped.
static bool read_entry(struct unpacking *unpacking, struct archive_entry *entry) {
    struct intake *intake = unpacking->intake;
    // Only a zip can pass over an entry without unpacking it.
    int64_t cost = is_zip(unpacking->archive) ? 0 : archive_entry_size(entry);
    if (!intake_spend(intake, (struct allowance){cost, 1}))
        return false;
    const char *raw = archive_entry_pathname(entry);
    AUTO_FREE char *cut = xstrndup(raw ? raw : "", MAX_NAME_BYTES);
    AUTO_FREE char *name = name_clean(cut);
    AUTO_FREE char *path = xformat("%s%s%s", unpacking->path, *unpacking->path ? "/" : "", name);
    const char *error_text = !raw                 ? "has a name that cannot be read"
                             : !equal(raw, cut)   ? "has too long a name"
                             : name_escapes(name) ? "points outside its archive"
                                                  : NULL;
    if (error_text)
        return intake_list(intake, path, error_text);
    if (!*name || name_is_junk(name))
        return true;
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return intake_folder(intake, path);
    if (archive_entry_hardlink(entry) || archive_entry_filetype(entry) == AE_IFLNK)
        return intake_list(intake, path, "is a link");
    if (archive_entry_filetype(entry) != AE_IFREG)
        return intake_list(intake, path, "is not a plain file");
    if (!intake_wants(path))
        return intake_list(intake, path, NULL);
    if (archive_entry_is_encrypted(entry))
        return intake_list(intake, path, "is locked with a password");
    return read_data(unpacking, path);
}

// Returns NULL, or why the archive as a whole cannot be read.
static char *read_entries(struct unpacking *unpacking) {
    if (!open_archive(unpacking))
        return xstrdup("is not a zip, tar, 7z or rar archive, or was cut short");
    unpacking->broke = false;
    for (size_t index = 0; !unpacking->broke; index++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(unpacking->archive, &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return xformat("is damaged: %s", complaint(unpacking->archive));
        if (index < unpacking->entries_done)
            continue;
        unpacking->entries_done++;
        if (!read_entry(unpacking, entry))
            return xformat("unpacks to over %d MiB or %d entries", (int)(MAX_UNPACKED_BYTES / MIB),
                           MAX_UNPACKED_ENTRIES);
    }
    return unpacking->broke && !is_zip(unpacking->archive)
               ? xformat("is damaged: %s", complaint(unpacking->archive))
               : NULL;
}

static char *unpack(struct unpacking unpacking) {
    // libarchive gives names in the thread's locale, and drops those that do not fit it.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    char *error_text = NULL;
    for (int damaged = 0; !error_text && (damaged == 0 || unpacking.broke); damaged++) {
        error_text = damaged > MAX_DAMAGED_ENTRIES ? xstrdup("is damaged throughout")
                                                   : read_entries(&unpacking);
        archive_read_free(unpacking.archive);
        unpacking.archive = NULL;
    }
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return error_text;
}

char *unpack_nested(struct intake *intake, const char *path, const struct buffer *bytes) {
    return unpack((struct unpacking){.intake = intake, .path = path, .memory = bytes});
}

bool unpack_download(struct intake *intake, const char *path) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return fail_errno(intake->error, ERROR_INPUT, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return fail(intake->error, ERROR_INPUT, "%s is neither a folder nor a plain file", path);
    AUTO_FREE char *error_text =
        unpack((struct unpacking){.intake = intake, .path = "", .file = file});
    if (intake->stopped)
        return false;
    return !error_text || fail(intake->error, ERROR_INPUT, "%s %s", path, error_text);
}
