#include "lang/file_names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/files.h"
#include "lang/language.h"

static const struct {
    const char *extension, *name;
} foreign_languages[] = {
    {".java", "Java"},         {".kt", "Kotlin"},  {".scala", "Scala"},  {".cs", "C#"},
    {".rs", "Rust"},           {".go", "Go"},      {".hs", "Haskell"},   {".ml", "OCaml"},
    {".js", "JavaScript"},     {".rb", "Ruby"},    {".php", "PHP"},      {".pl", "Prolog or Perl"},
    {".lisp", "Lisp"},         {".pas", "Pascal"}, {".py2", "Python 2"}, {".sh", "shell"},
    {".ctd", "Checktestdata"}, {".viva", "VIVA"},
};

const char *extension_of(const char *name) {
    const char *dot = strrchr(path_name(name), '.');
    return dot ? dot : strchr(name, '\0');
}

const char *foreign_language_of(const char *name) {
    for (size_t i = 0; i < COUNT(foreign_languages); i++)
        if (equal(extension_of(name), foreign_languages[i].extension))
            return foreign_languages[i].name;
    return NULL;
}

bool is_header_name(const char *name) {
    return fnmatch(".@(h|hh|hpp|hxx|h++|inc|inl|ipp|tpp|def)", extension_of(name),
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool is_code_name(const char *name) {
    return language_of(name) || is_header_name(name);
}

char *name_stem(const char *name) {
    return xstrndup(path_name(name), extension_of(name) - path_name(name));
}

bool name_stands_for(const char *name, const char *wanted) {
    AUTO_FREE char *stem = name_stem(name);
    AUTO_FREE char *wanted_stem = name_stem(wanted);
    size_t length = strlen(wanted_stem);
    if (strcasecmp(extension_of(name), extension_of(wanted)) != 0 ||
        strncasecmp(stem, wanted_stem, length) != 0 || strlen(stem) > length + 16)
        return false;
    return fnmatch("*(-+([0-9])|?( )[(]+([0-9])[)])", stem + length, FNM_EXTMATCH) == 0;
}

bool name_is_set_aside(const char *name) {
    // VS Code's Code Runner leaves the lines that were last run in this file.
    if (starts_with(path_name(name), "tempCodeRunnerFile"))
        return true;
    struct buffer spaced = {0};
    for (const char *at = name; *at; at++) {
        unsigned char byte = *at;
        if (isupper(byte) && at > name && islower((unsigned char)at[-1]))
            buffer_add(&spaced, " ");
        buffer_printf(&spaced, "%c", isalpha(byte) ? tolower(byte) : ' ');
    }
    AUTO_FREE char *text = buffer_take(&spaced);
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, text, " ");
    for (size_t i = 0; i < words.count; i++)
        if (is_one_of(words.items[i],
                      WORDS("old", "bak", "backup", "copy", "orig", "original", "previous", "draft",
                            "test", "tests", "tester", "testing", "cmake")))
            return true;
    return false;
}

bool name_fits_better(const char *a, const char *b, const char *path) {
    if (equal(a, path) != equal(b, path))
        return equal(a, path);
    if (name_is_set_aside(a) != name_is_set_aside(b))
        return name_is_set_aside(b);
    return equal(path_name(a), path_name(path)) && !equal(path_name(b), path_name(path));
}
