//! Embeds the engine in a Rust program: `cargo run --example embed`.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::thread;
use std::time::Duration;

use rookery::{Control, Engine, Event, Game, Limits, Score};

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new()?;
    engine.set_option("MultiPV", "2")?;

    let mut game = Game::default();
    for text in ["e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6"] {
        game.play(game.position().parse_move(text)?)?;
    }
    let report = engine.search(&game, &Limits::depth(10), &Control::new(), drop);
    for line in &report.lines {
        let moves: Vec<_> = line.moves().iter().map(|mv| mv.to_uci(engine.variant())).collect();
        println!("{:?}: {}", line.score(), moves.join(" "));
    }
    assert_eq!(report.lines[0].score(), Score::Mate(1));

    // A search without limits runs until a clone of its `Control` stops it.
    let control = Control::new();
    let stopper = control.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(200));
        stopper.stop();
    });
    engine.search(&Game::default(), &Limits::default(), &control, |event| {
        if let Event::Lines(report) = event {
            println!("depth {}: {:?}", report.depth, report.lines[0].score());
        }
    });
    Ok(())
}
