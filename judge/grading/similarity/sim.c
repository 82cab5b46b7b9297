#include "grading/similarity/sim.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "lang/native/lexer.h"

// The rest of a longer file is not compared, since the time grows faster than the length.
#define MAX_TOKENS 10000
#define MAX_WORD_LENGTH 32

static void add_token(struct token token, struct buffer *tokens) {
    unsigned char first = *token.start;
    if (token.kind == TOKEN_WORD) {
        for (size_t i = 0; i < MIN(token.length, MAX_WORD_LENGTH); i++)
            buffer_add_bytes(tokens, isalnum((unsigned char)token.start[i]) ? token.start + i : "_",
                             1);
    } else if (token.kind == TOKEN_NUMBER) {
        buffer_add(tokens, "1");
    } else if (token.kind == TOKEN_LITERAL) {
        buffer_add(tokens, "\"s\"");
    } else if (token.kind == TOKEN_PUNCTUATION && ispunct(first) && !strchr("\\\"'", first)) {
        buffer_add_bytes(tokens, token.start, token.length);
    } else {
        buffer_add(tokens, " ");
    }
}

size_t sim_tokens(const char *text, struct buffer *tokens) {
    struct lexer lexer = lexer_start(text, strlen(text));
    size_t count = 0;
    for (struct token token; count < MAX_TOKENS && (token = lex(&lexer)).kind != TOKEN_END;) {
        add_token(token, tokens);
        count += token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT;
        for (size_t i = 0; i < token.length; i++)
            if (token.start[i] == '\n')
                buffer_add(tokens, "\n");
    }
    buffer_add(tokens, "\n");
    return count;
}

bool sim_put(struct sim *sim, size_t file, const struct buffer *tokens, struct error *error) {
    if (!sim->folder)
        sim->folder = scratch_make(NULL, error);
    AUTO_FREE char *name = xformat("%zu", file);
    return sim->folder && write_in(sim->folder->path, name, buffer_string(tokens), error);
}

void sim_free(struct sim *sim) {
    scratch_remove(&sim->folder);
}

// Returns 0, or an error number.
static int spawn(const struct sim *sim, const char *const options[], int input, int output,
                 pid_t *child) {
    AUTO_STRINGS struct strings arguments = {0};
    // -e compares with each file separately; without it, a file's best match hides its others.
    strings_add_words(&arguments, WORDS(sim->program, "-e", "-T", "-i"));
    strings_add_words(&arguments, options);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, sim->folder->path);
    // The judge blocks and ignores signals that must be able to end sim_c.
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure =
        posix_spawn(child, sim->program, &actions, &attributes, arguments.items, (char *[]){NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

// Gives the numbers on each line of the output that has exactly `width` of them, one after another.
static bool run(const struct sim *sim, const char *const options[], const struct buffer *files,
                size_t width, size_t **numbers, size_t *count, struct error *error) {
    AUTO_CLOSE int input = memory_file(files->data, files->length, error);
    int ends[2];
    if (input < 0)
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, ERROR_HOST, "cannot make a pipe");
    AUTO_LINES struct lines output = {.file = fdopen(ends[0], "r")};
    pid_t child;
    int failure = spawn(sim, options, input, ends[1], &child);
    close(ends[1]);
    if (failure)
        return fail(error, ERROR_HOST, "cannot run %s: %s", sim->program, strerror(failure));
    while (lines_next(&output)) {
        size_t found[8], found_count = 0;
        for (char *at = output.line.data;
             found_count < COUNT(found) && (at = strpbrk(at, DIGIT_SET));)
            found[found_count++] = strtoul(at, &at, 10);
        for (size_t i = 0;
             found_count == width && !starts_with(output.line.data, "Total") && i < width; i++)
            *PUSH(*numbers, *count) = found[i];
    }
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || fail(error, ERROR_HOST, "%s failed", sim->program);
}

static void list_files(size_t first, size_t count, struct buffer *files) {
    for (size_t i = first; i < first + count; i++)
        buffer_printf(files, "%zu\n", i);
}

bool sim_pairs(const struct sim *sim, size_t count, int min_percent, struct sim_pair **pairs,
               size_t *pair_count, struct error *error) {
    AUTO_BUFFER struct buffer files = {0};
    list_files(0, count, &files);
    AUTO_FREE char *threshold = xformat("-t%d", min_percent);
    AUTO_FREE size_t *numbers = NULL;
    size_t number_count = 0;
    // -u leaves the output unsorted, which for hundreds of files saves minutes.
    // A line is "3 consists for 87 % of 5 material".
    if (count > 1 &&
        !run(sim, WORDS("-p", "-u", threshold), &files, 3, &numbers, &number_count, error))
        return false;
    for (size_t i = 0; i < number_count; i += 3)
        if (numbers[i] < count && numbers[i + 2] < count)
            *PUSH(*pairs, *pair_count) = (struct sim_pair){
                .a = numbers[i], .percent = (int)MIN(numbers[i + 1], 100), .b = numbers[i + 2]};
    return true;
}

bool sim_runs(const struct sim *sim, size_t first, size_t count, size_t other,
              struct sim_lines **lines, size_t *line_count, struct error *error) {
    AUTO_BUFFER struct buffer files = {0};
    list_files(first, count, &files);
    buffer_printf(&files, "/\n%zu\n", other);
    AUTO_FREE size_t *numbers = NULL;
    size_t number_count = 0;
    // A line is "3: line 7-39   |5: line 9-41   [243]".
    if (!run(sim, WORDS("-n", "-S"), &files, 7, &numbers, &number_count, error))
        return false;
    for (size_t i = 0; i < number_count; i += 7)
        for (const size_t *side = numbers + i; side < numbers + i + 6; side += 3)
            *PUSH(*lines, *line_count) =
                (struct sim_lines){.file = side[0], .first = side[1], .last = side[2]};
    return true;
}
