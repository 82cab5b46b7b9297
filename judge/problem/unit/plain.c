// With no framework, a failure shows only as an assert, an exit or the status of main. This follows
// a test's functions and macros, to learn whether its verdict arrives in one of those ways, and
// whether it does so with the other tests switched off.
#include "problem/unit/guard.h"

// The body of a function or a macro of the teacher's.
struct body {
    const char *name;
    const struct source *file;
    const struct file_outline *outline;
    size_t first, end;                        // indexes of tokens
    const struct outlined_function *function; // NULL for a macro
    bool is_case;
};

struct course {
    struct unit_tests *unit;
    struct file_outline *provided;
    struct body *bodies;
    size_t provided_count, body_count;
};

// A body, and then all that it names at any depth.
struct reach {
    const struct body **bodies;
    size_t count;
};

static void course_free(struct course *course) {
    for (size_t i = 0; i < course->provided_count; i++)
        file_outline_free(&course->provided[i]);
    free(course->provided);
    free(course->bodies);
}

static void reach_free(struct reach *reach) {
    free(reach->bodies);
}
#define AUTO_REACH AUTO(reach_free)

static void add_bodies(struct course *course, const struct source *file,
                       const struct file_outline *outline) {
    for (size_t i = 0; i < outline->function_count; i++) {
        const struct outlined_function *function = &outline->functions[i];
        struct body body = {function->name,     file,     outline, function->open_at + 1,
                            function->close_at, function, false};
        for (size_t j = 0; j < course->unit->test_count; j++)
            body.is_case |= course->unit->tests[j].function == function;
        *PUSH(course->bodies, course->body_count) = body;
    }
    for (size_t at = 0, end; at < outline->token_count; at = end) {
        const char *macro = outline->tokens[at].macro;
        for (end = at; end < outline->token_count && outline->tokens[end].macro == macro;)
            end++;
        if (macro)
            *PUSH(course->bodies, course->body_count) =
                (struct body){macro, file, outline, at, end, NULL, false};
    }
}

static struct token token_in(const struct body *body, size_t at) {
    return outline_token(body->outline, at >= body->first && at < body->end ? at : NOWHERE);
}

static bool token_matches(struct token token, const char *const patterns[]) {
    AUTO_FREE char *text = token_text(token);
    return matches_one_of(text, patterns);
}

// What the word at that place stands for; NULL if the teacher does not define it.
static const struct body *find_named(const struct course *course, const struct body *user,
                                     size_t at) {
    const struct token word = token_in(user, at);
    const struct body *found = NULL;
    for (size_t i = 0; word.kind == TOKEN_WORD && i < course->body_count; i++)
        if (token_is(word, course->bodies[i].name) &&
            (!found || course->bodies[i].file == user->file))
            found = &course->bodies[i];
    return found;
}

static const struct body *body_of(const struct course *course,
                                  const struct outlined_function *function) {
    for (size_t i = 0; function && i < course->body_count; i++)
        if (course->bodies[i].function == function)
            return &course->bodies[i];
    return NULL;
}

static bool reaches(const struct reach *reach, const struct body *body) {
    for (size_t i = 0; i < reach->count; i++)
        if (reach->bodies[i] == body)
            return true;
    return false;
}

static bool is_fixture(const char *name) {
    return matches_one_of(name, WORDS("*[sS]et[uU]p*", "*set_up*", "*[tT]ear[dD]own*",
                                      "*tear_down*", "*[cC]lean[uU]p*", "*[iI]nit", "init*"));
}

enum walk {
    THROUGH_ALL,
    AROUND_CASES,
    AROUND_CASES_AND_FIXTURES,
};

static struct reach reach_from(const struct course *course, const struct body *start,
                               enum walk walk) {
    struct reach reach = {0};
    if (start)
        *PUSH(reach.bodies, reach.count) = start;
    for (size_t i = 0; i < reach.count; i++)
        for (size_t at = reach.bodies[i]->first; at < reach.bodies[i]->end; at++) {
            const struct body *next = find_named(course, reach.bodies[i], at);
            if (next && !reaches(&reach, next) && !(walk >= AROUND_CASES && next->is_case) &&
                !(walk == AROUND_CASES_AND_FIXTURES && is_fixture(next->name)))
                *PUSH(reach.bodies, reach.count) = next;
        }
    return reach;
}

