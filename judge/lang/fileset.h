// The files of one build: the teacher's, and those of the student's that they do not replace.
// They all lie in one folder, whatever folders they came in, and each #include "..." is pointed at
// the file that it means. So a header is found after an LMS has flattened or renamed it. An
// #include <...> finds the teacher's headers too, and a student's file never stands in for a
// system header that the teacher asks for.
#pragma once

#include "lang/recipe.h"

// What a main that is left out of the build is renamed to.
#define IGNORED_MAIN "__judge_ignored_main"

struct fileset {
    struct fileset_member {
        const struct source *file;
        const char *stands_in_for; // the required source that it is taken for, or NULL
        bool is_provided;
        bool includes_required; // it includes a file that the recipe requires of the student
        bool is_in_teachers;    // it is a student's source that a teacher's includes
        bool includes[2 * MAX_SOURCE_FILES]; // directly, by index
    } * members;
    size_t count;
    const struct build_recipe *recipe; // or NULL
};
#define AUTO_FILESET AUTO(fileset_free)

// `recipe` may be NULL. Both must outlive the set.
struct fileset fileset_make(const struct source *source, const struct build_recipe *recipe);
void fileset_free(struct fileset *set);
// NULL if no member has that build name.
const struct fileset_member *fileset_find(const struct fileset *set, const char *build_name);
// Whether its name stands for that one, or it stands in for the required file of that name.
bool fileset_member_is(const struct fileset_member *member, const char *name);
// Whether a header goes with a required source, as stack.h does with stack.c.
bool is_left_to_student(const char *name, const struct build_recipe *recipe);
// Marks a member, and what it includes at any depth. `is_reached` has a place for each member.
void fileset_mark_reached(const struct fileset *set, size_t index, bool is_reached[]);
// What __FILE__ gives in it.
const char *fileset_file_macro(const struct fileset *set, size_t index);
// Appends a member's text as the compiler should get it.
void fileset_text(const struct fileset *set, size_t index, struct buffer *text);
// A member, with what it includes at any depth as its `others`. Only that array is its own.
struct source fileset_view(const struct fileset *set, size_t index);
void view_free(struct source *view);
