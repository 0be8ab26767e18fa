//! Each level against the next, and three against Stockfish's.

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use rookery::internal::cli::terminal;
use rookery::internal::client::{SearchLimit, StopFlag};
use rookery::internal::personality::level::{ELO_STEP, HIGHEST_ELO, LOWEST_ELO, SKILLS};
use rookery::internal::platform::{Existing, Output};

use super::{NO_LIMIT, Options, cell, entrant, fit};
use crate::stats::Estimate;
use crate::table::Table;

const ANCHORS: [i32; 3] = [1500, 2000, 2500];
/// The steps below this take little time, and so get more games.
const FIRST_SLOW_LEVEL: i32 = 2200;
const MORE_GAMES: NonZeroU32 = NonZeroU32::new(3).unwrap();

pub fn measure(options: &Options, stop: &StopFlag) -> Result<()> {
    // No two runs play the same games, so an earlier calibration is another job's.
    let claim = |path| Output::claim(path, "calibration", options.force.is_given, |_| Ok(Existing::Foreign));
    let output = options.output.as_deref().map(claim).transpose()?;
    let level = |elo: i32| entrant(&options.engine, &elo.to_string(), Some(elo), NO_LIMIT);
    let lower_levels = (LOWEST_ELO..HIGHEST_ELO).step_by(ELO_STEP as usize);
    let mut duels: Vec<_> = lower_levels.map(|elo| [level(elo + ELO_STEP), level(elo)]).collect();
    let mut anchors = Vec::new();
    for (elo, program) in ANCHORS.into_iter().zip(options.anchor.iter().cycle()) {
        let anchor =
            entrant(program, &format!("Stockfish {elo}"), Some(elo), SearchLimit::Clock(options.anchor_tc));
        anchor.start(stop)?;
        anchors.push([level(elo), anchor]);
    }

    let (quick, slow) = duels.split_at(((FIRST_SLOW_LEVEL - LOWEST_ELO) / ELO_STEP) as usize);
    let mut steps = options.play(quick, options.games.saturating_mul(MORE_GAMES), stop, |_, _| {})?;
    steps.extend(options.play(slow, options.games, stop, |_, _| {})?);
    let leads = options.play(&anchors, options.anchor_games, stop, |_, _| {})?;
    duels.extend(anchors);
    let mut table = Table::new(["Match", "Elo"]);
    for ([first, second], &lead) in duels.iter().zip(steps.iter().chain(&leads)) {
        table.add_row([format!("{} vs {}", first.name, second.name), cell(lead)]);
    }
    terminal::print(table)?;

    let Some(mut output) = output.filter(|_| !stop.is_raised()) else { return Ok(()) };
    let finite = |lead: &Option<Estimate>| lead.map(|lead| lead.value).filter(|value| value.is_finite());
    let values = |leads: &[_]| {
        leads.iter().map(finite).collect::<Option<Vec<_>>>().context("a match was one-sided: play more games")
    };
    let anchored: Vec<_> = ANCHORS.map(f64::from).into_iter().zip(values(&leads)?).collect();
    let skills =
        fit::skills(&SKILLS, &values(&steps)?, &anchored).context("a level did not beat the one below it")?;
    let source = format!(
        "//! The skill for every 200 Elo. `rookery-tools calibrate` writes this file.\n\n\
         #[rustfmt::skip]\npub const SKILLS: [i32; {}] = {skills:?};\n",
        skills.len()
    );
    Ok(output.write(source)?)
}
