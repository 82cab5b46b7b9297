# `judge grade`: Brightspace's download, and people who are in a download twice.
load helpers
load fixtures/class/helpers

NIA='40117-88231 - Nia Alder' OMAR='40152-88231 - Omar Birch'

due() {
    printf '{"problems": [{"problem": "%s"}], "due": "%s", "late": {"percent": 10, "per": "day"}}' \
        "$ONE" "$1" >lab.json
}

roster_of() {
    printf '%s\n' id,username,name "$@" >roster.csv
}

feedback_is() {
    same "$(/usr/bin/python3 -m zipfile -l out/feedback.zip | sed -E '1d; s/ +[0-9-]{10} .*//')" \
        "$(printf '%s\n' "$@")"
}

@test "the latest attempt counts, with its time, in folders and in flat files" {
    due 2026-03-09T23:59
    put "$PARTLY" "in/$NIA - Mar 9, 2026 914 AM/a.c" "in/$OMAR - Mar 9, 2026 1201 AM - a.c"
    put "$RIGHT" "in/$NIA - Mar 10, 2026 1200 AM/a.c"
    archive "in/$OMAR - Mar 9, 2026 1159 PM - my - Mar 1, 2026 100 AM - x_1_2_a.zip" "a.c=$RIGHT"
    echo '<html></html>' >in/index.html
    grade lab.json in
    rows_are "40117:30* 40152:30"
    rows_are "Nia Alder Omar Birch" .student.name
    summary_is .warnings '[]'
    feedback_is "$NIA - Mar 10, 2026 1200 AM/feedback.html" "$OMAR - Mar 9, 2026 1159 PM/feedback.html"
}

@test "times are read in other languages, and one that is not sure is refused" {
    local id=10 time
    due 2026-03-14T21:13
    for time in 'Mar 15, 2026 914 PM' '15 March 2026 9_14 PM' '15 mars 2026 21 h 14' \
        '15 de marzo de 2026 914 p. m.' '15. März 2026 2114' '15 maart 2026 2114' '2026-03-15 2114' \
        '15-03-2026 2114' '2026年3月15日 下午 0914' $'Mar 15, 2026 9:14\xe2\x80\xafPM (1)'; do
        put "$RIGHT" "in/$((id++))-7 - Nia Alder - $time/a.c"
    done
    grade lab.json in
    rows_are "2 2 2 2 2 2 2 2 2 2" .days_late
    for time in '03-04-2026 2114' '15 maaliskuuta 2026 2114' 'Feb 30, 2026 914 PM'; do
        rm -rf in
        put "$RIGHT" "in/$NIA - $time - Mar 1, 2026 100 AM - a.c"
        run -2 grade lab.json in
        [[ $output == *"$time"*"cannot be read for sure"* ]]
    done
}

@test "a problem takes the latest attempt that has it, and a part sent alone is held" {
    put "$RIGHT" "in/$NIA - Mar 3, 2026 914 PM/a.c" "in/$NIA - Mar 4, 2026 914 PM/report.pdf"
    local old="in/$OMAR - Mar 3, 2026 914 PM"
    printf '#include "by.h"\nint twice(int x) { return BY * x; }\n' >uses.c
    put uses.c "$old/a.c" "in/$OMAR - Mar 4, 2026 914 PM/a.c" "in/$OMAR - Mar 5, 2026 914 PM/a.c"
    echo '#define BY 2' >"$old/by.h"
    due 2026-03-03T23:59
    grade lab.json in
    rows_are "40117:30 40152:unreadable*"
    page_has out/index.html "It came 1 day late"
    message_has 40152 "Only an earlier attempt has by.h"
}

@test "the roster's students are found by name or login, and namesakes are never guessed" {
    roster_of '1,nalder,Nia Alder' '2,obirch,Omar Birch' '3,obirch2,Omar Birch' \
        '4,cfen,Cy Fen' '5,cfen2,Cy Fen' '6,dlow,Di Low'
    local time='Mar 3, 2026 914 PM'
    put "$RIGHT" "in/$NIA - $time/a.c" "in/$OMAR - $time/a.c" "in/70-88231 - cfen2 Cy Fen - $time/a.c" \
        "in/71-88231 - Di Low - $time/a.c" "in/72-88231 - Di Low - $time/a.c"
    grade "$ONE" in --roster roster.csv
    rows_are "1:30 2:missing 3:missing 4:missing 40152:30 5:30 6:missing 71:30 72:30"
    warns "two students on the roster have that name"
    sed -i '1s/$/,Login/; /^3,/s/$/,40152/; /^6,/s/$/,72/' roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "1:30 2:missing 3:30 4:missing 5:30 6:30 71:30"
}

