//! The flags that end games early.

use clap::{Args, value_parser};
use rookery::internal::client::{Adjudicator, DrawRule, ResignRule};

#[derive(Args)]
pub struct AdjudicationOptions {
    /// Play every game to its end
    #[arg(long)]
    no_adjudication: bool,
    /// Adjudicate a win when both engines see one side this far ahead
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = ResignRule::USUAL.centipawns, value_parser = value_parser!(i32).range(1..))]
    resign_score: i32,
    /// For how many moves each they must see that
    #[arg(long, value_name = "MOVES", default_value_t = ResignRule::USUAL.moves, value_parser = value_parser!(u32).range(1..))]
    resign_moves: u32,
    /// Adjudicate a draw when both engines' scores stay within this
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = DrawRule::USUAL.centipawns, value_parser = value_parser!(i32).range(0..))]
    draw_score: i32,
    /// For how many moves each they must stay there
    #[arg(long, value_name = "MOVES", default_value_t = DrawRule::USUAL.moves, value_parser = value_parser!(u32).range(1..))]
    draw_moves: u32,
    /// The move number from which level scores count
    #[arg(long, value_name = "MOVE", default_value_t = DrawRule::USUAL.from_move)]
    draw_from: u32,
}

impl AdjudicationOptions {
    pub fn adjudicator(&self) -> Adjudicator {
        if self.no_adjudication {
            return Adjudicator::default();
        }
        Adjudicator::new(
            Some(ResignRule { centipawns: self.resign_score, moves: self.resign_moves }),
            Some(DrawRule { centipawns: self.draw_score, moves: self.draw_moves, from_move: self.draw_from }),
        )
    }
}
