//! Clusters of threads, connected by channels.

use std::time::Duration;

use super::*;
use crate::chess::Game;
use crate::cluster::{self, ClusterError};
use crate::search::{Clock, Limits};
use crate::tree::{Steering, Tree};

fn join_all(identities: &[&str]) -> Vec<Result<Cluster, ClusterError>> {
    let ranks =
        cluster::channels(identities.len()).into_iter().zip(identities.iter().map(ToString::to_string));
    let joining: Vec<_> = ranks
        .map(|(transport, identity)| thread::spawn(|| Cluster::join(|| Ok(transport), identity)))
        .collect();
    joining.into_iter().map(|rank| rank.join().unwrap()).collect()
}

/// Runs `test` on a leader's engine, and then checks that every follower ends.
fn with_cluster(ranks: usize, test: impl FnOnce(&mut Engine)) {
    let mut clusters = join_all(&vec!["same"; ranks]).into_iter().map(Result::unwrap);
    let leader = clusters.next().unwrap();
    let followers: Vec<_> = clusters.map(|cluster| thread::spawn(move || follow(&cluster))).collect();
    let mut engine = Engine::new().unwrap();
    engine.link = leader.open_link();
    test(&mut engine);
    leader.leave();
    followers.into_iter().for_each(|follower| follower.join().unwrap());
}

fn wait_until(condition: impl Fn() -> bool) {
    assert!((0..12_000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        condition()
    }));
}

#[test]
fn every_rank_refuses_a_cluster_with_one_stranger() {
    let errors: Vec<_> =
        join_all(&["old", "old", "new"]).into_iter().map(|rank| rank.err().unwrap().to_string()).collect();
    assert!(errors[..2].iter().all(|error| error.starts_with("rank 2 is new")), "{errors:?}");
    assert!(errors[2].starts_with("rank 0 is old"), "{errors:?}");
}

/// The leader's own thread is held to a crawl, so that whatever is deep must have come from the followers.
fn check_followers_help(purpose: Purpose) {
    with_cluster(3, |engine| {
        let mut game = Game::default();
        game.play_uci("e2e4").unwrap();
        let search_moves = vec![game.position().parse_move("a7a6").unwrap()];
        let mut request =
            Request::new(game.clone(), Limits { search_moves: search_moves.clone(), ..Limits::default() });
        request.parameters.style.speed_limit = Some(10);
        request.resources.unsalted_stamp = request.evaluation_id().table_stamp();
        engine.share_with_followers(&mut request, purpose);
        let running = engine.pool.start(request, engine.backend);
        engine.link.as_ref().unwrap().attach(&running.job);
        let (job, child) = (&running.job, game.position().after(search_moves[0]));
        let exchange = job.resources.exchange.as_ref().unwrap();

        let has_everything = || {
            let results: Vec<_> =
                exchange.remote_results().into_iter().map(|result| result.iteration).collect();
            assert!(results.iter().all(|result| result.best().moves[0] == search_moves[0]));
            results.iter().filter(|result| result.depth >= 10).count() == 2
                && job.nodes() > 50_000
                && job.table.probe(child.key()).is_some_and(|entry| entry.depth >= 9)
        };
        wait_until(has_everything);
        job.resources.control.stop();
    });
}

#[test]
fn followers_add_their_nodes_entries_and_lines_to_searches_and_to_the_tree() {
    check_followers_help(Purpose::Search);
    check_followers_help(Purpose::Tree);
}

#[test]
fn a_follower_votes_to_stop_by_the_leaders_clock_and_searches_on() {
    for (remaining, is_enough) in [(Duration::from_millis(1), true), (Duration::from_hours(1000), false)] {
        with_cluster(2, |engine| {
            let limits = Limits { ponder: true, ..Limits::clock(Clock::new(remaining, Duration::ZERO)) };
            let mut request = Request::new(Game::default(), limits);
            request.parameters.style.speed_limit = Some(10);
            let running = engine.start_on_all_ranks(request, Purpose::Search);
            // A fail low withdraws the vote for a while.
            let exchange = running.job.resources.exchange.as_ref().unwrap();
            wait_until(|| running.job.nodes() > 50_000 && exchange.has_stop_majority() == is_enough);
            running.job.resources.control.stop();
        });
    }
}

#[test]
fn options_reach_the_followers_and_searches_follow_each_other() {
    with_cluster(2, |engine| {
        for (name, value) in
            [("Personality", "Tal"), ("Evaluation", "Classical"), ("Threads", "2"), ("MultiPV", "2")]
        {
            assert_eq!(engine.set_option(name, value).unwrap(), [], "{name}");
        }
        let mut game = Game::default();
        for _ in 0..20 {
            let report = engine.search(&game, &Limits::nodes(3000), &Control::new(), drop);
            assert_eq!(report.lines.len(), game.position().legal_moves().len().min(2));
            game.play(report.best_move().unwrap()).unwrap();
        }
        assert_eq!(engine.new_game(), []);
    });
}

#[test]
fn a_follower_that_cannot_match_the_leader_is_named() {
    with_cluster(2, |engine| {
        // As if the file were on the leader's machine only.
        engine.personality.settings_mut().prefers_classical = true;
        let events = engine.set_on_followers("EvalFile", &Value { number: 0, text: "missing.nnue".into() });
        let [Event::Warning(cause), Event::Warning(effect)] = &events[..] else { panic!("{events:?}") };
        assert!(cause.starts_with("rank 1: EvalFile is unchanged") && effect.ends_with("does not search"));
    });
}

#[test]
fn followers_do_not_search_a_move_that_the_tree_excludes() {
    let folder = tempfile::TempDir::new().unwrap();
    let (path, game) =
        (folder.path().join("tree"), Game::new("4k3/pp6/8/3q4/4P3/8/PP6/4K3 w - -".parse().unwrap()));
    let capture = game.position().parse_move("e4d5").unwrap();
    Tree::open_or_create(&path).unwrap().steer(&game, &[Steering::Exclude(capture)]).unwrap();
    with_cluster(3, |engine| {
        engine.set_option("TreeFile", path.to_str().unwrap()).unwrap();
        for _ in 0..10 {
            let limits = Limits::clock(Clock::new(Duration::from_secs(2), Duration::ZERO));
            assert_ne!(engine.search(&game, &limits, &Control::new(), drop).best_move(), Some(capture));
        }
    });
}
