#!/usr/bin/env bats
# An installed judge stands alone, and its manual and completion keep up with its --help.

load helpers

# install_make ARGUMENT...: make, with the judge under test as its already built program.
install_make() {
    make -s -C "$ROOT" BUILD="${JUDGE%/*}" --assume-old="$JUDGE" "$@"
}

setup_file() {
    # Staged, under a strict umask, and then moved: no path may be built in.
    (umask 077 && install_make install DESTDIR="$BATS_FILE_TMPDIR/a stage" PREFIX=/opt/judge)
    export PREFIX_DIR=$BATS_FILE_TMPDIR/moved
    mv "$BATS_FILE_TMPDIR/a stage/opt/judge" "$PREFIX_DIR"
}

commands() {
    "$JUDGE" --help | awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }'
}

options_of() {
    "$JUDGE" "$1" --help | awk '/^  --/ { print $1 }'
}

# offers WORD...: what Tab offers for the last word of `judge WORD...`, sorted, on one line.
offers() {
    PATH=$PREFIX_DIR/bin:$PATH bash -c '
        source "$PREFIX_DIR/share/bash-completion/completions/judge"
        COMP_WORDS=(judge "$@") COMP_CWORD=$#
        _judge judge
        printf "%s\n" "${COMPREPLY[@]}"' bash "$@" | LC_ALL=C sort | paste -sd ' '
}

@test "an installed judge finds a problem by id, from any folder and through a link" {
    ln -s "$PREFIX_DIR/bin/judge" judge
    cp "$ROOT/reference/174.c" file.c
    JUDGE=./judge judge_to_file 174 file.c
    holds '.verdict == "AC"'
}

@test "every problem is installed whole, for every user to read" {
    diff -r "$ROOT/problems" "$PREFIX_DIR/share/judge/problems"
    diff -r "$ROOT/reference" "$PREFIX_DIR/share/judge/reference"
    [ -z "$(find "$PREFIX_DIR" ! -perm -o=r -o -type d ! -perm -o=x)" ]
}

@test "uninstall removes what install made, and keeps a problem that was added" {
    cp -r "$PREFIX_DIR" prefix
    mkdir prefix/share/judge/problems/mine
    touch prefix/share/judge/problems/mine/problem.json
    install_make uninstall PREFIX="$PWD/prefix"
    [ "$(find prefix -type f)" = prefix/share/judge/problems/mine/problem.json ]
    [ "$(ls prefix/share/judge/problems)" = mine ]
}

@test "the manual renders cleanly, with an entry for each command and option and no other" {
    LC_ALL=C MANWIDTH=100 man --warnings -M "$PREFIX_DIR/share/man" judge >manual 2>warnings
    diff /dev/null warnings
    diff <(commands) <(sed -n '/^SYNOPSIS/,/^$/p' manual | awk '$2 ~ /^[a-z]/ { print $2 }')
    diff <(commands) <(sed -nE '/^COMMANDS/,/^OPTIONS/s/^ {5,7}([a-z]+).*/\1/p' manual)
    for command in $(commands); do options_of "$command"; done >options
    diff <(echo --version | sort -u - options) <(sed -nE 's/^ {5,7}(--[a-z-]+).*/\1/p' manual | sort -u)
}

@test "completion offers every command and option" {
    [ "$(offers '')" = "--help --version $(commands | LC_ALL=C sort | paste -sd ' ')" ]
    for command in $(commands); do
        wanted=$({ options_of "$command" && echo --help; } | LC_ALL=C sort | paste -sd ' ')
        [ "$(offers "$command" --)" = "$wanted" ]
    done
}

@test "completion offers problems, files and the values of options" {
    mkdir 1st-folder
    touch '1st try.c'
    [ "$(offers run --seed 5 1)" = "174 1st-folder" ]
    [ "$(offers run --all 174 1)" = "1st try.c 1st-folder" ]
    [ "$(offers gen 64 --out '')" = 1st-folder ]
    [ "$(offers run --form =)" = "function program" ]
    [ "$(offers run --format t)" = "tap text" ]
    [ "$(offers doctor --format t)" = text ]
    [ "$(offers run --seed '')" = "" ]
}
