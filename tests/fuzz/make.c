// Any bytes as make's log, as a Makefile, and as the names of a project's files.
#include <assert.h>

#include "fuzz.h"
#include "lang/make/make.h"

static void hand_in(struct handed *handed, const char *name, const char *text) {
    struct handed_file *file = PUSH(handed->files, handed->count);
    *file = (struct handed_file){.name = xstrdup(name)};
    buffer_add(&file->bytes, text);
}

static void read_log(const char *text, const struct source *source,
                     const struct build_recipe *recipe) {
    struct make_run run = {.outcome = {.ending = ENDED_EXIT, .code = 2}};
    AUTO_COMPILATION struct compilation compilation = {0};
    buffer_add(&run.log, text);
    free(make_absent_folder(&run));
    make_read_log(&run, source, recipe, &compilation);
    make_describe_failure(&run, &(struct limits){0}, source,
                          &(struct compile_options){.recipe = recipe}, &compilation);
    assert(compilation.message && compilation.log);
    buffer_free(&run.log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    AUTO_STRINGS struct strings words = {0}, lines = {0};
    list_file_words(text, &words);
    for (size_t i = 0; i < words.count; i++)
        assert(*words.items[i] && !strpbrk(words.items[i], "/#\n"));

    AUTO_HANDED struct handed handed = {0};
    hand_in(&handed, "Makefile", text);
    hand_in(&handed, "src/a.c", text);
    strings_split(&lines, text, "\n");
    for (size_t i = 0; i < MIN(lines.count, 4); i++)
        hand_in(&handed, lines.items[i], "int x;");
    char target[] = "a";
    struct named_blob helper = {.name = "helper.o", .bytes = blob_of_string("")};
    const struct build_recipe recipe = {.make_target = target,
                                        .program_name = target,
                                        .make_files = {.items = &helper, .count = size % 2}};
    AUTO_SOURCE struct source source = {0};
    if (!handed_to_source(&handed, &recipe, &source))
        return 0;
    for (size_t i = 0; i < source.made_from->files.count; i++)
        assert(is_plain_path(source.made_from->files.items[i].name));
    read_log(text, &source, &recipe);
    return 0;
}
