use std::sync::atomic::AtomicUsize;
use std::thread;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::chess::Move;
use crate::eval::score::{self, MATE, MAX_EVAL};

/// An arbitrary entry that follows from `seed`.
fn entry_from(seed: u64) -> Entry {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Entry {
        best_move: Move::from_bits(random.random_range(1..=u16::MAX)),
        value: random.random_range(-MATE..=MATE),
        bound: [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][random.random_range(0..4)],
        raw_eval: Some(random.random_range(-MAX_EVAL..=MAX_EVAL)).filter(|_| random.random()),
        depth: random.random_range(0..=254),
        was_pv: random.random(),
    }
}

fn at_depth(depth: i32) -> Entry {
    Entry { depth, bound: Some(Bound::Lower), was_pv: false, ..entry_from(0) }
}

#[test]
fn entries_come_back_as_they_were_stored() {
    let table = TranspositionTable::new(3).unwrap();
    for key in (0..5000_u64).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15)) {
        assert_eq!(table.probe(key), None);
        table.store(key, entry_from(key));
        assert_eq!(table.probe(key), Some(entry_from(key)));
    }
}

#[test]
fn a_full_cluster_gives_up_its_shallowest_or_oldest_entry() {
    let table = TranspositionTable::new(1).unwrap();
    let depths = |keys: [u64; 4]| keys.map(|key| table.probe(key).map(|entry| entry.depth));
    for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 5)] {
        table.store(key, at_depth(depth));
    }
    assert_eq!(depths([1, 2, 3, 4]), [Some(9), None, Some(7), Some(5)]);
    table.start_search();
    table.store(4, at_depth(5));
    table.store(5, at_depth(1));
    assert_eq!(depths([1, 3, 4, 5]), [Some(9), None, Some(5), Some(1)]);
}

#[test]
fn the_shares_clear_the_whole_table() {
    let table = TranspositionTable::new(1).unwrap();
    let keys = (0..1 << 15).map(|cluster: u64| cluster << 49 | 1);
    keys.clone().for_each(|key| table.store(key, at_depth(1)));
    (0..7).for_each(|share| table.clear_share(share, 7));
    assert_eq!(keys.filter_map(|key| table.probe(key)).count(), 0);
}

/// The table's entries in a table of another size, and the number that did not fit.
fn resized(table: &TranspositionTable, megabytes: usize) -> (TranspositionTable, u64) {
    let copy = TranspositionTable::new(megabytes).unwrap();
    let dropped = (0..3).map(|share| copy.import_share(table, share, 3)).sum();
    (copy, dropped)
}

#[test]
fn a_resize_counts_the_entries_that_it_drops() {
    let table = TranspositionTable::new(2).unwrap();
    // Two neighbouring clusters, which become one in half the size.
    let keys = [1, 2, 3, 1 << 48 | 4, 1 << 48 | 5];
    (1..).zip(keys).for_each(|(depth, key)| table.store(key, at_depth(depth)));
    let (small, dropped) = resized(&table, 1);
    assert_eq!((keys.map(|key| small.probe(key).is_some()), dropped), ([false, false, true, true, true], 2));
    let (there_and_back, dropped) = resized(&resized(&table, 8).0, 2);
    assert_eq!((keys.map(|key| there_and_back.probe(key).is_some()), dropped), ([true; 5], 0));
}

