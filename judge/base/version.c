#include "base/version.h"

const char judge_version[] = "0.3.0";
const char judge_source_hash[] = SOURCE_HASH;
