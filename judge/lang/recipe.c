#include "lang/recipe.h"

#include <fnmatch.h>

#include "base/files.h"
#include "lang/file_names.h"
#include "lang/libraries.h"
#include "lang/make/make.h"

#define BINARY_LIMIT (32 * MIB)

static const struct build_recipe default_recipe;

// No flag that names a file or a program, or passes words to another tool, may match one of these.
static const char *const allowed_flags[] = {
    "-std=+([a-z0-9+:])",
    "-ansi",
    "?(-)-pedantic?(-errors)",
    "-O?([0-3sgz]|fast)",
    "-g?(gdb)?([0-3])",
    "-[DU][A-Za-z_]*([A-Za-z0-9_])",
    "-D[A-Za-z_]*([A-Za-z0-9_])[=(]*([![:cntrl:]])",
    "-w",
    "-W*([A-Za-z0-9+=-])", // no comma, so none of -Wl, -Wp and -Wa
    "-f?(no-)@(wrapv|trapv|common|signed-char|unsigned-char|strict-aliasing|strict-overflow)",
    "-f?(no-)@(builtin|asm|inline|gnu89-inline|omit-frame-pointer|unroll-loops|float-store)",
    "-f?(no-)@(exceptions|rtti|permissive|elide-constructors|stack-protector)",
    "-fstack-protector-@(all|strong)",
    "-fno-builtin-+([a-z0-9_])",
    "-ftrivial-auto-var-init=@(zero|pattern|uninitialized)",
    "-ffp-contract=@(on|off|fast)",
    "-l@(m|c|rt|pthread)",
    "-pthread",
    "-fopenmp",
    "-Wl+(,--wrap[=,][A-Za-z_]*([A-Za-z0-9_]))", // link.c does this itself
    NULL,
};

static const char *const c_flags[] = {
    "-std=!(*++*)",
    "-f?(no-)gnu89-inline",
    "-W?(no-)?(error=)@(strict-prototypes|missing-prototypes|old-style-de*|nested-externs)",
    "-W?(no-)?(error=)@(declaration-after-statement|bad-function-cast|traditional*|c++-compat)",
    "-W?(no-)?(error=)@(implicit|implicit-int|implicit-function-declaration|int-conversion)",
    "-W?(no-)?(error=)@(incompatible-pointer-types|pointer-sign|jump-misses-init|c9*-compat)",
    "-Werror-implicit-function-declaration",
    NULL,
};

static const char *const cpp_flags[] = {
    "-std=*++*",
    "-f?(no-)@(rtti|permissive|elide-constructors)",
    "-W?(no-)?(error=)@(effc++|old-style-cast|non-virtual-dtor|overloaded-virtual|reorder)",
    NULL,
};

static bool matches_any(const char *flag, const char *const patterns[]) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, flag, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static const char *advice_for(const char *flag) {
    if (starts_with(flag, "-fsanitize"))
        return "use --sanitize, or the rule no-memory-errors";
    if (starts_with(flag, "-l"))
        return "list the library under build.libraries, without the -l";
    if (starts_with(flag, "-L"))
        return "list an archive of your own under build.provided, and an installed library under "
               "build.libraries";
    if (starts_with(flag, "-I") || starts_with(flag, "-include"))
        return "list the headers under build.provided";
    if (equal(flag, "-D") || equal(flag, "-U"))
        return "join it to the macro's name, as in -DDEBUG";
    if (strchr(flag, ' '))
        return "give each flag as a string of its own";
    return "the flags may be -std=, -ansi, -pedantic, -O, -g, -D, -U, warnings, -lm, -pthread, "
           "-Wl,--wrap= "
           "and the -f "
           "flags that the manual lists";
}

bool recipe_add_flag(struct build_recipe *recipe, const char *flag, struct error *error) {
    // fnmatch takes stack space for each repeat in a pattern.
    if (strlen(flag) > 256)
        return fail(error, ERROR_INPUT, "the flag %.40s... is over 256 bytes long", flag);
    if (!matches_any(flag, allowed_flags))
        return fail(error, ERROR_INPUT, "the flag \"%s\" is not allowed; %s", flag,
                    advice_for(flag));
    if (equal(flag, "-fopenmp") && !recipe->may.threads)
        return fail(error, ERROR_INPUT, "the flag \"%s\" needs \"allow\": [\"threads\"]", flag);
    strings_add(&recipe->flags, flag);
    return true;
}

