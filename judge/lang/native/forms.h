// Finds a way to build the student's text: which prelude suits it, and which form it is in. The
// compiler is the judge of both, by trial; the likeliest way goes first, so that an ordinary file
// is compiled once.
#pragma once

#include "lang/native/steps.h"
#include "lang/options.h"

// What came of a search for a way to build.
struct built_form {
    enum form form;         // FORM_ANY if the text is valid but fits neither form
    struct attempt attempt; // the latest
    int file;               // the program in memory, or -1
};

// Fills in `built`, and adds what the student should know about the form to `notes`.
bool build_by_trial(const struct build *build, const struct source *source,
                    const struct compile_options *options, struct built_form *built,
                    struct strings *notes, struct error *error);
// Compiles a further source file of the student's, after whichever prelude suits it.
bool build_unit_by_trial(const struct build *build, const struct source *source,
                         struct attempt *attempt, struct error *error);
