use crate::lab::Lab;

const CALIBRATE: &str = "calibrate --engine MOCK --openings mate.epd --games 2";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("mate.epd", "6k1/5ppp/8/8/8/8/8/R5K1 w - -");
    lab
}

#[test]
fn the_ladder_is_played_and_equal_levels_give_no_calibration() {
    let lab = lab();
    let run = lab.run(&format!("{CALIBRATE} --anchor MOCK --anchor-games 2"));
    for title in ["800 vs 600", "2800 vs 2600", "2500 vs Stockfish 2500"] {
        assert_eq!(run.row(title), ["+0"]);
    }
    lab.assert_fails(&format!("{CALIBRATE} --output dial.rs"), "did not beat");
    assert!(!lab.path("dial.rs").exists());
}

#[test]
fn a_personality_is_rated_from_its_own_level() {
    let run = lab().run(&format!("{CALIBRATE} --personalities robin Tal"));
    assert_eq!([&run.row("Robin")[..2], &run.row("Tal")[..2]], [["school", "1350"], ["famous", "+0"]]);
    assert_eq!(run.row("Default").last(), Some(&"1 ± 0"));
}
