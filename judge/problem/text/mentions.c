#include "problem/text/scripts.h"

#include <fnmatch.h>

#include "base/utf8.h"

#define MAX_READ_BYTES (64 * KIB)
#define USUAL_NAME "tests"

// Empty for a file that is large or binary.
static char *read_words_file(const char *path) {
    AUTO_BUFFER struct buffer bytes = {0};
    struct buffer text = {0};
    struct error unread;
    AUTO_CLOSE int file = test_file_open(path, &unread);
    if (file >= 0 && file_size(file) <= MAX_READ_BYTES && blob_read(blob_of_file(file), &bytes))
        decode_text(bytes.data, bytes.length, &text);
    if (strlen(buffer_string(&text)) != text.length)
        buffer_free(&text);
    return buffer_take(&text);
}

// What follows the folder's name, as in "../tests/1.in"; NULL if the word does not lead there.
static const char *below_folder(const char *word, const char *folder) {
    size_t length = strlen(folder);
    for (const char *at = word; (at = strstr(at, folder)); at++)
        if ((at == word || at[-1] == '/') && at[length] == '/')
            return at + length + 1;
    return NULL;
}

static bool any_leads_to(const struct strings *scripts, const char *folder) {
    for (size_t i = 0; i < scripts->count; i++) {
        AUTO_FREE char *text = read_words_file(scripts->items[i]);
        AUTO_STRINGS struct strings words = {0};
        shell_words(text, &words);
        for (size_t j = 0; j < words.count; j++)
            if (below_folder(words.items[j], folder))
                return true;
    }
    return false;
}

const char *shelf_name_of(const struct shelf *shelf, const char *path) {
    return starts_with(path, shelf->root) ? path + strlen(shelf->root) : NULL;
}

// A teacher may name the lab's folder where its tests/ is meant.
static char *find_root(const char *folder, const struct strings *scripts) {
    AUTO_FREE char *outer = path_join(folder, "");
    const char *first = scripts->items[0] + strlen(outer);
    AUTO_FREE char *name = xstrndup(first, strcspn(first, "/"));
    AUTO_FREE char *inner = xformat("%s%s/", outer, name);
    bool holds_all = names_tests(name);
    for (size_t i = 0; i < scripts->count; i++)
        holds_all &= starts_with(scripts->items[i], inner);
    return xstrdup(holds_all ? inner : outer);
}

// A folder that was renamed or unpacked keeps the name that its scripts know.
static char *find_name(const char *root, const struct strings *scripts) {
    AUTO_FREE char *resolved = realpath(root, NULL);
    const char *own = path_name(resolved ? resolved : "");
    bool is_known = *own && any_leads_to(scripts, own);
    return xstrdup(is_known || (*own && !any_leads_to(scripts, USUAL_NAME) && names_tests(own))
                       ? own
                       : USUAL_NAME);
}

bool shelf_open(const char *folder, const struct strings *scripts, struct shelf *shelf,
                struct error *error) {
    shelf->root = find_root(folder, scripts);
    shelf->name = find_name(shelf->root, scripts);
    shelf->indexes = json_object();
    if (!list_given_folder(shelf->root, &shelf->files, error))
        return false;
    for (size_t i = 0; i < shelf->files.count; i++)
        json_object_set_new_nocheck(shelf->indexes, shelf->files.items[i], json_integer(i));
    return true;
}

void shelf_free(struct shelf *shelf) {
    free(shelf->root);
    free(shelf->name);
    strings_free(&shelf->files);
    json_decref(shelf->indexes);
}

struct mention_search {
    const struct shelf *shelf;
    const char *home;            // the script's folder, from the root
    const char *own;             // its NAME.files/, likewise
    const char *samples;         // the folder of samples that it lies in, likewise; or NULL
    const struct strings *words; // of the script itself
    struct mentions *mentions;
};

static void read_mentions(const struct mention_search *search, const char *path, bool is_script);

static enum test_role role_of(const char *name) {
    AUTO(test_name_free) struct test_name read = test_name_read(name, false);
    return read.role;
}

static void mention(const struct mention_search *search, size_t index, enum mention how) {
    enum mention *known = &search->mentions->of_files[index];
    bool is_new = *known == MENTION_NONE;
    *known = MAX(*known, how);
    const char *name = search->shelf->files.items[index];
    enum test_role role = role_of(name);
    bool is_script = is_script_role(role);
    // An answer is not given, so nothing can follow it to another file.
    if (!is_new || role == ROLE_ANSWER || role == ROLE_ERRORS ||
        (is_script && how != MENTION_EXACT))
        return;
    AUTO_FREE char *path = path_join(search->shelf->root, name);
    read_mentions(search, path, is_script || ends_with(name, ".sh"));
}

static bool mention_file(const struct mention_search *search, const char *name) {
    const json_t *index = json_object_get(search->shelf->indexes, name);
    if (index)
        mention(search, json_integer_value(index), MENTION_EXACT);
    return index;
}

