# The benchmarks of `judge serve`. Its client is Python, since starting curl for each request would
# cost more than the server's work.
# shellcheck disable=SC2154 # scripts/bench sets root, judge, problem, rounds and work

# The cases of seed 1 are in the cache by then, as those of the server are.
grade_rush() { "$judge" grade "$problem" "class-$students" --out rush-results --seed 1; }

bench_serve() {
    local students=${BENCH_STUDENTS:-300}
    make_class "$students"
    { echo id,name && seq 0 $((students - 1)) | sed 's/.*/s&,Student &/'; } >roster.csv
    function_form >output
    python3 "$root/scripts/benchmarks/serve.py" "$judge" "$problem" "class-$students" "$rounds"
    race 1 grade_rush
    [ "$(jq -s 'map(select(.verdict == "AC")) | length' rush-results/results.jsonl)" -eq "$students" ]
    row 'judge run, a right C file' by_command "$(median by_command)"
    row 'its verdict from an idle server' by_server "$(median by_command)" 1.5
    row "the slowest of $students receipts, against 1 s" slowest_receipt 1000000 1
    row "judge grade, $students files" grade_rush "$(median grade_rush)"
    row "the server's queue of them drains" drain "$(median grade_rush)" 1.5
    awk '{ printf "%-50s %10d KiB %6.3f  target 1%s\n", "peak memory of the server, against 64 MiB",
        $1, $1 / 65536, ($1 < 65536 ? "" : "  MISSED") }' server-peak | tee -a rows
}
