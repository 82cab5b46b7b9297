// Mistakes in the form of an output, which are the same in every problem and every language.
#pragma once

#include "evaluate/judge_case.h"
#include "explain/explain.h"

// Both are constants, or NULL if the form is not what is wrong.
struct form_hint {
    const char *mistake, *hint;
};

struct form_hint hint_at_form(const struct solution *solution, const struct judgement *judgement,
                              enum difference_kind difference);
