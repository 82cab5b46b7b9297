#!/usr/bin/env bats
# "repeat", the rule no-races, and the explanations of a race and of a deadlock.
# shellcheck disable=SC2016 # the backquotes are in messages, and the dollars are jq's or a script's

load helpers
load rule_helpers
load serve_helpers

NO_RACES='{"rule": "no-races", "penalty": 25}'
THREADS='"allow": ["threads"]'

# counter BODY [START]: two threads run the body, which is line 6, and main then prints 42.
counter() {
    cat <<END
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
int total; pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void *work(void *shared) {
    $1
    return shared;
}
int main(void) {
    pthread_t a, b;
    int local = 0, *shared = ${2:-&local};
    pthread_create(&a, NULL, work, shared);
    pthread_create(&b, NULL, work, shared);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    puts("42");
}
END
}

# explained [FILE] [OPTION...]: judges standard input.
explained() {
    local file=${1:-main.c}
    cat >"$file"
    judge_to_file lab "$file" "${@:2}"
}

@test "no-races names the variable and both lines, and a lock keeps the rule" {
    with_rules "$NO_RACES" "$THREADS"
    judged < <(counter 'total = 1;')
    breaks no-races 'a data race on `total`: one thread writes it at main.c:6, and another writes it at main.c:6'
    holds '.score == 75'
    judged < <(counter 'static int calls; calls = 1;')
    breaks no-races 'a data race on `calls`'
    judged < <(counter '*(int *)shared = 1;' 'malloc(4)')
    breaks no-races 'the block that is allocated at main.c:11'
    judged < <(counter '*(int *)shared = 1;')
    breaks no-races 'a local variable'
    judged < <(counter 'pthread_mutex_lock(&lock); total++; pthread_mutex_unlock(&lock);')
    keeps_all
}

@test "no-races follows C11's threads and locks" {
    with_rules "$NO_RACES" "$THREADS"
    cat >c11.txt <<'END'
#include <stdio.h>
#include <threads.h>
int total, done; mtx_t lock; cnd_t changed; once_flag once = ONCE_FLAG_INIT;
void start(void) { total = 2; }
int work(void *unused) {
    call_once(&once, start);
    mtx_lock(&lock); total += 10; done++; cnd_signal(&changed); mtx_unlock(&lock);
    thrd_exit(10);
}
int main(void) {
    thrd_t a, b; int x, y;
    mtx_init(&lock, mtx_plain); cnd_init(&changed);
    thrd_create(&a, work, NULL); thrd_create(&b, work, NULL);
    mtx_lock(&lock); while (done < 2) cnd_wait(&changed, &lock); mtx_unlock(&lock);
    thrd_join(a, &x); thrd_join(b, &y);
    printf("%d\n", total + x + y);
}
END
    judged <c11.txt
    keeps_all
    judged < <(sed 's/thrd_exit(10)/static int last; last = 1; &/' c11.txt)
    breaks no-races '`last`: one thread writes it at main.c:8'
}

@test "no-races never deducts where it cannot be sure, and never passes a program that hides" {
    with_rules "$NO_RACES" "$THREADS"
    judged < <(counter 'total = 1; __atomic_thread_fence(__ATOMIC_SEQ_CST);')
    is_held 'a fence'
    judged < <(counter 'total = 1;' | sed 's/^void \*work/__attribute__((no_sanitize_thread)) &/')
    breaks no-races '`total`'
    judged < <(counter '' | sed 's/puts("42");/& fflush(stdout); long syscall(long, ...); syscall(SYS_exit_group, 0);/; 1i#include <sys/syscall.h>')
    is_held 'without its report'
    judged < <(counter 'total = 1;' | sed 's/pthread_t a, b;/& if ((size_t)malloc(1) >> 40) return 0;/')
    is_held 'fails every case'
    for name in 'P(no_san, itize_thread)' 'no_sanitize_\\\nthread'; do
        judged < <(counter 'total = 1;' | sed "s/^void \*work/__attribute__(($name)) &/; 1i#define P(a, b) a##b")
        is_held 'a macro hides'
    done
}

