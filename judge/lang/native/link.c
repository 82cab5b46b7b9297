#include "lang/native/native.h"

#include <fcntl.h>
#include <fnmatch.h>

#include "base/files.h"
#include "lang/inspect.h"

// Beyond this, the small code model cannot address the data, and the link would fail.
#define LINKABLE_BYTES (2000 * MIB)
#define MAX_TRAP_ROUNDS 4
#define RENAMES_FILE "__renames"
// In runtime/calls.c. objcopy gives no two symbols one name, so each gets an alias of it.
#define TRIPWIRE "__judge_tripwire"
// The same goes for a function that is wrapped, whose wrapper may be in the object that calls it.
#define WRAPPED "__judge_wrapped."

struct link {
    struct linked_object *objects;
    size_t count;
    struct strings plain_names; // of all the objects
    struct strings wrapped;
    struct source members; // names the object that holds what is needed of the archives
    struct build_attempt joining;
};

static void link_free(struct link *link) {
    free(link->objects);
    source_free(&link->members);
    build_attempt_free(&link->joining);
    strings_free(&link->plain_names);
    strings_free(&link->wrapped);
}

// The first object that has a main keeps it: the teacher's before the unit's, and that before the
// main with which a student tried out another file.
static struct link list_objects(const struct build *build, const struct build_attempt *attempt) {
    struct link link = {0};
    size_t next = 0;
    for (; next < build->object_count && build->objects[next].is_provided; next++)
        if (!build->objects[next].is_archive)
            *PUSH(link.objects, link.count) = build->objects[next];
    if (build->unit)
        *PUSH(link.objects, link.count) =
            (struct linked_object){.file = build->unit, .facts = &attempt->facts};
    for (; next < build->object_count; next++)
        *PUSH(link.objects, link.count) = build->objects[next];
    return link;
}

static bool is_wanted(const struct link *link, const char *symbol) {
    bool is_used = equal(symbol, "main");
    for (size_t i = 0; i < link->count; i++) {
        if (symbols_contain(&link->objects[i].facts->defined, symbol))
            return false;
        is_used |= symbols_contain(&link->objects[i].facts->undefined, symbol);
    }
    return is_used;
}

// objcopy needs a folder to work on an archive, which it may not make. So the members that the
// program needs are joined into one object first. The group lets archives come in any order.
static bool add_archives(const struct build *build, struct link *link,
                         struct build_attempt *attempt, struct error *error) {
    AUTO_STRINGS struct strings command = {0};
    strings_add_words(
        &command, WORDS(build->toolchain->commands[COMMAND_LINK].items[0], "-r", "--start-group"));
    for (size_t i = 0; i < build->object_count; i++) {
        const struct linked_object *object = &build->objects[i];
        if (!object->is_archive)
            continue;
        strings_take(&command, object_name(COMPILED_PREFIX, object->file));
        for (const char *const *name = strings_words(&object->facts->defined); *name; name++) {
            if (!is_wanted(link, *name))
                continue;
            strings_take(&command, xformat("--undefined=%s", *name));
            if (!link->members.build_name)
                link->members.build_name = xformat(MEMBERS_PREFIX "%s", object->file->build_name);
        }
    }
    if (!link->members.build_name)
        return true;
    AUTO_FREE char *joined = object_name(COMPILED_PREFIX, &link->members);
    strings_add_words(&command, WORDS("--end-group", "-o", joined));
    struct build joining = *build;
    joining.unit = &link->members;
    *PUSH(link->objects, link->count) = (struct linked_object){.file = &link->members,
                                                               .facts = &link->joining.facts,
                                                               .is_provided = true,
                                                               .is_teachers_alone = true};
    return build_step(build, &command, attempt, error) &&
           (!attempt->succeeded || build_read_object(&joining, &link->joining, error));
}

