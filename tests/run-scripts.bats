#!/usr/bin/env bats
# Cases that are shell scripts: NAME.run, NAME.pre and NAME.post.
# shellcheck disable=SC2016
load helpers
load serve_helpers

# put PATH TEXT: TEXT may have printf's escapes.
put() {
    mkdir -p "$(dirname "$1")"
    printf '%b' "$2" >"$1"
}

# It prints the files that it is given. Some arguments make it misbehave.
write_cat() {
    cat >cat.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int *volatile nowhere;
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "crash")) *nowhere = 1;
        if (!strcmp(argv[i], "abort")) abort();
        if (!strcmp(argv[i], "leak")) nowhere = malloc(9), nowhere = NULL;
        if (!strcmp(argv[i], "hang") || (!strcmp(argv[i], "fork") && !fork())) pause();
        FILE *file = fopen(argv[i], "r");
        for (int c; file && (c = getc(file)) != EOF;) putchar(c);
        if (file) fclose(file);
    }
    return 0;
}
END
}

@test "a folder of scripts is a problem, however it was saved, and only the .run is judged" {
    write_cat
    put tests/1.run '\xef\xbb\xbf./show tests/1.in tests/1.in.a \\\r\n  tests/1b.in made\r\ntests/helper.sh\r\nexit 3\r\n'
    put tests/1.pre 'echo noise; echo noise >&2; echo d >made' && put tests/1.post 'echo noise; echo f >tests-out/1.other; false'
    put tests/1.in 'a\n' && put tests/1.in.a 'b\n' && put tests/1b.in 'c\n'
    put tests/helper.sh '#!/bin/sh\r\necho e\r\n' && chmod +x tests/helper.sh
    put tests/1.out 'a\nb\nc\nd\ne\n' && put tests/1.err '' && put tests/1.rc 3 && put tests/1.other 'f\n'
    put tests/2.run '# Saved on an old Mac.\r./show tests/2b.in\r' && put tests/2b.in 'z\n' && put tests/2.out z
    put tests/plain.args 'x' && put tests/plain.files/x 'y\n' && put tests/plain.out 'y\n'
    for name in tests renamed; do
        judge_to_file "$name" cat.c
        holds '.verdict == "AC" and (.cases | length) == 3'
        cp -r tests renamed
    done
    put tests/1.other 'g\n'
    judge_to_file tests cat.c --audience student
    holds '.verdict == "WA" and (.explanation | (.command | startswith("./show")) and (.files | map(.name)) == ["tests/1.in", "tests/1.in.a", "tests/1b.in", "tests/helper.sh"])'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    for format in text html; do
        run -1 "$JUDGE" run tests cat.c --format "$format"
        [[ $output == *'tests/1b.in made'* && $output == *'echo d '* ]]
    done
}

@test "a script finds no answer, no script, and nothing that only other cases use" {
    write_cat
    put p/problem.json '{"tests": ".", "reference": "model.c", "show": "verdicts"}' && cp cat.c p/model.c
    put p/sample/1.run './show p/hidden/2.out p/sample/1.out; find . -type f | sort; cat /proc/*/cmdline | grep -ac "[f]ind . -type"; true'
    put p/sample/1.out './p/hidden/2.out\n./p/sample/1.in\n./p/sample/common.txt\n./show\n0\n'
    put p/hidden/2.run './show p/hidden/2.in p/words.txt # secret'
    for name in sample/1.in sample/1.out.bak hidden/2.in hidden/2.written/w hidden/notes.txt words.txt gen.py sample/common.txt solution.py; do
        put "p/$name" 'secret p/words\n'
    done
    put p/sample/poem.txt 'secret\n' && ln -s ../sample/poem.txt p/hidden/2.out && ln p/hidden/2.in p/sample/alias.dat
    judge_to_file p cat.c --audience student
    holds '(.cases | map(.verdict)) == ["AC", "WA"]'
    run -1 grep secret report.json
}