@test "no-races follows a program whose main ends with pthread_exit" {
    with_rules "$NO_RACES" "$THREADS"
    local unjoined='/pthread_join/d; s/puts("42");/& pthread_exit(NULL);/; 1i#include <unistd.h>'
    judged < <(counter 'usleep(20000); total = 1;' | sed "$unjoined")
    breaks no-races '`total`'
    judged < <(counter 'usleep(20000);' | sed "$unjoined")
    keeps_all
}

@test "no-races is refused without threads and with OpenMP" {
    counter '' >main.c
    with_rules "$NO_RACES"
    refuses 2 'no-races needs threads' run lab main.c
    with_rules "$NO_RACES" "$THREADS"', "build": {"flags": ["-fopenmp"]}'
    refuses 2 'cannot be checked with OpenMP' run lab main.c
}

@test "a race on a hidden case shows the student no line" {
    with_rules "$NO_RACES" "$THREADS"', "show": "verdicts"'
    explained main.c --audience student < <(counter 'total = 1;')
    holds '.deductions[0].message == "it is broken on a case that is not shown"'
}

@test "no-races sees a program that a script starts several times, and kills" {
    rm lab/tests/1.in
    echo './solution >/dev/null; ./solution race >out & until [ -s out ] || ! kill -0 $!; do sleep 0.01; done; kill -9 $!; cat out' >lab/tests/1.run
    with_rules "$NO_RACES"
    for body in 'if (*(int *)shared) total = 1;' ''; do
        judged < <(counter "$body" | sed 's/main(void)/main(int argc, char **argv)/; s/local = 0/local = argc - 1/
            s/puts("42");/& fflush(stdout); int pause(void); if (local) pause();/')
        if [ "$body" ]; then breaks no-races '`total`'; else keeps_all; fi
    done
}

@test "a server that its script kills is not held, and leaks are looked for where it exits" {
    rm lab/tests/1.in
    echo './solution stay >out & until [ -s out ] || ! kill -0 $!; do sleep 0.01; done; kill $!; cat out' >lab/tests/1.run
    cat >server.txt <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
    char *block = malloc(1);
    puts("42"); fflush(stdout);
    if (argc > 1) pause();
    free(block);
}
END
    with_rules '{"rule": "no-memory-errors", "penalty": 25}, {"rule": "no-leaks", "penalty": 25}'
    judged <server.txt
    doubts 'no-leaks could not be checked, since a leak shows only when the program exits'
    with_rules '{"rule": "no-leaks", "penalty": 25}'
    echo 'exec 3>log; ./solution; cat log' >lab/tests/2.run
    echo 42 >lab/tests/2.out
    judged <server.txt
    keeps_all
    judged < <(sed 's/free(block);//' server.txt)
    breaks no-leaks main.c:5
}

@test "a child of fork need free nothing, but exec does not pass for a clean exit" {
    with_rules '{"rule": "no-leaks", "penalty": 25}' '"allow": ["processes"]'
    cat >forks.txt <<'END'
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    char *word = strdup("42");
    if (!fork()) exit(0);
    if (!fork()) execlp("echo", "echo", strdup(word), NULL);
    while (wait(NULL) > 0) continue;
    free(word);
}
END
    judged <forks.txt
    keeps_all
    judged < <(sed 's/free(word);//' forks.txt)
    breaks no-leaks main.c:6
    judged < <(sed 's/if (!fork()) execlp/execlp/' forks.txt)
    is_held 'called exec'
}

