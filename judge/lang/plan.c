#include "lang/plan.h"

#include "lang/file_names.h"
#include "lang/native/lexer.h"
#include "lang/native/steps.h"

static bool is_script(const struct planned_file *file) {
    return !file->view.language->starts_at_main;
}

static bool has_stem(const struct source *file, const char *wanted) {
    AUTO_FREE char *stem = name_stem(file->name);
    return name_stands_for(stem, wanted);
}

static bool is_named_main(const struct source *file) {
    return has_stem(file, "main") || has_stem(file, "__main__");
}

static enum entry_point native_entry(const struct planned_file *file,
                                     const struct compile_options *options) {
    const struct interface *interface = options->form == FORM_PROGRAM ? NULL : options->interface;
    const char *function = interface ? interface->entries[file->view.language->id] : NULL;
    if (function && symbols_contain(&file->functions, function))
        return ENTRY_FUNCTION;
    if (function && interface->is_class) {
        AUTO_FREE char *start = xformat("class %s {", interface->function);
        if (source_has_sequence(&file->view, start))
            return ENTRY_FUNCTION;
    }
    if (options->form != FORM_FUNCTION && symbols_contain(&file->functions, "main"))
        return source_guards_main(&file->view) ? ENTRY_MENTION : ENTRY_MAIN;
    return function && source_mentions(&file->view, function) ? ENTRY_MENTION : ENTRY_NONE;
}

// Whether a script only tries out the function that it imports: it has no input to be a program on.
static bool is_tryout(const struct fileset *files, size_t index,
                      const struct compile_options *options) {
    const struct source *script = files->members[index].file;
    if (options->form == FORM_PROGRAM || !options->interface || !options->interface->function ||
        files->members[index].is_provided)
        return false;
    const char *function = options->interface->function;
    if (script_defines(script, function) || source_reads_input(script))
        return false;
    bool imports_answer = false;
    for (size_t i = 0; i < files->count; i++) {
        const struct source *other = files->members[i].file;
        if (i == index || !source_imports(script, other))
            continue;
        bool is_answer = !files->members[i].is_provided && script_defines(other, function);
        if (source_reads_input(other) && !(is_answer && source_mentions(script, function)))
            return false;
        imports_answer |= is_answer;
    }
    return imports_answer;
}

// A teacher's script is a start only if it is named so, or imports a file of the student's.
static enum entry_point script_entry(const struct fileset *files, const struct planned_file *file,
                                     const bool tryouts[]) {
    if (file->standing == STANDING_CHOSEN)
        return ENTRY_MAIN;
    if (tryouts[file->member])
        return ENTRY_MENTION;
    bool may_start = file->standing != STANDING_PROVIDED || is_named_main(&file->view);
    for (size_t i = 0; i < files->count; i++) {
        const struct source *other = files->members[i].file;
        if (i == file->member)
            continue;
        if (!name_is_set_aside(other->name) && !tryouts[i] && source_imports(other, &file->view))
            return ENTRY_NONE;
        may_start =
            may_start || (!files->members[i].is_provided && source_imports(&file->view, other));
    }
    return may_start && !has_stem(&file->view, "__init__") ? ENTRY_MAIN : ENTRY_NONE;
}

static enum unit_standing first_standing(const struct fileset_member *member,
                                         const struct source *source) {
    if (member->is_provided)
        return STANDING_PROVIDED;
    if (member->file == source && !source->any_principal)
        return STANDING_CHOSEN;
    return name_is_set_aside(member->file->name) ? STANDING_SET_ASIDE : STANDING_ORDINARY;
}

static void mark_required(struct build_plan *plan, const char *name) {
    struct planned_file *best = NULL;
    for (struct planned_file *file = plan->files; file < plan->files + plan->count; file++) {
        if (file->standing == STANDING_PROVIDED || !name_stands_for(file->view.name, name))
            continue;
        if (!best || file->standing < best->standing ||
            (file->standing == best->standing && equal(file->view.name, name)))
            best = file;
    }
    if (best)
        best->standing = STANDING_REQUIRED;
}

static void mark_included(struct build_plan *plan) {
    struct planned_file *end = plan->files + plan->count;
    for (struct planned_file *file = plan->files; file < end; file++)
        for (const struct planned_file *other = plan->files; other < end; other++)
            if (file->standing == STANDING_ORDINARY && other != file &&
                other->standing <= STANDING_ORDINARY &&
                source_file_named(&other->view, file->view.name))
                file->standing = STANDING_INCLUDED;
}

