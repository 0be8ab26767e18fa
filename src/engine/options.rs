//! Listing, parsing and setting the options that `option_table.rs` declares.

use thiserror::Error;

use super::declaration::{Declaration, Role};
use super::{Engine, Event, HashFileError, option_table};
use crate::notation::words::is_same_name;
use crate::personality::Preferences;
use crate::smp::ResourceError;

/// An option as a GUI needs to know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionInfo {
    pub name: &'static str,
    pub kind: OptionKind,
    /// What the option does, in a sentence or two.
    pub description: &'static str,
}

/// An option's type and default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    Check {
        default: bool,
    },
    Spin {
        default: i64,
        min: i64,
        max: i64,
    },
    /// Empty by default, which means none, or the built-in file.
    Text,
    Button,
    Combo {
        default: &'static str,
        choices: &'static [&'static str],
    },
    /// A string that is not empty by default.
    TextWithDefault {
        default: &'static str,
    },
}

/// Why an option was left as it was.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum OptionError {
    #[error("there is no option {0:?}")]
    Unknown(String),
    #[error("{name} must be {expected}, not {value:?}")]
    Invalid { name: &'static str, value: String, expected: String },
    #[error("{name} is unchanged: {cause}")]
    Resource { name: &'static str, cause: ResourceError },
    #[error("set HashFile first")]
    NoHashFile,
    #[error(transparent)]
    HashFile(#[from] HashFileError),
    #[error("TreeFile is unchanged: {0}")]
    TreeFile(#[from] crate::tree::TreeError),
    #[error("{name} is unchanged: {path}: {cause}")]
    File { name: &'static str, path: String, cause: std::io::Error },
    #[error("cannot write the log {path}: {cause}")]
    Log { path: String, cause: std::io::Error },
}

/// A value that fits its option's kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// A spin's value; 1 or 0 for a check.
    pub number: i64,
    pub text: String,
}

impl Value {
    pub fn is_on(&self) -> bool {
        self.number != 0
    }
}

/// The notices and warnings from setting an option, or why it was left as it was.
pub type OptionResult = Result<Vec<Event>, OptionError>;

impl OptionInfo {
    pub(super) fn default_value(&self) -> Value {
        match self.kind {
            OptionKind::Check { default } => Value { number: default.into(), ..Value::default() },
            OptionKind::Spin { default, .. } => Value { number: default, ..Value::default() },
            OptionKind::Combo { default, .. } | OptionKind::TextWithDefault { default } => {
                Value { number: 0, text: default.into() }
            }
            OptionKind::Text | OptionKind::Button => Value::default(),
        }
    }

    pub(super) fn parse(&self, text: &str) -> Result<Value, OptionError> {
        let invalid = |expected| OptionError::Invalid { name: self.name, value: text.into(), expected };
        let number = match self.kind {
            OptionKind::Check { .. } => {
                text.to_ascii_lowercase().parse::<bool>().map_err(|_| invalid("true or false".into()))?.into()
            }
            OptionKind::Spin { min, max, .. } => {
                (text.parse().ok().filter(|number| (min..=max).contains(number)))
                    .ok_or_else(|| invalid(format!("a whole number from {min} to {max}")))?
            }
            OptionKind::Text | OptionKind::TextWithDefault { .. }
                if !text.eq_ignore_ascii_case("<empty>") =>
            {
                return Ok(Value { number: 0, text: text.into() });
            }
            OptionKind::Combo { choices, .. } => {
                let choice = choices.iter().find(|choice| is_same_name(choice, text));
                let choice = choice.ok_or_else(|| invalid(format!("one of {}", choices.join(", "))))?;
                return Ok(Value { number: 0, text: (*choice).into() });
            }
            OptionKind::Text | OptionKind::TextWithDefault { .. } | OptionKind::Button => 0,
        };
        Ok(Value { number, ..Value::default() })
    }
}

/// Every option, also those that `uci` does not list.
pub fn all_options() -> impl Iterator<Item = OptionInfo> {
    option_table::OPTIONS.iter().map(|option| option.info)
}

pub fn find(name: &str) -> Result<&'static Declaration, OptionError> {
    let alias = option_table::ALIASES.iter().find(|(alias, _)| is_same_name(alias, name));
    let proper = alias.map_or(name, |(_, proper)| proper);
    let found = option_table::OPTIONS.iter().find(|option| is_same_name(option.info.name, proper));
    found.ok_or_else(|| OptionError::Unknown(name.into()))
}

impl Engine {
    /// The options that a GUI should show, in order. The style options can be set without being listed.
    pub fn options(&self) -> Vec<OptionInfo> {
        let listed = option_table::OPTIONS.iter().filter(|option| self.preferences.lists(option.listing));
        listed.map(|option| option.info).collect()
    }

    /// Sets an option or presses a button, and returns any notices and warnings.
    ///
    /// Names match without regard to case and spaces. Setting the value that an option has does nothing,
    /// except that a `PersonalityFile`, an `EvalFile` or a `WeightsFile` is read again.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<Event>, OptionError> {
        let option = find(name)?;
        let value = option.info.parse(value.trim())?;
        match option.role {
            Role::Plain => self.apply_option(option, value),
            Role::Action => self.apply_on_ranks(option, &value),
            Role::Style | Role::Book => self.set_over_personality(option, value),
        }
    }

    /// Does nothing if the option has that value already.
    pub(super) fn apply_option(&mut self, option: &Declaration, value: Value) -> OptionResult {
        if self.values.get(option.info.name) == Some(&value) {
            return Ok(Vec::new());
        }
        let events = self.apply_on_ranks(option, &value)?;
        self.values.insert(option.info.name, value);
        Ok(events)
    }

    fn apply_on_ranks(&mut self, option: &Declaration, value: &Value) -> OptionResult {
        let mut events = (option.apply)(self, value)?;
        if option.is_on_all_ranks || option.role == Role::Style {
            events.extend(self.set_on_followers(option.info.name, value));
        }
        Ok(events)
    }

    pub(super) fn apply_defaults(&mut self) {
        for option in option_table::OPTIONS.iter().filter(|option| option.role != Role::Action) {
            let applied = self.apply_option(option, option.info.default_value());
            applied.expect("a default asks for nothing that a new engine lacks");
        }
    }

    /// Obeys the `basic.ini` beside the executable, and returns any warnings about it.
    pub(crate) fn load_preferences(&mut self) -> Vec<String> {
        let (preferences, warnings) = Preferences::installed();
        self.preferences = preferences;
        warnings
    }
}
