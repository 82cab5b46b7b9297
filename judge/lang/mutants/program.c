#include "lang/mutants/mutants.h"

#include <inttypes.h>

#include "base/embed.h"
#include "lang/code/patch.h"

EMBED(runtime_mutants, "judge/runtime/mutants.h");

enum {
    MAX_BUILDS = 3,
    // The copies are numbered from these lines on, which no source reaches.
    SITE_LINES = 2000000,
    MUTANT_LINES = 3000000,
};
#define NO_SITE SIZE_MAX

struct draft {
    struct code code;
    struct site_list sites;
    bool *is_refused; // for each site
    struct mutant_program *program;
};

static void draft_free(struct draft *draft) {
    code_free(&draft->code);
    free(draft->sites.items);
    free(draft->is_refused);
}

static const char *token_end(const struct code *code, size_t at) {
    return code->tokens[at].token.start + code->tokens[at].token.length;
}

static size_t site_of(const struct draft *draft, const struct mutation *mutation) {
    const struct code *code = &draft->code;
    const char *start = mutation->source->text.data + mutation->offset;
    for (size_t i = 0; i < draft->sites.count; i++) {
        const struct site *site = &draft->sites.items[i];
        const struct code_token *first = &code->tokens[site->first];
        if (source_file(code->source, first->file) == mutation->source &&
            (site->kind == SITE_GAP) == (mutation->length == 0) &&
            (mutation->length || start == first->token.start) && start >= first->token.start &&
            start + mutation->length <= token_end(code, site->last))
            return i;
    }
    return NO_SITE;
}

// `mutation` may be NULL.
static char *site_text(const struct code *code, const struct site *site,
                       const struct mutation *mutation) {
    struct buffer text = {0};
    const char *start = mutation ? mutation->source->text.data + mutation->offset : NULL;
    for (size_t at = site->first; at <= site->last; at++) {
        const struct token *token = &code->tokens[at].token;
        bool is_later = mutation && token->start > start;
        bool is_repeat = is_later && mutation->is_throughout && token->length == mutation->length &&
                         memcmp(token->start, start, token->length) == 0;
        if (mutation && (token->start == start || is_repeat))
            buffer_printf(&text, " %s ", mutation->replacement);
        else if (!is_later || token->start >= start + mutation->length)
            buffer_printf(&text, "%s%.*s", token_end(code, at - 1) == token->start ? "" : " ",
                          (int)token->length, token->start);
    }
    return buffer_take(&text);
}

// Only a jump goes in braces, where a declaration would compile and go out of sight.
static void add_copy(struct buffer *text, const struct code *code, const struct site *site,
                     const struct mutation *mutation) {
    if (site->kind == SITE_GAP) {
        buffer_printf(text, "__extension__({ %s; (void)0; })",
                      mutation ? mutation->replacement : "");
        return;
    }
    AUTO_FREE char *copy = site_text(code, site, mutation);
    struct lexer lexer = lexer_start(copy, strlen(copy));
    struct token first = lex_code(&lexer);
    if (site->kind != SITE_EFFECT)
        buffer_printf(text, "%s(%s)", site->kind == SITE_CONDITION ? "!!" : "", copy);
    else if (first.kind == TOKEN_END ||
             token_is_one_of(first, WORDS("return", "break", "continue")))
        buffer_printf(text, "__extension__({ %s; })", copy);
    else
        buffer_printf(text, "(void)(%s)", copy);
}

struct wrapping {
    const char *before, *after;
};

// What makes an expression fit into a gap. An else that is added must still govern the statement.
static struct wrapping wrapping_of(const struct code *code, const struct site *site, size_t index) {
    if (site->kind != SITE_GAP)
        return (struct wrapping){"", ""};
    if (code_is(code, site->first, ";"))
        return (struct wrapping){", ", ""};
    if (index && site[-1].kind == SITE_ELSE)
        return (struct wrapping){"if (", ", 0); else"};
    return (struct wrapping){"", ";"};
}

static void patch_site(const struct draft *draft, size_t index, struct patch *patch) {
    const struct code *code = &draft->code;
    const struct site *site = &draft->sites.items[index];
    const struct mutations *mutations = &draft->program->mutations;
    AUTO_BUFFER struct buffer choices = {0}, text = {0};
    size_t last_mutant = 0;
    for (size_t i = 0; i < mutations->count; i++) {
        if (draft->program->sites[i] != index)
            continue;
        last_mutant = i + 1;
        buffer_printf(&choices, "\n#line %zu\n__judge_chosen[%zu] ? ", MUTANT_LINES + i, i + 1);
        add_copy(&choices, code, site, &mutations->items[i]);
        buffer_add(&choices, " :");
    }
    // Conditions count steps even so, since another mutant may make their loop endless.
    if (draft->is_refused[index] || (!last_mutant && site->kind != SITE_CONDITION))
        return;
    buffer_printf(&text, "\n#line %zu\n", SITE_LINES + index);
    if (site->kind == SITE_ELSE) {
        AUTO_FREE char *end = code_text(code, site->last, site->last);
        buffer_printf(&text, "%s else __judge_fell_through = 1; if (__judge_skips(%zu, %zu)); else",
                      end, index, last_mutant);
    } else {
        const struct wrapping wrapping = wrapping_of(code, site, index);
        buffer_printf(&text, "%s(__judge_step(%zu),%s\n#line %zu\n", wrapping.before, index,
                      buffer_string(&choices), SITE_LINES + index);
        add_copy(&text, code, site, NULL);
        buffer_printf(&text, ")%s", wrapping.after);
    }
    buffer_printf(&text, "\n#line %d\n", code->tokens[site->last].token.line);
    size_t length = token_end(code, site->last) - code->tokens[site->first].token.start;
    patch_within(patch, code, site->first, 0, site->kind == SITE_GAP ? 0 : length, text.data);
}

