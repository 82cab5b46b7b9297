// Ties what a program printed to the string literals that printed it.
#include <ctype.h>
#include <strings.h>

#include "explain/findings/findings.h"

#define MAX_READ_BYTES (64 * KIB)
#define PUNCTUATION ".,:;!?'\""
enum {
    COMPARED_ANSWERS = 40,
    MAX_PIECES = 200,
};

// A run of plain text in a literal, between its conversions and escapes.
struct printed_piece {
    size_t at, offset, length;
    char *text; // without the spaces round it
};

struct printed_pieces {
    struct printed_piece *items;
    size_t count;
};

static void pieces_free(struct printed_pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++)
        free(pieces->items[i].text);
    free(pieces->items);
}

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || byte & 0x80;
}

static void add_piece(const struct code *code, size_t at, size_t offset, size_t length,
                      struct printed_pieces *pieces) {
    const char *start = code->tokens[at].token.start + offset, *end = start + length;
    bool has_words = false;
    for (const char *byte = start; byte < end; byte++)
        has_words |= is_letter(*byte) || *byte == '>';
    if (!has_words || pieces->count == MAX_PIECES)
        return;
    start += strspn(start, " ");
    while (end[-1] == ' ')
        end--;
    *PUSH(pieces->items, pieces->count) = (struct printed_piece){
        .at = at, .offset = offset, .length = length, .text = xstrndup(start, end - start)};
}

static struct printed_pieces printed_pieces(const struct code *code) {
    struct printed_pieces pieces = {0};
    for (size_t at = 2; at < code->count; at++) {
        bool is_format = code_calls(code, at - 2, WORDS("printf"));
        if (!code_is_string(code, at) || !(is_format || code_is(code, at - 1, "<<") ||
                                           code_calls(code, at - 2, WORDS("puts", "fputs"))))
            continue;
        AUTO_FREE char *literal = code_text(code, at, at);
        for (size_t offset = 1; offset < code->tokens[at].token.length;) {
            size_t length = strcspn(literal + offset, is_format ? "%\\\"" : "\\\"");
            add_piece(code, at, offset, length, &pieces);
            offset += length;
            if (literal[offset] == '%')
                offset += strspn(literal + offset + 1, "-+#.*hlLz" DIGIT_SET);
            offset += 2;
        }
    }
    return pieces;
}

static bool read_start(struct blob blob, struct buffer *text, struct error *error) {
    return blob_read(blob_part(blob, 0, MAX_READ_BYTES), text) ||
           fail_errno(error, ERROR_HOST, "cannot read an answer");
}

// The word printf or cout that prints this literal; 0 if it is printed in another way.
static size_t printer_of(const struct code *code, size_t at) {
    if (code_calls(code, at - 2, WORDS("printf")))
        return at - 2;
    while (!code_is_any(code, at, WORDS("", ";", "{", "}", "cout")))
        at--;
    return code_is(code, at, "cout") ? at : 0;
}

// Whether the statement leads up to a read, so that its values are a part of the prompt. One that
// ends a line after other work may be the last round's answer.
static bool asks_for_input(const struct code *code, size_t printer) {
    size_t end = code_expression_end(code, printer) + 1, next = end + 1;
    if (!code_is(code, end, ";"))
        return false;
    if (code_calls(code, next, WORDS("fflush")))
        next = code_skip(code, next + 1) + 1;
    if (code_is_any(code, next, WORDS("for", "while")) ||
        !code_has(code, next, code_expression_end(code, next),
                  WORDS("scanf", "fgets", "gets", "getchar", "getline", "cin")))
        return false;
    // A read after the last output only keeps a window open.
    if (code->tokens[end].parent == code->tokens[end].body &&
        !code_has(code, next, code->count, WORDS("printf", "puts", "putchar", "cout")))
        return false;
    AUTO_FREE char *text = code_text(code, printer, end);
    bool ends_line = strstr(text, "\\n\"") || strstr(text, "endl");
    return !ends_line || code_is(code, printer - 1, "{");
}

static void silence_printf(const struct code *code, size_t call, struct patch *patch) {
    patch_replace(patch, code, call, "__builtin_snprintf");
    patch_replace(patch, code, call + 1, "(0, 0, ");
}

// A call that prints nothing but the prompt goes whole, with its line break.
static void remove_piece(const struct code *code, const struct printed_piece *piece,
                         struct patch *patch) {
    size_t at = piece->at, printer = printer_of(code, at);
    if (code_is(code, at - 1, "(") && code_is(code, at + 1, ")")) {
        patch_replace(patch, code, at - 2, "(void)");
    } else if (printer && asks_for_input(code, printer)) {
        // Its values are still worked out, since that may change a variable.
        if (code_is(code, printer, "cout"))
            patch_replace(patch, code, printer, "cerr");
        else
            silence_printf(code, printer, patch);
    } else if (code_is(code, at - 2, "cout") &&
               (code_is(code, at + 1, ";") || code_is(code, at + 2, "endl"))) {
        patch_replace(patch, code, at, "\"\"");
        if (code_is(code, at + 2, "endl"))
            patch_replace(patch, code, at + 2, "\"\"");
    } else {
        patch_within(patch, code, at, piece->offset, piece->length, "");
    }
}

