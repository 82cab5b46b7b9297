# The teacher reads all that a student handed in, and compares it with known work.
load helpers
load serve_helpers
load fixtures/class/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    put "$RIGHT" in/ada/twice.c in/bo/twice.c
    printf 'First line\r\nSecond <b>line</b>\r\n' >in/ada/README.md
    printf '%%PDF-1.4\n\0\1 first' >in/ada/report.pdf
}

# copy_of ID ENDING: the path of the newest such copy to which the student's page links.
copy_of() {
    echo "out/work/$(grep -oP "href=\"\K[0-9a-f]{32}\.$2" "out/work/$1.html" | head -n 1)"
}

@test "a README, an unused source and a report are the teacher's to read, and nobody else's" {
    echo 'int unused(void) { return 7; }' >in/ada/notes.c
    touch in/ada/empty.txt
    grade "$ONE" in
    rows_are "ada:30 bo:30"
    page_has out/work/ada.html "twice.c judged for 1"
    page_has out/work/ada.html "int unused(void)"
    page_has out/work/ada.html "empty.txt It is empty."
    same "$(grep -A 3 '<h3.*README' out/work/ada.html | tail -n 2)" \
        $'<li><code>First line</code></li>\n<li><code>Second &lt;b&gt;line&lt;/b&gt;</code></li>'
    cmp in/ada/report.pdf "$(copy_of ada pdf)"
    run -1 grep -rE 'First line|work/' out/feedback
}

@test "a student's page or drawing stays text, whatever it is called" {
    for name in a.html b.svg c.pdf d.png e.docx f.heic; do
        echo "<script>alert('$name')</script>" >"in/bo/$name"
    done
    printf '<svg onload="alert(1)">\0' >in/bo/g.svg
    grade "$ONE" in
    same "$(grep -c '&lt;script&gt;' out/work/bo.html)" 6
    run -1 grep -E '<script|<svg' out/work/bo.html
    same "$(find out/work -type f ! -name '*.txt' -printf '%f\n' | sed -E 's/^.{32}//' | sort | paste -sd ' ')" \
        ".pdf ada.html bo.html"
}

@test "long, large and many documents are bounded, and cost no grade" {
    seq 6000 >in/bo/README
    truncate -s 17M in/bo/large.pdf
    for i in {100..220}; do echo "$i" >"in/bo/data$i.txt"; done
    echo 'My design' >in/bo/design.txt
    mkdir in/bo/lab-report
    seq 1200000 >in/bo/lab-report/output.txt
    echo 'The last word' >in/bo/report.md
    grade "$ONE" in
    rows_are "ada:30 bo:30"
    page_has out/work/bo.html "5000 It is too long for this page."
    cmp in/bo/README "$(copy_of bo txt)"
    page_has out/work/bo.html "large.pdf There is no copy"
    page_has out/work/bo.html "output.txt There is no copy"
    page_has out/work/bo.html "My design"
    page_has out/work/bo.html "The last word"
}

@test "documents last through --add, a new version joins the old, and a loss is backed up" {
    archive class.zip ada/twice.c="$RIGHT" ada/report.pdf=in/ada/report.pdf
    grade "$ONE" class.zip
    grade "$ONE" class.zip --add
    run -1 grep Earlier out/work/ada.html
    printf '%%PDF-1.4\n\0\1 second' >second.pdf
    archive late.zip ada/twice.c="$RIGHT" ada/report.pdf=second.pdf
    grade "$ONE" late.zip --add
    local second
    second=$(copy_of ada pdf)
    cmp second.pdf "$second"
    same "$(grep -c 'Open the file' out/work/ada.html)" 2
    grade "$ONE" class.zip
    [ ! -e "$second" ]
    cmp second.pdf "${second/out/out/backup-1}"
    rm "$(copy_of ada pdf)"
    mkdir empty
    grade "$ONE" empty --add
    page_has out/work/ada.html "Its copy is missing"
    grade "$ONE" class.zip --add
    cmp in/ada/report.pdf "$(copy_of ada pdf)"
}

