# Rosters as registrars and systems give them: headings, workbooks, languages, and Brightspace's.
load helpers
load fixtures/class/helpers
load serve_helpers

two_students() {
    put "$RIGHT" in/0071/a.c
    put "$PARTLY" in/0072/a.c
}

# roster LINE...
roster() {
    printf '%s\n' "$@" >roster.csv
}

names_are() {
    rows_are "$1" '"\(.student.id)=\(.student.name):\(.score // .status)"'
}

# workbook FILE SHEETS: SHEETS is Python for {name: rows}. A name that starts with _ is hidden.
workbook() {
    /usr/bin/python3 - "$@" <<'PYTHON'
import sys, openpyxl
book = openpyxl.Workbook()
book.remove(book.active)
for name, rows in eval(sys.argv[2]).items():
    sheet = book.create_sheet(name)
    sheet.sheet_state = "hidden" if name.startswith("_") else "visible"
    for row in rows:
        sheet.append(row)
book.save(sys.argv[1])
PYTHON
}

@test "a registrar's headings are known, with the halves of a name apart" {
    two_students
    local headings
    for headings in 'MATRIKELNUMMER;FAMILIENNAME;VORNAME' 'ID number;Surname;First name' \
        'Student No.;Family Name;Given Name' 'Matr.-Nr.;Name;Vorname' 'Numéro étudiant;Nom;Prénom' \
        'Matrícula;Apellidos;Nombre' 'NetID;Surname;Name'; do
        roster "$headings" '0071;Alder;Nia' '0072;Birch;Omar' '0073;Cedar;'
        grade "$ONE" in --roster roster.csv
        names_are '0071=Alder, Nia:30 0072=Birch, Omar:10 0073=Cedar:missing'
    done
    roster 序号,姓名,学号 1,王小明,0071 2,陳大文,0072
    grade "$ONE" in --roster roster.csv
    names_are '0071=王小明:30 0072=陳大文:10'
}

@test "titles, repeated headings, a second section and a count at the foot are no students" {
    two_students
    roster 'Class list, CS 101, Fall, Section A' 'Login;registrar' '' 'Student number;Name;First name' \
        "'0071;Nia Alder;Nia" 'Student number;Name;First name' '"=""0072""";Omar Birch;Omar' \
        '0071;Nia Alder;Nia' '-----;;' 'Total;;' '2 students;;'
    grade "$ONE" in --roster roster.csv
    names_are '0071=Nia Alder:30 0072=Omar Birch:10'
    roster id,name 0071,Nia 0071,Omar
    refuses 2 'lines 2 and 3 have the same id' grade "$ONE" in --roster roster.csv --out out
    roster id,name 2.02312E+11,Nia
    refuses 2 'line 2: a spreadsheet has rounded the id' grade "$ONE" in --roster roster.csv --out out
}

@test "where the ids cannot be told, the headings are listed, and --id-column lasts through merge and --add" {
    two_students
    roster 'Kurs 4' 'Kürzel,Name,Email' '0071,Nia,n@x.edu' '0072,Omar,o@x.edu' '0073,Pia,p@x.edu'
    refuses 2 'Line 2 has "Kürzel", "Name", "Email"' grade "$ONE" in --roster roster.csv --out out
    refuses 2 '--id-column "Kurzel" is none of its headings, which are "Kürzel", ' \
        grade "$ONE" in --roster roster.csv --id-column Kurzel --out out
    local k
    for k in 1 2; do
        "$JUDGE" grade --no-explain "$ONE" in --roster roster.csv --id-column kürzel --shard "$k/2" --out "s$k"
    done
    "$JUDGE" merge s1 s2 --out out
    names_are '0071=Nia:30 0072=Omar:10 0073=Pia:missing'
    put "$RIGHT" late/0073/a.c
    grade "$ONE" late --add
    names_are '0071=Nia:30 0072=Omar:10 0073=Pia:30'
    grade "$ONE" late --add --id-column Kürzel
    names_are '0071=Nia:30 0072=Omar:10 0073=Pia:30'
}

