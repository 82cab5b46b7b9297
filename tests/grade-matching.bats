# `judge grade`: which files answer which problem, on text problems and labs too.
load helpers
load fixtures/class/helpers

# tests_for FOLDER EXPRESSION: three cases, for x from 3 to 5.
tests_for() {
    local x
    mkdir -p "$1"
    for x in 3 4 5; do
        echo $x >"$1/$x.in"
        echo $(($2)) >"$1/$x.out"
    done
}

# run_agrees PROBLEM: each folder of in/ gets from `run` the score, or the reason for none, of its row.
run_agrees() {
    local folder
    for folder in $(jq -r .student.id out/results.jsonl); do
        "$JUDGE" run "$1" "in/$folder" --no-explain || [ $? = 1 ]
    done >runs.json
    diff <(jq -r '.held // "\(.submission) \(.verdict) \(.score)"' runs.json) \
        <(jq -r 'if .score then "\(.submission) \(.verdict) \(.score)" else .message end' out/results.jsonl)
}

@test "samples decide between programs; then the name, the number, or the problem that is left" {
    program in/swapped/twice.c 'x * x'
    program in/swapped/square.c '2 * x'
    program in/left/a.c 'x * x'
    program in/left/b.c 7
    program in/numbered/q1.c 7
    program in/numbered/q2.c 8
    program in/unknown/x.c 7
    program in/unknown/y.c 8
    cp -R in/swapped in/spare && program in/spare/hello.c 7
    grade "$ONE" "$TWO" in
    rows_are "left:0 left:10 numbered:0 numbered:0 spare:30 spare:10 swapped:30 swapped:10 \
unknown:ambiguous unknown:ambiguous"
    rows_are "b.c a.c q1.c q2.c" 'select(.student.id | test("left|numbered")).submission'
    adjust unknown,1,,,,Y.C,
    grade "$ONE" "$TWO" in
    rows_are "y.c x.c" 'select(.student.id == "unknown").submission'
}

@test "a function that is misspelt, broken or absent gets its compile error, not a question" {
    mkdir -p in/{broken,slip,stub}
    echo 'int square(int x { return x * x; }' >in/broken/a.c
    echo 'int sqare(int x) { return x * x; }' >in/slip/a.c
    echo '// To do.' >in/stub/q1.c
    grade "$ONE" "$TWO" in
    rows_are "missing CE missing CE CE missing" '.verdict // .status'
}

@test "the assignment's files decide, however an upload renamed them" {
    jq -n --arg one "$ONE" --arg two "$TWO" \
        '{problems: [{problem: $one, files: ["q2.c"]}, {problem: $two, files: ["q1.c"]}]}' >lab.json
    program in/ada/Q1.c 7
    program 'in/ada/q2 (1).c' 8
    program in/ada/try.c '2 * x'
    program in/bo_q1.c 'x * x'
    grade lab.json in
    rows_are "ada:0 ada:0 bo:missing bo:10"
    rows_are "q2 (1).c Q1.c" 'select(.student.id == "ada").submission'
    summary_is '.review[0].reason' '"q2 (1).c fails, and try.c may be the real answer."'
}

@test "listed files that are swapped are judged as listed, and the class report offers the swap" {
    jq -n --arg one "$ONE" --arg two "$TWO" \
        '{problems: [{problem: $one, files: ["q1.c"]}, {problem: $two, files: ["q2.c"]}]}' >lab.json
    program in/ada/q1.c 'x * x'
    program in/ada/q2.c '2 * x'
    grade lab.json in
    rows_are "ada:0 ada:0"
    page_has out/index.html ada,1,,,,q2.c,
    adjust ada,1,,,,q2.c, ada,2,,,,q1.c,
    grade lab.json in
    rows_are "ada:30 ada:10"
    summary_is .review '[]'
}

@test "bare folders of tests are problems, with scores by case; a download is never one" {
    tests_for q1/tests '2 * x'
    tests_for q2/tests 'x * x'
    program in/ada/a.c 'x < 5 ? 2 * x : 0'
    program in/ada/b.c 'x * x'
    cp q1/tests/3.* in
    grade q1/tests q2/tests in
    rows_are "q1:66.67 q2:100" '"\(.problem):\(.score)"'
    totals_are ada:166.67
    page_has out/feedback/ada.html "2 of 3 passed"
    run -1 grep "only if all" out/feedback/ada.html
}

