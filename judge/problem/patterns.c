#include "problem/patterns.h"

#include <ctype.h>

#include "base/files.h"
#include "base/utf8.h"
#include "problem/text/tests.h"

static bool ends_in_escape(const char *text, size_t length) {
    size_t count = 0;
    while (count < length && text[length - count - 1] == '\\')
        count++;
    return count % 2;
}

bool answer_next_line(const struct buffer *answer, struct answer_line *line) {
    while (line->next < answer->length) {
        line->text = answer->data + line->next;
        size_t whole = strcspn(line->text, "\n");
        line->next += whole + 1;
        line->number++;
        for (line->length = whole; line->length; line->length--)
            if (!isspace((unsigned char)line->text[line->length - 1]))
                return true;
    }
    return false;
}

// Python has \u20ac and {,3}. PCRE2 refuses the one, and before 10.43 takes the other as text.
char *pattern_source(const struct answer_line *line) {
    bool keeps_space = isblank((unsigned char)line->text[line->length]) &&
                       ends_in_escape(line->text, line->length);
    AUTO_FREE char *written = xstrndup(line->text, line->length + keeps_space);
    struct buffer pattern = {0};
    bool is_quoted = false;
    for (const char *at = written; *at;) {
        size_t size = !is_quoted && *at == '\\' && at[1] ? 2 : 1;
        is_quoted = is_quoted ? !starts_with(at, "\\E") : starts_with(at, "\\Q");
        int digits = starts_with(at, "\\U") ? 8 : 4;
        if (size == 2 && tolower((unsigned char)at[1]) == 'u' &&
            strspn(at + 2, DIGIT_SET "abcdefABCDEF") >= (size_t)digits) {
            buffer_printf(&pattern, "\\x{%.*s}", digits, at + 2);
            size += digits;
        } else if (!is_quoted && starts_with(at, "{,") && isdigit((unsigned char)at[2]) &&
                   at[2 + strspn(at + 2, DIGIT_SET)] == '}') {
            buffer_add(&pattern, "{0");
        } else {
            buffer_add_bytes(&pattern, at, size);
        }
        at += size;
    }
    return buffer_take(&pattern);
}

uint32_t pattern_options(bool ignores_case) {
    return PCRE2_MULTILINE | PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT |
           (ignores_case ? PCRE2_CASELESS : 0);
}

pcre2_code *pattern_compile(const struct answer_line *line, bool ignores_case,
                            struct error *error) {
    if (!utf8_valid(line->text, line->length)) {
        fail(error, ERROR_INPUT, "it is not UTF-8; name the file's encoding with --encoding");
        return NULL;
    }
    AUTO_FREE char *pattern = pattern_source(line);
    size_t length = strlen(pattern);
    // A row of a table, pasted as it is, would pass every program.
    if (*pattern == '|' || (ends_with(pattern, "|") && !ends_in_escape(pattern, length - 1) &&
                            !strstr(pattern, "\\Q"))) {
        fail(error, ERROR_INPUT, "with a | at its start or end it matches any output; write \\|");
        return NULL;
    }
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, length, pattern_options(ignores_case),
                                         &code, &offset, NULL);
    if (compiled)
        return compiled;
    PCRE2_UCHAR reason[200];
    pcre2_get_error_message(code, reason, sizeof reason);
    fail(error, ERROR_INPUT, "%s", (const char *)reason);
    return NULL;
}

// Reads one character, escape or set of letters, and gives a character that it takes: 0 if it takes
// none, and -1 if it takes too many kinds to name one.
static int take_plain(const char **pattern) {
    const char *at = (*pattern)++;
    if (*at == '^' || *at == '$')
        return 0;
    if (*at == '\\' && at[1]) {
        ++*pattern;
        const char *const letters = "nts", *letter = strchr(letters, at[1]);
        if (letter)
            return "\n\t "[letter - letters];
        return strchr("AbGzZ", at[1]) ? 0 : isalnum((unsigned char)at[1]) ? -1 : at[1];
    }
    size_t inside = strcspn(at + 1, *at == '[' ? "]\\" : "()");
    bool is_guard = starts_with(at, "(?!") || starts_with(at, "(?<!");
    bool is_letter = *at == '[' && (inside == 1 || inside == 2) &&
                     tolower((unsigned char)at[1]) == tolower((unsigned char)at[inside]);
    if ((is_guard || is_letter) && at[inside + 1] == (is_guard ? ')' : ']')) {
        *pattern += inside + 1;
        return is_guard ? 0 : at[1];
    }
    return strchr(".[(){|*+?\\", *at) ? -1 : (unsigned char)*at;
}

char *pattern_example(const struct answer_line *line) {
    AUTO_FREE char *pattern = pattern_source(line);
    AUTO_BUFFER struct buffer text = {0};
    for (const char *at = pattern; *at;) {
        int character = take_plain(&at);
        if (character < 0)
            return NULL;
        if (character)
            *buffer_extend(&text, 1) = (char)character;
        if (*at && strchr("*+?", *at))
            at++;
    }
    if (!buffer_string(&text)[strspn(buffer_string(&text), " \t\n")])
        return NULL;
    // It is offered only if the pattern does take it.
    struct error unused;
    pcre2_code *code = pattern_compile(line, false, &unused);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    bool fits =
        code && data &&
        pcre2_match(code, (PCRE2_SPTR)text.data, text.length, 0, PCRE2_ANCHORED, data, NULL) >= 0;
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    return fits ? buffer_take(&text) : NULL;
}

// The file is read as it will be for judging, with its encoding and its line ends repaired.
static bool check_file(const char *path, bool ignores_case, struct error *error) {
    AUTO_CLOSE int file = test_file_open(path, error);
    AUTO_CLOSE int room = file < 0 ? -1 : memory_file(NULL, 0, error);
    struct blob_store store = {.file = room};
    struct blob repaired;
    AUTO_BUFFER struct buffer answer = {0};
    if (room < 0 || !test_bytes_store(blob_of_file(file), false, &store, &repaired, error))
        return false;
    if (blob_holds(repaired, '\0'))
        return true;
    if (!store_read(repaired, &answer, error))
        return false;
    for (struct answer_line line = {0}; answer_next_line(&answer, &line);) {
        pcre2_code *pattern = pattern_compile(&line, ignores_case, error);
        if (!pattern)
            return fail_within(error, "%s:%zu: not a valid pattern", path, line.number);
        pcre2_code_free(pattern);
    }
    return true;
}

bool check_patterns(const struct problem *problem, struct error *error) {
    if (problem->comparison.mode != COMPARE_REGEX)
        return true;
    if (problem_is_declared(problem))
        return fail(error, ERROR_INPUT,
                    "compare: \"regex\" needs \"tests\" with files of patterns, since a reference "
                    "cannot supply patterns");
    bool compares_output = !problem->checker_program && !problem->interactor;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_plan *plan = &problem->cases[i];
        for (const struct case_part *part = plan->parts; part < plan->parts + plan->part_count;
             part++) {
            bool is_output =
                part->channel == CHANNEL_OUTPUT && compares_output && !plan->ignores_output;
            if (is_output && !part->path)
                return fail(error, ERROR_INPUT,
                            "case %s has no answer file, and the reference cannot supply the "
                            "patterns of \"regex\"; write one, in which .* takes any output",
                            plan->name);
            if ((is_output || channels[part->channel].collect) && part->path &&
                !check_file(part->path, problem->comparison.ignores_case, error))
                return false;
        }
    }
    return true;
}
