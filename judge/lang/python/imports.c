// What a Python file imports, as far as its text tells.
#include "base/files.h"
#include "lang/file_names.h"
#include "lang/source.h"

// Moves past one statement, which brackets or a backslash may carry over several lines, and returns
// it without its comments.
static char *take_import(const char **text) {
    struct buffer statement = {0};
    bool is_open = false;
    const char *at = *text;
    while (*at && (is_open || !strchr("\n;", *at))) {
        size_t gap = *at == '#'    ? strcspn(at, "\n")
                     : *at == '\\' ? 1 + strspn(at + 1, "\r\n")
                                   : strspn(at, is_open ? " \t\r\n" : " \t\r");
        buffer_add_bytes(&statement, gap ? " " : at, 1);
        // Prose in a string may start with "from" too, and never close its bracket.
        if (*at == '(' || *at == ')')
            is_open = *at == '(' && strstr(statement.data, " import");
        at += gap ? gap : 1;
    }
    *text = at;
    return buffer_take(&statement);
}

// Adds every word of the file's import statements to `words`, and to `modules` those that name a
// module from the top, as "sol" does in `from sol import twice`.
static void read_imports(const struct source *importer, struct strings *words,
                         struct strings *modules) {
    for (const char *at = buffer_string(&importer->text); *(at += strspn(at, " \t\n;"));) {
        for (const char *const *lead = WORDS("try:", "else:"); *lead; lead++)
            if (starts_with(at, *lead))
                at += strlen(*lead) + strspn(at + strlen(*lead), " \t");
        bool has_one_module = starts_with(at, "from ");
        if (!has_one_module && !starts_with(at, "import ")) {
            at += strcspn(at, "\n;");
            continue;
        }
        AUTO_FREE char *statement = take_import(&at);
        strings_split(words, statement, " ,.()");
        AUTO_STRINGS struct strings items = {0};
        strings_split(&items, strchr(statement, ' '), ",");
        for (size_t j = 0; j < (has_one_module ? 1 : items.count); j++) {
            const char *item = items.items[j] + strspn(items.items[j], " ");
            size_t length = strcspn(item, " .");
            if (length)
                strings_take(modules, xstrndup(item, length));
        }
    }
}

static bool has_line_starting(const struct source *file, const char *start) {
    AUTO_FREE char *after_newline = xformat("\n%s", start);
    const char *text = buffer_string(&file->text);
    return starts_with(text, start) || strstr(text, after_newline);
}

// "copy.py" is a common name for a backup, while `import copy` nearly always means Python's own
// module. It means the student's unless the importer uses Python's functions, or nothing at all.
static bool means_own_copy(const struct source *importer, const struct source *file) {
    for (const char *const *use = WORDS("deepcopy", "copy . copy", "from copy import copy"); *use;
         use++)
        if (source_has_sequence(importer, *use))
            return has_line_starting(file, "def copy(") || has_line_starting(file, "def deepcopy(");
    return source_has_sequence(importer, "copy . " ANY_WORD) ||
           source_has_sequence(importer, "from copy import") ||
           source_has_sequence(importer, "import copy as");
}

void source_modules(const struct source *file, struct strings *modules) {
    AUTO_STRINGS struct strings words = {0};
    read_imports(file, &words, modules);
}

bool source_imports(const struct source *importer, const struct source *file) {
    if (importer->language != &languages[LANGUAGE_PYTHON] || file->language != importer->language)
        return false;
    AUTO_STRINGS struct strings words = {0}, modules = {0};
    read_imports(importer, &words, &modules);
    AUTO_FREE char *stem = name_stem(file->name);
    if (equal(stem, "__init__")) {
        // A package is imported by its folder's name.
        AUTO_FREE char *folder = path_parent(file->name);
        return strings_contain(&words, path_name(folder));
    }
    if (equal(stem, "copy") && !means_own_copy(importer, file))
        return false;
    for (size_t i = 0; i < modules.count; i++)
        if (name_stands_for(stem, modules.items[i]))
            return true;
    return strings_contain(&words, stem);
}
