#!/bin/sh
# Stands on the PATH for make. It runs one job at a time, so that no result depends on the host's load.
if [ "${MAKELEVEL:-0}" -ge 10 ]; then
    echo "make: *** make has called itself 10 times over; it may do so without end" >&2
    exit 2
fi
exec /usr/bin/make "$@" -j1
