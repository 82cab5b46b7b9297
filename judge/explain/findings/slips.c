// Decides which differences an edit of a literal would mend, and which belong to the answer.
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "explain/findings/printed_text.h"

// These stand beside the kinds of slip.
#define NO_DIFFERENCE SLIP_KINDS
#define WRONG_VALUE (SLIP_KINDS + 1)
#define WRONG_CONTENT (SLIP_KINDS + 2) // something is missing, extra or from another branch

#define PUNCTUATION ".,:;!?'\"`()[]{}<>=%$-+/_"

// What one step of an alignment means.
struct meaning {
    int kind;
    const struct part *owner; // a part of the printing to change
};

struct examiner {
    const struct alignment *alignment;
    const struct surroundings *surroundings;
    struct meaning *meanings;
};

bool text_has_word(const char *text, const struct part *word) {
    AUTO_FREE char *sought = xstrndup(word->text, word->length);
    for (const char *at = text; (at = strcasestr(at, sought)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) &&
            !isalpha((unsigned char)at[word->length]))
            return true;
    return false;
}

static bool is_newline(const struct part *part) {
    return part->length && *part->text == '\n';
}

static bool is_text_value(const struct part *part) {
    return part && part->is_value && part->kind != PART_NUMBER;
}

// The nearest printed part before (-1) or after (+1) a step; or NULL.
static const struct part *neighbour(const struct alignment *alignment, size_t at, int direction) {
    while ((at += direction) < alignment->count)
        if (alignment->items[at].change != CHANGE_INSERT)
            return &alignment->items[at].printed;
    return NULL;
}

static bool is_kept(const struct pairing *pairing) {
    return pairing->change < CHANGE_REPLACE;
}

// Whether only differences in fixed text lie between a step and that end of its line.
static bool is_at_edge(const struct alignment *alignment, size_t at, int direction) {
    while ((at += direction) < alignment->count) {
        const struct pairing *pairing = &alignment->items[at];
        if (is_newline(&pairing->wanted))
            return true;
        if (is_kept(pairing) || pairing->printed.is_value)
            return false;
    }
    return true;
}

// What is missing between two printings goes at the end of the first, unless it starts a line or
// the second has fixed text there and the first has none.
static const struct part *owner_of(const struct alignment *alignment, size_t at) {
    const struct pairing *pairing = &alignment->items[at];
    if (pairing->change != CHANGE_INSERT)
        return &pairing->printed;
    const struct part *before = neighbour(alignment, at, -1), *after = neighbour(alignment, at, 1);
    if (!before || !after)
        return before ? before : after;
    if (is_newline(&pairing->wanted) || !after->place)
        return before;
    bool joins_text =
        (before->is_value || before->is_alone) && !after->is_value && !after->is_alone;
    return joins_text || is_at_edge(alignment, at, -1) ? after : before;
}

static bool is_any_word(const struct part *word, const char *const words[]) {
    for (; *words; words++)
        if (strlen(*words) == word->length && !strncasecmp(word->text, *words, word->length))
            return true;
    return false;
}

static bool is_negation(const struct part *word) {
    return is_any_word(word, WORDS("not", "no", "non", "t", "never", "cannot", "neither"));
}

// Whether one word is the other behind a prefix, as "unsorted" is.
static bool adds_prefix(const struct part *longer, const struct part *word) {
    return longer->length >= word->length + 2 &&
           !strncasecmp(longer->text + longer->length - word->length, word->text, word->length);
}

static bool is_misspelt(const struct part *printed, const struct part *wanted) {
    AUTO_FREE char *a = xstrndup(printed->text, printed->length);
    AUTO_FREE char *b = xstrndup(wanted->text, wanted->length);
    return wanted->length >= 4 && nearly_equal(a, b) && !adds_prefix(printed, wanted) &&
           !adds_prefix(wanted, printed);
}

// The steps of one line of the expected text, from `first` up to `end`.
struct line {
    size_t first, end;
    bool has_anchor; // a word or a value on it was printed, rightly or not
};

