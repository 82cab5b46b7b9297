#include "grading/matching/classify_files.h"

#include <ctype.h>

#include "base/files.h"

void inventory_free(struct inventory *inventory) {
    strings_free(&inventory->errors);
    strings_free(&inventory->others);
}

// "" for a problem that takes only whole programs.
static const char *function_of(const struct problem *problem) {
    return problem->interface.function ? problem->interface.function : "";
}

// "p64.c" has the word 64, and "164.c" has not.
static bool has_word(const char *name, const char *word) {
    size_t length = strlen(word);
    int (*same_kind)(int) = isdigit((unsigned char)*word) ? isdigit : isalpha;
    for (const char *at = name; length && (at = strcasestr(at, word)); at++)
        if ((at == name || !same_kind((unsigned char)at[-1])) &&
            !same_kind((unsigned char)at[length]))
            return true;
    return false;
}

// A word says nothing if another problem has it too, in its title or its function's name.
static bool is_telling(const struct class *class, const struct problem *problem, const char *word) {
    for (size_t i = 0; i < class->problem_count; i++) {
        const struct problem *other = &class->problems[i];
        if (other != problem &&
            (strcasestr(other->title, word) || strcasestr(function_of(other), word)))
            return false;
    }
    return strlen(word) > 3;
}

static uint64_t problems_in(const struct class *class, const char *name) {
    uint64_t found = 0;
    for (size_t i = 0; i < class->problem_count; i++) {
        const struct problem *problem = &class->problems[i];
        AUTO_FREE char *first_word = xstrndup(problem->title, strcspn(problem->title, " "));
        AUTO_FREE char *joined = replace_all(problem->title, " ", "");
        if (has_word(name, problem->id) || has_word(name, function_of(problem)) ||
            has_word(name, joined) ||
            (has_word(name, first_word) && is_telling(class, problem, first_word)))
            found |= UINT64_C(1) << i;
    }
    return found;
}

// By the file's own name, or else by its folders'.
static uint64_t problems_named(const struct class *class, const struct student *student,
                               const char *name) {
    // With a file a student, the name starts with an id that may look like a problem's.
    if (student->shares_headers && starts_with(name, student->id))
        name += strlen(student->id);
    uint64_t found = problems_in(class, path_name(name));
    return found ? found : problems_in(class, name);
}

static bool reads_input(const struct source *source) {
    static const char *const words[] = {"scanf",   "scanf_s",          "stdin", "cin", "gets",
                                        "getchar", "getchar_unlocked", "read"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (source_mentions(source, words[i]))
            return true;
    return false;
}

static void describe(const struct class *class, const struct student *student,
                     const struct source *source, struct candidate *candidate) {
    AUTO_STRINGS struct strings functions = {0};
    source_functions(source, &functions);
    candidate->has_main = strings_contain(&functions, "main");
    candidate->named_for = problems_named(class, student, candidate->file->name);
    for (size_t i = 0; i < class->problem_count; i++)
        if (strings_contain(&functions, function_of(&class->problems[i])))
            candidate->defines |= UINT64_C(1) << i;
    if (candidate->defines || !candidate->has_main)
        return;
    for (size_t i = 0; i < class->problem_count; i++) {
        AUTO_FREE char *call = xformat("%s (", function_of(&class->problems[i]));
        candidate->is_driver |=
            *function_of(&class->problems[i]) && source_has_sequence(source, call);
    }
    candidate->is_program = !candidate->is_driver && reads_input(source);
}

// What can be read beside a lost source may be only the starter code or a test.
static void add_lost_source(const struct class *class, const struct student *student,
                            const char *name, const char *error_text, struct inventory *inventory) {
    uint64_t named = class->problem_count > 1 ? problems_named(class, student, name) : 0;
    inventory->blocked |= named ? named : UINT64_MAX;
    strings_take(&inventory->errors, xformat("%s %s", name, error_text));
}

static bool may_hold_code(const char *name) {
    return language_of(name) || name_is_header(name) || name_archive_ending(name) ||
           ends_with(name, "/");
}

// "a.c.txt" is, unless it is only a printout of an "a.c" that is there too.
static bool is_disguised_source(const struct student *student, const char *name) {
    if (!name_is_mistaken(name))
        return false;
    AUTO_FREE char *stem = xstrndup(name, strrchr(name, '.') - name);
    if (!language_of(stem))
        return false;
    for (size_t i = 0; i < student->file_count; i++)
        if (equal(path_name(student->files[i].name), path_name(stem)))
            return false;
    return true;
}

static bool add_candidate(const struct class *class, const struct student *student,
                          const struct submitted_file *file, struct inventory *inventory,
                          struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_file_read(&class->download->blob_file, file->entry->bytes, &bytes, error))
        return false;
    AUTO_SOURCE struct source source = source_from_bytes(file->name, bytes.data, bytes.length);
    if (source.not_text) {
        AUTO_FREE char *error_text = xformat("is %s", source.not_text);
        add_lost_source(class, student, file->name, error_text, inventory);
        return true;
    }
    struct digest digest = digest_begin();
    digest_integer(&digest, source.language->id);
    digest_bytes(&digest, source.text.data, source.text.length);
    struct candidate candidate = {.file = file, .content = digest_end(&digest)};
    describe(class, student, &source, &candidate);
    for (struct candidate *copy = inventory->items; copy < inventory->items + inventory->count;
         copy++)
        if (equal(copy->content.hex, candidate.content.hex)) {
            copy->named_for |= candidate.named_for;
            return true;
        }
    inventory->items[inventory->count++] = candidate;
    return true;
}

bool inventory_take(const struct class *class, const struct student *student,
                    struct inventory *inventory, struct error *error) {
    for (size_t i = 0; i < student->file_count; i++) {
        const struct submitted_file *file = &student->files[i];
        if (file->entry->error_text && may_hold_code(file->name)) {
            add_lost_source(class, student, file->name, file->entry->error_text, inventory);
        } else if (file->entry->error_text) {
            strings_take(&inventory->errors, xformat("%s %s", file->name, file->entry->error_text));
        } else if (is_disguised_source(student, file->name)) {
            add_lost_source(class, student, file->name, "is not named as a source", inventory);
        } else if (!file->entry->is_kept || !language_of(file->name)) {
            if (name_is_mistaken(file->name) || name_is_header(file->name))
                inventory->mistaken |= problems_named(class, student, file->name);
            strings_add(&inventory->others, file->name);
        } else if (inventory->count == MAX_SOURCES) {
            inventory->count = 0;
            strings_take(&inventory->errors, xformat("there are over %d sources", MAX_SOURCES));
            break;
        } else if (!add_candidate(class, student, file, inventory, error)) {
            return false;
        }
    }
    return true;
}
