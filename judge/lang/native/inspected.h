// Keeps the code that another build inspects the same as the code that was judged.
//
// That build has other flags, and some of them show as macros. So in its copy of a student's file,
// the names by which a program would ask about them are respelt, and answer as in the judged build.
// The system's headers still see the truth. Directives that would hide something are blanked.
//
// Macros can do what the text does not show, so the preprocessor is asked too. Its output gives a
// build's marks: one for each branch of an #if that it takes, by which two builds can be compared,
// and HIDING_MARK if a macro has spelt what would have been blanked or respelt.
#pragma once

#include "lang/fileset.h"
#include "lang/native/toolchain.h"

// What a respelt name starts with.
#define RESPELT_PREFIX "__judged"
#define HIDING_MARK "hiding"

// Rewrites the text of a student's file. `banned` is as in the options, and may be NULL.
void text_for_purpose(struct buffer *text, enum build_purpose purpose,
                      const struct strings *banned);
// `file` is the file's index in its set.
void text_add_marks(struct buffer *text, size_t file);
// `listing` is what the preprocessor makes of a unit whose files went through both of the above.
void read_marks(const char *listing, const struct fileset *files, enum build_purpose purpose,
                const struct strings *banned, struct strings *marks);
// Whether it has an #if that might go another way in another build.
bool source_may_branch_by_build(const struct source *source);
// Whether it names a part of the sanitizers, of the judge or of the allocator's insides.
bool source_meddles(const struct source *source);
