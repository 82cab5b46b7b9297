#!/usr/bin/env bats
# Labs: arguments, files and statuses, what students see, handouts, and inputs of one's own.
load helpers

LABS=$ROOT/examples/problems
STACK=$LABS/stack/submissions/accepted/linked/stack.c

# A bare folder whose cases each hold one secret word, and a program that prints it wrongly.
write_secrets() {
    mkdir -p lab/tests/{sample,first,second}
    local name
    for name in sample/public first/alpha first/beta second/gamma; do
        echo "in${name#*/}" >"lab/tests/${name%/*}/${#name}.in"
        echo "out${name#*/}" >"lab/tests/${name%/*}/${#name}.out"
    done
    cat >leaky.c <<'END'
int main(void) {
    char word[20];
    scanf("%19s", word);
    fprintf(stderr, "%s", word);
    puts(strcmp(word, "inpublic") ? word : "outpublic");
}
END
}

secrets_in() {
    grep -oE '(in|out)(alpha|beta|gamma)' "$@" | sort -u | paste -sd ' '
}

# bats test_tags=slow
@test "each example lab passes verify, or gives each submission its folder's verdict" {
    local lab
    for lab in stack word-count hanoi; do
        "$JUDGE" verify "$LABS/$lab" >report.json
        holds '.passed and (.checks[] | select(.name == "submissions") | .summary | test("^[23] judged"))'
    done
}

@test "a case has arguments, given files, written files and an exit status" {
    local right=$LABS/word-count/submissions/accepted/count.c
    judge_to_file "$LABS/word-count" "$right"
    holds '.score == 100'
    judge_to_file "$LABS/word-count" "$LABS/word-count/submissions/wrong_answer/counts-spaces.c"
    holds '.score == 50 and .message == "tests/blank: in the file count.txt, line 1: expected \"0\", got \"1\"" and
        (.explanation | .arguments == ["poem.txt", "count.txt"] and .files[0].name == "poem.txt" and .difference.file == "count.txt")'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    sed 's/argv\[2\]/"other.txt"/; s/return 1/return 0/' "$right" >astray.c
    judge_to_file "$LABS/word-count" astray.c --no-explain
    holds '.cases[0].message == "the file count.txt was not written" and
        (.cases[] | select(.name == "tests/missing") | .verdict == "WA" and .message == "expected exit status 1, got 0")'
    "$JUDGE" gen "$LABS/word-count" --out cases
    "$JUDGE" run cases "$right"
}

@test "each case's folder is fresh, bounded, and the only place that a program reaches" {
    mkdir tests tmp
    echo secret >outside.txt
    printf '%s\r\n' "$PWD/outside.txt" | tee tests/{1,2}.args
    echo '0 0 0' | tee tests/{1,2}.out
    cat >look.c <<'END'
int main(int argc, char **argv) {
    printf("%d %d %d\n", !!fopen("left.txt", "r"), !!fopen(argv[1], "r"), !!fopen("../escaped", "w"));
    return !fopen("left.txt", "w");
}
END
    TMPDIR=$PWD/tmp judge_to_file tests look.c --jobs 1
    holds '.verdict == "AC"'
    [ -z "$(ls -A tmp)" ]
    gcc -w -include stdio.h look.c -o unconfined && mkdir inner && cd inner
    [ "$(../unconfined "$PWD/../outside.txt")" = '0 1 1' ]
    cd ..
    echo 'int main(void) { char s[9]; for (int i = 0; i < 300; i++) sprintf(s, "%d", i), fclose(fopen(s, "w")); }' >many.c
    judge_to_file tests many.c --no-explain
    holds '.verdict == "OLE" and (.message | contains("100 files"))'
    echo many >tests/1.status
    refuses 2 'tests/1.status must hold one exit status' run tests look.c
}