@test "--id-column overrides a column of row numbers, and is not for a gradebook" {
    two_students
    roster ID,Code,Name 72,0071,Nia 71,0072,Omar
    grade "$ONE" in --roster roster.csv --id-column Code
    names_are '0071=Nia:30 0072=Omar:10'
    echo 70,0073,Pia >>roster.csv
    grade "$ONE" in --add --roster roster.csv
    names_are '0071=Nia:30 0072=Omar:10 0073=Pia:missing'
    roster Kennung,Rufname 0071,Nia
    grade "$ONE" in --roster roster.csv --id-column Kennung
    warns 'no heading of the roster is known to mean names'
    refuses 2 'leave out --id-column' grade "$ONE" in --roster "$CLASS/canvas.csv" --id-column Section --out out
    refuses 2 '--id-column needs --roster' grade "$ONE" in --id-column Code --out out
}

@test "a workbook's ids keep their zeros and digits, on the one visible sheet that has students" {
    two_students
    put "$RIGHT" in/202312345678901/a.c
    workbook roster.xlsx '{"Notes": [["Fall term"]], "_Old": [["id"], ["9"]], "Empty": [],
        "Class": [["CS 101"], [], [None, "Student number", "Name"], [None, "0071", "Nia \"Bö\", A"],
                  [None, 72, "Omar"], [None, 202312345678901, "Pia"]]}'
    grade "$ONE" in --roster roster.xlsx
    names_are '0071=Nia "Bö", A:30 202312345678901=Pia:30 72=Omar:10'
    rm roster.xlsx
    put "$RIGHT" late/0072/a.c
    grade "$ONE" late --add
    rows_are '0071:30 202312345678901:30 72:30'
}

@test "a workbook is read as it is shown, whichever program wrote it" {
    two_students
    /usr/bin/python3 - <<'PYTHON'
import openpyxl, re, zipfile
book = openpyxl.Workbook()
book.active.append(["id", "name"])
for row, (number, shape) in enumerate([(71, "0000"), (72, "0000"), (48211, '"S"000\\-0000')], 2):
    book.active.append([number, "Nia"])
    book.active.cell(row, 1).number_format = shape
book.save("plain.xlsx")
with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("roster.xlsx", "w") as out:
    for name in plain.namelist():
        text = plain.read(name).decode()
        if name.endswith("sheet1.xml"):
            # A name in two fonts, rows without their numbers, and too small a range.
            text = re.sub('<c r="B3".*?</c>', '<c t="inlineStr"><is><r><t>Om</t></r><r><t>ar</t></r></is></c>', text)
            text = re.sub(r' r="[A-Z]?\d"', "", text).replace("A1:B4", "A1:A2")
        out.writestr(name, text)
PYTHON
    grade "$ONE" in --roster roster.xlsx
    names_are '0071=Nia:30 0072=Omar:10 S004-8211=Nia:missing'
    workbook roster.xlsx '{"A": [["id"], [2.02312345678901e16]]}'
    refuses 2 'a spreadsheet has rounded the id' grade "$ONE" in --roster roster.xlsx --out out
}

@test "a server takes a workbook with --id-column, and follows its changes" {
    workbook roster.xlsx '{"A": [["Code", "Name"], ["0071", "Nia"]]}'
    start_server "$ONE" --roster roster.xlsx --id-column Code --data data
    hand_in "$(token_of 0071)" 1 "$RIGHT"
    workbook next.xlsx '{"A": [["Code", "Name"], ["0071", "Nia"], ["0072", "Omar"]]}'
    mv next.xlsx roster.xlsx
    wait_until grep -q '^0072,Omar,' data/links.csv
    stop_server
    grade "$ONE" data --roster roster.xlsx --id-column Code
    names_are '0071=Nia:30 0072=Omar:missing'
}

