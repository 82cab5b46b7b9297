# Timing, and the rows that scripts/bench prints. Each row is also kept in the file "rows".

# race ROUNDS CONTENDER...: each contender is a function, and its times go to NAME.times.
race() {
    local count=$1 round contender start
    shift
    for ((round = 0; round < count; round++)); do
        for contender; do
            start=${EPOCHREALTIME/./}
            "$contender" >output
            echo $((${EPOCHREALTIME/./} - start)) >>"$contender.times"
        done
    done
}

median() {
    sort -n "$1.times" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}

# row LABEL CONTENDER BASE_MICROSECONDS [TARGET]
row() {
    awk -v label="$1" -v time="$(median "$2")" -v base="$3" -v target="${4:-}" 'BEGIN {
        printf "%-50s %10.1f ms %7.3f", label, time / 1000, time / base
        if (target) printf "  target %s%s", target, (time / base > target ? "  MISSED" : "")
        print "" }' | tee -a rows
}

# peak_memory LABEL COMMAND...: the judge's own high-water mark, not its compiler's, sampled until
# it ends. The target is 128 MiB.
peak_memory() {
    local label=$1 peak=0 key value missed=
    shift
    "$@" >output &
    while [ -d "/proc/$!" ]; do
        while read -r key value _; do
            [ "$key" != VmHWM: ] || peak=$value
        done <"/proc/$!/status" || break
        [ "$2" != grade ] || sleep 0.02
    done 2>/dev/null
    wait "$!"
    ((peak < 128 * 1024)) || missed='  MISSED'
    printf '%-50s %10d KiB%s\n' "$label" "$peak" "$missed" | tee -a rows
}

# rejected COMMAND...: the command must exit with status 1.
rejected() {
    local status=0
    "$@" || status=$?
    [ "$status" -eq 1 ]
}
