// Reads the members of an archive in turn, through libarchive.
#pragma once

#include <locale.h>

#include "base/buffer.h"

enum member_kind {
    MEMBER_FILE,
    MEMBER_FOLDER,
    MEMBER_LINK,
    MEMBER_OTHER,
};

struct archive_member {
    const char *name; // as the archive has it, until the next call; NULL if it cannot be read
    enum member_kind kind;
    const char *target; // of a symbolic link, until the next call; otherwise NULL
    int64_t size;       // as the archive states it, with its headers in a tar
    bool can_skip;      // passing over it unpacks nothing, which only a zip allows
    bool is_locked;     // with a password
};

// Starts as {.memory} or {.file}.
struct unpacker {
    const struct buffer *memory;
    int file;
    char *error_text; // why the archive as a whole cannot be read, as in "is damaged: ..."
    struct archive *archive;
    locale_t utf8;
    size_t members_done;
    int damaged_members;
    bool must_reopen;
};
#define AUTO_UNPACKER AUTO(unpacker_free)

// False at the end, and when `error_text` is set.
bool unpacker_next(struct unpacker *unpacker, struct archive_member *member);
// Appends the member's bytes, and stops soon after `limit`. Returns NULL, or what is wrong with it.
char *unpacker_read(struct unpacker *unpacker, int64_t limit, struct buffer *bytes);
void unpacker_free(struct unpacker *unpacker);
