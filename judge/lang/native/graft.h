// The short cut past the linker, which spends nearly all its time on the C library. That part is
// linked once, into the stock of runtime/stock.s, and a plain object file is then copied into the
// room left there. Anything unusual is declined, and goes to the real linker.
#pragma once

#include "base/strings.h"

#ifdef __x86_64__
#define CAN_GRAFT true
#else
#define CAN_GRAFT false
#endif
#define GRAFT_OBJECT_LIMIT (256 * KIB)

// `program` holds a copy of the stock, and on success the whole program. `object` has been through
// object_prepare.
bool graft(const struct buffer *object, struct buffer *program);
