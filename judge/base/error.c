#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void compose(struct error *error, const char *cause,
                                                          const char *format, va_list arguments) {
    // Built aside, because the arguments may point into the old message.
    char message[sizeof error->message];
    vsnprintf(message, sizeof message, format, arguments);
    if (cause) {
        strncat(message, ": ", sizeof message - 1 - strlen(message));
        strncat(message, cause, sizeof message - 1 - strlen(message));
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it takes `cause` for this array
    memcpy(error->message, message, sizeof message);
}

bool fail(struct error *error, enum error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, NULL, format, arguments);
    va_end(arguments);
    error->kind = kind;
    error->for_staff[0] = '\0';
    return false;
}

bool fail_errno(struct error *error, enum error_kind kind, const char *format, ...) {
    bool is_of_host = errno == ENOSPC || errno == EDQUOT || errno == EIO || errno == EMFILE ||
                      errno == ENFILE || errno == ENOMEM;
    va_list arguments;
    va_start(arguments, format);
    compose(error, strerror(errno), format, arguments);
    va_end(arguments);
    error->kind = is_of_host ? ERROR_HOST : kind;
    error->for_staff[0] = '\0';
    return false;
}

bool fail_within(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_as(struct error *error, enum error_kind kind) {
    error->kind = kind;
    return false;
}