@test "an unreadable file holds up only what it could be for" {
    put "$RIGHT" in/right/a.c
    put "$PARTLY" in/fails/a.c
    echo broken | tee in/{right,fails}/more.zip
    grade "$ONE" in
    rows_are "fails:unreadable right:30"
    grade "$ONE" "$TWO" in
    rows_are "fails:10 fails:unreadable right:30 right:unreadable"
    summary_is '[.review[].id]' '["fails"]'
}

# bats test_tags=plain
@test "C++ in a .c file is judged as C++, with a note, if the problem takes that" {
    mkdir in
    echo 'class Solution { public: int twice(int x) { return 2 * x; } };' | tee in/ada.c >in/bo.c++
    grade "$ONE" in
    rows_are "ada:30 bo:30"
    rows_are true 'select(.student.id == "ada").notes | any(test("judged as C\\+\\+"))'
    jq --arg right "$RIGHT" '.languages = ["c"] | .reference = $right' "$ONE/problem.json" |
        install -D /dev/stdin 1/problem.json
    grade ./1 in
    rows_are "ada:0 bo:unreadable"
}

@test "a Python file counts only where a problem takes it" {
    tests_for lab/tests '2 * x'
    program in/ada/a.c '2 * x'
    mkdir in/bo
    echo 'print(2 * int(input()))' | tee in/ada/check.py >in/bo/a.py
    grade lab/tests in
    rows_are "ada:100 bo:unreadable"
    echo '{"title": "Lab", "tests": "tests", "languages": ["python"]}' >lab/problem.json
    grade lab in
    rows_are "check.py:100 a.py:100" '"\(.submission):\(.score)"'
}

@test "a helper is linked; the student's own test and an old copy do no harm" {
    tests_for tests '2 * x'
    program in/ada/main.c 'twice(x)'
    sed -i '1a int twice(int);' in/ada/main.c
    echo 'int twice(int x) { return 2 * x; }' >in/ada/util.c
    echo 'int twice(int); int main(void) { return twice(1) != 2; }' >in/ada/check.c
    program in/ada/old/main.c 7
    program in/bo/a.c '2 * x'
    program in/bo/b.c 7
    grade tests in
    rows_are "ada:100 bo:ambiguous"
    page_has out/feedback/ada.html "Your code util.c int twice(int x)"
}

@test "a lab with a driver: its files are found, and the student's copy of the driver is not used" {
    tests_for lab/tests '2 * x'
    program lab/driver.c 'twice(x)'
    sed -i '1a int twice(int);' lab/driver.c
    echo '{"title": "Lab", "tests": "tests", "build": {"provided": ["driver.c"]}}' >lab/problem.json
    put "$RIGHT" in/{ada,bo}/twice.c in/cy/b.c
    program in/ada/driver.c 7
    program in/dee/driver.c 7
    program in/bo/mine.c 7
    echo 'int twice(int x) { return 0; }' >in/cy/a.c
    grade lab in
    rows_are "ada:100 bo:100 cy:ambiguous dee:unreadable"
    adjust cy,,,,,b.c,
    grade lab in
    rows_are "ada:100 bo:100 cy:100 dee:unreadable"
}

@test "full marks in spite of a sample are listed; a failure in an unknown encoding gets no grade" {
    mkdir in
    echo 'int twice(int x) { return x == 1 ? 0 : 2 * x; }' >in/ada.c
    printf 'int twice(int x) { return x * (sizeof "\xb3\x5cn" == 5 ? 2 : 3); }\n' >in/bo.c
    grade "$ONE" in
    rows_are "ada:30 bo:ambiguous"
    summary_is '[.review[] | .id, .name, .problem, (.reason | test("sample"))]' '["ada","ada","1",true]'
    message_has bo --encoding
    totals_are "ada:30 bo:"
    grade "$ONE" in --encoding BIG5
    rows_are "ada:30 bo:30"
}

