// C and C++, built by gcc or clang.
//
// Theory of operation
//
// A toolchain (toolchain.c) is learnt once for each compiler and set of flags (purposes.c), and
// cached: the commands that the compiler's driver would run, what they read, and the judge's
// runtime. A build lays the files out in a private folder (fileset.c), and runs each command in the
// sandbox (steps.c). project.c chooses the files that belong together (units.c), forms.c finds how
// the root is to be called, and link.c joins the objects. What went wrong becomes a log (log.c) and
// one sentence (diagnose.c); complaint.c has the plain words for the common errors.
#pragma once

#include "base/json.h"
#include "lang/binding.h"
#include "lang/compile.h"
#include "lang/fileset.h"
#include "lang/native/steps.h"
#include "lang/native/units.h"
#include "lang/source.h"
#include "sandbox/sandbox.h"

// missing.c: Stands in for the functions that nobody defines, where the recipe asks for that. Each
// trap calls `void __judge_missing_function(const char *name)` if there is one, names the function
// on standard error, and aborts.

// Starts as {0}.
struct traps {
    struct strings symbols, names; // for each function: as the linker spells it, and as people do
};

// Adds the functions that a link missed. `mangled` is its log, made again with --no-demangle.
void traps_add(struct traps *traps, const struct fileset *files, const struct diagnostics *mangled,
               const struct diagnostics *log);
// Makes the object that traps_object names.
bool traps_compile(const struct traps *traps, const struct build *build,
                   struct build_attempt *attempt, struct error *error);
char *traps_object(void);
void traps_free(struct traps *traps);
// Whether the log has calls of undeclared functions, none of which is defined, and finds no fault
// with a student's file.
bool log_only_lacks_functions(const struct diagnostics *log, const struct fileset *files);
// NULL unless a teacher's file calls a function that the student defined and left out of the
// header.
char *diagnose_undeclared(const struct fileset *files, const struct diagnostic *first);

// project.c: A submission's C and C++ files on their way to one program: finds the root, compiles
// it, and adds other files until the linker misses nothing.

struct project {
    struct compile_options options;
    struct fileset files;
    struct units units;
    struct binary {
        struct source file; // only its names
        struct build_attempt attempt;
    } * binaries; // the teacher's objects and archives
    size_t binary_count;
    struct traps traps;
    struct scratch *folder;

    struct unit *root;          // NULL if the program starts in the teacher's code
    struct unit *broken;        // another unit that is needed and does not compile; or NULL
    struct build_attempt whole; // the root's compilation, and the link
    enum form form;             // FORM_ANY if the text is valid but fits neither form
    int program;                // in memory, or -1
    const struct toolchain *linker;
    struct strings notes;
};
#define AUTO_PROJECT AUTO(project_free)

// `project` starts as {0}. False means that the host or the problem failed.
bool project_build(const struct source *source, const struct compile_options *options,
                   struct project *project, struct error *error);
// The same for another purpose, with its marks.
bool project_inspect(enum build_purpose purpose, const struct source *source,
                     const struct compile_options *options, struct project *project,
                     struct error *error);
void project_free(struct project *project);
bool project_is_built(const struct project *project);
// The unit, other than the root, whose failure to compile stopped the build; or NULL.
const struct unit *project_find_culprit(const struct project *project);
// How a linked unit was compiled.
const struct build_attempt *project_attempt(const struct project *project, const struct unit *unit);
// Adds the marks of the linked units, and sorts them.
void project_add_marks(const struct project *project, struct strings *marks);

// c_types.c: How C and C++ spell a declared type, and how C spreads an array over several
// parameters.

// The ways in which solutions take the size of a grid's rows.
enum column_sizes {
    COLUMNS_SIZES,  // int* gridColSize
    COLUMNS_COUNT,  // int gridColSize, as LeetCode once had it
    COLUMNS_ABSENT, // where they follow from the problem, as in a triangle
};

// {0} is today's convention, and the others are older ones or common habits.
struct convention {
    enum column_sizes columns;
    bool column_sizes_first; // int** columnSizes comes before int* returnSize
    bool wide_sizes;         // size_t numsSize
};

// An innermost type and the stars that follow it.
struct c_type {
    enum type_kind kind;
    int stars;
};

struct c_param {
    struct c_type type;
    char *name;
    char *value; // the argument, in terms of the call's variables __a0, __a1... and __result
};

struct c_params {
    struct c_param *items;
    size_t count;
};
#define AUTO_C_PARAMS AUTO(c_params_free)