bool recipe_add_library(struct build_recipe *recipe, const char *name, struct error *error) {
    if (!library_check_name(name, error))
        return false;
    // These are parts of the C library, which every program has.
    if (!is_one_of(name, WORDS("c", "m", "rt", "pthread")) &&
        !strings_contain(&recipe->libraries, name))
        strings_add(&recipe->libraries, name);
    return true;
}

static bool fail_twice(const char *name, struct error *error) {
    return fail(error, ERROR_INPUT, "two files are called %s; list one of them", path_name(name));
}

static bool add_binary(struct data_files *binaries, const char *name, const char *path,
                       struct error *error) {
    for (size_t i = 0; i < binaries->count; i++)
        if (equal(binaries->items[i].name, name))
            return fail_twice(name, error);
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, BINARY_LIMIT, &bytes, error) || !binary_check(name, &bytes, error))
        return false;
    data_files_take(binaries, name, &bytes, false);
    return true;
}

static bool add_source(struct source *provided, const char *name, const char *bytes, size_t length,
                       struct error *error) {
    if (source_file_named(provided, path_name(name)))
        return fail_twice(name, error);
    if (!source_add_file(provided, path_name(name), bytes, length))
        return fail(error, ERROR_INPUT, "there may be at most %d files", MAX_SOURCE_FILES);
    struct source *file = &provided->others[provided->other_count - 1];
    // What "extends" gives is listed from the problem's folder, as in "../course/lib/ask.h".
    for (const char *up; (up = strstr(name, "../"));)
        name = up + strlen("../");
    while (starts_with(name, "./"))
        name += strlen("./");
    if (name != path_name(name) && *name != '/')
        file->listed_path = xstrdup(name);
    return !file->not_text ||
           fail(error, ERROR_INPUT, "%s is %s; provide its source, or a .o or .a file, instead",
                file->name, strstr(file->name, ".so") ? "a shared library" : file->not_text);
}

// A file from outside the problem's folder lies at the top of the project.
static bool add_for_make(struct build_recipe *recipe, const char *listed, const char *path,
                         struct error *error) {
    while (starts_with(listed, "./"))
        listed += strlen("./");
    const char *name = is_plain_path(listed) ? listed : path_name(listed);
    struct data_files *files = &recipe->make_files;
    for (size_t i = 0; i < files->count; i++)
        if (equal(files->items[i].name, name))
            return fail_twice(name, error);
    if (equal(name, recipe->make_target) || equal(name, recipe->program_name))
        return fail(error, ERROR_INPUT, "%s is what make is to build", name);
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, BINARY_LIMIT, &bytes, error) ||
        (is_binary_name(name) && !binary_check(name, &bytes, error)))
        return false;
    bool is_listed = is_code_name(name) && bytes.length <= SOURCE_LIMIT &&
                     !source_file_named(&recipe->provided, path_name(name));
    if (is_listed &&
        !add_source(&recipe->provided, name, buffer_string(&bytes), bytes.length, error))
        return false;
    make_add_file(files, name, &bytes, false);
    return true;
}

bool recipe_add_provided(struct build_recipe *recipe, const char *name, const char *path,
                         struct error *error) {
    if (recipe->make_target)
        return add_for_make(recipe, name, path, error);
    if (is_binary_name(name))
        return add_binary(&recipe->binaries, path_name(name), path, error);
    AUTO_BUFFER struct buffer bytes = {0};
    return read_file(path, SOURCE_LIMIT, &bytes, error) &&
           add_source(&recipe->provided, name, buffer_string(&bytes), bytes.length, error);
}

bool recipe_add_text(struct build_recipe *recipe, const char *name, const char *text,
                     struct error *error) {
    return add_source(&recipe->provided, name, text, strlen(text), error);
}

bool recipe_require_file(struct build_recipe *recipe, const char *name, struct error *error) {
    // A build by make needs that in any case.
    if (recipe->make_target && is_read_by_make(name))
        return true;
    if (!is_code_name(name))
        return fail(error, ERROR_INPUT,
                    "\"%s\" is not the name of a source file or a header, as "
                    "\"stack.c\" is",
                    name);
    if (source_file_named(&recipe->provided, path_name(name)))
        return fail(error, ERROR_INPUT,
                    "%s is provided too, so a student's would be replaced; list "
                    "it in one place",
                    name);
    strings_add(&recipe->required, path_name(name));
    return true;
}

