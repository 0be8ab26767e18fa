//! The HTML report as a file. `tests/browser` drives it in Chromium and Firefox.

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

#[test]
fn a_game_of_ordinary_length_takes_under_25_kb() {
    let game = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 e5 Bb5+ Bd7 Bxd7+ Qxd7 Nf3 Be7 Bg5 O-O O-O Nc6 Bxf6 Bxf6 Nd5 \
        Rac8 Qd3 Ne7 Nxf6+ gxf6 Nh4 Qg4 Qxd6 Qxh4 Qxe7 Rxc2 Qxb7 Rfc8 Rae1 R8c7 Qd5 Kh8 Re3 h5 Rh3 Qg5 \
        Qd8+ Kh7 Rg3 Rc8 Qd7 Qh6 Qxf7+ Kh8 Rg6 Qf8 Qe6 Rc1 Rxf6 Rxf1+ Kxf1 Rc1+ Ke2 Rc2+ Kf3 Qd8 Rh6+ \
        Kg7 Qg6+ Kf8 Rh8+ Ke7 Qg5+ Ke6 Qxd8 Rc1 Rh6+ Kf7 Qf6+ Ke8 Qxe5+ Kf8 Qf4+ Kg8 Qxc1 Kg7 Rxh5 Kf8 \
        Qc5+ Kf7 Qxa7+ Kg6 Rh7 Kf6 Rh6+ Ke5 Qc5# *";
    let output = Input::new("game.pgn", game).analyse("--depth 9 --hash 1 --format html").unwrap().stdout;
    let data =
        str::from_utf8(&output).unwrap().lines().find(|line| line.contains("data-kind=\"game\"")).unwrap();
    assert!(data.matches("\"lines\"").count() == 96 && data.len() < 25_000, "{}", data.len());
}
