#!/usr/bin/env bats
# Files as students save them get the clean file's verdict.

load helpers

# The comment's last character may end in a backslash byte, which would swallow the doubling.
with_comment() {
    printf 'int twice(int n) {\n    // %s\n    n *= 2; /* %s */\n    return n;\n}\n' "$1" "$1"
}

# The answer is right only if the string is $1 bytes long and ends in a newline.
with_string() {
    printf 'int twice(int n) {\n    char s[] = "%s\\n";\n' "$2"
    printf '    return sizeof s == %d && s[sizeof s - 2] == 10 ? 2 * n : -1;\n}\n' "$(($1 + 1))"
}

accepted_with_note() {
    judge_to_file "$FIXTURES/twice" saved.c --no-explain
    holds ".verdict == \"AC\" and any(.notes[]; contains(\"$1\"))"
}

@test "a comment's bytes never matter, in any encoding" {
    # Plain gcc does lose the line after such a comment.
    printf 'int main(void) {\n// 成功\nreturn 1;\n}\n' | iconv -f UTF-8 -t BIG5 | gcc -x c - -o plain
    ./plain
    local row
    for row in BIG5:許蓋功 'BIG5:功  ' SHIFT_JIS:計算可能 GBK:乗 CP1251:Ответ KOI8-R:Ответ CP1253:Λύση; do
        with_comment "${row#*:}" | iconv -f UTF-8 -t "${row%:*}" | sed 's/$/\r/' >saved.c
        accepted_with_note 'left as they are'
    done
}

@test "a string in an unnamed encoding keeps its bytes and its escapes" {
    with_string 6 Ответ | iconv -f UTF-8 -t CP1251 >saved.c
    accepted_with_note 'left as they are'
}

@test "a string that may end in half a character names --encoding, which mends it" {
    printf 'int twice(int n) {\n    return n * strlen("功") * 2 / 3;\n}\n' | iconv -f UTF-8 -t BIG5 >saved.c
    judge_to_file "$FIXTURES/twice" saved.c --no-explain
    holds '.verdict == "CE" and (.message | contains("line 2") and contains("--encoding"))'
    judge_to_file "$FIXTURES/twice" saved.c --no-explain --encoding BIG5
    holds '.verdict == "AC" and any(.notes[]; contains("BIG5"))'
}

@test "output in an unnamed encoding is held for the teacher, and a wrong number is not" {
    mkdir tests
    : >tests/1.in
    echo Größe >tests/1.out
    echo 'int main(void) { puts("Größe"); }' | iconv -f UTF-8 -t LATIN1 >saved.c
    judge_to_file tests saved.c --no-explain
    holds '.verdict == "WA" and (.held | contains("--encoding")) and (.message | contains("--encoding"))'
    judge_to_file tests saved.c --no-explain --encoding LATIN1
    holds '.verdict == "AC"'
    echo 'int twice(int n) { puts("Größe"); return n + 1; }' | iconv -f UTF-8 -t LATIN1 >saved.c
    judge_to_file "$FIXTURES/twice" saved.c --no-explain
    holds '.verdict == "WA" and (has("held") | not)'
}

@test "an error beside a comment in an unnamed encoding is the student's own" {
    printf 'int twice(int n) {\n    return n n; // 成功\n}\n' | iconv -f UTF-8 -t BIG5 >saved.c
    judge_to_file "$FIXTURES/twice" saved.c
    holds '.verdict == "CE" and (.message | contains("saved.c:2:") and (contains("--encoding") | not))'
}

@test "byte order marks, UTF-16 and line ends" {
    local encoding
    for encoding in UTF-16 UTF-16LE UTF-16BE; do
        with_comment 成功 | sed 's/$/\r/' | iconv -f UTF-8 -t "$encoding" >saved.c
        accepted_with_note UTF-16
    done
    { printf '\xef\xbb\xbf' && with_comment ok; } >saved.c
    accepted_with_note BOM
    with_comment ok | tr '\n' '\r' >saved.c
    accepted_with_note CRLF
}

@test "pasted spaces become plain ones, except in a string" {
    printf 'int\xc2\xa0twice(int n) {\n\xe3\x80\x80return\xe2\x80\x8b strlen("\xc2\xa0") * n;\n}\n' >saved.c
    accepted_with_note no-break
    printf 'int\xa0twice(int n) {\n\xa0\xa0\xa0return 2 * n;\n}\n' >saved.c
    accepted_with_note no-break
    for encoding in BIG5 GBK SHIFT_JIS; do
        printf 'int twice(int n) {\n\xe3\x80\x80return 2 * n;\n}\n' | iconv -f UTF-8 -t "$encoding" >saved.c
        accepted_with_note no-break
    done
}

@test "a file that is not source is named for what it is" {
    local row
    for row in '%PDF-1.7:PDF' '{\\rtf1:RTF' 'PK\x03\x04:Word' '\xd0\xcf\x11\xe0:Word' '\x7fELF:executable'; do
        printf '%b' "${row%:*}" >saved.c
        judge_to_file "$FIXTURES/twice" saved.c
        holds ".verdict == \"CE\" and (.message | contains(\"${row#*:}\"))"
    done
    : >saved.c
    judge_to_file "$FIXTURES/twice" saved.c
    holds '.verdict == "CE" and (.message | contains("twice is missing"))'
}
