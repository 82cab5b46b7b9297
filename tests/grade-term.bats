# `judge grade` through a term: late work, the teacher's changes, and the gradebook's own.
load helpers
load fixtures/class/helpers

# assignment KEYS: lab.json, for problem 1 alone unless KEYS lists others.
assignment() {
    jq -n --arg one "$ONE" --arg two "$TWO" "{problems: [{problem: \$one}]} + $1" >lab.json
}

# export_with ADA BO HAL: the Canvas gradebook, as it is exported with these grades.
export_with() {
    sed "3s/,,/,$1,/; 4s/,,/,$2,/; 5s/,,/,$3,/" "$CLASS/canvas.csv" >export.csv
}

@test "a term: upload, an override, a late file, an extension, a fixed test, marks, line comments" {
    cp -R "$ONE" 1 && chmod -R u+w 1
    assignment '{title: "Lab 3", problems: [{problem: "1"}], late: {percent: 10, per: "day"}}'
    put "$PARTLY" in/quillada_11_901_a.c in/mossbo_12_902_a.c
    export_with '' '' ''
    grade lab.json in --roster export.csv
    uploads_are "11:6.67 12:6.67"
    same "$(cat out/adjustments.csv)" student,problem,score,add,late,file,comment,line

    # The teacher gives Bo 16 in Canvas, which gives Hal 0 for missing work. Then Hal's file comes.
    export_with 6.67 16.00 0.00
    put "$RIGHT" rowanhal_LATE_13_903_a.c
    rm -r in
    grade lab.json rowanhal_LATE_13_903_a.c --roster export.csv --add
    rows_are "11:10 12:10 13:30*"
    uploads_are "11:6.67 13:18.00"
    summary_is '[.judged, .kept]' '[1,[{"id":"12","name":"Moss, Bö","gradebook":"16.00","judge":6.67}]]'
    warns "counts as one day late (13)"
    page_has out/feedback/13.html "1 day late: 10% of your 30 points, which is 3, was taken off."
    page_has out/index.html "12,,24,,,,"
    warns "the gradebook's 0 for Rowan, Hal (13), whose work was missing, becomes 18.00"

    adjust 'hrowan,,,,no,,Extension granted'
    sed -i 's/"x": 90/"x": 40/' 1/problem.json
    export_with 6.67 16.00 18.00
    mkdir nothing
    grade lab.json nothing --roster export.csv --add
    uploads_are "11:20.00 13:20.00"
    summary_is '[.judged, [.moved[].id], [.kept[].id]]' '[2,["11","12"],["12"]]'
    page_has out/feedback/13.html "Your teacher counts this as on time. Extension granted"
    same "$(unzip -Z1 out/feedback.zip | paste -sd ' ')" \
        "quillada_11_901_feedback.c mossbo_12_902_feedback.c rowanhal_13_903_feedback.c"
    unzip -p out/feedback.zip 'rowanhal*' | grep -F '// Feedback for Rowan, Hal: 30 of 30'

    grade lab.json nothing --roster export.csv --add --overwrite
    uploads_are "11:20.00 12:20.00 13:20.00"

    # The course gives ten more points for style. Ada's comes with a comment on her first line.
    jq '.marks = [{name: "style", points: 10}]' lab.json >with-marks.json
    grade with-marks.json nothing --roster export.csv --add --overwrite
    warns "differs from the last in the marks"
    uploads_are ""
    page_has out/index.html '&quot;Quill, Ada (11)&quot;,style,,,,,'
    sed -i '1s/$/,line/' out/adjustments.csv
    printf '%s\n' '"Quill, Ada (11)",style,6,,,,Name this number,a.c:1' 12,style,10,,,, 13,style,8,,,, >>out/adjustments.csv
    grade with-marks.json nothing --roster export.csv --add --overwrite
    uploads_are "11:18.00 12:20.00 13:19.00"
    page_has out/feedback/11.html "36/40"
    page_has out/feedback/11.html "Name this number"
    unzip -p out/feedback-changed.zip 'quillada*' | grep -F 'Name this number'
    [ ! -e out/backup-1 ]
}