// Returns a sentence if a student's object defines a name that the recipe keeps for the teacher.
static char *find_reserved(const struct build_recipe *recipe, const struct link *link) {
    for (size_t i = 0; recipe && i < link->count; i++) {
        const struct linked_object *object = &link->objects[i];
        const struct strings *defined = &object->facts->defined;
        for (size_t j = 0; !object->is_teachers_alone && j < defined->count; j++)
            for (const char *const *pattern = strings_words(&recipe->reserved); *pattern; pattern++)
                if (fnmatch(*pattern, defined->items[j], 0) == 0)
                    return xformat("%.100s belongs to the test framework; rename it",
                                   defined->items[j]);
    }
    return NULL;
}

// A student's own tests may have the names of the teacher's, and are then set aside like a main.
static bool is_name_of_test(const struct link *link, size_t index, const char *name) {
    const struct linked_object *own = &link->objects[index];
    if (own->is_provided || !symbols_contain(&own->facts->defined, name))
        return false;
    for (const struct linked_object *object = link->objects; object < own; object++) {
        bool is_shared = false;
        if (!object_has_tests(object->facts) || !object->is_provided ||
            !symbols_contain(&object->facts->defined, name) ||
            !strings_contain(&object->facts->functions, name))
            continue;
        // Both have what a header defines, and that mistake is for the linker to report.
        for (size_t i = 0; i < object->file->other_count; i++)
            is_shared |= source_defines(&object->file->others[i], name);
        return !is_shared;
    }
    return false;
}

// Whether the object is to get the library's function, although a student has one of that name.
static bool wants_library(const struct link *link, const struct linked_object *object,
                          const char *name) {
    for (size_t i = 0; i < link->count && link->objects[i].is_provided; i++)
        if (symbols_contain(&link->objects[i].facts->defined, name))
            return false;
    return symbols_contain(&object->facts->from_library, name);
}

static bool has_spare_main(const struct build *build, const struct link *link, size_t index) {
    // The driver refers to a function's main, but never calls it.
    if (build->toolchain->purpose == BUILD_CALLS &&
        symbols_contain(&link->objects[index].facts->defined, "__judge_call"))
        return link->objects[index].facts->defines_main;
    for (size_t i = 0; i < index; i++)
        if (link->objects[i].facts->defines_main)
            return link->objects[index].facts->defines_main;
    return false;
}

// With or without an alignment, and std::nothrow.
static bool is_standard_new(const char *symbol) {
    return fnmatch("_Zn[wa]m?(St11align_val_t)?(RKSt9nothrow_t)", symbol, FNM_EXTMATCH) == 0;
}

// runtime/leaks.c has a function for each, with a prefix, that records where it was called.
static bool is_tracked(const char *name) {
    return is_one_of(name, tracked_allocators) || is_standard_new(name);
}

static void add_tracked_allocators(const struct linked_object *object, const struct link *link,
                                   const struct strings *taken, struct buffer *renames) {
    for (const char *const *name = strings_words(&object->facts->undefined); *name; name++)
        if (is_tracked(*name) && !symbols_contain(&link->plain_names, *name) &&
            !strings_contain(taken, *name))
            buffer_printf(renames, "%s __judge_tracked_%s\n", *name, *name);
}

// runtime/unset.c has these.
static void add_filled_allocators(const struct linked_object *object, const struct link *link,
                                  const struct strings *taken, struct buffer *renames) {
    const char *const *allocators = WORDS("malloc", "calloc", "realloc");
    for (const char *const *name = allocators; *name; name++)
        if (symbols_contain(&object->facts->undefined, *name) &&
            !symbols_contain(&link->plain_names, *name) && !strings_contain(taken, *name))
            buffer_printf(renames, "%s __judge_filled_%s\n", *name, *name);
}

static const char *const *tripwires_of(const struct build *build) {
    static const struct strings none;
    return strings_words(build->options->tripwires ? build->options->tripwires : &none);
}

static bool has_wrapper(const struct link *link, const char *name) {
    AUTO_FREE char *wrapper = xformat("__wrap_%s", name);
    return symbols_contain(&link->plain_names, wrapper);
}

