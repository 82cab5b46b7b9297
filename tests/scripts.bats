#!/usr/bin/env bats
# The scripts that set up, package and check. scripts/try-fresh tries them where nothing is installed.
# bats file_tags=plain,unsanitized

load helpers

# Copies the sources and what is built from them to "a tree", keeping the times that make goes by.
copy_tree() {
    mkdir -p "a tree/build"
    cp -rp "$ROOT"/{Makefile,docs,judge,scripts,problems,reference} "a tree"
    cp -rp "$ROOT/build/objects" "a tree/build"
    chmod -R u+w "a tree"
}

@test "two scripts/judge at once build once, keep relative paths and print pure JSON" {
    copy_tree
    cp "$ROOT/reference/174.c" file.c
    "a tree/scripts/judge" run "a tree/problems/174" file.c >first.json 2>first.txt &
    "a tree/scripts/judge" run 174 file.c >second.json 2>second.txt
    wait $!
    jq -es 'map(.verdict) == ["AC", "AC"]' first.json second.json
    [ "$(cat first.txt second.txt | grep -c building)" -eq 1 ]
}

@test "scripts/judge passes on the judge's exit status, also through a link" {
    ln -s "$ROOT/scripts/judge" link
    JUDGE=./link refuses 2 absent.c run 174 absent.c
}

@test "a build that fails is exit 3, with nothing on standard output" {
    copy_tree
    echo 'not C' >>"a tree/judge/cli/main.c"
    run -3 --separate-stderr "a tree/scripts/judge" --version
    [ -z "$output" ]
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr == *main.c*"set-up failed"* ]]
}

@test "install-deps says nothing when nothing is missing" {
    run -0 "$ROOT/scripts/install-deps" build test
    [ -z "$output" ]
}

@test "install-deps names what is missing when it cannot install it" {
    ((EUID != 0)) || skip "root can install"
    # A host without sudo, whose package database has only gcc.
    mkdir bin database
    for tool in bash dpkg-query sort; do ln -s "$(command -v $tool)" bin/; done
    dpkg-query --status gcc >database/status
    run -3 env PATH="$PWD/bin" DPKG_ADMINDIR="$PWD/database" "$ROOT/scripts/install-deps" build
    [[ $output == *"no sudo"*"apt-get install "*" libseccomp-dev "* && $output != *gcc* ]]
}

# Sets $host to scripts/judge on a host that lacks one package, and whose installer only takes notes.
lack_a_package() {
    mkdir bin database
    awk -v RS= -v ORS='\n\n' '!/^Package: similarity-tester\n/' /var/lib/dpkg/status >database/status
    printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
    printf '#!/bin/sh\necho "$*" >>"%s/asked"\nexit 1\n' "$PWD" >bin/apt-get
    chmod +x bin/*
    host=(env PATH="$PWD/bin:$PATH" DPKG_ADMINDIR="$PWD/database" "$ROOT/scripts/judge")
}

@test "scripts/judge asks for what a class needs, and grades even if that cannot be installed" {
    lack_a_package
    "${host[@]}" run --help
    [ ! -e asked ]
    "${host[@]}" grade --help
    "${host[@]}" merge --help
    [ "$(grep -c 'install .* similarity-tester$' asked)" -eq 2 ]
}

@test "on a terminal, scripts/judge uses sudo only after a yes" {
    ((EUID != 0)) || skip "root needs no sudo"
    lack_a_package
    run -0 env SHELL=/bin/bash script -qec "${host[*]@Q} grade --help" /dev/null <<<''
    [[ $output == *"install similarity-tester with sudo?"*"nothing was installed"*"Usage: judge grade"* ]]
    [ ! -e asked ]
    SHELL=/bin/bash script -qec "${host[*]@Q} grade --help" /dev/null <<<y
    grep 'install .* similarity-tester$' asked
}

@test "the scripts refuse what they do not know" {
    JUDGE=$ROOT/scripts/install-deps refuses 2 "unknown job bild" bild
    JUDGE=$ROOT/scripts/lint refuses 2 "unknown check tidier" tidier
    JUDGE=$ROOT/scripts/test refuses 2 tests/absent.bats absent
}

@test "lint finds an include that points up the layers" {
    mkdir -p scripts judge/{base,report}
    cp "$ROOT/scripts/lint" scripts/
    printf '#include <sys/wait.h>\n#include "base/buffer.h"\n' >judge/report/report.c
    scripts/lint layers
    printf '\n#include "report/report.h"\n' >judge/base/buffer.c
    run -1 scripts/lint layers
    [[ $output == *"judge/base/buffer.c:2: base may not include report/report.h"* ]]
}

@test "the package names its dependencies and holds a judge that works" {
    package=$("$ROOT/scripts/package" .)
    depends=$(dpkg-deb --field "$package" Depends)
    for name in libseccomp2 libjansson4 libsqlite3-0 gcc libc6-dev binutils make bubblewrap uthash-dev similarity-tester tzdata; do
        [[ ", $depends," == *", $name"[\ ,]* ]]
    done
    [[ $depends != *g++* ]]
    dpkg-deb --extract "$package" root
    grep -q 'Marijn Haverbeke' root/usr/share/doc/judge/copyright.codemirror
    JUDGE=root/usr/bin/judge judge_to_file 174 "$ROOT/reference/174.c"
    holds '.verdict == "AC"'
}
