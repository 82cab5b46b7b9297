// Reads what codec_text_write.c writes. White space between numbers is free, but a string is a
// line.
#include <ctype.h>
#include <errno.h>

#include "runtime/wire.h"
#include "value/codec.h"
#include "value/rules.h"

enum {
    MAX_WORD = 400, // %f of the largest double fits
    CELLS_PER_ITEM = 4,
};

struct scanner {
    const char *at, *end;
    size_t cells_left; // that it may allocate
    bool is_answer;    // integers must then be spelt plainly
    char word[MAX_WORD + 1];
};

static void skip_space(struct scanner *scanner) {
    while (scanner->at < scanner->end && isspace((unsigned char)*scanner->at))
        scanner->at++;
}

static void skip_line_end(struct scanner *scanner) {
    while (scanner->at < scanner->end && isspace((unsigned char)*scanner->at))
        if (*scanner->at++ == '\n')
            return;
}

static bool scan_word(struct scanner *scanner) {
    skip_space(scanner);
    size_t length = 0;
    for (; scanner->at < scanner->end && !isspace((unsigned char)*scanner->at); scanner->at++) {
        if (length == MAX_WORD || !*scanner->at)
            return false;
        scanner->word[length++] = *scanner->at;
    }
    scanner->word[length] = '\0';
    return length > 0;
}

// The length of the line ahead, without its end.
static size_t line_length(const struct scanner *scanner) {
    const char *end = memchr(scanner->at, '\n', scanner->end - scanner->at);
    size_t length = (end ? end : scanner->end) - scanner->at;
    return length - (length && scanner->at[length - 1] == '\r');
}

static bool word_to_cell(const struct scanner *scanner, enum type_kind kind, int64_t *cell) {
    const char *word = scanner->word;
    if (kind == TYPE_BOOL) {
        *cell = is_one_of(word, WORDS("true", "1"));
        return *cell || is_one_of(word, WORDS("false", "0"));
    }
    char *end;
    if (kind == TYPE_DOUBLE) {
        *cell = real_to_cell(strtod(word, &end));
        return !*end;
    }
    bool is_plain = equal(word, "0") || (word[0] != '+' && word[word[0] == '-'] != '0');
    errno = 0;
    *cell = strtoll(word, &end, 10);
    bool fits = errno == 0 && (kind == TYPE_LONG || *cell == (int32_t)*cell);
    return !*end && fits && (is_plain || !scanner->is_answer);
}

static bool scan_count(struct scanner *scanner, size_t cost, size_t *count) {
    int64_t number;
    if (!scan_word(scanner) || !word_to_cell(scanner, TYPE_INT, &number) || number < 0)
        return false;
    // Every item takes a byte, unless it is an empty string at the very end.
    if (number > scanner->end - scanner->at + 1 || number * cost > scanner->cells_left)
        return false;
    scanner->cells_left -= number * cost;
    *count = number;
    return true;
}

// A line of just so many characters is taken whole. Otherwise white space may lie between them.
static bool scan_letters(struct scanner *scanner, struct value *value) {
    bool is_whole = line_length(scanner) == value->count;
    for (size_t i = 0; i < value->count; i++) {
        if (!is_whole)
            skip_space(scanner);
        if (scanner->at == scanner->end)
            return false;
        value->cells[i] = (unsigned char)*scanner->at++;
    }
    return true;
}

static bool scan_cells(struct scanner *scanner, struct value *value) {
    enum type_kind kind = cell_kind(value->type);
    if (kind == TYPE_CHAR && !scan_letters(scanner, value))
        return false;
    for (size_t i = 0; kind != TYPE_CHAR && i < value->count; i++)
        if (!scan_word(scanner) || !word_to_cell(scanner, kind, &value->cells[i]))
            return false;
    skip_line_end(scanner);
    return true;
}

static bool scan_tree(struct scanner *scanner, size_t count, struct value *tree) {
    AUTO_FREE struct tree_entry *entries = xcalloc(count, sizeof *entries);
    for (struct tree_entry *entry = entries; entry < entries + count; entry++) {
        if (!scan_word(scanner))
            return false;
        entry->is_null = equal(scanner->word, "null");
        if (!entry->is_null && !word_to_cell(scanner, TYPE_INT, &entry->number))
            return false;
    }
    skip_line_end(scanner);
    return tree_from_entries(entries, count, tree);
}

static bool scan_value(struct scanner *scanner, const struct type *type, struct value *value) {
    size_t count = type->kind != TYPE_VOID;
    if (type->kind == TYPE_STRING) {
        count = line_length(scanner);
        if (count > scanner->cells_left)
            return false;
        scanner->cells_left -= count;
    } else if (type->item) {
        bool is_costly = type_is_nested(type) || type->kind == TYPE_TREE;
        if (!scan_count(scanner, is_costly ? CELLS_PER_ITEM : 1, &count))
            return false;
        skip_line_end(scanner);
    }
    if (type->kind == TYPE_TREE)
        return scan_tree(scanner, count, value);
    *value = value_make(type, count);
    if (value->cells)
        return scan_cells(scanner, value);
    for (size_t i = 0; i < count; i++)
        if (!scan_value(scanner, type->item, &value->items[i]))
            return false;
    return true;
}

