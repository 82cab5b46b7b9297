#include "lang/native/native.h"

// Only so many of the likeliest files are tried as the root, or asked for a symbol.
#define MAX_HELPERS 32

static bool start_build(const struct project *project, const struct unit *unit, struct build *build,
                        struct error *error) {
    *build = (struct build){.options = &project->options,
                            .folder = project->folder->path,
                            .files = &project->files,
                            .listed_files = project->options.lists_marks ? &project->files : NULL,
                            .unit = unit ? &unit->view : NULL};
    if (!unit)
        return true;
    build->toolchain = toolchain_for(unit->view.language, &project->options, error);
    return build->toolchain;
}

static bool refuse_if_not_text(const struct source *file, struct build_attempt *attempt) {
    if (file->not_text)
        attempt->limit = source_describe_not_text(file);
    return file->not_text;
}

static bool compile_unit(struct project *project, struct unit *unit, struct error *error) {
    if (unit->is_compiled)
        return true;
    unit->is_compiled = true;
    struct build build;
    if (refuse_if_not_text(&unit->view, &unit->attempt))
        return true;
    if (!start_build(project, unit, &build, error))
        return false;
    if (unit->standing == STANDING_PROVIDED)
        return build_provided(&build, unit, error);
    bool ran = build_is_bare(&project->options)
                   ? build_file(&build, unit->view.build_name, &unit->attempt, error)
                   : build_unit_by_trial(&build, &unit->attempt, error);
    return ran && (!recipe_has_tests(project->options.recipe) ||
                   check_prototypes(&build, &unit->attempt, error));
}

// Whether a student's file that failed by itself shows why the teacher's that includes it failed.
// A brace that is left open is noticed only in the teacher's text.
static bool explains(const struct build_attempt *alone, const struct build_attempt *included) {
    const struct diagnostic *own = diagnostics_first_error(&alone->diagnostics),
                            *first = diagnostics_first_error(&included->diagnostics);
    if (included->blames_teacher)
        return starts_with(own->text, "expected");
    return equal(own->file, first->file) && own->line == first->line;
}

// The log of a teacher's file is cut to one line, and that of the student's own need not be.
static bool find_broken(struct project *project, struct unit *failed, struct error *error) {
    const struct units *units = &project->units;
    project->broken = failed;
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        if (failed->standing != STANDING_PROVIDED || failed->attempt.limit ||
            !project->files.members[unit->member].is_in_teachers ||
            !source_file_named(&failed->view, unit->view.name))
            continue;
        if (!compile_unit(project, unit, error))
            return false;
        if (!unit->attempt.succeeded &&
            (unit->view.not_text || explains(&unit->attempt, &failed->attempt))) {
            project->broken = unit;
            break;
        }
    }
    return true;
}

static bool add_unit(struct project *project, struct unit *unit, struct error *error) {
    if (!compile_unit(project, unit, error))
        return false;
    unit->is_linked = true;
    return unit->attempt.succeeded || project->broken || find_broken(project, unit, error);
}

static bool build_bare_root(struct project *project, const struct build *build,
                            struct error *error) {
    if (!build_file(build, build->unit->build_name, &project->whole, error))
        return false;
    if (!project->whole.succeeded || !project->whole.facts.defines_main)
        return true;
    project->form = FORM_PROGRAM;
    return build_link(build, &project->whole, &project->program, error);
}

static bool build_root(struct project *project, const struct build *build, struct error *error) {
    if (!project->root) {
        project->form = FORM_PROGRAM;
        return build_link(build, &project->whole, &project->program, error);
    }
    if (refuse_if_not_text(build->unit, &project->whole))
        return true;
    if (build_is_bare(&project->options))
        return build_bare_root(project, build, error);
    return build_by_trial(build, project, error);
}

static void forget_program(struct project *project) {
    build_attempt_free(&project->whole);
    close_indirect(&project->program);
    strings_free(&project->notes);
    traps_free(&project->traps);
    project->form = FORM_ANY;
}

