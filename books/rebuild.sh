#!/usr/bin/env bash
# Makes the built-in books from their repertoires, with the `rookery` on the PATH.
# In a guide book's repertoire, each line's result marks the side whose moves it recommends.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in sharp solid gambit flank; do
    rookery book build $name.pgn --min-games 1 --output $name.bin --force
done
rookery book build main.pgn --min-games 1 --output "$scratch/seed.bin"
# The limit keeps every position of the main book within 60 centipawns of level, at depth 16.
rookery book grow "$scratch/seed.bin" --searches 10000 --limit 60 --checkpoint "$scratch/checkpoint" --output main.bin --force
