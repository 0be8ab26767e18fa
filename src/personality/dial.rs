//! The grade for every 200 Elo. `rookery-tools calibrate` writes this file.

#[rustfmt::skip]
pub const GRADES: [i32; 12] = [895, 1100, 1309, 1498, 1665, 1816, 1952, 2079, 2210, 2356, 2521, 2694];
