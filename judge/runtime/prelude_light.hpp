// The part of the C++ prelude that most functions need. The rest would double the compiler's time,
// even when it is precompiled, and the linker's too.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>
// A build that is not optimised has nothing precompiled, and would have to parse all of these.
#ifdef __OPTIMIZE__
#include <array>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <limits>
#include <list>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <stack>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
// These cost nothing, and bring the macros that the rest would define.
#include <cerrno>
#include <cfenv>
#include <cinttypes>
#include <clocale>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstddef>
#include <ctime>
#include <cuchar>
#include <cwchar>
#include <cwctype>
#include <libintl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <syscall.h>
#endif
