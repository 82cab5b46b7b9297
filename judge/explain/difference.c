#include "explain/explain.h"

#include <ctype.h>
#include <math.h>

#include "base/utf8.h"
#include "problem/patterns.h"

// Numbers and extra text are looked for in memory, and so only in texts of up to this size.
#define MAX_HELD_BYTES (4 * MIB)

const struct difference_words *difference_words(enum difference_kind kind) {
    static const struct difference_words words[] = {
        [DIFFERENCE_CONTENT] = {.id = "content"},
        [DIFFERENCE_BYTES] = {.id = "bytes"},
        [DIFFERENCE_WHITESPACE] = {.id = "whitespace",
                                   .mistake = "got only the white space wrong",
                                   .hint = "Only the white space differs. Check each space, tab "
                                           "and line break that you print."},
        [DIFFERENCE_LAST_NEWLINE] = {.id = "whitespace",
                                     .mistake = "left out the last newline",
                                     .hint = "Only the newline at the very end is missing. End the "
                                             "last line with \"\\n\" too."},
        [DIFFERENCE_CASE] = {.id = "case",
                             .mistake = "got only the letter case wrong",
                             .hint = "Only the letter case differs. Use capital and small letters "
                                     "exactly as expected."},
        [DIFFERENCE_NUMBER_FORMAT] =
            {.id = "number_format",
             .mistake = "printed numbers in another format",
             .hint = "Only the number format differs. Check the decimals, leading zeros and signs "
                     "that you print: \"%.2f\" gives two decimals, and -0.00 is not 0.00."},
        [DIFFERENCE_EXTRA_TEXT] = {.id = "extra_text",
                                   .mistake = "printed more than the answer",
                                   .hint =
                                       "The expected output is all there, but with extra text. A "
                                       "prompt such as \"Enter n:\", a label or a debug print "
                                       "counts as output too; remove it, or print it to stderr."},
    };
    return &words[kind];
}

static bool are_equal(const struct comparison *comparison, struct blob expected, struct blob got) {
    struct mismatch mismatch;
    return compare_text(comparison, expected, got, &mismatch) && !mismatch.found;
}

// Returns whether there was any.
static bool skip_space(struct blob_reader *reader) {
    bool found = false;
    for (; isspace(reader_peek(reader)); found = true)
        reader_take(reader);
    return found;
}

// "1 2 3" printed as "123" lacks spaces, but "1 23" for "12 3" has other numbers.
static bool differ_in_space(const struct comparison *comparison, struct blob expected,
                            struct blob got) {
    struct comparison by_words = *comparison;
    by_words.mode = COMPARE_TOKENS;
    if (are_equal(&by_words, expected, got))
        return true;
    struct blob_reader a, b;
    reader_start(&a, expected, 0);
    reader_start(&b, got, 0);
    bool joins_digits = false, splits_digits = false;
    for (int32_t last = 0; last != EOF;) {
        bool space_expected = skip_space(&a), space_got = skip_space(&b);
        bool between_digits = last < 0x80 && isdigit(last) && isdigit(reader_peek(&a));
        joins_digits |= between_digits && space_expected && !space_got;
        splits_digits |= between_digits && space_got && !space_expected;
        last = take_folded(&a, comparison->ignores_case);
        if (last != take_folded(&b, comparison->ignores_case))
            return false;
    }
    return !(joins_digits && splits_digits);
}

static bool differ_in_case(const struct comparison *comparison, struct blob expected,
                           struct blob got) {
    struct comparison any_case = *comparison;
    any_case.ignores_case = true;
    return are_equal(&any_case, expected, got);
}

// A number in a text, which may stand inside a word, as in "area=3.50".
struct number {
    const char *start, *end;
    double value;
    double step; // the value of its last digit, if it has decimals; else 0
};

static bool next_number(const char *text, struct number *number) {
    const char *digits = text + strcspn(text, DIGIT_SET);
    if (!*digits)
        return false;
    const char *start = digits - (digits > text && digits[-1] == '.');
    const char *end = start + strspn(start, DIGIT_SET);
    size_t decimals = *end == '.' ? strspn(end + 1, DIGIT_SET) : 0;
    end += decimals ? decimals + 1 : 0;
    long exponent = 0;
    if (tolower((unsigned char)*end) == 'e' && (end[1] == '+' || end[1] == '-') &&
        isdigit((unsigned char)end[2]))
        exponent = strtol(end + 1, (char **)&end, 10);
    start -= start > text && (start[-1] == '-' || start[-1] == '+');
    *number = (struct number){.start = start,
                              .end = end,
                              .step = decimals ? pow(10, (double)exponent - (double)decimals) : 0};
    return parse_decimal(start, end - start, &number->value);
}