static bool count_passes(struct subject *subject, const struct program *quiet, size_t at,
                         struct findings *findings, struct error *error) {
    const struct result *result = subject->result;
    size_t count = result->suite->problem->case_count, tried = 0, passed = 0, gained = 0;
    struct subject patient = *subject;
    patient.solution = result_solution(result);
    for (; tried < count; tried++) {
        struct behaviour seen;
        if (!subject_run(&patient, quiet, &result->suite->cases[tried], &seen, error))
            return false;
        if (!seen.verdict)
            break;
        passed += seen.verdict == VERDICT_AC;
        gained += seen.verdict == VERDICT_AC && result->cases[tried].verdict == VERDICT_WA;
    }
    subject->budget = patient.budget;
    if (!gained)
        return true;
    finding_add_cause(
        findings, &subject->code, at, FINDING_PROMPT, EVIDENCE_REPAIRS,
        "This prints text that is not part of the answer, and a prompt or a label counts as output "
        "too. Without such extra text, the program would pass %zu of %s%zu cases.",
        passed, tried < count ? "the first " : "", tried);
    return true;
}

// The start of some answers that the problem expects; nothing, where answers are values.
static bool read_answers(const struct subject *subject, struct buffer *answers,
                         struct error *error) {
    const struct suite *suite = subject->result->suite;
    if (checker_of(suite->problem) == CHECKER_VALUES)
        return true;
    for (size_t i = 0; i < suite->problem->case_count;
         i += subject_stride(subject, COMPARED_ANSWERS)) {
        if (!read_start(suite->cases[i].answer, answers, error))
            return false;
        buffer_add(answers, "\n");
    }
    return read_start(subject->failing_case->answer, answers, error);
}

static bool check_prompts(struct subject *subject, const struct printed_pieces *pieces,
                          const char *printed, const char *answers, struct findings *findings,
                          struct error *error) {
    AUTO_PATCH struct patch patch = {0};
    size_t first = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        const struct printed_piece *piece = &pieces->items[i];
        if (strcasestr(answers, piece->text) ||
            is_one_of(piece->text, WORDS("true", "false", "null")) || !strstr(printed, piece->text))
            continue;
        remove_piece(&subject->code, piece, &patch);
        if (!first)
            first = piece->at;
    }
    if (!first)
        return true;
    AUTO_COMPILATION struct compilation quiet = {0};
    if (!subject_build(subject, BUILD_PLAIN, &patch, NULL, &quiet, error))
        return false;
    return !quiet.built || count_passes(subject, &quiet.executable, first, findings, error);
}

// Words, numbers, and signs one by one.
static struct strings split_words(const char *text) {
    struct strings words = {0};
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t length = 1;
        if (is_letter(*text))
            while (is_letter(text[length]))
                length++;
        else if (isdigit((unsigned char)*text))
            while (isdigit((unsigned char)text[length + (text[length] == '.')]))
                length++;
        strings_take(&words, xstrndup(text, length));
        text += length;
    }
    return words;
}

static bool is_literal_of(const struct code *code, const char *text) {
    AUTO_FREE char *character = xformat("'%s'", text);
    AUTO_FREE char *string = xformat("\"%s\"", text);
    return code_has(code, 1, code->count, WORDS(character, string));
}

// The marks and articles that only dress an answer. One that the input has, or that the program
// handles on its own, may be a part of the answer.
static bool list_fillers(const struct subject *subject, struct strings *fillers,
                         struct error *error) {
    AUTO_BUFFER struct buffer input = {0};
    if (!read_start(subject->failing_case->input, &input, error))
        return false;
    AUTO_STRINGS struct strings given = split_words(buffer_string(&input));
    AUTO_STRINGS struct strings all = split_words(PUNCTUATION " the The an");
    for (size_t i = 0; i < all.count; i++)
        if (!strings_contain(&given, all.items[i]) && !is_literal_of(&subject->code, all.items[i]))
            strings_add(fillers, all.items[i]);
    return true;
}

static struct strings bare_words(const char *text, const struct strings *fillers) {
    AUTO_STRINGS struct strings all = split_words(text);
    struct strings words = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!strings_contain(fillers, all.items[i]))
            strings_add(&words, all.items[i]);
    return words;
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if ((at == text || !is_letter(at[-1])) && !is_letter(at[strlen(word)]))
            return true;
    return false;
}

