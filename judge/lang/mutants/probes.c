#include "lang/mutants/probes.h"

#include <inttypes.h>

#include "base/embed.h"
#include "lang/code/patch.h"

EMBED(runtime_probes, "judge/runtime/probes.h");

// They must all fit in what a run keeps of standard error.
#define MAX_MARKS 600

#define COMPARISONS "<", "<=", ">", ">=", "==", "!="
#define ASSIGNMENTS "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="

struct prober {
    struct code code;
    struct mutations mutations;
    struct patch patch;
    size_t mark_count;
};

static void prober_free(struct prober *prober) {
    code_free(&prober->code);
    mutations_free(&prober->mutations);
    patch_free(&prober->patch);
}

// Whether it is one comparison, and can be worked out twice to no other effect.
static bool is_plain_comparison(const struct code *code, size_t first, size_t last) {
    size_t comparisons = 0;
    for (size_t at = first; at <= last; at = code_skip(code, at))
        comparisons += code_is_any(code, at, WORDS(COMPARISONS));
    for (size_t at = first; at < last; at++)
        if (code_is(code, at + 1, "(") &&
            (code_is_word(code, at) || code_is_any(code, at, WORDS(")", "]", ">"))) &&
            !code_is_any(code, at, WORDS("size", "length", "top", "front", "back", "abs")))
            return false;
    return comparisons == 1 &&
           !code_has(code, first, last, WORDS(ASSIGNMENTS, "++", "--", "{", "<<", ">>", "new"));
}

// Only the operator and the numbers outside brackets change, so a copy reads the same memory.
static void probe_comparison(struct prober *prober, size_t first, size_t last) {
    const struct code *code = &prober->code;
    AUTO_FREE char *own = code_text(code, first, last);
    AUTO_STRINGS struct strings tests = {0};
    strings_take(&tests, xformat("!!(%s)", own));
    strings_take(&tests, xformat("!(%s)", own));
    for (size_t at = first + 1; at <= last; at = code_skip(code, at)) {
        if (!code_is_any(code, at, WORDS(COMPARISONS)) &&
            (code->tokens[at].token.kind != TOKEN_NUMBER ||
             code_is_any(code, at - 1, WORDS("/", "%"))))
            continue;
        AUTO_FREE char *before = code_text(code, first, at - 1);
        AUTO_FREE char *after = at < last ? code_text(code, at + 1, last) : xstrdup("");
        for (size_t i = 0; i < prober->mutations.count; i++) {
            const struct mutation *mutation = &prober->mutations.items[i];
            if (mutation->source->text.data + mutation->offset == code->tokens[at].token.start)
                strings_take(&tests, xformat("!(%s) != !(%s %s %s)", own, before,
                                             mutation->replacement, after));
        }
    }
    if (prober->mark_count + tests.count > MAX_MARKS)
        return;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, " ((void)(__judge_marks && (");
    for (size_t i = 0; i < tests.count; i++)
        buffer_printf(&text, "__judge_mark(%zu, %s), ", prober->mark_count++, tests.items[i]);
    buffer_add(&text, "0)), ");
    patch_before(&prober->patch, code, first, text.data);
    patch_after(&prober->patch, code, last, ")");
}

// A comparison is probed where it stands, and so only when its guards have let it be reached.
static void probe_expression(struct prober *prober, size_t first, size_t last) {
    const struct code *code = &prober->code;
    for (size_t end; first <= last; first = end + 1) {
        for (end = first;
             end <= last &&
             !code_is_any(code, end, WORDS(ASSIGNMENTS, "&&", "||", "?", ":", ",", "return"));)
            end = code_skip(code, end);
        if (is_plain_comparison(code, first, end - 1)) {
            probe_comparison(prober, first, end - 1);
            continue;
        }
        for (size_t at = first; at < end; at = code_skip(code, at))
            if (code_is(code, at, "("))
                probe_expression(prober, at + 1, code->tokens[at].partner - 1);
    }
}

bool probed_build(const struct source *source, const struct compile_options *options,
                  struct probed_program *program, struct error *error) {
    if (!source->language->has_c_syntax)
        return true;
    AUTO(prober_free) struct prober prober = {.code = code_read(source, NULL, options->recipe)};
    list_mutations(source, &prober.mutations);
    const struct site_list sites = sites_find(&prober.code);
    for (const struct site *site = sites.items; site < sites.items + sites.count; site++) {
        if (site->kind == SITE_CONDITION) {
            patch_before(&prober.patch, &prober.code, site->first, "(__judge_step(), ");
            patch_after(&prober.patch, &prober.code, site->last, ")");
        }
        if (site->kind != SITE_ELSE && site->kind != SITE_GAP)
            probe_expression(&prober, site->first, site->last);
    }
    free(sites.items);
    AUTO_FREE char *prefix =
        xformat("#define __JUDGE_OUT_OF_STEPS %d\n%s", MUTANT_OUT_OF_STEPS, runtime_probes);
    struct compile_options own = *options;
    own.purpose = BUILD_PROBED;
    if (!compile_patched(source, &prober.patch, prefix, &own, &program->build, error))
        return false;
    program->mark_count = program->build.built ? prober.mark_count : 0;
    if (program->build.built)
        return true;
    // What was taken for an expression was none. The traps need no change to the text.
    compilation_free(&program->build);
    return compile(source, &own, &program->build, error);
}

struct program probed_counting(const struct probed_program *program, int64_t max_steps) {
    return program_with_variables(&program->build.executable, "JUDGE_PROBE_STEPS=%" PRId64,
                                  max_steps);
}

struct program probed_marking(const struct probed_program *program, int64_t max_steps,
                              const char *marks, bool stops) {
    return program_with_variables(&program->build.executable,
                                  "JUDGE_PROBE_STEPS=%" PRId64 " JUDGE_MARKS=%s%s", max_steps,
                                  marks, stops ? " JUDGE_STOPS=1" : "");
}

bool probed_read_marks(const struct buffer *errors, char *marks) {
    bool is_any_new = false;
    for (size_t i = 0; marks[i]; i++) {
        AUTO_FREE char *told = xformat("<%zu>", i);
        if (marks[i] == '0' && strstr(buffer_string(errors), told)) {
            marks[i] = '1';
            is_any_new = true;
        }
    }
    return is_any_new;
}