struct c_params c_params_of(const struct function *function, struct convention convention,
                            bool is_method);
void c_params_free(struct c_params *params);
// The name of the sizes at one level of an array: numsSize, numsColSize, numsColSize2...
char *c_size_name(const char *array, int level);

struct c_type c_type_of(const struct type *type);
// As a starter shows it.
char *c_type_name(struct c_type type);
// Every way in which a solution may spell it, the usual one first. These are for the call, so a
// node is named by its macro.
struct strings c_type_spellings(struct c_type type);
// For the call too: the spelling that the others convert to.
char *c_const_type_name(struct c_type type);
// The name of a class's function in C: "lRUCacheGet" for LRUCache and "get".
char *c_method_name(const char *class, const char *method);

char *cpp_type_name(const struct type *type);
// The same, for the call, where namespace std may not be in use.
char *cpp_qualified_type_name(const struct type *type);

// native.c

// Takes over the file.
struct program native_program(const struct toolchain *toolchain, const struct build_recipe *recipe,
                              int file, enum form form);
// Runs one of the toolchain's commands beside a copy of the program, which is named PROGRAM_FILE.
bool native_examine(const struct program *program, const struct strings *command, size_t limit,
                    struct buffer *printed, struct error *error);
// Adds one text for each address: a line with the address, and then a line each for the symbol and
// the place of the functions that it belongs to, innermost first.
bool native_symbolize(const struct program *program, const struct strings *addresses,
                      struct strings *lines, struct error *error);

// call_view.c: What the templates of the call share between C and C++. A call is thin: it names
// each type to the driver, as runtime/abi.h describes, and passes on what the driver made.
#define MAX_CONVENTIONS 7

// The conventions that differ for this function, today's first. Returns how many there are.
size_t list_conventions(const struct function *function, struct convention conventions[]);

// {id, name, params: [{variable, type, container, comma}], conventions: [],
//  answer: {variable, type, is_result, is_prefix}}; `answer` is absent if nothing is put.
json_t *function_view(const struct signature *signature, size_t index);
// {name, functions: [], class: {name, methods: [{index, id}]}}; only a class has `class`.
json_t *call_view(const struct signature *signature);

// Takes over the text, which may be NULL.
void view_set(json_t *view, const char *key, char *text);
// Writes runtime/call_common.h, the language's helpers and its filled template.
void write_call(const struct signature *signature, const char *helpers, const char *template,
                const json_t *view, struct buffer *out);

// diagnose.c: Why a file did not build, in a beginner's terms. Each returns one sentence, which the
// caller owns.

// The name of the header that the compiler did not find; or NULL.
char *absent_header(const struct diagnostic *first);
// For a file that the compiler or linker rejected; `log` is as the student sees it. It fills
// in `complaints`, which start as {0}.
char *diagnose_log(const struct source *source, const struct compile_options *options,
                   const struct fileset *files, const struct diagnostics *log,
                   struct complaints *complaints);
// NULL unless the failure lies between files: the student's, or those and the teacher's.
char *diagnose_files(const struct fileset *files, const struct build_recipe *recipe,
                     const struct diagnostics *log);
// For a valid file that is in neither form.
char *diagnose_form(const struct source *source, const struct compile_options *options);
// NULL unless the file has a function of nearly the right name, or of the name in another type.
char *diagnose_near_miss(const struct source *source, const struct interface *interface);

// forms.c: Finds a way to build the student's text: which prelude suits it, and which form it is
// in. The compiler is the judge of both, by trial; the likeliest way goes first, so that an
// ordinary file is compiled once.

// Builds the project's root: sets its `form`, `whole` and `program`, and adds to its notes.
bool build_by_trial(const struct build *build, struct project *project, struct error *error);
// Compiles a further source file of the student's, after whichever prelude suits it.
bool build_unit_by_trial(const struct build *build, struct build_attempt *attempt,
                         struct error *error);

// link.c: Links a build's objects with the driver and the C library.

// `attempt` is the unit's latest. On success, `program` is a file in memory, or is left alone if
// the static data is too large even to link.
bool build_link(const struct build *build, struct build_attempt *attempt, int *program,
                struct error *error);
// A copy of a program in memory, where no noexec mount and no other process can affect it.
int load_program(const char *path, struct error *error);
bool save_program(int program, const char *path, struct error *error);

// log.c: A build's diagnostics, and whose files they are about.

