//! A game against a personality. The opponent is an engine of its own, so that its style never enters the analysis.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::Mutex;
use serde_json::{Value, json};
use shakmaty::{ByColor, Color, Position as _};

use super::{Hub, TAKEN_BY_PAGE};
use crate::chess::{Move, Position};
use crate::client::scoresheet::{ClockSetting, Scoresheet, Termination};
use crate::engine::{Engine, Report};
use crate::eval::score::Score;
use crate::notation;
use crate::search::{Control, Limits};
use crate::server::command::Challenge;
use crate::server::games::{LiveGame, Place};
use crate::server::sections;

/// The opponent's time for a move when there is no clock.
const MOVE_TIME: Duration = Duration::from_secs(1);

pub struct Play {
    pub game: u64,
    human: Color,
    sheet: Scoresheet,
    opponent: Arc<Mutex<Engine>>,
    /// The node after each ply, from the start.
    nodes: Vec<usize>,
    /// When the side to move got its turn, by our clock and by that of the pages.
    turn_began: (Instant, u64),
    /// The time that the side to move had used when the game ended.
    last_turn: Duration,
    /// Stops the opponent's search, whose move is then not wanted.
    control: Control,
    is_over: bool,
}

impl Play {
    fn turn(&self) -> Color {
        self.sheet.game().position().turn()
    }

    pub fn flag_fall(&self) -> Option<Instant> {
        let clock = (!self.is_over).then(|| self.sheet.clock(self.turn()))??;
        Some(self.turn_began.0 + clock.remaining)
    }

    pub fn data(&self) -> Value {
        let left = |side| {
            let used = if self.is_over && side == self.turn() { self.last_turn } else { Duration::ZERO };
            Some(self.sheet.clock(side)?.remaining.saturating_sub(used).as_millis() as u64)
        };
        let clocks = left(Color::White).zip(left(Color::Black));
        json!({
            "human": self.human.to_string(),
            "opponent": self.sheet.names[!self.human],
            "turn": self.turn().to_string(),
            "clocks": clocks.map(|(white, black)| json!({ "white": white, "black": black, "at": self.turn_began.1 })),
            "canTakeBack": self.sheet.has_move_of(self.human),
            "result": self.is_over.then(|| self.sheet.finish.to_string()),
        })
    }
}

impl Hub {
    pub(super) fn is_playing(&self) -> bool {
        self.play.as_ref().is_some_and(|play| !play.is_over)
    }

    pub(super) fn check_no_play(&self) -> Result<()> {
        ensure!(!self.is_playing(), "a game is being played; finish or abandon it first");
        Ok(())
    }

    fn running_play(&mut self) -> Result<&mut Play> {
        self.play.as_mut().filter(|play| !play.is_over).context("no game is being played")
    }

    pub(super) fn begin_play(&mut self, challenge: &Challenge) -> Result<()> {
        self.check_no_play()?;
        let human: Color =
            challenge.human.parse().map_err(|_| anyhow!("the side has to be white or black"))?;
        let clock = challenge.clock.as_deref().map(str::parse::<ClockSetting>).transpose();
        let clock = clock.map_err(|expected| anyhow!("the clock: {expected}"))?;
        let start =
            if challenge.from_here { self.games.current().position().clone() } else { Position::default() };
        let (opponent, name) = self.opponent(challenge)?;
        let names = ByColor::new_with(|side| if side == human { "Player".into() } else { name.clone() });
        let board = notation::to_shakmaty(&start).context("a game cannot be played from this position")?;
        let sheet = Scoresheet::new(board, names, clock);
        sheet
            .game()
            .ending()
            .map_or(Ok(()), |ending| Err(anyhow!("this position is the end of a game, by {ending}")))?;

        self.games.add(vec![LiveGame::new(start)]);
        self.play = Some(Play {
            game: self.games.current().id,
            human,
            sheet,
            opponent: Mutex::new(opponent).into(),
            nodes: vec![0],
            turn_began: (Instant::now(), 0),
            last_turn: Duration::ZERO,
            control: Control::new(),
            is_over: false,
        });
        self.cancel_review();
        self.release_driver(TAKEN_BY_PAGE);
        self.begin_turn();
        Ok(())
    }

    /// The engine, and its name on the scoresheet.
    fn opponent(&self, challenge: &Challenge) -> Result<(Engine, String)> {
        let (mut engine, mut name) = (self.blueprint.engine()?, "Rookery".to_owned());
        engine.suggest("OwnBook", "true")?;
        if let Some(personality) = &challenge.personality {
            engine.set_option("Personality", personality)?;
            name += &format!(" {}", personality.trim());
        }
        if let Some(elo) = challenge.elo {
            engine.insist_on_elo(elo)?;
            name += &format!(" ({elo})");
        }
        Ok((engine, name))
    }

    pub(super) fn play_human_move(&mut self, place: Place, moves: &[String]) -> Result<()> {
        let play = self.running_play()?;
        ensure!(
            play.nodes.last().map(|&node| (play.game, node)) == Some(place),
            "that is not the game's last position"
        );
        ensure!(play.turn() == play.human, "it is not your turn");
        let [text] = moves else { bail!("a player makes one move at a time") };
        let mv = play.sheet.engine_game()?.position().parse_move(text)?;
        self.add_move(mv, None)
    }

