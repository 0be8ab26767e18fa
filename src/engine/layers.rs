//! The options that personalities can set. Each has the value of the topmost layer that gives it one.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::declaration::{Declaration, Role};
use super::option_table::OPTIONS;
use super::option_types::{OptionResult, Value};
use super::options;
use super::{Engine, Event, OptionError, OptionKind};
use crate::book::{self, Book};
use crate::personality::built_in;
use crate::personality::file::{PersonalityFile, Setting};

type Layer = HashMap<&'static str, Value>;

/// The layers of option values, from the bottom up.
#[derive(Default)]
pub struct Layers {
    /// A front end's own defaults.
    defaults: Layer,
    personality: Layer,
    file: Layer,
    /// Without the options that are at their defaults, since GUIs send those too.
    user: Layer,
    /// Set on the command line.
    forced: Layer,
    /// Whether `file` names a book, until the user has been told that it needs `OwnBook`.
    owes_book_notice: bool,
}

impl Layers {
    fn value_of(&self, name: &str) -> Option<&Value> {
        // GUIs resend an old `UCI_Elo` with its box unticked, which must not replace a personality's level.
        let user_limits_strength = [&self.forced, &self.user]
            .iter()
            .any(|layer| layer.get("UCI_LimitStrength").is_some_and(Value::is_on));
        let layers = if name == "UCI_Elo" && !user_limits_strength {
            [&self.forced, &self.file, &self.personality, &self.user, &self.defaults]
        } else {
            [&self.forced, &self.user, &self.file, &self.personality, &self.defaults]
        };
        layers.into_iter().find_map(|layer| layer.get(name))
    }
}

impl Engine {
    pub(super) fn set_over_personality(&mut self, option: &Declaration, value: Value) -> OptionResult {
        self.layers.forced.remove(option.info.name);
        if value == option.info.default_value() {
            self.layers.user.remove(option.info.name);
        } else {
            self.layers.user.insert(option.info.name, value);
        }
        self.apply_layers(Vec::new())
    }

    /// Sets an option over any personality, even to its default.
    pub(crate) fn insist_on(&mut self, name: &str, value: &str) -> OptionResult {
        match options::find(name)?.role {
            Role::Style | Role::Book => self.set_in(|layers| &mut layers.forced, name, value),
            Role::Plain | Role::Action => self.set_option(name, value),
        }
    }

    /// Sets an option unless the user or a personality does.
    pub(crate) fn suggest(&mut self, name: &str, value: &str) -> OptionResult {
        self.set_in(|layers| &mut layers.defaults, name, value)
    }

    fn set_in(&mut self, layer: fn(&mut Layers) -> &mut Layer, name: &str, value: &str) -> OptionResult {
        let info = options::find(name)?.info;
        layer(&mut self.layers).insert(info.name, info.parse(value.trim())?);
        self.apply_layers(Vec::new())
    }

    pub(super) fn choose_personality(&mut self, name: &str) -> OptionResult {
        let chosen = built_in::ALL.iter().find(|personality| personality.name == name);
        let file = chosen.map(|chosen| PersonalityFile::of_text(name, chosen.text)).unwrap_or_default();
        let (layer, warnings) = self.layer_of(file);
        self.layers.personality = layer;
        self.apply_layers(warnings)
    }

    /// An empty path means no file.
    pub(super) fn load_personality(&mut self, path: &str) -> OptionResult {
        let failure = |cause| OptionError::File { name: "PersonalityFile", path: path.into(), cause };
        let file = if path.is_empty() {
            PersonalityFile::default()
        } else {
            PersonalityFile::of_file(Path::new(path)).map_err(failure)?
        };
        let sets_nothing = file.settings.is_empty();
        let (layer, warnings) = self.layer_of(file);
        // A file with only comments is a neutral personality, but one with only other text is none at all.
        if sets_nothing && !warnings.is_empty() {
            return Err(failure(io::Error::other(format!("it sets no option ({})", warnings[0]))));
        }
        let names_book = ["GuideBookFile", "MainBookFile"]
            .iter()
            .any(|name| layer.get(name).is_some_and(|book| !book.text.is_empty()));
        self.layers.owes_book_notice = names_book && !layer.contains_key("OwnBook");
        self.layers.file = layer;
        self.apply_layers(warnings)
    }

    /// Rodent II has `OwnBook` on by default, so its personality files name books without setting it.
    pub(super) fn take_unused_book_notice(&mut self) -> Option<Event> {
        let is_due = std::mem::take(&mut self.layers.owes_book_notice) && !self.openings.enabled;
        is_due.then(|| {
            Event::Notice("The PersonalityFile names a book, which is played only with OwnBook on".into())
        })
    }

    /// Also returns the warnings about the file.
    fn layer_of(&self, mut file: PersonalityFile) -> (Layer, Vec<String>) {
        let mut layer = Layer::new();
        for setting in &file.settings {
            match self.accept(setting) {
                Ok(accepted) => layer.extend(accepted),
                Err(cause) => file.warnings.add(format!("{}: {cause}", setting.place())),
            }
        }
        (layer, file.warnings.into_list())
    }

    /// `None` for a line that `basic.ini` says to pass over.
    fn accept(&self, setting: &Setting) -> Result<Option<(&'static str, Value)>, String> {
        let Declaration { info, role, .. } =
            options::find(&setting.name).map_err(|error| error.to_string())?;
        match role {
            Role::Plain | Role::Action => return Err(format!("a personality cannot set {}", info.name)),
            Role::Book if self.preferences.ignores_personality_books => return Ok(None),
            Role::Style | Role::Book => {}
        }
        let mut value = info.parse(&setting.value).map_err(|error| error.to_string())?;
        if info.kind == OptionKind::Text && !value.text.is_empty() && !book::is_built_in(&value.text) {
            let path = setting.named_file().ok_or_else(|| format!("there is no book {}", value.text))?;
            Book::open(&path).map_err(|error| error.to_string())?;
            value.text = path.to_string_lossy().into_owned();
        }
        Ok(Some((info.name, value)))
    }

    /// Gives each option its topmost value. Returns `warnings`, and then any events from setting the options.
    fn apply_layers(&mut self, warnings: Vec<String>) -> OptionResult {
        let mut events: Vec<_> = warnings.into_iter().map(Event::Warning).collect();
        for option in OPTIONS.iter().filter(|option| matches!(option.role, Role::Style | Role::Book)) {
            let value = self
                .layers
                .value_of(option.info.name)
                .cloned()
                .unwrap_or_else(|| option.info.default_value());
            events.extend(self.apply_option(option, value)?);
        }
        Ok(events)
    }
}
