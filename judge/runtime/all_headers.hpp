// Stands before <bits/stdc++.h>, which is left out where the light prelude is tried in its place.
#ifndef __JUDGE_LIGHT_PRELUDE
#include_next <bits/stdc++.h>
#endif