#[test]
fn entries_move_into_a_table_of_any_size() {
    let table = TranspositionTable::new(3).unwrap();
    let keys = (1..5000_u64).map(|index| index.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    keys.clone().for_each(|key| table.store(key, entry_from(key)));
    for megabytes in [1, 2, 3, 7] {
        let (copy, _) = resized(&table, megabytes);
        assert!(keys.clone().all(|key| copy.probe(key) == Some(entry_from(key))), "{megabytes} MB");
    }
}

#[test]
fn another_evaluation_gets_only_moves_and_mates() {
    let table = TranspositionTable::new(1).unwrap();
    let [ordinary, mate] = [50, MATE - 5].map(|value| Entry { value, raw_eval: Some(7), ..at_depth(9) });
    table.store(1, ordinary);
    table.store(2, mate);
    table.keep_only_moves_and_mates(0, 1);
    assert_eq!(table.probe(1), Some(Entry { bound: None, raw_eval: None, ..ordinary }));
    assert_eq!(table.probe(2), Some(Entry { raw_eval: None, ..mate }));
}

#[test]
fn hashfull_forgets_a_search_even_when_the_ages_wrap_around() {
    let table = TranspositionTable::new(1).unwrap();
    (0..1 << 15).for_each(|cluster: u64| table.store(cluster << 49, at_depth(1)));
    assert_eq!(table.hashfull(), 333);
    for _ in 0..3 * GENERATIONS {
        table.start_search();
        assert_eq!(table.hashfull(), 0);
    }
}

#[test]
fn a_torn_entry_is_a_miss_but_for_a_tag_collision() {
    let table = TranspositionTable::new(1).unwrap();
    let hits = (1..200_000).filter(|&seed| {
        table.clusters[0].write(0, 7, Packed::new(entry_from(0), 0));
        table.clusters[0].payloads[0].store(Packed::new(entry_from(seed), 0).0, Relaxed);
        table.probe(7).is_some()
    });
    // Three are expected of 200,000 with a 16-bit tag.
    assert!(hits.count() <= 12);
}

/// The keys share one cluster and have different tags, so every wrong entry comes from a race.
#[test]
fn hammering_threads_read_mixed_entries_no_more_often_than_tags_collide() {
    const THREADS: usize = 8;
    const ROUNDS: usize = 400_000;
    let table = TranspositionTable::new(1).unwrap();
    let entries: Vec<_> = (0..8).map(entry_from).collect();
    let (hits, mixed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let hammer = |seed: usize| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
        for _ in 0..ROUNDS {
            let [written, read] = [0, 1].map(|_| random.random_range(0..entries.len()));
            table.store(written as u64, entries[written]);
            if let Some(entry) = table.probe(read as u64) {
                hits.fetch_add(1, Relaxed);
                mixed.fetch_add(usize::from(entry != entries[read]), Relaxed);
            }
        }
    };
    thread::scope(|scope| (0..THREADS).for_each(|seed| _ = scope.spawn(move || hammer(seed))));
    assert!(hits.into_inner() > ROUNDS);
    assert!(mixed.into_inner() <= (THREADS * ROUNDS * WAYS) >> 16);
}

#[test]
fn wrong_entries_do_no_harm() {
    use std::sync::Arc;

    use crate::chess::{Game, Position, random_games};
    use crate::platform::Backend;
    use crate::search::{CorrectionHistory, Job, Limits, NodeLocal, Request, ThreadSearch, ThreadState};

    /// Gives the positions near the root entries that belong to no position.
    fn poison(table: &TranspositionTable, position: &Position, plies: u32) {
        table.store(position.key(), entry_from(position.key()));
        if plies > 0 {
            position.legal_moves().into_iter().for_each(|mv| poison(table, &position.after(mv), plies - 1));
        }
    }

    let mut state = ThreadState::default();
    random_games::for_each_position(12, |position, _| {
        if position.fullmove_number() % 16 != 0 || position.legal_moves().is_empty() {
            return;
        }
        let table = Arc::new(TranspositionTable::new(2).unwrap());
        poison(&table, position, 3);
        let mut game = Game::new(position.clone());
        let job = Job::new(Request::new(game.clone(), Limits::nodes(5000)), table, 1);
        let result = Backend::fastest()
            .run(ThreadSearch {
                local: NodeLocal {
                    evaluation: &job.resources.evaluation,
                    corrections: &CorrectionHistory::new(1),
                },
                job: &job,
                thread: 0,
                state: &mut state,
                report: &mut |_| {},
            })
            .iteration;
        result.best().moves.iter().for_each(|&mv| game.play(mv).unwrap());
        let claims_mate = result.best().bound == Bound::Exact && score::is_mate(result.best().value);
        assert!(!claims_mate || game.position().is_checkmate(), "{position}");
    });
}
