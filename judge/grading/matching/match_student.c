#include "grading/matching/matching.h"

#include "base/files.h"
#include "lang/file_names.h"

// A file that the teacher chose, in adjustments.csv.
struct pick {
    const struct adjustment *adjustment;
    const struct handin *handin;
    const struct submitted_file *file;
};

struct matching {
    const struct class *class;
    const struct student *student;
    const struct sample_runner *runner;
    const struct adjustments *adjustments;
    struct pick *picks;
    size_t pick_count;
};

static struct candidate *candidate_of(struct inventory *inventory,
                                      const struct submitted_file *file) {
    for (size_t i = 0; i < inventory->count; i++)
        if (inventory->items[i].file == file)
            return &inventory->items[i];
    return NULL;
}

// Sets the candidates' `picked_for`, before the claims are found and again after: a pick that names
// no problem is for the one that the file claims.
static bool picks_apply(const struct matching *matching, struct inventory *inventory,
                        bool claims_known, struct error *error) {
    const struct adjustments *adjustments = matching->adjustments;
    for (const struct pick *pick = matching->picks; pick < matching->picks + matching->pick_count;
         pick++) {
        size_t problem = inventory->class->assignment->count == 1 ? 0 : pick->adjustment->problem;
        if (pick->handin != inventory->handin || claims_known != (problem == WHOLE_ASSIGNMENT))
            continue;
        struct candidate *candidate = candidate_of(inventory, pick->file);
        if (!candidate && !inventory->count && inventory->errors.count)
            return adjustment_fail(adjustments, pick->adjustment, error,
                                   "%s cannot be judged, since %s", pick->file->name,
                                   inventory->errors.items[0]);
        if (!candidate)
            return adjustment_fail(adjustments, pick->adjustment, error,
                                   "%s is not a source that can be judged", pick->file->name);
        if (problem == WHOLE_ASSIGNMENT && !candidate->claims)
            return adjustment_fail(adjustments, pick->adjustment, error,
                                   "say under \"problem\" which problem %s is for",
                                   pick->file->name);
        candidate->picked_for |=
            problem == WHOLE_ASSIGNMENT ? candidate->claims : PROBLEM_BIT(problem);
    }
    return true;
}

static bool is_for_another(const struct class *class, const struct handin *handin, size_t problem) {
    return handin->served_for && problem != WHOLE_ASSIGNMENT &&
           !equal(handin->served_for, class->assignment->parts[problem].problem.id);
}

// Whether the student sent such a file to a server for another problem too.
static bool has_namesake(const struct student *student, const struct pick *pick) {
    for (size_t i = 0; pick->handin->served_for && i < student->handin_count; i++) {
        const struct handin *other = &student->handins[i];
        if (!other->served_for || equal(other->served_for, pick->handin->served_for))
            continue;
        for (size_t j = 0; j < other->file_count; j++)
            if (name_match(other->files[j].name, pick->adjustment->file))
                return true;
    }
    return false;
}

// Finds the file that fits the typed name best, in the newest hand-in that has one.
static bool find_pick(const struct matching *matching, struct pick *pick, struct error *error) {
    const struct student *student = matching->student;
    const struct adjustments *adjustments = matching->adjustments;
    AUTO_STRINGS struct strings names = {0};
    enum name_match best = NAME_DIFFERS;
    bool is_tied = false;
    for (size_t i = student->handin_count; i-- > 0 && !best;) {
        pick->handin = &student->handins[i];
        if (is_for_another(matching->class, pick->handin, pick->adjustment->problem))
            continue;
        for (size_t j = 0; j < pick->handin->file_count; j++) {
            const struct submitted_file *file = &pick->handin->files[j];
            enum name_match match = name_match(file->name, pick->adjustment->file);
            strings_add(&names, file->name);
            is_tied = match > best ? false : is_tied || (match && match == best);
            if (match > best) {
                best = match;
                pick->file = file;
            }
        }
    }
    if (best && pick->adjustment->problem == WHOLE_ASSIGNMENT && has_namesake(student, pick))
        return adjustment_fail(adjustments, pick->adjustment, error,
                               "say under \"problem\" which problem %s is for", pick->file->name);
    AUTO_FREE char *list = names_list_some(&names);
    return (best && !is_tied) ||
           adjustment_fail(adjustments, pick->adjustment, error, "%s has %s %s, among: %s",
                           student->id, is_tied ? "more than one" : "no file",
                           pick->adjustment->file, *list ? list : "nothing");
}