# bats test_tags=slow
@test "what a detached std::thread holds is no leak where a library is linked" {
    with_rules '{"rule": "no-leaks", "penalty": 25}' "$THREADS"', "build": {"libraries": ["readline"]}'
    judged main.cpp <<'END'
#include <atomic>
#include <cstdio>
#include <thread>
#include <unistd.h>
std::atomic<bool> has_started;
int main() {
    int *given = new int;
    std::thread([given] { int *own = new int; has_started = true; pause(); delete own; delete given; }).detach();
    while (!has_started) usleep(100);
    std::puts("42");
}
END
    keeps_all
}

@test "no-races works in unit tests" {
    cat >lab/test.c <<'END'
#include <assert.h>
#include <pthread.h>
void *add(void *unused);
void test_two(void) {
    pthread_t a, b;
    pthread_create(&a, 0, add, 0); pthread_create(&b, 0, add, 0);
    assert(!pthread_join(a, 0) && !pthread_join(b, 0));
}
END
    echo "{\"unit\": {\"sources\": [\"test.c\"]}, $THREADS, \"rules\": [$NO_RACES]}" >lab/problem.json
    judged add.c <<<'int count; void *add(void *unused) { count = 1; return 0; }'
    breaks no-races '`count`: one thread writes it at add.c:1'
    judged add.c <<<'_Atomic int count; void *add(void *unused) { count++; return 0; }'
    keeps_all
}

@test "a race explains a failure without the rule" {
    with_rules '' "$THREADS"
    explained < <(counter 'total = 1;' | sed 's/puts("42")/puts("41")/')
    holds '.verdict == "WA" and (.explanation.fault | .kind == "data-race"
        and (.detail | contains("`total`")) and [.sites[].line] == [6, 6])'
    matches_schema "$ROOT/docs/report.schema.json" report.json
}

two_locks() {
    cat <<'END'
#include <pthread.h>
#include <semaphore.h>
pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;
pthread_barrier_t both; sem_t never;
void *forth(void *unused) {
    pthread_mutex_lock(&a); pthread_barrier_wait(&both);
    pthread_mutex_lock(&b);
    return 0;
}
void *back(void *unused) {
    pthread_mutex_lock(&b); pthread_barrier_wait(&both);
    pthread_mutex_lock(&a);
    return 0;
}
void *idle(void *unused) { sem_wait(&never); return 0; }
int main(void) {
    pthread_t t[4];
    pthread_barrier_init(&both, 0, 2); sem_init(&never, 0, 0);
    for (int i = 0; i < 4; i++) pthread_create(&t[i], 0, i > 1 ? idle : i ? back : forth, 0);
    pthread_join(t[0], 0);
}
END
}

@test "a deadlock says where each thread waits, in every format, and not in an exam" {
    with_rules '' "$THREADS"
    explained < <(two_locks)
    holds '.verdict == "TLE" and .explanation.fault.kind == "deadlock"
        and [.explanation.fault.sites[] | "\(.line) \(.what)"] == [
            "7 a thread waits here, in pthread_mutex_lock", "12 a thread waits here, in pthread_mutex_lock",
            "15 2 threads wait here, in sem_wait", "20 a thread waits here, in pthread_join"]'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    for format in text html; do
        run -1 "$JUDGE" run lab main.c --format "$format"
        [[ $output == *'Line 15'*'2 threads wait here, in sem_wait'* ]]
    done
    with_rules '' "$THREADS"', "show": "verdicts"'
    judge_to_file lab main.c --audience student
    holds '.explanation.fault.sites[2].what == "several threads wait here, in sem_wait"'
    judge_to_file lab main.c --exam
    holds '.verdict == "TLE" and (tostring | contains("sem_wait") | not)'
}

@test "a deadlock inside a script has its lines too" {
    rm lab/tests/1.in
    echo './solution | cat' >lab/tests/1.run
    with_rules ''
    explained < <(two_locks)
    holds '.verdict == "TLE" and [.explanation.fault.sites[].line] == [7, 12, 15, 20]'
}

