#include "author/export/export.h"

#include <cmark-gfm-extension_api.h>
#include <nettle/base64.h>
#include <unistd.h>

#include "base/files.h"
#include "base/template.h"
#include "base/utf8.h"

#define MAX_PICTURE_BYTES MIB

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

// A comment is the author's own note, and one that is never closed runs to the end.
static char *without_comments(const char *html) {
    struct buffer kept = {0};
    for (const char *start; (start = strstr(html, "<!--"));) {
        buffer_add_bytes(&kept, html, start - html);
        const char *end = strstr(start + strlen("<!"), "-->");
        html = end ? end + strlen("-->") : "";
    }
    buffer_add(&kept, html);
    return buffer_take(&kept);
}

// A reader would get nothing for what looks like HTML, as vector<int> does.
static void keep_html_as_text(cmark_node *document) {
    cmark_iter *walk = cmark_iter_new(document);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        bool is_block = cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK;
        if (!is_block && cmark_node_get_type(node) != CMARK_NODE_HTML_INLINE)
            continue;
        AUTO_FREE char *literal = without_comments(cmark_node_get_literal(node));
        if (!literal[strspn(literal, " \t\n")]) {
            cmark_node_free(node);
            continue;
        }
        cmark_node *text = cmark_node_new(is_block ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_TEXT);
        cmark_node_set_literal(text, literal);
        cmark_node_replace(node, text);
        cmark_node_free(node);
    }
    cmark_iter_free(walk);
}

static cmark_node *parse_markdown(const struct buffer *markdown) {
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, buffer_string(markdown), markdown->length);
    cmark_node *document = cmark_parser_finish(parser);
    // The title is shown apart.
    for (cmark_node *block = cmark_node_first_child(document), *next; block; block = next) {
        next = cmark_node_next(block);
        if (cmark_node_get_heading_level(block) == 1)
            cmark_node_free(block);
    }
    keep_html_as_text(document);
    cmark_parser_free(parser);
    return document;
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
    add_latex(parse_markdown(&markdown), &latex);
    AUTO_FREE char *folder = path_join(package, "problem_statement");
    return make_folders(folder, error) && write_in(folder, "problem.en.tex", latex.data, error);
}

// A package's loader leaves the statement's folder unchecked, since judging never reads it.
static bool leads_outside(const struct problem *problem, const char *path) {
    if (!problem->kind->is_untrusted)
        return false;
    AUTO_FREE char *root = realpath(problem->folder, NULL);
    AUTO_FREE char *target = realpath(path, NULL);
    return !root || !target || !lies_in(target, root);
}

// NULL unless it is a picture that lies beside the statement, or below it.
static char *picture_as_url(const struct problem *problem, const char *folder, const char *name) {
    static const char *const types[][2] = {
        {".png", "png"}, {".jpg", "jpeg"}, {".jpeg", "jpeg"}, {".gif", "gif"}, {".webp", "webp"}};
    size_t type = 0;
    while (type < COUNT(types) && !ends_with(name, types[type][0]))
        type++;
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_BUFFER struct buffer bytes = {0}, url = {0};
    struct error unused;
    if (type == COUNT(types) || *name == '/' || strstr(name, "..") ||
        leads_outside(problem, path) || !read_file(path, MAX_PICTURE_BYTES, &bytes, &unused))
        return NULL;
    buffer_printf(&url, "data:image/%s;base64,", types[type][1]);
    base64_encode_raw(buffer_extend(&url, BASE64_ENCODE_RAW_LENGTH(bytes.length)), bytes.length,
                      (const uint8_t *)bytes.data);
    return buffer_take(&url);
}

// A page fetches nothing, so a picture is either put into it or left as its description.
static void embed_pictures(const struct problem *problem, cmark_node *document,
                           const char *folder) {
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (event != CMARK_EVENT_EXIT || cmark_node_get_type(node) != CMARK_NODE_IMAGE)
            continue;
        AUTO_FREE char *url = picture_as_url(problem, folder, cmark_node_get_url(node));
        if (url) {
            cmark_node_set_url(node, url);
            continue;
        }
        while (cmark_node_first_child(node) &&
               cmark_node_insert_before(node, cmark_node_first_child(node))) {
        }
        cmark_node_free(node);
    }
    cmark_iter_free(walk);
}

static char *find_statement(const struct problem *problem) {
    for (const char *const *name = WORDS(
             "statement.md", "statement.en.md", "statement/problem.en.md", "statement/problem.md",
             "problem_statement/problem.en.md", "problem_statement/problem.md", "statement.txt",
             "statement/problem.en.tex", "statement/problem.tex",
             "problem_statement/problem.en.tex", "problem_statement/problem.tex");
         *name; name++) {
        char *path = path_join(problem->folder, *name);
        if (access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

// A comment of LaTeX is not for students.
static void add_plain_text(const char *text, bool is_latex, struct buffer *html) {
    AUTO_BUFFER struct buffer shown = {0};
    for (const char *at = text; *at;) {
        size_t length = is_latex && *at == '\\' && at[1] ? 2 : 1;
        if (is_latex && *at == '%')
            length = strcspn(at, "\n");
        else
            buffer_add_bytes(&shown, at, length);
        at += length;
    }
    buffer_add(html, "<pre>");
    html_escape(buffer_string(&shown), html);
    buffer_add(html, "</pre>\n");
}

bool statement_to_html(const struct problem *problem, struct buffer *html, struct error *error) {
    AUTO_FREE char *path = find_statement(problem);
    AUTO_BUFFER struct buffer bytes = {0}, text = {0};
    if (!path)
        return true;
    if (leads_outside(problem, path))
        return fail(
            error, ERROR_INPUT,
            "%s is reached by a link that leads outside the package; put a copy in its place",
            path);
    if (!read_file(path, SOURCE_LIMIT, &bytes, error))
        return false;
    decode_text(buffer_string(&bytes), bytes.length, &text);
    if (!ends_with(path, ".md")) {
        add_plain_text(buffer_string(&text), ends_with(path, ".tex"), html);
        return true;
    }
    cmark_node *document = parse_markdown(&text);
    AUTO_FREE char *folder = path_parent(path);
    embed_pictures(problem, document, folder);
    AUTO_FREE char *markup = cmark_render_html(document, CMARK_OPT_DEFAULT, NULL);
    cmark_node_free(document);
    buffer_add(html, markup);
    return true;
}
