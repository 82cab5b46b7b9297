// The cheapest way from the parts that were printed to the expected text. The expected text is
// taken byte by byte, since "234" may be three values that lack their spaces.
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <strings.h>

#include "explain/findings/printed_text.h"

enum {
    // How much is lined up, from a little before the first difference.
    WINDOW_PARTS = 200,
    WINDOW_BYTES = 600,
    PARTS_BEFORE = 20,
    SEARCHED_PARTS = 2000,
    MAX_TRIED_CALLS = 24,
};

// A slip is cheaper than a wrong value, and that is cheaper than a value too many or too few.
enum {
    COST_SLIGHT = 1,
    COST_SPACE = 2,
    COST_MARK = 3,
    COST_WORD = 5,
    COST_SILENCED_VALUE = 9,
    COST_WRONG_VALUE = 10,
    COST_VALUE = 12,
    COST_NEVER = INT_MAX / 2,
};

static int cost_of(const struct part *part) {
    static const int costs[] = {[PART_SPACE] = COST_SPACE,
                                [PART_MARK] = COST_MARK,
                                [PART_WORD] = COST_WORD,
                                [PART_NUMBER] = COST_VALUE};
    return part->is_value ? COST_VALUE : costs[part->kind];
}

static int cost_of_replacing(const struct part *printed, const struct part *wanted) {
    if (!printed->is_value && printed->kind == wanted->kind)
        return cost_of(printed) +
               (tolower((unsigned char)*printed->text) != tolower((unsigned char)*wanted->text));
    return (printed->kind == PART_SPACE) == (wanted->kind == PART_SPACE) ? COST_WRONG_VALUE
                                                                         : COST_NEVER;
}

// 3.141593 is 3.14 with more decimals. But 3 for 3.14 is more likely an integer division.
static bool is_same_number(const struct part *a, const struct part *b) {
    if (a->number == b->number)
        return fabs(a->number) < 0x1p53 && signbit(a->number) == signbit(b->number);
    return a->step > 0 && b->step > 0 && a->step != b->step &&
           fabs(a->number - b->number) <= 0.50001 * MAX(a->step, b->step);
}

static bool is_tolerated(const struct comparison *comparison, const struct part *printed,
                         const struct part *wanted) {
    return comparison->has_tolerance && (wanted->step > 0 || comparison->tolerates_integers) &&
           fabs(printed->number - wanted->number) <=
               MAX(comparison->absolute_tolerance,
                   comparison->relative_tolerance * fabs(wanted->number));
}

// The length of the text's start that is the word with spaces put into it; or 0.
static size_t length_with_spaces(const struct part *word, const char *text) {
    size_t length = 0;
    for (size_t i = 0; i < word->length; i++, length++) {
        length += i && text[length] == ' ';
        if (tolower((unsigned char)text[length]) != tolower((unsigned char)word->text[i]))
            return 0;
    }
    return length;
}

struct table_cell {
    int cost;
    uint16_t taken; // the expected bytes of the step that leads here
    uint8_t change;
};

struct table {
    const struct comparison *comparison;
    const struct part *printed;
    struct part wanted[WINDOW_BYTES];
    size_t rows, columns; // the last of each
    struct table_cell *cells;
};

static struct table_cell *cell_at(const struct table *table, size_t row, size_t column) {
    return &table->cells[row * (table->columns + 1) + column];
}

static void offer(const struct table *table, size_t row, size_t column, enum change change,
                  size_t taken, int cost) {
    if (column + taken > table->columns || cost == COST_NEVER)
        return;
    struct table_cell *next = cell_at(table, row + (change != CHANGE_INSERT), column + taken);
    cost += cell_at(table, row, column)->cost;
    if (cost < next->cost)
        *next =
            (struct table_cell){.cost = cost, .taken = (uint16_t)taken, .change = (uint8_t)change};
}

static void offer_pairs(const struct table *table, size_t row, size_t column) {
    const struct part *printed = &table->printed[row], *wanted = &table->wanted[column];
    bool is_fixed_word = printed->kind == PART_WORD && !printed->is_value;
    bool is_loose = printed->kind == PART_SPACE && wanted->kind == PART_SPACE &&
                    table->comparison->mode == COMPARE_TOKENS && !part_is_slash_n(printed);
    size_t length = printed->length;
    if (is_loose || (*printed->text && !strncmp(printed->text, wanted->text, length)))
        offer(table, row, column, CHANGE_NONE, length, 0);
    else if (printed->kind == PART_WORD && !strncasecmp(printed->text, wanted->text, length) &&
             (is_fixed_word || table->comparison->ignores_case))
        offer(table, row, column, table->comparison->ignores_case ? CHANGE_NONE : CHANGE_CASE,
              length, table->comparison->ignores_case ? 0 : COST_SLIGHT);
    else if (is_fixed_word && (length = length_with_spaces(printed, wanted->text)))
        offer(table, row, column, CHANGE_SPLIT, length, COST_SPACE);
    if (printed->kind == PART_NUMBER && wanted->kind == PART_NUMBER) {
        if (is_tolerated(table->comparison, printed, wanted))
            offer(table, row, column, CHANGE_NONE, wanted->length, 0);
        else if (is_same_number(printed, wanted))
            offer(table, row, column, CHANGE_DIGITS, wanted->length, COST_SLIGHT);
    }
    offer(table, row, column, CHANGE_REPLACE, wanted->length, cost_of_replacing(printed, wanted));
}