static bool picks_find(struct matching *matching, struct error *error) {
    const struct adjustments *adjustments = matching->adjustments;
    const struct student *student = matching->student;
    for (size_t i = 0; i < adjustments->count; i++) {
        if (!adjustment_picks_for(&adjustments->items[i], student->id))
            continue;
        struct pick *pick = PUSH(matching->picks, matching->pick_count);
        pick->adjustment = &adjustments->items[i];
        if (!find_pick(matching, pick, error))
            return false;
    }
    return true;
}

// A hand-in that the first release stored is for one problem, whatever is in it.
static struct match match_old_handin(const struct class *class, const struct handin *handin,
                                     size_t problem) {
    if (!equal(handin->problem, class->assignment->parts[problem].problem.id))
        return (struct match){.status = ROW_MISSING,
                              .message = xstrdup("no file for this problem")};
    struct match match = {.status = ROW_GRADED,
                          .selection = {.handin = handin, .problem = problem}};
    if (handin->file_count)
        *PUSH(match.selection.files, match.selection.count) = handin->files;
    return match;
}

static bool try_rivals(const struct matching *matching, size_t problem, struct match *match,
                       struct error *error) {
    const struct strings *listed = &matching->class->assignment->parts[problem].files;
    if (match->status != ROW_GRADED ||
        listed_place(match->selection.files[0]->name, listed) != SIZE_MAX)
        return true;
    for (size_t i = 0; !match->has_passing_rival && i < match->choice_count; i++) {
        AUTO_SOURCE struct source source = {0};
        enum sample_result result;
        if (!submission_prepare(matching->class, &match->choices[i], &source, error) ||
            !matching->runner->run(matching->runner->context, problem, &source, &result, error))
            return false;
        match->has_passing_rival = result == PASSES_ALL;
    }
    return true;
}

// `picked` gets the problems for which the teacher chose a file of this hand-in.
static bool match_handin(const struct matching *matching, const struct handin *handin,
                         struct match *matches, problem_set *picked, struct error *error) {
    size_t problem_count = matching->class->assignment->count;
    for (size_t i = 0; handin->problem && i < problem_count; i++)
        matches[i] = match_old_handin(matching->class, handin, i);
    if (handin->problem)
        return true;
    AUTO_INVENTORY struct inventory inventory = {
        .class = matching->class, .student = matching->student, .handin = handin};
    AUTO_STRINGS struct strings picked_names = {0};
    for (size_t i = 0; i < matching->pick_count; i++)
        strings_add(&picked_names, matching->picks[i].file->name);
    if (!inventory_take(&inventory, &picked_names, error) ||
        !picks_apply(matching, &inventory, false, error))
        return false;
    if (!find_claims(&inventory, matching->runner, error) ||
        !picks_apply(matching, &inventory, true, error))
        return false;
    for (size_t i = 0; i < inventory.count; i++)
        *picked |= inventory.items[i].picked_for;
    match_inventory(&inventory, matches);
    for (size_t i = 0; i < problem_count; i++)
        if (!try_rivals(matching, i, &matches[i], error))
            return false;
    return true;
}

static void set_review(struct match *match, char *sentence) {
    free(match->review);
    match->review = sentence;
}

struct lone_runner {
    const struct sample_runner *runner;
    size_t problem;
};

static bool run_lone_problem(void *context, size_t only, const struct source *source,
                             enum sample_result *result, struct error *error) {
    (void)only;
    const struct lone_runner *lone = context;
    return lone->runner->run(lone->runner->context, lone->problem, source, result, error);
}

