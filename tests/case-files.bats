#!/usr/bin/env bats
# The files beside a case, `extends`, an archive of tests, and a whole case for --input.
# shellcheck disable=SC2016
load helpers

EXAMPLE=$ROOT/examples/problems/errors
GREET=$EXAMPLE/submissions/accepted/greet.c

# put PATH TEXT: TEXT may have printf's escapes.
put() {
    mkdir -p "$(dirname "$1")"
    printf '%b' "$2" >"$1"
}

# It prints its arguments, $WORD, the file `given` and its input.
write_shower() {
    cat >show.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) printf("<%s>", argv[i]);
    if (getenv("WORD")) printf("[%s]", getenv("WORD"));
    FILE *file = argc > 1 ? fopen("in/given", "r") : NULL;
    for (int c; file && (c = getc(file)) != EOF;) putchar(c);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    return argc > 2 ? 3 : 0;
}
END
}

@test "the example passes verify, and keeps its files through gen and handout" {
    "$JUDGE" new p --kind errors
    "$JUDGE" verify p
    "$JUDGE" gen p --out cases
    for part in morning.env none.err none.desc; do cmp "p/tests/$part" "$(find cases -name "$part")"; done
    cp p/tests/none.* p/tests/morning.* p/tests/sample/
    "$JUDGE" handout p --out handout
    judge_to_file handout "$GREET"
    holds '.verdict == "AC" and (.cases | map(.title) | sort) == ["complains without a name", "greets a name", "uses GREETING"]'
    holds 'has("debug_output") | not'
    put q/1.in '' && put q/1.err oops
    refuses 2 'has a .env or a .err file' export q --out package
}

@test "standard error is judged, and its difference has its own heading" {
    sed 's/usage:/Usage:/' "$GREET" >upper.c
    judge_to_file "$EXAMPLE" upper.c
    holds '.verdict == "WA" and .explanation.difference.stream == "stderr" and (.explanation | has("debug_output") | not)'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    run -1 "$JUDGE" run "$EXAMPLE" upper.c --format text
    [[ $output == *"On standard error"* ]]
    run -1 "$JUDGE" run "$EXAMPLE" upper.c --format html
    [[ $output == *"Expected on standard error"*"Your standard error"* ]]
    cp -r "$EXAMPLE" p
    put p/problem.json '{"tests": "tests", "compare": {"case": "ignore"}}'
    "$JUDGE" run p upper.c
}

@test "a .rc is a case without an input, and the files may be saved in any way" {
    put tests/a.ERR '\xef\xbb\xbfusage: greet NAME\r\n' && put tests/a.Rc '2\r\n'
    put tests/b.args Bo && put tests/b.out 'Olá you, Bo!'
    printf '# a comment\r\nexport GREETING="Olá you"\r\n' | iconv -f UTF-8 -t UTF-16 >tests/B.ENV
    printf 'two\r\n  lines\r\n' | iconv -f UTF-8 -t UTF-16 >tests/b.DESC
    judge_to_file tests "$GREET"
    holds '.verdict == "AC" and (.cases | map(.title)) == [null, "two lines"]'
    echo 'int main(void) {}' >empty.c
    put lone/1.in '' && put lone/1.err oops && put lone/2.rc 1 && put lone/build.err 'a log'
    judge_to_file lone empty.c --no-explain
    holds '(.cases | map(.verdict)) == ["WA", "WA"]'
}

@test "an input without a telling name is still read beside .err and .rc" {
    write_shower
    put tests/1.txt one && put tests/1.out one && put tests/1.err ''
    put other/1.txt one && put other/1.out one && put other/1.rc 0
    "$JUDGE" run tests show.c
    "$JUDGE" run other show.c
}

@test "a .env or a .desc that cannot be used is refused by name" {
    put tests/1.in x && put tests/1.out x
    for name in LD_PRELOAD ASAN_OPTIONS UBSAN_OPTIONS PYTHONPATH __JUDGE_X GLIBC_TUNABLES; do
        put tests/1.env "A=1\n$name=x\n"
        refuses 2 "tests/1.env: line 2: a case may not set $name" gen tests --out cases
    done
    put tests/1.env 'A = 1' && refuses 2 'expected NAME=VALUE' gen tests --out cases
    put tests/1.env 'A=1\nA=2' && refuses 2 'A is set twice' gen tests --out cases
    mv tests/1.env tests/2.env && refuses 2 'tests/2.env belongs to no case' gen tests --out cases
    mv tests/2.env tests/2.desc && refuses 2 'tests/2.desc belongs to no case' gen tests --out cases
}

