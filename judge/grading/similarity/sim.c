#include "grading/similarity/similarity.h"

#include "base/files.h"
#include "lang/native/native.h"

#define MAX_OUTPUT_BYTES (16 * MIB)

void sim_free(struct sim *sim) {
    scratch_remove(&sim->folder);
    strings_free(&sim->readable);
}

static bool prepare(struct sim *sim, struct error *error) {
    sim->folder = scratch_make(NULL, error);
    if (!sim->folder)
        return false;
    strings_add_words(&sim->readable, WORDS(sim->program, "/etc/ld.so.cache"));
    list_shared_libraries(WORDS(sim->program), sim->folder->path, &sim->readable);
    return true;
}

bool sim_put(struct sim *sim, size_t file, const struct buffer *tokens, struct error *error) {
    AUTO_FREE char *name = xformat("%zu", file), *text = tokens_spelt(tokens);
    return (sim->folder || prepare(sim, error)) && write_in(sim->folder->path, name, text, error);
}

// Compares each file before the "/" with each after it, and gives the lines that sim_c prints.
static bool run(const struct sim *sim, const char *mode, const char *files, struct strings *lines,
                struct error *error) {
    AUTO_STRINGS struct strings command = {0};
    // -e compares with each file separately; without it, a file's best match hides its others.
    strings_add_words(&command, WORDS(sim->program, "-e", "-S", "-T", mode));
    strings_take(&command, xformat("-r%d", SIM_RUN_TOKENS));
    strings_split(&command, files, " ");
    const struct job job = {
        .profile = PROFILE_TOOL,
        .arguments = &command,
        .folder = sim->folder->path,
        .readable = &sim->readable,
        .limits = {.cpu_ms = 60000,
                   .wall_ms = 120000,
                   .memory_bytes = 512 * MIB,
                   .stack_bytes = 64 * MIB,
                   .output_bytes = MAX_OUTPUT_BYTES},
        .output_limit_is_fatal = true,
    };
    AUTO_BUFFER struct buffer output = {0};
    struct outcome outcome;
    if (!tool_capture(job, MAX_OUTPUT_BYTES, &output, &outcome, error))
        return false;
    strings_split(lines, buffer_string(&output), "\n");
    return outcome_is_success(&outcome) || fail(error, ERROR_HOST, "%s failed", sim->program);
}

static char *list_others(const struct sim_batch *batch) {
    struct buffer files = {0};
    for (size_t i = 0; i < batch->count; i++)
        buffer_printf(&files, " %zu", batch->others[i]);
    return buffer_take(&files);
}

// Whether the line has exactly `count` numbers, and starts with one.
static bool read_numbers(char *line, size_t numbers[], size_t count) {
    char *at = line;
    for (size_t i = 0; i < count; i++) {
        if (!(at = strpbrk(at, DIGIT_SET)))
            return false;
        numbers[i] = strtoul(at, &at, 10);
    }
    return strspn(line, DIGIT_SET) && !strpbrk(at, DIGIT_SET);
}

bool sim_percents(const struct sim *sim, const struct sim_batch *batch, int percents[SIM_MAX_FILES],
                  struct error *error) {
    AUTO_FREE char *others = list_others(batch);
    AUTO_FREE char *files = xformat("%zu /%s", batch->one, others);
    AUTO_STRINGS struct strings output = {0};
    if (!run(sim, "-p", files, &output, error))
        return false;
    memset(percents, 0, SIM_MAX_FILES * sizeof *percents);
    // A line is "5 consists for 87 % of 3 material".
    for (size_t i = 0, numbers[3]; i < output.count; i++) {
        if (!read_numbers(output.items[i], numbers, COUNT(numbers)))
            continue;
        for (size_t j = 0; j < batch->count; j++)
            if (batch->others[j] == numbers[2])
                percents[j] = (int)MIN(numbers[1], 100);
    }
    return true;
}

bool sim_runs(const struct sim *sim, const struct sim_batch *batch, struct sim_lines **lines,
              size_t *line_count, struct error *error) {
    AUTO_FREE char *others = list_others(batch);
    AUTO_FREE char *files = xformat("%s / %zu", others, batch->one);
    AUTO_STRINGS struct strings output = {0};
    if (!run(sim, "-n", files, &output, error))
        return false;
    // A line is "3: line 7-39   |5: line 9-41   [243]".
    for (size_t i = 0, numbers[7]; i < output.count; i++) {
        if (!read_numbers(output.items[i], numbers, COUNT(numbers)))
            continue;
        for (const size_t *side = numbers; side < numbers + 6; side += 3)
            *PUSH(*lines, *line_count) =
                (struct sim_lines){.file = side[0], .first = side[1], .last = side[2]};
    }
    return true;
}
