#include "grading/matching/matching.h"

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

void match_free(struct match *match) {
    selection_free(&match->selection);
    for (size_t i = 0; i < match->choice_count; i++)
        selection_free(&match->choices[i]);
    free(match->choices);
    free(match->message);
    free(match->review);
    *match = (struct match){0};
}

char *match_why_held(const struct match *match) {
    if (!match->has_passing_rival && match->doubt != DOUBT_HOLD)
        return NULL;
    const char *name = match->selection.files[0]->name;
    return match->has_passing_rival
               ? xformat("%s fails, and another file passes the samples", name)
               : xformat("%s fails, and may not be the answer. %s", name, match->message);
}

void match_list_doubts(const struct match *match, struct strings *sentences) {
    if (match->doubt)
        strings_add(sentences, match->message);
    for (size_t i = 0; i < match->choice_count; i++)
        strings_take(sentences,
                     xformat("%s fails, and %s may be the real answer.",
                             match->selection.files[0]->name, match->choices[i].files[0]->name));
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
    struct match match = without_files(ROW_UNREADABLE,
                                       is_usual ? "no C or C++ source, only "
                                                : "no source that the problem takes, only ",
                                       &inventory->others);
    match.has_only_documents = true;
    return match;
}

// The files that fit one problem best.
struct contest {
    enum fit best;
    struct candidate *principal;
    struct candidate *rivals[MAX_SOURCE_FILES]; // the principal is among them
    size_t rival_count;
    struct strings set_aside; // those that fit too, but are named as a test or an old copy
};

static void contest_free(struct contest *contest) {
    strings_free(&contest->set_aside);
}

// A whole program is a rival even of a better fit, which may be the untouched starter. But files
// that the teacher names, and those that a teacher's driver calls, may be several.
static bool may_be_several(const struct inventory *inventory, size_t problem, enum fit best) {
    return best >= FIT_LISTED || inventory->class->assignment->parts[problem].has_driver;
}

static const struct planned_file *planned(const struct build_plan *plan,
                                          const struct candidate *candidate) {
    for (size_t i = 0; i < plan->count; i++)
        if (plan->files[i].standing != STANDING_PROVIDED &&
            equal(plan->files[i].view.name, candidate->source.name))
            return &plan->files[i];
    return NULL;
}

static bool plan_prefers(const struct build_plan *plan, const struct candidate *a,
                         const struct candidate *b) {
    const struct planned_file *first = planned(plan, a), *second = planned(plan, b);
    return first && (!second || first < second);
}

static bool is_rival(const struct inventory *inventory, size_t problem,
                     const struct contest *contest, const struct build_plan *plan,
                     const struct candidate *other) {
    const struct candidate *principal = contest->principal;
    const struct planned_file *a = planned(plan, principal), *b = planned(plan, other);
    if (a && b && !a->view.language->starts_at_main && !b->view.language->starts_at_main &&
        contest->best < FIT_LISTED)
        return plan->root == plan->first && plan_files_tie(a, b);
    if (principal->is_program && candidate_uses(principal, other))
        return false;
    return !may_be_several(inventory, problem, contest->best) ||
           are_alternatives(inventory, principal, other, problem);
}

// A lab's starter that still has no function gives way to a file that has the work.
static void pass_over_starters(struct inventory *inventory, size_t problem, enum fit fits[]) {
    const struct assignment *assignment = inventory->class->assignment;
    enum fit least = assignment->count > 1 ? FIT_CLAIMED : FIT_UNCLAIMED;
    bool has_work = false;
    for (size_t i = 0; i < inventory->count; i++)
        has_work |= fits[i] >= least && inventory->items[i].links.functions.count;
    for (size_t i = 0; has_work && assignment->parts[problem].has_driver && i < inventory->count;
         i++) {
        struct candidate *candidate = &inventory->items[i];
        if (fits[i] == FIT_LISTED && candidate->source.language->starts_at_main &&
            !candidate->links.functions.count) {
            candidate->is_used = true;
            fits[i] = FIT_NONE;
        }
    }
}

// The fit says which files answer the problem, and the plan which of them the program starts in.
static void hold_contest(struct inventory *inventory, size_t problem, struct contest *contest) {
    enum fit fits[MAX_SOURCE_FILES] = {0};
    for (size_t i = 0; i < inventory->count; i++)
        fits[i] = fit_of(inventory, &inventory->items[i], problem);
    pass_over_starters(inventory, problem, fits);
    for (size_t i = 0; i < inventory->count; i++)
        contest->best = MAX(contest->best, fits[i]);
    AUTO(view_free) struct source pool = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *candidate = &inventory->items[i];
        if (fits[i] < contest->best &&
            (!candidate->is_program || may_be_several(inventory, problem, contest->best)))
            fits[i] = FIT_NONE;
        if (!fits[i])
            continue;
        *PUSH(pool.others, pool.other_count) = candidate->source;
        pool.language = candidate->source.language;
    }
    if (!pool.language)
        return;
    const struct assignment *assignment = inventory->class->assignment;
    const struct compile_options options =
        problem_compile_options(&assignment->parts[problem].problem, assignment->judging.form);
    AUTO_FILESET struct fileset files = fileset_make(&pool, options.recipe);
    AUTO_PLAN struct build_plan plan = build_plan_make(&files, &pool, &options);
    for (size_t i = 0; i < inventory->count; i++)
        if (fits[i] == contest->best &&
            (!contest->principal || plan_prefers(&plan, &inventory->items[i], contest->principal)))
            contest->principal = &inventory->items[i];
    for (size_t i = 0; contest->principal && i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        if (!fits[i])
            continue;
        candidate->is_used = true;
        if (name_is_set_aside(candidate->file->name) &&
            !name_is_set_aside(contest->principal->file->name) && fits[i] != FIT_PICKED)
            strings_add(&contest->set_aside, candidate->file->name);
        else if (candidate == contest->principal ||
                 is_rival(inventory, problem, contest, &plan, candidate))
            contest->rivals[contest->rival_count++] = candidate;
    }
}

