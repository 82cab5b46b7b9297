#include "problem/text/tests.h"

#include <ctype.h>
#include <strings.h>

#include "base/files.h"

#define SEPARATORS "._- "

static char *lower_case(const char *text, size_t length) {
    char *lower = xstrndup(text, length);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

static enum test_role role_of_word(const char *text, size_t length) {
    AUTO_FREE char *word = lower_case(text, length);
    if (is_one_of(word, WORDS("in", "inp", "input", "inputs", "stdin")))
        return ROLE_INPUT;
    if (is_one_of(word, WORDS("out", "output", "outputs", "stdout", "ans", "answer", "answers",
                              "expected")))
        return ROLE_ANSWER;
    return ROLE_UNKNOWN;
}

// `extension` is in lower case, without its dot.
static enum test_role role_of_extension(const char *extension, bool is_folder) {
    if (is_folder && equal(extension, "files"))
        return ROLE_GIVEN;
    if (is_folder)
        return equal(extension, "written") ? ROLE_WRITTEN : ROLE_UNKNOWN;
    if (equal(extension, "args"))
        return ROLE_ARGUMENTS;
    if (is_one_of(extension, WORDS("status", "rc")))
        return ROLE_STATUS;
    if (is_one_of(extension, WORDS("err", "stderr")))
        return ROLE_ERRORS;
    if (equal(extension, "env"))
        return ROLE_ENVIRONMENT;
    if (equal(extension, "run"))
        return ROLE_SCRIPT;
    if (equal(extension, "pre"))
        return ROLE_BEFORE;
    if (equal(extension, "post"))
        return ROLE_AFTER;
    if (equal(extension, "desc"))
        return ROLE_TITLE;
    if (is_one_of(extension, WORDS("a", "ok", "exp", "expect", "sol", "res")))
        return ROLE_ANSWER;
    return role_of_word(extension, strlen(extension));
}

// A new word starts within the letters of "testIn" and of "testinput".
static bool starts_word(const char *letter) {
    return (isupper((unsigned char)letter[0]) && islower((unsigned char)letter[-1])) ||
           !strncasecmp(letter, "input", strlen("input")) ||
           !strncasecmp(letter, "output", strlen("output"));
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) && !(length && starts_word(text + length)))
        length++;
    return length;
}

// Appends the name without its words for a role, and returns the role of the last such word.
static enum test_role strip_role_words(const char *name, struct buffer *rest) {
    enum test_role found = ROLE_UNKNOWN;
    size_t start = rest->length;
    while (*name) {
        size_t length = MAX(word_length(name), 1);
        enum test_role role = role_of_word(name, length);
        if (role == ROLE_UNKNOWN) {
            buffer_add_bytes(rest, name, length);
        } else {
            found = role;
            length += strspn(name + length, SEPARATORS);
        }
        name += length;
    }
    while (found != ROLE_UNKNOWN && rest->length > start &&
           strchr(SEPARATORS, rest->data[rest->length - 1]))
        buffer_truncate(rest, rest->length - 1);
    return found;
}

bool names_tests(const char *folder) {
    AUTO_FREE char *lower = lower_case(folder, strlen(folder));
    return is_one_of(lower,
                     WORDS("test", "tests", "testcases", "test_cases", "test-cases", "cases"));
}

bool names_log(const char *stem) {
    AUTO_FREE char *lower = lower_case(path_name(stem), strlen(path_name(stem)));
    return is_one_of(
        lower, WORDS("build", "make", "compile", "compiler", "gcc", "clang", "valgrind", "log"));
}

// Appends the folders other than those named for a role, such as in/ and test_outputs/, and
// returns that role.
static enum test_role strip_role_folders(const char *path, struct buffer *rest) {
    enum test_role found = ROLE_UNKNOWN;
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        AUTO_FREE char *folder = xstrndup(path, slash - path);
        AUTO_BUFFER struct buffer other_words = {0};
        enum test_role role = strip_role_words(folder, &other_words);
        if (role == ROLE_UNKNOWN || (other_words.length && !names_tests(other_words.data)))
            buffer_printf(rest, "%s/", folder);
        else
            found = role;
    }
    return found;
}

