//! Position learning: the lessons of lost games, and the experience file that keeps them.

pub mod experience;
pub mod lessons;
