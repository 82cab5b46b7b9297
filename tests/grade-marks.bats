# What a teacher gives by hand: marks, comments on lines, and minutes of grace.
load helpers
load fixtures/class/helpers

# assignment KEYS: lab.json, with problem 1 and 20 points for style unless KEYS says otherwise.
assignment() {
    jq -n --arg one "$ONE" --arg two "$TWO" \
        "{problems: [{problem: \$one}], marks: [{name: \"style\", points: 20}]} + ${1:-{\}}" >lab.json
}

# mark LINE...: as `adjust`, with the column "line" too.
mark() {
    adjust "$@"
    sed -i '1s/$/,line/' out/adjustments.csv
}

# placed_are TEXT: "student problem file:line comment" for each comment that stands at a line.
placed_are() {
    same "$(jq -r '"\(.student.id) \(.problem) " + (.changes[]? | select(.line) | "\(.file):\(.line) \(.comment)")' \
        out/results.jsonl | paste -sd '|')" "$1"
}

@test "marks count in the maximum, and their rows wait in adjustments.csv to be filled in" {
    assignment '{late: {percent: 10}, marks: [{name: "style", points: 15}, {name: "Lab report", points: 5}]}'
    put "$RIGHT" in/quillada_11_901_a.c in/mossbo_LATE_12_902_a.c
    grade lab.json in --roster "$CLASS/canvas.csv"
    uploads_are ""
    summary_is '[.attention, [.unmarked[] | .id, .marks[0]]]' '[[],["11","style","12","style"]]'
    grep -F '"Quill, Ada",,50,unmarked,,30,AC,,,' out/grades.csv
    page_has out/index.html "Marks to give"
    same "$(tail -n +2 out/adjustments.csv)" "$(printf '"%s",%s,,,,,\n' \
        'Quill, Ada (11)' style 'Quill, Ada (11)' 'Lab report' 'Moss, Bö (12)' style 'Moss, Bö (12)' 'Lab report')"

    sed -i 's/style,/&10/; 3s/report,/&0/' out/adjustments.csv
    cp out/adjustments.csv typed.csv
    "$JUDGE" grade lab.json in --roster "$CLASS/canvas.csv" --no-explain --out out --format text |
        grep -F '1 student has no total until you give their marks'
    cmp typed.csv out/adjustments.csv
    uploads_are 11:16.00

    printf '%s\n' '12,lab_report,5' '12,style,,-2.5,,,Long lines' 'Gone (99),style,,,,,' >>out/adjustments.csv
    grade lab.json in --roster "$CLASS/canvas.csv"
    totals_are "11:40 12:38.25 13:"
    summary_is '[.unmarked, .totals_moved[].from]' '[[],"unmarked"]'
    grep -F '"style score","Lab report score",late_penalty' out/grades.csv
    grep -F ',38.25,50,graded,late,30,AC,7.50,5,4.25' out/grades.csv
    page_has out/feedback/12.html "Long lines"
    run -1 page_has out/index.html "Marks to give"
}

@test "a total that is set needs no marks, added points are no mark, and too many are pointed out" {
    assignment
    put "$RIGHT" in/{a,b,c,who}/a.c
    printf '%s\n' id,name a,A b,B c,C d,D e,E f,F >roster.csv
    adjust a,,25,,,, b,style,,5,,, c,style,21,,,, d,style,7,,,, 'f,,44,,,,Handed in as who'
    grade lab.json in --roster roster.csv
    totals_are "a:25 b: c:51 d:7 e: f:44 who:"
    summary_is '[.unmarked[].id]' '["b"]'
    warns 'b has points for style under "add"'
    warns "gives C (c) more points than the maximum: 21 of 20 for style"
    page_has out/index.html "gives C (c) more points than the maximum: 21 of 20 for style"
}

@test "a mark and a line are for the work that the teacher saw" {
    assignment
    put "$PARTLY" in/{ada,bo}/a.c
    put "$RIGHT" late/ada/a.c
    mark {ada,bo},style,12,,,,Odd,1
    grade lab.json in
    placed_are "ada 1 a.c:1 Odd|bo 1 a.c:1 Odd"
    grade lab.json late --add
    totals_are "ada: bo:22"
    placed_are "bo 1 a.c:1 Odd"
    page_has out/feedback/ada.html "On line 1, before your latest work: Odd"
    local keep='ada,style,12,,,,Also for the work that came later'
    page_has out/index.html "$keep"
    run -1 page_has out/index.html "Marks to give"
    echo "$keep" >>out/adjustments.csv
    grade lab.json late --add
    totals_are "ada:42 bo:22"
}

