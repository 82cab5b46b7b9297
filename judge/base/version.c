#include "base/version.h"

const char judge_version[] = "0.2.0";
const char judge_source_hash[] = SOURCE_HASH;
