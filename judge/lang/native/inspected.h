// Keeps the code that another build inspects the same as the code that was judged.
//
// That build has other flags, and some of them show as macros. So in its copy of a student's file,
// the names by which a program would ask about them are respelt, and answer as in the judged build.
// The system's headers still see the truth. For whatever else an #if may ask, the copy can mark
// its branches, so that two builds can be compared.
#pragma once

#include "lang/native/toolchain.h"

// What a respelt name starts with.
#define RESPELT_PREFIX "__judged"
// What the macro that marks a branch starts with.
#define BRANCH_PREFIX "__judge_branch_"

// Rewrites the text of a student's file.
void text_for_purpose(struct buffer *text, enum build_purpose purpose);
// Has each branch of an #if define a macro. `file` is the file's index in its set.
void text_mark_branches(struct buffer *text, size_t file);
// Whether it has an #if that might go another way in another build.
bool source_may_branch_by_build(const struct source *source);
// Whether it names a part of the sanitizers, of the judge or of the allocator's insides.
bool source_meddles(const struct source *source);
