#include "lang/native/steps.h"

#include <fnmatch.h>

#define SIZE_CEILING (INT64_C(1) << 42)

static void add_size(struct object_facts *facts, const char *number, int base) {
    uint64_t size = strtoull(number, NULL, base);
    facts->static_bytes =
        MIN(facts->static_bytes + (int64_t)MIN(size, (uint64_t)SIZE_CEILING), SIZE_CEILING);
}

// A row ends "SIZE ENTRY-SIZE FLAGS LINK INFO ALIGNMENT". It is read from the right, since a name
// may hold spaces. The flag A marks a section that is loaded.
static bool read_section(const struct strings *words, struct object_facts *facts) {
    if (words->count >= 6 && strchr(words->items[words->count - 4], 'A'))
        add_size(facts, words->items[words->count - 6], 16);
    // A section of this name would make the kernel load a program of the student's choosing.
    return !strings_contain(words, ".interp");
}

// A row is "NUMBER: VALUE SIZE TYPE BINDING VISIBILITY SECTION NAME".
static void read_symbol(const struct strings *words, struct object_facts *facts) {
    if (words->count < 8)
        return;
    const char *name = words->items[words->count - 1], *section = words->items[words->count - 2];
    if (equal(words->items[3], "FUNC") && !equal(section, "UND"))
        strings_add(&facts->functions, name);
    if (!is_one_of(words->items[4], WORDS("GLOBAL", "WEAK", "UNIQUE")))
        return;
    if (equal(section, "UND")) {
        strings_add(&facts->undefined, name);
        return;
    }
    strings_add(&facts->defined, name);
    if (equal(section, "COM"))
        add_size(facts, words->items[2], 0);
    bool is_main = equal(name, "main");
    facts->defines_main |= is_main && equal(words->items[3], "FUNC");
    // The judge's own names stay, and so do mangled C++ ones, which cannot clash.
    if ((is_main || equal(words->items[4], "GLOBAL")) && !starts_with(name, "__judge") &&
        !starts_with(name, "_Z"))
        strings_add(&facts->plain_names, name);
}

bool object_read_listing(const char *listing, struct object_facts *facts) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, listing, "\n");
    bool is_allowed = true;
    for (size_t i = 0; i < lines.count; i++) {
        AUTO_STRINGS struct strings words = {0};
        strings_split(&words, lines.items[i], " ]");
        if (starts_with(lines.items[i], "  ["))
            is_allowed &= read_section(&words, facts);
        else if (words.count && ends_with(words.items[0], ":"))
            read_symbol(&words, facts);
    }
    symbols_sort(&facts->defined);
    symbols_sort(&facts->undefined);
    symbols_sort(&facts->plain_names);
    return is_allowed;
}

void object_facts_free(struct object_facts *facts) {
    strings_free(&facts->defined);
    strings_free(&facts->functions);
    strings_free(&facts->undefined);
    strings_free(&facts->plain_names);
    strings_free(&facts->from_library);
    *facts = (struct object_facts){0};
}

const char *without_symbol_prefix(const char *symbol) {
    return symbol + (starts_with(symbol, SYMBOL_PREFIX) ? strlen(SYMBOL_PREFIX) : 0);
}

static int compare_symbols(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool symbols_contain(const struct strings *symbols, const char *name) {
    return symbols->count &&
           bsearch(&name, symbols->items, symbols->count, sizeof name, compare_symbols);
}

void symbols_sort(struct strings *symbols) {
    if (!symbols->count)
        return;
    strings_sort(symbols);
    size_t kept = 1;
    for (size_t i = 1; i < symbols->count; i++) {
        if (equal(symbols->items[i], symbols->items[kept - 1]))
            free(symbols->items[i]);
        else
            symbols->items[kept++] = symbols->items[i];
    }
    symbols->items[kept] = NULL;
    symbols->count = kept;
}

// In a mangled name, each identifier follows its length.
bool symbol_is_of(const char *symbol, const struct strings *functions) {
    if (!starts_with(symbol, "_Z"))
        return symbols_contain(functions, symbol);
    for (const char *at = symbol; (at = strpbrk(at, DIGIT_SET));) {
        char *start;
        size_t length = strtoul(at, &start, 10);
        AUTO_FREE char *identifier = xstrndup(start, strnlen(start, length));
        if (symbols_contain(functions, identifier))
            return true;
        at = start + strlen(identifier);
    }
    return false;
}

bool object_has_tests(const struct object_facts *facts) {
    for (const char *const *symbol = strings_words(&facts->defined); *symbol; symbol++)
        if (fnmatch("__judge_*_source_*", *symbol, 0) == 0)
            return true;
    return false;
}
