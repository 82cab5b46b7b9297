#!/usr/bin/env bats
# Files as students save them get the clean file's verdict.

load helpers

# The comment's last character may end in a backslash byte, which would swallow the doubling.
with_comment() {
    printf 'int twice(int n) {\n    // %s\n    n *= 2;\n    puts("%s");\n    return n;\n}\n' "$1" "$1"
}

accepted_with_note() {
    judge_to_file "$FIXTURES/twice" saved.c --no-explain
    holds ".verdict == \"AC\" and any(.notes[]; contains(\"$1\"))"
}

@test "legacy encodings, from one short comment" {
    local row encoding name text
    for row in BIG5:Big5:成功 BIG5:Big5:許蓋功 SHIFT_JIS:Shift-JIS:表 SHIFT_JIS:Shift-JIS:計算可能 \
        GBK:GBK:动态规划 LATIN1:Latin-1:Größe LATIN1:Latin-1:café EUC-KR:EUC-KR:동적계획법입니다; do
        IFS=: read -r encoding name text <<<"$row"
        with_comment "$text" | iconv -f UTF-8 -t "$encoding" >saved.c
        accepted_with_note "$name"
        holds ".debug_output == \"$text\n\""
        sed -i 's/$/\r/' saved.c
        accepted_with_note "$name"
    done
}

@test "the swallowed line is real: plain gcc loses it" {
    printf 'int main(void) {\n// 成功\nreturn 1;\n}\n' | iconv -f UTF-8 -t BIG5 | gcc -x c - -o plain
    ./plain
}

@test "one ambiguous character still gives the right verdict" {
    local row
    for row in BIG5:功 GBK:乗 SHIFT_JIS:ソ; do
        with_comment "${row#*:}" | iconv -f UTF-8 -t "${row%:*}" >saved.c
        accepted_with_note 'not UTF-8'
    done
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
