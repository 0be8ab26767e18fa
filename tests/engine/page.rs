//! The HTML report as a file. `tests/browser` drives it in Chromium.

use assert_cmd::prelude::*;

use crate::analyse::{Input, SCHOLARS_MATE};

fn page(games: &str) -> String {
    let output = Input::new("game.pgn", games).analyse("--depth 6 --format html").unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn tags_and_comments_stay_text_and_nothing_is_fetched() {
    const MARKUP: &str = "</script><img src=x><!--";
    let page = page(&SCHOLARS_MATE.replace("Ann", MARKUP).replace("e5", &format!("e5 {{{MARKUP}}}")));
    assert!(page.contains(r#""comment":"\u003c/script>\u003cimg src=x>\u003c!--""#));
    let page = page.replace("http://www.w3.org/2000/svg", "");
    assert!(!["<img", "<!--", "http", "url(", "\nimport "].iter().any(|part| page.contains(part)));
    assert!(page.contains("Allows mate with 4. Qxf7#."));
}
