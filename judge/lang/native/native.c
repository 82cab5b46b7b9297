#include "lang/native/native.h"

#include <unistd.h>

#include "base/files.h"
#include "lang/compile.h"
#include "lang/file_names.h"

// No student is blamed until the same tools have built a file that is known to be good.
static bool toolchain_works(const struct language *language, const struct compile_options *options,
                            struct error *error) {
    static const char canary[] = "#include <errno.h>\n#include <signal.h>\n#include <time.h>\n"
                                 "#include <unistd.h>\nint main(void) { return clock() < 0; }\n";
    AUTO_SOURCE struct source source = source_from_bytes("canary.c", canary, strlen(canary));
    AUTO_FILESET struct fileset files = fileset_make(&source, NULL);
    const struct toolchain *toolchain = toolchain_for(language, options, error);
    AUTO_SCRATCH struct scratch *folder =
        toolchain ? build_folder_make(&files, BUILD_PLAIN, NULL, error) : NULL;
    if (!folder)
        return false;
    const struct build build = {.toolchain = toolchain,
                                .linker = toolchain,
                                .options = options,
                                .folder = folder->path,
                                .unit = &source};
    AUTO_BUILD_ATTEMPT struct build_attempt attempt = {0};
    AUTO_CLOSE int program = -1;
    AUTO_FREE char *before = xformat("%s#include <abi.h>\n", language->preludes[0]);
    if (!build_object(&build, before, "", &attempt, error))
        return false;
    if (attempt.succeeded && !build_link(&build, &attempt, &program, error))
        return false;
    return attempt.succeeded ||
           fail(error, ERROR_HOST, "the compiler fails even on correct code: %s",
                attempt_cause(&attempt));
}

struct program native_program(const struct toolchain *toolchain, const struct build_recipe *recipe,
                              int file, enum form form) {
    bool sanitized = purposes[toolchain->purpose].is_sanitized;
    struct program program = {.toolchain = toolchain,
                              .file = file,
                              .form = form,
                              .sanitized = sanitized,
                              .profile = sanitized ? PROFILE_SANITIZED : PROFILE_STATIC};
    const char *name = recipe ? recipe->program_name : NULL;
    strings_take(&program.arguments, name ? xformat("./%s", name) : xstrdup(PROGRAM_NAME));
    if (sanitized || recipe_has_libraries(recipe)) {
        program.profile.reads_files = true;
        strings_add_all(&program.readable, sanitized ? &toolchain->readable : &toolchain->loaded);
        strings_add_all(&program.environment, tool_environment());
    }
    // A library that looks for its settings would otherwise ask the host's user database.
    if (recipe_has_libraries(recipe))
        strings_add(&program.environment, "HOME=.");
    return program;
}

static bool is_students(const struct unit *unit) {
    return unit->is_linked && unit->standing != STANDING_PROVIDED;
}

static void note_replaced_files(const struct source *source, const struct build_recipe *recipe,
                                struct strings *notes) {
    const struct source *teachers = recipe_provided(recipe, source->language);
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        for (size_t j = 0; j < teachers->other_count; j++)
            if (name_stands_for(file->name, teachers->others[j].name) &&
                !equal(buffer_string(&file->text), buffer_string(&teachers->others[j].text)) &&
                !strings_contain(&recipe->originals, buffer_string(&file->text)))
                strings_take(notes,
                             xformat("%s was replaced by the teacher's %s, so the changes in it "
                                     "were not used.",
                                     file->name, teachers->others[j].name));
    }
}

