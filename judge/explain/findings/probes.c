// A probe goes round a call and never renames it, so that the compiler warns of it as before.
#include "explain/findings/observation.h"

#include "base/embed.h"
#include "runtime/observe.h"
#include "runtime/wire.h"

EMBED(runtime_observe, "judge/runtime/observe.h");

size_t statement_end(const struct code *code, size_t at) {
    if (code_is(code, at, "{"))
        return code->tokens[at].partner;
    if (code_is(code, at, "do")) {
        size_t body = statement_end(code, at + 1);
        return body && code_is(code, body + 1, "while") ? statement_end(code, body + 1) : 0;
    }
    if (code_calls(code, at, WORDS("if", "for", "while", "switch"))) {
        size_t end = statement_end(code, code_skip(code, at + 1));
        bool has_else = end && code_is(code, at, "if") && code_is(code, end + 1, "else");
        return has_else ? statement_end(code, end + 2) : end;
    }
    for (; !code_is(code, at, ";"); at = code_skip(code, at))
        if (code->tokens[at].token.kind == TOKEN_END ||
            code_is_any(code, at, WORDS("{", "}", ")", "]", "if", "else", "for", "while", "do")))
            return 0;
    return at;
}

static size_t loop_body(const struct code *code, size_t keyword) {
    return code_is(code, keyword, "do") ? keyword + 1 : code_skip(code, keyword + 1);
}

// The `std` of `std::printf`.
static size_t name_start(const struct code *code, size_t at) {
    return code_is(code, at - 1, "::") && code_is(code, at - 2, "std") ? at - 2 : at;
}

// Whether an expression can start here, so that the name is not being declared.
static bool is_plain_call(const struct code *code, size_t at) {
    size_t before = name_start(code, at) - 1;
    if (!code_is(code, at + 1, "(") || variable_at(code, at) ||
        code_is_any(code, before, WORDS(".", "->", "::", "~")))
        return false;
    return !code_is_word(code, before) || code_is_any(code, before, WORDS("else", "do", "return"));
}

bool names_own_function(const struct code *code, size_t at) {
    AUTO_FREE char *name = code_text(code, at, at);
    for (size_t body = 1; body < code->count; body++)
        if (code->tokens[body].body == body && code_is(code, code_function(code, body), name))
            return true;
    return false;
}

static bool calls_library(const struct code *code, size_t at, const char *const names[]) {
    return code_calls(code, at, names) && is_plain_call(code, at) && !names_own_function(code, at);
}

static bool reads_input(const struct code *code, size_t at) {
    return calls_library(code, at, WORDS("scanf", "getchar", "gets")) ||
           (calls_library(code, at, WORDS("fscanf", "getc", "fgetc", "fgets")) &&
            code_has(code, at, code->tokens[at + 1].partner, WORDS("stdin")));
}

// The semicolon of a statement that starts with `cout <<` or `cin >>`; or 0.
static size_t stream_end(const struct code *code, size_t at) {
    if (!code_is_any(code, at, WORDS("cout", "cin")) ||
        !code_is_any(code, at + 1, WORDS("<<", ">>")) ||
        !code_is_any(code, name_start(code, at) - 1, WORDS(";", "{", "}", ")", "else")) ||
        !code_is(code, code->tokens[at].parent, "{"))
        return 0;
    size_t end = code_expression_end(code, at) + 1;
    return code_is(code, end, ";") ? end : 0;
}

static bool calls_itself(const struct code *code, size_t at) {
    size_t function = code_function(code, at);
    if (!function || !code_is_word(code, at) || !code_is(code, at + 1, "("))
        return false;
    AUTO_FREE char *name = code_text(code, function, function);
    return code_is(code, at, name) && is_plain_call(code, at);
}

// Such a function may call no probe.
static bool is_in_constexpr(const struct code *code, size_t at) {
    for (at = code_function(code, at); at && !code_is_any(code, at, WORDS(";", "{", "}")); at--)
        if (code_is(code, at, "constexpr"))
            return true;
    return false;
}

static struct code_probe probe_at(const struct code *code, size_t at) {
    size_t bracket = code->tokens[at + 1].partner;
    if (code_is(code, at, "do") || code_calls(code, at, WORDS("for", "while")))
        return (struct code_probe){PROBE_LOOP, at, statement_end(code, at)};
    if (code_is(code, at, "return") && code_is(code, code_function(code, at), "main") &&
        !code_is_any(code, at + 1, WORDS(";", "{")))
        return (struct code_probe){PROBE_EXIT, at, at};
    if (calls_library(code, at, WORDS("exit", "_exit", "_Exit")))
        return (struct code_probe){PROBE_EXIT, at, bracket};
    if (reads_input(code, at))
        return (struct code_probe){PROBE_READ, at, bracket};
    // A call that writes to another stream is seen to print nothing.
    if (calls_library(code, at,
                      WORDS("printf", "puts", "putchar", "putc", "fputc", "fputs", "fprintf",
                            "vprintf", "vfprintf", "fwrite")))
        return (struct code_probe){PROBE_PRINT, at, bracket};
    if (stream_end(code, at))
        return (struct code_probe){code_is(code, at, "cin") ? PROBE_READ : PROBE_PRINT, at,
                                   stream_end(code, at) - 1};
    return calls_itself(code, at) ? (struct code_probe){PROBE_RECURSION, at, bracket}
                                  : (struct code_probe){0};
}

