#include "author/export/export.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/files.h"

enum block {
    BLOCK_TEXT,
    BLOCK_LIST,
    BLOCK_TABLE,
    BLOCK_CODE,
};

struct latex_writer {
    struct buffer *out;
    enum block block;
    bool in_code, in_bold;
};

static const struct {
    const char *plain, *latex;
} spellings[] = {
    {"\\", "\\textbackslash{}"},
    {"{", "\\{"},
    {"}", "\\}"},
    {"$", "\\$"},
    {"&", "\\&"},
    {"#", "\\#"},
    {"%", "\\%"},
    {"_", "\\_"},
    {"^", "\\^{}"},
    {"~", "\\~{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"≤", "$\\le$"},
    {"≥", "$\\ge$"},
    {"≠", "$\\ne$"},
    {"×", "$\\times$"},
    {"−", "$-$"},
    {"→", "$\\to$"},
    {"…", "\\dots{}"},
};

// Returns how many bytes it took.
static size_t add_character(struct buffer *out, const char *at) {
    for (size_t i = 0; i < COUNT(spellings); i++)
        if (starts_with(at, spellings[i].plain)) {
            buffer_add(out, spellings[i].latex);
            return strlen(spellings[i].plain);
        }
    buffer_add_bytes(out, at, 1);
    return 1;
}

static void toggle(struct buffer *out, bool *is_open, const char *command) {
    buffer_add(out, *is_open ? "}" : command);
    *is_open = !*is_open;
}

static void add_text(struct latex_writer *writer, const char *text) {
    while (*text) {
        if (*text == '`') {
            toggle(writer->out, &writer->in_code, "\\texttt{");
            text++;
        } else if (!writer->in_code && starts_with(text, "**")) {
            toggle(writer->out, &writer->in_bold, "\\textbf{");
            text += 2;
        } else {
            text += add_character(writer->out, text);
        }
    }
}

static void close_styles(struct latex_writer *writer) {
    if (writer->in_code)
        toggle(writer->out, &writer->in_code, "");
    if (writer->in_bold)
        toggle(writer->out, &writer->in_bold, "");
}

static void enter(struct latex_writer *writer, enum block block) {
    static const char *const environments[] = {
        [BLOCK_LIST] = "itemize", [BLOCK_TABLE] = "tabular", [BLOCK_CODE] = "verbatim"};
    close_styles(writer);
    if (block == writer->block)
        return;
    if (writer->block)
        buffer_printf(writer->out, "\\end{%s}\n", environments[writer->block]);
    if (block)
        buffer_printf(writer->out, "\\begin{%s}%s", environments[block],
                      block == BLOCK_TABLE ? "" : "\n");
    writer->block = block;
}

static void add_command(struct latex_writer *writer, const char *command, const char *text) {
    buffer_printf(writer->out, "\\%s{", command);
    add_text(writer, text);
    close_styles(writer);
    buffer_add(writer->out, "}\n");
}

static void add_row(struct latex_writer *writer, const char *line) {
    AUTO_STRINGS struct strings cells = {0};
    strings_split(&cells, line, "|");
    bool is_first = writer->block != BLOCK_TABLE;
    enter(writer, BLOCK_TABLE);
    if (is_first)
        buffer_printf(writer->out, "{*{%zu}{l}}\n", MAX(cells.count, 1));
    if (!line[strspn(line, "|-: ")]) {
        buffer_add(writer->out, "\\hline\n");
        return;
    }
    for (size_t i = 0; i < cells.count; i++) {
        add_text(writer, cells.items[i]);
        close_styles(writer);
        buffer_add(writer->out, i + 1 < cells.count ? "&" : "\\\\\n");
    }
}

static void add_line(struct latex_writer *writer, const char *line) {
    if (starts_with(line, "```")) {
        enter(writer, writer->block == BLOCK_CODE ? BLOCK_TEXT : BLOCK_CODE);
    } else if (writer->block == BLOCK_CODE) {
        buffer_printf(writer->out, "%s\n", line);
    } else if (starts_with(line, "# ") || !*line) {
        // \problemname has the title already.
        enter(writer, BLOCK_TEXT);
        buffer_add(writer->out, "\n");
    } else if (starts_with(line, "##")) {
        enter(writer, BLOCK_TEXT);
        add_command(writer, "section*", line + strspn(line, "# "));
    } else if (*line == '|') {
        add_row(writer, line);
    } else {
        bool is_item = starts_with(line, "- ") || starts_with(line, "* ");
        if (is_item || writer->block == BLOCK_TABLE)
            enter(writer, is_item ? BLOCK_LIST : BLOCK_TEXT);
        buffer_add(writer->out, is_item ? "\\item{}" : "");
        add_text(writer, line + is_item);
        buffer_add(writer->out, "\n");
    }
}

bool export_statement(const struct problem *problem, const char *package, struct strings *notes,
                      struct error *error) {
    AUTO_FREE char *path = path_join(problem->folder, "statement.md");
    AUTO_BUFFER struct buffer bytes = {0}, markdown = {0}, latex = {0};
    if (access(path, F_OK) != 0)
        strings_add(notes, "The problem has no statement.md, so the statement is only a title.");
    else if (!read_file(path, SOURCE_LIMIT, &bytes, error))
        return false;
    else if (problem->interface.function)
        strings_add(notes, "Remove from the statement what it says of handing in a function.");
    decode_text(buffer_string(&bytes), bytes.length, &markdown);
    struct latex_writer writer = {.out = &latex};
    add_command(&writer, "problemname", problem->title);
    AUTO_FREE char *text = replace_all(buffer_string(&markdown), "\r", "");
    for (char *rest = text; rest;)
        add_line(&writer, strsep(&rest, "\n"));
    enter(&writer, BLOCK_TEXT);
    AUTO_FREE char *folder = path_join(package, "problem_statement");
    return make_folders(folder, error) && write_in(folder, "problem.en.tex", latex.data, error);
}
