#include "lang/native/stacks.h"

#include "runtime/wire.h"

#define MAX_THREADS 128
#define MAX_NAME_BYTES 100
#define ACCESSES 2

void stacks_free(struct stacks *stacks) {
    free(stacks->items);
    strings_free(&stacks->addresses);
    strings_free(&stacks->texts);
}

// Adds the first lines that have the word. The addresses are spelt anew, since they go into a
// command.
static void read_stacks(const char *report, const char *word, size_t most, struct stacks *stacks) {
    for (const char *at = report; most-- && (at = strstr(at, word));) {
        at += strlen(word);
        struct stack *stack = PUSH(stacks->items, stacks->count);
        *stack = (struct stack){.writes = starts_with(at, WIRE_WRITES),
                                .first = stacks->addresses.count};
        at += stack->writes ? strlen(WIRE_WRITES) : 0;
        for (char *end; stack->count < WIRE_MAX_FRAMES && starts_with(at, " 0x"); at = end) {
            strings_take(&stacks->addresses, xformat("0x%llx", strtoull(at, &end, 16)));
            stack->count++;
        }
    }
}

struct stacks stacks_of_waits(const char *report) {
    struct stacks stacks = {0};
    read_stacks(report, WIRE_WAITS, MAX_THREADS, &stacks);
    return stacks;
}

struct stacks stacks_of_race(const char *report) {
    struct stacks stacks = {0};
    const char *end = strstr(report, WIRE_RACE);
    if (!end)
        return stacks;
    // A script may have run the program again, and met another race.
    AUTO_FREE char *first = xstrndup(report, end - report);
    read_stacks(first, WIRE_ACCESS, ACCESSES, &stacks);
    while (stacks.count < ACCESSES)
        *PUSH(stacks.items, stacks.count) = (struct stack){0};
    read_stacks(first, WIRE_RACE_BLOCK, 1, &stacks);
    stacks.raced_address = strtoull(end + strlen(WIRE_RACE), NULL, 16);
    stacks.is_on_stack = strstr(first, WIRE_RACE_LOCAL);
    return stacks;
}

// The compiler calls a static local "count.0" or "work.count", and C++ has "work(int)::count".
static char *plain_name(const char *symbol) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, symbol, ".:");
    for (size_t i = parts.count; i--;)
        if (!strchr(DIGIT_SET, *parts.items[i]))
            return xstrndup(parts.items[i], MIN(strcspn(parts.items[i], "["), MAX_NAME_BYTES));
    return NULL;
}

// A row is "NUMBER: ADDRESS SIZE OBJECT BINDING VISIBILITY SECTION NAME".
static char *name_in_row(const char *row, uint64_t address) {
    const char *colon = strchr(row, ':');
    if (!colon || !strstr(row, " OBJECT "))
        return NULL;
    char *end;
    uint64_t start = strtoull(colon + 1, &end, 16), size = strtoull(end, NULL, 0);
    return address - start < size ? plain_name(strrchr(row, ' ') + 1) : NULL;
}

char *listed_variable_at(const char *listing, uint64_t address) {
    AUTO_STRINGS struct strings rows = {0};
    strings_split(&rows, listing, "\n");
    char *name = NULL;
    for (size_t i = 0; i < rows.count && !name; i++)
        name = name_in_row(rows.items[i], address);
    return name;
}
