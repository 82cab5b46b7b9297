// What a C++ solution may use without an #include.
#include <bits/stdc++.h>
