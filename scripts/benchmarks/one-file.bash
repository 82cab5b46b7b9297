# The benchmarks of one submission.
# shellcheck disable=SC2154 # scripts/bench sets root, judge, problem, rounds and work

# The function form has no #include, as on LeetCode; the program is the same code with a driver.
write_solutions() {
    grep -v '^#include' "$root/reference/174.c" >function.c
    printf '#include <%s.h>\n' stdio stdlib string limits math stdbool stdint ctype assert time >program.c
    sed 's/calculateMinimumHP/solve/' function.c - >>program.c <<'EOF'
int main(void) {
    int m, n;
    if (scanf("%d %d", &m, &n) != 2) return 1;
    int **grid = malloc(m * sizeof *grid), *sizes = malloc(m * sizeof *sizes);
    for (int i = 0; i < m; i++) {
        grid[i] = malloc((sizes[i] = n) * sizeof **grid);
        for (int j = 0; j < n; j++)
            if (scanf("%d", &grid[i][j]) != 1) return 1;
    }
    printf("%d\n", solve(grid, m, sizes));
}
EOF
    cat >function.cpp <<'EOF'
#include <bits/stdc++.h>
using namespace std;
class Solution {
public:
    int calculateMinimumHP(vector<vector<int>>& dungeon) {
        int m = dungeon.size(), n = dungeon[0].size();
        vector<int> need(n + 1, INT_MAX);
        need[n - 1] = 1;
        for (int i = m - 1; i >= 0; i--)
            for (int j = n - 1; j >= 0; j--)
                need[j] = max(1, min(need[j], need[j + 1]) - dungeon[i][j]);
        return need[0];
    }
};
EOF
    sed 's/calculateMinimumHP/solve/' function.cpp - >program.cpp <<'EOF'
int main() {
    int m, n;
    scanf("%d %d", &m, &n);
    vector<vector<int>> grid(m, vector<int>(n));
    for (auto &row : grid)
        for (int &cell : row)
            scanf("%d", &cell);
    printf("%d\n", Solution().solve(grid));
}
EOF
}

plain_gcc() { gcc -O2 program.c -lm -o program; }
function_form() { "$judge" run "$problem" function.c; }
program_form() { "$judge" run "$problem" program.c; }
first_run() { XDG_CACHE_HOME=$(mktemp -d -p "$work") function_form; }
endless_loop() { rejected "$judge" run "$problem" loop.c --no-explain; }
explained() { rejected "$judge" run "$problem" "$problem/submissions/wrong_answer/forward-by-need.c"; }
plain_gxx() { g++ -w -O2 program.cpp -o program; }
cpp_program() { "$judge" run "$problem" program.cpp; }
cpp_function() { "$judge" run "$problem" function.cpp; }

