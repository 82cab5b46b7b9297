// A right solution that is built to show what an input does to it, alike on every machine.
//
// It traps on undefined arithmetic, and counts the conditions that it tests as its steps. It also
// tells which marks an input meets. A mark is one outcome of a comparison, or a mutant of the
// comparison that would have come out the other way. The mutant itself never runs on, since one
// that strays out of bounds dies on one machine and survives on another.
#pragma once

#include "lang/mutants/mutants.h"

// Starts as {0}.
struct probed_program {
    struct compilation build;
    size_t mark_count;
};

// It is not built if the language has no probes. False means that the host failed.
bool probed_build(const struct source *source, const struct compile_options *options,
                  struct probed_program *program, struct error *error);
// Both give a copy, as program_with_variables does. It exits with MUTANT_OUT_OF_STEPS.
struct program probed_counting(const struct probed_program *program, int64_t max_steps);
// `marks` has a '1' for each that is met already, and a '0' for each other. At a new one, the
// program either stops without an answer, or tells of it on standard error.
struct program probed_marking(const struct probed_program *program, int64_t max_steps,
                              const char *marks, bool stops);
// False if the run told of no new mark.
bool probed_read_marks(const struct buffer *errors, char *marks);
