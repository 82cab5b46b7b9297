// What a program and its interactor said to each other, as part of an explanation.
#pragma once

#include "base/json.h"
#include "base/terminal.h"
#include "run/run.h"

// Adds "dialogue", in which the program's lines start with "> " and the judge's with "< ", and
// names a forgotten flush. False if the run was not interactive. Otherwise the case's input must
// not be shown: it holds what the program had to find out.
bool put_dialogue(json_t *explanation, const struct run *run);
// Writes nothing if the explanation has no dialogue.
void render_dialogue(const struct terminal *terminal, const json_t *explanation);
