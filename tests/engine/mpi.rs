//! Clusters of local ranks under a real `mpirun`.

use std::fs;
use std::process::Command;
use std::time::Duration;

use assert_cmd::prelude::*;

use crate::driver::{Gui, MATE_IN_ONE, START, assert_says, count, number};
use crate::folder::Folder;

/// `ranks` engines that run in `folder`, which tells their processes from those of other tests.
fn mpirun(folder: &Folder, ranks: u32, arguments: &[&str]) -> Command {
    let mut command = Command::new("mpirun");
    command
        .args(["--bind-to", "none", "-n", &ranks.to_string(), env!("CARGO_BIN_EXE_rookery")])
        .args(arguments);
    // For Open MPI: more ranks than cores, root as in a container, and shared memory between the ranks.
    command.envs([
        ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
        ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
        ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
        ("OMPI_MCA_btl", "self,vader"),
        ("OMPI_MCA_btl_vader_single_copy_mechanism", "none"),
    ]);
    // Two launchers that start at once would race to create one session folder.
    command.env("TMPDIR", folder.path("")).current_dir(folder.path(""));
    command
}

/// The process ids of the engines that run in `folder`.
fn engines(folder: &Folder) -> Vec<String> {
    let home = folder.path("").canonicalize().unwrap();
    let is_ours = |process: &fs::DirEntry| {
        fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == home)
            && fs::read_link(process.path().join("exe")).is_ok_and(|program| program.ends_with("rookery"))
    };
    let processes = fs::read_dir("/proc").unwrap().flatten().filter(is_ours);
    processes.map(|process| process.file_name().into_string().unwrap()).collect()
}

fn wait_until(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        condition()
    })
}

fn searching_cluster(folder: &Folder) -> Gui {
    let mut gui = Gui::of_command(&mut mpirun(folder, 2, &[]));
    gui.set("HashFile", "saved.hash").set("Hash", 1).set("Autosave Minutes", 30);
    gui.send("go infinite").read_until("depth 6");
    assert_eq!(engines(folder).len(), 2);
    gui
}

#[test]
fn three_ranks_are_one_engine() {
    let folder = Folder::new();
    let mut gui = Gui::of_command(&mut mpirun(&folder, 3, &[]));
    assert_eq!(count(&gui.ask("uci"), "uciok"), 1);
    assert_eq!(gui.position(MATE_IN_ONE, "").go("wtime 5000 btime 5000").best_move, "a1a8");
    assert_eq!(gui.set("MultiPV", 3).position(START, "e2e4").go("depth 8").last_block().len(), 3);

    let before_stop = gui.set("Threads", 2).position(START, "d2d4").send("go infinite").read_until("depth 7");
    assert_eq!(count(&gui.send("stop").answer_after(before_stop).text, "bestmove"), 1);
    gui.send("quit").exit();
    assert_eq!(engines(&folder), [""; 0]);
}

/// One thread alone is deterministic, so any difference from it is the other rank's doing.
#[test]
fn the_nodes_of_all_ranks_count_towards_a_limit() {
    let folder = Folder::new();
    let mut gui = Gui::of_command(&mut mpirun(&folder, 2, &[]));
    let alone = Gui::start().go("nodes 100000");
    let together = gui.go("nodes 100000");
    let nodes_by_depth = |answer: &crate::driver::Answer| {
        answer.blocks.iter().map(|block| number(&block[0].text, "nodes")).collect::<Vec<_>>()
    };
    assert_ne!(nodes_by_depth(&alone), nodes_by_depth(&together));
    assert!((100_000..200_000).contains(&together.number("nodes")), "{together:#?}");
    gui.send("quit").exit();
}

#[test]
fn one_rank_keeps_the_bench_count() {
    let (folder, bench) = (Folder::new(), ["bench", "--depth", "6"]);
    let nodes = |mut command: Command| {
        let printed = String::from_utf8(command.unwrap().stdout).unwrap();
        printed.lines().last().unwrap().split(' ').next().unwrap().parse::<u64>().unwrap()
    };
    assert_eq!(nodes(mpirun(&folder, 1, &bench)), nodes(crate::cli::rookery(&bench)));
}

