// The programs that come with a problem. Each is built once and cached; that one does not compile
// is an ERROR_INPUT.
#pragma once

#include "problem/problem.h"
#include "run/run.h"

// Each `path` is a file, or a folder that holds one program.
bool problem_source(const char *path, struct source *source, struct error *error);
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
