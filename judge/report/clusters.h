// Five alike programs make ten pairs, and are one finding. A cluster holds those that are about as
// alike as its best pair, so a chain of faint likenesses cannot bury two copies in a crowd.
#pragma once

#include "base/json.h"

// `pairs` are [{"a", "b", "percent"}], the most alike first, and so is the result: [{"pair": the
// index of its best pair, "least": the percentage of its weakest link, "members": [ID]}]. Each
// program of a pair is in some cluster, and may be in a second as what another one resembles.
json_t *clusters_of_pairs(const json_t *pairs);
// The same where each "b" is known work: a cluster has all who match one, and their "percents".
json_t *clusters_of_matches(const json_t *matches);