static bool build_draft(const struct draft *draft, const struct compile_options *options,
                        struct error *error) {
    AUTO_PATCH struct patch patch = {0};
    for (size_t i = 0; i < draft->sites.count; i++)
        patch_site(draft, i, &patch);
    AUTO_FREE char *prefix = xformat("#define __JUDGE_SITES %zu\n#define __JUDGE_MUTATIONS %zu\n"
                                     "#define __JUDGE_OUT_OF_STEPS %d\n%s",
                                     draft->sites.count, draft->program->mutations.count,
                                     MUTANT_OUT_OF_STEPS, runtime_mutants);
    struct compile_options own = *options;
    own.purpose = BUILD_MUTANTS;
    compilation_free(&draft->program->build);
    return compile_patched(draft->code.source, &patch, prefix, &own, &draft->program->build, error);
}

static void drop_siteless(struct draft *draft) {
    struct mutant_program *program = draft->program;
    size_t kept = 0;
    for (size_t i = 0; i < program->mutations.count; i++) {
        if (program->sites[i] == NO_SITE || draft->is_refused[program->sites[i]])
            continue;
        program->mutations.items[kept] = program->mutations.items[i];
        program->sites[kept++] = program->sites[i];
    }
    program->mutations.count = kept;
}

// A missing name is reported only where it is first used, or by the linker.
static bool drop_missing_name(struct mutant_program *program, const struct diagnostic *diagnostic) {
    bool is_any_dropped = false;
    for (size_t i = 0; i < program->mutations.count; i++) {
        const char *name = program->mutations.items[i].replacement;
        AUTO_FREE char *complaint = xformat("'%s' undeclared", name);
        if (*name && (equal(diagnostic->undefined, name) || strstr(diagnostic->text, complaint))) {
            program->sites[i] = NO_SITE;
            is_any_dropped = true;
        }
    }
    return is_any_dropped;
}

// False if the compiler names nothing that could be left out.
static bool drop_refused(struct draft *draft) {
    struct mutant_program *program = draft->program;
    bool is_any_named = false;
    for (size_t i = 0; i < program->build.diagnostics.count; i++) {
        const struct diagnostic *diagnostic = &program->build.diagnostics.items[i];
        size_t line = diagnostic->line;
        if (diagnostic->severity >= DIAGNOSTIC_ERROR)
            is_any_named |= drop_missing_name(program, diagnostic);
        if (line >= MUTANT_LINES && line - MUTANT_LINES < program->mutations.count)
            program->sites[line - MUTANT_LINES] = NO_SITE;
        else if (line >= SITE_LINES && line - SITE_LINES < draft->sites.count)
            draft->is_refused[line - SITE_LINES] = true;
        else
            continue;
        is_any_named = true;
    }
    drop_siteless(draft);
    return is_any_named;
}

bool mutant_program_build(const struct source *source, const struct mutations *mutations,
                          const struct compile_options *options, struct mutant_program *program,
                          struct error *error) {
    if (!mutations->count)
        return true;
    AUTO(draft_free)
    struct draft draft = {.code = code_read(source, NULL, options->recipe), .program = program};
    draft.sites = sites_find(&draft.code);
    draft.is_refused = xcalloc(draft.sites.count + 1, sizeof *draft.is_refused);
    program->sites = xcalloc(mutations->count, sizeof *program->sites);
    for (size_t i = 0; i < mutations->count; i++) {
        *PUSH(program->mutations.items, program->mutations.count) = mutations->items[i];
        program->sites[i] = site_of(&draft, &mutations->items[i]);
    }
    drop_siteless(&draft);
    for (int builds = 0; builds < MAX_BUILDS && program->mutations.count; builds++) {
        if (!build_draft(&draft, options, error))
            return false;
        if (program->build.built)
            return true;
        if (!drop_refused(&draft))
            break;
    }
    program->mutations.count = 0;
    return true;
}

void mutant_program_free(struct mutant_program *program) {
    compilation_free(&program->build);
    free(program->mutations.items);
    free(program->sites);
    *program = (struct mutant_program){0};
}

struct program mutant_choose(const struct mutant_program *program,
                             const struct mutant_choice *mutant, int64_t max_steps) {
    AUTO_BUFFER struct buffer list = {0};
    for (size_t i = 0; i < mutant->count; i++)
        buffer_printf(&list, "%zu,", mutant->indices[i] + 1);
    return program_with_variables(&program->build.executable,
                                  "JUDGE_MUTANT=%s JUDGE_MUTANT_STEPS=%" PRId64,
                                  buffer_string(&list), max_steps);
}

struct program mutant_survey(const struct mutant_program *program, int64_t max_steps) {
    return program_with_variables(&program->build.executable, "JUDGE_MUTANT_STEPS=%" PRId64,
                                  max_steps);
}

static bool has_told(const struct buffer *errors, const char *what, int64_t number) {
    AUTO_FREE char *mark = xformat("<%s %" PRId64 ">", what, number);
    return memmem(buffer_string(errors), errors->length, mark, strlen(mark));
}

bool mutant_was_reached(const struct mutant_program *program, size_t index,
                        const struct buffer *errors) {
    return has_told(errors, "site", (int64_t)program->sites[index]);
}

int64_t mutant_steps_taken(const struct buffer *errors) {
    int64_t steps = (int64_t)1 << 40;
    while (steps > 1 && !has_told(errors, "steps", steps / 2))
        steps /= 2;
    return steps;
}
