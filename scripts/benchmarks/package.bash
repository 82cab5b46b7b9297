# The benchmark of verifying an ICPC package.
# shellcheck disable=SC2154 # scripts/bench sets root, judge, problem, rounds and work

# Any two numbers with the given sum are right, so the package needs a checker.
write_package() {
    local i folder
    mkdir -p package/{data/{sample,secret},output_validators/sum,submissions/{accepted,wrong_answer}}
    printf 'name: Split\nvalidation: custom\n' >package/problem.yaml
    for i in {1..20}; do
        echo $((i * 37)) >"package/data/secret/$i.in"
        echo "0 $((i * 37))" >"package/data/secret/$i.ans"
    done
    cp package/data/secret/1.* package/data/sample
    cat >package/output_validators/sum/sum.cpp <<'EOF'
#include <bits/stdc++.h>
int main(int, char **argv) {
    long n, a, b;
    std::ifstream(argv[1]) >> n;
    return std::cin >> a >> b && a + b == n ? 42 : 43;
}
EOF
    for i in {1..8}; do
        folder=accepted
        ((i <= 6)) || folder=wrong_answer
        cat >"package/submissions/$folder/s$i.cpp" <<EOF
#include <bits/stdc++.h>
using namespace std;
int main() {
    long n;
    cin >> n;
    vector<long> parts = {$i, n - $((i <= 6 ? i : 0))};
    sort(parts.begin(), parts.end());
    cout << parts[0] << ' ' << parts[1] << endl;
}
EOF
    done
}

unconfined_submission() {
    local input program=built/${1##*/}
    g++ -O2 "$1" -o "$program.new" && mv "$program.new" "$program"
    [[ $1 == */submissions/* ]] || return 0
    until [ -e built/sum.cpp ]; do sleep 0.01; done
    for input in package/data/*/*.in; do
        # shellcheck disable=SC2094 # both only read it
        "$program" <"$input" | built/sum.cpp "$input" || true
    done
}
export -f unconfined_submission

package_by_script() {
    rm -rf built && mkdir built
    # shellcheck disable=SC2016 # for the inner shell
    printf '%s\n' package/{output_validators,submissions}/*/*.cpp | xargs -P2 -n1 bash -c 'unconfined_submission "$0"'
}

# No program of the package is cached, since each round changes every source.
package_verified() {
    echo "// $EPOCHREALTIME" | tee -a package/{output_validators,submissions}/*/*.cpp >/dev/null
    "$judge" verify package
}

bench_package() {
    write_package
    package_verified >output
    race 3 package_by_script package_verified
    row 'g++ and a loop, a checker and 8 submissions' package_by_script "$(median package_by_script)"
    row 'judge verify of that package' package_verified "$(median package_by_script)" 0.5
}
