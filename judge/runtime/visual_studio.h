/* Stands in for the headers that Visual Studio's wizard puts into every console project. A header
   of the same name that was handed in is found first. It is C89, for a teacher's flags. */
#ifndef __JUDGE_VISUAL_STUDIO
#define __JUDGE_VISUAL_STUDIO
#include <stdio.h>

typedef char TCHAR, _TCHAR;
#define _T(text) text
#define _tmain main
#endif
