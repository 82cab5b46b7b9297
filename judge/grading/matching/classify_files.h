// What each of a student's files is, and which problems it seems meant for.
#pragma once

#include "grading/matching/students.h"

#define MAX_SOURCES 100

// Each set has a bit a problem.
struct candidate {
    const struct submitted_file *file;
    struct hash content;
    uint64_t defines, named_for;
    bool has_main;
    bool is_driver;  // it calls a problem's function, and defines none
    bool is_program; // it reads input and is no driver, so it may be an answer by itself
    bool is_used;    // it is among the best for some problem
};

// Starts as {0}.
struct inventory {
    struct candidate items[MAX_SOURCES];
    size_t count;
    struct strings errors; // files that might be the answer, but cannot be read
    struct strings others; // files that are not code
    uint64_t blocked;      // the problems that an unreadable source may be meant for
    uint64_t mistaken;     // those that a document or the like is named for
};
#define AUTO_INVENTORY AUTO(inventory_free)

bool inventory_take(const struct class *class, const struct student *student,
                    struct inventory *inventory, struct error *error);
void inventory_free(struct inventory *inventory);
