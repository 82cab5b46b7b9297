#include "lang/native/native.h"

#include "base/utf8.h"
#include "lang/file_names.h"
#include "lang/native/lexer.h"

static char *foreign_language(const struct source *source) {
    const char *foreign = foreign_language_of(source->name);
    if (foreign)
        return xformat("%s is %s, which the judge cannot run", source->name, foreign);
    if (source->language->id != LANGUAGE_C || !source_is_surely_cpp(source))
        return NULL;
    return xformat("%s holds C++, where C is needed", source->name);
}

// The header that a fatal error names before this reason; or NULL.
static char *header_before(const struct diagnostic *first, const char *reason) {
    const char *start = first->text + (*first->text == '\''), *end = strstr(start, reason);
    return end && first->severity == DIAGNOSTIC_FATAL ? xstrndup(start, end - start) : NULL;
}

char *absent_header(const struct diagnostic *first) {
    char *header = header_before(first, ": No such file");
    return header ? header : header_before(first, "' file not found");
}

static char *missing_header(const struct diagnostic *first) {
    AUTO_FREE char *refused = header_before(first, ": Permission denied");
    if (refused)
        return xformat("%s cannot be included: only the standard headers and what was handed in "
                       "can be read",
                       refused);
    AUTO_FREE char *header = absent_header(first);
    if (!header)
        return NULL;
    if (!strcasecmp(header, "conio.h") || !strcasecmp(header, "windows.h"))
        return xformat("%s exists only on Windows and DOS; remove that #include, and calls such as "
                       "getch() that need it",
                       header);
    return xformat("the header %s is missing: it is not a standard one, and it was not handed in",
                   header);
}

static const char *look_alike(uint32_t code) {
    if ((code >= 0xFF01 && code <= 0xFF65) || (code >= 0x3001 && code <= 0x3011))
        return "full-width punctuation; switch the input method to half-width and type it again";
    if (code >= 0x2018 && code <= 0x201F)
        return "one of the curly quotes of a word processor; type a straight \" or ' instead";
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
        return "a typographic dash; type a plain - instead";
    return NULL;
}

static char *wrong_character(const struct source *source, const struct diagnostics *log) {
    struct lexer lexer = lexer_of(&source->text);
    int cleared_line = 0;
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        uint32_t code;
        utf8_next(token.start, token.length, &code);
        if (token.line == cleared_line || !look_alike(code))
            continue;
        for (size_t i = 0; i < log->count; i++)
            if (log->items[i].line == token.line && equal(log->items[i].file, source->name))
                return xformat("%s:%d: %.*s is %s", source->name, token.line, (int)token.length,
                               token.start, look_alike(code));
        cleared_line = token.line; // under #if 0, perhaps
    }
    return NULL;
}

static char *second_definition(const struct source *source, const struct interface *interface,
                               const struct diagnostic *first) {
    AUTO_STRINGS struct strings names = {0};
    source_functions(source, &names);
    size_t definitions = 0;
    for (size_t i = 0; interface && i < names.count; i++)
        definitions += equal(names.items[i], interface->function);
    bool clashes = strstr(first->text, "redefinition") ||
                   strstr(first->text, "conflicting types") || strstr(first->text, "overloaded") ||
                   strstr(first->text, "redeclared");
    if (definitions < 2 || !clashes)
        return NULL;
    return xformat("%s is defined twice or more; keep one version, and remove the others or give "
                   "them other names (%s)",
                   interface->function, first->printed);
}

