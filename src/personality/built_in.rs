//! The personalities in `personalities/`, which are part of the binary.

/// The value of `Personality` that selects the neutral style at full strength.
pub const DEFAULT: &str = "Default";

pub struct BuiltIn {
    pub name: &'static str,
    pub folder: &'static str,
    pub text: &'static str,
}

macro_rules! personalities {
    ($($folder:ident: $($name:ident)+;)+) => {
        pub const NAMES: &[&str] = &[DEFAULT, $($(stringify!($name),)+)+];

        pub const ALL: &[BuiltIn] = &[$($(BuiltIn {
            name: stringify!($name),
            folder: stringify!($folder),
            text: include_str!(concat!("../../personalities/", stringify!($folder), "/", stringify!($name), ".txt")),
        },)+)+];
    };
}

personalities! {
    kids: Duckling Sparrow Wren Chick;
    school: Robin Starling Puffin;
    club: Heron Kestrel Jackdaw;
    league: Osprey Goshawk Owl;
    masters: Eagle Falcon Albatross;
    famous: Morphy Tal Petrosian Karpov Korchnoi Capablanca;
    fun: Cuckoo Shrike Ostrich;
}

impl BuiltIn {
    /// The comment at the top of the file, as one line.
    pub fn description(&self) -> String {
        self.text.lines().map_while(|line| line.strip_prefix("; ")).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_file_is_built_in_and_begins_with_two_lines_of_description() {
        let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/personalities")).unwrap();
        let files: usize = folders.map(|folder| fs::read_dir(folder.unwrap().path()).unwrap().count()).sum();
        assert_eq!(files, ALL.len());
        for BuiltIn { name, text, .. } in ALL {
            assert_eq!(text.lines().take_while(|line| line.starts_with("; ")).count(), 2, "{name}");
        }
    }
}
