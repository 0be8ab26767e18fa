//! The build script: selects the network to embed, and names the build.
#![allow(clippy::print_stdout)]

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

/// A change to any of these changes a binary, and so has to make its commit dirty.
const SOURCES: [&str; 6] = ["Cargo.lock", "Cargo.toml", "books", "personalities", "src", "tools"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=ROOKERY_NETWORK");
    // A relative path starts from the source file that embeds it.
    let network = env::var("ROOKERY_NETWORK").unwrap_or("default.nnue".into());
    println!("cargo::rustc-env=EMBEDDED_NETWORK={network}");

    let compiler = output_of(&env::var("RUSTC")?, &["--version"]).ok_or("rustc gives no version")?;
    println!("cargo::rustc-env=BUILD_COMPILER={compiler}");
    println!("cargo::rustc-env=BUILD_TARGET={}", env::var("TARGET")?);

    let version = env::var("CARGO_PKG_VERSION")?;
    // A debug build leaves out its commit, so that committing does not rebuild the tests.
    let commit = if env::var("PROFILE")? == "release" { commit_unless_tagged(&version) } else { None };
    println!(
        "cargo::rustc-env=BUILD_VERSION={version}{}",
        commit.map_or(String::new(), |id| format!("+{id}"))
    );
    Ok(())
}

/// The commit that is checked out, with `-dirty` if files have changed. The tag of a release needs none.
fn commit_unless_tagged(version: &str) -> Option<String> {
    // Without this test, a source archive would get the commit of any repository around it.
    if !Path::new(".git").exists() {
        return None;
    }
    // A path that does not exist would rerun the script at every build.
    let git_files =
        ["HEAD", "logs/HEAD", "refs/tags"].map(|name| output_of("git", &["rev-parse", "--git-path", name]));
    for path in git_files
        .into_iter()
        .flatten()
        .chain(SOURCES.map(String::from))
        .filter(|path| Path::new(path).exists())
    {
        println!("cargo::rerun-if-changed={path}");
    }
    let describe = |tags: &str| output_of("git", &["describe", "--tags", "--always", "--dirty", tags]);
    let tag = format!("v{version}");
    describe("--exclude=*").filter(|_| describe(&format!("--match={tag}")) != Some(tag))
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output =
        Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}
