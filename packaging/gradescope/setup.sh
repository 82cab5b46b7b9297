#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. It installs the bundled judge.
set -euo pipefail

root=${AUTOGRADER:-/autograder}
problems=() options=()
# shellcheck source=/dev/null
source "$root/source/settings"

bash "$root/source/judge/scripts/install-deps" build
if ! command -v g++ >/dev/null || ! command -v jq >/dev/null; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends g++ jq
fi
# The rule may be in a file that a problem extends, so every one is searched.
if grep -rqszE --include='*.json' '"rule"\s*:\s*"style"' "$root/source/problems" &&
    ! command -v clang-format >/dev/null; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends clang-format
fi
make -s -j2 -C "$root/source/judge" install PREFIX="$root/judge"

# Each submission starts from this image, so all that can be built beforehand is left in the cache.
# The file "keep" stops the judge from pruning it as the image grows old.
export XDG_CACHE_HOME=$root/cache
install -d -m 700 "$XDG_CACHE_HOME/judge"
touch "$XDG_CACHE_HOME/judge/keep"

# The image is not built where it runs, so what this host can enforce is no reason to fail.
cd "$root/source"
shopt -s nullglob

# The judge names the package of a library or a test framework that is missing, one at a time.
install_libraries() {
    local package previous=
    while package=$("$root/judge/bin/judge" run "$1" crash.c --weak-sandbox --no-explain 2>&1 >/dev/null |
        sed -n 's/^judge: .*, install the package \([a-z0-9.+-]*\)$/\1/p' || true) &&
        [[ $package && $package != "$previous" ]]; do
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$package"
        previous=$package
    done
}

for problem in "${problems[@]}"; do
    install_libraries "$problem"
    for file in crash.c crash.cpp "$problem"/submissions/wrong_answer/*; do
        status=0
        "$root/judge/bin/judge" run "$problem" "$file" --weak-sandbox "${options[@]}" \
            >/dev/null 2>warming.log || status=$?
        if ((status > 2)); then
            cat warming.log >&2
            echo "setup.sh: the judge failed here; try it with Test Autograder" >&2
        fi
    done
done
