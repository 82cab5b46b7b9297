// "contains" and "regex" against a plain search, and answers that were copied from a terminal.
#include "check.h"

#include "base/utf8.h"
#include "evaluate/checkers/checker.h"
#include "evaluate/checkers/matcher.h"

static char *draw_word(struct random *random) {
    static const char *const letters[] = {"a", "b", "é", "."};
    struct buffer word = {0};
    for (int64_t left = 1 + random_below(random, 2); left; left--)
        buffer_add(&word, letters[random_below(random, COUNT(letters))]);
    return buffer_take(&word);
}

static bool both_modes_agree_with_a_plain_search(struct random *random) {
    static const char *const pieces[] = {"a", "b", "é", ".", "\n", "\r\n", " "};
    AUTO_BUFFER struct buffer output = jumble(random, pieces, COUNT(pieces));
    AUTO_BUFFER struct buffer answer = {0}, patterns = {0};
    const char *from = output.data, *end = output.data + output.length;
    int64_t missing_at = -1;
    bool is_anywhere = false;
    for (int64_t left = 1 + random_below(random, 4); left; left--) {
        AUTO_FREE char *word = draw_word(random);
        AUTO_FREE char *escaped = replace_all(word, ".", "\\.");
        const char *at = memmem(from, end - from, word, strlen(word));
        if (!at && missing_at < 0) {
            missing_at = (int64_t)answer.length;
            is_anywhere = memmem(output.data, output.length, word, strlen(word));
        }
        from = at ? at + strlen(word) : from;
        buffer_printf(&answer, "%s%s", word, random_below(random, 2) ? "\n" : " \n\n");
        buffer_printf(&patterns, "%s\n", escaped);
    }
    struct mismatch plain, matched;
    struct error error;
    REQUIRE(search_text(&(struct comparison){.mode = COMPARE_CONTAINS}, blob_of_buffer(&answer),
                        blob_of_buffer(&output), (struct blob){0}, &plain, &error));
    REQUIRE(search_text(&(struct comparison){.mode = COMPARE_REGEX}, blob_of_buffer(&patterns),
                        blob_of_buffer(&output), (struct blob){0}, &matched, &error));
    REQUIRE(plain.found == (missing_at >= 0) && matched.found == plain.found);
    REQUIRE(matched.absence == plain.absence && matched.got_at == plain.got_at);
    REQUIRE(!plain.found || plain.expected_at == missing_at);
    REQUIRE(!plain.found || (plain.absence != ABSENCE_WHOLLY) == is_anywhere);
    REQUIRE(!plain.got_at || output.data[plain.got_at - 1] == '\n');
    return true;
}

static bool one_pass_finds_what_backtracking_does(struct random *random) {
    static const char *const letters[] = {"a", "b", "é", "+", "\n", " "};
    static const char *const items[] = {"a",   "b",       "é",      ".",      "\\+",     "[a+]",
                                        "\\w", "\\x{61}", "\\s",    "(a|ab)", "(?:b+ )", "^",
                                        "$",   "\\b",     "(?<!a)", "(?=b)"};
    static const char *const repeats[] = {"", "", "", "*", "+", "?", "+?", "{2}", "{1,}", "{0,2}?"};
    AUTO_BUFFER struct buffer bytes = jumble(random, letters, COUNT(letters)), pattern = {0};
    AUTO_FREE char *text = utf8_repair(buffer_string(&bytes), bytes.length);
    for (int64_t left = 1 + random_below(random, 4); left; left--) {
        buffer_add(&pattern, items[random_below(random, COUNT(items))]);
        buffer_add(&pattern, repeats[random_below(random, COUNT(repeats))]);
    }
    const struct answer_line line = {.text = pattern.data, .length = pattern.length};
    AUTO(matcher_free) struct matcher matcher = {0};
    struct error error;
    REQUIRE(matcher_open(&matcher, strlen(text), &error));
    if (!matcher_set(&matcher, &line, false, &error))
        return true;
    struct stretch all = {0, strlen(text)}, first, second;
    enum search_outcome outcome = matcher_find(&matcher, text, all, false, &first);
    matcher.backtracking.left = 0;
    REQUIRE(matcher_find(&matcher, text, all, false, &second) == outcome);
    REQUIRE(outcome != SEARCH_FOUND || first.end == second.end);
    return true;
}

static bool a_copy_from_a_terminal_is_noticed(struct random *random) {
    static const char *const prompts[] = {"n? ", "Name:", "Choose:\n", "> "};
    AUTO_BUFFER struct buffer input = {0}, answer = {0}, output = {0};
    for (int64_t left = 1 + random_below(random, 4); left; left--) {
        const char *prompt = prompts[random_below(random, COUNT(prompts))];
        AUTO_FREE char *typed = draw_word(random);
        AUTO_FREE char *reply =
            random_below(random, 2) ? xformat("%s is it\n", typed) : xstrdup("");
        buffer_printf(&input, "%s\n", typed);
        buffer_printf(&answer, "%s%s\n%s", prompt, typed, reply);
        buffer_printf(&output, "%s%s", prompt, reply);
    }
    bool is_right = random_below(random, 2);
    buffer_add(&answer, "7\n");
    buffer_add(&output, is_right ? "7\n" : "8\n");
    const struct testcase testcase = {
        .input = blob_of_buffer(&input),
        .setup = {.expected = &(struct expectation){.channel = CHANNEL_OUTPUT, .has_saved = true},
                  .expected_count = 1}};
    const struct ruling ruling = {.comparison = &(struct comparison){0},
                                  .expected = blob_of_buffer(&answer),
                                  .got = blob_of_buffer(&output),
                                  .mismatch.found = true};
    REQUIRE(answer_holds_input(&testcase, &ruling, false) == is_right);
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"both modes agree with a plain search", both_modes_agree_with_a_plain_search, 5000},
        {"one pass finds what backtracking does", one_pass_finds_what_backtracking_does, 20000},
        {"a copy from a terminal is noticed", a_copy_from_a_terminal_is_noticed, 2000},
    };
    return check_all(properties, COUNT(properties));
}
