# For the tests of packages, checker programs and export.

# package NAME LINE...: writes problem.yaml, and a time limit of two seconds.
package() {
    mkdir -p "$1"
    printf '%s\n' "${@:2}" >"$1/problem.yaml"
    echo 2 >"$1/.timelimit"
}

# add_case PACKAGE PATH INPUT ANSWER
add_case() {
    mkdir -p "$(dirname "$1/data/$2")"
    echo "$3" >"$1/data/$2.in"
    echo "$4" >"$1/data/$2.ans"
}

# program FILE STATEMENTS: a C program that reads a and b first.
program() {
    printf '#include <stdio.h>\nint main(void) { int a, b; scanf("%%d %%d", &a, &b); %s }\n' "$2" >"$1"
}

# zip_with_links FOLDER: writes FOLDER.zip, in which links stay links.
zip_with_links() {
    python3 - "$1" <<'END'
import os, sys, zipfile
with zipfile.ZipFile(sys.argv[1] + ".zip", "w") as archive:
    for folder, folders, files in os.walk(sys.argv[1]):
        for path in (os.path.join(folder, name) for name in folders + files):
            if os.path.islink(path):
                link = zipfile.ZipInfo(path)
                link.external_attr = 0o120777 << 16
                archive.writestr(link, os.readlink(path))
            else:
                archive.write(path)
END
}

# testlib_problem NAME: a problem.json whose checker takes any number that divides the input.
testlib_problem() {
    mkdir -p "$1/tests"
    echo 12 >"$1/tests/1.in"
    echo 3 >"$1/tests/1.ans"
    echo '{"tests": "tests", "languages": ["python"],
           "checker": {"source": "check.c", "protocol": "testlib"}}' >"$1/problem.json"
    echo 'enum { OK, WRONG, PRESENTATION, FAILURE };' >"$1/testlib.h"
    cat >"$1/check.c" <<'END'
#include <stdio.h>
#include "testlib.h"
int main(int count, char **words) {
    int n, got, answer;
    if (count != 4 || fscanf(fopen(words[1], "r"), "%d", &n) != 1 ||
        fscanf(fopen(words[3], "r"), "%d", &answer) != 1 || answer != 3)
        return FAILURE;
    if (fscanf(fopen(words[2], "r"), "%d", &got) != 1)
        return PRESENTATION;
    fprintf(stderr, "the jury has %d\n", answer);
    return got < 0 ? FAILURE : n % got ? WRONG : OK;
}
END
}
