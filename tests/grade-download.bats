# `judge grade`: whose files are whose, and which answers what.
load helpers
load fixtures/class/helpers

@test "Canvas: ids, late marks, renamed headers, text entries and junk" {
    printf '#include "lib/by.h"\nint twice(int x) { return BY * x; }\n' >uses.c
    echo '#define BY 2' >by.h
    archive canvas.zip "quill_ada_11_901_a.c=uses.c" "quill_ada_11_902_by-1.h=by.h" \
        "mößbo_LATE_12_903_1_2_a-2.c=$PARTLY" "sedge_14_text.html=by.h" \
        "LATE_anon_x7Kp2_904_a.c=$RIGHT" "__MACOSX/._quill_ada_11_901_a.c=by.h" ".DS_Store=by.h"
    LC_ALL=C grade "$ONE" canvas.zip
    rows_are "11:30 12:10* 14:unreadable anon_x7Kp2:30*"
    rows_are "quill_ada mößbo sedge anon" .student.name
    rows_are "$(sha256sum <"$PARTLY" | cut -c-64) 1_2_a-2.c" \
        'select(.student.id == "12") | .source_sha256, .submission'
}

@test "Moodle: all three layouts, inside a wrapping folder, as a tar" {
    put "$RIGHT" "lab/Ada Quill_11_assignsubmission_file/src/a.c" \
        "lab/Cy_13_assignsubmission_file_a.c" "lab/Dee_14_assignsubmission_onlinetext/text.html"
    put "$PARTLY" "lab/Bo Moss_12_assignsubmission_file_/a.c"
    tar -czf moodle.tar.gz lab
    grade "$ONE" moodle.tar.gz
    rows_are "11:30 12:10 13:30 14:unreadable"
}

@test "Moodle: a group's work goes to its members, not to the student with the group's number" {
    put "$RIGHT" "in/Red_13_assignsubmission_file/a.c"
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum Grade' 'Participant 11,Ada,Red,,9' \
        'Participant 12,Bo,Red,,9' 'Participant 13,Hal,Blue,,9' >roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "11:30 12:30 13:missing"
}

@test "Blackboard: the latest attempt counts, and the receipt gives the id and the names" {
    local old=attempt_2026-03-08-21-14-05 new=attempt_2026-03-09-08-00-00
    put "$RIGHT" "in/Lab_3_a_quill_${old}_a.c" "in/Lab_3_bmoss_${old}_a.c" "in/Lab_3_cy_${old}_a.c"
    put "$PARTLY" "in/Lab_3_a_quill_${new}_my20file.c"
    printf 'Name: Ada Quill (a_quill)\r\nFiles:\r\n\tOriginal filename: my file.c\r\n\tFilename: %s\r\n' \
        "Lab_3_a_quill_${new}_my20file.c" >"in/Lab_3_a_quill_$new.txt"
    echo 'Name: Cy Fenwick (bmoss)' >"in/Lab_3_cy_$new.txt"
    grade "$ONE" in
    rows_are "a_quill:10 bmoss:30 cy:missing"
    rows_are "Ada Quill my file.c" 'select(.score == 10) | .student.name, .submission'
}

@test "git clones, zips and names get the gradebook's ids, and a stranger is pointed out" {
    put "$RIGHT" in/lab3-aquill/a.c in/lab3-nobody/a.c
    put "$PARTLY" in/lab3-aquill/.git/old.c
    archive "in/lab3-bmoss.zip" "work/a.c=$PARTLY"
    put "$RIGHT" "in/Hal Rowan.c" in/README.md
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    rows_are "11:30 12:10 13:30 lab3-nobody:30"
    summary_is .warnings \
        '["\"README.md\" is nobody'\''s submission","lab3-nobody is not on the roster"]'
}