// 3.141593 is 3.14 with more decimals. But 3 for 3.14 is more likely an integer division, and two
// long integers may differ by less than a double can tell.
static bool is_same_number(const struct number *a, const struct number *b) {
    if (a->value == b->value)
        return fabs(a->value) < 0x1p53 || (a->end - a->start == b->end - b->start &&
                                           !memcmp(a->start, b->start, a->end - a->start));
    return a->step > 0 && b->step > 0 && a->step != b->step &&
           fabs(a->value - b->value) <= 0.50001 * MAX(a->step, b->step);
}

// Spells each number as the expected text does, and compares again.
static bool differ_in_numbers(const struct comparison *comparison, const char *expected,
                              const char *got) {
    AUTO_BUFFER struct buffer respelt = {0};
    struct number wanted, given;
    for (const char *rest = expected; next_number(rest, &wanted) && next_number(got, &given);
         rest = wanted.end, got = given.end) {
        const struct number *spelling = is_same_number(&wanted, &given) ? &wanted : &given;
        buffer_add_bytes(&respelt, got, given.start - got);
        buffer_add_bytes(&respelt, spelling->start, spelling->end - spelling->start);
    }
    buffer_add(&respelt, got);
    return are_equal(comparison, blob_of_bytes(expected, strlen(expected)),
                     blob_of_buffer(&respelt));
}

// Finds the text where it is not a part of a longer word or number.
static const char *find_whole(const char *got, const char *from, const char *text) {
    size_t length = strlen(text);
    for (const char *at = from; (at = strstr(at, text)); at++) {
        int before = at > got ? (unsigned char)at[-1] : ' ', after = (unsigned char)at[length];
        bool joins_before = isdigit((unsigned char)*text)
                                ? isdigit(before) || before == '-' || before == '.'
                                : isalpha((unsigned char)*text) && isalpha(before);
        bool joins_after =
            isdigit((unsigned char)text[length - 1])
                ? isdigit(after) || (after == '.' && isdigit((unsigned char)at[length + 1]))
                : isalpha((unsigned char)text[length - 1]) && isalpha(after);
        if (!joins_before && !joins_after)
            return at;
    }
    return NULL;
}

// Extra text must have a word that the answer lacks, and must not turn the answer round, as the
// "not" in "not prime" does.
static bool is_beside_the_answer(const char *extra, const char *expected) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, extra, " \t\r\n.,:;!?=-+" DIGIT_SET);
    bool has_new_word = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!strcasecmp(word, "not") || !strcasecmp(word, "non") || ends_with(word, "n't"))
            return false;
        has_new_word =
            has_new_word || (i < 100 && !find_whole(expected, expected, word) &&
                             (isalpha((unsigned char)*word) || *word & 0x80 || *word == '>'));
    }
    return has_new_word;
}

static bool differ_in_extra_text(const char *expected, const char *got) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, expected, "\r\n");
    AUTO_BUFFER struct buffer extra = {0};
    const char *rest = got;
    bool shares_a_line = false;
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i] + strspn(lines.items[i], " \t");
        for (size_t length = strlen(line); length && isspace((unsigned char)line[length - 1]);)
            line[--length] = '\0';
        const char *found = *line ? find_whole(got, rest, line) : rest;
        if (!found)
            return false;
        buffer_printf(&extra, "%.*s ", (int)(found - rest), rest);
        shares_a_line |= found > rest && found[-1] != '\n';
        rest = found + strlen(line);
        // What is stuck to the end of an answer is more likely a string that does not end there.
        if (*line && ispunct((unsigned char)*rest) && isalnum((unsigned char)rest[1]))
            return false;
        shares_a_line |= !strchr("\r\n", *rest);
    }
    buffer_add(&extra, rest);
    // A bare word on a line of its own is more likely one item too many than a prompt.
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, extra.data, " \t\r\n");
    bool is_bare_word = words.count == 1 && !shares_a_line && !strpbrk(extra.data, ":=?!>");
    // Bytes that are no text come from a stray read, and from no prompt.
    return rest > got && !is_bare_word && utf8_valid(extra.data, extra.length) &&
           is_beside_the_answer(extra.data, expected);
}

static bool read_text(struct blob blob, struct buffer *text) {
    return blob.length <= MAX_HELD_BYTES && blob_read(blob, text) &&
           strlen(text->data) == text->length;
}

