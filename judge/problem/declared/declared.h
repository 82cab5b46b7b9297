// The loader of a declared problem.
//
// Theory of operation
//
// signature.c reads what a student is to write, with the legal values of each parameter (domains.c,
// scalars.c). recipes.c plans the cases, from the problem's groups or from default_groups.c. Later
// cases.c turns each recipe into bytes, or search.c does. answer.c reads what a solution gives
// back, and match.c says whether that is right. A rule or a choice of answers that no key can state
// is a function of the author's (predicate.c).
#pragma once

#include "problem/problem.h"
#include "run/run.h"

// declared.c
#define DECLARED_KEYS                                                                              \
    "function", "params", "returns", "answer", "class", "methods", "calls", "total", "samples",    \
        "defaults", "generator", "validator", "path_hook", "handout"

// The problem's folder, key and comparison are set already.
bool read_declared(const struct node *root, struct problem *problem, struct error *error);
void declared_free(struct problem *problem);
// Fails unless the node is an object whose keys name values of an input.
bool check_input_keys(const struct node *input, const struct signature *signature,
                      struct error *error);
// A textbook trie takes over 200 bytes a letter, so with more it nears the default limits.
#define MANY_ITEMS 500000
// A sentence for the teacher if the default cases hold more items than that only because no "total"
// says otherwise; else NULL.
char *doubt_total(const struct problem *problem);

// cases.c: A declared problem's cases: from a recipe to bytes, and from those bytes back to values.

// Appends the case's input in the wire format. `generator` is used only if the recipe says so.
bool declared_case_make(const struct problem *problem, const struct case_plan *plan, uint64_t seed,
                        const struct program *generator, struct buffer *wire, struct error *error);
// About how many bytes that will be.
double declared_case_bytes(const struct problem *problem, const struct case_plan *plan);
// Fails if the case is a sample that states another answer than the reference's.
bool declared_sample_check(const struct problem *problem, const struct case_plan *plan,
                           struct blob answer, struct error *error);

// From a user's text: a JSON object as in "samples", or what a program reads. It must be legal.
bool declared_input_parse(const struct problem *problem, const struct buffer *text,
                          struct buffer *wire, struct error *error);
bool declared_input_decode(const struct problem *problem, struct blob wire, struct input *input,
                           struct error *error);
// Appends what a solution in that form reads.
bool declared_input_encode(const struct problem *problem, struct blob wire, enum form form,
                           int64_t varied_constant, struct buffer *encoded, struct error *error);

// default_groups.c: The groups that "defaults" stands for.

// Which default cases a problem gets: what "defaults" says, or else the latest.
bool read_defaults(const struct node *root, int *version, struct error *error);
// The problem's own "groups" and its default ones, as they would be written in problem.json.
json_t *problem_groups(const struct problem *problem);

// domains.c: Reads the keys that say which values a parameter may have.
#define DOMAIN_KEYS                                                                                \
    "rows", "cols", "length", "values", "alphabet", "decimals", "columns", "item", "sorted",       \
        "distinct", "search_tree", "graph", "total", "cycle"

// Fills in the domain of a parameter whose name and type are set, and adds the parameter to the
// variables at `slot`.
bool read_domain(const struct node *node, struct param *param, size_t slot,
                 struct variables *variables, struct error *error);

// Reads the object's "total", if it has one, into a domain that is otherwise complete.
bool read_total(const struct node *object, struct domain *domain, struct error *error);

// draws.c: Reads what a recipe asks of each parameter: sizes, values, pattern, shape and relation.
#define DRAW_KEYS "rows", "cols", "length", "values", "pattern", "shape", "relation"

bool read_draws(const struct node *recipe, const struct signature *signature, struct draws *draws,
                struct error *error);
// "rows" or "length", as the sequence was declared.
const char *outer_size_key(const struct domain *domain);
// A recipe's own "values" are for numbers; they would mean little to a bool or a string.
bool holds_numbers(const struct domain *domain);
// The names of an input's values.
struct strings input_names(const struct signature *signature);

