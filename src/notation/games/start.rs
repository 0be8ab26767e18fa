//! A game's starting position and rules, from its `FEN` and `Variant` tags.

use crate::chess::{Position, Repair, Variant};
use crate::notation::records::{MAX_GAME_BYTES, Record, RecordKind};
use crate::notation::token::tag;

/// What servers and programs call ordinary chess, from any position and at any speed.
#[rustfmt::skip]
const ORDINARY: &[&str] = &[
    "", "?", "standard", "chess", "normal", "classic", "classical", "orthodox", "fromposition", "thematic",
    "lightning", "bullet", "blitz", "rapid", "untimed",
];
/// These have the ordinary rules too, but a start of their own. The `wild` ones are those of the Free Internet Chess
/// Server. The castling of `wild/0` and `wild/1` from the d-file is not Chess960's, so it counts as an illegal move.
#[rustfmt::skip]
const OWN_START: &[&str] = &[
    "odds", "oddschess", "shuffle", "nocastle", "wildcastle",
    "wild/0", "wild/1", "wild/2", "wild/3", "wild/4", "wild/5", "wild/8", "wild/8a",
];

/// Reads only the tags. `default` is for a game that does not name its variant.
pub fn starting_position(record: &Record, default: Variant) -> Result<(Position, Variant), String> {
    if record.kind == RecordKind::OversizedGame {
        return Err(format!("it is longer than {MAX_GAME_BYTES} bytes"));
    }
    let name = tag(&record.tokens, "Variant").unwrap_or_default();
    let plain = name.to_lowercase().replace([' ', '-'], "");
    let has_own_start = OWN_START.contains(&plain.as_str());
    let variant = match plain.as_str() {
        _ if has_own_start => Variant::Standard,
        plain if ORDINARY.contains(&plain) => default,
        plain if is_chess960(plain) => Variant::Chess960,
        _ => return Err(format!("the variant {name:?} is not chess")),
    };
    let fen = match tag(&record.tokens, "FEN").filter(|fen| !fen.is_empty()) {
        Some(fen) => fen,
        None if has_own_start => return Err(format!("the variant {name:?} needs a FEN tag")),
        None => return Ok((Position::default(), variant)),
    };
    let read = |variant| {
        let (start, repairs) = Position::from_fen(&fen, variant).map_err(|error| format!("FEN: {error}"))?;
        Ok::<_, String>((start, !repairs.iter().any(|repair| matches!(repair, Repair::CastlingRight(_)))))
    };
    // A game without a `Variant` tag is Chess960 if its castling rights are valid only there.
    Ok(match (read(variant)?, read(Variant::Chess960)?) {
        ((_, false), (start, true)) if !has_own_start => (start, Variant::Chess960),
        ((start, _), _) => (start, variant),
    })
}

fn is_chess960(name: &str) -> bool {
    ["frc", "wild/fr"].contains(&name)
        || name.contains("960")
        || name.starts_with("fischer")
        || name.starts_with("freestyle")
}
