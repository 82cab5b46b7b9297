#include "check.h"
#include "evaluate/evaluate.h"
#include "problem/icpc/icpc.h"
#include "problem/known_solutions.h"

static bool yaml_is_a_map_or_an_error(struct random *random) {
    static const char *const pieces[] = {
        "a: ", "\n",  "  ",   "- ",   "[", "]",  "{",  "}",     ", ",
        "&x ", "*x ", "<<: ", "1e-6", "'", "# ", "? ", "---\n", "~"};
    AUTO_BUFFER struct buffer text = jumble(random, pieces, COUNT(pieces));
    struct error error = {0};
    json_auto_t *json = yaml_parse(text.data, text.length, &error);
    REQUIRE(json ? json_is_object(json) : error.kind == ERROR_INPUT && *error.message);
    return true;
}

static bool globs_match_whole_names(struct random *random) {
    (void)random;
    REQUIRE(glob_matches("accepted", "accepted/a.py"));
    REQUIRE(glob_matches("*/{a,b}.{py,cpp}", "accepted/b.cpp"));
    REQUIRE(glob_matches("secret/*-easy", "secret/1-easy/3"));
    REQUIRE(!glob_matches("accept", "accepted/a.py"));
    REQUIRE(!glob_matches("*.py", "accepted/a.py"));
    return true;
}

enum {
    MAX_SUBTASKS = 5,
    MAX_SUBTASK_CASES = 4,
};

static struct data_node *add_node(struct data_node *parent, struct group_rules rules) {
    struct data_node *node = xcalloc(1, sizeof *node);
    *node = (struct data_node){.path = xstrdup(""), .group = NO_GROUP, .rules = rules};
    if (parent)
        *PUSH(parent->children, parent->child_count) = node;
    return node;
}

static bool subtasks_earn_all_or_nothing(struct random *random) {
    struct problem problem = {.scores =
                                  add_node(NULL, (struct group_rules){.accepts_if_any = true}),
                              .group_count = 1 + random_below(random, MAX_SUBTASKS)};
    struct grade cases[MAX_SUBTASKS * MAX_SUBTASK_CASES];
    double wanted[MAX_SUBTASKS], got[MAX_SUBTASKS], total = 0;
    for (size_t i = 0; i < problem.group_count; i++) {
        struct data_node *subtask =
            add_node(problem.scores, (struct group_rules){.aggregation = AGGREGATE_MIN,
                                                          .stops_at_rejection = true});
        subtask->group = i;
        double points = wanted[i] = (double)(1 + random_below(random, 50));
        for (int64_t left = 1 + random_below(random, MAX_SUBTASK_CASES); left; left--) {
            bool passes = random_below(random, 4);
            add_node(subtask, (struct group_rules){0})->case_index = problem.case_count;
            cases[problem.case_count++] =
                (struct grade){.verdict = passes ? VERDICT_AC : VERDICT_TLE, .score = points};
            wanted[i] *= passes;
        }
        total += wanted[i];
    }
    AUTO_STRINGS struct strings notes = {0};
    const struct grade grade = grade_cases(&problem, cases, got, &notes);
    data_node_free(problem.scores);
    REQUIRE(grade.score == total);
    REQUIRE(grade.verdict == (total > 0 ? VERDICT_AC : VERDICT_TLE));
    for (size_t i = 0; i < problem.group_count; i++)
        REQUIRE(got[i] == wanted[i]);
    return true;
}

static bool flat_groups_earn_their_share(struct random *random) {
    struct group groups[MAX_SUBTASKS];
    struct problem problem = {.groups = groups,
                              .group_count = 1 + random_below(random, MAX_SUBTASKS)};
    struct grade cases[MAX_SUBTASKS * MAX_SUBTASK_CASES];
    double wanted[MAX_SUBTASKS] = {0}, got[MAX_SUBTASKS] = {0};
    enum verdict first = VERDICT_AC;
    for (size_t i = 0; i < problem.group_count; i++) {
        size_t count = 1 + random_below(random, MAX_SUBTASK_CASES), passed = 0;
        groups[i] = (struct group){.points = 12,
                                   .first_case = problem.case_count,
                                   .case_count = count,
                                   .scoring = random_below(random, 2) ? SCORING_ALL : SCORING_EACH};
        for (size_t j = 0; j < count; j++) {
            enum verdict verdict =
                random_below(random, 3) ? VERDICT_AC : VERDICT_WA + random_below(random, 3);
            cases[problem.case_count++] = (struct grade){.verdict = verdict, .score = 1};
            passed += verdict == VERDICT_AC;
            first = first == VERDICT_AC ? verdict : first;
        }
        bool earns = passed == count || groups[i].scoring == SCORING_EACH;
        wanted[i] = earns ? 12.0 * (double)passed / (double)count : 0;
    }
    plan_flat_scores(&problem);
    const struct grade grade = grade_cases(&problem, cases, got, NULL);
    data_node_free(problem.scores);
    REQUIRE(grade.verdict == first);
    for (size_t i = 0; i < problem.group_count; i++)
        REQUIRE(got[i] == wanted[i]);
    return true;
}

int main(void) {
    const struct property properties[] = {
        {"any text is a YAML map or a clear error", yaml_is_a_map_or_an_error, 5000},
        {"a glob matches whole names, and all within a folder", globs_match_whole_names, 1},
        {"a subtask earns all its points or none", subtasks_earn_all_or_nothing, 2000},
        {"flat groups earn their share, under the first rejection", flat_groups_earn_their_share,
         2000},
    };
    return check_all(properties, COUNT(properties));
}
