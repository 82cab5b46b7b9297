#!/usr/bin/env bats
# Problems that are built by make: the project's files, its failures, and a class's projects.
load helpers
load serve_helpers

# problem [KEYS [BUILD_KEYS]]: lab/, whose program must print 42.
problem() {
    mkdir -p lab/tests/sample
    echo go | tee lab/tests/sample/1.in >lab/tests/2.in
    echo 42 | tee lab/tests/sample/1.out >lab/tests/2.out
    echo "{\"title\": \"Lab\", \"tests\": \"tests\", ${1:+$1,} \"build\": {${2:+$2,} \"make\": \"answer\"}}" >lab/problem.json
}

# project FOLDER [NUMBER]: it needs its folders, a data file, libm, and an empty obj/ that it lacks.
project() {
    mkdir -p "$1"/{src,include}
    echo "${2:-42}" >"$1/number.dat"
    echo 'int number(void);' >"$1/include/number.h"
    printf '#include <stdio.h>\n#include "number.h"\nint main(void) { printf("%%d\\n", number()); }\n' >"$1/src/main.c"
    printf '#include <math.h>\nint number(void) { volatile double n = NUMBER; return (int)round(sqrt(n * n)); }\n' >"$1/src/number.c"
    echo 'int main(void) { return getchar(); }' >"$1/scratch.c"
    cat >"$1/Makefile" <<'END'
answer: obj/main.o obj/number.o
	$(CC) -o $@ $^ -lm
obj/%.o: src/%.c
	$(CC) -Iinclude -DNUMBER=$(shell cat number.dat) -c $< -o $@
END
}

# flat FOLDER [RULE]: one source, and a Makefile whose rule for the program has that command.
flat() {
    mkdir -p "$1"
    printf '#include <stdio.h>\nint main(void) { puts("42"); }\n' >"$1/answer.c"
    printf 'answer: answer.c\n\t%s\n' "${2:-cc -o answer answer.c}" >"$1/Makefile"
}

# ce FOLDER TEXT
# shellcheck disable=SC2016 # the dollar is jq's
ce() {
    judge_to_file lab "$1"
    holds --arg text "$2" '.verdict == "CE" and (.message | contains($text))'
}

@test "make gets the real folders and data, in a wrapping folder or an archive" {
    problem
    project work/lab1
    judge_to_file lab work
    holds '.verdict == "AC" and .held == null'
    echo 41 >work/lab1/number.dat
    tar czf work.tar.gz work
    judge_to_file lab work.tar.gz --no-explain
    holds '.verdict == "WA" and .held == null'
}