// Cuts off the extension, and returns it in lower case; "" if there is none.
static char *cut_extension(char *name) {
    char *dot = strrchr(name, '.');
    // In "input.3" the number names the case.
    if (!dot || isdigit((unsigned char)dot[1]))
        return xstrdup("");
    *dot = '\0';
    return lower_case(dot + 1, strlen(dot + 1));
}

bool names_case_file(const char *stem) {
    AUTO_FREE char *name = xstrdup(path_name(stem));
    AUTO_FREE char *extension = cut_extension(name);
    return role_of_extension(extension, false) <= ROLE_ANSWER;
}

static bool is_well_known(const char *name) {
    AUTO_FREE char *lower = lower_case(name, strcspn(name, "."));
    return is_one_of(lower, WORDS("readme", "makefile", "gnumakefile", "license", "licence",
                                  "cmakelists", "__macosx"));
}

static bool is_plain(const char *extension) {
    return is_one_of(extension, WORDS("", "txt", "text", "dat", "data", "csv"));
}

static bool is_editors(const char *name) {
    return name[0] == '.' || name[0] == '#' || ends_with(name, "~");
}

struct test_name test_name_read(const char *path, bool is_folder) {
    AUTO_FREE char *base = xstrdup(path_name(path));
    if (is_editors(base))
        return (struct test_name){.role = ROLE_STRAY};
    AUTO_FREE char *extension = cut_extension(base);
    enum test_role role = role_of_extension(extension, is_folder);
    if (is_script_role(role) && is_well_known(base))
        role = ROLE_UNKNOWN;
    if (role == ROLE_UNKNOWN && (is_well_known(base) || (!is_plain(extension) && !is_folder)))
        return (struct test_name){.role = ROLE_STRAY};

    AUTO_BUFFER struct buffer loose = {0};
    enum test_role by_folder = strip_role_folders(path, &loose);
    AUTO_FREE char *whole = xformat("%s%s", buffer_string(&loose), base);
    enum test_role by_word = strip_role_words(base, &loose);
    bool word_decides = role == ROLE_UNKNOWN && !is_folder && by_word != ROLE_UNKNOWN &&
                        (by_folder == ROLE_UNKNOWN || by_folder == by_word);
    if (role == ROLE_UNKNOWN && !is_folder)
        role = word_decides ? by_word : by_folder;
    return (struct test_name){.role = role,
                              .stem = xstrdup(word_decides ? buffer_string(&loose) : whole),
                              .whole_stem = word_decides ? xstrdup(whole) : NULL,
                              .loose_stem = lower_case(buffer_string(&loose), loose.length)};
}

// Adds each run of letters in lower case, and each number without its leading zeros. Whatever is
// not ASCII counts as a letter.
static void split_words(const char *text, struct strings *words) {
    while (*text) {
        size_t length = strspn(text, DIGIT_SET);
        for (; length > 1 && *text == '0'; length--)
            text++;
        if (!length)
            length = word_length(text);
        if (length || *text & 0x80)
            strings_take(words, lower_case(text, MAX(length, 1)));
        text += MAX(length, 1);
    }
}

static char *join_key(const struct strings *words, const char *left_out, bool keeps_numbers) {
    struct buffer key = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (word != left_out && role_of_word(word, strlen(word)) == ROLE_UNKNOWN &&
            !names_tests(word))
            buffer_printf(&key, "%s ",
                          keeps_numbers || !isdigit((unsigned char)*word) ? word : "#");
    }
    return buffer_take(&key);
}

char *stem_key(const char *stem, bool keeps_numbers) {
    AUTO_STRINGS struct strings words = {0};
    split_words(stem, &words);
    return join_key(&words, NULL, keeps_numbers);
}