static struct line line_round(const struct alignment *alignment, size_t at) {
    struct line line = {.first = at, .end = at};
    while (line.first && !is_newline(&alignment->items[line.first - 1].wanted))
        line.first--;
    while (line.end < alignment->count && !is_newline(&alignment->items[line.end].wanted))
        line.end++;
    for (size_t i = line.first; i < line.end; i++) {
        const struct pairing *pairing = &alignment->items[i];
        line.has_anchor |= pairing->printed.kind >= PART_WORD && is_kept(pairing);
        line.has_anchor |=
            pairing->printed.kind == PART_NUMBER && pairing->wanted.kind == PART_NUMBER;
    }
    return line;
}

// Whether the answer has the fixed words that were right on the line, and a number if it has one.
static bool has_like_line(const char *answer, const struct alignment *alignment, struct line line) {
    for (size_t i = line.first; i < line.end; i++) {
        const struct pairing *pairing = &alignment->items[i];
        if (pairing->wanted.kind == PART_NUMBER && !strpbrk(answer, DIGIT_SET))
            return false;
        if (is_kept(pairing) && pairing->printed.kind == PART_WORD && !pairing->printed.is_value &&
            !text_has_word(answer, &pairing->wanted))
            return false;
    }
    return true;
}

// Whether a literal that printed nothing on this case has the word, and so is a branch that was not
// taken. A sentence that has values of its own is only a model for this one, if it `may_be_model`.
static bool is_in_other_branch(const struct examiner *examiner, const struct part *word,
                               bool may_be_model) {
    const struct code *code = examiner->surroundings->code;
    const struct alignment *alignment = examiner->alignment;
    for (size_t at = 1; at < code->count; at++) {
        AUTO_FREE char *text = code_is_string(code, at) ? literal_text(code, at) : NULL;
        if (!text || !text_has_word(text, word) || (may_be_model && strchr(text, '%')))
            continue;
        size_t used = 0;
        while (used < alignment->count && alignment->items[used].printed.place != at)
            used++;
        if (used == alignment->count)
            return true;
    }
    return false;
}

// A word is a part of the answer if it tells this case from others.
static bool is_fixed_word_wanted(const struct examiner *examiner, size_t at) {
    const struct pairing *pairing = &examiner->alignment->items[at];
    const struct surroundings *surroundings = examiner->surroundings;
    struct line line = line_round(examiner->alignment, at);
    if (is_negation(&pairing->wanted) || text_has_word(surroundings->input, &pairing->wanted) ||
        (!line.has_anchor &&
         (pairing->change == CHANGE_REPLACE || surroundings->answers->count < 3)))
        return false;
    for (size_t i = 0; i < surroundings->answers->count; i++) {
        const char *answer = surroundings->answers->items[i];
        if (!text_has_word(answer, &pairing->wanted) &&
            has_like_line(answer, examiner->alignment, line))
            return false;
    }
    return (line.has_anchor &&
            is_any_word(&pairing->wanted, WORDS("the", "a", "an", "is", "of"))) ||
           !is_in_other_branch(examiner, &pairing->wanted, line.has_anchor);
}

static bool is_word_of_other_answer(const struct examiner *examiner, const struct part *word) {
    const struct strings *answers = examiner->surroundings->answers;
    bool is_expected = false;
    for (size_t i = 0; !is_expected && i < answers->count; i++)
        is_expected = text_has_word(answers->items[i], word);
    return is_expected && !text_has_word(examiner->alignment->expected, word);
}

static int read_word(const struct examiner *examiner, size_t at) {
    const struct pairing *pairing = &examiner->alignment->items[at];
    const struct part *printed = &pairing->printed, *wanted = &pairing->wanted;
    if (pairing->change == CHANGE_INSERT)
        return is_fixed_word_wanted(examiner, at) ? SLIP_MISSING_WORDS : WRONG_CONTENT;
    if (is_negation(printed) || is_word_of_other_answer(examiner, printed))
        return WRONG_CONTENT;
    if (pairing->change == CHANGE_REMOVE)
        return SLIP_EXTRA_WORDS;
    if (is_misspelt(printed, wanted))
        return SLIP_SPELLING;
    bool is_opposite = adds_prefix(printed, wanted) || adds_prefix(wanted, printed);
    return !is_opposite && is_fixed_word_wanted(examiner, at) ? SLIP_OTHER_WORD : WRONG_CONTENT;
}

