#include "lang/native/native.h"

#include <fcntl.h>
#include <fnmatch.h>

#include "base/files.h"

// Beyond this, the small code model cannot address the data, and the link would fail.
#define LINKABLE_BYTES (2000 * MIB)
#define RENAMES_FILE "__renames"
// In runtime/calls.c. objcopy gives no two symbols one name, so each gets an alias of it.
#define TRIPWIRE "__judge_tripwire"

struct link {
    struct linked_object *objects;
    size_t count;
    struct strings plain_names; // of all the objects
};

static void link_free(struct link *link) {
    free(link->objects);
    strings_free(&link->plain_names);
}

// The first object that has a main keeps it: the teacher's before the unit's, and that before the
// main with which a student tried out another file.
static struct link list_objects(const struct build *build, const struct attempt *attempt) {
    struct link link = {0};
    size_t next = 0;
    for (; next < build->object_count && build->objects[next].is_provided; next++)
        *PUSH(link.objects, link.count) = build->objects[next];
    if (build->unit)
        *PUSH(link.objects, link.count) =
            (struct linked_object){.file = build->unit, .facts = &attempt->facts};
    for (; next < build->object_count; next++)
        *PUSH(link.objects, link.count) = build->objects[next];
    for (size_t i = 0; i < link.count; i++)
        strings_add_all(&link.plain_names, &link.objects[i].facts->plain_names);
    symbols_sort(&link.plain_names);
    return link;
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

// runtime/leaks.c has a function for each, with this prefix, that records where it was called.
static void add_tracked_allocators(const struct linked_object *object, const struct link *link,
                                   struct buffer *renames) {
    const char *const *allocators =
        WORDS("malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "memalign",
              "posix_memalign", "valloc", "strdup", "strndup", "wcsdup", "getline", "getdelim",
              "asprintf", "vasprintf");
    for (const char *const *name = strings_words(&object->facts->undefined); *name; name++)
        if ((is_one_of(*name, allocators) || is_standard_new(*name)) &&
            !symbols_contain(&link->plain_names, *name))
            buffer_printf(renames, "%s __judge_tracked_%s\n", *name, *name);
}

// runtime/unset.c has these.
static void add_filled_allocators(const struct linked_object *object, const struct link *link,
                                  const struct strings *tripped, struct buffer *renames) {
    const char *const *allocators = WORDS("malloc", "calloc", "realloc");
    for (const char *const *name = allocators; *name; name++)
        if (symbols_contain(&object->facts->undefined, *name) &&
            !symbols_contain(&link->plain_names, *name) && !strings_contain(tripped, *name))
            buffer_printf(renames, "%s __judge_filled_%s\n", *name, *name);
}

static const char *const *tripwires_of(const struct build *build) {
    static const struct strings none;
    return strings_words(build->options->tripwires ? build->options->tripwires : &none);
}

static bool rename_symbols(const struct build *build, const struct link *link, size_t index,
                           struct attempt *attempt, struct error *error) {
    AUTO_BUFFER struct buffer renames = {0};
    AUTO_STRINGS struct strings tripped = {0};
    for (const char *const *name = tripwires_of(build); *name; name++) {
        if (link->objects[index].is_teachers_alone ||
            !symbols_contain(&link->objects[index].facts->undefined, *name))
            continue;
        strings_add(&tripped, *name);
        buffer_printf(&renames, "%s " TRIPWIRE ".%s\n", *name, *name);
    }
    for (size_t i = 0; i < link->plain_names.count; i++) {
        const char *name = link->plain_names.items[i];
        if (strings_contain(&tripped, name))
            continue;
        buffer_printf(&renames, "%s " SYMBOL_PREFIX "%s", name, name);
        if (equal(name, "main") && has_spare_main(build, link, index))
            buffer_printf(&renames, ".%zu", index);
        buffer_add(&renames, "\n");
    }
    if (build->toolchain->purpose == BUILD_LEAKS && !link->objects[index].is_teachers_alone)
        add_tracked_allocators(&link->objects[index], link, &renames);
    else if (!purposes[build->toolchain->purpose].is_sanitized)
        add_filled_allocators(&link->objects[index], link, &tripped, &renames);
    if (!write_in(build->folder, RENAMES_FILE, buffer_string(&renames), error))
        return false;
    AUTO_FREE char *from = object_name(COMPILED_PREFIX, link->objects[index].file);
    AUTO_FREE char *to = object_name(RENAMED_PREFIX, link->objects[index].file);
    AUTO_STRINGS struct strings command = {0};
    strings_add_all(&command, &build->toolchain->commands[COMMAND_OBJCOPY]);
    strings_add_words(&command, WORDS("--redefine-syms", RENAMES_FILE, from, to));
    return build_step(build, &command, attempt, error);
}

static bool run_linker(const struct build *build, const struct link *link, struct attempt *attempt,
                       struct error *error) {
    const struct strings *pattern = &build->toolchain->commands[COMMAND_LINK];
    AUTO_STRINGS struct strings command = {0};
    for (size_t word = 0; word < pattern->count; word++) {
        if (!equal(pattern->items[word], OBJECT_FILE))
            strings_add(&command, pattern->items[word]);
        else
            for (size_t i = 0; i < link->count; i++)
                strings_take(&command, object_name(RENAMED_PREFIX, link->objects[i].file));
    }
    for (const char *const *name = tripwires_of(build); *name; name++)
        strings_take(&command, xformat("--defsym=" TRIPWIRE ".%s=" TRIPWIRE, *name));
    return build_step(build, &command, attempt, error);
}

bool build_link(const struct build *build, struct attempt *attempt, int *program,
                struct error *error) {
    AUTO(link_free) struct link link = list_objects(build, attempt);
    for (size_t i = 0; i < build->object_count; i++)
        attempt->facts.static_bytes += build->objects[i].facts->static_bytes;
    attempt->succeeded = true;
    if (attempt->facts.static_bytes > LINKABLE_BYTES)
        return true;
    struct build linking = *build;
    linking.toolchain = build->linker;
    size_t compiler_said = attempt->diagnostics.count;
    for (size_t i = 0; i < link.count && attempt->succeeded; i++)
        if (!rename_symbols(&linking, &link, i, attempt, error))
            return false;
    if (attempt->succeeded && !run_linker(&linking, &link, attempt, error))
        return false;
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
