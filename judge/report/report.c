#include "report/report.h"

#include <math.h>

#include "base/utf8.h"
#include "value/codec.h"
#include "value/simplify.h"

static json_t *milliseconds(double time_ms) {
    return json_real(round(time_ms * 10) / 10);
}

// NULL, for a part that does not apply, adds nothing.
static void put(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new(object, key, value);
}

json_t *failure_to_json(const struct signature *signature, const struct failure *failure) {
    json_t *json = json_object();
    if (!failure->verdict)
        return json;
    AUTO_FREE char *description = input_describe(signature, &failure->input);
    if (input_size(&failure->input) <= SHOWN_ITEMS)
        put(json, "input", input_to_json(signature, &failure->input));
    else
        put(json, "description", string_to_json(description));
    put(json, "expected", answer_to_json(signature->result, failure->expected));
    const struct buffer *tokens = &failure->response.run.tokens;
    AUTO_FREE char *printed = utf8_repair(tokens->data, tokens->length);
    if (failure->response.answered)
        put(json, "got", answer_to_json(signature->result, failure->response.answer));
    else if (failure->verdict == VERDICT_WA)
        put(json, "got", json_string(printed));
    return json;
}

static void put_path(json_t *json, const struct path *path) {
    if (!path->caption)
        return;
    json_t *cells = json_array(), *labels = json_array();
    for (const struct step *step = path->steps; step < path->steps + path->count; step++) {
        json_array_append_new(cells, json_pack("[ii]", step->row, step->col));
        json_array_append_new(labels, string_to_json(step->label));
    }
    put(json, "path", cells);
    put(json, "path_labels", labels);
    put(json, "path_caption", string_to_json(path->caption));
}

static json_t *fault_to_json(const struct fault *fault, const char *source_line) {
    if (!fault->kind)
        return NULL;
    AUTO_FREE char *shown =
        source_line ? xstrndup(source_line + strspn(source_line, " \t"), 200) : NULL;
    return json_pack("{so so* so* so}", "kind", string_to_json(fault->kind), "line",
                     fault->line ? json_integer(fault->line) : NULL, "source",
                     string_to_json(shown), "detail", string_to_json(fault->detail));
}

static json_t *growth_to_json(const struct growth *growth) {
    if (!growth->summary)
        return NULL;
    const size_t max_shown = 5;
    size_t count = growth->finished_count;
    json_t *timings = json_array();
    for (size_t i = count - MIN(count, max_shown); i < count; i++)
        json_array_append_new(timings,
                              json_pack("{ss so}", "size", growth->finished[i].size, "time_ms",
                                        milliseconds(growth->finished[i].time_ms)));
    return json_pack("{ss ss* so}", "growth", growth_name(growth->kind), "largest_finished",
                     count ? growth->finished[count - 1].size : NULL, "measured", timings);
}

static json_t *explanation_to_json(const struct problem *problem,
                                   const struct explanation *explanation) {
    json_auto_t *json = failure_to_json(&problem->signature, &explanation->failure);
    if (explanation->failure.verdict != VERDICT_WA)
        put(json, "outcome", string_to_json(explanation->reason));
    put_path(json, &explanation->path);
    put(json, "mistake", string_to_json(explanation->mistake));
    put(json, "hint",
        string_to_json(explanation->hint ? explanation->hint : explanation->growth.summary));
    put(json, "fault", fault_to_json(&explanation->fault, explanation->fault_source));
    put(json, "timing", growth_to_json(&explanation->growth));
    put(json, "debug_output", string_to_json(explanation->debug_output));
    return json_object_size(json) ? json_incref(json) : NULL;
}

// Keys keep the order in which they were first set, so the verdict leads.
static json_t *report_frame(const struct problem *problem, const char *submission, uint64_t seed,
                            enum verdict verdict, const char *message) {
    return json_pack("{ss so si so si so so sn sI sf si s{ss} s[] s[] s[]}", "verdict",
                     verdict_id(verdict), "message", string_to_json(message), "score", 0,
                     "max_score", score_to_json(problem_max_score(problem)), "schema",
                     REPORT_SCHEMA, "problem", string_to_json(problem->id ? problem->id : ""),
                     "submission", string_to_json(submission), "form", "seed", (json_int_t)seed,
                     "time_ms", 0.0, "memory_kib", 0, "compile", "log", "", "notes", "groups",
                     "cases");
}

json_t *report_judge_error(const struct problem *problem, const char *submission, uint64_t seed,
                           const char *message) {
    json_t *report = report_frame(problem, submission, seed, VERDICT_JE, message);
    put(report, "score", json_null()); // never a grade, not even zero
    return report;
}

static void put_groups(json_t *report, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    for (size_t i = 0; i < problem->group_count; i++) {
        const struct group *group = &problem->groups[i];
        enum verdict verdict = result_group_verdict(result, i);
        json_array_append_new(
            json_object_get(report, "groups"),
            json_pack("{ss ss si si}", "name", group->name, "verdict", verdict_id(verdict), "score",
                      verdict == VERDICT_AC ? group->points : 0, "max_score", group->points));
    }
}

static void put_cases(json_t *report, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    double slowest = 0;
    int32_t largest = 0;
    for (size_t i = 0; result->cases && i < problem->case_count; i++) {
        const struct case_result *run = &result->cases[i];
        json_array_append_new(json_object_get(report, "cases"),
                              json_pack("{ss ss so si so*}", "name", problem->cases[i].name,
                                        "verdict", verdict_id(run->verdict), "time_ms",
                                        milliseconds(run->time_ms), "memory_kib", run->memory_kib,
                                        "message", string_to_json(run->reason)));
        slowest = MAX(slowest, run->time_ms);
        largest = MAX(largest, run->memory_kib);
    }
    put(report, "time_ms", milliseconds(slowest));
    put(report, "memory_kib", json_integer(largest));
}

json_t *report_on(struct explain_context *explain_context, const struct source *source,
                  const struct judge_options *judging, struct error *error) {
    const struct suite *suite = explain_context->suite;
    AUTO_RESULT struct result result = {0};
    if (!evaluate(suite, source, judging, &result, error))
        return NULL;
    AUTO_EXPLANATION struct explanation explanation = {0};
    if (!judging->no_explain && !judging->exam)
        explain(explain_context, source, &result, judging->jobs, &explanation);
    if (explanation.error_text)
        strings_take(&result.notes,
                     xformat("The explanation is incomplete: %s", explanation.error_text));

    json_t *report =
        report_frame(suite->problem, source->name, suite->seed, result.verdict, result.message);
    put(report, "score", json_integer(result.score));
    put(report, "form", string_to_json(form_name(result.compilation.executable.form)));
    put(json_object_get(report, "compile"), "log", string_to_json(result.compilation.log));
    put(report, "notes", strings_to_json(&result.notes));
    put_groups(report, &result);
    put_cases(report, &result);
    put(report, "language", json_string(source->language->name));
    put(report, "sandbox",
        json_pack("{si sb}", "landlock_abi", sandbox_landlock_abi(), "compiler_confined",
                  sandbox_landlock_abi() > 0));
    put(report, "debug_output", string_to_json(result.debug_output));
    put(report, "explanation", explanation_to_json(suite->problem, &explanation));
    return report;
}
