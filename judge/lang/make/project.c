#include "lang/make/make.h"

#include <strings.h>

#include "base/files.h"
#include "base/json.h"
#include "lang/file_names.h"

enum {
    MAX_WANTED = 4096,
    MAX_NOTED = 5,
};

// The project's files, on their way to the names that make is to see.
struct layout {
    struct placed {
        const struct handed_file *file;
        char *name;
    } * items;
    size_t count;
    struct strings renamed, replaced, stale, lost, spare;
};

static void layout_free(struct layout *layout) {
    for (size_t i = 0; i < layout->count; i++)
        free(layout->items[i].name);
    free(layout->items);
    strings_free(&layout->renamed);
    strings_free(&layout->replaced);
    strings_free(&layout->stale);
    strings_free(&layout->lost);
    strings_free(&layout->spare);
}

static void rename_to(struct layout *layout, struct placed *placed, const char *base) {
    AUTO_FREE char *old = placed->name;
    placed->name = xformat("%.*s%s", (int)(path_name(old) - old), old, base);
    strings_take(&layout->renamed, xformat("%s as %s", old, base));
}

static void name_makefile(struct layout *layout) {
    struct placed *only = NULL;
    for (struct placed *placed = layout->items; placed < layout->items + layout->count; placed++) {
        if (strchr(placed->name, '/') || !is_makefile_name(placed->name))
            continue;
        if (only || is_read_by_make(placed->name))
            return;
        only = placed;
    }
    if (only)
        rename_to(layout, only, "Makefile");
}

static void want(json_t *wanted, const char *name) {
    if (strchr(name, '.') && json_object_size(wanted) < MAX_WANTED)
        json_object_set_new_nocheck(wanted, name, json_true());
}

// make finds an object's source by its stem.
static void want_words(json_t *wanted, const struct strings *words) {
    for (size_t i = 0; i < words->count; i++) {
        AUTO_FREE char *stem = name_stem(words->items[i]);
        bool is_object = equal(extension_of(words->items[i]), ".o");
        want(wanted, words->items[i]);
        for (const char *const *ending = WORDS(".c", ".cpp", ".cc"); is_object && *ending;
             ending++) {
            AUTO_FREE char *source = xformat("%s%s", stem, *ending);
            want(wanted, source);
        }
    }
}

// The names that the Makefiles and the #include lines ask for, as keys.
static json_t *find_wanted(const struct layout *layout, const struct build_recipe *recipe,
                           const struct strings *teachers_words) {
    json_t *wanted = json_object();
    AUTO_STRINGS struct strings words = {0};
    strings_take(&words, xformat("%s.o", recipe->program_name));
    strings_add_all(&words, teachers_words);
    strings_add_all(&words, &recipe->required);
    want_words(wanted, &words);
    for (const struct placed *placed = layout->items; placed < layout->items + layout->count;
         placed++) {
        strings_free(&words);
        const char *text = buffer_string(&placed->file->bytes);
        if (is_make_script_name(placed->name))
            list_file_words(text, &words);
        while (is_code_name(placed->name) && (text = strstr(text, "include"))) {
            AUTO_FREE char *line = xstrndup(text, strcspn(text, "\n"));
            list_file_words(line, &words);
            text += strlen(line);
        }
        want_words(wanted, &words);
    }
    return wanted;
}

// A loose file has its student's id before its name.
static bool was_named(const char *name, const char *wanted) {
    const char *rest = strchr(path_name(name), '_');
    return name_stands_for(name, wanted) || (rest && name_stands_for(rest + 1, wanted));
}

// A file that nothing asks for gets the name of one that is asked for and absent, if it alone fits.
static void restore_names(struct layout *layout, json_t *wanted) {
    struct placed *end = layout->items + layout->count;
    const char *name;
    json_t *unused;
    json_object_foreach(wanted, name, unused) {
        struct placed *found = NULL;
        size_t fits = 0;
        for (struct placed *placed = layout->items; placed < end && fits < 2; placed++) {
            const char *base = path_name(placed->name);
            if (equal(base, name)) {
                fits = 2;
            } else if (!strcasecmp(extension_of(base), extension_of(name)) &&
                       was_named(base, name) && !json_object_get(wanted, base)) {
                found = placed;
                fits++;
            }
        }
        if (fits == 1)
            rename_to(layout, found, name);
    }
}

// Whether two files cannot both be there, since one has the other's path or would be its folder.
static bool paths_clash(const char *a, const char *b) {
    return equal(a, b) || lies_in(a, b) || lies_in(b, a);
}

// The teacher's file that takes this one's place; or NULL.
static const struct named_blob *replacement_of(const char *name,
                                               const struct build_recipe *recipe) {
    for (size_t i = 0; i < recipe->make_files.count; i++) {
        const struct named_blob *given = &recipe->make_files.items[i];
        if (paths_clash(name, given->name) ||
            (is_read_by_make(name) && is_read_by_make(given->name)))
            return given;
    }
    return NULL;
}

static bool clashes(const struct data_files *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (paths_clash(name, files->items[i].name))
            return true;
    return false;
}

// A name with no ending may be that of a link to a folder.
static bool may_be_missed(const char *name, const json_t *wanted) {
    const char *ending = extension_of(name);
    return !*ending || is_code_name(name) || is_make_script_name(name) ||
           json_object_get(wanted, path_name(name)) || json_object_get(wanted, ending);
}