@test "an argument is tried without the white space at its end, and with it" {
    mkdir -p tests/1.files
    echo hello | tee tests/1.files/note.txt >tests/1.out
    printf 'note.txt \t\r\n \r\n' >tests/1.args
    echo 'int main(int argc, char **argv) { char s[9]; puts(fgets(s, 9, fopen(argv[argc - 1], "r"))); }' >cat.c
    judge_to_file tests cat.c
    holds '.score == 100 and (.notes[0] | contains("arguments"))'
    "$JUDGE" gen tests --out cases
    [ "$(cat cases/tests/1.args)" = $'note.txt \t\n ' ]
    echo '10 1' >tests/1.out
    cat >lengths.c <<<'int main(int argc, char **argv) { printf("%zu %zu\n", strlen(argv[1]), strlen(argv[2])); }'
    "$JUDGE" run tests lengths.c
}

@test "empty given folders, and those of written files, are in the working folder and in what gen writes" {
    mkdir -p tests/1.files/{out/deep,kept} tests/1.written/new
    touch tests/1.files/kept/.gitkeep tests/1.written/new/a
    echo 'int main(void) { return !fopen("out/deep/a", "w") || !fopen("kept/a", "w") || !fopen("new/a", "w"); }' >write.c
    "$JUDGE" run tests write.c
    "$JUDGE" gen tests --out cases
    "$JUDGE" run cases write.c
}

# on_disk OPTIONS ARGUMENT...: judges with a temporary folder on a small disk of its own.
on_disk() {
    mkdir -p disk
    # shellcheck disable=SC2016 # for the inner shell
    unshare -rm sh -c 'mount -t tmpfs -o "$0" none disk && TMPDIR=disk exec "$@"' "$1" "$JUDGE" "${@:2}" >report.json 2>errors.txt || true
}

