//! The grade for every 200 Elo. `rookery-tools calibrate` writes this file.

pub const GRADES: [i32; 12] = [600, 800, 1000, 1200, 1400, 1600, 1800, 2000, 2200, 2400, 2600, 2800];