@test "processes that wait on a pipe are told of its unused ends" {
    with_rules '' '"allow": ["processes"]'
    explained <<'END'
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    int ends[2]; char byte;
    pipe(ends);
    if (!fork()) return read(ends[0], &byte, 1);
    wait(NULL);
}
END
    holds '.verdict == "TLE" and (.explanation.fault | (.detail | contains("Close the unused ends"))
        and [.sites[] | "\(.line) \(.what)"] == ["6 a process waits here", "7 a process waits here"])'
}

# bats test_tags=slow
@test "a server names no line of a race or a deadlock on a hidden case, and neither does an exam" {
    with_rules "$NO_RACES" "$THREADS"', "repeat": 2'
    counter 'total = 1;' >race.c
    sed 's/puts("42")/puts("41")/' race.c >wrong.c
    two_locks >stuck.c
    start_server lab
    for file in race.c wrong.c stuck.c; do
        await_verdict '' "$(hand_in '' lab "$file")"
        holds '.score < 100 and (has("explanation") | not)'
        run -1 grep -E '\.c:[0-9]|Line [0-9]|`total`|waits here|deadlock|on run' body
    done
    judge_to_file lab race.c --exam
    holds '.deductions[0].message == "it is broken on a case that is not shown"'
}

# bats test_tags=slow
@test "a deadlock and a race in C++ are named in its own terms" {
    with_rules "$NO_RACES" "$THREADS"
    explained main.cpp <<'END'
#include <condition_variable>
#include <mutex>
#include <thread>
std::mutex held, other; std::condition_variable never;
int main() {
    held.lock();
    std::thread a([] { std::lock_guard<std::mutex> guard(held); });
    std::thread b([] { std::unique_lock<std::mutex> lock(other); never.wait(lock, [] { return false; }); });
    a.join();
}
END
    holds '[.explanation.fault.sites[] | "\(.line) \(.what | split(" ")[-1])"]
        == ["7 std::mutex::lock", "8 std::condition_variable::wait", "9 std::thread::join"]'
    judged main.cpp <<'END'
#include <cstdio>
#include <thread>
namespace lab { int total; }
int main() {
    std::thread a([] { lab::total = 1; });
    std::thread b([] { lab::total = 2; });
    a.join(); b.join(); std::puts("42");
}
END
    breaks no-races '`total`: one thread writes it at main.cpp:5, and another writes it at main.cpp:6'
}

@test "repeat runs each case that often, and a failure that does not recur gets no guess" {
    # It fails one run in four, so it passes all hundred less than once in 10^12 tries.
    cat >main.c <<'END'
#include <stdio.h>
#include <sys/random.h>
int main(void) {
    unsigned char luck;
    getrandom(&luck, 1, 0);
    printf("%d\n", luck % 4 ? 42 : 43 + luck);
}
END
    with_rules '' '"repeat": 100'
    judge_to_file lab main.c
    holds '.verdict == "WA" and (.message | test("^tests/1: on run [0-9]+ of 100, "))
        and (.explanation.mistake | contains("every run")) and (.explanation | has("findings") | not)'
    judged <<<'int main(void) { __builtin_puts("42"); }'
    keeps_all
}

# bats test_tags=slow
@test "where runs may vary, only a failure that always recurs is made smaller" {
    cp -r "$ROOT/examples/problems/array" largest
    jq '. + {repeat: 30, samples: [{input: {nums: [3, 9, -2, 4, 1, 7]}, output: 9}]}' \
        "$ROOT/examples/problems/array/problem.json" >largest/problem.json
    echo 'int largestItem(int *nums, int numsSize) { return nums[0]; }' >main.c
    judge_to_file largest main.c
    holds '(.explanation.input.nums | length) == 2'
    cat >main.c <<'END'
#include <sys/random.h>
int largestItem(int *nums, int numsSize) {
    int luck;
    getrandom(&luck, sizeof luck, 0);
    return luck;
}
END
    judge_to_file largest main.c
    holds '(.explanation.input.nums | length) == 6 and (.explanation.hint | contains("each time"))'
}
