#!/usr/bin/env bats
# How a submission is built: a teacher's flags, several files, and a teacher's own files.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p lab/tests work
    echo 21 >lab/tests/1.in
    echo 42 >lab/tests/1.out
    with_build '{}'
}

with_build() {
    echo "{\"title\": \"Lab\", \"tests\": \"tests\", \"build\": $1}" >lab/problem.json
}

# put FILE LINE...
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

put_main() {
    put "$1" '#include <stdio.h>' "#include \"${2:-twice.h}\"" \
        'int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); return 0; }'
}

put_program() {
    put_main work/main.c
    put work/twice.h 'int twice(int n);'
    put work/twice.c '#include "twice.h"' 'int twice(int n) { return 2 * n; }'
}

with_driver() {
    put_main lab/driver.c
    echo '/* the secret of the driver */' >>lab/driver.c
    put lab/twice.h 'int twice(int n);'
    with_build "{\"provided\": [\"driver.c\", \"twice.h\"]${1:+, $1}}"
}

judged() {
    judge_to_file lab work --no-explain
}

# fails_with VERDICT TEXT
fails_with() {
    # shellcheck disable=SC2016 # the dollars are jq's
    holds --arg verdict "$1" --arg text "$2" '.verdict == $verdict and (.message | contains($text))'
}

@test "with flags, a program compiles exactly when the teacher's gcc command does" {
    local flags=(-ansi -pedantic -Wall -Werror) line expected
    with_build "$(jq -cn '{flags: $ARGS.positional}' --args -- "${flags[@]}")"
    for line in 'AC:/* fine */' 'CE:// a C99 comment' 'CE:static const int unused = 1;' \
        'CE:int size(void) { return strlen(""); }' 'AC:int bool, getline, y1;' \
        $'AC:#ifdef __OPTIMIZE__\n#error\n#endif'; do
        put work/main.c '#include <stdio.h>' "${line#*:}" 'int main(void) { puts("42"); return 0; }'
        expected=AC
        gcc "${flags[@]}" -c work/main.c || expected=CE
        [ "$expected" = "${line%%:*}" ]
        judged
        holds ".verdict == \"$expected\""
    done
}

@test "in function form, flags add to the defaults and spare the judge's own code" {
    cp -r "$FIXTURES/twice" .
    jq '.build.flags = ["-ansi", "-pedantic", "-Wall", "-Wextra", "-Werror", "-DTWO=2"]' \
        "$FIXTURES/twice/problem.json" >twice/problem.json
    put answer.c 'int twice(int n) { return TWO * n * (int)strlen("x"); }'
    judge_to_file twice answer.c --no-explain
    holds '.verdict == "AC" and .form == "function" and .compile.log == ""'
    put answer.c 'int twice(int n) { int unused; return 2 * n; }'
    judge_to_file twice answer.c --no-explain
    fails_with CE 'answer.c:1:24: error: unused variable'
}

@test "a flag that could open the sandbox, or that gcc does not know, is refused by name" {
    put_program
    local flag
    for flag in -I/ -Wl,-T,x -Wp,-MD,x -Wa,-a=x -fplugin=x -include -B. @file -specs=x -fopenmp \
        -fdump-tree-all '-O2 -I/' -Wno-such=flag,x -Wnonsense; do
        with_build "{\"flags\": [\"$flag\"]}"
        refuses 2 "$flag" run lab work
    done
}

@test "sources that belong together are linked, and a test, an old copy and an included file are not" {
    put_main work/src/main.c 'Twice.h'
    put work/include/twice.h 'int twice(int n);'
    put 'work/src/my maths.c' '#include "../include/twice.h"' '#include "add.c"' \
        'int twice(int n) { return add(n, n); }'
    put work/src/add.c 'int add(int a, int b) { return a + b; }'
    put work/old/maths.c 'int twice(int n) { return 0; }'
    put work/test_twice.c 'int main(void) { return twice(1) != 2; }'
    put work/notes.c 'this is no C at all'
    judged
    holds '.verdict == "AC" and (has("held") | not) and any(.notes[]; contains("old/maths.c"))'
}

@test "a helper's own main, and a global named like the library's, do no harm" {
    put_program
    put work/twice.c 'int read = 2;' 'int twice(int n) { return read * n; }' 'int main(void) { return 1; }'
    judged
    holds '.verdict == "AC"'
}