@test "what was compiled before never stands in for the source" {
    problem
    project work
    mkdir work/obj
    make -s -C work
    cp work/answer work/ready-made
    echo 41 >work/number.dat
    touch -d 2001-01-01 work/src/*
    judge_to_file lab work --no-explain
    holds '.verdict == "WA"'
    printf 'answer:\n\tcp ready-made answer\n' >work/Makefile
    ce work 'Error 1'
    flat script
    printf '#!/bin/sh\necho 42\n' >script/answer
    judge_to_file lab script
    holds '.verdict == "AC" and any(.notes[]; test("Left out.*answer"))'
}

@test "names and line ends that an LMS or Windows changed still build" {
    problem
    mkdir work
    printf 'answer: main.o\r\n\tcc -o answer \\\r\n main.o\r\n' >work/Makefile-1.txt
    printf '#include <stdio.h>\n#include "number.h"\nint main(void) { puts(N); }\n' >work/main-2.c
    echo '#define N "42"' >'work/Number (1).h'
    judge_to_file lab work
    holds '.verdict == "AC" and any(.notes[]; contains("main-2.c as main.c"))'
}

@test "the teacher's Makefile and files replace the student's" {
    problem '' '"provided": ["Makefile", "include/number.h"]'
    project lab
    project work/outer/mine
    printf 'answer:\n\tfalse\n' >work/outer/mine/GNUmakefile
    echo '#error mine' >work/outer/mine/include/number.h
    judge_to_file lab work
    holds '.verdict == "AC" and any(.notes[]; test("Replaced.*GNUmakefile.*number.h"))'
    "$JUDGE" handout lab --out handout
    cmp {lab,handout}/include/number.h
    flat lab
    flat named/answer
    judge_to_file lab named
    holds '.verdict == "AC"'
    sed -i 's/\t/ /' lab/Makefile
    ce named 'may be the teacher'
    holds '.held'
}

@test "a failure is a CE that names its cause" {
    problem
    flat work
    sed -i 's/\t/    /' work/Makefile
    ce work 'Makefile:2: make cannot read this line (missing separator)'
    printf 'all: main.o\n' >work/Makefile
    mv work/answer.c work/mian.c
    ce work 'no rule for answer'
    printf 'answer: main.o\n' >work/Makefile
    ce work 'needs main.o, which was not handed in'
    rm work/*
    flat work 'no-such-tool answer.c'
    ce work 'runs no-such-tool, which is not there'
    holds '.held == null'
    flat work 'gcc-99 answer.c'
    ce work 'runs gcc-99'
    holds '.held | contains("lacks gcc-99")'
    rm work/Makefile
    ce work 'there is no Makefile with the sources'
    holds '.held == null and .score == 0'
}

@test "a slip in the code or in a command is a plain CE" {
    problem
    project deep
    sed -i s/-Iinclude// deep/Makefile
    ce deep 'though there is include/number.h; its command needs -Iinclude'
    project deep
    sed -i 's/\$^/$</' deep/Makefile
    ce deep 'src/number.c defines number, but the linker does not find it'
    project deep
    printf 'int number(void) {\n    return 1\n}\n' >deep/src/number.c
    head -c 5M /dev/zero >deep/photo.png
    ce deep 'src/number.c:2: '
    holds '.held == null and any(.notes[]; contains("photo.png is over"))'
    holds '.explanation | tostring | contains("missing-semicolon")'
    flat work 'head -c 1 /dev/zero; seq 5000; cc absent.c'
    ce work 'compiles absent.c, which is not there'
    echo 'int other;' >deep/src/number.c
    ce deep "undefined reference to \`number'"
    rm deep/{Makefile,scratch.c}
    cp -r deep/{src,test}
    ce deep 'there is no Makefile'
    holds '.held == null'
}

@test "make has limits, and runs one job at a time" {
    problem
    flat work 'yes'
    ce work 'over the limit of 64 MiB'
    # shellcheck disable=SC2016 # make expands it
    flat work 'test $(MAKELEVEL) -gt 200 || $(MAKE) answer'
    ce work 'has called itself'
    # Side by side, the second rule would not find the first one's file.
    printf 'MAKEFLAGS += -j\nanswer: a b ;\na:\n\tsleep 0.1; cp answer.c a.c\nb:\n\tcc a.c -o answer\n' >work/Makefile
    judge_to_file lab work
    holds '.verdict == "AC"'
}

@test "provided sources and objects are linked, and no log or page quotes them" {
    problem '' '"provided": ["helper.c", "half.o"]'
    echo 'int half(void) { return 21; }' | cc -c -xc - -o lab/half.o
    printf 'int half(void);\nint helper(void) { int unused; return 2 * half(); } // private-word\n' >lab/helper.c
    flat work 'cc -Wall answer.c helper.c half.o -o answer'
    printf '#include <stdio.h>\nint helper(void);\nint main(void) { int mine; printf("%%d\\n", helper()); }\n' >work/answer.c
    judge_to_file lab work
    holds '.verdict == "AC" and (.compile.log | contains("int mine") and (contains("helper.c") | not))'
    # The student's own flags or links are at fault here.
    sed -i 's/cc -Wall.*/cat helper.c; cc -Wall -Werror -c helper.c/' work/Makefile
    ce work 'helper.c:2'
    holds '.held == null and (tostring | contains("private-word") | not)'
    flat work 'cc answer.c helper.c -o answer'
    ce work "undefined reference to \`half'"
    holds '.held == null'
    start_class lab
    answers 200 '' "/s/$(token_of ada)/problems/lab"
    run -1 grep private-word body
    stop_server
    echo 'int broken = ;' >>lab/helper.c
    ce work 'may be the teacher'
    echo text >lab/half.o
    refuses 2 'half.o' run lab work
}

@test "a host without namespaces gives no CE, and grades nobody" {
    problem
    flat class/ada
    judge_to_file lab class/ada
    holds '.verdict == "AC"'
    # Root's trees belong to another user, who must be able to run this.
    fake=$(mktemp -d /tmp/judge-test-XXXXXX)
    printf '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n' >"$fake/bwrap"
    chmod 755 "$fake" "$fake/bwrap"
    PATH=$fake:$PATH judge_to_file lab class/ada
    local ran=$status graded=0
    PATH=$fake:$PATH "$JUDGE" grade lab class --out out || graded=$?
    rm -r "$fake"
    [ "$ran $graded" = '3 3' ]
    grep -h 'need namespaces' report.json errors.txt
    run -1 grep -w CE out/results.jsonl out/grades.csv report.json
}

