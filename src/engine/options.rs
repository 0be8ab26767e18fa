//! Finding, listing and setting the options that `option_table.rs` declares.

use super::declaration::{Declaration, Role};
use super::option_types::{OptionError, OptionInfo, OptionResult, Value};
use super::{Engine, Event, option_table};
use crate::notation::words::is_same_name;
use crate::personality::Preferences;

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
    /// except that a `PersonalityFile`, an `EvalFile` or a `WeightsFile` is read again, and the folders of `SyzygyPath`
    /// are searched again.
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