static bool scan_grid(struct scanner *scanner, const struct type *type, struct value *grid) {
    size_t rows;
    int64_t width;
    if (!scan_count(scanner, CELLS_PER_ITEM, &rows) || !scan_word(scanner) ||
        !word_to_cell(scanner, TYPE_INT, &width) || width < 0)
        return false;
    size_t cols = width;
    if (rows * cols > MIN(scanner->cells_left, (size_t)(scanner->end - scanner->at)))
        return false;
    scanner->cells_left -= rows * cols;
    skip_line_end(scanner);
    *grid = value_make(type, rows);
    for (size_t row = 0; row < rows; row++) {
        grid->items[row] = value_make(type->item, cols);
        if (!scan_cells(scanner, &grid->items[row]))
            return false;
    }
    return true;
}

static bool scan_pos(struct scanner *scanner, struct value *list) {
    AUTO_VALUE struct value pos = {0};
    return scan_value(scanner, type_of(TYPE_INT), &pos) && list_set_pos(list, pos.cells[0]);
}

static bool scan_params(struct scanner *scanner, const struct function *function,
                        struct value values[], struct error *error) {
    for (size_t i = 0; i < function->param_count; i++) {
        const struct param *param = &function->params[i];
        if (!(param_is_int_grid(param) ? scan_grid : scan_value)(scanner, param->type, &values[i]))
            return fail(error, ERROR_INPUT, "%s: expected a value of type %s", param->name,
                        param->type->name);
        if (param_may_cycle(param) && !scan_pos(scanner, &values[i]))
            return fail(
                error, ERROR_INPUT,
                "%s: expected pos after its values: the index of a node, or -1 for no cycle",
                param->name);
    }
    return true;
}

static bool scan_calls(struct scanner *scanner, const struct signature *signature,
                       struct value *calls, struct error *error) {
    size_t count;
    if (!scan_count(scanner, CELLS_PER_ITEM, &count))
        return fail(error, ERROR_INPUT, "expected the count of calls");
    *calls = value_make(type_of(TYPE_VOID), count);
    for (size_t i = 0; i < count; i++) {
        const struct function *method =
            scan_word(scanner) ? method_named(signature, scanner->word) : NULL;
        if (!method)
            return fail(error, ERROR_INPUT, "call %zu: expected the name of a method", i + 1);
        skip_line_end(scanner);
        calls->items[i] = value_make(type_of(TYPE_VOID), method->param_count);
        calls->items[i].method = method - signature->methods;
        if (!scan_params(scanner, method, calls->items[i].items, error))
            return fail_within(error, "call %zu", i + 1);
    }
    return true;
}

static struct scanner scanner_on(const struct buffer *text, size_t max_cells) {
    const char *start = buffer_string(text);
    return (struct scanner){.at = start, .end = start + text->length, .cells_left = max_cells};
}

static bool is_finished(struct scanner *scanner) {
    skip_space(scanner);
    return scanner->at == scanner->end;
}

bool input_from_text(const struct signature *signature, const struct buffer *text,
                     struct input *input, struct error *error) {
    struct scanner scanner = scanner_on(text, SIZE_MAX);
    input->count = input_width(signature);
    if (!scan_params(&scanner, &signature->function, input->values, error))
        return false;
    if (signature->method_count &&
        !scan_calls(&scanner, signature, &input->values[input->count - 1], error))
        return false;
    if (!is_finished(&scanner))
        return fail(error, ERROR_INPUT, "there is more text after the last parameter");
    return input_check(signature, input, error);
}

// An answer of rows may be laid out as a grid parameter is, with "ROWS COLS" on its first line.
static bool starts_as_grid(struct scanner scanner, const struct type *type) {
    if (type->depth != 2 || type_is_nested(type->item))
        return false;
    skip_space(&scanner);
    scanner.end = scanner.at + line_length(&scanner);
    int words = 0;
    while (words < 3 && scan_word(&scanner))
        words++;
    return words == 2;
}

static bool scan_results(struct scanner *scanner, const struct signature *signature,
                         const struct value *calls, struct value *results) {
    *results = value_make(type_of(TYPE_VOID), calls->count);
    for (size_t i = 0; i < calls->count; i++) {
        uint32_t method = calls->items[i].method;
        if (!scan_value(scanner, signature->methods[method].result, &results->items[i]))
            return false;
        results->items[i].method = method;
    }
    return true;
}

bool answer_from_text(const struct signature *signature, const struct value *calls,
                      const struct buffer *text, struct value *answer) {
    struct scanner scanner = scanner_on(text, WIRE_MAX_COUNT);
    scanner.is_answer = true;
    const struct type *type = answer_type(signature);
    bool scanned;
    if (signature->answer == ANSWER_CALLS)
        scanned = scan_results(&scanner, signature, calls, answer);
    else if (starts_as_grid(scanner, type))
        scanned = scan_grid(&scanner, type, answer);
    else
        scanned = scan_value(&scanner, type, answer);
    return scanned && is_finished(&scanner);
}
