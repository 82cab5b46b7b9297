// The driver's result channel, a program's answer, and a generator's output.
#include "fuzz.h"
#include "run/run.h"
#include "value/codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_RUN struct run run = {0};
    run_read_answers(&run, (const char *)data, size);
    if (run.answer_count > size / sizeof(struct wire_answer))
        abort();
    buffer_add_bytes(&run.tokens, data, size);
    struct signature signature = {.count = type_count};
    for (size_t i = 0; i < type_count; i++) {
        int64_t answer;
        answer_from_text(&types[i], &run.tokens, &answer);
        signature.params[i] = (struct param){"x", &types[i], {{1, 3}, {0, 3}, {0, 1}}, "ab"};
    }
    AUTO_INPUT struct input input = {0};
    struct error error;
    input_from_text(&signature, run.tokens.data, &input, &error);
    return 0;
}