// Names the files that were built, root first, and passes on what decoding them changed.
static void describe_files(const struct project *project, const struct source *source,
                           struct compilation *compilation) {
    AUTO_STRINGS struct strings left_out = {0};
    if (project->root)
        strings_add(&compilation->files, project->root->view.name);
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        if (!unit->is_linked && !unit_is_included(&project->units, unit))
            strings_add(&left_out, unit->view.name);
        if (!is_students(unit) && !project->files.members[unit->member].is_in_teachers)
            continue;
        if (unit->is_linked)
            strings_add_all(&compilation->needed, &project_attempt(project, unit)->facts.undefined);
        if (unit != project->root)
            strings_add(&compilation->files, unit->view.name);
        for (size_t j = 0; j < unit->view.notes.count; j++) {
            const char *note = unit->view.notes.items[j];
            bool is_principal = equal(unit->view.name, source->name) && !source->any_principal;
            strings_take(&compilation->notes,
                         is_principal ? xstrdup(note) : xformat("%s: %s", unit->view.name, note));
        }
    }
    strings_add_all(&compilation->notes, &project->notes);
    if (project->traps.names.count && project->whole.succeeded) {
        AUTO_FREE char *names = join(strings_words(&project->traps.names), ", ");
        strings_take(
            &compilation->notes,
            xformat("Not defined, or only as static, so a case that calls one fails: %s.", names));
    }
    if (left_out.count && (source->any_principal || compilation->files.count > 1)) {
        AUTO_FREE char *names = join(strings_words(&left_out), ", ");
        strings_take(&compilation->notes, xformat("Not needed, and so not built: %s.", names));
    }
}

static bool deals_in_text(const struct interface *interface) {
    return !interface || !interface->function || interface->deals_in_text;
}

// The bytes of a string matter only once the program runs, and only where text is judged.
static char *encoding_doubt(const struct project *project, bool is_built) {
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        bool is_used = is_students(unit) || project->files.members[unit->member].is_in_teachers;
        for (size_t j = 0; is_used && j <= unit->view.other_count; j++) {
            const struct source *file = source_file(&unit->view, j);
            int line = file->ambiguous_line;
            if (!line && is_built && deals_in_text(project->options.interface))
                line = file->raw_string_line;
            if (line)
                return xformat("%s is not UTF-8, and what line %d means depends on its encoding; "
                               "name that with --encoding, such as BIG5, GBK or CP1252",
                               file->name, line);
        }
    }
    return NULL;
}

// The first required file that is absent; or NULL. In a program that builds, a source file of
// another name stands in for each that is absent.
static const char *find_missing_file(const struct project *project, bool is_built) {
    const struct build_recipe *recipe = project->options.recipe;
    size_t stand_ins = 0;
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        stand_ins += is_students(unit) && unit->standing != STANDING_REQUIRED &&
                     (is_built || unit == project->broken);
    }
    for (size_t i = 0; recipe && i < recipe->required.count; i++) {
        const char *name = recipe->required.items[i];
        bool is_there = false;
        for (size_t j = 0; j < project->files.count; j++)
            is_there |= fileset_member_is(&project->files.members[j], name);
        const struct language *language = language_of(name);
        if (is_there || (language && language->builder != &native_builder))
            continue;
        if (!language || stand_ins-- == 0)
            return name;
    }
    return NULL;
}

// A host that breaks midway shows as a limit, a fatal error, or an error in no file of the
// student's.
static bool is_plain_error(const struct project *project, const struct build_attempt *attempt) {
    const struct diagnostic *first = diagnostics_first_error(&attempt->diagnostics);
    return !attempt->limit && first->severity == DIAGNOSTIC_ERROR &&
           log_students_file(first, &project->files);
}

static bool blames_teacher(const struct project *project, const struct unit *unit,
                           const struct build_attempt *attempt) {
    if (unit && unit->standing == STANDING_PROVIDED)
        return attempt->blames_teacher;
    return log_blames_only_teacher(&attempt->diagnostics, &project->files);
}