@test "a 0 is the teacher's, unless it was given while the work was missing" {
    put "$RIGHT" in/quillada_11_901_a.c in/mossbo_LATE_12_902_a.c late/rowanhal_LATE_13_903_a.c
    export_with 0 0 0
    grade "$ONE" in --roster export.csv
    summary_is '[.kept[].id]' '["11","12"]'
    grade "$ONE" late --add --roster export.csv
    grade "$ONE" late --add --roster export.csv
    uploads_are 13:20.00
    export_with 0 5 0
    grade "$ONE" late --add --roster export.csv
    summary_is '[.kept[].id]' '["11","12","13"]'
}

@test "work that comes after a score was set has no total until the teacher has looked" {
    put "$PARTLY" in/quillada_11_901_a.c
    put "$RIGHT" late/rowanhal_LATE_13_903_a.c again/quillada_11_904_a-1.c
    put "$TWO/right.c" other/quillada_11_902_b.c
    grade "$ONE" "$TWO" in --roster "$CLASS/canvas.csv"
    adjust 13,,0,,,, 11,1,15,,,,
    grade "$ONE" "$TWO" other --add
    totals_are "11:25 12: 13:0"
    grade "$ONE" "$TWO" late --add
    grade "$ONE" "$TWO" again --add
    totals_are "11: 12: 13:"
    uploads_are ""
    summary_is '[.attention[] | .id, .problem]' '["11","1","13",null]'
    page_has out/feedback/13.html "No grade yet Your teacher has yet to look at your latest work."
    local keep='13,,0,,,,Also for the work that came later'
    page_has out/index.html "$keep"
    adjust "$keep" 13,,0,,,,
    grade "$ONE" "$TWO" again --add
    totals_are "11:40 12: 13:0"
    summary_is .attention '[]'
}

@test "an older download that is added last, or graded in place of a newer, loses nothing" {
    put "$RIGHT" new/mossbo_LATE_12_950_a-1.c
    put "$PARTLY" old/mossbo_12_902_a.c
    grade "$ONE" new
    cp -R out before
    grade "$ONE" old --add
    rows_are "12:30*"
    same "$(unzip -Z1 out/feedback.zip)" mossbo_12_950_feedback.c
    rm -r out && mv before out
    grade "$ONE" old
    warns "copied to out/backup-1"

    rm -r out
    put "$RIGHT" "second/Bo Moss_12_assignsubmission_file/a.c"
    put "$PARTLY" "first/Bo Moss_12_assignsubmission_file/a.c"
    sed 's/ - 2 hours late//; s/Monday, 9 March/Sunday, 1 March/' "$CLASS/moodle.csv" >first.csv
    grade "$ONE" second --roster "$CLASS/moodle.csv"
    grade "$ONE" first --add --roster first.csv
    rows_are "11:missing 12:30* 13:missing"
}

# moodle NAME FILE STATUS DAY: NAME/ and NAME.csv, in which Bo hands the file in on that day of March.
moodle() {
    put "$2" "$1/Bo_12_assignsubmission_file/a.c"
    printf '%s\n' 'Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)' \
        "Participant 12,Bo,$3,,30,2026-03-$4 21:00" >"$1.csv"
}

bo_uploads() {
    same "$(tail -n 1 out/upload.csv | cut -d, -f4)" "$1"
}