static bool has_literal(const struct code *code, char byte) {
    for (size_t at = 1; at < code->count; at++) {
        AUTO_FREE char *text = literal_text(code, at);
        size_t printer = code->tokens[at].parent - !!code->tokens[at].parent;
        if (text && text[0] == byte && !text[1] &&
            (!isspace((unsigned char)byte) || code_is(code, at - 1, "<<") ||
             code_is_any(code, printer, WORDS("printf", "putchar"))))
            return true;
    }
    return false;
}

// A mark that the input has, or that the program handles on its own, may be a part of the answer.
static int read_mark(const struct examiner *examiner, size_t at) {
    const struct alignment *alignment = examiner->alignment;
    const struct pairing *pairing = &alignment->items[at];
    const struct part *after = neighbour(alignment, at, 1);
    if (pairing->change == CHANGE_REMOVE)
        return *pairing->printed.text == '-' && after && after->kind == PART_NUMBER
                   ? WRONG_CONTENT
                   : SLIP_EXTRA_MARK;
    char mark = *pairing->wanted.text;
    bool touches_text = is_text_value(neighbour(alignment, at, -1)) || is_text_value(after);
    if (pairing->change == CHANGE_REPLACE)
        return strchr("<>+-", mark) && strchr("<>=+-", *pairing->printed.text) ? WRONG_CONTENT
                                                                               : SLIP_OTHER_MARK;
    if (!strchr(PUNCTUATION, mark) || has_literal(examiner->surroundings->code, mark) ||
        (touches_text && strchr(examiner->surroundings->input, mark)))
        return WRONG_CONTENT;
    return SLIP_MISSING_MARK;
}

static int read_space(const struct pairing *pairing) {
    if (pairing->change != CHANGE_INSERT && part_is_slash_n(&pairing->printed))
        return SLIP_SLASH_N;
    if (is_newline(&pairing->wanted))
        return SLIP_MISSING_NEWLINE;
    if (is_newline(&pairing->printed))
        return SLIP_EXTRA_NEWLINE;
    if (pairing->change == CHANGE_REPLACE)
        return SLIP_OTHER_SPACE;
    return pairing->change == CHANGE_INSERT ? SLIP_MISSING_SPACE : SLIP_EXTRA_SPACE;
}

// Whether the same call printed two or more fixed words, and all else that it printed is right.
static bool is_in_right_sentence(const struct alignment *alignment, const struct part *value) {
    size_t words = 0;
    for (size_t i = 0; i < alignment->count; i++) {
        const struct pairing *pairing = &alignment->items[i];
        const struct part *part = &pairing->printed;
        if (part == value || part->kind < PART_WORD || part->printing != value->printing)
            continue;
        if (!is_kept(pairing))
            return false;
        words += !part->is_value;
    }
    return words >= 2;
}

static int read_step(const struct examiner *examiner, size_t at) {
    const struct pairing *pairing = &examiner->alignment->items[at];
    const struct part *printed = &pairing->printed, *wanted = &pairing->wanted;
    switch (pairing->change) {
    case CHANGE_NONE:
        return NO_DIFFERENCE;
    case CHANGE_CASE:
        return SLIP_CASE;
    case CHANGE_SPLIT:
        return SLIP_MISSING_SPACE;
    case CHANGE_DIGITS:
        if (printed->step == wanted->step)
            return SLIP_DIGITS;
        return printed->step > 0 ? SLIP_DECIMALS : SLIP_WHOLE_NUMBER;
    case CHANGE_REPLACE:
        if (printed->kind != wanted->kind)
            return WRONG_CONTENT;
        if (printed->is_value)
            return WRONG_VALUE;
        break;
    default:
        break;
    }
    const struct part *part = pairing->change == CHANGE_REMOVE ? printed : wanted;
    if (part->is_value)
        return printed->kind == PART_NUMBER && is_in_right_sentence(examiner->alignment, printed)
                   ? SLIP_EXTRA_NUMBER
                   : WRONG_CONTENT;
    if (part->kind == PART_SPACE)
        return read_space(pairing);
    return part->kind == PART_WORD ? read_word(examiner, at) : read_mark(examiner, at);
}

