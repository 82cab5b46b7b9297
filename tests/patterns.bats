#!/usr/bin/env bats
# "contains" and "regex", binary differences, what a checker sees, and answers copied from a terminal.
# shellcheck disable=SC2016 # the patterns have dollars
load helpers

# problem KEYS ANSWER: one case, whose program prints its input. The answer is a printf format.
# shellcheck disable=SC2059
problem() {
    mkdir -p p/tests
    echo "{\"tests\": \"tests\", \"languages\": [\"python\"], $1}" >p/problem.json
    printf "$2" >p/tests/1.out
    : >p/tests/1.in
    echo 'import sys; sys.stdout.buffer.write(bytes.fromhex(input()))' >prints.py
}

# prints FORMAT [OPTION...]: judges a program that prints it.
# shellcheck disable=SC2059
prints() {
    { printf "$1" | od -An -v -tx1 | tr -d '\n' && echo; } >p/tests/1.in
    judge_to_file p prints.py "${@:2}"
}

@test "contains finds each line in order, and says which is missing, early or too rare" {
    problem '"compare": "contains"' 'a.b \r\n\r\ntotal: 5\r\ntotal: 5\r\n'
    prints '\377\0 a.b, total: 5\r\nthe total: 5!'
    holds '.verdict == "AC"'
    prints 'axb total: 5 total: 5\n'
    holds '.message == "tests/1: line 1 of the answer, \"a.b\", was not found in the output" and
           (.explanation | .got_text == "axb total: 5 total: 5\n" and .not_found.line == 1 and
            (has("difference") or has("hint") | not))'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    prints 'total: 5\na.b\n'
    holds '.explanation.not_found == {line: 3, text: "total: 5", is_pattern: false, is_out_of_order: true} and
           (.message | contains("out of order"))'
    prints 'a.b\ntotal: 5\n'
    holds '.message | endswith("line 4 of the answer, \"total: 5\", was not found in the output after the lines before it")'
    prints 'A.B\n' --format text
    grep -A1 'It printed:' report.json | grep -q A.B
    run ! grep -i 'expected$' report.json
    problem '"compare": {"mode": "contains", "case": "ignore"}' 'Größe É\n'
    prints 'GRÖßE é'
    holds '.verdict == "AC"'
}

@test "patterns are those of Python and Perl, on any output" {
    problem '"compare": "regex"' '^[Nn]ame:\\s*\\w+\\n\n(?<![\\d-])42$\n^\\u20ac.x{,2}\\ \n'
    prints '\377\0\nName: Zoë\r\nis 42\r\n€\376xx \n'
    holds '.verdict == "AC"'
    prints 'Name: Zoë\nis 142\n€.xx \n'
    holds '.explanation.not_found | .line == 2 and .is_pattern and (.is_out_of_order | not)'
    problem '"compare": {"mode": "regex", "case": "ignore"}' '^été\\r\\n\n'
    prints 'ÉTÉ\r\n'
    holds '.verdict == "AC"'
    prints 'ÉTÉ\n'
    holds '.verdict == "WA"'
}

@test "an answer with no lines asks for no output" {
    problem '"compare": "regex"' ' \n'
    prints '\n'
    holds '.verdict == "AC"'
    : >p/tests/1.out
    prints 'x\n'
    holds '.verdict == "WA" and (.message | contains("expected the end of the output"))'
}

@test "what cannot be searched for is refused by name" {
    problem '"compare": "regex"' 'fine\n\n(open\n'
    refuses 2 'tests/1.out:3: not a valid pattern: missing closing parenthesis' run p prints.py
    problem '"compare": "regex"' '| 1 | 2 |\n'
    refuses 2 'matches any output' run p prints.py
    problem '"compare": "regex"' 'caf\351\n'
    refuses 2 '--encoding' run p prints.py
    problem '"compare": "regex"' 'fine\n'
    refuses 2 'compares by "regex"' export p --out package
    echo '*' >p/tests/1.err
    refuses 2 'tests/1.err:1' run p prints.py
    rm p/tests/1.err
    problem '"compare": {"mode": "contains", "tolerance": 0.1}' 'x\n'
    refuses 2 compare.tolerance run p prints.py
    problem '"compare": {"mode": "regex", "order": "any"}' 'x\n'
    refuses 2 compare.order run p prints.py
    problem '"compare": "regex", "reference": "right.py"' '1\\+1\n'
    echo 'print("1+1")' >p/right.py
    judge_to_file p p/right.py --input p/tests/1.in
    holds '.verdict == null and .output == "1+1\n"'
    rm p/tests/1.out
    refuses 2 'the reference cannot supply the patterns' run p prints.py
}