@test "a Moodle download without its own worksheet has no grade until that comes" {
    assignment '{due: "2026-03-08T23:59", late: {percent: 10, per: "day"}}'
    moodle old "$PARTLY" Submitted 07
    moodle new "$RIGHT" 'Submitted - 2 days 21 hours late' 11
    local first second
    for first in new old; do
        rm -rf out
        second=$([ $first = new ] && echo old || echo new)
        grade lab.json $first --roster $first.csv
        grade lab.json "$second" --add
        bo_uploads ""
        summary_is '.attention[].review[0] | test("its own worksheet")' true
        page_has out/index.html 12,1,POINTS,,,,
        grade lab.json "$second" --add
        bo_uploads ""
        grade lab.json "$second" --add --roster "$second.csv"
        bo_uploads 21.00
        summary_is '[.attention, .review]' '[[],[]]'
    done

    rm -r out
    sed 's/Submitted/No submission/; s/2026.*/-/' old.csv >before.csv
    grade lab.json new --roster before.csv
    bo_uploads ""
    adjust 12,1,30,,3,,
    grade lab.json new --roster before.csv
    bo_uploads 21.00
}

@test "a mailed correction, and a worksheet that comes before its download, hold nobody" {
    assignment '{due: "2026-03-08T23:59", late: {percent: 10, per: "day"}}'
    moodle old "$PARTLY" Submitted 06
    moodle new "$RIGHT" Submitted 07
    put "$RIGHT" mail/Bo/fixed.c
    mkdir nothing
    grade lab.json old --roster old.csv
    cp -R out before
    grade lab.json nothing --add --roster new.csv
    grade lab.json new --add
    bo_uploads 30.00
    rm -r out && mv before out
    adjust 12,,,,2,,
    grade lab.json mail --add
    bo_uploads 24.00
}

@test "a student who changed Moodle group has no grade until the teacher has looked" {
    put "$PARTLY" "in/Team A_1_assignsubmission_file/a.c"
    put "$RIGHT" "in/Team B_2_assignsubmission_file/a.c"
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade' >roster.csv
    printf 'Participant %s,,30\n' '13,Ada,Team A' '14,Bo,Team A' '15,Cy,Team B' >>roster.csv
    grade "$ONE" in --roster roster.csv
    sed -i 's/Bo,Team A/Bo,Team B/' roster.csv
    grade "$ONE" in --add --roster roster.csv
    totals_are "13:10 14: 15:30"
    page_has out/index.html "the files of Team B, but the student was in Team A before"
}

@test "work that cannot be judged does not hide behind a score, nor new work behind a bonus" {
    put /dev/null in/a_1_901_report.pdf late/b_2_912_a.txt
    put "$PARTLY" in/{b_2_902,c_3_903,d_4_904}_a.c
    put "$RIGHT" late/{c_3_913,d_4_914}_a-1.c
    echo PK damaged >late/a_1_911_lab.zip
    adjust 1,,0,,,, 2,1,15,,,, 3,1,,15,,, 4,1,,-1,,, 4,,,2,,,
    grade "$ONE" in
    totals_are "1:0 2:15 3:25 4:11"
    grade "$ONE" late --add
    totals_are "1: 2: 3: 4:31"
    local keep='3,1,,15,,,Also for the work that came later'
    page_has out/index.html "$keep"
    echo "$keep" >>out/adjustments.csv
    grade "$ONE" late --add
    totals_are "1: 2: 3:45 4:31"

    rm -r out
    moodle old /dev/null Submitted 06
    moodle new /dev/null Submitted 07
    mv old/Bo*/a.c old/Bo_12_assignsubmission_file/a.pdf
    adjust 12,,0,,,,
    grade "$ONE" old --roster old.csv
    grade "$ONE" old --add --roster new.csv
    bo_uploads ""
}

@test "a score for one problem outlives new work for another, whatever its line ends" {
    put "$PARTLY" in/ada/a.c
    mkdir -p late/ada
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$TWO/right.c"; } >late/ada/b.c
    adjust ada,1,15,,,,
    grade "$ONE" "$TWO" in
    grade "$ONE" "$TWO" late --add
    totals_are ada:25
}

