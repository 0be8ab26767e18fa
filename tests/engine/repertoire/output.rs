//! A repertoire's findings in each format, in a file and in a tree.

use assert_cmd::prelude::*;
use rookery::PgnReader;
use serde_json::Value;

use super::{CARO_KANN, QUICK, TWO_HOLES, findings, folder, line, lines};
use crate::folder::Folder;

fn annotate(folder: &Folder, flags: &str) -> String {
    folder.run(&format!("repertoire r.pgn --side black --output r.pgn {flags}"));
    String::from_utf8(folder.read("r.pgn")).unwrap()
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn pgn_is_the_users_file_with_lines_added_and_a_second_run_adds_nothing() {
    let original = format!(
        "My openings\n\n{CARO_KANN}\n[Event \"Traps [1] {{x}}\"]\n[Own \"Tag\"]\n\n1. e4 c6 2. d4 b5 ; why?\n*\n"
    );
    let folder = folder(&original);
    let once = annotate(&folder, "--depth 8 --threads 1 --hash 1");
    annotate(&folder, "--depth 2 --threads 1 --hash 1 --min-chance 0");
    assert_eq!(annotate(&folder, "--depth 8 --threads 1 --hash 1"), once);
    assert!(
        once.starts_with("My openings\n")
            && single_spaced(&once).contains("(3. Nd2 { Gap: 3. Nd2 comes up in"),
        "{once}"
    );

    let games = |text: &str| PgnReader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>().unwrap();
    let (before, after) = (games(&original), games(&once));
    assert_eq!((before.len(), after.len()), (2, 2));
    for (before, after) in before.iter().zip(after) {
        assert!(before.tags.iter().all(|tag| after.tags.contains(tag)));
        assert_eq!(before.main_line().moves(), after.main_line().moves());
        let mut written = after.moves.iter();
        for own in &before.moves {
            let kept = written.find(|step| (&step.position, step.mv) == (&own.position, own.mv)).unwrap();
            assert!(kept.comments.ends_with(&own.comments) && kept.nags.ends_with(&own.nags), "{kept:?}");
        }
    }
}

#[test]
fn a_hole_gets_its_mark_its_refutation_and_its_repair() {
    let text = single_spaced(&annotate(&folder(&TWO_HOLES.replace("Qg5", "Qg5!? 3. d4 Qe7")), QUICK));
    for part in [
        "3... Nf6 $4 {[%rookery $4]} { Hole: 3... Nf6?? comes up",
        "(3... Nf6 4. Qxf7# { Refutation (#1).",
        "{ Repair (",
        "Qg5 $5 { Hole:",
        "(3. Nxg5 ",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_line_that_the_user_has_commented_on_is_theirs_and_closes_its_gap() {
    let (folder, gap) = (folder("1. e4 c6 2. d4 d5 *"), "e2e4 c7c6 c2c4".to_owned());
    let gaps = || lines(&findings(&folder, &format!("--side black {QUICK}")), "gap");
    let annotated = single_spaced(&annotate(&folder, QUICK));
    assert!(gaps().contains(&gap));
    folder.write("r.pgn", annotated.replace("{ Gap: 2. c4", "{ Learn this. } { Gap: 2. c4"));
    let text = single_spaced(&annotate(&folder, QUICK));
    assert!(
        !gaps().contains(&gap) && text.contains("(2. c4 { Learn this. }") && !text.contains("Gap: 2. c4"),
        "{text}"
    );
}

#[test]
fn a_refutation_that_another_program_has_merged_into_the_users_line_does_not_take_that_line_with_it() {
    let folder = folder("1. e4 e5 2. Nf3 Nc6 (2... Qg5) *");
    let annotated = single_spaced(&annotate(&folder, QUICK));
    let (start, rest) = annotated.split_once("(2... Qg5 3. Nxg5").unwrap();
    let (refutation, rest) = rest.split_once("sequel] })").unwrap();
    // The repair is dropped too, so that only moves are left between the bracket and the end of the refutation.
    let end = rest.find("))").map_or(rest, |index| &rest[index + 1..]);
    folder.write("r.pgn", format!("{start}3. Nxg5{refutation}sequel] }}{end}"));
    let text = single_spaced(&annotate(&folder, QUICK));
    assert!(text.contains("(2... Qg5 $4"), "{text}");
}

#[test]
fn the_text_and_the_page_have_the_findings_in_the_same_order() {
    let folder = folder(&format!("[Event \"</script>\x1b[2J\"]\n\n{TWO_HOLES}\n\n1. e4 e5 *"));
    let [text, page] = ["text", "html"]
        .map(|format| folder.run(&format!("repertoire r.pgn --side black {QUICK} --format {format}")).0);
    for part in [
        "Repertoire for Black, 9 positions: ",
        "1) Hole: 2... Qg5?? comes up in an estimated ",
        "Position after 1. e4 e5 2. Nf3 in game 1",
        "Refutation 3. Nxg5",
    ] {
        assert!(text.contains(part) && !text.contains('\x1b'), "{part} in {text}");
    }
    let data = page.split("data-kind=\"game\">").nth(1).unwrap().split("</script>").next().unwrap();
    let game: Value = serde_json::from_str(data).unwrap();
    assert!(game["title"].as_str().unwrap().starts_with("</script>") && game["player"] == 1);
    let marked: Vec<_> =
        game["nodes"].as_array().unwrap().iter().filter(|node| node["finding"].is_object()).collect();
    assert_eq!(marked.len(), text.matches(") Hole: ").count() + text.matches(") Gap: ").count());
    for node in marked {
        let (finding, is_marked) = (&node["finding"], node["error"].is_object());
        assert!(["(hole)", "(gap)"].contains(&node["comment"].as_str().unwrap()), "{node}");
        let summary = finding["text"].as_str().unwrap().split(" Try ").next().unwrap();
        assert!(
            text.contains(&format!(" {}) {summary}", finding["rank"])) && summary.contains('?') == is_marked,
            "{node}"
        );
    }
}

#[test]
fn a_tree_gets_the_searches_and_gives_them_back() {
    let folder = folder("1. e4 e5 2. Nf3 (2. d4) 2... Qg5 *");
    // Nothing is searched after 2. d4, so no later search can overturn that result, in whatever order the threads finish.
    let depth = |flags: &str| {
        let found = findings(&folder, &format!("--side black --threads 2 --hash 1 {flags}"));
        let gap = found.iter().find(|finding| line(finding) == "e2e4 e7e5 d2d4").unwrap();
        gap["depth"].as_u64().unwrap()
    };
    assert_eq!(depth("--tree r.tree --depth 9"), 9);
    assert!(depth("--nodes 500") < 9);
    assert!(depth("--tree r.tree --nodes 500") >= 9);
    assert!(folder.run("tree show r.tree --moves e4 e5 Nf3 Qg5").0.contains("Nxg5"));
    let root = rookery::Tree::open(folder.path("r.tree")).unwrap().root().unwrap().unwrap();
    assert!(root.moves().is_empty() && *root.position() == rookery::Position::default());
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_and_leaves_the_file_as_it_was() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = folder(CARO_KANN);
    let mut command =
        folder.command("repertoire r.pgn --side black --depth 60 --threads 2 --tree t --output r.pgn");
    let run = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !folder.path("t").exists() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    kill_process(Pid::from_child(&run), Signal::TERM).unwrap();
    run.wait_with_output()
        .unwrap()
        .assert()
        .code(1)
        .stderr("error: interrupted, and nothing was written; t keeps the searches for the next run\n");
    assert_eq!(folder.read("r.pgn"), CARO_KANN.as_bytes());
}
