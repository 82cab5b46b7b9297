// The names of the judge's own files in a build folder. Each starts with two underscores, which no
// student's file does there.
#pragma once

#define UNIT_FILE "__unit.c"
#define TAIL_FILE "__unit.h"
#define ASSEMBLY_FILE "__unit.s"
#define OBJECT_FILE "__unit.o"
#define PROGRAM_FILE "__program"
// Each goes before a source's build name: its object as compiled, and as handed to the linker.
#define COMPILED_PREFIX "__compiled-"
#define RENAMED_PREFIX "__renamed-"

// Goes before each global name that the student defines. In a static link, a global called `read`
// or `time` would otherwise clash with the C library's, or stand in for it there.
#define SYMBOL_PREFIX "judge."
// The folder that a teacher's source seems to be in, to the compiler and the sanitizers.
#define PROVIDED_FOLDER "provided/"
