# For the tests of rules: a lab with one case, and what a report says of its rules.

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p lab/tests
    echo 21 >lab/tests/1.in
    echo 42 >lab/tests/1.out
}

# with_rules RULES [MORE KEYS]
with_rules() {
    echo "{\"title\": \"Lab\", \"tests\": \"tests\", \"rules\": [$1]${2:+, $2}}" >lab/problem.json
}

# judged [FILE]: judges standard input, as main.c unless it is named.
judged() {
    cat >"${1:-main.c}"
    judge_to_file lab "${1:-main.c}" --no-explain
}

# breaks RULE TEXT: that rule alone is broken, and its message has the text.
breaks() {
    # shellcheck disable=SC2016 # the dollars are jq's
    holds --arg rule "$1" --arg text "$2" '.verdict == "AC" and (.deductions | length) == 1
        and .deductions[0].rule == $rule and (.deductions[0].message | contains($text))'
}

keeps_all() {
    holds '.verdict == "AC" and .score == 100 and (has("deductions") or has("review") | not)'
}

# doubts TEXT: nothing is taken off, and the one entry for review has the text.
doubts() {
    # shellcheck disable=SC2016 # the dollars are jq's
    holds --arg text "$1" '.score == 100 and (.review | length == 1 and (.[0] | contains($text)))
        and (has("held") | not)'
}

# is_held TEXT: there is no grade, for that reason.
is_held() {
    # shellcheck disable=SC2016 # the dollars are jq's
    holds --arg text "$1" '.verdict == "AC" and all(.held, .message, .review[0]; contains($text))'
    # shellcheck disable=SC2154 # judge_to_file sets it
    [ "$status" -eq 1 ]
}
