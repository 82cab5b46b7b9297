#include "grading/matching/match.h"

#include "lang/file_names.h"

// How well a file fits a problem, from worst to best.
enum fit {
    FIT_NONE,
    FIT_UNCLAIMED_PART, // nothing says which problem it is for, and it is no whole answer
    FIT_UNCLAIMED,
    FIT_CLAIMED_PART,
    FIT_CLAIMED,
    FIT_DEFINES_TOO, // it is the answer to another problem, and defines this function as well
    FIT_DEFINES,
    FIT_LISTED,
    FIT_PICKED,
};

// The teacher's choice of a file.
struct pick {
    const struct adjustment *adjustment;
    const struct handin *handin;
    const struct submitted_file *file;
};

struct picks {
    struct pick *items;
    size_t count;
};

static void picks_free(struct picks *picks) {
    free(picks->items);
}

void match_free(struct match *match) {
    selection_free(&match->selection);
    for (size_t i = 0; i < match->choice_count; i++)
        selection_free(&match->choices[i]);
    free(match->choices);
    free(match->message);
    *match = (struct match){0};
}

static struct match without_files(enum row_status status, const char *lead,
                                  const struct strings *names) {
    AUTO_FREE char *list = names ? names_list_some(names) : xstrdup("");
    return (struct match){.status = status, .message = xformat("%s%s", lead, list)};
}

static enum fit fit_of(const struct inventory *inventory, const struct candidate *candidate,
                       size_t problem) {
    const struct assignment *assignment = inventory->class->assignment;
    problem_set bit = PROBLEM_BIT(problem);
    if (candidate->picked_for & bit)
        return FIT_PICKED;
    if (!(candidate->taken_by & bit) || candidate->is_spare)
        return FIT_NONE;
    if (candidate->listed_for & bit)
        return FIT_LISTED;
    if (candidate->defines & bit) {
        bool is_for_another =
            !(candidate->named_for & bit) && (candidate->named_for & candidate->defines);
        return is_for_another ? FIT_DEFINES_TOO : FIT_DEFINES;
    }
    bool is_whole = candidate->has_main != assignment->parts[problem].has_driver;
    if (candidate->claims & bit)
        return is_whole ? FIT_CLAIMED : FIT_CLAIMED_PART;
    bool serves_another = candidate->is_test || (candidate->is_helper && !is_whole);
    if (candidate->claims || (assignment->count > 1 && serves_another))
        return FIT_NONE;
    return is_whole ? FIT_UNCLAIMED : FIT_UNCLAIMED_PART;
}

static struct match match_nothing(const struct inventory *inventory, size_t problem) {
    problem_set bit = PROBLEM_BIT(problem);
    if ((inventory->blocked & bit) || inventory->lost_unnamed ||
        (inventory->lost_other && !inventory->count))
        return without_files(ROW_UNREADABLE, "", &inventory->errors);
    if ((inventory->count || inventory->blocked) && !(inventory->mistaken & bit))
        return without_files(ROW_MISSING, "no file for this problem", NULL);
    if (!inventory->others.count)
        return without_files(ROW_MISSING, "nothing was handed in", NULL);
    const struct part *part = &inventory->class->assignment->parts[problem];
    bool is_usual = problem_takes(&part->problem, &languages[LANGUAGE_C]) &&
                    problem_takes(&part->problem, &languages[LANGUAGE_CPP]) && !part->has_driver;
    return without_files(ROW_UNREADABLE,
                         is_usual ? "no C or C++ source, only "
                                  : "no source that the problem takes, only ",
                         &inventory->others);
}

// The files that fit one problem best.
struct contest {
    enum fit best;
    struct candidate *principal;
    struct candidate *rivals[MAX_SOURCES]; // the principal is among them
    size_t rival_count;
    struct strings set_aside; // those that fit too, but are named as a test or an old copy
};

static void contest_free(struct contest *contest) {
    strings_free(&contest->set_aside);
}

// Of several files that belong together, the one that the program starts in.
static int weight_of(const struct candidate *candidate, const struct part *part, size_t problem) {
    bool defines = candidate->defines & PROBLEM_BIT(problem),
         is_whole = candidate->has_main != part->has_driver;
    bool is_named = candidate->named_for & PROBLEM_BIT(problem);
    return 8 * defines + 4 * is_whole + 2 * !name_is_set_aside(candidate->file->name) + is_named;
}

