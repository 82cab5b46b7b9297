// Rules on the system calls that the seccomp filter refers to the supervisor. The program has one
// thread and shares no memory, so nothing about a call can change while it waits for the answer.
#pragma once

#include "sandbox/watch.h"

// Answers the call that is waiting on the program's listener. That may end the run.
void referral_answer(struct watch *watch);
