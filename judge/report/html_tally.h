// The class's results on one problem, counted for the class page.
#pragma once

#include "report/html_page.h"

// What the page keeps of one row.
struct entry {
    json_t *student; // borrowed
    struct standing standing;
    bool graded, late;
    bool has_twin; // another student handed in the same file; set by tally_to_json
    double score;
    // Each is NULL if there is none.
    char *mistake, *source_hash;
    char *obstacle; // why a file that was handed in has no grade
};

struct tally {
    struct entry *entries; // in the order of tally_add
    size_t count;
    json_t *groups; // name -> {"name", "points", "passed"}
};

void tally_add(struct tally *tally, const json_t *row, json_t *student);
// The problem's part of the view for class.html.
json_t *tally_to_json(struct tally *tally, const json_t *problem);
void tally_free(struct tally *tally);