static void hold_contest(struct inventory *inventory, size_t problem, struct contest *contest) {
    const struct part *part = &inventory->class->assignment->parts[problem];
    enum fit fits[MAX_SOURCES] = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        fits[i] = fit_of(inventory, candidate, problem);
        if (fits[i] > contest->best ||
            (fits[i] && fits[i] == contest->best &&
             weight_of(candidate, part, problem) > weight_of(contest->principal, part, problem))) {
            contest->best = fits[i];
            contest->principal = candidate;
        }
    }
    // Files that the teacher names, and those that a teacher's driver calls, may be several.
    bool may_be_several = contest->best >= FIT_LISTED || part->has_driver;
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        // A whole program is a rival even of a better fit, which may be the untouched starter.
        bool is_close = fits[i] == contest->best || (candidate->is_program && !may_be_several);
        if (!fits[i] || !is_close)
            continue;
        candidate->is_used = true;
        if (name_is_set_aside(candidate->file->name) &&
            !name_is_set_aside(contest->principal->file->name) && fits[i] != FIT_PICKED)
            strings_add(&contest->set_aside, candidate->file->name);
        else if (!may_be_several || candidate == contest->principal ||
                 are_alternatives(inventory, contest->principal, candidate, problem))
            contest->rivals[contest->rival_count++] = candidate;
    }
}

static struct match ambiguous(const struct inventory *inventory, size_t problem, const char *lead,
                              const struct contest *contest) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < contest->rival_count; i++)
        strings_add(&names, contest->rivals[i]->file->name);
    struct match match = without_files(ROW_AMBIGUOUS, lead, &names);
    for (size_t i = 0; i < contest->rival_count; i++) {
        struct candidate picked = *contest->rivals[i];
        picked.picked_for |= PROBLEM_BIT(problem);
        *PUSH(match.choices, match.choice_count) = selection_around(inventory, &picked, problem);
    }
    return match;
}

static char *note_left_out(const struct inventory *inventory, const struct contest *contest) {
    AUTO_STRINGS struct strings names = {0};
    strings_add_all(&names, &inventory->errors);
    for (size_t i = 0; i < inventory->count; i++)
        if (inventory->items[i].is_spare)
            strings_take(&names,
                         xformat("%s passes no problem's samples", inventory->items[i].file->name));
    for (size_t i = 0; i < contest->set_aside.count; i++)
        strings_take(&names,
                     xformat("%s is named as a test or an old copy", contest->set_aside.items[i]));
    AUTO_FREE char *list = names_list_some(&names);
    return names.count ? xformat("Left out: %s", list) : NULL;
}

static struct match match_problem(struct inventory *inventory, size_t problem) {
    AUTO(contest_free) struct contest contest = {0};
    hold_contest(inventory, problem, &contest);
    const struct candidate *principal = contest.principal;
    if (!principal)
        return match_nothing(inventory, problem);
    // What can be read beside a lost source may be only the starter code or a test.
    bool is_answer = contest.best >= FIT_DEFINES_TOO || principal->is_program;
    bool is_blocked =
        (inventory->blocked & PROBLEM_BIT(problem)) || (inventory->lost_unnamed && !is_answer);
    if (is_blocked && contest.best != FIT_PICKED)
        return match_nothing(inventory, problem);
    bool claims_several =
        contest.best < FIT_DEFINES_TOO && (principal->claims & (principal->claims - 1));
    if (inventory->class->assignment->count > 1 &&
        (contest.best < FIT_CLAIMED_PART || claims_several))
        return ambiguous(inventory, problem, "nothing says which problem these answer: ", &contest);
    if (contest.rival_count > 1)
        return ambiguous(inventory, problem, "several files fit: ", &contest);
    bool is_in_doubt = contest.set_aside.count || inventory->lost_unnamed;
    return (struct match){.status = ROW_GRADED,
                          .selection = selection_around(inventory, principal, problem),
                          .doubt =
                              is_in_doubt && contest.best != FIT_PICKED ? DOUBT_REVIEW : DOUBT_NONE,
                          .message = note_left_out(inventory, &contest)};
}

// A problem is not missing while a source is left over, whatever that one's name suggests.
static void doubt_missing(struct inventory *inventory, size_t problem, struct match *match) {
    struct contest unused = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        if (!candidate->is_used && !candidate->is_test && !candidate->defines &&
            !candidate->is_helper && !candidate->is_program)
            unused.rivals[unused.rival_count++] = candidate;
    }
    if (match->status != ROW_MISSING || !unused.rival_count)
        return;
    match_free(match);
    *match =
        ambiguous(inventory, problem, "no file is named for it, but these went unused: ", &unused);
}

// If no problem lacks an answer, an unreadable file is likely to be another answer to one of them.
static void doubt_answers(const struct inventory *inventory, struct match *matches) {
    size_t count = inventory->class->assignment->count;
    for (size_t i = 0; i < count; i++)
        if (!inventory->lost_unnamed || matches[i].status == ROW_UNREADABLE)
            return;
    for (size_t i = 0; i < count; i++)
        if (matches[i].doubt)
            matches[i].doubt = DOUBT_HOLD;
}