static bool is_archive(const struct binary *binary) {
    return ends_with(binary->file.name, ".a");
}

static bool is_from_cpp(const struct binary *binary) {
    for (const char *const *name = strings_words(&binary->attempt.facts.undefined); *name; name++)
        if (starts_with(*name, "_Z") || starts_with(*name, "__gxx_"))
            return true;
    return false;
}

// Compiles the root, and links it with the units that are chosen so far.
static bool build_whole(struct project *project, bool with_traps, struct error *error) {
    forget_program(project);
    struct build build;
    if (!start_build(project, project->root, &build, error))
        return false;
    AUTO_FREE struct linked_object *objects =
        xcalloc(project->units.count + project->binary_count, sizeof *objects);
    build.traps = with_traps ? &project->traps : NULL;
    build.objects = objects;
    const struct language *language = &languages[LANGUAGE_C];
    for (size_t i = 0; i < project->binary_count; i++) {
        const struct binary *binary = &project->binaries[i];
        if (is_from_cpp(binary))
            language = &languages[LANGUAGE_CPP];
        objects[build.object_count++] = (struct linked_object){.file = &binary->file,
                                                               .facts = &binary->attempt.facts,
                                                               .is_provided = true,
                                                               .is_teachers_alone = true,
                                                               .is_archive = is_archive(binary)};
    }
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        if (unit->is_linked && unit->view.language->id == LANGUAGE_CPP)
            language = unit->view.language;
        bool is_provided = unit->standing == STANDING_PROVIDED;
        if (unit->is_linked && unit != project->root)
            objects[build.object_count++] = (struct linked_object){
                .file = &unit->view,
                .facts = &unit->attempt.facts,
                .is_provided = is_provided,
                .is_teachers_alone =
                    is_provided && !unit_includes_students_file(&project->files, unit)};
    }
    build.linker = project->linker = toolchain_for(language, &project->options, error);
    return build.linker && build_root(project, &build, error);
}

const struct build_attempt *project_attempt(const struct project *project,
                                            const struct unit *unit) {
    return unit == project->root ? &project->whole : &unit->attempt;
}

void project_add_marks(const struct project *project, struct strings *marks) {
    for (size_t i = 0; i < project->units.count; i++)
        if (project->units.items[i].is_linked)
            strings_add_all(marks, &project_attempt(project, &project->units.items[i])->marks);
    symbols_sort(marks);
}

static bool is_defined(const struct project *project, const char *symbol) {
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        if (unit->is_linked &&
            symbols_contain(&project_attempt(project, unit)->facts.defined, symbol))
            return true;
    }
    for (size_t i = 0; i < project->binary_count; i++)
        if (symbols_contain(&project->binaries[i].attempt.facts.defined, symbol))
            return true;
    return false;
}

// The linker shows C++ names in another form, so there any outside namespace std counts.
static bool linker_misses(const struct project *project, const char *symbol) {
    if (project->whole.succeeded)
        return false;
    if (starts_with(symbol, "_Z"))
        return !starts_with(symbol + 2 + strspn(symbol + 2, "NKTIVS"), "t") &&
               !starts_with(symbol, "_ZTVN10__cxxabi") && !starts_with(symbol, "_Zn") &&
               !starts_with(symbol, "_Zd");
    return diagnostics_miss(&project->whole.diagnostics, symbol);
}

struct helper_search {
    const size_t *order; // indexes of units
    size_t count;
    bool has_added;
};

static bool find_symbol(struct project *project, struct helper_search *search,
                        const struct unit *user, const char *symbol, struct error *error) {
    bool is_missing = linker_misses(project, symbol);
    for (size_t i = 0; i < search->count; i++) {
        struct unit *unit = &project->units.items[search->order[i]];
        if (unit->is_linked ||
            !(is_missing || (user && unit_may_override(&project->units, unit, user, symbol))) ||
            unit_is_included(&project->units, unit))
            continue;
        if (!compile_unit(project, unit, error))
            return false;
        if (unit_defines(unit, symbol)) {
            unit->wanted_for = xstrdup(symbol);
            search->has_added = true;
            return add_unit(project, unit, error);
        }
    }
    return true;
}