@test "a broken rule shows on the page, groups its students, and comes before the rescaling" {
    tests_for lab/tests '2 * x'
    echo '{"title": "Lab", "tests": "tests",
        "rules": [{"rule": "no-calls", "names": ["rand"], "penalty": 20}]}' >lab/problem.json
    echo '{"problems": [{"problem": "lab", "points": 50}]}' >lab3.json
    program in/ada.c '2 * x + 0 * rand()'
    sed -i '1a #include <stdlib.h>' in/ada.c
    grade lab3.json in
    totals_are ada:40
    rows_are no-calls '.deductions[].rule'
    page_has out/feedback/ada.html "−10 for the rule no-calls."
    page_has out/index.html "To give them all points and a comment: group:"
}

# bats test_tags=plain
@test "--review judges kept work again, lists what it finds, and a fault marks its own file" {
    tests_for tests '2 * x'
    program in/ada/main.c 'twice(x)'
    sed -i '1a int twice(int);' in/ada/main.c
    cp -R in/ada in/bo
    printf '#include <stdlib.h>\nint twice(int x) { volatile char *p = malloc(x); p[x] = 1; return 2 * x; }\n' >in/ada/util.c
    printf '\n\nint twice(int x) { return *(volatile int *)0; }\n' >in/bo/util.c
    "$JUDGE" grade tests in --out out >summary.json
    summary_is .review '[]'
    same "$(grep -F 'class="faulty"' out/feedback/bo.html | grep -o 'value="[0-9]*"\|twice'|head -n 2 | paste -sd ' ')" \
        'value="3" twice'
    "$JUDGE" grade tests in --review --out out >summary.json
    summary_is '[([.review[].id] | unique), .moved]' '[["ada"],[]]'
}

@test "\`run\` drops a stray main as \`grade\` does; a failing file beside a passing copy is held" {
    tests_for tests '2 * x'
    program in/ada/test.c '2 * x'
    echo 'int puts(const char *); int main(void) { puts("Hello"); }' >in/ada/main.c
    program in/bo/copy.c '2 * x'
    program in/bo/scratch.c 7
    program in/cy/copy.c 7
    program in/cy/scratch.c 7
    echo '// Again.' >>in/cy/copy.c
    grade tests in
    rows_are "ada:100 bo:ambiguous cy:0"
    summary_is '[.review[].id]' '["cy"]'
    page_has out/index.html bo,tests,,,,copy.c,
    judge_to_file tests in/ada --no-explain
    holds '.score == 100 and .submission == "test.c"'
}

