// The result folder's work/: a page for each student with all that they handed in, and the copies
// of their documents (download/documents.h). A record only names a copy, so records stay small, and
// one report that a whole group handed in is there once.
#pragma once

#include "grading/matching/students.h"
#include "grading/results/result_folder.h"
#include "report/row.h"

// Puts in the copies that came with this run's download.
bool work_files_bring(struct folder *folder, const struct student *student, struct error *error);
// Puts in those of a shard.
bool work_files_absorb(struct folder *folder, const char *shard, struct error *error);

// Writes the student's page, and gives each text file of their hand-ins its "decoded" text. What
// work/ must hold for them becomes keys of `needed`.
bool work_files_add(struct folder *folder, const struct transcript *student, json_t *needed,
                    struct error *error);
// Removes the pages and copies that nobody needs any more.
bool work_files_tidy(struct folder *folder, const json_t *needed, struct error *error);
