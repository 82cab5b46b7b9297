#include "report/html/html.h"

#include <ctype.h>
#include <limits.h>

#include "base/template.h"
#include "lang/diagnostic.h"
#include "lang/native/lexer.h"
#include "report/report.h"

enum {
    MAX_LINES = 2000, // beyond these, only marked lines and their neighbours are shown
    NEIGHBOURS = 2,
};

// The gravest remark on a line gives it its colour.
enum remark_kind {
    REMARK_COMMENT,
    REMARK_WARNING,
    REMARK_FAULT,
};

struct line_remark {
    int line;
    enum remark_kind kind;
    json_t *view; // markup, or for a comment {"text", "anchor"}
};

struct listing {
    struct line_remark *remarks;
    size_t remark_count;
    json_t *lines;
    struct buffer code; // of the line being written
    int number;         // of that line
};

static void add_remark(struct listing *listing, int line, enum remark_kind kind, json_t *view) {
    *PUSH(listing->remarks, listing->remark_count) =
        (struct line_remark){.line = line, .kind = kind, .view = view};
}

static void gather_advice(struct listing *listing, const json_t *report, const char *name) {
    json_auto_t *advice = advice_of(json_object_get(report, "explanation"));
    const json_t *item;
    size_t i;
    json_array_foreach(advice, i, item) {
        // A lone file is not named.
        bool is_here =
            equal(name, json_object_get(item, "file") ? member_string(item, "file")
                                                      : member_string(report, "submission"));
        if (is_here && json_object_get(item, "line"))
            add_remark(listing, (int)member_number(item, "line"),
                       equal(member_string(item, "role"), "warning") ? REMARK_WARNING
                                                                     : REMARK_FAULT,
                       sentence_to_html(member_string(item, "text")));
    }
}

static void gather_diagnostics(struct listing *listing, const json_t *report, const char *name) {
    AUTO_DIAGNOSTICS struct diagnostics log = {0};
    diagnostics_parse(&log, member_string(json_object_get(report, "compile"), "log"));
    for (size_t i = 0; i < log.count; i++) {
        const struct diagnostic *found = &log.items[i];
        if (!found->line || found->severity < DIAGNOSTIC_WARNING || !equal(found->file, name))
            continue;
        const char *said = found->printed + strlen(name);
        add_remark(listing, found->line,
                   found->severity == DIAGNOSTIC_WARNING ? REMARK_WARNING : REMARK_FAULT,
                   message_to_html(said + strspn(said, "0123456789: ")));
    }
}

// The line that follows a file's name in a deduction's message, or 0.
static int line_named(const char *after_name) {
    for (const char *const *link = WORDS(":", ", first at line "); *link; link++)
        if (starts_with(after_name, *link) && isdigit((unsigned char)after_name[strlen(*link)]))
            return (int)MIN(strtol(after_name + strlen(*link), NULL, 10), INT_MAX);
    return 0;
}

// The lines are read from the message, so none is marked that its reader may not be told of.
static void gather_deduction(struct listing *listing, const json_t *deduction, const char *name) {
    const char *message = member_string(deduction, "message");
    size_t first = listing->remark_count;
    for (const char *at = message; *name && (at = strstr(at, name)); at++) {
        int line = at == message || at[-1] == ' ' ? line_named(at + strlen(name)) : 0;
        for (size_t i = first; i < listing->remark_count; i++)
            line = listing->remarks[i].line == line ? 0 : line;
        if (!line)
            continue;
        AUTO_FREE char *text =
            xformat("This breaks the rule %s.", member_string(deduction, "rule"));
        add_remark(listing, line, REMARK_WARNING, message_to_html(text));
    }
}

