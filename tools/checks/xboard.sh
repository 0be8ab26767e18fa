#!/usr/bin/env bash
# Plays a whole game under XBoard, through the Polyglot adapter, and prints it.
# Usage: xboard.sh ENGINE. Needs Debian's xboard, polyglot, xvfb and xauth.
set -euo pipefail
engine=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

HOME=$scratch PATH=$PATH:/usr/games timeout 300 xvfb-run --auto-servernum xboard \
    -fcp "$engine" -fUCI -scp "$engine" -sUCI -tc 0:05 -inc 0.1 -xponder -xanimate -soundProgram "" \
    -autoCallFlag true -matchGames 1 -saveGameFile game.pgn -popupExitMessage false
cat game.pgn
grep -qiE '\{[^}]*(mates|draw|stalemate|insufficient)[^}]*\} (1-0|0-1|1/2-1/2)' <<<"$(tr '\n' ' ' <game.pgn)"