// Negative if `a` has the better claim to be the root, and 0 if neither has.
static int compare_claims(const struct planned_file *a, const struct planned_file *b) {
    if ((a->standing == STANDING_PROVIDED) != (b->standing == STANDING_PROVIDED))
        return a->standing == STANDING_PROVIDED ? -1 : 1;
    if (a->is_taken != b->is_taken)
        return a->is_taken ? -1 : 1;
    if (a->is_whole != b->is_whole)
        return a->is_whole ? -1 : 1;
    if (a->standing != b->standing)
        return a->standing < b->standing ? -1 : 1;
    if (a->entry != b->entry)
        return a->entry < b->entry ? -1 : 1;
    return 0;
}

static int compare_names(const struct source *a, const struct source *b) {
    if (has_stem(a, "__main__") != has_stem(b, "__main__"))
        return has_stem(a, "__main__") ? -1 : 1;
    if (is_named_main(a) != is_named_main(b))
        return is_named_main(a) ? -1 : 1;
    return 0;
}

static int compare_files(const void *left, const void *right) {
    const struct planned_file *a = left, *b = right;
    // The teacher's objects are all linked, in the order of their names.
    if (a->standing == STANDING_PROVIDED && b->standing == STANDING_PROVIDED &&
        !(is_script(a) && is_script(b)))
        return is_script(a) != is_script(b) ? (int)is_script(a) - (int)is_script(b)
                                            : strcmp(a->view.name, b->view.name);
    int order = compare_claims(a, b);
    if (!order)
        order = (int)is_script(a) - (int)is_script(b);
    if (!order)
        order = compare_names(&a->view, &b->view);
    return order ? order : strcmp(a->view.name, b->view.name);
}

// Python has a custom of starting in main.py, but an editor makes a main.c for every new project.
bool plan_files_tie(const struct planned_file *a, const struct planned_file *b) {
    if (a->entry > ENTRY_MAIN || compare_claims(a, b))
        return false;
    return !is_script(a) || !is_script(b) || !compare_names(&a->view, &b->view);
}

static void find_root(struct build_plan *plan) {
    const struct planned_file *end = plan->files + plan->count, *file = plan->files;
    while (file < end && file->standing == STANDING_PROVIDED)
        file++;
    if (file == end)
        return;
    plan->root = plan->first = file;
    for (file = plan->files; file < plan->first && plan->root == plan->first; file++)
        if (file->entry == ENTRY_MAIN && is_script(file) == is_script(plan->first))
            plan->root = file;
    for (file = plan->root + 1; file < end; file++)
        if (plan_files_tie(plan->root, file) &&
            !equal(buffer_string(&file->view.text), buffer_string(&plan->root->view.text)))
            strings_add(&plan->rivals, file->view.name);
}

struct build_plan build_plan_make(const struct fileset *files, const struct source *source,
                                  const struct compile_options *options) {
    struct build_plan plan = {0};
    bool has_driver = options->form != FORM_FUNCTION && recipe_provides_main(options->recipe);
    AUTO_FREE bool *tryouts = xcalloc(files->count + 1, sizeof *tryouts);
    for (size_t i = 0; i < files->count; i++)
        tryouts[i] = files->members[i].file->language == &languages[LANGUAGE_PYTHON] &&
                     is_tryout(files, i, options);
    for (size_t i = 0; i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        const struct language *language = member->file->language;
        if (!language)
            continue;
        struct planned_file *file = PUSH(plan.files, plan.count);
        *file = (struct planned_file){.member = i,
                                      .view = fileset_view(files, i),
                                      .standing = first_standing(member, source)};
        file->is_taken = member->is_provided || file->standing == STANDING_CHOSEN ||
                         !options->takes || options->takes[language->id];
        source_functions(&file->view, &file->functions);
        symbols_sort(&file->functions);
        file->entry =
            is_script(file) ? script_entry(files, file, tryouts) : native_entry(file, options);
        file->is_whole = has_driver && !is_script(file)
                             ? file->entry != ENTRY_MAIN && file->functions.count
                             : file->entry <= ENTRY_MAIN;
    }
    if (!plan.count)
        return plan;
    for (size_t i = 0; options->recipe && i < options->recipe->required.count; i++)
        mark_required(&plan, options->recipe->required.items[i]);
    mark_included(&plan);
    qsort(plan.files, plan.count, sizeof *plan.files, compare_files);
    find_root(&plan);
    return plan;
}

