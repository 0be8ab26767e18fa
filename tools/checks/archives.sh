#!/usr/bin/env bash
# Unpacks the archives of tools/release.sh and runs each one: on glibc 2.17, on a Core 2 and on Arm under QEMU, and
# under Wine. Each must search the same nodes, and run every command that locks or replaces a file.
# Needs two cores, micromamba, and Debian's gcc-mingw-w64-x86-64, qemu-user and wine64.
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "$0")/toolchain.sh"
old_linux=$CARGO_TARGET_DIR/old-linux
[ -d "$old_linux" ] || micromamba create --yes --quiet --prefix "$old_linux" --channel conda-forge \
    sysroot_linux-64=2.17 sysroot_linux-aarch64=2.17
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

(cd "$archives" && sha256sum --check SHA256SUMS)
cd "$scratch"
for archive in "$archives"/*.tar.gz; do tar --extract --file "$archive"; done
python3 -m zipfile --extract "$archives"/*.zip .
for folder in rookery-*; do
    for file in LICENSE licences/rust-standard-library.html README.md man/rookery.1 completions/rookery.bash; do
        [ -s "$folder/$file" ] || fail "$folder lacks $file"
    done
    grep --quiet "Permission is hereby granted" "$folder/licences/crates.txt" || fail "$folder lacks the crates' licences"
done
x86=$(realpath ./*linux-x86_64/rookery)
arm=$(realpath ./*linux-aarch64/rookery)
windows=$(realpath ./*windows-x86_64/rookery.exe)
nodes=$("$x86" bench | tail -n 1 | cut -d ' ' -f 1)

# try BACKEND COMMAND...: the command runs an engine, which must pick that back end.
try() {
    local engine=("${@:2}") said command
    said=$("${engine[@]}" bench)
    [[ $said == *"$1 back end"*$'\n'"$nodes nodes "* ]] || fail "expected $1 and $nodes nodes: $said"
    cd "$(mktemp -d --tmpdir="$scratch")"
    printf '[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n' >games.pgn
    # Each command runs twice, so that it both makes its files and replaces them.
    while read -r -a command; do
        for _ in first second; do
            said=$("${engine[@]}" "${command[@]}" </dev/null 2>&1) || fail "${command[*]}: $said"
        done
    done <<'END'
analyse games.pgn --depth 2 --checkpoint run --output report.html
analyse games.pgn --depth 2 --output games.pgn
analyse --depth 2 --hash 1 --checkpoint position.hash --output position.json --force
book build games.pgn --min-games 1 --output built.bin
book merge sharp built.bin --output built.bin
book grow --depth 2 --searches 3 --output grown.bin
learn games games.pgn --nodes 500 --experience lessons
play --colour none --elo 600 --time 0.001 --pgn played.pgn
tree grow game.tree --nodes 20000 --hash 1
tree merge merged.tree game.tree
tree export game.tree --output tree.pgn
man --output pages
END
    grep --quiet 'g4 [$]4' games.pgn || fail "the review has missed the blunder"
    grep --quiet '%eval' tree.pgn || fail "the tree has no scores"
    [[ -s lessons && $(grep -c '^\[Event' played.pgn) == 2 ]] || fail "a lesson or a game is missing"
    if compgen -G '*.lock' || compgen -G '*.partial'; then fail "temporary files are left"; fi
    try_read_only_tree "${engine[@]}"
    try_board "${engine[@]}"
    echo "${engine[*]}: $nodes nodes, passed"
}

# A tree that cannot be written is opened in another way, which must leave no file beside it. Root may write anything.
try_read_only_tree() {
    mkdir "read only"
    cp game.tree "read only"
    chmod --recursive a-w "read only"
    "$@" tree export "read only/game.tree" | cmp - tree.pgn || fail "a read-only tree reads differently"
    [[ $(ls "read only") == game.tree ]] || fail "a read-only tree has got company"
    chmod u+w "read only"
}

# The live board must serve its page, and a search to an attached GUI.
try_board() {
    local address said server
    mkfifo printed
    HOME=$PWD "$@" serve --port 0 --threads 1 --hash 1 >printed 2>/dev/null &
    server=$!
    read -r address <printed
    address=${address%$'\r'}
    said=$(curl --silent --noproxy '*' "$address" && printf 'go depth 3\n' | "$@" attach "$address") || true
    kill $server
    wait $server || true
    [[ $said == *"<html"*bestmove* ]] || fail "the live board said: ${said: -500}"
}

glibc=$old_linux/x86_64-conda-linux-gnu/sysroot/lib64
try "" "$glibc/ld-linux-x86-64.so.2" --library-path "$glibc" "$x86"
try portable qemu-x86_64 -cpu core2duo "$x86"
try NEON qemu-aarch64 -L "$old_linux/aarch64-conda-linux-gnu/sysroot" "$arm"

# Debian 12's Wine lacks the library from which Rust takes its random seeds. This one forwards to the older call.
x86_64-w64-mingw32-gcc -x c -shared -o "$(dirname "$windows")/bcryptprimitives.dll" - <<'END'
unsigned char SystemFunction036(void *buffer, unsigned long length);
int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length); }
END
export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all PATH=$PATH:/usr/lib/wine
try "" wine64 "$windows"

# Wine has neither real processor groups nor large pages, so this checks their calls and fallbacks.
said=$(printf '%s\n' "setoption name Threads value 0" "setoption name Hash value 32" \
    "setoption name NumaPolicy value 0:9999" "setoption name NumaPolicy value 0:1" \
    "position fen 7k/8/5K2/8/8/8/8/R7 w - -" "go depth 12" | wine64 "$windows")
for text in "Hash uses " "ERROR NumaPolicy must be" "2 NUMA nodes" "score mate 2" bestmove; do
    [[ $said == *"$text"* ]] || fail "$text is missing from: $said"
done
# This command starts the engine's own file again, which the loader and QEMU above would not follow.
for games in 1 2; do wine64 "$windows" learn weights --games $games --nodes 50 --output weights.txt >/dev/null; done
echo "All archives passed"