@test "what the teacher wrote in a copy is never lost" {
    cp in/ada/report.pdf in/bo
    grade "$ONE" in
    local copy
    copy=$(copy_of ada pdf)
    echo 'My remarks' >>"$copy"
    mkdir empty
    grade "$ONE" empty --add
    grep -a 'My remarks' "$(copy_of ada pdf)"
    grade "$ONE" in
    summary_is '.warnings | map(contains("was edited"))' '[true]'
    grep -a 'My remarks' "${copy%.pdf}.edited-1.pdf"
    cmp in/ada/report.pdf "$copy"
    echo 'More remarks' >>"$copy"
    rm in/*/report.pdf
    grade "$ONE" in
    grep -a 'More remarks' "$copy"
}

@test "documents need no room in TMPDIR" {
    unshare -rm true || skip "there are no user namespaces"
    grade "$ONE" in
    mkdir disk
    truncate -s 15M in/ada/report.pdf
    unshare -rm sh -c 'mount -t tmpfs -o size=12m none disk && TMPDIR=disk exec "$@"' - \
        "$JUDGE" grade --no-explain "$ONE" in --out out >summary.json
    rows_are "ada:30 bo:30"
    cmp in/ada/report.pdf "$(copy_of ada pdf)"
}

@test "the same work under a student's new id is no loss, but under another's name it is" {
    mv in/ada in/7100
    printf '%s\n' id,name 7100,Ada bo,Bo >roster.csv
    grade "$ONE" in --roster roster.csv
    sed -i s/7100/07100/ roster.csv
    grade "$ONE" in --roster roster.csv
    rows_are "07100:30 bo:30"
    [ ! -e out/backup-1 ]
    mv in/bo in/cy
    grade "$ONE" in --roster roster.csv
    warns "work of 1 student (bo) was in the last run"
}

@test "shards give the files of one run, and a leaver's go" {
    grade "$ONE" in
    for k in 1 2; do "$JUDGE" grade --no-explain "$ONE" in --shard $k/2 --out s$k >/dev/null; done
    "$JUDGE" merge s1 s2 --out merged >/dev/null
    diff -r out/work merged/work
    rm -r in/ada
    grade "$ONE" in
    same "$(ls out/work)" bo.html
}

@test "points for a report do not outlive it without a word" {
    grade "$ONE" in
    adjust 'ada,1,20,,,,The report is thin'
    grade "$ONE" in
    totals_are "ada:20 bo:30"
    echo 'More words' >>in/ada/README.md
    grade "$ONE" in
    totals_are "ada: bo:30"
}

@test "a make project shows its Makefile and picture, and is identical only as a whole" {
    mkdir -p lab/tests made/{ada,bo}
    echo go >lab/tests/1.in
    echo 42 >lab/tests/1.out
    echo '{"title": "Lab", "tests": "tests", "build": {"make": "answer"}}' >lab/problem.json
    printf '#include <stdio.h>\nint n(void);\nint main(void) { printf("%%d\\n", n()); }\n' | tee made/{ada,bo}/answer.c
    printf 'answer:\n\tcc -o answer answer.c n.c\n' | tee made/{ada,bo}/Makefile
    echo 'int n(void) { return 42; }' >made/ada/n.c
    echo 'int n(void) { return 6 * 7; }' >made/bo/n.c
    printf '\x89PNG\r\n\0' >made/ada/plot.png
    grade ./lab made
    page_has out/work/ada.html "cc -o answer answer.c n.c"
    cmp made/ada/plot.png "$(copy_of ada png)"
    run -1 page_has out/index.html "2 students handed in the same"
    cp made/{ada,bo}/n.c
    grade ./lab made
    page_has out/index.html "2 students handed in the same"
}

@test "a report that came through the server is there too" {
    start_class "$ONE"
    hand_in "$(token_of ada)" 1 in/ada/{twice.c,report.pdf}
    stop_server
    grade "$ONE" data
    page_has out/work/ada.html "for problem 1"
    cmp in/ada/report.pdf "$(copy_of ada pdf)"
    page_has out/work/bob.html "Nothing was handed in."
}

@test "each member of a Moodle group has its report, which no zip holds, under --exam too" {
    mkdir moodle
    mv in/ada moodle/Reds_55_assignsubmission_file
    printf '%s\n' 'Identifier,Full name,Status,Group,Grade,Maximum grade' \
        'Participant 11,Ada,,Reds,,100' 'Participant 12,Bo,,Reds,,100' >roster.csv
    grade "$ONE" moodle --roster roster.csv --exam
    cmp moodle/*/report.pdf "$(copy_of 11 pdf)"
    same "$(copy_of 12 pdf)" "$(copy_of 11 pdf)"
    unzip -p out/feedback.zip >handed-back
    run -1 grep -aE 'First line|%PDF' handed-back
}
