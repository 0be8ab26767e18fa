//! The HTML page of `rookery analyse`.

use std::fs;
use std::process::Command;

use assert_cmd::prelude::*;

use crate::analyse::{Input, SCHOLARS_MATE};

const MARKUP: &str = "</script><img src=x onerror=document.title='broken'>";

fn page() -> (Input, String) {
    let input = Input::new(
        "game.pgn",
        SCHOLARS_MATE.replace("Ann", MARKUP).replace("e5", &format!("e5 {{{MARKUP}[%clk 0:03:00]}}")),
    );
    input.analyse("--depth 6 --output page.html").unwrap();
    let page = fs::read_to_string(input.folder.path().join("page.html")).unwrap();
    (input, page)
}

#[test]
fn tags_and_comments_stay_text_and_nothing_is_fetched() {
    let (_, page) = page();
    assert!(page.contains("<span class=\"comment\">&lt;/script&gt;&lt;img"));
    assert!(!["<img", "<link", "http", "url(", "%clk"].iter().any(|part| page.contains(part)));
    assert!(page.contains("<svg") && page.contains("% accuracy") && page.contains("3... Nf6??"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_board_follows_clicks_and_keys() {
    let (input, page) = page();
    let visitor = r#"<script>
        const seen = [];
        const look = () => seen.push(document.querySelectorAll(".board div")[13].textContent + document.querySelector(".current").textContent);
        const click = (what) => { document.querySelector(what).dispatchEvent(new MouseEvent("click", { bubbles: true })); look(); };
        const type = (key) => { document.dispatchEvent(new KeyboardEvent("keydown", { key })); look(); };
        click(".moves [data-ply='1']"); type("ArrowRight"); click(".graph [data-ply='6']");
        type("ArrowRight"); type("ArrowRight"); click("[data-key=Home]"); type("ArrowLeft");
        document.title += ": " + seen.join().replaceAll("\uFE0E", "");
    </script>"#;
    let file = input.folder.path().join("visit.html");
    fs::write(&file, page + visitor).unwrap();

    let mut browser = Command::new("chromium");
    let offline =
        ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--dump-dom"]).args(offline);
    // Chromium's sandbox refuses to start for root.
    #[cfg(unix)]
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", input.folder.path().join("profile").display())).arg(file);
    let shown = String::from_utf8(browser.unwrap().stdout).unwrap();
    let title = shown.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    assert_eq!(title, "Rookery analysis: ♟1. e4,♟e5,♟Nf6??,♛4. Qxf7#,♛4. Qxf7#,♟Start,♟Start");
}
