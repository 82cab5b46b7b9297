// What a checker program or an interactor decided, from its exit status and its feedback folder.
#pragma once

#include "problem/checker_program.h"

// What a checker says beside its verdict.
struct remarks {
    double lost_share; // outside a package: how much of the case's points it takes, from 0 to 1
    // The start of each message, on one line; empty if there is none.
    char for_team[400];
    char for_judge[1000]; // it may give the answer away, so no student may see it
};

struct decision {
    bool accepts;
    double score; // of an accepted answer, where the case has a worth
    struct remarks remarks;
};

// Both fail with ERROR_HOST if the program broke its protocol, which is never a grade.
bool read_exit(const struct checker_program *checker, const struct run *run, bool *accepts,
               struct error *error);
bool read_decision(const struct checker_program *checker, const struct testcase *testcase,
                   struct run *run, struct decision *decision, struct error *error);
// A sentence that the student may see.
char *describe_rejection(const struct problem *problem, const struct remarks *remarks);
