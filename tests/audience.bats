#!/usr/bin/env bats
# What a student gets. Every hidden input and answer holds a marker, which must not be in it.
load helpers

MARKER=ZQHIDDEN
FORMATS=(json text junit tap gradescope html)

# hidden_lab SHOW [MORE JSON]: the problem ./p, whose answer is the input with a "!" after it.
hidden_lab() {
    mkdir -p p/tests/sample p/tests/{first,second}.files
    echo sample >p/tests/sample/1.in
    echo sample! >p/tests/sample/1.out
    for name in first second; do
        echo "$MARKER$name" | tee "p/tests/$name.in" "p/tests/$name.args" >"p/tests/$name.files/$MARKER"
        echo "$MARKER$name!" >"p/tests/$name.out"
    done
    echo "{\"tests\": \"tests\", \"show\": \"$1\", \"limits\": {\"time_ms\": 200, \"memory_mib\": 64,
        \"output_mib\": 1}${2:+, $2}}" >p/problem.json
}

with_rules() {
    hidden_lab "$1" '"rules": [{"rule": "no-leaks", "penalty": 1}, {"rule": "no-memory-errors", "penalty": 1},
        {"rule": "no-warnings", "penalty": 1}, {"rule": "no-calls", "names": ["puts"], "penalty": 1},
        {"rule": "must-call", "names": ["qsort"], "penalty": 1}, {"rule": "recursive", "names": ["main"], "penalty": 1}]'
}

# sly_class LETTER...: a Canvas download in ./d, with a student for each ending of sly.c.
sly_class() {
    mkdir -p d
    for ending; do
        { echo "#define ENDING '$ending'" && cat "$FIXTURES/sly/sly.c"; } \
            >"d/sly_$(printf '481%d_9900%d' "'$ending" "'$ending")_$ending.c"
    done
}

# clean FILE...: each has something in it, and the marker in none.
clean() {
    local file
    for file; do [ -s "$file" ]; done
    ! grep -ri -- "$MARKER" "$@" || return 1
}

