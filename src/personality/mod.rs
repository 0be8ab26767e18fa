//! Playing styles and limited strength, turned into plain weights and search settings.

pub mod built_in;
mod dial;
mod draft;
pub mod file;
mod knowledge;
mod lapses;
pub mod level;
mod preferences;
mod restyling;
mod style;
mod tables;

pub use preferences::{Listing, Preferences};
pub use style::{Style, StyleOption};

use std::sync::{Arc, OnceLock};

use rand::Rng;

use self::draft::Draft;
use self::level::Level;
use crate::chess::Color;
use crate::eval::classical::Weights;
use crate::eval::nnue::Network;
use crate::eval::{Evaluation, wdl};
use crate::search::{Manner, Request, Selectivity};

/// What the options say about how to play.
#[derive(Clone, Default)]
pub struct PersonalitySettings {
    pub style: Style,
    pub limits_strength: bool,
    pub elo: i32,
    /// `None` for the built-in ones.
    pub weights: Option<Arc<Weights>>,
    /// `None` for the built-in one.
    pub network: Option<Arc<Network>>,
    pub prefers_classical: bool,
}

#[derive(Default)]
pub struct Personality {
    traits: PersonalitySettings,
    /// For the own side and the opponent. Worked out when first needed, since options arrive by the dozen.
    weights: OnceLock<[Arc<Weights>; 2]>,
}

impl Personality {
    pub fn settings_mut(&mut self) -> &mut PersonalitySettings {
        self.weights.take();
        &mut self.traits
    }

    /// `None` at full strength.
    pub fn elo(&self) -> Option<i32> {
        self.traits.limits_strength.then_some(self.traits.elo)
    }

    pub fn level(&self) -> Option<Level> {
        self.elo().map(Level::of)
    }

    fn base_weights(&self) -> Arc<Weights> {
        self.traits.weights.clone().unwrap_or_else(Weights::built_in)
    }

    /// Weakened play is classical, so that a new network moves no level. So is play with weights from a file.
    fn network(&self) -> Option<Arc<Network>> {
        let PersonalitySettings { style, limits_strength, weights, network, prefers_classical, .. } =
            &self.traits;
        let is_weakened =
            *limits_strength || style[StyleOption::NpsLimit] > 0 || style[StyleOption::EvalBlur] > 0;
        let is_classical = *prefers_classical || is_weakened || weights.is_some();
        (!is_classical).then(|| network.clone().unwrap_or_else(Network::built_in))
    }

    /// The evaluation without any style or limit on strength.
    pub fn neutral_evaluation(&self) -> Evaluation {
        Evaluation { network: self.network(), ..Evaluation::classical(self.base_weights()) }
    }

    /// The evaluation when the engine plays `own`.
    pub fn evaluation(&self, own: Color) -> Evaluation {
        let style = &self.traits.style;
        let weights = self.weights.get_or_init(|| {
            let mut known = Draft(self.base_weights().to_floats());
            if let Some(elo) = self.elo() {
                knowledge::limit(&mut known, elo);
            }
            restyling::apply(style, known).map(Arc::new)
        });
        let weights = Color::ALL.map(|side| weights[usize::from(side != own)].clone());
        Evaluation {
            network: self.network(),
            weights,
            blur: wdl::value_of(style[StyleOption::EvalBlur].into()) as i32,
        }
    }

    /// Makes a search play as this persona does.
    pub fn configure_search(&self, request: &mut Request, random: &mut impl Rng) {
        let (style, level) = (&self.traits.style, self.level());
        let speed_limit = Some(style[StyleOption::NpsLimit] as u64).filter(|&limit| limit > 0);
        request.evaluation = self.evaluation(request.game.position().turn());
        request.manner = Manner {
            contempt: wdl::value_of(style[StyleOption::Contempt].into()).round() as i32,
            selectivity: Selectivity::times(style.factor(StyleOption::Selectivity)),
            time_factor: style.factor(StyleOption::SlowMover),
            speed_limit,
            biases: level.map(|level| lapses::biases(request, level, random)).unwrap_or_default(),
            is_handicapped: level.is_some() || speed_limit.is_some(),
        };
        if let Some(level) = level {
            let limits = &mut request.limits;
            limits.infinite = limits.is_endless();
            limits.nodes = Some(level.nodes.min(limits.nodes.unwrap_or(u64::MAX)));
            request.tablebase = None;
        }
    }
}
