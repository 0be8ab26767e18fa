//! `uci`, `setoption` and the commands beside the protocol.

use rookery::internal::platform::Backend;

use crate::cli::printed;
use crate::driver::{Gui, assert_says, count};

#[test]
fn uci_lists_the_options_the_network_and_the_back_end() {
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
        "SyzygyPath type string default <empty>",
        "SyzygyProbeLimit type spin default 7 min 0 max 7",
        "Syzygy50MoveRule type check default true",
        "HashFile type string default <empty>",
        "Save Hash type button",
        "Load Hash type button",
        "Autosave Minutes type spin default 0 min 0 max 10080",
        "Debug Log File type string default <empty>",
    ] {
        assert!(said.contains(&format!("option name {option}")), "{option}");
    }
    assert_says(&said, &["info string Using the built-in network (", "back end"]);
    assert!(said[0].starts_with("id name Rookery") && said.ends_with(&["uciok".into()]));
}

#[test]
fn the_evaluation_is_named_whenever_it_changes() {
    let (mut gui, network) = (Gui::start(), crate::first_network());
    let named = format!("info string Using the network {network} (");
    assert_says(&gui.ask(format!("setoption name EvalFile value {network}")), &[&named]);
    assert_says(&gui.ask("uci"), &[&named]);
    assert_eq!(gui.ask("setoption name MultiPV value 2"), [""; 0]);
    assert_says(&gui.ask("setoption name UCI_LimitStrength value true"), &["Using the classical evaluation"]);
    assert_says(&gui.ask("setoption name UCI_LimitStrength value false"), &[&named]);
    assert_eq!(count(&gui.ask("setoption name EvalFile value missing.nnue"), "info string Using"), 0);
    assert_says(&gui.ask("setoption name EvalFile value <empty>"), &["Using the built-in network ("]);
}

#[test]
fn the_version_and_the_compiler_are_the_same_in_uci_and_on_the_command_line() {
    let (mut gui, version) = (Gui::start(), printed(&["--version"]));
    let version = version.trim().strip_prefix("rookery ").unwrap();
    assert!(version.starts_with(env!("CARGO_PKG_VERSION")), "{version}");
    assert_eq!(gui.ask("uci")[0], format!("id name Rookery {version}"));

    let said = gui.ask("compiler");
    assert_eq!(said, printed(&["compiler"]).lines().collect::<Vec<_>>());
    assert_says(&said, &["Compiled by ", ": rustc 1.", std::env::consts::OS]);
    assert_says(&said, &["Compilation architecture ", std::env::consts::ARCH]);
    assert_says(&said, &["Compilation settings ", &Backend::fastest().to_string()]);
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
        // On the clock nothing is resumed, so only the table can help.
        let fresh = gui.go("depth 8 wtime 100000000").number("nodes");
        gui.go("depth 13");
        gui.ask(command);
        let again = gui.go("depth 8 wtime 100000000").number("nodes");
        assert!(if keeps { again < fresh } else { again == fresh }, "{command}: {fresh}, then {again}");
    }
}

#[test]
fn any_hash_size_is_used_and_an_impossible_one_is_refused() {
    let mut gui = Gui::start();
    let [two, three] = [2, 3]
        .map(|megabytes| gui.set("Hash", megabytes).send("ucinewgame").go("nodes 60000").number("hashfull"));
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
fn help_eval_perft_and_bench_answer() {
    let mut gui = Gui::start();
    assert_says(&gui.ask("help"), &["go perft"]);
    assert_says(&gui.ask("position fen 3qk3/8/8/8/8/8/P7/4K3 b - -\neval"), &["evaluation: -"]);
    assert_says(&gui.send("position startpos\ngo perft 3").read_until("Nodes"), &["Nodes searched: 8902"]);
    assert_says(&gui.send("go perft 99").read_until("info"), &["ERROR", "depth"]);
    assert_says(&gui.send("bench").read_until("/"), &[" w "]);
}

#[test]
fn start_depth_and_depth_step_are_unlisted_but_obeyed() {
    let mut gui = Gui::start();
    assert!(!gui.ask("uci").iter().any(|line| line.contains("StartDepth") || line.contains("DepthStep")));
    let answer = gui.set("StartDepth", 4).set("DepthStep", 3).go("depth 9");
    assert_eq!(answer.blocks.iter().map(|block| block[0].depth.unwrap()).collect::<Vec<_>>(), [1, 4, 7, 9]);
}

#[test]
fn the_debug_log_has_both_directions_until_it_is_closed() {
    let (mut gui, folder) = (Gui::start(), tempfile::tempdir().unwrap());
    let log = folder.path().join("uci.log");
    assert_says(
        &gui.ask(format!("setoption name Debug Log File value {}", folder.path().display())),
        &["ERROR", "log"],
    );
    gui.set("Debug Log File", log.display()).set("Debug Log File", "<empty>").go("depth 1");
    let expected = ">> isready\n<< readyok\n>> setoption name Debug Log File value <empty>\n";
    assert_eq!(std::fs::read_to_string(log).unwrap(), expected);
}
