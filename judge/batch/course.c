#include "batch/course.h"

#include "base/files.h"
#include "base/version.h"
#include "compile/kit.h"

static void digest_judging(struct digest *digest, const struct judging *judging) {
    const int64_t fields[] = {
        (int64_t)judging->seed,    judging->form, judging->time_limit_ms,
        judging->memory_limit_mib, judging->all,  judging->sanitize,
        judging->no_explain,       judging->exam,
    };
    digest_bytes(digest, fields, sizeof fields);
}

static bool find_rules(const struct problem *problem, const struct judging *judging,
                       struct key *rules, struct error *error) {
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
        AUTO_TEXT struct text bytes = {0};
        if (!read_file(paths.items[i], SOURCE_LIMIT, &bytes, error))
            return false;
        digest_bytes(&digest, bytes.data, bytes.length);
    }
    *rules = digest_end(&digest);
    return true;
}

bool course_load(struct course *course, char *const names[], size_t count, struct error *error) {
    if (count > MOST_PROBLEMS)
        return fail(error, ERROR_INPUT, "one run takes at most %d problems", MOST_PROBLEMS);
    course->problems = xcalloc(count, sizeof *course->problems);
    course->suites = xcalloc(count, sizeof *course->suites);
    course->tutors = xcalloc(count, sizeof *course->tutors);
    course->rules = xcalloc(count, sizeof *course->rules);
    course->count = count;
    for (size_t i = 0; i < count; i++) {
        struct problem *problem = &course->problems[i];
        course->tutors[i].suite = &course->suites[i];
        if (!problem_load(names[i], problem, error) ||
            !find_rules(problem, &course->judging, &course->rules[i], error))
            return false;
        for (size_t j = 0; j < i; j++)
            if (equal(course->problems[j].id, problem->id))
                return fail(error, ERROR_INPUT, "problem %s is given twice", problem->id);
    }
    return true;
}

bool course_open(struct course *course, struct error *error) {
    for (size_t i = 0; i < course->count; i++)
        if (!suite_open(&course->problems[i], course->judging.seed, course->judging.jobs,
                        &course->suites[i], error))
            return false;
    return true;
}

void course_free(struct course *course) {
    for (size_t i = 0; i < course->count; i++) {
        tutor_free(&course->tutors[i]);
        suite_close(&course->suites[i]);
        problem_free(&course->problems[i]);
    }
    free(course->problems);
    free(course->suites);
    free(course->tutors);
    free(course->rules);
}

json_t *course_to_json(const struct course *course) {
    json_t *list = json_array();
    for (size_t i = 0; i < course->count; i++) {
        const struct problem *problem = &course->problems[i];
        json_array_append_new(list, json_pack("{so so si}", "id", json_text(problem->id), "title",
                                              json_text(problem->title), "max_score",
                                              problem_max_score(problem)));
    }
    return list;
}

bool course_key(const struct course *course, size_t problem, const struct source *source,
                struct key *key, struct error *error) {
    const struct kit *kit = kit_get(source->language, false, error);
    if (!kit)
        return false;
    struct digest digest = digest_begin();
    digest_string(&digest, course->rules[problem].hex);
    digest_string(&digest, course->suites[problem].key.hex);
    digest_string(&digest, kit->identity.hex);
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
