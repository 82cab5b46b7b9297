#include "lang/python/python.h"

#include <limits.h>

#include "base/utf8.h"
#include "lang/file_names.h"
#include "lang/plan.h"

bool is_python(const struct source *file) {
    return file->language == &languages[LANGUAGE_PYTHON];
}

const char *disk_name(const struct source *file) {
    AUTO_FREE char *framed = xformat("/%s/", file->name);
    bool is_safe = !strstr(framed, "//") && !strstr(framed, "/./") && !strstr(framed, "/../") &&
                   !strstr(file->name, ".py/") && !strpbrk(file->name, "\n\"") &&
                   strlen(file->name) <= NAME_MAX && utf8_valid(file->name, strlen(file->name));
    return is_safe ? file->name : file->build_name;
}

const struct source *pick_root(const struct fileset *files, const struct source *source,
                               const struct compile_options *asked,
                               struct compilation *compilation) {
    static const bool takes[LANGUAGE_COUNT] = {[LANGUAGE_PYTHON] = true};
    const struct compile_options options = {
        .form = asked->form, .interface = asked->interface, .takes = takes};
    AUTO_PLAN struct build_plan plan = build_plan_make(files, source, &options);
    if (plan.rivals.count) {
        strings_add(&compilation->rivals, plan.root->view.name);
        strings_add_all(&compilation->rivals, &plan.rivals);
        compilation->doubt =
            xformat("%s was run, but %s could be meant instead; call the right one main.py",
                    plan.root->view.name, plan.rivals.items[0]);
    }
    if (plan.root && is_python(&plan.root->view))
        return files->members[plan.root->member].file;
    return source;
}

// NULL if no file of the student's but the root stands for it.
static const struct source *find_module(const struct fileset *files, const struct source *root,
                                        const char *module) {
    const struct source *best = NULL;
    AUTO_FREE char *path = xformat("%s.py", module);
    for (size_t i = 0; i < files->count; i++) {
        const struct source *file = files->members[i].file;
        AUTO_FREE char *stem = name_stem(file->name);
        AUTO_FREE char *name = xformat("%s.py", stem);
        if (!files->members[i].is_provided && file != root && is_python(file) &&
            name_stands_for(name, path) &&
            (!best || name_fits_better(file->name, best->name, path)))
            best = file;
    }
    return best;
}

char *list_modules(const struct fileset *files, const struct source *root) {
    AUTO_STRINGS struct strings modules = {0};
    for (size_t i = 0; i < files->count; i++)
        if (is_python(files->members[i].file))
            source_modules(files->members[i].file, &modules);
    strings_sort(&modules);
    struct buffer list = {0};
    for (size_t i = 0; i < modules.count; i++) {
        if (i && equal(modules.items[i], modules.items[i - 1]))
            continue;
        const struct source *file = find_module(files, root, modules.items[i]);
        if (file)
            buffer_printf(&list, "%s %s\n", modules.items[i], disk_name(file));
    }
    return buffer_take(&list);
}
