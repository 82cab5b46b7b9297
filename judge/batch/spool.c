#include "batch/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"

bool spool_open(struct spool *spool, struct error *error) {
    AUTO_SCRATCH struct scratch *scratch = scratch_make(NULL, error);
    if (!scratch)
        return false;
    AUTO_FREE char *path = path_join(scratch->path, "spool");
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    *spool = (struct spool){file >= 0, file, 0};
    if (file < 0)
        return fail_errno(error, ERROR_HOST, "cannot write %s", path);
    return true;
}

void spool_close(struct spool *spool) {
    if (spool->is_open)
        close(spool->file);
    *spool = (struct spool){0};
}

bool spool_add(struct spool *spool, const struct text *bytes, struct span *span,
               struct error *error) {
    // The seek puts these bytes over whatever a failed write left.
    if (lseek(spool->file, spool->used, SEEK_SET) < 0 ||
        !write_all(spool->file, bytes->data, bytes->length))
        return fail_errno(error, ERROR_HOST, "cannot write a working file");
    *span = (struct span){spool->used, bytes->length};
    spool->used += (int64_t)bytes->length;
    return true;
}

bool spool_read(const struct spool *spool, struct span span, struct text *bytes,
                struct error *error) {
    size_t wanted = bytes->length + span.length;
    return (read_range(spool->file, span.offset, span.length, bytes) && bytes->length == wanted) ||
           fail(error, ERROR_HOST, "cannot read back a working file");
}
