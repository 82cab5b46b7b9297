#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # no test reads a variable that another one set
# A host that lacks a layer, or fails along the way, gives the right verdict or none.

# bats file_tags=both-users
load helpers

ENOSYS=38 EINVAL=22 ENOMEM=12 EAGAIN=11 EPERM=1
TWICE=$FIXTURES/twice
GOOD=$TWICE/reference.c
REAL_JUDGE=$JUDGE

setup_file() {
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o "$BATS_FILE_TMPDIR/deny"
}

# From here on, $JUDGE runs behind the given command, in place of any earlier one.
wrap_judge() {
    local wrapper
    wrapper=$(mktemp "$PWD/judge.XXXXXX")
    printf '#!/bin/bash\nexec %s %q "$@"\n' "$(printf '%q ' "$@")" "$REAL_JUDGE" >"$wrapper"
    chmod +x "$wrapper"
    JUDGE=$wrapper
}

deny() {
    wrap_judge "$BATS_FILE_TMPDIR/deny" "$@" --
}

# bats test_tags=plain
@test "doctor proves every layer here" {
    "$JUDGE" doctor >report.json 2>errors.txt
    holds '.ok and .landlock_abi >= 1 and ([.checks[].ok] | length > 5 and all)'
}

@test "doctor names a library that is loaded on demand and cannot be" {
    mkdir broken
    touch broken/libarchive.so.13 broken/libmicrohttpd.so.12
    # With no compiler, the other checks take no time.
    LD_LIBRARY_PATH=$PWD/broken run -3 "$JUDGE" doctor --format text --compiler absent/cc
    [[ $output == *"absent  libarchive"*"a zip"*"absent  libmicrohttpd"*"judge serve"*"ok      GnuTLS"* ]]
}

@test "a class that is a folder is graded without libarchive" {
    mkdir -p broken in/ada
    touch broken/libarchive.so.13
    cp "$GOOD" in/ada/twice.c
    LD_LIBRARY_PATH=$PWD/broken "$JUDGE" grade "$TWICE" in --out out >report.json
    holds '.accepted == 1'
}

@test "without Landlock nothing is judged, and doctor says what to do" {
    deny landlock_create_ruleset $ENOSYS
    refuses 3 Landlock run "$TWICE" "$GOOD"
    run -3 "$JUDGE" doctor --format text
    [[ $output == *"FAILED  Landlock"*"--weak-sandbox"* && $output == *"ok      seccomp"* ]]
}

@test "the weak sandbox says so, and seccomp still holds" {
    deny landlock_create_ruleset $ENOSYS
    judge_to_file "$TWICE" "$GOOD" --weak-sandbox
    holds '.verdict == "AC" and .sandbox.compiler_confined == false
        and (.notes[0] | contains("compiler was not confined"))'
    judge_to_file "$TWICE" "$FIXTURES/verdicts/sv-freopen.c" --weak-sandbox
    holds '.verdict == "SV"'
    refuses 3 Landlock run "$TWICE" "$GOOD" --weak-sandbox --sanitize
}

@test "--weak-sandbox keeps Landlock where there is one" {
    echo "#include \"$GOOD\"" >thief.c
    judge_to_file "$TWICE" thief.c --weak-sandbox
    holds '.verdict == "CE" and .sandbox.compiler_confined'
}

@test "a Landlock that only pretends to work is found out" {
    deny landlock_restrict_self 0
    refuses 3 Landlock run "$TWICE" "$GOOD"
}

# The sanitized judge lets no library be loaded before its own.
# bats test_tags=plain
@test "a Landlock that claims scopes and refuses them, as on RHEL 9, still confines" {
    gcc -shared -fPIC -x c - -o no-scopes.so <<'EOF'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>
static long (*real)(long, ...);
__attribute__((constructor)) static void find(void) { real = dlsym(RTLD_NEXT, "syscall"); }
long syscall(long number, long *a, long b, long c, long d, long e, long f) {
    if (number == SYS_landlock_create_ruleset && (!a || a[2]))
        return a ? (errno = EINVAL, -1) : 6;
    return real(number, a, b, c, d, e, f);
}
EOF
    "$JUDGE" run "$TWICE" "$GOOD" >report.json
    jq -e '.sandbox.landlock_abi >= 5' report.json || skip "this Landlock cannot stand in for it"
    wrap_judge env "LD_PRELOAD=$PWD/no-scopes.so"
    "$JUDGE" run "$TWICE" "$GOOD"
    echo "#include \"$GOOD\"" >thief.c
    judge_to_file "$TWICE" thief.c
    holds '.verdict == "CE" and .sandbox.compiler_confined'
}