enum difference_kind classify_difference(const struct comparison *comparison, struct blob expected,
                                         struct blob got) {
    if (differ_in_space(comparison, expected, got))
        return DIFFERENCE_WHITESPACE;
    if (differ_in_case(comparison, expected, got))
        return DIFFERENCE_CASE;
    AUTO_BUFFER struct buffer wanted = {0}, given = {0};
    if (!read_text(expected, &wanted) || !read_text(got, &given))
        return DIFFERENCE_CONTENT;
    if (differ_in_numbers(comparison, wanted.data, given.data))
        return DIFFERENCE_NUMBER_FORMAT;
    return differ_in_extra_text(wanted.data, given.data) ? DIFFERENCE_EXTRA_TEXT
                                                         : DIFFERENCE_CONTENT;
}

static bool is_found(const struct comparison *comparison, struct blob expected, struct blob got,
                     struct blob echoes) {
    struct mismatch mismatch;
    struct error unused;
    return search_text(comparison, expected, got, echoes, &mismatch, &unused) && !mismatch.found;
}

// Leaves out the spaces and tabs at the ends of each line and, unless it `keeps_inner`, all others
// but for one between two digits.
static void squeeze(const char *text, bool keeps_inner, struct buffer *out) {
    for (const char *at = text; *at;) {
        size_t blanks = strspn(at, " \t\r"), others = strcspn(at + blanks, " \t\r");
        bool is_inner = at > text && at[-1] != '\n' && others && at[blanks] != '\n';
        if (is_inner && keeps_inner)
            buffer_add_bytes(out, at, blanks);
        else if (is_inner && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[blanks]))
            buffer_add(out, " ");
        buffer_add_bytes(out, at + blanks, others);
        at += blanks + others;
    }
}

static bool is_absent_for_spaces(const struct ruling *ruling, const struct buffer *answer,
                                 const char *got) {
    const struct blob none = {0};
    AUTO_BUFFER struct buffer trimmed = {0}, wanted = {0}, given = {0};
    squeeze(got, true, &trimmed);
    if (is_found(ruling->comparison, ruling->expected, blob_of_buffer(&trimmed), none))
        return true;
    for (struct answer_line line = {0}; answer_next_line(answer, &line);) {
        AUTO_FREE char *text = ruling->comparison->mode == COMPARE_REGEX
                                   ? pattern_example(&line)
                                   : xstrndup(line.text, line.length);
        if (!text)
            return false;
        // A pattern may ask for more than its example shows, such as the end of a word.
        if (line.text == answer->data + ruling->mismatch.expected_at &&
            (strstr(got, text) || !strpbrk(text, " \t")))
            return false;
        squeeze(text, false, &wanted);
        buffer_add(&wanted, "\n");
    }
    squeeze(got, false, &given);
    const struct comparison plain = {.mode = COMPARE_CONTAINS,
                                     .ignores_case = ruling->comparison->ignores_case};
    return is_found(&plain, blob_of_buffer(&wanted), blob_of_buffer(&given), none);
}

enum difference_kind classify_absence(const struct ruling *ruling) {
    AUTO_BUFFER struct buffer answer = {0}, got = {0};
    if (!read_text(ruling->expected, &answer) || !read_text(ruling->got, &got) || !got.length)
        return DIFFERENCE_CONTENT;
    struct comparison any_case = *ruling->comparison;
    any_case.ignores_case = true;
    if (is_found(&any_case, ruling->expected, ruling->got, ruling->echoes))
        return DIFFERENCE_CASE;
    if (got.data[got.length - 1] != '\n') {
        AUTO_FREE char *ended = xformat("%s\n", got.data);
        if (is_found(ruling->comparison, ruling->expected, blob_of_string(ended), ruling->echoes))
            return DIFFERENCE_LAST_NEWLINE;
    }
    return ruling->mismatch.absence == ABSENCE_WHOLLY &&
                   is_absent_for_spaces(ruling, &answer, got.data)
               ? DIFFERENCE_WHITESPACE
               : DIFFERENCE_CONTENT;
}

bool errors_went_to_output(const struct problem *problem, const struct testcase *testcase,
                           const struct run *run) {
    const struct expectation *wanted = case_expectation(testcase, CHANNEL_ERRORS);
    if (!wanted || !wanted->bytes.length || !run->output.length)
        return false;
    const struct comparison search = {
        .mode = problem->comparison.mode == COMPARE_REGEX ? COMPARE_REGEX : COMPARE_CONTAINS,
        .ignores_case = true};
    const struct blob none = {0};
    return is_found(&search, wanted->bytes, run->output, run->echoes) &&
           !is_found(&search, wanted->bytes, run->whole_errors, none) &&
           !is_found(&search, wanted->bytes, testcase->answer, none);
}
