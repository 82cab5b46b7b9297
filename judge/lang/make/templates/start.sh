#!/bin/sh
# Runs make on the target $1. All files get one old time, so the order in which they came is nothing.
top=$PWD
PATH=$top/tools:/usr/bin:/bin
if [ -n "$JUDGE_FLAGS" ]; then
    /usr/bin/gcc -O1 -fno-pie -DJUDGE_WATCHED -DJUDGE_SANITIZED -c runtime/watched.c -o report.o || exit
    JUDGE_LINK="-xnone $top/report.o $JUDGE_LINK"
fi
cd project && find . -exec touch -t 200101010000 {} + && exec /usr/bin/make --no-print-directory "$1"
