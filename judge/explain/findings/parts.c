// Cuts what a program printed into fixed text and values, by the literals of the calls.
#include <ctype.h>
#include <math.h>

#include "evaluate/checkers/checker.h"
#include "explain/findings/printed_text.h"

// In a layout, these bytes stand for what the program works out.
#define VALUE "\1"
#define PADDED_VALUE "\2"
#define ANY_VALUE VALUE PADDED_VALUE

enum {
    MAX_PARTS = 20000,
    MIN_PARTS = 1000, // of an output that was seen only in part
};

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || byte & 0x80;
}

static size_t skip_digits(const char *text, size_t at, size_t end) {
    while (at < end && isdigit((unsigned char)text[at]))
        at++;
    return at;
}

struct part part_at(const char *text, size_t offset, size_t end) {
    struct part part = {.kind = PART_MARK, .text = text + offset, .length = 1};
    bool has_sign = text[offset] == '-' && !(offset && isalnum((unsigned char)text[offset - 1]));
    size_t point = skip_digits(text, offset + has_sign, end);
    if (point > offset + has_sign) {
        size_t last = point < end && text[point] == '.' ? skip_digits(text, point + 1, end) : point;
        size_t decimals = last > point ? last - point - 1 : 0;
        part.kind = PART_NUMBER;
        part.length = (decimals ? last : point) - offset;
        part.step = decimals ? pow(10, -(double)decimals) : 0;
        if (!parse_decimal(part.text, part.length, &part.number))
            part.number = NAN;
    } else if (is_letter(text[offset])) {
        part.kind = PART_WORD;
        while (offset + part.length < end && is_letter(part.text[part.length]))
            part.length++;
    } else if (isspace((unsigned char)text[offset])) {
        part.kind = PART_SPACE;
    }
    return part;
}

bool part_is_slash_n(const struct part *part) {
    return part->kind == PART_SPACE && *part->text == '/';
}

char *literal_text(const struct code *code, size_t at) {
    const struct token *token = &code->tokens[at].token;
    if (token->kind != TOKEN_LITERAL || !strchr("\"'", *token->start))
        return NULL;
    static const char escapes[] = "ntr", meanings[] = "\n\t\r";
    struct buffer text = {0};
    for (size_t i = 1; i + 1 < token->length; i++) {
        bool is_escaped = token->start[i] == '\\';
        const char *byte = &token->start[i += is_escaped];
        const char *escape = is_escaped && *byte ? strchr(escapes, *byte) : NULL;
        if (!is_escaped || *byte != '\n')
            buffer_add_bytes(&text, escape ? &meanings[escape - escapes] : byte, 1);
    }
    return buffer_take(&text);
}

size_t printer_end(const struct code *code, size_t printer) {
    return code_is(code, printer + 1, "(") ? code->tokens[printer + 1].partner
                                           : code_expression_end(code, printer);
}

// What a call prints, with the token that each byte comes from. Starts as {0}.
struct layout {
    struct buffer text;
    size_t *places;
    size_t count;
};

static void layout_free(struct layout *layout) {
    buffer_free(&layout->text);
    free(layout->places);
}

static void layout_add(struct layout *layout, const char *text, size_t length, size_t place) {
    buffer_add_bytes(&layout->text, text, length);
    while (length--)
        *PUSH(layout->places, layout->count) = place;
}

static void layout_add_literal(struct layout *layout, const struct code *code, size_t at,
                               bool is_format) {
    AUTO_FREE char *text = literal_text(code, at);
    for (const char *byte = text; byte && *byte; byte++) {
        if (!is_format || *byte != '%' || *++byte == '%') {
            layout_add(layout, byte, 1, at);
            continue;
        }
        layout_add(layout, strspn(byte, "- *" DIGIT_SET) ? PADDED_VALUE : VALUE, 1, at);
        byte += strspn(byte, "-+ #.*hlLzjt" DIGIT_SET);
        if (!*byte)
            break;
    }
}

