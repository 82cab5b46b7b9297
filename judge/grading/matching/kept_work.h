// For --add: the work that a result folder holds from earlier runs.
#pragma once

#include "grading/matching/students.h"

// Puts it before what each student of the class has handed in now.
bool class_add_kept_work(struct class *class, const char *folder, struct error *error);
