#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # no test reads a variable that another one set
# The cache makes the judge faster, and never changes a verdict.

# bats file_tags=both-users
load helpers

TWICE=$FIXTURES/twice
GOOD=$TWICE/reference.c

# damage HOW PATH
damage() {
    case $1 in
    byte) # It keeps its size and its time.
        touch -r "$2" stamp
        printf '\x07\x07' | dd of="$2" bs=1 seek=$(($(stat -c %s "$2") / 2)) conv=notrunc status=none
        touch -r stamp "$2"
        ;;
    empty) : >"$2" ;;
    closed) chmod 0 "$2" ;;
    missing) rm -r "$2" ;;
    file) rm -r "$2" && touch "$2" ;;
    folder) rm "$2" && mkdir "$2" && touch "$2/inner" && chmod 500 "$2" ;;
    pipe) rm "$2" && mkfifo "$2" ;;
    link) rm -r "$2" && ln -s "$2" "$2" ;;
    esac
}

# mends HOW PATH: after that damage the verdict is right, and the entry has been made anew.
mends() {
    echo "damage: $*"
    local entry=${2#"$XDG_CACHE_HOME"/judge/} held
    entry=$XDG_CACHE_HOME/judge/${entry%%/*}
    # Holding the old folder open keeps its inode number from being used again.
    exec {held}<"$entry"
    damage "$@"
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    [[ -d $entry && ! $entry -ef /proc/self/fd/$held ]]
    exec {held}<&-
}

# bats test_tags=plain
@test "a cache entry is made anew, however it was damaged" {
    export XDG_CACHE_HOME=$PWD/cache
    "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    local how suite=("$PWD"/cache/judge/suite-*) header=("$PWD"/cache/judge/toolchain-*/*.gch)
    mends byte "${header[0]}"
    for how in byte empty closed missing folder pipe link; do
        mends "$how" "${suite[0]}/index"
    done
    for how in byte missing folder pipe; do
        mends "$how" "${suite[0]}/checksum"
    done
    for how in closed file link; do
        mends "$how" "${suite[0]}"
    done
}

# bats test_tags=plain
@test "a cache that others can write is not used, and doctor says so" {
    mkdir -p cache/judge
    chmod 770 cache/judge
    XDG_CACHE_HOME=$PWD/cache "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    [ -z "$(ls -A cache/judge)" ]
    # With no compiler, the other checks take no time.
    XDG_CACHE_HOME=$PWD/cache run -3 "$JUDGE" doctor --format text --compiler absent/cc
    [[ $output == *"absent  cache"*"only this user can write"* ]]
}

@test "root can judge with a cache inside another user's private folder" {
    ((EUID == 0)) || skip "root only"
    install -d -o nobody -m 700 theirs
    XDG_CACHE_HOME=$PWD/theirs/cache "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
}

# bats test_tags=plain
@test "a cache outlasts a container image, and is pruned unless it is marked to be kept" {
    export XDG_CACHE_HOME=$PWD/cache
    printf '#!/bin/sh\nexec gcc "$@"\n' | install /dev/stdin my-gcc
    local command=("$JUDGE" run "$TWICE" "$GOOD" --compiler "$PWD/my-gcc") entries
    "${command[@]}" >/dev/null
    # Like an image, this format keeps whole seconds only.
    tar --format=gnu -cf image.tar cache my-gcc
    rm -r cache my-gcc
    tar -xpf image.tar
    entries=$(stat -c '%n %i' cache/judge/*)
    "${command[@]}" >/dev/null
    [ "$(stat -c '%n %i' cache/judge/*)" = "$entries" ]

    mkdir -m 700 cache/judge/unused
    touch -d '31 days ago' cache/judge/unused/checksum cache/judge/keep
    "${command[@]}" --seed 2 >/dev/null
    [ -d cache/judge/unused ]
    rm cache/judge/keep
    "${command[@]}" --seed 3 >/dev/null
    [ ! -d cache/judge/unused ]
}

@test "the cache follows a change of the reference" {
    cp -r "$TWICE" changing
    chmod -R u+w changing
    "$JUDGE" run changing "$GOOD" >/dev/null
    echo 'int twice(int n) { return n == 21 ? 42 : 0; }' >changing/reference.c
    judge_to_file changing "$GOOD" --seed 2
    holds '.verdict == "WA"'
    judge_to_file changing "$GOOD"
    holds '.verdict == "WA"'
}

@test "it works with no home folder and with a cache that cannot be made, and leaves no file" {
    mkdir tmp
    TMPDIR=$PWD/tmp env -u HOME -u XDG_CACHE_HOME "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    touch plain-file
    TMPDIR=$PWD/tmp XDG_CACHE_HOME=$PWD/plain-file "$JUDGE" run "$TWICE" "$GOOD" >/dev/null
    [ -z "$(ls -A tmp)" ]
}

@test "judges that share an empty cache all get it right" {
    local pids=() pid
    for _ in 1 2 3; do
        XDG_CACHE_HOME=$PWD/cache "$JUDGE" run "$TWICE" "$GOOD" >/dev/null &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    [ -z "$(find cache -name '.judge-scratch*')" ]
}