@test "a runaway pattern is a judge error, which shows no student the pattern" {
    problem '"compare": "regex"' '^(a+)+\\1$|MARKER\n'
    prints 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\n'
    [ "$status" -eq 3 ]
    holds '.verdict == "JE" and .score == null and (.message | contains("too many steps")) and
           (.judge_message | contains("tests/1") and contains("MARKER")) and
           (del(.judge_message) | tostring | contains("MARKER") | not)'
    # Each start is cheap here, and PCRE2's own limit counts one start at a time.
    problem '"compare": "regex"' '(?=a*[bc])\n'
    echo 'print("a" * 2000000)' >long.py
    judge_to_file p long.py
    holds '.verdict == "JE"'
}

@test "ordinary patterns get a verdict on a long line" {
    problem '"compare": "regex"' ''
    printf '%s\n' '.*[Tt]otal.*12' '.+: 12' '[\w ]{2,}Sum: \d+' '\G!' >p/tests/1.out
    printf '%s\n' 'long = "Total 7 " * 20000' 'for end in "Total 12", "a: 12", "to Sum: 123!":' \
        '    print(long); print(end)' >right.py
    judge_to_file p right.py
    holds '.verdict == "AC"'
    sed 's/Sum/Sun/' right.py >wrong.py
    judge_to_file p wrong.py --no-explain
    holds '.verdict == "WA" and (.message | contains("line 3 of"))'
}

@test "each pattern for a blank line takes one of its own" {
    for blank in '^$' '^\\s*$'; do
        problem '"compare": "regex"' "^a\$\n$blank\n$blank\n$blank\n^b\$\n"
        prints 'a\n\n\n\nb\n'
        holds '.verdict == "AC"'
        prints 'a\n\n\nb\n'
        holds '.verdict == "WA"'
    done
}

@test "the echo of the input meets a line only in a whole dialogue" {
    problem '"compare": "regex", "echo": true' '.*9\n'
    printf '3\n9\n4\n' >p/tests/1.in
    printf '%s\n' 'print("Give 3 numbers")' 'most = max(input("n: ") for _ in range(3))' >silent.py
    { cat silent.py && echo 'print(most)'; } >right.py
    for answer in '.*9' 9 'n: 3\n9' '3\n9\n4' 'Give\n3\n9\n4\n9'; do
        printf '%b\n' "$answer" >p/tests/1.out
        judge_to_file p silent.py --no-explain
        holds '.verdict == "WA"'
        judge_to_file p right.py --no-explain
        [ "$answer" = '3\n9\n4' ] || holds '.verdict == "AC"'
    done
    printf '%s\n' '3\n' '9\n' '4\n' >p/tests/1.out
    judge_to_file p silent.py
    holds '.verdict == "AC"'
}

@test "a line that is nearly there is explained in words" {
    problem '"compare": "regex"' '^[Hh]ello,   Ada\\.\\n\\z\n'
    prints 'hello,   Ada.'
    holds '.explanation | .mistake == "left out the last newline" and .not_found.example == "Hello,   Ada.\n"'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    prints 'hello,   ADA.\n'
    holds '.explanation.mistake == "got only the letter case wrong"'
    prints 'Hello,   Bob.\n'
    holds '.explanation.hint == null'
    problem '"compare": "contains"' 'sum:    0\n'
    prints 'sum: 0\n' --format text
    grep -qF '"sum:    0"' report.json
    grep -q 'Only the white space' report.json
}

@test "a message on the wrong stream gets a hint, and a binary file is shown in hexadecimal" {
    problem '"title": "t"' ''
    rm p/tests/1.out
    echo 'no such file' >p/tests/1.err
    mkdir p/tests/1.files
    printf 'RIFF\0\377' >p/tests/1.files/a.wav
    prints 'no such file\n'
    holds '.explanation | (.hint | contains("stderr")) and .debug_output == "no such file\n" and
           .files == [{name: "a.wav", text: "52 49 46 46 00 ff ", bytes: 6}]'
    prints 'other\n'
    holds '.explanation.hint == null'
}

@test "a copied dialogue whose prompts are left out is the teacher's to mend" {
    printf '%s\n' 'print(int(input("Number: ")) ** 2)' >a.py
    for keys in '"prompts": "ignore"' '"prompts": "ignore", "echo": true, "compare": "contains"'; do
        problem "$keys" 'Number: 3\n9\n'
        echo 3 >p/tests/1.in
        judge_to_file p a.py
        holds '.verdict == "WA" and .explanation.hint == null and (.review[0] | contains("\"echo\": true"))'
    done
}

