// One shell runs the three scripts, each in a subshell. They arrive as files, since any process can
// read another's arguments, and those are gone before the program can start. So is the token that
// tells of a failed NAME.pre, which a program therefore cannot imitate.
//
// The shell is a copy of bash that may be run and not read. The kernel keeps the memory and the
// descriptors of such a process from the other processes of its user.
#include "run/script.h"

#include <assert.h>
#include <fcntl.h>

#include "base/files.h"
#include "base/secret.h"
#include "base/utf8.h"
#include "runtime/wire.h"

#define SHELL_PATH "/bin/bash"
#define PLACE ".judge/"
#define MAX_QUOTED_BYTES 300

// Its arguments are the expected errors and output, which NAME.pre may write. If it writes errors,
// its status is that of the command whose messages it has saved, and no failure unless that could
// not be run. This is one line, so that bash's messages have a script's own line numbers.
static const char wrapper[] =
    "BASH=" SHELL_PATH "; "
    "if [ -e " PLACE "pre ]; then "
    "(set --; . " PLACE "pre) >/dev/null 2>" PLACE "errors 3>&-; __failed=$?; "
    "[ -e \"$1\" ] && [ $__failed -lt 126 ] && __failed=0; "
    "if [ $__failed != 0 ]; then "
    "echo \"exit status $__failed\" | /bin/cat " PLACE "errors - " PLACE "token >&2; exit 1; fi; "
    "fi; "
    "[ -e " PLACE "run ] || exit 0; "
    "IFS= read -rd '' __run <" PLACE "run; "
    "[ -e " PLACE "post ] && IFS= read -rd '' __post <" PLACE "post; "
    "/bin/rm -rf -- " PLACE " \"$@\"; set --; "
    "exec 4>&2 2>/dev/null 40>&3; "
    "(exec 2>&4 4>&-; eval \"$__run\"); __status=$?; "
    "[ -z \"$__post\" ] || (eval \"$__post\") >/dev/null 4>&-; "
    "exit $__status";

static_assert(WIRE_SPARE_REPORT == 40,
              "the wrapper copies the report there, so a script may use 3");

static const char start_of_shell[] = "./" PLACE "bash";

void script_free(struct script *script) {
    free(script->run);
    free(script->pre);
    free(script->post);
    free(script->path);
    free(script->program);
    free(script->output_file);
    free(script->errors_file);
    strings_free(&script->named);
}

static void give_text(struct script_launch *launch, const char *name, const char *text,
                      bool is_executable) {
    if (text)
        launch->files[launch->file_count++] = (struct named_blob){
            .name = name, .bytes = blob_of_string(text), .is_executable = is_executable};
}

static void write_starter(const struct strings *command, struct buffer *starter) {
    buffer_add(starter, "#!/bin/sh\nexec");
    for (size_t i = 0; i < command->count; i++) {
        AUTO_FREE char *quoted = replace_all(command->items[i], "'", "'\\''");
        buffer_printf(starter, " '%s'", quoted);
    }
    buffer_add(starter, " \"$@\"\n");
}

bool script_prepare(const struct script *script, struct strings *command,
                    struct script_launch *launch, struct error *error) {
    launch->shell = open(SHELL_PATH, O_RDONLY | O_CLOEXEC);
    if (launch->shell < 0)
        return fail_errno(error, ERROR_MISSING, "a .run script needs " SHELL_PATH);
    launch->files[launch->file_count++] = (struct named_blob){
        .name = PLACE "bash", .bytes = blob_of_file(launch->shell), .is_unreadable = true};
    if (script->run && *command->items[0] == '/')
        write_starter(command, &launch->starter);
    if (!random_digits(launch->token, sizeof launch->token - 1, error))
        return false;
    give_text(launch, script->program, launch->starter.data, true);
    give_text(launch, PLACE "run", script->run, false);
    give_text(launch, PLACE "pre", script->pre, false);
    give_text(launch, PLACE "post", script->post, false);
    give_text(launch, PLACE "token", launch->token, false);
    strings_free(command);
    strings_add_words(command, WORDS(start_of_shell, "--norc", "-c", wrapper, "bash"));
    if (script->pre) {
        strings_add(command, script->errors_file ? script->errors_file : "");
        strings_add(command, script->output_file ? script->output_file : "");
    }
    return true;
}

void script_launch_free(struct script_launch *launch) {
    buffer_free(&launch->starter);
    close_indirect(&launch->shell);
}

bool script_check_start(const struct script *script, const struct script_launch *launch,
                        const struct buffer *errors, struct error *error) {
    if (!blob_ends_with(blob_of_buffer(errors), launch->token))
        return true;
    size_t end = errors->length - strlen(launch->token), length = MIN(end, MAX_QUOTED_BYTES);
    AUTO_FREE char *words = utf8_repair(errors->data + end - length, length - 1);
    AUTO_FREE char *unplaced = replace_all(words, PLACE "pre: ", "");
    AUTO_FREE char *line = replace_all(unplaced, "\n", "; ");
    return fail(error, ERROR_INPUT, "the .pre script of %s failed: %s", script->path, line);
}
