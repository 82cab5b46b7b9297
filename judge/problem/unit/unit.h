// A problem whose cases are the tests in a course's own files of unit tests.
//
// Theory of operation
//
// outline.c reads a file's tokens for its functions and includes, and listing.c says which of them
// are tests. rewrite.c then makes the text that is built in the file's place, on the same lines:
// its main and its framework's runner get other names, a student's header cannot change its macros
// (guard.h), and a table of its tests follows. That text, runtime/unit.c and an adapter for each
// framework are provided files like any others, so no build knows of unit tests.
//
// A case's input is the name of its test. record.c turns that into a request with a fresh secret,
// and reads what the harness left on descriptor 3. Nothing that the program prints is judged.
#pragma once

#include "lang/native/lexer.h"
#include "problem/solution.h"

#define UNIT_GROUP "unit"
#define UNIT_HEADER "judge_unit.h"

// frameworks.c: All in which the frameworks differ.

enum test_parameters {
    TAKES_NOTHING,
    TAKES_STATE, // void **
    TAKES_OTHER,
};

struct framework {
    const char *name;
    const char *const *headers; // patterns of the names that it is included by
    const char *inclusion;      // the lines that include it
    const char *library;        // NULL if the course provides it, or there is none
    const char *provided_function, *provided_files; // if the course provides it: how to know it
    const char *adapter;                            // the text of its file in runtime/
    const char *run_alone; // its function that runs a test with no main; or NULL
    const char *amendment; // the lines that follow a file's last #include; or NULL
    bool needs_folder, needs_processes;
    bool has_own_runner;     // it finds its tests and their fixtures itself; no main has a part
    bool intercepts_helpers; // assertions in provided files must reach the adapter too

    enum test_parameters parameters;
    const char *const *test_names;   // patterns of the functions that are taken for tests
    const char *const *registrars;   // patterns of the macros whose first argument is a test
    const char *const *interception; // pairs: a function of its own, and the adapter's
    const char *const *macros;       // patterns of the macros that a student may not redefine
    const char *const *inner_names;  // what those macros expand to
    const char *const *symbols;      // patterns of the names that a student may not define

    // These read what it said of a failure. The first is NULL if its adapter gives the line.
    int (*read_line)(const char *said);
    char *(*read_values)(const char *said);
};

extern const struct framework no_framework;
extern const char unit_header_text[], unit_harness_text[];

// NULL if that is no framework's header.
const struct framework *framework_of_header(const char *name);
bool matches_one_of(const char *name, const char *const patterns[]);

// outline.c: What the tokens of a C file show. It expands no macros, and takes any bytes.

#define NOWHERE SIZE_MAX

struct outlined_token {
    struct token token;
    size_t function;   // the one whose body it is in, or NOWHERE
    const char *macro; // the one whose definition it is in, or NULL
    bool is_under_if;
};

enum definition {
    DEFINED_PLAINLY,
    DEFINED_BY_START_TEST, // Check's
    DEFINED_BY_TEST,       // Unity's TEST(stack, pop), which is named stack_pop
    DEFINED_BY_IGNORE_TEST,
    DEFINED_BY_CRITERION,  // Test(stack, pop) or a ParameterizedTest, which is named likewise
    DEFINED_AS_PARAMETERS, // of the latter
};

struct outlined_function {
    char *name;
    enum definition definition;
    size_t name_at, open_at, close_at; // indexes of tokens
    bool returns_void, is_static;
    enum test_parameters parameters;
};

struct outlined_directive {
    const char *start, *end;
    int line, last_line;
    char *included; // NULL for one that ends a branch of an #if
    bool is_quoted;
};

// Starts as {0}, and points into the text.
struct file_outline {
    struct outlined_token *tokens; // but for those under #if 0, #ifdef _WIN32 and the like
    struct outlined_function *functions;
    struct outlined_directive *directives;
    size_t token_count, function_count, directive_count;
    struct strings macros, variables; // that it defines
    struct strings disabled;          // the functions under #if 0
    bool is_balanced;
};
#define AUTO_FILE_OUTLINE AUTO(file_outline_free)