@test "lateness that was set for some work is asked again for later work, but an extension is not" {
    assignment '{due: "2026-03-08T23:59", late: {percent: 10, per: "day"}}'
    put "$PARTLY" in/L_{a,b}_attempt_2026-03-09-10-00-00_a.c
    put "$RIGHT" late/L_{a,c}_attempt_2026-03-13-10-00-00_a.c late/L_b_attempt_2026-03-09-11-00-00_a.c
    printf '%s\n' id,name a,A b,B c,C >roster.csv
    adjust {a,b,c},,,,no,,
    grade lab.json in --roster roster.csv
    grade lab.json late --add
    totals_are "a: b:30 c:30"
    local keep='a,,,,no,,Also for the work that came later'
    page_has out/index.html "$keep"
    echo "$keep" >>out/adjustments.csv
    grade lab.json late --add
    totals_are "a:30 b:30 c:30"

    rm -r out
    put "$PARTLY" first/a_LATE_1_901_a.c
    put "$RIGHT" second/a_LATE_1_902_a.c
    grade lab.json first
    adjust 1,,,,no,,
    grade lab.json second --add
    totals_are 1:
}

@test "Canvas's counter makes no new work, and a corrected header is built with the stored source" {
    assignment '{late: {percent: 10}}'
    mkdir in late
    put "$RIGHT" in/a_1_901_a.c late/a_LATE_1_911_a-1.c
    printf '#include "by.h"\nint twice(int x) { return BY * x; }\n' | tee in/b_2_902_a.c >in/c_3_904_a.c
    echo '#define BY 3' >in/b_2_903_by.h
    echo '#define BY 2' | tee in/c_3_905_by.h late/c_LATE_3_913_by-1.h >late/b_LATE_2_912_by-1.h
    grade lab.json in
    grade lab.json late --add
    totals_are "1:30 2:27 3:30"
}

@test "a grade that the judge wrote is the teacher's again once an export has shown a later one" {
    put "$PARTLY" in/quillada_11_901_a.c
    put "$RIGHT" late/quillada_11_902_a.c
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    local shown
    for shown in 6.67 6.67 20.00; do
        export_with $shown '' ''
        grade "$ONE" late --add --roster export.csv
        uploads_are 11:20.00
    done
    export_with 6.67 '' ''
    grade "$ONE" late --add --roster export.csv
    uploads_are ""
    summary_is '[.kept[].id]' '["11"]'
}

@test "later work behind a picked file is pointed out" {
    put "$PARTLY" in/ada/first.c
    put "$RIGHT" late/ada/final.c
    adjust ada,1,,,,first.c,
    grade "$ONE" in
    grade "$ONE" late --add
    summary_is '.review[].reason | test("later work")' true
}

@test "rows above the heading count, as when the whole sheet was sorted" {
    put "$PARTLY" in/{quillada_11_901,mossbo_12_902}_a.c
    LC_ALL=C sort "$CLASS/canvas.csv" >export.csv
    mkdir out
    printf '%s\n' 'Lab 3,Spring' 11,,24,,,,Student student,problem,score,add,late,file,comment >out/adjustments.csv
    grade "$ONE" in --roster export.csv
    uploads_are "12:6.67 11:16.00"
}

@test "without --add, what would be lost is copied, and can be put back" {
    put "$RIGHT" in/{ada,bo}/a.c late/cy/a.c
    grade "$ONE" in
    grade "$ONE" late
    warns "work of 2 students (ada, bo) was in the last run"
    cp -R out/backup-1/. out
    grade "$ONE" late --add
    rows_are "ada:30 bo:30 cy:30"
    summary_is .warnings '["cy is new to the class"]'
}

@test "added work lifts no penalty and displaces no source, and other terms are pointed out" {
    assignment '{late: {percent: 10}}'
    put "$PARTLY" in/quillada_LATE_11_901_a.c in/mossbo_12_902_a.c
    grade lab.json in --roster "$CLASS/canvas.csv"
    put "$RIGHT" mail/aquill/fixed.c more/bmoss/report.pdf
    grade lab.json mail/aquill --add
    summary_is .totals_moved '[{"id":"11","name":"Quill, Ada","from":9,"to":27}]'
    warns "no times for 11"
    grade lab.json more --add
    totals_are "11:27 12:10 13:"
    summary_is '.review[].reason | test("report.pdf")' true
    grade "$ONE" more --add --exam
    warns "differs from the last in the late policy, --exam"
}

