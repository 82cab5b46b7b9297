#!/usr/bin/env bats
# Problems that read and print text: finding the cases, comparing, and scoring.
load helpers

FIZZBUZZ=$ROOT/examples/problems/fizzbuzz

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # It prints its input, so a case's input is also the student's output.
    echo 'int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }' >echo.c
}

# put FILE TEXT: TEXT is as printf's %b reads it.
put() {
    mkdir -p "$(dirname "$1")"
    printf %b "$2" >"$1"
}

# compares COMPARE VERDICT EXPECTED GOT...: one case for each three arguments.
compares() {
    local number=0 verdicts=()
    rm -rf lab
    put lab/problem.json "{\"tests\": \"tests\", \"compare\": $1}"
    shift
    for (( ; $#; number++)); do
        verdicts+=("$1")
        put "lab/tests/$number.ans" "$2"
        put "lab/tests/$number.in" "$3"
        shift 3
    done
    judge_to_file lab echo.c --no-explain
    holds "[.cases[].verdict] | join(\" \") == \"${verdicts[*]}\""
}

@test "a bare folder is a problem, however its pairs are named" {
    local pair
    for pair in 1.in:1.out 2.in:2.ans input3.txt:output3.txt in.4.txt:out.4.txt in/5.txt:out/5.txt \
        TEST6.IN:test6.OUT t7_input.txt:t7_expected_output.txt input/input8.txt:output/output8.txt \
        9:9.a 10.in:10.expected input.in:input.out 'my case.in:my case.out' in11.in:out11.out; do
        put "tests/${pair%:*}" "$pair\n"
        put "tests/${pair#*:}" "$pair\n"
    done
    touch tests/{README.md,README,Makefile,notes.txt,.DS_Store,run_input.sh,1.in~}
    cp "$JUDGE" tests/a.out
    judge_to_file tests echo.c
    [ "$status" -eq 0 ]
    holds '.score == 100 and .form == "program" and [.cases[].name | ltrimstr("tests/")] ==
        ["1", "2", "3", "4", "5", "8", "9", "10", "TEST6", "in11", "input", "my case", "t7"]'
    matches_schema "$ROOT/docs/report.schema.json" report.json
}

@test "an unpaired or doubled file is an error that names it" {
    put tests/1.in 1 && put tests/1.out 1 && put tests/2.in 2
    refuses 2 'tests/2.in has no answer' run tests echo.c
    mv tests/2.in tests/2.out
    refuses 2 'tests/2.out is an answer with no input' run tests echo.c
    mv tests/2.out tests/1.ans
    refuses 2 'tests/1.ans and tests/1.out are the same part' run tests echo.c
    refuses 2 swapped run echo.c tests
    rm tests/1.ans && ln -s . tests/again
    refuses 2 'does a link lead back' run tests echo.c
}

@test "no case is dropped for its name" {
    local pair
    for pair in testinput3.txt:testoutput3.txt TESTINPUT2.TXT:TESTOUTPUT2.TXT readme.in:readme.out \
        test_inputs/7.txt:test_outputs/7.txt out_of_range.txt:out_of_range.out t1.txt:t1.out; do
        put "tests/${pair%:*}" "$pair\n"
        put "tests/${pair#*:}" "$pair\n"
    done
    judge_to_file tests echo.c
    holds '.score == 100 and (.cases | length) == 6'
    put tests/t2.txt 2
    refuses 2 'tests/t2.txt has no answer' run tests echo.c
}

@test "a lab's folder stands for the tests folder in it, and a group needs no points" {
    put lab/tests/sample/1.in 1 && put lab/tests/sample/1.out 1
    put lab/tests/big/1.in 2 && put lab/tests/big/1.out 2
    judge_to_file lab echo.c
    holds '[.groups[] | .name, .max_score] == ["sample", 0, "big", 100]'
    put lab/problem.json '{"tests": "tests", "groups": [{"name": "big", "show": "all"}]}'
    judge_to_file lab echo.c
    holds '.score == 100'
}

@test "an answer in an older encoding holds a program that prints UTF-8" {
    put tests/1.in '' && put tests/1.out '\xe4\xe0\n'
    echo 'int main(void) { puts("да"); }' >yes.c
    judge_to_file tests yes.c --no-explain
    holds '.verdict == "WA" and (.held | test("--encoding"))'
    judge_to_file tests yes.c --encoding CP1251
    holds '.verdict == "AC"'
    judge_to_file tests echo.c --no-explain
    holds '.verdict == "WA" and .held == null'
}

@test "files saved on Windows give the program the same lines, in every mode but exact" {
    cat >lengths.c <<<'int main(void) { char s[99]; while (fgets(s, 99, stdin)) printf("%zu %d\n", strlen(s), *s); }'
    put lab/tests/1.in '\xef\xbb\xbfab\r\n\r\ncd' && put lab/tests/1.out '\xef\xbb\xbf3 97\r\n1 10\r\n3 99'
    put lab/tests/2.in '\xff\xfea\0\r\0\n\0' && put lab/tests/2.out '\xff\xfe2\0 \09\0\x37\0\r\0\n\0'
    judge_to_file lab/tests lengths.c
    holds '.verdict == "AC" and .notes == []'
    put lab/problem.json '{"tests": "tests", "compare": "tokens"}'
    judge_to_file lab lengths.c
    holds '.verdict == "AC"'
    put lab/problem.json '{"tests": "tests", "compare": "exact"}'
    judge_to_file lab lengths.c
    holds '.score == 0 and (.explanation.got_text | startswith("7 -17"))'
}

# A program for each use of the input: bytes.c counts it, and first_line.c needs its newline.
write_readers() {
    cat >bytes.c <<<'int main(void) { int n = 0; while (getchar() != EOF) n++; printf("%d\n", n); }'
    cat >first_line.c <<<'int main(void) { char s[99] = ""; fgets(s, 99, stdin); printf("%d\n", (int)strlen(s) - 1); }'
}

@test "a program may be right on the files as they were saved, or on the repaired ones" {
    write_readers
    put tests/1.in abc && put tests/1.out '3\n'
    judge_to_file tests first_line.c
    holds '.score == 100 and .notes == []'
    put tests/2.in 'a\r\n' && put tests/2.out '3\r\n'
    put tests/3.in '\xef\xbb\xbfa\n' && put tests/3.out '\xef\xbb\xbf5'
    put tests/4.in '\xff\xfea\0\n\0' && put tests/4.out '\xff\xfe6\0\n\0'
    put tests/5.in 'a\n' && put tests/5.out '2\n'
    judge_to_file tests bytes.c
    holds '.score == 100 and (.notes[0] | contains("as they were saved")) and (.review | not)'
    put tests/6.in 'x\r\ny' && put tests/6.out 9
    judge_to_file tests bytes.c
    holds '.score == 83.33 and (.explanation | .input_text == "x\r\ny" and .got_text == "4\n")'
    "$JUDGE" gen tests --out cases
    [ "$(cat cases/tests/*.in)" = $'abc\na\na\na\na\nx\ny' ]
}

@test "a given file is tried as it was saved, and an output may match its answer as saved" {
    put tests/1.files/a.txt 'a\r\nb' && put tests/1.out '\xef\xbb\xbf4\r\n'
    put tests/1.written/wide.txt '\xff\xfeo\0k\0' && put tests/1.written/bar.txt '1%\r2%\r'
    cat >files.c <<'END'
int main(void) {
    char s[10] = "";
    printf("\xef\xbb\xbf%d\n", (int)fread(s, 1, 9, fopen("a.txt", "r")) + !!strchr(s, '\r') - 1);
    fwrite("\xff\xfeo\0k", 1, 6, fopen("wide.txt", "w"));
    fputs("1%\r2%\r", fopen("bar.txt", "w"));
}
END
    "$JUDGE" run tests files.c
}

@test "a wrong program cannot take some cases as saved and others repaired" {
    put tests/1.in 'abba\r\n' && put tests/1.out yes && put tests/2.in 'abca\r\n' && put tests/2.out no
    cat >ends.c <<<'int main(void) { char s[9]; scanf("%8[^\n]", s); puts(*s == s[strlen(s) - 1] ? "yes" : "no"); }'
    judge_to_file tests ends.c --no-explain
    holds '[.cases[].verdict] == ["AC", "WA"]'
}

@test "a reference answers each reading, unless the saved bytes confuse it" {
    write_readers
    put lab/problem.json '{"tests": "tests", "reference": "reference.c"}'
    put lab/tests/1.in abc && put lab/tests/2.in ab
    cp bytes.c lab/reference.c
    cat >word.c <<<'int main(void) { char s[9]; scanf("%8s", s); printf("%d\n", (int)strlen(s)); }'
    judge_to_file lab word.c
    holds '.score == 100 and (.review[0] | contains("tests/1"))'
    sed 's/n = 0/n = 1/' bytes.c >one_more.c
    judge_to_file lab one_more.c --no-explain
    holds '.score == 0'

    # With CRLF this reference says 0 to everything, and after a byte order mark it reads no number.
    echo 'int main(void) { puts("0"); }' >zero.c
    cat >lab/reference.c <<<'int main(void) { int n = 0; scanf("%d", &n); printf("%d\n", getchar() == 13 ? 0 : n); }'
    put lab/tests/1.in '1\r\n' && put lab/tests/2.in '2\r\n'
    judge_to_file lab zero.c --no-explain
    holds '.score == 0'
    put lab/tests/1.in '\xef\xbb\xbf1\n' && rm lab/tests/2.in
    judge_to_file lab zero.c --no-explain
    holds '.score == 0'

    put lab/tests/1.in abc
    local only
    for only in 3 4; do
        sed "s/printf.*n);/puts(\"0\"); return n != $only;/" bytes.c >lab/reference.c
        "$JUDGE" run lab zero.c
    done
}

@test "a checker that cannot read the saved bytes is not asked about them" {
    put lab/problem.json '{"tests": "tests", "checker": "check.c"}'
    put lab/tests/1.in '\xef\xbb\xbf7\n' && put lab/tests/1.out 7
    echo 'int main(int c, char **v) { int a = 0, b = 0; fscanf(fopen(v[1], "r"), "%d", &a); scanf("%d", &b); return 42 + (a != b); }' >lab/check.c
    echo 'int main(void) { puts("0"); }' >zero.c
    judge_to_file lab zero.c --no-explain
    holds '.verdict == "WA"'
}

# bats test_tags=plain,unsanitized
@test "a checker is not tried on the teacher's answers for a program that is simply wrong" {
    put lab/problem.json '{"tests": "tests", "checker": "check.c"}'
    put lab/tests/1.in '7\r\n' && put lab/tests/1.out 7
    echo 'int main(void) { if (getchar() != 55) return 43; alarm(1234); return 42; }' |
        cat <(echo '#include <unistd.h>') - >lab/check.c
    local answer
    for answer in 7 0; do
        echo "int main(void) { puts(\"$answer\"); }" >answer.c
        run strace -f -qq -o "accepted-$answer" -e trace=alarm,setitimer "$JUDGE" run lab answer.c --no-explain
    done
    grep '[(=]1234' accepted-7
    run -1 grep '[(=]1234' accepted-0
}

# bats test_tags=plain
@test "rules, sanitizers, verify, --input, handouts and exports take the saved files too" {
    put lab/problem.json '{"tests": "tests", "rules": [{"rule": "no-leaks", "penalty": 30}]}'
    put lab/tests/sample/1.in abc && put lab/tests/sample/1.out 3 && put lab/tests/1.in 'a\r\n' && put lab/tests/1.out 3
    write_readers
    mkdir -p lab/submissions/accepted && cp bytes.c lab/submissions/accepted
    sed 's/printf/void *volatile p = malloc(1); if (n == 3) free(p); printf/' bytes.c >frees.c
    judge_to_file lab frees.c --sanitize
    holds '.verdict == "AC" and .score == 100'
    sed 's/"%d\\n", n)/"3\\n")/' frees.c >always.c
    judge_to_file lab always.c
    holds '.score == 100 and (.notes[0] | contains("as they were saved"))'
    judge_to_file lab bytes.c --input lab/tests/sample/1.in
    holds '.output == "4\n" and .output_as_saved == "3\n"'
    put lab/tests/2.in 'a\n' && put lab/tests/2.out 2 && put lab/tests/3.in 'abcd\n' && put lab/tests/3.out 5
    "$JUDGE" verify lab
    "$JUDGE" handout lab --out handout
    "$JUDGE" run handout bytes.c
    "$JUDGE" run handout first_line.c
    "$JUDGE" export lab --out package
    "$JUDGE" run package bytes.c
}

@test "binary answers and files are compared byte for byte" {
    compares '{"mode": "tokens", "case": "ignore"}' AC 'a\0 \r\n' 'a\0 \r\n' WA 'a\0 \r\n' 'a\0\n' WA 'a\0' 'A\0' WA 'a\0' 'a\0\n' \
        AC '\xff\xfe\x01\0\x02\0' '\xff\xfe\x01\0\x02\0' WA '\xff\xfe\x01\0\x02\0' '\x01\x02\n' WA '\xef\xbb\xbf\0' '\0' \
        AC '\xff\xfea\0\n\0' 'A \n'
    holds '[.cases[1, 3].message] == ["byte 3: expected 0x20, got 0x0a", "byte 3: expected no more, got 0x0a"]'
    put tests/1.written/right '\xff\xfe\x01\0' && put tests/2.written/short 'BM\0\r\n'
    cat >write.c <<<'int main(void) { fwrite("\xff\xfe\1", 1, 4, fopen("right", "w")); fwrite("BM\0\n", 1, 4, fopen("short", "w")); }'
    judge_to_file tests write.c
    holds '[.cases[].verdict] == ["AC", "WA"] and (.explanation | has("hint") | not)'
}

@test "a problem's tests folder is judged as that problem, however it is reached" {
    put lab/problem.json '{"tests": "tests", "show": "verdicts", "rules": [{"rule": "no-calls", "names": ["putchar"], "penalty": 40}]}'
    put lab/tests/big/1.in 'right\n' && put lab/tests/big/1.out 'right\n'
    put lab/tests/big/2.in 'secret\n' && put lab/tests/big/2.out 'other\n'
    is_lab() {
        (cd "$1" && "$JUDGE" run "$2" "$BATS_TEST_TMPDIR/echo.c" --format gradescope) >report.json || true
        holds '.score == 10 and (tostring | contains("secret") | not)'
    }
    ln -s lab/tests link
    is_lab . lab/tests/
    is_lab . link
    is_lab lab/tests/big ..
    refuses 2 "is a part of the problem $PWD/lab" run link/big echo.c
    mv lab/tests moved && ln -s ../moved lab/tests
    is_lab . link
    is_lab lab/tests .
    refuses 2 "is a part of the problem $PWD/lab" gen lab/tests/big --out cases

    cp -r moved lab/other
    judge_to_file lab/other echo.c --no-explain
    holds '.score == 50'
    put lab/problem.json '{"show": "verdicts"}'
    refuses 2 'the problem has no cases' run lab/tests echo.c
    put lab/problem.json '{"tests": '
    refuses 2 'not valid JSON' run lab/tests/big echo.c
    mv lab/problem.json lab/Problem.json.txt
    refuses 2 'Problem.json.txt would not be read' run lab/tests echo.c
}

@test "work that was graded on a tests folder stays when that folder's problem takes over" {
    put q1/tests/1.in x && put q1/tests/1.out x
    mkdir class late && cp echo.c class/ada.c && cp echo.c late/bo.c
    "$JUDGE" grade q1/tests class --out results
    put q1/problem.json '{"tests": "tests", "groups": [{"name": "tests", "points": 7}]}'
    "$JUDGE" grade q1/tests late --add --out results
    jq -se '[.[].score] == [7, 7]' results/results.jsonl
    cp -r q1 q2 && mv class/ada.c class/ada_q1.c
    "$JUDGE" grade q1/tests q2/tests class --out both
    grep '"q1 score".*"q2 score"' both/grades.csv
}

@test "a package's data folder is judged as the package" {
    put package/problem.yaml 'validator_flags: float_tolerance 0.5\n' && put package/.timelimit 1
    put package/data/secret/1.in 1.1 && put package/data/secret/1.ans 1.0
    "$JUDGE" run package/data echo.c
    refuses 2 'is a part of the problem' run package/data/secret echo.c
}

@test "a file that looks like a part of a case is read, or refused by name" {
    put tests/t1.in x && put tests/t1.out x
    local name
    for name in t1.{er,errors,evn,rnu,pre,post,cmd,arg,stauts,exit,expected_err,otu,args.txt,files,in.gz} 't1.args ' \
        t2.cmd t1_err.txt err/t1.txt t1.file/a t1.writen/a t1.status/a problem.json more/Problem.JSON T1.status t01.args; do
        put "tests/$name" 0
        refuses 2 "tests/${name%/a}" gen tests --out cases
        rm -r "tests/${name%%/*}"
    done
    touch tests/t1.{c,cc,py,desc,md,txt,png,log,in.bak,in.orig,out~,err~} tests/{.t1.in.swp,README.run,build.err,run.sh,problem.json~}
    put tests/t1.rc '3\r\n'
    judge_to_file tests echo.c --no-explain
    holds '.message == "tests/t1: expected exit status 3, got 0"'
    put tests/problem.json '{"tests": "."}'
    "$JUDGE" gen tests --out cases
    put tests/t1.status 3
    refuses 2 'are the same part' gen tests --out cases
}

@test "a pair of files that looks like a case is refused by name, and notes are not" {
    put tests/1.in x && put tests/1.out x
    touch tests/{README.txt,readme_solution.txt,notes.txt,notes_old.txt,solution1.txt,test2.txt,test2_solution.c}
    "$JUDGE" gen tests --out cases
    local name
    for name in test2_result.txt Result02.txt test2.solution results/test2.txt; do
        put "tests/$name" 0
        refuses 2 "tests/$name" gen tests --out cases
        grep -F tests/test2.txt refusal.err
        rm "tests/$name"
    done
}

@test "the Ctrl-Z that ends an answer from DOS need not be printed" {
    put tests/1.in '3\n' && put tests/1.out '3\r\n\032'
    put tests/2.in '3\n\032' && put tests/2.out '3\n\032'
    "$JUDGE" run tests echo.c
}

@test "--encoding names the encoding of the test files and the source alike" {
    put tests/1.in '' && put tests/1.out '\xc4\xe0\n'
    echo 'int main(void) { puts("Да"); }' >utf8.c
    iconv -t CP1251 -f UTF-8 utf8.c >cp1251.c
    "$JUDGE" run tests cp1251.c
    "$JUDGE" run tests cp1251.c --encoding CP1251
    "$JUDGE" run tests utf8.c --encoding CP1251
    run -1 "$JUDGE" run tests utf8.c --no-explain
}

@test "each mode forgives what it says, and nothing more" {
    compares '"lines"' AC 'a b\nc\n' 'a b \t\nc\n\n \n' WA 'a b\n' 'a  b\n' WA 'a\n' ' a\n' WA 'a\nb\n' 'a\n\nb\n' \
        WA 'a\nb\n' 'a\n' WA 'a\n' 'a\nb\n' WA 'a\n' 'A\n' WA '1.0\n' '1.00\n' AC '' '\n' WA 'a\n' 'a\0\n'
    compares '"tokens"' AC 'a b\nc\n' '\n a\n\nb\tc' WA 'a b\n' 'ab\n' WA 'a\n' 'a a\n' WA 'a b\n' 'a\n'
    compares '"exact"' AC 'a \n' 'a \n' WA 'a\n' 'a' WA 'a' 'a\n' WA 'a\n' 'a \n' WA 'a\n' 'a\r\n'
}

@test "options work in any mode" {
    compares '{"case": "ignore"}' AC 'Éa B\n' 'éA b\n' WA 'a b\n' 'A  b\n' WA '\xc9\n' '\xe9\n'
    compares '{"mode": "exact", "case": "ignore", "tolerance": 0.01}' AC 'x 0.5\n' 'X 0.51\n' WA 'x 0.5\n' 'x 0.5'
    compares '{"mode": "tokens", "tolerance": 1e-6}' AC 1.0 1.0000009 WA 1.0 1.000002 AC 1e9 1000000900 AC 0.0 -0 \
        AC 2.0 2 WA 2 2.0 WA 1000000000 1000000001 WA 1.0 nan WA 1e308 inf WA 16.0 0x10 WA 1.0 1.0x AC nan nan
}

@test "lines may come in any order, and words too" {
    compares '{"order": "any"}' AC 'a\nb\nb\n' 'b \nb\na\n\n' WA 'a\nb\nb\n' 'a\na\nb\n' WA 'a b\n' 'b a\n' WA 'a\nb\n' 'b\n'
    holds '.cases[3].message == "the line \"a\" is missing" and (.cases[1].message | startswith("line 2: \"a\" is not among"))'
    compares '{"order": "any-nested"}' AC 'a b\nc\n' 'c\nb a\n' WA 'a b\nc\n' 'a c\nb\n'
    compares '{"order": "any", "tolerance": 0.01}' AC 'p 1.0\np 2.0\n' 'p 2.001\np 0.999\n' WA 'p 1.0\np 2.0\n' 'p 1.0\np 1.0\n' \
        AC '1.0 3.0\n3.0 1.0\n' '3.0 0.999\n1.0 3.001\n' WA '1\n2\n' '2\n1.0\n'
}

@test "cases share 100 points, samples carry none, and groups may set their own" {
    local name
    for name in sample/1 small/1 small/2 large/1; do
        put "lab/tests/$name.in" x && put "lab/tests/$name.out" x
    done
    put lab/tests/small/1.out y
    judge_to_file lab/tests echo.c --no-explain
    holds '.score == 66.67 and .max_score == 100 and [.groups[] | [.name, .score, .max_score]] ==
        [["sample", 0, 0], ["large", 33.33, 33.33], ["small", 33.33, 66.67]]'
    put lab/problem.json '{"tests": "tests", "groups": [{"name": "small", "points": 15}, {"name": "large", "points": 5}]}'
    judge_to_file lab echo.c --no-explain
    holds '.score == 12.5 and .max_score == 20'
    sed -i 's/15/15, "scoring": "all"/' lab/problem.json
    judge_to_file lab echo.c --no-explain
    holds '.cases[-1].verdict == "SKIPPED"'
    grep -q '"score": 5,' report.json
    put lab/problem.json '{"tests": "tests", "groups": [{"name": "small", "points": 15}]}'
    refuses 2 'the cases of "large" have no points' run lab echo.c
    sed -i s/small/smal/ lab/problem.json
    refuses 2 'did you mean "small"' run lab echo.c
}

@test "a reference supplies missing answers, and an edited test takes effect" {
    cp -r --no-preserve=mode "$FIZZBUZZ" lab
    judge_to_file lab lab/submissions/accepted/in-pieces.c
    holds '.score == 100'
    put lab/tests/one.out 'one\n'
    judge_to_file lab lab/submissions/accepted/in-pieces.c --no-explain
    holds '.score == 80'
    "$JUDGE" gen lab --out cases
    [ "$(tail -n 1 cases/tests/fifteen.ans)" = FizzBuzz ]
    judge_to_file cases lab/submissions/accepted/in-pieces.c --no-explain
    holds '.score == 80'
}

@test "languages and flags say what may be handed in" {
    put lab/tests/1.in '' && put lab/tests/1.out ''
    put lab/problem.json '{"tests": "tests", "build": {"flags": ["-ansi", "-pedantic", "-Wall", "-Werror"]}}'
    echo 'int main(void) { return 0; }' | tee plain.c >plain.cpp
    echo 'int main(void) { for (int i = 0; i < 1; i++) continue; return 0; }' >c99.c
    "$JUDGE" run lab plain.c
    judge_to_file lab c99.c
    holds '.verdict == "CE"'
    judge_to_file lab plain.cpp
    holds '.verdict == "CE" and .message == "plain.cpp is C++, and this problem takes only C"'
    echo 'using namespace std; int main() {}' >misnamed.c
    judge_to_file lab misnamed.c
    holds '.verdict == "CE" and .message == "misnamed.c holds C++, where C is needed"'
    put lab/problem.json '{"tests": "tests", "build": {"flags": ["-I/etc"]}}'
    refuses 2 -I/etc run lab plain.c
    put lab/problem.json '{"tests": "tests", "languages": ["java"]}'
    refuses 2 'languages[0]: unknown value "java"' run lab plain.c
}

# bats test_tags=plain
@test "a wrong output is placed, and named where it differs in one respect" {
    differs() {
        rm -rf tests
        put tests/1.out "$2" && put tests/1.in "$3"
        judge_to_file tests echo.c
        holds ".explanation.difference | \"\(.kind) \(.line):\(.column)\" == \"$1\""
    }
    differs 'whitespace 2:4' 'a\nsum = 5\n' 'a\nsum=5\n'
    holds '.explanation | .input_text == "a\nsum=5\n" and .expected_text == "a\nsum = 5\n" and .got_text == "a\nsum=5\n"'
    differs 'case 1:2' 'éÈ\n' 'éè\n'
    differs 'number_format 1:7' 'r=3.14\n' 'r=3.141593\n'
    differs 'extra_text 1:1' '5\n' 'Enter n:5\n'
    differs 'content 1:4' 'abc\n' 'abc\xf3\x7f\n'
    differs 'content 1:2' '12 3\n' '1 23\n'
    differs 'content 1:2' '3.14\n' '3\n'
    differs 'content 1:3' '5 prime\n' '5 not prime\n'
    differs 'content 1:1' '5\n' 'n is 15\n'
    differs 'content 1:1' '1\n' 'FizzBuzz\n1\n'
    differs 'content 3:1' 'Fizz\n4\n' 'Fizz\n4\nFizz\n'
}

@test "the lines stand side by side, with invisible characters made visible" {
    put tests/1.out "$(seq 500)\na b\n" && put tests/1.in "$(seq 500)\na\xc2\xa0b\t\x1b[2J\n"
    run -1 "$JUDGE" run tests echo.c --format text
    [[ $output == *'  500 | 500           500 | 500
  501 | a·b⏎          501 | a\u00a0b→\x1b[2J⏎
         ^                   ^'* && $output != *$'\e'* ]]
    judge_to_file tests echo.c
    holds '.explanation | (.got_text | startswith("496\n")) and (.input_text | length < 100) and .difference.line == 501'
    mkdir class && cp echo.c class/ada.c
    "$JUDGE" grade tests class --out results
    grep -F '<code>a<mark>\u00a0</mark>b→\x1b[2J⏎</code>' results/feedback/ada.html
}

@test "a crash gets its line, and a known mistake its hint" {
    printf '#include <stdio.h>\nint main(void) {\n    int n = 0;\n    scanf("%%d", &n);\n    return 100 / (n - 5);\n}\n' >crash.c
    judge_to_file "$FIZZBUZZ" crash.c
    holds '.verdict == "RTE" and .explanation.input_text == "5\n" and .explanation.fault.line == 5'
    sed 's/int i = 1; i <= n/int i = 1; i + 1 <= n/' \
        "$FIZZBUZZ/submissions/accepted/in-pieces.c" >early.c
    judge_to_file "$FIZZBUZZ" early.c
    holds '.explanation.mistake == "stopped one number early"'
    sed 's/int i = 1/int i = 0/' "$FIZZBUZZ/submissions/accepted/in-pieces.c" >zero.c
    judge_to_file "$FIZZBUZZ" zero.c
    holds '.verdict == "WA" and (.explanation.hint | startswith("Look at line 6."))'
}

# bats test_tags=plain
@test "the other commands and formats take a text problem, or say what they need" {
    local wrong=$FIZZBUZZ/submissions/wrong_answer/tests-three-first.c
    "$JUDGE" starter "$FIZZBUZZ" >starter.c
    judge_to_file "$FIZZBUZZ" starter.c --no-explain
    holds '.verdict == "WA"'
    refuses 2 'needs a problem that declares' stress "$FIZZBUZZ" "$wrong"
    refuses 2 'needs a problem that declares' run "$FIZZBUZZ" "$wrong" --form function
    judge_to_file "$FIZZBUZZ" "$wrong" --format gradescope
    holds '.score == 40 and (.tests[2].output | startswith("2 of 5 cases passed"))'
    run -1 "$JUDGE" run "$FIZZBUZZ" "$wrong" --format junit
    [ "$(xmllint --xpath 'count(//failure)' - <<<"$output")" -eq 3 ]
    put 'tests/a # SKIP.in' x && put 'tests/a # SKIP.out' y
    run -1 "$JUDGE" run tests echo.c --format tap --no-explain
    [[ $output == *'not ok 2 - tests/a \# SKIP'* ]]
    "$JUDGE" verify "$FIZZBUZZ" >report.json
    holds '.passed and .mutants.killed > 30'
}

# bats test_tags=slow,unsanitized
@test "a 100 MB answer is compared within 64 MiB of the judge's memory" {
    put tests/1.in ''
    head -c 100000000 <(yes "$(printf '%0999d' 7)") >tests/1.out
    echo 'int main(void) { char s[1001]; sprintf(s, "%0999d", 7); for (int i = 1; i < 100000; i++) puts(s); puts("x"); }' >long.c
    export XDG_CACHE_HOME=$PWD/cache
    # The peak is that of the largest process, so the toolchain is built first.
    "$JUDGE" run "$FIXTURES/twice" "$FIXTURES/twice/reference.c"
    run -1 /usr/bin/time -f %M -o peak "$JUDGE" run tests long.c --time-limit 10000
    [ "$(jq .explanation.difference.line <<<"$output")" -eq 100000 ]
    [ "$(tail -n 1 peak)" -lt 65536 ]
    put problem.json '{"tests": "tests", "limits": {"output_mib": 8}}'
    refuses 2 'longer than the output limit' run . long.c
    rm -r cache tests
}

@test "long debug output is shown from its start" {
    put tests/1.in '1\n'
    put tests/1.out '1\n'
    put debug.c 'int main(void) { for (int i = 0; i < 30000; i++) dprintf(2, "debug %d\\n", i); }'
    judge_to_file tests debug.c --no-explain
    holds '.debug_output | startswith("debug 0\ndebug 1\n") and endswith("[cut short]\n")'
}

@test "a program that prints for ever is stopped once it cannot be right, and no sooner" {
    put tests/1.in '1\n'
    put tests/1.out '1\n2\n'
    # It may get as far as a forbidden call, or not, and that must make no difference.
    echo 'int main(void) { for (int i = 0; i < 140000; i++) puts("1"); fork(); }' >flood.c
    judge_to_file tests flood.c --no-explain
    holds '.verdict == "OLE" and (.message | endswith("far more than the answer holds, and was stopped"))'
    # Nor does a call that is denied hold the result, unless it came before the cutoff.
    sed 's/fork()/getpriority(0, 0)/' flood.c >late.c
    judge_to_file tests late.c --no-explain
    holds '.verdict == "OLE" and .held == null'
    sed 's/for (/getpriority(0, 0); &/' flood.c >early.c
    judge_to_file tests early.c --no-explain
    holds '.verdict == "OLE" and .held != null'
    echo 'int main(void) { printf("%-*d", 1 << 20, 1); puts(""); puts("2"); }' >padded.c
    judge_to_file tests padded.c --no-explain
    holds '.verdict == "AC"'
    echo 'int main(void) { printf("%01000d%300000s", 1, ""); }' >probe.c
    judge_to_file tests probe.c --no-explain
    holds '.verdict == "WA"' # An OLE would tell that the answer is short.
    echo 'int main(void) { for (;;) printf("%4000s", ""); }' >spaces.c
    judge_to_file tests spaces.c --no-explain
    holds '.verdict == "OLE" and (.message | endswith("output limit of 8 MiB"))'
    compares '"contains"' AC 'end\n' "$(seq 100000)\nend\n"
    compares '{"mode": "tokens", "tolerance": 0.1}' AC "$(yes 1.0 | head -2000)\n" \
        "$(yes "1.$(printf %0300d 0)" | head -2000)\n"
}