@test "every format gives students the title, and nothing of a hidden .err or .env" {
    put p/problem.json '{"tests": "tests", "show": "verdicts"}'
    put p/tests/1.err SECRET_ERRORS && put p/tests/1.env WORD=SECRET_WORD && put p/tests/1.desc 'is <b>kind'
    put p/tests/2.rc 4 && put p/tests/2.env WORD=SECRET_WORD
    write_shower
    for format in json text junit tap gradescope html; do
        run -1 "$JUDGE" run p show.c --audience student --format "$format"
        [[ $output == *"tests/1 (is "* && $output != *SECRET* ]]
        [[ $format != @(html|junit) || $output != *"<b>kind"* ]]
    done
    "$JUDGE" run p show.c --format tap | grep -F 'not ok 2 - tests/1 (is <b>kind)'
    rm p/tests/1.*
    run -1 "$JUDGE" run p show.c --audience student
    [[ $output != *SECRET* ]]
    "$JUDGE" run p show.c | jq -e '.explanation | .got_text == "[SECRET_WORD]" and .environment == ["WORD=SECRET_WORD"]'
}

@test "a wrong exit status shows the output, and blames neither that nor a provided main" {
    put p/problem.json '{"tests": "tests", "build": {"provided": ["driver.c"]}}'
    put p/driver.c '#include <stdio.h>\nint twice(int);\nint main(void) {\nfor (int i = 0; i < 40; i++) puts("ok");
        puts(twice(3) == 6 ? "ok" : "twice FAILS"); return twice(3) != 6; }'
    put twice.c 'int twice(int x) { return x + 2; }'
    mkdir p/tests && touch p/tests/1.in && yes ok | head -41 >p/tests/1.out
    run -1 "$JUDGE" run p twice.c --format text
    [[ $output == *"twice FAILS"* ]]
    rm p/tests/1.out && put p/tests/1.rc 0
    run -1 "$JUDGE" run p twice.c --format text
    [[ $output == *"twice FAILS"* && $output != *"output is right"* && $output != *'`main`'* ]]
    put bare/1.rc 0 && put one.c 'int main(void) { return 1; }'
    run -1 "$JUDGE" run bare one.c --format text
    [[ $output == *'`main` must return 0'* && $output != *"output is right"* ]]
}

write_course() {
    put base/all.json '{"limits": {"time_ms": 700, "memory_mib": 99}, "build": {"provided": ["lib/word.h"]}, "compare": "exact"}'
    put base/lib/word.h '#define WORD "hi"\n'
    put course/course.json '{"extends": "../base/all.json", "build": {"flags": ["-DTIMES=2"]}}'
    put course/lab/problem.json '{"extends": "../course.json", "tests": "tests", "limits": {"time_ms": 800}, "compare": null}'
    for name in sample/1 2; do put "course/lab/tests/$name.in" '' && put "course/lab/tests/$name.out" 'hi 2\n'; done
    put hi.c '#include <stdio.h>\n#include <lib/word.h>\nint main(void) { printf("%s %d", WORD, TIMES); }'
}

@test "extends merges by key, and a handout and an autograder stand alone" {
    write_course
    "$JUDGE" run course/lab/tests hi.c
    "$JUDGE" handout course/lab --out handout
    "$ROOT/scripts/gradescope-zip" course/lab autograder.zip
    rm -r course base
    jq -e '.limits == {time_ms: 800, memory_mib: 99} and (has("extends") or has("compare") | not)' handout/problem.json
    "$JUDGE" run handout hi.c
    unzip -q autograder.zip 'problems/*'
    "$JUDGE" run "$(find problems -name lab)" hi.c
}

