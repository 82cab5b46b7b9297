#!/usr/bin/env bats
# The files that `judge starter` prints.

load helpers

@test "a text problem's starter is a program that the strictest flags accept" {
    mkdir -p p/tests
    echo 1 >p/tests/1.in
    echo 2 >p/tests/1.ans
    jq -n '{title: "Ends a comment */ early", tests: "tests",
            build: {flags: ["-ansi", "-pedantic", "-Wall", "-Wextra", "-Werror"]}}' >p/problem.json
    "$JUDGE" starter p >starter.c
    judge_to_file p starter.c --no-explain
    holds '.verdict == "WA" and .form == "program"'
    refuses 2 "problem p does not take C++" starter p --language c++
    refuses 2 '--form function needs a problem that declares' starter p --form function
}

@test "a lab's starter includes the teacher's header and leaves main to the driver" {
    mkdir -p p/tests
    echo 1 >p/tests/1.in
    echo 2 >p/tests/1.ans
    echo 'int two(void);' >p/two.h
    printf '#include "two.h"\nint main(void) { printf("%%d\\n", two()); }\n' >p/driver.c
    jq -n '{title: "Lab", tests: "tests", build: {provided: ["driver.c", "two.h"]}}' >p/problem.json
    "$JUDGE" starter p >two.c
    grep -qx '#include "two.h"' two.c
    run -1 grep 'main *(' two.c
    echo 'int two(void) { return 2; }' >>two.c
    judge_to_file p two.c
    holds '.verdict == "AC"'
}

# bats test_tags=plain
@test "a class's starter compiles, and its answers are wrong" {
    local language
    for language in c cpp py; do
        "$JUDGE" starter "$FIXTURES/bindings/every-type" --language "$language" >"starter.$language"
        judge_to_file "$FIXTURES/bindings/every-type" "starter.$language" --no-explain
        holds '.verdict == "WA" and .form == "function"'
    done
}

# The problem is a class whose methods each return their argument, so a starter that copies what it
# read to its answer is right only if it reads and prints each type as the judge does.
# bats test_tags=slow
@test "a starter program reads and prints every type" {
    mkdir p
    jq -n '{length: [0, 3]} as $few | {alphabet: " 1n"} as $text | {values: [-9, 9]} as $small | [
        {type: "bool"}, {type: "char"} + $text, {type: "double"} + $small,
        {type: "long", values: [0, 99999999999]}, {type: "string"} + $few + $text,
        {type: "char[]"} + $few + $text, {type: "double[]"} + $few + $small,
        {type: "char[][]", rows: [1, 3], cols: [1, 3]} + $text,
        {type: "string[][]", item: ($few + {item: ($few + $text)})} + $few,
        {type: "int[][][]", item: ($few + {item: ($few + $small)})} + $few,
        {type: "ListNode"} + $few + $small, {type: "TreeNode[]", item: ({length: [0, 7]} + $small)} + $few]
        | {title: "Echo", class: "Echo", params: [], calls: [1, 40], defaults: 2, reference: "reference.cpp",
           languages: ["c", "c++", "python"],
           methods: [to_entries[] | {name: "m\(.key)", params: [.value + {name: "x"}], returns: .value.type}],
           samples: [{input: {calls: [["m0", true]]}, output: [true]}]}' >p/problem.json
    touch p/reference.cpp
    "$JUDGE" starter p --language c++ | sed 's/return .*;/return x;/' >reference.cpp
    mv reference.cpp p
    # Each declaration of a part of the answer becomes a copy, where the student's code goes.
    local copy="/ (answer)([A-Za-z2]*) = .*;/ { p; s/.*(answer)([A-Za-z2]*) = .*/answer\2 = x\2;/; H; d; }
          /Your code goes here/ { s/.*//; x; }"
    local language
    for language in c cpp; do
        "$JUDGE" starter p --form program --language "$language" | sed -E "$copy" >"filled.$language"
        judge_to_file p "filled.$language" --no-explain
        holds '.verdict == "AC" and .form == "program"'
    done
    "$JUDGE" starter p --form program --language python |
        sed 's/^\( \{12\}\)# Your code goes here./\1answer = x/' >filled.py
    judge_to_file p filled.py --no-explain
    holds '.verdict == "AC" and .form == "program"'
}