// match.c: Whether a value is a right answer: by the problem's checker function, or else by
// "compare".
struct leeway problem_leeway(const struct problem *problem);
// Sets `right` to how many of the answers are right before the first wrong one. Thread-safe.
bool count_right_values(const struct problem *problem, const struct testcase cases[],
                        const struct buffer answers[], size_t count, size_t *right,
                        struct error *error);

// predicate.c: A problem's validator or checker: a function that is written like a submission, and
// says yes or no. It is built when it is first asked.

// `bool valid(PARAMS)`. For a class it is the class itself, with every method returning bool.
// Both take the path, and borrow from the signature.
struct predicate *validator_make(char *path, const struct signature *signature);
// `bool check(PARAMS, expected, got)`.
struct predicate *checker_make(char *path, const struct signature *signature);
void predicate_free(struct predicate *predicate);

// Asks about `count` inputs, which follow each other in `wire`. Thread-safe. That the function
// does not build, or does not return, is an ERROR_INPUT.
bool predicate_ask(const struct problem *problem, struct predicate *predicate,
                   const struct buffer *wire, size_t count, bool verdicts[], struct error *error);
// Asks the problem's validator, if it has one.
bool validate_inputs(const struct problem *problem, const struct input inputs[], size_t count,
                     bool valid[], struct error *error);

// recipes.c: From the samples and groups of problem.json to the list of cases.
bool plan_samples(const struct node *root, struct problem *problem, struct error *error);
bool plan_groups(const struct node *root, struct problem *problem, struct error *error);

// scalars.c: Reads ranges and alphabets: the bounds of scalars, and of lengths.

// [minimum, maximum], or one value for both, inside `allowed`. Each is a number or a formula.
bool read_formula_bounds(const struct node *node, struct range allowed,
                         const struct variables *variables, struct bounds *bounds,
                         struct error *error);
// The keys that bound a scalar of the type. The list ends with NULL.
const char *const *scalar_keys(const struct type *type);
// Reads those keys of the object into a domain whose type is set.
bool read_scalar(const struct node *object, const struct variables *variables,
                 struct domain *domain, struct error *error);
// The same for a number whose range is the node itself.
bool read_number_range(const struct node *node, const struct variables *variables,
                       struct domain *domain, struct error *error);

// signature.c: Reads what a student is to write: "function", "params", "returns" and "answer", or a
// "class".

// The signature is to be freed even on failure.
bool read_signature(const struct node *root, struct signature *signature, struct error *error);

// default_cases.c: The table of default cases. Each row is relative to the declared bounds, so one
// table serves every signature.

enum case_size {
    LEAST,
    NEXT_TO_LEAST,
    TINY,
    SMALL,
    MEDIUM,
    CROWDED, // many edges on few nodes, or many calls on a small object
    ANY_SIZE,
    ONE_ROW,
    ONE_COLUMN,
    MOST,
};

enum case_values {
    ALL,
    LOWEST,
    HIGHEST,
    ZERO,
    TIES,
    DIGITS,
    TENS,
    HUNDREDS,
    LEAN_LOW,
    LEAN_HIGH,
};

// A case is left out unless the signature has what it is for.
enum case_subject {
    FOR_ALL,
    FOR_GRIDS,
    FOR_SEQUENCES,
    FOR_MIXES, // a number beside a sequence
    FOR_UNSORTED_TREES,
    FOR_LINKS, // a tree or a graph
    FOR_GRAPHS,
    FOR_CLASSES,
    FOR_CYCLES,
    FOR_TOTALS,
    FOR_RELATION,
};

struct default_case {
    const char *group, *name;
    int count;
    enum case_size size;
    enum case_values values;
    enum pattern pattern;
    enum case_subject subject;
    enum shape shape;
    enum relation relation;
    bool has_free_numbers; // `values` is for the items of sequences alone
};

// Those that both versions have, and those that the second adds. Each ends with a NULL group.
extern const struct default_case first_cases[], second_cases[];
