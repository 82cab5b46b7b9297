#include "lang/make/make.h"

#include "base/files.h"
#include "lang/file_names.h"

#define MAX_ROOTS 256

void handed_free(struct handed *handed) {
    for (size_t i = 0; i < handed->count; i++) {
        free(handed->files[i].name);
        free(handed->files[i].why_lost);
        buffer_free(&handed->files[i].bytes);
    }
    free(handed->files);
    *handed = (struct handed){0};
}

bool handed_is_source(const struct handed_file *file) {
    const struct language *language = language_of(file->name);
    return !file->why_lost && language && language->has_c_syntax;
}

// A Makefile from Windows may be in UTF-16, and make takes a carriage return for part of a name.
static struct buffer script_text(const struct buffer *bytes) {
    struct buffer text = {0};
    AUTO_STRINGS struct strings unused = {0};
    decode_source(buffer_string(bytes), bytes->length, false, &text, &unused);
    return text;
}

void make_add_file(struct data_files *files, const char *name, const struct buffer *bytes,
                   bool is_wide) {
    bool is_script = starts_with(buffer_string(bytes), "#!");
    struct buffer kept = {0};
    if (is_script || is_wide || is_make_script_name(name))
        kept = script_text(bytes);
    else
        buffer_add_bytes(&kept, buffer_string(bytes), bytes->length);
    data_files_take(files, name, &kept, is_script);
}

static bool script_mentions(const struct buffer *bytes, const char *word) {
    AUTO_BUFFER struct buffer text = script_text(bytes);
    AUTO_STRINGS struct strings words = {0};
    list_file_words(buffer_string(&text), &words);
    return strings_contain(&words, word);
}

static bool is_named_for_program(const char *name, const struct build_recipe *recipe) {
    AUTO_FREE char *wanted = xformat("%s%s", recipe->program_name, extension_of(name));
    return name_stands_for(name, wanted);
}

static bool has_folder(const char *path, const char *name) {
    AUTO_FREE char *whole = xformat("/%s", path), *part = xformat("/%s/", name);
    return strcasestr(whole, part);
}

bool path_names_program(const char *path, const struct build_recipe *recipe) {
    return is_named_for_program(path, recipe) || has_folder(path, recipe->program_name);
}

bool handed_names_program(const struct handed *handed, const struct build_recipe *recipe) {
    for (const struct handed_file *file = handed->files; file < handed->files + handed->count;
         file++)
        if (handed_is_source(file) ? path_names_program(file->name, recipe)
                                   : is_makefile_name(file->name) &&
                                         script_mentions(&file->bytes, recipe->program_name))
            return true;
    return false;
}

// The folder in which make is to run. What makes one likelier comes in the order of its weight.
enum {
    ROOT_HOLDS_PICK = 32,
    ROOT_HAS_MAKEFILE = 16,
    ROOT_IS_CURRENT = 8,
    ROOT_NAMES_PROGRAM = 4,
    ROOT_FITS_TEACHERS = 2,
    ROOT_HAS_SOURCE = 1,
};

static int rate_root(const struct handed *handed, const struct build_recipe *recipe,
                     const struct strings *teachers_words, const char *root) {
    int rating = name_is_set_aside(root) ? 0 : ROOT_IS_CURRENT;
    bool is_teachers = recipe_provides_makefile(recipe), holds_source = false;
    for (const struct handed_file *file = handed->files; file < handed->files + handed->count;
         file++) {
        if (!starts_with(file->name, root))
            continue;
        const char *name = file->name + strlen(root);
        bool is_at_top = name == path_name(name);
        if (!is_teachers && is_at_top && is_makefile_name(name)) {
            rating |= ROOT_HAS_MAKEFILE;
            rating |= script_mentions(&file->bytes, recipe->program_name) ? ROOT_NAMES_PROGRAM : 0;
        }
        if (!handed_is_source(file))
            continue;
        holds_source = true;
        AUTO_FREE char *first = xstrndup(name, strcspn(name, "/"));
        if (handed->picked && equal(file->name, handed->picked))
            rating |= ROOT_HOLDS_PICK;
        if (!is_at_top && strings_contain(teachers_words, first) &&
            !equal(first, recipe->program_name) && !equal(first, recipe->make_target))
            rating |= ROOT_FITS_TEACHERS | ROOT_NAMES_PROGRAM;
        if (is_at_top && is_named_for_program(name, recipe))
            rating |= ROOT_NAMES_PROGRAM;
        if (is_at_top && !(rating & ROOT_HAS_MAKEFILE))
            rating |= ROOT_HAS_SOURCE;
    }
    if (has_folder(root, recipe->program_name))
        rating |= ROOT_NAMES_PROGRAM;
    // Of two Makefiles, the outer one may call the inner.
    if (rating & ROOT_HAS_MAKEFILE)
        rating &= ~ROOT_HAS_SOURCE;
    return holds_source ? rating : -1;
}

struct strings handed_find_roots(const struct handed *handed, const struct build_recipe *recipe,
                                 const struct strings *teachers_words) {
    AUTO_STRINGS struct strings folders = {0};
    strings_add(&folders, "");
    for (size_t i = 0; i < handed->count; i++) {
        const char *name = handed->files[i].name;
        for (const char *slash = strchr(name, '/');
             slash && handed_is_source(&handed->files[i]) && folders.count < MAX_ROOTS;
             slash = strchr(slash + 1, '/')) {
            AUTO_FREE char *folder = xstrndup(name, slash + 1 - name);
            if (!strings_contain(&folders, folder))
                strings_add(&folders, folder);
        }
    }
    strings_sort(&folders);
    struct strings roots = {0};
    int best = 0;
    for (size_t i = 0; i < folders.count; i++) {
        int rating = rate_root(handed, recipe, teachers_words, folders.items[i]);
        if (rating > best)
            strings_free(&roots);
        best = MAX(best, rating);
        if (rating == best &&
            !(roots.count && starts_with(folders.items[i], roots.items[roots.count - 1])))
            strings_add(&roots, folders.items[i]);
    }
    // With no Makefile at all, no folder could be built, and there is nothing to choose between.
    if (roots.count > 1 && !(best & ROOT_HAS_MAKEFILE) && !recipe_provides_makefile(recipe)) {
        strings_free(&roots);
        strings_add(&roots, "");
    }
    return roots;
}
