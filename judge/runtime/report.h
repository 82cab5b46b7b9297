// How the parts of a watched build add to its report. A plain build has none of these.
#pragma once

void __judge_report(const char *text);
// Adds a line: one of wire.h's words, and the address.
void __judge_report_address(const char *word, const void *address);
// The same with the WIRE_MAX_FRAMES addresses of a stack, up to the first that is NULL.
void __judge_report_frames(const char *word, void *const frames[]);
// A build that looks for leaks defines it.
void __judge_report_leaks(void);
