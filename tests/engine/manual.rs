//! The manual says what the binary does.

use std::collections::BTreeMap;
use std::fs;

use rookery::OptionKind;

use crate::cli::printed;
use crate::folder::Folder;
use crate::in_repository;

/// For each name in the first column of a section's table, the row's other cells.
fn rows(page: &str, heading: &str) -> BTreeMap<String, Vec<String>> {
    let text = fs::read_to_string(in_repository(page)).unwrap();
    let section = text.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let mut rows = BTreeMap::new();
    for line in section.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<_> = line.split('|').skip(1).map(|cell| cell.trim().to_owned()).collect();
        rows.extend(
            cells[0].split('`').skip(1).step_by(2).map(|name| (name.to_owned(), cells[1..].to_vec())),
        );
    }
    rows
}

#[test]
fn the_option_reference_has_every_option_with_its_default_and_no_other() {
    let style = rows("docs/personalities.md", "Style options");
    let mut documented = rows("docs/usage.md", "Options");
    documented.extend(style.clone());
    for option in rookery::internal::engine::all_options() {
        let cells = documented.remove(option.name).unwrap_or_else(|| panic!("{} is missing", option.name));
        let default = match option.kind {
            OptionKind::Check { default } => default.to_string(),
            OptionKind::Spin { default, min, max } => {
                let range = style.get(option.name).map(|cells| &cells[1]);
                assert!(range.is_none_or(|range| *range == format!("{min} to {max}")), "{option:?}");
                default.to_string()
            }
            OptionKind::Combo { default, .. } => format!("`{default}`"),
            _ => continue,
        };
        assert!(cells[0].split(", ").any(|stated| stated == default), "{option:?}");
    }
    assert_eq!(documented, BTreeMap::new());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(in_repository))
        .filter(|page| page.extension().unwrap() == "md")
    {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let contents = fs::read(&target).unwrap_or_else(|_| panic!("{link} in {page:?}"));
            let is_anchor = |line: &str| {
                let heading = line.strip_prefix('#').unwrap_or_default().trim_start_matches('#').trim();
                heading.to_lowercase().replace(' ', "-").replace([',', '.', '`'], "") == anchor
            };
            assert!(
                anchor.is_empty() || String::from_utf8_lossy(&contents).lines().any(is_anchor),
                "{link} in {page:?}"
            );
        }
    }
}

#[test]
fn the_man_page_describes_every_uci_option() {
    let page = printed(&["man"]).replace(r"\-", "-").replace(r"\*(Aq", "'");
    let (_, section) = page.split_once("UCI OPTIONS").unwrap();
    for option in rookery::internal::engine::all_options() {
        let entry = section.split(".TP").find(|entry| entry.contains(&format!(r"\fB{}\fR", option.name)));
        assert!(
            option.description.ends_with('.') && entry.unwrap().contains(option.description),
            "{option:?}"
        );
    }
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(printed(&["completions", shell]).contains("multipv"), "{shell}");
    }
    let folder = Folder::new();
    folder.run("man --output man1");
    assert!(folder.read("man1/rookery.1") == printed(&["man"]).into_bytes());
    let page = String::from_utf8(folder.read("man1/rookery-book-build.1")).unwrap();
    assert!(page.contains(r"max\-ply") && page.contains("README.md"), "{page}");
}