// Adds the log with the files' real names in it, and nothing of what the judge added. A message
// that names no file is put down to `unit_name`.
void log_for_student(const struct diagnostics *log, const struct fileset *files,
                     const char *unit_name, struct diagnostics *shown);
// The lines, up to a bounded size.
char *log_text(const struct diagnostics *shown);
// NULL unless the line is about a file of the student's.
const struct source *log_students_file(const struct diagnostic *diagnostic,
                                       const struct fileset *files);
// Adds each warning or error about a student's file, as one line, unless it is in the list.
void log_list_complaints(const struct diagnostics *log, const struct fileset *files,
                         struct strings *complaints);
// Whether there are errors in the teacher's files, and no error or note on one is in a student's.
bool log_blames_only_teacher(const struct diagnostics *log, const struct fileset *files);

// provided.c: Compiles a teacher's source where no student's text can read it.

// Leaves the unit's object in the build's folder. One that includes none of the student's files is
// compiled once and cached; if that fails, the problem is at fault, and the error is ERROR_INPUT.
bool build_provided(const struct build *build, struct unit *unit, struct error *error);

// Fails the attempt of a student's unit if it defines a function otherwise than a provided header,
// which it does not include, declares it.
bool check_prototypes(const struct build *build, struct build_attempt *attempt,
                      struct error *error);

// The same as build_provided for an object or an archive, which the build's unit names.
bool build_binary(const struct build *build, struct blob bytes, struct build_attempt *attempt,
                  struct error *error);

// trust.c: Whether a student's text could change what a teacher's unit tests assert.

// Sets the `distrust` and the `from_library` of the attempt that compiled the unit.
void trust_read(const char *listing, const struct fileset *files, const struct source *unit,
                struct build_attempt *attempt);
// Whether it has a #line that makes the compiler take it for another file.
bool source_renames_itself(const struct source *file);

// discreet.c: Keeps the text of unit tests out of the errors that a student is shown.

// The line to show for the first error of a unit that includes a student's file. NULL means that
// the host failed.
char *discreet_error(const struct build *build, const struct diagnostic *first,
                     struct error *error);
// The same for the log of a link that failed.
void discreet_link(const struct build *build, struct diagnostics *log);

// run_tool.c: Runs one of the toolchain's programs through the sandbox and collects what it prints.
#define TOOL_LOG_LIMIT (128 * KIB)

// What a tool gets of the judge's environment: a compiler from `module load` needs its libraries.
const struct strings *tool_environment(void);
// Supplies the job's streams and environment. Appends about `log_limit` bytes of both outputs, at
// most, to `log`.
bool tool_capture(struct job job, size_t log_limit, struct buffer *log, struct outcome *outcome,
                  struct error *error);
// Adds the shared libraries that these programs load, unless they are in the list.
void list_shared_libraries(const char *const programs[], const char *folder,
                           struct strings *libraries);
// Runs a program unconfined in `folder`, on the judge's own text only, and fails if it does.
// `log` may be NULL.
bool tool_run_trusted(const char *program, const char *const arguments[], const char *folder,
                      struct buffer *log, struct error *error);

// call_site.c: Fits a problem's call to one student's text: where the function is, and whose the
// nodes are. These are guesses from the tokens, which forms.c puts to the compiler.

// Ways to reach the student's function, and never a library's function of the same name.
enum target {
    TARGET_MEMBER,     // a member of the class Solution
    TARGET_BY_NAME,    // a class, or a function whose name the C++ library does not have
    TARGET_AS_WRITTEN, // the C++ overload that has the parameters of the student's definition
    TARGET_NONE,
};

bool may_hold_function(const struct source *source, const struct interface *interface);
// The first target from `target` on that is worth a try.
enum target next_target(const struct source *source, const struct interface *interface,
                        bool has_prelude, enum target target);
// What goes before and after the student's text in function form.
void write_before_call(const struct source *source, const struct interface *interface,
                       enum target target, struct buffer *out);
void write_call_site(const struct source *source, const struct compile_options *options,
                     enum target target, struct buffer *out);

bool mentions_nodes(const struct source *source);
// Defines ListNode and TreeNode where the text uses them and seems not to define them. Under an
// #ifdef that guess may be wrong, and `contrary` makes the other one.
void write_nodes(const struct source *source, bool contrary, struct buffer *out);
// Why the student's own node cannot be used, or NULL if no reason is seen.
char *diagnose_nodes(const struct source *source, const struct interface *interface);
