//! The values, on searches whose scores the tests dictate.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use super::candidates::Counts;
use super::node::{Key, NodePosition};
use super::search::{Search, Source, now};
use super::*;
use crate::chess::{Move, Position};
use crate::eval::score::{MATE, Score, tablebase_win_in};
use crate::notation::{parse_alternatives, parse_moves};
use crate::search::Bound;

struct Scratch {
    tree: Tree,
    root: Game,
    _folder: TempDir,
}

/// The time, but never the same twice, so that of two searches the later one wins.
fn timestamp() -> i64 {
    static LATEST: AtomicI64 = AtomicI64::new(0);
    LATEST.fetch_max(now(), Relaxed);
    LATEST.fetch_add(1, Relaxed)
}

fn search(line: Vec<Move>, left_out: Vec<Move>, score: i32, depth: u32) -> Search {
    let is_proven = value::is_decisive(score);
    Search {
        left_out,
        line,
        score,
        is_proven,
        clock_limit: None,
        nodes: 1_000_000,
        depth,
        evaluation: 0,
        source: Source::Grow,
        time: timestamp(),
    }
}

impl Scratch {
    fn new(root: Position) -> Self {
        let folder = TempDir::new().unwrap();
        let mut tree = Tree::open_or_create(folder.path().join("tree")).unwrap();
        tree.set_root(&Game::new(root.clone())).unwrap();
        Self { tree, root: Game::new(root), _folder: folder }
    }

    fn game(&self, moves: &str) -> Game {
        let mut game = self.root.clone();
        parse_moves(self.root.position(), moves).unwrap().into_iter().for_each(|mv| game.play(mv).unwrap());
        game
    }

    /// A search after `moves` that has left out `without` and found `line`.
    fn add(&mut self, moves: &str, without: &str, line: &str, score: i32, depth: u32) -> &mut Self {
        let (root, game) = (NodePosition::of(self.root.position()), self.game(moves));
        let line = parse_moves(game.position(), line).unwrap();
        let search = search(line, parse_alternatives(game.position(), without).unwrap(), score, depth);
        let at = game.moves().iter().fold(root.clone(), |at, &mv| at.after(mv).unwrap());
        self.tree
            .write(|graph| {
                graph.link_line(&root, game.moves()).and_then(|_| graph.add_search(at.key(), &search))
            })
            .unwrap();
        self
    }

    fn moves(&mut self, moves: &str) -> Vec<TreeMove> {
        self.tree.view(&self.game(moves)).unwrap().unwrap().moves
    }

    /// The best line after `moves`, its score and its end.
    fn best(&mut self, moves: &str) -> String {
        let best = self.moves(moves).remove(0);
        format!("{:?} {:?} {:?}", best.line, best.score, best.end)
    }
}

#[test]
fn a_refutation_reaches_every_parent_of_a_transposition() {
    let mut scratch = Scratch::new(Position::default());
    scratch.add("", "d4 c4", "e4", 10, 9).add("d4", "e6", "d5", -90, 9).add("c4", "e6", "e5", -80, 9);
    scratch.add("d4 e6", "c4", "e4", 20, 9).add("c4 e6", "d4", "g3", 15, 9);
    scratch.add("d4 e6 c4", "", "Nf6", -50, 9).add("c4 e6 d4", "", "Nf6", -50, 9);
    assert_eq!(
        scratch.moves("").iter().map(|shown| shown.score).collect::<Vec<_>>(),
        [50, 50, 10].map(Score::Centipawns)
    );
    scratch.add("d4 e6 c4", "", "Bb4", 300, 11);
    assert_eq!(
        scratch.moves("").iter().map(|shown| shown.score).collect::<Vec<_>>(),
        [20, 15, 10].map(Score::Centipawns)
    );
    assert_eq!(scratch.tree.positions().unwrap(), 6);
}

#[test]
fn one_refuted_move_does_not_condemn_a_position() {
    let mut scratch = Scratch::new(Position::default());
    scratch.add("", "e4", "d4", -40, 9).add("e4", "", "f5", -30, 9).add("e4 f5", "", "exf5", 200, 9);
    assert_eq!(scratch.best(""), "[e2e4] Centipawns(48) Unsearched");
    assert!(scratch.moves("")[0].is_in_doubt);
    scratch.add("e4", "f5", "e5", -35, 9);
    assert_eq!(scratch.best(""), "[e2e4, e7e5] Centipawns(35) Leaf");
    assert!(!scratch.moves("")[0].is_in_doubt);
}

