#include "author/verify/verify.h"

#include "problem/icpc/icpc.h"

// Scores are reported with two decimals.
#define SCORE_SLACK 0.005

// The format knows only AC, WA, TLE and RTE.
static const char *format_verdict(enum verdict verdict) {
    if (verdict == VERDICT_MLE || verdict == VERDICT_SV)
        return verdict_id(VERDICT_RTE);
    return verdict_id(verdict == VERDICT_OLE ? VERDICT_WA : verdict);
}

static char *describe_case(const struct result *result, size_t index) {
    const struct case_result *run = &result->cases[index];
    return xformat("%s on %s%s%s%s%s", verdict_id(run->verdict),
                   result->suite->problem->cases[index].name, run->reason ? ": " : "",
                   run->reason ? run->reason : "", run->judge_message ? "; the checker says: " : "",
                   run->judge_message ? run->judge_message : "");
}

static char *check_cases(const struct result *result, const json_t *rule) {
    const struct problem *problem = result->suite->problem;
    AUTO_STRINGS struct strings permitted = jury_rule_words(rule, "permitted");
    AUTO_STRINGS struct strings required = jury_rule_words(rule, "required");
    const char *message = member_string(rule, "message");
    bool has_required = !required.count, has_message = !*message;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_result *run = &result->cases[i];
        if (run->verdict == VERDICT_SKIPPED ||
            !jury_rule_covers(rule, problem->cases[i].node->path))
            continue;
        if (permitted.count && !strings_contain(&permitted, format_verdict(run->verdict))) {
            AUTO_FREE char *allowed = join(strings_words(&permitted), " or ");
            AUTO_FREE char *got = describe_case(result, i);
            return xformat("may get only %s, but gets %s", allowed, got);
        }
        has_required |= strings_contain(&required, format_verdict(run->verdict));
        has_message |= run->judge_message && strstr(run->judge_message, message);
    }
    AUTO_FREE char *wanted = join(strings_words(&required), " or ");
    if (!has_required)
        return xformat("gets %s, and never %s%s%s", verdict_id(result->verdict), wanted,
                       *member_string(rule, "cases") ? " on " : "", member_string(rule, "cases"));
    return has_message ? NULL : xformat("never makes the checker say \"%s\"", message);
}

static char *compare_score(const struct strings *bounds, double score, const char *where) {
    double low, high;
    if (!parse_real(bounds->items[0], &low) || !parse_real(bounds->items[bounds->count - 1], &high))
        return xstrdup("has a score in submissions.yaml that is not a number");
    if (score >= low - SCORE_SLACK && score <= high + SCORE_SLACK)
        return NULL;
    AUTO_FREE char *wanted = join(strings_words(bounds), " to ");
    return xformat("scores %g %s, not %s", score_round(score), where, wanted);
}

static char *check_score(const struct result *result, const json_t *rule) {
    const struct problem *problem = result->suite->problem;
    AUTO_STRINGS struct strings bounds = jury_rule_words(rule, "score");
    if (!bounds.count)
        return NULL;
    if (jury_rule_covers(rule, "secret"))
        return compare_score(&bounds, result->score, "in all");
    char *fault = NULL;
    for (size_t i = 0; i < problem->group_count && !fault; i++) {
        AUTO_FREE char *path = xformat("secret/%s", problem->groups[i].name);
        AUTO_FREE char *where = xformat("on %s", path);
        if (!problem->groups[i].is_sample && jury_rule_covers(rule, path))
            fault = compare_score(&bounds, result_group_score(result, i), where);
    }
    return fault;
}

// Where a validator gives the scores, a right answer need not be the best one.
static char *check_total(const struct known_solution *submission, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    const struct package *package = problem->package;
    double max_score = problem_max_score(problem);
    bool is_partial = starts_with(submission->name, "partially_accepted/");
    if (is_partial && package->has_legacy_grading && result->verdict != VERDICT_AC)
        return xformat("gets %s, not AC: %s", verdict_id(result->verdict), result->message);
    if (is_partial && max_score > 0 && result->score >= max_score)
        return xstrdup("gets full marks");
    if (is_right_solution(submission) && !package->has_validator && result->score < max_score)
        return xformat("scores only %g of %g", result->score, max_score);
    return NULL;
}

static char *check_jury_rules(const struct known_solution *submission,
                              const struct result *result) {
    char *fault = NULL;
    for (size_t i = 0; i < json_array_size(submission->rules) && !fault; i++) {
        const json_t *rule = json_array_get(submission->rules, i);
        fault = check_cases(result, rule);
        if (!fault)
            fault = check_score(result, rule);
    }
    return fault ? fault : check_total(submission, result);
}

// Legacy packages were only ever checked up to the first failure, and by the verdict of the whole.
static bool has_folders_verdict(const struct known_solution *submission,
                                const struct result *result) {
    AUTO_STRINGS struct strings required =
        jury_rule_words(json_array_get(submission->rules, 0), "required");
    return result->verdict != VERDICT_AC &&
           strings_contain(&required, format_verdict(result->verdict));
}

static bool skipped_any(const struct result *result) {
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        if (result->cases[i].verdict == VERDICT_SKIPPED)
            return true;
    return false;
}

bool judge_against_rules(const struct suite *suite, const struct known_solution *submission,
                         const struct judge_options *judging, struct result *result, char **fault,
                         struct error *error) {
    bool stops_early =
        suite->problem->package->has_legacy_grading && json_array_size(submission->rules) == 1;
    struct judge_options options = *judging;
    options.all |= !stops_early;
    // Deriving the time limit has built these already.
    options.caches_build = bounds_time_limit(submission, NULL);
    if (!evaluate(suite, &submission->source, &options, result, error))
        return false;
    if (result->verdict == VERDICT_CE) {
        *fault = xformat("does not compile: %s", result->message);
        return true;
    }
    if (stops_early && has_folders_verdict(submission, result))
        return true;
    *fault = check_jury_rules(submission, result);
    // What is required may still come on a later case.
    if (!*fault || !skipped_any(result) || is_right_solution(submission))
        return true;
    free(*fault);
    *fault = NULL;
    result_free(result);
    options.all = true;
    return judge_against_rules(suite, submission, &options, result, fault, error);
}
