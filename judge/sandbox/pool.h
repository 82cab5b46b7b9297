// The judge's supervisors: started early, lent to threads, and replaced when they die.
#pragma once

#include "sandbox/protocol.h"

bool pool_start(int count, struct error *error);
void pool_stop(void);
// Has a free supervisor carry out the requests, which are one or those of a pair.
bool pool_run(const struct request *requests, const struct stop *stop, struct reply *reply,
              struct error *error);
