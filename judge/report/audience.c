// A student's report is built from nothing, by copying the keys that are listed here. So a new key
// is private until it is listed, and no text that may quote a hidden case is ever listed.
//
// The full report has a harmless twin, called "brief", beside each such text that a student needs:
// a case's message, a remark and a slow solution's hint. Each group says what it may "show".
#include "report/report.h"

#include "problem/groups.h"

static const char *const *const report_keys =
    WORDS("verdict", "message", "score", "max_score", "schema", "problem", "submission", "form",
          "language", "time_limit_ms", "held");
// What a row of a class adds for the student's page.
static const char *const *const row_keys =
    WORDS("student", "status", "late", "days_late", "days_assumed", "judged", "changes");
// The seed makes the hidden cases, and a program can spell one out in its time and memory.
static const char *const *const teachers_keys =
    WORDS("seed", "time_ms", "memory_kib", "sandbox", "source_sha256", "candidates");

// All of these are about one failing input, and are shown only with it.
static const char *const *const failure_keys =
    WORDS("input", "description", "input_types", "answer_type", "answer_note", "answers_described",
          "first_difference", "expected", "got", "input_text", "command", "command_before",
          "arguments", "environment", "files", "expected_text", "got_text", "difference",
          "not_found", "outcome", "whole_input", "dialogue", "debug_output", "path", "path_labels",
          "path_caption", "mistake", "hint", "findings", "fault", "timing");

struct report_reader {
    const json_t *full;
    enum audience audience;
    bool is_exam;
    const json_t *first_failure; // or NULL
};

static json_t *copy_keys(const json_t *from, const char *const keys[], json_t *to) {
    for (; *keys; keys++)
        put(to, *keys, json_deep_copy(json_object_get(from, *keys)));
    return to;
}

static json_t *copy_each(const json_t *list, const char *const keys[]) {
    json_t *copy = list ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        json_array_append_new(copy, copy_keys(json_array_get(list, i), keys, json_object()));
    return copy;
}

static enum show show_of(const struct report_reader *reading, const char *case_name) {
    const json_t *groups = json_object_get(reading->full, "groups");
    AUTO_FREE char *name = xstrndup(case_name, strcspn(case_name, "/"));
    for (size_t i = 0; !reading->is_exam && i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        if (!equal(member_string(group, "name"), name))
            continue;
        const char *show = member_string(group, "show");
        if (equal(show, show_name(SHOW_ALL)))
            return SHOW_ALL;
        return equal(show, show_name(SHOW_ONE)) ? SHOW_ONE : SHOW_VERDICTS;
    }
    return SHOW_VERDICTS;
}

// Under "one", the one input is the explanation's if it made another, or else the first failure's.
static bool is_shown(const struct report_reader *reading, const char *case_name) {
    enum show show = show_of(reading, case_name);
    if (show != SHOW_ONE || !equal(case_name, member_string(reading->first_failure, "name")))
        return show == SHOW_ALL;
    const json_t *explanation = json_object_get(reading->full, "explanation");
    return !shows_failing_input(explanation) ||
           (json_object_get(explanation, "input_text") && !json_object_get(explanation, "input"));
}

static const char *message_of(const struct report_reader *reading, const json_t *item) {
    if (is_shown(reading, member_string(item, "name")))
        return member_string(item, "message");
    return json_object_get(item, "brief") ? member_string(item, "brief")
                                          : verdict_title(verdict_in(item));
}

static json_t *cases_for(const struct report_reader *reading) {
    const json_t *cases = json_object_get(reading->full, "cases");
    json_t *list = copy_each(cases, WORDS("name", "title", "verdict"));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        json_t *copy = json_array_get(list, i);
        if (reading->audience == AUDIENCE_TEACHER || is_shown(reading, member_string(item, "name")))
            copy_keys(item, WORDS("time_ms", "memory_kib"), copy);
        if (verdict_is_rejection(verdict_in(item)))
            put(copy, "message", json_string(message_of(reading, item)));
    }
    return list;
}

