#!/usr/bin/env bats
# What each profile must allow, and its bounds: working folders, interpreters and pairs.
# tests/tools/confine.c drives the sandbox. What no profile may do is in sandbox.bats.

# bats file_tags=both-users
load helpers

setup_file() {
    local source
    for source in "$FIXTURES"/profiles/{files,talk}.c "$FIXTURES/attacks/hoard.c"; do
        gcc -w -static "$source" -o "$BATS_FILE_TMPDIR/$(basename "$source" .c)"
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$BATS_FILE_TMPDIR"/{files,talk,hoard} .
}

confine() {
    "${JUDGE%/*}/tools/confine" "$@" >report.json 2>errors.txt
}

# talk SOLUTION-STEPS INTERACTOR-STEPS [SETTING OF THE SOLUTION'S]...
talk() {
    local solution interactor
    read -ra solution <<<"$1"
    read -ra interactor <<<"$2"
    confine "${@:3}" -- talk "${solution[@]}" --with -- talk "${interactor[@]}"
}

@test "a program works with the files in its folder, and the folder then goes" {
    mkdir data tmp
    echo 21 >data/in.txt
    local profile
    for profile in static sanitized reader; do
        TMPDIR=$PWD/tmp confine "profile=$profile" folder=yes give=data/in.txt take=out.txt -- files
        holds '.ending == "exit" and .code == 0 and .taken == "42\n"'
    done
    [ -z "$(ls -A tmp)" ]
    [ -f data/in.txt ]
    confine folder=yes give=data/in.txt take=unreadable -- files
    holds '.taken == ""'
}

@test "only a plain file within the folder is read back" {
    mkdir data
    echo 21 | tee data/in.txt >secret
    local name
    for name in absent data out.txt/more ../secret "$PWD/secret"; do
        TMPDIR=$PWD confine folder=yes give=data/in.txt "take=$name" -- files
        holds '.code == 0 and .taken == null'
    done
}

@test "the number and size of files are bounded, removed ones in use too" {
    local how
    for how in kept open mapped; do
        confine folder=yes files=10 bytes=10000 -- hoard "$how" 10 1000
        holds '.ending == "exit" and .code == 0'
        confine folder=yes files=10 bytes=10000 -- hoard "$how" 11 1
        holds '.ending == "folder"'
        confine folder=yes files=10 bytes=10000 -- hoard "$how" 2 5001
        holds '.ending == "folder"'
    done
    confine folder=yes files=10 bytes=10000 -- hoard temporary 11 1
    holds '.ending == "folder"'
    confine folder=yes files=1 bytes=10000 -- hoard removed 50 10000
    holds '.ending == "exit" and .code == 0'
    confine folder=yes bytes=10000 output=100 -- hoard removed 1 20000
    holds '.ending == "folder"'
}

@test "Python reads and lists its library, and nothing beside it" {
    local settings library
    library=$(/usr/bin/python3 -I -c 'import os; print(os.path.dirname(os.__file__))')
    mapfile -t settings < <(ldd /usr/bin/python3 | grep -o '/[^ ]*' | sed 's/^/read=/')
    echo secret >beside
    cat >script.py <<EOF
import collections, fractions, os
print(os.environ["HOME"], "os.py" in os.listdir("$library"), os.path.exists("$PWD/beside"))
open("$PWD/beside")
EOF
    confine profile=reader env=HOME=/ "${settings[@]}" read=/usr/bin/python3 "read=$library" \
        "read=$PWD/script.py" -- /usr/bin/python3 -I -B "$PWD/script.py"
    holds '.output == "/ True False\n" and (.errors | contains("PermissionError"))'
    HOME=/ /usr/bin/python3 -I script.py
}

@test "without Landlock, a program that may open files is refused" {
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o deny
    local without=(./deny landlock_create_ruleset 38 -- "${JUDGE%/*}/tools/confine") setting
    "${without[@]}" -- talk
    for setting in folder=yes profile=reader profile=sanitized; do
        run -3 "${without[@]}" "$setting" -- talk
        [[ $output == *"without Landlock"* ]]
    done
}

@test "without seccomp notification, a working folder still works and is bounded" {
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o deny
    local without=(./deny seccomp 22 1 8 8 -- "${JUDGE%/*}/tools/confine" folder=yes)
    mkdir data
    echo 21 >data/in.txt
    "${without[@]}" give=data/in.txt take=out.txt env=UNSUPERVISED=1 -- files >report.json
    holds '.code == 0 and .taken == "42\n"'
    [[ $("${without[@]}" files=10 -- hoard kept 11 1) == *'"ending": "folder"'* ]]
}

@test "a pair talks, and the dialogue is written down" {
    talk 'hear say=50 hear say=25' 'say=100 hear say=lower hear drain exit=42'
    holds '.solution.code == 0 and .interactor.code == 42 and ((.deadlocked or .cut) | not)
        and .transcript == "<100\n>50\n<lower\n>25\n" and .solution.output == "50\n25\n"'
}

@test "which of a pair ended first does not depend on which was faster" {
    local delays
    for delays in 0:0 0:50 50:0; do
        talk "say=wrong sleep=${delays%:*} crash" "hear sleep=${delays#*:} exit=43"
        holds '.interactor_first and .interactor.code == 43'
        talk "sleep=${delays%:*} crash" "sleep=${delays#*:} hear exit=42"
        holds '(.interactor_first | not) and .solution.ending == "signal" and .interactor.code == 43'
    done
}

@test "a rejection ends the solution, and after an acceptance it can still fail or talk" {
    talk 'sleep=9000' 'exit=43'
    holds '.interactor_first and .solution.ending == "cancelled"'
    talk 'drain crash' 'exit=42'
    holds '.interactor_first and .solution.ending == "signal"'
    talk 'drain flood=200' 'exit=42'
    holds '.solution.ending == "exit" and .solution.code == 0'
    talk '' 'drain flood=200 exit=42'
    holds '.interactor.ending == "exit" and .interactor.code == 42'
}

@test "waiting for a slow interactor is free, and sleeping is not" {
    talk 'hear poll hear' 'sleep=400 say=1 sleep=400 say=2 exit=42' wall=200
    holds '.solution.ending == "exit" and .solution.code == 0'
    talk 'sleep=9000' 'hear' wall=200
    holds '.solution.ending == "wall" and ((.deadlocked or .interactor_first) | not)'
}

@test "a forgotten flush is told apart, and a closed output is not taken for one" {
    talk 'forget=50 hear' 'hear say=lower'
    holds '.deadlocked and .solution.ending == "wall" and (.interactor_first | not)'
    talk 'forget=50 hear' 'poll hear' wall=200
    holds '.deadlocked and .solution.ending == "wall"'
    talk 'say=50 close hear' 'drain say=right exit=42'
    holds '(.deadlocked | not) and .solution.code == 0 and .interactor.code == 42'
}

@test "both may talk at length without listening, up to the output limit" {
    talk 'flood=300 hear' 'flood=300 drain exit=42' output=307200
    holds '.solution.ending == "exit" and .interactor.code == 42
        and .cut and (.transcript | length) == 200'
    talk 'flood=300' 'drain exit=42' output=307199
    holds '.solution.ending == "output"'
}
