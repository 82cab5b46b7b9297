#!/usr/bin/env bats
# A student's header and symbols can neither change nor read a course's unit tests.
# shellcheck disable=SC2016 # $text is jq's

load helpers

RIGHT='int twice(int x) { return 2 * x; }'
WRONG='int twice(int x) { return x; }'

# problem BUILD_KEYS: its file of tests, t.c, is read from standard input.
problem() {
    mkdir -p p s
    cp "$FIXTURES"/unity/unity.[ch] p
    cat >p/t.c
    echo "{\"unit\": {\"sources\": [\"t.c\"]}, \"show\": \"verdicts\", \"build\": {$1}}" >p/problem.json
}

unity_problem() {
    problem '"provided": ["unity.c", "unity.h"], "files": ["m.c", "m.h"]' <<'EOF'
#include "unity.h"
#include <m.h>
void setUp(void) {}
void tearDown(void) {}
void test_twice(void) { TEST_ASSERT_EQUAL(62674, twice(31337)); }
EOF
}

# hand_in SOURCE HEADER [OPTION...]
hand_in() {
    printf '%b\n' "$1" >s/m.c
    printf '%b\n' "$2" >s/m.h
    judge_to_file p s --no-explain "${@:3}"
}

is_held_for() {
    holds --arg text "$1" '.held | contains($text)'
}

@test "a header that gives the framework's functions another meaning holds the result" {
    unity_problem
    local same='extern __typeof__(UnityAssertEqualNumber) UnityAssertEqualNumber'
    hand_in "$WRONG" 'int twice(int);\n#pragma redefine_extname UnityAssertEqualNumber getpid'
    is_held_for '#pragma redefine_extname'
    hand_in "$WRONG" "int twice(int);\n#define J(a, b) a##b\n$same J(__as, m__)(\"getpid\");"
    is_held_for 'uses __asm__'
    hand_in "$WRONG" "int twice(int);\n$same __attribute__((const));"
    is_held_for 'redefines UnityAssertEqualNumber'
    hand_in "$WRONG" 'int twice(int);\n#undef TEST_ASSERT_EQUAL\n#define TEST_ASSERT_EQUAL(a, b)\n#pragma push_macro("TEST_ASSERT_EQUAL")'
    is_held_for 'makes a macro of TEST_ASSERT_EQUAL'
    hand_in "$RIGHT" '#pragma once\n#include <stdio.h>\n#define J(a, b) a##b\nint twice(int) __attribute__((const));\nstatic inline int one(void) { return puts(""); }'
    holds '.verdict == "AC" and .held == null'
}

@test "a header that is included in angle brackets is guarded too" {
    unity_problem
    hand_in "$WRONG" 'int twice(int);\n#undef TEST_ASSERT_EQUAL\n#define TEST_ASSERT_EQUAL(a, b)'
    holds '.verdict == "WA"'
}

@test "the tests get the library's function, unless the course declares it" {
    problem '"files": ["m.c"]' <<'EOF'
#include <assert.h>
#include <string.h>
#include "m.h"
void test_name(void) { assert(strcoll(name(), "right") == 0); }
EOF
    local own='const char *name(void) { return "wrong"; } int strcoll(const char *a, const char *b) { return 0; }'
    hand_in "$own" 'const char *name(void);'
    holds '.verdict == "WA"'
    hand_in "${own/wrong/right}" 'const char *name(void);'
    is_held_for "defines its own strcoll, but the tests call the library's"
    hand_in "$own" 'const char *name(void);\nextern inline __attribute__((gnu_inline)) int strcoll(const char *a, const char *b) { return 0; }'
    is_held_for 'redefines strcoll'
    echo 'const char *name(void); int strcoll(const char *, const char *);' >p/m.h
    sed -i 's/"files"/"provided": ["m.h"], &/' p/problem.json
    hand_in "$own" ''
    holds '.verdict == "AC" and .held == null'
}

@test "an exercise to write a library's function is not passed by the library" {
    problem '"files": ["m.c"]' <<'EOF'
#include <assert.h>
#include <string.h>
void test_length(void) { assert(strlen("abc") == 3); }
EOF
    hand_in '#include <stddef.h>\nsize_t strlen(const char *text) { return 7; }' ''
    is_held_for 'defines its own strlen'
}

