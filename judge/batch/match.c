#include "batch/match.h"

#include <ctype.h>

#include "base/files.h"

#define MOST_SOURCES 100
#define MOST_NAMES_SHOWN 6

// Each set has a bit a problem.
struct candidate {
    const struct handed *file;
    struct key content;
    uint64_t defines, named_for;
    bool has_main;
};

struct survey {
    struct candidate items[MOST_SOURCES];
    size_t count;
    struct strings troubles; // files that might be the answer, but cannot be read
    struct strings others;   // files that are not code
};

static void survey_free(struct survey *survey) {
    strings_free(&survey->troubles);
    strings_free(&survey->others);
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

static bool names_problem(const char *name, const struct problem *problem) {
    AUTO_FREE char *first_word = xstrndup(problem->title, strcspn(problem->title, " "));
    AUTO_FREE char *joined = replace_all(problem->title, " ", "");
    return has_word(name, problem->id) || has_word(name, problem->interface.function) ||
           has_word(name, joined) || (strlen(first_word) > 3 && has_word(name, first_word));
}

static void describe(const struct class *class, const struct student *student,
                     const struct source *source, struct candidate *candidate) {
    AUTO_STRINGS struct strings functions = {0};
    source_functions(source, &functions);
    candidate->has_main = strings_contain(&functions, "main");
    const char *name = candidate->file->name;
    // With a file a student, the name starts with an id that may look like a problem's.
    if (student->shares_headers && starts_with(name, student->id))
        name += strlen(student->id);
    uint64_t by_folder = 0;
    for (size_t i = 0; i < class->problem_count; i++) {
        const struct problem *problem = &class->problems[i];
        uint64_t bit = UINT64_C(1) << i;
        candidate->defines |= strings_contain(&functions, problem->interface.function) ? bit : 0;
        candidate->named_for |= names_problem(path_name(name), problem) ? bit : 0;
        by_folder |= names_problem(name, problem) ? bit : 0;
    }
    if (!candidate->named_for)
        candidate->named_for = by_folder;
}

static bool add_candidate(const struct class *class, const struct student *student,
                          const struct handed *file, struct survey *survey, struct error *error) {
    AUTO_TEXT struct text bytes = {0};
    if (!spool_read(&class->download->spool, file->entry->bytes, &bytes, error))
        return false;
    AUTO_SOURCE struct source source = source_from_bytes(file->name, bytes.data, bytes.length);
    if (source.not_text) {
        strings_take(&survey->troubles, xformat("%s is %s", file->name, source.not_text));
        return true;
    }
    struct digest digest = digest_begin();
    digest_integer(&digest, source.language->id);
    digest_bytes(&digest, source.text.data, source.text.length);
    struct candidate candidate = {.file = file, .content = digest_end(&digest)};
    describe(class, student, &source, &candidate);
    for (struct candidate *copy = survey->items; copy < survey->items + survey->count; copy++)
        if (equal(copy->content.hex, candidate.content.hex)) {
            copy->named_for |= candidate.named_for;
            return true;
        }
    survey->items[survey->count++] = candidate;
    return true;
}

static bool survey_files(const struct class *class, const struct student *student,
                         struct survey *survey, struct error *error) {
    for (size_t i = 0; i < student->file_count; i++) {
        const struct handed *file = &student->files[i];
        if (file->entry->trouble) {
            strings_take(&survey->troubles, xformat("%s %s", file->name, file->entry->trouble));
        } else if (!file->entry->is_kept || !language_of(file->name)) {
            strings_add(&survey->others, file->name);
        } else if (survey->count == MOST_SOURCES) {
            survey->count = 0;
            strings_take(&survey->troubles, xformat("there are over %d sources", MOST_SOURCES));
            break;
        } else if (!add_candidate(class, student, file, survey, error)) {
            return false;
        }
    }
    return true;
}

static char *join_some(const char *lead, const struct strings *names) {
    struct text text = {0};
    text_add(&text, lead);
    for (size_t i = 0; i < MIN(names->count, MOST_NAMES_SHOWN); i++)
        text_printf(&text, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MOST_NAMES_SHOWN)
        text_printf(&text, " and %zu more", names->count - MOST_NAMES_SHOWN);
    return text_take(&text);
}

// How well a file fits a problem, from worst to best.
enum fit {
    FIT_NONE,
    FIT_UNCLAIMED, // nothing says which problem it is for
    FIT_UNCLAIMED_PROGRAM,
    FIT_NAMED,
    FIT_NAMED_PROGRAM,
    FIT_DEFINES_TOO, // it is the answer to another problem, and defines this function as well
    FIT_DEFINES,
};

static enum fit fit_of(const struct candidate *candidate, uint64_t problem) {
    if (candidate->defines & problem)
        return !(candidate->named_for & problem) && (candidate->named_for & candidate->defines)
                   ? FIT_DEFINES_TOO
                   : FIT_DEFINES;
    if (candidate->defines)
        return FIT_NONE;
    if (candidate->named_for & problem)
        return candidate->has_main ? FIT_NAMED_PROGRAM : FIT_NAMED;
    if (candidate->named_for)
        return FIT_NONE;
    return candidate->has_main ? FIT_UNCLAIMED_PROGRAM : FIT_UNCLAIMED;
}

static struct match match_nothing(const struct survey *survey) {
    if (survey->troubles.count)
        return (struct match){ROW_UNREADABLE, NULL, join_some("", &survey->troubles)};
    if (survey->count)
        return (struct match){ROW_MISSING, NULL, xstrdup("no file for this problem")};
    if (survey->others.count)
        return (struct match){ROW_UNREADABLE, NULL,
                              join_some("no C or C++ source, only ", &survey->others)};
    return (struct match){ROW_MISSING, NULL, xstrdup("nothing was handed in")};
}

static struct match match_problem(const struct class *class, const struct survey *survey,
                                  size_t problem) {
    enum fit best = FIT_NONE;
    const struct candidate *chosen = NULL;
    AUTO_STRINGS struct strings rivals = {0};
    for (size_t i = 0; i < survey->count; i++) {
        enum fit fit = fit_of(&survey->items[i], UINT64_C(1) << problem);
        // With one problem, a name tells "dungeon.c" from "final.c" but not which is meant.
        if (class->problem_count == 1 && (fit == FIT_NAMED || fit == FIT_NAMED_PROGRAM))
            fit -= FIT_NAMED - FIT_UNCLAIMED;
        if (fit == FIT_NONE || fit < best)
            continue;
        if (fit > best)
            strings_free(&rivals);
        best = fit;
        chosen = &survey->items[i];
        strings_add(&rivals, chosen->file->name);
    }
    if (!chosen)
        return match_nothing(survey);
    bool named_twice = best < FIT_DEFINES_TOO && (chosen->named_for & (chosen->named_for - 1));
    if (class->problem_count > 1 && (best < FIT_NAMED || named_twice))
        return (struct match){ROW_AMBIGUOUS, NULL,
                              join_some("nothing says which problem these answer: ", &rivals)};
    if (rivals.count > 1)
        return (struct match){ROW_AMBIGUOUS, NULL, join_some("several files fit: ", &rivals)};
    return (struct match){ROW_GRADED, chosen->file,
                          survey->troubles.count ? join_some("Left out: ", &survey->troubles)
                                                 : NULL};
}

bool match_files(const struct class *class, const struct student *student, struct match *matches,
                 struct error *error) {
    AUTO(survey_free) struct survey survey = {0};
    if (!survey_files(class, student, &survey, error))
        return false;
    for (size_t i = 0; i < class->problem_count; i++)
        matches[i] = match_problem(class, &survey, i);
    return true;
}