static void fill(struct table *table) {
    size_t count = (table->rows + 1) * (table->columns + 1);
    table->cells = xcalloc(count, sizeof *table->cells);
    for (size_t i = 1; i < count; i++)
        if (i % (table->columns + 1) || !comparison_searches(table->comparison))
            table->cells[i].cost = COST_NEVER;
    for (size_t row = 0; row <= table->rows; row++) {
        for (size_t column = 0; column <= table->columns; column++) {
            if (cell_at(table, row, column)->cost == COST_NEVER)
                continue;
            if (row < table->rows && column < table->columns)
                offer_pairs(table, row, column);
            if (row < table->rows)
                offer(table, row, column, CHANGE_REMOVE, 0, cost_of(&table->printed[row]));
            if (column < table->columns)
                offer(table, row, column, CHANGE_INSERT, table->wanted[column].length,
                      cost_of(&table->wanted[column]));
        }
    }
}

// The rest of a word, a minus and a decimal point belong to a value.
static struct part wanted_at(const char *text, size_t offset, size_t length) {
    struct part part = part_at(text, offset, length);
    int before = offset ? (unsigned char)text[offset - 1] : ' ';
    part.is_value =
        part.kind == PART_NUMBER || (part.kind == PART_WORD && isalpha(before)) ||
        (isdigit((unsigned char)text[offset + 1]) &&
         (text[offset] == '-' ? !isalnum(before) : text[offset] == '.' && isdigit(before)));
    return part;
}

// Adds the steps that lead to a cell.
static void trace_back(const struct table *table, size_t row, size_t column,
                       struct alignment *alignment) {
    size_t first = alignment->count;
    while (column || (row && !comparison_searches(table->comparison))) {
        const struct table_cell *cell = cell_at(table, row, column);
        struct pairing *pairing = PUSH(alignment->items, alignment->count);
        *pairing = (struct pairing){.change = cell->change};
        if (cell->change != CHANGE_INSERT)
            pairing->printed = table->printed[--row];
        if (cell->taken)
            pairing->wanted = table->wanted[column -= cell->taken];
        pairing->wanted.length = cell->taken;
    }
    for (size_t last = alignment->count; first + 1 < last; first++, last--) {
        struct pairing swapped = alignment->items[first];
        alignment->items[first] = alignment->items[last - 1];
        alignment->items[last - 1] = swapped;
    }
}

// Adds the steps before the window, and returns the expected bytes that they take.
static size_t pair_start(const struct parts *parts, struct alignment *alignment) {
    size_t same = 0, offset = 0, length = strlen(alignment->expected);
    for (const struct part *part = parts->items;
         same < parts->count && part->length <= length - offset &&
         !memcmp(part->text, alignment->expected + offset, part->length);
         same++)
        offset += part++->length;
    offset = 0;
    for (size_t i = 0; i + PARTS_BEFORE < same; offset += parts->items[i++].length) {
        struct pairing *pairing = PUSH(alignment->items, alignment->count);
        *pairing = (struct pairing){.printed = parts->items[i], .wanted = parts->items[i]};
        pairing->wanted.text = alignment->expected + offset;
    }
    return offset;
}

static void align(const struct parts *parts, const struct comparison *comparison,
                  struct alignment *alignment, int64_t *work) {
    bool searches = comparison_searches(comparison);
    size_t length = strlen(alignment->expected);
    size_t offset = searches ? 0 : pair_start(parts, alignment);
    size_t left = parts->count - alignment->count;
    AUTO_FREE struct table *table = xcalloc(1, sizeof *table);
    table->comparison = comparison;
    table->printed = left ? parts->items + alignment->count : NULL;
    table->rows = MIN(left, searches ? SEARCHED_PARTS : WINDOW_PARTS);
    while (offset + table->columns < length && table->columns < WINDOW_BYTES) {
        table->wanted[table->columns] =
            wanted_at(alignment->expected, offset + table->columns, length);
        table->columns++;
    }
    // Half of a word or a number would fit nothing.
    for (size_t end = table->columns; offset + table->columns < length && end--;) {
        if (table->wanted[end].kind == PART_SPACE) {
            table->columns = end;
            break;
        }
    }
    *work -= (int64_t)((table->rows + 1) * (table->columns + 1) + parts->count + length);
    alignment->cost = COST_NEVER;
    if (*work < 0)
        return;
    fill(table);
    // Where one text goes on past the window, the other may end anywhere.
    size_t row = table->rows, column = table->columns;
    for (size_t i = 0; !searches && table->rows < left && i < table->columns; i++)
        if (cell_at(table, row, i)->cost < cell_at(table, row, column)->cost)
            column = i;
    for (size_t i = 0; (searches || offset + table->columns < length) && i < table->rows; i++) {
        if (cell_at(table, i, table->columns)->cost < cell_at(table, row, column)->cost) {
            row = i;
            column = table->columns;
        }
    }
    alignment->cost = cell_at(table, row, column)->cost;
    if (alignment->cost != COST_NEVER)
        trace_back(table, row, column, alignment);
    free(table->cells);
}

