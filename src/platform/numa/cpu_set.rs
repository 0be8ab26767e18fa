//! Sets of logical CPUs, and their notation: `0-15,32-47`.

use std::collections::BTreeSet;
use std::fmt;

/// This number is above the CPU numbers of any machine. Bounds the memory that parsing a range can take.
const MAX_CPUS: usize = 1 << 14;

/// On Windows a CPU's number is 64 times its processor group, plus its number in the group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CpuSet(BTreeSet<usize>);

impl CpuSet {
    /// Parses the notation of Linux's `cpulist` files. `None` for anything else, and for a list without CPUs.
    pub fn parse(list: &str) -> Option<Self> {
        let mut cpus = BTreeSet::new();
        for range in list.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            if first > last || last >= MAX_CPUS || cpus.range(first..=last).next().is_some() {
                return None;
            }
            cpus.extend(first..=last);
        }
        Some(Self(cpus))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, cpu: usize) -> bool {
        self.0.contains(&cpu)
    }

    /// The CPUs come in rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }
}

impl FromIterator<usize> for CpuSet {
    fn from_iter<I: IntoIterator<Item = usize>>(cpus: I) -> Self {
        Self(cpus.into_iter().collect())
    }
}

impl fmt::Display for CpuSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cpus: Vec<_> = self.iter().collect();
        let ranges = cpus.chunk_by(|cpu, next| cpu + 1 == *next).map(|range| match range {
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        });
        out.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_written_in_their_shortest_form() {
        for (list, shortest) in [("0-15,32-47\n", "0-15,32-47"), ("5, 3 ,4,9", "3-5,9"), ("7-7", "7")] {
            assert_eq!(CpuSet::parse(list).unwrap().to_string(), shortest);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for list in ["", "\n", "3-1", "1,,2", "0-", "-1", "1-2-3", "a", "0-3,2", "0-99999999999"] {
            assert_eq!(CpuSet::parse(list), None, "{list:?}");
        }
    }
}
