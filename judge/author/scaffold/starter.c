// A template is a list of named pieces, with $WORDS to fill in. A parameter's piece follows from
// its rank and its kind of item, so no type is named here.
#include "author/scaffold/starter.h"

#include <inttypes.h>

#include "base/embed.h"
#include "base/utf8.h"

EMBED(starter_c, "judge/author/scaffold/templates/starter.c");
EMBED(starter_cpp, "judge/author/scaffold/templates/starter.cpp");

static const char *const templates[LANGUAGE_COUNT] = {starter_c, starter_cpp};

static char *piece(enum language_id language, const char *name) {
    AUTO_FREE char *heading = xformat("//: %s\n", name);
    const char *start = strstr(templates[language], heading) + strlen(heading);
    const char *end = strstr(start, "//: ");
    return end ? xstrndup(start, end - start) : xstrdup(start);
}

static void fill(char **text, const char *word, const char *value) {
    char *filled = replace_all(*text, word, value);
    free(*text);
    *text = filled;
}

static void fill_type(char **text, const struct type *type) {
    fill(text, "$TYPE", type->result_name);
    fill(text, "$FORMAT", type->widest.high > INT32_MAX ? "%lld" : "%d");
    fill(text, "$ZERO", type->item == ITEM_TRUTH ? "false" : "0");
}

// The starter's own variables give way to the parameters.
static void fill_variable(char **text, const char *word, const char *wanted,
                          const struct signature *signature) {
    for (size_t i = 0; i < signature->count; i++)
        if (equal(signature->params[i].name, wanted)) {
            AUTO_FREE char *other = xformat("%s_", wanted);
            fill_variable(text, word, other, signature);
            return;
        }
    fill(text, word, wanted);
}

static void add_piece(struct buffer *out, enum language_id language, const char *name,
                      const struct param *param) {
    AUTO_FREE char *text = piece(language, name);
    AUTO_FREE char *longest = xformat("%" PRId64, param->bounds.cols.high);
    if (param->type->rank == RANK_SCALAR)
        fill_type(&text, param->type);
    fill(&text, "$LONGEST", longest);
    fill(&text, "$NAME", param->name);
    buffer_add(out, text);
}

static void add_reading(struct buffer *out, enum language_id language,
                        const struct signature *signature) {
    static const char *const by_rank[] = {"number", "list", "grid"};
    static const char *const by_item[] = {NULL, "truth", "letters"};
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        const struct type *type = param->type;
        add_piece(out, language, by_item[type->item] ? by_item[type->item] : by_rank[type->rank],
                  param);
        // A string is a whole line, which may be empty or start with a space.
        if (type->item == ITEM_LETTER || i + 1 == signature->count ||
            param[1].type->item != ITEM_LETTER)
            continue;
        add_piece(out, language, "end of line", param);
        if (param->bounds.cols.low == 0)
            add_piece(out, language, "end of empty list", param);
    }
}

static void add_range(struct buffer *out, const char *before, struct range range,
                      const char *after) {
    buffer_printf(out, "%s%" PRId64 " to %" PRId64 "%s", before, range.low, range.high, after);
}

static void add_heading(struct buffer *out, const struct problem *problem) {
    AUTO_FREE char *title = utf8_printable(problem->title, false);
    buffer_printf(out, "// %s\n//\n", title);
    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct param *param = &problem->signature.params[i];
        buffer_printf(out, "// %s: ", param->name);
        if (param->type->rank == RANK_GRID) {
            add_range(out, "", param->bounds.rows, " rows, ");
            add_range(out, "", param->bounds.cols, " columns, ");
        } else if (param->type->rank == RANK_LIST) {
            add_range(out, "length ", param->bounds.cols, ", ");
        }
        if (param->type->item == ITEM_LETTER)
            buffer_printf(out, "characters from \"%s\"\n", param->alphabet);
        else if (param->type->item == ITEM_TRUTH)
            buffer_add(out, "true or false\n");
        else
            add_range(out, param->type->rank == RANK_SCALAR ? "" : "values ", param->bounds.values,
                      "\n");
    }
    buffer_add(out, "\n");
}

void starter_write(const struct problem *problem, enum language_id language, enum form form,
                   struct buffer *out) {
    if (!problem_is_declared(problem)) {
        buffer_add(out, language == LANGUAGE_C ? "#include <stdio.h>\n"
                                               : "#include <iostream>\nusing namespace std;\n");
        buffer_add(out, "\nint main(void) {\n    /* Your code goes here. */\n    return 0;\n}\n");
        return;
    }
    const struct signature *signature = &problem->signature;
    AUTO_FREE char *body = piece(language, form_name(form));
    AUTO_FREE char *printing =
        piece(language, signature->result->item == ITEM_TRUTH ? "print truth" : "print number");
    AUTO_BUFFER struct buffer reading = {0};
    add_reading(&reading, language, signature);
    fill(&body, "$SIGNATURE", problem->interface.signatures[language]);
    fill(&body, "$PRINT\n", printing);
    fill(&body, "$READ", buffer_string(&reading));
    fill_type(&body, signature->result);
    fill_variable(&body, "$ANSWER", "answer", signature);
    fill_variable(&body, "$ROW", "i", signature);
    fill_variable(&body, "$COL", "j", signature);
    add_heading(out, problem);
    buffer_add(out, body);
}