static bool is_literal(const struct code *code, size_t at) {
    return code->tokens[at].token.kind == TOKEN_LITERAL;
}

static struct layout layout_of_stream(const struct code *code, size_t stream) {
    struct layout layout = {0};
    size_t end = printer_end(code, stream);
    bool is_padded = code_has(code, stream, end, WORDS("setw"));
    for (size_t at = stream + 2, next; at <= end; at = next + 1) {
        for (next = at; next <= end && !code_is(code, next, "<<");)
            next = code_skip(code, next);
        if (code_is(code, next - 1, "endl"))
            layout_add(&layout, "\n", 1, next - 1);
        else if (is_literal(code, at) && is_literal(code, next - 1))
            for (; at < next; at++)
                layout_add_literal(&layout, code, at, false);
        else if (!code_has(code, at, next - 1, WORDS("setw", "setprecision", "fixed", "flush")))
            layout_add(&layout, is_padded ? PADDED_VALUE : VALUE, 1, at);
    }
    return layout;
}

// With `first` as 0, the call's argument is no literal.
static struct layout layout_of_call(const struct code *code, size_t call, size_t first) {
    struct layout layout = {0};
    for (size_t at = first; is_literal(code, at); at++)
        layout_add_literal(&layout, code, at, code_is_any(code, call, WORDS("printf", "fprintf")));
    if (!first)
        layout_add(&layout, VALUE, 1, call);
    if (code_is(code, call, "puts"))
        layout_add(&layout, "\n", 1, call);
    return layout;
}

struct cutter {
    const struct code *code;
    struct parts parts;
    const char *text; // of one printing
    size_t length, printing;
};

static void add_part(struct cutter *cutter, struct part part, bool is_value, size_t place) {
    part.is_value = is_value || part.kind == PART_NUMBER;
    part.place = place;
    part.printing = cutter->printing;
    *PUSH(cutter->parts.items, cutter->parts.count) = part;
}

// The one string literal that a value is, as in printf("%s", is_odd ? "odd" : "even"); or 0. One
// that is compared with something may have come from the input.
static size_t literal_of_value(const struct code *code, const char *text, size_t length) {
    size_t found = 0;
    for (size_t at = 2; length > 1 && at < code->count; at++) {
        const struct token *token = &code->tokens[at].token;
        if (token->length != length + 2 || !code_is_string(code, at) ||
            memcmp(token->start + 1, text, length) != 0)
            continue;
        if (found || code_is_any(code, code->tokens[at].parent - 1, WORDS("strcmp", "strstr")))
            return 0;
        found = at;
    }
    return found;
}

// `slots` are the layout's bytes for it. Where values touch, nothing tells where each ends.
static void add_value(struct cutter *cutter, size_t start, size_t end, const char *slots,
                      size_t place) {
    size_t first = start, last = end, count = strspn(slots, ANY_VALUE);
    bool is_padded = memchr(slots, *PADDED_VALUE, count);
    while (is_padded && first < last && cutter->text[first] == ' ')
        first++;
    while (is_padded && first < last && cutter->text[last - 1] == ' ')
        last--;
    size_t literal = first < last && is_letter(cutter->text[first])
                         ? literal_of_value(cutter->code, cutter->text + first, last - first)
                         : 0;
    for (size_t at = start; at < end && cutter->parts.count < MAX_PARTS;) {
        bool is_padding = at < first || at >= last;
        struct part part = part_at(cutter->text, at, count > 1 && !literal ? at + 1 : end);
        add_part(cutter, part, !is_padding && !literal, literal && !is_padding ? literal : place);
        at += part.length;
    }
}

