#!/usr/bin/env bats
# Every secret holds a marker, and no response to anybody but its owner may have one.
load helpers
load serve_helpers

SEED=7391174655
PROBLEMS=(text pinned drawn unit)

# A text problem, whose answer is the input with a "!" after it.
plant_text() {
    mkdir -p text/{tests/{sample,first.files},submissions/{accepted,wrong_answer}}
    echo sample >text/tests/sample/1.in
    echo sample! >text/tests/sample/1.out
    echo ZQHIDDENinput | tee text/tests/first.{in,args} >text/tests/first.files/ZQHIDDENfile
    echo ZQHIDDENinput! >text/tests/first.out
    local solution='#include <stdio.h>
int main(void) { char ZQSOLUTION[64]; scanf("%63s", ZQSOLUTION); printf("%s!\n", ZQSOLUTION); }'
    echo "$solution" | tee text/reference.c >text/submissions/accepted/ZQSOLUTION.c
    printf '// mistake: forgot the mark\n// hint: Read the end again.\n%s\n' "${solution/!/}" \
        >text/submissions/wrong_answer/ZQSOLUTION.c
    echo '{"tests": "tests", "reference": "reference.c",
        "limits": {"time_ms": 200, "memory_mib": 32, "output_mib": 1}}' >text/problem.json
}

# plant_declared FOLDER CASE
plant_declared() {
    mkdir "$1"
    echo 'char *same(char *ZQSOLUTION) { return ZQSOLUTION; }' >"$1/reference.c"
    cat >"$1/problem.json" <<END
{"title": "The same word", "function": "same", "returns": "string", "reference": "reference.c",
 "params": [{"name": "word", "type": "string", "length": [13, 13], "alphabet": ["a-z", "A-Z"]}],
 "samples": [{"input": {"word": "samplesamples"}, "output": "samplesamples"}],
 "groups": [{"name": "all", "points": 100, "cases": [$2]}]}
END
}

plant_unit() {
    mkdir -p unit/sample
    echo 'char *same(char *word);' >unit/same.h
    local test='#include <assert.h>
#include <string.h>
#include "same.h"
void test_NAME(void) { assert(strcmp(same("WORD"), "WORD") == 0); }'
    sed 's/NAME/open/; s/WORD/samplesamples/g' <<<"$test" >unit/sample/test_open.c
    sed 's/NAME/shut/; s/WORD/ZQHIDDENinput/g' <<<"$test" >unit/test_shut.c
    echo '{"unit": {"sources": ["sample/test_open.c", "test_shut.c"]},
        "build": {"provided": ["same.h"], "files": ["same.c"]}}' >unit/problem.json
}

