# `judge grade --roster`: the gradebook comes back with the grades, and changes nothing else.
load helpers
load fixtures/class/helpers

canvas_class() {
    put "$RIGHT" in/quillada_11_901_a.c
    put "$PARTLY" in/mossbo_12_902_a.c
}

@test "Canvas: grades are scaled, and a missing student and other columns are left out" {
    canvas_class
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    rows_are "11:30 12:10 13:missing"
    upload_is 'Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (5012)' \
        '    Points Possible,,,,,20.00' '"Quill, Ada",11,S1,aquill,"Sec 1",20.00' \
        '"Moss, Bö",12,S2,bmoss,Sec 1,6.67'
    same "$(tail -n 2 out/grades.csv)" \
        $'"12","Moss, Bö",10,30,graded,,10,WA\r\n"13","Rowan, Hal",,30,missing,,,missing\r'
}

@test "Moodle: the worksheet keeps its mark and its quotes, and says who was late" {
    put "$RIGHT" "in/Ada Quill_11_assignsubmission_file/a.c"
    put "$PARTLY" "in/Bo Moss_12_assignsubmission_file/a.c"
    grade "$ONE" in --roster "$CLASS/moodle.csv"
    rows_are "11:30 12:10* 13:missing"
    sed '2s/,,/,20.00,/; 3s/,,/,6.67,/; 3s/,-,/&"Twice: Wrong answer, 10 of 30."/' \
        "$CLASS/moodle.csv" | cmp - out/upload.csv
}

@test "a table as a German spreadsheet saves it" {
    canvas_class
    local head='Student;ID;Section;Lab (1)\r\nPunkte;;;12,5\r\n' encoding
    for encoding in UTF-16 WINDOWS-1252; do
        printf 'Noten;;;\r\n%b;;;\r\n\r\nQuill, Ada;11;A;\r\nMoss, Bö; 12 ;A' "$head" |
            iconv -f UTF-8 -t "$encoding" >roster.csv
        grade "$ONE" in --roster roster.csv --encoding WINDOWS-1252
        printf '%bQuill, Ada;11;A;12,50\r\nMoss, Bö; 12 ;A;4,17\r\n' "$head" |
            cmp - <(LC_ALL=C sed '1s/^\xef\xbb\xbf//' out/upload.csv)
    done
}

@test "a plain list in Big5 names the students, and gives nothing to upload" {
    put "$RIGHT" in/b01.c
    printf '%s\n' name,id 王小明,b01 陳大文,b02 林美華,b03 | iconv -f UTF-8 -t BIG5 >roster.csv
    grade "$ONE" in --roster roster.csv --encoding BIG5
    rows_are "王小明:30 陳大文:null 林美華:null" '"\(.student.name):\(.score)"'
    [ ! -e out/upload.csv ]
}

@test "a roster in an unnamed encoding keeps its bytes" {
    put "$RIGHT" "in/Иван Иванов_11_assignsubmission_file/a.c"
    worksheet() {
        printf '%s\n' 'Identifier,Full name,Grade,Maximum grade,Feedback comments' \
            "Participant 11,Иван Иванов,$1,9,Хорошо"
    }
    worksheet '' | iconv -f UTF-8 -t CP1251 >roster.csv
    grade "$ONE" in --roster roster.csv
    worksheet 9.00 | iconv -f UTF-8 -t CP1251 | cmp - out/upload.csv
    summary_is '.warnings[0] | test("--encoding")' true
    grade "$ONE" in --roster roster.csv --encoding CP1251
    worksheet 9.00 | cmp - out/upload.csv
    summary_is .judged 1
}

@test "among several assignments the column must be named; an excused student stays so" {
    canvas_class
    printf '%s\n' 'Student,ID,Section,Lab #2 (1),Lab #3 (2)' 'Points Possible,,,5,60' \
        'Ada,11,A,4,' 'Bo,12,A,,EX' >roster.csv
    refuses 2 '"Lab #2 (1)", "Lab #3 (2)"' grade "$ONE" in --roster roster.csv --out out
    grade "$ONE" in --roster roster.csv --column 'Lab #3'
    upload_is 'Student,ID,Section,Lab #3 (2)' 'Points Possible,,,60' 'Ada,11,A,60.00'
}

@test "no grade is uploaded while one of the student's problems needs a look" {
    canvas_class
    put "$RIGHT" in/mossbo_12_903_b.c
    put "$TWO/right.c" in/mossbo_12_904_c.c
    grade "$ONE" "$TWO" in --roster "$CLASS/canvas.csv"
    uploads_are 11:15.00
}

@test "Moodle's numbers are not taken for Canvas's" {
    put "$RIGHT" "in/Ada Quill_12_assignsubmission_file/a.c" "in/Cy_13_assignsubmission_file/a.c"
    grade "$ONE" in --roster "$CLASS/canvas.csv"
    rows_are "11:30 12:missing 13:missing unlisted-13:30"
}

@test "a roster that cannot be trusted is refused with the cause" {
    canvas_class
    bad() {
        sed "$2" "$CLASS/canvas.csv" >roster.csv
        refuses 2 "$1" grade "$ONE" in --roster roster.csv --out out
    }
    bad "no heading is known to mean the students' ids" 1d
    bad "lines 3 and 4 have the same id" 's/,12,/,11,/'
    bad 'line 4: "1.2E+01" is not' 's/,12,/,1.2E+01,/'
    bad 'line 2: the maximum grade is "1.000"' 's/20.00/1.000/'
    bad "line 5: a quotation mark" 's/Hal"/Hal/'
    bad "nobody in it is on the roster" 's/,1\([12]\),/,9\1,/'
    bad "workbook" '1s/^/PK\x03\x04\x00/'
    [ ! -e out ]
}
