# `judge grade` gives no grade to the wrong student, and no zero for the wrong file.
load helpers
load fixtures/class/helpers

MOODLE=assignsubmission_file/a.c
ATTEMPT=attempt_2026-03-08-21-14-05

@test "a Moodle id counts only if the name bears it out, however that is spelt" {
    put "$RIGHT" in/{"Team Red_12","Team Teal_14",". Suharto_15","Mueller Zoe_16"}_$MOODLE \
        in/{王小明_17,Teilnehmer_18,"Team Gold_99","Team Grey_99"}_$MOODLE \
        "in/._Bo Moss_12_$MOODLE"
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum Grade' >roster.csv
    printf 'Teilnehmer %s,,9\n' 11,Ada,Team_Red '12,Bo Moss,Blue' 13,Cy,Team_Red '14,Dee Thistle,' \
        '15,. Suharto,' '16,Zoë Müller,' '17,小明 王,' 18,, >>roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "11:30 12:missing 13:30 14:missing 15:30 16:30 17:30 18:30 99:30 99-Team Grey:30 \
unlisted-14:30"
    summary_is '.warnings[2]' \
        '"Team Teal (unlisted-14) is left unlisted: the roster has that id under another name"'
}

@test "the name that a student gives a file decides neither the layout nor the owner" {
    put "$RIGHT" in/quillada_11_901_a.c in/team_3_13_904_a.c
    put "$PARTLY" "in/mossbo_12_902_Lab_aquill_${ATTEMPT}_a.c" in/mossbo_12_903_11_5_a.c \
        in/mossbo_12_905_Quill_11_assignsubmission_file_a.c
    grade "$ONE" in
    rows_are "11:30 12:10 13:30"
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    rows_are "11:30 12:10 13:30"
    put "$RIGHT" "bb/Lab_3_1_ada_${ATTEMPT}_a.c" "bb/Lab_3_1_bo_${ATTEMPT}_x_1_assignsubmission_file_a.c"
    put "$PARTLY" bb/ada/a.c "bb/Lab_3_1_cy_${ATTEMPT}_a.c"
    grade "$ONE" bb
    rows_are "ada:ambiguous bo:30 cy:10"
}

@test "ids that collide are not settled by a guess" {
    printf '%s\n' id,name,Login '1,Ada Quill,aquill' '2,Bo Moss,3' '3,Cy Fenwick,cy' \
        '4,Dee Thistle,dee' >roster.csv
    put "$RIGHT" in/{"Ada Quill_2","Dee Thistle_7","Dee Thistle_8"}_$MOODLE in/3/a.c
    put "$PARTLY" "in/Bo Moss_1_$MOODLE" "in/Lab_a.quill_${ATTEMPT}_a.c"
    grade "$ONE" in --roster roster.csv
    rows_are "1:30 2:10 3:missing 4:missing 7:30 8:30 a.quill:10 unlisted-3:30"
    summary_is '[.warnings[] | select(test("unlisted|not on"))] | length' 4
}

@test "an id may end like a problem's" {
    printf '%s\n' id,name s_1,Ada s_2,Bo >roster.csv
    put "$RIGHT" in/s_1.c in/s_2_1.c
    grade "$ONE" "$TWO" in --roster roster.csv
    rows_are "s_1:30 s_1:missing s_2:30 s_2:missing"
}

@test "a starter, a test or a misleading name does not stand in for the answer" {
    cp -r "$TWO" 2
    sed -i 's/"Square"/"Square, not double"/' 2/problem.json
    cp -r "$ONE" 1
    sed -i 's/"Twice"/"Double up"/' 1/problem.json
    echo 'int twice(int); int main(void) { int x; scanf("%d", &x); return twice(x); }' >driver.c
    echo 'int helper;' >helper.c
    put "$RIGHT" in/{driven,stub,txt,printed,spare,pdf,lost}/a.c
    put driver.c in/{driven,cut,big}/test1.c
    put "$TWO/program.c" in/stub/1.c in/word/double.c in/txt/2.c.txt in/printed/a.c.pdf in/pdf/2.pdf
    put helper.c in/spare/1.c in/{cut,lost}/solution.zip
    truncate -s 2M in/big/1.c
    grade ./1 ./2 in
    rows_are "big:unreadable big:missing cut:unreadable cut:unreadable driven:30 driven:missing \
lost:30 lost:unreadable pdf:30 pdf:unreadable printed:30 printed:missing \
spare:30 spare:ambiguous stub:30 stub:10 txt:30 txt:10 word:missing word:10"
    rows_are "2.c.txt was judged as 2.c." 'select(.student.id == "txt").notes[]'
}

