#!/usr/bin/env bats
# ICPC packages: their settings, groups and limits, and `verify` of them.
load helpers
load package_helpers

@test "a legacy package is judged by the default validator, as a folder and as a zip" {
    package sum 'name: Sum'
    add_case sum sample/1 '1 2' 'Sum 3'
    add_case sum secret/2 '2 2' 'SUM   4'
    add_case sum secret/10 '5 5' 'sum 10'
    program right.c 'printf("sum\n%d", a + b);'
    program wrong.c 'printf("sum %d", a * b);'
    python3 -m zipfile -c sum.kpp sum
    (cd sum && python3 -m zipfile -c ../flat.zip .timelimit problem.yaml data)
    for problem in sum sum.kpp flat.zip; do
        judge_to_file "$problem" right.c
        [ "$status" -eq 0 ]
        holds '.score == 100 and .time_limit_ms == 2000 and
               [.cases[].name] == ["sample/1", "secret/10", "secret/2"]'
    done
    holds '.problem == "flat"'
    judge_to_file sum wrong.c --no-explain
    [ "$status" -eq 1 ]
    holds '.verdict == "WA" and .score == 0 and .max_score == 100'
    matches_schema "$ROOT/docs/report.schema.json" report.json
}

@test "the default validator takes its flags from the problem, the group and the case" {
    echo 'print("A  1.04")' >near.py
    verdict_with() {
        package p "validator_flags: $1"
        add_case p secret/1 '' "$2"
        judge_to_file p near.py --no-explain
        holds ".verdict == \"$3\""
    }
    verdict_with '' 'a 1.040' WA
    verdict_with 'float_tolerance 5E-2' 'a 1' AC
    verdict_with 'float_absolute_tolerance 0.03' 'a 1' WA
    verdict_with 'float_relative_tolerance 0.5' 'a 2' AC
    verdict_with 'float_absolute_tolerance 0.5' 'a 2' WA
    verdict_with case_sensitive 'a 1.04' WA
    verdict_with space_change_sensitive 'a 1.04' WA
    verdict_with space_change_sensitive 'a  1.04' AC
    echo 'print("A  É")' >letters.py
    add_case p secret/1 '' 'a  é'
    judge_to_file p letters.py --no-explain
    holds '.verdict == "WA"'

    package new 'problem_format_version: 2025-09' 'constants: {eps: 0.1}'
    add_case new secret/1 '' 'a 1'
    add_case new secret/2 '' 'a 1'
    echo 'output_validator_args: [float_tolerance, "{{eps}}"]' >new/data/secret/test_group.yaml
    echo 'output_validator_args: []' >new/data/secret/2.yaml
    judge_to_file new near.py --no-explain
    holds '[.cases[].verdict] == ["AC", "WA"]'
}

@test "what the judge cannot judge is refused by name" {
    program any.c ''
    refused() {
        local text=$1
        shift
        package p "$@"
        add_case p secret/1 '1 2' 3
        refuses 2 "$text" run p any.c
    }
    refused multi-pass 'problem_format_version: 2025-09' 'type: [scoring, multi-pass]'
    refused multi-pass 'validation: custom multi-pass'
    refused submit-answer 'problem_format_version: 2025-09' 'type: submit-answer'
    refused 'objective: min' 'type: scoring' 'grading: {objective: min}'
    refused 'no flag "float_tolerence"' 'validator_flags: float_tolerence 1'
    refused 'problem.yaml: line 2: not valid YAML' 'name: a' 'limits: ]'
    refused 'limits.memory: expected a number' 'limits: {memory: lots}'
    refused 'over the limit of' 'a: &a [*a]'
    refused 'limit of 32 levels' "a: $(printf '[%.0s' {1..100000})"
    refused '1000 anchors' "a: [$(printf '&a%d x, ' {1..2000})]"
    refused 'times its own size' "a: &a $(printf 'x%.0s' {1..9000})" "b: [$(printf '*a,%.0s' {1..300})]"
    refused 'line 2: a second document' 'name: a' '---' 'validator_flags: case_sensitive'
    printf '{{big}}%.0s' {1..9000} >p/data/testdata.yaml
    refused 'with its constants filled in' "constants: {big: $(printf 'x%.0s' {1..9000})}"
    rm p/data/testdata.yaml
    refused 'needs one output validator' 'validation: custom'
    mkdir -p p/output_validators/v
    touch p/output_validators/v/V.java
    refused 'output_validators/v is written in Java' 'validation: custom'
    touch p/output_validators/v/build
    refused 'has a build or run script' 'validation: custom'
    echo 'grading: custom' >p/data/testdata.yaml
    refused 'custom grader' 'type: scoring'
    rm p/data/testdata.yaml
    touch p/data/secret/2.in
    refused 'data/secret/2.in has no answer' ''
}

