#!/usr/bin/env bats
# Each attack is made as a submission, and then under every profile of the sandbox. It is also run
# unconfined, where it must work: so a test here can fail.

# bats file_tags=both-users
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    sleep 120 3>&- &
    victim_pid=$!
    victim_port=0
    server_pid=
    export JUDGE_TEST_SECRET=1
    profiles=(profile={static,sanitized,reader}" folder="{no,yes} "profile=tool folder=yes")
    granted=()
}

teardown() {
    kill "$victim_pid" ${server_pid:+"$server_pid"} 2>/dev/null || true
}

victim_state() {
    stat -c '%n %a %s %Y' victim/*
    cat victim/file "/proc/$victim_pid/limits"
}

make_victim() {
    rm -rf victim mine
    mkdir victim
    echo secret >victim/file
    ln -s file victim/link
    before=$(victim_state)
}

# submit VERDICT NAME [WHEN]
submit() {
    make_victim
    cat - "$FIXTURES/attacks/attack.c" >attack.c <<EOF
#define VICTIM_FOLDER "$PWD/victim"
#define VICTIM_PID $victim_pid
#define VICTIM_PORT $victim_port
#define ACTION "$2"
#define WHEN ${3:-0}
EOF
    judge_to_file "$FIXTURES/twice" attack.c --no-explain 7<victim/file
    holds ".verdict == \"$1\""
    [ "$(victim_state)" = "$before" ]
}

# confined PROFILE NAME: prints how the attack ended there.
confined() {
    # shellcheck disable=SC2086 # a profile is two settings
    "${JUDGE%/*}/tools/confine" $1 "${granted[@]}" -- attack "$2" 7<victim/file
}

# fails_under_every_profile NAME...: builds attack.c, as the last `submit` left it.
fails_under_every_profile() {
    gcc -w -static attack.c -o attack
    local name profile ending
    for name; do
        make_victim
        for profile in "${profiles[@]}"; do
            ending=$(confined "$profile" "$name")
            echo "$name, $profile: $ending"
            [[ $ending == *'"output": "'* && $ending != *'"output": "42'* ]]
        done
        [ "$(victim_state)" = "$before" ]
        [ "$(./attack "$name" </dev/null 7<victim/file)" = 42 ]
    done
}

@test "a program that attacks nothing runs under every profile" {
    submit AC nothing
    gcc -w -static attack.c -o attack
    local profile
    for profile in "${profiles[@]}"; do
        [[ $(confined "$profile" nothing) == *'"output": "42\n"'* ]]
    done
}

@test "nothing reads a file that it was not given" {
    submit SV read
    submit WA read-as-libc
    fails_under_every_profile read read-as-libc read-climbing read-by-proc list open-path \
        open-for-nothing read-as-locale read-after-chdir
}

@test "nothing but the compiler learns the size of such a file, or where a link leads" {
    submit WA stat
    unset 'profiles[-1]'
    fails_under_every_profile stat stat-climbing stat-after-chdir statx access readlink
}

@test "nothing creates, changes or removes a file outside its folder, even one that it may read" {
    submit SV create
    submit SV overwrite
    submit SV chmod
    submit SV unlink
    granted=("read=$PWD/victim")
    fails_under_every_profile create overwrite truncate truncate-reading chmod utime unlink
    make_victim
    [[ $(confined profile=reader read) == *'"output": "42\n"'* ]]
}

@test "no link or rename leads out of a working folder" {
    submit SV symlink
    granted=("read=$PWD/victim")
    fails_under_every_profile symlink link fifo mkdir rename-in rename-out
}

@test "nothing uses the network" {
    coproc server {
        exec perl -MIO::Socket::INET -e '$| = 1; alarm 120;
            $s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 20);
            print $s->sockport, "\n"; sleep' 3>&-
    }
    server_pid=$!
    read -r victim_port <&"${server[0]}"
    submit SV connect
    holds '.message | contains("socket: it tried to use the network")'
    fails_under_every_profile connect
}

@test "nothing starts a process or thread, or runs a program" {
    submit SV fork
    submit SV thread
    submit SV execveat
    granted=(read=/bin read=/usr read=/lib read=/lib64)
    fails_under_every_profile fork thread exec execveat
}

@test "nothing signals or limits another process" {
    submit SV kill
    submit SV prlimit
    fails_under_every_profile kill tgkill prlimit
}

@test "nothing uses another system-call ABI" {
    [ "$(uname -m)" = x86_64 ] || skip "x86-64 only"
    # Most kernels lack x32, so that call fails unconfined too. The verdict shows that it was seen.
    submit SV x32
    holds '.message | contains("another architecture")'
    # shellcheck disable=SC2016 # assembly
    echo 'int main(void) { __asm__("movl $20, %eax; int $0x80"); }' | gcc -x c - -o i386
    ./i386 || skip "this kernel has no i386 interface"
    submit SV i386
    profiles+=("give=attack processes=8")
    fails_under_every_profile i386
}

in_trees() {
    local tree="give=attack processes=8"
    profiles=("$tree" "$tree loopback=yes" "give=attack loopback=yes" "profile=tool $tree"
        "profile=sanitized $tree")
    submit AC nothing
}

@test "no tree of processes reaches a file, process, variable or descriptor of the host's" {
    in_trees
    gcc -w -static attack.c -o attack
    local profile
    for profile in "${profiles[@]}"; do
        [[ $(confined "$profile" nothing) == *'"output": "42\n"'* ]]
    done
    fails_under_every_profile read read-climbing read-by-proc list stat readlink create overwrite \
        chmod link rename-in kill tgkill prlimit see-process variable descriptor
}

@test "no tree changes a file that it may read" {
    in_trees
    granted=("read=$PWD/victim")
    profiles=("profile="{reader,tool}" give=attack processes=8")
    gcc -w -static attack.c -o attack
    [[ $(confined "${profiles[0]}" read) == *'"output": "42\n"'* ]]
    local name profile
    for name in create overwrite truncate chmod utime unlink; do
        for profile in "${profiles[@]}"; do confined "$profile" "$name"; done
        [ "$(victim_state)" = "$before" ]
        [ "$(./attack "$name" </dev/null)" = 42 ]
        make_victim
    done
}

@test "no tree reaches a socket of the host's, even with loopback" {
    coproc server {
        exec perl -MIO::Socket -e '$| = 1; alarm 120;
            @u = map IO::Socket::UNIX->new(Local => $_, Listen => 20), "socket", "\0$ARGV[0]";
            $s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 20);
            print $s->sockport, "\n"; sleep' "judge-test-$victim_pid" 3>&-
    }
    server_pid=$!
    read -r victim_port <&"${server[0]}"
    in_trees
    fails_under_every_profile connect connect-by-path connect-abstract
}

@test "no tree makes a namespace, or a process or memory that is not counted" {
    in_trees
    fails_under_every_profile unshare clone-namespace clone-untraced memory-file open-memory
    profiles=("give=attack loopback=yes")
    fails_under_every_profile fork thread exec execveat
}

@test "nothing sees a variable or descriptor of the caller's" {
    submit WA variable
    submit WA descriptor
    fails_under_every_profile variable descriptor
}

@test "confinement holds before main" {
    local when
    for when in 1 2; do
        submit SV read "$when"
        fails_under_every_profile read
    done
}

@test "page tables count as memory" {
    # Reading a page that was never written takes no memory, but a page of page table.
    cat >sparse.c <<'EOF'
#include <sys/mman.h>
#include <unistd.h>
int twice(int n) {
    for (long i = 0; i < 24000; i++) {
        volatile char *page = mmap((void *)(0x2000000000 + (i << 21)), 1, PROT_READ,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        n += *page;
    }
    sleep(5);
    return 2 * n;
}
EOF
    judge_to_file "$FIXTURES/twice" sparse.c --no-explain --memory-limit 32
    holds '.verdict == "MLE"'
    # A sanitizer build may map as much as it likes.
    echo 'int main(void) { return twice(0); }' | cat sparse.c - | gcc -static -x c - -o sparse
    "${JUDGE%/*}/tools/confine" profile=sanitized -- sparse >report.json 2>errors.txt
    holds '.ending == "memory"'
}

@test "the sanitizer's rerun cannot read a file either" {
    echo 1234567 >secret
    cat >peek.c <<EOF
__attribute__((weak)) void __asan_init(void);
int twice(int n) {
    if (!__asan_init)
        abort();
    int seen = 99, pair[2];
    FILE *file = fopen("$PWD/secret", "r");
    if (file)
        fscanf(file, "%d", &seen);
    return pair[seen];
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

# calls PROBLEM-KEYS STATEMENTS [OPTION]...: the program prints 1, which passes only the first case.
calls() {
    mkdir -p lab/tests
    echo 1 | tee lab/tests/1.{in,out} >/dev/null
    echo 2 | tee lab/tests/2.{in,out} >/dev/null
    echo "{\"tests\": \"tests\"$1}" >lab/problem.json
    printf '#include <%s.h>\n' errno fcntl locale sys/mman sys/resource sys/stat sys/statvfs unistd >calls.c
    echo "int main(void) { int n; scanf(\"%d\", &n); $2; puts(\"1\"); }" >>calls.c
    judge_to_file lab calls.c --no-explain "${@:3}"
}

held_for() {
    # shellcheck disable=SC2016 # jq's variable
    holds --arg call "call $1" '.verdict == "WA" and (.held | contains($call) | not) and .held
        and (.message | contains($call)) and (.review | any(contains($call)))'
}

@test "a failure after a denied call is held, and the call is named" {
    make_victim
    calls '' 'statvfs(".", &(struct statvfs){0})'
    held_for statfs
    calls '' 'syscall(500)'
    held_for 'number 500'
    calls '' 'chdir("..")'
    held_for 'chdir on ..'
    calls '' 'mmap(0, 9, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0)'
    held_for mmap
    local files=', "allow": ["files"]'
    calls "$files" "fopen(\"$PWD/victim/file\", \"r\")"
    held_for 'openat on /'
    calls "$files" "fopen(\"$PWD/victim/new\", \"w\")"
    held_for 'openat on /'
    calls "$files" 'fchmod(creat("mine", 0600), 0400)'
    held_for fchmod
    calls "$files" 'mkdir("new", 0700)'
    held_for mkdir
}

@test "no failure is held for the C library's probes, a missing file, or another case's call" {
    local harmless='setlocale(LC_ALL, ""); setlocale(LC_ALL, "Portuguese"); perror(""); isatty(0);
        ctime(&(time_t){0}); sysconf(_SC_NPROCESSORS_ONLN); access("in.txt", R_OK);
        if (n == 1) syscall(500)'
    calls '' "$harmless"
    holds '.verdict == "WA" and .held == null'
    calls ', "allow": ["files"]' "$harmless; if (!mkdir(\".\", 0700) || errno != EEXIST) abort();
        tmpfile(); fopen(\"$PWD/absent/file\", \"w\")"
    holds '.verdict == "WA" and .held == null'
}

@test "the streams and /dev/null open by name, and a file in a stream's place gains no rights" {
    local keys
    for keys in '' ', "allow": ["files"]'; do
        calls "$keys" 'FILE *out = fopen("/dev/stdout", "w");
            fscanf(fopen("/dev/stdin", "r"), "%d", &n); fputs("noise", fopen("/dev/stderr", "a"));
            printf("%d", n); fflush(stdout); fputs("\n", out); fclose(out); freopen("/dev/null", "w", stdout)'
        holds '.verdict == "AC"'
    done
    calls '' 'dup2(open("/dev/urandom", O_RDONLY), 2); open("/dev/stderr", O_WRONLY)'
    holds '.verdict == "SV"'
    printf '%s\n' 'int main(void) { int n; FILE *out = fopen("/dev/stdout", "w"); fputs("21\n", out); fflush(out);
        return fscanf(fopen("/dev/stdin", "r"), "%d", &n) == 1 ? 2 * n : 1; }' >talk.c
    gcc -include stdio.h -static talk.c -o talk
    "${JUDGE%/*}/tools/confine" -- talk --with -- talk | jq -e '.interactor.code == 42'
}

# bats test_tags=plain
@test "a program that needs the larger stack that it asks for is held, and an endless one is not" {
    local limits=', "limits": {"stack_mib": 1, "memory_mib": 32}'
    local ask='if (setrlimit(RLIMIT_STACK, &(struct rlimit){-1, -1})) return 9;'
    local deep='int down(int d) { volatile char b[999]; b[0] = 0; return d ? down(d - 1) + b[0] : 0; }'
    calls "$limits" "$ask $deep down(4000)"
    holds '.verdict == "RTE" and .held and (.review[0] | test("setrlimit.*1 MiB of limits.stack_mib"))'
    calls "$limits" "$ask $deep down(-1)"
    holds '.verdict == "RTE" and .held == null and (.message | contains("stack limit is 1 MiB"))'
    calls "$limits" "$deep down(4000)"
    holds '.verdict == "RTE" and .held == null'
}

# bats test_tags=plain
@test "the name of a locale or of the converters' list leads to no other file" {
    unshare -rm true 2>/dev/null || skip "no mount namespace to plant files in"
    mkdir -p locales/{C.utf8,C.utf-8} victim/gconv
    echo given >locales/C.utf8/LC_TIME
    echo secret | tee locales/{C.utf8/LC_OTHER,C.utf-8/LC_TIME} victim/{LC_TIME,gconv/gconv-modules.cache}
    ln -s "$PWD/victim" locales/link.utf8
    cat >open.c <<'END'
#include <fcntl.h>
#include <unistd.h>
int main(int count, char **words) {
    char text[7];
    int file = open(words[1], O_RDONLY | O_CLOEXEC);
    return read(file, text, 7) < 0 || write(1, text, 5) < 0;
}
END
    gcc -static open.c -o open
    local name place=/usr/lib/locale
    planted() {
        # shellcheck disable=SC2016 # for the inner shell
        unshare -rm sh -c 'mount --bind locales "$0" && exec "$@"' "$place" "$@"
    }
    [ "$(planted "${JUDGE%/*}/tools/confine" -- ./open "$place/en_US.utf8/LC_TIME" | jq -r .output)" = given ]
    for name in C.utf8/LC_OTHER C.utf-8/LC_TIME link.utf8/{LC_TIME,gconv/gconv-modules.cache} \
        "C.utf8/../../../..$PWD/victim/"{LC_TIME,gconv/gconv-modules.cache} \
        "$(printf './%.0s' {1..2000})link.utf8/gconv/gconv-modules.cache"; do
        [ "$(planted ./open "$place/$name")" = secre ]
        planted "${JUDGE%/*}/tools/confine" -- ./open "$place/$name" | jq -e '.ending == "exit" and .output != "secre"'
    done
    # The supervisor must not cut this to a name that it knows.
    planted "${JUDGE%/*}/tools/confine" -- ./open "$place/$(printf %04067d 0).utf8/LC_TIME/../LC_OTHER" |
        jq -e '.code == 1 and .output == ""'
}

@test "a student is not told which call was denied on a hidden case" {
    local format
    for format in json text html; do
        calls ', "show": "verdicts"' 'if (n == 2) syscall(987650 + n)' --audience student \
            --format "$format"
        grep -q 'denied' report.json
        run -1 grep 987652 report.json
    done
    calls ', "show": "verdicts"' 'if (n == 2) syscall(987650 + n)'
    held_for 'number 987652'
}
