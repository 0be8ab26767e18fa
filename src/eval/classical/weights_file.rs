//! Weights as text: a line that names a term, and then its middlegame/endgame pairs.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::terms::{self, Description};
use super::{PackedScore, Weights};
use crate::notation::text_file::{self, Warnings};

const HEADER: &str = "rookery weights";
const VERSION: u32 = 1;
const MAX_PER_ROW: usize = 8;
/// Ten queens. Sums of far larger weights would overflow.
pub const LARGEST: f64 = 10_000.0;

pub fn encode(weights: &Weights) -> String {
    let mut text = format!("{HEADER} {VERSION}\n; Each pair is for the middlegame and the endgame.\n");
    for term in terms::ALL {
        let pair = |index| {
            format!("{:>10}", format!("{}/{}", weights[index].middlegame(), weights[index].endgame()))
        };
        let pairs: Vec<_> = term.indices.clone().map(pair).collect();
        text += &format!("\n{}\n", term.name);
        for row in pairs.chunks(term.shape.last().map_or(1, |&length| length.min(MAX_PER_ROW))) {
            text += &(row.join(" ") + "\n");
        }
    }
    text
}

/// The weights and any warnings. A term that is missing has its built-in weights.
pub fn read(path: &Path) -> io::Result<(Weights, Vec<String>)> {
    let (weights, warnings) = parse(&text_file::read(path)?).map_err(io::Error::other)?;
    Ok((weights, warnings.into_iter().map(|warning| format!("{}: {warning}", path.display())).collect()))
}

/// Whether the file has words that [`encode`] would not write again, such as a user's comments.
pub fn has_notes(path: &Path) -> io::Result<bool> {
    let words = |text: String| -> HashSet<_> {
        text.split_whitespace()
            .filter(|word| word.contains(char::is_alphabetic))
            .map(str::to_lowercase)
            .collect()
    };
    Ok(!words(text_file::read(path)?).is_subset(&words(encode(&Weights::default()))))
}

/// A name, the line that it is on, and the numbers that follow it.
struct Section<'a> {
    name: &'a str,
    line: usize,
    numbers: Vec<i32>,
}

fn parse(text: &str) -> Result<(Weights, Vec<String>), String> {
    let (mut weights, mut warnings) = (Weights::default(), Warnings::default());
    let mut missing: Vec<&Description> = terms::ALL.iter().collect();
    for Section { name, line, numbers } in sections(text)? {
        let Some(term) = terms::ALL.iter().find(|term| term.name.eq_ignore_ascii_case(name)) else {
            warnings.add(format!("line {line}: there is no term {name:.40}"));
            continue;
        };
        if numbers.len() != 2 * term.indices.len() {
            return Err(format!(
                "line {line}: {name} needs {} numbers, not {}",
                2 * term.indices.len(),
                numbers.len()
            ));
        }
        for (index, &[middlegame, endgame]) in term.indices.clone().zip(numbers.as_chunks().0) {
            weights[index] = PackedScore::new(middlegame, endgame);
        }
        missing.retain(|other| other.name != term.name);
    }
    if !missing.is_empty() {
        let names: Vec<_> = missing.iter().map(|term| term.name).collect();
        warnings.add(format!("the built-in weights stand in for the missing {}", names.join(", ")));
    }
    Ok((weights, warnings.into_list()))
}

fn sections(text: &str) -> Result<Vec<Section<'_>>, String> {
    let mut lines = text_file::lines(text);
    let version = lines
        .find_map(|(_, line)| line.to_ascii_lowercase().strip_prefix(HEADER)?.trim().parse::<u32>().ok());
    match version {
        None => return Err(format!("not a weights file: it has no line `{HEADER} {VERSION}`")),
        Some(version) => {
            crate::platform::check_version(version, VERSION).map_err(|error| error.to_string())?
        }
    }
    let mut sections: Vec<Section> = Vec::new();
    for (line, content) in lines {
        let mut words = content.split([' ', '\t', '/']).filter(|word| !word.is_empty()).peekable();
        let name = words.next_if(|word| word.starts_with(char::is_alphabetic));
        sections.extend(name.map(|name| Section { name, line, numbers: Vec::new() }));
        for word in words {
            let number = word.parse::<f64>().ok().filter(|number| number.abs() <= LARGEST);
            let number =
                number.ok_or_else(|| format!("line {line}: {word:.20} is not a number within ±{LARGEST}"))?;
            let section =
                sections.last_mut().ok_or_else(|| format!("line {line}: numbers come before any term"))?;
            section.numbers.push(number.round() as i32);
        }
    }
    Ok(sections)
}
