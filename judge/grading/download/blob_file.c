#include "grading/download/blob_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"

bool blob_file_open(struct blob_file *blob_file, struct error *error) {
    AUTO_SCRATCH struct scratch *scratch = scratch_make(NULL, error);
    if (!scratch)
        return false;
    AUTO_FREE char *path = path_join(scratch->path, "spool");
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    *blob_file = (struct blob_file){file >= 0, file, 0};
    if (file < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    return true;
}

void blob_file_close(struct blob_file *blob_file) {
    if (blob_file->is_open)
        close(blob_file->file);
    *blob_file = (struct blob_file){0};
}

bool blob_file_add(struct blob_file *blob_file, const struct buffer *bytes, struct span *span,
                   struct error *error) {
    // The seek puts these bytes over whatever a failed write left.
    if (lseek(blob_file->file, blob_file->used, SEEK_SET) < 0 ||
        !write_all(blob_file->file, bytes->data, bytes->length))
        return fail_errno(error, ERROR_HOST, "cannot write a working file");
    *span = (struct span){blob_file->used, bytes->length};
    blob_file->used += (int64_t)bytes->length;
    return true;
}

bool blob_file_read(const struct blob_file *blob_file, struct span span, struct buffer *bytes,
                    struct error *error) {
    size_t wanted = bytes->length + span.length;
    return (read_range(blob_file->file, span.offset, span.length, bytes) &&
            bytes->length == wanted) ||
           fail(error, ERROR_HOST, "cannot read back a working file");
}
