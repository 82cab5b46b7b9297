// Any bytes as a case's script.
#include <assert.h>

#include "problem/text/scripts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    AUTO_STRINGS struct strings words = {0};
    shell_words(text, &words);
    assert(shell_sleep_seconds(&words) >= 0);
    for (size_t i = 0; i < words.count; i++) {
        const char *name = shell_called_name(words.items[i]);
        assert(!name || (*name && *name != '.' && !strchr(name, '/')));
    }
    return 0;
}