@test "a fresh worksheet's extension reaches kept work, and the same file again is not late" {
    assignment '{late: {percent: 10}}'
    put "$RIGHT" in/{"Ada Quill_11","Bo Moss_12"}_assignsubmission_file/a.c
    grade lab.json in --roster "$CLASS/moodle.csv"
    totals_are "11:30 12:27 13:"
    rm -r in/Bo*
    sed '2s/grading/& - 1 day late/; 3s/2 hours late/Extension granted until: May/' \
        "$CLASS/moodle.csv" >worksheet.csv
    grade lab.json in --add --roster worksheet.csv
    totals_are "11:30 12:30 13:"
}

@test "another column has another history, and a stranger's work can be given to its owner" {
    put "$PARTLY" in/quillada_11_901_a.c in/who_99_902_a.c
    printf '%s\n' 'Student,ID,Section,A (1),B (2)' 'Points Possible,,,30,60' Ada,11,S,,10 Bo,12,S,, >export.csv
    grade "$ONE" in --roster export.csv --column A
    page_has out/index.html "STUDENT,,,,,,Handed in as 99"
    adjust 99,1,,,,a.c,
    grade "$ONE" in --roster export.csv --column A
    page_has out/index.html "Not on the roster"
    warns "who (99) is not on the roster"
    adjust '12,,10,,,,Handed in as 99'
    grade "$ONE" in --roster export.csv --column B
    summary_is '[.kept[].id]' '["11"]'
    run -1 page_has out/index.html "ot on the roster"
    run -1 warns "not on the roster"
    put "$RIGHT" again/who_99_903_a.c
    grade "$ONE" again --add
    summary_is '[.attention[].id]' '["12"]'
}

@test "--add merges by problem, and the first download again does not undo a correction" {
    put "$PARTLY" in/ada/a.c
    put "$TWO/right.c" in/ada/b.c
    printf '// Caf\xe9\n' >>in/ada/b.c
    put "$RIGHT" fix/ada/a.c
    grade "$ONE" "$TWO" in
    grade "$ONE" "$TWO" fix --add
    rows_are "ada:30 ada:10"
    summary_is .judged 1
    grade "$ONE" "$TWO" in --add
    rows_are "ada:30 ada:10"
    grade "$ONE" "$TWO" in
    rows_are "ada:10 ada:10"
    warns "copied to out/backup-1"
}

@test "an edited table or page is kept, with a pointer to adjustments.csv" {
    put "$RIGHT" in/{ada,bo}.c
    grade "$ONE" in
    echo mine | tee -a out/grades.csv out/feedback/ada.html
    grade "$ONE" in
    same "$(tail -qn 1 out/grades.edited-1.csv out/feedback/*.edited-1.html)" $'mine\nmine'
    warns "feedback/ada.edited-1.html. Only changes made in adjustments.csv last"
    totals_are "ada:30 bo:30"
    grade "$ONE" in
    summary_is .warnings '[]'
}

@test "the order is rescaling, a problem's changes, the sum, lateness, and the whole's changes" {
    # shellcheck disable=SC2016 # the dollars are jq's
    assignment '{problems: [{problem: $one, points: 50}, {problem: $two}],
        late: {percent: 10, per: "day", max: 25}}'
    put "$PARTLY" in/{a,b,c,d,e}/a.c
    put "$TWO/right.c" in/{a,b,c,d,e}/b.c
    mkdir in/{f,g}
    adjust 'b,1,40,2,,,"Right idea, <b>wrong</b> border"' b,,,1.5,2,, c,,,,9,, d,,,-99,,, e,,7,1,3,, f,2,4,,,,
    grade lab.json in
    totals_are "a:26.67 b:43.10 c:20 d:0 e:8 f:4 g:"
    grep -F '"b","b",43.10,60,graded,late,42,WA,10,AC' out/grades.csv
    page_has out/feedback/b.html "The tests gave 16.67 of 50."
    page_has out/feedback/b.html "set the score to 40. Your teacher added 2 points. Right idea, &lt;b&gt;"
    page_has out/feedback/f.html "Graded by hand 4/10"
}

