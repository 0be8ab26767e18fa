use crate::lab::Lab;

const PROBLEMS: &str = r#"
6k1/5ppp/8/8/8/8/8/R5K1 w - - bm #1;
7k/8/5K2/8/8/8/8/R7 w - - bm #2;
4k3/8/8/3q4/4P3/8/8/4K3 w - - bm exd5; id "free queen";
4k3/8/4p3/3p4/8/8/8/3QK3 w - - am Qxd5; id "guarded pawn";
"#;

#[test]
fn each_engine_gets_its_totals_and_its_failures() {
    let lab = Lab::new();
    lab.write("problems.epd", PROBLEMS);
    let run = lab.run(
        "suite problems.epd --depth 1 --concurrency 2 --go-mate --engine MOCK name=Greedy option.Log=commands \
         --engine MOCK name=Boastful option.Fault=false-mate --engine MOCK name=Broken option.Fault=crash",
    );
    assert_eq!(run.row("Greedy")[..6], ["4", "2", "1", "0", "0", "0"]);
    assert_eq!(run.row("Boastful")[..6], ["4", "2", "1", "1", "3", "0"]);
    assert_eq!(run.row("Broken")[..6], ["4", "0", "0", "0", "0", "4"]);
    assert!(
        run.stdout.contains("Greedy: guarded pawn: expected not Qxd5, got Qxd5 (+8.00)"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains("Boastful: line 3: false mate: info depth 1 score mate 1"));
    assert!(lab.read("commands").contains(" go mate 2 depth 1\n"));
}

#[test]
fn a_position_without_an_answer_is_refused() {
    let lab = Lab::new();
    lab.write("problems.epd", &PROBLEMS.replace("bm #2;", ""));
    lab.assert_fails("suite problems.epd --engine MOCK", "problems.epd: line 3: no `bm` or `am`");
}
