#include "base/secret.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

bool random_digits(char *digits, size_t length, struct error *error) {
    if (TEMP_FAILURE_RETRY(getrandom(digits, length, 0)) != (ssize_t)length)
        return fail_errno(error, ERROR_HOST, "cannot get random bytes");
    for (size_t i = 0; i < length; i++)
        digits[i] = "0123456789abcdef"[digits[i] & 0xF];
    digits[length] = '\0';
    return true;
}