# bats test_tags=plain
@test "a host whose make is absent or broken gives no CE" {
    unshare -rm unshare --map-user=1000 true 2>/dev/null || skip "no mount namespace to break a tool in"
    problem
    flat work
    # shellcheck disable=SC2016 # the inner shell expands them
    local replace=(unshare -rm sh -c 'mount --bind "$1" "$2" && shift 2 &&
        exec unshare --map-user=1000 --map-group=1000 "$@"' sh)
    run -3 "${replace[@]}" /dev/null /usr/bin/make "$JUDGE" run lab work
    [[ $output == *"there is no /usr/bin/make"* ]]
    run -3 "${replace[@]}" /bin/false /usr/bin/make "$JUDGE" run lab work
    [[ $output == *"make fails even on a correct project"* ]]
}

@test "style is checked on the student's own files" {
    problem '"rules": [{"rule": "style", "config": "style.yml", "penalty": 30}]' '"provided": ["helper.c"]'
    echo 'BasedOnStyle: LLVM' >lab/style.yml
    echo 'int   helper ;' >lab/helper.c
    project work
    clang-format -style=LLVM -i work/src/*.c
    judge_to_file lab work
    holds '.verdict == "AC" and .score == 100'
    echo 'int   ugly ;' >>work/src/number.c
    judge_to_file lab work
    holds '.score == 70 and (.deductions[0] | tostring | contains("src/number.c"))'
}

@test "the teacher picks between two projects" {
    problem
    project class/ada/a 41
    project class/ada/b
    flat class/bob
    "$JUDGE" grade lab class --out out --no-explain || true
    [ "$(jq -r 'select(.student.id == "ada") | .status' out/results.jsonl)" = ambiguous ]
    echo 'ada,lab,,,,b/src/main.c,' >>out/adjustments.csv
    "$JUDGE" grade lab class --out out --no-explain
    [ "$(jq -r 'select(.student.id == "ada") | .verdict' out/results.jsonl)" = AC ]
}

@test "the program is a plain, linked file that loads only chosen libraries" {
    problem
    flat work 'cc answer.c'
    ce work 'left no plain file called answer'
    flat work 'cc answer.c && ln -s a.out answer'
    judge_to_file lab work
    holds '.verdict == "AC"'
    cc work/answer.c -o outside
    flat work "ln -s $PWD/outside answer"
    ce work 'left no plain file called answer'
    flat work 'cc -c answer.c -o answer'
    ce work 'not a compiled and linked program'
    flat work 'cc answer.c -o answer -Wl,--no-as-needed -lreadline'
    ce work 'loads the library libreadline'
    problem '' '"libraries": ["readline"]'
    judge_to_file lab work
    holds '.verdict == "AC"'
    flat work 'gcc -fsanitize=address -pg answer.c -o answer'
    judge_to_file lab work
    holds '.verdict == "AC"'
}

@test "make sees no test, and the program gets none of make's rights" {
    problem
    echo hidden-word | tee lab/tests/2.in >lab/tests/2.out
    flat work "cat $PWD/lab/tests/2.out; grep -r hidden-[w]ord ..; touch $PWD/escaped; false"
    run -2 make -C work
    [[ $output == *hidden-word* ]]
    rm escaped
    ce work 'Error 1'
    run -1 grep hidden-word report.json
    [ ! -e escaped ]
    flat work
    printf '#include <unistd.h>\nint main(void) { return fork() < 0; }\n' >work/answer.c
    judge_to_file lab work --no-explain
    holds '.verdict == "SV"'
}

@test "a crash gets its line from a sanitized rebuild" {
    problem
    project work
    printf 'int number(void) {\n    int *volatile nowhere = 0;\n    return *nowhere;\n}\n' >work/src/number.c
    judge_to_file lab work
    holds '.verdict == "RTE" and (.explanation | tostring | test("src/number.c") and contains("return *nowhere"))'
}

@test "a project over the limit, or one of two, is held for the teacher" {
    problem
    project work
    head -c 5M /dev/zero >work/number.dat
    ce work 'number.dat is over the limit of 4 MiB'
    holds '.held'
    for i in 1 2 3 4 5; do head -c 4M /dev/zero >"work/$i.dat"; done
    ce work 'over the limit of 2000 files, or 16 MiB'
    project two/a 41
    project two/b
    judge_to_file lab two --no-explain
    holds '.held | contains("several folders")'
    mv two/a two/a-old
    judge_to_file lab two
    holds '.verdict == "AC" and .held == null'
}

@test "what cannot work with make is refused when the problem loads" {
    flat work
    problem '"rules": [{"rule": "no-leaks", "penalty": 5}]'
    refuses 2 'no-leaks cannot be checked with build.make' run lab work
    problem '"echo": true'
    refuses 2 'cannot go with build.make' run lab work
    problem '' '"flags": ["-O2"]'
    refuses 2 'the flags belong in the Makefile' run lab work
    problem
    refuses 2 '--sanitize cannot go with' run lab work --sanitize
    refuses 2 '--sanitize cannot go with' grade lab work --out out --sanitize
}

@test "a class is graded from its projects, and the result folder keeps them" {
    problem
    project class/ada
    project class/bob 41
    flat class/cy/answer
    "$JUDGE" grade lab class --out out --no-explain
    grep -E '^"ada",.*AC' out/grades.csv
    grep -E '^"cy",.*AC' out/grades.csv
    grep -q Iinclude out/feedback/ada.html
    run -1 grep -E '^"bob",.*AC' out/grades.csv
    # The earlier projects are built again from the folder, since the answer has changed.
    echo 41 | tee lab/tests/sample/1.out >lab/tests/2.out
    project late/dee 41
    "$JUDGE" grade lab late --out out --no-explain --add
    grep -E '^"bob",.*AC' out/grades.csv
    run -1 grep -E '^"ada",.*AC' out/grades.csv
}

@test "projects are found in an LMS's download, and among several problems" {
    problem
    cp -r lab second
    sed -i s/answer/other/ second/problem.json
    flat mine
    project both/deep
    mkdir both/other canvas
    cp mine/answer.c both/other/other.c
    sed s/answer/other/g mine/Makefile >both/other/Makefile
    zip -qr canvas/ada_1_11_both.zip both
    cp mine/Makefile canvas/bob_2_21_Makefile-1
    cp mine/answer.c canvas/bob_2_22_answer-1.c
    "$JUDGE" grade lab second canvas --out out
    [ "$(jq -r '.verdict // .status' out/results.jsonl | paste -sd ' ')" = 'AC AC AC missing' ]
    project class/ada
    "$JUDGE" grade lab class --out alone
    [ "$(jq -r '.student.id + .verdict' alone/results.jsonl)" = adaAC ]
    mkdir loose
    cp mine/answer.c loose/ada.c
    cp mine/Makefile loose/ada_Makefile
    "$JUDGE" grade lab loose --out held || true
    [ "$(jq -r .status held/results.jsonl)" = ambiguous ]
}

@test "the server builds a project, and its data folder grades the same" {
    problem
    project work
    zip -qr work.zip work
    start_class lab
    await_verdict "$(token_of ada)" "$(hand_in "$(token_of ada)" lab work.zip)"
    [ "$(jq -r .report.verdict body)" = AC ]
    stop_server
    "$JUDGE" grade lab data --out out
    grep ',AC' out/grades.csv
}

@test "a handout's starter builds" {
    problem
    "$JUDGE" handout lab --out handout
    judge_to_file handout handout/{Makefile,answer.c} --no-explain
    holds '.verdict == "WA"'
}

@test "a reference is built by make too" {
    problem '"reference": "right"'
    rm lab/tests/2.out
    project lab/right
    flat work
    judge_to_file lab work
    holds '.verdict == "AC"'
    echo 41 >lab/right/number.dat
    judge_to_file lab work --no-explain
    holds '.verdict == "WA"'
}

# bats test_tags=slow
@test "the examples of systems labs pass verify" {
    local kind
    for kind in shell parallel-sum echo-server; do
        "$JUDGE" new "$kind" --kind "$kind"
        "$JUDGE" verify "$kind" --format text
    done
    judge_to_file parallel-sum parallel-sum/racy.c
    holds '.verdict == "AC" and .score == 50 and .deductions[0].rule == "no-races"'
}