// The files are chosen as `judge run` chose them for the server: as if there were no other problem.
static bool match_served(const struct matching *matching, const struct handin *handin,
                         size_t problem, struct match *matches, problem_set *picked,
                         struct error *error) {
    const struct assignment *whole = matching->class->assignment;
    struct part part =
        part_alone(&whole->parts[problem].problem, &whole->parts[problem].files, handin);
    const struct assignment assignment = {.parts = &part, .count = 1, .judging = whole->judging};
    struct matching alone = *matching;
    alone.class = &(struct class){.assignment = &assignment};
    alone.runner = &(struct sample_runner){
        .run = run_lone_problem, .context = &(struct lone_runner){matching->runner, problem}};
    struct match *match = &matches[problem];
    problem_set picked_alone = 0;
    if (!match_handin(&alone, handin, match, &picked_alone, error))
        return false;
    *picked = picked_alone << problem;
    match->selection.problem = problem;
    for (size_t i = 0; i < match->choice_count; i++)
        match->choices[i].problem = problem;
    if (match->status == ROW_MISSING) {
        match_free(match);
        *match = (struct match){.status = ROW_UNREADABLE,
                                .message = xstrdup("the hand-in has no source for this problem")};
    }
    return true;
}

// The problem may only have got another id.
static void note_dropped_problems(const struct matching *matching, struct match *matches) {
    const struct assignment *assignment = matching->class->assignment;
    for (size_t index = 0; index < matching->student->handin_count; index++) {
        const char *id = matching->student->handins[index].served_for;
        for (size_t i = 0; id && !assignment_find(assignment, id) && i < assignment->count; i++)
            if (matches[i].status == ROW_MISSING)
                set_review(&matches[i], xformat("The student handed in work for problem %s, which "
                                                "the assignment no longer has.",
                                                id));
    }
}

// A corrected header that comes with no source is built with the sources that were there.
static bool take_headers(struct match *match, const struct handin *handin) {
    bool is_changed = false;
    for (const struct submitted_file *file = handin->files;
         file < handin->files + handin->file_count; file++) {
        AUTO_FREE char *name = name_without_counter(file->name);
        for (size_t i = 1; file->is_kept && is_header_name(name) && i < match->selection.count;
             i++) {
            const struct submitted_file **old = &match->selection.files[i];
            AUTO_FREE char *old_name = name_without_counter((*old)->name);
            bool is_namesake =
                handin->has_counters ? equal(name, old_name) : equal(file->name, (*old)->name);
            if (is_namesake && !blobs_equal(file->bytes, (*old)->bytes)) {
                *old = file;
                is_changed = true;
            }
        }
    }
    return is_changed;
}

// On Brightspace a student may send only the file that they changed.
static void doubt_partial(const struct match *older, struct match *newer) {
    if (!newer->handin->account || older->status != ROW_GRADED || newer->status != ROW_GRADED)
        return;
    for (size_t i = 0; i < older->selection.count; i++) {
        const char *name = path_name(older->selection.files[i]->name);
        bool came_again = false;
        for (size_t j = 0; j < newer->handin->file_count; j++)
            came_again |= name_match(newer->handin->files[j].name, name) != NAME_DIFFERS;
        if (came_again)
            continue;
        AUTO_FREE char *note = newer->message;
        newer->message = xformat("Only an earlier attempt has %s, which was left out.%s%s", name,
                                 note ? " " : "", note ? note : "");
        // A lone file has more likely been renamed.
        newer->doubt = older->selection.count > 1 ? DOUBT_HOLD : DOUBT_REVIEW;
        return;
    }
    // What the attempt before lacked, this one lacks too, unless it has more files.
    if (older->doubt == DOUBT_HOLD && newer->selection.count <= older->selection.count &&
        !newer->message) {
        newer->doubt = DOUBT_HOLD;
        newer->message = xstrdup(older->message);
    }
}