struct file_outline outline_of(const struct source *file);
void file_outline_free(struct file_outline *outline);
// TOKEN_END for an index that is out of range.
struct token outline_token(const struct file_outline *outline, size_t index);
// NULL if it defines none of that name.
const struct outlined_function *outline_function(const struct file_outline *outline,
                                                 const char *name);
// How often the word occurs in its code.
size_t outline_count(const struct file_outline *outline, const char *name);

// listing.c: Which tests there are.

struct unit_source {
    struct source file;
    struct file_outline outline;
    const struct framework *framework;
    bool is_run_whole; // its tests are parts of one case, which is a main
};

struct unit_test {
    char *name;
    size_t source, runner; // the file that has it, and the one whose main runs it
    const struct outlined_function *function; // NULL if only its name is known
    bool needs_main; // it takes arguments from main, or leaves its verdict to it
};

// Test i is case i.
struct unit_tests {
    struct unit_source *sources;
    struct unit_test *tests;
    struct unit_test *placeholders; // main runs them, but they test nothing; they own no name
    size_t source_count, test_count, placeholder_count;
    struct strings notes;
};

// Fails if a file has no test, or nothing could run one.
bool unit_list_tests(struct unit_tests *unit, const struct source *provided, struct error *error);
// The index of the token after a TEST_IGNORE(); that starts the body, or else of its first token.
size_t after_leading_ignore(const struct file_outline *outline,
                            const struct outlined_function *function);

// A macro in the place of a function is expanded inside the test, where it can change an assertion
// or return early. This names the first such macro of the student's; NULL if there is none.
char *unit_doubt_macros(const struct unit_tests *unit, const struct build_recipe *recipe,
                        const struct source *submission, bool *may_jump);

// criterion.c: What the arguments of Criterion's macros say. `macro` is the index of its name.

// The index of the comma or bracket that ends the argument which starts there.
size_t argument_end(const struct file_outline *outline, size_t at);
// The index of the suite's name, which the test's own follows.
size_t criterion_suite_at(const struct file_outline *outline, size_t macro);
// The index at which the value of an option such as "exit_code" starts, or NOWHERE.
size_t criterion_option_at(const struct file_outline *outline, size_t macro, const char *option);
bool criterion_is_disabled(const struct unit_tests *unit, const struct unit_source *source,
                           const struct outlined_function *test, bool *is_disabled,
                           struct error *error);
// Refuses by name what the adapter cannot run.
bool criterion_check(const struct unit_source *source, const struct source *provided,
                     struct error *error);

// plain.c

// Chooses the main that runs each test with no framework, and makes one case of those that cannot
// be run apart. Fails if a test could go wrong unseen.
bool unit_settle_plain_tests(struct unit_tests *unit, const struct source *provided,
                             struct error *error);

// rewrite.c

// Adds the files of tests and the harness to the recipe, and adapts its copy of Unity.
bool unit_provide(const struct unit_tests *unit, struct build_recipe *recipe, struct error *error);

// record.c: The operations of `unit_kind` that talk with the harness.

bool unit_encode_input(const struct problem *problem, struct blob input, enum form form,
                       int64_t varied_constant, struct buffer *room, struct blob *encoded,
                       struct error *error);
bool unit_decode_answer(const struct problem *problem, struct blob input, enum form form,
                        struct response *response);
bool unit_check_run(const struct problem *problem, const struct run *run, struct error *error);

// load.c

bool read_unit(const struct node *root, struct problem *problem, struct error *error);
// The case's name without its group, which is also its input.
const char *unit_case_name(const struct case_plan *plan);
void plan_unit_scores(struct problem *problem);
void unit_free(struct problem *problem);
