#include "lang/fileset.h"

#include "base/files.h"
#include "lang/file_names.h"
#include "lang/native/lexer.h"

#define NO_MEMBER SIZE_MAX

// The quoted name in the next #include; TOKEN_END if there is none.
static struct token next_include(struct lexer *lexer) {
    struct token before_last = {0}, last = {0}, token;
    while ((token = lex_code(lexer)).kind != TOKEN_END) {
        if (token_is(before_last, "#") && token_is(last, "include") && *token.start == '"' &&
            !token.unclosed)
            break;
        before_last = last;
        last = token;
    }
    return token;
}

// Where a name leads from the includer's folder.
static char *follow(const char *includer, const char *name) {
    AUTO_FREE char *joined =
        xformat("%.*s%s", (int)(path_name(includer) - includer), includer, name);
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, joined, "/");
    struct buffer path = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const char *slash = strrchr(buffer_string(&path), '/');
        if (equal(parts.items[i], ".."))
            buffer_truncate(&path, slash ? slash - path.data : 0);
        else if (!equal(parts.items[i], "."))
            buffer_printf(&path, "%s%s", path.length ? "/" : "", parts.items[i]);
    }
    return buffer_take(&path);
}

bool fileset_member_is(const struct fileset_member *member, const char *name) {
    return name_stands_for(member->file->name, name) ||
           (member->stands_in_for && equal(member->stands_in_for, path_name(name)));
}

// A teacher's source file cannot be included.
static bool may_be_included(const struct fileset_member *member, const char *path) {
    return fileset_member_is(member, path) && !(member->is_provided && member->file->language);
}

static bool fits_better(const struct fileset_member *a, const struct fileset_member *b,
                        const char *path) {
    if (a->is_provided || b->is_provided)
        return !b->is_provided;
    return name_fits_better(a->file->name, b->file->name, path);
}

static size_t resolve(const struct fileset *set, size_t includer, struct token quoted) {
    AUTO_FREE char *written = xstrndup(quoted.start + 1, quoted.length - 2);
    AUTO_FREE char *slashed = replace_all(written, "\\", "/");
    AUTO_FREE char *path = follow(set->members[includer].file->name, slashed);
    size_t best = NO_MEMBER;
    for (size_t i = 0; i < set->count; i++) {
        const struct fileset_member *member = &set->members[i];
        if ((i != includer || equal(member->file->name, slashed)) &&
            may_be_included(member, path) &&
            (best == NO_MEMBER || fits_better(member, &set->members[best], path)))
            best = i;
    }
    return best;
}

static struct lexer start_member(const struct fileset *set, size_t index) {
    const struct buffer *text = &set->members[index].file->text;
    return lexer_start(buffer_string(text), text->length);
}

static bool is_replaced(const struct source *file, const struct source *teachers) {
    for (size_t i = 0; i < teachers->other_count; i++) {
        const struct source *provided = &teachers->others[i];
        if (name_stands_for(file->name, provided->name) ||
            equal(file->build_name, provided->build_name))
            return true;
    }
    return false;
}

static bool is_required(struct token quoted, const struct build_recipe *recipe) {
    AUTO_FREE char *written = xstrndup(quoted.start + 1, quoted.length - 2);
    return recipe && strings_contain(&recipe->required, path_name(written));
}

// A student's only source stands in for the only required one, where a driver includes that.
static void find_stand_in(struct fileset *set, const struct build_recipe *recipe) {
    struct fileset_member *only = NULL;
    const char *wanted = NULL;
    size_t sources = 0, required = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (set->members[i].is_provided || !set->members[i].file->language)
            continue;
        only = &set->members[i];
        sources++;
    }
    for (size_t i = 0; recipe && i < recipe->required.count; i++) {
        if (!language_of(recipe->required.items[i]))
            continue;
        wanted = recipe->required.items[i];
        required++;
    }
    if (sources == 1 && required == 1 && language_of(wanted) == only->file->language)
        only->stands_in_for = wanted;
}

struct fileset fileset_make(const struct source *source, const struct build_recipe *recipe) {
    const struct source *teachers = recipe_provided(recipe, source->language);
    struct fileset set = {0};
    for (size_t i = 0; i < teachers->other_count; i++)
        *PUSH(set.members, set.count) =
            (struct fileset_member){.file = &teachers->others[i], .is_provided = true};
    for (size_t i = !source->name; i <= source->other_count; i++)
        if (!is_replaced(source_file(source, i), teachers))
            PUSH(set.members, set.count)->file = source_file(source, i);
    find_stand_in(&set, recipe);
    for (size_t i = 0; i < set.count; i++) {
        struct lexer lexer = start_member(&set, i);
        for (struct token quoted; (quoted = next_include(&lexer)).kind != TOKEN_END;) {
            size_t included = resolve(&set, i, quoted);
            if (included != NO_MEMBER)
                set.members[i].includes[included] = true;
            set.members[i].includes_required |= is_required(quoted, recipe);
        }
    }
    return set;
}

void fileset_free(struct fileset *set) {
    free(set->members);
    *set = (struct fileset){0};
}

const struct fileset_member *fileset_find(const struct fileset *set, const char *build_name) {
    for (size_t i = 0; i < set->count; i++)
        if (equal(set->members[i].file->build_name, build_name))
            return &set->members[i];
    return NULL;
}

void fileset_text(const struct fileset *set, size_t index, struct buffer *text) {
    struct lexer lexer = start_member(set, index);
    const char *copied = lexer.at;
    for (struct token quoted; (quoted = next_include(&lexer)).kind != TOKEN_END;) {
        size_t included = resolve(set, index, quoted);
        if (included == NO_MEMBER)
            continue;
        buffer_add_bytes(text, copied, quoted.start - copied);
        buffer_printf(text, "\"%s\"", set->members[included].file->build_name);
        copied = lexer.at;
    }
    buffer_add_bytes(text, copied, lexer.end - copied);
}

static void add_included(const struct fileset *set, size_t index, bool seen[],
                         struct source *view) {
    seen[index] = true;
    for (size_t i = 0; i < set->count; i++) {
        if (seen[i] || !set->members[index].includes[i])
            continue;
        *PUSH(view->others, view->other_count) = source_alone(set->members[i].file);
        add_included(set, i, seen, view);
    }
}

struct source fileset_view(const struct fileset *set, size_t index) {
    struct source view = source_alone(set->members[index].file);
    AUTO_FREE bool *seen = xcalloc(set->count, sizeof *seen);
    add_included(set, index, seen, &view);
    return view;
}

void view_free(struct source *view) {
    free(view->others);
    *view = (struct source){0};
}