@test "days are counted from the times that Blackboard and Moodle give" {
    export TZ=EST5
    assignment '{due: "2026-03-08T23:59", late: {percent: 10, per: "day"}}'
    put "$RIGHT" in/L_a_attempt_2026-03-08-23-59-59_a.c in/L_b_attempt_2026-03-09-00-00-00_a.c \
        in/L_c_attempt_2026-03-09-23-59-59_a.c in/L_d_attempt_2026-03-10-00-00-01_a.c
    grade lab.json in
    totals_are "a:30 b:27 c:27 d:24"
    assignment '{due: "2026-03-09T03:00:00Z", timezone: "America/New_York", late: {percent: 50}}'
    grade lab.json in
    totals_are "a:15 b:15 c:15 d:15"

    rm -r in out
    put "$RIGHT" in/{"Ada Quill_11","Bo Moss_12"}_assignsubmission_file/a.c
    assignment '{due: "2026-03-07 22:00", late: {percent: 10, per: "day"}}'
    sed '2s/grading/& - 23 hours 14 mins late/' "$CLASS/moodle.csv" >worksheet.csv
    grade lab.json in --roster worksheet.csv
    totals_are "11:27 12:24 13:"
    assignment '{late: {percent: 10, per: "day"}}'
    sed 's/2 hours late/2 days 2 hours late/' "$CLASS/moodle.csv" >worksheet.csv
    grade lab.json in --roster worksheet.csv
    totals_are "11:30 12:21 13:"
}

@test "days follow the course's clock, whatever the host's zone is" {
    put "$RIGHT" in/L_a_attempt_2026-10-31-20-00-59_a.c in/L_b_attempt_2026-10-31-23-00-00_a.c \
        in/L_c_attempt_2026-11-01-19-30-00_a.c in/L_d_attempt_2026-11-01-20-30-00_a.c
    local due zone
    for due in '"2026-10-31T20:00"' '"2026-10-31T20:00-04:00"' '"2026-11-01T00:00Z", timezone: "America/New_York"'; do
        assignment "{due: $due, late: {percent: 10, per: \"day\"}}"
        for zone in UTC America/New_York; do
            TZ=$zone grade lab.json in --add
            totals_are "a:30 b:27 c:27 d:24"
        done
    done
}

@test "Moodle's own date for a student counts, and the teacher decides where Moodle disagrees" {
    assignment '{due: "2026-03-08T23:59", late: {percent: 10, per: "day"}}'
    put "$RIGHT" in/{A_1,B_2,C_3,D_4,E_5}_assignsubmission_file/a.c
    echo 'Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)' >worksheet.csv
    printf 'Participant %s,"Submitted for grading%s","%s",,30,"Thursday, %s March 2026, 9:00 PM"\n' \
        1,A '' 'Sunday, 15 March 2026, 11:59 PM' 12 \
        2,B ' - 1 day late' 'Wednesday, 11 March 2026, 8:30 PM' 12 \
        3,C '' '' 12 \
        4,D ' - 2 hours late' '' 5 \
        5,E ' - Extension granted until: Friday, 13 March 2026, 1:00 AM' 'Sunday, 8 March 2026, 11:59 PM' 12 >>worksheet.csv
    grade lab.json in --roster worksheet.csv
    totals_are "1:30 2:24 3: 4: 5:30"
    summary_is '[.attention[].id]' '["3","4"]'
    same "$(grep -c ',,30,' out/upload.csv)" 2
    page_has out/index.html "3,,,,no,, or 3,,,,4,,"
    page_has out/feedback/4.html "No grade yet"
    adjust 3,,,,no,, 4,,,,1,,
    grade lab.json in --roster worksheet.csv
    totals_are "1:30 2:24 3:30 4:27 5:30"
}

