// The programs that come with a problem. Each is built once and cached; that one does not compile
// is an ERROR_INPUT.
#pragma once

#include "problem/problem.h"
#include "run/run.h"

// Each `path` is a file, or a folder that holds one program.
bool problem_source(const char *path, struct source *source, struct error *error);
// The same for a solution, which keeps all its files if make builds it. `recipe` may be NULL.
bool solution_source(const char *path, const struct build_recipe *recipe, struct source *source,
                     struct error *error);
bool problem_program(const char *path, const struct compile_options *options,
                     struct program *program, struct error *error);
// The reference, which is built as a submission is.
bool problem_reference(const struct problem *problem, struct program *program, struct error *error);
// A whole program that is no solution, such as a generator.
bool problem_tool(const char *path, struct program *program, struct error *error);
// Adds a program's source and toolchain.
bool digest_program(struct digest *digest, const char *path, const struct compile_options *options,
                    struct error *error);
// Room for those programs, whatever the limits for students are.
struct limits generous_limits(const struct problem *problem);
// For a run of one of them that gave no answer. `role` is "reference", say.
bool fail_for_program(const char *role, const struct run *run, const struct limits *limits,
                      struct error *error);

// program_source.c: Reads one of a problem's own programs: one file, or one folder.

// Whether a file of that name is a program in some language, be it one that the judge lacks.
bool names_program(const char *name);
// Reads a file, and replaces each {{NAME}} and {{NAME.VARIANT}}. `constants` is problem.yaml's map,
// or NULL. The limit holds afterwards too.
bool read_with_constants(const char *path, size_t limit, const json_t *constants,
                         struct buffer *text, struct error *error);
// Adds the sources and headers in a folder, and below it.
bool add_program_files(const char *folder, const json_t *constants, struct source *source,
                       struct error *error);
// Adds its other files, if it is a folder, and makes `key` cover them.
bool add_data_files(const char *folder, const json_t *constants, struct data_files *files,
                    struct hash *key, struct error *error);
// A single file comes with the headers beside it that it names. If the judge cannot run the
// program, `obstacle` says why, as in "is written in Java"; otherwise it stays NULL.
bool read_program(const char *path, const json_t *constants, struct source *source, char **obstacle,
                  struct error *error);
