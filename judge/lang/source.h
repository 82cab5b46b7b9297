// What a builder is given: a principal file, decoded, and the other sources and headers that go
// with it. Which of them are built is decided later (plan.h).
#pragma once

#include "base/blob.h"
#include "base/digest.h"
#include "lang/encoding.h"
#include "lang/language.h"

#define SOURCE_LIMIT MIB
#define MAX_SOURCE_FILES 256

// Files that are no source, such as those that a program opens. Starts as {0}, and owns the names
// and the bytes.
struct data_files {
    struct named_blob *items;
    size_t count;
};

// Takes over the bytes, and leaves the buffer empty.
void data_files_take(struct data_files *files, const char *name, struct buffer *bytes,
                     bool is_executable);
void data_files_free(struct data_files *files);
void data_files_digest(const struct data_files *files, struct digest *digest);

// A submission as make is to see it.
struct made_from {
    struct data_files files; // at their real paths
    struct strings notes;
    char *refusal;         // why it is not built; or NULL
    char *lost;            // which files could not be carried; or NULL
    char *doubt;           // that another folder may have been meant; or NULL
    struct strings rivals; // a source of each such folder
};

struct source {
    char *name;        // as shown to people, such as "src/list.c"
    char *build_name;  // as the compiler sees it: plain, with no folder, and unique
    char *listed_path; // of a teacher's file, if problem.json lists it in a folder; or NULL
    const struct language *language; // NULL for a header
    struct buffer text;              // UTF-8, unless its encoding is unknown
    const char *not_text;            // what the file is instead, as in "a PDF document"; or NULL
    int ambiguous_line, raw_string_line; // as in struct source_decoding
    struct strings notes;                // what decoding changed

    // Only the principal file has these.
    bool any_principal; // nobody chose it, so the build may prefer another
    struct source *others;
    size_t other_count;
    struct made_from *made_from; // NULL unless the problem is built by make
};
#define AUTO_SOURCE AUTO(source_free)

// A line of one of the student's files. Starts as {0}, which is nowhere.
struct place {
    char *file;
    int line;
};

// Both make a principal file, which is C unless its name says otherwise.
struct source source_from_bytes(const char *name, const char *bytes, size_t length);
bool source_read(const char *path, struct source *source, struct error *error);
// A file that is named as C, looks like C++ and does not build as C is C++ from now on, with a
// note, if the options take that. False means that the host failed.
struct compile_options;
bool source_settle_language(struct source *source, const struct compile_options *options,
                            struct error *error);
// Adds a source or a header; `source` may still be {0}. False, and nothing is added, if the name is
// taken or there are MAX_SOURCE_FILES already.
bool source_add_file(struct source *source, const char *name, const char *bytes, size_t length);
// For a submission that has no principal file yet: takes a likely one, in a language that `takes`
// allows if there is one. False if it holds no source file.
bool source_pick_principal(struct source *source, const bool takes[LANGUAGE_COUNT]);
// Writes each file into the folder, which is made if need be.
bool source_write(const struct source *source, const char *folder, struct error *error);
void source_free(struct source *source);

// File 0 is the principal, and the last is file `other_count`.
const struct source *source_file(const struct source *source, size_t index);
// A copy that owns nothing, and has no other files.
struct source source_alone(const struct source *file);
// NULL if there is none of that name.
const struct source *source_file_named(const struct source *source, const char *name);
// For a file whose `not_text` is set.
char *source_describe_not_text(const struct source *file);
void source_digest(const struct source *source, struct digest *digest);

// These read tokens, not meaning: they see through comments and literals, but not macros.
bool source_mentions(const struct source *source, const char *word);
#define ANY_WORD "<word>" // In a sequence, this stands for any one word.
bool source_has_sequence(const struct source *source, const char *tokens_between_spaces);
// The names of the functions that it seems to define, once for each definition.
void source_functions(const struct source *source, struct strings *names);
// The same question of one source file and one name, which may be NULL.
bool source_defines(const struct source *file, const char *function);
// Whether a Python file has a function, a method or a class of that name.
bool script_defines(const struct source *file, const char *name);
bool source_reads_input(const struct source *file);
// Whether its only main is under an #ifdef, as one that tries a helper out is.
bool source_guards_main(const struct source *file);
bool source_is_surely_cpp(const struct source *source);
// Whether a C or C++ file seems to have a constructor, or a global that a call sets.
bool source_runs_before_main(const struct source *file);
// Adds the modules that a Python file imports from the top, as "sol" in `from sol import twice`.
void source_modules(const struct source *file, struct strings *modules);
// Whether both are Python files, and the first imports the second.
bool source_imports(const struct source *importer, const struct source *file);
// The words outside all braces and brackets: the names that it declares, among others.
void source_outer_words(const struct source *source, struct strings *words);
// The first use of a word; false if there is none.
bool source_find_word(const struct source *source, const char *word, struct place *place);

// Finds the first "FILE:LINE" in what a sanitizer or addr2line printed that is a line of the
// student's.
bool source_find_place(const struct source *source, const char *text, size_t length,
                       struct place *place);
// Lines count from 1; NULL if there is no such line.
char *source_line(const struct source *source, int line);
char *source_line_in(const struct source *source, const char *file, int line);
