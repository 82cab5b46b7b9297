#include "report/report.h"

#include "base/utf8.h"
#include "evaluate/checkers/checker.h"
#include "problem/patterns.h"
#include "value/codec.h"

#define MAX_SHOWN_FILES 4
#define MAX_SHOWN_SOURCE 200
#define MAX_WHOLE_INPUT (256 * KIB)

static json_t *start_of(struct blob text) {
    AUTO_EXCERPT struct excerpt excerpt = excerpt_at(text, 0);
    return json_string(excerpt.text);
}

static json_t *place_to_json(const struct excerpt *excerpt) {
    return json_pack("{sI sI}", "first_line", (json_int_t)excerpt->first_line, "offset",
                     (json_int_t)excerpt->mark);
}

// Takes the object, and says in it where the wrong text is, unless that is the output.
static json_t *with_channel(const struct ruling *ruling, json_t *json) {
    put(json, "file", string_to_json(ruling->file));
    put(json, "stream", ruling->is_errors ? json_string("stderr") : NULL);
    return json;
}

static void put_difference(json_t *json, const struct ruling *ruling, enum difference_kind kind) {
    struct mismatch mismatch = ruling->mismatch;
    bool is_hex = differs_in_bytes(ruling);
    struct excerpt (*cut)(struct blob, int64_t) = is_hex ? hex_excerpt_at : excerpt_at;
    AUTO_EXCERPT struct excerpt expected = cut(ruling->expected, mismatch.expected_at);
    AUTO_EXCERPT struct excerpt got = cut(ruling->got, mismatch.got_at);
    put(json, "expected_text", json_string(expected.text));
    put(json, "got_text", json_string(got.text));
    json_t *difference = json_pack(
        "{sI sI ss so so}", "line", (json_int_t)got.line, "column", (json_int_t)got.column, "kind",
        difference_words(is_hex ? DIFFERENCE_BYTES : kind)->id, "expected",
        place_to_json(&expected), "got", place_to_json(&got));
    put(difference, "byte", is_hex ? json_integer(mismatch.got_at + 1) : NULL);
    put(json, "difference", with_channel(ruling, difference));
}

static json_t *example_to_json(const struct ruling *ruling) {
    AUTO_BUFFER struct buffer rest = {0};
    struct answer_line line = {0};
    if (ruling->comparison->mode != COMPARE_REGEX ||
        !blob_read(blob_from(ruling->expected, ruling->mismatch.expected_at), &rest) ||
        !answer_next_line(&rest, &line))
        return NULL;
    AUTO_FREE char *example = pattern_example(&line);
    // A pattern that fails on its surroundings would be shown as a text that the output has.
    AUTO_BUFFER struct buffer got = {0};
    if (!example || !blob_read(ruling->got, &got) ||
        memmem(buffer_string(&got), got.length, example, strlen(example)))
        return NULL;
    return start_of(blob_of_string(example));
}

static void put_absence(json_t *json, const struct ruling *ruling) {
    AUTO_EXCERPT struct excerpt wanted = excerpt_at(ruling->expected, ruling->mismatch.expected_at);
    AUTO_EXCERPT struct excerpt got = excerpt_at(ruling->got, ruling->mismatch.got_at);
    AUTO_FREE char *line = excerpt_rest_of_line(&wanted);
    put(json, "got_text", json_sprintf("%s%s", got.first_line > 1 ? ELLIPSIS "\n" : "", got.text));
    put(json, "not_found",
        with_channel(ruling,
                     json_pack("{sI ss sb sb}", "line", (json_int_t)wanted.line, "text", line,
                               "is_pattern", ruling->comparison->mode == COMPARE_REGEX,
                               "is_out_of_order", ruling->mismatch.absence == ABSENCE_ORDER)));
    put(json_object_get(json, "not_found"), "example", example_to_json(ruling));
}

static json_t *given_file_to_json(const struct named_blob *file) {
    json_t *json = json_pack("{so}", "name", string_to_json(file->name));
    if (!blob_holds(file->bytes, '\0')) {
        put(json, "text", start_of(file->bytes));
        return json;
    }
    AUTO_EXCERPT struct excerpt start = hex_excerpt_at(file->bytes, 0);
    put(json, "text", json_string(start.text));
    put(json, "bytes", json_integer(file->bytes.length));
    return json;
}

