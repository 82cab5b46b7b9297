// What the driver and the call built into a submission agree on. Every name is a reserved one,
// since a student's macros are in force where this is used.
#pragma once

struct __judge_argument {
    long long __scalar;
    void *__items; // the items of an array or string, or the rows of a grid
    int __size;
    int __cols;
    int *__col_sizes;
};

#ifdef __cplusplus
extern "C"
#endif
    long long
    __judge_call(const struct __judge_argument *__arguments, long long __varied_value);