@test "pages set a test's name as code, and give each test its pass rate" {
    mkdir -p p class
    echo '{"unit": {"sources": ["tests.c"]}, "build": {"files": ["f.c"]}}' >p/problem.json
    printf '%s\n' '#include <assert.h>' 'int f(void);' 'void test_some(void) { assert(f()); }' \
        'void test_two(void) { assert(f() == 2); }' >p/tests.c
    echo 'int f(void) { return 1; }' >class/ada.c
    "$JUDGE" grade p class --out out
    grep -qF '<code>test_two</code> failed' out/feedback/ada.html
    run ! grep -r '`test_' out/index.html out/feedback
    grep -q '<code>test_some</code></th>.*<b>100%' out/index.html
    grep -q '<code>test_two</code></th>.*<b>0%' out/index.html
}

@test "the page colours a change of style, and shows its tabs and last spaces" {
    problem '"rules": [{"rule": "style", "config": "style.yml", "penalty": 5}]' ''
    sed -i 's/python/c/' p/problem.json
    echo 'BasedOnStyle: LLVM' >p/style.yml
    printf 'int main(void) {\n\tint a = 0;  \n  return a;\n}\n' >a.c
    judge_to_file p a.c --format html
    grep -q '<span class="bad">-→.int a = 0;··</span>' report.json
    grep -qF '<span class="good">+  int a = 0;</span>' report.json
}

@test "standard error and written files are searched too, and a hidden case's lines stay hidden" {
    problem '"compare": "regex", "show": "verdicts"' 'out\n'
    mkdir p/tests/1.written class
    echo '^warning' >p/tests/1.err
    echo 'took \d+ <MARKER>' >p/tests/1.written/log
    printf '%s\n' 'import sys' 'print("out")' 'print("warning!", file=sys.stderr)' \
        'print("took 7 <MARKER>", file=open("log", "w"))' >right.py
    judge_to_file p right.py
    holds '.verdict == "AC"'
    sed 's/warning/a warning/' right.py >errs.py
    judge_to_file p errs.py
    holds '(.message | endswith("not found in standard error")) and .explanation.not_found.stream == "stderr"'
    sed 's/7 <MARKER>/long/' right.py >class/ada.py
    "$JUDGE" grade p class --out hidden
    run ! grep -r MARKER hidden/feedback
    sed -i s/verdicts/all/ p/problem.json
    "$JUDGE" grade p class --out shown
    grep -rqF 'took \d+ &lt;MARKER&gt;</pre>' shown/feedback
    grep -rqF 'Your file <code>log</code>' shown/feedback
}

@test "two programs with one output are not taken for one mistake if their errors differ" {
    problem '"compare": "contains"' 'out\n'
    echo usage >p/tests/1.err
    mkdir -p p/submissions/wrong_answer
    printf '%s\n' '# mistake: said oops' '# hint: Say more.' 'import sys' 'print("out"); print("oops", file=sys.stderr)' \
        >p/submissions/wrong_answer/oops.py
    judge_to_file p p/submissions/wrong_answer/oops.py
    holds '.explanation.mistake == "said oops"'
    echo 'print("out")' >silent.py
    judge_to_file p silent.py
    holds '.verdict == "WA" and .explanation.mistake == null'
}

@test "binary files differ at a byte, in hexadecimal" {
    problem '"compare": "tokens"' '\0\1\2\3\4\5\6\7\10\303\251\13'
    prints '\0\1\2\3\4\5\6\7\10\303\250'
    holds '.message == "tests/1: byte 11: expected 0xa9, got 0xa8" and
           (.explanation | .difference.kind == "bytes" and .difference.byte == 11 and
            .got_text == "00 01 02 03 04 05 06 07\n08 c3 a8 ")'
    matches_schema "$ROOT/docs/report.schema.json" report.json
    prints '\0\1\2\3\4\5\6\7' --format text
    grep -q '9 | 08 c3 a9 0b  *9 | (end)' report.json
    mkdir class
    cp prints.py class/ada.py
    "$JUDGE" grade p class --out out
    grep -rqF '<mark>08</mark> c3 a9 0b' out/feedback
    problem '"compare": "exact"' 'a\201'
    prints 'a\221'
    holds '.message == "tests/1: byte 2: expected 0x81, got 0x91"'
}

