//! Limited strength: the node limit and the error sizes for each `UCI_Elo`.
//!
//! Most are smooth functions of one number, the skill. `calibration.rs` has the measured skill for each Elo.

pub use super::calibration::SKILLS;

pub const LOWEST_ELO: i32 = 600;
pub const ELO_STEP: i32 = 200;
pub const HIGHEST_ELO: i32 = LOWEST_ELO + ELO_STEP * (SKILLS.len() as i32 - 1);

/// Beginners leave whole pieces hanging, so their blunders may cost this many centipawns more. The extra
/// falls to zero at `NO_OVERSIGHTS_FROM`.
const LARGEST_OVERSIGHT: f64 = 350.0;
const NO_OVERSIGHTS_FROM: i32 = 1400;

#[derive(Clone, Copy)]
pub struct Level {
    /// The node limit for each move. Unlike a time limit, it gives the same strength on every machine.
    pub nodes: u64,
    /// The largest random bonus of an ordinary move, in centipawns.
    pub move_error: f64,
    pub blunder_error: f64,
    pub blunder_chance: f64,
    /// The last move number that is played from the built-in books.
    pub theory: u16,
}

impl Level {
    pub fn of(elo: i32) -> Self {
        let above_lowest = skill(elo) - f64::from(LOWEST_ELO);
        let doubling_every = |skills: f64| (above_lowest / skills).exp2();
        let inexperience = f64::from(NO_OVERSIGHTS_FROM - elo) / f64::from(NO_OVERSIGHTS_FROM - LOWEST_ELO);
        Self {
            nodes: (20.0 * doubling_every(200.0)).ceil() as u64,
            move_error: 100.0 / doubling_every(450.0),
            blunder_error: 250.0 / doubling_every(650.0) + LARGEST_OVERSIGHT * inexperience.max(0.0),
            blunder_chance: (0.13 / doubling_every(900.0)).min(1.0),
            theory: (f64::from(elo) / 450.0).powi(2).ceil() as u16,
        }
    }
}

fn skill(elo: i32) -> f64 {
    let steps = f64::from(elo - LOWEST_ELO) / f64::from(ELO_STEP);
    let below = (steps as usize).min(SKILLS.len() - 2);
    f64::from(SKILLS[below]) + f64::from(SKILLS[below + 1] - SKILLS[below]) * (steps - below as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_up_looks_further_and_errs_less() {
        for elo in (LOWEST_ELO..HIGHEST_ELO).step_by(50) {
            let (weaker, stronger) = (Level::of(elo), Level::of(elo + 50));
            assert!(stronger.nodes >= weaker.nodes && stronger.move_error < weaker.move_error, "{elo}");
        }
    }
}