@test "Moodle's date for the whole class is no override, so it does not silently replace the deadline" {
    put "$RIGHT" in/{A_1,B_2,C_3}_assignsubmission_file/a.c
    echo 'Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)' >worksheet.csv
    printf 'Participant %s,2026-03-%s 23:59,,30,2026-03-%s 21:00\n' \
        1,A,Submitted 15 12 2,B,Submitted 08 08 '3,C,Submitted - 2 days late' 08 11 >>worksheet.csv
    due_on() {
        assignment "{due: \"2026-03-$1T23:59\", late: {percent: 10, per: \"day\"}}"
        grade lab.json in --roster worksheet.csv
        totals_are "$2"
    }
    due_on 08 "1:30 2:30 3:21"
    due_on 14 "1:30 2:30 3:"
    due_on 07 "1:30 2: 3:"
    page_has out/index.html "3,,,,3,, or 3,,,,4,,"
    sed -i '$d' worksheet.csv && rm -r in/C*
    due_on 07 "1:30 2:"
    due_on 08 "1:30 2:30"
}

@test "adjustments.csv as a spreadsheet saves it, and it is never written again" {
    put "$PARTLY" in/{quillada_11_901,mossbo_12_902}_a.c
    mkdir out
    printf 'Lab 3;;\r\n Student ;Comment;ADD;Score;Late\r\n;;;;\r\nBö Moss;Schön;2,5;;No\r\n011;;;12,5\r\n' |
        iconv -f UTF-8 -t CP1252 | tee saved.csv >out/adjustments.csv
    refuses 2 'line 4: "B%F6 Moss" is nobody'"'"'s id, login or name; see --encoding' \
        grade "$ONE" in --roster "$CLASS/canvas.csv" --out out
    grade "$ONE" in --roster "$CLASS/canvas.csv" --encoding CP1252
    totals_are "11:12.50 12:12.50 13:"
    page_has out/feedback/12.html Schön
    page_has out/index.html "13;;0;;;;"
    cmp saved.csv out/adjustments.csv
    touch out/adjustments.xlsx
    grade "$ONE" in --roster "$CLASS/canvas.csv" --encoding CP1252
    warns "adjustments.xlsx is not read"
}

@test "a bad row is refused by its line, and the results stay as they were" {
    put "$PARTLY" in/{1,2}/a.c
    printf '%s\n' id,name '1,Ada Quill' '2,"Quill, Ada"' >roster.csv
    grade "$ONE" in --roster roster.csv
    cp -R out before
    bad() {
        adjust 1,,5,,,, "$2"
        refuses 2 "line 3: $1" grade "$ONE" in --roster roster.csv --no-explain --out out
    }
    bad '"3" is nobody' 3,,5,,,,
    bad '"ada quill" fits 1 and 2' 'ada quill,,5,,,,'
    bad 'there is no problem "9"' 2,9,5,,,,
    bad '"score" is "80%"' 2,,80%,,,,
    bad '"add" is "1.000", which may mean thousands' 2,1.0,,1.000,,,
    bad '"late" is "yes"' 2,,,,yes,,
    bad '2 has no file b.c, among: a.c' 2,1,,,,b.c,
    bad 'it disagrees with line 2' 1,,6,,,,
    bad 'nobody is in group:1234abcd' group:1234abcd,1,,5,,,
    bad '"but late" is under no heading' '2,,5,,,,Good, but late'
    diff -r -x adjustments.csv before out
}

