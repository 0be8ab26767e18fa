#!/usr/bin/env bash
# Prints a table of the Elo that 2 to 64 threads lose against one thread at equal total nodes, which is the
# cost of lazy SMP's duplicated work. With fewer cores than threads it is rough: time slices are not concurrency.
# Usage: threads.sh FOLDER_OF_BINARIES OPENINGS [NODES [GAMES [FLAGS_OF_MATCH...]]]
set -euo pipefail
binaries=$1 openings=$2 nodes=${3:-1000000} games=${4:-400}

printf '| Threads | Elo against one thread, at %s nodes a move in %s games |\n|---|---|\n' "$nodes" "$games"
for threads in 2 4 8 16 32 64; do
    "$binaries/rookery-tools" match --engine "$binaries/rookery" name=Many option.Threads=$threads \
        --engine "$binaries/rookery" name=One --nodes "$nodes" --games "$games" --openings "$openings" "${@:5}" |
        awk -F '|' -v threads=$threads '/Many vs One/ { sub(/^ +/, "", $8); print "| " threads " | " $8 "|" }'
done
