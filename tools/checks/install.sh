#!/usr/bin/env bash
# Installs the last commit in each way that the manual offers, and tries each binary in an empty folder.
# Needs git, make and access to the crate registry.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$scratch/target

# try ENGINE TEXT LINE...: the engine's answer to the lines must hold the text.
try() {
    local answer
    answer=$(cd "$scratch/empty" && printf '%s\n' "${@:3}" | "$1")
    [[ $answer == *"$2"* && $answer != *ERROR* && $answer != *WARNING* ]] || { echo "$1 said: $answer"; exit 1; }
}

try_all() {
    try "$1" "score mate 2" "position fen 7k/8/5K2/8/8/8/8/R7 w - -" "go depth 12"
    try "$1" "Main book: " "setoption name OwnBook value true" "setoption name MultiPV value 2" "go depth 1"
    try "$1" "Book move " "setoption name Personality value Tal" "setoption name OwnBook value true" "go depth 8"
    (cd "$scratch/empty" && "$1" explain) | grep '^Network: ' >/dev/null
    "$1" bench | tail -n 1 | cut -d ' ' -f 1 | tee "$1.nodes"
}

mkdir "$scratch/empty"
git clone --quiet "$root" "$scratch/clone"
cd "$scratch"

cargo install --quiet --git "file://$scratch/clone" rookery-chess --locked --root locked
try_all "$scratch/locked/bin/rookery"

cargo install --quiet --git "file://$scratch/clone" rookery-chess --root unlocked
try_all "$scratch/unlocked/bin/rookery"

cargo package --quiet --no-verify --manifest-path clone/Cargo.toml --target-dir packaged
mkdir crate
tar --extract --file packaged/package/rookery-chess-*.crate --directory crate --strip-components 1
cargo install --quiet --path crate --locked --root from-crate
try_all "$scratch/from-crate/bin/rookery"
diff --from-file {locked,unlocked,from-crate}/bin/rookery.nodes

network=$scratch/clone/tests/fixtures/version-1.nnue
make --silent -C clone/tools -j EXE="$scratch/made" EVALFILE="$network"
try_all "$scratch/made"
diff <(./made explain) <(locked/bin/rookery explain --option "EvalFile=$network")