static void put_text_case(json_t *json, const struct testcase *testcase) {
    const struct case_setup *setup = &testcase->setup;
    put(json, "input_text", start_of(testcase->input));
    if (setup->arguments && setup->arguments->count)
        put(json, "arguments", strings_to_json(setup->arguments));
    if (setup->environment && setup->environment->count)
        put(json, "environment", strings_to_json(setup->environment));
    if (setup->script) {
        put(json, "command", start_of(blob_of_string(setup->script->run)));
        put(json, "command_before",
            setup->script->pre ? start_of(blob_of_string(setup->script->pre)) : NULL);
    }
    json_auto_t *files = json_array();
    for (size_t i = 0; i < setup->given_count && json_array_size(files) < MAX_SHOWN_FILES; i++)
        if (!setup->script || strings_contain(&setup->script->named, setup->given[i].name))
            json_array_append_new(files, given_file_to_json(&setup->given[i]));
    if (json_array_size(files))
        json_object_set(json, "files", files);
}

json_t *failure_to_json(const struct problem *problem, const struct failure *failure) {
    json_t *json = json_object();
    // The input of a unit test is only its name.
    if (failure_is_empty(failure) || problem->kind->links_cases)
        return json;
    if (problem_is_declared(problem))
        put_declared_failure(json, problem, failure);
    else if (!put_dialogue(json, &failure->judgement.response.run))
        put_text_case(json, &failure->testcase);
    return json;
}

bool may_be_altered(const char *input_text) {
    return strstr(input_text, ELLIPSIS "\n") || strstr(input_text, REPLACEMENT);
}