@test "\`run\` and \`grade\` give each folder the same score" {
    tests_for lab/tests '2 * x'
    echo '{"tests": "tests", "languages": ["c", "python"]}' >lab/problem.json
    echo 'int twice(int x) { return 2 * x; }' >twice.c
    echo 'int twice(int x) { return 0; }' >zero.c
    echo 'def twice(x): return 2 * x' >helper.py
    printf '%s\n' 'from helper import twice' 'print(twice(int(input())))' >uses.py
    echo 'print(7)' >seven.py
    program calls.c 'twice(x)'
    program right.c '2 * x'
    program seven.c 7
    put calls.c in/{helper,helpers,own-main}/main.c
    put twice.c in/{helper,own-main}/util.c in/helpers/b.c
    put zero.c in/helpers/a.c in/helper/old/util.c
    cat seven.c >>in/own-main/util.c
    put right.c in/{two,backup}/a.c in/misnamed/copy.c
    put seven.c in/{two,misnamed}/b.c in/backup/a_old.c
    put uses.py in/{module,named,venv}/main.py in/{scripts,unnamed}/z.py
    put helper.py in/{module,named,venv,scripts,unnamed}/helper.py
    put seven.py in/{named,scripts}/a.py in/venv/venv/lib/site-packages/m{1..300}.py
    mkdir in/demo
    echo 'print(2 * int(input()))' >in/demo/lab.py
    printf '%s\n' 'import lab' 'print(7)' >in/demo/demo.py
    program in/guarded/main.c 'x * factor'
    sed -i '1a extern int factor;' in/guarded/main.c
    sed -i -e '2a #ifdef ONLINE_JUDGE' -e '$a #endif' in/guarded/main.c
    printf '%s\n' 'int factor = 2;' '#ifdef TEST' 'int main(void) { return getchar(); }' '#endif' >in/guarded/a.c
    mkdir -p in/{copied,copied-module,wrapped/pk}
    printf '%s\n' 'import copy, dataclasses' 'print(copy.deepcopy(2) * int(input()))' >in/copied/lab.py
    sed s/2/3/ in/copied/lab.py >in/copied/copy.py
    put helper.py in/copied-module/copy.py in/wrapped/pk/b.py
    sed s/helper/copy/ uses.py >in/copied-module/lab.py
    echo 'N = 1' >in/wrapped/pk/a.py
    printf '%s\n' 'from pk import (a,  # one; (two)' '    b)' 'print(b.twice(int(input())))' >in/wrapped/lab.py
    grade lab in
    rows_are "backup:100 copied:100 copied-module:100 demo:ambiguous guarded:100 helper:100 helpers:ambiguous misnamed:ambiguous \
module:100 named:100 own-main:100 scripts:ambiguous two:ambiguous unnamed:100 venv:100 wrapped:100"
    run_agrees lab
    judge_to_file lab in/copied --input lab/tests/3.in
    holds '.output == "6\n"'
    touch in/wrapped/pk/__init__.py
    echo 'print(7)' >>in/wrapped/lab.py
    judge_to_file lab in/wrapped --no-explain
    holds '.verdict == "WA" and .held == null and .review == null'
    judge_to_file lab in/two --no-explain
    holds '.verdict == "AC" and .score == 100 and .held == "several files fit: a.c, b.c"'
    holds '.notes[-1] == "There is no grade, since several files fit: a.c, b.c."'
}

