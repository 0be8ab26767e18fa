//! Each level against the next, and three against Stockfish's.

use anyhow::{Context, Result};
use rookery::client::{Limit, Pace, StopFlag};
use rookery::personality::level::{ELO_STEP, GRADES, HIGHEST_ELO, LOWEST_ELO};

use super::{NO_HURRY, Options, cell, entrant, fit};
use crate::stats::Estimate;
use crate::table::Table;
use crate::{console, files};

/// Stockfish's levels, and the depth at which each has chosen its move however long it then thinks.
const ANCHORS: [(i32, Option<u32>); 3] = [(1500, Some(2)), (2000, Some(7)), (2500, None)];

pub fn measure(options: &Options, stop: &StopFlag) -> Result<()> {
    options.output.as_deref().map(files::check_writable).transpose()?;
    let level = |elo: i32| entrant(&options.engine, &elo.to_string(), Some(elo), NO_HURRY);
    let lower_levels = (LOWEST_ELO..HIGHEST_ELO).step_by(ELO_STEP as usize);
    let mut duels: Vec<_> = lower_levels.map(|elo| [level(elo + ELO_STEP), level(elo)]).collect();
    let mut anchors = Vec::new();
    for ((elo, depth), program) in ANCHORS.into_iter().zip(options.anchor.iter().cycle()) {
        let pace = depth.map_or(Pace::Clock(options.anchor_tc), |depth| Pace::Fixed(Limit::Depth(depth)));
        let anchor = entrant(program, &format!("Stockfish {elo}"), Some(elo), pace);
        anchor.start(stop)?;
        anchors.push([level(elo), anchor]);
    }

    let steps = options.play(&duels, options.games, stop, |_, _| {})?;
    let leads = options.play(&anchors, options.anchor_games, stop, |_, _| {})?;
    duels.extend(anchors);
    let mut table = Table::new(["Match", "Elo"]);
    for ([first, second], &lead) in duels.iter().zip(steps.iter().chain(&leads)) {
        table.add_row([format!("{} vs {}", first.name, second.name), cell(lead)]);
    }
    console::print(table)?;

    let Some(path) = options.output.as_ref().filter(|_| !stop.is_raised()) else { return Ok(()) };
    let finite = |lead: &Option<Estimate>| lead.map(|lead| lead.value).filter(|value| value.is_finite());
    let values = |leads: &[_]| {
        leads.iter().map(finite).collect::<Option<Vec<_>>>().context("a match was one-sided: play more games")
    };
    let anchored: Vec<_> = ANCHORS.iter().map(|&(elo, _)| f64::from(elo)).zip(values(&leads)?).collect();
    let grades =
        fit::grades(&GRADES, &values(&steps)?, &anchored).context("a level did not beat the one below it")?;
    let source = format!(
        "//! The grade for every 200 Elo. `rookery-tools calibrate` writes this file.\n\n\
         #[rustfmt::skip]\npub const GRADES: [i32; {}] = {grades:?};\n",
        grades.len()
    );
    files::write_atomically(path, source.as_bytes())
}