@test "without seccomp nothing is judged, even in the weak sandbox" {
    local errno
    for errno in $ENOSYS 0; do
        deny seccomp "$errno"
        refuses 3 seccomp run "$TWICE" "$GOOD" --weak-sandbox
    done
}

@test "without seccomp notification, a problem with prompts is refused" {
    deny seccomp $EINVAL 1 8 8
    local stairs=$ROOT/examples/problems/prompts
    refuses 3 'need seccomp notification' run "$stairs" "$stairs/reference.c"
}

@test "without seccomp notification, SV has no name and the rest holds" {
    deny seccomp $EINVAL 1 8 8
    local name
    for name in sv-freopen sv-system ac-ordinary-library ac-unknown-call rte-assert; do
        judge_to_file "$TWICE" "$FIXTURES/verdicts/$name.c" --no-explain
        holds ".verdict == (\"${name%%-*}\" | ascii_upcase)"
        holds '.verdict != "SV" or (.message | contains("cannot name"))'
    done
}

# bats test_tags=plain
@test "it works where namespaces and fixed addresses are refused, as in Docker" {
    local deny=$BATS_FILE_TMPDIR/deny clone_newuser=0x10000000
    wrap_judge "$deny" unshare $EPERM -- "$deny" personality $EPERM -- "$deny" clone3 $ENOSYS -- \
        "$deny" clone $EPERM 0 $clone_newuser $clone_newuser --
    "$JUDGE" run "$TWICE" "$GOOD"
    judge_to_file "$TWICE" "$FIXTURES/verdicts/sv-freopen.c"
    holds '.verdict == "SV"'
}

# The sanitized judge would not start either.
# bats test_tags=plain,unsanitized
@test "sanitizers that cannot start fail nobody, and the report says so" {
    local fixed_and_unreserved=0x4010 # how ASan maps its shadow memory
    deny mmap $ENOMEM 3 $fixed_and_unreserved $fixed_and_unreserved
    judge_to_file "$TWICE" "$GOOD" --sanitize
    holds '.verdict == "AC" and (.notes | any(contains("sanitizers could not finish")))'
}

@test "a run dumps no core, even to a pipe, and has the caller's limit on processes" {
    [ "$(ulimit -Hc)" != 0 ] || skip "the hard limit on core dumps is 0"
    cat >limits.c <<'EOF'
#include <sys/resource.h>
int twice(int n) {
    struct rlimit core, processes;
    getrlimit(RLIMIT_CORE, &core);
    getrlimit(RLIMIT_NPROC, &processes);
    return core.rlim_max == 1 && processes.rlim_cur == 4321 ? 2 * n : -1;
}
EOF
    wrap_judge prlimit --nproc=4321:
    "$JUDGE" run "$TWICE" limits.c --no-explain
}

# link_header NAME: ./gcc finds that system header through a link into elsewhere/.
link_header() {
    echo "#include_next <$1>" | install -D -m 644 /dev/stdin "elsewhere/$1"
    mkdir -p "$(dirname "include/$1")"
    ln -s "$PWD/elsewhere/$1" "include/$1"
    printf '#!/bin/sh\nexec %q -isystem %q "$@"\n' "$(command -v gcc)" "$PWD/include" |
        install /dev/stdin gcc
}

@test "kernel headers may be links, as on Debian 13, and what lies beside them stays unread" {
    link_header asm/errno.h
    echo '#include <errno.h>' | cat - "$GOOD" >uses.c
    "$JUDGE" run "$TWICE" uses.c --compiler "$PWD/gcc"
    cp "$GOOD" elsewhere/answer.c
    echo "#include \"$PWD/elsewhere/answer.c\"" >thief.c
    judge_to_file "$TWICE" thief.c --compiler "$PWD/gcc"
    holds '.verdict == "CE"'
}

@test "a standard header that the compiler may not read is JE, not CE" {
    link_header signal.h
    echo '#include <signal.h>' | cat - "$GOOD" >uses.c
    judge_to_file "$TWICE" uses.c --compiler "$PWD/gcc"
    holds '.verdict == "JE" and (.message | contains("signal.h"))'
}

@test "a failed fork is JE" {
    local flag
    # The first fails the start of the sandbox, the second only the start of a run.
    for flag in 0 0x4000; do
        deny clone $EAGAIN 0 0x14000 "$flag"
        # The leak checker needs clone too.
        ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 judge_to_file "$TWICE" "$GOOD"
        [ "$status" -eq 3 ]
        holds '.verdict == "JE" and .score == null'
    done
    matches_schema "$ROOT/docs/report.schema.json" report.json
}

