#!/usr/bin/env bash
# Builds for Windows and runs the engine under Wine. This checks the calls for NUMA nodes, processor groups and
# large pages, and their fallbacks, and every command that locks or replaces a file. Wine has neither real processor
# groups nor large pages.
# Needs two cores, micromamba, and Debian's gcc-mingw-w64-x86-64 and wine64.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
target=x86_64-pc-windows-gnu
with_own_std build "${quick[@]}" --target $target

# Debian 12's Wine lacks the library from which Rust takes its random seeds. This one forwards to the older call.
x86_64-w64-mingw32-gcc -x c -shared -o "$CARGO_TARGET_DIR/$target/debug/bcryptprimitives.dll" - <<'END'
unsigned char SystemFunction036(void *buffer, unsigned long length);
int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length); }
END
export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all PATH=$PATH:/usr/lib/wine

said=$(printf '%s\n' "setoption name Threads value 0" "setoption name Hash value 32" \
    "setoption name NumaPolicy value 0:9999" "setoption name NumaPolicy value 0:1" \
    "position fen 7k/8/5K2/8/8/8/8/R7 w - -" "go depth 12" |
    wine64 "$CARGO_TARGET_DIR/$target/debug/rookery.exe")
grep -v '^info depth' <<<"$said"
for text in "Hash uses " "ERROR NumaPolicy must be" "2 NUMA nodes" "score mate 2" bestmove; do
    [[ $said == *"$text"* ]] || { echo "missing: $text"; exit 1; }
done

engine=$(realpath "$CARGO_TARGET_DIR/$target/debug/rookery.exe")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
printf '[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n' >games.pgn
# Each command runs twice, so that it both makes its files and replaces them.
while read -r -a command; do
    for _ in first second; do
        wine64 "$engine" "${command[@]}" </dev/null >said 2>&1 || { cat said; echo "failed: ${command[*]}"; exit 1; }
    done
done <<'END'
analyse games.pgn --depth 2 --checkpoint run --output report.html
analyse games.pgn --depth 2 --output games.pgn
analyse --depth 2 --hash 1 --checkpoint position.hash --output position.json --force
book build games.pgn --min-games 1 --output built.bin
book merge sharp built.bin --output built.bin
book grow --depth 2 --searches 3 --output grown.bin
learn games games.pgn --nodes 500 --experience lessons
learn weights --games 1 --nodes 50 --output weights.txt
play --colour none --elo 600 --time 0.001 --pgn played.pgn
tree grow game.tree --nodes 20000 --hash 1
tree merge merged.tree game.tree
tree export game.tree --output tree.pgn
man --output pages
END
[[ -s lessons && $(grep -c '^\[Event' played.pgn) == 2 ]] || { echo "a lesson or a game is missing"; exit 1; }
if compgen -G '*.lock' || compgen -G '*.partial'; then
    echo "temporary files are left"
    exit 1
fi
echo "Wine: passed"