# bats test_tags=plain
@test "a full disk under a working folder is JE, and a program that fills its own share is not" {
    unshare -rm true 2>/dev/null || skip "no mount namespace to make a small disk in"
    mkdir -p lab/tests class
    echo '{"tests": "tests", "allow": ["files"], "limits": {"output_mib": 4}}' >lab/problem.json
    echo ok | tee lab/tests/{1,2,3,4}.{in,out}
    # writer FILES BYTES WORD: it tidies up after itself, so that nothing shows what went wrong.
    writer() {
        cat <<END
int main(void) {
    char name[9], *bytes = calloc($2, 1);
    int failed = 0;
    for (int i = 0; i < $1; i++) {
        sprintf(name, "%d", i);
        FILE *file = fopen(name, "w");
        failed |= !file || !fwrite(bytes, $2, 1, file) || fclose(file);
    }
    for (int i = 0; failed && i < $1; i++)
        sprintf(name, "%d", i), remove(name);
    puts(failed ? "failed" : "$3");
}
END
    }
    writer 1 3500000 ok >class/ada.c
    "$JUDGE" run lab class/ada.c
    on_disk size=3m grade lab class --out results --no-explain
    jq -e '.verdict == "JE" and (.message | contains("TMPDIR"))' results/results.jsonl
    "$JUDGE" grade lab class --out results
    jq -e '.score == 100' results/results.jsonl
    writer 90 1 ok >many.c
    on_disk nr_inodes=60 run lab many.c --no-explain
    holds '.verdict == "JE" and (.message | contains("TMPDIR"))'

    # This disk has room for one working folder at a time.
    on_disk size=5m run lab class/ada.c --no-explain --jobs 4
    holds '.verdict == "AC"'
    writer 100 41900 no >greedy.c
    on_disk size=5m,nr_inodes=120 run lab greedy.c --no-explain --jobs 4
    holds '[.cases[].verdict] == ["WA", "WA", "WA", "WA"]'
    writer 3 3500000 no >greedy.c
    on_disk size=5m run lab greedy.c --no-explain
    holds '.verdict == "OLE"'

    # What a reference prints on a full disk must not become the answer.
    rm lab/tests/*.out
    cp class/ada.c lab/reference.c
    echo '{"tests": "tests", "allow": ["files"], "reference": "reference.c"}' >lab/problem.json
    on_disk size=3m gen lab --out cases
    grep TMPDIR errors.txt
}

# bats test_tags=plain,unsanitized
@test "room is allocated only after a run that wrote, and where a quota may be; a quota is JE" {
    unshare -rm true 2>/dev/null || skip "no mount namespace to make a disk in"
    mkdir -p lab/tests disk
    echo '{"tests": "tests", "allow": ["files"]}' >lab/problem.json
    echo ok | tee lab/tests/1.{in,out}
    echo 'int main(void) { fopen("file", "r"); }' >reader.c
    echo 'int main(void) { fopen("file", "w"); }' >writer.c
    # Every allocation is over the quota.
    over_quota() {
        unshare -rm sh -c 'mount -t tmpfs none disk && TMPDIR=disk exec "$@"' - strace -f -qq -o trace \
            -e trace=fallocate,quotactl_fd -e inject=fallocate:error=EDQUOT -e "inject=quotactl_fd:$1" \
            "$JUDGE" run lab "$2" --no-explain >report.json 2>errors.txt || true
    }
    over_quota retval=0 writer.c
    holds '.verdict == "JE" and (.message | contains("quota"))'
    over_quota retval=0 reader.c
    holds '.verdict == "WA"'
    over_quota error=ENOSYS writer.c
    holds '.verdict == "WA"'
}

@test "a broken rule costs points and exit status 1, in every format" {
    sed '/for (int item; stack_pop/,+1d' "$STACK" >stack.c
    judge_to_file "$LABS/stack" stack.c
    [ "$status" -eq 1 ]
    holds '.verdict == "AC" and .score == 80 and (.deductions | length == 1 and (.[0].message | contains("stack.c:20")))'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    judge_to_file "$LABS/stack" stack.c --format gradescope
    holds '.score == 80 and ([.tests[].score] | add) == 80 and all(.tests[]; .visibility == "visible")'
    run -1 "$JUDGE" run "$LABS/stack" stack.c --format tap
    [[ $output == *'not ok 7 - rules/no-leaks'* ]]
}

@test "show says what pages and Gradescope reveal, and the teacher sees everything" {
    write_secrets
    shown() {
        echo "{\"tests\": \"tests\", $1}" >lab/problem.json
        judge_to_file lab leaky.c --format gradescope "${@:2}"
        # A judge that crashed would show no secret either.
        { [ "$status" -eq 1 ] && holds '.score == 0 and (tostring | contains("Wrong answer"))'; } || echo "not judged"
        secrets_in report.json
    }
    [ "$(shown '"title": "x"')" = 'inbeta outbeta' ]
    [ "$(shown '"title": "x"' --no-explain)" = 'inbeta outbeta' ]
    [ "$(shown '"show": "verdicts"')" = '' ]
    [ "$(shown '"show": "all"' --exam)" = '' ]
    [ "$(shown '"show": "verdicts", "groups": [{"name": "first", "points": 1}, {"name": "second", "points": 1, "show": "all"}]')" = 'ingamma outgamma' ]
    judge_to_file lab leaky.c
    [ "$(secrets_in report.json | wc -w)" -eq 6 ]
    mkdir class && cp leaky.c class/ada.c
    echo '{"tests": "tests", "show": "verdicts"}' >lab/problem.json
    "$JUDGE" grade lab class --out results
    grep -q 'Wrong answer' results/feedback/ada.html
    [ "$(secrets_in results/feedback/ada.html)" = '' ]
    [[ $(secrets_in results/index.html) == *outbeta* ]]
}

@test "a sample is shown whatever show says" {
    write_secrets
    echo '{"tests": "tests", "show": "verdicts"}' >lab/problem.json
    echo 'int main(void) { puts("x"); }' >x.c
    run -1 "$JUDGE" run lab x.c --format gradescope
    [[ $output == *inpublic*outpublic* && $(secrets_in <<<"$output") == '' ]]
}

@test "a lab's handout has the driver and the samples, and nothing hidden" {
    cp -r "$LABS/stack" lab && touch lab/statement.solution.md
    "$JUDGE" handout lab --out handout >report.json
    holds '.files == [".github/workflows/judge.yml", "driver.c", "problem.json", "stack.c", "stack.h", "statement.md",
        "students.md", "tests/sample/1.ans", "tests/sample/1.in"] and (.notes[0] | contains("public") and contains("driver.c"))'
    grep -F 'SOLUTION: "."' handout/.github/workflows/judge.yml
    run ! grep -r calloc handout
    cp "$STACK" handout/stack.c
    "$JUDGE" run handout handout
    refuses 2 'handout is not empty' handout "$LABS/stack" --out handout
    mkdir tests && touch tests/1.{in,out}
    refuses 2 'has no public cases' handout tests --out other
}

@test "a declared problem's handout is judged with no reference" {
    "$JUDGE" handout 174 --out handout >report.json
    holds '.files == [".github/workflows/judge.yml", "problem.json", "starter.c", "statement.md", "statement.zh-TW.md",
        "students.md"]'
    cmp handout/students.md "$ROOT/docs/students.md"
    run ! grep -E 'reference|generator|groups|path_hook' handout/problem.json
    "$JUDGE" run handout "$ROOT/reference/174.c"
    judge_to_file handout handout/starter.c
    holds '.verdict == "WA" and .explanation.input.dungeon and .notes == []'
    refuses 2 reference stress handout handout/starter.c
}

@test "--input runs on one's own input, and compares where there is a reference" {
    printf 'push 9\r\npop\r\npop' >mine.txt
    judge_to_file "$LABS/stack" "$STACK" --input mine.txt
    [ "$status" -eq 0 ]
    holds '.verdict == null and .output == "9\nempty\n"'
    run -0 "$JUDGE" run "$LABS/fizzbuzz" "$LABS/fizzbuzz/reference.c" --input <(echo 3) --format text
    [[ $output == Accepted:*$'Output:\n1\n2\nFizz' ]]
    local wrong=$ROOT/problems/174/submissions/wrong_answer/clamp-missing.c
    judge_to_file 174 "$wrong" --save-input failing.json
    judge_to_file 174 "$wrong" --input failing.json
    [ "$status" -eq 1 ]
    holds '.verdict == "WA" and .expected == "1\n" and .output != .expected'
    echo '1 1 5000' >outside.txt
    refuses 2 'outside.txt: dungeon' run 174 "$wrong" --input outside.txt
    refuses 2 'not with --input' run 174 "$wrong" --input failing.json --sanitize
}

@test "a submission may be an archive" {
    cp "$STACK" stack.c
    tar czf handed-in.tar.gz stack.c
    judge_to_file "$LABS/stack" handed-in.tar.gz
    holds '.score == 100'
}

@test "a reference supplies the output of a case that has only an exit status" {
    mkdir -p lab/tests
    touch lab/tests/1.in && echo 3 >lab/tests/1.status
    echo 'int main(void) { puts("7"); return 3; }' >lab/reference.c
    echo 'int main(void) { puts("8"); return 3; }' >other.c
    "$JUDGE" run lab/tests other.c
    echo '{"tests": "tests", "reference": "reference.c"}' >lab/problem.json
    "$JUDGE" run lab lab/reference.c
    judge_to_file lab other.c --no-explain
    holds '.verdict == "WA"'
}

# bats test_tags=plain
@test "a problem's own programs may be folders, have headers, or be in a language that students may not use" {
    mkdir -p lab/{tests,reference,submissions/wrong_answer/{folder,java}} class
    echo 3 >lab/tests/1.in
    echo '#define FACTOR 2' | tee lab/reference/factor.h >lab/factor.h
    cat >lab/reference/main.c <<'END'
#include "factor.h"
int main(void) { int n; scanf("%d", &n); printf("%d\n", FACTOR * n); }
END
    printf '// mistake: gave up\n// hint: Try harder.\nint main(void) { puts("0"); }\n' |
        tee class/ada.c >lab/submissions/wrong_answer/folder/main.c
    touch lab/submissions/wrong_answer/java/Main.java
    echo '{"tests": "tests", "reference": "reference"}' >lab/problem.json
    "$JUDGE" grade lab class --out results
    cp results/results.jsonl report.json
    holds '.verdict == "WA" and .explanation.hint == "Try harder." and .notes == []'

    rm -r lab/submissions
    cp lab/reference/main.c lab/beside.c
    echo 'print(2 * int(input()))' >lab/reference.py
    local reference
    for reference in reference beside.c reference.py; do
        jq -n --arg name "$reference" '{tests: "tests", reference: $name}' >lab/problem.json
        "$JUDGE" verify lab >report.json
    done
}