// The space before a missing value is missing with it.
static void spread_content(const struct examiner *examiner, int direction) {
    const struct alignment *alignment = examiner->alignment;
    bool is_spreading = false;
    for (size_t at = direction > 0 ? 0 : alignment->count - 1; at < alignment->count;
         at += direction) {
        struct meaning *meaning = &examiner->meanings[at];
        if (is_kept(&alignment->items[at]) || meaning->kind == WRONG_VALUE)
            is_spreading = false;
        else if ((is_spreading |= meaning->kind == WRONG_CONTENT))
            meaning->kind = WRONG_CONTENT;
    }
}

static bool is_spacing(int kind) {
    return kind >= SLIP_MISSING_SPACE && kind < SLIP_KINDS;
}

// What happened on the printings of one place.
struct tally {
    struct slip slip;
    size_t slipped, spared; // printings; one at the end of a line may need no separator
    size_t right_values, wrong_values;
    bool has_right_word, has_wrong_content;
    bool has_inner_slip; // one that is neither a separator at a line's edge, nor a line break
    bool is_drawn;       // the difference is in how often a call prints white space or a mark
};

// Whether the step is one of white space or a mark, beside the same from a call that prints only
// that. It is then the loop round that call which is wrong.
static bool is_drawn(const struct examiner *examiner, size_t at) {
    const struct alignment *alignment = examiner->alignment;
    const struct pairing *pairing = &alignment->items[at];
    if (pairing->change != CHANGE_INSERT || pairing->wanted.kind != PART_SPACE)
        return false;
    bool ends_output = !neighbour(alignment, at, 1);
    for (size_t i = 0; !ends_output && i < alignment->count; i++) {
        const struct part *part = &alignment->items[i].printed;
        if (part->is_alone && *part->text == *pairing->wanted.text &&
            (*part->text != '\n' || part == neighbour(alignment, at, -1) ||
             is_text_value(neighbour(alignment, at, -1)) ||
             part->printing < neighbour(alignment, at, 1)->printing))
            return true;
    }
    return *pairing->wanted.text == ' ' && is_at_edge(alignment, at, -1) &&
           has_literal(examiner->surroundings->code, ' ');
}

static void tally_slip(const struct examiner *examiner, size_t at, struct tally *tally) {
    const struct alignment *alignment = examiner->alignment;
    const struct pairing *pairing = &alignment->items[at];
    int kind = examiner->meanings[at].kind;
    tally->slip.kinds[kind] = true;
    tally->is_drawn |= is_drawn(examiner, at);
    bool is_separator = is_spacing(kind) || (kind >= SLIP_MISSING_MARK && kind <= SLIP_OTHER_MARK);
    bool is_outer = is_at_edge(alignment, at, 1);
    if (pairing->change == CHANGE_REMOVE)
        is_outer = pairing->printed.is_alone ? is_outer && kind != SLIP_EXTRA_NEWLINE
                                             : is_outer || is_at_edge(alignment, at, -1);
    tally->has_inner_slip |=
        !(is_separator && is_outer) && kind != SLIP_MISSING_NEWLINE && kind != SLIP_DIGITS;
    tally->slip.always_shows |= !is_separator && kind != SLIP_DIGITS;
}

