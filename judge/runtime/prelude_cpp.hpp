// What a C++ solution may use without an #include.
#include <bits/stdc++.h>
// From g++ 16 on, that header leaves this one out.
#include <cassert>
