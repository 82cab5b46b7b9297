// The solutions that come with a problem, each in the folder of its verdict under submissions/.
#pragma once

#include "problem/problem.h"

enum {
    VERDICT_FOLDER_COUNT = 6
};

struct verdict_folder {
    const char *name;
    const char *verdict;      // "WA"
    const char *package_name; // where the ICPC format keeps such a solution
    bool may_hold_hints;
};

extern const struct verdict_folder verdict_folders[VERDICT_FOLDER_COUNT];

// Adds the paths of its source files and folders, sorted.
void list_solutions(const struct problem *problem, const struct verdict_folder *folder,
                    struct strings *paths);

struct known_wrong {
    char *path;
    const struct verdict_folder *folder;
    struct source source;
};

// Starts as {0}.
struct known_wrongs {
    struct known_wrong *items;
    size_t count;
};
#define AUTO_KNOWN_WRONGS AUTO(known_wrongs_free)

// Reads the solutions that may carry a hint. One that the judge cannot run is left out.
bool known_wrongs_read(const struct problem *problem, struct known_wrongs *list,
                       struct error *error);
void known_wrongs_free(struct known_wrongs *list);