static void carry(const struct placed *placed, const struct build_recipe *recipe,
                  const json_t *wanted, struct layout *layout, struct data_files *files) {
    const char *name = placed->name;
    const struct buffer *bytes = &placed->file->bytes;
    const struct named_blob *given = replacement_of(name, recipe);
    struct strings *lost = may_be_missed(name, wanted) ? &layout->lost : &layout->spare;
    if (given) {
        if (!blobs_equal(given->bytes, blob_of_buffer(bytes)))
            strings_add(&layout->replaced, name);
    } else if (equal(name, recipe->make_target) || equal(path_name(name), recipe->program_name) ||
               looks_compiled(bytes)) {
        strings_add(&layout->stale, name);
    } else if (placed->file->why_lost) {
        strings_take(lost, xformat("%s %s", name, placed->file->why_lost));
    } else if (!is_plain_path(name) || clashes(files, name)) {
        strings_take(lost, xformat("%s cannot be the name of a file there", name));
    } else {
        bool is_wide = is_code_name(name) && strlen(buffer_string(bytes)) < bytes->length;
        make_add_file(files, name, bytes, is_wide);
    }
}

static char *list_some(const struct strings *names) {
    struct buffer text = {0};
    for (size_t i = 0; i < MIN(names->count, MAX_NOTED); i++)
        buffer_printf(&text, "%s%.200s", i ? ", " : "", names->items[i]);
    if (names->count > MAX_NOTED)
        buffer_printf(&text, " and %zu more", names->count - MAX_NOTED);
    return buffer_take(&text);
}

static void note(struct made_from *made, const char *lead, const struct strings *names) {
    AUTO_FREE char *list = list_some(names);
    if (names->count)
        strings_take(&made->notes, xformat("%s %s.", lead, list));
}

static char *find_excess(const struct layout *layout) {
    int64_t bytes = 0;
    for (size_t i = 0; i < layout->count; i++)
        bytes += (int64_t)layout->items[i].file->bytes.length;
    if (layout->count <= MAKE_MAX_FILES && bytes <= MAKE_TOTAL_LIMIT)
        return NULL;
    return xformat("the project is over the limit of %d files, or %d MiB in all; leave out what "
                   "the build does not need",
                   MAKE_MAX_FILES, (int)(MAKE_TOTAL_LIMIT / MIB));
}

static void add_doubts(const struct handed *handed, const struct strings *roots,
                       const struct layout *layout, struct made_from *made) {
    AUTO_FREE char *list = list_some(roots->count > 1 ? roots : &layout->lost);
    if (roots->count > 1)
        made->doubt = xformat("several folders hold a project, and the first was built: %s", list);
    else if (layout->lost.count)
        made->lost = xformat("make did not get every file: %s", list);
    for (size_t i = 0; roots->count > 1 && i < roots->count; i++) {
        const struct handed_file *file = handed->files;
        while (!handed_is_source(file) || !starts_with(file->name, roots->items[i]))
            file++;
        strings_add(&made->rivals, file->name);
    }
}

// Adds the sources, or else the headers, that the recipe does not replace.
static void add_code(const struct layout *layout, bool wants_sources,
                     const struct build_recipe *recipe, struct source *source) {
    for (const struct placed *placed = layout->items; placed < layout->items + layout->count;
         placed++) {
        const struct buffer *bytes = &placed->file->bytes;
        if ((wants_sources ? handed_is_source(placed->file) : is_header_name(placed->name)) &&
            !replacement_of(placed->name, recipe))
            source_add_file(source, placed->name, buffer_string(bytes), bytes->length);
    }
}

bool handed_to_source(const struct handed *handed, const struct build_recipe *recipe,
                      struct source *source) {
    AUTO_STRINGS struct strings teachers_words = {0};
    for (size_t i = 0; i < recipe->make_files.count; i++)
        if (is_make_script_name(recipe->make_files.items[i].name))
            list_file_words(recipe->make_files.items[i].bytes.bytes, &teachers_words);
    AUTO_STRINGS struct strings roots = handed_find_roots(handed, recipe, &teachers_words);
    if (!roots.count)
        return false;
    AUTO(layout_free) struct layout layout = {0};
    for (size_t i = 0; i < handed->count; i++)
        if (starts_with(handed->files[i].name, roots.items[0]))
            *PUSH(layout.items, layout.count) = (struct placed){
                &handed->files[i], xstrdup(handed->files[i].name + strlen(roots.items[0]))};
    struct made_from *made = xcalloc(1, sizeof *made);
    made->refusal = find_excess(&layout);
    if (!made->refusal) {
        json_auto_t *wanted = find_wanted(&layout, recipe, &teachers_words);
        name_makefile(&layout);
        restore_names(&layout, wanted);
        for (size_t i = 0; i < layout.count; i++)
            carry(&layout.items[i], recipe, wanted, &layout, &made->files);
    }
    // The sources come first, so that a great many headers leave room for one.
    add_code(&layout, true, recipe, source);
    if (!source->other_count)
        add_code(&layout, true, &(struct build_recipe){0}, source);
    add_code(&layout, false, recipe, source);
    note(made, "Built under the name that was meant:", &layout.renamed);
    note(made, "Replaced by the teacher's, so the changes were not used:", &layout.replaced);
    note(made, "Left out, since the build must make it anew:", &layout.stale);
    note(made, "Not given to make:", &layout.spare);
    add_doubts(handed, &roots, &layout, made);
    source_pick_principal(source,
                          (bool[LANGUAGE_COUNT]){[LANGUAGE_C] = true, [LANGUAGE_CPP] = true});
    source->made_from = made;
    return source->name;
}
