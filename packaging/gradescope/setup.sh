#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. It installs the bundled judge.
set -euo pipefail

root=${AUTOGRADER:-/autograder}
problem='' reference='' options=()
# shellcheck source=/dev/null
source "$root/source/settings"

bash "$root/source/judge/scripts/install-deps" build
if ! command -v g++ >/dev/null || ! command -v jq >/dev/null; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends g++ jq
fi
make -s -j2 -C "$root/source/judge" install PREFIX="$root/judge"

judge_file() {
    XDG_CACHE_HOME=$root/cache "$root/judge/bin/judge" run "$problem" "$1" --format text \
        --weak-sandbox "${options[@]}"
}

# The image is not built where it runs, so what this host can enforce is no reason to fail.
cd "$root/source"
judge_file "$reference" ||
    echo "setup.sh: the reference was not accepted here; try it with Test Autograder" >&2

# Each submission starts from this image, and an explanation has only seconds: too few to build
# the known mistakes. Explaining the wrong solutions now leaves them in the cache.
shopt -s nullglob
for wrong in "$problem"/submissions/wrong_answer/*; do
    judge_file "$wrong" >/dev/null || true
done
