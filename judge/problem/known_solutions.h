// The solutions that come with a problem, each in the folder of its verdict under submissions/.
#pragma once

#include "problem/problem.h"

// known_solutions.c

struct verdict_folder {
    const char *name;
    const char *verdict;      // "WA"; NULL if only a package may have the folder
    const char *package_name; // where the ICPC format keeps such a solution
    // What that format asks of the cases' verdicts; NULL if it has no such folder.
    const char *required, *permitted, *legacy_permitted;
    bool may_hold_hints;
};

// It ends with one that has no name, which stands for any other folder.
extern const struct verdict_folder verdict_folders[];

struct known_solution {
    char *path;
    char *name; // "accepted/fast.cpp"
    const struct verdict_folder *folder;
    bool is_reference;
    // Once it is read:
    struct source source;
    char *obstacle; // why the judge cannot run it, as in "is written in Java"; or NULL
    // Only in a package. Maps as in submissions.yaml, with "permitted", "required", "score" and
    // "message". One that is for some cases only has their glob in "cases".
    json_t *rules;
    bool sets_time_limit; // a limit can be derived from it alone, on all cases
    bool may_bound_time;  // otherwise it can only raise one, where its rules forbid TLE
};

// Starts as {0}.
struct known_solutions {
    struct known_solution *items;
    size_t count;
};
#define AUTO_KNOWN_SOLUTIONS AUTO(known_solutions_free)

// Lists them unread, the reference first. `strays` gets a sentence for each file or folder that a
// problem.json does not allow there; it may be NULL.
void known_solutions_list(const struct problem *problem, struct known_solutions *list,
                          struct strings *strays);
// The two layouts of submissions/, for the rows of kinds.c.
void list_own_solutions(const struct problem *problem, struct known_solutions *list,
                        struct strings *strays);
void list_package_solutions(const struct problem *problem, struct known_solutions *list,
                            struct strings *strays);
bool known_solution_read(const struct problem *problem, struct known_solution *solution,
                         struct error *error);
// Lists and reads those that may carry a hint. One that the judge cannot run is left out.
bool known_wrongs_read(const struct problem *problem, struct known_solutions *list,
                       struct error *error);
void known_solutions_free(struct known_solutions *list);
// Whether it is the reference, or lies in accepted/.
bool is_right_solution(const struct known_solution *solution);
// The path of the first of those, which the caller frees; NULL if there is none.
char *find_right_solution(const struct problem *problem);

// icpc/jury.c: What a package expects of its solutions.

// Lists and reads them all, with their rules.
bool jury_read(const struct problem *problem, struct known_solutions *jury, struct error *error);
// Whether a derived limit must leave it time for the case of that path; for any case, if NULL.
bool bounds_time_limit(const struct known_solution *submission, const char *path);
// Whether a glob of the format's matches the path, or a folder on the way to it.
bool glob_matches(const char *glob, const char *path);
// Whether one of a solution's `rules` is for the case or the group of that path.
bool jury_rule_covers(const json_t *rule, const char *path);
// The words under one of its keys, such as "permitted".
struct strings jury_rule_words(const json_t *rule, const char *key);
