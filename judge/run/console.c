#include "run/console.h"

#include <ctype.h>

#define PROMPT_ENDINGS ":?>$"
// Several times what an ask with its prompt, and a write of one byte, usually take.
#define LINE_COST_MS 0.1
#define BYTE_COST_MS 0.005
#define MAX_COST_MS 60000

// What an unfinished line is taken for.
enum guess {
    BY_ITS_LOOK,
    BY_ITS_PLACE, // a prompt at the first ask, or if it repeats the last prompt
    A_PROMPT,
    OUTPUT,
};

static const struct guesses {
    enum guess at_end;        // of the input
    enum guess among_threads; // before that
    bool shows_asides;        // what is unfinished on standard error is part of the dialogue
    bool skips_repeats;
    bool takes_newline; // a prompt at the end of the input does
} guesses_of[VIEW_COUNT] = {
    [VIEW_LIKELY] = {.at_end = BY_ITS_LOOK, .among_threads = A_PROMPT},
    [VIEW_PROMPTS] = {.at_end = A_PROMPT, .among_threads = A_PROMPT},
    [VIEW_PROMPT_LINE] = {.at_end = A_PROMPT, .among_threads = A_PROMPT, .takes_newline = true},
    [VIEW_BY_PLACE] = {.at_end = BY_ITS_PLACE, .among_threads = A_PROMPT},
    [VIEW_OUTPUT] = {.at_end = OUTPUT, .among_threads = A_PROMPT, .shows_asides = true},
    [VIEW_THREADS_REPEAT] = {.at_end = A_PROMPT, .among_threads = A_PROMPT, .skips_repeats = true},
    [VIEW_THREADS_BY_LOOK] = {.at_end = BY_ITS_LOOK, .among_threads = BY_ITS_LOOK},
    [VIEW_THREADS_PRINT] = {.at_end = OUTPUT, .among_threads = OUTPUT},
};

struct span {
    const char *start;
    size_t length;
};

static struct span span_of(const struct buffer *buffer) {
    return (struct span){buffer_string(buffer), buffer->length};
}

// Removes up to `length` bytes from the start, and returns them.
static struct span take(struct span *text, size_t length) {
    const struct span taken = {text->start, MIN(length, text->length)};
    *text = (struct span){text->start + taken.length, text->length - taken.length};
    return taken;
}

static struct span take_line(struct span *text) {
    const char *newline = memchr(text->start, '\n', text->length);
    return take(text, newline ? (size_t)(newline + 1 - text->start) : text->length);
}

// Takes what a stream had gained when it was `size` bytes long.
static struct span take_until(struct span *rest, const struct buffer *stream, int64_t size) {
    return take(rest, MAX(0, size - (int64_t)(stream->length - rest->length)));
}

// Removes the whole lines, which leaves the unfinished one.
static struct span take_lines(struct span *text) {
    const char *newline = memrchr(text->start, '\n', text->length);
    return take(text, newline ? newline + 1 - text->start : 0);
}

static struct span trimmed(struct span text) {
    while (text.length && isspace((unsigned char)text.start[text.length - 1]))
        text.length--;
    return text;
}

static bool begins(struct span text, struct span start) {
    return start.length <= text.length && memcmp(text.start, start.start, start.length) == 0;
}

static void add(struct buffer *buffer, struct span text) {
    buffer_add_bytes(buffer, text.start, text.length);
}

static bool ends_as_a_prompt(struct span text) {
    text = trimmed(text);
    const char *last = text.length ? &text.start[text.length - 1] : "";
    return *last && strchr(PROMPT_ENDINGS, *last);
}

static const struct ask *asks_of(const struct session *session, size_t *count) {
    *count = session->asks.length / sizeof(struct ask);
    return (const void *)session->asks.data;
}

// One pass through a session.
struct replay {
    const struct console *console;
    const struct guesses *guesses;
    struct screen *screen;
    struct span answer;   // from the line that the screen has reached; blank lines do not count
    size_t matched_bytes; // of the screen, by the lines of the answer before that one
    struct span last_prompt, last_borrowed;
    struct buffer borrowed; // each of the answer's prompts so far, on a line
};

// What the program printed since the last ask, and what it is given at this one.
struct turn {
    struct span lines, prompt, aside, typed;
};

// The answer's line at the place where the screen ends, or the first after it that is not blank.
static struct span expected_line(struct replay *replay, bool may_be_blank) {
    struct span shown = span_of(&replay->screen->text);
    take(&shown, replay->matched_bytes);
    struct span lines = take_lines(&shown);
    replay->matched_bytes += lines.length;
    while (lines.length)
        if (trimmed(take_line(&lines)).length)
            while (replay->answer.length && !trimmed(take_line(&replay->answer)).length)
                continue;
    // Passing the blank lines for good keeps a long run of them from being searched again.
    for (struct span rest = replay->answer;; replay->answer = rest) {
        struct span line = take_line(&rest);
        if (may_be_blank || trimmed(line).length || !rest.length)
            return line;
    }
}

