// What a problem says about the build: the teacher's flags and files.
#pragma once

#include "base/digest.h"
#include "lang/source.h"

// Starts as {0}, which asks for the default build.
struct build_recipe {
    struct strings flags;
};
#define AUTO_RECIPE AUTO(recipe_free)

// Refuses, by name, a flag that is not known to be harmless.
bool recipe_add_flag(struct build_recipe *recipe, const char *flag, struct error *error);
void recipe_free(struct build_recipe *recipe);

// The rest take NULL for the default build.
bool recipe_has_flags(const struct build_recipe *recipe);
// Whether the recipe was written for C, as one with -std=c99 is.
bool recipe_is_c_only(const struct build_recipe *recipe);
// Adds the flags that mean something to this language's compiler.
void recipe_flags_for(const struct build_recipe *recipe, const struct language *language,
                      struct strings *flags);
void recipe_digest(const struct build_recipe *recipe, struct digest *digest);
// Whether the flag turns warnings into errors.
bool flag_makes_errors(const char *flag);
