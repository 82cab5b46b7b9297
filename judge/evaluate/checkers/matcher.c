// Backtracking is quick on ordinary output, but `Total.*12` takes it quadratic time on a long line.
// When it has used up its steps, PCRE2's DFA matcher follows all starts at once, in one pass.
#include "evaluate/checkers/matcher.h"

#include <ctype.h>

#include "base/utf8.h"

// PCRE2's own limit starts afresh at each place in the output, and does not count the characters
// that a repeat runs over. So steps are counted here, for all the patterns of one answer together.
#define BASE_STEPS 20000000
#define STEPS_A_BYTE 4
#define SWEEP_STEPS_A_BYTE 64
#define SPARE_STEPS 100000 // what backtracking gets for a pattern, whatever the others have used
#define BYTES_A_STEP 4
#define MAX_HEAP_KIB (256 * KIB)
#define WORKSPACE_INTS 3000
#define NEAR_BYTES 256

// The DFA matcher compares each way that is open at a place with all the others.
static int count_step(pcre2_callout_block *step, void *context) {
    struct steps *steps = context;
    int64_t position = (int64_t)step->current_position;
    steps->ways = steps->counts_ways && position == steps->position ? steps->ways + 1 : 0;
    steps->left -= 1 + steps->ways / 4 + llabs(position - steps->position) / BYTES_A_STEP;
    steps->position = position;
    return steps->left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

bool matcher_open(struct matcher *matcher, size_t text_bytes, struct error *error) {
    *matcher =
        (struct matcher){.data = pcre2_match_data_create(1, NULL),
                         .context = pcre2_match_context_create(NULL),
                         .backtracking.left = BASE_STEPS + STEPS_A_BYTE * (int64_t)text_bytes,
                         .sweeping = {.left = BASE_STEPS + SWEEP_STEPS_A_BYTE * (int64_t)text_bytes,
                                      .counts_ways = true}};
    if (!matcher->data || !matcher->context)
        return fail(error, ERROR_HOST, "there is no memory to match a pattern");
    pcre2_set_match_limit(matcher->context, MIN(matcher->backtracking.left, UINT32_MAX));
    pcre2_set_heap_limit(matcher->context, MAX_HEAP_KIB);
    return true;
}

bool matcher_set(struct matcher *matcher, const struct answer_line *line, bool ignores_case,
                 struct error *error) {
    pcre2_code_free(matcher->pattern);
    pcre2_code_free(matcher->sweep);
    matcher->sweep = NULL;
    matcher->line = *line;
    matcher->ignores_case = ignores_case;
    matcher->backtracking.left = MAX(matcher->backtracking.left, SPARE_STEPS);
    return (matcher->pattern = pattern_compile(line, ignores_case, error));
}

void matcher_free(struct matcher *matcher) {
    pcre2_code_free(matcher->pattern);
    pcre2_code_free(matcher->sweep);
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
}

// The length of what an item such as \d+ or .{2,5} repeats, or 0 if it is no such item.
static size_t counted_part(const char *item, size_t length) {
    length -= length > 2 && item[length - 1] == '?';
    if (length < 2 || *item == '(' || *item == ')')
        return 0;
    const char *last = item + length - 1, *brace = memrchr(item, '{', length);
    bool is_code = brace == item + 2 && *item == '\\' && strchr("xog", item[1]);
    bool has_count = brace && brace > item && isdigit((unsigned char)brace[1]) && !is_code;
    if (*last == '}')
        return has_count ? (size_t)(brace - item) : 0;
    bool is_one_character = length == 2 || (length == 3 && *item == '\\');
    bool is_possessive =
        !is_one_character && (strchr("*+?", last[-1]) || (last[-1] == '}' && has_count));
    return *last == '+' && !is_possessive && !(length == 2 && *item == '\\') ? length - 1 : 0;
}

struct regrouping {
    const char *pattern;
    size_t copied;
    struct buffer *out;
};

// The DFA matcher keeps a state for each count of a repeated character, but not of a group.
static int regroup_item(pcre2_callout_enumerate_block *item, void *context) {
    struct regrouping *work = context;
    size_t start = item->pattern_position;
    size_t length = counted_part(work->pattern + start, item->next_item_length);
    if (length && start >= work->copied) {
        buffer_printf(work->out, "%.*s(?:%.*s)", (int)(start - work->copied),
                      work->pattern + work->copied, (int)length, work->pattern + start);
        work->copied = start + length;
    }
    return 0;
}

// NULL if the pattern cannot stand inside another.
static pcre2_code *compile_sweep(const struct matcher *matcher) {
    AUTO_FREE char *pattern = pattern_source(&matcher->line);
    if (strstr(pattern, "(?R") || strstr(pattern, "(?0") || strstr(pattern, "\\g"))
        return NULL;
    AUTO_BUFFER struct buffer whole = {0};
    struct regrouping work = {.pattern = pattern, .out = &whole};
    buffer_add(&whole, "(?s:.*)(?:");
    if (!strstr(pattern, "\\Q"))
        pcre2_callout_enumerate(matcher->pattern, regroup_item, &work);
    buffer_printf(&whole, "%s\\E)", pattern + work.copied);
    int code;
    PCRE2_SIZE offset;
    return pcre2_compile((PCRE2_SPTR)whole.data, whole.length,
                         pattern_options(matcher->ignores_case) | PCRE2_ANCHORED |
                             PCRE2_NO_AUTO_POSSESS,
                         &code, &offset, NULL);
}

static enum search_outcome outcome_of(const struct matcher *matcher, int code, size_t from,
                                      struct stretch *match) {
    if (code < 0)
        return code == PCRE2_ERROR_NOMATCH ? SEARCH_NOT_FOUND : SEARCH_GAVE_UP;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(matcher->data);
    *match = (struct stretch){ends[0], MAX(ends[1], from)};
    return SEARCH_FOUND;
}

static enum search_outcome backtrack(struct matcher *matcher, const char *text,
                                     struct stretch within, uint32_t options,
                                     struct stretch *match) {
    matcher->backtracking.position = (int64_t)within.start;
    pcre2_set_callout(matcher->context, count_step, &matcher->backtracking);
    int code = pcre2_match(matcher->pattern, (PCRE2_SPTR)text, within.end, within.start, options,
                           matcher->data, matcher->context);
    return outcome_of(matcher, code, within.start, match);
}

// Finds where the first match to end does so, but not where it starts.
static enum search_outcome sweep(struct matcher *matcher, const char *text, struct stretch within,
                                 uint32_t options, struct stretch *match) {
    if (!matcher->sweep && !(matcher->sweep = compile_sweep(matcher)))
        return SEARCH_GAVE_UP;
    int workspace[WORKSPACE_INTS];
    matcher->sweeping.position = (int64_t)within.start;
    pcre2_set_callout(matcher->context, count_step, &matcher->sweeping);
    int code = pcre2_dfa_match(matcher->sweep, (PCRE2_SPTR)text, within.end, within.start,
                               options | PCRE2_DFA_SHORTEST, matcher->data, matcher->context,
                               workspace, COUNT(workspace));
    return outcome_of(matcher, code, within.start, match);
}

enum search_outcome matcher_find(struct matcher *matcher, const char *text, struct stretch within,
                                 bool must_move, struct stretch *match) {
    uint32_t options = PCRE2_NO_UTF_CHECK | (must_move ? PCRE2_NOTEMPTY_ATSTART : 0);
    enum search_outcome outcome = backtrack(matcher, text, within, options, match);
    if (outcome != SEARCH_GAVE_UP ||
        (outcome = sweep(matcher, text, within, options, match)) != SEARCH_FOUND)
        return outcome;
    // From close by, backtracking can tell where a short match starts and how much it takes.
    within.start = match->end - MIN(match->end - within.start, NEAR_BYTES);
    while (within.start < match->end && utf8_continues(text[within.start]))
        within.start++;
    matcher->backtracking.left = MAX(matcher->backtracking.left, SPARE_STEPS);
    struct stretch near;
    if (backtrack(matcher, text, within, options, &near) == SEARCH_FOUND &&
        near.start <= match->end && near.end >= match->end)
        *match = near;
    return SEARCH_FOUND;
}
