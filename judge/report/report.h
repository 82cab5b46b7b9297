// The report: a JSON object, described by docs/report.schema.json. Every other format is drawn
// from that object alone, so a stored report can be shown again without judging.
#pragma once

#include "base/json.h"
#include "explain/explain.h"

#define REPORT_SCHEMA 1

// Judges a submission and explains the verdict. Thread-safe. NULL means that the host failed.
json_t *report_on(struct explain_context *explain_context, const struct source *source,
                  const struct judge_options *judging, struct error *error);
// The JE report for such a failure. `problem` may be only partly loaded.
json_t *report_judge_error(const struct problem *problem, const char *submission, uint64_t seed,
                           const char *message);
// The keys of an explanation that tell of a failing input.
json_t *failure_to_json(const struct signature *signature, const struct failure *failure);
