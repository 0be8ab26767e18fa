//! The failures and totals of a suite.

use std::collections::BTreeMap;
use std::fmt;

use rookery::internal::notation::epd::Entry;
use rookery::internal::notation::san;

use super::grade::Grade;
use crate::engines::Entrant;
use crate::table::Table;

type Test = fn(&Grade) -> bool;

const COLUMNS: [(&str, Test); 6] = [
    ("Tried", |_| true),
    ("Solved", |grade| grade.is_solved),
    ("Mates found", |grade| grade.found_mate),
    ("False mates", |grade| grade.false_mate.is_some()),
    ("Incomplete mate lines", |grade| grade.incomplete_mate.is_some()),
    ("Faults", |grade| grade.is_fault),
];

pub struct Report<'a> {
    entrants: &'a [Entrant],
    problems: &'a [Entry],
    /// The grades of each engine, by problem.
    grades: Vec<BTreeMap<usize, Grade>>,
}

impl<'a> Report<'a> {
    pub fn new(entrants: &'a [Entrant], problems: &'a [Entry]) -> Self {
        Self { entrants, problems, grades: entrants.iter().map(|_| BTreeMap::new()).collect() }
    }

    pub fn add(&mut self, engine: usize, problem: usize, grade: Grade) {
        self.grades[engine].insert(problem, grade);
    }

    pub fn attempts(&self) -> usize {
        self.grades.iter().map(BTreeMap::len).sum()
    }

    pub fn running_score(&self) -> String {
        let scores = self.entrants.iter().zip(&self.grades).map(|(entrant, grades)| {
            format!(
                "{}: {}/{}",
                entrant.name,
                grades.values().filter(|grade| grade.is_solved).count(),
                grades.len()
            )
        });
        scores.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut totals =
            Table::new(["Engine"].into_iter().chain(COLUMNS.map(|(name, _)| name)).chain(["Seconds"]));
        for (Entrant { name, .. }, grades) in self.entrants.iter().zip(&self.grades) {
            for (&problem, grade) in grades {
                write_failures(f, name, &self.problems[problem], grade)?;
            }
            let counts =
                COLUMNS.map(|(_, test)| grades.values().filter(|grade| test(grade)).count().to_string());
            let seconds: f64 = grades.values().map(|grade| grade.elapsed.as_secs_f64()).sum();
            totals.add_row([name.clone()].into_iter().chain(counts).chain([format!("{seconds:.1}")]));
        }
        write!(f, "\n{totals}")
    }
}

fn write_failures(f: &mut fmt::Formatter, engine: &str, problem: &Entry, grade: &Grade) -> fmt::Result {
    let title = problem.id.clone().unwrap_or_else(|| format!("line {}", problem.line));
    if !grade.is_solved {
        writeln!(f, "{engine}: {title}: expected {}, got {}", expectation(problem), grade.answer)?;
    }
    for (kind, line) in [("false mate", &grade.false_mate), ("incomplete mate line", &grade.incomplete_mate)]
    {
        if let Some(line) = line {
            writeln!(f, "{engine}: {title}: {kind}: {line}")?;
        }
    }
    Ok(())
}

fn expectation(problem: &Entry) -> String {
    let name = |&chess_move| san::format(&problem.position, chess_move);
    let best = problem.best_moves.iter().map(name).collect::<Vec<_>>().join(" or ");
    let avoid = problem.avoid_moves.iter().map(|chess_move| format!("not {}", name(chess_move)));
    let mate = problem.mate.map(|moves| format!("#{moves}"));
    [best]
        .into_iter()
        .chain(avoid)
        .chain(mate)
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" and ")
}
