use crate::lab::{Lab, Run};

const TWO_MOCKS: &str = "match --engine MOCK name=A --engine MOCK name=B";

fn tags(pgn: &str, name: &str) -> Vec<String> {
    let values =
        pgn.lines().filter_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]"));
    values.map(str::to_owned).collect()
}

#[test]
fn each_fatal_fault_is_counted_and_loses_only_its_game() {
    for (settings, counts, termination) in [
        ("option.Fault=crash", ["4", "0", "0", "0", "0"], "abandoned"),
        ("option.Fault=hang tc=0.01 --patience 0.01", ["0", "4", "0", "0", "0"], "abandoned"),
        ("option.Fault=slow tc=0.01", ["0", "0", "4", "0", "0"], "time forfeit"),
        ("option.Fault=illegal", ["0", "0", "0", "4", "0"], "rules infraction"),
    ] {
        let lab = Lab::new();
        let run =
            lab.run(&format!("{TWO_MOCKS} {settings} --tc 600 --games 4 --concurrency 2 --pgn games.pgn"));
        assert_eq!(run.row("A vs B")[..5], ["4", "4", "0", "0", "0 0 0 0 2"]);
        assert_eq!((run.row("A"), run.row("B")), (vec!["0"; 5], counts.to_vec()));
        assert_eq!(run.stderr.matches("\n  position fen ").count(), 3, "{}", run.stderr);
        assert_eq!(tags(&lab.read("games.pgn"), "Termination"), [termination; 4]);
    }
}

#[test]
fn a_bad_pv_is_counted_but_costs_nothing() {
    let run = Lab::new().run(&format!("{TWO_MOCKS} option.Fault=bad-pv --depth 1 --games 2"));
    assert_eq!(run.row("A vs B")[4], "0 0 1 0 0");
    assert!(run.row("B")[4] != "0" && run.row("A") == ["0"; 5]);
    assert!(run.stderr.contains("B: bad PV: `a1a1` is illegal: info depth 1"), "{}", run.stderr);
}

#[test]
fn a_flag_against_a_bare_king_is_a_draw() {
    let lab = Lab::new();
    lab.write("ending.epd", "4k3/8/8/8/8/8/8/R3K3 w - -");
    lab.run(&format!(
        "{TWO_MOCKS} --each option.Fault=slow --tc 0.01 --games 2 --openings ending.epd --pgn games.pgn"
    ));
    assert_eq!(tags(&lab.read("games.pgn"), "Result"), ["1/2-1/2"; 2]);
}

#[test]
fn adjudication_can_be_turned_off() {
    let lab = Lab::new();
    lab.write("won.epd", "4k3/8/8/8/8/8/PPP5/QK6 w - -");
    for (flag, termination) in [("", "adjudication"), (" --no-adjudication", "normal")] {
        lab.write("games.pgn", "");
        lab.run(&format!("{TWO_MOCKS} --depth 1 --games 2 --openings won.epd --pgn games.pgn{flag}"));
        assert_eq!(tags(&lab.read("games.pgn"), "Termination"), [termination; 2]);
    }
}

#[test]
fn a_round_robin_plays_each_opening_with_both_colours_in_the_seeds_order() {
    let lab = Lab::new();
    let play = |seed| {
        lab.write("games.pgn", "");
        let run = lab.run(&format!(
            "{TWO_MOCKS} --engine MOCK arg=C --depth 1 --games 4 --chess960 --seed {seed} --pgn games.pgn"
        ));
        assert_eq!([run.row("B vs C")[0], run.row("C vs all")[0]], ["4", "8"]);
        lab.read("games.pgn")
    };
    let pgn = play(1);
    assert_eq!(
        [tags(&pgn, "White").concat(), tags(&pgn, "Black").concat()],
        ["ABACBCABACBC", "BACACBBACACB"]
    );
    let openings = tags(&pgn, "FEN");
    assert_eq!(openings.chunk_by(PartialEq::eq).map(<[_]>::len).collect::<Vec<_>>(), [6, 6]);
    assert!(tags(&play(1), "FEN") == openings && tags(&play(2), "FEN") != openings);
}

#[test]
fn an_engine_is_ready_before_its_clock_starts() {
    let lab = Lab::new();
    lab.run("match --engine MOCK option.log=commands --engine MOCK tc=500 --tc 40/600+1 --games 2");
    let log = lab.read("commands");
    let commands: Vec<_> = log.lines().map(|line| line.split_once(' ').unwrap().1).collect();
    let first_go = commands.iter().position(|command| command.starts_with("go")).unwrap();
    assert!(commands[first_go - 2].starts_with("position"));
    assert_eq!(
        commands[first_go - 1..=first_go],
        ["isready", "go wtime 600000 winc 1000 movestogo 40 btime 500000 binc 0"]
    );
}

#[test]
fn the_sprt_ends_the_match() {
    let run = Lab::new().run(&format!("{TWO_MOCKS} option.Fault=illegal --depth 1 --sprt -20 20"));
    assert!(run.stdout.contains("H1 accepted"), "{}", run.stdout);
    assert!(run.row("A vs B")[0].parse::<u32>().unwrap() < 100_000);
}

#[test]
fn mistakes_are_named_before_any_game() {
    let lab = Lab::new();
    lab.write("titled.epd", "Openings\n8/8/8/8 w - -\n");
    for (arguments, cause) in [
        ("option.Hush=1 --depth 1", "has no option named `Hush`"),
        ("colour=red --depth 1", "`colour=red`"),
        ("--engine ./missing --depth 1", "./missing: cannot be started"),
        ("--depth 1 --openings titled.epd", "titled.epd: line 2"),
        ("--depth 1 --pgn missing/games.pgn", "cannot write missing/games.pgn"),
        ("--depth 1 --sprt 5 0", "ELO0 below ELO1"),
        ("depth=1", "give a limit"),
    ] {
        lab.assert_fails(&format!("{TWO_MOCKS} {arguments}"), cause);
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Lab::new().command(&format!("{TWO_MOCKS} --depth 1 --games 2")).stdout(writer).output();
    assert_eq!(Run::successful(output.unwrap()).stderr, "");
}

#[test]
#[ignore = "needs Debian's stockfish and toga2"]
fn real_engines_finish_their_games() {
    let engines = "--engine /usr/games/stockfish name=A depth=8 --engine /usr/games/toga2 name=B depth=1";
    let run = Lab::new().run(&format!("match {engines} option.OwnBook=false --games 2"));
    assert_eq!(run.row("A vs B")[..2], ["2", "2"]);
    assert_eq!([&run.row("A")[..4], &run.row("B")[..4]], [["0"; 4]; 2]);
}

#[test]
fn an_option_that_the_engine_refuses_ends_the_run() {
    Lab::new().assert_fails("match --engine MOCK option.Hash=0 --engine MOCK --depth 1", "Hash is too small");
}

#[test]
fn the_pgn_file_keeps_what_it_held() {
    let lab = Lab::new();
    let command = "match --engine MOCK --engine MOCK --depth 1 --games 2 --pgn games.pgn";
    lab.run(command);
    lab.run(command);
    assert_eq!(lab.read("games.pgn").matches("[Event ").count(), 4);
    lab.write("games.pgn", "notes");
    lab.assert_fails(command, "not a PGN file");
    assert_eq!(lab.read("games.pgn"), "notes");
}
