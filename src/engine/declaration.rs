//! A row of the option table, and the builder in which the table is written.

use std::ops::RangeInclusive;

use super::option_types::{OptionResult, Value};
use super::{Engine, OptionInfo, OptionKind};
use crate::personality::Listing;

type Apply = dyn Fn(&mut Engine, &Value) -> OptionResult + Send + Sync;

pub struct Declaration {
    pub info: OptionInfo,
    pub apply: Box<Apply>,
    /// When `uci` lists the option.
    pub listing: Listing,
    pub role: Role,
    /// Whether a cluster's leader sets it on the other ranks too. It always does so for `Role::Style`.
    pub is_on_all_ranks: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Only the user can set it.
    Plain,
    /// Acts each time that it is set, even to the value that it has.
    Action,
    /// A personality can set it too.
    Style,
    /// A personality can set it too, unless `basic.ini` says `GENERAL_BOOKS`.
    Book,
}

impl Declaration {
    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn on_all_ranks(self) -> Self {
        Self { is_on_all_ranks: true, ..self }
    }

    pub fn listing(self, listing: Listing) -> Self {
        Self { listing, ..self }
    }
}

/// An option that still needs its type and its effect.
pub struct Builder {
    name: &'static str,
    description: &'static str,
}

pub fn option(name: &'static str, description: &'static str) -> Builder {
    Builder { name, description }
}

impl Builder {
    /// For an option whose setting can fail or has something to say.
    pub fn of_kind(
        self,
        kind: OptionKind,
        apply: impl Fn(&mut Engine, &Value) -> OptionResult + Send + Sync + 'static,
    ) -> Declaration {
        let info = OptionInfo { name: self.name, kind, description: self.description };
        let role = if kind == OptionKind::Button { Role::Action } else { Role::Plain };
        Declaration { info, apply: Box::new(apply), listing: Listing::Always, role, is_on_all_ranks: false }
    }

    pub fn spin(
        self,
        default: i64,
        range: RangeInclusive<i64>,
        set: impl Fn(&mut Engine, i64) + Send + Sync + 'static,
    ) -> Declaration {
        self.of_kind(spin_kind(default, range), move |engine, value| {
            set(engine, value.number);
            Ok(Vec::new())
        })
    }

    pub fn check(self, default: bool, set: fn(&mut Engine, bool)) -> Declaration {
        self.of_kind(OptionKind::Check { default }, move |engine, value| {
            set(engine, value.is_on());
            Ok(Vec::new())
        })
    }

    pub fn text(self, set: fn(&mut Engine, &str) -> OptionResult) -> Declaration {
        self.of_kind(OptionKind::Text, move |engine, value| set(engine, &value.text))
    }

    pub fn combo(
        self,
        default: &'static str,
        choices: &'static [&'static str],
        set: fn(&mut Engine, &str) -> OptionResult,
    ) -> Declaration {
        self.of_kind(OptionKind::Combo { default, choices }, move |engine, value| set(engine, &value.text))
    }

    pub fn button(self, press: fn(&mut Engine) -> OptionResult) -> Declaration {
        self.of_kind(OptionKind::Button, move |engine, _| press(engine))
    }
}

pub fn spin_kind(default: i64, range: RangeInclusive<i64>) -> OptionKind {
    OptionKind::Spin { default, min: *range.start(), max: *range.end() }
}
