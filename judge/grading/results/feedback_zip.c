#include "grading/results/feedback_zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

// A fixed date, early in 2000, so that the same pages give the same zip.
#define PAGE_TIME 946771200

static bool fail_to_write(const struct feedback_zip *zip, struct error *error) {
    const char *reason = archive_error_string(zip->archive);
    return fail(error, ERROR_HOST, "cannot write %s: %s", zip->draft.path,
                reason ? reason : "no reason is known");
}

static bool add_page(struct feedback_zip *zip, const struct folder *folder, const char *name,
                     const struct buffer *page, struct error *error) {
    if (!zip->archive) {
        if (!draft_begin(folder, FEEDBACK_ZIP, &zip->draft, error))
            return false;
        zip->archive = archive_write_new();
        archive_write_set_format_zip(zip->archive);
        archive_write_set_bytes_in_last_block(zip->archive, 1);
        if (archive_write_open_FILE(zip->archive, zip->draft.file) != ARCHIVE_OK)
            return fail_to_write(zip, error);
    }
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)page->length);
    archive_entry_set_mtime(entry, PAGE_TIME, 0);
    int status = archive_write_header(zip->archive, entry);
    archive_entry_free(entry);
    if (status < ARCHIVE_WARN || archive_write_data(zip->archive, page->data, page->length) < 0)
        return fail_to_write(zip, error);
    return true;
}

bool feedback_zip_add(struct feedback_zip *zip, const struct folder *folder, const char *name,
                      const struct buffer *page, struct error *error) {
    // libarchive marks a name as UTF-8 only in such a locale.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    bool added = add_page(zip, folder, name, page, error);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return added;
}

bool feedback_zip_commit(struct feedback_zip *zip, const struct folder *folder,
                         struct error *error) {
    if (!zip->archive)
        return folder_remove(folder, FEEDBACK_ZIP, error);
    if (archive_write_close(zip->archive) != ARCHIVE_OK)
        return fail_to_write(zip, error);
    return draft_end(&zip->draft, error);
}

void feedback_zip_free(struct feedback_zip *zip) {
    archive_write_free(zip->archive);
    draft_free(&zip->draft);
}