static bool is_stop(const struct course *course, const struct body *body, size_t at) {
    return token_is_one_of(token_in(body, at),
                           WORDS("assert", "abort", "exit", "_exit", "_Exit", "err", "errx",
                                 "raise", "__assert_fail", "__builtin_trap")) &&
           token_is(token_in(body, at + 1), "(") && !find_named(course, body, at) &&
           !(token_matches(token_in(body, at + 2), WORDS("0", "EXIT_SUCCESS")) &&
             token_is(token_in(body, at), "exit"));
}

// The first body that can stop the program as a failure; or NULL.
static const struct body *find_stop(const struct course *course, const struct reach *reach) {
    for (size_t i = 0; i < reach->count; i++)
        for (size_t at = reach->bodies[i]->first; at < reach->bodies[i]->end; at++)
            if (is_stop(course, reach->bodies[i], at))
                return reach->bodies[i];
    return NULL;
}

static bool is_failing_return(const struct body *body, size_t at) {
    if (!token_is(token_in(body, at), "return"))
        return false;
    while (token_matches(token_in(body, ++at), WORDS("(", ")", "0", "EXIT_SUCCESS")))
        continue;
    return !token_is(token_in(body, at), ";");
}

static bool can_return_failure(const struct course *course, const struct body *body) {
    for (size_t at = body->first; at < body->end; at++) {
        const struct body *named = find_named(course, body, at);
        for (size_t i = named ? named->first : 0; named && !named->function && i < named->end; i++)
            if (is_failing_return(named, i))
                return true;
        if (is_failing_return(body, at))
            return true;
    }
    return false;
}

// Whether anything from that place up to the closer, if there is one, can end in a failure.
static bool can_fail_from(const struct course *course, const struct body *body, size_t at,
                          const char *closer, bool by_returning) {
    for (; at < body->end && !(closer && token_is(token_in(body, at), closer)); at++) {
        AUTO_REACH struct reach reach =
            reach_from(course, find_named(course, body, at), AROUND_CASES);
        if (is_stop(course, body, at) || (by_returning && is_failing_return(body, at)) ||
            find_stop(course, &reach))
            return true;
    }
    return false;
}

static size_t statement_start(const struct body *body, size_t at) {
    while (at > body->first && !token_matches(token_in(body, at - 1), WORDS("[;{}]")))
        at--;
    return at;
}

static bool is_print(struct token token) {
    return token_matches(token, WORDS("*printf", "*puts", "putchar"));
}

static bool is_printed(const struct body *body, size_t at) {
    for (size_t i = statement_start(body, at); i < at; i++)
        if (is_print(token_in(body, i)))
            return true;
    return false;
}

// Whether a condition governs its statement, or a block around that.
static bool is_conditional(const struct body *body, size_t at) {
    bool is_in_head = true;
    for (int depth = 0; at-- > body->first;) {
        const struct token token = token_in(body, at);
        if (is_in_head && token_matches(token, WORDS("if", "else", "[?]", "||", "&&")))
            return true;
        depth += token_is(token, "}") - token_is(token, "{");
        is_in_head = depth < 0 || (is_in_head && !token_matches(token, WORDS("[;}]")));
        depth += depth < 0;
    }
    return false;
}

static bool counts_failures(const char *name) {
    return strcasestr(name, "fail") || strcasestr(name, "errors") || strcasestr(name, "wrong");
}

static bool is_changed(const struct body *body, size_t at) {
    return token_matches(token_in(body, at + 1), WORDS("++", "=", "[+|&]=")) ||
           token_is(token_in(body, at - 1), "++");
}

