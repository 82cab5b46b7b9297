#include "grading/matching/matching.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/files.h"
#include "lang/file_names.h"

// A shorter word of a title, such as "the" or "sum", may be in any file's name.
#define MIN_TELLING_LENGTH 4

void inventory_free(struct inventory *inventory) {
    for (size_t i = 0; i < inventory->count; i++) {
        source_free(&inventory->items[i].source);
        links_free(&inventory->items[i].links);
    }
    inventory->count = 0;
    strings_free(&inventory->errors);
    strings_free(&inventory->others);
}

problem_set all_problems(const struct class *class) {
    return UINT64_MAX >> (MAX_PROBLEMS - class->assignment->count);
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
static bool is_telling(const struct assignment *assignment, size_t problem, const char *word) {
    for (size_t i = 0; i < assignment->count; i++) {
        const struct problem *other = &assignment->parts[i].problem;
        if (i != problem &&
            (strcasestr(other->title, word) || strcasestr(function_of(other), word)))
            return false;
    }
    return strlen(word) >= MIN_TELLING_LENGTH;
}

static bool is_named_for(const struct assignment *assignment, size_t index, const char *name) {
    const struct problem *problem = &assignment->parts[index].problem;
    AUTO_FREE char *joined = replace_all(problem->title, " ", "");
    if (has_word(name, problem->id) || has_word(name, function_of(problem)) ||
        has_word(name, joined))
        return true;
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, problem->title, " ,:-_");
    for (size_t i = 0; i < words.count; i++)
        if (has_word(name, words.items[i]) && is_telling(assignment, index, words.items[i]))
            return true;
    return false;
}

static problem_set problems_in(const struct assignment *assignment, const char *name) {
    problem_set found = 0;
    for (size_t i = 0; i < assignment->count; i++)
        if (is_named_for(assignment, i, name))
            found |= PROBLEM_BIT(i);
    return found;
}

// Without what the student did not choose: Canvas's counter, or the id before a loose file's name.
static char *chosen_name(const struct inventory *inventory, const char *name) {
    if (inventory->handin->is_loose && starts_with(name, inventory->student->id))
        name += strlen(inventory->student->id);
    return inventory->handin->has_counters ? name_without_counter(name) : xstrdup(name);
}

// By the file's own name, or else by its folders'.
static problem_set problems_named(const struct inventory *inventory, const char *name) {
    const struct assignment *assignment = inventory->class->assignment;
    AUTO_FREE char *chosen = chosen_name(inventory, name);
    problem_set found = problems_in(assignment, path_name(chosen));
    return found ? found : problems_in(assignment, chosen);
}

// "q2.c", "part-2.c" and "lab3b.c" end in the place of the second problem.
static problem_set problem_numbered(const struct inventory *inventory, const char *name) {
    AUTO_FREE char *chosen = chosen_name(inventory, name);
    const char *start = path_name(chosen), *end = start + strcspn(start, "."), *number = end;
    while (number > start && isdigit((unsigned char)number[-1]))
        number--;
    unsigned long place = strtoul(number, NULL, 10);
    if (number == end && end - start > 1 && isalpha((unsigned char)end[-1]) &&
        !isalpha((unsigned char)end[-2]))
        place = tolower((unsigned char)end[-1]) - 'a' + 1;
    return place >= 1 && place <= inventory->class->assignment->count ? PROBLEM_BIT(place - 1) : 0;
}

static bool fits_pattern(const char *name, const char *pattern) {
    if (!strpbrk(pattern, "/*?"))
        return name_stands_for(name, pattern);
    AUTO_FREE char *in_folder = xformat("*/%s", pattern);
    return !fnmatch(pattern, name, FNM_CASEFOLD) || !fnmatch(in_folder, name, FNM_CASEFOLD);
}

size_t listed_place(const char *name, const struct strings *names) {
    AUTO_FREE char *source = name_as_source(name);
    for (size_t i = 0; i < names->count; i++)
        if (fits_pattern(source, names->items[i]))
            return i;
    return SIZE_MAX;
}

static problem_set problems_listing(const struct inventory *inventory, const char *name) {
    const struct assignment *assignment = inventory->class->assignment;
    // Of the loose file "ada_q1.c", the student chose "q1.c".
    size_t skipped = strlen(inventory->student->id);
    if (inventory->handin->is_loose && starts_with(name, inventory->student->id) && name[skipped] &&
        strchr("_-", name[skipped]))
        name += skipped + 1;
    problem_set found = 0;
    for (size_t i = 0; i < assignment->count; i++)
        if (listed_place(name, &assignment->parts[i].files) != SIZE_MAX)
            found |= PROBLEM_BIT(i);
    return found;
}