/// White's knight seems to gain 300 centipawns by a line in which both knights go home again.
fn shuffling_knights() -> Scratch {
    let mut scratch = Scratch::new(Position::default());
    scratch.add("", "", "Nf3", 300, 9).add("Nf3", "", "Nf6", -300, 9).add("Nf3 Nf6", "", "Ng1", 300, 9);
    scratch.add("", "Nf3", "e4", -20, 9).add("Nf3", "Nf6", "d5", -500, 9);
    scratch.add("Nf3 Nf6", "Ng1", "d4", -10, 9).add("Nf3 Nf6 Ng1", "", "Ng8", -300, 9);
    assert_eq!(scratch.best(""), "[g1f3, g8f6, f3g1, f6g8] Centipawns(300) Leaf");
    scratch.add("Nf3 Nf6 Ng1", "Ng8", "e5", -400, 9).add("Nf3 Nf6 Ng1 Ng8", "Nf3", "e4", -20, 9);
    scratch
}

#[test]
fn a_cycle_is_a_draw_only_for_a_side_with_nothing_better() {
    let mut scratch = shuffling_knights();
    assert_eq!(scratch.best(""), "[g1f3, g8f6, f3g1, f6g8] Centipawns(0) Repetition");
    scratch.add("Nf3 Nf6", "Ng1", "c4", 25, 10);
    assert_eq!(scratch.best(""), "[g1f3, g8f6, c2c4] Centipawns(25) Leaf");
    scratch.add("Nf3 Nf6", "Ng1", "c4", -25, 11);
    assert_eq!(scratch.best(""), "[g1f3, g8f6, f3g1, f6g8] Centipawns(0) Repetition");
}

#[test]
fn a_draw_by_the_history_or_the_clock_belongs_to_the_path() {
    let mut scratch = shuffling_knights();
    scratch.add("", "Nf3", "e4", 60, 10);
    assert_eq!(scratch.best("Nf3 Nf6 Ng1"), "[f6g8, e2e4] Centipawns(-60) Leaf");
    let twice = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1";
    assert_eq!(scratch.best(twice), "[f6g8] Centipawns(0) Repetition");
    assert_eq!(scratch.best("Nf3 Nf6 Ng1"), "[f6g8, e2e4] Centipawns(-60) Leaf");

    let with_clock = |clock| format!("4k3/8/8/8/8/8/8/R3K3 w - - {clock} 90").parse::<Position>().unwrap();
    let keys = [0, 49, 50, 51].map(|clock| NodePosition::of(&with_clock(clock)).key());
    assert!(keys[0] == keys[1] && keys[1] != keys[2] && keys[2] != keys[3]);
    let mut scratch = Scratch::new(with_clock(0));
    scratch.add("", "", "Ra7 Kd8 Ke2", 600, 9);
    let late = scratch.tree.view(&Game::new(with_clock(98))).unwrap().unwrap().moves.remove(0);
    assert_eq!((late.line.len(), late.score, late.end), (2, Score::Centipawns(0), LineEnd::FiftyMoves));
}

#[test]
fn a_mate_outranks_longer_searches_and_keeps_its_distance() {
    let mut scratch = Scratch::new("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1".parse().unwrap());
    scratch.add("", "Ra6", "Kd7", 900, 30).add("Ra6", "", "bxa6", 200, 30);
    scratch.add("", "", "Ra6 bxa6 b7", MATE - 3, 3);
    assert_eq!(scratch.best(""), "[a1a6, b7a6, b6b7] Mate(2) Mate");
    assert_eq!(scratch.best("Ra6"), "[b7a6, b6b7] Mate(-1) Mate");
}

#[test]
fn what_is_found_down_the_line_counts_from_the_depth_that_was_left_there() {
    let mut scratch = Scratch::new(Position::default());
    let best = |scratch: &mut Scratch| {
        let best = scratch.moves("").remove(0);
        (best.score, best.depth, best.is_in_doubt)
    };
    scratch.add("", "", "e4 e5 Nf3", 30, 20).add("e4 e5", "", "Bc4", 20, 17);
    assert_eq!(best(&mut scratch), (Score::Centipawns(30), 20, false));
    scratch.add("e4 e5", "", "Qh5", -90, 17);
    assert_eq!(best(&mut scratch), (Score::Centipawns(30), 20, true));
    scratch.add("e4 e5", "", "Bc4", 20, 18);
    assert_eq!(best(&mut scratch), (Score::Centipawns(20), 20, false));
}

#[test]
fn a_move_that_only_a_shallower_search_likes_is_a_doubt_until_it_is_deep_enough() {
    let mut scratch = Scratch::new(Position::default());
    let listed = |scratch: &mut Scratch| {
        let summary =
            |shown: &TreeMove| (format!("{:?}", shown.line[0]), shown.score, shown.bound, shown.is_in_doubt);
        scratch.moves("").iter().map(summary).collect::<Vec<_>>()
    };
    let e4 = ("e2e4".to_owned(), Score::Centipawns(30), Bound::Exact, false);
    scratch.add("", "", "e4 e5", 30, 20).add("a3", "", "e5", -200, 18);
    assert_eq!(
        listed(&mut scratch),
        [e4.clone(), ("a2a3".into(), Score::Centipawns(30), Bound::Upper, true)]
    );
    scratch.add("a3", "", "e5", -150, 19);
    assert_eq!(listed(&mut scratch), [("a2a3".into(), Score::Centipawns(150), Bound::Exact, false), e4]);
}

