//! Playing styles and limited strength, implemented as evaluation weights and search settings.

mod blunders;
pub mod built_in;
mod calibration;
pub mod file;
mod float_weights;
mod knowledge;
pub mod level;
mod preferences;
mod restyling;
mod style;
mod tables;

pub use preferences::{Listing, Preferences};
pub use style::{Style, StyleOption};

use std::sync::{Arc, OnceLock};

use rand::Rng;

use self::float_weights::FloatWeights;
use self::level::Level;
use crate::chess::Color;
use crate::eval::Evaluation;
use crate::eval::classical::Weights;
use crate::eval::nnue::Network;
use crate::eval::wdl::WdlModel;
use crate::search::{Request, SearchStyle, Selectivity};

/// The values of the options that select a style, a level and an evaluation.
#[derive(Clone, Default)]
pub struct PersonalitySettings {
    pub style: Style,
    pub limits_strength: bool,
    pub elo: i32,
    /// The classical weights from `WeightsFile`. `None` for the built-in ones.
    pub weights: Option<Arc<Weights>>,
    /// The network from `EvalFile`. `None` for the built-in one.
    pub network: Option<Arc<Network>>,
    pub prefers_classical: bool,
}

#[derive(Default)]
pub struct Personality {
    settings: PersonalitySettings,
    /// The styled weights for the engine's side and for the opponent's. Computed on first use, because a
    /// personality sets dozens of options in a row.
    weights: OnceLock<[Arc<Weights>; 2]>,
}

impl Personality {
    pub fn settings(&self) -> &PersonalitySettings {
        &self.settings
    }

    pub fn settings_mut(&mut self) -> &mut PersonalitySettings {
        self.weights.take();
        &mut self.settings
    }

    /// `None` at full strength.
    pub fn elo(&self) -> Option<i32> {
        self.settings.limits_strength.then_some(self.settings.elo)
    }

    pub fn level(&self) -> Option<Level> {
        self.elo().map(Level::of)
    }

    fn base_weights(&self) -> Arc<Weights> {
        self.settings.weights.clone().unwrap_or_else(Weights::built_in)
    }

    /// `None` selects the classical evaluation. Limited strength uses it so that a new network does not
    /// change the calibrated levels, and `WeightsFile` implies it.
    fn network(&self) -> Option<Arc<Network>> {
        let PersonalitySettings { style, limits_strength, weights, network, prefers_classical, .. } =
            &self.settings;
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
        let style = &self.settings.style;
        let weights = self.weights.get_or_init(|| {
            let mut known = FloatWeights(self.base_weights().to_floats());
            if let Some(elo) = self.elo() {
                knowledge::limit(&mut known, elo);
            }
            restyling::apply(style, known).map(Arc::new)
        });
        let weights = Color::ALL.map(|side| weights[usize::from(side != own)].clone());
        Evaluation {
            network: self.network(),
            weights,
            blur: WdlModel::CLASSICAL.value_of(style[StyleOption::EvalBlur].into()) as i32,
        }
    }

    /// Applies this personality's evaluation, search settings and limits to a request.
    pub fn configure_search(&self, request: &mut Request, random: &mut impl Rng) {
        let (style, level) = (&self.settings.style, self.level());
        let speed_limit = Some(style[StyleOption::NpsLimit] as u64).filter(|&limit| limit > 0);
        request.resources.evaluation = self.evaluation(request.parameters.game.position().turn());
        request.parameters.style = SearchStyle {
            contempt: style[StyleOption::Contempt],
            selectivity: Selectivity::times(style.factor(StyleOption::Selectivity)),
            time_factor: style.factor(StyleOption::SlowMover),
            speed_limit,
            biases: level.map(|level| blunders::biases(request, level, random)).unwrap_or_default(),
            is_weakened: level.is_some() || speed_limit.is_some(),
        };
        if let Some(level) = level {
            let limits = &mut request.parameters.limits;
            limits.infinite = limits.is_endless();
            limits.nodes = Some(level.nodes.min(limits.nodes.unwrap_or(u64::MAX)));
            request.resources.tablebase = None;
        }
    }
}
