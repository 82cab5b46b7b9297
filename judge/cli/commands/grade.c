// judge grade: a whole class.
#include "grading/grade.h"

#include "base/files.h"
#include "cli/command.h"
#include "grading/results/results.h"
#include "problem/problem.h"

static bool parse_shard(const char *value, struct shard *shard, struct error *error) {
    const char *slash = strchr(value, '/');
    AUTO_FREE char *first = xstrndup(value, strcspn(value, "/"));
    int64_t index, count;
    if (!slash || !parse_integer(first, &index) || !parse_integer(slash + 1, &count) || index < 1 ||
        index > count || count > MAX_SHARDS)
        return fail(error, ERROR_INPUT,
                    "--shard takes K/N, with K from 1 to N and N at most %d, not \"%s\"",
                    MAX_SHARDS, value);
    *shard = (struct shard){.index = (int)index, .count = (int)count};
    return true;
}

static bool check_usage(const struct options *options, const char *submissions,
                        struct error *error) {
    AUTO_FREE char *problem = problem_find(submissions);
    if (problem || is_assignment_file(submissions))
        return fail(error, ERROR_INPUT, "the submissions come last; usage: judge grade %s",
                    grade_command.usage);
    if (!options->out)
        return fail(error, ERROR_INPUT, "--out is required; usage: judge grade %s",
                    grade_command.usage);
    if (options->column && !options->roster && !options->add)
        return fail(error, ERROR_INPUT, "--column needs --roster");
    if (options->id_column && !options->roster && !options->add)
        return fail(error, ERROR_INPUT, "--id-column needs --roster");
    return true;
}

static json_t *grade(const struct options *options, struct error *error) {
    size_t problem_count = options->operands.count - 1;
    AUTO_ASSIGNMENT struct assignment assignment = {.judging = options->judging,
                                                    .has_seed = options->has_seed};
    struct grading grading = {.assignment = &assignment,
                              .submissions = options->operands.items[problem_count],
                              .out = options->out,
                              .roster = options->roster,
                              .column = options->column,
                              .against = &options->against,
                              .add = options->add,
                              .overwrite = options->overwrite,
                              .progress = status_line_show};
    if (!check_usage(options, grading.submissions, error) ||
        !parse_shard(options->shard ? options->shard : "1/1", &grading.shard, error))
        return NULL;
    if (!start_judging(options, error) ||
        !assignment_load(&assignment, options->operands.items, problem_count, error))
        return NULL;
    AUTO_FREE char *last_roster = path_join(options->out, ROSTER_FILE);
    roster_choose_id_column(options->id_column);
    if (options->add && options->roster && !options->id_column)
        roster_recall_id_column(last_roster);
    return grade_class(&grading, error);
}

static enum status run(const struct options *options) {
    struct error error;
    bool as_text;
    json_auto_t *summary = wants_text(options, &as_text, &error) ? grade(options, &error) : NULL;
    status_line_clear();
    return print_summary(summary, as_text, &error);
}

const struct command grade_command = {
    .name = "grade",
    .usage = "PROBLEM... SUBMISSIONS --out DIR",
    .summary = "Grade a class's download on problems, or on an assignment file",
    .options = WORDS("out", "roster", "id-column", "column", "add", "overwrite", "against", "shard",
                     "format", JUDGING_OPTIONS),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .examples =
        "  judge grade 174 submissions/ --out results --format text\n"
        "  judge grade 64 174 submissions.zip --roster gradebook.csv --out results\n"
        "  judge grade 174 submissions.zip --roster gradebook.csv --column 'Lab 3' --out results\n"
        "  judge grade lab3.json late.zip --add --roster gradebook.csv --out results\n"
        "  judge grade 174 submissions.zip --shard 2/8 --out shards/2\n",
    .run = run,
};
