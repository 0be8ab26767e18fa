//! How far a player of a given strength looks, and how much it errs.
//!
//! Most of it follows smoothly from one number, the grade. The dial says which grade plays at which Elo.

pub use super::dial::GRADES;

pub const LOWEST_ELO: i32 = 600;
pub const ELO_STEP: i32 = 200;
pub const HIGHEST_ELO: i32 = LOWEST_ELO + ELO_STEP * (GRADES.len() as i32 - 1);

/// Beginners leave whole pieces hanging: their blunders may cost this much more, which fades to nothing.
const LARGEST_OVERSIGHT: f64 = 350.0;
const NO_OVERSIGHTS_FROM: i32 = 1400;

#[derive(Clone, Copy)]
pub struct Level {
    /// For each move. Unlike time, they are the same on every machine.
    pub nodes: u64,
    /// The most that an ordinary move may be worse than the best one seen.
    pub move_error: f64,
    pub blunder_error: f64,
    pub blunder_chance: f64,
    /// The last move number that is known of the built-in books.
    pub theory: u16,
}

impl Level {
    pub fn of(elo: i32) -> Self {
        let above_lowest = grade(elo) - f64::from(LOWEST_ELO);
        let doubling_every = |grades: f64| (above_lowest / grades).exp2();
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

fn grade(elo: i32) -> f64 {
    let steps = f64::from(elo - LOWEST_ELO) / f64::from(ELO_STEP);
    let below = (steps as usize).min(GRADES.len() - 2);
    f64::from(GRADES[below]) + f64::from(GRADES[below + 1] - GRADES[below]) * (steps - below as f64)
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