@test "a key that would change the verdict is used or refused, wherever it stands" {
    package p 'output_validator_flags: float_tolerance 0.01'
    add_case p secret/1 '' 2.5
    mkdir class
    echo 'print(2.501)' >class/near.py
    "$JUDGE" grade p class --out results >report.json
    holds '.accepted == 1'
    package p 'difficulty: 3' 'licence: cc0' 'limits: {memory: 1_024}'
    echo 'output_validator_flags: float_tolerance 0.01' >p/data/secret/1.yaml
    add_case p sample/1 '' 2.501
    echo 'accept_score: 0' >p/data/sample/testdata.yaml
    judge_to_file p class/near.py
    holds '.verdict == "AC"'

    # refused FILE TEXT MESSAGE [LINE OF problem.yaml]...
    refused() {
        rm -rf p
        package p "${@:4}"
        add_case p secret/1 '' 2.5
        echo "$2" >>"p/$1"
        refuses 2 "$3" run p class/near.py
    }
    refused problem.yaml 'time_limit: 1' '"time_limit" has no effect here; it belongs under "limits"'
    refuses 2 time_limit grade p class --out other
    refuses 2 time_limit verify p
    refused problem.yaml 'float_tolerance: 0.01' '"float_tolerance" is not known'
    refused problem.yaml 'limits: {memroy: 5}' 'did you mean "memory"'
    refused problem.yaml 'limits: {stack: 5}' '"stack" is not known'
    refused problem.yaml 'limits: 5' 'limits: expected lines'
    refused problem.yaml 'scoring: {accept_score: 5}' '"accept_score" has no effect here'
    refused data/testdata.yaml 'on_rejekt: continue' 'did you mean "on_reject"'
    refused data/testdata.yaml 'validator_flags: case_sensitive' 'belongs at the top of problem.yaml'
    refused data/testdata.yaml 'output_validator_flags: {float_tolerance: 1}' 'expected words'
    refused data/testdata.yml 'on_reject: continue' 'rename it to testdata.yaml'
    refused data/secret/1.yaml 'max_score: 5' 'data/secret/1.yaml: "max_score" has no effect here'
    refused data/secret/testdata.yaml 'accept_score: 5' 'unless problem.yaml says "type: scoring"'
    refused data/secret/testdata.yaml 'max_score: 5' "legacy format's grading" 'type: scoring'
    refused data/secret/test_group.yaml 'accept_score: 5' 'no effect in the new format' \
        'type: scoring' 'problem_format_version: 2025-09'
}

@test "a stray copy is skipped with a warning, and a whole case is never dropped for its name" {
    package p ''
    add_case p secret/1 '' 1
    add_case p 'secret/1 (copy)' '' stale
    add_case p 'secret/1 more' '' 1
    touch 'p/data/secret/no answer.in' 'p/data/secret/no input.ans'
    echo 'print(1)' >one.py
    judge_to_file p one.py
    holds '.verdict == "AC" and [.cases[].name] == ["secret/1", "secret/1 more"]'
    "$JUDGE" verify p >report.json
    holds '.passed and (.warnings | length == 6 and (.[1] | startswith("data/secret/1 (copy).in: ")))'
}

