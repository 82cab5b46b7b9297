#include "lang/fileset.h"

#include <unistd.h>

#include "base/files.h"
#include "lang/file_names.h"
#include "lang/libraries.h"
#include "lang/native/lexer.h"

#define NO_MEMBER SIZE_MAX

// The name in the next #include, with its quotes or angle brackets; TOKEN_END if there is none.
static struct token next_include(struct lexer *lexer) {
    struct token before_last = {0}, last = {0}, token;
    while ((token = lex_code(lexer)).kind != TOKEN_END) {
        bool is_name = token_is(before_last, "#") && token_is(last, "include");
        if (is_name && *token.start == '"' && !token.unclosed)
            break;
        const char *end = is_name && *token.start == '<' ? strpbrk(token.start, ">\n") : NULL;
        if (end && *end == '>') {
            lexer->at = end + 1;
            token.length = lexer->at - token.start;
            break;
        }
        before_last = last;
        last = token;
    }
    return token;
}

static char *written_name(struct token included) {
    AUTO_FREE char *written = xstrndup(included.start + 1, included.length - 2);
    return replace_all(written, "\\", "/");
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

static bool is_required(const char *name, const struct build_recipe *recipe) {
    return recipe && strings_contain(&recipe->required, path_name(name));
}

bool is_left_to_student(const char *name, const struct build_recipe *recipe) {
    AUTO_FREE char *stem = name_stem(name);
    for (size_t i = 0; recipe && name == path_name(name) && i < recipe->required.count; i++) {
        AUTO_FREE char *required_stem = name_stem(recipe->required.items[i]);
        if (equal(stem, required_stem))
            return true;
    }
    return false;
}

static bool is_installed(const char *name, const struct build_recipe *recipe) {
    if (!recipe_has_libraries(recipe))
        return false;
    AUTO_FREE char *usual = path_join("/usr/include", name);
    AUTO_FREE char *local = path_join("/usr/local/include", name);
    return access(usual, F_OK) == 0 || access(local, F_OK) == 0;
}

// Whether a teacher who includes this name means the system's header, if none is provided.
static bool means_system(const char *name, const struct build_recipe *recipe) {
    return (is_system_header(name) || is_installed(name, recipe)) &&
           !is_left_to_student(name, recipe);
}

// As if the folders on the way to each provided header were given with -I.
static bool is_on_include_path(const struct source *header, const char *name) {
    AUTO_FREE char *listed =
        xformat("/%s", header->listed_path ? header->listed_path : header->name);
    AUTO_FREE char *ending = xformat("/%s", name);
    return ends_with(listed, ending);
}

// A lab's own "string.h" leaves <string.h> to the C library.
static size_t resolve_angled(const struct fileset *set, size_t includer, const char *name) {
    bool may_be_students = set->members[includer].is_provided && name == path_name(name) &&
                           is_required(name, set->recipe) && !is_installed(name, set->recipe);
    for (size_t i = 0; i < set->count; i++) {
        const struct fileset_member *member = &set->members[i];
        if (i == includer || member->file->language)
            continue;
        if (member->is_provided
                ? !is_standard_header(name) && is_on_include_path(member->file, name)
                : may_be_students && !is_system_header(name) && fileset_member_is(member, name))
            return i;
    }
    return NO_MEMBER;
}

static size_t resolve(const struct fileset *set, size_t includer, struct token included) {
    AUTO_FREE char *name = written_name(included);
    if (*included.start == '<')
        return resolve_angled(set, includer, name);
    AUTO_FREE char *path = follow(set->members[includer].file->name, name);
    bool spurns_students = set->members[includer].is_provided && means_system(name, set->recipe);
    size_t best = NO_MEMBER;
    for (size_t i = 0; i < set->count; i++) {
        const struct fileset_member *member = &set->members[i];
        if ((i != includer || equal(member->file->name, name)) && may_be_included(member, path) &&
            (member->is_provided || !spurns_students) &&
            (best == NO_MEMBER || fits_better(member, &set->members[best], path)))
            best = i;
    }
    return best;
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

void fileset_mark_reached(const struct fileset *set, size_t index, bool is_reached[]) {
    is_reached[index] = true;
    for (size_t i = 0; i < set->count; i++)
        if (set->members[index].includes[i] && !is_reached[i])
            fileset_mark_reached(set, i, is_reached);
}

static void mark_in_teachers(struct fileset *set) {
    AUTO_FREE bool *is_reached = xcalloc(set->count + 1, sizeof *is_reached);
    for (size_t i = 0; i < set->count; i++) {
        struct fileset_member *member = &set->members[i];
        // The teacher's files come first, so all that they reach is known by the student's turn.
        if (member->is_provided && member->file->language)
            fileset_mark_reached(set, i, is_reached);
        member->is_in_teachers = is_reached[i] && !member->is_provided && member->file->language;
    }
}

struct fileset fileset_make(const struct source *source, const struct build_recipe *recipe) {
    const struct source *teachers = recipe_provided(recipe, source->language);
    struct fileset set = {.recipe = recipe};
    for (size_t i = 0; i < teachers->other_count; i++)
        *PUSH(set.members, set.count) =
            (struct fileset_member){.file = &teachers->others[i], .is_provided = true};
    for (size_t i = !source->name; i <= source->other_count; i++)
        if (!is_replaced(source_file(source, i), teachers))
            PUSH(set.members, set.count)->file = source_file(source, i);
    find_stand_in(&set, recipe);
    for (size_t i = 0; i < set.count; i++) {
        struct lexer lexer = lexer_of(&set.members[i].file->text);
        for (struct token quoted; (quoted = next_include(&lexer)).kind != TOKEN_END;) {
            size_t included = resolve(&set, i, quoted);
            if (included != NO_MEMBER)
                set.members[i].includes[included] = true;
            AUTO_FREE char *name = written_name(quoted);
            set.members[i].includes_required |=
                is_required(name, recipe) &&
                (*quoted.start == '"' || (name == path_name(name) && !is_system_header(name)));
        }
    }
    mark_in_teachers(&set);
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

const char *fileset_file_macro(const struct fileset *set, size_t index) {
    const struct source *file = set->members[index].file;
    if (file->listed_path)
        return file->listed_path;
    // The file may have been renamed on its way through an LMS.
    for (size_t i = 0; set->recipe && i < set->recipe->required.count; i++)
        if (name_stands_for(file->name, set->recipe->required.items[i]))
            return set->recipe->required.items[i];
    return path_name(file->name);
}

// Moves the lexer past the bracket that closes one which is open, and returns it; or TOKEN_END.
static struct token find_closing(struct lexer *lexer, const char *opening, const char *closing) {
    struct token token;
    for (int depth = 1; depth && (token = lex_code(lexer)).kind != TOKEN_END;)
        depth += token_is(token, opening) - token_is(token, closing);
    return token;
}

// `lexer` is after the bracket that opens the parameters, which end at `end`.
static void add_prototype(struct lexer lexer, const char *end, struct token type,
                          struct buffer *out) {
    buffer_add(out, IGNORED_MAIN "(");
    struct token token = lex_code(&lexer);
    if (token.start == end)
        buffer_add(out, "void");
    for (; token.start < end; token = lex_code(&lexer))
        buffer_printf(out, "%.*s ", (int)token.length, token.start);
    buffer_printf(out, "); %.*s ", (int)type.length, type.start);
}

// Only main may lack a prototype and a return, so under its new name it is given both. No line
// moves.
static void text_without_main(const struct buffer *text, struct buffer *out) {
    struct lexer lexer = lexer_of(text);
    const char *copied = lexer.at, *body_end = NULL;
    bool is_defined = false;
    struct token type = {0};
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END; type = token) {
        struct lexer ahead = lexer;
        bool is_main = token_is(token, "main") && token_is(lex_code(&ahead), "(");
        if (!is_main && token.start != body_end)
            continue;
        buffer_add_bytes(out, copied, token.start - copied);
        copied = lexer.at;
        if (is_main && !is_defined && token_is(type, "int")) {
            const struct lexer parameters = ahead;
            const char *end = find_closing(&ahead, "(", ")").start;
            struct token next = lex_code(&ahead);
            is_defined = !token_is(next, ";");
            if (token_is(next, "{")) {
                add_prototype(parameters, end, type, out);
                body_end = find_closing(&ahead, "{", "}").start;
            }
        }
        buffer_add(out, is_main ? IGNORED_MAIN : ";return 0;}");
    }
    buffer_add_bytes(out, copied, lexer.end - copied);
}

static void point_includes(const struct fileset *set, size_t index, struct buffer *text) {
    struct lexer lexer = lexer_of(&set->members[index].file->text);
    const char *copied = lexer.at;
    for (struct token quoted; (quoted = next_include(&lexer)).kind != TOKEN_END;) {
        size_t included = resolve(set, index, quoted);
        AUTO_FREE char *name = written_name(quoted);
        if (included == NO_MEMBER &&
            !(set->members[index].is_provided && means_system(name, set->recipe)))
            continue;
        buffer_add_bytes(text, copied, quoted.start - copied);
        if (included == NO_MEMBER)
            buffer_printf(text, "<%s>", name);
        else
            buffer_printf(text, "\"%s\"", set->members[included].file->build_name);
        copied = lexer.at;
    }
    buffer_add_bytes(text, copied, lexer.end - copied);
}

// A teacher who renames the student's main may want to call it.
static bool loses_main(const struct fileset *set, size_t index) {
    bool loses = set->members[index].is_in_teachers;
    for (size_t i = 0; loses && set->members[i].is_provided; i++)
        loses = !source_has_sequence(set->members[i].file, "# define main");
    return loses;
}

void fileset_text(const struct fileset *set, size_t index, struct buffer *text) {
    if (!loses_main(set, index)) {
        point_includes(set, index, text);
        return;
    }
    AUTO_BUFFER struct buffer pointed = {0};
    point_includes(set, index, &pointed);
    text_without_main(&pointed, text);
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
