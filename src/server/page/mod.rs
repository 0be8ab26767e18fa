//! The styles and scripts of the live board's page. They follow the shared ones of [`crate::web`], and begin with the
//! parts of the game report that show a review.

#[path = "board-3d/mod.rs"]
pub mod board_3d;

pub const STYLES: &[&str] =
    &[include_str!("../../review/render/page/game.css"), include_str!("page.css"), include_str!("cards.css")];

pub const SCRIPTS: &[&str] = &[
    include_str!("../../review/render/page/model.js"),
    include_str!("../../review/render/page/figure.js"),
    include_str!("../../review/render/page/scenes.js"),
    include_str!("../../review/render/page/cards.js"),
    include_str!("../../review/render/page/cursor.js"),
    include_str!("../../review/render/page/notes.js"),
    include_str!("../../review/render/page/graph.js"),
    include_str!("connection.js"),
    include_str!("game-tree.js"),
    include_str!("link.js"),
    include_str!("place.js"),
    include_str!("quantities.js"),
    include_str!("redraw.js"),
    include_str!("fields.js"),
    include_str!("line-row.js"),
    include_str!("only-moves.js"),
    include_str!("engine-card.js"),
    include_str!("score-plot.js"),
    include_str!("growth-card.js"),
    include_str!("tree-card.js"),
    include_str!("steering-card.js"),
    include_str!("changes-card.js"),
    include_str!("review-view.js"),
    include_str!("review-card.js"),
    include_str!("clocks.js"),
    include_str!("play-form.js"),
    include_str!("play-card.js"),
    include_str!("setup-board.js"),
    include_str!("setup-dialog.js"),
    include_str!("game-card.js"),
    include_str!("move-entry.js"),
    include_str!("move-strip.js"),
    include_str!("moves-card.js"),
    include_str!("view-switch.js"),
    include_str!("live-stage.js"),
    include_str!("tabs.js"),
    include_str!("notices.js"),
    include_str!("live-view.js"),
    include_str!("main.js"),
];
