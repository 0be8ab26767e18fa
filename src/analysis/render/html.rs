//! One page that needs no other file. The template escapes all that comes from the input.

use maud::{Markup, html};

use super::words;
use crate::analysis::Study;
use crate::analysis::study::move_number;
use crate::analysis::verdict::{self, Step};
use crate::chess::Color;
use crate::notation::token::{Kind, Token};

const GRAPH_HEIGHT: f64 = 100.0;

pub fn opening() -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Rookery analysis</title>\n<style>\n{}</style>\n</head>\n<body>\n",
        include_str!("page.css")
    )
}

pub fn closing() -> String {
    format!("<script>\n{}</script>\n</body>\n</html>\n", include_str!("page.js"))
}

pub fn render(study: &Study, steps: &[Step]) -> String {
    let section = html! {
        section.study {
            h2 { (study.title()) }
            p.tags {
                @for (name, value) in study.tokens().iter().filter_map(Token::as_tag) {
                    span { b { (name) } " " (value) } " "
                }
            }
            div.columns {
                div.left {
                    div.board role="img" aria-label="The board" {}
                    div.controls {
                        @if steps.len() > 1 {
                            button data-key="Home" { "Start" }
                            button data-key="ArrowLeft" { "← Back" }
                            button data-key="ArrowRight" { "Next →" }
                            button data-key="End" { "End" }
                        }
                        button.flip { "Flip" }
                    }
                    @if steps.len() > 1 { (graph(steps)) }
                }
                div.right {
                    @for side in Color::ALL {
                        @if let Some(summary) = words::summary(steps, side) { p { b { (study.player(side)) } ": " (summary) } }
                    }
                    (moves(study, steps))
                    p.engine aria-live="polite" {}
                    p.fen {}
                    (mistakes(study, steps))
                }
            }
        }
    };
    section.into_string() + "\n"
}

/// Each button holds what the script shows for the position after its move.
fn moves(study: &Study, steps: &[Step]) -> Markup {
    let button = |ply: usize, label: String| {
        let step = &steps[ply];
        let (before, played) =
            ply.checked_sub(1).map(|before| (&steps[before], &study.moves[before])).unzip();
        let lines = step.finding.lines.iter().map(|found| {
            format!(
                "\n{}  {}",
                words::evaluation(found.score, step.position.turn()),
                words::short_line(step, found).join(" ")
            )
        });
        let line = format!(
            "{} to move, depth {}{}",
            step.position.turn(),
            step.finding.depth,
            lines.collect::<String>()
        );
        let last_move = played.map(|played| played.to_uci(study.variant));
        html! {
            button class=[before.and_then(class_of)] data-ply=(ply) data-fen=(step.finding.fen) data-line=(line) data-move=[last_move] { (label) }
            " "
        }
    };
    let comments = |ply: usize| {
        let start = ply.checked_sub(1).map_or(0, |before| study.moves[before].token);
        let end = study.moves.get(ply).map_or(study.tokens().len(), |played| played.token);
        let main_line =
            study.tokens()[start..end].iter().take_while(|token| token.kind != Kind::StartOfVariation);
        html! {
            @for comment in main_line.filter(|token| matches!(token.kind, Kind::Comment | Kind::LineComment)) {
                span.comment { (prose(comment)) } " "
            }
        }
    };
    html! {
        div.moves {
            (button(0, "Start".into())) (comments(0))
            @for (ply, (step, played)) in steps.iter().zip(&study.moves).enumerate() {
                @let number = if ply == 0 || step.position.turn() == Color::White { move_number(&step.position) + " " } else { String::new() };
                (button(ply + 1, number + &words::played(step, played))) (comments(ply + 1))
            }
        }
    }
}

/// A comment without its braces, and without commands for programs such as `[%clk 0:03:00]`.
fn prose(comment: &Token) -> String {
    let text = comment.text();
    let mut parts = text[1..].trim_end_matches('}').split("[%");
    let first = parts.next().unwrap_or_default();
    [first].into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest))).collect()
}

fn mistakes(study: &Study, steps: &[Step]) -> Markup {
    html! {
        ul.mistakes {
            @for (ply, (step, played)) in steps.iter().zip(&study.moves).enumerate() {
                @if let Some(class) = class_of(step) {
                    li {
                        button class=(class) data-ply=(ply + 1) { (move_number(&step.position)) " " (words::played(step, played)) }
                        " (" (words::evaluation_at(&steps[ply + 1])) "). Better was "
                        button data-ply=(ply) { (words::scored_line(step, step.finding.best())) }
                    }
                }
            }
        }
    }
}

fn class_of(step: &Step) -> Option<String> {
    step.judgement().map(|judgement| format!("{judgement:?}").to_lowercase())
}

/// White's chances over the game, one unit a ply.
fn graph(steps: &[Step]) -> Markup {
    let height = |step: &Step| {
        let chances = verdict::chances(step.finding.best().score);
        GRAPH_HEIGHT * if step.position.turn() == Color::White { 1.0 - chances } else { chances }
    };
    let last = steps.len() - 1;
    let curve: String =
        steps.iter().enumerate().map(|(ply, step)| format!("{ply},{:.1} ", height(step))).collect();
    html! {
        svg.graph viewBox={ "0 0 " (last) " " (GRAPH_HEIGHT) } preserveAspectRatio="none" role="img" aria-label="White's chances" {
            polygon points={ "0," (GRAPH_HEIGHT) " " (curve) (last) "," (GRAPH_HEIGHT) } {}
            path.level d={ "M0," (GRAPH_HEIGHT / 2.0) "H" (last) } {}
            path.cursor d={ "M0,0V" (GRAPH_HEIGHT) } {}
            @for (ply, step) in steps.iter().enumerate() {
                @if let Some(class) = ply.checked_sub(1).and_then(|before| class_of(&steps[before])) {
                    path class={ "dot " (class) } d=(format!("M{ply},{:.1}h0", height(step))) {}
                }
                rect data-ply=(ply) x=(ply as f64 - 0.5) width="1" height=(GRAPH_HEIGHT) { title { (words::evaluation_at(step)) } }
            }
        }
    }
}