@test "a change to an extended file or to a .env judges stored work again" {
    write_course
    mkdir class && cp hi.c class/ada.c
    "$JUDGE" grade course/lab class --out results
    sed -i s/TIMES=2/TIMES=3/ course/course.json
    "$JUDGE" grade course/lab class --out results
    jq -e '.score == 0' results/results.jsonl
    write_shower && cp show.c class/ada.c
    put tests/1.env WORD=a && put tests/1.out '[a]'
    "$JUDGE" grade tests class --out second
    jq -e '.score == 100' second/results.jsonl
    put tests/1.env WORD=b && put tests/1.desc 'says its word'
    "$JUDGE" grade tests class --out second
    jq -e '.score == 0' second/results.jsonl
    grep -F '<b>tests/1 (says its word)</b>' second/*.html
}

@test "an error in an extended file names that file" {
    write_course
    local base='course/lab/../../base/all.json' key
    for key in '"limits": {"memory_mib": 0}' '"limits": {"memory": 1}' '"shew": 1' '"build": {"provided": ["gone.h"]}'; do
        put base/all.json "{$key}"
        refuses 2 "judge: $base, which course/lab/problem.json extends" gen course/lab --out cases
    done
    put base/all.json '{"extends": "../course/course.json"}'
    refuses 2 "$base: extends: it leads back to course/lab/../course.json" gen course/lab --out cases
    put base/all.json '{"extends": 3}' && refuses 2 "$base: extends: expected a string" gen course/lab --out cases
    put base/all.json '[]' && refuses 2 "$base: expected an object" gen course/lab --out cases
    put base/all.json '{' && refuses 2 "$base:1: not valid JSON" gen course/lab --out cases
    rm base/all.json && refuses 2 "course.json: extends: cannot read $base" gen course/lab --out cases
    put base/all.json '{"limits": {"time_ms": 5}}' && sed -i s/800/0/ course/lab/problem.json
    refuses 2 'judge: course/lab/problem.json: limits.time_ms' gen course/lab --out cases
}

@test "an archive of tests is a problem, with or without settings or a top folder" {
    export TMPDIR=$PWD/scratch
    mkdir scratch q1 q2 class
    cp -r "$EXAMPLE" lab
    (cd lab/tests && zip -qr ../../q1/tests.zip .)
    put __MACOSX/lab/._problem.json x && zip -qr q2/tests.zip lab __MACOSX
    tar -czf top.tar.gz -C lab tests
    tar -cf settings.tar -C lab .
    for archive in q1/tests.zip q2/tests.zip top.tar.gz settings.tar; do
        judge_to_file "$archive" "$GREET"
        holds --arg id "$(basename "${archive%%.*}")" '.score == 100 and .problem == $id and (.groups | map(.name)) == ["sample", "tests"]'
    done
    "$JUDGE" verify q2/tests.zip
    cp "$GREET" class/ada_q1.c
    put week.json '{"problems": ["q1/tests.zip", "q2/tests.zip"]}'
    "$JUDGE" grade week.json class --out results
    grep '"q1 score".*"q2 score"' results/grades.csv
    "$JUDGE" grade week.json class --add --out results
    [ -z "$(ls scratch)" ]
}

@test "a bad archive is refused by its own name" {
    put t/1.in x && put t/1.out x && put t/1.cmd x
    zip -qr run.zip t && rm t/1.cmd
    refuses 2 'run.zip/t/1.cmd looks like a part' gen run.zip --out cases
    head -c 100 run.zip >cut.zip && refuses 2 'cut.zip: the archive cannot be read' gen cut.zip --out cases
    zip -qrP word locked.zip t && refuses 2 'locked with a password' gen locked.zip --out cases
    tar -cPf up.tar t/../t/1.in && refuses 2 'outside the package' gen up.tar --out cases
    ln t/1.in t/2.in && tar -cf hard.tar t && rm t/2.in
    refuses 2 'is a hard link' gen hard.tar --out cases
    put course.json '{}' && ln -s "$PWD/course.json" t/2.in && zip -qry link.zip t && rm t/2.in
    refuses 2 'link.zip/t/2.in is a link that leads outside' gen link.zip --out cases
    put t/problem.json "{\"tests\": \".\", \"extends\": \"$PWD/course.json\"}" && zip -qr out.zip t
    refuses 2 'course.json is outside the archive' gen out.zip --out cases
}

@test "a failing input that is not text neither stops a class nor is saved changed" {
    put in/ada/a.c 'int main(void) { return 0; }' && put tests/1.out '7\n'
    { seq 600 && printf 'a\0b\n'; } >tests/1.in
    "$JUDGE" grade tests in --out out >report.json
    holds '.statuses.graded == 1'
    run "$JUDGE" run tests in/ada/a.c --save-input mine.in
    [[ $output == *"no whole failing input"* && ! -e mine.in ]]
    for byte in '\0' '\xff'; do
        printf 'a%bb\n' "$byte" >tests/1.in
        run "$JUDGE" run tests in/ada/a.c --save-input mine.in
        [[ $output == *"no whole failing input"* && ! -e mine.in ]]
    done
    for byte in '\xef\xbf\xbd' '\xe2\x80\xa6\n'; do
        printf 'a%bb\n' "$byte" >tests/1.in
        judge_to_file tests in/ada/a.c --save-input mine.in
        cmp tests/1.in mine.in
    done
    run "$JUDGE" run tests in/ada/a.c --save-input mine.in --no-explain
    [[ $output == *"leave out --no-explain"* ]]
}

@test "--input takes the files beside it, and --save-input writes them" {
    write_shower
    put tests/1.in 'typed\n' && put tests/1.args 'a b\nc\n' && put tests/1.env "WORD='w '\n"
    put tests/1.files/in/given 'given\n' && put tests/1.rc 3 && put tests/1.out other
    judge_to_file tests show.c --save-input mine.in
    for name in mine.in mine.args mine.files/; do
        judge_to_file tests show.c --input "$name"
        holds '.verdict == null and .output == "<a b><c>[w ]given\ntyped\n" and (.beside | length) == 4'
    done
    put only.args x
    judge_to_file tests show.c --input only.args
    holds '.output == "<x>"'
    "$JUDGE" run tests show.c --input <(echo piped) | jq -e '.output == "piped\n"'
    put plain/1.in x && put plain/1.out y
    judge_to_file plain show.c --save-input mine.in
    grep -F 'remove mine.args' errors.txt
    put hidden/problem.json '{"tests": "../tests", "show": "verdicts"}'
    judge_to_file hidden show.c --audience student --save-input secret.in
    [ -z "$(find . -name 'secret.*')" ]
}

@test "--input takes the reference's status and errors as a part of its answer" {
    cp -r "$EXAMPLE" p && cp "$GREET" p/greet.c
    put p/problem.json '{"tests": "tests", "reference": "greet.c"}'
    put mine.args 'a\nb\nc\n'
    judge_to_file p "$GREET" --input mine.args
    holds '.verdict == "AC"'
    sed 's/usage:/Usage:/' "$GREET" >upper.c
    judge_to_file p upper.c --input mine.args
    holds '.verdict == "WA" and (.message | contains("standard error"))'
}

@test "a sanitizer's warnings are no part of standard error, and a .env replaces HOME" {
    "$JUDGE" run "$EXAMPLE" "$GREET" --sanitize
    put p/problem.json '{"tests": "tests", "languages": ["python"]}'
    put p/tests/1.env HOME=/home/ada && put p/tests/1.err /home/ada
    put home.py 'import os, sys\nprint(os.environ["HOME"], file=sys.stderr)\n'
    "$JUDGE" run p home.py
}

@test "a .err that asks for nothing, or may be a saved log, is refused by name" {
    put tests/1.in x && put tests/1.out x
    for name in 1.in.err 1.out.err 1.in.env 2.err; do
        put "tests/$name" A=1
        refuses 2 "tests/$name may be a" gen tests --out cases
        rm "tests/$name"
    done
    put tests/2.in x && put tests/2.err '\n'
    refuses 2 'tests/2.in has no answer' gen tests --out cases
}

@test "--save-input writes the .err, and replaces nothing beside the input" {
    write_shower
    put tests/1.in x && put tests/1.args a && put tests/1.env WORD=a && put tests/1.err oops
    put bug.env MINE=1
    judge_to_file tests show.c --save-input bug.txt
    grep -F 'would replace bug.env' errors.txt
    [ "$(echo bug.*)" = bug.env ]
    grep -x MINE=1 bug.env
    rm bug.env
    for _ in new again; do
        judge_to_file tests show.c --save-input bug.txt
        [ "$status" -eq 1 ]
    done
    cmp bug.err tests/1.err
}

@test "a handout asks a case to pass as often as the problem does" {
    write_course
    put course/lab/problem.json '{"extends": "../course.json", "tests": "tests", "repeat": 3}'
    "$JUDGE" handout course/lab --out handout
    put bye.c 'int main(void) { return 0; }'
    judge_to_file handout bye.c --no-explain
    holds '.message | contains("on run 1 of 3")'
}

@test "a null needs no default to take away, but must be spelt right" {
    write_course
    put course/lab/problem.json '{"extends": "../course.json", "tests": "tests", "rules": null, "limits": {"stack_mib": null}}'
    "$JUDGE" gen course/lab --out cases
    matches_schema "$ROOT/docs/problem.schema.json" course/lab/problem.json
    local key
    for key in rules limits; do
        jq "{tests, $key}" course/lab/problem.json >alone.json
        run -1 matches_schema "$ROOT/docs/problem.schema.json" alone.json
    done
    sed -i s/rules/rulez/ course/lab/problem.json
    refuses 2 'unknown key "rulez"' gen course/lab --out other
}

@test "a flood of judged standard error is over the output limit" {
    put p/problem.json '{"tests": "tests", "limits": {"output_mib": 1}}'
    put p/tests/1.in '' && put p/tests/1.out '' && put p/tests/1.err oops
    put flood.c '#include <stdio.h>\nint main(void) { for (int i = 0; i < 999; i++) fprintf(stderr, "%4000d", i); }'
    judge_to_file p flood.c --no-explain
    holds '.verdict == "OLE"'
    rm p/tests/1.err
    judge_to_file p flood.c --no-explain
    holds '.verdict == "AC"'
}