@test "a file a student, with names in old code pages and a header for all" {
    printf '#include "by.h"\nint twice(int x) { return BY * x; }\n' >uses.c
    put uses.c $'in/Ren\x89.c' $'in/Ren\x82.c' in/ada_1.c
    put "$TWO/right.c" in/ada_2.c
    echo '#define BY 2' >in/by.h
    (cd in && zip -q ../in.zip ./*)
    grade "$ONE" "$TWO" in.zip --encoding CP850
    rows_are "René:30 René:missing Renë:30 Renë:missing ada:30 ada:10"
    grade "$ONE" "$TWO" in.zip
    rows_are "Ren%82:30 Ren%82:missing Ren%89:30 Ren%89:missing ada:30 ada:10"
    summary_is 'any(.warnings[]; test("--encoding"))' true
}

@test "files are matched by function, then by samples and name, and never by a guess" {
    put "$RIGHT" in/swapped/2.c in/two/a.c in/copies/{a,backup/a}.c in/named/a.c
    put "$TWO/right.c" in/swapped/1.c
    put "$PARTLY" in/two/1.c
    put "$TWO/program.c" in/named/square.c in/unnamed/main.c
    mkdir in/both in/empty
    cat "$RIGHT" "$TWO/right.c" >in/both/all.c
    grade "$ONE" "$TWO" in
    rows_are "both:30 both:10 copies:30 copies:missing empty:missing empty:missing named:30 named:10 \
swapped:30 swapped:10 two:ambiguous two:missing unnamed:missing unnamed:10"
    message_has two "1.c, a.c"
}

@test "a bad entry is that student's alone" {
    put "$RIGHT" in/good/a.c
    mkdir in/{link,pipe,pdf,huge,broken,deep,bomb,locked}
    ln -s "$RIGHT" in/link/a.c
    ln -s "$ONE" in/linked-folder
    mkfifo in/pipe/a.c
    printf '%%PDF-1.4\n\0\0' >in/pdf/a.c
    truncate -s 2M in/huge/a.c
    echo 'not a zip' >in/broken/a.zip
    archive 1.zip "a.c=$RIGHT" && archive 2.zip 1.zip=1.zip && archive 3.zip 2.zip=2.zip
    archive in/deep/4.zip 3.zip=3.zip
    put 3.zip in/nested/3.zip
    truncate -s 65M zeros && tar -czf in/bomb/a.tgz zeros
    zip -qj -P secret in/locked/a.zip "$RIGHT"
    grade "$ONE" in
    rows_are "good nested" 'select(.score == 30).student.id'
    rows_are "bomb broken deep huge link linked-folder locked pdf pipe" \
        'select(.status == "unreadable" and .score == null).student.id'
    message_has bomb "over 64 MiB"
    message_has deep "more than 3 deep"
    message_has huge "1 MiB"
    message_has link "is a link"
    message_has locked password
}

# crowd FILE.zip COUNT PATTERN: adds that many empty files, each with its number for %d.
crowd() {
    /usr/bin/python3 - "$@" <<'PYTHON'
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "a") as out:
    for number in range(int(sys.argv[2])):
        out.writestr(sys.argv[3] % number, "")
PYTHON
}

# bats test_tags=plain
@test "a student with many archives is held for every problem, whatever their names" {
    put "$RIGHT" in/quillada_48211_990011_twice.c in/mossbo_48212_990021_twice.c
    crowd many.zip 4900 %d.txt
    # Each name also reads as that of another student on Moodle.
    for i in {10..51}; do ln many.zip "in/mossbo_48212_9901${i}_x_${i}_assignsubmission_file_twice.zip"; done
    grade "$ONE" "$TWO" in
    rows_are "48211:30 48211:missing 48212:unreadable 48212:unreadable"
    message_has 48212 "past the limit of 20000 files"
}

# bats test_tags=plain
@test "a student with many files is held alone, in a class that lies in a folder" {
    # The header and the gradebook beside it do not make that folder one student's.
    archive in.zip "all.h=/dev/null" "grades.csv=/dev/null" "lab/bo/a.c=$RIGHT"
    crowd in.zip 4000 "lab/bo/%d/$(printf 'n%.0s' {1..900})"
    put "$RIGHT" lab/ada/a.c lab/cy/a.c
    zip -qr in.zip lab
    grade "$ONE" in.zip
    rows_are "ada:30 bo:unreadable cy:30"
    message_has bo "past the limit of 3 MiB of file names"
}

# bats test_tags=plain
@test "a student's bytes are not the class's, in a folder or in a tar" {
    put "$RIGHT" in/{ada,bo,cy}/a.c
    truncate -s 16M in/bo/{1..130}.zip
    grade "$ONE" in
    rows_are "ada:30 bo:unreadable cy:30"
    message_has bo "past the limit of 256 MiB"
    # A film is passed over, and this one takes no room on the disk.
    /usr/bin/python3 -c 'import sys, tarfile
entry = tarfile.TarInfo("ada/film.mp4"); entry.size = 3 << 30
sys.stdout.buffer.write(entry.tobuf())' >in.tar
    truncate -s +3G in.tar
    tar -c -C in ada cy >>in.tar
    rm -r out && grade "$ONE" in.tar
    rows_are "ada:30 cy:30"
}

@test "Blackboard: an attempt that was not read whole is held, and its receipt still names the student" {
    local stem='in/Lab_b_moss_attempt_2026-03-0'
    put "$RIGHT" 'in/Lab_aquill_attempt_2026-03-01-10-00-00_a.c' "${stem}1-10-00-00_a.c" "${stem}2-10-00-00_a.c"
    truncate -s 16M "${stem}1-10-00-00_"{1..17}.zip
    echo 'Name: Bo Moss (b_moss)' >"${stem}2-10-00-00.txt"
    grade "$ONE" in
    rows_are "aquill:30 b_moss:unreadable"
}

@test "a build takes 256 files, and one with more is never judged in part" {
    put "$RIGHT" in/{ada,bo}/a.c
    touch in/ada/{1..255}.h in/bo/{1..256}.h
    judge_to_file "$ONE" in/ada
    holds '.verdict == "AC"'
    refuses 2 "at most 256" run "$ONE" in/bo
    grade "$ONE" in
    rows_are "ada:30 bo:unreadable"
    message_has bo "over 256 sources and headers"
    local deep
    deep=in/ada$(printf '/%0200d' {1..6})
    mkdir -p "$deep"
    judge_to_file "$ONE" in/ada
    holds '.score == 30 and (.notes[0] | endswith("lies too deep"))'
    refuses 2 "lies too deep" run "$ONE" in/ada --input /dev/null
}

@test "a student's tar may be compressed in any usual way, but only once" {
    mkdir in
    put "$RIGHT" a.c
    tar -czf in/ada.tgz a.c
    /usr/bin/python3 -c 'import tarfile
for name, kind in ("bo", "bz2"), ("cy", "xz"):
    with tarfile.open(f"in/{name}.tar.{kind}", "w:" + kind) as out:
        out.add("a.c")
with tarfile.open("in/ed.tgz", "w:gz", compresslevel=1) as out:
    for number in range(100):
        entry = tarfile.TarInfo(str(number))
        entry.pax_headers = {"comment": " " * 900000}
        out.addfile(entry)'
    gzip <in/ada.tgz >in/di.tgz
    grade "$ONE" in
    rows_are "ada:30 bo:30 cy:30 di:unreadable ed:unreadable"
    message_has ed "over 64 MiB"
}

@test "entries that point outside reach nothing, and damage stops at its entry" {
    mkdir work && cd work
    seq 500 >long.c
    archive in.zip "ada/a.c=long.c" "../up.c=$RIGHT" "$BATS_TEST_TMPDIR/root.c=$RIGHT" \
        "bo/../../side.c=$RIGHT" "cy\\a.c=$RIGHT"
    printf '\xff\xff\xff\xff' | dd of=in.zip bs=1 seek=37 conv=notrunc status=none
    grade "$ONE" in.zip
    rows_are "ada:unreadable bo:unreadable cy:30"
    message_has ada "is damaged"
    summary_is '.warnings | length' 2
    same "$(ls ..)" work
}

@test "names stay text in the table, the pages' names and the terminal" {
    put "$RIGHT" 'in/=1+1.c' $'in/a\e[2J"b;=2.c' in/@x/{a,b}.c
    put "$PARTLY" $'in/@x/\e[2J.c'
    "$JUDGE" grade "$ONE" in --no-explain --out out --format text >summary.txt
    grep -F '\x1b[2J.c' summary.txt
    same "$(cut -d, -f1 out/grades.csv | paste -sd ' ')" \
        $'\xef\xbb\xbf'"id \"'=1+1\" \"'@x\" \"a\\x1b[2J\"\"b"
    same "$(find out/feedback -type f | grep -cE '/[A-Za-z0-9_~]+\.html$')" 3
}

@test "a download that cannot be graded is refused before anything is written" {
    archive whole.zip "ada.c=$RIGHT" "bo.c=$RIGHT"
    head -c -30 whole.zip >cut.zip
    mkdir empty
    /usr/bin/python3 -c 'import sys, tarfile
entry = tarfile.TarInfo("ada/film.mp4"); entry.size = 3 << 30
sys.stdout.buffer.write(entry.tobuf() + bytes(4096))' >vast.tar
    refuses 2 "cut short" grade "$ONE" cut.zip --out out
    refuses 2 "over 2048 MiB" grade "$ONE" vast.tar --out out
    refuses 2 "no submissions" grade "$ONE" empty --out out
    refuses 2 "No such file" grade "$ONE" nowhere --out out
    refuses 2 "come last" grade whole.zip "$ONE" --out out
    refuses 2 "given twice" grade "$ONE" "$ONE" whole.zip --out out
    refuses 2 "--out is required" grade "$ONE" whole.zip
    refuses 2 "--shard takes" grade "$ONE" whole.zip --out out --shard 0/2
    [ ! -e out ]
    echo mine >grades.csv
    refuses 2 "did not write" grade "$ONE" whole.zip --out .
    same "$(cat grades.csv)" mine
}