static bool misspells(const struct strings *functions, const char *function) {
    for (size_t i = 0; *function && i < functions->count; i++)
        if (nearly_equal(functions->items[i], function))
            return true;
    return false;
}

static void describe(const struct inventory *inventory, const struct source *source,
                     struct candidate *candidate) {
    const struct assignment *assignment = inventory->class->assignment;
    candidate->links = links_of(source);
    // A script runs from its first line.
    bool is_script = !source->language->starts_at_main, calls_function = false;
    for (size_t i = 0; i < assignment->count; i++) {
        const char *function = function_of(&assignment->parts[i].problem);
        if (strings_contain(&candidate->links.functions, function))
            candidate->defines |= PROBLEM_BIT(i);
        if (is_script && *function && script_defines(source, function))
            candidate->script_defines |= PROBLEM_BIT(i) & candidate->taken_by;
        bool is_called = strings_contain(&candidate->links.calls, function);
        calls_function |= is_called;
        if (is_called || misspells(&candidate->links.functions, function))
            candidate->attempts |= PROBLEM_BIT(i);
    }
    candidate->has_main = is_script ? !candidate->defines
                                    : strings_contain(&candidate->links.functions, "main") &&
                                          !source_guards_main(source);
    if (candidate->defines || !candidate->has_main)
        return;
    candidate->is_test =
        calls_function && !(is_script && (candidate->script_defines || source_reads_input(source)));
    candidate->is_program = !candidate->is_test && (is_script || source_reads_input(source));
}

static void add_lost_source(struct inventory *inventory, const char *name, const char *error_text) {
    problem_set named = problems_listing(inventory, name);
    if (!named && inventory->class->assignment->count > 1)
        named = problems_named(inventory, name);
    inventory->blocked |= named;
    inventory->lost_unnamed |= !named;
    strings_take(&inventory->errors, xformat("%s %s", name, error_text));
}

static bool may_hold_code(const struct inventory *inventory, const char *name) {
    return problems_taking(inventory->class->assignment, name) || is_header_name(name) ||
           name_archive_ending(name) || ends_with(name, "/");
}

// "a.c.pdf" and "a.c.txt" stand for "a.c", unless they are only printouts of one that is there too.
static bool stands_for_source(const struct handin *handin, const char *name) {
    if (!name_is_mistaken(name))
        return false;
    AUTO_FREE char *stem = xstrndup(name, strrchr(name, '.') - name);
    if (!language_of(stem))
        return false;
    for (size_t i = 0; i < handin->file_count; i++)
        if (equal(path_name(handin->files[i].name), path_name(stem)))
            return false;
    return true;
}

static bool is_picked(const struct submitted_file *file, const struct strings *picks) {
    return strings_contain(picks, file->name);
}

// Equal files are different programs if their folders hold different versions of a header or
// module.
static bool have_other_neighbours(const struct handin *handin, const char *a, const char *b) {
    AUTO_FREE char *of_a = xstrndup(a, path_name(a) - a);
    AUTO_FREE char *of_b = xstrndup(b, path_name(b) - b);
    const struct language *language = language_of(a);
    bool is_script = language && !language->starts_at_main;
    const struct submitted_file *end = handin->files + handin->file_count;
    for (const struct submitted_file *file = handin->files; !equal(of_a, of_b) && file < end;
         file++) {
        if (!file->is_kept || !starts_with(file->name, of_a) ||
            !(is_script ? language_of(file->name) == language : is_header_name(file->name)) ||
            name_is_set_aside(file->name + strlen(of_a)))
            continue;
        AUTO_FREE char *namesake = xformat("%s%s", of_b, file->name + strlen(of_a));
        for (const struct submitted_file *other = handin->files; other < end; other++)
            if (other->is_kept && equal(other->name, namesake) &&
                !blobs_equal(file->bytes, other->bytes))
                return true;
    }
    return false;
}

static bool add_candidate(struct inventory *inventory, const struct submitted_file *file,
                          const struct strings *picks, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    if (!submission_load_file(file, &source, error))
        return false;
    if (source.not_text) {
        AUTO_FREE char *error_text = xformat("is %s", source.not_text);
        add_lost_source(inventory, file->name, error_text);
        return true;
    }
    struct digest digest = digest_begin();
    digest_integer(&digest, source.language->id);
    digest_bytes(&digest, source.text.data, source.text.length);
    struct candidate candidate = {.file = file,
                                  .content = digest_end(&digest),
                                  .taken_by =
                                      problems_taking(inventory->class->assignment, file->name),
                                  .named_for = problems_named(inventory, file->name),
                                  .numbered_for = problem_numbered(inventory, file->name),
                                  .listed_for = problems_listing(inventory, file->name)};
    for (size_t i = 0; !is_picked(file, picks) && i < inventory->count; i++) {
        struct candidate *copy = &inventory->items[i];
        if (!equal(copy->content.hex, candidate.content.hex) ||
            have_other_neighbours(inventory->handin, copy->file->name, file->name))
            continue;
        bool has_better_name =
            (candidate.listed_for && !copy->listed_for) ||
            (name_is_set_aside(copy->file->name) && !name_is_set_aside(file->name));
        if (has_better_name && !is_picked(copy->file, picks))
            copy->file = file;
        copy->named_for |= candidate.named_for;
        copy->listed_for |= candidate.listed_for;
        return true;
    }
    describe(inventory, &source, &candidate);
    candidate.source = source;
    source = (struct source){0};
    inventory->items[inventory->count++] = candidate;
    return true;
}