void build_plan_free(struct build_plan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        view_free(&plan->files[i].view);
        strings_free(&plan->files[i].functions);
    }
    free(plan->files);
    strings_free(&plan->rivals);
    *plan = (struct build_plan){0};
}

struct links links_of(const struct source *file) {
    struct links links = {0};
    source_functions(file, &links.functions);
    struct lexer lexer = lexer_of(&file->text);
    struct token previous = {0};
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END; previous = token)
        if (previous.kind == TOKEN_WORD && token_is(token, "("))
            strings_take(&links.calls, token_text(previous));
    symbols_sort(&links.functions);
    symbols_sort(&links.calls);
    return links;
}

void links_free(struct links *links) {
    strings_free(&links->functions);
    strings_free(&links->calls);
}

bool file_uses(const struct source *user, const struct links *of_user, const struct source *other,
               const struct links *of_other) {
    if (user->language && !user->language->starts_at_main)
        return user != other && source_imports(user, other);
    for (size_t i = 0; i < of_other->functions.count; i++)
        if (symbols_contain(&of_user->calls, of_other->functions.items[i]) &&
            !symbols_contain(&of_user->functions, of_other->functions.items[i]))
            return true;
    return false;
}

static bool is_static(const struct source *file, const char *function) {
    AUTO_FREE char *start = xformat("static <word> %s (", function);
    return source_has_sequence(file, start);
}

// Beside a `start`, a function of `file` may be its own: if it is static, or `start` does not name
// it.
static bool share_a_function(const struct source *file, const struct links *a,
                             const struct links *b, const struct links *start) {
    for (size_t i = 0; i < a->functions.count; i++) {
        const char *function = a->functions.items[i];
        if (symbols_contain(&b->functions, function) &&
            (!start || (symbols_contain(&start->calls, function) && !is_static(file, function))))
            return true;
    }
    return false;
}

// The links of a student's file whose main needs another of the student's files; or NULL.
static const struct links *find_start(const struct fileset *files, const struct links links[]) {
    for (size_t i = 0; i < files->count; i++)
        for (size_t j = 0; symbols_contain(&links[i].functions, "main") && j < files->count; j++)
            if (!files->members[i].is_provided && !files->members[j].is_provided &&
                file_uses(files->members[i].file, &links[i], files->members[j].file, &links[j]))
                return &links[i];
    return NULL;
}

// `links` has those of each member.
static bool is_one_program(const struct fileset *files, const struct links links[],
                           bool has_driver) {
    const struct links *start = has_driver ? NULL : find_start(files, links);
    size_t unused = 0, readers = 0;
    for (size_t i = 0; i < files->count && unused < 2; i++) {
        const struct source *file = files->members[i].file;
        bool is_used = files->members[i].is_provided;
        for (size_t j = 0; !files->members[i].is_provided && j < files->count; j++) {
            if (j != i && !files->members[j].is_provided &&
                share_a_function(file, &links[i], &links[j], start))
                return false;
            // A file of variables alone is reached through extern.
            is_used = is_used || (j != i && file->language && file->language->starts_at_main &&
                                  !links[i].functions.count &&
                                  source_mentions(files->members[j].file, "extern"));
            is_used = is_used || file_uses(files->members[j].file, &links[j], file, &links[i]);
        }
        // Modules that each read the input are a class's answers, which one script checks.
        readers += is_used && !files->members[i].is_provided && file->language &&
                   !file->language->starts_at_main && source_reads_input(file);
        // Beside a driver every answer is used, so one that is not is a second student's.
        if (!is_used && has_driver && !is_named_main(file))
            return false;
        unused += !is_used && !start;
    }
    return unused < 2 && readers < 2;
}

bool plan_is_one_program(const struct source *sources, const struct build_recipe *recipe) {
    if (sources->other_count < 2)
        return false;
    struct source set = *sources;
    set.language = sources->others[0].language;
    AUTO_FILESET struct fileset files = fileset_make(&set, recipe);
    AUTO_FREE struct links *links = xcalloc(files.count + 1, sizeof *links);
    for (size_t i = 0; i < files.count; i++)
        links[i] = links_of(files.members[i].file);
    bool is_one = is_one_program(&files, links, recipe_provides_main(recipe));
    for (size_t i = 0; i < files.count; i++)
        links_free(&links[i]);
    return is_one;
}
