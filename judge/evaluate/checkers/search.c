// Each line of the answer is looked for from where the match of the one before it ended.
#include "evaluate/checkers/checker.h"

#include <inttypes.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "problem/patterns.h"

// PCRE2's own limit starts afresh at each place in the output, and does not count the characters
// that a repeat runs over. So steps are counted here, for all the patterns of one answer together.
#define BASE_STEPS 20000000
#define STEPS_A_BYTE 16
#define BYTES_A_STEP 4
#define MAX_HEAP_KIB (256 * KIB)

struct span {
    size_t start, end;
};

enum search_outcome {
    SEARCH_FOUND,
    SEARCH_NOT_FOUND,
    SEARCH_GAVE_UP,
};

struct search {
    const struct comparison *comparison;
    struct buffer output;
    struct span *matches; // of the lines so far
    size_t match_count;
    struct buffer text;  // of the current line, under "contains"
    pcre2_code *pattern; // or under "regex"
    pcre2_match_data *data;
    pcre2_match_context *context;
    int64_t steps_left, position;
};

static void search_free(struct search *search) {
    buffer_free(&search->output);
    buffer_free(&search->text);
    free(search->matches);
    pcre2_code_free(search->pattern);
    pcre2_match_data_free(search->data);
    pcre2_match_context_free(search->context);
}

static int count_step(pcre2_callout_block *step, void *context) {
    struct search *search = context;
    int64_t position = (int64_t)step->current_position;
    search->steps_left -= 1 + llabs(position - search->position) / BYTES_A_STEP;
    search->position = position;
    return search->steps_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

// A pattern needs valid UTF-8, and plain text is found whatever its case by lowering both sides.
static void prepare(const struct comparison *comparison, const char *bytes, size_t length,
                    bool drops_returns, struct buffer *prepared) {
    bool is_regex = comparison->mode == COMPARE_REGEX;
    bool lowers = comparison->ignores_case && !is_regex;
    buffer_truncate(prepared, 0);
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

static enum search_outcome find(struct search *search, size_t from, struct span *match) {
    const struct buffer *output = &search->output;
    if (!search->pattern) {
        const char *at = memmem(output->data + from, output->length - from, search->text.data,
                                search->text.length);
        if (!at)
            return SEARCH_NOT_FOUND;
        *match = (struct span){at - output->data, at - output->data + search->text.length};
        return SEARCH_FOUND;
    }
    int code = pcre2_match(search->pattern, (PCRE2_SPTR)output->data, output->length, from,
                           PCRE2_NO_UTF_CHECK, search->data, search->context);
    if (code < 0)
        return code == PCRE2_ERROR_NOMATCH ? SEARCH_NOT_FOUND : SEARCH_GAVE_UP;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(search->data);
    *match = (struct span){ends[0], MAX(ends[1], from)};
    return SEARCH_FOUND;
}

// For a line that is not found after the last match.
static enum absence look_back(struct search *search) {
    enum absence absence = ABSENCE_WHOLLY;
    struct span match;
    for (size_t from = 0, next = 0;
         next < search->match_count && find(search, from, &match) == SEARCH_FOUND;) {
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

static bool search_once(const struct comparison *comparison, const struct buffer *answer,
                        const struct buffer *got, bool drops_returns, struct mismatch *mismatch,
                        struct error *error) {
    AUTO(search_free)
    struct search search = {.comparison = comparison,
                            .data = pcre2_match_data_create(1, NULL),
                            .context = pcre2_match_context_create(NULL),
                            .steps_left = BASE_STEPS + STEPS_A_BYTE * (int64_t)got->length};
    if (!search.data || !search.context)
        return fail(error, ERROR_HOST, "there is no memory to match a pattern");
    pcre2_set_callout(search.context, count_step, &search);
    pcre2_set_match_limit(search.context, MIN(search.steps_left, UINT32_MAX));
    pcre2_set_heap_limit(search.context, MAX_HEAP_KIB);
    prepare(comparison, got->data, got->length, drops_returns, &search.output);
    *mismatch = (struct mismatch){0};
    struct span match = {0};
    for (struct answer_line line = {0}; answer_next_line(answer, &line);) {
        pcre2_code_free(search.pattern);
        if (comparison->mode == COMPARE_CONTAINS)
            prepare(comparison, line.text, line.length, false, &search.text);
        else if (!(search.pattern = pattern_compile(&line, comparison->ignores_case, error)))
            return fail_within(error, "line %zu of an answer is not a valid pattern", line.number);
        enum search_outcome outcome = find(&search, match.end, &match);
        if (outcome == SEARCH_GAVE_UP)
            return give_up(&line, error);
        if (outcome == SEARCH_NOT_FOUND) {
            *mismatch = (struct mismatch){.found = true,
                                          .expected_at = line.text - answer->data,
                                          .got_at = place_of_last_match(&search, got),
                                          .absence = look_back(&search)};
            return true;
        }
        *PUSH(search.matches, search.match_count) = match;
    }
    return true;
}

bool search_text(const struct comparison *comparison, struct blob expected, struct blob got,
                 struct mismatch *mismatch, struct error *error) {
    AUTO_BUFFER struct buffer answer = {0}, output = {0};
    if (!blob_read(expected, &answer) || !blob_read(got, &output))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    // An answer with no lines would accept anything, so it asks for no output.
    if (!answer_next_line(&answer, &(struct answer_line){0}))
        return compare_in_order(&(struct comparison){0}, expected, got, mismatch) ||
               fail_errno(error, ERROR_HOST, "cannot read an answer");
    if (!search_once(comparison, &answer, &output, true, mismatch, error))
        return false;
    if (!mismatch->found || comparison->mode != COMPARE_REGEX ||
        !memmem(buffer_string(&output), output.length, "\r\n", 2))
        return true;
    // The patterns may be asking for the carriage returns.
    struct mismatch second = {0};
    if (!search_once(comparison, &answer, &output, false, &second, error))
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
    return xformat("%s was not found in %s%s", subject, place,
                   mismatch.absence == ABSENCE_OVERLAPS ? " after the lines before it"
                   : got.length                         ? ""
                                                        : ", which is empty");
}
