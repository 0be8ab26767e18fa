#!/usr/bin/env bash
# On x86-64 Debian: lints the code for Windows and macOS. archives.sh runs it on other platforms.
# Needs micromamba, and the package gcc-mingw-w64-x86-64.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

with_own_std clippy --workspace --all-targets --target x86_64-pc-windows-gnu -- -D warnings
echo "Windows: no warnings"
# Clippy links nothing, so the C libraries among the dependencies are not built for macOS.
CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true with_own_std clippy --workspace --all-targets --target aarch64-apple-darwin -- -D warnings
echo "macOS on Arm: no warnings"
