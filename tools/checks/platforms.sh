#!/usr/bin/env bash
# On x86-64 Debian: checks the code for Windows and macOS, and runs it on Arm and on an old processor under QEMU.
# Needs micromamba, and the packages gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/platforms
toolchain=$CARGO_TARGET_DIR/toolchain
arm=aarch64-unknown-linux-gnu

if [ ! -x "$toolchain/bin/cargo" ]; then
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        rust=1.95 rust-src=1.95 rust-std-x86_64-pc-windows-msvc=1.95
fi
export PATH=$toolchain/bin:$PATH

# Builds the standard library from its source, so that no package for the target is needed.
with_own_std() {
    RUSTC_BOOTSTRAP=1 cargo "$1" -Z build-std=std,panic_abort "${@:2}"
}

cargo clippy --quiet --locked --workspace --target x86_64-pc-windows-msvc -- -D warnings
echo "Windows: no warnings"
with_own_std clippy --quiet --locked --target aarch64-apple-darwin -- -D warnings
echo "macOS on Arm: no warnings"

cargo build --quiet --locked --release
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
with_own_std build --quiet --locked --release --target $arm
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
