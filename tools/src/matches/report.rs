//! The state of a match in words and tables.

use std::fmt;

use rookery::internal::client::Fault;
use shakmaty::KnownOutcome;

use super::schedule::{Fixture, pairings};
use super::standings::{Results, Standings};
use crate::engines::Entrant;
use crate::stats::{Hypothesis, Pentanomial, Sprt};
use crate::table::Table;

pub struct Report<'a> {
    pub entrants: &'a [Entrant],
    pub standings: Standings,
    pub sprt: Option<Sprt>,
    /// The SPRT's first decision, which games that finish just after it do not undo.
    pub accepted: Option<Hypothesis>,
}

impl Report<'_> {
    pub fn add_game(&mut self, fixture: &Fixture, outcome: KnownOutcome) {
        self.standings.add_game(fixture, outcome);
        self.accepted = self.accepted.or_else(|| self.sprt?.accepted(self.tested_pairs()));
    }

    /// How the first engine is doing, in one line.
    pub fn running_score(&self) -> String {
        let results = self.standings.overall(0);
        let [losses, draws, wins] = results.games;
        let mut line = format!("Elo {}", elo(results));
        if let Some(sprt) = self.sprt {
            line += &format!(", LLR {:.2}", sprt.log_likelihood_ratio(self.tested_pairs()));
        }
        line + &format!(", +{wins} ={draws} -{losses}, faults {}", self.standings.all_faults())
    }

    fn tested_pairs(&self) -> Pentanomial {
        self.standings.head_to_head(0, 1).pairs
    }

    fn results_table(&self) -> Table {
        let mut table =
            Table::new(["Match", "Games", "Wins", "Draws", "Losses", "Pairs (0 to 2 points)", "Elo"]);
        let mut add_row = |engine: usize, opponent: &str, results: Results| {
            let [losses, draws, wins] = results.games;
            let counts = [wins + draws + losses, wins, draws, losses].map(|count| count.to_string());
            let pairs = results.pairs.0.map(|count| count.to_string()).join(" ");
            let title = format!("{} vs {opponent}", self.entrants[engine].name);
            table.add_row([title].into_iter().chain(counts).chain([pairs, elo(results)]));
        };
        for (engine, opponent) in pairings(self.entrants.len()) {
            add_row(engine, &self.entrants[opponent].name, self.standings.head_to_head(engine, opponent));
        }
        if self.entrants.len() > 2 {
            (0..self.entrants.len())
                .for_each(|engine| add_row(engine, "all", self.standings.overall(engine)));
        }
        table
    }

    fn faults_table(&self) -> Table {
        let mut table =
            Table::new(["Faults".to_owned()].into_iter().chain(Fault::ALL.map(|fault| fault.to_string())));
        for (engine, entrant) in self.entrants.iter().enumerate() {
            let counts = Fault::ALL.map(|fault| self.standings.faults(engine, fault).to_string());
            table.add_row([&entrant.name].into_iter().chain(&counts));
        }
        table
    }
}

fn elo(results: Results) -> String {
    results.pairs.elo().map_or("?".to_owned(), |elo| format!("{elo:+.1}"))
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n\n{}", self.results_table(), self.faults_table())?;
        let Some(sprt @ Sprt { elo0, elo1, bounds: (lower, upper) }) = self.sprt else { return Ok(()) };
        let ratio = sprt.log_likelihood_ratio(self.tested_pairs());
        let decision = match self.accepted {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        };
        write!(f, "\n\nSPRT [{elo0}, {elo1}]: LLR {ratio:.2} ({lower:.2}, {upper:.2}), {decision}")
    }
}
