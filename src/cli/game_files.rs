//! The files of games that a subcommand reads.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Progress;
use crate::notation::games::{self, ReplayedGame, Variations};
use crate::notation::source::{self, Encoding, Source};

#[derive(Args)]
pub struct GameFiles {
    /// Files of games, which may be compressed with gzip or zstd; - is standard input
    #[arg(required = true, value_name = "PGN")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub encoding: EncodingFlag,
}

#[derive(Args, Clone, Copy)]
pub struct EncodingFlag {
    /// The encoding of the files, such as windows-1251 or shift_jis [default: detected]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("expected a name such as utf-8, utf-16le, latin1, windows-1250 or shift_jis")
}

impl GameFiles {
    /// Each file's name and text, for a subcommand that reads more than games.
    pub fn open_each(&self) -> impl Iterator<Item = (String, io::Result<Source>)> {
        self.files.iter().map(|path| (source::name(path), source::open(path, self.encoding.encoding)))
    }

    /// Gives `on_game` every readable game until it breaks, and warns of the others. Returns how many it
    /// was given.
    pub fn read(
        &self,
        variations: Variations,
        mut on_game: impl FnMut(&ReplayedGame) -> ControlFlow<()>,
    ) -> Result<u64> {
        let counter = Progress::counter("games");
        let mut flow = ControlFlow::Continue(());
        for path in &self.files {
            let mut has_guessed = false;
            if flow.is_continue() {
                games::read_encoded_file(path, self.encoding.encoding, variations, |game| {
                    if let Ok(ReplayedGame { guessed_encoding: Some(encoding), .. }) = game
                        && !std::mem::replace(&mut has_guessed, true)
                    {
                        counter.warn(format_args!(
                            "{}: {}",
                            source::name(path),
                            source::guess_warning(encoding)
                        ));
                    }
                    match game {
                        Ok(game) => flow = on_game(game).map_continue(|()| counter.advance(1)),
                        Err(warning) => counter.warn(format_args!("{warning}; the game is left out")),
                    }
                    flow
                })?;
            }
        }
        Ok(counter.done())
    }
}
