# `judge grade` on the odd downloads and rosters that real systems and spreadsheets make.
load helpers
load fixtures/class/helpers

@test "Canvas: a counter inside an ending, two counters on a header, and a quiz's uploads" {
    put "$RIGHT" a.c
    mkdir in && tar -czf in/quillada_11_901_lab5.tar-1.gz a.c
    printf '#include "by.h"\nint twice(int x) { return BY * x; }\n' >in/mossbo_12_902_a-1-1.c
    echo '#define BY 2' >in/mossbo_12_903_by-1-1.h
    put "$RIGHT" in/rowan_hal13_question_7731_904_a.c
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    rows_are "11:30 12:30 13:30"
}

@test "Canvas: a counter is no problem's id" {
    program in/quillada_11_901_ex1.c '2 * x'
    program in/quillada_11_902_ex2-1.c 'x * x'
    program in/mossbo_12_903_main-1.c 'x * x'
    program in/rowanhal_13_904_main-1.c 7
    grade "$ONE" "$TWO" in
    rows_are "11:30 11:10 12:missing 12:10 13:ambiguous 13:ambiguous"
}

@test "Canvas: tabs become commas, and a group or an anonymous download is explained" {
    put "$RIGHT" in/team3_11_901_a.c anonymous/anon_aB3xY_901_a.c
    printf 'Student\tID\tSection\tLab (1)\nPoints Possible\t\t\t2,5\nQuill, Ada\t11\tA\t\n' >roster.csv
    grade "$ONE" in --roster roster.csv
    upload_is 'Student,ID,Section,Lab (1)' 'Points Possible,,,"2,5"' '"Quill, Ada",11,A,"2,50"'
    warns 'is filed as "team3"'
    refuses 2 "while grading is anonymous" grade "$ONE" anonymous --roster roster.csv --out out
}

@test "Moodle: escaped and default groups, a draft, and a maximum with three decimals" {
    put "$RIGHT" in/{"Ada amp; Bo_55","Default group","Dee_14"}_assignsubmission_file/a.c
    printf '%s\n' 'Identifier,Full name,Status,Group,Grade,Maximum grade' >roster.csv
    printf 'Participant %s,,100.000\n' '11,Ada,,Ada & Bo' '12,Bo,,Ada & Bo' '13,Cy,,Default group' \
        '14,Dee,Draft (not submitted) - Assignment is overdue by: 2 days,' >>roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "11:30 12:30 13:30 14:30*"
    summary_is '[.review[] | .id, (.reason | test("draft"))]' '["14",true]'
    same "$(grep -c ',100.00,100.000$' out/upload.csv)" 4
    same "$(unzip -Z1 out/feedback.zip | cut -d_ -f2)" 55
    warns "has no page for 13, 14"
}

@test "Moodle: a group gets one page, under its own number, with nothing of one member's" {
    put "$PARTLY" "in/Team A_12_assignsubmission_file/of-a.c"
    put "$RIGHT" "in/Team B_13_assignsubmission_file/of-b.c" mail/Ada/private.c
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade' >roster.csv
    printf 'Participant %s,,30\n' '13,Ada,Team A' '14,Bo,Team A' '15,Cy,Team B' >>roster.csv
    adjust '14,1,,3,2,,Was ill'
    grade "$ONE" in --roster roster.csv
    same "$(unzip -Z1 out/feedback.zip | cut -d_ -f1,2)" $'Team A_12\nTeam B_13'
    warns "the group Team B has the number of participant Ada (13)"
    grade "$ONE" mail --add
    unzip -q out/feedback.zip -d pages
    page_has pages/*_12_*/feedback.html "Feedback for Team A 10/30"
    page_has pages/*_13_*/feedback.html of-b.c
    run -1 grep -rE 'Was ill|private\.c|days late|Ada' pages
    warns "has no page for 13"
}

@test "Moodle: a grade that falls to 0 is pointed out, since Moodle may skip it" {
    put "$PARTLY" "in/Ada Quill_11_assignsubmission_file/a.c"
    grade "$ONE" in --roster "$CLASS/moodle.csv"
    cp out/upload.csv export.csv
    adjust 11,,0,,,,
    grade "$ONE" in --roster export.csv
    warns "Ada Quill (11) falls to 0"
}

