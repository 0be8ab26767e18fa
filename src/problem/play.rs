//! The play after one move of the attacker: its threats, and its variations or refutations.
//!
//! `plies` counts what is left to mate in after that move, so it is even.

use std::cmp::Reverse;

use super::{Attack, Defence, Try};
use crate::chess::{Move, Position, Variant};
use crate::search::{MateProver, Stopped};

pub struct Play<'a> {
    pub prover: &'a MateProver<'a>,
}

impl Play<'_> {
    /// `mv` must mate in exactly `plies` more. Its variations are followed for `depth` moves.
    pub fn attack(&self, position: &Position, mv: Move, plies: usize, depth: u32) -> Result<Attack, Stopped> {
        let after = position.after(mv);
        let (mut threats, mut defences) = (Vec::new(), Vec::new());
        if plies > 0 && depth > 0 {
            if let Some(passed) = after_pass(&after) {
                threats = self.continuations(&passed, plies - 1, depth - 1)?;
            }
            for reply in after.legal_moves() {
                let defended = after.after(reply);
                if self.parries(&defended, &threats)? {
                    defences.push(Defence {
                        mv: reply,
                        continuations: self.continuations(&defended, plies - 1, depth - 1)?,
                    });
                }
            }
            defences
                .sort_by_key(|defence| Reverse(defence.continuations.first().map(|attack| attack.mate_in)));
        }
        let listed_line = defences.first().and_then(|defence| {
            let next = defence.continuations.first()?;
            Some([&[defence.mv, next.mv], &next.line[..]].concat())
        });
        let line = match listed_line.filter(|line| line.len() == plies) {
            Some(line) => line,
            None => self.prover.line(&after, plies, 1)?.unwrap_or_default(),
        };
        Ok(Attack { threats, defences, ..Attack::with_line(mv, line) })
    }

    /// `None` if `mv`, which must not be a key, has more than `max_refutations`, or is stalemate.
    pub fn try_of(
        &self,
        position: &Position,
        mv: Move,
        plies: usize,
        max_refutations: usize,
    ) -> Result<Option<Try>, Stopped> {
        let (after, mut refutations) = (position.after(mv), Vec::new());
        for reply in after.legal_moves() {
            if !self.prover.is_mate(&after.after(reply), plies - 1)? {
                refutations.push(reply);
            }
            if refutations.len() > max_refutations {
                return Ok(None);
            }
        }
        if refutations.is_empty() {
            return Ok(None);
        }
        let threats = after_pass(&after).map(|passed| self.quickest_mates(&passed, plies - 1)).transpose()?;
        Ok(Some(Try { mv, threats: threats.unwrap_or_default().0, refutations }))
    }

    /// The attacker's quickest mates of at most `limit` plies, with their variations.
    fn continuations(&self, position: &Position, limit: usize, depth: u32) -> Result<Vec<Attack>, Stopped> {
        let (moves, plies) = self.quickest_mates(position, limit)?;
        moves.into_iter().map(|mv| self.attack(position, mv, plies, depth)).collect()
    }

    /// The moves that mate soonest, within `limit` plies, and the plies that follow each.
    fn quickest_mates(&self, position: &Position, limit: usize) -> Result<(Vec<Move>, usize), Stopped> {
        let Some(shortest) = self.prover.shortest(position, limit)? else { return Ok(Default::default()) };
        let mut moves = Vec::new();
        for mv in position.legal_moves() {
            if self.prover.is_mate(&position.after(mv), shortest - 1)? {
                moves.push(mv);
            }
        }
        Ok((moves, shortest - 1))
    }

    /// Whether none of the threats still mates as quickly in `defended`.
    fn parries(&self, defended: &Position, threats: &[Attack]) -> Result<bool, Stopped> {
        for threat in threats {
            // Found by its squares, since the defence may have made it a capture or the reverse.
            if let Ok(mv) = defended.parse_move(&threat.mv.to_uci(Variant::Chess960))
                && self.prover.is_mate(&defended.after(mv), threat.line.len())?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The position after a null move. A side in check cannot pass, so a check has no threat.
fn after_pass(position: &Position) -> Option<Position> {
    (!position.in_check()).then(|| position.after_null_move())
}