# bats test_tags=slow
@test "\`run\` and \`grade\` agree on folders drawn at random" {
    tests_for lab/tests '2 * x'
    rm lab/tests/[45].*
    echo '{"tests": "tests", "languages": ["c", "python"]}' >lab/problem.json
    mkdir pool
    program pool/right.c '2 * x'
    program pool/wrong.c 7
    program pool/calls.c 'twice(x)'
    echo 'int twice(int x) { return 2 * x; }' >pool/helper.c
    echo 'int main(void) { return 0; }' >pool/empty.c
    echo 'int main(void) {' >pool/broken.c
    printf '%%PDF-1.4\n\0\0\0\1' >pool/document.c
    echo 'print(2 * int(input()))' >pool/right.py
    echo 'print(7)' >pool/wrong.py
    echo 'int main() {}' >pool/other.cpp
    local pool=(pool/*) names=(main a b copy test old/main src/a a-1) state=1 folder count file path
    draw() { state=$(((state * 1103515245 + 12345) % 2147483648)) && drawn=$((state / 65536 % $1)); }
    for folder in {10..45}; do
        draw 3
        for ((count = drawn; count >= 0; count--)); do
            draw ${#pool[@]} && file=${pool[drawn]}
            draw ${#names[@]} && path=in/$folder/${names[drawn]}.${file##*.}
            draw 12
            case $drawn in
            0) put "$file" "$path.txt" ;;
            1) put "$file" "$path.pdf" && put pool/wrong.c "in/$folder/z.c" ;;
            2) put "$file" "$path" && ln -sf nowhere "in/$folder/lost.c" ;;
            *) put "$file" "$path" ;;
            esac
        done
    done
    grade lab in
    same "$(jq -r '.score // .status' out/results.jsonl | sort -u | paste -sd ' ')" "0 100 ambiguous unreadable"
    run_agrees lab
}

@test "a lone file that is no text has no grade from \`run\` either" {
    printf '%%PDF-1.4\n\0\0\0\1' >a.c
    judge_to_file "$ONE" a.c
    holds '.verdict == "CE" and .held == "a.c is a PDF document"'
}

@test "a Python function is judged beside a script that tries it out, among any number of problems" {
    cp -R "$ONE" one
    jq '.languages = ["c", "python"]' "$ONE/problem.json" >one/problem.json
    mkdir -p in/{alone,program,tried,wrong}
    printf 'class Solution:\n    def twice(self, x): return 2 * x\n' | tee in/{alone,tried}/sol.py
    sed 's/2 \* x/7/' in/alone/sol.py >in/wrong/sol.py
    printf 'from sol import Solution\nprint(Solution().twice(4))\n' | tee in/{tried,wrong}/main.py
    echo 'def twice(x, factor): return factor * x' >in/program/sol.py
    printf 'from sol import twice\nprint(twice(int(input()), 2))\n' >in/program/main.py
    grade one in
    rows_are "alone:30 program:30 tried:30 wrong:0"
    rows_are "sol.py main.py sol.py sol.py" .submission
    run_agrees one
    rm -r out
    grade one "$TWO" in
    rows_are "alone:30 alone:missing program:30 program:missing tried:30 tried:missing wrong:0 wrong:missing"
}

@test "a misspelt function beside the student's own main is reported, and is never missing" {
    mkdir -p in/{ada,bo}
    put "$RIGHT" in/bo/a.c
    echo 'int twise(int x) { return 2 * x; }' >in/ada/a.c
    echo 'int twise(int); int main(void) { return twise(0); }' >in/ada/main.c
    grade "$ONE" in
    rows_are "CE AC" .verdict
    message_has ada "twice is missing"
    rm -r out
    grade "$ONE" "$TWO" in
    rows_are "ambiguous ambiguous" 'select(.student.id == "ada").status'
}

@test "equal mains with different headers are two versions, and installed packages are no work" {
    program in/tools/a.c '2 * x'
    program in/tools/node_modules/nan/main.c 7
    program in/tools/env/bin/tool.c 8
    touch in/tools/env/pyvenv.cfg
    program main.c 'FACTOR * x'
    sed -i '1i #include "factor.h"' main.c
    put main.c in/{same,versions}/v{1,2}/main.c
    echo '#define FACTOR 2' | tee in/same/v{1,2}/factor.h in/versions/v2/factor.h
    echo '#define FACTOR 3' >in/versions/v1/factor.h
    grade "$ONE" in
    rows_are "same:30 tools:30 versions:ambiguous"
}

@test "a lab's empty starter gives way to the file that has the work" {
    tests_for lab/tests '2 * x'
    echo '{"tests": "tests", "build": {"provided": ["driver.c"], "files": ["lab.c"]}}' >lab/problem.json
    program lab/driver.c 'twice(x)'
    echo '// Your functions go here.' >starter.c
    put starter.c in/{moved,two}/lab.c
    put "$RIGHT" in/moved/old/lab.c in/two/a.c
    put "$PARTLY" in/two/b.c
    grade lab in
    rows_are "moved:100 two:ambiguous"
    rows_are old/lab.c '.submission // empty'
    run_agrees lab
}

@test "a lone student's program in several folders is one student's, with no warning" {
    program in/ada/src/main.c 'doubled(x)'
    mkdir in/ada/lib
    echo 'static int h(int x) { return x; } int doubled(int x) { return 2 * h(x); }' >in/ada/lib/a.c
    echo 'static int h(void) { return 0; } int unused(void) { return h(); }' >in/ada/lib/b.c
    grade "$ONE" in
    rows_are "ada:30"
    summary_is .warnings '[]'
}

@test "static namesakes and a file of variables are one program, and a checked class is not" {
    program in/ada/main.c 'doubled(h(x))'
    sed -i '1a static int h(int x) { return x; }' in/ada/main.c
    echo 'static int h(int x) { return x; } int doubled(int x) { return 2 * h(x); }' >in/ada/a.c
    grade "$ONE" in
    rows_are "ada:30"
    echo 'int factor = 2;' >in/ada/a.c
    program in/ada/main.c 'factor * x'
    sed -i '1a extern int factor;' in/ada/main.c
    grade "$ONE" in
    rows_are "ada:30"
    rm -r in/ada out
    tests_for lab/tests '2 * x'
    echo '{"tests": "tests", "languages": ["python"]}' >lab/problem.json
    echo 'print(2 * int(input()))' | tee in/{ada,bo}.py
    echo 'import ada, bo' >in/check.py
    grade lab in
    rows_are "100 100" 'select(.student.id != "check").score'
}
