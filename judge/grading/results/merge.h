// Joins the folders of a sharded run into the one that a single run would have written.
#pragma once

#include "base/error.h"
#include "base/json.h"

#define MAX_SHARDS 10000

// Returns the summary, or NULL. Nothing is written unless every shard is there, once and whole.
json_t *merge_shards(const struct strings *shards, const char *out, bool overwrite,
                     struct error *error);
