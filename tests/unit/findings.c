// Macros let any tokens compile, so the search for mistakes must cope with any tokens.
#include "explain/findings/findings.h"
#include "check.h"

static const char *const pieces[] = {
    "int ",  "char ",  "double ", "struct ", "static ", "a",          "b",       "a ",
    "*",     "&",      "=",       "==",      "<",       "/",          ",",       ";",
    ";",     "&&",     "if",      "for",     "while",   "do ",        "return ", "case ",
    "scanf", "printf", "malloc",  "sizeof",  "abs",     "\"%d\"",     "\"%c%\"", "\"%I64\"",
    "\"a\"", "0",      "1.5",     "\n",      "\n#x\n",  "char a[2];", "int *b;", "scanf(\"%d\",",
    "\\"};

static const char *const warnings[] = {
    "format '%d' expects argument of type 'int *', but argument 2 has type 'int' [-Wformat=]",
    "format '%d' expects argument of type 'int', but argument 2 has type 'double' [-Wformat=]",
    "format '%d' expects argument of type 'int', but argument 0 has type 'int *' [-Wformat=]",
    "format '' expects a matching 'int' argument [-Wformat=]",
    "but the argument has type [-Wformat]",
    "comparisons like 'X<=Y<=Z' do not have their mathematical meaning",
    "comparison with string literal",
    "statement with no effect",
    "control reaches end of non-void function",
    "this statement may fall through",
    "using integer absolute value function",
    "[-Wreturn-local-addr]",
    "[-Wsizeof-pointer-div]",
};

static void add_code(struct random *random, int depth, struct buffer *text) {
    for (int64_t left = random_below(random, 12); left; left--) {
        if (!depth || random_below(random, 4)) {
            buffer_add(text, pieces[random_below(random, COUNT(pieces))]);
            continue;
        }
        const char *brackets = WORDS("()", "()", "[]", "{}")[random_below(random, 4)];
        buffer_add_bytes(text, brackets, 1);
        add_code(random, depth - 1, text);
        buffer_add(text, brackets + 1);
    }
}

static bool is_sound(const struct finding *finding, const struct buffer *text) {
    REQUIRE(finding->line >= 1 && *finding->message);
    for (size_t i = 0; i < finding->repair.count; i++) {
        const struct splice *splice = &finding->repair.items[i];
        REQUIRE(splice->offset + splice->removed <= text->length);
        REQUIRE(!strchr(splice->text, '\n'));
        REQUIRE(!memchr(text->data + splice->offset, '\n', splice->removed));
    }
    return true;
}

static bool repairs_keep_the_lines(struct random *random) {
    AUTO_BUFFER struct buffer text = {0}, log = {0};
    add_code(random, 1, &text);
    buffer_add(&text, " f(char *a) {");
    add_code(random, 3, &text);
    buffer_add(&text, "}");
    for (int line = 1; line <= 3; line++)
        buffer_printf(&log, "a.c:%d:1: warning: %s\n", line,
                      warnings[random_below(random, COUNT(warnings))]);
    AUTO_SOURCE struct source source = source_from_bytes("a.c", text.data, text.length);
    AUTO_STRINGS struct strings built = {0};
    strings_add(&built, source.name);
    AUTO(code_free) struct code code = code_read(&source, &built, NULL);
    AUTO_DIAGNOSTICS struct diagnostics diagnostics = {0};
    diagnostics_parse(&diagnostics, log.data);
    const struct warnings read = warnings_place(&code, &diagnostics);
    AUTO_FINDINGS struct findings findings = {0};
    find_patterns(&code, &findings);
    find_in_warnings(&code, &read, &findings);
    free(read.items);
    for (size_t i = 0; i < findings.count; i++)
        REQUIRE(is_sound(&findings.items[i], &source.text));
    findings_rank(&findings);
    REQUIRE(!findings_cause(&findings));
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"a repair stays in its file and keeps every line, and text alone proves no cause",
         repairs_keep_the_lines, 10000},
    };
    return check_all(properties, COUNT(properties));
}