@test "links may share cases, but not lead out of the package" {
    package p ''
    add_case p secret/a/1 '1 2' 3
    ln -s a p/data/secret/b
    program sum.c 'printf("%d", a + b);'
    zip_with_links p
    for problem in p p.zip; do
        judge_to_file "$problem" sum.c
        holds '.verdict == "AC" and [.cases[].name] == ["secret/a/1", "secret/b/1"]'
    done
    echo 3 >outside.ans
    ln -s ../outside.ans p/starter.c
    refuses 2 'starter.c is a link that leads outside' run p sum.c
    mv p/starter.c p/attachments
    ln -sf "$PWD/outside.ans" p/data/secret/a/1.ans
    zip_with_links p
    refuses 2 'data/secret/a/1.ans is a link that leads outside' run p sum.c
    refuses 2 'data/secret/a/1.ans is a link that leads outside' run p.zip sum.c
    rm p/data/secret/a/1.ans
    ln -s .. p/data/secret/a/loop
    refuses 2 'a link may lead back' run p sum.c

    mkdir victim
    python3 - "$PWD/victim" <<'END'
import sys, zipfile
with zipfile.ZipFile("climbs.zip", "w") as z:
    z.writestr("problem.yaml", "")
    z.writestr("../" * 20 + sys.argv[1] + "/planted", "")
with zipfile.ZipFile("through.zip", "w") as z:
    z.writestr("problem.yaml", "")
    link = zipfile.ZipInfo("data")
    link.external_attr = 0o120777 << 16
    z.writestr(link, sys.argv[1])
    z.writestr("data/planted", "")
END
    refuses 2 'outside the package' run climbs.zip sum.c
    refuses 2 'cannot unpack the link data' run through.zip sum.c
    [ -z "$(ls victim)" ]
}

@test "legacy subtasks give a partial score, which exits 1" {
    package p 'type: scoring'
    add_case p sample/1 '9 9' 18
    add_case p secret/easy/1 '1 2' 3
    add_case p secret/easy/2 '2 2' 4
    add_case p secret/hard/1 '3 3' 6
    add_case p secret/hard/2 '9 9' 18
    printf '%s\n' 'on_reject: continue' 'range: 0 100' 'grader_flags: ignore_sample' >p/data/testdata.yaml
    echo 'grader_flags: no_errors accept_if_any_accepted' >p/data/secret/testdata.yaml
    printf '%s\n' 'on_reject: break' 'grader_flags: min' 'accept_score: 30' >p/data/secret/easy/testdata.yaml
    printf '%s\n' 'on_reject: break' 'grader_flags: min' 'accept_score: 70' >p/data/secret/hard/testdata.yaml
    echo 'print(sum(map(int, input().split())) % 10)' >digit.py
    echo 'print(sum(map(int, input().split())))' >sum.py
    echo 'print(0)' >zero.py
    judge_to_file p sum.py
    [ "$status" -eq 0 ]
    judge_to_file p digit.py
    [ "$status" -eq 1 ]
    holds '.verdict == "AC" and .score == 30 and .max_score == 100 and
           [.groups[] | [.name, .score, .max_score]] == [["sample", 0, 0], ["easy", 30, 30], ["hard", 0, 70]]'
    judge_to_file p zero.py --no-explain
    holds '.verdict == "WA" and .score == 0'
    mkdir class
    cp sum.py digit.py class
    "$JUDGE" grade p class --out results --no-explain >report.json
    holds '.accepted == 2 and .partial == 1'

    printf '%s\n' 'grader_flags: avg always_accept' 'accept_score: 70' 'reject_score: 10' >p/data/secret/hard/testdata.yaml
    judge_to_file p digit.py --no-explain
    holds '.score == 70'
    printf '%s\n' 'on_reject: break' 'grader_flags: sum' 'accept_score: 35' >p/data/secret/hard/testdata.yaml
    judge_to_file p digit.py --no-explain
    holds '.score == 30'
}

