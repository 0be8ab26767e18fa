#!/usr/bin/env bash
# Builds for Windows and runs the engine under Wine. This checks the calls for NUMA nodes, processor groups and
# large pages, and their fallbacks. Wine has neither real processor groups nor large pages.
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
echo "Wine: passed"
