// The command line. main.c picks a command and has options.c parse its arguments. Each file in
// commands/ loads what it needs, calls the layers below, and prints what they return. No other
// code prints or picks the exit status.
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "base/json.h"
#include "cli/options.h"
#include "problem/problem.h"

// command.c
struct command {
    const char *name;
    const char *usage;          // what follows the name
    const char *summary;        // NULL for one that only the judge itself calls
    const char *const *options; // see options_parse
    size_t min_operands, max_operands;
    const char *examples; // whole lines, indented by two spaces
    enum status (*run)(const struct options *options);
};

extern const struct command run_command, grade_command, serve_command, merge_command,
    verify_command, stress_command, gen_command, export_command, new_command, starter_command,
    handout_command, doctor_command, describe_command;

// Starts the sandbox, and sees to it that a signal leaves no process or file behind. Call it before
// loading any data.
bool start_judging(const struct options *options, struct error *error);
void finish_judging(void);

// Prints the error as one line on standard error, and returns the exit status for it.
enum status complain(const struct error *error);
// Returns `status`, or complains if standard output cannot be written.
enum status print(const struct buffer *text, enum status status);
// The same for a report, which `render` lays out for a terminal. Without that it is JSON.
enum status print_report(const json_t *report,
                         void (*render)(const json_t *, bool, struct buffer *), enum status status);
// Prints a class's summary, or the error if that is NULL, and returns the exit status.
enum status print_summary(const json_t *summary, bool as_text, const struct error *error);
// For a command whose --format is json or text.
bool wants_text(const struct options *options, bool *text, struct error *error);
bool wants_colour(FILE *stream);
// For a command whose operands are PROBLEM SUBMISSION...: loads the one, and reads the other with
// its --header files.
bool read_operands(const struct options *options, struct problem *problem, struct source *source,
                   struct error *error);
// The same, with every file as it was handed in.
struct submission;
bool read_submission(const struct options *options, struct problem *problem,
                     struct submission *submission, struct error *error);

// status_line.c: One line on standard error that is written over as work goes on, if that is a
// terminal.

// A progress_report.
void status_line_show(const char *what, size_t done, size_t total);
void status_line_clear(void);