static void gather_remarks(struct listing *listing, const json_t *report, const char *name) {
    gather_advice(listing, report, name);
    gather_diagnostics(listing, report, name);
    const json_t *item;
    size_t i;
    json_array_foreach(json_object_get(report, "deductions"), i, item) {
        gather_deduction(listing, item, name);
    }
    json_array_foreach(json_object_get(report, "changes"), i, item) {
        if (!json_object_get(item, "line") || !equal(member_string(item, "file"), name))
            continue;
        const char *comment = member_string(item, "comment");
        add_remark(listing, (int)member_number(item, "line"), REMARK_COMMENT,
                   json_pack("{ss so}", "text", *comment ? comment : member_string(item, "change"),
                             "anchor", change_anchor(member_string(report, "problem"), i)));
    }
}

static void end_line(struct listing *listing) {
    static const char *const classes[] = {
        [REMARK_COMMENT] = "commented", [REMARK_WARNING] = "warned", [REMARK_FAULT] = "faulty"};
    json_auto_t *remarks = json_array(), *comments = json_array();
    const struct line_remark *gravest = NULL;
    bool is_shown = listing->number <= MAX_LINES;
    for (size_t i = 0; i < listing->remark_count; i++) {
        const struct line_remark *remark = &listing->remarks[i];
        is_shown |= labs((long)remark->line - listing->number) <= NEIGHBOURS;
        if (remark->line != listing->number)
            continue;
        json_array_append(remark->kind == REMARK_COMMENT ? comments : remarks, remark->view);
        if (!gravest || remark->kind > gravest->kind)
            gravest = remark;
    }
    if (is_shown)
        json_array_append_new(listing->lines,
                              json_pack("{si ss ss* sO sO}", "number", listing->number, "code",
                                        buffer_string(&listing->code), "mark",
                                        gravest ? classes[gravest->kind] : NULL, "remarks", remarks,
                                        "comments", comments));
    buffer_truncate(&listing->code, 0);
    listing->number++;
}

static bool is_c_keyword(struct token token) {
    return token_is_one_of(
        token, WORDS("auto", "bool", "break", "case", "char", "class", "const", "continue",
                     "default", "define", "do", "double", "else", "enum", "extern", "false",
                     "float", "for", "goto", "if", "include", "inline", "int", "long", "namespace",
                     "private", "public", "return", "short", "signed", "sizeof", "static", "struct",
                     "switch", "true", "typedef", "union", "unsigned", "using", "void", "while"));
}

// A class in feedback.css, or NULL.
static const char *colour_of(struct token token) {
    if (token.kind == TOKEN_COMMENT)
        return "comment";
    if (token.kind == TOKEN_NUMBER || token.kind == TOKEN_LITERAL)
        return "literal";
    return is_c_keyword(token) ? "keyword" : NULL;
}

// A token may span lines, and each line's markup must stand alone.
static void add_token(struct listing *listing, struct token token) {
    const char *colour = colour_of(token), *end = token.start + token.length;
    for (const char *at = token.start; at < end;) {
        const char *newline = memchr(at, '\n', end - at), *stop = newline ? newline : end;
        AUTO_FREE char *piece = xstrndup(at, stop - at - (stop > at && stop[-1] == '\r'));
        if (colour)
            buffer_printf(&listing->code, "<span class=\"%s\">", colour);
        html_escape(piece, &listing->code);
        if (colour)
            buffer_add(&listing->code, "</span>");
        if (newline)
            end_line(listing);
        at = stop + 1;
    }
}

json_t *listing_to_json(const json_t *report, const char *name, const char *source) {
    struct listing listing = {.lines = json_array(), .number = 1};
    gather_remarks(&listing, report, name);
    struct lexer lexer = lexer_start(source, strlen(source));
    for (struct token token; (token = lex(&lexer)).kind != TOKEN_END;)
        add_token(&listing, token);
    if (listing.code.length)
        end_line(&listing);
    for (size_t i = 0; i < listing.remark_count; i++)
        json_decref(listing.remarks[i].view);
    free(listing.remarks);
    buffer_free(&listing.code);
    return json_pack("{ss so so*}", "name", name, "lines", listing.lines, "cut_after",
                     listing.number - 1 > MAX_LINES ? json_integer(MAX_LINES) : NULL);
}
