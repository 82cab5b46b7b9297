#include "lang/python/python.h"

#include <limits.h>

#include "base/files.h"
#include "base/utf8.h"
#include "lang/file_names.h"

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

// Adds every word of the file's import statements to `words`, and to `modules` those that name a
// module from the top, as "sol" does in `from sol import twice`.
static void read_imports(const struct source *importer, struct strings *words,
                         struct strings *modules) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(&importer->text), "\n;");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i] + strspn(lines.items[i], " \t");
        bool has_one_module = starts_with(line, "from ");
        if (!has_one_module && !starts_with(line, "import "))
            continue;
        strings_split(words, line, " \t,.()#");
        AUTO_STRINGS struct strings items = {0};
        strings_split(&items, strchr(line, ' '), ",");
        for (size_t j = 0; j < (has_one_module ? 1 : items.count); j++) {
            const char *item = items.items[j] + strspn(items.items[j], " \t");
            size_t length = strcspn(item, " \t\r.#");
            if (length)
                strings_take(modules, xstrndup(item, length));
        }
    }
}

static bool stands_for_module(const struct source *file, const char *module) {
    const char *extension = strrchr(path_name(file->name), '.');
    AUTO_FREE char *wanted = xformat("%s%s", module, extension ? extension : "");
    return name_stands_for(file->name, wanted);
}

static bool imports(const struct source *importer, const struct source *file) {
    AUTO_STRINGS struct strings words = {0}, modules = {0};
    read_imports(importer, &words, &modules);
    for (size_t i = 0; i < modules.count; i++)
        if (stands_for_module(file, modules.items[i]))
            return true;
    AUTO_FREE char *stem = name_stem(file->name);
    return strings_contain(&words, stem);
}

static bool imports_students_file(const struct fileset *files, const struct source *importer) {
    for (size_t i = 0; i < files->count; i++)
        if (!files->members[i].is_provided && imports(importer, files->members[i].file))
            return true;
    return false;
}

// The higher, the likelier that the program starts in this file.
static int root_score(const struct fileset *files, size_t index, const struct source *source) {
    const struct fileset_member *member = &files->members[index];
    if (!is_python(member->file))
        return 0;
    AUTO_FREE char *stem = name_stem(member->file->name);
    bool is_module = equal(stem, "__init__");
    for (size_t i = 0; i < files->count && !is_module; i++) {
        const struct source *other = files->members[i].file;
        is_module = i != index && is_python(other) && !name_is_set_aside(other->name) &&
                    imports(other, member->file);
    }
    bool is_named_main = stands_for_module(member->file, "main") || equal(stem, "__main__");
    if (member->is_provided && !is_named_main && !imports_students_file(files, member->file))
        return 0;
    return 1 + 32 * !is_module + 16 * member->is_provided +
           8 * (member->file == source && !source->any_principal) +
           4 * !name_is_set_aside(member->file->name) + 2 * is_named_main + equal(stem, "__main__");
}

const struct source *pick_root(const struct fileset *files, const struct source *source,
                               char **doubt) {
    const struct source *root = source, *rival = NULL;
    int best = 0;
    for (size_t i = 0; i < files->count; i++) {
        int score = root_score(files, i, source);
        if (score > best) {
            root = files->members[i].file;
            rival = NULL;
            best = score;
        } else if (score && score == best) {
            rival = files->members[i].file;
        }
    }
    if (rival)
        *doubt = xformat("%s was run, but %s could be meant instead; call the right one main.py",
                         root->name, rival->name);
    return root;
}

// NULL if no file of the student's but the root stands for it.
static const struct source *find_module(const struct fileset *files, const struct source *root,
                                        const char *module) {
    const struct source *best = NULL;
    int best_fit = 0;
    for (size_t i = 0; i < files->count; i++) {
        const struct source *file = files->members[i].file;
        if (files->members[i].is_provided || file == root || !is_python(file) ||
            !stands_for_module(file, module))
            continue;
        AUTO_FREE char *stem = name_stem(file->name);
        int fit = 1 + 2 * !name_is_set_aside(file->name) + equal(stem, module);
        if (fit > best_fit) {
            best = file;
            best_fit = fit;
        }
    }
    return best;
}

char *list_modules(const struct fileset *files, const struct source *root) {
    AUTO_STRINGS struct strings words = {0}, modules = {0};
    for (size_t i = 0; i < files->count; i++)
        if (is_python(files->members[i].file))
            read_imports(files->members[i].file, &words, &modules);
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
