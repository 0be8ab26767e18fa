//! Each personality against the neutral style at the same setting of strength.

use anyhow::{Context, Result};
use rookery::internal::cli::terminal;
use rookery::internal::client::{Limit, SearchLimit, StopFlag};
use rookery::internal::notation::words::is_same_name;
use rookery::internal::personality::PersonalityFile;
use rookery::internal::personality::built_in::{self, BuiltIn};
use shakmaty::Color;

use super::{NO_LIMIT, Options, cell, entrant};
use crate::stats::Estimate;
use crate::style::Profile;
use crate::table::Table;

pub fn measure(options: &Options, names: &[String], stop: &StopFlag) -> Result<()> {
    let named = |name: &String| {
        built_in::ALL
            .iter()
            .find(|one| is_same_name(one.name, name))
            .with_context(|| format!("there is no personality {name:?}"))
    };
    let subjects: Vec<_> = if names.is_empty() {
        built_in::ALL.iter().collect()
    } else {
        names.iter().map(named).collect::<Result<_>>()?
    };
    let duel = |subject: &&BuiltIn| {
        let elo = elo_of(subject);
        let search_limit = elo.map_or(SearchLimit::Fixed(Limit::Nodes(options.nodes.get())), |_| NO_LIMIT);
        let mut styled = entrant(&options.engine, subject.name, None, search_limit);
        styled.config.set_option("Personality", subject.name);
        [styled, entrant(&options.engine, built_in::DEFAULT, elo, search_limit)]
    };
    let duels: Vec<_> = subjects.iter().map(duel).collect();

    // The last profile is the default's at full strength, from its games against all those like it.
    let mut profiles = vec![Profile::default(); subjects.len() + 1];
    let leads = options.play(&duels, options.games, stop, |fixture, record| {
        let moves: Vec<_> = record.moves.iter().map(|played| played.chess_move).collect();
        for side in Color::ALL {
            let (subject, is_styled) = (fixture.engines[side] / 2, fixture.engines[side].is_multiple_of(2));
            if is_styled || elo_of(subjects[subject]).is_none() {
                profiles[if is_styled { subject } else { subjects.len() }].add_game(
                    &record.start,
                    &moves,
                    side,
                );
            }
        }
    })?;

    let mut table = Table::new(["Personality", "Folder", "Elo"].into_iter().chain(Profile::headings()));
    for ((subject, lead), profile) in subjects.iter().zip(leads).zip(&profiles) {
        let rating = lead
            .zip(elo_of(subject))
            .map(|(lead, elo)| Estimate { value: lead.value + f64::from(elo), ..lead });
        let elo = rating.map_or_else(|| cell(lead), |rating| format!("{rating:.0}"));
        table.add_row([subject.name.into(), subject.folder.into(), elo].into_iter().chain(profile.cells()));
    }
    if subjects.iter().any(|subject| elo_of(subject).is_none()) {
        let row = [built_in::DEFAULT, "", ""].map(String::from);
        table.add_row(row.into_iter().chain(profiles[subjects.len()].cells()));
    }
    Ok(terminal::print(table)?)
}

/// `None` for full strength.
fn elo_of(personality: &BuiltIn) -> Option<i32> {
    let settings = PersonalityFile::of_text(personality.name, personality.text).settings;
    settings.iter().find(|setting| setting.name == "UCI_Elo")?.value.parse().ok()
}