@test "--add keeps attempts in the order of their times, and takes a roster that comes later" {
    due 2026-03-04T23:59
    put "$RIGHT" "new/$NIA - Mar 4, 2026 914 PM/a.c" "new/71-88231 - Di Low - Mar 4, 2026 914 PM/a.c" \
        "new/72-88231 - Di Low - Mar 4, 2026 914 PM/a.c"
    put "$PARTLY" "old/$NIA - Mar 3, 2026 914 PM/a.c" "$NIA - Mar 5, 2026 914 PM/a.c"
    grade lab.json new
    roster_of '1,nalder,Nia Alder' '6,dlow,Di Low'
    grade lab.json old --add --roster roster.csv
    rows_are "1:30 6:missing 71:30 72:30"
    grade lab.json "$NIA - Mar 5, 2026 914 PM" --add
    grade lab.json new --add
    rows_are "1:10* 6:missing 71:30 72:30"
    put "$RIGHT" "other/99-88231 - Nia Alder - Mar 6, 2026 914 PM/a.c"
    grade lab.json other --add
    rows_are "1:ambiguous* 6:missing 71:30 72:30"
}

@test "a group's latest attempt goes to each of its members" {
    put "$PARTLY" "in/501-88231 - Lab A - Team 1 - Nia Alder - Mar 3, 2026 914 PM/a.c"
    put "$RIGHT" "in/501-88231 - Lab A - Team 1 - Omar Birch - Mar 4, 2026 914 PM/a.c"
    grade "$ONE" in
    rows_are "Lab A - Team 1 30" '.student.name, .score'
    rm -r out
    roster_of '1,nalder,Nia Alder' '2,obirch,Omar Birch'
    run -2 grade "$ONE" in --roster roster.csv
    [[ $output == *'a column "Group"'* ]]
    sed -i '1s/$/,Group/; 2,$s/$/,Lab A - Team 1/' roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "1:30 2:30"
    feedback_is "501-88231 - Lab A - Team 1 - Omar Birch - Mar 4, 2026 914 PM/feedback.html"
}

@test "two names that may be one person's are both held, whatever the layout" {
    local name held=(ada.c ada_v2.c bo/a.c 'bo (1)/a.c' cyfen_1.c cyfen_2.c 48211.c 48211-final.c
        dee_2026-03-03_2114/a.c dee_2026-03-04_0900/a.c 'Eli Roe - sum.c' 'Eli Roe - list.c'
        '9001_Fay Orr/a.c' '9017_Orr, Fay/a.c' 'gus Mar 3, 2026 914 PM.c' 'Gus 4 March 2026.c'
        ivy_q1.c ivy_q2.c kim_1772572440.c kim_1772658840.c)
    local apart=(student_1.c student_2.c s20260301.c s20260302.c submission_101/a.c
        submission_102/a.c jsmith.c jsmith2.c hal_ash.c hal_elm.c 7001_lee.c 7002_lee.c)
    for name in "${held[@]}"; do put "$RIGHT" "in/$name"; done
    for name in "${apart[@]}"; do put "$PARTLY" "in/$name"; done
    grade "$ONE" in
    summary_is '[.statuses.ambiguous, .statuses.graded]' "[${#held[@]},${#apart[@]}]"
    same "$(jq -r '.score // empty' out/results.jsonl | sort -u)" 10
    warns "taken for another student: 7001_lee, 7002_lee, hal_ash, hal_elm, jsmith, jsmith2;"
}

# bats test_tags=slow
@test "classmates whose names only look alike keep their grades, and a run-on version gets a word" {
    local name names=(20230115_wu 20230116_wu 1_2 2_1 student_1 team-1 section_1_7 section_7_1 section_1_8 li_wei li_wei_ming anna anna_v
        'Bo Moss - Linked List' 'Cy Fen - Linked List' AdaQuill ada_quillon DeeRoe DeeRoeFinal kim kimv2)
    for name in "${names[@]}"; do put "$PARTLY" "in/$name.c"; done
    grade "$ONE" in
    summary_is .statuses.graded "${#names[@]}"
    rm -r out in/{*_wu.c,section*,li_*,anna*,*List.c}
    grade "$ONE" in
    warns "another student: DeeRoe, DeeRoeFinal, kim, kimv2;"
    rm -r in out
    put "$PARTLY" in/ada_{1,2,3}.c in/bo.c
    grade "$ONE" in
    rows_are "ada_1:ambiguous ada_2:ambiguous ada_3:ambiguous bo:10"
}

