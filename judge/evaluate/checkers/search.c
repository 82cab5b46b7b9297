// Each line of the answer is looked for from where the match of the one before it ended.
//
// Under "echo" the output holds the input, which is not the program's doing. Typed text alone meets
// a line only if the answer is a whole dialogue, in which every typed line has its place.
#include "evaluate/checkers/checker.h"

#include <ctype.h>
#include <inttypes.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "evaluate/checkers/matcher.h"

// Starts with its first five fields.
struct search {
    const struct comparison *comparison;
    const struct buffer *answer, *got, *echoes;
    bool drops_returns;
    bool skips_typed;
    struct buffer output; // `got`, prepared
    struct stretch *typed;
    size_t typed_count;
    size_t typed_in_answer;  // how many of those the lines so far stand for
    bool has_output;         // some line stands for what the program printed
    bool relies_on_typed;    // some line was met by typed text alone
    struct stretch *matches; // of the lines so far
    size_t match_count;
    struct buffer text;     // of the current line, under "contains"
    struct matcher matcher; // or under "regex"
    bool took_blank_line;   // the last match was a line with nothing on it
};

static void search_free(struct search *search) {
    buffer_free(&search->output);
    buffer_free(&search->text);
    free(search->typed);
    free(search->matches);
    matcher_free(&search->matcher);
}

// A pattern needs valid UTF-8, and plain text is found whatever its case by lowering both sides.
static void prepare(const struct comparison *comparison, const char *bytes, size_t length,
                    bool drops_returns, struct buffer *prepared) {
    bool is_regex = comparison->mode == COMPARE_REGEX;
    bool lowers = comparison->ignores_case && !is_regex;
    buffer_extend(prepared, 0);
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t code;
        size = utf8_next(bytes + at, length - at, &code);
        if (drops_returns && code == '\r' && at + 1 < length && bytes[at + 1] == '\n')
            continue;
        if (code == UTF8_INVALID ? !is_regex : !lowers) {
            buffer_add_bytes(prepared, bytes + at, size);
            continue;
        }
        utf8proc_uint8_t encoded[4];
        int32_t other = code == UTF8_INVALID ? 0xFFFD : utf8proc_tolower((int32_t)code);
        buffer_add_bytes(prepared, encoded, utf8proc_encode_char(other, encoded));
    }
}

static void prepare_output(struct search *search) {
    const struct echo *echoes = (const void *)search->echoes->data;
    const char *got = buffer_string(search->got);
    struct buffer *output = &search->output;
    size_t done = 0;
    for (size_t i = 0; i < search->echoes->length / sizeof *echoes; i++) {
        size_t start = echoes[i].start + strspn(got + echoes[i].start, " \t");
        prepare(search->comparison, got + done, start - done, search->drops_returns, output);
        struct stretch *typed = PUSH(search->typed, search->typed_count);
        typed->start = output->length;
        done = echoes[i].end;
        prepare(search->comparison, got + start, done - start, false, output);
        typed->end = output->length;
    }
    prepare(search->comparison, got + done, search->got->length - done, search->drops_returns,
            output);
}

static enum search_outcome find_within(struct search *search, struct stretch within, bool must_move,
                                       struct stretch *match) {
    const char *output = search->output.data;
    if (search->matcher.pattern)
        return matcher_find(&search->matcher, output, within, must_move, match);
    const char *at = memmem(output + within.start, within.end - within.start, search->text.data,
                            search->text.length);
    if (!at)
        return SEARCH_NOT_FOUND;
    *match = (struct stretch){at - output, at - output + search->text.length};
    return SEARCH_FOUND;
}