// A helper that all cases share may read tests/$1.in, and a sample does not mean the hidden inputs
// by that. It may mean data whose name it spells, as `go.sh small` does data/small.txt.
static bool may_be_meant(const struct mention_search *search, const char *name) {
    if (!search->samples || starts_with(name, search->samples))
        return true;
    const char *base = path_name(name);
    AUTO_FREE char *stem = xstrndup(base, strcspn(base, "."));
    // A bare number is too common a word, as in 2>&1.
    return strings_contain(search->words, base) ||
           (stem[strspn(stem, DIGIT_SET)] && strings_contain(search->words, stem));
}

static void mention_matches(const struct mention_search *search, const char *pattern, int flags) {
    const struct strings *files = &search->shelf->files;
    bool is_guess = strstr(pattern, SHELL_UNKNOWN);
    for (size_t i = 0; i < files->count; i++)
        if (fnmatch(pattern, files->items[i], flags) == 0 &&
            (!is_guess || may_be_meant(search, files->items[i])))
            mention(search, i, MENTION_LOOSE);
}

// A folder of cases is named to find something in it, and is no request for all that it holds.
static bool holds_cases(const struct shelf *shelf, const char *folder) {
    for (size_t i = 0; i < shelf->files.count; i++)
        if (starts_with(shelf->files.items[i], folder) &&
            role_of(shelf->files.items[i]) == ROLE_SCRIPT)
            return true;
    return false;
}

static void mention_path(const struct mention_search *search, const char *name, bool is_code) {
    if (mention_file(search, name) || !*name)
        return;
    AUTO_FREE char *folder = xformat("%s%s", name, ends_with(name, "/") ? "" : "/");
    AUTO_FREE char *path = path_join(search->shelf->root, folder);
    AUTO_FREE char *contents = xformat("%s*", folder);
    if (is_folder(path) && !holds_cases(search->shelf, folder))
        mention_matches(search, contents, 0);
    else if (is_code && strpbrk(name, "*?["))
        mention_matches(search, name, FNM_PATHNAME | FNM_PERIOD);
}

// Such a word names a file after a `cd`, or on a shell's path. It may as well be plain text, so it
// reaches a part of a case only from a script that lies beside that.
static void mention_bare(const struct mention_search *search, const char *word, bool is_code) {
    word += strspn(word, "*./");
    AUTO_FREE char *beside = xformat("%s%s", search->home, word);
    bool is_there = json_object_get(search->shelf->indexes, beside);
    if (is_there && (is_code || role_of(beside) == ROLE_STRAY))
        mention_file(search, beside);
    else if (json_object_get(search->shelf->indexes, word) && role_of(word) == ROLE_STRAY)
        mention_file(search, word);
}

// A handout has the helpers there.
static void mention_own(const struct mention_search *search, const char *word) {
    word += strspn(word, "*./");
    AUTO_FREE char *direct = xformat("%s%s", search->own, word);
    AUTO_FREE char *inner = xformat("%s%s/%s", search->own, search->shelf->name, word);
    AUTO_FREE char *beside =
        xformat("%s%s/%s%s", search->own, search->shelf->name, search->home, word);
    if (!mention_file(search, direct) && !mention_file(search, inner))
        mention_file(search, beside);
}

static void read_mentions(const struct mention_search *search, const char *path, bool is_script) {
    struct mentions *mentions = search->mentions;
    AUTO_FREE char *text = read_words_file(path);
    AUTO_STRINGS struct strings words = {0};
    shell_words(text, &words);
    bool is_code = is_script || starts_with(text, "#!");
    mentions->sleep_seconds += shell_sleep_seconds(&words);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *below = below_folder(word, search->shelf->name);
        if (is_code && shell_called_name(word))
            strings_add(&mentions->called, shell_called_name(word));
        mention_own(search, word);
        if (below)
            mention_path(search, below, is_code);
        else
            mention_bare(search, word, is_code);
    }
}

void mentions_add(const struct shelf *shelf, const char *path, struct mentions *mentions) {
    if (!mentions->of_files)
        mentions->of_files = xcalloc(shelf->files.count + 1, sizeof *mentions->of_files);
    const char *name = path ? shelf_name_of(shelf, path) : NULL;
    if (!name)
        return;
    AUTO_FREE char *home = xstrndup(name, path_name(name) - name);
    AUTO_FREE char *stem = own_case_stem(name);
    AUTO_FREE char *own = xformat("%s%s/", stem, channels[CHANNEL_GIVEN_FILE].ending);
    AUTO_FREE char *group = xstrndup(home, strcspn(home, "/"));
    AUTO_FREE char *samples = names_samples(group) ? xformat("%s/", group) : NULL;
    AUTO_FREE char *text = read_words_file(path);
    AUTO_STRINGS struct strings words = {0};
    shell_words(text, &words);
    read_mentions(&(struct mention_search){shelf, home, own, samples, &words, mentions}, path,
                  true);
}

void mentions_free(struct mentions *mentions) {
    free(mentions->of_files);
    strings_free(&mentions->called);
}
