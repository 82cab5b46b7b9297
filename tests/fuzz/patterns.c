// Any bytes as an answer and, after the first NUL, as the output in which its lines are looked for.
#include <assert.h>

#include "evaluate/checkers/checker.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct blob answer = blob_of_bytes(data, strnlen((const char *)data, size));
    struct blob output =
        blob_from(blob_of_bytes(data, size), MIN(answer.length + 1, (int64_t)size));
    for (enum compare_mode mode = COMPARE_CONTAINS; mode <= COMPARE_REGEX; mode++) {
        const struct comparison comparison = {.mode = mode, .ignores_case = size % 2};
        struct mismatch mismatch;
        struct error error;
        if (!search_text(&comparison, answer, output, (struct blob){0}, &mismatch, &error) ||
            !mismatch.absence)
            continue;
        assert(mismatch.expected_at < answer.length && mismatch.got_at <= output.length);
        free(describe_absence(&comparison, answer, output, mismatch, "the output"));
    }
    return 0;
}
