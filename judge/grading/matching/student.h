// One student, and what they have handed in.
#pragma once

#include "grading/download/download.h"
#include "grading/download/names.h"
#include "grading/matching/handin.h"

struct student {
    char *id, *name;
    const char *doubt;      // why a member of the roster who seems to fit was not taken; or NULL
    struct handin *handins; // the newest last
    size_t handin_count;
    char attempt[sizeof ATTEMPT_SHAPE]; // the latest on Blackboard, or ""
};

// All that a download has of one student is one hand-in, which is returned. Only Blackboard's
// earlier attempts become hand-ins of their own, before it.
struct handin *student_hand_in(struct student *student, const struct origin *origin,
                               const struct entry *entry);
// NULL if there is none.
struct handin *student_newest(const struct student *student);
void student_free(struct student *student);
// Passes over a folder or a receipt.
void handin_add_entry(struct handin *handin, const struct origin *origin,
                      const struct entry *entry);
