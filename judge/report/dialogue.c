#include "report/report.h"

#include "base/utf8.h"

enum {
    FIRST_LINES = 10,
    LAST_LINES = 20,
    MAX_LINE_BYTES = 200,
};

static void add_line(struct buffer *text, const char *line) {
    size_t length = strlen(line + 1);
    AUTO_FREE char *said = utf8_repair(line + 1, MIN(length, MAX_LINE_BYTES));
    buffer_printf(text, "%c %s%s\n", *line, said, length > MAX_LINE_BYTES ? "…" : "");
}

static char *abridge(const struct interaction *interaction) {
    AUTO_BUFFER struct buffer transcript = {0};
    blob_read(interaction->transcript, &transcript);
    AUTO_FREE char *repaired = utf8_repair(buffer_string(&transcript), transcript.length);
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, repaired, "\n");
    // The end of a transcript that was cut is not the end of the dialogue.
    size_t last_lines = interaction->transcript_is_cut ? 0 : LAST_LINES;
    struct buffer text = {0};
    for (size_t i = 0; i < lines.count; i++) {
        if (i < FIRST_LINES || i + last_lines >= lines.count)
            add_line(&text, lines.items[i]);
        else if (i == FIRST_LINES && last_lines)
            buffer_printf(&text, "[lines left out: %zu]\n", lines.count - FIRST_LINES - last_lines);
    }
    if (interaction->transcript_is_cut)
        buffer_add(&text, "[the rest is too long to show]\n");
    if (!lines.count)
        buffer_add(&text, "[neither side said anything]\n");
    return buffer_take(&text);
}

bool put_dialogue(json_t *explanation, const struct run *run) {
    if (!run->interaction)
        return false;
    AUTO_FREE char *dialogue = abridge(run->interaction);
    put(explanation, "dialogue", string_to_json(dialogue));
    if (!run->interaction->deadlocked)
        return true;
    put(explanation, "mistake", json_string("waits for input while the judge waits for output"));
    put(explanation, "hint",
        json_string("The program waited for the judge, while the judge waited for the program. "
                    "What you print is held back until you flush it: call fflush(stdout) in C, "
                    "write std::endl in C++, or use print(..., flush=True) in Python. End each "
                    "line with a newline, and read only when a reply is due. White space at the "
                    "end of a scanf format, as in \"%d\\n\", waits for more input."));
    return true;
}

void render_dialogue(const struct terminal *terminal, const json_t *explanation) {
    const char *dialogue = member_string(explanation, "dialogue");
    if (!*dialogue)
        return;
    terminal_newline(terminal);
    terminal_paragraph(terminal, "The dialogue", "(> is your program, < is the judge):");
    terminal_quote(terminal, dialogue, FIRST_LINES + LAST_LINES + 1);
}
