# The benchmarks of a class. No two of its files are the same, so none is judged for free.
# shellcheck disable=SC2154 # scripts/bench sets root, judge, problem, rounds and work

# make_class COUNT: distinct correct files, as students hand them in and as gcc needs them.
make_class() {
    local function program i
    function=$(<function.c) program=$(<program.c)
    mkdir -p "class-$1" "programs-$1"
    for ((i = 0; i < $1; i++)); do
        printf '%s\nint student_%d;\n' "$function" "$i" >"class-$1/s$i.c"
        printf '%s\nint student_%d;\n' "$program" "$i" >"programs-$1/s$i.c"
    done
}
xargs_gcc() { printf '%s\n' programs-1000/*.c | xargs -P2 -I{} gcc -O2 {} -lm -o {}.out; }
regrade() { "$judge" grade "$problem" class-1000 --out results; }
grade() { rm -rf results && regrade; }

bench_class() {
    make_class 1000
    function_form >output
    race "${BENCH_CLASS_ROUNDS:-1}" xargs_gcc grade regrade
    [ "$(grep -c '"verdict": *"AC", *"message"' results/results.jsonl)" -eq 1000 ]
    row 'xargs -P2 gcc -O2, 1,000 files' xargs_gcc "$(median xargs_gcc)"
    row 'judge grade, 1,000 files' grade "$(median xargs_gcc)" 1.4
    row 'unchanged rerun, against the first' regrade "$(median grade)" 0.1
}

# distinct_copies FOLDER COUNT FILE...: adds COUNT files, taking the given ones in turn.
distinct_copies() {
    local folder=$1 count=$2 files=("${@:3}") first i
    mkdir -p "$folder"
    first=$(find "$folder" -type f | wc -l)
    for ((i = first; i < first + count; i++)); do
        printf '%s\nint student_%d;\n' "$(<"${files[i % ${#files[@]}]}")" "$i" >"$folder/s$i.c"
    done
}

# accepted COUNT: that many of the latest results are AC, so the judge did the work that was meant.
accepted() {
    [ "$(jq -s 'map(select(.verdict == "AC")) | length' results/results.jsonl)" -eq "$1" ]
}

# What a teacher's own script does. Like the judge, it waits for one and a half time limits.
unconfined_student() {
    local input
    gcc -std=c11 -Wall "$1" -lm -o "$1.out" 2>/dev/null || return 0
    for input in text/tests/*.in; do
        timeout 1.5 "./$1.out" <"$input" | cmp -s - "${input%.in}.ans" || true
    done
}
export -f unconfined_student
# shellcheck disable=SC2016 # for the inner shell
text_by_script() { printf '%s\n' scripted/*.c | xargs -P2 -n1 bash -c 'unconfined_student "$0"'; }
text_verdicts() { rm -rf results && "$judge" grade text text-class --out results --no-explain; }
text_explained() { rm -rf results && "$judge" grade text text-class --out results; }

example=$root/examples/problems/fizzbuzz
right=$example/reference.c

# It has five cases, and a course's own flags.
write_text_problem() {
    [ ! -d text ] || return 0
    "$judge" gen "$example" --out text >output
    rm -r text/sample
    cp -r "$example/submissions" text
    echo '{"tests": "tests", "build": {"flags": ["-std=c11", "-Wall"]}}' >text/problem.json
    "$judge" run text "$right" >output
}

# write_text_class RIGHT WRONG BROKEN PRINTING HANGING: how many there are of each kind of program.
write_text_class() {
    write_text_problem
    sed 's/"FizzBuzz"/"Fizz Buzz"/' "$right" >spaced.c
    sed 's/    int n;/&\n    printf("Enter n: ");/' "$right" >prompt.c
    sed 's/int n;/int n/' "$right" >semicolon.c
    sed 's/int i = 1/i = 1/' "$right" >undeclared.c
    sed 's/    return 0;/    while (n >= 0)\n        printf("%.2f\\n", n \/ 3.0);/' "$right" >printing.c
    sed 's/    return 0;/    for (volatile int k = 0; k < n;)\n        continue;/' "$right" >hanging.c
    rm -rf text-class scripted text_*.times
    distinct_copies text-class "$1" "$right" "$example"/submissions/accepted/*.c
    distinct_copies text-class "$2" "$example"/submissions/wrong_answer/*.c spaced.c prompt.c
    distinct_copies text-class "$3" semicolon.c undeclared.c
    distinct_copies text-class "$4" printing.c
    distinct_copies text-class "$5" hanging.c
    cp -r text-class scripted
    rejected "$judge" run text spaced.c >output
}

bench_text_class() {
    write_text_class 240 210 150 0 0
    race 1 text_by_script text_verdicts text_explained
    accepted 240
    row 'a script with no sandbox, 600 text programs' text_by_script "$(median text_by_script)"
    row 'judge grade --no-explain' text_verdicts "$(median text_by_script)" 0.6
    row 'judge grade, explained' text_explained "$(median text_by_script)" 2.0
}

bench_endless_class() {
    write_text_class 240 186 150 18 6
    race 1 text_by_script text_verdicts
    accepted 240
    row 'the script, with 4% that never end' text_by_script "$(median text_by_script)"
    row 'judge grade --no-explain, on that class' text_verdicts "$(median text_by_script)" 0.8
}

# random_function NAME: 25 statements out of seven, so any two such functions share some runs. That
# is the hard case for the search for similar programs.
random_function() {
    local statements=('a = b + c;' 'if (a > b) c++;' 'for (b = 0; b < 3; b++) a += c;'
        'while (c > 99) c /= 2;' 'c = a * b - c % 7;' 'b = (a ^ c) & 15;' 'a = a < b ? b : c;') line
    echo "int $1(void) { int a = 1, b = 2, c = 3;"
    for ((line = 0; line < 25; line++)); do echo "${statements[RANDOM % 7]}"; done
    echo 'return 0; }'
}

# alike_programs FOLDER COUNT NAME [TEXT]: each has that text, and a random function of that name.
alike_programs() {
    local i
    mkdir "$1"
    RANDOM=1
    for ((i = 0; i < $2; i++)); do
        { echo "${4-}" && random_function "$3"; } >"$1/s$i.c"
    done
}

grade_thousand() { "$judge" grade text thousand --out thousand-results; }
grade_large() { peak_memory 'peak memory, 10,000 files' "$judge" grade text large --out results >peak; }

bench_large_class() {
    write_text_problem
    alike_programs thousand 1000 extra "$(<"$right")"
    alike_programs large 10000 extra "$(<"$right")"
    rm -rf results
    race 1 grade_thousand grade_large
    accepted 10000
    (($(wc -l <results/similar.csv) > 1000))
    row 'judge grade, 10,000 text programs, against 1,000' grade_large "$(median grade_thousand)" 12
    cat peak
}

# compare_class COUNT: the processor time of a rerun that judges nothing and compares everything.
compare_class() {
    local grade=("$judge" grade silent "alike-$1" --out "alike-results" --no-explain) round
    local TIMEFORMAT='%U %S'
    alike_programs "alike-$1" "$1" main
    "${grade[@]}" >output
    for ((round = 0; round < 3; round++)); do
        rm alike-results/state/similarity.json
        { time "${grade[@]}" >output; } 2>&1 | awk '{ printf "%d\n", ($1 + $2) * 1e6 }' >>"alike_$1.times"
    done
    (($(wc -l <alike-results/similar.csv) > $1))
}

bench_similar() {
    mkdir silent
    touch silent/1.{in,out}
    compare_class 150
    compare_class 500
    compare_class 1500
    row 'CPU to compare 1,500 programs, against 150' alike_1500 "$(median alike_150)" 100
    row 'CPU to compare 1,500 programs, against 500' alike_1500 "$(median alike_500)" 9
}

FIRST_RELEASE=abdaa44
by_first_release() { rm -rf results && first/build/judge grade first/problems/174 "${1:-mixed}" --out results; }
by_this_release() { rm -rf results && "$judge" grade "$problem" mixed --out results; }
without_explanations() { rm -rf results && "$judge" grade "$problem" mixed --out results --no-explain; }

bench_mixed_class() {
    mkdir first
    if ! { git -C "$root" archive "$FIRST_RELEASE" | tar -x -C first && first/scripts/judge --version >output; }; then
        echo "bench: mixed-class needs this repository's history, to build commit $FIRST_RELEASE" >&2
        exit 2
    fi
    local samples=first/problems/174/submissions
    distinct_copies mixed 120 "$samples"/accepted/*.c
    distinct_copies mixed 60 "$samples"/wrong_answer/*.c
    distinct_copies mixed 20 "$samples"/time_limit_exceeded/*.c
    distinct_copies warm-up 1 "$samples"/wrong_answer/short.c
    by_first_release warm-up >output
    explained >output
    race 1 by_first_release without_explanations by_this_release
    accepted 120
    row '200 mixed files for 174, by the first release' by_first_release "$(median by_first_release)"
    row 'the same, with --no-explain' without_explanations "$(median by_first_release)"
    row 'the same, explained' by_this_release "$(median by_first_release)" 0.6
    row 'explained, against --no-explain' by_this_release "$(median without_explanations)"
}
