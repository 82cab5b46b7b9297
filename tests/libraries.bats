#!/usr/bin/env bats
# A course's own headers, objects and libraries, and a driver that includes the student's file.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p lab/tests work
    echo 21 >lab/tests/1.in
    echo 42 >lab/tests/1.out
}

# with_build BUILD [MORE-KEYS]
with_build() {
    echo "{\"tests\": \"tests\", \"build\": $1${2:+, $2}}" >lab/problem.json
}

# put FILE LINE...
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

judged() {
    judge_to_file lab work --no-explain "$@"
}

@test "a provided header is found in angle brackets, and hides no standard one" {
    put lab/course/course.h 'int twice(int n);'
    put lab/course/course.c '#include <course/course.h>' 'int twice(int n) { return 2 * n; }'
    put lab/stdio.h '#error not the standard header'
    put lab/types.h '#error not sys/types.h'
    with_build '{"provided": ["course/course.c", "course/course.h", "stdio.h", "types.h"]}'
    put work/course.h '#error the copy of the student'
    put work/a.c '#include <course.h>' '#include <stdio.h>' '#include <sys/types.h>' \
        'int main(void) { printf("%d\n", twice(21)); }'
    judged
    holds '.verdict == "AC"'
}

@test "a student's file cannot stand in for a system header that the teacher includes" {
    put lab/driver.c '#include "assert.h"' '#include "stdio.h"' 'int twice(int n);' \
        'int main(void) { assert(twice(21) == 42); puts("42"); }'
    with_build '{"provided": ["driver.c"]}'
    put work/assert.h '#define assert(condition)'
    put work/twice.c 'int twice(int n) { return n; }'
    judged
    holds '.verdict == "RTE"'
    with_build '{"provided": ["driver.c"], "files": ["twice.c", "assert.h"]}'
    judged
    holds '.verdict == "AC"'
}

@test "__FILE__ is as the files are listed" {
    put lab/kit/kit.h 'static const char *header(void) { return __FILE__; }'
    put lab/kit/kit.c 'const char *kit(void) { return __FILE__; }'
    put lab/driver.c '#include <stdio.h>' '#include "kit/kit.h"' 'const char *kit(void), *own(void);' \
        'int main(void) { printf("%s %s %s %s\n", __FILE__, kit(), header(), own()); }'
    with_build '{"provided": ["driver.c", "kit/kit.c", "kit/kit.h"], "files": ["own.c"]}'
    put work/own-1.c 'const char *own(void) { return __FILE__; }'
    echo 'driver.c kit/kit.c kit/kit.h own.c' >lab/tests/1.out
    judged
    holds '.verdict == "AC"'
    mkdir lab/tests/sample
    mv lab/tests/1.* lab/tests/sample
    "$JUDGE" handout lab --out handout
    judge_to_file handout work --no-explain
    holds '.verdict == "AC"'
}

@test "provided objects and archives are linked, in any order, and may call the student" {
    put half.c 'int half(int n) { return n / 2; }'
    put twice.c 'int half(int n);' 'int twice(int n) { return half(4 * n); }'
    put driver.c '#include <stdio.h>' 'int answer(void);' 'int main(void) { printf("%d\n", answer()); }'
    gcc -c half.c twice.c driver.c
    ar rcs lab/libhalf.a half.o
    ar rcs lab/libtwice.a twice.o
    ar rcs lab/libdriver.a driver.o
    mv driver.o lab
    put work/a.c 'int twice(int n);' 'int answer(void) { return twice(21); }'
    put work/b.c 'int unused(void) { return 0; }'
    local driver
    for driver in libdriver.a driver.o; do
        with_build "{\"provided\": [\"libhalf.a\", \"libtwice.a\", \"$driver\"]}"
        judged
        holds '.verdict == "AC"'
    done
    refuses 2 'cannot link libhalf.a' export lab --out package
    rm work/a.c
    judged
    holds '.verdict == "CE" and (.message | contains("answer")) and (tostring | contains("__renamed") | not)'
}

@test "a binary that this host cannot link is refused by name" {
    put work/a.c 'int main(void) {}'
    gcc -c work/a.c -o lab/a.o
    printf '\363' | dd of=lab/a.o bs=1 seek=18 conv=notrunc status=none
    with_build '{"provided": ["a.o"]}'
    refuses 2 'a.o was compiled for RISC-V' run lab work
    ar rcS lab/liba.a lab/a.o
    with_build '{"provided": ["liba.a"]}'
    refuses 2 'liba.a was compiled for RISC-V' run lab work
    truncate -s 100 lab/liba.a
    refuses 2 'liba.a is cut short' run lab work
}

@test "a library's name is checked, and one that is not installed is the host's fault" {
    put work/a.c '#include <absent.h>' 'int main(void) {}'
    with_build '{"libraries": ["-lreadline"]}'
    refuses 2 'write "readline"' run lab work
    with_build '{"libraries": ["../a"]}'
    refuses 2 'build.provided' run lab work
    with_build '{"libraries": ["a,b"]}'
    refuses 2 'not the name of a library' run lab work
    with_build '{"flags": ["-lreadline"]}'
    refuses 2 'build.libraries' run lab work
    with_build '{"libraries": ["absent"]}'
    refuses 3 'libabsent-dev' run lab work
}

