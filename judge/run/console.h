// A run as on a terminal: what is judged of its streams, given when it asked for each line.
//
// The sandbox gives the input a line at a time, and notes how much had been printed at each ask.
// The runtime leaves no output in a buffer. So the result follows from the order of the program's
// own calls, and never from their timing.
#pragma once

#include "base/blob.h"
#include "sandbox/sandbox.h"

// {0} is no terminal.
struct console {
    bool ignores_prompts; // what stands on an unfinished line at an ask is left out
    bool echoes;          // each line of input appears in the output
    struct blob answer;   // the expected output, or empty
    // The answer is compared line by line, so it may be a whole dialogue. The prompts that it has
    // before the echoed lines then stand in for those that are left out.
    bool borrows_prompts;
    bool expects_more; // the case's result may lie in a status, an error message or a file
};

// What a program did, as bytes in memory.
struct session {
    struct buffer input, output, errors;
    struct buffer asks; // each is a `struct ask`
};
#define AUTO_SESSION AUTO(session_free)

// Where a line of input stands in the text of a screen, without the white space at its end.
struct echo {
    size_t start, end;
};

// Starts as {0}.
struct screen {
    struct buffer text;
    struct buffer errors; // standard error, without its prompts where those are ignored
    struct buffer echoes; // a `struct echo` for each typed line that is not blank
    bool hid_answer;      // something that was left out as a prompt is in the answer at that place
};

// Some things cannot be told from the run alone, so any view may be the right one. What is
// unfinished at the end of the input may be a prompt or the last of the answer, and a newline after
// such a prompt may end it or be a blank line. What is unfinished on standard error may be a prompt
// that a copied dialogue shows. And what is unfinished when one thread asks may be its prompt, or a
// line that another is printing.
enum view {
    VIEW_LIKELY,
    VIEW_PROMPTS,
    VIEW_PROMPT_LINE,
    VIEW_BY_PLACE,
    VIEW_OUTPUT,
    VIEW_THREADS_REPEAT,
    VIEW_THREADS_BY_LOOK,
    VIEW_THREADS_PRINT,
    VIEW_COUNT,
};
// For a set of views.
#define VIEW_BIT(view) (1U << (view))
#define ALL_VIEWS (VIEW_BIT(VIEW_COUNT) - 1)

static inline bool has_console(const struct console *console) {
    return console->ignores_prompts || console->echoes;
}

// False, with errno, if the answer cannot be read.
bool console_output(const struct console *console, const struct session *session, enum view view,
                    struct screen *screen);
// Whether it asked for more input than there was. `dialogue` then has what a terminal showed by
// then.
bool console_until_end(const struct session *session, struct buffer *dialogue);
// The most time that a terminal may cost a right program on a case.
int console_cost_ms(const struct console *console, const struct buffer *input);
bool screens_are_equal(const struct screen *a, const struct screen *b);
void screen_free(struct screen *screen);
void session_free(struct session *session);
