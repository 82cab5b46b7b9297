# `judge grade` lists programs that are alike, for the teacher alone.
load helpers
load fixtures/class/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir in
    cat >in/ada.c <<'C'
int twice(int x) {
    int table[100] = {0};
    for (int i = 1; i <= x; i++) {
        table[i] = table[i - 1] + 2;
        if (table[i] > 1000)
            return -1;
    }
    return table[x];
}
C
    sed 's/table/sums/g; s/ {$/\n{ \/\/ Mine.\n/' in/ada.c >in/bo.c
    cat >in/cy.c <<'C'
static int add(int a, int b) { return b ? add(a ^ b, (a & b) << 1) : a; }
int twice(int x) { switch (x) { case 0: return 0; default: return add(x, x); } }
C
}

@test "a copy is found in spite of names, comments and layout, and changes no grade or page" {
    grade "$ONE" in
    same "$(cat out/similar.csv)" $'problem,student_a,student_b,percent\n1,ada,bo,100'
    rows_are "ada:30 bo:30 cy:30"
    page_has out/index.html "100% alike ada and bo"
    grep -F '<li class="shared">        sums[i] = sums[i - 1] + 2;' out/index.html
    run -1 grep -iE 'alike|similar|\bbo\b' out/feedback/ada.html
}

@test "a copy is found while its student waits for a pick" {
    put in/bo.c two/bo/a.c
    put in/cy.c two/bo/b.c
    put in/ada.c two/ada/a.c
    grade "$ONE" two
    rows_are "ada:30 bo:ambiguous"
    same "$(tail -n 1 out/similar.csv)" 1,ada,bo,100
}

@test "the starter does not count" {
    cp -R "$ONE" 1 && chmod -R u+w 1
    cp in/ada.c 1/starter.c
    grade ./1 in
    same "$(cat out/similar.csv)" problem,student_a,student_b,percent
}

@test "without sim_c there is a note, and everything else" {
    grade "$ONE" in --shard 1/1
    PATH=/nowhere "$JUDGE" merge out --out merged >summary.json
    warns "install the package similarity-tester"
    page_has merged/index.html "install the package similarity-tester"
    [ ! -e merged/similar.csv ]
    cmp {out,merged}/grades.csv
}
