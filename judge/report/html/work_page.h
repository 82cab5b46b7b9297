// The teacher's page of all that one student handed in. It is never handed back.
#pragma once

#include "report/row.h"

#define WORK_FOLDER "work"

// The page's address from the class page, for the student whose feedback is at `feedback_href`. It
// leads to `file`, unless that is NULL.
char *work_href(const char *feedback_href, const char *file);