@test "a checker gets the arguments and the files, and may be the judge of the files" {
    mkdir -p p/tests/1.{files/in,written}
    printf '3\na b\n' >p/tests/1.args
    echo given >p/tests/1.files/in/data
    echo 'took 5 ms' >p/tests/1.written/log
    echo hi >p/tests/1.out
    cat >p/check.py <<'END'
import glob, os, sys
seen = [f"{name}={open(name).read()!r}" for name in sorted(glob.glob("case.*") + glob.glob("case.*/**/*", recursive=True)) if os.path.isfile(name)]
print(*seen, file=open("judgemessage.txt", "w"))
if "took" not in open("case.written/log").read():
    sys.exit(43)
print(0.5, file=open("score_multiplier.txt", "w"))
sys.exit(42)
END
    printf '%s\n' 'print("hi"); open("log", "w").write("took 7 ms\n"); open("in/more", "w").write("x")' >a.py
    echo '{"tests": "tests", "languages": ["python"], "checker": "check.py"}' >p/problem.json
    judge_to_file p a.py
    holds '.verdict == "WA" and .explanation.got_text == "took 7 ms\n"'
    [ "$(jq -r '.cases[0].judge_message' report.json)" = "case.ans='hi\n' case.args='3\na b\n' \
case.expected/log='took 5 ms\n' case.files/in/data='given\n' case.in='' case.written/in/more='x' case.written/log='took 7 ms\n'" ]
    echo '{"tests": "tests", "languages": ["python"], "checker": {"source": "check.py", "judges_files": true}}' >p/problem.json
    matches_schema "$ROOT/docs/problem.schema.json" p/problem.json
    rm p/tests/1.out
    judge_to_file p a.py
    holds '.verdict == "AC" and .score == 50'
    echo 'open("log", "w")' >empty.py
    judge_to_file p empty.py
    holds '.message == "tests/1: the checker rejected the output"'
    echo 'pass' >none.py
    judge_to_file p none.py
    holds '.message == "tests/1: the file log was not written"'
}

@test "an answer that was copied from a terminal is pointed out to the teacher" {
    mkdir -p p/{tests,submissions/accepted}
    echo '{"tests": "tests", "languages": ["python"]}' >p/problem.json
    printf 'kite\r\n2\r\n' >p/tests/1.in
    printf 'Bird? kite\nHow many?\n2\nkite x 2\n' >p/tests/1.out
    printf 'owl\n1\n' >p/tests/2.in
    printf 'Bird? owl\nHow many?\n1\nowl x 1\n' >p/tests/2.out
    local right=p/submissions/accepted/a.py
    printf '%s\n' 'print(input("Bird? "), "x", input("How many?\n"))' >"$right"
    judge_to_file p "$right"
    holds '.verdict == "WA" and (.review | length == 1 and (.[0] | contains("\"echo\": true"))) and
           (del(.review) | tostring | contains("echo") | not)'
    judge_to_file p "$right" --format text
    grep -q '^For review: It fails only because' report.json
    run -1 "$JUDGE" verify p --format text
    [[ $output == *'"echo":'* ]]
    sed -i 's/x 1/x one/' p/tests/2.out
    judge_to_file p "$right"
    holds '.verdict == "WA" and (tostring | contains("echo") | not)'
}

@test "a program that should have repeated its input raises no alarm" {
    problem '"title": "t"' 'abc\ncba\n'
    echo abc >p/tests/1.in
    echo 'print(input()[::-1])' >a.py
    judge_to_file p a.py
    holds '.verdict == "WA" and (tostring | contains("echo") | not)'
    echo 'You said: abc' >p/tests/1.out
    echo 'print("You said: ")' >a.py
    judge_to_file p a.py
    holds '.verdict == "WA" and (tostring | contains("echo") | not)'
    printf 'Word:\nabc\n3\n' >p/tests/1.out
    mkdir -p p/submissions/accepted
    printf '%s\n' 'print("Word:", input(), 3, sep="\n")' >p/submissions/accepted/right.py
    printf '%s\n' 'print("Word:\n3")' >a.py
    judge_to_file p a.py
    holds '.verdict == "WA" and (tostring | contains("echo") | not)'
}

@test "the example with patterns passes verify, and its known mistake is recognised" {
    "$JUDGE" new bill --kind patterns
    "$JUDGE" verify bill >report.json
    holds .passed
    judge_to_file bill bill/submissions/wrong_answer/rounds.c
    holds '.explanation.mistake == "rounded the share to the nearest cent"'
    sed 's/people \/ 2/people/' bill/submissions/wrong_answer/rounds.c >other.c
    judge_to_file bill other.c
    holds '.verdict == "WA" and .explanation.mistake == null'
}
