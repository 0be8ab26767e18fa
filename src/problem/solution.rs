//! What is found out about a problem.

use crate::chess::Move;

#[derive(Default)]
pub struct Solution {
    /// Every first move that mates within the stipulation, shortest first. More than one is a cook.
    pub keys: Vec<Attack>,
    pub tries: Vec<Try>,
    /// Whether the keys and their lengths are final. If not, each is still a true mate.
    pub proven: bool,
    /// Whether the variations and the tries are final too.
    pub complete: bool,
}

/// A move of the attacker that forces mate.
pub struct Attack {
    pub mv: Move,
    /// The moves to mate against the best defence, this one included.
    pub mate_in: u32,
    /// A line to the mate after this move, against the longest defence.
    pub line: Vec<Move>,
    /// The quickest mates if the defender could pass.
    pub threats: Vec<Attack>,
    /// The replies that parry every threat, longest first. Without a threat, that is all replies.
    pub defences: Vec<Defence>,
}

pub struct Defence {
    pub mv: Move,
    /// Every move that mates soonest. More than one is a dual.
    pub continuations: Vec<Attack>,
}

/// A first move that fails to only a few replies.
#[derive(Clone)]
pub struct Try {
    pub mv: Move,
    pub threats: Vec<Move>,
    pub refutations: Vec<Move>,
}

impl Attack {
    /// An attack that has its main line, but no threats or defences yet.
    pub(super) fn with_line(mv: Move, line: Vec<Move>) -> Self {
        Self { mv, mate_in: line.len() as u32 / 2 + 1, line, threats: Vec::new(), defences: Vec::new() }
    }

    /// Adds the duals below this move, which follows `path`.
    fn collect_duals(&self, path: &[Option<Move>], duals: &mut Vec<Dual>) {
        let then = |reply| [path, &[Some(self.mv), reply]].concat();
        self.threats.iter().for_each(|threat| threat.collect_duals(&then(None), duals));
        for Defence { mv, continuations } in &self.defences {
            let after = then(Some(*mv));
            if continuations.len() > 1 {
                duals.push(Dual {
                    after: after.clone(),
                    moves: continuations.iter().map(|attack| attack.mv).collect(),
                });
            }
            continuations.iter().for_each(|attack| attack.collect_duals(&after, duals));
        }
    }
}

/// A choice of equally quick mates after a defence.
pub struct Dual {
    /// The moves from the key on. `None` is the defender's pass in a threat.
    pub after: Vec<Option<Move>>,
    pub moves: Vec<Move>,
}

impl Solution {
    /// The moves of the shortest mate.
    pub fn shortest(&self) -> Option<u32> {
        self.keys.first().map(|key| key.mate_in)
    }

    pub fn duals(&self) -> Vec<Dual> {
        let mut duals = Vec::new();
        self.keys.iter().for_each(|key| key.collect_duals(&[], &mut duals));
        duals
    }
}
