// From a declared signature to the text that calls it and the text that shows it. Each row of the
// language table has a binding that writes both.
#pragma once

#include "lang/language.h"
#include "value/type.h"

struct binding {
    // What one of the signature's functions is called in this language.
    char *(*name)(const struct signature *signature, const struct function *function);
    // The same function, as a student would begin its definition.
    char *(*declare)(const struct signature *signature, const struct function *function);
    // The text that follows a solution: it reads an input, makes the call and writes the answer.
    void (*write_call)(const struct signature *signature, struct buffer *out);
};

extern const struct binding c_binding, cpp_binding, python_binding;

// A binding's `name`, where a function is called what the problem calls it.
char *declared_name(const struct signature *signature, const struct function *function);

// How a problem's function or class is called. Starts as {0}, as for a problem with programs only.
struct interface {
    char *function; // or the class's name
    bool is_class, takes_arguments;
    bool deals_in_text;            // it takes, returns or prints characters
    int max_calls;                 // of a class's methods, in one input
    char *entries[LANGUAGE_COUNT]; // the name of the function or constructor in each language
    struct strings methods[LANGUAGE_COUNT];
    char *signatures[LANGUAGE_COUNT]; // for a class, its functions with "; " between them
    char *calls[LANGUAGE_COUNT];
};

struct interface interface_make(const struct signature *signature);
void interface_free(struct interface *interface);

// Function 0 is the signature's own function or its constructor, and the methods follow.
const struct function *signature_function(const struct signature *signature, size_t index);
// Whether a parameter or result holds that kind, at any depth.
bool signature_uses(const struct signature *signature, enum type_kind kind);

// Names that could not stand in a declaration beside the others.
bool is_keyword(const char *name);
bool names_size_of(const char *name, const struct param *param);