@test "Canvas: feedback opens under the name of the student's own file, and changes go apart" {
    put "$PARTLY" a.c in/a_1_902_a.c
    put /dev/null in/a_1_901_notes.pdf in/e_5_907_notes.pdf
    mkdir -p lab/tests late
    echo 2 >lab/tests/1.in && echo 4 >lab/tests/1.out
    echo '{"title": "Lab", "tests": "tests", "languages": ["c", "python"]}' >lab/problem.json
    archive in/b_2_903_Lab.ZIP a.c=a.c
    tar -czf in/c_3_904_lab.tar-1.gz a.c
    echo 'print(5)' >in/d_4_905_a.py
    "$JUDGE" grade ./lab in --out out >summary.json
    warns "has no page for 5"
    [ ! -e out/feedback-changed.zip ]
    unzip -q out/feedback.zip -d back
    same "$(cd back && echo *)" "a_1_902_feedback.c b_2_903_feedback.zip c_3_904_feedback.tar.gz d_4_905_feedback.py"
    run -1 grep -v '^//' back/*.c
    run -1 grep -v '^#' back/*.py
    grep -F '# Wrong answer (WA)' back/*.py
    unzip -p back/*.zip feedback.html | cmp - out/feedback/2.html
    tar -xOzf back/*.gz feedback.html | cmp - out/feedback/3.html

    echo 'print(4)' >late/d_4_910_a-1.py
    "$JUDGE" grade ./lab late --add --out out >/dev/null
    adjust 1,,,5,,,
    "$JUDGE" grade ./lab late --add --out out >/dev/null
    same "$(unzip -Z1 out/feedback-changed.zip)" $'a_1_902_feedback.c\nd_4_910_feedback.py'
    echo 'print(4)' >c_3_911_a.py
    "$JUDGE" grade ./lab c_3_911_a.py --add --out out >summary.json
    same "$(unzip -Z1 out/feedback-changed.zip | cut -c1 | paste -sd ' ')" "a c d"
    warns "delete it whenever you have uploaded"
    rm out/feedback-changed.zip
    adjust 1,,,6,,,
    "$JUDGE" grade ./lab late --add --out out >/dev/null
    same "$(unzip -Z1 out/feedback-changed.zip)" a_1_902_feedback.c
}

@test "a gradebook whose columns were moved still names each student, and no other assignment" {
    put "$RIGHT" in/quillada_11_901_a.c board/L_aquill_attempt_2026-03-08-21-14-05_a.c
    printf '%s\n' 'Old (1),Section,Lab (2),ID,Student' '5,,20,,Points Possible' '4,S,,11,Ada' >roster.csv
    grade "$ONE" in --roster roster.csv --column Lab
    upload_is 'Student,ID,Section,Lab (2)' 'Points Possible,,,20' Ada,11,S,20.00
    printf '%s\n' 'Lab [Total Pts: 20 Score] |2,Old [Total Pts: 5 Score] |1,Username' ,4,aquill >roster.csv
    grade "$ONE" board --roster roster.csv --column Lab
    upload_is 'Username,Lab [Total Pts: 20 Score] |2' aquill,20.00
}

@test "Moodle: a worksheet in Portuguese is read, and one in another language is named as such" {
    put "$RIGHT" "in/Ada Quill_11_assignsubmission_file/a.c"
    printf '%s\n' 'Identificador,Nome completo,Nota,Nota máxima' 'Participante 11,Ada Quill,,"10,00"' >roster.csv
    grade "$ONE" in --roster roster.csv
    grep -F 'Ada Quill,"10,00","10,00"' out/upload.csv
    sed -i '1s/.*/Identificador,Nom complet,Qualificació,Qualificació màxima/' roster.csv
    refuses 2 "change your language" grade "$ONE" in --roster roster.csv --out out
}

@test "Blackboard: a translated download, and an upload that holds one column" {
    put "$PARTLY" "in/Lab 3_aquill_poging_2026-03-08-21-14-05_a.c" in/"Lab 3_"{bmoss,cy}_poging_2026-03-08-20-00-00_a.c
    put "$RIGHT" "in/Lab 3_aquill_poging_2026-03-09-10-00-00_a.c"
    echo 'Name: Ada Quill (aquill)' >"in/Lab 3_aquill_poging_2026-03-09-10-00-00.txt"
    local lab='"Lab 3 [Total Pts: 20 Score] |123"' who='"Last Name","First Name","Username","Student ID"'
    printf '%s\n' "$who,\"Total [Total Pts: up to 30 Score] |1\",$lab" \
        '"Quill","Ada","aquill","1001","","Needs Grading"' '"Moss","Bo","bmoss","","",""' \
        '"Fenwick","Cy","cy","","9","Needs Grading(9.00)"' '"Rowan","Hal","hrowan","","",""' >roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "1001:30 bmoss:10 cy:10 hrowan:missing"
    upload_is "$who,$lab" '"Quill","Ada","aquill","1001",20.00' '"Moss","Bo","bmoss","",6.67'
    summary_is '[.kept[].id]' '["cy"]'
    [ ! -e out/feedback.zip ]
}

@test "Blackboard: a file that only an earlier attempt has is offered, with that attempt's time" {
    echo '{"problems": ["'"$ONE"'"], "due": "2026-03-08", "late": {"percent": 50}}' >lab.json
    put "$RIGHT" in/L_ada_attempt_2026-03-08-20-00-00_a.c
    put /dev/null in/L_ada_attempt_2026-03-{09,10}-20-00-00.txt
    grade lab.json in
    rows_are "ada:missing*"
    summary_is '.review[].reason | test("an earlier one has")' true
    page_has out/index.html ada,1,,,,a.c,
    adjust ada,1,,,,a.c,
    grade lab.json in --add
    totals_are ada:30
}

@test "a dropped zero, a GitHub login and a no-break space change nothing" {
    put "$RIGHT" in/{04291,007,"Ada Quill"}/a.c clones/lab5-ob-codes/a.c
    printf '%s\n' id,name,github_username 4291,Nia, 7,Bo, 07,Cy, $'11,Ada\xc2\xa0 Quill,' 12,Omar,ob-codes >roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "007:30 07:missing 11:30 12:missing 4291:30 7:missing"
    grade "$ONE" clones --roster roster.csv --add
    rows_are "007:30 07:missing 11:30 12:30 4291:30 7:missing"
}

@test "a tar that was cut between two files is refused, and an empty zip is called empty" {
    put "$RIGHT" ada.c bo.c
    tar -c ada.c bo.c | head -c 1024 >cut.tar
    refuses 2 "cut short" grade "$ONE" cut.tar --out out
    archive empty.zip
    refuses 2 "no submissions" grade "$ONE" empty.zip --out out
}
