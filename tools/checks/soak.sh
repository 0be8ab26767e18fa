#!/usr/bin/env bash
# Plays 2,200 fast games to their ends, and fails on any crash, hang, time loss, illegal move or bad PV.
# Usage: soak.sh FOLDER_OF_BINARIES OPENINGS SYZYGY_FOLDER. It needs python-chess. Leave the machine alone meanwhile.
# The games of a match with a fault are kept.
set -euo pipefail
binaries=$1 openings=$2 syzygy=$3 status=0

# play GAMES FLAGS...
play() {
    local report games
    games=$(mktemp --suffix .pgn)
    report=$("$binaries/rookery-tools" match --engine "$binaries/rookery" name=First \
        --engine "$binaries/rookery" name=Second --no-adjudication --pgn "$games" --seed "$1" --games "$@")
    if ! grep -qE "^\| First vs Second +\| +$1 \|" <<<"$report" ||
        [ "$(grep -cE '^\| (First|Second) +(\| +0 )+\|$' <<<"$report")" != 2 ]; then
        printf '%s\n' "A fault in $*; the games are in $games" "$report"
        status=1
    else
        echo "No fault in $*"
        rm "$games"
    fi
}

play 400 --tc 0.5+0.005 --openings "$openings" --concurrency 2
play 100 --tc 0.5+0.005 --openings "$openings" --each option.MultiPV=3 --concurrency 2
play 300 --tc 0.5+0.005 --chess960 --concurrency 2
play 300 --tc 40/0.6 --openings "$openings" --concurrency 2
play 200 --tc 0.5+0.005 --each option.OwnBook=true option.GuideBookFile=gambit --concurrency 2
play 300 --tc 0.5+0.005 --openings "$openings" --each "option.SyzygyPath=$syzygy" --concurrency 2
play 200 --tc 0.5+0.005 --openings "$openings" --each option.Threads=2 "option.SyzygyPath=$syzygy"
play 100 --tc 40/0.6 --chess960 --each option.Threads=2
play 100 --tc 0.5+0.01 --openings "$openings" --each option.Threads=4 option.OwnBook=true
for threads in 1 2; do
    python3 "$(dirname "$0")/ponder_soak.py" "$binaries/rookery" "$openings" --games 100 --threads $threads || status=1
done
exit $status
