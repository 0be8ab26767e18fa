//! Turns timed passes into speeds and speed-ups with error margins.

use std::collections::BTreeMap;

use crate::stats::Estimate;
use crate::table::Table;

/// The totals of one engine's pass over the positions.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub nodes: f64,
    pub seconds: f64,
}

impl Sample {
    fn speed(self) -> f64 {
        self.nodes / self.seconds
    }
}

/// One engine at one number of threads.
pub struct Point {
    pub threads: usize,
    kilonodes_a_second: Estimate,
    speed_against_first_engine: Estimate,
    pub speed_gain: Estimate,
    seconds_to_depth: Estimate,
    pub time_to_depth_gain: Estimate,
}

pub struct Curves {
    pub names: Vec<String>,
    /// The samples by threads, repeat and engine. Every repeat begins with one thread.
    samples: BTreeMap<usize, Vec<Vec<Sample>>>,
}

impl Curves {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, samples: BTreeMap::new() }
    }

    pub fn add(&mut self, threads: usize, sample_by_engine: Vec<Sample>) {
        self.samples.entry(threads).or_default().push(sample_by_engine);
    }

    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    /// Ratios are taken within each repeat, where the machine was in much the same state, and then averaged.
    pub fn points(&self, engine: usize) -> impl Iterator<Item = Point> {
        self.samples.iter().map(move |(&threads, repeats)| {
            let own = || repeats.iter().map(|pass| pass[engine]);
            let beside_one_thread = || own().zip(self.samples[&1].iter().map(|pass| pass[engine]));
            Point {
                threads,
                kilonodes_a_second: Estimate::mean_of(own().map(|sample| sample.speed() / 1000.0)),
                speed_against_first_engine: Estimate::mean_of(
                    repeats.iter().map(|pass| pass[engine].speed() / pass[0].speed()),
                ),
                speed_gain: Estimate::mean_of(
                    beside_one_thread().map(|(many, one)| many.speed() / one.speed()),
                ),
                seconds_to_depth: Estimate::mean_of(own().map(|sample| sample.seconds)),
                time_to_depth_gain: Estimate::mean_of(
                    beside_one_thread().map(|(many, one)| one.seconds / many.seconds),
                ),
            }
        })
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new([
            "Engine",
            "Threads",
            "knodes/s",
            "vs first engine",
            "vs 1 thread",
            "Seconds to depth",
            "Speed-up",
        ]);
        for (engine, name) in self.names.iter().enumerate() {
            for point in self.points(engine) {
                table.add_row([
                    name.clone(),
                    point.threads.to_string(),
                    format!("{:.0}", point.kilonodes_a_second),
                    format!("{:.2}", point.speed_against_first_engine),
                    format!("{:.2}", point.speed_gain),
                    format!("{:.2}", point.seconds_to_depth),
                    format!("{:.2}", point.time_to_depth_gain),
                ]);
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_repeat_widens_the_margin_of_speeds_but_not_of_ratios() {
        let mut curves = Curves::new(vec!["first".into(), "second".into()]);
        for slowdown in [1.0, 2.0] {
            let sample = |nodes, seconds| Sample { nodes, seconds: seconds * slowdown };
            curves.add(1, vec![sample(8000.0, 4.0), sample(8000.0, 8.0)]);
            curves.add(2, vec![sample(8000.0, 2.0), sample(12000.0, 4.0)]);
        }
        let point = curves.points(1).last().unwrap();
        assert_eq!(format!("{:.2}", point.kilonodes_a_second), "2.25 ± 9.53");
        let ratios = [point.speed_against_first_engine, point.speed_gain, point.time_to_depth_gain];
        assert_eq!(ratios, [0.75, 3.0, 2.0].map(|value| Estimate { value, margin: Some(0.0) }));
    }
}