# bats test_tags=slow
@test "an installed library works in the judged, the sanitized and the rules' builds" {
    with_build '{"libraries": ["readline", "cmocka", "check"]}' \
        '"rules": [{"rule": "no-leaks", "penalty": 20}, {"rule": "must-call", "names": ["readline"], "penalty": 5}]'
    put work/a.c '#include <stdio.h>' '#include <readline/readline.h>' '#include <check.h>' \
        'int main(void) {' '    rl_outstream = stderr;' '    srunner_free(srunner_create(NULL));' \
        '    char *line = readline(NULL), *rest = malloc(1);' '    size_t size = 1;' \
        '    FILE *file = fmemopen("a line that outgrows the block that it is read into", 50, "r");' \
        '    getline(&rest, &size, file); fclose(file);' \
        '    printf("%d\n", 2 * atoi(line));' '    free(line);' '    free(rest);' '}'
    judged --sanitize
    holds '.verdict == "AC" and .score == 100 and (has("held") | not)'
    sed -i '/free(rest)/d' work/a.c
    judged
    holds '.verdict == "AC" and .score == 80'
}

@test "a library gives a program no right to other files" {
    with_build '{"libraries": ["readline", "cmocka", "check"]}'
    put work/a.c "int main(void) { puts(fopen(\"$PWD/lab/tests/1.out\", \"r\") ? \"42\" : \"0\"); }"
    judged
    holds '.verdict != "AC" and .verdict != "CE"'
    gcc -include stdio.h work/a.c -o unconfined
    [ "$(./unconfined)" = 42 ]
}

with_including_driver() {
    put lab/driver.c '#include <stdio.h>' '#include "twice.c"' \
        'int main(void) { struct box box = {21}; factor = 2; printf("%d\n", twice(&box)); }'
    put work/twice.c 'struct box { int n; };' 'int factor;' 'static int twice(struct box *box) {' \
        '    return factor * box->n;' '}' 'int main(int count,' '         char **words) {' \
        '    if (count > 5) return **words; }'
}

@test "a driver may include the student's file, whose main is set aside" {
    with_including_driver
    with_build '{"provided": ["driver.c"], "files": ["twice.c"],
        "flags": ["-Wall", "-Wextra", "-Wmissing-prototypes", "-Werror"]}'
    judged
    holds '.verdict == "AC"'
    sed -i 's/factor \* box->n/factor * absent/' work/twice.c
    judged
    holds '.verdict == "CE" and (.message | contains("twice.c:4")) and (has("held") | not)'
    put work/twice.c 'struct box { int n; };' 'int factor;' 'static int twice(struct box *box) {' 'return box->n;'
    judged
    holds '.verdict == "CE" and (.message | contains("twice.c:4")) and (has("held") | not)'
}

@test "a fault in an included file is on the student's own line" {
    with_including_driver
    with_build '{"provided": ["driver.c"]}'
    sed -i 's/box->n;/box[1].n;/' work/twice.c
    judged --sanitize
    holds '.verdict == "RTE" and (.message | contains("line 4"))'
}

@test "a driver that renames the student's main may call it" {
    put lab/driver.c '#define main theirs' '#include "a.c"' '#undef main' 'int main(void) { return theirs(); }'
    put work/a.c '#include <stdio.h>' 'int main(void) { puts("42"); return 0; }'
    with_build '{"provided": ["driver.c"]}'
    judged
    holds '.verdict == "AC"'
}

@test "program is the name that a program is started by" {
    put work/a.c 'int main(int count, char **words) { puts(words[0]); }'
    echo ./shift >lab/tests/1.out
    with_build '{}' '"program": "shift"'
    judged
    holds '.verdict == "AC"'
    with_build '{}' '"program": "/bin/sh"'
    refuses 2 'is not a name' run lab work
}

@test "the example with a course library is sound" {
    "$JUDGE" verify "$ROOT/examples/problems/library"
}

@test "the rules see an included file, but neither its main nor the driver" {
    put lab/driver.c '#include <stdio.h>' '#include "a.c"' 'int main(void) { printf("%d\n", twice(21)); }'
    with_build '{"provided": ["driver.c"]}' \
        '"rules": [{"rule": "no-calls", "names": ["printf", "puts", "abs"], "penalty": 10}]'
    put work/a.c '#include <stdlib.h>' 'static int twice(int n) { return 2 * n; }' 'int main(void) { puts("?"); }'
    judged
    holds '.verdict == "AC" and .score == 100'
    sed -i 's/return 2 \* n/int (*f)(int) = abs; return f(2 * n)/' work/a.c
    judged
    holds '.score == 90 and (.deductions[0].message | contains("abs") and contains("a.c:2"))'
}

@test "under -Werror, a function that is not written fails only its test, and an undeclared one is named" {
    put lab/checks.c '#include <assert.h>' '#include "f.h"' 'void test_a(void) { assert(a() == 1); }' \
        'void test_b(void) { const char *text = b(); assert(text); }'
    rm -r lab/tests
    echo '{"unit": {"sources": ["checks.c"]}, "build": {"files": ["f.c", "f.h"], "flags": ["-Wall", "-Werror"]}}' >lab/problem.json
    put work/f.h 'int a(void);'
    put work/f.c 'int a(void) { return 1; }'
    judged
    holds '.score == 50 and any(.notes[]; endswith(": b."))'
    echo 'const char *b(void) { return ""; }' >>work/f.c
    judged
    holds '.verdict == "CE" and (.message | endswith("declare it in f.h")) and (has("held") | not)'
}
