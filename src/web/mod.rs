//! What our HTML pages share: the skeleton, the colour theme, the board, the move list and the line view.
//!
//! A page is one file that works offline. Its data is JSON in `<script type="application/json">` elements,
//! from which its scripts build the DOM, so that users' text is never parsed as HTML. The components
//! know no page's data and generate no moves: a page tells them what to show and which moves may be played.

use serde::Serialize;

const STYLES: [&str; 4] = [
    include_str!("theme.css"),
    include_str!("board.css"),
    include_str!("stage.css"),
    include_str!("moves.css"),
];
const SCRIPTS: [&str; 15] = [
    include_str!("dom.js"),
    include_str!("text.js"),
    include_str!("storage.js"),
    include_str!("address.js"),
    include_str!("controls.js"),
    include_str!("shell.js"),
    include_str!("position.js"),
    include_str!("moves.js"),
    include_str!("typed-move.js"),
    include_str!("diagram.js"),
    include_str!("board.js"),
    include_str!("stage.js"),
    include_str!("line-view.js"),
    include_str!("move-list.js"),
    include_str!("candidate.js"),
];

/// The page up to its data. `head` is trusted markup, such as the title, and `styles` follow the shared ones.
pub fn opening(head: &str, styles: &[&str]) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n{head}\n<style>\n{}</style>\n</head>\n<body>\n\
         <noscript>This page needs JavaScript. Open it in a browser.</noscript>\n{}",
        [&STYLES, styles].concat().concat(),
        include_str!("pieces.svg"),
    )
}

/// A JSON element, which `readData(kind)` of `dom.js` finds.
pub fn data(kind: &str, value: &impl Serialize) -> serde_json::Result<String> {
    // Without a `<`, no text can close the element or open a comment in it.
    let json = serde_json::to_string(value)?.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" data-kind=\"{kind}\">{json}</script>\n"))
}

/// The end of a page that has its scripts in it.
pub fn closing(scripts: &[&str]) -> String {
    format!("<script type=\"module\">\n{}</script>\n</body>\n</html>\n", module(scripts))
}

/// The shared scripts and a page's own, as one module.
pub fn module(scripts: &[&str]) -> String {
    bundle(&[&SCRIPTS, scripts].concat())
}

/// Joins ES modules, each listed after those that it imports. So an `import` must be a single line, and top-level names
/// must be unique.
pub fn bundle(scripts: &[&str]) -> String {
    let lines = scripts.iter().flat_map(|script| script.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
