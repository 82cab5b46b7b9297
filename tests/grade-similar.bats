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

# Bo's copy gains a statement, so that the two are no longer equal.
edit_copy() {
    sed -i 's/return sums/while (x < 0) x++;\n&/' in/bo.c
}

# bats test_tags=plain
@test "a copy with changes gets sim_c's figure, among more students than it takes at once" {
    edit_copy
    for i in {10..42}; do
        { cat in/bo.c && echo "#if 0" && printf '+%.0s' $(seq "$i") && printf '\n#endif\n'; } >"in/s$i.c"
    done
    grade "$ONE" in
    local figure
    figure=$(sim_c -p -T in/ada.c in/bo.c | grep -oP 'ada.c consists for \K\d+')
    ((figure > 50 && figure < 100))
    same "$(grep -c "^1,ada,.*,$figure$" out/similar.csv)" 34
    same "$(wc -l <out/similar.csv)" $((1 + 35 * 34 / 2))
}

@test "a long table of values does not hide the code after it" {
    edit_copy
    sed -i "1i int primes[] = {$(seq -s , 6000)};" in/{ada,bo,cy}.c
    grade "$ONE" in
    [[ $(sed -n 2p out/similar.csv) == 1,ada,bo,[89]? ]]
}

@test "Python's starters do not count, and its comments hide nothing" {
    mkdir py 1
    jq '.languages = ["c", "python"] | .params = [("v", "w", "x", "y", "z") | {name: ., type: "int", values: [0, 9]}]
        | (.samples[], .groups[].cases[]).input = {v: 1, w: 1, x: 1, y: 1, z: 1}' "$ONE/problem.json" >1/problem.json
    echo 'int twice(int v, int w, int x, int y, int z) { return v * w * x + y * z; }' >1/right.c
    "$JUDGE" starter ./1 --language python --form program >py/ada.py
    { cat py/ada.py && echo '# Not done yet.'; } >py/bo.py
    echo 'for row in range(1, len(grid) - 1): print([cell * 2 for cell in grid[row][1:] if cell > 0], end=" ")' |
        tee py/{fay,gus}.py >1/starter.py
    cat >py/cy.py <<'PYTHON'
def halves(cells):
    best = [0] * len(cells)
    for row in range(len(cells) // 2): best[row] = max(best[row - 1], cells[row][0] - 1) + 1
    return min(best) // 2 + sum(cell[0] for cell in cells if cell)
PYTHON
    sed -E "s/best/low/g; s/\$/  # it's mine/; 1a\\    '''Halves (a, b),\\n    and more.'''" py/cy.py >py/di.py
    # Only what follows a // tells this one apart.
    sed -E 's|// 2.*|// 3 and [{x: (y, -y)} for x, y in zip(a, b) if not x] or {1, (2, 3), [4]}|' py/cy.py >py/ed.py
    grade ./1 py
    same "$(tail -n +2 out/similar.csv)" 1,cy,di,100
}

@test "sim_c can neither read nor write outside its folder, nor start a process" {
    edit_copy
    mkdir bin
    gcc -x c - -o bin/sim_c -DHERE="\"$PWD\"" <<'C'
#include <stdio.h>
#include <unistd.h>
int main(int count, char **words) {
    int is_free = !!fopen(HERE "/in/ada.c", "r") + !!fopen(HERE "/written", "w") + (fork() >= 0);
    printf("1 consists for %d %% of %s material\n", 70 + is_free, words[count - 1]);
}
C
    PATH=$PWD/bin:$PATH grade "$ONE" in
    PATH=$PWD/bin:$PATH "$JUDGE" merge out --out merged >summary.json
    [ ! -e written ]
    same "$(tail -qn 1 {out,merged}/similar.csv)" $'1,ada,bo,70\n1,ada,bo,70'
}

@test "without Landlock, merge and --weak-sandbox still compare" {
    edit_copy
    gcc "$ROOT/tests/tools/deny.c" -lseccomp -o deny
    local host=(./deny landlock_create_ruleset 38 -- "$JUDGE")
    "${host[@]}" grade "$ONE" in --weak-sandbox --no-explain --out out >summary.json
    "${host[@]}" merge out --out merged >summary.json
    grep ^1,ada,bo, out/similar.csv
    cmp {out,merged}/similar.csv
}

@test "--against gives each student's best match among known solutions, and --add keeps it" {
    mkdir known empty
    mv in/bo.c known/old.c
    sed 's/return sums/while (x < 0) x++;\n&/' known/old.c >known/edited.c
    grade "$ONE" in --against known/
    same "$(tail -n +2 out/similar.csv)" 1,ada,known/old.c,100
    run -1 grep -r known/ out/feedback
    grade "$ONE" empty --add
    same "$(tail -n +2 out/similar.csv)" 1,ada,known/old.c,100
    rm -r known
    grade "$ONE" empty --add
    warns "some work of --against was not compared: --against known: "
    grade "$ONE" in
    summary_is .warnings '[]'
}

@test "--against reads result folders of each release, also for a merge" {
    put in/bo.c last/zed.c
    "$JUDGE" grade --no-explain "$ONE" last --out 2025 >/dev/null
    cp -R "$FIXTURES"/releases/0.[12].0 . && chmod -R u+w 0.*
    for k in 1 2; do "$JUDGE" grade --no-explain "$ONE" in --shard $k/2 --out s$k >/dev/null; done
    "$JUDGE" merge s1 s2 --out out --against 0.1.0/results --against 2025 --against 0.2.0/results >summary.json
    same "$(tail -n +2 out/similar.csv)" $'1,ada,bo,100\n1,ada,2025/zed,100\n1,bo,2025/zed,100'
    for release in 0.1.0 0.2.0; do
        head -n 1 $release/results/state/sources.jsonl | jq -r '(.listings?[0][0].text) // .[0]' >in/cy.c
        grade "$ONE" in --against $release/results
        grep -E "^1,cy,$release/results/48211.*,100$" out/similar.csv
        diff -r $release "$FIXTURES/releases/$release"
    done
}

@test "--against refuses what holds nothing to compare, before anything is judged" {
    mkdir empty
    run -2 grade "$ONE" in --against nowhere
    [[ $output == *"--against nowhere: No such file"* ]]
    run -2 grade "$ONE" in --against empty
    [[ $output == *"--against empty: it holds no source file"* ]]
    [ ! -e out ]
    grade "$ONE" in
    run -2 grade "$ONE" in --against out
    [[ $output == *"is the --out of this run"* ]]
}

@test "a crowd of equal programs is listed with its first alone" {
    put in/ada.c in/s{10..40}.c
    grade "$ONE" in
    same "$(grep -c '^1,ada,.*,100$' out/similar.csv) $(wc -l <out/similar.csv)" "32 33"
}

@test "joined lines and digraphs hide no copy, and a program that is compared in part is named" {
    sed '1a /* *\\\n/' in/ada.c | sed '$i /* */' >in/bo.c
    sed 's/{/<%/g; s/}/%>/g; s/\[/<:/g; s/]/:>/g' in/ada.c >in/cy.c
    { echo '#if 0' && seq 5000 | sed 's/[1-4]/+/g; s/[5-7]/,/g; s/$/ x/' && echo '#endif' && cat in/ada.c; } >in/di.c
    grade "$ONE" in
    rows_are "ada:30 bo:30 cy:30 di:30"
    same "$(tail -n +2 out/similar.csv | paste -sd ' ')" "1,ada,bo,100 1,ada,cy,100 1,bo,cy,100"
    page_has out/index.html "1 too long to compare in full, so a copy may hide after the start di"
    # The joined lines move no mark.
    grep -F '<li class="shared">    return table[x];</li><li class="shared">/* */</li><li class="shared">}</li>' out/index.html
}