bool candidate_uses(const struct candidate *user, const struct candidate *other) {
    return file_uses(&user->source, &user->links, &other->source, &other->links);
}

static void find_helpers(struct inventory *inventory) {
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *helper = &inventory->items[i];
        bool is_script = !helper->source.language->starts_at_main;
        for (size_t j = 0; (is_script || !helper->has_main) && j < inventory->count; j++) {
            const struct candidate *user = &inventory->items[j];
            if (!is_script || !name_is_set_aside(user->file->name))
                helper->is_helper = helper->is_helper || candidate_uses(user, helper);
        }
    }
}

// Among several problems, a script answers those whose function it defines, unless it is the module
// of a whole program. With one problem, the plan tells the two apart.
static void find_script_answers(struct inventory *inventory) {
    for (size_t i = 0; inventory->class->assignment->count > 1 && i < inventory->count; i++) {
        struct candidate *script = &inventory->items[i];
        bool is_answer = script->script_defines != 0;
        for (size_t j = 0; is_answer && j < inventory->count; j++) {
            const struct candidate *user = &inventory->items[j];
            is_answer = name_is_set_aside(user->file->name) || !candidate_uses(user, script) ||
                        !source_reads_input(&user->source);
        }
        if (is_answer) {
            script->defines = script->script_defines;
            script->has_main = script->is_program = false;
        }
    }
}

static bool is_source(const struct inventory *inventory, const struct submitted_file *file) {
    return file->is_kept && problems_taking(inventory->class->assignment, file->name) &&
           (language_of(file->name) || stands_for_source(inventory->handin, file->name));
}

static void add_other(struct inventory *inventory, const struct submitted_file *file) {
    if (file->error_text && may_hold_code(inventory, file->name)) {
        add_lost_source(inventory, file->name, file->error_text);
    } else if (file->error_text) {
        inventory->lost_other = true;
        strings_take(&inventory->errors, xformat("%s %s", file->name, file->error_text));
    } else if (!file->is_kept && stands_for_source(inventory->handin, file->name)) {
        add_lost_source(inventory, file->name, "is not named as a source");
    } else {
        if (name_is_mistaken(file->name) || name_is_code(file->name))
            inventory->mistaken |= problems_named(inventory, file->name);
        strings_add(&inventory->others, file->name);
    }
}

static char *describe_excess(void) {
    return xformat("there are over %d sources and headers", MAX_SOURCE_FILES);
}

// Why no part of the hand-in may be judged, since some of it would be left out; or NULL.
static char *find_excess(const struct inventory *inventory) {
    size_t headers = 0;
    for (size_t i = 0; i < inventory->handin->file_count; i++) {
        const struct submitted_file *file = &inventory->handin->files[i];
        if (file->error_text && starts_with(file->error_text, PAST_ALLOWANCE))
            return xformat("%s %s", file->name, file->error_text);
        AUTO_FREE char *name = name_as_source(file->name);
        headers += file->is_kept && is_header_name(name);
    }
    return inventory->count + headers > MAX_SOURCE_FILES ? describe_excess() : NULL;
}

bool inventory_take(struct inventory *inventory, const struct strings *picks, struct error *error) {
    char *excess = NULL;
    for (size_t i = 0; !excess && i < inventory->handin->file_count; i++) {
        const struct submitted_file *file = &inventory->handin->files[i];
        if (!is_source(inventory, file))
            add_other(inventory, file);
        else if (inventory->count == MAX_SOURCE_FILES)
            excess = describe_excess();
        else if (!add_candidate(inventory, file, picks, error))
            return false;
    }
    if (excess || (excess = find_excess(inventory))) {
        inventory_free(inventory);
        inventory->blocked = all_problems(inventory->class);
        strings_take(&inventory->errors, excess);
    }
    for (size_t i = 0; i < inventory->count; i++) {
        free(inventory->items[i].source.name);
        inventory->items[i].source.name = name_as_source(inventory->items[i].file->name);
    }
    find_helpers(inventory);
    find_script_answers(inventory);
    return true;
}
