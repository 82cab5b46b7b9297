// judge grade: a whole class.
#include "grading/grade.h"

#include <unistd.h>

#include "base/files.h"
#include "cli/progress.h"
#include "grading/results/merge.h"
#include "grading/roster/read.h"

static bool parse_shard(const char *value, struct shard *shard, struct error *error) {
    const char *slash = strchr(value, '/');
    AUTO_FREE char *first = xstrndup(value, strcspn(value, "/"));
    int64_t index, count;
    if (!slash || !parse_integer(first, &index) || !parse_integer(slash + 1, &count) || index < 1 ||
        index > count || count > MAX_SHARDS)
        return fail(error, ERROR_INPUT,
                    "--shard takes K/N, with K from 1 to N and N at most %d, not \"%s\"",
                    MAX_SHARDS, value);
    *shard = (struct shard){(int)index, (int)count};
    return true;
}

// A bare folder of tests is a problem too, but a download may look just like one.
static bool is_surely_problem(const char *operand) {
    AUTO_FREE char *folder = problem_find(operand);
    AUTO_FREE char *declaration = folder ? path_join(folder, PROBLEM_FILE) : NULL;
    return declaration && access(declaration, F_OK) == 0;
}

static json_t *grade(const struct options *options, struct error *error) {
    size_t problem_count = options->operands.count - 1;
    AUTO_ASSIGNMENT struct assignment assignment = {.judging = options->judging};
    AUTO_ROSTER struct roster roster = {0};
    struct progress progress = {0};
    struct grading grading = {.assignment = &assignment,
                              .roster = &roster,
                              .submissions = options->operands.items[problem_count],
                              .out = options->out,
                              .progress = progress_show,
                              .context = &progress};
    bool last_as_problem = is_surely_problem(grading.submissions);
    if (!options->out || last_as_problem) {
        fail(error, ERROR_INPUT, "%s; usage: judge grade %s",
             last_as_problem ? "the submissions come last" : "--out is required",
             grade_command.usage);
        return NULL;
    }
    if (options->column && !options->roster) {
        fail(error, ERROR_INPUT, "--column needs --roster");
        return NULL;
    }
    bool ready =
        parse_shard(options->shard ? options->shard : "1/1", &grading.shard, error) &&
        start_judging(options, error) &&
        assignment_load(&assignment, options->operands.items, problem_count, error) &&
        (!options->roster || roster_read(options->roster, options->column, &roster, error));
    return ready ? grade_class(&grading, error) : NULL;
}

static enum status run(const struct options *options) {
    struct error error;
    bool as_text;
    json_auto_t *summary = wants_text(options, &as_text, &error) ? grade(options, &error) : NULL;
    return conclude(summary, as_text, &error);
}

const struct command grade_command = {
    .name = "grade",
    .usage = "PROBLEM... SUBMISSIONS --out DIR",
    .summary = "Grade a class from a folder or an archive; a rerun judges only what changed",
    .options = WORDS("out", "roster", "column", "shard", "format", JUDGING_OPTIONS),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .examples =
        "  judge grade 174 submissions/ --out results --format text\n"
        "  judge grade 64 174 submissions.zip --roster gradebook.csv --out results\n"
        "  judge grade 174 submissions.zip --roster gradebook.csv --column 'Lab 3' --out results\n"
        "  judge grade 174 submissions.zip --shard 2/8 --out shards/2\n",
    .run = run,
};
