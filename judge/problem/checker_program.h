// A problem's own judge of answers: a checker, which reads what a solution printed, or an
// interactor, which talks with it. Either runs confined, in a folder with copies of the case.
#pragma once

#include "problem/problem.h"
#include "run/run.h"

// Where a testlib interactor writes what the checker is to read.
#define OUTPUT_FILE "case.out"

enum protocol {
    PROTOCOL_ICPC,    // INPUT ANSWER FEEDBACK/ < OUTPUT; exit status 42 accepts, 43 rejects
    PROTOCOL_TESTLIB, // INPUT OUTPUT ANSWER; exit status 0 accepts
};

enum checker_status {
    ICPC_RIGHT = 42,
    ICPC_WRONG = 43,
    TESTLIB_RIGHT = 0,
    TESTLIB_WRONG = 1,
    TESTLIB_PRESENTATION = 2,
    TESTLIB_EXTRA_OUTPUT = 4,
    TESTLIB_POINTS = 7,
    TESTLIB_EARLY_END = 8,
    TESTLIB_PARTIAL = 50, // _pc(n) is made to exit with this plus n
};

struct checker_program {
    char *name; // for messages
    enum protocol protocol;
    bool judges_files; // the written files are left to it, and are not compared
    struct source source;
    struct build_recipe recipe;
    struct limits limits;
    struct program program;       // once it is built
    struct checker_program *next; // a further one that must accept too, or NULL
};

struct limits checker_default_limits(void);
struct build_recipe checker_default_recipe(void);
// Adds the program at `path` to the end of a list, and makes the problem's key cover it. A program
// that the judge cannot run is refused by name. `constants` is as in read_program.
struct checker_program *checker_program_add(struct checker_program **list, const char *path,
                                            const char *name, const json_t *constants,
                                            struct hash *key, struct error *error);
// Reads "checker" and "interactor".
bool read_checker_programs(const struct node *root, struct problem *problem, struct error *error);
// The next two take NULL, and go through the whole list.
bool checker_program_build(struct checker_program *checker, struct error *error);
void checker_program_free(struct checker_program *checker);

// Both are thread-safe. False means that the host failed.
// `workdir` is the solution's. Without one, the expected files stand for those that it wrote.
bool checker_run(const struct checker_program *checker, const struct testcase *testcase,
                 struct blob output, const struct workdir *workdir, struct run *run,
                 struct error *error);
// Runs a solution against the interactor. The request's input is not used.
bool interactor_run(const struct checker_program *interactor, const struct testcase *testcase,
                    const struct program *solution, const struct run_request *request,
                    struct run *run, struct error *error);
