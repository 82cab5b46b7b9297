// The streaming checker agrees with a plain one that holds whole texts, across block boundaries.
#include <ctype.h>

#include "base/strings.h"
#include "base/utf8.h"
#include "check.h"
#include "evaluate/checkers/checker.h"

static void add_random_text(struct random *random, struct buffer *text) {
    static const char *const parts[] = {"a", "A", "b", "é", " ", " ", "\t", "\n", "\n", "\r\n"};
    for (int64_t count = random_below(random, 7); count; count--)
        buffer_add(text, parts[random_below(random, COUNT(parts))]);
}

// Both start with the same filler, which often puts the rest on the edge of a block.
static void make_pair(struct random *random, struct buffer *a, struct buffer *b) {
    size_t filler = random_below(random, 40) ? 0 : 32 * KIB - random_below(random, 8);
    memset(buffer_extend(a, filler), 'x', filler);
    add_random_text(random, a);
    buffer_add_bytes(b, a->data, random_below(random, 4) ? a->length : filler);
    add_random_text(random, a);
    add_random_text(random, b);
}

static char *normalise_line(const struct comparison *comparison, const char *line, size_t length) {
    while (comparison->mode != COMPARE_EXACT && length && isspace((unsigned char)line[length - 1]))
        length--;
    AUTO_FREE char *copy = xstrndup(line, length);
    for (char *at = copy; comparison->ignores_case && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, copy, " \t\r\n");
    return comparison->mode == COMPARE_TOKENS ? join(strings_words(&words), " ") : xstrdup(copy);
}

static char *normalise(const struct comparison *comparison, const char *text) {
    if (comparison->mode == COMPARE_TOKENS && comparison->order == ORDER_FIXED)
        return normalise_line(comparison, text, strlen(text));
    AUTO_STRINGS struct strings lines = {0};
    for (size_t length; comparison->mode == COMPARE_EXACT ? *text : text[strspn(text, " \t\r\n")];
         text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        AUTO_FREE char *line = normalise_line(comparison, text, length);
        if (*line || comparison->mode != COMPARE_TOKENS)
            strings_add(&lines, line);
    }
    if (comparison->order == ORDER_ANY)
        strings_sort(&lines);
    return join(strings_words(&lines), "|");
}

static bool streams_agree_with_whole_texts(struct random *random) {
    for (int i = 0; i < 20; i++) {
        const struct comparison comparison = {.mode = random_below(random, 3),
                                              .order = random_below(random, 2),
                                              .ignores_case = random_below(random, 2)};
        AUTO_BUFFER struct buffer a = {0}, b = {0};
        make_pair(random, &a, &b);
        AUTO_FREE char *plain_a = normalise(&comparison, buffer_string(&a));
        AUTO_FREE char *plain_b = normalise(&comparison, buffer_string(&b));
        struct mismatch mismatch;
        REQUIRE(compare_text(&comparison, blob_of_buffer(&a), blob_of_buffer(&b), &mismatch));
        REQUIRE(mismatch.found == !equal(plain_a, plain_b));
        REQUIRE(mismatch.expected_at <= (int64_t)a.length && mismatch.got_at <= (int64_t)b.length);
    }
    return true;
}

static bool an_excerpt_marks_its_place(struct random *random) {
    AUTO_BUFFER struct buffer text = {0};
    static const char *const parts[] = {"word ", "é", "\n", "\xFF", "\x80"};
    int64_t kinds = 1 + random_below(random, COUNT(parts)), line = 1;
    for (int64_t count = random_below(random, 300); count; count--)
        buffer_add(&text, parts[random_below(random, kinds)]);
    size_t place = text.length;
    for (size_t i = 0; i < place; i++)
        line += text.data[i] == '\n';
    buffer_add(&text, "@");
    for (int64_t count = random_below(random, 300); count; count--)
        buffer_add(&text, parts[random_below(random, kinds)]);
    AUTO_EXCERPT struct excerpt excerpt = excerpt_at(blob_of_buffer(&text), (int64_t)place);
    REQUIRE(excerpt.text[excerpt.mark] == '@' && excerpt.line == line);
    REQUIRE(utf8_valid(excerpt.text, strlen(excerpt.text)));
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"streams compare as whole texts do", streams_agree_with_whole_texts, 1500},
        {"an excerpt marks its place", an_excerpt_marks_its_place, 2000},
    };
    return check_all(properties, COUNT(properties));
}
