// Why a file did not build, in a beginner's terms. Each returns one sentence, which the caller
// owns.
#pragma once

#include "lang/options.h"
#include "lang/source.h"

// For a file that the compiler or linker rejected; `log` is as the student sees it.
char *diagnose_log(const struct source *source, const struct compile_options *options,
                   const char *log);
// NULL unless the failure has to do with one of the teacher's files, the `others` of `teachers`.
char *diagnose_lab(const struct source *teachers, const struct build_recipe *recipe,
                   const char *log);
// For a valid file that is in neither form.
char *diagnose_form(const struct source *source, const struct compile_options *options);
// NULL unless the file has a function of nearly the right name, or of the name in another type.
char *diagnose_near_miss(const struct source *source, const struct interface *interface);