    /// Adds a legal move to the scoresheet and the board, unless it has come too late.
    fn add_move(&mut self, mv: Move, search: Option<(Score, u32)>) -> Result<()> {
        let Self { play: Some(play), games, .. } = self else { return Ok(()) };
        let chess_move =
            notation::to_shakmaty_move(play.sheet.game().position(), mv).context("the boards disagree")?;
        let game = games.open(play.game)?;
        match play.sheet.add(chess_move, play.turn_began.0.elapsed(), search) {
            Ok(()) => {
                game.play(play.nodes[play.nodes.len() - 1], &[Some(mv)])?;
                if let Some(clock) = play.sheet.clock(!play.turn()) {
                    let left = clock.remaining.as_secs();
                    game.add_command(&format!(
                        "[%clk {}:{:02}:{:02}]",
                        left / 3600,
                        left / 60 % 60,
                        left % 60
                    ));
                }
                play.nodes.push(game.place().1);
                self.begin_turn();
            }
            Err(finish) => self.finish_play(finish),
        }
        Ok(())
    }

    fn begin_turn(&mut self) {
        let Some(play) = &mut self.play else { return };
        play.control.stop();
        (play.turn_began, play.control) = ((Instant::now(), sections::now()), Control::new());
        if let Some(ending) = play.sheet.game().ending() {
            return self.finish_play(Termination::Rules(ending));
        }
        if play.turn() != play.human
            && let Err(cause) = self.ask_opponent()
        {
            self.notices.warn(format!("the opponent cannot move: {cause}"));
        }
        self.copy_tags();
    }

    fn ask_opponent(&mut self) -> Result<()> {
        let (hub, play) = (self.own.clone(), self.running_play()?);
        let limits = play.sheet.clock(play.turn()).map_or(Limits::move_time(MOVE_TIME), Limits::clock);
        let (game, opponent, control) =
            (play.sheet.engine_game()?, play.opponent.clone(), play.control.clone());
        thread::Builder::new().name("opponent".into()).spawn(move || {
            let report = opponent.lock().search(&game, &limits, &control, drop);
            hub.send(move |hub| hub.hear_opponent(&report, &control));
        })?;
        Ok(())
    }

    fn hear_opponent(&mut self, report: &Report, control: &Control) {
        if let Some(mv) = report.best_move().filter(|_| !control.is_stopped())
            && let Err(cause) = self.add_move(mv, Some((report.lines[0].score(), report.depth)))
        {
            self.notices.warn(format!("the opponent cannot move: {cause}"));
        }
        self.refresh();
    }

    fn copy_tags(&mut self) {
        let Some(play) = &self.play else { return };
        if let Some(game) = self.games.get_mut(play.game) {
            game.set_tags(play.sheet.tags().into_iter().map(|(name, value)| (name.into(), value)).collect());
            game.is_edited = true;
        }
    }

    fn finish_play(&mut self, finish: Termination) {
        let Some(play) = &mut self.play else { return };
        play.control.stop();
        (play.sheet.finish, play.is_over, play.last_turn) = (finish, true, play.turn_began.0.elapsed());
        let has_moves = play.nodes.len() > 1;
        self.copy_tags();
        if has_moves
            && !matches!(finish, Termination::Abandoned)
            && let Err(cause) = self.review()
        {
            self.notices.add(cause.to_string(), true);
        }
    }

    /// Ends the game if the clock of the side to move has run out.
    pub(super) fn check_flag(&mut self) {
        if let Ok(play) = self.running_play()
            && play.flag_fall().is_some_and(|fall| fall <= Instant::now())
        {
            let finish = play.sheet.flag(play.turn());
            self.finish_play(finish);
            self.refresh();
        }
    }

    /// A finished game is taken up again in a copy, so that it keeps its review and its variations.
    pub(super) fn take_back(&mut self) -> Result<()> {
        let Self { play: Some(play), games, .. } = self else { bail!("no game is being played") };
        ensure!(play.sheet.has_move_of(play.human), "there is no move of yours to take back");
        let kept = play.nodes.len() - if play.turn() == play.human { 2 } else { 1 };
        if play.is_over {
            let played = play.sheet.engine_game()?;
            let mut copy = LiveGame::new(played.start().clone());
            copy.play(0, &played.moves().iter().copied().map(Some).collect::<Vec<_>>())?;
            play.nodes = copy.main_line();
            games.add(vec![copy]);
            play.game = games.current().id;
        }
        let game = games.open(play.game)?;
        game.visit(play.nodes[kept - 1])?;
        game.take_back(play.nodes[kept])?;
        play.sheet.undo(play.human);
        play.nodes.truncate(kept);
        (play.sheet.finish, play.is_over) = (Termination::Abandoned, false);
        self.cancel_review();
        self.begin_turn();
        Ok(())
    }

    pub(super) fn offer_draw(&mut self) -> Result<()> {
        let play = self.running_play()?;
        if play.sheet.engine_takes_draw() {
            self.finish_play(Termination::Agreement);
        } else {
            let refusal = format!("{} plays on", play.sheet.names[!play.human]);
            self.notices.add(refusal, false);
        }
        Ok(())
    }

    pub(super) fn resign(&mut self) -> Result<()> {
        let loser = self.running_play()?.human;
        self.finish_play(Termination::Resignation { loser });
        Ok(())
    }

    /// The game stays on the board, to be analysed.
    pub(super) fn abandon(&mut self) {
        if self.is_playing() {
            self.finish_play(Termination::Abandoned);
        }
        self.play = None;
    }
}
