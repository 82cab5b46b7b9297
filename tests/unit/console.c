// What is judged of a run on a terminal, against dialogues that are built along with their views.
#include "run/console.h"
#include "check.h"

static void ask_for(struct session *session, const char *line) {
    const struct ask ask = {.output_bytes = (int64_t)session->output.length,
                            .line_bytes = (int64_t)strlen(line)};
    buffer_add_bytes(&session->asks, &ask, sizeof ask);
    buffer_add(&session->input, line);
}

static bool shows(struct console console, const struct session *session,
                  const struct buffer *wanted) {
    AUTO(screen_free) struct screen screen = {0};
    return console_output(&console, session, VIEW_LIKELY, &screen) &&
           equal(buffer_string(&screen.text), buffer_string(wanted));
}

static bool each_key_gives_its_view(struct random *random) {
    const char *const lines[] = {"", "\n", "3\n", "Sum 3\n", "a\n\nb\n"},
                      *const prompts[] = {"", "n: ", "Next 3 "}, *const inputs[] = {"3\n", "a b\n"};
    AUTO_SESSION struct session session = {0};
    AUTO_BUFFER struct buffer bare = {0}, echoed = {0}, teachers = {0};
    for (int64_t left = random_below(random, 8); left; left--) {
        const char *printed = lines[random_below(random, COUNT(lines))];
        const char *prompt = prompts[random_below(random, COUNT(prompts))];
        const char *typed = inputs[random_below(random, COUNT(inputs))];
        buffer_printf(&session.output, "%s%s", printed, prompt);
        ask_for(&session, typed);
        buffer_add(&bare, printed);
        buffer_printf(&echoed, "%s%s%s", printed, prompt, typed);
        buffer_printf(&teachers, "%s%s%s", printed, prompts[random_below(random, COUNT(prompts))],
                      typed);
    }
    // An answer that ended with typed text could as well end with a result.
    struct buffer *const texts[] = {&session.output, &bare, &echoed, &teachers};
    for (size_t i = 0; i < COUNT(texts); i++)
        buffer_add(texts[i], "Bye\n");
    REQUIRE(shows((struct console){.ignores_prompts = true}, &session, &bare));
    REQUIRE(shows((struct console){.echoes = true}, &session, &echoed));
    const struct console both = {.ignores_prompts = true,
                                 .echoes = true,
                                 .answer = blob_of_buffer(&teachers),
                                 .borrows_prompts = true};
    REQUIRE(shows(both, &session, &teachers));
    return true;
}

// A thread may ask at any byte of what another prints, on either stream.
static bool some_view_has_what_threads_print(struct random *random) {
    const char *const pieces[] = {"\n", "12", ":", " ", "n? "};
    AUTO_SESSION struct session session = {.output = jumble(random, pieces, COUNT(pieces))};
    session.errors = jumble(random, pieces, COUNT(pieces));
    struct ask ask = {.is_among_threads = true};
    for (int64_t left = random_below(random, 8); left; left--) {
        ask.output_bytes += random_below(random, 6);
        ask.error_bytes += random_below(random, 6);
        ask.line_bytes = left > 2;
        buffer_add_bytes(&session.asks, &ask, sizeof ask);
        buffer_add(&session.input, "\n");
    }
    const struct screen printed = {.text = session.output, .errors = session.errors};
    AUTO(screen_free) struct screen screen = {0};
    const struct console console = {.ignores_prompts = true};
    REQUIRE(console_output(&console, &session, VIEW_THREADS_PRINT, &screen));
    REQUIRE(screens_are_equal(&screen, &printed));
    return true;
}

// A program may seek in its output or shorten it, so the noted sizes may be any.
static bool no_whole_line_is_lost(struct random *random) {
    const char *const pieces[] = {"\n", "3", " ", "n: ", "\r\n"};
    AUTO_SESSION struct session session = {.output = jumble(random, pieces, COUNT(pieces))};
    AUTO_BUFFER struct buffer answer = jumble(random, pieces, COUNT(pieces));
    int last_prompts = 0; // Each may take its newline with it.
    session.input = jumble(random, pieces, COUNT(pieces));
    for (int64_t left = random_below(random, 8); left; left--) {
        const struct ask ask = {.output_bytes = random_below(random, 80),
                                .error_bytes = random_below(random, 3),
                                .line_bytes = random_below(random, 4),
                                .is_among_threads = random_below(random, 2)};
        buffer_add_bytes(&session.asks, &ask, sizeof ask);
        last_prompts += !ask.line_bytes;
    }
    const struct console console = {.ignores_prompts = true,
                                    .echoes = random_below(random, 2),
                                    .answer = blob_of_buffer(&answer),
                                    .borrows_prompts = true};
    AUTO(screen_free) struct screen screen = {0};
    enum view view = (enum view)random_below(random, VIEW_COUNT);
    REQUIRE(console_output(&console, &session, view, &screen));
    const struct buffer text = screen.text;
    int lost = 0;
    for (size_t i = 0; i < session.output.length; i++)
        lost += session.output.data[i] == '\n';
    for (size_t i = 0; i < text.length; i++)
        lost -= text.data[i] == '\n';
    REQUIRE(lost <= (view == VIEW_PROMPT_LINE ? last_prompts : 0) && (console.echoes || lost >= 0));
    return true;
}

int main(void) {
    const struct property properties[] = {
        {"each key, and both, give their view of a dialogue", each_key_gives_its_view, 5000},
        {"one view has all that threads print", some_view_has_what_threads_print, 5000},
        {"no whole line is lost, whatever sizes were noted", no_whole_line_is_lost, 5000},
    };
    return check_all(properties, COUNT(properties));
}
