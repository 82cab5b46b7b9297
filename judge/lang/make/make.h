// A build by `make TARGET`.
//
// Theory of operation
//
// A Makefile is a stranger's script, and means its files by their real paths. So the submission
// keeps its folders and its bytes: handed.c finds the project among all that was handed in, and
// project.c undoes what an LMS did to its names. make.c runs make on it in a tree of processes,
// with the compilers behind a wrapper, and takes one file out. That is then run as any other
// program is, and make's rights are not its own. failure.c says why there is none.
//
// The Makefile decides what is compiled and how, so no instrumented build of it is evidence for a
// grade. The sanitized one is made only to explain a verdict that stands without it.
#pragma once

#include "lang/compile.h"

// The most that is carried to make.
#define MAKE_FILE_LIMIT (4 * MIB)
#define MAKE_TOTAL_LIMIT (16 * MIB)
#define MAKE_MAX_FILES 2000
#define MAKE_WALL_SECONDS 90
#define MAKE_PROGRAM_LIMIT (64 * MIB)
// Where the project lies in the tree's working folder.
#define PROJECT "project"

// names.c

bool is_read_by_make(const char *name);
// Whether it is meant to be, perhaps under a name such as "Makefile-1.txt".
bool is_makefile_name(const char *path);
// The same, or a file that a Makefile includes.
bool is_make_script_name(const char *path);
// Whether a build may need a file of this name. None needs a document, or what a build leaves.
bool make_may_need(const char *path);
// Whether the bytes start as those of an object, an archive or an executable do.
bool looks_compiled(const struct buffer *bytes);
// Whether it is relative, and leads only downwards to a file.
bool is_plain_path(const char *name);
// The student's file that a tool means, though it may have run in a subfolder; NULL if in doubt.
const struct source *make_file_meant(const struct source *source, const char *path);
// Adds the words of a text that could be the names of files or folders. A # starts a comment.
void list_file_words(const char *text, struct strings *words);

// handed.c

// All that one person handed in. Starts as {0}.
struct handed {
    struct handed_file {
        char *name;
        struct buffer bytes;
        char *why_lost; // as in "is a link"; or NULL
    } * files;
    size_t count;
    const char *picked; // the name of a source that the teacher says is in the project; or NULL
};
#define AUTO_HANDED AUTO(handed_free)

void handed_free(struct handed *handed);
// Whether the file, or one of its folders, is named for the recipe's program.
bool path_names_program(const char *path, const struct build_recipe *recipe);
// Whether a source is, or a Makefile mentions the program.
bool handed_names_program(const struct handed *handed, const struct build_recipe *recipe);
bool handed_is_source(const struct handed_file *file);
// Adds a copy of a file, as make is to see it. A Makefile, a script and code that `is_wide`, as
// UTF-16 is, are decoded; any other file keeps its bytes.
void make_add_file(struct data_files *files, const char *name, const struct buffer *bytes,
                   bool is_wide);
// The best folders to run make in, of which none lies in another. Each ends with a slash, or is "".
struct strings handed_find_roots(const struct handed *handed, const struct build_recipe *recipe,
                                 const struct strings *teachers_words);

// project.c

// Makes a source of the project that the recipe is for. False if there is no source file.
bool handed_to_source(const struct handed *handed, const struct build_recipe *recipe,
                      struct source *source);

// make.c

// Appends a Makefile that builds the sources among `names`.
void make_write_starter(const struct build_recipe *recipe, const struct strings *names,
                        struct buffer *out);

// failure.c

// What make did.
struct make_run {
    struct outcome outcome;
    struct buffer log;
};

// Fills in the diagnostics and the log. Neither quotes a provided source or data file.
void make_read_log(const struct make_run *run, const struct source *source,
                   const struct build_recipe *recipe, struct compilation *compilation);
// The folder that a tool could not write to, since it is not there; or NULL.
char *make_absent_folder(const struct make_run *run);
// Fills in the message, and any complaints and doubt, after make_read_log.
void make_describe_failure(const struct make_run *run, const struct limits *limits,
                           const struct source *source, const struct compile_options *options,
                           struct compilation *compilation);

// executable.c

// Where in the project make is to leave the program.
const char *make_program_path(const struct build_recipe *recipe);
// Copies the program out of the folder that make left. If it cannot be run, `file` is -1 and
// `refusal` says why. False means that the host failed.
bool make_take_program(int folder, const struct toolchain *toolchain,
                       const struct build_recipe *recipe, int *file, char **refusal,
                       struct error *error);
// Takes over the file.
struct program make_program_of(const struct toolchain *toolchain, const struct build_recipe *recipe,
                               int file);
