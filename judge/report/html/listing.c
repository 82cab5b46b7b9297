#include "report/html/html.h"

#include "base/template.h"
#include "lang/diagnostic.h"
#include "lang/native/lexer.h"
#include "report/report.h"

enum {
    MAX_LINES = 2000 // beyond these, only marked lines are shown
};

struct line_remark {
    int line;
    bool is_warning;
    char *message;
};

struct listing {
    struct line_remark *remarks;
    size_t remark_count;
    json_t *lines;
    struct buffer code; // of the line being written
    int number;         // of that line
};

static void gather_remarks(struct listing *listing, const json_t *report, const char *name) {
    json_auto_t *advice = advice_of(json_object_get(report, "explanation"));
    const json_t *item;
    size_t i;
    json_array_foreach(advice, i, item) {
        // A lone file is not named.
        bool is_here =
            equal(name, json_object_get(item, "file") ? member_string(item, "file")
                                                      : member_string(report, "submission"));
        if (is_here && json_object_get(item, "line"))
            *PUSH(listing->remarks, listing->remark_count) =
                (struct line_remark){.line = (int)member_number(item, "line"),
                                     .is_warning = equal(member_string(item, "role"), "warning"),
                                     .message = xstrdup(member_string(item, "text"))};
    }
    AUTO_DIAGNOSTICS struct diagnostics log = {0};
    diagnostics_parse(&log, member_string(json_object_get(report, "compile"), "log"));
    for (i = 0; i < log.count; i++) {
        const struct diagnostic *found = &log.items[i];
        if (!found->line || found->severity < DIAGNOSTIC_WARNING || !equal(found->file, name))
            continue;
        const char *said = found->printed + strlen(name);
        *PUSH(listing->remarks, listing->remark_count) =
            (struct line_remark){.line = found->line,
                                 .is_warning = found->severity == DIAGNOSTIC_WARNING,
                                 .message = xstrdup(said + strspn(said, "0123456789: "))};
    }
}

static void end_line(struct listing *listing) {
    json_auto_t *remarks = json_array();
    const char *mark = NULL;
    for (size_t i = 0; i < listing->remark_count; i++) {
        const struct line_remark *remark = &listing->remarks[i];
        if (remark->line != listing->number)
            continue;
        json_array_append_new(remarks, string_to_json(remark->message));
        if (!mark || !remark->is_warning)
            mark = remark->is_warning ? "warned" : "faulty";
    }
    if (mark || listing->number <= MAX_LINES)
        json_array_append_new(listing->lines, json_pack("{si ss ss* sO}", "number", listing->number,
                                                        "code", buffer_string(&listing->code),
                                                        "mark", mark, "remarks", remarks));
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
        free(listing.remarks[i].message);
    free(listing.remarks);
    buffer_free(&listing.code);
    return json_pack("{ss so so*}", "name", name, "lines", listing.lines, "cut_after",
                     listing.number - 1 > MAX_LINES ? json_integer(MAX_LINES) : NULL);
}