// Adds nothing unless the printing fits the layout.
static bool cut_by(struct cutter *cutter, const struct layout *layout) {
    const char *pattern = buffer_string(&layout->text), *text = cutter->text;
    size_t before = cutter->parts.count, at = 0;
    for (size_t i = 0; i < layout->count;) {
        size_t slots = strspn(pattern + i, ANY_VALUE), start = at;
        const char *fixed = pattern + i + slots;
        size_t length = strcspn(fixed, ANY_VALUE);
        if (length > cutter->length - at)
            break;
        if (slots && !fixed[length]) {
            at = cutter->length - length;
        } else if (slots && at < cutter->length) {
            while (pattern[i] == *PADDED_VALUE && at + 1 < cutter->length && text[at] == ' ')
                at++;
            const char *found = memmem(text + at + 1, cutter->length - at - 1, fixed, length);
            at = found ? (size_t)(found - text) : start;
        }
        if (memcmp(text + at, fixed, length) != 0)
            break;
        add_value(cutter, start, at, pattern + i, layout->places[i]);
        i += slots;
        for (size_t end = at + length; at < end;) {
            struct part part = part_at(text, at, end);
            if (at + 1 < end && !memcmp(part.text, "/n", 2) &&
                (at + 2 == end || !islower((unsigned char)text[at + 2])))
                part = (struct part){.kind = PART_SPACE, .text = part.text, .length = 2};
            add_part(cutter, part, false, layout->places[i]);
            at += part.length;
            i += part.length;
        }
        if (!pattern[i] && at == cutter->length)
            return true;
    }
    cutter->parts.count = before;
    return false;
}

static bool cut_by_literals(struct cutter *cutter, size_t call) {
    const struct code *code = cutter->code;
    if (code_is(code, call + 1, "<<")) {
        AUTO(layout_free) struct layout layout = layout_of_stream(code, call);
        return cut_by(cutter, &layout);
    }
    size_t first = code_argument(code, call, code_is(code, call, "fprintf"));
    size_t last = first ? code_expression_end(code, first) : 0;
    for (size_t at = first; first && at <= last; at = code_skip(code, at)) {
        // A literal that something is done with, as in '0' + digit, is not what is printed.
        if (!is_literal(code, at) || (at > first && !code_is_any(code, at - 1, WORDS("?", ":"))))
            continue;
        AUTO(layout_free) struct layout layout = layout_of_call(code, call, at);
        if (cut_by(cutter, &layout))
            return true;
    }
    AUTO(layout_free) struct layout layout = layout_of_call(code, call, 0);
    return cut_by(cutter, &layout);
}

// A sign that a call prints by itself, such as a star, is what a pattern is drawn with.
static void mark_lone_parts(struct part *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (parts[i].is_value || parts[i].kind == PART_WORD)
            return;
    for (size_t i = 0; i < count; i++) {
        parts[i].is_alone = true;
        parts[i].is_value = parts[i].kind == PART_MARK && !strchr(",;:.!", *parts[i].text);
    }
}

struct parts parts_of_output(const struct code *code, const struct observation *observation) {
    struct cutter cutter = {.code = code};
    const char *output = buffer_string(&observation->output);
    size_t done = 0;
    for (; cutter.printing < observation->printing_count && cutter.parts.count < MAX_PARTS;
         cutter.printing++) {
        const struct printing *printing = &observation->printings[cutter.printing];
        // Bytes from a call that was not seen would look like text that is missing.
        if (printing->offset != done)
            break;
        done += printing->length;
        cutter.text = output + printing->offset;
        cutter.length = printing->length;
        size_t before = cutter.parts.count;
        if (!printing->at || !cut_by_literals(&cutter, printing->at))
            add_value(&cutter, 0, cutter.length, VALUE, printing->at);
        if (cutter.parts.count > before)
            mark_lone_parts(cutter.parts.items + before, cutter.parts.count - before);
    }
    if (done < observation->output.length && cutter.parts.count < MIN_PARTS)
        parts_free(&cutter.parts);
    return cutter.parts;
}

void parts_free(struct parts *parts) {
    free(parts->items);
    *parts = (struct parts){0};
}
