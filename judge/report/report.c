#include "report/report.h"

#include "explain/explain.h"
#include "explain/findings/findings.h"
#include "lang/file_names.h"
#include "lang/make/make.h"
#include "problem/groups.h"

// Keys keep the order in which they were first set, so the verdict leads.
static json_t *report_frame(const struct problem *problem, const char *submission, uint64_t seed,
                            enum verdict verdict, const char *message) {
    json_t *report = json_object();
    put(report, "verdict", json_string(verdict_id(verdict)));
    put(report, "message", string_to_json(message));
    put(report, "score", json_null()); // never a grade, not even zero, until one is put
    put(report, "max_score", score_to_json(problem_max_score(problem)));
    put(report, "schema", json_integer(REPORT_SCHEMA));
    put(report, "problem", string_to_json(problem->id ? problem->id : ""));
    put(report, "submission", string_to_json(submission));
    put(report, "form", json_null());
    put(report, "seed", json_integer((json_int_t)seed));
    put(report, "time_ms", json_real(0));
    put(report, "memory_kib", json_integer(0));
    put(report, "compile", json_pack("{ss}", "log", ""));
    put(report, "notes", json_array());
    put(report, "groups", json_array());
    put(report, "cases", json_array());
    return report;
}

json_t *report_judge_error(const struct problem *problem, const char *submission, uint64_t seed,
                           const char *message) {
    return report_frame(problem, submission, seed, VERDICT_JE, message);
}

static void put_groups(json_t *report, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    for (size_t i = 0; i < problem->group_count; i++) {
        const struct group *group = &problem->groups[i];
        json_array_append_new(json_object_get(report, "groups"),
                              json_pack("{so ss so so ss* ss}", "name", string_to_json(group->name),
                                        "verdict", verdict_id(result_group_verdict(result, i)),
                                        "score", score_to_json(result_group_score(result, i)),
                                        "max_score", score_to_json(group->points), "scoring",
                                        group->scoring == SCORING_EACH ? "each" : NULL, "show",
                                        show_name(group->show)));
    }
}

static void put_cases(json_t *report, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    double slowest = 0;
    int32_t largest = 0;
    for (size_t i = 0; result->cases && i < problem->case_count; i++) {
        const struct case_result *run = &result->cases[i];
        json_array_append_new(
            json_object_get(report, "cases"),
            json_pack("{so so* ss so si so* so* so*}", "name",
                      string_to_json(problem->cases[i].name), "title",
                      string_to_json(problem->cases[i].title), "verdict", verdict_id(run->verdict),
                      "time_ms", milliseconds_to_json(run->time_ms), "memory_kib", run->memory_kib,
                      "message", string_to_json(run->reason), "brief", string_to_json(run->brief),
                      "judge_message", string_to_json(run->judge_message)));
        slowest = MAX(slowest, run->time_ms);
        largest = MAX(largest, run->memory_kib);
    }
    put(report, "time_ms", milliseconds_to_json(slowest));
    put(report, "memory_kib", json_integer(largest));
}

// The message starts with the name of the first case that failed.
static void put_title_in_message(json_t *report, const struct result *result) {
    const json_t *item = json_array_get(json_object_get(report, "cases"), result->first_failure);
    const char *name = member_string(item, "name"), *message = member_string(report, "message");
    AUTO_FREE char *label = case_label(item);
    if (json_object_get(item, "title") && starts_with(message, name))
        put(report, "message", json_sprintf("%s%s", label, message + strlen(name)));
}

// What a case that passed had to write on standard error is its answer, and no debugging.
static bool has_debug_output(const struct result *result) {
    return result->debug_output &&
           (result->cases[result->debug_case].verdict != VERDICT_AC ||
            !case_expectation(&result->suite->cases[result->debug_case], CHANNEL_ERRORS));
}

static json_t *deductions_to_json(const struct deductions *deductions) {
    json_t *list = deductions->count ? json_array() : NULL;
    for (size_t i = 0; i < deductions->count; i++) {
        const struct deduction *taken = &deductions->items[i];
        json_array_append_new(list, json_pack("{ss so so so* so*}", "rule", rule_name(taken->kind),
                                              "points", score_to_json(taken->points), "message",
                                              string_to_json(taken->message), "case",
                                              string_to_json(taken->case_name), "diff",
                                              string_to_json(taken->diff)));
    }
    return list;
}

static json_t *remarks_to_json(const struct result *result) {
    json_t *list = json_array();
    for (size_t i = 0; i < result->remark_count; i++) {
        const struct remark *remark = &result->remarks[i];
        json_array_append_new(list, json_pack("{so so sb}", "text", string_to_json(remark->text),
                                              "brief", string_to_json(remark->brief), "is_shown",
                                              remark->is_shown));
    }
    return list;
}