// As in `if (!ok) failures++`, `passed += ok` or `else all_right = 0`.
static bool may_be_verdict(const struct body *body, size_t at, const char *name) {
    const struct token next = token_in(body, at + 1);
    if (token_is(next, "=") &&
        !(token_matches(token_in(body, at + 2), WORDS("[01]", "true", "false")) &&
          is_conditional(body, at)))
        return false;
    return counts_failures(name) ||
           (!token_matches(token_in(body, at - 1), WORDS(".", "->", "[[*]")) &&
            (!token_matches(next, WORDS("++", "[;,)]")) || is_conditional(body, at)));
}

static bool is_read(const struct reach *reach, const char *name) {
    for (size_t i = 0; i < reach->count; i++)
        for (size_t at = reach->bodies[i]->first; at < reach->bodies[i]->end; at++)
            if (token_is(token_in(reach->bodies[i], at), name) && !is_changed(reach->bodies[i], at))
                return true;
    return false;
}

// Whether the variable is read on the way to a failure.
static bool is_heeded(const struct course *course, const struct reach *reach, const char *name) {
    bool by_returning = reach->count && can_return_failure(course, reach->bodies[0]);
    for (size_t i = 0; i < reach->count; i++) {
        const struct body *body = reach->bodies[i];
        for (size_t at = body->first; at < body->end; at++)
            if (token_is(token_in(body, at), name) && !is_changed(body, at) &&
                !is_printed(body, at) &&
                can_fail_from(course, body, statement_start(body, at), NULL, by_returning))
                return true;
    }
    return false;
}

struct ways {
    struct strings tallies; // the variables that it leaves a verdict in
    struct strings counts;  // the others that it changes and never reads
    bool prints, only_prints_failure;
};

static void ways_free(struct ways *ways) {
    strings_free(&ways->tallies);
    strings_free(&ways->counts);
}

static struct ways find_ways(const struct course *course, const struct reach *reach) {
    struct ways ways = {0};
    for (size_t i = 0; i < reach->count; i++) {
        const struct body *body = reach->bodies[i];
        for (size_t at = body->first; at < body->end; at++) {
            const struct token token = token_in(body, at);
            AUTO_FREE char *text = token_text(token);
            ways.prints |= is_print(token);
            ways.only_prints_failure |= token.kind == TOKEN_LITERAL && strcasestr(text, "fail") &&
                                        is_printed(body, at) && is_conditional(body, at) &&
                                        !can_fail_from(course, body, at, "}", true);
            if (token.kind != TOKEN_WORD || !is_changed(body, at) ||
                (!counts_failures(text) && is_read(reach, text)))
                continue;
            // A CHECK that stops at a failure counts only for the summary.
            bool stops =
                !body->is_case && !equal(body->name, "main") &&
                can_fail_from(course, body, counts_failures(text) ? at : body->first, NULL, false);
            struct strings *kind =
                !stops && may_be_verdict(body, at, text) ? &ways.tallies : &ways.counts;
            if (!strings_contain(kind, text))
                strings_add(kind, text);
        }
    }
    return ways;
}

static const struct body *main_of(const struct course *course, size_t source) {
    return body_of(course, outline_function(&course->unit->sources[source].outline, "main"));
}

// What it takes to judge a test faithfully.
struct needs {
    bool main;
    char *whole; // why it needs all the other tests too; or NULL
};

static void needs_free(struct needs *needs) {
    free(needs->whole);
}

