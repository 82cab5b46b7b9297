// What a student's macros put into the teacher's files.
#pragma once

#include "lang/recipe.h"

// Stands for any name, since a macro pastes one together.
#define PASTING "##"

// The words in those of the student's macros that a provided file includes and names, and in the
// macros that these name in turn.
struct strings lent_words(const struct source *students, const struct build_recipe *recipe);
