#include "report/explanation.h"

#include "base/utf8.h"
#include "evaluate/checkers/excerpt.h"
#include "report/values.h"

#define MAX_SHOWN_FILES 4

static json_t *start_of(struct blob text) {
    AUTO_EXCERPT struct excerpt excerpt = excerpt_at(text, 0);
    return json_string(excerpt.text);
}

static json_t *place_to_json(const struct excerpt *excerpt) {
    return json_pack("{sI sI}", "first_line", (json_int_t)excerpt->first_line, "offset",
                     (json_int_t)excerpt->mark);
}

static void put_difference(json_t *json, const struct failure *failure, enum difference_kind kind) {
    const struct judgement *judgement = &failure->judgement;
    struct mismatch mismatch = judgement->ruling.mismatch;
    AUTO_EXCERPT struct excerpt expected =
        excerpt_at(judgement->ruling.expected, mismatch.expected_at);
    AUTO_EXCERPT struct excerpt got = excerpt_at(judgement->ruling.got, mismatch.got_at);
    put(json, "expected_text", json_string(expected.text));
    put(json, "got_text", json_string(got.text));
    put(json, "difference",
        json_pack("{sI sI ss so* so so}", "line", (json_int_t)got.line, "column",
                  (json_int_t)got.column, "kind", difference_words(kind)->id, "file",
                  string_to_json(judgement->ruling.file), "expected", place_to_json(&expected),
                  "got", place_to_json(&got)));
}

static void put_text_case(json_t *json, const struct testcase *testcase) {
    const struct case_setup *setup = &testcase->setup;
    put(json, "input_text", start_of(testcase->input));
    if (setup->arguments && setup->arguments->count)
        put(json, "arguments", strings_to_json(setup->arguments));
    json_auto_t *files = json_array();
    for (size_t i = 0; i < MIN(setup->given_count, MAX_SHOWN_FILES); i++)
        json_array_append_new(files,
                              json_pack("{so so}", "name", string_to_json(setup->given[i].name),
                                        "text", start_of(setup->given[i].bytes)));
    if (json_array_size(files))
        json_object_set(json, "files", files);
}

json_t *failure_to_json(const struct problem *problem, const struct failure *failure) {
    json_t *json = json_object();
    if (!failure->judgement.verdict)
        return json;
    if (problem_is_declared(problem))
        put_declared_failure(json, problem, failure);
    else
        put_text_case(json, &failure->testcase);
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
                                        milliseconds_to_json(growth->finished[i].time_ms)));
    return json_pack("{ss ss* so}", "growth", growth_name(growth->kind), "largest_finished",
                     count ? growth->finished[count - 1].size : NULL, "measured", timings);
}

json_t *explanation_to_json(const struct problem *problem, const struct explanation *explanation) {
    const struct judgement *judgement = &explanation->failure.judgement;
    json_auto_t *json = failure_to_json(problem, &explanation->failure);
    if (judgement->ruling.mismatch.found)
        put_difference(json, &explanation->failure, explanation->difference);
    if (!json_object_get(json, "got") && !json_object_get(json, "got_text"))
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
