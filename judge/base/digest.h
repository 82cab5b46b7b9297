// SHA-256 over a sequence of fields, for keys that nobody can make collide.
#pragma once

#include <nettle/sha2.h>

#include "base/strings.h"

struct digest {
    struct sha256_ctx state;
};

struct hash {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
};

struct digest digest_begin(void);
// Fields carry their length, so ("ab", "c") and ("a", "bc") differ.
void digest_bytes(struct digest *digest, const void *bytes, size_t length);
void digest_string(struct digest *digest, const char *string);
void digest_strings(struct digest *digest, const struct strings *list);
void digest_integer(struct digest *digest, int64_t number);
// A file's path, size and time of change: cheap, and enough to notice an upgrade. The time is in
// whole seconds, which is all that a container image keeps.
void digest_stamp(struct digest *digest, const char *path);
struct hash digest_end(struct digest *digest);
// The plain SHA-256 of some bytes, as sha256sum gives it.
struct hash sha256_of(const void *bytes, size_t length);
// The same, as a web page's policy spells it.
char *sha256_in_base64(const void *bytes, size_t length);
