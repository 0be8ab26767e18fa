//! The evaluation that a search is told to use.

use std::sync::Arc;

use super::classical::{self, StyleDelta, Weights};
use super::nnue::Network;
use super::score::{DRAW, MAX_EVAL};
use super::wdl::WdlModel;
use crate::chess::Position;

/// Beyond this a network's value grows more slowly, so that it seldom exceeds that of a known won ending.
const NETWORK_KNEE: i32 = 1200;
/// Beyond this lead a style's share shrinks. A network's values level off there, so a style that undervalues
/// material would outweigh them.
const STYLE_FADE_LEAD: i32 = 500;

/// All that decides what a position is worth.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// With a network, the weights count only by how they differ from the built-in ones.
    pub network: Option<Arc<Network>>,
    /// The weights of White's terms, and those of Black's.
    pub weights: [Arc<Weights>; 2],
    /// The range of the noise that is added to each value, for weakened play.
    pub blur: i32,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self { network: Some(Network::built_in()), ..Self::classical(Weights::built_in()) }
    }
}

impl Evaluation {
    /// The same weights for both sides, and no network.
    pub fn classical(weights: Arc<Weights>) -> Self {
        Self { network: None, weights: [weights.clone(), weights], blur: 0 }
    }

    /// Tells evaluations apart. Hash files and checkpoints store it, so it must not depend on which network
    /// is built in. It is zero for the default of release 0.1.0.
    pub fn checksum(&self) -> u32 {
        const FIRST_RELEASE: u32 = 0x7B77_9DEF;
        let [white, black] = self.by_side().map(Weights::checksum);
        let network = self.network.as_ref().map_or(0, |network| network.checksum);
        let parts = [network, white, black, self.blur as u32];
        crc32fast::hash(parts.map(u32::to_le_bytes).as_flattened()) ^ FIRST_RELEASE
    }

    pub fn wdl_model(&self) -> WdlModel {
        self.network.as_ref().map_or(WdlModel::CLASSICAL, |network| network.wdl_model())
    }

    /// The value for the side to move, without a cache.
    pub fn of(&self, position: &Position) -> i32 {
        let value = match self.network.as_ref().filter(|_| !classical::is_known_ending(position)) {
            None => classical::evaluate(position, self.by_side()),
            Some(network) => {
                let value = network.evaluate(position);
                let style =
                    StyleDelta::new(self.by_side()).map_or(0, |style| style.value(position, value, None));
                adjusted(position, value, style)
            }
        };
        self.with_noise(position, value)
    }

    #[inline(always)]
    pub(super) fn by_side(&self) -> [&Weights; 2] {
        [&self.weights[0], &self.weights[1]]
    }

    /// The noise comes from the key, so a position has the same each time that it is met.
    #[inline(always)]
    pub(super) fn with_noise(&self, position: &Position, mut value: i32) -> i32 {
        if self.blur != 0 {
            value += ((position.key() >> 16) % (self.blur as u64 + 1)) as i32 - self.blur / 2;
        }
        value.clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// A network's value plus a style's share. A lead that cannot win becomes a draw, and a very large one is compressed.
#[inline(always)]
pub(super) fn adjusted(position: &Position, network: i32, style: i32) -> i32 {
    let value =
        network + if style == 0 { 0 } else { style * STYLE_FADE_LEAD / network.abs().max(STYLE_FADE_LEAD) };
    let leader = if value > 0 { position.turn() } else { !position.turn() };
    // A quick test that spares most positions the full one.
    let has_only_minors = !position.orthogonal_sliders().intersects(position.side(leader));
    if has_only_minors && classical::cannot_win(position, leader) {
        return DRAW;
    }
    let below_knee = value.clamp(-NETWORK_KNEE, NETWORK_KNEE);
    below_knee + (value - below_knee) / 3
}