// One letter is added, missing or wrong, or two are swapped.
static bool is_slip(const char *word, const char *meant) {
    for (; *word && *word == *meant; meant++)
        word++;
    size_t length = strlen(word), wanted = strlen(meant);
    for (; length && wanted && word[length - 1] == meant[wanted - 1]; wanted--)
        length--;
    return MAX(length, wanted) <= 1 ||
           (length == 2 && wanted == 2 && word[0] == meant[1] && word[1] == meant[0]);
}

// What other harnesses call the parts of a case.
static bool names_other_part(const char *word) {
    return is_one_of(word, WORDS("err", "errs", "error", "errors", "stderr", "env", "run", "pre",
                                 "post", "cmd", "cmdline", "command", "arg", "args", "argv",
                                 "arguments", "params", "flags", "opts", "options", "status", "rc",
                                 "exit", "exitcode", "exitstatus", "ret", "retval", "retcode",
                                 "return", "returncode", "timeout", "points", "weight"));
}

static bool is_near_a_part(const char *extension) {
    for (const char *const *part =
             WORDS("out", "ans", "args", "status", "files", "written", "input", "output", "answer",
                   "expected", "stdin", "stdout", "stderr");
         *part; part++)
        if (is_slip(extension, *part) && !equal(extension, "odt"))
            return true;
    return is_one_of(extension, WORDS("in", "ni", "im", "inn", "cr", "code", "er", "erro", "evn",
                                      "des", "dsc", "decs", "descr", "rnu", "urn", "per", "pots",
                                      "sh", "write", "gz", "xz", "bz2", "zst"));
}

char *unread_part_key(const char *path, bool is_folder) {
    AUTO_FREE char *stem = xstrdup(path);
    char *name = stem + (path_name(path) - path);
    if (is_editors(name) || is_well_known(name))
        return NULL;
    AUTO_FREE char *extension = cut_extension(name);
    AUTO_STRINGS struct strings words = {0}, last_words = {0};
    split_words(stem, &words);
    split_words(extension, &last_words);
    for (size_t i = 0; !is_plain(extension) && i < last_words.count; i++)
        if (names_other_part(last_words.items[i]) ||
            (last_words.count == 1 && is_near_a_part(last_words.items[i])))
            return join_key(&words, NULL, false);
    // As in "1.args.txt", "error1.txt" and "err/1.txt".
    for (size_t i = words.count; is_plain(extension) && !is_folder && i-- > 0;) {
        AUTO_FREE char *dotted = xformat(".%s", words.items[i]);
        if (names_other_part(words.items[i]) ||
            (is_near_a_part(words.items[i]) && ends_with(name, dotted)))
            return join_key(&words, words.items[i], false);
    }
    return NULL;
}

static bool may_name_answer(const char *word) {
    return is_one_of(word, WORDS("result", "results", "res", "solution", "solutions", "sol", "soln",
                                 "exp", "expect", "correct", "key", "gold", "golden", "ref",
                                 "reference", "want", "ok"));
}

char *unread_pair_key(const char *path, bool *is_answer) {
    AUTO_FREE char *stem = xstrdup(path);
    char *name = stem + (path_name(path) - path);
    if (is_editors(name) || is_well_known(name))
        return NULL;
    AUTO_FREE char *extension = cut_extension(name);
    *is_answer = may_name_answer(extension);
    if (!*is_answer && !is_plain(extension))
        return NULL;
    AUTO_STRINGS struct strings words = {0}, rest = {0};
    split_words(stem, &words);
    for (size_t i = 0; i < words.count; i++)
        if (may_name_answer(words.items[i]))
            *is_answer = true;
        else if (!is_one_of(words.items[i], WORDS("case", "data")))
            strings_add(&rest, words.items[i]);
    return join_key(&rest, NULL, true);
}

void test_name_free(struct test_name *name) {
    free(name->stem);
    free(name->whole_stem);
    free(name->loose_stem);
}