@test "a helper's variables give a sample no hidden input, and a .pre's solution is not shown" {
    write_cat
    put tests/go.sh './show tests/$1.in tests/data/$2.txt; grep -rl "Z[Q]" . --include="*.in" --include="*.txt"; true'
    put tests/sample/1.run 'sh tests/go.sh sample/1 small 2>&1' && put tests/sample/1.in 'a\n' && put tests/sample/1.out 'a\nb\n'
    put tests/2.run 'sh tests/go.sh 2 large | head -2' && put tests/2.in 'ZQ\n' && put tests/2.out 'ZQ\nZQ\n'
    put tests/data/small.txt 'b\n' && put tests/data/large.txt 'ZQ\n'
    judge_to_file tests cat.c
    holds '.verdict == "AC"'
    put tests/sample/1.pre 'sh tests/solution.sh >tests/sample/1.out' && put tests/solution.sh 'echo c # ZQ'
    judge_to_file tests cat.c --audience student
    holds '.explanation.expected_text == "c\n" and (tostring | contains("ZQ") | not)'
}

@test "the program is what every case calls, and cases beside the folder of scripts count" {
    write_cat
    put lab/tests/1.run 'cp /bin/echo tool; ./tool a >in; ./show in' && put lab/tests/1.out a
    refuses 2 'both ./tool and ./show' run lab cat.c
    put lab/tests/2.run ./show && put lab/tests/2.out '' && put lab/tests-out/1.out old && put lab/tests-out/1.rc 0
    put lab/extra/3.in '' && put lab/extra/3.out never
    judge_to_file lab cat.c
    holds '(.cases | map(.verdict)) == ["WA", "AC", "AC"]'
}

@test "the program reaches neither the memory nor the output of the script's shell" {
    cat >pry.c <<'END'
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main(void) {
    char memory[64], output[64];
    sprintf(memory, "/proc/%d/mem", getppid());
    sprintf(output, "/proc/%d/fd/1", getppid());
    printf("%d %d\n", open(memory, O_RDONLY) >= 0, open(output, O_WRONLY) >= 0);
}
END
    # A shell that the script starts by itself has no such cover.
    put t/1.run './pry >/dev/stdout; cat <(bash -c "./pry; true" | cut -c 3)' && put t/1.out '0 0\n1\n'
    judge_to_file t pry.c
    holds '.verdict == "AC"'
}

@test "a .pre may write the answer, and one that fails is the problem's fault" {
    write_cat
    put t/1.run './show; cat tests/1.err 2>/dev/null; ls /no/such; true' && put t/1.out '' && put t/1.err stale
    put t/1.pre 'ls /no/such 2>tests/1.err'
    judge_to_file t cat.c
    holds '.verdict == "AC"'
    put t/1.pre 'echo broken >&2; exit 4'
    refuses 2 't/1.run failed: broken; exit status 4' run t cat.c
    put t/1.pre 'absent >tests/1.out 2>tests/1.err'
    refuses 2 't/1.run failed: exit status 127' run t cat.c
    put t/1.pre 'false >tests/1.out'
    refuses 2 't/1.run failed: exit status 1' run t cat.c
    put t/1.pre 'od -N16 /dev/urandom >tests/1.out'
    refuses 2 'writes another tests/1.out each time' run t cat.c
    # It fails only once the program is there.
    put t/1.pre '[ ! -e show ]'
    refuses 2 't/1.run failed: exit status 1' run t cat.c
}

@test "a crash inside a script is RTE at its line, unless the case expects it" {
    write_cat
    put t/1.run './show; ./show crash 2>/dev/null; ./show; echo done' && put t/1.out 'done'
    put t/2.run './show abort' && put t/2.rc 134
    put t/3.run './show abort; echo $?' && put t/3.out 134
    put t/4.run './show crash' && put t/4.rc 134
    put t/5.run './show hang & kill -SEGV $!; wait; ./show /dev/zero | head -c 0' && put t/5.out ''
    put t/6.run './show crash; : $?; echo 11390' && put t/6.out 11390
    judge_to_file t cat.c
    holds '(.cases | map(.verdict)) == ["RTE", "AC", "AC", "RTE", "AC", "RTE"] and .explanation.fault.line == 8'
}

