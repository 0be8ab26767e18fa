//! JSON Lines: an object for each position.

use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::study::Source;
use crate::analysis::verdict::{Judgement, Step};
use crate::analysis::{Finding, Study};

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    #[serde(flatten)]
    in_game: Option<InGame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
}

#[derive(Serialize)]
struct InGame {
    game: u64,
    ply: usize,
    played: Option<String>,
    judgement: Option<Judgement>,
}

pub fn write(study: &Study, steps: &[Step], output: &mut dyn Write) -> io::Result<()> {
    for (ply, step) in steps.iter().enumerate() {
        let (in_game, id) = match &study.source {
            Source::Position { id } => (None, id.as_deref()),
            Source::Game(_) => {
                let played = study.moves.get(ply).map(|played| played.to_uci(study.variant));
                (Some(InGame { game: study.number, ply, played, judgement: step.judgement() }), None)
            }
        };
        writeln!(output, "{}", serde_json::to_string(&Row { finding: step.finding, in_game, id })?)?;
    }
    Ok(())
}
