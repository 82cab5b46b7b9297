// The report: a JSON object, described by docs/report.schema.json.
//
// Theory of operation
//
// report.c turns a result and its explanation into the full report, which holds everything.
// audience.c makes from it the one that a reader may see. Every format (formats/) and page (html/)
// is drawn from such an object alone, so a stored report can be shown again without judging.
#pragma once

#include "evaluate/evaluate.h"
#include "explain/context.h"

#define REPORT_SCHEMA 1

// Judges a submission, explains the verdict, and returns the full report. Thread-safe. NULL means
// that the host failed.
json_t *report_on(struct explain_context *context, const struct source *source,
                  const struct judge_options *judging, struct error *error);
// The JE report for such a failure. `problem` may be only partly loaded.
json_t *report_judge_error(const struct problem *problem, const char *submission, uint64_t seed,
                           const char *message);
// The student's own files as [{"name", "text"}], for their page.
json_t *report_listing(const struct problem *problem, const struct source *source);