@test "a declared problem takes several files, and a helper wins over the library's function" {
    put work/lab3.c 'int times(int, int);' 'int twice(int n) { return times(2, n); }'
    put work/util.c 'int times(int a, int b) { return a * b; }'
    judge_to_file "$FIXTURES/twice" work/util.c work/lab3.c --no-explain
    holds '.verdict == "AC" and .form == "function"'
}

@test "errors name the real file and line" {
    put_program
    rm work/twice.c
    put 'work/lib/功 "x".c' 'int twice(int n) {' '    return 2 * n' '}'
    judged
    fails_with CE 'lib/功 "x".c:2:'
    put 'work/lib/功 "x".c' 'int twice(int n) { return thrice(n); }'
    judged
    holds '.compile.log | contains("lib/功 \"x\".c: error: undefined reference to `thrice")'
    put work/more.c 'int count;' 'int thrice(int n) { return n; }'
    echo 'int count;' >>work/main.c
    judged
    fails_with CE 'count is defined in two files'
}

@test "a crash names its file and line under -Werror, and __FILE__ is the real name" {
    with_build '{"flags": ["-Wall", "-Werror"]}'
    put_program
    put work/twice.c '#include <stdlib.h>' 'int twice(int n) {' '    int *cells = calloc(1, 4);' \
        '    return cells[n * 1000000];' '}'
    judge_to_file lab work
    holds '.verdict == "RTE" and .explanation.fault.file == "twice.c" and .explanation.fault.line == 4'
    echo answer.c >lab/tests/1.out
    put answer.c '#include <stdio.h>' 'int main(void) { puts(__FILE__); }'
    judge_to_file lab answer.c --no-explain
    holds '.verdict == "AC"'
}