@test "the student is told of their own leftovers, and a rule sees every run" {
    write_cat
    put p/tests/1.run './show hang & ./show' && put p/tests/1.out ''
    judge_to_file p/tests cat.c
    holds '.verdict == "AC" and .notes == []'
    put p/tests/1.run './show; ./show leak; ./show' && put p/tests/2.run 'sleep 99 & ./show fork' && put p/tests/2.out ''
    put p/problem.json '{"tests": "tests", "rules": [{"rule": "no-leaks", "penalty": 10}]}'
    judge_to_file p cat.c --audience student
    holds '.score == 90 and (.deductions[0].message | contains("cat.c:10")) and (.notes[0] | startswith("In case tests/2, the program ended while"))'
}

@test "a killed run is no proof that there are no leaks" {
    write_cat
    put p/problem.json '{"tests": "tests", "rules": [{"rule": "no-leaks", "penalty": 10}]}'
    put p/tests/1.run 'mkfifo f; ./show leak f hang & : >f; kill $!; wait' && put p/tests/1.out ''
    judge_to_file p cat.c
    holds '[.review[0], .notes[0]] | all(contains("no-leaks could not be checked"))'
}

@test "scripts are graded with make and a checker, and a page shows no hidden one" {
    write_cat
    put p/problem.json '{"tests": "tests", "build": {"make": "show"}, "checker": "check.c", "show": "verdicts"}'
    put p/check.c '#include <stdio.h>\nint main(void) { return getchar() == 97 ? 42 : 43; }\n'
    put p/tests/sample/1.run './show tests/sample/1.in' && put p/tests/sample/1.in a && put p/tests/sample/1.out other
    put p/tests/2.run './show tests/2.in # ZQ' && put p/tests/2.in aZQ && put p/tests/2.out ZQ
    for name in ada bob; do
        put "class/$name/Makefile" 'show: cat.c\n\tcc -o show cat.c\n' && cp cat.c "class/$name"
    done
    sed -i 's/FILE \*file/if (strchr(argv[i], 50)) puts(argv[i]); &/' class/bob/cat.c
    "$JUDGE" grade p class --out out
    [ "$(jq -r '.verdict' out/results.jsonl | paste -sd ' ')" = 'AC WA' ]
    grep -rl 'tests/2' out/feedback
    run -1 grep -r ZQ out/feedback
}

@test "only a case that sleeps gets a longer wall limit" {
    write_cat
    put p/problem.json '{"tests": "tests", "limits": {"time_ms": 100}}'
    put p/tests/1.run './show; bash tests/1.in' && put p/tests/1.in nap.sh && put p/tests/nap.sh 'sleep 0.9' && put p/tests/1.env PATH=/bin:tests
    chmod +x p/tests/nap.sh && put p/tests/1.rc 0
    put p/tests/2.run './show hang' && put p/tests/2.out ''
    judge_to_file p cat.c
    holds '.cases[0].verdict == "AC" and (.cases[1].message | contains("limit of 700 ms"))'
}

# bats test_tags=slow
@test "scripts go through a reference, verify, handout, gen, Python and --input" {
    write_cat
    put p/problem.json '{"tests": "tests", "reference": "cat.c", "languages": ["c", "python"]}' && cp cat.c p
    put p/tests/go.sh '#!/bin/sh\n./show "$1"\n' && chmod +x p/tests/go.sh
    for name in sample/1 2 3 4; do
        put "p/tests/$name.run" "tests/go.sh tests/$name.in" && put "p/tests/$name.in" "text of $name\n"
    done
    "$JUDGE" verify p >verified.json
    "$JUDGE" handout p --out handout
    run -1 grep -r 'text of [234]' handout
    "$JUDGE" gen p --out cases
    put cat.py 'import sys\nprint(open(sys.argv[1]).read(), end="")\n'
    for pair in 'handout cat.c' 'cases cat.c' 'p cat.py'; do
        judge_to_file "${pair% *}" "${pair#* }"
        holds '.verdict == "AC"'
    done
    refuses 2 'is a .run script' export p --out package
    put mine.run './show mine.in' && put mine.in 'my own\n'
    judge_to_file p cat.c --input mine.run
    holds '.verdict == "AC" and .output == "my own\n"'
    judge_to_file p cat.c --input p/tests/2.run
    holds '.output == "text of 2\n"'
    put empty.c 'int main(void) {}'
    judge_to_file p empty.c --save-input saved.in
    judge_to_file p cat.c --input saved.in
    holds '.output == "text of sample/1\n"'
}

