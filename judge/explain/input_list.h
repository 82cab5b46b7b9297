// Inputs of a declared problem, gathered to be run together.
#pragma once

#include "problem/problem.h"
#include "problem/testcase.h"

#define MAX_INPUT_LIST 512

// Starts as {0}.
struct input_list {
    struct input *inputs;
    size_t count, items;
};
#define AUTO_INPUT_LIST AUTO(input_list_free)

// Takes the input's values.
void input_list_add(struct input_list *list, struct input input);
bool input_list_is_full(const struct input_list *list);
// Drops the inputs that the problem's validator rejects.
bool input_list_validate(struct input_list *list, const struct problem *problem,
                         struct error *error);
void input_list_free(struct input_list *list);

// The same inputs as cases, whose answers are still empty.
struct case_list {
    struct testcase *cases;
    struct buffer bytes;
};
#define AUTO_CASE_LIST AUTO(case_list_free)

struct case_list case_list_make(const struct input inputs[], size_t count);
void case_list_free(struct case_list *list);
