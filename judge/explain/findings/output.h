// Mistakes in how a right answer is delivered: a prompt before it, other punctuation, printing
// instead of returning, a bad exit status, or a read that holds up a dialogue.
#pragma once

#include "explain/findings/subject.h"

bool find_in_delivery(struct subject *subject, struct findings *findings, struct error *error);
// printed_text.c
bool find_in_printed_text(struct subject *subject, struct findings *findings, struct error *error);
