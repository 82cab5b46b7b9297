// The names of the judge's own files in a build folder. Each starts with two underscores, which no
// student's file does there.
#pragma once

#define SOURCE_FILE "__submission.c"
#define UNIT_STEM "__unit"
#define UNIT_FILE UNIT_STEM ".c"
#define TAIL_FILE UNIT_STEM ".h"
#define ASSEMBLY_FILE UNIT_STEM ".s"
#define OBJECT_FILE UNIT_STEM ".o"
#define PROGRAM_FILE "__program"