@test "a limit on file size that stops the compiler is JE, not CE" {
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    wrap_judge prlimit --fsize=200000
    judge_to_file "$TWICE" "$GOOD"
    # Only root may raise the limit again.
    holds '.verdict == "JE" or (.verdict == "AC" and '"$(id -u)"' == 0)'
}

@test "a full disk is JE, not CE" {
    unshare -rm true 2>/dev/null || skip "no mount namespace to make a small disk in"
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    printf 'int table[1000000] = {1};\nint twice(int n) { return 2 * n + table[n + 1]; }\n' >wide.c
    "$JUDGE" run "$TWICE" wide.c >/dev/null
    mkdir disk
    local size
    for size in 4k 64k 2m; do
        # shellcheck disable=SC2016 # for the inner shell
        wrap_judge unshare -rm sh -c 'mount -t tmpfs -o "size=$0" none disk && TMPDIR=disk exec "$@"' "$size"
        XDG_CACHE_HOME=$PWD/cache judge_to_file "$TWICE" wide.c
        holds '.verdict == "JE"'
    done
}

@test "the stack does not depend on the caller's, or the judge says why" {
    local deep=$FIXTURES/verdicts/ac-deep-recursion.c
    wrap_judge prlimit --stack=1000000:
    "$JUDGE" run "$TWICE" "$deep"
    wrap_judge prlimit --stack=16000000
    judge_to_file "$TWICE" "$deep"
    holds '(.verdict == "JE" and (.message | contains("ulimit -s")))
        or (.verdict == "AC" and '"$(id -u)"' == 0)'
}

descendants() {
    local child
    for child in $(pgrep -P "$1"); do
        echo "$child"
        descendants "$child"
    done
}

# await_process NAME: waits for a process of that name under the judge.
await_process() {
    for _ in {1..1200}; do
        family=$(descendants "$judge_pid" | paste -sd,)
        wanted_pid=$(ps -o pid=,args= -p "${family:-$judge_pid}" | awk -v name="$1" '$2 ~ name { print $1; exit }')
        [[ -z $family || -z $wanted_pid ]] || return 0
        sleep 0.05
    done
    return 1
}

# start_until NAME FILE: starts a judge, and waits for a process of that name under it.
start_until() {
    mkdir -p tmp
    TMPDIR=$PWD/tmp "$JUDGE" run "$TWICE" "$2" --time-limit 20000 >report.json 2>errors.txt 3>&- &
    judge_pid=$!
    await_process "$1"
}

family_is_gone() {
    for _ in {1..100}; do
        # shellcheck disable=SC2009 # pgrep cannot leave out zombies
        ps -o stat= -p "$family" | grep -qv Z || return 0
        sleep 0.05
    done
    return 1
}

@test "a signal to the judge leaves no process and no file" {
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    printf '#include <unistd.h>\nint twice(int n) { return sleep(30); }\n' >sleeper.c
    local signal target
    for signal in INT TERM KILL; do
        for target in solution:sleeper.c "cc1:$FIXTURES/verdicts/ce-macro-bomb.c"; do
            start_until "${target%%:*}" "${target#*:}"
            kill "-$signal" "$judge_pid"
            status=0
            wait "$judge_pid" || status=$?
            [ "$status" -eq $((128 + $(kill -l "$signal"))) ]
            [ ! -s report.json ]
            family_is_gone
            [ "$signal" = KILL ] || [ -z "$(ls -A tmp)" ]
        done
    done
    [ -n "$(ls -A tmp)" ]
    TMPDIR=$PWD/tmp "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    [ -z "$(ls -A tmp)" ]
}

# bats test_tags=plain
@test "what a compiler leaves running is killed" {
    printf '#!/bin/sh\nsleep 30 &\necho $! >>%q\nexit 1\n' "$PWD/strays" | install /dev/stdin stray-gcc
    judge_to_file "$TWICE" "$GOOD" --compiler "$PWD/stray-gcc"
    holds '.verdict == "JE"'
    family=$(paste -sd, strays)
    [ -n "$family" ]
    run -1 ps -p "$family"
}

@test "a run that is killed from outside is JE" {
    printf '#include <unistd.h>\nint twice(int n) { return sleep(30); }\n' >sleeper.c
    start_until solution sleeper.c
    kill -KILL "$wanted_pid"
    wait "$judge_pid" || true
    holds '.verdict == "JE" and (.message | contains("killed from outside"))'
}