# each_case COMMAND...: builds with gcc, then runs every case through the command and checks it.
each_case() {
    local input got expected
    plain_gcc
    for input in cases/*/*.in; do
        "$@" <"$input" >answer
        read -r got <answer
        read -r expected <"${input%.in}.ans"
        [ "$got" = "$expected" ]
    done
}
no_sandbox() { each_case ./program; }
bubblewrap() {
    each_case bwrap --unshare-all --ro-bind /usr /usr --symlink usr/lib /lib \
        --symlink usr/lib64 /lib64 --ro-bind program /program /program
}
under_isolate() {
    isolate --init >/dev/null
    each_case isolate --silent --dir="/work=$work" --run /work/program
    isolate --cleanup
}

bench_run() {
    echo 'int calculateMinimumHP(int **d, int m, int *n) { for (;;); }' >loop.c
    "$judge" gen "$problem" --out cases >output
    explained >output
    local peers=(no_sandbox) peer
    ! bwrap --unshare-all --ro-bind / / true 2>output || peers+=(bubblewrap)
    ! command -v isolate >output || { chmod a+rx "$work" && peers+=(under_isolate); }
    race "$rounds" plain_gcc function_form program_form
    race 5 plain_gcc first_run explained "${peers[@]}"
    race 3 endless_loop
    cpp_program >output
    race 5 plain_gxx cpp_function cpp_program
    local unit
    unit=$(median plain_gcc)
    row 'gcc -O2 alone (the unit)' plain_gcc "$unit"
    row 'judge run, function form' function_form "$unit" 1.0
    row 'judge run, program form' program_form "$unit" 1.75
    row 'judge run, empty cache' first_run "$unit" 15
    row 'judge run, wrong answer explained' explained "$unit"
    for peer in "${peers[@]}"; do row "gcc and a loop: $peer" "$peer" "$unit"; done
    row 'g++ -O2 alone' plain_gxx "$(median plain_gxx)"
    row 'judge run, C++ function' cpp_function "$(median plain_gxx)" 0.25
    row 'judge run, C++ program' cpp_program "$(median plain_gxx)"
    row 'endless loop, in time limits' endless_loop 1000000 3.5
    peak_memory 'peak memory of the judge' "$judge" run "$problem" function.c
}

# write_echo_problem NAME CASES ALLOW
write_echo_problem() {
    mkdir -p "$1/tests"
    echo "{\"tests\": \"tests\", \"allow\": [$3]}" >"$1/problem.json"
    local i
    for ((i = 0; i < $2; i++)); do echo "$i" | tee "$1/tests/$i".{in,out} >output; done
    "$judge" run "$1" echo.c >output
}
lone_case() { "$judge" run lone-1 echo.c --jobs 1; }
lone_cases() { "$judge" run lone-101 echo.c --jobs 1; }
tree_case() { "$judge" run processes-1 echo.c --jobs 1; }
tree_cases() { "$judge" run processes-101 echo.c --jobs 1; }

# A hundredth of what a hundred more cases cost, in units of 10 ms.
bench_processes() {
    printf '%s\n' 'int main(void) { int n; scanf("%d", &n); printf("%d\n", n); }' >echo.c
    local count kind
    for count in 1 101; do
        write_echo_problem "lone-$count" "$count" ''
        write_echo_problem "processes-$count" "$count" '"processes"'
    done
    race 7 lone_case lone_cases tree_case tree_cases
    for kind in lone tree; do
        echo $((($(median "${kind}_cases") - $(median "${kind}_case")) / 100)) >"each_$kind.times"
    done
    row 'one more case' each_lone 10000
    row 'one more case, with processes' each_tree 10000 1
}

# variant NAME JQ_FILTER: a copy of the problem with its declaration changed.
variant() {
    mkdir "$1"
    jq --arg folder "$problem/" "(.reference, .generator, .path_hook) |= \$folder + . | $2" \
        "$problem/problem.json" >"$1/problem.json"
    "$judge" run "$1" function.c >output
}
as_shipped() { function_form; }
more_cases() { "$judge" run cases-x10 function.c; }
more_cells() { "$judge" run cells-x10 function.c; }

# write_long_output MEGABYTES: each line of the answer ends in a space that the output lacks, so
# all of it is compared word by word.
write_long_output() {
    mkdir "output-$1"
    echo "$(($1 * 100000))" >"output-$1/1.in"
    seq -f '%08.0f ' "$(($1 * 100000))" >"output-$1/1.out"
    cat >output.c <<<'int main(void) { int n; scanf("%d", &n); for (int i = 1; i <= n; i++) printf("%08d\n", i); }'
    "$judge" run "output-$1" output.c --time-limit 10000 >output
}
some_output() { "$judge" run output-10 output.c --time-limit 10000; }
more_output() { "$judge" run output-100 output.c --time-limit 10000; }

write_tree() {
    mkdir "tree-$1"
    echo 'int count(struct TreeNode *t) { return t ? 1 + count(t->left) + count(t->right) : 0; }' >tree.c
    jq -n --argjson nodes "$1" '{title: "Nodes", function: "count", returns: "int", reference: "../tree.c",
        params: [{name: "root", type: "TreeNode", length: [0, $nodes], values: [-9999, 9999]}],
        samples: [{input: {root: [1]}, output: 1}]}' >"tree-$1/problem.json"
    "$judge" run "tree-$1" tree.c >output
}
small_tree() { "$judge" run tree-20000 tree.c; }
large_tree() { "$judge" run tree-200000 tree.c; }

bench_scale() {
    # shellcheck disable=SC2016 # jq's variable
    variant cases-x10 '.groups[].cases |= [range(10) as $copy | .[] | .name += "-copy\($copy)"]'
    variant cells-x10 '.params[0] |= (.rows[1] = 632 | .cols[1] = 633)'
    as_shipped >output
    race 11 as_shipped more_cases more_cells
    row 'ten times the cases' more_cases "$(median as_shipped)" 11
    row 'ten times the cells' more_cells "$(median as_shipped)" 11
    peak_memory 'peak memory, ten times the cases' "$judge" run cases-x10 function.c

    write_long_output 10
    write_long_output 100
    write_tree 20000
    write_tree 200000
    race 5 some_output more_output small_tree large_tree
    row 'ten times the output (100 MB)' more_output "$(median some_output)" 11
    peak_memory 'peak memory, 100 MB of output' "$judge" run output-100 output.c --time-limit 10000
    row 'ten times the tree (200,000 nodes)' large_tree "$(median small_tree)" 11
    peak_memory 'peak memory, 200,000 nodes' "$judge" run tree-200000 tree.c
}