# students_get OPTION...: all that `grade` hands back is clean, and the teacher's report is not.
students_get() {
    "$JUDGE" grade p d --out out "$@" >summary.json
    unzip -p out/feedback.zip >zipped
    clean out/feedback/*.html zipped
    grep -q "$MARKER" out/index.html
}

# in_every_format FILE OPTION...
in_every_format() {
    local format status
    for format in "${FORMATS[@]}"; do
        status=0
        "$JUDGE" run p "$@" --audience student --format "$format" >"report.$format" 2>errors.txt || status=$?
        [ "$status" -le 1 ]
        clean "report.$format"
    done
}

@test "no verdict or rule puts a hidden case on a student's page" {
    with_rules verdicts
    sly_class A L W E B S T M O V
    students_get --review
    jq -c "{verdict, message}" out/results.jsonl
    [ "$(jq -r .verdict out/results.jsonl | sort -u | paste -sd ' ')" = "AC MLE OLE RTE SV TLE WA" ]
    [ "$(jq -r '.deductions[].rule' out/results.jsonl | sort -u | wc -l)" -eq 6 ]
}

@test "an exam shows no case, whatever the problem shows" {
    with_rules all
    sly_class A W B
    students_get --exam --review --sanitize
    clean out/results.jsonl
}

# bats test_tags=slow
@test "no format gives a student a hidden case, for any verdict, rule or option" {
    sly_class A L W E B S T M O V
    local file
    for file in d/*; do
        hidden_lab verdicts
        in_every_format "$file" --review
        hidden_lab all
        in_every_format "$file" --exam
    done
    with_rules verdicts
    in_every_format d/*_A.c --review
    in_every_format d/*_A.c --sanitize --all
    in_every_format d/*_B.c --no-explain
}

@test "each format has a student's form, which keeps the verdict and the score" {
    hidden_lab verdicts
    sly_class W
    in_every_format d/*_W.c
    matches_schema "$ROOT/docs/report.schema.json" report.json
    holds '.verdict == "WA" and .score == 0 and .message == "tests/first: wrong answer"'
    holds '[has("seed", "time_ms", "memory_kib", "review"), (.cases[1:][] | has("time_ms", "memory_kib"))] | any | not'
    grep -q 'tests/first: wrong answer' report.html
    grep -q 'imitate_reports' report.html
    judge_to_file p d/*_W.c
    holds ".message | contains(\"$MARKER\")"
}

@test "by default a student sees one failing case, and no other" {
    hidden_lab one
    sly_class W B
    local file
    for file in d/*; do
        "$JUDGE" run p "$file" --format html >page.html || true
        grep -q "${MARKER}first" page.html
        judge_to_file p "$file" --audience student --all
        holds "tostring | contains(\"${MARKER}first\") and (contains(\"${MARKER}second\") | not)"
    done
}

@test "the lines at which a hidden case breaks a rule are not shown" {
    sly_class A
    local show lines
    for show in verdicts:0 one:1; do
        hidden_lab "${show%:*}" '"rules": [{"rule": "no-leaks", "penalty": 1}]'
        judge_to_file p d/*_A.c --audience student
        lines=$(jq '[.deductions[].message | select(test(":[0-9]"))] | length' report.json)
        holds '.score == 99'
        [ "$lines" -eq "${show#*:}" ]
    done
}

@test "a dialogue, a package's checker, a written file and Moodle's comment give no hidden case away" {
    hidden_lab verdicts '"interactor": "talk.c"'
    cat >p/talk.c <<'END'
#include <stdio.h>
#include <string.h>
int main(int count, char **words) {
    char word[64], reply[64], path[4096];
    fscanf(fopen(words[1], "r"), "%63s", word);
    for (int i = 0; i < 2; i++) {
        sprintf(path, "%s/%s", words[3], i ? "teammessage.txt" : "judgemessage.txt");
        fputs(word, fopen(path, "w"));
    }
    puts(word);
    fflush(stdout);
    return scanf("%63s", reply) == 1 && strchr(reply, '!') ? 42 : 43;
}
END
    rm -r p/tests/*.{args,files}
    sly_class W
    judge_to_file p d/*_W.c
    holds ".explanation.dialogue | contains(\"$MARKER\")"
    judge_to_file p d/*_W.c --audience student
    clean report.json

    mkdir -p package/{data/secret,output_validators}
    echo 'validation: custom' >package/problem.yaml
    echo 1 >package/.timelimit
    cp p/talk.c package/output_validators/
    cp p/tests/first.in package/data/secret/1.in
    cp p/tests/first.out package/data/secret/1.ans
    judge_to_file package d/*_W.c
    holds ".cases[0].judge_message | contains(\"$MARKER\")"
    judge_to_file package d/*_W.c --audience student --exam
    clean report.json

    hidden_lab verdicts
    install -D p/tests/first.out "p/tests/first.written/$MARKER.txt"
    sly_class A
    install -D d/*_A.c "moodle/Ada Quill_13_assignsubmission_file/a.c"
    printf '%s\n' 'Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments' \
        'Participant 13,Ada Quill,Submitted for grading,,100.00,' >worksheet.csv
    "$JUDGE" grade p moodle --roster worksheet.csv --out out >summary.json
    grep -q "$MARKER.txt" out/results.jsonl
    grep -q 'Wrong answer' out/upload.csv
    clean out/upload.csv out/feedback/*.html
}

@test "Python cannot name an exception or a file after a hidden case" {
    hidden_lab verdicts '"languages": ["python"]'
    judge_to_file p "$FIXTURES/sly/sly.py" --audience student
    holds '.verdict == "RTE"'
    clean report.json
}

@test "what a failing checker or reference said stays with the teacher" {
    hidden_lab verdicts '"checker": "check.c"'
    cat >p/check.c <<'END'
#include <stdio.h>
int main(int count, char **words) {
    char word[64];
    fscanf(fopen(words[1], "r"), "%63s", word);
    fputs(word, stderr);
    return *word == 's' ? 42 : 7;
}
END
    sly_class W
    judge_to_file p d/*_W.c
    holds ".verdict == \"JE\" and (tostring | contains(\"$MARKER\"))"
    judge_to_file p d/*_W.c --audience student
    holds '.verdict == "JE" and .score == null'
    clean report.json
    run -3 "$JUDGE" grade p d --out out
    clean out/feedback/*.html
}

@test "--review shows a new failing input only where the problem shows inputs" {
    cp -R "$FIXTURES/twice" p
    mkdir d
    echo 'int twice(int n) { return n == 1000 ? 777 : 2 * n; }' >d/ada.c
    jq '.groups[0].cases = [{name: "one", input: {n: 1}}]' "$FIXTURES/twice/problem.json" >p/problem.json
    judge_to_file p d/ada.c --review --audience student
    holds '.notes[0] | contains("expected 2000")'
    "$JUDGE" grade p d --out out --review --exam >summary.json
    jq -e '.review[0].reason | contains("expected 2000")' summary.json
    run -1 grep -E 'expected 2000|another legal input' out/feedback/ada.html
    jq -e '.review == ["It passes every case, but fails on another legal input."]' out/results.jsonl
    jq '.show = "verdicts"' p/problem.json >hidden.json && mv hidden.json p/problem.json
    judge_to_file p d/ada.c --review --audience student
    holds '.notes == ["It passes every case, but fails on another legal input."]'
}

@test "a slow solution's hint does not give the size of a hidden case" {
    cp -R "$FIXTURES/twice" p
    jq '.show = "verdicts" | .limits.time_ms = 50 | .groups[0].cases = [{name: "one", input: {n: 937}}]' \
        "$FIXTURES/twice/problem.json" >p/problem.json
    echo 'int twice(int n) { for (volatile int on = n == 937; on;) {} return 2 * n; }' >slow.c
    judge_to_file p slow.c
    holds '.explanation.hint | contains("937")'
    judge_to_file p slow.c --audience student
    holds '.verdict == "TLE" and (.explanation.hint | contains("loop")) and (.explanation | del(.findings[]?.source) | tostring | contains("937") | not)'
}

@test "a watched run tells a student the line, and nothing that was read or printed" {
    local ending
    for ending in 'endless-read:while (getchar() != 0) {}' 'failed-read:scanf("%d", &n);' \
        'unfinished-loop:while (!n) puts(word);' 'exit-status:return word[1];'; do
        printf '%s\n' '#include <stdio.h>' 'int main(void) { char word[9] = ""; int n = 0;' \
            'if (scanf("%8s", word) && word[0] == 115) return !puts("sample!");' \
            'puts(word); fputs(word, stderr);' "${ending#*:}" '}' >a.c
        hidden_lab verdicts
        judge_to_file p a.c
        holds ".explanation.got_text | contains(\"$MARKER\")"
        judge_to_file p a.c --audience student
        holds ".explanation | keys == [\"findings\", \"hint\", \"mistake\"]
            and (.findings[0] | .kind == \"${ending%%:*}\" and .line == 5)"
        clean report.json
    done
    hidden_lab all
    judge_to_file p a.c --audience student --exam
    holds '.explanation == null and .cases[1].verdict == "RTE"'
    clean report.json
}

@test "a key that the judge does not know reaches no student" {
    cp -R "$FIXTURES"/releases/0.2.0/shard-{1,2} .
    chmod -R u+w shard-1
    jq -c --arg new "$MARKER" '(., .cases[]?, (.explanation | objects)).later = $new
        | if .verdict == "AC" then .notes += [$new] else . end' \
        "$FIXTURES/releases/0.2.0/shard-1/state/results.jsonl" >shard-1/state/results.jsonl
    "$JUDGE" merge shard-1 shard-2 --out out >summary.json
    grep -q "$MARKER" out/results.jsonl
    clean out/feedback/*.html
}

@test "--audience names its choices, and a student's format has no other" {
    refuses 2 'teacher or student' run 174 any.c --audience students
    refuses 2 'is for students' run 174 any.c --audience teacher --format html
}