// What the answer's line has before the typed text, or at the end of the input. It may be empty.
static struct span answers_prompt(const struct replay *replay, struct span line,
                                  struct span typed) {
    const struct span none = {line.start, 0};
    if (!typed.length) {
        struct span usual = replay->last_borrowed;
        if (begins(line, usual))
            return usual;
        return begins(line, trimmed(usual)) ? trimmed(usual) : none;
    }
    typed = trimmed(typed);
    line = trimmed(line);
    if (!typed.length)
        return ends_as_a_prompt(line) ? line : none;
    struct span prompt = take(&line, line.length - MIN(typed.length, line.length));
    bool splits_word = prompt.length && isalnum((unsigned char)prompt.start[prompt.length - 1]);
    return begins(line, typed) && !splits_word ? prompt : none;
}

// Whether the two differ in their digits at most, as "Number 9" and "Number 10" do.
static bool are_alike(struct span a, struct span b) {
    for (;;) {
        while (a.length && isdigit((unsigned char)*a.start))
            take(&a, 1);
        while (b.length && isdigit((unsigned char)*b.start))
            take(&b, 1);
        if (!a.length || !b.length)
            return a.length == b.length;
        if (*take(&a, 1).start != *take(&b, 1).start)
            return false;
    }
}

// `last_prompt` starts at NULL before the first ask.
static bool is_prompt(struct span text, const struct ask *ask, struct span last_prompt,
                      const struct guesses *guesses) {
    enum guess guess = !ask->line_bytes        ? guesses->at_end
                       : ask->is_among_threads ? guesses->among_threads
                                               : A_PROMPT;
    if (!text.length || guess == A_PROMPT)
        return true;
    if (guess == OUTPUT)
        return false;
    return (guess == BY_ITS_LOOK ? ends_as_a_prompt(text) : !last_prompt.start) ||
           (last_prompt.length && are_alike(text, last_prompt));
}

// The answer may end with a result, such as "Largest: 7", while the input has a 7 left over. So its
// last line is a prompt only on some further sign, or a program could read what it should print.
static bool may_be_result(const struct replay *replay, struct span borrowed,
                          const struct turn *turn) {
    struct span rest = replay->answer, words = trimmed(borrowed);
    take_line(&rest);
    if (!words.length || !trimmed(turn->typed).length || words.start[words.length - 1] == '?')
        return false;
    while (rest.length)
        if (trimmed(take_line(&rest)).length)
            return false;
    for (struct span earlier = span_of(&replay->borrowed); earlier.length;)
        if (are_alike(trimmed(take_line(&earlier)), words))
            return false;
    struct span own = trimmed(turn->prompt.length ? turn->prompt : turn->aside);
    if (!replay->borrowed.length)
        return !own.length && !ends_as_a_prompt(words);
    return !own.length ||
           !(are_alike(own, words) || trimmed(turn->lines).length || replay->console->expects_more);
}

static void leave_out(struct replay *replay, const struct turn *turn) {
    const struct console *console = replay->console;
    struct span prompt = turn->prompt, typed = turn->typed;
    struct span line = expected_line(replay, typed.length && !trimmed(typed).length);
    replay->last_prompt = prompt;
    if (console->echoes && console->borrows_prompts) {
        struct span borrowed = answers_prompt(replay, line, typed);
        if (may_be_result(replay, borrowed, turn))
            borrowed.length = 0;
        add(&replay->screen->text, borrowed);
        add(&replay->borrowed, borrowed);
        buffer_add(&replay->borrowed, "\n");
        replay->last_borrowed = borrowed;
        if (borrowed.length) {
            // The answer's newline after its last prompt is borrowed with it.
            take(&line, borrowed.length);
            if (!typed.length && !trimmed(line).length && replay->guesses->takes_newline)
                add(&replay->screen->text, line);
            return;
        }
    }
    prompt = trimmed(prompt);
    struct span start = take(&line, MIN(trimmed(line).length, prompt.length));
    replay->screen->hid_answer |= start.length && begins(prompt, start);
}

static void add_echo(struct screen *screen, struct span typed) {
    const struct echo echo = {screen->text.length, screen->text.length + trimmed(typed).length};
    if (echo.end > echo.start)
        buffer_add_bytes(&screen->echoes, &echo, sizeof echo);
    add(&screen->text, typed);
}

