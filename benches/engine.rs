//! The engine's hot paths, one at a time: `cargo bench`.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rookery::internal::chess::perft;
use rookery::internal::engine::bench;
use rookery::internal::eval::classical::Weights;
use rookery::internal::eval::{Evaluation, Evaluator};
use rookery::internal::platform::{Backend, Cpu, CpuTask};
use rookery::internal::search::{Entry, TranspositionTable};
use rookery::{Bound, Control, Engine, Game, Limits, Position};

fn move_generation(criterion: &mut Criterion) {
    let positions: Vec<_> = bench::positions().collect();
    let mut group = criterion.benchmark_group("perft 3");
    for backend in Backend::available() {
        let count = |position| perft(backend, position, 3, &|| false).map(|counts| counts.total);
        group.throughput(Throughput::Elements(positions.iter().filter_map(count).sum()));
        group.bench_function(backend.to_string(), |bencher| {
            bencher.iter(|| positions.iter().filter_map(count).sum::<u64>())
        });
    }
}

/// Makes each legal move of some positions and evaluates the result, as a search would.
struct EvaluateAll<'a>(&'a mut Evaluator, &'a Evaluation, &'a [(Position, Vec<Position>)]);

impl CpuTask for EvaluateAll<'_> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        let Self(evaluator, evaluation, families) = self;
        for (parent, children) in families {
            evaluator.restart(evaluation);
            evaluator.evaluate(cpu, parent);
            for child in children {
                evaluator.push(parent, child);
                black_box(evaluator.evaluate(cpu, child));
                evaluator.pop();
            }
        }
    }
}

fn evaluation(criterion: &mut Criterion) {
    let family = |parent: Position| {
        let after = |mv| {
            let mut game = Game::new(parent.clone());
            game.play(mv).expect("the move is legal");
            game.position().clone()
        };
        let children: Vec<_> = parent.legal_moves().into_iter().map(after).collect();
        (parent, children)
    };
    let families: Vec<_> = bench::positions().map(family).collect();
    for (name, evaluation) in
        [("network", Evaluation::default()), ("classical", Evaluation::classical(Weights::built_in()))]
    {
        let mut evaluator = Evaluator::new(&evaluation);
        let mut group = criterion.benchmark_group(format!("{name} evaluation"));
        group.throughput(Throughput::Elements(
            families.iter().map(|(_, children)| children.len() as u64).sum(),
        ));
        for backend in Backend::available() {
            group.bench_function(backend.to_string(), |bencher| {
                bencher.iter(|| backend.run(EvaluateAll(&mut evaluator, &evaluation, &families)))
            });
        }
    }
}

fn transposition_table(criterion: &mut Criterion) {
    let table = TranspositionTable::new(256).expect("there is memory for the table");
    table.clear_share(0, 1);
    let entry = Entry {
        best_move: None,
        value: 1,
        bound: Some(Bound::Exact),
        raw_eval: None,
        depth: 1,
        was_pv: false,
    };
    let mut key = 0_u64;
    criterion.bench_function("transposition table probe and store", |bencher| {
        bencher.iter(|| {
            key = key.wrapping_add(0x9E37_79B9_7F4A_7C15);
            table.store(key, table.probe(key).unwrap_or(entry));
        });
    });
}

fn search(criterion: &mut Criterion) {
    let game = Game::new(bench::positions().next().expect("there are bench positions"));
    let mut group = criterion.benchmark_group("search");
    group.sample_size(10);
    let million = Limits::nodes(1_000_000);
    for (name, threads, limits) in [
        ("depth 12", "1", &Limits::depth(12)),
        ("a million nodes", "1", &million),
        ("a million nodes on all cores", "0", &million),
    ] {
        let fresh_engine = || {
            let mut engine = Engine::new().expect("the engine starts");
            engine.set_option("Threads", threads).expect("the threads start");
            engine
        };
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(
                fresh_engine,
                |engine| engine.search(&game, limits, &Control::new(), drop),
                BatchSize::PerIteration,
            );
        });
    }
}

criterion_group!(benches, move_generation, evaluation, transposition_table, search);
criterion_main!(benches);