@test "a bad assignment file is refused by its key" {
    put "$RIGHT" in/ada.c
    bad() {
        assignment "$2"
        refuses 2 "$1" grade lab.json in --out out
    }
    bad 'due' '{due: "2026-02-30T10:00"}'
    bad 'timezone' '{timezone: "America/New York"}'
    bad 'late.percent' '{late: {percent: 150}}'
    bad 'late.per' '{late: {percent: 5, per: "week"}}'
    bad 'problems[0].points' '{problems: [{problem: "64", points: "ten"}]}'
    bad 'must list the problems' '{problems: []}'
    refuses 2 "takes the place of all" grade lab.json "$ONE" in --out out
    [ ! -e out ]
}

@test "the lines that the class report offers settle a student and a group, in shards too" {
    put "$PARTLY" in/{a,b}/a.c in/e/first.c
    put "$RIGHT" in/e/final.c
    echo '// Mine.' >>in/b/a.c
    mkdir in/{c,d}
    echo 'int twice(int x) { return 2 * y; }' >in/c/a.c
    printf '\nint twice(int x) { return x + value; }\n' >in/d/mine.c
    grade "$ONE" in
    totals_are "a:10 b:10 c:0 d:0 e:"
    local offered
    mapfile -t offered < <(grep -oE 'group:[0-9a-f]{8},[^<]*|e,1,,,,final.c,' out/index.html |
        sed 's/POINTS/5/; s/COMMENT/Nearly/')
    same "${#offered[@]}" 3
    adjust "${offered[@]}" b,1,20,,,,
    grade "$ONE" in
    totals_are "a:15 b:25 c:5 d:5 e:30"
    summary_is .attention '[]'
    page_has out/feedback/d.html "added 5 points. Nearly"

    local k
    for k in 1 2; do "$JUDGE" grade "$ONE" in --no-explain --shard $k/2 --out s$k >/dev/null; done
    put out/adjustments.csv merged/adjustments.csv
    "$JUDGE" merge s1 s2 --out merged >/dev/null
    cmp {out,merged}/grades.csv
    "$JUDGE" grade "$ONE" in --no-explain --out merged >summary.json
    summary_is .judged 0
}

@test "Moodle gets its pages back, and a comment that is replaced unless the teacher wrote it" {
    put "$PARTLY" in/{"Ada Quill_11","Bö Moss_12"}_assignsubmission_file/a.c
    grade "$ONE" in --roster "$CLASS/moodle.csv"
    same "$(/usr/bin/python3 -c 'import zipfile; print(*zipfile.ZipFile("out/feedback.zip").namelist())')" \
        "Ada Quill_11_assignsubmission_file_/feedback.html Bö Moss_12_assignsubmission_file_/feedback.html"
    cp out/upload.csv export.csv
    adjust $'12,,,3,,,"Schön <b>""so""\nweiter"'
    grade "$ONE" in --roster export.csv
    grep -F '6.67,20.00,Yes,"Sunday, 8 March 2026, 9:14 PM",-,"<p>See ""notes""</p>"' out/upload.csv
    grep -F '8.67,20.00,Yes,"Monday, 9 March 2026, 2:00 AM",-,"Twice: Wrong answer, 10 of 30. Your teacher added 3 points. Sch&#246;n &lt;b&gt;&quot;so&quot; weiter"' out/upload.csv
}

@test "under --exam only the class report has the answers, after a merge or an --add too" {
    put "$PARTLY" in/{ada,bo}.c
    local k folder
    "$JUDGE" grade "$ONE" in --exam --seed 73911 --out out >/dev/null
    for k in 1 2; do "$JUDGE" grade "$ONE" in --exam --seed 73911 --shard $k/2 --out s$k >/dev/null; done
    "$JUDGE" merge s1 s2 --out merged >/dev/null
    "$JUDGE" grade "$ONE" in --add --seed 73911 --out out >/dev/null
    for folder in out merged; do
        page_has $folder/index.html "expected 180, got 0"
        page_has $folder/index.html "input that it fails on"
        run -1 grep -E 'expected 180|fails on|"explanation"' $folder/results.jsonl $folder/feedback/*
        run -1 grep 73911 $folder/feedback/*
    done
}
