// Points, which are written as an integer when whole, and otherwise with two decimals.
#pragma once

#include "base/json.h"

double score_round(double points);
json_t *score_to_json(double points);
char *score_to_text(double points);
