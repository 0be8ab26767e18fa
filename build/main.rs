//! The build script: writes the magic bitboard tables, and selects the network to embed.

mod magics;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-env-changed=ROOKERY_NETWORK");
    // A relative path starts from the source file that embeds it.
    let network = env::var("ROOKERY_NETWORK").unwrap_or("default.nnue".into());
    println!("cargo::rustc-env=EMBEDDED_NETWORK={network}");

    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(folder).join("magics.rs"), magics::source())
}
