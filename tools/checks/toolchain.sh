# shellcheck shell=bash disable=SC2034
# Sourced by the scripts that build the standard library from its source. Needs micromamba.
# Changes to the repository's root, and puts conda-forge's Rust, which comes with that source, on the PATH.
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
CARGO_TARGET_DIR=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
archives=$CARGO_TARGET_DIR/archives
export CARGO_TARGET_DIR=$CARGO_TARGET_DIR/platforms
toolchain=$CARGO_TARGET_DIR/toolchain

if [ ! -x "$toolchain/bin/cargo" ]; then
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge rust=1.95 rust-src=1.95
fi
export PATH=$toolchain/bin:$PATH

# with_own_std COMMAND FLAGS...: runs Cargo without needing a prebuilt standard library for the target.
with_own_std() {
    RUSTC_BOOTSTRAP=1 cargo "$1" --quiet --locked -Z build-std=std,panic_abort "${@:2}"
}
