#!/usr/bin/env bats
# Trees of processes, straight in the sandbox: what works there, and the limits on the whole tree.
# sandbox.bats has the attacks on the host.
# shellcheck disable=SC2016,SC2030,SC2031 # dollars are for the inner shell; teardown runs in the test's

# bats file_tags=both-users
load helpers

setup_file() {
    gcc -w -static -pthread "$FIXTURES/tree/brood.c" -o "$BATS_FILE_TMPDIR/brood"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR/brood" .
    confine=${JUDGE%/*}/tools/confine
}

# script LINE [SETTING]...
script() {
    "$confine" processes=16 give=brood program=brood "${@:2}" -- /bin/bash -c "$1" >report.json 2>errors.txt
}

# ends ENDING ACTION [SETTING]...
ends() {
    script "exec ./brood $2" "${@:3}"
    holds ".ending == \"$1\" and (.ending != \"exit\" or .code == 0)"
}

# Writes a problem that allows processes, and a right solution.
write_lab() {
    mkdir -p lab/tests
    echo '{"tests": "tests", "allow": ["processes"]}' >lab/problem.json
    echo 1 | tee lab/tests/1.{in,out} >/dev/null
    echo 'int main(void) { return system("cat"); }' >cat.c
}

@test "a tree has pipes, folders, /tmp, /dev/null and the standard tools, and hands its folder back" {
    script 'mkdir -p a/b && cd a && printf "b\na\n" >/tmp/x && sort /tmp/x | awk "{print \$1 \$1}" >../out
        yes | head -c 99999 | grep y >/dev/null; ls; whoami; cat </dev/null; echo no >/dev/stderr; touch /usr/bin/x /x 2>&1 | wc -l' take=out
    holds '.code == 0 and .output == "b\nstudent\n2\n" and .errors == "no\n" and .taken == "aa\nbb\n" and .denied == ""'
}

@test "a tree is told of the same processors on every host" {
    script 'env -u OMP_NUM_THREADS nproc; getconf _NPROCESSORS_ONLN'
    holds '.output == "4\n4\n"'
}

@test "job control works, and no call fails because it is watched" {
    ends exit job
    holds '.output == "1 1 9"'
    ends exit signals
    [ "$(uname -m)" != x86_64 ] || ends exit epoll
}

@test "processes that print at once lose nothing" {
    ends exit lines
    holds '.output | length == 4000'
}

@test "a fork bomb is named, and short processes only wait for room" {
    ends processes bomb
    script './brood bomb &'
    holds '.ending == "processes"'
    ends exit many-short processes=4
    ends exit seven processes=8
    ends processes bomb processes=2
}

@test "the time of every process counts, even if nobody waits for it" {
    ends cpu spin cpu=300
    script 'sleep 5 | cat' wall=200
    holds '.ending == "wall"'
    script 'kill -STOP $$' wall=200
    holds '.ending == "wall"'
}

@test "the memory of every process counts, and what they share counts once" {
    ends memory fill-apart
    ends memory dead-thread
    ends exit fill-together
    ends exit fill-and-fork
    ends exit shared-in-turn
}

@test "memory that the kernel holds for a tree counts" {
    local action
    for action in shared segments sockets pipes; do ends memory $action; done
}

@test "a process that may not be read escapes no measurement" {
    local pair
    for pair in memory:{fill-apart,shared,pipes} exit:fill-together deadlock:unclosed; do
        script "chmod 111 brood; exec ./brood ${pair#*:}"
        holds ".ending == \"${pair%:*}\""
    done
    script 'chmod 111 brood; ./brood segv; exec ./brood spin' cpu=300
    holds '.ending == "cpu" and .crash == 11'
}

@test "a call that the policy does not know fails and is named, but not what the tools only try" {
    ends exit unknown
    holds '.denied == "memfd_create"'
    ends exit rare-socket loopback=yes
    holds '.denied == "socket"'
    gcc -w -pthread "$FIXTURES/tree/brood.c" -o brood
    script './brood look-up && seq 9 >a && cp -p a b && mv b c && ls -l && id && ps && tar cf t a &&
        timeout 9 sed -i 1d a && find . -name a | xargs diff c | gzip | od' loopback=yes
    holds '.code == 0 and .denied == ""'
    write_lab
    echo 'int main(void) { if (memfd_create("x", 0) >= 0) puts("1"); }' >memory.c
    judge_to_file lab memory.c
    holds '.verdict == "WA" and (.held | contains("denied"))'
}

@test "the file system has a size, if bubblewrap can give it one" {
    local line='echo $(($(stat -f -c "%b * %S" /work /tmp /dev/shm | sort -u) / $(getconf PAGESIZE)))'
    if bwrap --help | grep -q -e --size; then
        script "$line"
        holds '.output | tonumber | . > 16384 and . < 20000'
    fi
    fake=$(mktemp -d /tmp/judge-test-XXXXXX)
    printf '#!/bin/bash\n%s\nexec %s "$@"\n' \
        '[[ $* != *" --size "* ]] || { echo "bwrap: Unknown option --size" >&2; exit 1; }' \
        "$(command -v bwrap)" >"$fake/bwrap"
    chmod 755 "$fake" "$fake/bwrap"
    PATH=$fake:$PATH script 'head -c 3000000 /dev/zero >a'
    holds '.ending == "folder"'
}

@test "output and files are limited, in /tmp and /dev/shm too, and after they are removed" {
    script 'yes | head -c 2000000'
    holds '.ending == "output"'
    local line
    for line in 'head -c 600000 /dev/zero | tee /tmp/a >/dev/shm/b' 'head -c 3000000 /dev/zero >a' \
        'mkdir {a..z}' 'exec 5>a 6>b; rm a b; head -c 600000 /dev/zero | tee /dev/fd/5 >&6; sleep 2'; do
        script "$line"
        holds '.ending == "folder"'
    done
    script 'head -c 1000000 /dev/zero >a; touch {b..i}'
    holds '.ending == "exit" and .code == 0'
}

@test "a crash of the program is seen anywhere, and a signal from the script is none" {
    script './brood segv | cat; true'
    holds '.ending == "exit" and .code == 0 and .crash == 11'
    script '(./brood abort &); sleep 0.2'
    holds '.crash == 6'
    script './brood sleep & sleep 0.1; kill -SEGV $!; wait; sh -c "kill -SEGV \$\$"; kill -9 $$'
    holds '.crash == 0 and .ending == "signal" and .code == 9'
}

@test "nothing outlives the run, and what the program left behind is counted" {
    local seconds=5.$$
    script "./brood leave $seconds; setsid ./brood leave $seconds; sleep $seconds & ./brood stay & sleep 0.1"
    holds '.ending == "exit" and .left == 2'
    run -1 pgrep -fx "sleep $seconds"
    ./brood leave "$seconds" 3>&- >/dev/null
    until pgrep -fx "sleep $seconds" >pid; do sleep 0.01; done
    kill "$(<pid)"
}

# await_process COMMAND_LINE: sets $found to its pid.
await_process() {
    local tries
    for ((tries = 0; tries < 1000; tries++)); do
        found=$(pgrep -fx "$1") && return
        sleep 0.01
    done
    false
}

@test "a tree dies with the judge, and a kill from outside is the host's fault" {
    local command="sleep 9.$$" status=0
    "$confine" processes=4 -- /bin/bash -c "$command; true" 2>errors.txt 3>&- &
    await_process "$command"
    kill -9 "$found"
    wait $! || status=$?
    [ "$status" -eq 3 ]
    grep 'killed from outside' errors.txt

    "$confine" processes=4 -- /bin/bash -c "$command; true" 3>&- &
    await_process "$command"
    kill -9 "$(pgrep -P $!)" $!
    timeout 5 tail --pid="$found" -s 0.01 -f /dev/null
}

@test "a tree cannot have the host blamed for a kill of its own" {
    ends signal wide-kill
    ends signal timed-kill
    ends exit kill-on-input
    ends exit kill-on-exit
}

@test "a script that waits for a program which has given up is told so" {
    write_lab
    echo '{"tests": "tests", "limits": {"time_ms": 100}}' >lab/problem.json
    rm lab/tests/1.in
    echo './solution; mkfifo /tmp/f; read -rt 9 <>/tmp/f' >lab/tests/1.run
    echo 'int main(void) { return 7; }' >quit.c
    judge_to_file lab quit.c
    holds '.verdict == "TLE"'
    grep 'had exited with status 7' report.json
}

@test "processes that all wait for each other are a deadlock, unless a timer runs" {
    ends deadlock unclosed
    ends signal alarm
}

@test "each run has a loopback of its own, if it is allowed one" {
    "$confine" give=brood loopback=yes -- ./brood serve >other.json 3>&- &
    ends exit serve loopback=yes
    wait $!
    holds '.output == "hi"'
    jq -e '.output == "hi"' other.json
    ends call serve
    holds '.call == "socket"'
}

@test "a tree can be one of a pair, and a mutual wait is found" {
    printf '%s\n' 'int main(void) { int n; puts("21"); fflush(stdout); return scanf("%d", &n) == 1 ? n : 1; }' >ask.c
    gcc -include stdio.h -static ask.c -o ask
    "$confine" processes=4 -- /bin/bash -c 'read -r n </dev/stdin; expr 2 \* $n | cat' --with -- ask >report.json
    holds '.interactor.code == 42 and .solution.code == 0'
    "$confine" processes=4 -- /bin/bash -c 'cat | wc -l' --with -- ask >report.json
    holds '.deadlocked'
}

@test "a secret is hidden even among the host's tools, and init is out of reach" {
    local line='cat /usr/include/stdio.h /usr/include/net/if.h 2>/dev/null | wc -c'
    script "$line"
    holds '.output != "0\n"'
    script "$line" hide=/usr/include/{stdio.h,net,net/if.h}
    holds '.output == "0\n"'
    script 'ls -d /home /root /usr/share /usr/local /var /sys/kernel /proc/1/fd/* 2>/dev/null
        head -c 1 /proc/1/{exe,environ} 2>/dev/null; kill -9 1; kill -STOP 1; echo alive'
    holds '.output == "alive\n"'
}

@test "a tree runs make with gcc, a sanitizer build and Python" {
    echo 'int main(void) { volatile int a[1], i = 1; return a[i]; }' >a.c
    gcc -fsanitize=address a.c -o checked
    "$confine" profile=sanitized processes=4 give=checked env=ASAN_OPTIONS=detect_leaks=0 -- ./checked >report.json
    holds '.errors | contains("stack-buffer-overflow")'
    printf 'all: a\n\t./a\n' >Makefile
    echo 'int main(void) {}' >a.c
    "$confine" profile=tool processes=8 give={Makefile,a.c} -- /usr/bin/make -j2 >report.json
    holds '.ending == "exit" and .code == 0'
    write_lab
    printf 'import subprocess\nsubprocess.run(["cat"])\n' >cat.py
    jq '.languages = ["c", "python"]' lab/problem.json >problem.json
    mv problem.json lab
    judge_to_file lab cat.py
    holds '.verdict == "AC"'
}

@test "without namespaces such a problem exits 3, doctor names a command, and the others are judged" {
    write_lab
    judge_to_file lab cat.c
    holds '.verdict == "AC"'
    # Root's trees belong to another user, who must be able to run this.
    fake=$(mktemp -d /tmp/judge-test-XXXXXX)
    printf '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n' >"$fake/bwrap"
    chmod 755 "$fake" "$fake/bwrap"
    PATH=$fake:$PATH judge_to_file lab cat.c
    [ "$status" -eq 3 ]
    grep -h 'need namespaces.*uid map' report.json errors.txt
    PATH=$fake:$PATH "$JUDGE" doctor >report.json
    holds '.ok and (.checks[] | select(.layer == "processes") | (.ok | not) and (.advice | test("sysctl|--privileged")))'
}

# bats test_tags=plain
@test "the advice for Ubuntu 24.04 is its own setting" {
    unshare -rm true 2>/dev/null || skip "no mount namespace to plant the setting in"
    run -3 unshare -rm sh -c 'mount -t tmpfs none /proc/sys/kernel &&
        echo 1 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns && exec "$@"' \
        sh "$confine" processes=4 -- /bin/true
    [[ $output == *"kernel.apparmor_restrict_unprivileged_userns=0"*sysctl* ]]
}

teardown() {
    [ -z "${fake:-}" ] || rm -r "$fake"
}
