// Puts together a student's record (results/records.h) from the queue's matches and reports.
#pragma once

#include "grading/queue.h"

// Of the queue's student `index`, once it has run. NULL on failure.
json_t *make_record(const struct queue *queue, size_t index, struct error *error);
