// readelf's listing of an object file that a student's inline assembly has shaped.
#include "fuzz.h"
#include "lang/native/steps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *listing = xstrndup((const char *)data, size);
    AUTO(object_facts_free) struct object_facts facts = {0};
    object_read_listing(listing, &facts);
    for (size_t i = 0; i < facts.undefined.count; i++)
        symbol_is_of(facts.undefined.items[i], &facts.defined);
    return 0;
}
