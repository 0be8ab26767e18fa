//! Long runs, with a searcher that only pretends to spend its nodes.

use tempfile::TempDir;

use crate::chess::Game;
use crate::eval::wdl::WdlModel;
use crate::search::{Bound, Control, Line, Parameters};
use crate::tree::searcher::{Found, Searcher};
use crate::tree::{Growth, Steering, Tree};

/// Plays the first move that it may, and finds every position level.
#[derive(Default)]
struct MockSearcher {
    /// The nodes of each search of all the root's moves.
    whole_searches: Vec<u64>,
}

impl Searcher for MockSearcher {
    fn evaluation_id(&self) -> u32 {
        0
    }

    fn wdl_model(&self) -> WdlModel {
        WdlModel::CLASSICAL
    }

    fn threads(&self) -> u64 {
        1
    }

    fn search_position(&mut self, parameters: Parameters, _: &mut dyn FnMut(u64) -> bool) -> Found {
        let (moves, nodes) = (parameters.limits.search_moves, parameters.limits.nodes.unwrap());
        if parameters.game.position().key() == Game::default().position().key() && moves.len() == 20 {
            self.whole_searches.push(nodes);
        }
        let line = Line { value: 0, bound: Bound::Exact, seldepth: 1, moves: moves[..1].into() };
        Found::new(&line, self.wdl_model(), 9, nodes, false)
    }
}

fn new_tree(folder: &TempDir) -> Tree {
    Tree::open_or_create(folder.path().join("tree")).unwrap()
}

/// Returns the nodes of each search of all the root's moves.
fn grow(tree: &mut Tree, nodes: u64) -> Vec<u64> {
    let mut searcher = MockSearcher::default();
    tree.grow(&mut searcher, &Game::default(), &Growth::nodes(nodes), &Control::new(), &mut |_| {}).unwrap();
    searcher.whole_searches
}

#[test]
fn a_long_run_does_not_repeat_the_search_of_the_root_at_almost_the_same_size() {
    let folder = TempDir::new().unwrap();
    let searches = grow(&mut new_tree(&folder), 2_000_000_000);
    // The last one may have been cut to what was left of the run.
    let (_, capped) = searches.split_last().unwrap();
    assert!(capped.len() > 5 && capped.windows(2).all(|pair| pair[1] >= pair[0] / 2 * 3), "{searches:?}");
}

#[test]
fn no_long_search_of_the_root_passes_over_an_exclusion_below_it() {
    let folder = TempDir::new().unwrap();
    let (mut tree, mut game) = (new_tree(&folder), Game::default());
    grow(&mut tree, 200_000);
    game.play_uci("e2e4").unwrap();
    let reply = game.position().parse_san("c5").unwrap();
    tree.steer(&game, &[Steering::Exclude(reply)]).unwrap();
    assert_eq!(grow(&mut tree, 3_000_000), [0; 0]);
    tree.steer(&game, &[Steering::Release(vec![reply])]).unwrap();
    assert!(!grow(&mut tree, 3_000_000).is_empty());
}

#[test]
fn a_tried_line_is_due_no_more_for_the_long_searches_of_the_root() {
    let folder = TempDir::new().unwrap();
    let (mut tree, game) = (new_tree(&folder), Game::default());
    let tried = game.position().parse_san("h4").unwrap();
    tree.steer(&game, &[Steering::Try(vec![tried])]).unwrap();
    let whole: u64 = grow(&mut tree, 100_000_000).iter().sum();
    let moves = tree.view(&game).unwrap().unwrap().moves;
    let effort = moves.iter().find(|shown| shown.line[0] == tried).unwrap().nodes;
    assert!((whole / 20..whole / 4 * 3).contains(&effort), "{effort} of {whole}");
}
