// Fits a problem's call to one student's text: where the function is, and whose the nodes are.
// These are guesses from the tokens, which forms.c puts to the compiler.
#pragma once

#include "lang/options.h"
#include "lang/source.h"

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
