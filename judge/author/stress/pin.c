#include "author/stress/stress.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "problem/declared/declared.h"
#include "value/codec.h"
#include "value/rules.h"

// The new file must be readable as a problem's before it takes the place of the old.
static bool replace_file(const char *path, const struct buffer *text, struct error *error) {
    struct stat old;
    AUTO_FREE char *draft = xformat("%s.XXXXXX", path);
    AUTO_CLOSE int file =
        access(path, W_OK) == 0 && stat(path, &old) == 0 ? mkostemp(draft, O_CLOEXEC) : -1;
    if (file < 0)
        return fail_errno(error, ERROR_INPUT, "cannot write %s", path);
    // Only root may give a file away, and for others it is enough to keep the mode.
    bool written = (fchown(file, old.st_uid, old.st_gid) == 0 || geteuid() != 0) &&
                   fchmod(file, old.st_mode & 0777) == 0 &&
                   write_all(file, text->data, text->length) && fsync(file) == 0;
    if (!written)
        fail_errno(error, ERROR_HOST, "cannot write %s", path);
    json_auto_t *reread = written ? problem_json_read(draft, error) : NULL;
    if (reread &&
        (rename(draft, path) == 0 || fail_errno(error, ERROR_HOST, "cannot replace %s", path)))
        return true;
    unlink(draft);
    return false;
}

static const char *pinned_as(const struct problem *problem, const struct input *input) {
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct input *pinned = &problem->recipes[problem->cases[i].recipe].input;
        if (pinned->count && input_equal(pinned, input))
            return problem->cases[i].name;
    }
    return NULL;
}

static char *unused_name(const struct problem *problem, const char *group) {
    for (size_t number = 1;; number++) {
        char *name = xformat("%s/stress-%zu", group, number);
        bool taken = false;
        for (size_t i = 0; i < problem->case_count; i++)
            taken |= equal(problem->cases[i].name, name);
        if (!taken)
            return name;
        free(name);
    }
}

// A small input joins the first scored group and a large one the last, so that a group meant for
// slow solutions stays within their reach.
static size_t group_for(const struct problem *problem, const struct input *input) {
    size_t chosen = 0;
    for (size_t i = 1; i < problem->group_count; i++)
        if (problem->groups[i].points && (!chosen || input_size(input) > SHOWN_ITEMS))
            chosen = i;
    return MAX(chosen, 1);
}

static bool is_still_legal(const struct problem *problem, const struct input *input) {
    AUTO_BUFFER struct buffer wire = {0};
    AUTO_INPUT struct input reread = {0};
    input_to_wire(input, 0, &wire);
    struct error unused;
    bool valid = input_from_wire(&problem->signature, &wire, &reread);
    for (size_t i = 0; valid && i < reread.count; i++)
        valid = reread.values[i].type == input->values[i].type;
    return valid && input_check(&problem->signature, &reread, &unused) &&
           validate_inputs(problem, &reread, 1, &valid, &unused) && valid;
}

bool pin_input(const char *folder, const struct input *input, char **name, bool *is_new,
               struct error *error) {
    // The problem is read afresh, under a lock: it may have changed during a long search.
    AUTO_CLOSE int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    AUTO_PROBLEM struct problem problem = {0};
    if (!problem_load(folder, &problem, error))
        return false;
    if (!is_still_legal(&problem, input))
        return fail(error, ERROR_INPUT, "the problem's parameters changed during the search");
    const char *twin = pinned_as(&problem, input);
    size_t group = group_for(&problem, input);
    *is_new = !twin;
    *name = twin ? xstrdup(twin) : unused_name(&problem, problem.groups[group].name);
    if (twin)
        return true;
    if (problem.case_count == MAX_CASES)
        return fail(error, ERROR_INPUT, "the problem is at the limit of %d cases", MAX_CASES);

    AUTO_FREE char *link = path_join(folder, PROBLEM_FILE);
    AUTO_FREE char *path = realpath(link, NULL);
    json_auto_t *document = problem_json_read(path ? path : link, error);
    if (!document)
        return false;
    put(document, "groups", problem_groups(&problem));
    const json_t *groups = json_object_get(document, "groups"); // the samples are not among them
    json_array_append_new(json_object_get(json_array_get(groups, group - 1), "cases"),
                          json_pack("{ss so}", "name", path_name(*name), "input",
                                    input_to_json(&problem.signature, input)));
    AUTO_BUFFER struct buffer text = {0};
    problem_json_lay_out(document, &text);
    return replace_file(path ? path : link, &text, error);
}