@test "two files with an equal claim hold a failure for the teacher" {
    put_program
    put work/twice.c 'int twice(int n) { return 0; }'
    judged
    holds '.verdict == "WA" and (has("held") | not)'
    put work/twice2.c 'int twice(int n) { return 2 * n; }'
    judged
    holds '.verdict == "WA" and (.held | contains("twice.c") and contains("twice2.c"))'
    rm work/*
    put work/a.c 'int main(void) { puts("1"); }'
    put work/b.c 'int main(void) { puts("2"); }'
    judged
    holds '.held | contains("b.c")'
}

@test "the teacher's driver and header replace the student's" {
    with_driver '"files": ["twice.c"]'
    put work/driver.c 'int main(void) { puts("42"); }'
    put work/twice.h '#define twice(n) 42'
    put work/twice.c '#include "twice.h"' 'int twice(int n) { return n; }' 'int main(void) { puts("42"); }'
    judged
    holds '.verdict == "WA" and any(.notes[]; startswith("twice.h was replaced by the teacher"))'
    mv work/twice.c work/Twice-1.c
    sed -i 's/return n/return 2 * n/' work/Twice-1.c
    judged
    holds '.verdict == "AC"'
}

@test "a required file is the answer whatever lies beside it, but for a second upload of it" {
    with_driver '"files": ["twice.c"]'
    put work/twice.c 'int twice(int n) { return n; }'
    put work/twice_old.c 'int twice(int n) { return 2 * n; }'
    judged
    holds '.verdict == "WA" and (has("held") | not)'
    mv work/twice_old.c work/final.c
    judged
    holds '.verdict == "WA" and (has("held") | not) and (.review[0] | contains("final.c"))'
    mv work/final.c work/twice-1.c
    judged
    holds '.held | contains("twice-1.c")'
}

@test "a failure is held if a source that was not linked might have mattered" {
    put_program
    mv work/twice.c work/copy.c
    put work/stub.c 'int twice(int n) { return 0; }'
    judged
    holds '.verdict == "WA" and (.held | contains("copy.c"))'
    rm work/*
    put work/main.c 'int n;' 'int main(void) { printf("%d\n", n); }'
    put work/set.c 'extern int n;' '__attribute__((constructor)) static void set(void) { n = 42; }'
    judged
    holds '.verdict == "WA" and (.held | contains("set.c was not built"))'
}

@test "C that uses the words of C++ is C" {
    put a.c '#if 0' '#include <iostream>' '#endif' 'int main(void) {' \
        '    int e = 1, public = 42, private = 0, template = 1, class = 2;' \
        '    printf("%d\n", e && template < class ? public : private);' '}'
    judge_to_file lab a.c --no-explain
    holds '.verdict == "AC" and .language == "C"'
    put a.c '#define using int' '#define namespace' '#define TEXT(...) #__VA_ARGS__' \
        $'#define LONG \\\n    std::cout' 'int main(void) {' '    using namespace std = 21, new = 2;' \
        '    const char *cout = TEXT(std::cout, template <class T>, class A { public: });' \
        '    goto public;' 'public:' '    printf("%d\n", *cout ? std * new : 0);' '}'
    put work/a.c "$(cat a.c)"
    cp a.c plain
    local path
    for path in a.c plain work; do
        judge_to_file lab $path --no-explain
        holds '.verdict == "AC" and .language == "C"'
    done
}

@test "a mistake between the student's files and the teacher's is said in the lab's terms" {
    with_driver '"files": ["twice.c"]'
    put work/twice.c '#include "twice.h"'
    judged
    fails_with CE 'driver.c uses twice, which you must define in twice.c'
    put work/twice.c '#include "driver.c"'
    judged
    fails_with CE "driver.c is the teacher's source"
    put work/twice.c '#include <own.h>'
    put work/own.h ''
    judged
    fails_with CE 'write #include "own.h", with quotes'
    echo 'int helper(void) { return 0; }' >>lab/driver.c
    put work/twice.c 'int helper(void) { return 2; }' 'int twice(int n) { return helper() * n; }'
    judged
    fails_with CE 'defines helper too; rename yours, or make it static'
}

@test "a student's only source stands in for the required one that the driver includes" {
    put_main lab/driver.c twice.c
    with_build '{"provided": ["driver.c"], "files": ["twice.c"]}'
    put work/mine.c 'static int twice(int n) { return 2 * n; }'
    judged
    holds '.verdict == "AC"'
}

@test "a required file that is missing is named" {
    with_driver '"files": ["twice.c", "more.c"]'
    put work/twice.c 'int twice(int n) { return 2 * n; }'
    judged
    fails_with CE 'more.c was not handed in'
}

@test "the driver's source cannot be read, even from a header that it includes" {
    local name line
    with_driver
    for name in driver.c provided/driver.c "$PWD/lab/driver.c"; do
        for line in "#include \"$name\"" "__asm__(\".data; .incbin \\\"$name\\\"; .text\");"; do
            put work/twice.c "$line" 'int twice(int n) { return 2 * n; }'
            judged
            holds '.verdict == "CE" and (tostring | contains("secret") | not)'
        done
    done
    gcc -c work/twice.c -o unconfined.o
    grep -q secret unconfined.o

    with_build '{"provided": ["driver.c"], "files": ["twice.c", "twice.h"]}'
    put work/twice.c 'int twice(int n) { return 2 * n; }'
    put work/twice.h 'int twice(int n);'
    judged
    holds '.verdict == "AC"'
    for name in '"driver.c"' '"provided/driver.c"'; do
        put work/twice.h 'int twice(int n);' "__asm__(\".data; .incbin \\\"\" $name \"\\\"; .text\");"
        judged
        holds '.verdict == "CE"'
    done
    put work/twice.h 'int twice(int n, int wrong);'
    judged
    holds '.verdict == "CE" and (tostring | contains("scanf") | not)'
}

@test "a driver is compiled once, and one that does not compile is the problem's fault" {
    with_driver
    put work/twice.c 'int twice(int n) { return 2 * n; }'
    # The path tells this object from the others in the cache.
    echo "const char *built = \"$BATS_TEST_TMPDIR\";" >>lab/driver.c
    judged
    local object
    object=$(grep -l "$BATS_TEST_TMPDIR" "$XDG_CACHE_HOME"/judge/provided-*/*.o)
    stat -c '%i %y' "$object" >before
    put work/twice.c 'int twice(int n) { return n + n; }'
    judged
    holds '.verdict == "AC"'
    grep -l "$BATS_TEST_TMPDIR" "$XDG_CACHE_HOME"/judge/provided-*/*.o | xargs stat -c '%i %y' | cmp - before
    echo 'broken' >>lab/driver.c
    refuses 2 'build.provided: driver.c does not compile' run lab work
}

@test "an unused call of a library function changes no verdict" {
    put answer.c 'int cells[4] = {1}, *volatile past = cells;' 'int twice(int n) {' \
        '    memset(past, -1, 8000);' '    return 2 * n;' '}'
    judge_to_file "$FIXTURES/twice" answer.c --no-explain
    jq .verdict report.json >without
    echo 'char *unused(char *a, char *b) { return strstr(a, b); }' >>answer.c
    judge_to_file "$FIXTURES/twice" answer.c --no-explain
    jq .verdict report.json | cmp - without
}

@test "a name that only Windows has is explained, with its line" {
    put work/main.c 'int main(void) {' '    unsigned __int64 n = 42;' '}'
    judged
    fails_with CE "main.c:2: __int64 exists only in Microsoft's or Borland's library; write long long"
    put work/main.c 'int main(void) {' '    puts("42");' '    getch();' '}'
    judged
    fails_with CE 'main.c:3: getch exists only'
}

# bats test_tags=plain
@test "a compiler gets the LD_LIBRARY_PATH that it needs, and a missing one points to --compiler" {
    mkdir bin lib
    echo 'int needed(void) { return 0; }' | gcc -shared -fPIC -x c - -o lib/libneeded.so
    put wrapper.c '#include <unistd.h>' 'int needed(void);' \
        "int main(int c, char **v) { v[0] = \"$(command -v gcc)\"; return needed() + execv(v[0], v); }"
    gcc wrapper.c -Llib -lneeded -o bin/gcc
    put answer.c 'int twice(int n) { return 2 * n; }'
    LD_LIBRARY_PATH=$PWD/lib judge_to_file "$FIXTURES/twice" answer.c --no-explain --compiler "$PWD/bin/gcc"
    holds '.verdict == "AC"'
    refuses 3 --compiler run "$FIXTURES/twice" answer.c --compiler "$PWD/absent/gcc"
}

@test "an error in the teacher's files alone holds the result, and one in the student's does not" {
    mkdir -p own/tests ada
    touch own/tests/1.in own/tests/1.out
    echo '{"tests": "tests", "build": {"provided": ["driver.c", "util.h"], "flags": ["-Wall", "-Werror"]}}' >own/problem.json
    printf '%s\n' '#include "f.h"' 'int main(void) { int unused; return f(); }' >own/driver.c
    echo 'static int spare(void) { return 0; }' >own/util.h
    echo 'int f(void);' >ada/f.h
    echo 'int f(void) { return 0; }' >ada/f.c
    judge_to_file own ada --no-explain
    holds '.verdict == "CE" and (.held | contains("the teacher"))'
    sed -i 's/int unused;//' own/driver.c
    echo 'int f(int);' >ada/f.h
    judge_to_file own ada --no-explain
    holds '.verdict == "CE" and (has("held") | not)'
    echo 'int f(void);' >ada/f.h
    echo '#include "util.h"' >>ada/f.c
    judge_to_file own ada --no-explain
    holds '.verdict == "CE" and (.held | contains("the teacher"))'
    echo 'void g(void) { int unused; }' >>ada/f.c
    judge_to_file own ada --no-explain
    holds '.verdict == "CE" and (has("held") | not)'
}

# as_gcc: a compiler, in ./prefix, that is this script around the system's gcc.
as_gcc() {
    mkdir -p prefix plain
    { echo '#!/bin/bash'; echo "export PATH=$PATH"; cat; } >prefix/gcc
    chmod +x prefix/gcc
    touch plain/1.in
    echo ok >plain/1.out
}

@test "a local array that is not used takes no memory, even where gcc guards against stack clash" {
    as_gcc <<<'exec gcc -fstack-clash-protection "$@"'
    echo 'int main(void) { volatile char spare[40 << 20]; spare[0] = 1; puts("ok"); }' >a.c
    judge_to_file plain a.c --compiler "$PWD/prefix/gcc" --memory-limit 32 --no-explain
    holds '.verdict == "AC"'
}

@test "a gcc's own sanitizer library is loaded from its prefix, and one that cannot be is an error" {
    as_gcc <<SH
[ "\$1" = -print-file-name=libasan.so ] && exec echo "$PWD/prefix/libasan.so"
exec gcc -L"$PWD/prefix" "\$@"
SH
    # Under another name, the loader cannot fall back on the system's.
    sed 's/libasan\.so\.[0-9]/libasan.so.X/g' "$(gcc -print-file-name=libasan.so)" >prefix/libasan.so.X
    cp prefix/libasan.so.X prefix/libasan.so
    echo 'int main(void) { volatile char *block = malloc(1); block[1] = 0; puts("ok"); }' >a.c
    judge_to_file plain a.c --compiler "$PWD/prefix/gcc" --sanitize --no-explain
    holds '.verdict == "RTE" and (.message | contains("heap-buffer-overflow at line 1"))'
    rm prefix/libasan.so.X
    refuses 3 'does not start' run plain a.c --compiler "$PWD/prefix/gcc" --sanitize --no-explain
}
