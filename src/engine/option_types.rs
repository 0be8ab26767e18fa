//! What an option is, how its values are read, and why setting it can fail.

use thiserror::Error;

use super::event::Event;
use super::hash_file_error::HashFileError;
use crate::notation::words::is_same_name;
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
    /// A string that is empty by default, which means no file or the built-in one.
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
    TreeFile(crate::tree::TreeError),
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