// Fails if the test could go wrong unseen. `main` is NULL if none leads to it.
static bool check_test(const struct course *course, const struct body *test,
                       const struct body *main, struct needs *needs, struct error *error) {
    AUTO_REACH struct reach reach = reach_from(course, test, THROUGH_ALL);
    AUTO_REACH struct reach around = reach_from(course, main, AROUND_CASES);
    AUTO(ways_free) struct ways ways = find_ways(course, &reach);
    bool is_heard = false;
    for (const char *const *tally = strings_words(&ways.tallies); *tally; tally++) {
        bool by_main = is_heeded(course, &around, *tally);
        is_heard |= by_main || is_heeded(course, &reach, *tally);
        needs->main |= by_main;
    }
    // A count of passes comes out wrong when the other tests are switched off.
    strings_add_all(&ways.counts, &ways.tallies);
    for (const char *const *count = strings_words(&ways.counts); *count && !needs->whole; count++)
        if (!counts_failures(*count) && is_heeded(course, &around, *count))
            needs->whole = xformat("its result depends on %s, which the tests change", *count);
    bool can_fail =
        is_heard || find_stop(course, &reach) || (test == main && can_return_failure(course, main));
    if (ways.tallies.count && !is_heard)
        return fail(error, ERROR_INPUT,
                    "%s of %s leaves its verdict in `%s`, which the judge cannot see; use assert, "
                    "or have a main in unit.sources return a status other than 0 by it",
                    test->name, test->file->name, ways.tallies.items[0]);
    if (ways.only_prints_failure && !ways.tallies.count && test != main)
        return fail(error, ERROR_INPUT,
                    "%s of %s prints a failure and goes on, and what a test prints is not judged; "
                    "use assert, or call exit(1) there",
                    test->name, test->file->name);
    if (!can_fail && (ways.prints || !main || test == main))
        return fail(error, ERROR_INPUT,
                    "%s of %s reaches no assert, so no wrong answer could fail it; give it one, "
                    "since what a test prints is not judged",
                    test->name, test->file->name);
    if (!can_fail && !needs->whole)
        needs->whole =
            xformat("%s asserts nothing, and so may prepare for other tests", test->name);
    return true;
}

// What main checks outside the cases would be blamed on every one of them.
static char *find_other_checks(const struct course *course, const struct body *main) {
    AUTO_REACH struct reach reach = reach_from(course, main, AROUND_CASES_AND_FIXTURES);
    const struct body *checker = find_stop(course, &reach);
    // An exit may only hand on the count of failures.
    for (size_t i = 0; checker && i < reach.count; i++)
        for (size_t at = reach.bodies[i]->first; at < reach.bodies[i]->end; at++)
            if (token_is(token_in(reach.bodies[i], at), "assert") ||
                (i && is_stop(course, reach.bodies[i], at)))
                return xformat("%s checks something outside any `void test_*` function",
                               reach.bodies[i]->name);
    for (size_t i = 0; i < reach.count; i++)
        if (reach.bodies[i]->function && !reach.bodies[i]->function->returns_void &&
            matches_one_of(reach.bodies[i]->name, no_framework.test_names))
            return xformat("%s returns a value, and so cannot be switched off",
                           reach.bodies[i]->name);
    return NULL;
}

static bool is_plain(const struct unit_tests *unit, size_t source) {
    return unit->sources[source].framework == &no_framework;
}

// A file with no main is run by the first main that leads to its test.
static bool choose_runner(const struct course *course, struct unit_test *test,
                          struct error *error) {
    const struct unit_tests *unit = course->unit;
    test->runner = test->source;
    if (main_of(course, test->source))
        return true;
    for (const struct body *main = course->bodies; main < course->bodies + course->body_count;
         main++) {
        AUTO_REACH struct reach reach =
            reach_from(course, equal(main->name, "main") ? main : NULL, THROUGH_ALL);
        if (!reaches(&reach, body_of(course, test->function)))
            continue;
        for (test->runner = 0; test->runner < unit->source_count; test->runner++)
            if (main_of(course, test->runner) == main)
                return true;
        return fail(error, ERROR_INPUT,
                    "the main of %s runs %s; list that file here, and not under build.provided",
                    main->file->name, test->name);
    }
    test->runner = test->source;
    return true;
}

static void remove_test(struct unit_tests *unit, size_t index) {
    free(unit->tests[index].name);
    unit->test_count--;
    memmove(&unit->tests[index], &unit->tests[index + 1],
            (unit->test_count - index) * sizeof *unit->tests);
}

// A test_setup that checks nothing is left for main to call in every case.
static void remove_fixtures(struct course *course) {
    struct unit_tests *unit = course->unit;
    for (size_t i = unit->test_count; i-- > 0;) {
        const struct unit_test *test = &unit->tests[i];
        if (!is_plain(unit, test->source) || !is_fixture(test->name))
            continue;
        const struct body *body = body_of(course, test->function);
        AUTO_REACH struct reach reach = reach_from(course, body, THROUGH_ALL);
        AUTO(ways_free) struct ways ways = find_ways(course, &reach);
        if (!body || find_stop(course, &reach) || ways.tallies.count || ways.only_prints_failure)
            continue;
        course->bodies[body - course->bodies].is_case = false;
        strings_take(&unit->notes, xformat("%s of %s is not a case, since it asserts nothing.",
                                           test->name, body->file->name));
        remove_test(unit, i);
    }
}