#[test]
fn quit_and_the_end_of_input_autosave_and_leave_no_process() {
    for quits in [true, false] {
        let folder = Folder::new();
        let mut gui = searching_cluster(&folder);
        if quits { gui.send("quit") } else { gui.close_input() }.exit();
        assert!(folder.read("saved.hash").starts_with(b"ROOKHASH") && engines(&folder).is_empty());
    }
}

#[test]
fn no_rank_outlives_the_launcher_or_another_rank() {
    for victim in 0..3 {
        let folder = Folder::new();
        let gui = searching_cluster(&folder);
        let processes = [engines(&folder), vec![gui.process_id().to_string()]].concat();
        Command::new("sh").args(["-c", "kill -KILL $0", &processes[victim]]).unwrap();
        assert!(wait_until(|| engines(&folder).is_empty()), "{victim}");
    }
}

#[test]
fn a_rank_with_another_network_is_named_and_left_out() {
    let folder = Folder::new();
    let network = include_bytes!("../fixtures/version-1.nnue");
    folder.write("own.nnue", network);
    folder.write("elsewhere/own.nnue", include_bytes!("../../src/eval/nnue/default.nnue"));
    let second = [":", "-n", "1", "-wdir", "elsewhere", env!("CARGO_BIN_EXE_rookery")];
    let mut gui = Gui::of_command(&mut mpirun(&folder, 1, &second));
    assert_says(
        &gui.ask("setoption name EvalFile value own.nnue"),
        &["WARNING", "rank 1", "does not search"],
    );
    let alone = Gui::start().set("EvalFile", folder.path("own.nnue").display()).go("depth 9").number("nodes");
    assert_eq!(gui.go("depth 9").number("nodes"), alone);
    gui.send("quit").exit();
}

#[test]
fn all_ranks_search_with_a_stockfish_network() {
    let (folder, network) = (Folder::new(), crate::stockfish_network::network());
    let mut gui = Gui::of_command(&mut mpirun(&folder, 2, &[]));
    assert_eq!(count(&gui.ask(format!("setoption name EvalFile value {network}")), "info string WARNING"), 0);
    // A short search can end before the other rank has reported, so they get longer until one shows its nodes.
    let mut alone = Gui::start();
    alone.set("EvalFile", network);
    let mut limits = (9..25).map(|depth| format!("depth {depth}"));
    assert!(limits.any(|limit| gui.go(&limit).number("nodes") != alone.go(&limit).number("nodes")));
    gui.send("quit").exit();
}

#[test]
fn analyse_runs_on_all_ranks_and_writes_its_result_once() {
    let folder = Folder::new();
    folder.write("game.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n");
    let arguments = ["analyse", "game.pgn", "--depth", "7", "--threads", "2", "--format", "json"];
    let printed = String::from_utf8(mpirun(&folder, 2, &arguments).unwrap().stdout).unwrap();
    let rows: Vec<serde_json::Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((rows.len(), &rows[3]["lines"][0]["score"]["mate"]), (5, &1.into()));
    assert!(!mpirun(&folder, 2, &["analyse", "missing.pgn"]).output().unwrap().status.success());
    assert_eq!(engines(&folder), [""; 0]);
}

#[test]
fn ranks_with_different_arguments_are_refused() {
    let folder = Folder::new();
    let second = [":", "-n", "1", env!("CARGO_BIN_EXE_rookery"), "perft", "2"];
    let output = mpirun(&folder, 1, &["perft", "1"]).args(second).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains(r#"started with ["perft", "2"]"#), "{said}");
}

#[test]
fn a_tree_grows_on_all_ranks() {
    let folder = Folder::new();
    let arguments: Vec<_> =
        "tree grow a.tree --nodes 40000 --search-nodes 4000 --threads 1 --hash 1".split(' ').collect();
    mpirun(&folder, 2, &arguments).assert().success();
    let shown: serde_json::Value =
        serde_json::from_str(&folder.run("tree show a.tree --format json").0).unwrap();
    assert!(shown["positions"].as_u64() > Some(1) && engines(&folder).is_empty(), "{shown}");
}
