// A compiler's message comes back in the parts that it was made of.
#include "check.h"
#include "lang/diagnostic.h"

#define ANY(random, choices) ((choices)[random_below(random, COUNT(choices))])

static bool parts_come_back(struct random *random) {
    static const char *const files[] = {"a.c", "lab 2/list.h", "sent 12:30.c", "7"};
    static const char *const texts[] = {"expected ';'", "x: error: y", "a: note: b",
                                        "in t[-1] too"};
    static const char *const options[] = {"", "-Wformat=", "-Werror,-Wunused"};
    static const struct label {
        const char *spelling;
        enum diagnostic_severity severity;
    } labels[] = {{"note", DIAGNOSTIC_NOTE},
                  {"warning", DIAGNOSTIC_WARNING},
                  {"error", DIAGNOSTIC_ERROR},
                  {"fatal error", DIAGNOSTIC_FATAL}};
    const char *file = ANY(random, files), *text = ANY(random, texts);
    const char *option = ANY(random, options);
    const struct label *label = &ANY(random, labels);
    int line = (int)random_below(random, 20), column = line ? (int)random_below(random, 3) : 0;
    AUTO_BUFFER struct buffer log = {0};
    buffer_add(&log, file);
    if (line)
        buffer_printf(&log, ":%d", line);
    if (column)
        buffer_printf(&log, ":%d", column);
    buffer_printf(&log, ": %s: %s", label->spelling, text);
    if (*option)
        buffer_printf(&log, " [%s]", option);
    buffer_add(&log, "\n    3 | puts(\"a.c:1: error: undefined reference to `f'\");\n");
    AUTO_DIAGNOSTICS struct diagnostics parsed = {0};
    diagnostics_parse(&parsed, log.data);
    REQUIRE(parsed.count == 2 && !parsed.items[1].severity && !diagnostics_miss(&parsed, NULL));
    const struct diagnostic *first = parsed.items;
    REQUIRE(equal(first->file, file) && first->line == line && first->column == column);
    REQUIRE(first->severity == label->severity);
    REQUIRE(equal(first->text, text) && equal(first->option, option));
    return true;
}

static bool bare_label_is_no_source(struct random *random) {
    (void)random;
    AUTO_DIAGNOSTICS struct diagnostics parsed = {0};
    diagnostics_parse(&parsed, "error: invalid value 'c77' in '-std=c77'\n"
                               "a.c:3:1: warning: unused label 'error'\n"
                               "error: return 1;\n");
    REQUIRE(diagnostics_count_errors(&parsed) == 1);
    REQUIRE(equal(diagnostics_first_error(&parsed)->text, "invalid value 'c77' in '-std=c77'"));
    return true;
}

static bool flags_are_left_out(struct random *random) {
    (void)random;
    static const char *const logs[][2] = {
        {"a.c:1:2: error: unused 'n' [-Werror=unused]\ncc1: all warnings being treated as errors\n",
         "a.c:1:2: error: unused 'n'\n"},
        {"a.c:1:2: error: no\na.c:1:2: note: use option '-std=c99' to compile\n    1 | x\n\nend",
         "a.c:1:2: error: no\n\nend"},
        {"a.cc:1:2: error: invalid conversion [-fpermissive]\n"
         "a.cc:1:2: note: (if you use '-fpermissive', G++ will accept your code)\n"
         "compilation terminated due to -fmax-errors=10.\n",
         "a.cc:1:2: error: invalid conversion\n"},
        {"a.c:1:2: error: too deep (use -fmax-include-depth=DEPTH to increase the maximum)",
         "a.c:1:2: error: too deep"},
        {"a.cc:1:2: warning: lambdas only available with '-std=c++11' or '-std=gnu++11'",
         "a.cc:1:2: warning: lambdas not available in this version of the language"},
        {"ld: a.o: relocation against `x'; recompile with -fPIC",
         "ld: a.o: relocation against `x'"},
        {"a.c:1:2: error: bad '-f' in a[-1]\nputs(\"use -f [-Wall]\");\n    1 | use -std=c99\n",
         "a.c:1:2: error: bad '-f' in a[-1]\nputs(\"use -f [-Wall]\");\n    1 | use -std=c99\n"},
    };
    for (size_t i = 0; i < COUNT(logs); i++) {
        AUTO_FREE char *kept = without_flag_advice(logs[i][0]);
        REQUIRE(equal(kept, logs[i][1]));
    }
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"a message comes back in its parts, and quoted source is none", parts_come_back, 3000},
        {"an error needs no place, unless it may be a label in source", bare_label_is_no_source, 1},
        {"advice about flags is left out of a log, and nothing else is", flags_are_left_out, 1},
    };
    return check_all(properties, COUNT(properties));
}