@test "a comment goes to the file and line that it names, in shards too" {
    # shellcheck disable=SC2016 # the dollars are jq's
    assignment '{problems: [{problem: $one}, {problem: $two}]}'
    put "$RIGHT" in/{ada,bo}/src/a.c
    put "$TWO/right.c" in/ada/b.c
    printf 'One\nTwo\n' >in/ada/README.md
    mark ada,style,20,,,,, 'ada,style,,-2,,,Magic,B.C : 1' ada,1,,,,,Bare,1.0 ada,,,,,a.c,Beside,1 \
        ada,2,,,,,Unjudged,README.md:2 bo,,,,,,Only,1
    grade lab.json in
    totals_are "ada:58 bo:"
    same "$(jq -r '.changes[]? | "\(.comment) \(.file | sub(".*/"; "")):\(.line)\(.change)"' out/results.jsonl | paste -sd '|')" \
        "Bare a.c:1|Beside a.c:1|Magic b.c:1|Unjudged README.md:2|Only a.c:1"
    page_has out/feedback/ada.html "took off 2 points. See line 1 of b.c."

    local k
    for k in 1 2; do "$JUDGE" grade lab.json in --no-explain --shard $k/2 --out s$k >/dev/null; done
    put out/adjustments.csv merged/adjustments.csv
    "$JUDGE" merge s1 s2 --out merged >/dev/null
    cmp {out,merged}/grades.csv
    diff -r {out,merged}/feedback
    same "$(jq -c .changes merged/results.jsonl)" "$(jq -c .changes out/results.jsonl)"
}

@test "a Moodle group is marked once, and a member's own mark goes first" {
    assignment
    put "$RIGHT" in/{"Team A_1","Team B_2"}_assignsubmission_file/a.c
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade,Feedback comments' >roster.csv
    printf 'Participant %s,,50,\n' '13,Ada,Team A' '14,Bo,Team A' '15,Cy,Team B' >>roster.csv
    grade lab.json in --roster roster.csv
    same "$(tail -n +2 out/adjustments.csv | paste -sd ' ')" "Team A,style,,,,, Team B,style,,,,,"
    mark 'team a,style,18,,,,Shared,1' 14,style,5,,,,Private, 'Team B,style,1,,,,,'
    grade lab.json in --roster roster.csv
    totals_are "13:48 14:35 15:31"
    grep -E 'Ada.*48.00.*style: 18 of 20' out/upload.csv
    unzip -p out/feedback.zip 'Team A*' >a.html
    unzip -p out/feedback.zip 'Team B*' >b.html
    page_has a.html Shared
    run -1 grep Private a.html
    run -1 grep -E 'Shared|Private' b.html
}

@test "a bad mark, line or pick is refused by its cause" {
    assignment
    put "$PARTLY" in/{1/a,2/first}.c
    put "$RIGHT" in/2/final.c
    printf '%s\n' id,name 1,Ada 2,Bo >roster.csv
    grade lab.json in --roster roster.csv
    cp -R out before
    bad() {
        mark 2,1,,,,first.c,, "$2"
        refuses 2 "line 3: $1" grade lab.json in --roster roster.csv --no-explain --out out
    }
    bad 'there is no problem or mark "stile"; use one of 1, style' 1,stile,5,,,,,
    bad '"late" is for a problem, but style is a mark' 1,style,,,no,,,
    bad '"Bo (1)" fits 1 and 2' 'Bo (1),style,5,,,,,'
    bad 'the word COMMENT is still there' 1,1,,5,,,COMMENT,
    bad '"line" is "3-5"' 1,1,,,,,Hm,3-5
    bad '"line" is "a.c:0"' 1,1,,,,,Hm,a.c:0
    bad 'it names a line, but has no comment' 1,1,,,,,,1
    bad '1 has no file b.c, among: a.c' 1,1,,,,,Hm,b.c:1
    bad 'a.c of 1 has no line 900' 1,1,,,,,Hm,900
    bad 'it picks final.c for 2, but line 2 picks first.c' 2,1,,,,final.c,,
    adjust 1,1,,,,,Hm,1
    refuses 2 'add the heading "line"' grade lab.json in --roster roster.csv --no-explain --out out
    diff -r -x adjustments.csv -x journal before out

    bad() {
        assignment "$2"
        refuses 2 "$1" grade lab.json in --out out
    }
    bad 'marks[0].points' '{marks: [{name: "style"}]}'
    bad 'must list at most 64 marks' '{marks: {style: 20}}'
    bad '"Style" is given twice' '{marks: [{name: "style", points: 1}, {name: "Style", points: 1}]}'
    bad 'has the name of problem 1' '{marks: [{name: "twice", points: 1}]}'
    bad 'late.grace_minutes' '{late: {grace_minutes: -1}}'
}

