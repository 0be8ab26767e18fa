//! Flags that take a share.

use anyhow::{Result, ensure};

pub fn parse_share(text: &str) -> Result<f64> {
    let share = text.parse()?;
    ensure!((0.0..=1.0).contains(&share), "expected a share from 0 to 1");
    Ok(share)
}
