#include "base/digest.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/version.h>
#include <sys/stat.h>

struct digest digest_begin(void) {
    struct digest digest;
    sha256_init(&digest.state);
    return digest;
}

void digest_integer(struct digest *digest, int64_t number) {
    sha256_update(&digest->state, sizeof number, (const uint8_t *)&number);
}

void digest_bytes(struct digest *digest, const void *bytes, size_t length) {
    digest_integer(digest, (int64_t)length);
    if (length)
        sha256_update(&digest->state, length, bytes);
}

void digest_string(struct digest *digest, const char *string) {
    digest_bytes(digest, string, strlen(string));
}

void digest_strings(struct digest *digest, const struct strings *list) {
    digest_integer(digest, (int64_t)list->count);
    for (size_t i = 0; i < list->count; i++)
        digest_string(digest, list->items[i]);
}

void digest_stamp(struct digest *digest, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    digest_string(digest, path);
    digest_integer(digest, status.st_size);
    digest_integer(digest, status.st_mtim.tv_sec);
}

static void finish(struct digest *digest, uint8_t sum[SHA256_DIGEST_SIZE]) {
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&digest->state, sum);
#else
    sha256_digest(&digest->state, SHA256_DIGEST_SIZE, sum);
#endif
}

struct hash digest_end(struct digest *digest) {
    uint8_t sum[SHA256_DIGEST_SIZE];
    finish(digest, sum);
    struct hash key = {0};
    base16_encode_update(key.hex, sizeof sum, sum);
    return key;
}

struct hash sha256_of(const void *bytes, size_t length) {
    struct digest digest = digest_begin();
    sha256_update(&digest.state, length, bytes);
    return digest_end(&digest);
}

char *sha256_in_base64(const void *bytes, size_t length) {
    struct digest digest = digest_begin();
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_update(&digest.state, length, bytes);
    finish(&digest, sum);
    char *text = xcalloc(BASE64_ENCODE_RAW_LENGTH(sizeof sum) + 1, 1);
    base64_encode_raw(text, sizeof sum, sum);
    return text;
}
