//! The options that personalities can set. Each has the value of the topmost layer that gives it one.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::option_table::OPTIONS;
use super::options::{self, Applied, Declaration, Role, Value};
use super::{Engine, Event, OptionError, OptionKind};
use crate::book::{self, Book};
use crate::personality::built_in;
use crate::personality::file::{PersonalityFile, Setting};

type Layer = HashMap<&'static str, Value>;

/// From the bottom up.
#[derive(Default)]
pub struct Layers {
    /// What a front end has in place of the defaults.
    base: Layer,
    personality: Layer,
    file: Layer,
    /// Without the options that are at their defaults, since GUIs send those too.
    user: Layer,
}

impl Engine {
    pub(super) fn set_over_personality(&mut self, option: &Declaration, value: Value) -> Applied {
        if value == option.info.default_value() {
            self.layers.user.remove(option.info.name);
        } else {
            self.layers.user.insert(option.info.name, value);
        }
        self.apply_layers(Vec::new())
    }

    /// Sets an option over any personality, even to its default.
    pub(crate) fn insist_on(&mut self, name: &str, value: &str) -> Applied {
        match options::find(name)?.role {
            Role::Trait | Role::Book => self.set_in(|layers| &mut layers.user, name, value),
            Role::Plain | Role::Action => self.set_option(name, value),
        }
    }

    /// Sets an option unless a personality does.
    pub(crate) fn suggest(&mut self, name: &str, value: &str) -> Applied {
        self.set_in(|layers| &mut layers.base, name, value)
    }

    fn set_in(&mut self, layer: fn(&mut Layers) -> &mut Layer, name: &str, value: &str) -> Applied {
        let info = options::find(name)?.info;
        layer(&mut self.layers).insert(info.name, info.parse(value.trim())?);
        self.apply_layers(Vec::new())
    }

    pub(super) fn choose_personality(&mut self, name: &str) -> Applied {
        let chosen = built_in::ALL.iter().find(|personality| personality.name == name);
        let reading = chosen.map(|chosen| PersonalityFile::of_text(name, chosen.text)).unwrap_or_default();
        let (layer, warnings) = self.layer_of(reading);
        self.layers.personality = layer;
        self.apply_layers(warnings)
    }

    /// An empty path means no file.
    pub(super) fn load_personality(&mut self, path: &str) -> Applied {
        let failure = |cause| OptionError::File { name: "PersonalityFile", path: path.into(), cause };
        let reading = if path.is_empty() {
            PersonalityFile::default()
        } else {
            PersonalityFile::of_file(Path::new(path)).map_err(failure)?
        };
        let sets_nothing = reading.settings.is_empty();
        let (layer, warnings) = self.layer_of(reading);
        // A file with only comments is a neutral personality, but one with only other text is none at all.
        if sets_nothing && !warnings.is_empty() {
            return Err(failure(io::Error::other(format!("it sets no option ({})", warnings[0]))));
        }
        self.layers.file = layer;
        self.apply_layers(warnings)
    }

    fn layer_of(&self, mut reading: PersonalityFile) -> (Layer, Vec<String>) {
        let mut layer = Layer::new();
        for setting in &reading.settings {
            match self.accept(setting) {
                Ok(accepted) => layer.extend(accepted),
                Err(cause) => reading.warnings.add(format!("{}: {cause}", setting.place())),
            }
        }
        (layer, reading.warnings.into_list())
    }

    /// `None` for a line that `basic.ini` says to pass over.
    fn accept(&self, setting: &Setting) -> Result<Option<(&'static str, Value)>, String> {
        let Declaration { info, role, .. } =
            options::find(&setting.name).map_err(|error| error.to_string())?;
        match role {
            Role::Plain | Role::Action => return Err(format!("a personality cannot set {}", info.name)),
            Role::Book if self.preferences.ignores_personality_books => return Ok(None),
            Role::Trait | Role::Book => {}
        }
        let mut value = info.parse(&setting.value).map_err(|error| error.to_string())?;
        if info.kind == OptionKind::Text && !value.text.is_empty() && !book::is_built_in(&value.text) {
            let path = setting.named_file().ok_or_else(|| format!("there is no book {}", value.text))?;
            Book::open(&path).map_err(|error| error.to_string())?;
            value.text = path.to_string_lossy().into_owned();
        }
        Ok(Some((info.name, value)))
    }

    /// Puts the layers' values in force, and returns what there is to say, `warnings` first.
    fn apply_layers(&mut self, warnings: Vec<String>) -> Applied {
        let mut events: Vec<_> = warnings.into_iter().map(Event::Warning).collect();
        for option in OPTIONS.iter().filter(|option| matches!(option.role, Role::Trait | Role::Book)) {
            let Layers { base, personality, file, user } = &self.layers;
            let topmost =
                [user, file, personality, base].into_iter().find_map(|layer| layer.get(option.info.name));
            let value = topmost.cloned().unwrap_or_else(|| option.info.default_value());
            events.extend(self.put_in_force(option, value)?);
        }
        Ok(events)
    }
}
