// Loading a large library takes longer than judging a case, and most runs use none of them. So they
// are not linked, and each is loaded by the first call into it.
#pragma once

// It ends the judge if the library is not installed.
void *load_function(const char *library, const char *name);

// The function, with the type that the library's header gives it.
#define ON_DEMAND(library, function) ((__typeof__(function) *)load_function(library, #function))
