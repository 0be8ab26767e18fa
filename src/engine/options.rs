//! Listing, parsing and setting the options that `option_table.rs` declares.

use thiserror::Error;

use super::{Engine, Event, HashFileError, option_table};
use crate::smp::ResourceError;

/// An option as a GUI needs to know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionInfo {
    pub name: &'static str,
    pub kind: OptionKind,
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
    /// Empty by default, which stands for whatever is built in.
    Text,
    Button,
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
    #[error("cannot write the log {path}: {cause}")]
    Log { path: String, cause: std::io::Error },
}

/// A value that fits its option's kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// Of a spin, or one for a check that is on.
    pub number: i64,
    pub text: String,
}

impl Value {
    pub fn is_on(&self) -> bool {
        self.number != 0
    }
}

/// What there is to say about setting an option.
pub type Applied = Result<Vec<Event>, OptionError>;

type Apply = dyn Fn(&mut Engine, &Value) -> Applied + Send + Sync;

/// A row of the option table.
pub struct Declaration {
    pub info: OptionInfo,
    pub apply: Box<Apply>,
    /// An option that is not listed can still be set.
    pub listed: bool,
}

impl OptionInfo {
    fn default_value(&self) -> Option<Value> {
        let number = match self.kind {
            OptionKind::Check { default } => i64::from(default),
            OptionKind::Spin { default, .. } => default,
            OptionKind::Text => 0,
            OptionKind::Button => return None,
        };
        Some(Value { number, ..Value::default() })
    }

    fn parse(&self, text: &str) -> Result<Value, OptionError> {
        let invalid = |expected| OptionError::Invalid { name: self.name, value: text.into(), expected };
        let number = match self.kind {
            OptionKind::Check { .. } => {
                text.to_ascii_lowercase().parse::<bool>().map_err(|_| invalid("true or false".into()))?.into()
            }
            OptionKind::Spin { min, max, .. } => {
                (text.parse().ok().filter(|number| (min..=max).contains(number)))
                    .ok_or_else(|| invalid(format!("a whole number from {min} to {max}")))?
            }
            OptionKind::Text if !text.eq_ignore_ascii_case("<empty>") => {
                return Ok(Value { number: 0, text: text.into() });
            }
            OptionKind::Text | OptionKind::Button => 0,
        };
        Ok(Value { number, ..Value::default() })
    }
}

pub fn is_same_name(first: &str, second: &str) -> bool {
    let plain = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
    plain(first) == plain(second)
}

impl Engine {
    /// The options, in the order in which a GUI should show them.
    pub fn options(&self) -> Vec<OptionInfo> {
        option_table::OPTIONS.iter().filter(|option| option.listed).map(|option| option.info).collect()
    }

    /// Sets an option or presses a button, and returns any notices and warnings.
    ///
    /// Names match without regard to case and spaces. Setting the value that an option has does nothing.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<Event>, OptionError> {
        let found = option_table::OPTIONS.iter().find(|option| is_same_name(option.info.name, name));
        let Declaration { info, apply, .. } = found.ok_or_else(|| OptionError::Unknown(name.into()))?;
        let value = info.parse(value.trim())?;
        if info.kind != OptionKind::Button && self.values.get(info.name) == Some(&value) {
            return Ok(Vec::new());
        }
        let events = apply(self, &value)?;
        self.values.insert(info.name, value);
        Ok(events)
    }

    pub(super) fn apply_defaults(&mut self) {
        for Declaration { info, apply, .. } in option_table::OPTIONS.iter() {
            if let Some(value) = info.default_value() {
                apply(self, &value).expect("a default asks for nothing that a new engine lacks");
                self.values.insert(info.name, value);
            }
        }
    }
}
