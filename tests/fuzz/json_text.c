// Any bytes as a JSON file that a person wrote. Its first line also serves as the path of a value.
#include <assert.h>

#include "fuzz.h"
#include "problem/schema.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_bytes(&text, data, size);
    struct error error;
    int line = 0;
    json_decref(json_text_parse(&text, &line, &error));
    assert(line <= (int)size + 1);
    AUTO_FREE char *first = xstrndup(buffer_string(&text), strcspn(buffer_string(&text), "\n"));
    for (const char *const *path = WORDS(first, "problems[1].problem", "params[0].rows[1]"); *path;
         path++) {
        fail(&error, ERROR_INPUT, "%.200s: text" UNQUOTE_ADVICE, *path);
        assert(json_text_line(&text, &error) <= (int)size + 1);
    }
    return 0;
}