// A report may be worth marks, so the teacher is told if it alone came late.
static char *describe_documents(const struct assignment *assignment, const struct match *older,
                                const struct match *newer) {
    int before = lateness_under(assignment->late, older->handin->timing, assignment->due).days;
    int days = lateness_under(assignment->late, newer->handin->timing, assignment->due).days;
    if (days <= before)
        return xformat("What was added later has %s.", newer->message);
    AUTO_FREE char *late = describe_days(days);
    return xformat("What was added later has %s. It came %s, which counts only if you give that "
                   "under \"late\" in adjustments.csv.",
                   newer->message, late);
}

// Of what two hand-ins have for one problem, keeps in `older` the one that counts.
static void keep_one(const struct assignment *assignment, struct match *older,
                     struct match *newer) {
    bool has_older = older->status != ROW_MISSING && !newer->handin->served_for;
    if (has_older && older->handin->is_superseded && newer->status == ROW_MISSING) {
        // Only the latest attempt counts, but the teacher is offered the earlier file.
        set_review(
            newer,
            xstrdup("The latest attempt has no file for this problem, but an earlier one has."));
        if (older->status == ROW_GRADED) {
            *PUSH(newer->choices, newer->choice_count) = older->selection;
            older->selection = (struct selection){0};
        }
    } else if (!has_older && older->review && newer->status == ROW_MISSING) {
        match_free(newer);
        return;
    } else if (has_older && (newer->status == ROW_MISSING ||
                             (newer->has_only_documents && !older->handin->is_superseded))) {
        if (newer->has_only_documents && take_headers(older, newer->handin)) {
            older->handin = newer->handin;
            set_review(older,
                       xstrdup("A header came later, and is built with the earlier sources."));
        } else if (newer->has_only_documents) {
            set_review(older, describe_documents(assignment, older, newer));
        }
        match_free(newer);
        return;
    }
    doubt_partial(older, newer);
    match_free(older);
    *older = *newer;
}

static bool match_handins(const struct matching *matching, struct match *matches,
                          struct error *error) {
    const struct student *student = matching->student;
    size_t problem_count = matching->class->assignment->count;
    problem_set picked_before = 0;
    for (size_t i = 0; i < problem_count; i++)
        matches[i] =
            (struct match){.status = ROW_MISSING, .message = xstrdup("nothing was handed in")};
    for (size_t index = 0; index < student->handin_count; index++) {
        struct match newer[MAX_PROBLEMS] = {0};
        problem_set picked = 0;
        const struct handin *handin = &student->handins[index];
        const struct assignment *assignment = matching->class->assignment;
        const struct part *chosen =
            handin->served_for ? assignment_find(assignment, handin->served_for) : NULL;
        if (handin->served_for && !chosen)
            continue;
        if (!(chosen ? match_served(matching, handin, chosen - assignment->parts, newer, &picked,
                                    error)
                     : match_handin(matching, handin, newer, &picked, error))) {
            for (size_t i = 0; i < problem_count; i++)
                match_free(&newer[i]);
            return false;
        }
        for (size_t i = 0; i < problem_count; i++) {
            if (is_for_another(matching->class, handin, i))
                continue;
            newer[i].handin = handin;
            if (!(picked_before & ~picked & PROBLEM_BIT(i))) {
                keep_one(assignment, &matches[i], &newer[i]);
                continue;
            }
            if (newer[i].status != ROW_MISSING)
                set_review(&matches[i],
                           xstrdup("The file that you picked is judged, but the student has handed "
                                   "in later work for this problem."));
            match_free(&newer[i]);
        }
        picked_before |= picked;
    }
    note_dropped_problems(matching, matches);
    return true;
}

bool match_student(const struct class *class, const struct student *student,
                   const struct adjustments *adjustments, const struct sample_runner *runner,
                   struct match *matches, struct error *error) {
    struct matching matching = {
        .class = class, .student = student, .runner = runner, .adjustments = adjustments};
    bool matched = picks_find(&matching, error) && match_handins(&matching, matches, error);
    free(matching.picks);
    return matched;
}