// Does what the linker's --wrap would, but leaves the calls of the judge and of the libraries
// alone.
static void add_wrapped(const struct build *build, const struct link *link,
                        const struct linked_object *object, struct strings *taken,
                        struct buffer *renames) {
    if (object->is_provided && starts_with(object->file->build_name, "judge_unit"))
        return;
    for (const char *const *name = strings_words(&link->wrapped); *name; name++) {
        AUTO_FREE char *real = xformat("__real_%s", *name);
        if (symbols_contain(&object->facts->undefined, *name) && !strings_contain(taken, *name)) {
            strings_add(taken, *name);
            buffer_printf(renames, "%s %s%s\n", *name,
                          has_wrapper(link, *name) ? WRAPPED : "__wrap_", *name);
        }
        if (!symbols_contain(&object->facts->undefined, real))
            continue;
        bool is_watched = build->toolchain->purpose == BUILD_LEAKS && is_tracked(*name);
        buffer_printf(renames, "%s %s%s\n", real,
                      symbols_contain(&link->plain_names, *name) ? SYMBOL_PREFIX
                      : is_watched                               ? "__judge_tracked_"
                                                                 : "",
                      *name);
        if (!strings_contain(taken, *name))
            strings_add(taken, *name);
    }
}

static bool rename_symbols(const struct build *build, const struct link *link, size_t index,
                           struct build_attempt *attempt, struct error *error) {
    AUTO_BUFFER struct buffer renames = {0};
    AUTO_STRINGS struct strings taken = {0};
    for (const char *const *name = tripwires_of(build); *name; name++) {
        if (link->objects[index].is_teachers_alone ||
            !symbols_contain(&link->objects[index].facts->undefined, *name))
            continue;
        strings_add(&taken, *name);
        buffer_printf(&renames, "%s " TRIPWIRE ".%s\n", *name, *name);
    }
    add_wrapped(build, link, &link->objects[index], &taken, &renames);
    for (size_t i = 0; i < link->plain_names.count; i++) {
        const char *name = link->plain_names.items[i];
        if (strings_contain(&taken, name) || wants_library(link, &link->objects[index], name))
            continue;
        buffer_printf(&renames, "%s " SYMBOL_PREFIX "%s", name, name);
        if (equal(name, "main") ? has_spare_main(build, link, index)
                                : is_name_of_test(link, index, name))
            buffer_printf(&renames, ".%zu", index);
        buffer_add(&renames, "\n");
    }
    if (build->toolchain->purpose == BUILD_LEAKS && !link->objects[index].is_teachers_alone)
        add_tracked_allocators(&link->objects[index], link, &taken, &renames);
    else if (!purposes[build->toolchain->purpose].is_sanitized)
        add_filled_allocators(&link->objects[index], link, &taken, &renames);
    if (!write_in(build->folder, RENAMES_FILE, buffer_string(&renames), error))
        return false;
    AUTO_FREE char *from = object_name(COMPILED_PREFIX, link->objects[index].file);
    AUTO_FREE char *to = object_name(RENAMED_PREFIX, link->objects[index].file);
    AUTO_STRINGS struct strings command = {0};
    strings_add_all(&command, &build->toolchain->commands[COMMAND_OBJCOPY]);
    strings_add_words(&command, WORDS("--redefine-syms", RENAMES_FILE, from, to));
    return build_step(build, &command, attempt, error);
}

static void add_objects(const struct build *build, const struct link *link,
                        struct strings *command) {
    for (size_t i = 0; i < link->count; i++)
        strings_take(command, object_name(RENAMED_PREFIX, link->objects[i].file));
    if (build->traps && build->traps->symbols.count)
        strings_take(command, traps_object());
}

