#!/usr/bin/env bats
# Problems that allow threads.

# bats file_tags=both-users
load helpers
load rule_helpers

THREADS='"allow": ["threads"]'
WAYS=$FIXTURES/threads/ways.c
SOUND=(full short turns c11 deep cancel signal interrupted woken alarm timed processors outlive)

# with_ways KEYS WAY...: a case for each way of ways.c.
with_ways() {
    echo "{\"tests\": \"tests\", $THREADS${1:+, $1}}" >lab/problem.json
    rm -f lab/tests/*
    local way
    for way in "${@:2}"; do
        echo "$way" >"lab/tests/$way.in"
        echo 42 >"lab/tests/$way.out"
    done
}

# ends WAY VERDICT TEXT
ends() {
    # shellcheck disable=SC2016 # the dollars are jq's
    holds --arg name "tests/$1" --arg verdict "$2" --arg text "$3" \
        'any(.cases[]; .name == $name and .verdict == $verdict and (.message | contains($text)))'
}

confined() {
    "${JUDGE%/*}/tools/confine" "$@"
}

@test "threads work in every usual way, with sanitizers and shared libraries too" {
    with_ways '"limits": {"time_ms": 5000}' "${SOUND[@]}"
    judge_to_file lab "$WAYS" --sanitize
    keeps_all
    holds '.notes == []'
    with_ways '"build": {"flags": ["-pthread"], "libraries": ["z"]}' cancel full outlive
    judge_to_file lab "$WAYS"
    keeps_all
}

@test "limits hold for all threads, also once the main one has ended" {
    with_ways '"limits": {"time_ms": 200, "memory_mib": 64}' crowd bomb asleep spinning fork
    judge_to_file lab "$WAYS" --no-explain --all
    ends crowd SV 'limit of 64 processes and threads'
    ends bomb SV 'limit of 64 processes and threads'
    ends asleep TLE wall
    ends spinning TLE 'CPU time'
    ends fork SV 'another process'
    with_ways '"limits": {"time_ms": 9000, "memory_mib": 64}' hoard
    judge_to_file lab "$WAYS" --no-explain
    holds '.verdict == "MLE" and .cases[0].wall_ms < 9000'
}

@test "a deadlock ends the run, long before the limits would" {
    with_ways '"limits": {"time_ms": 60000}' crossed abandoned
    judge_to_file lab "$WAYS" --no-explain --all
    ends crossed TLE deadlock
    ends abandoned TLE deadlock
}

@test "without seccomp notification, threads work and are still counted" {
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o deny
    with_ways '' full turns signal woken crowd bomb crossed fork
    sed 's/crowd(64)/start(64, wait_for_ever), sleep(20)/' "$WAYS" >ways.c
    ./deny seccomp 22 1 8 8 -- "$JUDGE" run lab ways.c --no-explain --all >report.json 2>errors.txt || true
    holds '[.cases[] | select(.verdict == "AC")] | length == 4'
    ends crowd SV 'limit of 64'
    ends bomb SV 'limit of 64'
    ends crossed TLE deadlock
    ends fork SV 'cannot name'
}

@test "a problem that does not allow threads says so" {
    with_rules ''
    echo c11 >lab/tests/1.in
    judge_to_file lab "$WAYS" --no-explain
    holds '.verdict == "SV" and (.message | contains("this problem does not allow threads"))'
}

@test "C++'s threads work, and what a live thread holds is no leak" {
    with_rules '{"rule": "no-leaks", "penalty": 30}' "$THREADS"', "build": {"flags": ["-pthread"]}'
    judge_to_file lab "$FIXTURES/threads/ways.cpp"
    keeps_all
}

@test "OpenMP has four threads on every host" {
    with_rules '{"rule": "no-leaks", "penalty": 30}' "$THREADS"', "build": {"flags": ["-fopenmp"]}'
    judged <<'EOF'
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int sum = 0, team = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 34; i++) {
        int *one = malloc(sizeof *one);
        sum += *one = 1;
        free(one);
#pragma omp critical(named)
        team = omp_get_num_threads();
    }
    printf("%d\n", sum + team + omp_get_num_procs());
}
EOF
    keeps_all
}

@test "Python's threads really run, even with a stack size, and can deadlock" {
    with_rules '' "$THREADS"', "languages": ["python"]'
    judged main.py <<'EOF'
import os, threading, time
from concurrent.futures import ThreadPoolExecutor
threading.stack_size(1 << 24)
threading.Thread(target=lambda: [time.sleep(0.001) for _ in range(9999)], daemon=True).start()
barrier = threading.Barrier(8)
with ThreadPoolExecutor(8) as pool:
    print(sum(pool.map(lambda _: barrier.wait(), range(8))) + 10 + os.cpu_count())
EOF
    keeps_all
    judged main.py <<<'import threading; t = threading.Thread(target=threading.Event().wait); t.start(); t.join()'
    holds '.verdict == "TLE" and (.message | contains("deadlock"))'
}

@test "unit tests and declared functions may start threads" {
    mkdir unit declared
    cat >twice.c <<'EOF'
#include <pthread.h>
static void *work(void *x) { *(int *)x *= 2; return x; }
int twice(int x) { pthread_t t; pthread_create(&t, 0, work, &x); pthread_join(t, 0); return x; }
EOF
    printf '#include <assert.h>\nint twice(int);\nvoid test_two(void) { assert(twice(2) == 4); }\n' >unit/t.c
    echo "{\"unit\": {\"sources\": [\"t.c\"]}, $THREADS}" >unit/problem.json
    judge_to_file unit twice.c
    keeps_all
    cp twice.c declared/reference.c
    echo "{\"title\": \"T\", \"function\": \"twice\", \"returns\": \"int\", \"reference\": \"reference.c\",
        $THREADS, \"samples\": [{\"input\": {\"x\": 1}, \"output\": 2}],
        \"params\": [{\"name\": \"x\", \"type\": \"int\", \"values\": [0, 99]}]}" >declared/problem.json
    judge_to_file declared twice.c
    keeps_all
}

# churning STATEMENT: four threads allocate at once, and the statement is on line 7.
churning() {
    judged <<EOF
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static void *_Atomic shared[64];
static void *work(void *unused) {
    for (int i = 0; i < 100000; i++) free(__atomic_exchange_n(&shared[i % 64], malloc(i % 200), 5));
    $1
    return unused;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 64; i++) free(shared[i]);
    puts("42");
}
EOF
}

@test "the leak checker keeps count of threads that allocate at once" {
    with_rules '{"rule": "no-leaks", "penalty": 30}' "$THREADS"
    churning ''
    keeps_all
    churning 'unused = malloc(1);'
    breaks no-leaks main.c:7
}

@test "an unset variable on a thread's stack is found" {
    with_rules '{"rule": "no-unset-reads", "penalty": 30}' "$THREADS"
    churning ''
    keeps_all
    churning 'volatile int n[2]; if (n[1]) puts("junk");'
    breaks no-unset-reads 'set'
}

# sorting CALL: `sort` runs in two threads at once, and makes that call.
sorting() {
    judged <<EOF
#include <pthread.h>
#include <stdio.h>
static pthread_barrier_t both;
static void *idle(void *unused) { return unused; }
void *sort(void *depth) {
    pthread_t thread;
    if (!depth) return idle(NULL);
    pthread_barrier_wait(&both);
    pthread_create(&thread, NULL, $1, NULL);
    pthread_join(thread, NULL);
    return NULL;
}
int main(void) {
    pthread_t threads[2];
    pthread_barrier_init(&both, NULL, 2);
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, sort, &both);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    puts("42");
}
EOF
}

@test "two threads in one function are no recursion, but a function that starts itself is" {
    with_rules '{"rule": "recursive", "names": ["sort"], "penalty": 30}' "$THREADS"
    sorting idle
    breaks recursive 'never calls itself'
    sorting sort
    keeps_all
}

@test "threads that read and write at once lose and repeat nothing, with typed input too" {
    cat >main.c <<'EOF'
#include <pthread.h>
#include <unistd.h>
static void *copy(void *unused) {
    char line[2];
    while (read(0, line, 2) == 2) write(1, line, 2);
    write(1, "x\n", 2 * (read(0, line, 2) != 0));
    return unused;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, copy, 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
}
EOF
    with_rules '' "$THREADS"
    yes | head -n 50000 | tee lab/tests/1.in >lab/tests/1.out
    judge_to_file lab main.c --no-explain
    keeps_all
    with_rules '' "$THREADS"', "echo": true'
    sed -i 's/ write(1, line, 2);/;/' main.c
    # A read seldom ends just as the next one is answered, so it takes many lines to meet that.
    local number
    for number in {1..100}; do
        yes | head -n 1000 | tee "lab/tests/$number.in" >"lab/tests/$number.out"
    done
    judge_to_file lab main.c --no-explain
    keeps_all
}

# on_a_terminal INPUT ANSWER <PROGRAM: it passes such a case with "prompts": "ignore".
on_a_terminal() {
    cat >main.c
    with_rules '' "$THREADS"', "prompts": "ignore"'
    printf '%b' "$1" >lab/tests/1.in
    printf '%b' "$2" >lab/tests/1.out
    judge_to_file lab main.c --no-explain
    keeps_all
}

@test "a line that one thread prints while another reads is no prompt" {
    cat >factors.c <<'EOF'
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
static sem_t begun, next;
static int number;
static void *factor(void *unused) {
    int rest = number;
    printf("%d:", rest);
    fprintf(stderr, "busy:");
    sem_post(&begun);
    sem_wait(&next);
    for (int prime = 2; rest > 1; prime++)
        for (; rest % prime == 0; rest /= prime) printf(" %d", prime);
    puts("");
    fprintf(stderr, " done\n");
    return unused;
}
int main(void) {
    sem_init(&begun, 0, 0), sem_init(&next, 0, 0);
    printf("First number: ");
    for (int count = scanf("%d", &number); count == 1;) {
        pthread_t thread;
        pthread_create(&thread, 0, factor, 0);
        sem_wait(&begun);
        count = scanf("%d", &number);
        sem_post(&next);
        pthread_join(thread, 0);
    }
}
EOF
    on_a_terminal '12\n7\n' '12: 2 2 3\n7: 7\n' <factors.c
    printf 'busy: done\nbusy: done\n' >lab/tests/1.err
    judge_to_file lab main.c --no-explain
    keeps_all
    # As a reference, it would give answers without the starts of their lines.
    rm lab/tests/1.out lab/tests/1.err
    sed 's/"%d:"/"%d is"/' factors.c >lab/reference.c
    with_rules '' "$THREADS"', "prompts": "ignore", "reference": "reference.c"'
    refuses 2 'the reference uses threads and read while a line was unfinished' run lab main.c
}

@test "threads may prompt in turn, or one may prompt for another" {
    cat >sum.c <<'EOF'
#include <pthread.h>
#include <stdio.h>
static int total;
static void *idle(void *unused) { return unused; }
static void *add(void *unused) {
    for (int count = 1, number; count == 1;) {
        flockfile(stdin);
        printf("Number: ");
        if ((count = scanf("%d", &number)) == 1) total += number;
        funlockfile(stdin);
    }
    return unused;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, add, 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
    printf("Total %d\n", total);
}
EOF
    on_a_terminal '1\n2\n' 'Total 3\n' <sum.c
    sed '/"Number: "/d; s/pthread_t threads.*/& printf("Numbers ");/' sum.c >once.c
    sed 's/printf("Numbers/pthread_create(threads, 0, idle, 0); &/' once.c >later.c
    on_a_terminal '1\n2\n' 'Total 3\n' <later.c
    sed -i 's/total += /total -= /' once.c
    judge_to_file lab once.c --no-explain
    holds '.message | endswith("got \"Total -3\"")'
    sed -i 's/"Total/"Number: Sum: Total/' sum.c
    judge_to_file lab sum.c --no-explain
    holds '.verdict == "WA"'
}

@test "a second thread cannot change a name behind the supervisor's back" {
    gcc -static -pthread "$FIXTURES/threads/race.c" -o race
    head -c 12345 /dev/zero >secret
    ln -s secret link
    local call profile
    for call in fstat statx stat access readlink; do
        [ "$(./race $call "$PWD/link")" = 42 ]
        for profile in no yes; do
            run -0 confined folder=$profile threads=2 -- race $call "$PWD/link"
            echo "$call, folder=$profile: $output"
            [[ $output == *'"output": "no\n"'* ]]
        done
    done
}

@test "a second thread cannot hide a mapped file from the folder's limits" {
    gcc -static -pthread "$FIXTURES/threads/race.c" -o race
    [ "$(./race mmap)" = 42 ]
    run -0 confined folder=yes threads=2 files=1000 -- race mmap
    [[ $output == *'"ending": "folder"'* ]]
}