// The index of the first typed line that ends after the place.
static size_t typed_after(const struct search *search, size_t place) {
    size_t low = 0;
    for (size_t high = search->typed_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (search->typed[middle].end <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Whether the match has anything but white space and typed text.
static bool has_printed(const struct search *search, struct stretch match) {
    size_t next = typed_after(search, match.start);
    for (size_t at = match.start; at < match.end; at++) {
        if (next < search->typed_count && at >= search->typed[next].start)
            at = search->typed[next++].end - 1;
        else if (!isspace((unsigned char)search->output.data[at]))
            return true;
    }
    return false;
}

// The typed line that is enough for the match, or NULL. `.*9` takes a prompt, but does not need it.
static const struct stretch *typed_behind(struct search *search, struct stretch match) {
    size_t first = typed_after(search, match.start), last = typed_after(search, match.end);
    if (first == search->typed_count || search->typed[first].start >= match.end)
        return NULL;
    if (!has_printed(search, match))
        return &search->typed[first];
    last -= last == search->typed_count || search->typed[last].start >= match.end;
    struct stretch part = {MAX(search->typed[last].start, match.start), match.end};
    bool is_enough = find_within(search, part, false, &part) == SEARCH_FOUND &&
                     part.start < MIN(part.end, search->typed[last].end) &&
                     !has_printed(search, part);
    return is_enough ? &search->typed[first] : NULL;
}

static enum search_outcome find(struct search *search, size_t from, bool must_move,
                                struct stretch *match) {
    for (struct stretch rest = {from, search->output.length};; must_move = false) {
        enum search_outcome outcome = find_within(search, rest, must_move, match);
        const struct stretch *typed = outcome == SEARCH_FOUND ? typed_behind(search, *match) : NULL;
        if (!typed || !search->skips_typed) {
            search->relies_on_typed |= typed != NULL;
            return outcome;
        }
        rest.start = typed->end;
    }
}

// Counts the next typed lines if the match has them whole, or the next one if the answer's line
// would match there: the 3 of a dialogue is found early in "Give 3 numbers".
static void follow_dialogue(struct search *search, struct stretch match) {
    size_t before = search->typed_in_answer, *next = &search->typed_in_answer;
    while (*next < search->typed_count && match.start <= search->typed[*next].start &&
           match.end >= search->typed[*next].end)
        ++*next;
    if (*next == before && *next < search->typed_count && match.end <= search->typed[*next].start) {
        struct stretch typed = search->typed[*next], there;
        if (find_within(search, typed, false, &there) == SEARCH_FOUND &&
            there.start == typed.start && there.end == typed.end) {
            ++*next;
            return;
        }
    }
    search->has_output |= has_printed(search, match);
}

// An answer that is just the input asks for it to be printed, unless it has several patterns that
// spell out each Enter. Those ask that the program reads again.
static bool is_whole_dialogue(const struct search *search) {
    bool has_enters = search->match_count > 1;
    for (size_t i = 0; i < search->match_count; i++) {
        struct stretch match = search->matches[i];
        has_enters &= match.end > match.start && search->output.data[match.end - 1] == '\n';
    }
    return search->typed_in_answer == search->typed_count && (search->has_output || has_enters);
}

// A pattern for a blank line takes one, and leaves the others to the patterns after it.
static void take_blank_line(struct search *search, struct stretch *match) {
    const char *output = search->output.data;
    AUTO_FREE char *pattern = pattern_source(&search->matcher.line);
    if (search->took_blank_line && match->start == search->matches[search->match_count - 1].end &&
        equal(pattern, "^\\s*$") && output[match->start] == '\n')
        match->start++;
    size_t end = match->start + strspn(output + match->start, " \t");
    bool is_blank = (!match->start || output[match->start - 1] == '\n') && output[end] == '\n';
    if (is_blank && equal(pattern, "^\\s*$"))
        match->end = end;
    search->took_blank_line = is_blank && match->end == end && ends_with(pattern, "$");
}

// For a line that is not found after the last match.
static enum absence look_back(struct search *search) {
    enum absence absence = ABSENCE_WHOLLY;
    struct stretch match;
    for (size_t from = 0, next = 0;
         next < search->match_count && find(search, from, false, &match) == SEARCH_FOUND;) {
        while (next < search->match_count && search->matches[next].end <= match.start)
            next++;
        if (next == search->match_count)
            break;
        if (match.end <= search->matches[next].start)
            return ABSENCE_ORDER;
        absence = ABSENCE_OVERLAPS;
        from = search->matches[next++].end;
    }
    return absence;
}

// The place in the output as it was printed: the start of the line on which the last match ended.
static int64_t place_of_last_match(const struct search *search, const struct buffer *got) {
    size_t end = search->match_count ? search->matches[search->match_count - 1].end : 0, place = 0;
    for (size_t i = 0; i < end; i++)
        if (search->output.data[i] == '\n')
            place = (char *)memchr(got->data + place, '\n', got->length - place) - got->data + 1;
    return (int64_t)place;
}

// Only the teacher's part of the message holds the pattern, which may be a hidden case's.
static bool give_up(const struct answer_line *line, struct error *error) {
    fail(error, ERROR_HOST,
         "the pattern on line %zu of an answer takes too many steps on this output, so it is not "
         "known whether it matches; simplify the pattern",
         line->number);
    AUTO_FREE char *pattern = xstrndup(line->text, MIN(line->length, 200));
    snprintf(error->for_staff, sizeof error->for_staff, "the pattern is %s", pattern);
    return false;
}

static bool search_lines(struct search *search, struct mismatch *mismatch, struct error *error) {
    const struct comparison *comparison = search->comparison;
    if (!matcher_open(&search->matcher, search->got->length, error))
        return false;
    prepare_output(search);
    *mismatch = (struct mismatch){0};
    struct stretch match = {0};
    for (struct answer_line line = {0}; answer_next_line(search->answer, &line);) {
        buffer_truncate(&search->text, 0);
        if (comparison->mode == COMPARE_CONTAINS)
            prepare(comparison, line.text, line.length, false, &search->text);
        else if (!matcher_set(&search->matcher, &line, comparison->ignores_case, error))
            return fail_within(error, "line %zu of an answer is not a valid pattern", line.number);
        enum search_outcome outcome = find(search, match.end, search->took_blank_line, &match);
        if (outcome == SEARCH_GAVE_UP)
            return give_up(&line, error);
        if (outcome == SEARCH_NOT_FOUND) {
            *mismatch = (struct mismatch){.found = true,
                                          .expected_at = line.text - search->answer->data,
                                          .got_at = place_of_last_match(search, search->got),
                                          .absence = look_back(search)};
            return true;
        }
        if (search->matcher.pattern)
            take_blank_line(search, &match);
        follow_dialogue(search, match);
        *PUSH(search->matches, search->match_count) = match;
    }
    return true;
}

static bool search_once(const struct search *start, struct mismatch *mismatch,
                        struct error *error) {
    AUTO(search_free) struct search as_dialogue = *start, as_printed = *start;
    if (!search_lines(&as_dialogue, mismatch, error))
        return false;
    if (mismatch->found || !as_dialogue.relies_on_typed || is_whole_dialogue(&as_dialogue))
        return true;
    as_printed.skips_typed = true;
    if (!search_lines(&as_printed, mismatch, error))
        return false;
    if (mismatch->absence == ABSENCE_WHOLLY)
        mismatch->absence = ABSENCE_TYPED;
    return true;
}

bool search_text(const struct comparison *comparison, struct blob expected, struct blob got,
                 struct blob echoes, struct mismatch *mismatch, struct error *error) {
    AUTO_BUFFER struct buffer answer = {0}, output = {0}, places = {0};
    if (!blob_read(expected, &answer) || !blob_read(got, &output) || !blob_read(echoes, &places))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    // An answer with no lines would accept anything, so it asks for no output.
    if (!answer_next_line(&answer, &(struct answer_line){0}))
        return compare_in_order(&(struct comparison){0}, expected, got, mismatch) ||
               fail_errno(error, ERROR_HOST, "cannot read an answer");
    struct search start = {.comparison = comparison,
                           .answer = &answer,
                           .got = &output,
                           .echoes = &places,
                           .drops_returns = true};
    if (!search_once(&start, mismatch, error))
        return false;
    if (!mismatch->found || comparison->mode != COMPARE_REGEX ||
        !memmem(buffer_string(&output), output.length, "\r\n", 2))
        return true;
    // The patterns may be asking for the carriage returns.
    struct mismatch second = {0};
    start.drops_returns = false;
    if (!search_once(&start, &second, error))
        return false;
    if (!second.found || second.expected_at > mismatch->expected_at)
        *mismatch = second;
    return true;
}

char *describe_absence(const struct comparison *comparison, struct blob expected, struct blob got,
                       struct mismatch mismatch, const char *place) {
    AUTO_EXCERPT struct excerpt wanted = excerpt_at(expected, mismatch.expected_at);
    AUTO_FREE char *line = excerpt_rest_of_line(&wanted);
    AUTO_FREE char *subject =
        xformat("line %" PRId64 " of the answer, %s\"%s\",", wanted.line,
                comparison->mode == COMPARE_REGEX ? "the pattern " : "", line);
    if (mismatch.absence == ABSENCE_ORDER)
        return xformat("%s is in %s, but out of order: it was not found after the lines before it",
                       subject, place);
    if (mismatch.absence == ABSENCE_TYPED)
        return xformat("%s was not found in %s; what was typed does not count", subject, place);
    return xformat("%s was not found in %s%s", subject, place,
                   mismatch.absence == ABSENCE_OVERLAPS ? " after the lines before it"
                   : got.length                         ? ""
                                                        : ", which is empty");
}
