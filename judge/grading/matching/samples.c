#include "grading/matching/matching.h"

#include "report/report.h"

// With more programs than this, their names decide.
#define MAX_PROGRAMS_TRIED 12

struct judge_options sample_options(const struct judge_options *judging) {
    return (struct judge_options){.seed = judging->seed,
                                  .jobs = 1,
                                  .form = judging->form,
                                  .time_limit_ms = judging->time_limit_ms,
                                  .memory_limit_mib = judging->memory_limit_mib,
                                  .all = true,
                                  .no_explain = true,
                                  .samples_only = true};
}

enum sample_result sample_result_of(const json_t *report) {
    const json_t *cases = json_object_get(report, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (verdict_in(json_array_get(cases, i)) == VERDICT_AC)
            return verdict_in(report) == VERDICT_AC ? PASSES_ALL : PASSES_SOME;
    return PASSES_NONE;
}

bool reads_input(const struct source *file) {
    const struct source view = source_alone(file);
    for (const char *const *word = WORDS("scanf", "scanf_s", "stdin", "cin", "gets", "getchar",
                                         "getchar_unlocked", "read");
         *word; word++)
        if (source_mentions(&view, *word))
            return true;
    return false;
}

// Runs one of the programs, with the files that are none.
static bool try_program(struct explain_context *context, const struct judge_options *judging,
                        const struct source *source, size_t index, bool *passes,
                        struct error *error) {
    AUTO_FREE struct source *helpers = xcalloc(source->other_count + 1, sizeof *helpers);
    struct source program = source_alone(source_file(source, index));
    program.others = helpers;
    for (size_t i = 0; i <= source->other_count; i++)
        if (!source_defines(source_file(source, i), "main"))
            helpers[program.other_count++] = source_alone(source_file(source, i));
    const struct judge_options options = sample_options(judging);
    json_auto_t *report = report_on(context, &program, &options, error);
    *passes = sample_result_of(report) != PASSES_NONE;
    return report;
}

static void drop_files(struct source *source, const bool drops[],
                       const bool takes[LANGUAGE_COUNT]) {
    struct source kept = {0};
    for (size_t i = 0; i <= source->other_count; i++) {
        struct source file = source_alone(source_file(source, i));
        if (drops[i])
            source_free(&file);
        else
            *PUSH(kept.others, kept.other_count) = file;
    }
    free(source->others);
    source_pick_principal(&kept, takes);
    *source = kept;
}

bool drop_test_programs(struct explain_context *context, const struct judge_options *judging,
                        struct source *source, struct error *error) {
    const struct problem *problem = context->suite->problem;
    bool is_program[MAX_SOURCE_FILES + 1] = {0}, drops[MAX_SOURCE_FILES + 1] = {0};
    size_t programs = 0, readers = 0;
    for (size_t i = 0; source->any_principal && i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        if (source_defines(file, problem->interface.function))
            return true;
        is_program[i] = source_defines(file, "main") && problem_takes(problem, file->language);
        programs += is_program[i];
        readers += is_program[i] && reads_input(file);
    }
    if (programs < 2 || programs > MAX_PROGRAMS_TRIED || readers == programs ||
        problem->build.required.count || recipe_provides_main(&problem->build))
        return true;
    bool any_passes = false;
    for (size_t i = 0; i <= source->other_count; i++) {
        bool passes = false;
        if (is_program[i] && !try_program(context, judging, source, i, &passes, error))
            return false;
        any_passes |= passes;
        drops[i] = is_program[i] && !passes && !reads_input(source_file(source, i));
    }
    if (any_passes)
        drop_files(source, drops, problem->languages);
    return true;
}
