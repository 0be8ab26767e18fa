//! More engines that evaluate as one does, without a second copy of its network or tablebases.

use super::Engine;
use super::tablebases::Tablebases;
use crate::personality::PersonalitySettings;
use crate::smp::ResourceError;

/// An engine's evaluation and tablebases, without its style, its threads or its analysis.
#[derive(Clone)]
pub struct Blueprint {
    settings: PersonalitySettings,
    tablebases: Tablebases,
}

impl Engine {
    pub(crate) fn blueprint(&self) -> Blueprint {
        Blueprint { settings: self.personality.settings().clone(), tablebases: self.tablebases.clone() }
    }
}

impl Blueprint {
    /// An engine whose other options have their defaults.
    pub fn engine(&self) -> Result<Engine, ResourceError> {
        let mut engine = Engine::new()?;
        // The other ranks of a cluster do not get these settings.
        engine.link = None;
        engine.pool.set_network(self.settings.network.clone())?;
        engine.tablebases = self.tablebases.clone();
        let settings = engine.personality.settings_mut();
        settings.network = self.settings.network.clone();
        settings.weights = self.settings.weights.clone();
        settings.prefers_classical = self.settings.prefers_classical;
        Ok(engine)
    }
}