// Two submissions share it if they fail the same cases in the same way.
static json_t *behaviour_to_json(const struct result *result) {
    if (!result->cases || result->verdict == VERDICT_AC)
        return NULL;
    const struct problem *problem = result->suite->problem;
    struct digest digest = digest_begin();
    for (size_t i = 0; i < problem->case_count; i++) {
        if (result->cases[i].verdict <= VERDICT_AC)
            continue;
        digest_string(&digest, problem->cases[i].name);
        digest_string(&digest, verdict_id(result->cases[i].verdict));
        digest_integer(&digest, (int64_t)result->cases[i].answer_hash);
    }
    return json_string(digest_end(&digest).hex);
}

static json_t *result_to_json(const struct result *result, const struct source *source) {
    const struct problem *problem = result->suite->problem;
    const struct strings *built = &result->compilation.files;
    const char *name = source->any_principal && built->count ? built->items[0] : source->name;
    json_t *report =
        report_frame(problem, name, result->suite->seed, result->verdict, result->message);
    put(report, "score", score_to_json(result->score));
    put(report, "form", string_to_json(form_name(result->compilation.executable.form)));
    put(json_object_get(report, "compile"), "log", string_to_json(result->compilation.log));
    put(report, "notes", strings_to_json(&result->notes));
    put(report, "remarks", remarks_to_json(result));
    put(report, "deductions", deductions_to_json(&result->deductions));
    put_groups(report, result);
    put_cases(report, result);
    put_title_in_message(report, result);
    put(report, "language", json_string(source->language->name));
    put(report, "sandbox",
        json_pack("{si sb}", "landlock_abi", sandbox_landlock_abi(), "compiler_confined",
                  sandbox_landlock_abi() > 0));
    if (problem->package)
        put(report, "time_limit_ms", json_integer(result->limits.cpu_ms));
    if (has_debug_output(result)) {
        put(report, "debug_output", string_to_json(result->debug_output));
        put(report, "debug_case", string_to_json(problem->cases[result->debug_case].name));
    }
    if (result->review.count)
        put(report, "review", strings_to_json(&result->review));
    put(report, "held", string_to_json(result->held));
    if (result->held)
        put(report, "rivals", strings_to_json(&result->compilation.rivals));
    put(report, "behaviour", behaviour_to_json(result));
    return report;
}

// Each error stops the build, so each is a cause.
static json_t *complaints_to_json(const struct complaints *complaints, bool names_files) {
    const char *mistake = complaints->mistake;
    json_auto_t *findings = complaints->count ? json_array() : NULL;
    for (size_t i = 0; i < complaints->count; i++) {
        const struct complaint *said = &complaints->items[i];
        json_array_append_new(findings,
                              json_pack("{ss so* so* so* so sb}", "kind", said->id, "file",
                                        names_files ? string_to_json(said->file) : NULL, "line",
                                        said->line ? json_integer(said->line) : NULL, "source",
                                        string_to_json(said->source), "message",
                                        string_to_json(said->message), "is_cause", true));
        if (!mistake)
            mistake = said->mistake ? said->mistake : finding_mistake_by_id(said->id);
    }
    return mistake ? json_pack("{ss sO*}", "mistake", mistake, "findings", findings) : NULL;
}

json_t *report_on(struct explain_context *context, const struct source *source,
                  const struct judge_options *judging, struct error *error) {
    AUTO_RESULT struct result result = {0};
    if (!evaluate(context->suite, source, judging, &result, error) ||
        !check_unset_rules(source, &result, error))
        return NULL;
    AUTO_EXPLANATION struct explanation explanation = {0};
    if (!judging->no_explain && !judging->exam)
        explain(context, source, &result, judging->jobs, &explanation);
    if (explanation.error_text)
        *PUSH(result.remarks, result.remark_count) = (struct remark){
            .text = xformat("The explanation is incomplete: %s", explanation.error_text),
            .brief = xstrdup("The explanation is incomplete.")};
    review_result(context, source, judging, &explanation, &result);
    json_t *report = result_to_json(&result, source);
    put(report, "explanation", explanation_to_json(context->suite->problem, &explanation));
    if (result.verdict == VERDICT_CE && !judging->no_explain && !judging->exam)
        put(report, "explanation",
            complaints_to_json(&result.compilation.complaints, source->other_count > 0));
    return report;
}

json_t *report_listing(const struct problem *problem, const struct source *source) {
    json_t *listing = json_array();
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        bool is_provided = false;
        for (size_t j = 0; j < problem->build.provided.other_count; j++)
            is_provided |= name_stands_for(file->name, problem->build.provided.others[j].name);
        if (!is_provided)
            json_array_append_new(listing,
                                  json_pack("{so so}", "name", string_to_json(file->name), "text",
                                            string_to_json(buffer_string(&file->text))));
    }
    for (size_t i = 0; source->made_from && i < source->made_from->files.count; i++) {
        const struct named_blob *file = &source->made_from->files.items[i];
        if (is_read_by_make(file->name) && file->bytes.length <= SOURCE_LIMIT)
            json_array_append_new(listing, json_pack("{ss so}", "name", file->name, "text",
                                                     string_to_json(file->bytes.bytes)));
    }
    return listing;
}
