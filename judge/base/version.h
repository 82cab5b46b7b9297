#pragma once

extern const char judge_version[];
// A hash of the judge's own source, for cache keys.
extern const char judge_source_hash[];