// `option` may be NULL.
static bool run_linker(const struct build *build, const struct link *link, const char *option,
                       struct build_attempt *attempt, struct error *error) {
    const struct strings *pattern = &build->toolchain->commands[COMMAND_LINK];
    AUTO_STRINGS struct strings command = {0};
    for (size_t word = 0; word < pattern->count; word++) {
        if (equal(pattern->items[word], OBJECT_FILE))
            add_objects(build, link, &command);
        else
            strings_add(&command, pattern->items[word]);
    }
    for (const char *const *name = tripwires_of(build); *name; name++)
        strings_take(&command, xformat("--defsym=" TRIPWIRE ".%s=" TRIPWIRE, *name));
    for (const char *const *name = strings_words(&link->wrapped); *name; name++)
        if (has_wrapper(link, *name))
            strings_take(&command, xformat("--defsym=" WRAPPED "%s=" SYMBOL_PREFIX "__wrap_%s",
                                           *name, *name));
    if (option)
        strings_add(&command, option);
    return build_step(build, &command, attempt, error);
}

// A log is bounded, so one link may not name all that is missing.
static bool set_traps(const struct build *build, const struct link *link, struct error *error) {
    for (int round = 0; round < MAX_TRAP_ROUNDS; round++) {
        AUTO_BUILD_ATTEMPT struct build_attempt spelt = {0}, mangled = {0}, compiled = {0};
        size_t count = build->traps->symbols.count;
        if (!run_linker(build, link, "--no-demangle", &mangled, error))
            return false;
        bool is_cpp = build->toolchain->language->id == LANGUAGE_CPP;
        if (is_cpp && !mangled.succeeded && !run_linker(build, link, NULL, &spelt, error))
            return false;
        traps_add(build->traps, build->files, &mangled.diagnostics,
                  is_cpp ? &spelt.diagnostics : &mangled.diagnostics);
        if (build->traps->symbols.count == count)
            break;
        if (!traps_compile(build->traps, build, &compiled, error))
            return false;
        if (!compiled.succeeded) {
            traps_free(build->traps);
            break;
        }
    }
    return true;
}

bool build_link(const struct build *build, struct build_attempt *attempt, int *program,
                struct error *error) {
    AUTO(link_free) struct link link = list_objects(build, attempt);
    for (size_t i = 0; i < build->object_count; i++)
        if (!build->objects[i].is_archive)
            attempt->facts.static_bytes += build->objects[i].facts->static_bytes;
    attempt->limit = find_reserved(build->options->recipe, &link);
    attempt->succeeded = !attempt->limit;
    if (attempt->limit || attempt->facts.static_bytes > LINKABLE_BYTES)
        return true;
    struct build linking = *build;
    linking.toolchain = build->linker;
    size_t compiler_said = attempt->diagnostics.count;
    if (!add_archives(&linking, &link, attempt, error))
        return false;
    for (size_t i = 0; i < link.count; i++)
        strings_add_all(&link.plain_names, &link.objects[i].facts->plain_names);
    symbols_sort(&link.plain_names);
    recipe_wrapped(build->options->recipe, &link.wrapped);
    for (size_t i = 0; i < link.count && attempt->succeeded; i++)
        if (!rename_symbols(&linking, &link, i, attempt, error))
            return false;
    if (attempt->succeeded && build->traps && !set_traps(&linking, &link, error))
        return false;
    if (attempt->succeeded && !run_linker(&linking, &link, NULL, attempt, error))
        return false;
    if (!attempt->succeeded && recipe_has_tests(build->options->recipe))
        discreet_link(build, &attempt->diagnostics);
    if (!attempt->succeeded)
        return true;
    *build->linker->has_worked = true;
    diagnostics_truncate(&attempt->diagnostics, compiler_said);
    AUTO_FREE char *path = path_join(build->folder, PROGRAM_FILE);
    *program = load_program(path, error);
    return *program >= 0;
}

int load_program(const char *path, struct error *error) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    int program = file < 0 ? -1 : memory_file(NULL, 0, error);
    if (program < 0 || !blob_write(blob_of_file(file), program)) {
        fail_errno(error, ERROR_HOST, "cannot load %s", path);
        close_indirect(&program);
    }
    return program;
}

bool save_program(int program, const char *path, struct error *error) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return (file >= 0 && blob_write(blob_of_file(program), file)) ||
           fail_errno(error, ERROR_HOST, "cannot write %s", path);
}
