#include <sys/stat.h>

#include "problem/declared/declared.h"
#include "problem/declared/search.h"
#include "problem/icpc/icpc.h"
#include "problem/known_solutions.h"
#include "problem/suite.h"
#include "problem/text/tests.h"
#include "problem/unit/unit.h"

#define HANDOUT_TESTS "tests"

static bool store_test_files(struct case_maker *maker, const struct case_plan *plan,
                             struct part_bytes parts[], struct error *error) {
    bool keeps_bytes = maker->problem->keeps_test_bytes;
    for (size_t i = 0; i < plan->part_count; i++) {
        const char *path = plan->parts[i].path;
        struct blob *usual = &parts[i].in[READING_USUAL], *saved = &parts[i].in[READING_SAVED];
        if (path && !test_file_store(path, &maker->store, keeps_bytes ? NULL : usual, saved, error))
            return false;
        if (keeps_bytes)
            *usual = *saved;
    }
    return true;
}

static double test_file_bytes(const struct problem *problem, const struct case_plan *plan) {
    (void)problem;
    double total = 0;
    struct stat status;
    for (size_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i].path && stat(plan->parts[i].path, &status) == 0)
            total += (double)status.st_size;
    return total;
}

static bool encode_text(const struct problem *problem, struct blob input, enum form form,
                        int64_t varied_constant, struct buffer *room, struct blob *encoded,
                        struct error *error) {
    (void)problem, (void)form, (void)varied_constant, (void)room, (void)error;
    *encoded = input;
    return true;
}

static bool decode_text_answer(const struct problem *problem, struct blob input, enum form form,
                               struct response *response) {
    (void)problem, (void)input, (void)form;
    response->answered = response->decoded.exists = true;
    response->answer = response->run.output;
    return true;
}

static bool print_text(const struct problem *problem, struct blob answer, struct buffer *room,
                       struct blob *text) {
    (void)problem, (void)room;
    *text = answer;
    return true;
}

static bool hand_out_files(const struct suite *suite, const char *folder, json_t *document,
                           struct error *error) {
    const struct problem *problem = suite->problem;
    put(document, "tests", json_string(HANDOUT_TESTS));
    for (size_t i = 0; i < problem->case_count; i++) {
        AUTO_FREE char *stem = xformat("%s/" HANDOUT_TESTS "/%s", folder, problem->cases[i].name);
        if (problem->groups[problem->cases[i].group].is_sample &&
            !write_case_as_saved(suite, i, stem, error))
            return false;
    }
    return true;
}

static void add_script_notes(const struct problem *problem, struct strings *notes) {
    for (const struct case_plan *plan = problem->cases; plan < problem->cases + problem->case_count;
         plan++)
        if (plan->script.names_answer)
            strings_take(notes, xformat("The script of case %s names another case's answer, and "
                                        "finds that file empty.",
                                        plan->name));
}

const struct problem_kind text_kind = {
    .add_notes = add_script_notes,
    .verifiable = VERIFY_SOLUTIONS,
    .sound_cases = "have their answers",
    .make_case = store_test_files,
    .case_bytes = test_file_bytes,
    .encode_input = encode_text,
    .decode_answer = decode_text_answer,
    .print_answer = print_text,
    .plan_scores = plan_flat_scores,
    .list_solutions = list_own_solutions,
    .hand_out = hand_out_files,
};

const struct problem_kind package_kind = {
    .has_own_format = true,
    .is_untrusted = true,
    .verifiable = VERIFY_PACKAGE,
    .sound_cases = "have their answers",
    .no_export = "is a package already",
    .no_handout = "is an ICPC package, which `judge handout` does not take; give students its "
                  "statement and data/sample",
    .make_case = store_test_files,
    .case_bytes = test_file_bytes,
    .encode_input = encode_text,
    .decode_answer = decode_text_answer,
    .print_answer = print_text,
    .plan_scores = plan_package_scores,
    .list_solutions = list_package_solutions,
    .release = package_free,
};