static const struct {
    const char *const *names;
    const char *advice;
} windows_names[] = {
    {WORDS("__int64", "_int64"), "write long long"},
    {WORDS("__int32"), "write int"},
    {WORDS("getch", "_getch", "getche", "_getche"),
     "remove the call, or use getchar to read input"},
    {WORDS("clrscr", "kbhit", "_kbhit", "gotoxy", "Sleep"), "remove the call"},
    {WORDS("itoa", "_itoa", "ltoa"), "use snprintf"},
    {WORDS("strrev", "_strrev"), "reverse the string in a loop"},
    {WORDS("strupr", "_strupr", "strlwr", "_strlwr"), "use toupper or tolower in a loop"},
    {WORDS("stricmp", "_stricmp", "strcmpi"), "use strcasecmp, from <strings.h>"},
    {WORDS("scanf_s", "sscanf_s", "fscanf_s", "printf_s", "sprintf_s", "fprintf_s", "strcpy_s",
           "strncpy_s", "strcat_s", "memcpy_s", "fopen_s"),
     "use the standard function without _s"},
    {WORDS("gets_s"), "use fgets"},
    {WORDS("_tmain"), "call it main"},
    {WORDS("TCHAR", "_TCHAR"), "write char"},
};

// The error quotes the name, or else is on its line, as for `unsigned __int64 n`.
static bool is_about(const struct diagnostic *first, const char *name, const struct place *place) {
    AUTO_FREE char *quoted = xformat("'%s'", name);
    bool is_on_line = first->line == place->line && equal(first->file, place->file);
    if (strstr(first->text, "conflicting") || strstr(first->text, "redefinition"))
        return false;
    return strstr(first->text, quoted) || equal(first->undefined, name) ||
           (strstr(name, "int") == name + strspn(name, "_") && is_on_line);
}

static char *windows_name(const struct source *source, const struct diagnostic *first) {
    for (size_t i = 0; i < COUNT(windows_names); i++) {
        for (const char *const *name = windows_names[i].names; *name; name++) {
            struct place place = {0};
            bool is_used = source_find_word(source, *name, &place);
            AUTO_FREE char *file = place.file;
            if (is_used && is_about(first, *name, &place))
                return xformat("%s:%d: %s exists only in Microsoft's or Borland's library; %s",
                               file, place.line, *name, windows_names[i].advice);
        }
    }
    return NULL;
}

// A mistake that has a sentence of its own is only counted.
static char *count_as(const char *mistake, char *message, struct complaints *complaints) {
    complaints->mistake = message ? mistake : NULL;
    return message;
}

static char *diagnose_error(const struct diagnostic *first, const struct complaints *complaints) {
    char *said = without_flag_advice(*first->printed ? first->printed
                                                     : "the compiler failed without a message");
    const struct complaint *plain = complaints->items;
    if (!complaints->count || !plain->is_first)
        return said;
    char *message = plain->line
                        ? xformat("%s:%d: %s (%s)", plain->file, plain->line, plain->message, said)
                        : xformat("%s (%s)", plain->message, said);
    free(said);
    return message;
}

char *diagnose_log(const struct source *source, const struct compile_options *options,
                   const struct fileset *files, const struct diagnostics *log,
                   struct complaints *complaints) {
    const struct diagnostic *first = diagnostics_first_error(log);
    char *message = count_as("handed in another language", foreign_language(source), complaints);
    if (!message)
        message =
            count_as("included a header that is not there", missing_header(first), complaints);
    if (!message)
        message = count_as("typed a look-alike of a quote or a sign", wrong_character(source, log),
                           complaints);
    if (!message)
        message = count_as("defined the function twice",
                           second_definition(source, options->interface, first), complaints);
    if (!message)
        message =
            count_as("used a name that only Windows has", windows_name(source, first), complaints);
    if (message)
        return message;
    *complaints = complaints_of(log, files);
    return diagnose_error(first, complaints);
}

static char *header_at_hand(const struct fileset *files, const struct diagnostic *first) {
    AUTO_FREE char *header = absent_header(first);
    for (size_t i = 0; header && i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        if (!name_stands_for(member->file->name, header))
            continue;
        if (member->is_provided && member->file->language)
            return xformat("%s is the teacher's source, which is linked in and cannot be included; "
                           "remove that #include",
                           header);
        return xformat("%s is not a standard header; write #include \"%s\", with quotes", header,
                       header);
    }
    return NULL;
}