static bool describe_failure(const struct project *project, const struct source *source,
                             struct compilation *compilation, struct error *error) {
    const struct unit *culprit = project_find_culprit(project),
                      *unit = culprit ? culprit : project->root;
    const struct build_attempt *attempt = culprit ? &culprit->attempt : &project->whole;
    const struct source *file = unit && unit->standing != STANDING_PROVIDED ? &unit->view : source;
    struct diagnostics *log = &compilation->diagnostics;
    log_for_student(&attempt->diagnostics, &project->files, file->name, log);
    compilation->log = log_text(log);
    const char *missing =
        find_missing_file(project, attempt->succeeded && project->form != FORM_ANY);
    if (missing)
        compilation->message = describe_missing_file(missing);
    else if (attempt->limit)
        compilation->message = xstrdup(attempt->limit);
    else if (attempt->succeeded)
        compilation->message = diagnose_form(file, &project->options);
    else if (!unit && !project->linker)
        compilation->message = xstrdup("every source file that was handed in is replaced by one "
                                       "that the teacher provides");
    else
        compilation->message = diagnose_files(&project->files, project->options.recipe, log);
    if (!compilation->message)
        compilation->message =
            diagnose_log(file, &project->options, &project->files, log, &compilation->complaints);
    if (!missing && !compilation->doubt && blames_teacher(project, unit, attempt))
        compilation->doubt = xstrdup("the compiler finds fault only with the teacher's files, so "
                                     "the mistake may be the teacher's");
    if (attempt->succeeded || file->not_text)
        return true;
    const struct toolchain *toolchain = toolchain_for(file->language, &project->options, error);
    if (!toolchain)
        return false;
    return (*toolchain->has_worked && is_plain_error(project, attempt)) ||
           toolchain_works(file->language, &project->options, error);
}

// The tests get the library's function. If the exercise is to write it, they try the wrong one.
static char *find_untested_function(const struct project *project, const struct unit *tests) {
    const struct source alone = source_alone(&tests->view);
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        const char *const *name = strings_words(&project_attempt(project, unit)->facts.defined);
        for (; is_students(unit) && *name; name++) {
            AUTO_FREE char *call = xformat("%s (", *name);
            if (symbols_contain(&tests->attempt.facts.from_library, *name) &&
                source_has_sequence(&alone, call))
                return xformat("%s defines its own %.100s, but the tests call the library's",
                               unit->view.name, *name);
        }
    }
    return NULL;
}

// What the teacher's units, whose logs are not shown, have found out about the student's files.
static void describe_tests(const struct project *project, const struct unit *unit,
                           struct compilation *compilation) {
    const struct build_attempt *attempt = &unit->attempt;
    if (attempt->distrust && !compilation->distrust)
        compilation->distrust = xstrdup(attempt->distrust);
    if (!compilation->distrust && object_has_tests(&attempt->facts))
        compilation->distrust = find_untested_function(project, unit);
    for (size_t i = 0; i < attempt->diagnostics.count; i++) {
        AUTO_FREE char *undeclared =
            diagnose_undeclared(&project->files, &attempt->diagnostics.items[i]);
        AUTO_FREE char *note =
            undeclared ? xformat("%s, or it is taken to return an int.", undeclared) : NULL;
        if (note && !strings_contain(&compilation->notes, note))
            strings_add(&compilation->notes, note);
    }
}

static void describe_success(struct project *project, const struct source *source,
                             struct compilation *compilation) {
    struct diagnostics *log = &compilation->diagnostics;
    log_for_student(&project->whole.diagnostics, &project->files,
                    project->root ? project->root->view.name : source->name, log);
    for (size_t i = 0; i < project->units.count; i++) {
        const struct unit *unit = &project->units.items[i];
        if (is_students(unit) && unit != project->root)
            log_for_student(&unit->attempt.diagnostics, &project->files, unit->view.name, log);
        if (unit->standing == STANDING_PROVIDED && recipe_has_tests(project->options.recipe))
            describe_tests(project, unit, compilation);
    }
    compilation->log = log_text(log);
    project_add_marks(project, &compilation->marks);
    compilation->executable =
        native_program(project->linker, project->options.recipe, project->program, project->form);
    project->program = -1;
    compilation->executable.static_bytes = project->whole.facts.static_bytes;
    compilation->ignores_main = project->form == FORM_FUNCTION && project->whole.facts.defines_main;
}

