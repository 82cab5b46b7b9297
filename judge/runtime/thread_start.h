// How a watched build follows threads. It defines the first three of these, or none.
#pragma once

// Called by the thread that starts another, with that one's argument.
void *__judge_thread_prepare(void *argument);
// Called first by the new thread, with what the above returned.
void __judge_thread_begin(void *prepared);
// Called instead of that, if the thread could not be started.
void __judge_thread_abandon(void *prepared);
// In unset.c. Fills the stack below its caller, which has this much room.
void __judge_fill_new_stack(unsigned long room);