static bool store_values(struct case_maker *maker, const struct case_plan *plan,
                         struct part_bytes parts[], struct error *error) {
    const struct problem *problem = maker->problem;
    struct blob *input = parts[case_find_part(plan, CHANNEL_INPUT)].in;
    struct blob *answer = parts[case_find_part(plan, CHANNEL_OUTPUT)].in;
    AUTO_BUFFER struct buffer wire = {0};
    if (problem->recipes[plan->recipe].search)
        input[READING_USUAL] = maker->found[plan - problem->cases];
    else if (!declared_case_make(problem, plan, maker->seed, &maker->generator, &wire, error) ||
             !blob_store_add(&maker->store, blob_of_buffer(&wire), &input[READING_USUAL], error))
        return false;
    input[READING_SAVED] = input[READING_USUAL];
    // A handout has no reference, and its samples state their answers.
    return problem->reference ||
           blob_store_add(&maker->store, blob_of_buffer(&problem->recipes[plan->recipe].output),
                          &answer[READING_USUAL], error);
}

static bool encode_values(const struct problem *problem, struct blob input, enum form form,
                          int64_t varied_constant, struct buffer *room, struct blob *encoded,
                          struct error *error) {
    if (!declared_input_encode(problem, input, form, varied_constant, room, error))
        return false;
    *encoded = blob_of_buffer(room);
    return true;
}

static bool decode_value(const struct problem *problem, struct blob input, enum form form,
                         struct response *response) {
    if (!problem->returns_values && form != FORM_FUNCTION)
        return decode_text_answer(problem, input, form, response);
    const struct signature *signature = &problem->signature;
    struct answer *decoded = &response->decoded;
    struct blob records = response->run.answers, output = response->run.output;
    bool read = form == FORM_FUNCTION ? answer_from_record(signature, &records, decoded)
                                      : answer_from_output(signature, input, output, decoded);
    response->answered = decoded->exists;
    response->answer = problem->returns_values ? blob_of_buffer(&decoded->bytes) : output;
    // The record of a function that prints says only that it returned.
    if (!problem->returns_values && !decoded->exists)
        answer_free(decoded);
    return read;
}

static bool print_value(const struct problem *problem, struct blob answer, struct buffer *room,
                        struct blob *text) {
    bool printed = answer_print(&problem->signature, answer, room);
    *text = blob_of_buffer(room);
    return printed;
}

// The samples are in problem.json already.
static bool hand_out_values(const struct suite *suite, const char *folder, json_t *document,
                            struct error *error) {
    (void)suite, (void)folder, (void)error;
    put(document, "handout", json_true());
    return true;
}

const struct problem_kind declared_kind = {
    .draws_inputs = true,
    .verifiable = VERIFY_SOLUTIONS,
    .sound_cases = "are in bounds, and the samples agree with the reference",
    .prepare_cases = search_cases,
    .make_case = store_values,
    .case_bytes = declared_case_bytes,
    .check_reference = declared_sample_check,
    .encode_input = encode_values,
    .decode_answer = decode_value,
    .print_answer = print_value,
    .plan_scores = plan_flat_scores,
    .list_solutions = list_own_solutions,
    .hand_out = hand_out_values,
    .release = declared_free,
};

static bool store_test_name(struct case_maker *maker, const struct case_plan *plan,
                            struct part_bytes parts[], struct error *error) {
    struct blob *input = parts[case_find_part(plan, CHANNEL_INPUT)].in;
    AUTO_FREE char *line = xformat("%s\n", unit_case_name(plan));
    if (!blob_store_add(&maker->store, blob_of_string(line), &input[READING_USUAL], error))
        return false;
    input[READING_SAVED] = input[READING_USUAL];
    return true;
}

static void add_unit_notes(const struct problem *problem, struct strings *notes) {
    strings_add_all(notes, &problem->unit->notes);
}

const struct problem_kind unit_kind = {
    .ignores_output = true,
    .links_cases = true,
    .scores_cases = true,
    .verifiable = VERIFY_SOLUTIONS | VERIFY_UNIT_TESTS,
    .sound_cases = "are tests that its files define",
    .no_export = "has unit tests, which a package cannot hold",
    .make_case = store_test_name,
    .case_bytes = test_file_bytes,
    .encode_input = unit_encode_input,
    .decode_answer = unit_decode_answer,
    .check_run = unit_check_run,
    .add_notes = add_unit_notes,
    .print_answer = print_text,
    .plan_scores = plan_unit_scores,
    .list_solutions = list_own_solutions,
    .release = unit_free,
};
