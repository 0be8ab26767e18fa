//! The skill for every 200 Elo. `rookery-tools calibrate` writes this file.

#[rustfmt::skip]
pub const SKILLS: [i32; 12] = [1095, 1255, 1400, 1528, 1676, 1815, 1949, 2082, 2225, 2377, 2540, 2725];
