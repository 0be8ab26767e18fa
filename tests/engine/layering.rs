//! The rules of the architecture that the compiler does not enforce.

use std::fs;
use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// The modules in the order of `lib.rs`.
fn layers() -> Vec<&'static str> {
    let declarations = include_str!("../../src/lib.rs").lines().map(|line| line.trim_start_matches("pub "));
    declarations.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
}

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match path.extension() {
        None => sources(&path),
        Some(extension) if extension == "rs" => vec![(path.clone(), fs::read_to_string(path).unwrap())],
        Some(_) => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn modules_import_only_from_those_before_them() {
    let layers = layers();
    assert_eq!((layers.first(), layers.last()), (Some(&"platform"), Some(&"internal")));
    for (level, layer) in layers.iter().enumerate() {
        for (path, text) in sources(&Path::new(SOURCE).join(layer)) {
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            // An exported macro has to name its items as other crates do.
            let code = code.filter(|line| !line.contains("$crate::internal::platform::"));
            for import in code.flat_map(|line| line.split("crate::").skip(1)) {
                let module = import.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                assert!(layers[..=level].contains(&module), "{} uses crate::{import}", path.display());
            }
            // From a layer's own root, `super` would be a way around the check above.
            let is_root = path.parent().unwrap().ends_with(layer) && path.ends_with("mod.rs");
            let climbs_out = text.contains(if is_root { "\nuse super" } else { "super::super" });
            assert!(!climbs_out, "{}", path.display());
        }
    }
}

#[test]
fn only_the_platform_allows_unsafe_code() {
    for layer in layers() {
        for (path, text) in sources(&Path::new(SOURCE).join(layer)) {
            assert!(!text.contains("unsafe_code") || layer == "platform", "{} allows unsafe", path.display());
        }
    }
}
