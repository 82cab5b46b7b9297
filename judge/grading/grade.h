// A whole class, from the download to the folder of results.
//
// Theory of operation
//
//   download/ --> matching/ --> queue --> records --> results/write
//   entries       whose, and    judged    one for     adjustments, lateness, tables, pages
//                 for what      reports   a student
//
// download/ lists the files of a folder or an archive, and reads what their names say. matching/
// gives each to a student of the roster (roster/), and picks the files for each problem of the
// assignment. Where it cannot be sure, the row has no grade: it never guesses a zero. The queue
// judges what the journal lacks, so a rerun or a resumed run pays only for what changed.
//
// A record holds a student's files and reports as the judge found them, and the result folder
// stores it. Everything that a person reads is made afresh on each run from the records and from
// the teacher's adjustments.csv. So `--add` needs no earlier download, `merge` needs only the
// records of the shards, and a teacher's decision outlives any rerun. What a run would otherwise
// destroy (results/last_run.c), it first copies.
#pragma once

#include "grading/matching/students.h"
#include "grading/queue.h"
#include "grading/results/results.h"

// grade.c
struct grading {
    struct assignment *assignment; // loaded, but not yet open
    const char *submissions, *out;
    const char *roster, *column;   // each may be NULL
    const struct strings *against; // what else the work is compared with
    struct shard shard;
    bool add, overwrite;
    progress_report *progress;
};

// Returns the summary, or NULL.
json_t *grade_class(const struct grading *grading, struct error *error);

// make_record.c: Puts together a student's record (results/results.h) from the queue's matches and
// reports.

// Of the queue's student `index`, once it has run. NULL on failure.
json_t *make_record(const struct queue *queue, size_t index, struct error *error);
