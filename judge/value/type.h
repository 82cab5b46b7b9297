// Types, and the signature of what a student writes: a function, or a class with methods.
//
// This folder is the model behind declared problems, and knows no language. A type is a small
// recursive tree. A domain (domain.h) has the same shape and says which values are legal. Each
// operation on a value is then one switch: checking, drawing, simplifying, comparing, and the
// spellings in codec.h. Lists and trees are plain sequences here; only the driver builds pointers.
#pragma once

#include "base/random.h"
#include "base/strings.h"

#define MAX_PARAMS 8
// A checker also takes the expected answer and the student's.
#define MAX_FUNCTION_PARAMS (MAX_PARAMS + 2)
#define MAX_METHODS 32
#define MAX_TYPE_DEPTH 8

enum type_kind {
    TYPE_VOID, // only as a result
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_INT,
    TYPE_LONG,
    TYPE_DOUBLE,
    TYPE_STRING,
    TYPE_LIST, // ListNode
    TYPE_TREE, // TreeNode
    TYPE_ARRAY,
};

// Each type exists once and is never freed, so types are compared by address.
struct type {
    enum type_kind kind;
    const struct type *item; // of an array; char for a string, int for a list or tree; else NULL
    int depth;               // how many [] its name ends with
    char name[sizeof "ListNode" + 2 * MAX_TYPE_DEPTH];
};

// Any kind but TYPE_ARRAY.
const struct type *type_of(enum type_kind kind);
// By its name in problem.json, such as "string[]". NULL if there is none.
const struct type *type_named(const char *name);
// A bool, a char or a number.
bool type_is_scalar(const struct type *type);
// An int or a long.
bool type_is_integer(const struct type *type);
// An array of anything but scalars. Strings, lists and trees are not scalars.
bool type_is_nested(const struct type *type);
// The type at the bottom of any number of arrays.
const struct type *innermost_type(const struct type *type);
// What each cell holds, in a scalar or a sequence of scalars.
enum type_kind cell_kind(const struct type *type);

struct domain;

struct param {
    char *name;
    const struct type *type;
    struct domain *domain; // its legal values
};

struct function {
    char *name;
    struct param params[MAX_FUNCTION_PARAMS];
    size_t param_count;
    const struct type *result;
    // For a method: how many items the object must hold before the call, and how many it gains.
    int64_t needs, adds;
};

// What is judged after the call.
enum answer_kind {
    ANSWER_RESULT,  // what the function returns
    ANSWER_PARAM,   // a parameter, which the function changed in place; its result is void
    ANSWER_PREFIX,  // the first items of an array parameter, as many as the int that it returns
    ANSWER_PRINTED, // its standard output; its result is void
    ANSWER_CALLS,   // what each call of a class's methods returns
};

// Starts as {0}.
struct signature {
    // For a class this is the constructor, under the class's name, with a void result. The name is
    // NULL if only programs are handed in.
    struct function function;
    struct function *methods;
    size_t method_count; // 0 unless it is a class
    struct param calls;  // a class's input ends with its calls, as if they were one more parameter
    enum answer_kind answer;
    size_t answer_param; // for ANSWER_PARAM and ANSWER_PREFIX
};

// How many values an input has, and the parameter that each stands for.
size_t input_width(const struct signature *signature);
const struct param *input_param(const struct signature *signature, size_t index);

// The type of what is judged. It is void for ANSWER_PRINTED and ANSWER_CALLS.
const struct type *answer_type(const struct signature *signature);
// NULL if the class has none.
const struct function *method_named(const struct signature *signature, const char *name);