// Whether one word is the other behind a prefix, as "unsorted" is.
static bool adds_prefix(const char *longer, const char *word) {
    return strlen(longer) >= strlen(word) + 2 &&
           strcasecmp(longer + strlen(longer) - strlen(word), word) == 0;
}

// A word that the program has nowhere was misspelt. One that it has was a branch not taken, and a
// word that is right in some answer is a wrong answer here.
static bool is_misspelt(const struct code *code, const char *answers, const char *wanted,
                        const char *printed) {
    if (strlen(wanted) < 4 || !is_letter(*wanted) || !nearly_equal(wanted, printed))
        return false;
    if (has_word(answers, printed) || adds_prefix(wanted, printed) || adds_prefix(printed, wanted))
        return false;
    bool is_own_word = false;
    for (size_t at = 1; at < code->count; at++) {
        AUTO_FREE char *literal = code_is_string(code, at) ? code_text(code, at, at) : NULL;
        AUTO_STRINGS struct strings words = split_words(literal ? literal : "");
        if (strings_contain(&words, wanted))
            return false;
        is_own_word |= strings_contain(&words, printed);
    }
    return is_own_word;
}

// The literal whose text ends nearest to the first difference, on the same line of the output.
static size_t literal_at(const struct printed_pieces *pieces, const char *printed, size_t offset) {
    size_t found = 0, best = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        const char *text = pieces->items[i].text;
        for (const char *at = printed; (at = strstr(at, text)) && at <= printed + offset; at++) {
            size_t start = at - printed, end = start + strlen(text);
            if (end > best && strlen(text) > 2 && !memchr(at, '\n', offset - start)) {
                best = end;
                found = pieces->items[i].at;
            }
        }
    }
    return found;
}

static bool check_wording(const struct subject *subject, const struct printed_pieces *pieces,
                          const char *printed, const char *answers, struct findings *findings,
                          struct error *error) {
    const struct ruling *ruling = &subject->failure->ruling;
    if (!ruling->mismatch.found || ruling->file || ruling->is_errors ||
        comparison_searches(ruling->comparison) ||
        MAX(ruling->expected.length, ruling->got.length) > MAX_READ_BYTES)
        return true;
    size_t at = literal_at(pieces, printed, MIN((size_t)ruling->mismatch.got_at, strlen(printed)));
    if (!at)
        return true;
    AUTO_BUFFER struct buffer expected = {0};
    if (!read_start(ruling->expected, &expected, error))
        return false;
    AUTO_STRINGS struct strings fillers = {0};
    if (!list_fillers(subject, &fillers, error))
        return false;
    AUTO_STRINGS struct strings wanted = bare_words(buffer_string(&expected), &fillers);
    AUTO_STRINGS struct strings given = bare_words(printed, &fillers);
    if (wanted.count != given.count)
        return true;
    const char *misspelt = "";
    for (size_t i = 0; i < wanted.count; i++) {
        if (strcasecmp(wanted.items[i], given.items[i]) == 0)
            continue;
        // One word may be misspelt, however often it is printed.
        if (*misspelt ? !equal(misspelt, given.items[i]) || !nearly_equal(wanted.items[i], misspelt)
                      : !is_misspelt(&subject->code, answers, wanted.items[i], given.items[i]))
            return true;
        misspelt = given.items[i];
    }
    finding_add_cause(
        findings, &subject->code, at, FINDING_WORDING, EVIDENCE_REPAIRS,
        "The answer is right, but the text round it is not exactly as expected. Check %s, and copy "
        "the text from the statement.",
        *misspelt ? "the spelling" : "the punctuation and the small words");
    return true;
}

static bool prints_its_answer(const struct subject *subject) {
    return subject->solution.program->form == FORM_PROGRAM ||
           checker_of(subject->solution.problem) != CHECKER_VALUES;
}

bool find_in_printed_text(struct subject *subject, struct findings *findings, struct error *error) {
    if (subject->failure->verdict != VERDICT_WA || !prints_its_answer(subject))
        return true;
    AUTO_BUFFER struct buffer printed = {0};
    if (!read_start(subject->failure->response.run.output, &printed, error))
        return false;
    AUTO_BUFFER struct buffer answers = {0};
    if (!read_answers(subject, &answers, error))
        return false;
    AUTO(pieces_free) struct printed_pieces pieces = printed_pieces(&subject->code);
    size_t before = findings->count;
    if (!check_wording(subject, &pieces, buffer_string(&printed), buffer_string(&answers), findings,
                       error))
        return false;
    // Where prompts are ignored, the advice to remove them would mislead.
    return findings->count > before || subject->solution.problem->ignores_prompts ||
           check_prompts(subject, &pieces, buffer_string(&printed), buffer_string(&answers),
                         findings, error);
}