// Whether the comparison ignores a byte of white space. `next` is the byte after it that counts, or
// 0 at the end.
static bool is_ignored(const struct comparison *comparison, char byte, char next) {
    if (!isspace((unsigned char)byte) || comparison->mode == COMPARE_EXACT)
        return false;
    if (comparison->mode == COMPARE_TOKENS)
        return !next || isspace((unsigned char)next);
    return !next || (byte != '\n' && next == '\n');
}

static char *counted_text(const char *text, const struct comparison *comparison) {
    if (comparison->mode == COMPARE_TOKENS)
        text += strspn(text, " \t\r\n");
    AUTO_FREE char *copy = xstrdup(text);
    char *start = copy + strlen(copy);
    for (size_t i = strlen(text); i--;)
        if (!is_ignored(comparison, text[i], *start))
            *--start = text[i];
    return xstrdup(start);
}

bool alignment_silences(const struct alignment *alignment, size_t call) {
    for (size_t i = 0; i < alignment->silenced_count; i++)
        if (alignment->silenced[i] == call)
            return true;
    return false;
}

struct aligner {
    const struct observation *observation;
    const struct parts *parts;
    const struct comparison *comparison;
    int64_t *work;
};

static size_t call_of(const struct aligner *aligner, const struct part *part) {
    return aligner->observation->printings[part->printing].at;
}

// Lines up what is left without the calls that `base` silences, and without one more unless it is
// 0.
static struct alignment align_without(const struct aligner *aligner, const struct alignment *base,
                                      size_t call) {
    struct alignment alignment = *base;
    alignment.items = NULL;
    alignment.count = 0;
    alignment.expected = xstrdup(base->expected);
    if (call)
        alignment.silenced[alignment.silenced_count++] = call;
    size_t count = aligner->parts->count, first = count;
    AUTO_FREE struct part *kept = xcalloc(count + 1, sizeof *kept);
    char next = '\0';
    for (size_t i = count; i--;) {
        const struct part *part = &aligner->parts->items[i];
        if (alignment_silences(&alignment, call_of(aligner, part)) ||
            is_ignored(aligner->comparison, *part->text, next))
            continue;
        kept[--first] = *part;
        next = part_is_slash_n(part) ? '\n' : *part->text;
    }
    first += aligner->comparison->mode == COMPARE_TOKENS && first < count &&
             isspace((unsigned char)*kept[first].text);
    align(&(struct parts){.items = kept + first, .count = count - first}, aligner->comparison,
          &alignment, aligner->work);
    return alignment;
}

// Silences the call that helps the most, if any does. One with a value must help by more, since
// two wrong values would otherwise pass for one too many and one too few.
static bool silence_one(const struct aligner *aligner, struct alignment *alignment) {
    struct alignment tried = {0}, best = {0};
    size_t calls[MAX_TRIED_CALLS], call_count = 0;
    int best_cost = alignment->cost;
    for (size_t i = 0; i < aligner->parts->count && call_count < MAX_TRIED_CALLS; i++) {
        const struct part *part = &aligner->parts->items[i];
        size_t call = call_of(aligner, part), known = 0;
        while (known < call_count && calls[known] != call)
            known++;
        if (known < call_count || (!part->is_value && part->kind != PART_WORD) ||
            alignment_silences(alignment, call))
            continue;
        calls[call_count++] = call;
        tried = align_without(aligner, alignment, call);
        int cost = tried.cost + (part->is_value ? COST_SILENCED_VALUE : COST_SPACE);
        if (cost < best_cost) {
            alignment_free(&best);
            best = tried;
            best_cost = cost;
        } else {
            alignment_free(&tried);
        }
    }
    if (!best.expected)
        return false;
    alignment_free(alignment);
    *alignment = best;
    return true;
}

struct alignment align_output(const struct observation *observation, const struct parts *parts,
                              const char *expected, const struct comparison *comparison,
                              int64_t *work) {
    struct aligner aligner = {.observation = observation, .parts = parts, .comparison = comparison};
    aligner.work = work;
    AUTO_ALIGNMENT struct alignment start = {.expected = counted_text(expected, comparison)};
    struct alignment alignment = align_without(&aligner, &start, 0);
    while (!comparison_searches(comparison) && alignment.cost &&
           alignment.silenced_count < MAX_SILENCED && silence_one(&aligner, &alignment))
        continue;
    if (*work < 0 || alignment.cost == COST_NEVER)
        alignment_free(&alignment);
    return alignment;
}

void alignment_free(struct alignment *alignment) {
    free(alignment->items);
    free(alignment->expected);
    *alignment = (struct alignment){0};
}
