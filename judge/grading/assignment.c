#include "grading/assignment.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/version.h"
#include "lang/native/toolchain.h"
#include "problem/load.h"

static void digest_judging(struct digest *digest, const struct judge_options *judging) {
    const int64_t fields[] = {
        (int64_t)judging->seed,    judging->form, judging->time_limit_ms,
        judging->memory_limit_mib, judging->all,  judging->sanitize,
        judging->no_explain,       judging->exam,
    };
    digest_bytes(digest, fields, sizeof fields);
    digest_string(digest, encoding_chosen() ? encoding_chosen() : "");
}

static bool find_rules(const struct problem *problem, const struct judge_options *judging,
                       struct hash *rules, struct error *error) {
    AUTO_STRINGS struct strings paths = {0};
    const char *const programs[] = {problem->reference, problem->generator, problem->path_hook};
    for (size_t i = 0; i < COUNT(programs); i++)
        if (programs[i])
            strings_add(&paths, programs[i]);
    list_known_wrong(problem, &paths);
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, problem->id);
    digest_string(&digest, problem->key.hex);
    digest_judging(&digest, judging);
    for (size_t i = 0; i < paths.count; i++) {
        AUTO_BUFFER struct buffer bytes = {0};
        if (!read_file(paths.items[i], SOURCE_LIMIT, &bytes, error))
            return false;
        digest_bytes(&digest, bytes.data, bytes.length);
    }
    *rules = digest_end(&digest);
    return true;
}

bool assignment_load(struct assignment *assignment, char *const names[], size_t count,
                     struct error *error) {
    if (count > MAX_PROBLEMS)
        return fail(error, ERROR_INPUT, "one run takes at most %d problems", MAX_PROBLEMS);
    assignment->problems = xcalloc(count, sizeof *assignment->problems);
    assignment->suites = xcalloc(count, sizeof *assignment->suites);
    assignment->explain_contexts = xcalloc(count, sizeof *assignment->explain_contexts);
    assignment->rules = xcalloc(count, sizeof *assignment->rules);
    assignment->count = count;
    for (size_t i = 0; i < count; i++) {
        struct problem *problem = &assignment->problems[i];
        assignment->explain_contexts[i].suite = &assignment->suites[i];
        if (!problem_load(names[i], problem, error) ||
            !find_rules(problem, &assignment->judging, &assignment->rules[i], error))
            return false;
        for (size_t j = 0; j < i; j++)
            if (equal(assignment->problems[j].id, problem->id))
                return fail(error, ERROR_INPUT, "problem %s is given twice", problem->id);
    }
    return true;
}

bool assignment_open(struct assignment *assignment, struct error *error) {
    for (size_t i = 0; i < assignment->count; i++)
        if (!suite_open(&assignment->problems[i], assignment->judging.seed,
                        assignment->judging.jobs, &assignment->suites[i], error))
            return false;
    return true;
}

void assignment_free(struct assignment *assignment) {
    for (size_t i = 0; i < assignment->count; i++) {
        explain_context_free(&assignment->explain_contexts[i]);
        suite_close(&assignment->suites[i]);
        problem_free(&assignment->problems[i]);
    }
    free(assignment->problems);
    free(assignment->suites);
    free(assignment->explain_contexts);
    free(assignment->rules);
}

json_t *assignment_to_json(const struct assignment *assignment) {
    json_t *list = json_array();
    for (size_t i = 0; i < assignment->count; i++) {
        const struct problem *problem = &assignment->problems[i];
        json_array_append_new(list, json_pack("{so so so}", "id", string_to_json(problem->id),
                                              "title", string_to_json(problem->title), "max_score",
                                              score_to_json(problem_max_score(problem))));
    }
    return list;
}

bool assignment_key(const struct assignment *assignment, size_t problem,
                    const struct source *source, struct hash *key, struct error *error) {
    const struct toolchain *toolchain = toolchain_get(source->language, false, error);
    if (!toolchain)
        return false;
    struct digest digest = digest_begin();
    digest_string(&digest, assignment->rules[problem].hex);
    digest_string(&digest, assignment->suites[problem].key.hex);
    digest_string(&digest, toolchain->identity.hex);
    digest_integer(&digest, sandbox_landlock_abi() > 0);
    digest_string(&digest, source->name);
    digest_bytes(&digest, source->text.data, source->text.length);
    digest_integer(&digest, (int64_t)source->notes.count);
    for (size_t i = 0; i < source->notes.count; i++)
        digest_string(&digest, source->notes.items[i]);
    for (size_t i = 0; i < source->header_count; i++) {
        digest_string(&digest, source->headers[i].name);
        digest_bytes(&digest, source->headers[i].text.data, source->headers[i].text.length);
    }
    *key = digest_end(&digest);
    return true;
}
