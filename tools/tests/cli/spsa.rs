use crate::lab::Lab;

const SPSA: &str = "spsa futility_margin --checkpoint run.json --openings start.epd --depth 1 --engine MOCK";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("start.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -");
    lab
}

#[test]
fn a_parameter_moves_towards_the_winner_and_a_run_goes_on_from_its_checkpoint() {
    let lab = lab();
    lab.write("run.json", r#"{"rookery_spsa":1,"games":100,"values":{"futility_margin":140.0}}"#);
    // A nudge is 30, the higher value wins both games, and a 51st of the run is left.
    let run = lab.run(&format!("{SPSA} --games 102 --rate 1"));
    assert!(run.stdout.starts_with("After 102 games"), "{}", run.stdout);
    assert_eq!(run.row("futility_margin")[1], "141");
    assert_eq!(lab.run(&format!("{SPSA} --games 102")).stdout, run.stdout);
}

#[test]
fn an_engine_without_the_parameter_or_a_foreign_checkpoint_is_refused() {
    let lab = lab();
    lab.assert_fails(&SPSA.replace("futility", "razoring"), "--features tunable");
    lab.write("run.json", "1. e4 *");
    lab.assert_fails(SPSA, "run.json: it is damaged, or not a checkpoint");
    assert_eq!(lab.read("run.json"), "1. e4 *");
}
