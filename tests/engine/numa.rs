//! `NumaPolicy`, and pools of many threads.

use std::fs;
use std::process::Stdio;

use rookery::internal::platform::numa::{self, CpuSet};

use crate::cli::rookery;
use crate::driver::{Gui, START, assert_says};
use crate::folder::Folder;

/// The CPUs that each search thread may run on, in the order of the threads.
fn masks(process: u32) -> Vec<String> {
    let mut threads = Vec::new();
    for task in fs::read_dir(format!("/proc/{process}/task")).unwrap() {
        // A thread that is ending may vanish in between.
        let status = fs::read_to_string(task.unwrap().path().join("status")).unwrap_or_default();
        let field = |name| {
            status.lines().find_map(|line| line.strip_prefix(name)).map(|value| value.trim().to_owned())
        };
        threads.extend(
            field("Name:").filter(|name| name.starts_with("search")).zip(field("Cpus_allowed_list:")),
        );
    }
    threads.sort();
    threads.into_iter().map(|(_, cpus)| cpus).collect()
}

/// A replaced thread has been joined, but the kernel may list it for a moment longer.
#[track_caller]
fn assert_masks(gui: &Gui, expected: &[&String]) {
    let matches = || masks(gui.process_id()).iter().eq(expected.iter().copied());
    let in_time = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        matches()
    });
    assert!(in_time, "{:?} is not {expected:?}", masks(gui.process_id()));
}

/// All of the CPUs, and a policy with the first and the last as a node each.
fn cpus_and_nodes() -> (String, [String; 2], String) {
    let all: CpuSet = numa::nodes().iter().flat_map(CpuSet::iter).collect();
    let ends = [all.iter().next(), all.iter().last()].map(|cpu| cpu.unwrap().to_string());
    let policy = if all.count() > 1 { ends.join(":") } else { ends[0].clone() };
    (all.to_string(), ends, policy)
}

#[test]
fn workers_are_bound_in_whichever_order_the_options_come() {
    let (all, [first, last], policy) = cpus_and_nodes();
    for options in [[("Threads", "3"), ("NumaPolicy", &policy)], [("NumaPolicy", &policy), ("Threads", "3")]]
    {
        let mut gui = Gui::start();
        assert_says(&gui.ask("uci"), &["option name NumaPolicy type string default auto"]);
        options.iter().for_each(|(name, value)| _ = gui.set(name, value));
        assert_masks(&gui, &[&first, &last, &first]);
        gui.go("depth 6");
        assert_masks(gui.set("NumaPolicy", "None"), &[&all; 3]);
    }
}

#[test]
fn the_searches_of_a_file_are_spread_over_listed_nodes() {
    let ((_, mut ends, policy), folder) = (cpus_and_nodes(), Folder::new());
    folder.write("two.epd", format!("{START}\n4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - 0 1\n"));
    let option = format!("NumaPolicy={policy}");
    let mut command =
        rookery(&["analyse", "two.epd", "--time", "600", "--threads", "2", "--option", &option]);
    let mut analysis = command.current_dir(folder.path("")).stdout(Stdio::null()).spawn().unwrap();
    ends.sort();
    let is_spread = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        masks(analysis.id()) == ends
    });
    analysis.kill().unwrap();
    analysis.wait().unwrap();
    assert!(is_spread);
}

#[test]
fn a_bad_policy_is_an_error_that_changes_nothing() {
    let (_, [first, last], policy) = cpus_and_nodes();
    let mut gui = Gui::start();
    assert_says(&gui.ask(format!("setoption name NumaPolicy value {policy}")), &["bound to", &first]);
    for bad in ["all", "3-1", &format!("{first}:{first}"), &format!("{first}:16000"), "0-99999999999"] {
        assert_says(&gui.ask(format!("setoption name NumaPolicy value {bad}")), &["ERROR", "NumaPolicy"]);
    }
    assert_masks(gui.set("Threads", 2), &[&first, &last]);
}

#[test]
fn moving_the_table_to_other_nodes_keeps_its_entries() {
    let (_, _, policy) = cpus_and_nodes();
    let (mut gui, folder) = (Gui::start(), Folder::new());
    gui.set("Hash", 1).go("depth 8");
    let [before, after] = [("before", "auto"), ("after", &policy)].map(|(name, policy)| {
        gui.set("NumaPolicy", policy)
            .set("HashFile", folder.path(name).display())
            .ask("setoption name Save Hash");
        folder.read(name)
    });
    assert!(before.iter().filter(|&&byte| byte != 0).count() > 2000 && before == after);
}

#[test]
fn many_threads_overshoot_a_node_limit_by_little() {
    let mut gui = Gui::start();
    for threads in [8, 40, 256] {
        gui.set("Threads", threads).send("ucinewgame");
        let nodes = gui.position(START, "").go("nodes 100000").number("nodes");
        assert!((100_000..100_000 + threads * 1100).contains(&nodes), "{threads} threads: {nodes}");
    }
}