@test "a score that only confirms the judge's is not announced, and offered rows follow moved columns" {
    put "$PARTLY" in/{a,b}/a.c
    printf '%s\n' id,name a,A b,B c,C >roster.csv
    mkdir out
    printf '%s\n' student,mine,score,problem,add,late,file,comment a,,10,1 b,,11,1 >out/adjustments.csv
    grade "$ONE" in --roster roster.csv
    run -1 page_has out/feedback/a.html "set the score"
    page_has out/feedback/b.html "set the score to 11"
    page_has out/index.html c,,0,,,,,
    grep -E 'group:[0-9a-f]{8},,,1,POINTS,,,COMMENT<' out/index.html
}

@test "work within the grace is on time, and past it the days count from the deadline" {
    assignment '{marks: [], due: "2026-03-08T23:59", late: {percent: 10, per: "day", grace_minutes: 15}}'
    put "$RIGHT" in/L_a_attempt_2026-03-09-00-14-59_a.c in/L_b_attempt_2026-03-09-00-15-00_a.c \
        in/L_c_attempt_2026-03-10-00-05-00_a.c again/L_a_attempt_2026-03-09-10-00-00_a.c
    grade lab.json in
    totals_are "a:30 b:27 c:24"
    grade lab.json again --add
    totals_are "a:30 b:27 c:24"

    rm -r in out
    put "$RIGHT" in/{A_1,B_2,C_3}_assignsubmission_file/a.c canvas/a_LATE_1_901_a.c
    echo 'Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)' >worksheet.csv
    printf 'Participant %s,,30,2026-03-%s\n' '1,A,Submitted - 15 mins 30 secs late' '09 00:14' \
        '2,B,Submitted - 16 mins 2 secs late' '09 00:15' \
        '3,C,Submitted - 5 mins late - Extension granted until: 2026-03-12 10:00' '12 10:05' >>worksheet.csv
    grade lab.json in --roster worksheet.csv
    totals_are "1:30 2:27 3:30"
    assignment '{marks: [], late: {grace_minutes: 15}}'
    grade lab.json in --roster worksheet.csv
    rows_are "1:30 2:30* 3:30"

    rm -r out
    assignment '{marks: [], late: {percent: 10, grace_minutes: 15}}'
    grade lab.json canvas
    warns '"grace_minutes" cannot count (1)'
}

@test "a comment stays at its line until its own file changes" {
    # shellcheck disable=SC2016 # the dollars are jq's
    assignment '{problems: [{problem: $one}, {problem: $two}], marks: []}'
    put "$RIGHT" in/{ada,bo}/a.c late/bo/a.c
    put "$TWO/right.c" in/{ada,bo}/b.c late/{ada,bo}/b.c
    echo '// Again' >>late/ada/b.c
    echo One | tee in/{ada,bo}/README >/dev/null
    echo Two >late/bo/README
    mark {ada,bo},,,,,,A,a.c:1 {ada,bo},1,,,,,B,b.c:1 {ada,bo},2,,,,,R,README:1
    grade lab.json in
    grade lab.json late --add
    placed_are "ada 1 a.c:1 A|ada 2 README:1 R|bo 1 a.c:1 A|bo 2 b.c:1 B"
    page_has out/feedback/ada.html "On line 1 of b.c, before your latest work: B"
}

@test "a comment on a document needs one such file, and a line that it has" {
    put "$RIGHT" in/ada/a.c
    mkdir in/ada/{x,y}
    printf 'One\rTwo\r' >in/ada/x/README
    echo Other >in/ada/y/README
    echo %PDF-1.4 >in/ada/report.pdf
    mark ada,,,,,,Hm,x/README:3
    refuses 2 'has no line 3; its last is 2' grade "$ONE" in --no-explain --out out
    mark ada,,,,,,Hm,README:1
    refuses 2 'more than one README' grade "$ONE" in --no-explain --out out
    mark ada,,,,,,Hm,x/README:2 ada,,,,,,Page,report.pdf:7
    grade "$ONE" in
    page_has out/feedback/ada.html "README:2 Hm Two"
}

@test "a mark is no grade for work that the download lacks" {
    assignment
    put "$RIGHT" in/quillada_11_901_a.c {in,part}/mossbo_12_902_a.c
    adjust {11,12},style,10,,,,
    grade lab.json in --roster "$CLASS/canvas.csv"
    grade lab.json part --roster "$CLASS/canvas.csv"
    uploads_are 12:16.00
    summary_is '[.attention, .unmarked]' '[[],[]]'
    grade lab.json in --roster "$CLASS/canvas.csv"
    uploads_are "11:16.00 12:16.00"
}