// An input that is only described, or is cut short, as `judge run --input` reads it.
static json_t *whole_input_to_json(const struct problem *problem, const struct failure *failure,
                                   const json_t *shown) {
    AUTO_BUFFER struct buffer text = {0};
    if (json_object_get(shown, "description")) {
        json_auto_t *input = input_to_json(&problem->signature, &failure->input);
        AUTO_FREE char *compact = json_dumps(input, JSON_COMPACT);
        buffer_printf(&text, "%s\n", compact);
    } else if (!problem_is_declared(problem) && json_object_get(shown, "input_text")) {
        blob_read(blob_part(failure->testcase.input, 0, MAX_WHOLE_INPUT + 1), &text);
        if (text.length <= json_string_length(json_object_get(shown, "input_text")) &&
            !may_be_altered(buffer_string(&text)))
            return NULL;
    }
    // A report holds only UTF-8 with no NUL, and a repaired input would be another one.
    bool fits = text.length && text.length <= MAX_WHOLE_INPUT && strlen(text.data) == text.length;
    return fits ? json_string(text.data) : NULL;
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

static void put_place(json_t *json, const struct explanation *explanation, const char *file,
                      int line, const char *source_line) {
    if (!line)
        return;
    if (explanation->names_files)
        put(json, "file", string_to_json(file));
    put(json, "line", json_integer(line));
    if (source_line) {
        AUTO_FREE char *shown =
            xstrndup(source_line + strspn(source_line, " \t"), MAX_SHOWN_SOURCE);
        put(json, "source", string_to_json(shown));
    }
}

static json_t *sites_to_json(const struct explanation *explanation) {
    const struct fault *fault = &explanation->fault;
    json_t *list = fault->site_count ? json_array() : NULL;
    for (size_t i = 0; i < fault->site_count; i++) {
        const struct fault_site *site = &fault->sites[i];
        json_t *json = json_pack("{ss}", "what", site->what);
        put_place(json, explanation, site->place.file, site->place.line, site->source);
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *fault_to_json(const struct explanation *explanation) {
    const struct fault *fault = &explanation->fault;
    if (!fault->kind)
        return NULL;
    json_t *json = json_pack("{so}", "kind", string_to_json(fault->name));
    put_place(json, explanation, fault->place.file, fault->place.line, explanation->fault_source);
    put(json, "detail", string_to_json(fault->detail));
    put(json, "sites", sites_to_json(explanation));
    put(json, "is_incidental", fault->is_incidental ? json_true() : NULL);
    return json;
}

static json_t *findings_to_json(const struct explanation *explanation) {
    const struct findings *findings = &explanation->findings;
    json_t *list = findings->count ? json_array() : NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        json_t *json = json_pack("{ss}", "kind", finding_id(finding->kind));
        put_place(json, explanation, finding->file, finding->line, finding->source);
        put(json, "message", string_to_json(finding->message));
        put(json, "is_cause", finding == findings_cause(findings) ? json_true() : NULL);
        json_array_append_new(list, json);
    }
    return list;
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

// 0 if the word is not near the start.
static int64_t find_word_fail(struct blob output) {
    AUTO_BUFFER struct buffer start = {0};
    blob_read(blob_part(output, 0, MIB), &start);
    const char *found = strcasestr(buffer_string(&start), "fail");
    return found ? found - start.data : 0;
}

// A test driver prints why it fails. So the part that is shown is where the output differs from the
// answer, or else where it speaks of a failure.
static json_t *output_before_exit(const struct problem *problem, const struct failure *failure) {
    struct blob output = failure->judgement.response.run.output;
    struct ruling ruling = {0};
    struct error unused;
    if (checker_of(problem) == CHECKER_TEXT)
        check_answer(problem, &failure->testcase, output, &ruling, &unused);
    AUTO_EXCERPT struct excerpt excerpt =
        excerpt_at(output, ruling.mismatch.found ? ruling.mismatch.got_at : find_word_fail(output));
    return json_sprintf("%s%s", excerpt.first_line > 1 ? ELLIPSIS "\n" : "", excerpt.text);
}

json_t *explanation_to_json(const struct problem *problem, const struct explanation *explanation) {
    const struct judgement *judgement = &explanation->failure.judgement;
    json_auto_t *json = failure_to_json(problem, &explanation->failure);
    if (judgement->ruling.mismatch.absence)
        put_absence(json, &judgement->ruling);
    else if (judgement->ruling.mismatch.found)
        put_difference(json, &judgement->ruling, explanation->difference);
    if (!json_object_get(json, "got") && !json_object_get(json, "got_text"))
        put(json, "outcome", string_to_json(explanation->reason));
    if (checker_of(problem) == CHECKER_PROGRAM && json_object_get(json, "input_text") &&
        judgement->verdict == VERDICT_WA && !judgement->ruling.mismatch.found)
        put(json, "got_text", start_of(judgement->response.run.output));
    const struct run *run = &judgement->response.run;
    if (json_object_get(json, "input_text") && run->output.length &&
        !problem->kind->ignores_output && !ended_as_expected(run, &explanation->failure.testcase))
        put(json, "got_text", output_before_exit(problem, &explanation->failure));
    if (json_object_get(json, "input_text") && run->outran_input &&
        judgement->verdict != VERDICT_WA) {
        AUTO_EXCERPT struct excerpt end = excerpt_at(run->dialogue, run->dialogue.length);
        put(json, "got_text",
            json_sprintf("%s%s", end.first_line > 1 ? ELLIPSIS "\n" : "", end.text));
    }
    put(json, "whole_input", whole_input_to_json(problem, &explanation->failure, json));
    put(json, "is_stand_in", explanation->is_stand_in ? json_true() : NULL);
    put_path(json, &explanation->path);
    put(json, "mistake", string_to_json(explanation->mistake));
    put(json, "hint",
        string_to_json(explanation->hint ? explanation->hint : explanation->growth.summary));
    if (!explanation->hint && explanation->growth.summary)
        put(json, "brief", string_to_json(explanation->growth.advice));
    put(json, "findings", findings_to_json(explanation));
    put(json, "fault", fault_to_json(explanation));
    put(json, "timing", growth_to_json(&explanation->growth));
    // Where standard error is what is wrong, it is shown already, and the output is not.
    if (judgement->ruling.is_errors && !judgement->ruling.is_right)
        put(json, "debug_output", run->output.length ? start_of(run->output) : NULL);
    else if (!problem->kind->ignores_output)
        put(json, "debug_output", string_to_json(explanation->debug_output));
    return json_object_size(json) ? json_incref(json) : NULL;
}