#[test]
fn a_mate_reaches_the_root_through_positions_of_any_depth() {
    let mut scratch = Scratch::new("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1".parse().unwrap());
    scratch.add("", "", "Kd7 a6", 500, 30).add("Ra6", "", "bxa6 Kd7", 0, 2).add(
        "Ra6",
        "bxa6",
        "Bc7 Rxa7",
        2 - MATE,
        2,
    );
    assert_eq!(scratch.best(""), "[c8d7, a7a6] Centipawns(500) Leaf");
    scratch.add("Ra6 bxa6", "", "b7", MATE - 1, 1);
    let best = scratch.moves("").remove(0);
    assert_eq!((best.score, best.is_solved), (Score::Mate(2), true));
}

#[test]
fn a_tablebase_win_holds_up_to_its_halfmove_clock() {
    let with_clock = |clock| Game::new(format!("8/8/8/8/3k4/8/8/KB5N w - - {clock} 80").parse().unwrap());
    let mut scratch = Scratch::new(with_clock(0).position().clone());
    let win =
        search(parse_moves(scratch.root.position(), "Kb2").unwrap(), Vec::new(), tablebase_win_in(0), 1);
    let mut shown = |clock_limit, clock| {
        let key = NodePosition::of(with_clock(0).position()).key();
        scratch.tree.write(|graph| graph.add_search(key, &Search { clock_limit, ..win.clone() })).unwrap();
        let best = scratch.tree.view(&with_clock(clock)).unwrap().unwrap().moves.remove(0);
        (best.score.centipawns() > 0, best.is_in_doubt)
    };
    assert_eq!([shown(None, 0), shown(None, 1)], [(true, false), (true, true)]);
    assert_eq!([shown(Some(42), 42), shown(Some(42), 43)], [(true, false), (false, false)]);
}

#[test]
fn an_exclusion_changes_and_marks_the_scores_above_it_until_it_is_released() {
    let mut scratch = Scratch::new(Position::default());
    scratch.add("", "e4", "d4", 20, 9).add("e4", "c5", "e5", -40, 9).add("e4 c5", "", "Nf3", 5, 9);
    let (before, game) = (scratch.moves(""), scratch.game("e4"));
    let c5 = game.position().parse_san("c5").unwrap();
    scratch.tree.steer(&game, &[Steering::Exclude(c5)]).unwrap();
    assert_eq!(scratch.best(""), "[e2e4, e7e5] Centipawns(40) Leaf");
    assert_eq!(
        scratch.moves("").iter().map(|shown| shown.depends_on_exclusion).collect::<Vec<_>>(),
        [true, false]
    );
    assert!(
        scratch
            .moves("e4")
            .last()
            .is_some_and(|last| last.is_excluded && last.score == Score::Centipawns(-5))
    );
    scratch.tree.steer(&game, &[Steering::Release(vec![c5])]).unwrap();
    assert_eq!(scratch.moves(""), before);
}

enum Fact {
    Edge(NodePosition, Move),
    Search(NodePosition, Search),
}

/// Kings that wander near their corners, with random scores for the moves that they do not make.
fn random_facts(start: &NodePosition, random: &mut Xoshiro256PlusPlus) -> Vec<Fact> {
    let (mut facts, mut at) = (Vec::new(), start.clone());
    for _ in 0..120 {
        let is_near =
            |mv: &Move| ["a1", "a2", "b1", "h8", "h7", "g8"].contains(&mv.to().to_string().as_str());
        let (near, far): (Vec<_>, Vec<_>) = at.position.legal_moves().into_iter().partition(is_near);
        // Mostly bad, so that the sides prefer to stay in the cycles.
        let score = 10 * random.random_range(-12..2);
        let left_out = if random.random_bool(0.8) { near.clone() } else { Vec::new() };
        facts.push(Fact::Search(
            at.clone(),
            search(vec![far[0]], left_out, score, random.random_range(8..12)),
        ));
        let mv = *near.choose(random).unwrap();
        facts.push(Fact::Edge(at.clone(), mv));
        at = at.after(mv).unwrap();
    }
    facts
}