struct code_probes probes_find(const struct code *code) {
    struct code_probes probes = {0};
    *PUSH(probes.items, probes.count) = (struct code_probe){0};
    AUTO_FREE bool *ends_do = xcalloc(code->count, sizeof *ends_do);
    for (size_t at = 1; at < code->count && probes.count < __JUDGE_PROBES; at++) {
        if (!code->tokens[at].body || !code_is_word(code, at) || ends_do[at])
            continue;
        struct code_probe probe = probe_at(code, at);
        if (probe.last && code_is(code, at, "do"))
            ends_do[statement_end(code, at + 1) + 1] = true;
        // The `while` of a `do` that could not be read must not be taken for a loop.
        bool may_end_do = code_is(code, at, "while") && code_is(code, at - 1, ";") &&
                          probe.last == code_skip(code, at + 1) &&
                          code_has(code, code->tokens[at].parent, at, WORDS("do"));
        if (probe.last && !may_end_do && !is_in_constexpr(code, at))
            *PUSH(probes.items, probes.count) = probe;
    }
    return probes;
}

// The least that a read returns when it stores all that it is asked to. The format says how many
// items that is, since `%n` takes an argument and is not counted, and an argument may be spare.
static size_t wanted_result(const struct code *code, size_t call) {
    if (!code_is_any(code, call, WORDS("scanf", "fscanf")))
        return 0;
    size_t format = code_argument(code, call, code_is(code, call, "fscanf")), count = 0;
    if (!code_is_string(code, format))
        return 0;
    AUTO_FREE char *text = code_text(code, format, code_expression_end(code, format));
    for (const char *at = text; (at = strchr(at, '%'));) {
        at += 1 + strspn(at + 1, DIGIT_SET "hlLjztm");
        if (*at == 'n')
            break; // The items after it no longer have the numbers of their arguments.
        count += *at != '*' && *at != '%';
        if (*at == '[')
            at += strcspn(at, "]");
        at += *at == '%';
    }
    return count;
}

// The text between a probe's start and the call, and the brackets that close it.
static char *call_opening(const struct code *code, struct code_probe probe, size_t number,
                          const char **closing) {
    *closing = probe.kind == PROBE_PRINT ? "))" : ")";
    if (probe.kind == PROBE_PRINT)
        return xformat("__judge_%s(%zu, (__judge_flush(), ",
                       code_is(code, probe.at, "cout")     ? "streamed"
                       : code_is(code, probe.at, "fwrite") ? "wrote"
                                                           : "printed",
                       number);
    if (probe.kind != PROBE_READ)
        return xformat("(__JUDGE_%s(%zu), ", probe.kind == PROBE_EXIT ? "EXIT" : "TURN", number);
    if (code_is(code, probe.at, "cin"))
        return xformat("__judge_extracted(%zu, ", number);
    if (code_is_any(code, probe.at, WORDS("fgets", "gets")))
        return xformat("__judge_read_line(%zu, ", number);
    return xformat("__judge_read(%zu, %zu, ", number, wanted_result(code, probe.at));
}

// "while (a) b;" becomes "{RESET; while (a) {TURN; b;} RESET;}".
static void open_loop(const struct code *code, struct code_probe loop, size_t number,
                      struct patch *patch) {
    AUTO_FREE char *enter = xformat("{__JUDGE_RESET(%zu); ", number);
    AUTO_FREE char *turn = xformat("{__JUDGE_TURN(%zu); ", number);
    patch_before(patch, code, loop.at, enter);
    patch_after(patch, code, loop_body(code, loop.at) - 1, turn);
}

static void close_loop(const struct code *code, struct code_probe loop, size_t number,
                       struct patch *patch) {
    AUTO_FREE char *leave = xformat(" __JUDGE_RESET(%zu);}", number);
    patch_after(patch, code, statement_end(code, loop_body(code, loop.at)), "}");
    patch_after(patch, code, loop.last, leave);
}

struct patch probes_patch(const struct code *code) {
    struct patch patch = {0};
    struct code_probes probes = probes_find(code);
    // Where loops end together the inner one comes first, and each ends before what follows starts.
    for (size_t i = probes.count; i--;)
        if (probes.items[i].kind == PROBE_LOOP)
            close_loop(code, probes.items[i], i, &patch);
    for (size_t i = 1; i < probes.count; i++) {
        const struct code_probe probe = probes.items[i];
        if (probe.kind == PROBE_LOOP) {
            open_loop(code, probe, i, &patch);
        } else if (code_is(code, probe.at, "return")) {
            AUTO_FREE char *note = xformat(" __JUDGE_EXIT(%zu), ", i);
            patch_after(&patch, code, probe.at, note);
        } else {
            const char *closing;
            AUTO_FREE char *opening = call_opening(code, probe, i, &closing);
            patch_before(&patch, code, name_start(code, probe.at), opening);
            patch_after(&patch, code, probe.last, closing);
        }
    }
    free(probes.items);
    return patch;
}

char *probes_runtime(void) {
    _Static_assert(sizeof(struct __judge_notes) <= WIRE_REPORT_BYTES, "the notes fit the report");
    return xformat("#define __JUDGE_REPORT_HEADER %uu, %uu, %d, %d\n%s", (uint32_t)WIRE_ANSWER_MARK,
                   (uint32_t)(WIRE_ANSWER_MARK >> 32), WIRE_REPORT, WIRE_REPORT_BYTES,
                   runtime_observe);
}