@test "a supervisor that dies costs only the run that it was watching" {
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    mkdir class
    printf '#include <unistd.h>\nint twice(int n) { return sleep(30); }\n' >class/a.c
    # The meaning of a call is in a table that the new supervisor has at another address.
    cp "$FIXTURES/verdicts/sv-system.c" class/b.c
    cp "$GOOD" class/c.c
    "$JUDGE" grade "$TWICE" class --out out --jobs 1 --time-limit 20000 >/dev/null 2>&1 3>&- &
    judge_pid=$!
    await_process '^solution$'
    local supervisor
    read -r supervisor < <(ps -o ppid= -p "$wanted_pid")
    kill -KILL "$supervisor"
    wait "$judge_pid" || true
    [ "$(grep -c 'supervisor process died' out/results.jsonl)" -eq 1 ]
    grep -q 'it tried to start another process' out/results.jsonl
    grep -qE '"score": ?100' out/results.jsonl
}

@test "a supervisor that dies while it is idle costs nothing" {
    # The judge waits for its submission on a pipe.
    local pipe
    mkfifo late.c
    exec {pipe}<>late.c
    "$JUDGE" run "$TWICE" late.c --jobs 1 >report.json 2>errors.txt 3>&- {pipe}>&- &
    judge_pid=$!
    await_process .
    kill -KILL "$wanted_pid"
    family_is_gone
    for _ in {1..1200}; do
        [ -z "$(find "/proc/$judge_pid/fd" -lname '*/late.c')" ] || break
        sleep 0.05
    done
    cat "$GOOD" >&"$pipe"
    exec {pipe}>&-
    wait "$judge_pid"
}

@test "the compiler and the program have none of root's capabilities" {
    ((EUID == 0)) || skip "root only"
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    printf '#include <unistd.h>\nint twice(int n) { return sleep(30); }\n' >sleeper.c
    local target empty_sets
    for target in solution:sleeper.c "cc1:$FIXTURES/verdicts/ce-macro-bomb.c"; do
        start_until "${target%%:*}" "${target#*:}"
        empty_sets=$(grep -cE '^Cap(Eff|Prm):\s0+$' "/proc/$wanted_pid/status") || true
        kill "$judge_pid"
        wait "$judge_pid" || true
        [ "$empty_sets" -eq 2 ]
    done
}

@test "addresses are the same on every run, for root too" {
    setarch -R true || skip "this host refuses fixed addresses"
    echo 'int twice(int n) { return (long)&n ^ (long)malloc(1); }' >address.c
    local first
    judge_to_file "$TWICE" address.c --no-explain
    holds '.verdict == "WA" and (.message | test("[0-9]{4}"))'
    first=$(jq .message report.json)
    judge_to_file "$TWICE" address.c --no-explain
    holds ".message == $first"
}

@test "where programs in memory must be marked it works, and where they are banned doctor says so" {
    # The setting belongs to a PID namespace, so the host's own is not touched.
    [ -e /proc/sys/vm/memfd_noexec ] || skip "this kernel has no such setting"
    { ((EUID == 0)) && unshare -pf --mount-proc true; } || skip "no PID namespace to set it in"
    # shellcheck disable=SC2016 # for the inner shell
    local with_setting=(unshare -pf --mount-proc sh -c 'echo $0 >/proc/sys/vm/memfd_noexec && "$@"')
    "${with_setting[@]}" 1 "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    run -3 "${with_setting[@]}" 2 "$JUDGE" doctor --format text
    [[ $output == *"To do:"*"sysctl"* && $output != *CONFIG_SECCOMP* ]]
}

# advises TEXT COMPLAINT: with a compiler that always makes that complaint, doctor's advice has TEXT.
advises() {
    printf '#!/bin/sh\necho "%s" >&2\nexit 1\n' "$2" | install /dev/stdin broken-gcc
    "$JUDGE" doctor --compiler "$PWD/broken-gcc" >report.json 2>errors.txt || true
    holds "[.checks[] | select(.required) | .advice] | length > 0 and all(contains(\"$1\"))"
}

# bats test_tags=plain
@test "doctor's advice fits a compiler that cannot work" {
    advises glibc-static '/usr/bin/ld: cannot find -lc: No such file or directory
collect2: error: ld returned 1 exit status'
    advises LD_LIBRARY_PATH 'gcc: error while loading shared libraries: libisl.so.23'
    advises --compiler 'error: something else'
}