static struct candidate *candidate_of(struct inventory *inventory,
                                      const struct submitted_file *file) {
    for (size_t i = 0; i < inventory->count; i++)
        if (inventory->items[i].file == file)
            return &inventory->items[i];
    return NULL;
}

// A pick that names no problem is for the one that the file claims, so it waits for the claims.
static bool apply_picks(struct inventory *inventory, const struct picks *picks, bool claims_known,
                        const struct adjustments *adjustments, struct error *error) {
    for (const struct pick *pick = picks->items; pick < picks->items + picks->count; pick++) {
        size_t problem = inventory->class->assignment->count == 1 ? 0 : pick->adjustment->problem;
        if (pick->handin != inventory->handin || claims_known != (problem == WHOLE_ASSIGNMENT))
            continue;
        struct candidate *candidate = candidate_of(inventory, pick->file);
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

// Finds the file that fits the typed name best, in the newest hand-in that has one.
static bool find_pick(const struct student *student, const struct adjustments *adjustments,
                      struct pick *pick, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    enum name_match best = NAME_DIFFERS;
    bool is_tied = false;
    for (size_t i = student->handin_count; i-- > 0 && !best;) {
        pick->handin = &student->handins[i];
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
    AUTO_FREE char *list = names_list_some(&names);
    return (best && !is_tied) ||
           adjustment_fail(adjustments, pick->adjustment, error, "%s has %s %s, among: %s",
                           student->id, is_tied ? "more than one" : "no file",
                           pick->adjustment->file, *list ? list : "nothing");
}

struct matching {
    const struct class *class;
    const struct student *student;
    const struct adjustments *adjustments;
    const struct sample_runner *runner;
    struct picks picks;
};

// A hand-in that the first release stored is for one problem, whatever is in it.
static struct match match_old_handin(const struct class *class, const struct handin *handin,
                                     size_t problem) {
    if (!equal(handin->problem, class->assignment->parts[problem].problem.id))
        return without_files(ROW_MISSING, "no file for this problem", NULL);
    struct match match = {.status = ROW_GRADED,
                          .selection = {.handin = handin, .problem = problem}};
    if (handin->file_count)
        *PUSH(match.selection.files, match.selection.count) = handin->files;
    return match;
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
    for (size_t i = 0; i < matching->picks.count; i++)
        strings_add(&picked_names, matching->picks.items[i].file->name);
    if (!inventory_take(&inventory, &picked_names, error) ||
        !apply_picks(&inventory, &matching->picks, false, matching->adjustments, error))
        return false;
    if (!find_claims(&inventory, matching->runner, error) ||
        !apply_picks(&inventory, &matching->picks, true, matching->adjustments, error))
        return false;
    for (size_t i = 0; i < inventory.count; i++)
        *picked |= inventory.items[i].picked_for;
    for (size_t i = 0; i < problem_count; i++)
        matches[i] = match_problem(&inventory, i);
    for (size_t i = 0; i < problem_count; i++)
        doubt_missing(&inventory, i, &matches[i]);
    doubt_answers(&inventory, matches);
    return true;
}

static bool match_handins(const struct matching *matching, struct match *matches,
                          struct error *error) {
    const struct student *student = matching->student;
    size_t problem_count = matching->class->assignment->count;
    problem_set picked_before = 0;
    for (size_t i = 0; i < problem_count; i++)
        matches[i] = without_files(ROW_MISSING, "nothing was handed in", NULL);
    for (const struct handin *handin = student->handins;
         handin < student->handins + student->handin_count; handin++) {
        struct match newer[MAX_PROBLEMS] = {0};
        problem_set picked = 0;
        if (!match_handin(matching, handin, newer, &picked, error))
            return false;
        for (size_t i = 0; i < problem_count; i++) {
            bool is_outranked = picked_before & ~picked & PROBLEM_BIT(i);
            bool wins = (newer[i].status != ROW_MISSING || matches[i].status == ROW_MISSING) &&
                        !is_outranked;
            newer[i].handin = handin;
            match_free(wins ? &matches[i] : &newer[i]);
            if (wins)
                matches[i] = newer[i];
        }
        picked_before |= picked;
    }
    return true;
}

bool match_student(const struct class *class, const struct student *student,
                   const struct adjustments *adjustments, const struct sample_runner *runner,
                   struct match *matches, struct error *error) {
    AUTO(picks_free) struct picks picks = {0};
    for (size_t i = 0; i < adjustments->count; i++) {
        if (!adjustment_picks_for(&adjustments->items[i], student->id))
            continue;
        struct pick *pick = PUSH(picks.items, picks.count);
        pick->adjustment = &adjustments->items[i];
        if (!find_pick(student, adjustments, pick, error))
            return false;
    }
    const struct matching matching = {.class = class,
                                      .student = student,
                                      .adjustments = adjustments,
                                      .runner = runner,
                                      .picks = picks};
    return match_handins(&matching, matches, error);
}
