#include "problem/unit/guard.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/random.h>

#include "base/files.h"
#include "base/utf8.h"
#include "runtime/judge_unit.h"

enum {
    SERIAL_DIGITS = 16,
    MAX_QUOTED = 200,
    MAX_VALUES = 400,
    MAX_CALLS = 20,
};

static unsigned char key[32];
static bool has_key;

static void draw_key(void) {
    has_key = getrandom(key, sizeof key, 0) == sizeof key;
}

// A secret is the serial number of its run, and then a signature of that. So it can be checked
// without being kept.
static void sign(char secret[__JUDGE_UNIT_SECRET_BYTES]) {
    struct digest digest = digest_begin();
    digest_bytes(&digest, key, sizeof key);
    digest_bytes(&digest, secret, SERIAL_DIGITS);
    const struct hash signature = digest_end(&digest);
    memcpy(secret + SERIAL_DIGITS, signature.hex, __JUDGE_UNIT_SECRET_BYTES - SERIAL_DIGITS);
}

static bool has_secret(const struct __judge_unit_record *record) {
    char secret[__JUDGE_UNIT_SECRET_BYTES];
    memcpy(secret, record->__secret, sizeof secret);
    sign(secret);
    return memcmp(secret, record->__secret, sizeof secret) == 0;
}

static size_t find_case(const struct problem *problem, struct blob input) {
    AUTO_BUFFER struct buffer name = {0};
    if (!blob_read(blob_part(input, 0, 4 * KIB), &name))
        return NOWHERE;
    buffer_truncate(&name, strcspn(buffer_string(&name), "\r\n"));
    for (size_t i = 0; i < problem->case_count; i++)
        if (equal(unit_case_name(&problem->cases[i]), buffer_string(&name)))
            return i;
    return NOWHERE;
}

bool unit_encode_input(const struct problem *problem, struct blob input, enum form form,
                       int64_t varied_constant, struct buffer *room, struct blob *encoded,
                       struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_ullong serial;
    (void)form, (void)varied_constant;
    size_t test = find_case(problem, input);
    if (test == NOWHERE)
        return fail(error, ERROR_INPUT,
                    "the input of a problem of unit tests is the name of a test, such as %s",
                    unit_case_name(problem->cases));
    pthread_once(&once, draw_key);
    if (!has_key)
        return fail(error, ERROR_HOST, "cannot draw a random key");
    struct __judge_unit_request request = {.__test = (int)test};
    snprintf(request.__secret, sizeof request.__secret, "%0*llx", SERIAL_DIGITS, serial++);
    sign(request.__secret);
    buffer_add_bytes(room, &request, sizeof request);
    *encoded = blob_of_buffer(room);
    return true;
}

// With UNITY_OUTPUT_COLOR, Unity says "\033[41mFAIL\033[00m".
static void remove_colours(char *text) {
    for (char *at = text; (at = strstr(at, "\033["));) {
        const char *end = at + 2 + strspn(at + 2, DIGIT_SET ";");
        end += *end == 'm';
        memmove(at, end, strlen(end) + 1);
    }
}

// The program can write any of it. What it did not write is zero.
static bool read_record(const struct run *run, struct __judge_unit_record *record) {
    AUTO_BUFFER struct buffer bytes = {0};
    *record = (struct __judge_unit_record){0};
    if (!blob_read(blob_part(run->answers, __JUDGE_UNIT_OFFSET, sizeof *record), &bytes))
        return false;
    memcpy(record, buffer_string(&bytes), bytes.length);
    record->__text[sizeof record->__text - 1] = '\0';
    remove_colours(record->__text);
    return true;
}

// One short line of UTF-8.
static char *tidy(const char *text, size_t most) {
    char *line = utf8_repair(text, strnlen(text, most));
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\177')
            *at = ' ';
    return line;
}

static bool is_assertion(struct token token) {
    AUTO_FREE char *word = token_text(token);
    return token.kind == TOKEN_WORD && (strcasestr(word, "assert") || strcasestr(word, "fail") ||
                                        strcasestr(word, "check") || strcasestr(word, "expect"));
}

// The text of the assertion that covers that line; NULL if there is none.
static char *quote_assertion(const struct file_outline *outline, int line) {
    for (size_t first = 0; first < outline->token_count; first++) {
        const struct token name = outline->tokens[first].token;
        if (name.line > line || !is_assertion(name) || outline->tokens[first].function == NOWHERE ||
            !token_is(outline_token(outline, first + 1), "("))
            continue;
        AUTO_BUFFER struct buffer text = {0};
        buffer_add_bytes(&text, name.start, name.length);
        struct token last = name;
        int depth = 0;
        for (size_t at = first + 1; at < outline->token_count && (depth || at == first + 1); at++) {
            const struct token token = outline->tokens[at].token;
            depth += token_is(token, "(") - token_is(token, ")");
            buffer_add(&text, token.start == last.start + last.length ? "" : " ");
            buffer_add_bytes(&text, token.start, token.length);
            last = token;
        }
        if (last.line >= line) {
            AUTO_FREE char *start = tidy(text.data, MAX_QUOTED);
            return xformat("%s%s", start, text.length > MAX_QUOTED ? "..." : "");
        }
    }
    return NULL;
}

