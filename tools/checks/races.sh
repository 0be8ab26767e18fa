#!/usr/bin/env bash
# Runs the thread pool under ThreadSanitizer, through searches, stops, resizes, rebinding and saves during a search,
# and then the tests of a cluster, whose ranks are threads. It finds data races, not contention.
# Needs x86-64 Linux with two cores, and micromamba.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
target=x86_64-unknown-linux-gnu
export RUSTFLAGS="-Z sanitizer=thread" TSAN_OPTIONS=halt_on_error=1
# Without optimisation the build is short.
flags=(--config profile.dev.opt-level=0 --config profile.dev.package.rookery-chess.opt-level=0 --target $target)
with_own_std build "${flags[@]}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Without address randomisation, which the sanitiser's memory layout cannot always cope with.
coproc engine { setarch -R "$CARGO_TARGET_DIR/$target/debug/rookery"; }
pid=$engine_PID
exec 3<&"${engine[0]}" 4>&"${engine[1]}"

# ask ANSWER LINE...: sends the lines, and waits for a line that holds the answer.
ask() {
    printf '%s\n' "${@:2}" >&4
    while read -r line <&3; do
        [[ $line != *ERROR* ]] || break
        [[ $line != *"$1"* ]] || return 0
    done
    echo "no '$1' after '${*:2}': $line"
    exit 1
}

ask bestmove "setoption name Threads value 4" "setoption name Hash value 2" "go nodes 10000"
ask bestmove "setoption name Hash value 4" "setoption name MultiPV value 3" "go nodes 10000"
ask bestmove "setoption name NumaPolicy value 0:1" "setoption name MultiPV value 1" "go wtime 9000 btime 9000"
ask "depth 4" "setoption name HashFile value $scratch/hash" "position startpos moves d2d4" "go infinite"
ask saved "setoption name Save Hash"
ask bestmove stop
ask bestmove "setoption name Load Hash" "setoption name Threads value 40" "go nodes 10000"
ask "depth 2" ucinewgame "setoption name Threads value 3" "go ponder wtime 2000 btime 2000"
ask bestmove ponderhit
ask bestmove "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1" "go mate 2"
echo quit >&4
wait "$pid"

CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="setarch -R" with_own_std test "${flags[@]}" --lib engine::followers -- --test-threads 1
echo "ThreadSanitizer: no data race"