@test "a student's grade waits while a stranger may be them, until a roster or a score settles it" {
    printf '%s\n' id,name,login '1,Ada Quill,aquill' '2,Bo Moss,bmoss' >roster.csv
    put "$PARTLY" in/aquill.c in/bmoss.c
    put "$RIGHT" late/aquill2.c
    grade "$ONE" in --roster roster.csv
    grade "$ONE" late --add
    rows_are "1:ambiguous 2:10 aquill2:ambiguous"
    adjust 1,1,30,,,,
    grade "$ONE" late --add
    rows_are "1:30 2:10 aquill2:ambiguous"
    adjust
    echo '3,Al Quill,aquill2' >>roster.csv
    mkdir empty
    grade "$ONE" empty --add --roster roster.csv
    rows_are "1:10 2:10 3:30"
    put "$RIGHT" again/bo_moss_again.c
    grade "$ONE" again --add
    rows_are "1:10 2:ambiguous 3:30 bo_moss_again:ambiguous"
}

@test "the download and the grade export give an import, from shards too" {
    put "$PARTLY" "in/$NIA - Mar 3, 2026 914 PM/a.c" "in/$OMAR - Mar 3, 2026 914 PM/a.c"
    put "$RIGHT" "in/$NIA - Mar 4, 2026 1002 AM/a.c"
    printf '%s\n' 'OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:3>,End-of-Line Indicator' \
        '#1,Alder,Nia,,#' '#2,Birch,Omar,,#' >roster.csv
    local k
    for k in 1 2; do
        "$JUDGE" grade --no-explain "$ONE" in --roster roster.csv --shard "$k/2" --out "shards/$k"
    done
    "$JUDGE" merge shards/* --out out
    same "$(tail -n +2 out/upload.csv | paste -sd ' ' | tr -d '#\r')" "1,3.00, 2,1.00,"
    feedback_is "$NIA - Mar 4, 2026 1002 AM/feedback.html" "$OMAR - Mar 3, 2026 914 PM/feedback.html"
}

@test "shards hold one person's two names as a single run does, after --add too" {
    shards() {
        local k
        for k in 1 2 3; do
            "$JUDGE" grade --no-explain "$ONE" "$@" --shard "$k/3" --out "shards/$k" || return
        done
    }
    put "$PARTLY" in/{ada,ada_v2,bo,cy,dee}.c
    put "$RIGHT" late/{bo_v2,cy_final,dee}.c
    shards in
    shards late --add
    "$JUDGE" merge shards/* --out out >summary.json
    rows_are "ada:ambiguous ada_v2:ambiguous bo:ambiguous bo_v2:ambiguous cy:ambiguous cy_final:ambiguous dee:30"
    summary_is '[.warnings[] | select(test("is new"))]' '["bo_v2 is new to the class","cy_final is new to the class"]'
    roster_of 1,dee,Dee
    run -2 shards late --add --roster roster.csv
    [[ $output == *"the roster knows dee as 1"* ]]
}

@test "one added file is read as the class was, whatever its student called it" {
    local name
    put "$RIGHT" in/quillada_48211_9001_a.c in/licy_48213_9002_a.c
    grade "$ONE" in
    for name in 9003_48211_attempt_2026-03-08-21-14-05 '9004_Ada Quill_48211_assignsubmission_file'; do
        put "$PARTLY" "licy_LATE_48213_${name}_a.c"
        grade "$ONE" "licy_LATE_48213_${name}_a.c" --add
        rows_are "48211:30 48213:10*"
    done
    rm -r in out
    put "$RIGHT" in/Lab_{48211,48213}_attempt_2026-03-08-21-14-05_a.c
    put "$PARTLY" late/Lab_48213_attempt_2026-03-09-21-14-05_48211_assignsubmission_file_a.c
    grade "$ONE" in
    grade "$ONE" late --add
    rows_are "48211:30 48213:10"
}
