// A terminal shows what is typed, so an answer that was copied from one holds the input. The proof
// is a wrong output that is right once the typed lines are taken out of the answer.
#include "evaluate/checkers/checker.h"

#include <ctype.h>

#define MAX_HELD_BYTES MIB

struct line {
    const char *start, *end; // without the white space at its end
    const char *next;
};

static struct line line_at(const char *text) {
    const char *newline = strchrnul(text, '\n');
    struct line line = {.start = text, .end = newline, .next = newline + (*newline == '\n')};
    while (line.end > text && isspace((unsigned char)line.end[-1]))
        line.end--;
    return line;
}

static bool is_blank(const char *text) {
    return !text[strspn(text, " \t\r\n")];
}

// Moves the output past that text, if it goes on with it, white space and letter case aside.
static bool skip_text(const char **output, const char *start, const char *end) {
    const char *at = *output;
    for (; start < end; start++) {
        if (isspace((unsigned char)*start))
            continue;
        at += strspn(at, " \t\r\n");
        if (tolower((unsigned char)*at++) != tolower((unsigned char)*start))
            return false;
    }
    *output = at;
    return true;
}

// Whether the text so far ends in the middle of a line, or in a line that asks for something.
static bool ends_in_prompt(const struct buffer *text) {
    size_t length = text->length;
    if (length && text->data[length - 1] != '\n')
        return true;
    while (length && isspace((unsigned char)text->data[length - 1]))
        length--;
    return length && strchr(":?>", text->data[length - 1]);
}

// Takes each line of the input from the end of a line of the answer that the output lacks. A
// program that forgot to repeat its input also lacks it, but seldom between a prompt and a reply.
static bool remove_typed(const char *input, const char *answer, const char *output,
                         bool needs_prompt, bool drops_prompts, struct buffer *rest) {
    size_t after_last = 0;
    bool has_typed = false;
    for (struct line line; *answer; answer = line.next) {
        line = line_at(answer);
        struct line typed = line_at(input);
        const char *past = output;
        ptrdiff_t length = typed.end - typed.start;
        bool is_printed = skip_text(&past, line.start, line.end) && line_at(past).end == past &&
                          (line.end > line.start || line_at(output).end == output);
        if (is_printed || !*input || line.end - line.start < length ||
            memcmp(line.end - length, typed.start, length) != 0) {
            buffer_add_bytes(rest, line.start, line.next - line.start);
            output = line_at(past).next;
            continue;
        }
        size_t line_start = rest->length;
        buffer_add_bytes(rest, line.start,
                         (length ? line.end - length : line.next - 1) - line.start);
        skip_text(&output, line.start, line.end - length);
        has_typed |= length && (!needs_prompt || ends_in_prompt(rest));
        if (drops_prompts)
            buffer_truncate(rest, line_start);
        after_last = rest->length;
        input = typed.next;
    }
    return has_typed && is_blank(input) && !is_blank(buffer_string(rest) + after_last);
}

static bool read_text(struct blob blob, struct buffer *text) {
    return blob.length <= MAX_HELD_BYTES && blob_read(blob, text) &&
           strlen(buffer_string(text)) == text->length;
}

bool expects_first_input(const struct testcase *testcase, const struct ruling *ruling) {
    AUTO_BUFFER struct buffer input = {0}, answer = {0};
    if (!read_text(testcase->input, &input) || !read_text(ruling->expected, &answer))
        return false;
    const char *start = answer.data + ruling->mismatch.expected_at;
    while (start > answer.data && start[-1] != '\n')
        start--;
    struct line line = line_at(start), typed = line_at(buffer_string(&input));
    ptrdiff_t length = typed.end - typed.start;
    if (!length || line.end - start <= length ||
        memcmp(line.end - length, typed.start, length) != 0)
        return false;
    const char *prompt_end = line.end - length - 1;
    while (prompt_end > start && *prompt_end == ' ')
        prompt_end--;
    return strchr(":?>$", *prompt_end);
}

bool answer_holds_input(const struct testcase *testcase, const struct ruling *ruling,
                        bool is_known_right) {
    if (!ruling->mismatch.found || ruling->file || ruling->is_errors ||
        ruling->comparison->mode == COMPARE_REGEX ||
        !case_expectation(testcase, CHANNEL_OUTPUT)->has_saved)
        return false;
    // With the echo there, all that can be amiss is a prompt that is looked for and was left out.
    if (ruling->echoes.length &&
        !(ruling->lacks_prompts && comparison_searches(ruling->comparison) &&
          expects_first_input(testcase, ruling)))
        return false;
    AUTO_BUFFER struct buffer input = {0}, answer = {0}, output = {0}, rest = {0};
    if (!read_text(testcase->input, &input) || !read_text(ruling->expected, &answer) ||
        !read_text(ruling->got, &output) ||
        !remove_typed(buffer_string(&input), buffer_string(&answer), buffer_string(&output),
                      !is_known_right, ruling->lacks_prompts, &rest))
        return false;
    struct mismatch mismatch;
    struct error unused;
    return match_texts(ruling->comparison, blob_of_buffer(&rest), ruling->got, ruling->echoes,
                       &mismatch, &unused) &&
           !mismatch.found;
}