// NULL if the report's own message may stand, as it may where no case failed.
static json_t *headline_for(const struct report_reader *reading) {
    // Such a row of a class has no verdict, and its message is about the student's own files.
    const json_t *judged = json_object_get(reading->full, "judged");
    if (is_one_of(member_string(judged ? judged : reading->full, "status"),
                  WORDS("missing", "ambiguous", "unreadable")))
        return NULL;
    // The cause of a failure may be what the reference or the checker said of a hidden case.
    if (verdict_in(reading->full) == VERDICT_JE && reading->audience == AUDIENCE_STUDENT)
        return json_string("your teacher's report has the cause");
    if (!reading->first_failure)
        return NULL;
    const char *held = member_string(reading->full, "held");
    AUTO_FREE char *label = case_label(reading->first_failure);
    return json_sprintf("%s: %s%s%s", label, message_of(reading, reading->first_failure),
                        *held ? ". " : "", held);
}

// How many threads wait, and on how many lines, could spell out a case.
static json_t *sites_without_case(const json_t *sites) {
    const size_t most = 4;
    json_t *list = copy_each(sites, WORDS("what", "file", "line", "source"));
    while (json_array_size(list) > most)
        json_array_remove(list, most);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *what = member_string(json_array_get(sites, i), "what");
        size_t digits = strspn(what, DIGIT_SET);
        if (digits)
            put(json_array_get(list, i), "what", json_sprintf("several%s", what + digits));
    }
    return list;
}

static json_t *fault_without_case(const json_t *fault) {
    if (!fault)
        return NULL;
    const char *kind = member_string(fault, json_object_get(fault, "brief") ? "brief" : "kind");
    json_t *copy = json_pack("{ss ss}", "kind", kind, "detail",
                             "the details are withheld, since they may quote a hidden case");
    // A line that the file does not have is a number of the program's choice.
    if (json_object_get(fault, "source"))
        copy_keys(fault, WORDS("file", "line", "source"), copy);
    put(copy, "sites", sites_without_case(json_object_get(fault, "sites")));
    return copy_keys(fault, WORDS("is_incidental"), copy);
}

static json_t *explanation_for(const struct report_reader *reading) {
    const json_t *full = json_object_get(reading->full, "explanation");
    if (!full || reading->is_exam)
        return NULL;
    if (show_of(reading, member_string(reading->first_failure, "name")) != SHOW_VERDICTS)
        return copy_keys(full, failure_keys, json_object());
    // This says where the student's code is wrong, and nothing of the case, not even its size.
    json_auto_t *copy = copy_keys(full, WORDS("mistake", "findings"), json_object());
    put(copy, "hint",
        json_incref(json_object_get(full, json_object_get(full, "mistake") ? "hint" : "brief")));
    put(copy, "fault", fault_without_case(json_object_get(full, "fault")));
    const json_t *timing = json_object_get(full, "timing");
    if (timing)
        put(copy, "timing", copy_keys(timing, WORDS("growth"), json_pack("{s[]}", "measured")));
    return json_object_size(copy) ? json_incref(copy) : NULL;
}

// A run can spell its input in the numbers of the lines at which it breaks a rule.
static json_t *deductions_for(const struct report_reader *reading) {
    const json_t *deductions = json_object_get(reading->full, "deductions");
    json_t *list = copy_each(deductions, WORDS("rule", "points", "diff"));
    for (size_t i = 0; i < json_array_size(deductions); i++) {
        const json_t *deduction = json_array_get(deductions, i);
        bool is_from_run =
            is_one_of(member_string(deduction, "rule"),
                      WORDS("no-leaks", "no-memory-errors", "no-unset-reads", "no-races"));
        bool is_hidden =
            is_from_run && show_of(reading, member_string(deduction, "case")) == SHOW_VERDICTS;
        put(json_array_get(list, i), "message",
            json_string(is_hidden ? "it is broken on a case that is not shown"
                                  : member_string(deduction, "message")));
    }
    return list;
}