static char *missing_for_driver(const char *driver, const struct build_recipe *recipe,
                                const struct diagnostic *first) {
    if (!*first->undefined)
        return NULL;
    AUTO_STRINGS struct strings homes = {0};
    for (size_t i = 0; i < recipe->required.count; i++)
        if (language_of(recipe->required.items[i]))
            strings_add(&homes, recipe->required.items[i]);
    AUTO_FREE char *listed = join(strings_words(&homes), " or ");
    return xformat("%s uses %s, which you must define%s%s, and not as static", driver,
                   first->undefined, homes.count ? " in " : "", listed);
}

static char *clash_with_driver(const char *driver, const struct diagnostic *first) {
    AUTO_FREE char *ending = xformat("it is defined in %s too", driver);
    if (!*first->duplicate || !ends_with(first->text, ending))
        return NULL;
    return xformat("the teacher's %s defines %s too; rename yours, or make it static", driver,
                   first->duplicate);
}

char *diagnose_files(const struct fileset *files, const struct build_recipe *recipe,
                     const struct diagnostics *log) {
    const struct diagnostic *first = diagnostics_first_error(log);
    char *message = header_at_hand(files, first);
    if (!message)
        message = diagnose_undeclared(files, first);
    for (size_t i = 0; !message && i < files->count && files->members[i].is_provided; i++) {
        const char *driver = files->members[i].file->name;
        message = equal(driver, first->file) ? missing_for_driver(driver, recipe, first)
                                             : clash_with_driver(driver, first);
    }
    return message;
}

// NULL if there is no trace of the class.
static char *class_near_miss(const struct source *source, const struct interface *interface) {
    enum language_id language = source->language->id;
    if (!source_mentions(source, interface->entries[language]))
        return NULL;
    const struct strings *methods = &interface->methods[language];
    for (size_t i = 0; i < methods->count; i++)
        if (!source_mentions(source, methods->items[i]))
            return xformat("%s is missing from the class %s, which needs `%s`", methods->items[i],
                           interface->function, interface->signatures[language]);
    return xformat("a function of the class %s has the wrong type to be called by the judge, which "
                   "needs `%s`%s",
                   interface->function, interface->signatures[language],
                   language == LANGUAGE_CPP ? ", all public" : "");
}

char *diagnose_near_miss(const struct source *source, const struct interface *interface) {
    char *node_fault = diagnose_nodes(source, interface);
    if (node_fault)
        return node_fault;
    if (interface->is_class)
        return class_near_miss(source, interface);
    const char *signature = interface->signatures[source->language->id];
    AUTO_STRINGS struct strings names = {0};
    source_functions(source, &names);
    if (strings_contain(&names, interface->function))
        return xformat("%s has the wrong type to be called by the judge, which needs `%s`%s",
                       interface->function, signature,
                       source->language->id == LANGUAGE_CPP ? ", public in class Solution" : "");
    for (size_t i = 0; i < names.count; i++)
        if (nearly_equal(names.items[i], interface->function))
            return xformat("the function %s is missing; is %s a misspelling of it?",
                           interface->function, names.items[i]);
    return NULL;
}

char *diagnose_form(const struct source *source, const struct compile_options *options) {
    const struct diagnostic unlinked = {.file = "", .text = "", .undefined = "_tmain"};
    char *windows_main = windows_name(source, &unlinked);
    if (windows_main)
        return windows_main;
    if (options->form == FORM_PROGRAM)
        return xstrdup("the function main is missing, and a program needs one");
    char *near_miss = diagnose_near_miss(source, options->interface);
    return near_miss ? near_miss
                     : xformat("the %s %s is missing; define `%s`%s",
                               options->interface->is_class ? "class" : "function",
                               options->interface->function,
                               options->interface->signatures[source->language->id],
                               options->form == FORM_ANY ? ", or write a program with a main" : "");
}
