//! `rookery explain`: the evaluation, term by term.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

use super::arguments::StartingPosition;
use super::engine_flags::EngineOptions;
use crate::chess::{Color, Position};
use crate::engine::Engine;
use crate::eval::Evaluation;
use crate::eval::classical::terms::{self, Description};
use crate::eval::classical::{self, Trace};
use crate::eval::score::FULL_PHASE;
use crate::eval::wdl::WdlModel;
use crate::uci::display;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    position: StartingPosition,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut engine = Engine::new()?;
    arguments.options.apply(&mut engine)?;
    let position = arguments.position.read(engine.variant())?;
    let table = match Trace::of(&position) {
        Some(trace) => table(&trace, [&engine.evaluation(position.turn()), &engine.neutral_evaluation()]),
        None => "This ending is evaluated by rule, not by terms.\n".into(),
    };
    let (diagram, verdict) = (display::diagram(&position), verdict(&engine, &position));
    Ok(writeln!(io::stdout(), "{diagram}\n\n{table}\n{verdict}{}", caveat(&position))?)
}

fn caveat(position: &Position) -> &'static str {
    match (position.legal_move_list().is_empty(), position.in_check()) {
        (true, true) => "\nThis is checkmate, which the evaluation does not see.",
        (true, false) => "\nThis is stalemate, which the evaluation does not see.",
        (false, _) => "",
    }
}

fn verdict(engine: &Engine, position: &Position) -> String {
    let (value, turn) = (engine.evaluate(position), position.turn());
    let neutral = engine.wdl_model().centipawns(engine.neutral_evaluation().of(position));
    let classical = Evaluation { network: None, ..engine.neutral_evaluation() }.of(position);
    let for_white = |centipawns: i32| f64::from(centipawns * turn.sign()) / 100.0;
    let text = if engine.neutral_evaluation().network.is_some() && !classical::is_known_ending(position) {
        let classical = for_white(WdlModel::CLASSICAL.centipawns(classical));
        format!("Classical: {classical:+.2}\nNetwork: {:+.2}\n", for_white(neutral))
    } else {
        format!("Classical: {:+.2}\n", for_white(neutral))
    };
    text + &format!(
        "Style's share: {:+.2} (playing {turn})\n{}",
        for_white(value - neutral),
        display::evaluation(value, turn)
    )
}

/// Each side's centipawns from some terms, tapered for the phase.
fn shares(terms: &[Description], trace: &Trace, evaluation: &Evaluation) -> [f64; 2] {
    Color::ALL
        .map(|side| terms.iter().map(|term| trace.share(term, side, &evaluation.weights[side.index()])).sum())
}

/// `evaluations` are the styled evaluation and the neutral one.
fn table(trace: &Trace, evaluations: [&Evaluation; 2]) -> String {
    let row = |name: &str, terms: &[Description]| {
        let [[white, black], [neutral_white, neutral_black]] =
            evaluations.map(|evaluation| shares(terms, trace, evaluation));
        let style = (white - neutral_white) - (black - neutral_black);
        let is_counted = [white, black, style] != [0.0; 3];
        is_counted
            .then(|| format!("{name:<30}{white:>8.1}{black:>8.1}{:>+9.1}{style:>+9.1}\n", white - black))
    };
    let mut text =
        format!("{:<30}{:>8}{:>8}{:>9}{:>9}\n", "Classical centipawns", "White", "Black", "Lead", "Style");
    for group in terms::ALL.chunk_by(|first, second| first.group == second.group) {
        text.extend(row(&format!("{:?}", group[0].group), group));
        for term in group {
            text.extend(row(
                &format!("  {}", term.name.to_lowercase().replace('_', " ")),
                std::slice::from_ref(term),
            ));
        }
    }
    text.extend(row("Total", terms::ALL));
    text + &format!(
        "\nStyle is the part of the lead that comes from the personality.\n\
         The phase is {} of {FULL_PHASE}. The lead is then scaled by how drawish the material is.",
        trace.phase
    )
}
