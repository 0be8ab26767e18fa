//! `uci`, `setoption` and the commands beside the protocol.

use crate::driver::{Gui, assert_says, count};

#[test]
fn uci_lists_the_options_and_the_code_path() {
    let said = Gui::start().ask("uci");
    for option in [
        "Threads type spin default 1 min 0 max 1024",
        "Hash type spin default 16 min 1 max 33554432",
        "Clear Hash type button",
        "MultiPV type spin default 1 min 1 max 256",
        "Ponder type check default false",
        "UCI_Chess960 type check default false",
        "UCI_AnalyseMode type check default false",
        "Move Overhead type spin default 10 min 0 max 5000",
        "OwnBook type check default false",
        "GuideBookFile type string default <empty>",
        "MainBookFile type string default <empty>",
        "BookFilter type spin default 20 min 0 max 100",
        "BookDepth type spin default 255 min 0 max 255",
        "Seed type spin default 0 min 0 max 2147483647",
    ] {
        assert!(said.contains(&format!("option name {option}")), "{option}");
    }
    assert_says(&said, &["info string Using the", "code path"]);
    assert!(said[0].starts_with("id name Rookery") && said.ends_with(&["uciok".into()]));
}

#[test]
fn no_option_name_holds_a_word_that_clients_take_for_a_keyword() {
    for option in rookery::Engine::new().unwrap().options() {
        let keywords = ["name", "type", "default", "min", "max", "var"];
        assert!(!keywords.iter().any(|word| option.name.contains(word)), "{}", option.name);
    }
}

#[test]
fn a_bad_option_is_an_error_that_changes_nothing() {
    let mut gui = Gui::start();
    gui.set("multipv", 2);
    for (setting, cause) in [
        ("Colour value red", "no option \"Colour\""),
        ("MultiPV value 0", "from 1 to 256"),
        ("MultiPV value three", "\"three\""),
        ("MultiPV", "from 1 to 256"),
        ("Ponder value maybe", "true or false"),
    ] {
        assert_says(&gui.ask(format!("setoption name {setting}")), &["info string ERROR", cause]);
    }
    assert_eq!(gui.go("depth 2").last_block().len(), 2);
}

#[test]
fn the_hash_is_kept_until_it_is_cleared() {
    for (command, keeps) in [
        ("setoption name Hash value 16", true),
        ("setoption name Hash value 33554432", true),
        ("setoption name Threads value 2\nsetoption name Threads value 1", true),
        ("position fen nonsense\nposition startpos", true),
        ("setoption name Clear Hash", false),
        ("ucinewgame", false),
    ] {
        let mut gui = Gui::start();
        let fresh = gui.go("depth 8").number("nodes");
        gui.go("depth 13");
        gui.ask(command);
        let again = gui.go("depth 8").number("nodes");
        assert!(if keeps { again < fresh } else { again == fresh }, "{command}: {fresh}, then {again}");
    }
}

#[test]
fn any_hash_size_is_used_and_an_impossible_one_is_refused() {
    let mut gui = Gui::start();
    let [two, three] =
        [2, 3].map(|megabytes| gui.set("Hash", megabytes).go("nodes 60000").number("hashfull"));
    assert!((125..175).contains(&(100 * two / three)), "{two} and {three}");
    assert_says(&gui.ask("setoption name Hash value 33554432"), &["ERROR Hash is unchanged", "MB"]);
    assert_eq!(gui.send("ucinewgame").go("nodes 60000").number("hashfull"), three);
}

#[test]
fn stray_input_is_passed_over() {
    let mut gui = Gui::start();
    assert_eq!(count(&gui.ask("\u{feff}uci\r"), "uciok"), 1);
    assert_eq!(
        count(&gui.ask(b"xboard\n\n \t\r\n\xff\xfe\x00\ndebug on\nregister later"), "info string WARNING"),
        2
    );
    assert_says(&gui.ask(b"setoption name MainBookFile value caf\xe9\r.bin"), &["WARNING", "caf"]);
    assert_eq!(gui.go("depth 2").number("depth"), 2);
}

#[test]
fn the_commands_for_people_answer() {
    let mut gui = Gui::start();
    assert_says(&gui.ask("help"), &["go perft"]);
    assert_says(&gui.ask("position fen 3qk3/8/8/8/8/8/P7/4K3 b - -\neval"), &["evaluation: -"]);
    assert_says(&gui.send("position startpos\ngo perft 3").read_until("Nodes"), &["Nodes searched: 8902"]);
    assert_says(&gui.send("go perft 99").read_until("info"), &["ERROR", "depth"]);
    assert_says(&gui.send("bench").read_until("/"), &[" w "]);
}
