#include <errno.h>

#include "value/codec.h"

char *answer_to_text(const struct type *type, int64_t answer) {
    if (type->item == ITEM_TRUTH)
        return xstrdup(answer ? "true" : "false");
    return xformat("%lld", (long long)answer);
}

bool answer_from_text(const struct type *type, const struct buffer *text, int64_t *answer) {
    const char *token = buffer_string(text);
    if (strlen(token) != text->length)
        return false;
    if (type->item == ITEM_TRUTH) {
        *answer = equal(token, "true") || equal(token, "1");
        return *answer || equal(token, "false") || equal(token, "0");
    }
    AUTO_FREE char *spelling = parse_integer(token, answer) ? answer_to_text(type, *answer) : NULL;
    return spelling && equal(spelling, token);
}

static void value_to_text(const struct param *param, const struct value *value,
                          struct buffer *text) {
    const int64_t *item = value->items;
    if (param->type->item == ITEM_LETTER) {
        char *letters = buffer_extend(text, value->cols + 1);
        for (int i = 0; i < value->cols; i++)
            letters[i] = param->alphabet[item[i]];
        letters[value->cols] = '\n';
        return;
    }
    if (param->type->rank == RANK_GRID)
        buffer_printf(text, "%d ", value->rows);
    if (param->type->rank != RANK_SCALAR)
        buffer_printf(text, "%d\n", value->cols);
    for (int row = 0; row < value->rows; row++) {
        for (int col = 0; col < value->cols; col++) {
            if (col)
                *buffer_extend(text, 1) = ' ';
            buffer_add_integer(text, *item++);
        }
        buffer_add(text, "\n");
    }
}

void input_to_text(const struct signature *signature, const struct input *input,
                   struct buffer *text) {
    for (size_t i = 0; i < signature->count; i++)
        value_to_text(&signature->params[i], &input->values[i], text);
}

static bool take_number(const char **text, int64_t *number) {
    char *end;
    errno = 0;
    *number = strtoll(*text, &end, 10);
    bool found = end != *text && errno == 0;
    *text = end;
    return found;
}

static void take_line_end(const char **text) {
    *text += strspn(*text, " \t\r");
    *text += **text == '\n';
}

static bool letters_from_text(const struct param *param, const char **text, struct value *value) {
    *value = value_make(1, (int)strcspn(*text, "\n"));
    for (int i = 0; i < value->cols; i++) {
        const char *letter = strchr(param->alphabet, *(*text)++);
        if (!letter)
            return false;
        value->items[i] = letter - param->alphabet;
    }
    take_line_end(text);
    return true;
}

static bool value_from_text(const struct param *param, const char **text, struct value *value) {
    if (param->type->item == ITEM_LETTER)
        return letters_from_text(param, text, value);
    int64_t rows = 1, cols = 1;
    if ((param->type->rank == RANK_GRID && !take_number(text, &rows)) ||
        (param->type->rank != RANK_SCALAR && !take_number(text, &cols)) || rows < 0 || cols < 0 ||
        rows > MAX_ITEMS || cols > MAX_ITEMS || rows * cols > MAX_ITEMS)
        return false;
    *value = value_make((int)rows, (int)cols);
    if (cols == 0)
        take_line_end(text);
    for (size_t i = 0; i < value_size(value); i++)
        if (!take_number(text, &value->items[i]))
            return false;
    take_line_end(text);
    return true;
}

bool input_from_text(const struct signature *signature, const char *text, struct input *input,
                     struct error *error) {
    *input = (struct input){.count = signature->count};
    for (size_t i = 0; i < signature->count; i++)
        if (!value_from_text(&signature->params[i], &text, &input->values[i]))
            return fail(error, ERROR_INPUT, "%s: expected a value of type %s",
                        signature->params[i].name, signature->params[i].type->name);
    if (text[strspn(text, " \t\r\n")])
        return fail(error, ERROR_INPUT, "there is more text after the last parameter");
    return input_check(signature, input, error);
}