static void add_choice(const struct inventory *inventory, const struct candidate *candidate,
                       size_t problem, struct match *match) {
    struct candidate picked = *candidate;
    picked.picked_for |= PROBLEM_BIT(problem);
    *PUSH(match->choices, match->choice_count) = selection_around(inventory, &picked, problem);
}

static struct match ambiguous(const struct inventory *inventory, size_t problem, const char *lead,
                              const struct contest *contest) {
    AUTO_STRINGS struct strings names = {0};
    for (size_t i = 0; i < contest->rival_count; i++)
        strings_add(&names, contest->rivals[i]->file->name);
    struct match match = without_files(ROW_AMBIGUOUS, lead, &names);
    for (size_t i = 0; i < contest->rival_count; i++)
        add_choice(inventory, contest->rivals[i], problem, &match);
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

static bool is_made(const struct inventory *inventory, size_t problem) {
    return recipe_uses_make(&inventory->class->assignment->parts[problem].problem.build);
}

static struct match match_made(struct inventory *inventory, size_t problem) {
    struct match match = {.status = ROW_GRADED, .selection = made_select(inventory, problem)};
    if (match.selection.count && !(inventory->blocked & PROBLEM_BIT(problem)))
        return match;
    match_free(&match);
    return match_nothing(inventory, problem);
}

static struct match match_problem(struct inventory *inventory, size_t problem) {
    if (is_made(inventory, problem))
        return match_made(inventory, problem);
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
    if (contest.rival_count > 1) {
        struct match match = ambiguous(inventory, problem, "several files fit: ", &contest);
        match.is_tie = true;
        return match;
    }
    return (struct match){
        .status = ROW_GRADED,
        .selection = selection_around(inventory, principal, problem),
        .doubt = inventory->lost_unnamed && contest.best != FIT_PICKED ? DOUBT_REVIEW : DOUBT_NONE,
        .message = note_left_out(inventory, &contest)};
}

static bool serves_an_answer(const struct inventory *inventory, const struct candidate *helper) {
    for (size_t i = 0; helper->is_helper && i < inventory->count; i++) {
        const struct candidate *user = &inventory->items[i];
        if ((user->is_used || user->is_helper) && candidate_uses(user, helper))
            return true;
    }
    return false;
}

// An unused source may be the answer, whatever its name, so the problem is ambiguous, not missing.
static void doubt_missing(struct inventory *inventory, size_t problem, struct match *match) {
    struct contest unused = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        bool may_answer = candidate->is_test || candidate->is_program
                              ? (candidate->attempts & PROBLEM_BIT(problem)) != 0
                              : !candidate->defines && !serves_an_answer(inventory, candidate);
        if (!candidate->is_used && may_answer)
            unused.rivals[unused.rival_count++] = candidate;
    }
    if (match->status != ROW_MISSING || !unused.rival_count)
        return;
    match_free(match);
    *match =
        ambiguous(inventory, problem, "no file is named for it, but these went unused: ", &unused);
}

static bool is_selected(const struct selection *selection, const struct candidate *candidate) {
    for (size_t i = 0; i < selection->count; i++)
        if (selection->files[i] == candidate->file)
            return true;
    return false;
}

// A file that was passed over for its name alone is offered to the teacher, should the other fail.
static void doubt_chosen(const struct inventory *inventory, size_t problem, struct match *match) {
    problem_set bit = PROBLEM_BIT(problem);
    bool has_driver = inventory->class->assignment->parts[problem].has_driver;
    for (size_t i = 0; i < inventory->count; i++)
        if (match->status != ROW_GRADED || (inventory->items[i].picked_for & bit))
            return;
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *other = &inventory->items[i];
        bool is_whole = (other->defines & bit) ||
                        (other->has_main != has_driver && (has_driver || other->is_program));
        bool is_free = (other->taken_by & bit) && !other->is_spare &&
                       (!other->claims || (other->claims & bit));
        // Scripts are all selected, though only one is run. One that is imported but reads the
        // input may be the answer, beside a script that only tries it out.
        bool is_module = other->is_helper && !source_mentions(&other->source, "input") &&
                         !source_mentions(&other->source, "stdin");
        bool is_built = is_selected(&match->selection, other) &&
                        (other->source.language->starts_at_main || is_module ||
                         other->file == match->selection.files[0]);
        if (!is_built && ((is_whole && is_free) || (other->passes & bit)))
            add_choice(inventory, other, problem, match);
    }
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

void match_inventory(struct inventory *inventory, struct match *matches) {
    size_t count = inventory->class->assignment->count;
    for (size_t i = 0; i < count; i++)
        matches[i] = match_problem(inventory, i);
    for (size_t i = 0; i < count; i++) {
        doubt_missing(inventory, i, &matches[i]);
        if (!is_made(inventory, i))
            doubt_chosen(inventory, i, &matches[i]);
    }
    doubt_answers(inventory, matches);
}
