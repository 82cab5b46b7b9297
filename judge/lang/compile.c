#include "lang/compile.h"

#include "base/cache.h"

static const struct builder *builder_for(const struct source *source,
                                         const struct compile_options *options) {
    return recipe_uses_make(options->recipe) ? &make_builder : source->language->builder;
}

static void limit_code(const struct source *source, int64_t max_bytes,
                       struct compilation *compilation) {
    int64_t bytes = 0;
    for (size_t i = 0; i <= source->other_count; i++)
        if (strings_contain(&compilation->files, source_file(source, i)->name))
            bytes += (int64_t)source_file(source, i)->text.length;
    if (!compilation->built || !max_bytes || bytes <= max_bytes)
        return;
    compilation->built = false;
    free(compilation->message);
    compilation->message =
        xformat("the source is over the problem's limit of %g KiB", (double)max_bytes / KIB);
}

static void follow_recipe(const struct build_recipe *recipe, const struct language *language,
                          struct program *program) {
    program->data = recipe->data[language->id];
    program->profile.may = recipe->may;
}

bool compile(const struct source *source, const struct compile_options *options,
             struct compilation *compilation, struct error *error) {
    *compilation = (struct compilation){0};
    if (!builder_for(source, options)->build(source, options, compilation, error))
        return false;
    if (options->recipe) {
        limit_code(source, options->recipe->max_code_bytes, compilation);
        follow_recipe(options->recipe, source->language, &compilation->executable);
    }
    if (compilation->built)
        return compile_identity(source, options, &compilation->executable.identity, error);
    program_close(&compilation->executable);
    if (compilation->doubt) {
        AUTO_FREE char *cause = compilation->message;
        compilation->message = xformat("%s (%s)", cause, compilation->doubt);
    }
    return true;
}

static const char *call_for(const struct source *source, const struct compile_options *options) {
    const char *call = options->interface ? options->interface->calls[source->language->id] : NULL;
    return call ? call : "";
}

bool compile_identity(const struct source *source, const struct compile_options *options,
                      struct hash *identity, struct error *error) {
    struct digest digest = digest_begin();
    if (!builder_for(source, options)->digest_tools(source, options, &digest, error))
        return false;
    digest_string(&digest, call_for(source, options));
    digest_integer(&digest, options->interface ? options->interface->max_calls : 0);
    digest_string(&digest, options->varied_constant ? options->varied_constant : "");
    digest_integer(&digest, options->form);
    recipe_digest(options->recipe, &digest);
    source_digest(source, &digest);
    *identity = digest_end(&digest);
    return true;
}

struct cached_build {
    const struct source *source;
    const struct compile_options *options;
    const char *label;
};

static bool must_compile(const struct cached_build *wanted, struct program *program,
                         struct error *error) {
    AUTO_COMPILATION struct compilation compilation = {0};
    if (!compile(wanted->source, wanted->options, &compilation, error))
        return false;
    if (!compilation.built || compilation.executable.file < 0)
        return fail(error, ERROR_INPUT, "%s does not compile: %s", wanted->label,
                    compilation.built ? "its static data is too large" : compilation.message);
    *program = compilation.executable;
    compilation.executable = (struct program){0};
    return true;
}

static bool fill_program(const char *folder, void *context, struct error *error) {
    const struct cached_build *wanted = context;
    AUTO_PROGRAM struct program program = {0};
    return must_compile(wanted, &program, error) &&
           builder_for(wanted->source, wanted->options)->store(&program, folder, error);
}

bool compile_cached(const struct source *source, const struct compile_options *options,
                    const char *label, struct program *program, struct error *error) {
    struct cached_build wanted = {source, options, label};
    if (!builder_for(source, options)->store)
        return must_compile(&wanted, program, error);
    struct cache_recipe recipe = {.kind = "program", .fill = fill_program, .context = &wanted};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!compile_identity(source, options, &recipe.key, error))
        return false;
    if (!cache_open(&recipe, &entry, error))
        return false;
    if (!builder_for(source, options)->load(entry.path, options, program, error))
        return false;
    program->identity = recipe.key;
    if (options->recipe)
        follow_recipe(options->recipe, source->language, program);
    return true;
}

char *reword_assertions(const char *text) {
    struct buffer reworded = {0};
    for (const char *found; (found = strstr(text, PROGRAM_NAME ": "));) {
        const char *name = found + strlen(PROGRAM_NAME ": "), *end = name + strcspn(name, ": \n");
        bool has_line = *end == ':' && strspn(end + 1, DIGIT_SET);
        buffer_add_bytes(&reworded, text, (has_line ? found : end) - text);
        if (has_line)
            buffer_printf(&reworded, "%.*s, line ", (int)(end - name), name);
        text = end + has_line;
    }
    buffer_add(&reworded, text);
    return buffer_take(&reworded);
}

struct program program_with_variables(const struct program *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *variables = xvformat(format, arguments);
    va_end(arguments);
    struct program copy = *program;
    copy.environment = (struct strings){0};
    strings_add_all(&copy.environment, &program->environment);
    strings_split(&copy.environment, variables, " ");
    return copy;
}

void program_copy_free(struct program *copy) {
    strings_free(&copy->environment);
}

void program_close(struct program *program) {
    if (program->toolchain)
        close_indirect(&program->file);
    scratch_remove(&program->folder);
    strings_free(&program->arguments);
    strings_free(&program->environment);
    strings_free(&program->readable);
    *program = (struct program){0};
}

void compilation_free(struct compilation *compilation) {
    program_close(&compilation->executable);
    free(compilation->message);
    free(compilation->log);
    diagnostics_free(&compilation->diagnostics);
    complaints_free(&compilation->complaints);
    free(compilation->doubt);
    free(compilation->distrust);
    strings_free(&compilation->rivals);
    strings_free(&compilation->files);
    strings_free(&compilation->needed);
    strings_free(&compilation->marks);
    strings_free(&compilation->notes);
    *compilation = (struct compilation){0};
}