# bats test_tags=slow
@test "a workbook that cannot be used is refused with the cause" {
    two_students
    bad() {
        refuses 2 "$1" grade "$ONE" in --roster roster.xlsx --out out
    }
    workbook roster.xlsx '{"A": [["id"], [71]], "B": [["id"], [72]]}'
    bad 'several sheets list students ("A", "B")'
    truncate -s 900 roster.xlsx
    bad 'may be damaged'
    workbook roster.xlsx '{"A": [["x"]], "B": [["Code", "Name"], [71, "Nia"]]}'
    bad 'Line 1 has "Code", "Name"'
    workbook roster.xlsx '{"A": [["id"]] + [["x" * 8000]] * 2200}'
    bad 'the workbook is too large'
    printf '\xd0\xcf\x11\xe0\xa1\0' >roster.xlsx
    bad 'or has a password'
}

@test "Blackboard is read in any language, and another system's unknown language is named" {
    put "$RIGHT" 'in/Lab 4_nalder_poging_2026-03-08-21-14-05_a.c'
    local headings
    for headings in Achternaam,Voornaam,Gebruikersnaam,Student-id 姓,名,用户名,学生编号; do
        roster "$headings,Lab 4 [Totaal aantal punten: 10 Score] |55" Alder,Nia,nalder,1, Birch,Omar,obirch,2,
        grade "$ONE" in --roster roster.csv
        upload_is "$(head -n 1 roster.csv)" Alder,Nia,nalder,1,10.00
    done
    bad() {
        roster "${@:2}"
        refuses 2 "$1" grade "$ONE" in --roster roster.csv --out out
    }
    bad "Blackboard's, in a language" 'Namn,Lab 4 [Poäng: 10] |55' 'Nia Alder,'
    bad 'Moodle worksheet, but not in English, German, Spanish or Portuguese' \
        'Identifiant,"Nom complet",Note,"Note maximale"' 'Participant7301,Nia Alder,,"20,00"'
    bad "Brightspace's export" 'OrgDefinedId,Lab Note en points <Numérique PointsMax:10>,Fin' '#71,,#'
    bad "Brightspace's export" 'Gebruikersnaam,Lab Punten <Numeriek MaxPunten:10>,Einde' '#nalder,,#'
}

@test "Brightspace: the import has the keys, one item and the end mark, and keeps a grade that was typed" {
    put "$RIGHT" in/nalder/a.c in/pcedar/a.c
    put "$PARTLY" in/obirch/a.c
    local item='Lab 3 Points Grade <Numeric MaxPoints:12.5 Weight:16.66666667 Category:Labs>'
    roster "Username,OrgDefinedId,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:5>,$item,Lab 3 Weighted Grade <Numeric MaxPoints:12.5>,Calculated Final Grade Numerator,End-of-Line Indicator" \
        '#nalder,#0071,Alder,Nia,5,,,5,#' '#obirch,#,Birch,Omar,,,,,#' '#pcedar,#0073,Cedar,Pia,,3,,,#' \
        '#qdale,#0074,Dale,Quy,,,,,#'
    refuses 2 'it has "Lab 2", "Lab 3"' grade "$ONE" in --roster roster.csv --out out
    grade "$ONE" in --roster roster.csv --column 'lab 3'
    names_are '0071=Alder, Nia:30 0073=Cedar, Pia:30 0074=Dale, Quy:missing obirch=Birch, Omar:10'
    upload_is "OrgDefinedId,Username,$item,End-of-Line Indicator" '#0071,#nalder,12.50,#' '#,#obirch,4.17,#'
    summary_is '[.kept[].id]' '["0073"]'
    put "$RIGHT" late/qdale/a.c
    grade "$ONE" late --add
    same "$(tail -n 1 out/upload.csv)" '#0074,#qdale,12.50,#'
}

@test "work that is stored under Brightspace's own spelling of a login stays its student's" {
    put "$RIGHT" 'in/#nalder/a.c'
    grade "$ONE" in
    rows_are '#nalder:30'
    roster 'OrgDefinedId,Username,Lab Points Grade <Numeric MaxPoints:5>' '#0071,#nalder,'
    mkdir none
    grade "$ONE" none --add --roster roster.csv
    upload_is "$(head -n 1 roster.csv)" '#0071,#nalder,5.00'
    warns 'export it with Last Name and First Name'
}