static bool native_compile(const struct source *source, const struct compile_options *options,
                           struct compilation *compilation, struct error *error) {
    if (purposes[options->purpose].is_sanitized && !sandbox_landlock_abi()) {
        compilation->is_unavailable = true;
        compilation->message = xstrdup("the sanitizers need Landlock, which this host lacks");
        return true;
    }
    AUTO_PROJECT struct project project = {0};
    if (!project_build(source, options, &project, error))
        return false;
    describe_files(&project, source, compilation);
    note_replaced_files(source, options->recipe, &compilation->notes);
    compilation->built = project_is_built(&project) && !find_missing_file(&project, true);
    compilation->doubt = encoding_doubt(&project, compilation->built);
    if (!compilation->doubt)
        compilation->doubt = units_find_doubt(&project.units, project.root, &compilation->rivals);
    if (!compilation->built)
        return describe_failure(&project, source, compilation, error);
    describe_success(&project, source, compilation);
    return true;
}

static bool native_digest_tools(const struct source *source, const struct compile_options *options,
                                struct digest *digest, struct error *error) {
    const struct toolchain *toolchain = toolchain_for(source->language, options, error);
    if (toolchain)
        digest_string(digest, toolchain->identity.hex);
    return toolchain;
}

// A program is stored as one file, which is named for its form and the language that linked it.
static char *stored_path(const char *folder, enum form form, const struct language *language) {
    return xformat("%s/%s-%s", folder, form_name(form), language->name);
}

static bool native_store(const struct program *program, const char *folder, struct error *error) {
    AUTO_FREE char *path = stored_path(folder, program->form, program->toolchain->language);
    return save_program(program->file, path, error);
}

static bool native_load(const char *folder, const struct compile_options *options,
                        struct program *program, struct error *error) {
    for (enum form form = FORM_FUNCTION; form <= FORM_PROGRAM; form++) {
        for (const struct language *language = languages; language < languages + LANGUAGE_COUNT;
             language++) {
            AUTO_FREE char *path = stored_path(folder, form, language);
            if (access(path, F_OK) != 0)
                continue;
            const struct toolchain *toolchain = toolchain_for(language, options, error);
            if (!toolchain)
                return false;
            *program = native_program(toolchain, options->recipe, load_program(path, error), form);
            return program->file >= 0;
        }
    }
    return fail(error, ERROR_HOST, "the cache changed while it was being read");
}

bool native_examine(const struct program *program, const struct strings *command, size_t limit,
                    struct buffer *printed, struct error *error) {
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    if (!folder)
        return false;
    AUTO_FREE char *path = path_join(folder->path, PROGRAM_FILE);
    // Confined like the compiler: it parses a file that the student shaped.
    const struct job job = toolchain_job(program->toolchain, command, folder->path, NULL);
    struct outcome outcome;
    return save_program(program->file, path, error) &&
           tool_capture(job, limit, printed, &outcome, error);
}

bool native_symbolize(const struct program *program, const struct strings *addresses,
                      struct strings *lines, struct error *error) {
    AUTO_STRINGS struct strings command = {0};
    strings_add_all(&command, &program->toolchain->commands[COMMAND_ADDR2LINE]);
    strings_add_words(&command,
                      WORDS("--addresses", "--functions", "--inlines", "-e", PROGRAM_FILE));
    strings_add_all(&command, addresses);
    AUTO_BUFFER struct buffer printed = {0};
    buffer_add(&printed, "\n");
    if (!native_examine(program, &command, MIB, &printed, error))
        return false;
    // Each address is printed on a line of its own, before its places.
    const char *at = strstr(printed.data, "\n0x");
    for (size_t i = 0; i < addresses->count; i++) {
        const char *next = at ? strstr(at + 1, "\n0x") : NULL;
        strings_take(lines,
                     at ? xstrndup(at, next ? (size_t)(next - at) : strlen(at)) : xstrdup(""));
        at = next;
    }
    return true;
}

static bool native_locate(const struct program *program, const struct source *source,
                          const struct strings *addresses, struct place *place,
                          struct error *error) {
    AUTO_STRINGS struct strings lines = {0};
    if (!native_symbolize(program, addresses, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        if (source_find_place(source, lines.items[i], strlen(lines.items[i]), place))
            break;
    return true;
}

const struct builder native_builder = {
    .build = native_compile,
    .digest_tools = native_digest_tools,
    .store = native_store,
    .load = native_load,
    .locate = native_locate,
};
