// A case that is a shell script, which starts the program as it likes.
#pragma once

#include "base/blob.h"
#include "base/strings.h"

// Starts as {0}, which is no script.
struct script {
    char *run;        // NAME.run
    char *pre, *post; // or NULL
    char *path;       // of NAME.run
    char *program;    // the name under which it finds the program
    // Where in the working folder NAME.pre may write the expected output and errors; or NULL.
    char *output_file, *errors_file;
    struct strings named; // the given files that it names
    bool names_answer;    // of another case, and would have found bytes in it
    int sleep_ms;         // what it and its files ask to sleep, on top of the wall limit
};

void script_free(struct script *script);

// What a run of a script starts with. Starts as {.shell = -1}.
struct script_launch {
    struct named_blob files[6];
    int shell;
    size_t file_count;
    struct buffer starter; // of a program that is interpreted
    char token[33];
};

// `command` starts the program, and is replaced by what starts the script. Without `run`, only
// NAME.pre is run, and what it has written stays.
bool script_prepare(const struct script *script, struct strings *command,
                    struct script_launch *launch, struct error *error);
void script_launch_free(struct script_launch *launch);
// Fails if the end of a run's standard error shows that NAME.pre failed.
bool script_check_start(const struct script *script, const struct script_launch *launch,
                        const struct buffer *errors, struct error *error);
