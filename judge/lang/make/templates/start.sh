#!/bin/sh
# Runs make on the target $1. All files get one old time, so the order in which they came is nothing.
top=$PWD
export PATH="$top/tools:/usr/bin:/bin" MAKE=make
if [ -n "$JUDGE_FLAGS" ]; then
    /usr/bin/gcc -O1 -fno-pie -DJUDGE_WATCHED -DJUDGE_SANITIZED -c runtime/watched.c -o report.o || exit
    JUDGE_LINK="-xnone $top/report.o $JUDGE_LINK"
fi
cd project && find . -exec touch -t 200101010000 {} + && make --no-print-directory "$1" || exit
# The judge follows no link to the program $2, so that is done here, inside the sandbox.
if real=$(readlink -e "$2") && [ -L "$2" ] && [ -f "$real" ]; then
    cp --remove-destination "$real" "$2"
fi
