//! `rookery explain`: the evaluation, term by term.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

use super::arguments::{EngineOptions, StartingPosition};
use crate::chess::{Color, Position};
use crate::engine::Engine;
use crate::eval::classical::terms::{self, Description};
use crate::eval::classical::{FULL_PHASE, Trace, Weights};
use crate::eval::outlook;
use crate::uci::output;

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
        Some(trace) => table(&trace, engine.weights()),
        None => "This ending is evaluated by rule, not by terms.\n".into(),
    };
    Ok(writeln!(io::stdout(), "{}\n\n{table}\n{}", output::diagram(&position), verdict(&engine, &position))?)
}

fn verdict(engine: &Engine, position: &Position) -> String {
    output::evaluation(engine.evaluate(position), position.turn())
}

/// Each side's centipawns from a term, blended for the phase.
fn shares(term: &Description, trace: &Trace, weights: &Weights) -> [f64; 2] {
    let middlegame = f64::from(trace.phase) / f64::from(FULL_PHASE);
    let mut shares = [0.0; 2];
    for coefficient in
        trace.coefficients.iter().filter(|coefficient| term.places.contains(&coefficient.place))
    {
        let weight = weights[coefficient.place];
        let blended =
            f64::from(weight.middlegame()) * middlegame + f64::from(weight.endgame()) * (1.0 - middlegame);
        shares[coefficient.side.index()] +=
            blended * f64::from(coefficient.count) * 100.0 / f64::from(outlook::MIDPOINT);
    }
    shares
}

fn table(trace: &Trace, weights: &Weights) -> String {
    let row = |name: &str, [white, black]: [f64; 2]| {
        format!("{name:<30}{white:>8.1}{black:>8.1}{:>+9.1}\n", white - black)
    };
    let sum = |terms: &[Description]| {
        Color::ALL
            .map(|side| terms.iter().map(|term| shares(term, trace, weights)[side.index()]).sum::<f64>())
    };
    let mut text = format!("{:<30}{:>8}{:>8}{:>9}\n", "Centipawns", "White", "Black", "Lead");
    for group in terms::ALL.chunk_by(|first, second| first.group == second.group) {
        let counted: Vec<_> = group.iter().filter(|term| shares(term, trace, weights) != [0.0; 2]).collect();
        if !counted.is_empty() {
            text += &row(&format!("{:?}", group[0].group), sum(group));
        }
        for term in counted {
            text += &row(
                &format!("  {}", term.name.to_lowercase().replace('_', " ")),
                shares(term, trace, weights),
            );
        }
    }
    text += &row("Total", sum(terms::ALL));
    text + &format!(
        "\nThe phase is {} of {FULL_PHASE}. The lead is then scaled by how drawish the material is.",
        trace.phase
    )
}