static void add_remarks(const struct report_reader *reading, json_t *report) {
    const json_t *remarks = json_object_get(reading->full, "remarks");
    for (size_t i = 0; !reading->is_exam && i < json_array_size(remarks); i++) {
        const json_t *remark = json_array_get(remarks, i);
        bool is_whole = reading->audience == AUDIENCE_TEACHER ||
                        json_is_true(json_object_get(remark, "is_shown"));
        json_array_append(json_object_get(report, "notes"),
                          json_object_get(remark, is_whole ? "text" : "brief"));
    }
}

static json_t *review_in_brief(const json_t *full) {
    json_t *review = json_deep_copy(json_object_get(full, "review"));
    const json_t *remarks = json_object_get(full, "remarks");
    for (size_t i = 0; i < json_array_size(review); i++)
        for (size_t j = 0; j < json_array_size(remarks); j++)
            if (json_equal(json_array_get(review, i),
                           json_object_get(json_array_get(remarks, j), "text")))
                json_array_set(review, i, json_object_get(json_array_get(remarks, j), "brief"));
    return review;
}

static json_t *compile_for(const struct report_reader *reading, const json_t *compile) {
    if (reading->audience == AUDIENCE_TEACHER)
        return copy_keys(compile, WORDS("log"), json_object());
    AUTO_FREE char *log = without_flag_advice(member_string(compile, "log"));
    return json_pack("{so}", "log", string_to_json(log));
}

static json_t *build_allowed(const struct report_reader *reading) {
    const json_t *full = reading->full, *compile = json_object_get(full, "compile");
    json_t *report = copy_keys(full, report_keys, copy_keys(full, row_keys, json_object()));
    put(report, "message", headline_for(reading));
    if (reading->audience == AUDIENCE_TEACHER)
        put(copy_keys(full, teachers_keys, report), "review", review_in_brief(full));
    else if (!report_has_grade(full))
        put(report, "score", json_null());
    put(report, "compile", compile ? compile_for(reading, compile) : NULL);
    copy_keys(full, WORDS("notes"), report);
    put(report, "deductions", deductions_for(reading));
    put(report, "groups",
        copy_each(json_object_get(full, "groups"),
                  WORDS("name", "verdict", "score", "max_score", "scoring")));
    put(report, "cases", cases_for(reading));
    if (is_shown(reading, member_string(full, "debug_case")))
        copy_keys(full, WORDS("debug_output"), report);
    put(report, "explanation", explanation_for(reading));
    return report;
}

static void delete_from_each(const json_t *list, const char *key) {
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_del(json_array_get(list, i), key);
}

static json_t *without_bookkeeping(const json_t *full) {
    json_t *report = json_deep_copy(full);
    for (const char *const *key = WORDS("behaviour", "debug_case", "is_tie", "remarks", "rivals");
         *key; key++)
        json_object_del(report, *key);
    json_t *explanation = json_object_get(report, "explanation");
    json_object_del(explanation, "brief");
    json_object_del(json_object_get(explanation, "fault"), "brief");
    delete_from_each(json_object_get(report, "cases"), "brief");
    delete_from_each(json_object_get(report, "groups"), "show");
    return report;
}

json_t *report_for(const json_t *report, enum audience audience, bool is_exam) {
    const struct report_reader reading = {
        .full = report,
        .audience = audience,
        .is_exam = is_exam,
        .first_failure =
            json_array_get(json_object_get(report, "cases"), first_failed_case(report))};
    json_t *copy = audience == AUDIENCE_TEACHER && !is_exam ? without_bookkeeping(report)
                                                            : build_allowed(&reading);
    add_remarks(&reading, copy);
    return copy;
}
