#include "lang/make/make.h"

#include <elf.h>
#include <fnmatch.h>

#include "base/files.h"
#include "lang/file_names.h"

static bool fits(const char *pattern, const char *name) {
    return strlen(name) <= 255 && fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool is_makefile_name(const char *path) {
    return fits("?(*_)?(GNU)makefile?(-[0-9a-f]*([0-9a-f-])|?( )[(]+([0-9])[)])?(.txt|.mk|.mak)",
                path_name(path));
}

bool is_make_script_name(const char *path) {
    return is_makefile_name(path) || fits("@(*.mk|*.mak|*.make|makefile.*)", path_name(path));
}

bool make_may_need(const char *path) {
    return !fits(".@(o|obj|a|so|d|gch|pch|exe|dll|dylib|pdb|gcda|gcno|pdf|doc|docx|odt|rtf|pptx|"
                 "mp4|mov)",
                 extension_of(path));
}

bool looks_compiled(const struct buffer *bytes) {
    const char *start = buffer_string(bytes);
    for (const char *const *magic = WORDS(ELFMAG, "!<arch>\n", "!<thin>\n", "\xcf\xfa\xed\xfe",
                                          "\xca\xfe\xba\xbe", "MZ\x90", "BC\xc0\xde", "gpch");
         *magic; magic++)
        if (starts_with(start, *magic))
            return true;
    return false;
}

void list_file_words(const char *text, struct strings *words) {
    while (*text) {
        AUTO_FREE char *line = xstrndup(text, strcspn(text, "#\n"));
        strings_split(words, line, " \t\r/\\:;=,()<>{}$\"'`|&@*%");
        text = strchrnul(text, '\n');
        text += *text != '\0';
    }
}

bool is_plain_path(const char *name) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, name, "/");
    for (size_t i = 0; i < parts.count; i++)
        if (is_one_of(parts.items[i], WORDS(".", "..")) || strlen(parts.items[i]) > 255)
            return false;
    return *name && *name != '/' && !ends_with(name, "/");
}

bool is_read_by_make(const char *name) {
    return is_one_of(name, WORDS("Makefile", "makefile", "GNUmakefile"));
}

const struct source *make_file_meant(const struct source *source, const char *path) {
    const char *top = *path == '/' ? strstr(path, "/" PROJECT "/") : NULL;
    if (top)
        return source_file_named(source, top + strlen("/" PROJECT "/"));
    AUTO_FREE char *ending = xformat("/%s", path);
    const struct source *found = NULL;
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        if (!equal(file->name, path) && !ends_with(file->name, ending))
            continue;
        if (found)
            return NULL;
        found = file;
    }
    return found;
}
