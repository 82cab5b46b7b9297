#!/bin/sh
# Stands on make's PATH for each compiler. It drops the flags whose programs could not run confined,
# and adds those of a sanitized build.
name=${0##*/}
case $name in
cc) name=gcc ;;
c++) name=g++ ;;
esac
links=yes
for word; do
    shift
    case $word in
    -fsanitize* | -static-lib*san | -pg | --coverage | -fprofile-arcs | -ftest-coverage) continue ;;
    -fdiagnostics-color* | -fcolor-diagnostics) continue ;;
    -c | -S | -E | -M | -MM | -r | -shared | -fsyntax-only) links= ;;
    -static | -s | -Werror* | -pedantic-errors) [ -z "$JUDGE_FLAGS" ] || continue ;;
    esac
    set -- "$@" "$word"
done
# The sanitizers' libraries and the report are gcc's.
case ${JUDGE_FLAGS:+sanitized-}$name in
sanitized-clang) name=gcc ;;
sanitized-clang++) name=g++ ;;
esac
# shellcheck disable=SC2086 # each is a list of flags
exec "/usr/bin/$name" "$@" $JUDGE_FLAGS ${links:+$JUDGE_LINK}