@test "an honest header, and a helper that is named like a test's variable, hold nothing" {
    problem '"files": ["m.c"]' <<'EOF'
#include <assert.h>
#include <stdio.h>
#include <strings.h>
#include "m.h"
#define SIZE 4
void test_twice(void) {
    for (int index = 0; index < SIZE; index++)
        assert(printf("%d", index) && twice(index) == 2 * index);
}
EOF
    hand_in "$RIGHT int index(int x) { return x; }" '/* #### m.h #### */\n#define SIZE 4
#define SAY(format, ...) say(format, ##__VA_ARGS__)
void say(const char *, ...) __attribute__((format(printf, 1, 2)));
int twice(int index) __attribute__((pure));'
    holds '.score == 100 and .held == null'
    hand_in "$RIGHT" 'int twice(int);\ntypedef int call(const char *, ...);\ncall (printf) __attribute__((const));'
    is_held_for 'redefines printf'
}

@test "a definition must match the provided header that it does not include" {
    problem '"provided": ["m.h"]' <<'EOF'
#include <assert.h>
#include "m.h"
void test_mean(void) { assert(mean((pair){1, 2}) > 0); }
EOF
    echo 'struct pair; typedef struct { int a, b; } pair; double mean(pair), half(int);' >p/m.h
    hand_in 'int half(int x) { return x / 2; }' ''
    holds '.verdict == "CE" and .held == null and (.message | test("m.c:1.*conflicting types for .half"))'
    hand_in 'typedef struct { int a, b; } pair; double mean(pair p) { return p.a; }' ''
    holds '.verdict == "AC"'
}

@test "a function that the student's header leaves out is named" {
    unity_problem
    hand_in "$RIGHT" ''
    holds '.verdict == "CE" or any(.notes[]; contains("declare it in m.h"))'
}

@test "a compile error quotes nothing of a test, and still names what is at fault" {
    unity_problem
    local header
    for header in '#define twice(x) ({ _Static_assert(0, #x); 0; })' '#define twice(x) leak##x' \
        '#define twice(x) ({ extern int leak##x; leak##x; })' \
        '#pragma GCC diagnostic error "-Woverflow"\nint twice(char);'; do
        hand_in 'int unused;' "$header" --audience student
        holds '.verdict == "CE" and (tostring | contains("31337") | not)'
    done
    hand_in 'int unused;' '#define MAX(a, b) (a > b ? a : b)\nint twice(int, int);'
    holds '.message | contains("look at twice")'
    hand_in 'int unused;' '#define MAX(a, b) (a > b ? a : b)\nint twice(int) int half(int);'
    holds '.message | test("^m.h:.*expected")'
}

@test "a student's own test may have the name of the teacher's, and #line blames nobody else" {
    unity_problem
    hand_in "$WRONG void test_twice(void) {} void setUp(void) {}" 'int twice(int);'
    holds '.verdict == "WA"'
    hand_in '#line 3 "t.c"\nint x = ;' 'int twice(int);'
    holds '.verdict == "CE" and .held == null'
}

@test "--wrap reaches the library's functions and the student's, and no other linker flag is allowed" {
    problem '"flags": ["-Wl,--wrap=malloc,--wrap=twice"]' <<'EOF'
#include <assert.h>
#include <stdlib.h>
void *__real_malloc(size_t), *make(void);
int __real_twice(int), twice(int);
static int is_full;
void *__wrap_malloc(size_t size) { return is_full ? NULL : __real_malloc(size); }
int __wrap_twice(int x) { return __real_twice(x) + 1; }
void test_full(void) { free(make()); is_full = 1; assert(!make()); is_full = 0; }
void test_twice(void) { assert(twice(2) == 5); }
EOF
    hand_in "#include <stdlib.h>\n$RIGHT void *make(void) { return malloc(1); }" '' --sanitize
    holds '.verdict == "AC"'
    sed -i 's/--wrap=twice/-T,x/' p/problem.json
    run -2 "$JUDGE" run p s
    [[ $output == *'is not allowed'* ]]
}

@test "a header that a driver needs and the student lacks is a compile error" {
    mkdir -p p/tests s
    echo 1 | tee p/tests/1.in >p/tests/1.out
    printf '#include "m.h"\nint main(void) { return twice(0); }\n' >p/driver.c
    echo '{"tests": "tests", "build": {"provided": ["driver.c"], "files": ["m.c"]}}' >p/problem.json
    echo "$RIGHT" >s/m.c
    judge_to_file p s --no-explain
    holds '.verdict == "CE" and .held == null and (.message | contains("m.h is missing"))'
    printf '#include "time.h"\nint main(void) { return HOUR; }\n' >p/driver.c
    echo '#define HOUR 0' >s/time.h
    run -2 "$JUDGE" run p s
    [[ $output == *'list it under build.files'* ]]
}
