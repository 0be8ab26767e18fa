//! Several processes on one file, and copies that are merged.

use std::process::Stdio;

use super::{Trees, find, number};

const SMALL: &str = "--search-nodes 1000 --nodes 100000";

#[test]
fn the_order_and_the_repetition_of_merges_make_no_difference() {
    let trees = Trees::new();
    trees.json(&format!("grow a {SMALL}"));
    trees.json(&format!("grow b {SMALL} --try h4_h5 --exclude e4"));
    trees.json(&format!("grow c {SMALL} --side black --option Evaluation=Classical"));
    trees.copy("a", "a-first");
    trees.copy("c", "c-first");
    trees.json("merge a-first b c");
    for other in ["b", "a", "b", "c-first"] {
        trees.json(&format!("merge c-first {other}"));
    }
    assert_eq!(trees.json("merge a-first c-first a")["added"], 0);
    assert_eq!(trees.text("export a-first --format json"), trees.text("export c-first --format json"));
    assert_eq!(trees.json("show a-first")["steering"], trees.json("show b")["steering"]);
    assert!(number(&find(&trees.json("show c-first"), "h2h4")["nodes"]) > 10_000);
    trees.assert_sound("a-first");

    trees.json("grow a-first --release --nodes 0");
    trees.json("merge a-first b");
    assert_eq!(trees.json("show a-first")["steering"], serde_json::json!([]));
}

/// The searches of `first` that are not in `base`, and how many of those `second` has made too.
fn new_and_repeated(trees: &Trees, [base, first, second]: [&str; 3]) -> (i64, i64) {
    let sql = trees.sql(first);
    for (name, file) in [("base", base), ("other", second)] {
        sql.execute(&format!("ATTACH ? AS {name}"), [trees.0.path(file).to_str()]).unwrap();
    }
    let of = |name| format!("SELECT position, left_out FROM {name}.search WHERE source = 0");
    let count = |query: String| {
        sql.query_row(&format!("SELECT count(*) FROM ({query})"), [], |row| row.get(0)).unwrap()
    };
    let new = format!("{} EXCEPT {}", of("main"), of("base"));
    (count(new.clone()), count(format!("{new} INTERSECT {}", of("other"))))
}

#[test]
fn shards_share_out_the_work() {
    let trees = Trees::new();
    trees.json(&format!("grow base {SMALL}"));
    for shard in ["1", "2"] {
        trees.copy("base", shard);
        // The second run has to remember the split of the first.
        (0..2).for_each(|_| _ = trees.json(&format!("grow {shard} {SMALL} --shard {shard}/2")));
    }
    let (new, repeated) = new_and_repeated(&trees, ["base", "1", "2"]);
    assert!(new > 100 && repeated * 100 < new * 15, "{repeated} of {new}");
    let merged = number(&trees.json("merge base 1 2")["positions"]);
    assert!(merged > number(&trees.json("show 1")["positions"]) + 50);
    trees.assert_sound("base");
}

#[test]
fn processes_grow_one_new_file_together() {
    let trees = Trees::new();
    let start = |_| {
        trees.command(&format!("grow t {SMALL}")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut worker in [(); 3].map(start) {
        assert!(worker.wait().unwrap().success());
    }
    trees.assert_sound("t");
    let different = "SELECT count(*) FROM (SELECT DISTINCT position, left_out FROM search WHERE source = 0)";
    // The three have nodes for about 300 searches.
    assert!(trees.number("t", different) > 270 && trees.number("t", "SELECT count(*) FROM lease") == 0);
}

#[test]
fn a_leased_leaf_is_left_alone_until_its_lease_lapses() {
    let trees = Trees::new();
    trees.json("grow base --search-nodes 1000 --nodes 30000");
    std::fs::remove_file(trees.0.path("base-table")).unwrap();
    let grown = |file: &str, expires: i64| {
        trees.copy("base", file);
        let leases = "INSERT INTO lease SELECT key, ? FROM position WHERE key % 2 = 0";
        trees.sql(file).execute(leases, [expires]).unwrap();
        let at_leased =
            "SELECT count(*) FROM search WHERE source = 0 AND position IN (SELECT position FROM lease)";
        let before = trees.number(file, at_leased);
        trees.json(&format!("grow {file} {SMALL}"));
        (trees.number(file, at_leased) - before, trees.text(&format!("export {file}")))
    };
    let ((searched, while_leased), (_, after_lapse)) = (grown("live", i64::MAX), grown("dead", 1));
    trees.json(&format!("grow base {SMALL}"));
    assert!(searched == 0 && while_leased != after_lapse && after_lapse == trees.text("export base"));
}

#[test]
fn merged_exclusions_leave_a_move() {
    let trees = Trees::new();
    let fen = super::fen_flag("7k/p7/8/8/8/8/8/K6r w - - 0 1");
    for mv in ["Ka2", "Kb2"] {
        trees.json(&format!("grow {mv} {fen} --exclude {mv} --nodes 0"));
    }
    trees.json("merge Kb2 Ka2");
    let best = &trees.json("grow Kb2 --nodes 5000")["moves"][0];
    assert!(best["move"] == "a1a2" && best["excluded"] == false, "{best}");
}

#[test]
fn shards_of_a_new_tree_do_not_both_spend_their_nodes_on_a_long_search_of_the_root() {
    let trees = Trees::new();
    let root_nodes = ["1", "2"].map(|shard| {
        trees.json(&format!("grow {shard} --nodes 600000 --shard {shard}/2"));
        let file = trees.sql(shard);
        let longest = "SELECT sum(nodes) FROM search JOIN origin USING (position) WHERE length(left_out) = 0";
        file.query_row(longest, [], |row| row.get::<_, i64>(0)).unwrap()
    });
    assert!(root_nodes.iter().any(|&nodes| nodes < 150_000), "{root_nodes:?}");
}