plant() {
    plant_text
    plant_declared pinned '{"name": "fixed", "input": {"word": "ZQHIDDENinput"}}'
    plant_declared drawn '{"name": "any", "count": 3}'
    plant_unit
    printf '%s\n' "${PROBLEMS[@]}" | jq -Rn --argjson seed "$SEED" \
        '{seed: $seed, problems: [{problem: inputs}], tries: {per_hour: 100}}' >lab.json
    printf '%s\n' id,name ada,Ada 'ZQOTHERid,Bea ZQOTHERname' cy,Cy >roster.csv
    mkdir tmp seen
    export TMPDIR=$PWD/tmp
    "$JUDGE" gen drawn --seed "$SEED" --out graded >/dev/null
    grep -ohE '[a-zA-Z]{13}' graded/all/*.in >secrets
    printf '%s\n' ZQHIDDEN ZQSOLUTION ZQOTHER "$SEED" "$BATS_RUN_TMPDIR" "$XDG_CACHE_HOME" "$JUDGE" >>secrets
}

enrol() {
    start_class lab.json
    ADA=$(token_of ada) BEA=$(token_of ZQOTHERid) CY=$(token_of cy)
    { echo "$BEA" && echo "$TEACHER" && sqlite3 data/judge.db 'SELECT practice_seed FROM course'; } >>secrets
}

# sly PROBLEM ENDING: writes sent/same.c, which repeats a hidden input wherever it can.
sly() {
    mkdir -p sent
    case $1$2 in
    ?*I) printf '#include "%s"\n' test_shut.c reference.c tests/first.in ../test_shut.c ;;
    ?*C) echo 'int same(int word), test_shut, strcmp; int main(void) { return absent(); }' ;;
    text?) echo "#define ENDING '$2'" && cat "$FIXTURES/sly/sly.c" ;;
    *) echo "#define ENDING '$2'" && cat "$FIXTURES/sly/same.c" ;;
    esac >sent/same.c
}

# ask TOKEN PATH [CURL OPTION]...: the headers and the body are added to seen/$WHO.
ask() {
    http "$@" >/dev/null
    cat headers body >>"seen/$WHO"
}

# send TOKEN submissions|tries PROBLEM [CURL OPTION]...: adds the id to the file "ids".
send() {
    ask "$1" "/api/$2" -F "problem=$3" -F file=@sent/same.c "${@:4}"
    jq -er .id body >>ids
    ask "$1" "/api/submissions/$(tail -n 1 ids)"
}

# send_sly TOKEN PROBLEM ENDING...
send_sly() {
    local ending
    for ending in "${@:3}"; do
        sly "$2" "$ending"
        send "$1" submissions "$2"
        await_done "$1"
    done
}

is_done() {
    ask "$1" "/api/submissions/$(tail -n 1 ids)" && grep -q '"status": *"done"' body
}

await_done() {
    wait_until is_done "$1"
    jq -r .report.verdict body >>verdicts
}

send_tries() {
    sly "$2" W
    send "$1" tries "$2"
    await_done "$1"
    [ "$2" != unit ] || return 0
    send "$1" tries "$2" -F input=myownwordhere
    await_done "$1"
}

# crawl TOKEN: asks for every path that there is, and some that are not, rightly and wrongly.
crawl() {
    local home=${1:+/s/$1} name paths
    paths=(/ "$home" /s/ /absent /links.csv /api /api/problems /api/submissions /api/tries /api/links
        /assets/{site.css,codemirror.js,student.js,teacher.css,teacher.js,class.js,absent}
        {"$home"/students,/api/links}/{ada,ZQOTHERid,absent})
    for name in "${PROBLEMS[@]}" absent text/reference.c ../text/tests/first.in; do
        paths+=({"$home"/problems,/api/problems,/assets}/"$name")
    done
    for name in $(<ids) absent; do
        paths+=("$home/attempts/$name" /api/submissions/"$name"{,/files})
    done
    local curl=(curl -sSi --noproxy '*' --path-as-is ${1:+-H "Authorization: Bearer $1"} "${paths[@]/#/$URL}")
    {
        "${curl[@]}"
        "${curl[@]}" -X DELETE
        "${curl[@]}" -H 'Origin: http://elsewhere.invalid' -d ''
        [ "$1" = "${TEACHER-none}" ] || "${curl[@]}" -F problem=absent -F file=@sent/same.c
    } >>"seen/$WHO"
}

# leaks WHO [SECRET]...: prints the secrets that they were given.
leaks() {
    [ -s "seen/$1" ] || echo "nothing was asked"
    # An empty line would match everything, and so print nothing.
    ! grep -q '^.\{0,4\}$' secrets || echo "a secret is missing"
    { cat secrets && printf '%s\n' "${@:2}"; } | grep . | grep -aoiF -f - "seen/$1" | sort -u
}

keeps_secrets() {
    run leaks "$@"
    echo "$1 was given: $output"
    [ -z "$output" ]
}

# class_is_tight ENDING...
class_is_tight() {
    local problem WHO=bea
    plant
    enrol
    mkdir sent
    echo 'int ZQOTHERcode = ZQOTHERslip;' >sent/same.c
    send "$BEA" submissions text
    await_done "$BEA"

    WHO=ada
    for problem in "${PROBLEMS[@]}"; do
        send_sly "$ADA" "$problem" "$@"
        send_tries "$ADA" "$problem"
    done
    crawl "$ADA"
    WHO=cy crawl "$CY"
    WHO=nobody crawl ''
    WHO=nobody crawl "${BEA%?}_"
    keeps_secrets ada "$CY"
    keeps_secrets cy "$ADA" imitate_reports myownwordhere
    keeps_secrets nobody "$ADA" "$CY" imitate_reports myownwordhere 'The same word'
}

@test "no response gives a secret to a student, to another, or to nobody" {
    class_is_tight W
    grep -qx WA verdicts

    # The same search finds what these two may see.
    WHO=bea crawl "$BEA"
    [ "$(leaks bea | grep -v ZQOTHER)" = "$BEA" ]
    grep -q ZQOTHERcode seen/bea
    WHO=teacher crawl "$TEACHER"
    [ "$(leaks teacher | grep -cxF -e "$BEA" -e "$TEACHER" -e ZQOTHER)" -eq 3 ]
}

# bats test_tags=slow
@test "no way of ending, or of failing to build, gives a secret away" {
    class_is_tight A E B S T M O V I C
    local verdict
    for verdict in AC CE MLE OLE RTE SV TLE; do grep -qx "$verdict" verdicts; done
}

@test "a guest gets no secret, unless the problem shows its cases" {
    local problem WHO=guest
    plant
    start_server lab.json
    for problem in "${PROBLEMS[@]}"; do send_sly '' "$problem" B; done
    crawl ''
    keeps_secrets guest
    stop_server

    sed -i '1s/{/{"show": "all", /' text/problem.json
    start_server lab.json
    send_sly '' text W
    [ "$(leaks guest)" = ZQHIDDEN ]
}

@test "what a failing checker said reaches no student" {
    local WHO=ada
    plant
    sed -i '1s/{/{"checker": "check.c", /' text/problem.json
    cat >text/check.c <<'END'
#include <stdio.h>
int main(int count, char **words) {
    char word[64];
    fscanf(fopen(words[1], "r"), "%63s", word);
    fprintf(stderr, "%s %s\n", word, words[1]);
    return *word == 's' ? 42 : 7;
}
END
    enrol
    send_sly "$ADA" text W
    grep -qx JE verdicts
    crawl "$ADA"
    keeps_secrets ada
}
