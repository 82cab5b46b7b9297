// Why a file did not build, in a beginner's terms. Each returns one sentence, which the caller
// owns.
#pragma once

#include "lang/fileset.h"
#include "lang/options.h"
#include "lang/source.h"

// For a file that the compiler or linker rejected; `log` is as the student sees it.
char *diagnose_log(const struct source *source, const struct compile_options *options,
                   const char *log);
// NULL unless the failure lies between files: the student's, or those and the teacher's.
char *diagnose_files(const struct fileset *files, const struct build_recipe *recipe,
                     const char *log);
// For a valid file that is in neither form.
char *diagnose_form(const struct source *source, const struct compile_options *options);
// NULL unless the file has a function of nearly the right name, or of the name in another type.
char *diagnose_near_miss(const struct source *source, const struct interface *interface);
