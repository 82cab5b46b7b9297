// Any bytes as the report of a race or a deadlock, and as a program's list of symbols.
#include <assert.h>

#include "lang/native/stacks.h"
#include "run/sanitizer.h"
#include "runtime/wire.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The addresses go into a command.
static void check(const struct stacks *stacks) {
    for (size_t i = 0; i < stacks->count; i++)
        assert(stacks->items[i].count <= WIRE_MAX_FRAMES &&
               stacks->items[i].first + stacks->items[i].count <= stacks->addresses.count);
    for (size_t i = 0; i < stacks->addresses.count; i++) {
        const char *address = stacks->addresses.items[i];
        assert(starts_with(address, "0x") && !address[strspn(address, "x0123456789abcdef")]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    AUTO_STACKS struct stacks waits = stacks_of_waits(text);
    AUTO_STACKS struct stacks race = stacks_of_race(text);
    check(&waits);
    check(&race);
    assert(race.count == 0 || race.count == 2 || race.count == 3);
    free(listed_variable_at(text, race.raced_address));
    report_count_runs(text);
    return 0;
}
