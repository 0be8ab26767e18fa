//! The build script: selects the network to embed.
#![allow(clippy::print_stdout)]

fn main() {
    println!("cargo::rerun-if-env-changed=ROOKERY_NETWORK");
    // A relative path starts from the source file that embeds it.
    let network = std::env::var("ROOKERY_NETWORK").unwrap_or("default.nnue".into());
    println!("cargo::rustc-env=EMBEDDED_NETWORK={network}");
}