@test "with marks, the teacher decides whether a report that came late by itself costs points" {
    assignment '{due: "2026-03-08T23:59", late: {percent: 10, per: "day", grace_minutes: 15}}'
    put "$RIGHT" in/L_{a,b}_attempt_2026-03-08-20-00-00_a.c
    mkdir late
    echo %PDF-1.4 | tee late/L_{a_attempt_2026-03-11-10,b_attempt_2026-03-09-00}-05-00_report.pdf
    grade lab.json in
    grade lab.json late --add
    adjust {a,b},style,20,,,,
    grade lab.json late --add
    totals_are "a: b:50"
    page_has out/index.html "the code came on time, but report.pdf came 3 days late"
    page_has out/index.html a,,,,3,,
    echo a,,,,3,, >>out/adjustments.csv
    grade lab.json late --add
    totals_are "a:35 b:50"
}

@test "a report is late by Canvas's mark, and on time within Moodle's extension" {
    assignment '{late: {percent: 10}}'
    put "$RIGHT" in/a_1_901_a.c moodle/A_1_assignsubmission_file/a.c
    mkdir late
    echo %PDF-1.4 | tee late/a_LATE_1_902_report.pdf moodle/A_1_assignsubmission_file/report.pdf
    grade lab.json in
    grade lab.json late --add
    page_has out/index.html "the code came on time, but report.pdf came 1 day late"

    rm -r out
    printf '%s\n' 'Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)' \
        'Participant 1,A,Submitted - Extension granted until: 2026-03-13 10:00,,50,2026-03-12 09:00' >worksheet.csv
    adjust 1,style,20,,,,
    grade lab.json moodle --roster worksheet.csv
    run -1 warns "nothing makes work late"
    assignment '{due: "2026-03-08T23:59", late: {percent: 10}}'
    grade lab.json moodle --roster worksheet.csv
    totals_are 1:50
}

@test "an exam's pages and Moodle's comment have the marks and the comments on lines" {
    assignment
    put "$PARTLY" in/Ada_13_assignsubmission_file/a.c
    printf '%s\n' 'Identifier,Full name,Grade,Maximum grade,Feedback comments' 'Participant 13,Ada,,50,' >roster.csv
    mark '13,style,18,,,,"Name <it>, ""x""",1'
    grade lab.json in --roster roster.csv --exam
    totals_are 13:28
    page_has out/feedback/13.html 18/20
    page_has out/feedback/13.html "Your teacher: Name &lt;it&gt;"
    grep -E '28.00.*comment on a.c:1: Name &lt;it&gt;, &quot;x&quot;.*style: 18 of 20' out/upload.csv
}

@test "a total that is handed over follows the work, and one that is copied is pointed out" {
    assignment
    put "$PARTLY" in/{a,who}/a.c
    put "$RIGHT" own/b/a.c
    printf '%s\n' id,name a,A b,B >roster.csv
    local row='b,,,,,,Handed in as who'
    adjust "$row" a,,8,,,,
    grade lab.json in --roster roster.csv
    totals_are "a:8 b: who:"
    summary_is '[.unmarked[].id]' '["who"]'
    warns "line 3 of adjustments.csv sets the whole total of a; if it is a mark"
    page_has out/index.html "it takes the total of who"
    adjust "$row" who,style,12,,,, who,1,,3,,,
    grade lab.json in --roster roster.csv
    totals_are "a: b:25 who:25"
    page_has out/feedback/b.html "he work was handed in as who"
    run -1 warns "not on the roster"
    grade lab.json own --add
    totals_are "a: b: who:25"

    adjust 'b,,22,,,,Handed in as who' who,style,12,,,, who,1,,3,,,
    grade lab.json own --add
    warns "gives b a score of 22 for the work of who, which has 25"
}

@test "marks follow work that a mended roster gives to its owner" {
    assignment
    put "$RIGHT" in/{"40101-5 - Ada Quill","40108-5 - Wei Li"}" - Mar 8, 2026 914 PM"/a.c
    printf '%s\n' id,name '1,Ada Quill' {7,8}',Wei Li' >roster.csv
    mark 'Wei Li (40108),style,8,,,,Hm,1'
    grade lab.json in --roster roster.csv
    totals_are "1: 40108:38 7: 8:"
    printf '%s\n' id,name,login '1,Ada Quill,' '7,Wei Li,40108' '8,Wei Li,40109' >roster.csv
    grade lab.json in --roster roster.csv
    totals_are "1: 7:38 8:"
    placed_are "7 1 a.c:1 Hm"
}

@test "a report that is withdrawn reopens its mark, and its comment stops no run" {
    assignment
    put "$RIGHT" {in,again}/ada/a.c
    echo One >in/ada/README
    mark ada,style,20,,,,Hm,README:1
    grade lab.json in
    grade lab.json again
    totals_are ada:
    page_has out/index.html "Give the mark anew"
    page_has out/feedback/ada.html "On line 1 of README, before your latest work: Hm"
}

@test "a late policy that can make nobody late is pointed out" {
    assignment '{marks: [], late: {percent: 10}}'
    put "$RIGHT" in/L_a_attempt_2026-03-09-00-14-59_a.c
    grade lab.json in
    warns 'a late policy but no "due"'
}