@test "a changed script, helper or mode changes the answers that the cache has" {
    write_cat
    put p/problem.json '{"tests": "tests", "reference": "cat.c"}' && cp cat.c p
    put p/tests/1.run './show; [ -x tests/h.sh ]; echo $?' && put p/tests/h.sh 'a'
    for change in true 'chmod +x p/tests/h.sh' 'echo "cat tests/h.sh" >p/tests/1.run; echo ./show >>p/tests/1.run' 'echo b >p/tests/h.sh'; do
        eval "$change"
        judge_to_file p cat.c
        holds '.verdict == "AC"'
    done
}

@test "a script can start the student's server, talk to it and signal it" {
    cat >server.c <<'END'
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void quit(int number) { exit(number); }
int main(void) {
    signal(SIGTERM, quit);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons(7000), {htonl(INADDR_LOOPBACK)}};
    if (bind(listener, (void *)&address, sizeof address) || listen(listener, 1)) return 1;
    for (;;) {
        int client = accept(listener, NULL, NULL), number = 0;
        if (fscanf(fdopen(client, "r"), "%d", &number) == 1) dprintf(client, "%d\n", 12 / number);
    }
}
END
    put p/problem.json '{"tests": "tests", "allow": ["loopback"]}'
    for number in 0 4; do
        put "p/tests/$number.run" "./server &\nuntil exec 5<>/dev/tcp/127.0.0.1/7000; do sleep 0.01; done 2>/dev/null\necho $number >&5; head -1 <&5; kill \$!; wait \$!"
        put "p/tests/$number.out" 3 && put "p/tests/$number.rc" 15
    done
    judge_to_file p server.c
    holds '(.cases | map(.verdict)) == ["RTE", "AC"] and .explanation.fault.line == 14 and .notes == []'
}

@test "the server shows a sample's script, and nothing of a hidden one" {
    put tests/sample/1.run './show tests/sample/1.in' && put tests/sample/1.in 'open\n' && put tests/sample/1.out 'open\n'
    put tests/2.run './show tests/2.in tests/more.txt # ZQ' && put tests/2.pre ': ZQ'
    for name in 2.in 2.out more.txt; do put "tests/$name" 'ZQ\n'; done
    echo '#include <stdlib.h>
int main(void) { system("grep -r . . /proc/*/cmdline -a --exclude=show | tee /dev/stderr"); }' >all.c
    start_class tests
    ada=$(token_of ada)
    await_verdict "$ada" "$(hand_in "$ada" tests all.c)"
    holds '.verdict == "WA" and (.explanation.got_text | contains("1.in:open")) and (tostring | contains("ZQ") | not)'
    answers 200 '' "/s/$ada/problems/tests"
    grep -F './show tests/sample/1.in' body && grep -F '<code>tests/sample/1.in' body
    run -1 grep ZQ body
}

@test "what cannot work is refused by name" {
    write_cat
    while IFS='|' read -r file text message; do
        rm -rf p && put p/tests/1.run ./show && put p/tests/1.out ''
        put "p/$file" "$text"
        refuses 2 "$message" run p/tests cat.c
    done <<'END'
tests/1.args|x|1.args would not be read
tests/1.run| \n|1.run is empty
tests/1.run|echo hi|no .run file starts the program
tests/1.run|#!/usr/bin/python3\n./show|1.run is run by bash
tests/1.pre|./show|calls ./show
tests/2.pre|true|2.pre belongs to no case
tests/2.run|./show|2.run has no answer
tests/2.in|x|2.in has no answer
problem.json|{"tests": "tests", "program": "other"}|the program is named other
problem.json|{"tests": "tests", "echo": true}|"echo" cannot
END
    put q/tests/1.in '' && put q/tests/1.out '' && put q/problem.json '{"tests": "tests", "allow": ["loopback"], "prompts": "ignore"}'
    refuses 2 '"prompts" cannot work' run q cat.c
    rm p/problem.json && put p/tests/2.run ./other && put p/tests/2.out ''
    refuses 2 'both ./show and ./other' run p/tests cat.c
}