static struct tally tally_place(const struct examiner *examiner, size_t place) {
    const struct alignment *alignment = examiner->alignment;
    struct tally tally = {.slip.place = place};
    size_t printing = SIZE_MAX;
    bool has_slipped = false, is_spared = false;
    for (size_t at = 0; at < alignment->count; at++) {
        const struct meaning *meaning = &examiner->meanings[at];
        const struct pairing *pairing = &alignment->items[at];
        if (!meaning->owner || meaning->owner->place != place)
            continue;
        if (meaning->owner->printing != printing) {
            printing = meaning->owner->printing;
            has_slipped = is_spared = false;
        }
        // What this printing counted for so far is taken back, and counted anew.
        tally.slipped -= has_slipped;
        tally.spared -= is_spared;
        if (meaning->kind < SLIP_KINDS)
            tally_slip(examiner, at, &tally);
        has_slipped |= meaning->kind < SLIP_KINDS;
        bool ends_line = is_newline(&pairing->wanted) || is_at_edge(alignment, at, 1);
        bool is_bare = pairing->printed.is_alone && !pairing->printed.is_value;
        is_spared = !has_slipped && meaning->kind != WRONG_CONTENT &&
                    (is_bare || !ends_line || tally.has_right_word);
        tally.slipped += has_slipped;
        tally.spared += is_spared;
        tally.right_values += is_kept(pairing) && pairing->printed.is_value;
        tally.wrong_values += meaning->kind == WRONG_VALUE;
        tally.has_right_word |= (is_kept(pairing) || meaning->kind == SLIP_SPELLING) &&
                                pairing->printed.kind == PART_WORD && !pairing->printed.is_value;
        tally.has_wrong_content |= meaning->kind == WRONG_CONTENT;
    }
    // Rows that lack their ends, where a call prints just that, have the call in the wrong loop.
    tally.is_drawn |= tally.slip.kinds[SLIP_MISSING_NEWLINE] && tally.spared &&
                      has_literal(examiner->surroundings->code, '\n');
    return tally;
}

// An edit of a literal changes all its printings. And beside other differences, a few spaces and
// values may have been lined up by chance.
static bool is_believed(const struct tally *tally, bool is_only_difference) {
    if (tally->is_drawn || (tally->has_inner_slip && tally->spared > tally->slipped / 4))
        return false;
    if (is_only_difference)
        return true;
    if (tally->has_wrong_content)
        return false;
    return tally->has_right_word || tally->slip.kinds[SLIP_DECIMALS] ||
           tally->slip.kinds[SLIP_WHOLE_NUMBER] ||
           (tally->slip.kinds[SLIP_MISSING_WORDS] && tally->right_values + tally->wrong_values) ||
           (tally->slipped >= 2 && tally->has_inner_slip &&
            tally->right_values > 2 * tally->wrong_values);
}

static bool is_cut_to_whole(const struct pairing *pairing) {
    return pairing->printed.kind == PART_NUMBER &&
           pairing->printed.number == trunc(pairing->wanted.number);
}

struct slips slips_of(const struct alignment *alignment, const struct surroundings *surroundings) {
    AUTO_FREE struct meaning *meanings = xcalloc(alignment->count + 1, sizeof *meanings);
    const struct examiner examiner = {
        .alignment = alignment, .surroundings = surroundings, .meanings = meanings};
    struct slips slips = {0};
    for (size_t at = 0; at < alignment->count; at++) {
        meanings[at] =
            (struct meaning){.kind = read_step(&examiner, at), .owner = owner_of(alignment, at)};
        if (!meanings[at].owner || (!meanings[at].owner->place && meanings[at].kind < SLIP_KINDS))
            meanings[at].kind = WRONG_CONTENT;
        slips.leave_more |= meanings[at].kind > NO_DIFFERENCE;
        // A wrong value may have the wrong number of decimals too.
        double printed = alignment->items[at].printed.step,
               wanted = alignment->items[at].wanted.step;
        if (meanings[at].kind == WRONG_VALUE && !surroundings->has_tolerance && wanted > 0 &&
            printed != wanted && (printed > 0 || is_cut_to_whole(&alignment->items[at])))
            meanings[at].kind = printed > 0 ? SLIP_DECIMALS : SLIP_WHOLE_NUMBER;
    }
    spread_content(&examiner, 1);
    spread_content(&examiner, -1);
    bool is_only_difference = !slips.leave_more;
    AUTO_FREE bool *is_tallied = xcalloc(surroundings->code->count, sizeof *is_tallied);
    for (size_t at = 0; at < alignment->count; at++) {
        if (meanings[at].kind >= SLIP_KINDS || is_tallied[meanings[at].owner->place])
            continue;
        is_tallied[meanings[at].owner->place] = true;
        struct tally tally = tally_place(&examiner, meanings[at].owner->place);
        tally.slip.always_shows |=
            tally.has_right_word && !tally.slip.kinds[SLIP_MISSING_NEWLINE] && tally.has_inner_slip;
        if (is_believed(&tally, is_only_difference))
            *PUSH(slips.items, slips.count) = tally.slip;
        else
            slips.leave_more = true;
    }
    return slips;
}