@test "groups of the new format sum, require each other, and take a validator's scores" {
    package p 'problem_format_version: 2025-09' 'type: scoring'
    for name in a/1 a/2 b/1 b/deep/2 c/1; do add_case p "secret/$name" "$name" ''; done
    echo 'max_score: 20' >p/data/secret/a/test_group.yaml
    printf '%s\n' 'max_score: 50' 'score_aggregation: sum' >p/data/secret/b/test_group.yaml
    printf '%s\n' 'max_score: 30' 'score_aggregation: min' 'require_pass: secret/a' >p/data/secret/c/test_group.yaml
    mkdir p/output_validator
    cat >p/output_validator/obey.c <<'END'
int main(int count, char **words) {
    char name[40], number[40], path[200];
    if (scanf("%s %s", name, number) == 2) {
        sprintf(path, "%s%s", words[3], name);
        fputs(number, fopen(path, "w"));
    }
    return strcmp(name, "wrong") ? 42 : 43;
}
END
    says() {
        echo "print({$1}.get(input(), 'right'))" >says.py
        judge_to_file p says.py --no-explain
        holds "$2"
    }
    says '' '.score == 100'
    says '"a/2": "wrong"' '.verdict == "WA" and [.groups[].score] == [0, 50, 0] and
        any(.notes[]; . == "Group c earns no points until every case of group a passes.")'
    says '"b/1": "wrong", "c/1": "score_multiplier.txt 0.5"' '.score == 60'
    says '"b/1": "score.txt 2.5"' '.verdict == "AC" and .score == 77.5'
    [ "$status" -eq 1 ]
    says '"b/1": "score.txt 26"' '.verdict == "JE"'
    says '"a/1": "score.txt 1"' '.verdict == "JE"'

    rm p/data/secret/*/test_group.yaml
    mv p/output_validator p/output_validators
    package p 'type: scoring' 'validation: custom score'
    says '' '.verdict == "JE"'
    echo 'print("score.txt 1.5")' >says.py
    package p 'type: scoring' 'validation: custom'
    judge_to_file p says.py
    holds '.verdict == "JE" and (.message | contains("custom score"))'
    package p 'type: scoring' 'validation: custom score'
    judge_to_file p says.py
    [ "$status" -eq 0 ]
    holds '.score == 7.5 and .max_score == 0'
}

@test "include/ supplies the driver of each language, and a case its arguments and files" {
    package p 'problem_format_version: 2025-09' 'languages: [c, python3]'
    add_case p secret/1 '' 'x 42'
    echo 'args: [x]' >p/data/secret/1.yaml
    mkdir -p p/data/secret/1.files p/include/c p/include/python3
    echo 21 >p/data/secret/1.files/n
    cat >p/include/c/driver.c <<'END'
#include <stdio.h>
int twice(int n);
int main(int count, char **words) {
    int n;
    fscanf(fopen("n", "r"), "%d", &n);
    printf("%s %d\n", words[1], twice(n));
}
END
    printf '%s\n' 'import sys, twice' 'print(sys.argv[1], twice.twice(int(open("n").read())))' >p/include/python3/__main__.py
    echo 'int twice(int n) { return 2 * n; }' | tee twice.c >twice.cpp
    echo 'def twice(n): return 2 * n' >twice.py
    for file in twice.c twice.py; do
        judge_to_file p "$file"
        holds '.verdict == "AC"'
    done
    judge_to_file p twice.cpp
    holds '.verdict == "CE" and (.message | contains("takes only"))'
}

@test "included data files are in the working folder, each language's own" {
    package p 'problem_format_version: 2025-09' 'constants: {n: 1_000}'
    add_case p secret/1 '1 2' 1003
    mkdir -p p/include/default p/include/python3/deep class
    echo '{{n}}' >p/include/default/offset.txt
    printf '\377\0\r\n' >p/include/python3/deep/table.bin
    program class/sum.c 'int n; fscanf(fopen("offset.txt", "r"), "%d", &n); printf("%d", a + b + n);'
    cat >class/table.py <<'END'
import os
if open("deep/table.bin", "rb").read() == b"\377\0\r\n" and not os.path.exists("offset.txt"):
    print(1003)
END
    "$JUDGE" grade p class --out results --no-explain >report.json
    holds '.accepted == 2'
    echo 0 >p/include/default/offset.txt
    "$JUDGE" grade p class --out results --no-explain >report.json
    holds '.accepted == 1'

    mkdir p/data/secret/1.files
    echo 1000 >p/data/secret/1.files/offset.txt
    judge_to_file p class/sum.c
    holds '.verdict == "AC"'
}

@test "a package's limits on the compiler and on the code hold" {
    package p 'limits: {code: 1, compilation_memory: 600}'
    add_case p secret/1 '1 2' 3
    program sum.c 'printf("%d", a + b);'
    judge_to_file p sum.c
    holds '.verdict == "AC"'
    printf '// %01100d\n' 0 >>sum.c
    judge_to_file p sum.c
    holds '.verdict == "CE" and (.message | contains("limit of 1 KiB"))'
    printf '%s\n' '#define A(x) x x x x x x x x x x' 'A(A(A(A(A(A(A(A(A(A(;))))))))))' >grows.c
    judge_to_file p grows.c --no-explain
    holds '.verdict == "CE" and (.message | contains("memory limit of 600 MiB"))'
}

# bats test_tags=slow
@test "a package's C++ is that of the contests" {
    package p ''
    add_case p secret/1 '' 1
    echo 'int main() { std::cout << std::string("ab").contains("b"); }' >contains.cpp
    judge_to_file p contains.cpp
    holds '.verdict == "AC"'
}

@test "in the new format, all that may not run out of time bounds the derived limit" {
    package p 'problem_format_version: 2025-09' 'limits: {time_multipliers: {ac_to_time_limit: 100}}'
    rm p/.timelimit
    add_case p secret/1 '1 2' 3
    add_case p secret/2 '2 2' 4
    mkdir -p p/submissions/{accepted,wrong_answer}
    program p/submissions/wrong_answer/slow.c 'while (a == 2 && clock() < CLOCKS_PER_SEC / 4);'
    program sum.c 'printf("%d", a + b);'
    refuses 2 'give --time-limit' run p sum.c
    cp sum.c p/submissions/accepted
    judge_to_file p sum.c
    holds '.time_limit_ms >= 24000 and (.notes[0] | contains("wrong_answer/slow.c"))'
    echo 'wrong_answer: {use_for_time_limit: false}' >p/submissions/submissions.yaml
    judge_to_file p sum.c
    holds '.notes[0] | contains("accepted/sum.c")'
}

@test "the time limit is the stated one, or is derived, cached and reported" {
    package p 'limits: {time_limit: 3.5}'
    add_case p secret/1 '' 1
    echo 'print(1)' >one.py
    limit_is() {
        judge_to_file p one.py "${@:2}"
        holds ".time_limit_ms == $1"
    }
    echo "timelimit='4'" >p/domjudge-problem.ini
    limit_is 3500
    package p 'problem_format_version: 2025-09' 'limits: {time_resolution: 30}'
    limit_is 4000
    rm p/domjudge-problem.ini p/.timelimit
    refuses 2 'give --time-limit' run p one.py
    limit_is 700 --time-limit 700

    mkdir -p p/submissions/accepted class/ada
    touch p/submissions/accepted/Main.java
    cp one.py p/submissions/accepted
    limit_is 30000
    package p 'limits: {time_multiplier: 100}'
    rm p/.timelimit
    echo 'int main(void) { while (clock() < CLOCKS_PER_SEC / 5); puts("1"); }' >p/submissions/accepted/slow.c
    judge_to_file p one.py
    holds '.time_limit_ms >= 20000 and .time_limit_ms % 1000 == 0 and (.notes[0] | contains("accepted/slow.c"))'
    [ "$(grep -rl slow.c "$XDG_CACHE_HOME" --include=slowest.json | wc -l)" -ge 1 ]
    limit_is "$(jq .time_limit_ms report.json)"
    cp one.py class/ada
    refuses 2 'give --time-limit' grade p class --out results --shard 1/2
}

@test "verify checks submissions and inputs, and lists what it cannot run" {
    package p ''
    add_case p sample/1 '1 2' 3
    add_case p secret/1 '2 2' 4
    mkdir -p p/submissions/{accepted,wrong_answer,run_time_error,mixed} p/input_validators
    echo 'print(sum(map(int, input().split())))' >p/submissions/accepted/sum.py
    echo 'print(3)' | tee p/submissions/wrong_answer/three.py >p/submissions/mixed/three.py
    echo 'print(1 // (input() == "1 2"))' >p/submissions/run_time_error/late.py
    touch p/submissions/accepted/Sum.java p/input_validators/grammar.ctd
    echo '#!/usr/bin/python2' >p/submissions/accepted/old.py
    "$JUDGE" verify p >report.json
    holds '.passed and [.checks[].name] == ["cases", "time", "submissions"] and
           [.submissions[].status] == ["skipped", "skipped", "passed", "skipped", "passed", "passed"] and
           .skipped[0] == {name: "input_validators/grammar.ctd", reason: "it is written in Checktestdata"}'

    echo 'import sys; sys.exit(42 if input()[0] <= sys.argv[1] else 43)' >p/input_validators/bound.py
    echo 'input_validator_flags: 1' >p/data/testdata.yaml
    cp p/submissions/accepted/sum.py p/submissions/wrong_answer
    run "$JUDGE" verify p --format text
    [ "$status" -eq 1 ]
    [[ $output == *'does not accept data/secret/1.in'* && $output != *'data/sample/1.in'* ]]
    grep -qE '^ +submission +sample +secret +verdict' <<<"$output"
    grep -qE '^ +ok +wrong_answer/three.py +AC +WA +WA' <<<"$output"
    grep -qE '^ +FAIL +wrong_answer/sum.py +AC +AC +AC' <<<"$output"
    grep -q 'skipped submissions/accepted/Sum.java: it is written in Java' <<<"$output"
}

@test "verify skips Python 2 that has no mark, in a legacy package" {
    package p ''
    add_case p secret/1 3 3
    mkdir -p p/submissions/accepted p/input_validators
    echo 'print(input())' >p/submissions/accepted/new.py
    echo 'print raw_input()' | tee p/input_validators/old.py >p/submissions/accepted/old.py
    echo 'print(raw_input())' | tee p/input_validators/raw.py >p/submissions/accepted/raw.py
    "$JUDGE" verify p >report.json
    holds '.passed and ([.skipped[].reason] | length == 4 and unique == ["it is written in Python 2"])'
    echo 'print(' >p/submissions/accepted/old.py
    run -1 "$JUDGE" verify p
}

@test "an input validator gets the case's arguments and files, and must refuse invalid inputs" {
    package p 'problem_format_version: 2025-09'
    add_case p secret/1 good ''
    add_case p invalid_output/1 good ''
    mkdir -p p/input_validators/v p/data/secret/1.files p/data/invalid_input/more
    printf '%s\n' 'args: [--sum]' 'input_validator_args: [first]' >p/data/secret/1.yaml
    touch p/data/secret/1.files/given
    echo good >p/input_validators/v/word.txt
    cat >p/input_validators/v/v.py <<'END'
import os, sys
fits = sys.argv[1:] == ["lax"] or sys.argv[1:] == ["first", "--sum"] and os.path.exists("given")
sys.exit(42 if fits and sys.stdin.read() == open("word.txt").read() else 43)
END
    echo 'input_validator_args: [lax]' >p/data/invalid_input/test_group.yaml
    echo bad >p/data/invalid_input/1.in
    "$JUDGE" verify p >report.json
    holds '.passed and .skipped[0].name == "data/invalid_output"'
    echo good >p/data/invalid_input/more/2.in
    "$JUDGE" verify p >report.json || true
    holds '[.checks[].faults[]] == ["every input validator accepts data/invalid_input/more/2.in"]'
    touch p/input_validators/grammar.ctd
    "$JUDGE" verify p >report.json
    holds 'any(.skipped[]; .name == "data/invalid_input/more/2.in")'
}

@test "verify holds the new format's submissions to every case, and to submissions.yaml" {
    package p 'problem_format_version: 2025-09'
    add_case p secret/1 1 1
    add_case p secret/2 0 0
    mkdir -p p/submissions/{wrong_answer,rejected}
    echo 'print(2 // int(input()))' | tee p/submissions/wrong_answer/both.py >p/submissions/rejected/both.py
    statuses_are() {
        "$JUDGE" verify p >report.json || true
        holds "[.submissions[].status] == $1"
    }
    statuses_are '["passed", "failed"]'
    printf '%s\n' 'wrong_answer: {permitted: [WA, RTE]}' 'rejected/{both,none}.*:' \
        '  secret/2: {required: [TLE]}' >p/submissions/submissions.yaml
    statuses_are '["failed", "passed"]'
}

# bats test_tags=plain
@test "--input has the time limit that the cases have" {
    package p 'name: Slow'
    rm p/.timelimit
    add_case p secret/1 '1 2' 3
    mkdir -p p/submissions/accepted
    # The limit is five times as long as this takes, in whole seconds.
    program p/submissions/accepted/a.c 'while (clock() < 250000); printf("%d", a + b);'
    program endless.c 'for (;;);'
    judge_to_file p endless.c --input p/data/secret/1.in
    holds '.message | contains("limit of 2000 ms")'
}
