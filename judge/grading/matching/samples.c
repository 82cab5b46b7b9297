#include "grading/matching/matching.h"

#include "report/report.h"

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