/// Plain minimax to a depth that is enough for any line, with a draw at the horizon.
fn scores_by_iteration(graph: &mut Graph) -> HashMap<Key, i32> {
    let nodes: Vec<_> = graph
        .store
        .all_keys()
        .unwrap()
        .into_iter()
        .map(|key| (key, graph.candidates(key).unwrap()))
        .collect();
    let mut scores = HashMap::new();
    for _ in 0..2 * nodes.len() {
        let best = |candidates: &candidates::Candidates| {
            let counted = candidates.children.iter().filter(|child| child.counts == Counts::Always);
            let children = counted.map(|child| -scores.get(&child.key).unwrap_or(&0));
            children.chain(candidates.own_choice().map(|own| own.value().score)).max()
        };
        scores = nodes
            .iter()
            .filter(|(_, of)| of.node.counts())
            .filter_map(|(key, of)| Some((*key, best(of)?)))
            .collect();
    }
    scores
}

#[test]
fn values_on_graphs_full_of_cycles_are_plain_minimax_in_any_order_of_insertion() {
    let start: Position = "7k/8/8/3p4/3P4/8/8/K7 w - - 0 1".parse().unwrap();
    let (mut random, mut draws) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..10 {
        let mut facts = random_facts(&NodePosition::of(&start), &mut random);
        let mut values_after = |facts: &[Fact]| {
            let mut scratch = Scratch::new(start.clone());
            let add_all = |graph: &mut Graph| {
                for fact in facts {
                    match fact {
                        Fact::Edge(at, mv) => {
                            graph.add_origin(at).and_then(|_| graph.link(at, *mv)).map(drop)
                        }
                        Fact::Search(at, search) => {
                            graph.add_origin(at).and_then(|_| graph.add_search(at.key(), search))
                        }
                    }?;
                    for (key, score) in scores_by_iteration(graph) {
                        assert_eq!(graph.node(key)?.value.map(|value| value.score), Some(score));
                        draws += u32::from(score == 0);
                    }
                }
                graph
                    .store
                    .all_keys()?
                    .into_iter()
                    .map(|key| Ok(graph.store.node(key)?.unwrap().value))
                    .collect()
            };
            scratch.tree.write::<Vec<_>>(add_all).unwrap()
        };
        let in_order = values_after(&facts);
        facts.shuffle(&mut random);
        assert_eq!(values_after(&facts), in_order);
    }
    assert!(draws > 1000);
}

/// A search of all moves but `left_out`, with a random line of twelve plies.
fn random_search(at: &NodePosition, left_out: &[Move], random: &mut Xoshiro256PlusPlus) -> Option<Search> {
    let (mut position, mut line) = (at.position.clone(), Vec::new());
    for ply in 0..12 {
        let mut moves = position.legal_move_list();
        moves.retain(|mv| ply > 0 || !left_out.contains(mv));
        let Some(&mv) = moves.choose(random) else { break };
        line.push(mv);
        position = position.after(mv);
    }
    let search = search(line, left_out.to_vec(), random.random_range(-150..150), 20);
    (!search.line.is_empty()).then_some(Search { evaluation: 0x4567_89AB, ..search })
}

/// Each new position costs two searches, as in `grow`: its own, and one of its parent's remaining moves.
fn fill_at_random(graph: &mut Graph, positions: usize) -> error::Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let root = NodePosition::of(&Position::default());
    graph.store.insert_search(root.key(), &random_search(&root, &[], &mut random).unwrap())?;
    let mut nodes = vec![(root, Vec::new())];
    while nodes.len() < positions {
        let index = random.random_range(nodes.len() / 4..nodes.len());
        let (parent, children) = &mut nodes[index];
        let Some(mv) = random_search(parent, children, &mut random).map(|search| search.best_move()) else {
            continue;
        };
        let child = parent.after(mv)?;
        if graph.add_position(&child)? {
            graph.store.insert_edge(parent.key(), mv, child.key())?;
            children.push(mv);
            for (at, left_out) in [(&*parent, &children[..]), (&child, &[])] {
                random_search(at, left_out, &mut random)
                    .map(|search| graph.store.insert_search(at.key(), &search))
                    .transpose()?;
            }
            nodes.push((child, Vec::new()));
        }
    }
    graph.rebuild()
}

/// `ROOKERY_TREE_POSITIONS` sets another size, and `ROOKERY_TREE_FILE` keeps the file, for timing.
#[test]
fn a_position_takes_under_300_bytes() {
    let positions = std::env::var("ROOKERY_TREE_POSITIONS").map_or(10_000, |text| text.parse().unwrap());
    let Scratch { mut tree, _folder, .. } = Scratch::new(Position::default());
    tree.write(|graph| fill_at_random(graph, positions)).unwrap();
    let path = tree.path.clone();
    drop(tree);
    let bytes = std::fs::metadata(&path).unwrap().len() as usize;
    assert!(bytes < 300 * positions, "{bytes}");
    std::env::var_os("ROOKERY_TREE_FILE").map(|kept| std::fs::copy(path, kept)).transpose().unwrap();
}
