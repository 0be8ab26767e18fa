//! The rules of the architecture that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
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

/// The segments of a path from the crate's root.
type Route = Vec<String>;

/// The paths in a tree such as `a::{b, c::{d, e}}`.
fn flattened(tree: &str) -> Vec<Route> {
    let (mut routes, mut route, mut group_starts) = (Vec::new(), Route::new(), Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let words = piece.trim_end_matches(['{', ',', '}']).split("::");
        let start = route.len();
        route.extend(words.filter_map(|word| word.split_whitespace().next().map(String::from)));
        if piece.ends_with('{') {
            group_starts.push(start);
            continue;
        } else if route.len() > start {
            routes.push(route.clone());
        }
        route.truncate(if piece.ends_with('}') { group_starts.pop().unwrap() } else { start });
    }
    routes
}

/// What each module imports, but for its tests.
fn imports() -> BTreeMap<Route, Vec<Route>> {
    let modules = sources(SOURCE.as_ref()).into_iter().map(|(path, text)| {
        let path = path.strip_prefix(SOURCE).unwrap().with_extension("");
        let module: Route =
            path.iter().map(|name| name.display().to_string()).filter(|name| name != "mod").collect();
        let statements = text.replace("\npub use ", "\nuse ");
        let trees = statements.split("\nuse ").skip(1).map(|rest| rest.split(';').next().unwrap());
        let absolute = trees.flat_map(flattened).map(|route| {
            route.into_iter().fold(module.clone(), |mut place, segment| {
                match segment.as_str() {
                    "crate" => place.clear(),
                    "super" => _ = place.pop(),
                    "self" => {}
                    _ => place.push(segment),
                }
                place
            })
        });
        let routes = absolute.collect();
        (module, routes)
    });
    modules.filter(|(module, _)| !module.contains(&"tests".into())).collect()
}

/// The module that defines an item, which its parents may re-export.
fn home<'a>(imports: &'a BTreeMap<Route, Vec<Route>>, item: &'a [String]) -> &'a [String] {
    let length = (0..=item.len()).rfind(|&length| imports.contains_key(&item[..length])).unwrap_or(0);
    let mut passed_on = imports.get(&item[..length]).into_iter().flatten();
    let source = passed_on.find(|route| route.last() == item.get(length) && route[..] != *item);
    source.map_or(&item[..length], |route| home(imports, route))
}

#[test]
fn sibling_modules_import_each_other_in_no_circle() {
    let (imports, mut edges) = (imports(), BTreeSet::new());
    for (module, routes) in &imports {
        for target in routes.iter().map(|route| home(&imports, route)) {
            let parting = module.iter().zip(target).position(|(own, other)| own != other);
            // The layers have the test above.
            edges.extend(
                parting.filter(|&depth| depth > 0).map(|depth| (&module[..=depth], &target[..=depth])),
            );
        }
    }
    assert!(edges.len() > 500, "only {} imports were understood", edges.len());
    // An import of a module that has none left is on no circle.
    loop {
        let (importers, count): (BTreeSet<_>, _) = (edges.iter().map(|edge| edge.0).collect(), edges.len());
        edges.retain(|(_, target)| importers.contains(target));
        if edges.len() == count {
            break;
        }
    }
    assert!(edges.is_empty(), "these imports are on a circle or lead to one: {edges:?}");
}

#[test]
fn only_the_platform_allows_unsafe_code() {
    for layer in layers() {
        for (path, text) in sources(&Path::new(SOURCE).join(layer)) {
            assert!(!text.contains("unsafe_code") || layer == "platform", "{} allows unsafe", path.display());
        }
    }
}
