# For the tests of findings.
# shellcheck disable=SC2016,SC2034 # jq's variables; the tests read TWICE

TWICE=$FIXTURES/twice

# add_case NAME INPUT ANSWER: for the text problem in ./tests
add_case() {
    mkdir -p tests
    printf '%b' "$2" >"tests/$1.in"
    printf '%b' "$3" >"tests/$1.out"
}

# causes KIND PROBLEM FILE [OPTION]... <SOURCE: the cause is on the line that is marked "// here".
causes() {
    cat >"$3"
    judge_to_file "${@:2}"
    holds --arg kind "$1" --argjson line "$(grep -n '// here' "$3" | cut -d: -f1)" \
        '.explanation.findings[0] | .is_cause and .kind == $kind and .line == $line'
}

says() {
    holds --arg text "$1" '.explanation.findings[0].message | contains($text)'
}
