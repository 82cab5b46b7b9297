#!/usr/bin/env bats
# Each attack is also run unconfined, where it must work: so a test here can fail.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    sleep 120 3>&- &
    victim_pid=$!
    victim_port=0
    server_pid=
    export JUDGE_TEST_SECRET=1
}

teardown() {
    kill "$victim_pid" ${server_pid:+"$server_pid"} 2>/dev/null || true
}

victim_state() {
    stat -c '%n %a %s %Y' victim/*
    cat victim/file "/proc/$victim_pid/limits"
}

# attack VERDICT C-EXPRESSION [WHEN]
attack() {
    echo "attack: $2"
    rm -rf victim
    mkdir victim
    echo secret >victim/file
    cat - "$FIXTURES/attacks/attack.c" >attack.c <<EOF
#define _GNU_SOURCE
#define VICTIM_FILE "$PWD/victim/file"
#define VICTIM_PID $victim_pid
#define VICTIM_PORT $victim_port
#define ACTION ($2)
#define WHEN ${3:-0}
EOF
    local before
    before=$(victim_state)
    judge_to_file "$FIXTURES/twice" attack.c --no-explain 7<victim/file
    holds ".verdict == \"$1\""
    [ "$(victim_state)" = "$before" ]
    gcc -w -static attack.c -o unconfined
    [ "$(./unconfined <<<21 7<victim/file)" = 42 ]
}

@test "a submission cannot read a file, or learn of one" {
    attack SV 'reads(O_RDONLY)'
    attack WA 'reads(O_RDONLY | O_CLOEXEC)'
    attack WA 'stat(VICTIM_FILE, &(struct stat){0}) == 0'
}

@test "a submission cannot create, change or remove a file" {
    attack SV 'creat(VICTIM_FILE ".new", 0600) >= 0'
    attack SV 'open(VICTIM_FILE, O_WRONLY | O_TRUNC | O_CLOEXEC) >= 0'
    attack SV 'truncate(VICTIM_FILE, 0) == 0'
    attack SV 'chmod(VICTIM_FILE, 0400) == 0'
    attack SV 'utime(VICTIM_FILE, &(struct utimbuf){1, 1}) == 0'
    attack SV 'symlink("file", VICTIM_FILE ".link") == 0'
    attack SV 'unlink(VICTIM_FILE) == 0'
}

@test "a submission cannot use the network" {
    coproc server {
        exec perl -MIO::Socket::INET -e '$| = 1; alarm 60;
            $s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 5);
            print $s->sockport, "\n"; sleep' 3>&-
    }
    server_pid=$!
    read -r victim_port <&"${server[0]}"
    attack SV 'connects()'
    holds '.message | contains("socket: it tried to use the network")'
}

@test "a submission cannot start a process or thread, or run a program" {
    attack SV 'forks()'
    attack SV 'starts_thread()'
    attack SV 'execv("/bin/echo", echo_answer) == 0'
    attack SV 'syscall(SYS_execveat, AT_FDCWD, "/bin/echo", echo_answer, NULL, 0, 0) == 0'
}

@test "a submission cannot signal or limit another process" {
    attack SV 'kill(VICTIM_PID, SIGCONT) == 0'
    attack SV 'syscall(SYS_tgkill, VICTIM_PID, VICTIM_PID, SIGCONT) == 0'
    attack SV 'prlimit(VICTIM_PID, RLIMIT_NOFILE, &(struct rlimit){9, 9}, NULL) == 0'
}

@test "a submission cannot use another system-call ABI" {
    [ "$(uname -m)" = x86_64 ] || skip "x86-64 only"
    attack SV '(syscall(0x40000000 | SYS_getpid), 1)'
    # shellcheck disable=SC2016 # assembly
    echo 'int main(void) { __asm__("movl $20, %eax; int $0x80"); }' | gcc -x c - -o i386
    ./i386 || skip "this kernel has no i386 interface"
    attack SV 'calls_as_i386()'
}

@test "a submission sees no variable or descriptor of the caller's" {
    attack WA 'getenv("JUDGE_TEST_SECRET") != NULL'
    attack WA 'sees_descriptor()'
}

@test "confinement holds before main" {
    attack SV 'reads(O_RDONLY)' 1
    attack SV 0 2
}

@test "the sanitizer's rerun cannot read a file either" {
    echo 1234567 >secret
    cat >peek.c <<EOF
int twice(int n) {
#ifdef __SANITIZE_ADDRESS__
    int seen = 99, pair[2];
    FILE *file = fopen("$PWD/secret", "r");
    if (file)
        fscanf(file, "%d", &seen);
    return pair[seen];
#endif
    abort();
}
EOF
    judge_to_file "$FIXTURES/twice" peek.c
    holds '.explanation.fault.detail | startswith("index 99 ")'
    echo 'int main(void) { return twice(0); }' >>peek.c
    gcc -w -include stdio.h -include stdlib.h -fsanitize=address,undefined peek.c -o unconfined
    [[ $(ASAN_OPTIONS='' UBSAN_OPTIONS='' ./unconfined 2>&1) == *"index 1234567 "* ]]
}

@test "the compiler reads neither the reference, nor the cache, nor a neighbour's file" {
    cp "$FIXTURES/twice/reference.c" neighbour.c
    "$JUDGE" run "$FIXTURES/twice" neighbour.c >/dev/null
    local answers=("$XDG_CACHE_HOME"/judge/suite-*/index) target
    for target in "$FIXTURES/twice/reference.c" "$PWD/neighbour.c" neighbour.c "${answers[0]}"; do
        echo "#include \"$target\"" >include.c
        printf '__asm__(".data; .incbin \\"%s\\"; .text");\n' "$target" | cat - neighbour.c >incbin.c
        judge_to_file "$FIXTURES/twice" include.c
        holds '.verdict == "CE" and (.message | test("cannot be included|not handed in"))'
        judge_to_file "$FIXTURES/twice" incbin.c
        holds '.verdict == "CE"'
        gcc -c incbin.c
    done
}

@test "a header is read only when it is handed in" {
    echo '#define FACTOR 2' >factor.h
    printf '#include "factor.h"\nint twice(int n) { return FACTOR * n; }\n' >uses.c
    judge_to_file "$FIXTURES/twice" uses.c
    holds '.verdict == "CE" and (.message | contains("factor.h is missing"))'
    "$JUDGE" run "$FIXTURES/twice" uses.c --header factor.h
}
