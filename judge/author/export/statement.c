#include "author/export/export.h"

#include <cmark-gfm-extension_api.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"

// In Ubuntu 22.04's version, the header that declares this includes one that is not installed.
void cmark_gfm_core_extensions_ensure_registered(void);

// pdfLaTeX lacks these characters, and a statement has no numbered sections or floating tables.
static const struct {
    const char *rendered, *wanted;
} amendments[] = {
    {"≤", "$\\le$"},
    {"≥", "$\\ge$"},
    {"≠", "$\\ne$"},
    {"×", "$\\times$"},
    {"−", "$-$"},
    {"→", "$\\to$"},
    {"\\subsection{", "\\section*{"},
    {"\\subsubsection{", "\\subsection*{"},
    {"\\begin{table}\n", ""},
    {"\\end{table}", ""},
};

// Frees the document.
static void add_latex(cmark_node *document, struct buffer *latex) {
    AUTO_FREE char *text = cmark_render_latex(document, CMARK_OPT_DEFAULT, 0);
    cmark_node_free(document);
    for (size_t i = 0; i < COUNT(amendments); i++) {
        AUTO_FREE char *before = text;
        text = replace_all(before, amendments[i].rendered, amendments[i].wanted);
    }
    buffer_add(latex, text);
}

static void add_title(const char *title, struct buffer *latex) {
    cmark_node *text = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(text, title);
    buffer_add(latex, "\\problemname{");
    add_latex(text, latex);
    buffer_truncate(latex, latex->length - ends_with(latex->data, "\n"));
    buffer_add(latex, "}\n\n");
}

// LaTeX would get nothing for what looks like HTML, as vector<int> does.
static void keep_html_as_text(cmark_node *document) {
    cmark_iter *walk = cmark_iter_new(document);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        bool is_block = cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK;
        if (!is_block && cmark_node_get_type(node) != CMARK_NODE_HTML_INLINE)
            continue;
        cmark_node *text = cmark_node_new(is_block ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_TEXT);
        cmark_node_set_literal(text, cmark_node_get_literal(node));
        cmark_node_replace(node, text);
        cmark_node_free(node);
    }
    cmark_iter_free(walk);
}

static void add_markdown(const struct buffer *markdown, struct buffer *latex) {
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, buffer_string(markdown), markdown->length);
    cmark_node *document = cmark_parser_finish(parser);
    // \problemname has the title already.
    for (cmark_node *block = cmark_node_first_child(document), *next; block; block = next) {
        next = cmark_node_next(block);
        if (cmark_node_get_heading_level(block) == 1)
            cmark_node_free(block);
    }
    keep_html_as_text(document);
    add_latex(document, latex);
    cmark_parser_free(parser);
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
    add_title(problem->title, &latex);
    add_markdown(&markdown, &latex);
    AUTO_FREE char *folder = path_join(package, "problem_statement");
    return make_folders(folder, error) && write_in(folder, "problem.en.tex", latex.data, error);
}