// `user` is NULL for a teacher's binary.
static bool find_symbols(struct project *project, struct helper_search *search,
                         const struct unit *user, const struct build_attempt *attempt,
                         struct error *error) {
    const struct strings *undefined = &attempt->facts.undefined;
    for (size_t i = 0; search->count && i < undefined->count && !project->broken; i++)
        if (!is_defined(project, undefined->items[i]) &&
            !find_symbol(project, search, user, undefined->items[i], error))
            return false;
    return true;
}

// Sets `has_added` if the program needs building again.
static bool add_helpers(struct project *project, bool *has_added, struct error *error) {
    const struct units *units = &project->units;
    AUTO_FREE size_t *order = xcalloc(units->count, sizeof *order);
    size_t count = units_order_helpers(units, order);
    struct helper_search search = {.order = order, .count = MIN(count, MAX_HELPERS)};
    for (const struct unit *unit = units->items; unit < units->items + units->count; unit++)
        if (unit->is_linked &&
            !find_symbols(project, &search, unit, project_attempt(project, unit), error))
            return false;
    for (size_t i = 0; i < project->binary_count; i++)
        if (!find_symbols(project, &search, NULL, &project->binaries[i].attempt, error))
            return false;
    *has_added = search.has_added;
    return true;
}

static size_t count_students_units(const struct units *units) {
    size_t count = 0;
    for (size_t i = 0; i < units->count; i++)
        count += units->items[i].standing != STANDING_PROVIDED;
    return count;
}

// A name that the linker misses may be in a file that does not compile.
const struct unit *project_find_culprit(const struct project *project) {
    if (project->broken)
        return project->broken;
    if (project->root && !project->units.is_one_submission)
        return NULL;
    bool link_failed = diagnostics_miss(&project->whole.diagnostics, NULL);
    for (size_t i = 0; link_failed && i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        if (unit != project->root && unit->is_compiled && !unit->attempt.succeeded &&
            unit->entry > ENTRY_MAIN && unit->standing <= STANDING_ORDINARY)
            return unit;
    }
    return NULL;
}

static bool needs_traps(const struct project *project) {
    const struct build_recipe *recipe = project->options.recipe;
    return recipe && recipe->traps_missing && !project->broken &&
           diagnostics_miss(&project->whole.diagnostics, NULL) && !project_find_culprit(project);
}

static bool build_from(struct project *project, struct unit *root, struct error *error) {
    struct units *units = &project->units;
    forget_program(project);
    project->root = root;
    project->broken = NULL;
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        unit->is_linked = unit->standing == STANDING_PROVIDED;
        free(unit->wanted_for);
        unit->wanted_for = NULL;
    }
    // Building the root replaces any object that it had as a helper.
    if (root) {
        root->is_compiled = false;
        root->is_linked = true;
    }
    bool has_one = count_students_units(units) == 1;
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        bool is_needed = unit->standing <= STANDING_REQUIRED || has_one;
        if (unit != root && is_needed && !unit_is_included(units, unit) &&
            !add_unit(project, unit, error))
            return false;
    }
    for (bool has_added = true; has_added && !project->broken;) {
        if (!build_whole(project, false, error))
            return false;
        if (project->form == FORM_ANY)
            break;
        if (!add_helpers(project, &has_added, error))
            return false;
    }
    return !needs_traps(project) || build_whole(project, true, error);
}

static struct unit *find_chosen(const struct units *units) {
    for (size_t i = 0; i < units->count; i++)
        if (units->items[i].standing == STANDING_CHOSEN)
            return &units->items[i];
    return NULL;
}