@test "a header is found through .." {
    mkdir -p in/ada/{src,include,other}
    printf '#include "../include/g.h"\nint twice(int x) { return BY * x; }\n' >in/ada/src/a.c
    printf '%s\n' '#include "..\other\by.h"' >in/ada/include/g.h
    echo '#define BY 2' >in/ada/other/by.h
    echo '#define BY 3' >in/ada/src/by.h
    grade "$ONE" in
    rows_are ada:30
}

@test "an edited upload.csv is set aside, and an untouched one is not" {
    put "$RIGHT" in/quillada_11_901_a.c
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    put "$RIGHT" in/mossbo_12_902_a.c
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    summary_is .warnings '[]'
    echo first >out/upload.csv
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    warns "upload.csv was edited after the last run; that version is now upload.edited-1.csv"
    echo second >out/upload.csv
    grade "$ONE" in
    same "$(cat out/upload*.csv)" $'first\nsecond'
}

@test "a class taken for one student is pointed out, and --out is not the download" {
    put "$RIGHT" in/lab3/{ada,bo}/a.c
    grade "$ONE" "$TWO" in
    summary_is '.warnings[0] | test("one student, lab3")' true
    refuses 2 "holds the submissions" grade "$ONE" in --out in/.
    same "$(ls in)" lab3
}

@test "two files under one name in an archive give no grade, and nor does a pick among too many" {
    printf '#include "by.h"\nint twice(int x) { return BY * x; }\n' >a.c
    echo '#define BY 3' >old.h
    echo '#define BY 2' >new.h
    mkdir in
    archive in/ada.zip a.c=a.c by.h=old.h by.h=new.h 2>/dev/null
    archive in/bo.zip a.c="$PARTLY" a.c="$RIGHT" 2>/dev/null
    archive in/cy.zip a.c="$RIGHT" a.c="$RIGHT" 2>/dev/null
    grade "$ONE" in
    rows_are "ada:unreadable bo:unreadable cy:30"
    message_has ada "by.h is the name of several different files"

    put "$RIGHT" in/di/a.c
    touch in/di/{1..256}.h
    adjust di,1,,,,a.c,
    refuses 2 "line 2: a.c cannot be judged, since there are over 256" grade "$ONE" in --out out
}

@test "the parts of one program are one student's, and whole answers in one folder are a class" {
    mkdir -p {parts,driven,scripts}/ada lab/tests
    echo 4 >lab/tests/1.in
    echo 8 >lab/tests/1.out
    echo '{"tests": "tests", "languages": ["c", "python"]}' >lab/problem.json
    program parts/ada/main.c 'twice(x)'
    echo 'int twice(int x) { return 2 * x; }' | tee driven/ada/a.c parts/ada/util_old.c >parts/ada/util.c
    echo 'int plus(int x) { return x; }' >driven/ada/b.c
    printf '%s\n' 'import two' 'print(two.N * int(input()))' >scripts/ada/lab.py
    echo 'N = 2' >scripts/ada/two.py
    local download
    for download in parts scripts; do
        rm -rf out && grade lab $download
        rows_are "ada:100"
    done
    refuses 2 "the parts of one program, not the work of 3 students" grade lab parts/ada --out other

    program lab/driver.c 'plus(twice(x))'
    echo '{"tests": "tests", "build": {"provided": ["driver.c"]}}' >lab/problem.json
    rm -r out && grade lab driven
    rows_are "ada:100"
    mkdir -p flat/lab3
    cat driven/ada/* | tee flat/lab3/ada.c >flat/lab3/bo.c
    rm -r out && grade lab flat
    rows_are "ada:100 bo:100"
    warns "each of the 2 sources in lab3/ was taken for another student's work"
    echo 'int twise(int x) { return x; }' >flat/lab3/bo.c
    rm -r out && grade lab flat
    rows_are "ada:100 bo:0"
}

@test "sources with no ending are pointed out" {
    put "$RIGHT" bare/510001_file1
    refuses 2 '"510001_file1" were passed over for having no ending' grade "$ONE" bare --out other
}