// Passes what follows a prompt at the end of the input, and still belongs to it.
static void finish_prompt(struct span *rest, const struct ask *ask, struct span prompt,
                          const struct guesses *guesses) {
    if (ask->line_bytes || !prompt.length)
        return;
    // stdio remembers the end. So of several threads that prompt and read, only the first asks.
    while (guesses->skips_repeats && ask->is_among_threads && begins(*rest, prompt))
        take(rest, prompt.length);
    // Nobody presses Enter there, so a tidy program ends the prompt's line itself.
    if (guesses->takes_newline && begins(*rest, (struct span){"\n", 1}))
        take(rest, 1);
}

static void add_errors_without_prompts(const struct session *session, struct guesses guesses,
                                       struct buffer *text) {
    // A program may prompt here while its answer is unfinished on standard output.
    if (guesses.at_end == OUTPUT && guesses.among_threads != OUTPUT)
        guesses.at_end = BY_ITS_LOOK;
    struct span errors = span_of(&session->errors), last_prompt = {0};
    size_t count;
    const struct ask *asks = asks_of(session, &count);
    for (size_t i = 0; i < count; i++) {
        struct span printed = take_until(&errors, &session->errors, asks[i].error_bytes);
        add(text, take_lines(&printed));
        if (is_prompt(printed, &asks[i], last_prompt, &guesses)) {
            last_prompt = printed;
            finish_prompt(&errors, &asks[i], printed, &guesses);
        } else {
            add(text, printed);
        }
    }
    add(text, errors);
}

bool console_output(const struct console *console, const struct session *session, enum view view,
                    struct screen *screen) {
    AUTO_BUFFER struct buffer answer = {0};
    if (console->ignores_prompts && !blob_read(console->answer, &answer))
        return false;
    const struct guesses *guesses = &guesses_of[view];
    struct replay replay = {.console = console,
                            .guesses = guesses,
                            .screen = screen,
                            .answer = span_of(&answer),
                            .last_borrowed = {"", 0}};
    struct span input = span_of(&session->input), output = span_of(&session->output),
                errors = span_of(&session->errors);
    size_t count;
    const struct ask *asks = asks_of(session, &count);
    for (size_t i = 0; i < count; i++) {
        struct span typed = take(&input, asks[i].line_bytes);
        struct span printed = take_until(&output, &session->output, asks[i].output_bytes);
        struct span aside = take_until(&errors, &session->errors, asks[i].error_bytes);
        struct span lines = take_lines(&printed);
        add(&screen->text, lines);
        take_lines(&aside);
        if (console->ignores_prompts && is_prompt(printed, &asks[i], replay.last_prompt, guesses)) {
            leave_out(&replay, &(struct turn){lines, printed, aside, typed});
            finish_prompt(&output, &asks[i], printed, guesses);
        } else {
            add(&screen->text, printed);
        }
        if (!console->ignores_prompts && guesses->shows_asides)
            add(&screen->text, aside);
        if (console->echoes)
            add_echo(screen, typed);
    }
    add(&screen->text, output);
    if (console->ignores_prompts)
        add_errors_without_prompts(session, *guesses, &screen->errors);
    else
        add(&screen->errors, span_of(&session->errors));
    buffer_free(&replay.borrowed);
    return true;
}

bool console_until_end(const struct session *session, struct buffer *dialogue) {
    struct span input = span_of(&session->input), output = span_of(&session->output);
    size_t count;
    const struct ask *asks = asks_of(session, &count);
    for (size_t i = 0; i < count; i++) {
        add(dialogue, take_until(&output, &session->output, asks[i].output_bytes));
        if (!asks[i].line_bytes)
            return true;
        add(dialogue, take(&input, asks[i].line_bytes));
    }
    return false;
}

int console_cost_ms(const struct console *console, const struct buffer *input) {
    double cost_ms = BYTE_COST_MS * (double)console->answer.length;
    for (struct span rest = span_of(input); rest.length; take_line(&rest))
        cost_ms += LINE_COST_MS;
    return (int)MIN(cost_ms, MAX_COST_MS);
}

static bool are_equal(const struct buffer *a, const struct buffer *b) {
    return a->length == b->length && begins(span_of(a), span_of(b));
}

bool screens_are_equal(const struct screen *a, const struct screen *b) {
    return are_equal(&a->text, &b->text) && are_equal(&a->errors, &b->errors);
}

void screen_free(struct screen *screen) {
    buffer_free(&screen->text);
    buffer_free(&screen->errors);
    buffer_free(&screen->echoes);
    screen->hid_answer = false;
}

void session_free(struct session *session) {
    buffer_free(&session->input);
    buffer_free(&session->output);
    buffer_free(&session->errors);
    buffer_free(&session->asks);
}
