#!/usr/bin/env bash
# On x86-64 Debian: checks the code for Windows and macOS, and runs it on Arm and on an old processor under QEMU.
# Needs micromamba, and the packages gcc-aarch64-linux-gnu, gcc-mingw-w64-x86-64, libc6-dev-arm64-cross and qemu-user.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
arm=aarch64-unknown-linux-gnu

with_own_std clippy --workspace --target x86_64-pc-windows-gnu -- -D warnings
echo "Windows: no warnings"
# Clippy links nothing, so the C libraries among the dependencies are not built for macOS.
CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true with_own_std clippy --target aarch64-apple-darwin -- -D warnings
echo "macOS on Arm: no warnings"

cargo build --quiet --locked --release
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
with_own_std build --release --target $arm
engine=$CARGO_TARGET_DIR/release/rookery
nodes=$("$engine" bench | tail -n 1 | cut -d ' ' -f 1)

# same_bench BACKEND COMMAND...: the command must pick that back end, and search as many nodes as here.
same_bench() {
    local said
    said=$("${@:2}" bench)
    [[ $said == "Using the $1 code path"*$'\n'"$nodes nodes "* ]] || { echo "expected $1 and $nodes nodes: $said"; exit 1; }
    echo "$2: $1, $nodes nodes"
}
same_bench NEON qemu-aarch64 -L /usr/aarch64-linux-gnu "$CARGO_TARGET_DIR/$arm/release/rookery"
same_bench portable qemu-x86_64 -cpu core2duo "$engine"