// A file that turns out to have no start gives way to the next that seems to have one, but never
// to a program that makes no use of the file that the caller chose. If none will do, the likeliest
// is built again, to be the one that the student is told about.
static bool find_root(struct project *project, struct error *error) {
    const struct units *units = &project->units;
    struct unit *end = units->items + units->count, *first = end - count_students_units(units);
    struct unit *chosen = find_chosen(units), *likeliest = chosen ? chosen : first;
    for (struct unit *root = first; root < end && root - first < MAX_HELPERS; root++) {
        if (!build_from(project, root, error))
            return false;
        bool has_failed = project->broken || !project->whole.succeeded;
        bool is_settled = project->form != FORM_ANY ||
                          (has_failed && (root == likeliest || root->entry <= ENTRY_MAIN));
        if (is_settled && (!chosen || unit_is_used(units, chosen)))
            return true;
    }
    return first == end || project->root == likeliest || build_from(project, likeliest, error);
}

static bool read_binaries(struct project *project, struct error *error) {
    const struct build_recipe *recipe = project->options.recipe;
    for (size_t i = 0; recipe && i < recipe->binaries.count; i++) {
        const struct named_blob *given = &recipe->binaries.items[i];
        struct binary *binary = PUSH(project->binaries, project->binary_count);
        *binary = (struct binary){.file = source_from_bytes(given->name, "", 0)};
        const struct build build = {
            .toolchain = toolchain_for(&languages[LANGUAGE_C], &project->options, error),
            .options = &project->options,
            .folder = project->folder->path,
            .unit = &binary->file};
        if (!build.toolchain || !build_binary(&build, given->bytes, &binary->attempt, error))
            return false;
    }
    return true;
}

static bool has_driver(const struct project *project) {
    bool has_main = false;
    for (size_t i = 0; i < project->units.count; i++)
        has_main |= project->units.items[i].entry == ENTRY_MAIN;
    // The linker takes from an archive only what is missing.
    for (size_t i = 0; i < project->binary_count; i++)
        if (project->binaries[i].attempt.facts.defines_main &&
            !(has_main && is_archive(&project->binaries[i])))
            return project->options.form != FORM_FUNCTION;
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        if (unit->standing == STANDING_PROVIDED && symbols_contain(&unit->functions, "main"))
            return project->options.form != FORM_FUNCTION;
    }
    return false;
}

// Whether a submission that could have had either form is to be built again as a bare program.
static bool turned_out_a_program(const struct project *project) {
    if (project->options.form != FORM_ANY || !recipe_has_flags(project->options.recipe))
        return false;
    return project->form == FORM_PROGRAM ||
           (!project->whole.succeeded && project->root && project->root->entry == ENTRY_MAIN);
}

bool project_build(const struct source *source, const struct compile_options *options,
                   struct project *project, struct error *error) {
    *project = (struct project){
        .options = *options, .files = fileset_make(source, options->recipe), .program = -1};
    project->units = units_rank(&project->files, source, options);
    project->folder = build_folder_make(&project->files, options->purpose, options->banned, error);
    if (!project->folder || !read_binaries(project, error))
        return false;
    if (has_driver(project)) {
        project->options.form = FORM_PROGRAM;
        return build_from(project, NULL, error);
    }
    if (!find_root(project, error))
        return false;
    if (!turned_out_a_program(project))
        return true;
    struct compile_options as_program = *options;
    as_program.form = FORM_PROGRAM;
    project_free(project);
    return project_build(source, &as_program, project, error);
}

bool project_inspect(enum build_purpose purpose, const struct source *source,
                     const struct compile_options *options, struct project *project,
                     struct error *error) {
    struct compile_options inspecting = *options;
    inspecting.purpose = purpose;
    inspecting.lists_marks = true;
    return project_build(source, &inspecting, project, error);
}

bool project_is_built(const struct project *project) {
    return !project->broken && project->whole.succeeded && project->form != FORM_ANY;
}

void project_free(struct project *project) {
    if (project->folder)
        forget_program(project);
    scratch_remove(&project->folder);
    for (size_t i = 0; i < project->binary_count; i++) {
        source_free(&project->binaries[i].file);
        build_attempt_free(&project->binaries[i].attempt);
    }
    free(project->binaries);
    units_free(&project->units);
    fileset_free(&project->files);
}