void recipe_free(struct build_recipe *recipe) {
    strings_free(&recipe->flags);
    source_free(&recipe->provided);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        source_free(&recipe->included[i]);
        data_files_free(&recipe->data[i]);
    }
    data_files_free(&recipe->binaries);
    data_files_free(&recipe->make_files);
    strings_free(&recipe->libraries);
    strings_free(&recipe->reserved);
    strings_free(&recipe->originals);
    free(recipe->program_name);
    free(recipe->make_target);
    strings_free(&recipe->required);
}

bool recipe_uses_make(const struct build_recipe *recipe) {
    return recipe && recipe->make_target;
}

bool recipe_provides_makefile(const struct build_recipe *recipe) {
    for (size_t i = 0; recipe && i < recipe->make_files.count; i++)
        if (is_read_by_make(recipe->make_files.items[i].name))
            return true;
    return false;
}

bool recipe_has_flags(const struct build_recipe *recipe) {
    return recipe && recipe->flags.count;
}

bool recipe_has_libraries(const struct build_recipe *recipe) {
    return recipe && recipe->libraries.count;
}

bool recipe_has_tests(const struct build_recipe *recipe) {
    return recipe && recipe->traps_missing;
}

void recipe_wrapped(const struct build_recipe *recipe, struct strings *names) {
    for (size_t i = 0; recipe && i < recipe->flags.count; i++) {
        AUTO_STRINGS struct strings words = {0};
        if (starts_with(recipe->flags.items[i], "-Wl,"))
            strings_split(&words, recipe->flags.items[i], ",=");
        for (size_t j = 2; j < words.count; j += 2)
            if (!strings_contain(names, words.items[j]))
                strings_add(names, words.items[j]);
    }
}

bool recipe_is_c_only(const struct build_recipe *recipe) {
    bool for_c = false;
    for (size_t i = 0; recipe && i < recipe->flags.count; i++) {
        const char *flag = recipe->flags.items[i];
        if (matches_any(flag, cpp_flags))
            return false;
        for_c |= equal(flag, "-ansi") || matches_any(flag, c_flags);
    }
    for (size_t i = 0; recipe && i < recipe->required.count; i++) {
        const struct language *language = language_of(recipe->required.items[i]);
        if (language && language->id != LANGUAGE_C)
            return false;
        for_c |= language != NULL;
    }
    return for_c;
}

const struct source *recipe_provided(const struct build_recipe *recipe,
                                     const struct language *language) {
    if (!recipe)
        return &default_recipe.provided;
    const struct source *included = &recipe->included[language->id];
    return included->other_count ? included : &recipe->provided;
}

bool recipe_provides_main(const struct build_recipe *recipe) {
    for (size_t i = 0; recipe && i < recipe->provided.other_count; i++)
        if (source_defines(&recipe->provided.others[i], "main"))
            return true;
    return false;
}

void recipe_flags_for(const struct build_recipe *recipe, const struct language *language,
                      struct strings *flags) {
    const char *const *foreign = language->id == LANGUAGE_C ? cpp_flags : c_flags;
    for (size_t i = 0; recipe && i < recipe->flags.count; i++) {
        const char *flag = recipe->flags.items[i];
        // The libraries that may be named are always linked.
        if (!starts_with(flag, "-l") && !starts_with(flag, "-Wl,") && !matches_any(flag, foreign))
            strings_add(flags, flag);
    }
}

void recipe_digest(const struct build_recipe *recipe, struct digest *digest) {
    if (!recipe)
        recipe = &default_recipe;
    digest_strings(digest, &recipe->flags);
    source_digest(&recipe->provided, digest);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        source_digest(&recipe->included[i], digest);
    digest_strings(digest, &recipe->required);
    digest_integer(digest, recipe->max_code_bytes);
    data_files_digest(&recipe->binaries, digest);
    data_files_digest(&recipe->make_files, digest);
    if (recipe->libraries.count)
        digest_strings(digest, &recipe->libraries);
    if (recipe->reserved.count)
        digest_strings(digest, &recipe->reserved);
    if (recipe->program_name)
        digest_string(digest, recipe->program_name);
    if (recipe->make_target)
        digest_string(digest, recipe->make_target);
    if (recipe->may.threads || needs_tree(recipe->may))
        digest_bytes(digest, &recipe->may, sizeof recipe->may);
    if (recipe->traps_missing)
        digest_integer(digest, true);
}

char *describe_missing_file(const char *name) {
    return xformat("%s was not handed in, and the problem needs it", name);
}

bool flag_makes_errors(const char *flag) {
    return starts_with(flag, "-Werror") || ends_with(flag, "-pedantic-errors");
}
