#!/usr/bin/env bash
# Makes the release archives and their SHA256SUMS in target/archives, from the files that are checked out.
# Needs x86-64 Linux, micromamba and Python 3.
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "$0")/checks/toolchain.sh"

# Zig compiles the C libraries for every target, and links against the symbols of an old glibc.
zig=$CARGO_TARGET_DIR/zig
python3 -m venv "$zig"
"$zig/bin/pip" install --quiet cargo-zigbuild==0.24.1 ziglang==0.15.2
export PATH=$zig/bin:$PATH
glibc=2.17
crates=${CARGO_HOME:-$HOME/.cargo}/registry/src
# Panic messages would otherwise name the builder's folders.
export RUSTFLAGS="--remap-path-prefix=$crates=crates --remap-path-prefix=$toolchain=toolchain"

build() {
    with_own_std zigbuild --release --config profile.release.strip=true --target "$1"
}

# The licences of the crates that the target's binary holds, most of which ask to be passed on with it.
crate_licences() {
    cargo tree --locked --target "$1" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
        grep -v -e '^rookery' -e '(\*)$' | sort -u | while read -r name version licence; do
        printf '\n==== %s %s: %s ====\n\n' "$name" "$version" "$licence"
        find "$crates"/*/"$name-${version#v}" -maxdepth 2 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' \) |
            sort | xargs --no-run-if-empty --delimiter '\n' cat
    done
}

# pack PLATFORM TARGET BINARY: fills the archive's folder, and prints its name.
pack() {
    local name=rookery-$version-$1
    cp -r common "$name"
    cp "$CARGO_TARGET_DIR/$2/release/$3" "$name"
    (cd "$root" && crate_licences "$2") >"$name/licences/crates.txt"
    echo "$name"
}

build x86_64-unknown-linux-gnu.$glibc
build aarch64-unknown-linux-gnu.$glibc
build x86_64-pc-windows-gnu

root=$PWD
engine=$CARGO_TARGET_DIR/x86_64-unknown-linux-gnu/release/rookery
version=$("$engine" --version | cut -d ' ' -f 2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage"/{archives,common/completions,common/licences}
cp -r LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs examples "$stage/common"
cp "$toolchain/share/doc/rust/COPYRIGHT-library.html" "$stage/common/licences/rust-standard-library.html"
# Analysis that was saved with an earlier release needs that release's network.
cp networks/*.nnue "$stage/archives"
cd "$stage"
"$engine" man --output common/man
for shell in bash:rookery.bash zsh:_rookery fish:rookery.fish powershell:_rookery.ps1 elvish:rookery.elv; do
    "$engine" completions "${shell%:*}" >"common/completions/${shell#*:}"
done

for processor in x86_64 aarch64; do
    name=$(pack "linux-$processor" "$processor-unknown-linux-gnu" rookery)
    tar --create --gzip --sort=name --owner=0 --group=0 --file "archives/$name.tar.gz" "$name"
done
name=$(pack windows-x86_64 x86_64-pc-windows-gnu rookery.exe)
cp "$zig"/lib/python*/site-packages/ziglang/lib/libc/mingw/COPYING "$name/licences/mingw-w64.txt"
python3 -m zipfile --create "archives/$name.zip" "$name"

(cd archives && sha256sum -- rookery-* *.nnue | tee SHA256SUMS)
rm -rf "$archives"
mv archives "$archives"