// Says how the test came to that line, if the line is in another function.
static void add_helper(const struct file_outline *outline, const struct outlined_function *test,
                       int line, struct buffer *text) {
    const struct outlined_function *helper = NULL;
    for (size_t i = 0; test && i < outline->function_count; i++) {
        const struct outlined_function *function = &outline->functions[i];
        if (outline_token(outline, function->open_at).line <= line &&
            line <= outline_token(outline, function->close_at).line && helper != test)
            helper = function;
    }
    if (!helper || helper == test)
        return;
    buffer_printf(text, "; that is in %s", helper->name);
    const char *lead = ", which the test calls at line";
    for (size_t at = test->open_at, calls = 0; at < test->close_at && calls < MAX_CALLS; at++)
        if (token_is(outline->tokens[at].token, helper->name))
            buffer_printf(text, "%s %d", calls++ ? " or" : lead, outline->tokens[at].token.line);
}

static char *describe_failure(const struct unit_tests *unit, const struct unit_test *test,
                              const struct __judge_unit_record *record) {
    const struct unit_source *source = &unit->sources[test->source];
    int line = record->__line;
    if (!line && source->framework->read_line)
        line = source->framework->read_line(record->__text);
    AUTO_FREE char *said = source->framework->read_values(record->__text);
    AUTO_FREE char *values = tidy(said, MAX_VALUES);
    AUTO_FREE char *assertion = quote_assertion(&source->outline, line);
    struct buffer text = {0};
    buffer_add(&text, "failed");
    if (line > 0)
        buffer_printf(&text, " at line %d", line);
    if (line > 0 && unit->source_count > 1)
        buffer_printf(&text, " of %s", source->file.name);
    if (*values)
        buffer_printf(&text, ": %s", values);
    if (assertion)
        buffer_printf(&text, "%s%s", *values ? ", in " : ": ", assertion);
    if (assertion)
        add_helper(&source->outline, test->function, line, &text);
    return buffer_take(&text);
}

static char *describe_record(const struct unit_tests *unit, const struct unit_test *test,
                             const struct __judge_unit_record *record) {
    AUTO_FREE char *name = tidy(record->__text, MAX_QUOTED);
    switch (record->__state) {
    case __JUDGE_UNIT_FAILED:
        return describe_failure(unit, test, record);
    case __JUDGE_UNIT_SKIPPED:
        return xstrdup("did not run to its end: it was skipped, which is no pass");
    case __JUDGE_UNIT_CUT_SHORT:
        return xstrdup("did not run to its end: something jumped out of it");
    case __JUDGE_UNIT_LACKS_FUNCTION:
        return xformat("calls %s, which is not defined yet", name);
    case __JUDGE_UNIT_LEFT_OUT:
        return xstrdup("was never run: an #if leaves it out");
    case __JUDGE_UNIT_NEVER_RUN:
        return xformat("was never run: the main of %s ended without starting it",
                       unit->sources[test->runner].file.name);
    case __JUDGE_UNIT_MAIN_FAILED:
        return xformat("failed: the main of %s ended with a status other than 0",
                       unit->sources[test->runner].file.name);
    default:
        return xstrdup("did not run to its end: the program exited early");
    }
}

bool unit_decode_answer(const struct problem *problem, struct blob input, enum form form,
                        struct response *response) {
    (void)form;
    struct __judge_unit_record record;
    size_t index = find_case(problem, input);
    if (index == NOWHERE || !read_record(&response->run, &record))
        return false;
    response->answered = record.__state == __JUDGE_UNIT_PASSED && has_secret(&record);
    response->decoded.exists = response->answered;
    if (response->answered)
        return true;
    const struct unit_test *test = &problem->unit->tests[index];
    AUTO_FREE char *what = describe_record(problem->unit, test, &record);
    response->decoded.complaint = xformat("`%s` %s", test->name, what);
    return true;
}

static bool includes_students_file(const struct file_outline *outline,
                                   const struct source *provided) {
    for (size_t i = 0; i < outline->directive_count; i++)
        if (outline->directives[i].included && outline->directives[i].is_quoted &&
            !find_provided(provided, outline->directives[i].included))
            return true;
    return false;
}

// If so, a student may switch a test on, as with #define BONUS.
static bool may_read_students_file(const struct problem *problem) {
    const struct source *provided = &problem->build.provided;
    bool may = false;
    for (size_t i = 0; i < problem->unit->source_count; i++)
        may |= includes_students_file(&problem->unit->sources[i].outline, provided);
    for (size_t i = 0; i < provided->other_count; i++) {
        if (provided->others[i].language ||
            starts_with(path_name(provided->others[i].name), "unity"))
            continue;
        AUTO_FILE_OUTLINE struct file_outline outline = outline_of(&provided->others[i]);
        may |= includes_students_file(&outline, provided);
    }
    return may;
}

bool unit_check_run(const struct problem *problem, const struct run *run, struct error *error) {
    struct __judge_unit_record record;
    if (!read_record(run, &record))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    if (record.__state == __JUDGE_UNIT_LEFT_OUT && has_secret(&record) &&
        (size_t)record.__line < problem->case_count && !may_read_students_file(problem))
        return fail(error, ERROR_INPUT,
                    "problem %s: unit.sources: an #if leaves out %s, so nobody could pass it; "
                    "switch it on with a -D in build.flags, or put it under #if 0",
                    problem->id, problem->unit->tests[record.__line].name);
    if (record.__state != __JUDGE_UNIT_UNLISTED || !has_secret(&record))
        return true;
    AUTO_FREE char *name = tidy(record.__text, MAX_QUOTED);
    return fail(error, ERROR_INPUT,
                "problem %s: unit.sources: main runs a test, \"%s\", that the judge could not "
                "list; define it in one of those files, with a name that starts with test",
                problem->id, name);
}