// Its main becomes the one case, in the place of those of its tests that it leads to.
static void run_whole(const struct course *course, size_t runner, const struct body *main) {
    struct unit_tests *unit = course->unit;
    AUTO_REACH struct reach reach = reach_from(course, main, THROUGH_ALL);
    for (size_t i = unit->test_count; i-- > 0;) {
        const struct unit_test *test = &unit->tests[i];
        if (test->runner != runner)
            continue;
        const struct body *body = body_of(course, test->function);
        unit->sources[test->source].is_run_whole = true;
        if (body && !reaches(&reach, body) && outline_count(body->outline, body->name) == 1)
            strings_take(&unit->notes, xformat("%s of %s is not run, since main never calls it.",
                                               test->name, body->file->name));
        remove_test(unit, i);
    }
    size_t place = 0;
    while (place < unit->test_count && unit->tests[place].source < runner)
        place++;
    (void)PUSH(unit->tests, unit->test_count);
    memmove(&unit->tests[place + 1], &unit->tests[place],
            (unit->test_count - 1 - place) * sizeof *unit->tests);
    unit->tests[place] = (struct unit_test){
        .name = xstrdup("main"), .source = runner, .runner = runner, .function = main->function};
}

static bool settle_runner(const struct course *course, size_t runner, struct error *error) {
    struct unit_tests *unit = course->unit;
    const struct body *main = main_of(course, runner);
    AUTO_REACH struct reach reach = reach_from(course, main, THROUGH_ALL);
    AUTO(needs_free) struct needs needs = {0};
    bool has_tests = false;
    for (size_t i = 0; i < unit->test_count; i++) {
        const struct body *test = body_of(course, unit->tests[i].function);
        if (unit->tests[i].runner != runner || !test)
            continue;
        has_tests = true;
        // Nothing can go wrong in it. A handout has one, to check only that the code builds.
        if (test->first == test->end) {
            strings_take(&unit->notes,
                         xformat("%s of %s is empty, so any code that builds passes it.",
                                 test->name, test->file->name));
            continue;
        }
        needs.main = test->function->parameters != TAKES_NOTHING;
        if (!check_test(course, test, reaches(&reach, test) ? main : NULL, &needs, error))
            return false;
        unit->tests[i].needs_main = needs.main;
    }
    if (main && has_tests && !needs.whole)
        needs.whole = find_other_checks(course, main);
    if (!main || (has_tests && !needs.whole))
        return true;
    if (has_tests)
        strings_take(&unit->notes,
                     xformat("The main of %s is one case with all its tests, since %s.",
                             main->file->name, needs.whole));
    run_whole(course, runner, main);
    return check_test(course, main, main, &needs, error);
}

bool unit_settle_plain_tests(struct unit_tests *unit, const struct source *provided,
                             struct error *error) {
    AUTO(course_free) struct course course = {.unit = unit};
    for (size_t i = 0; i < unit->source_count; i++)
        if (is_plain(unit, i))
            add_bodies(&course, &unit->sources[i].file, &unit->sources[i].outline);
    if (!course.body_count)
        return true;
    for (size_t i = 0; i < provided->other_count; i++)
        *PUSH(course.provided, course.provided_count) = outline_of(&provided->others[i]);
    for (size_t i = 0; i < course.provided_count; i++)
        add_bodies(&course, &provided->others[i], &course.provided[i]);
    remove_fixtures(&course);
    for (size_t i = 0; i < unit->test_count; i++)
        if (is_plain(unit, unit->tests[i].source) &&
            !choose_runner(&course, &unit->tests[i], error))
            return false;
    for (size_t i = 0; i < unit->source_count; i++)
        if (is_plain(unit, i) && !settle_runner(&course, i, error))
            return false;
    return true;
}
