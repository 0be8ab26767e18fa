mod real_networks;
mod reference;
#[path = "../../../../../tests/support/stockfish_file.rs"]
mod stockfish_file;

use std::sync::Arc;

use sha2::{Digest, Sha256};
use shakmaty::fen::Fen;

use self::stockfish_file::Version;
use super::Terms;
use crate::chess::{Position, random_games};
use crate::eval::Evaluation;
use crate::eval::nnue::stockfish_file::read;
use crate::eval::nnue::tests::RandomWalk;
use crate::eval::nnue::{Accumulators, Head, Network};
use crate::platform::{Backend, Portable};

/// Nearly the most threats, and the most pawn pairs, that a board can have.
const CROWDED: [&str; 2] = [
    "krqqqqqq/rrqqqqqq/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/QQQQQQRR/QQQQQQRK w - -",
    "knnnnnnn/pppppppp/pppppppp/pppppppp/PPPPPPPP/PPPPPPPP/PPPPPPPP/NNNNNNNK b - -",
];

fn terms(network: &Network, position: &Position) -> Terms {
    let Head::Stockfish(head) = &network.head else { panic!("{network:?} is not Stockfish's") };
    let [own, other] = network.accumulators(position);
    head.terms(Portable, position, [&own, &other], &mut bytemuck::zeroed_box())
}

/// Each position is refreshed from the one before it, however little they have in common.
fn assert_gives_its_plain_arithmetic(version: Version, network: &Arc<Network>, games: u64) {
    let mut positions = Vec::from(CROWDED.map(|fen| fen.parse::<Position>().unwrap()));
    random_games::for_each_position(games, |position, _| positions.push(position.clone()));
    let mut stacks: Vec<_> = Backend::available()
        .into_iter()
        .map(|backend| (backend, Accumulators::new(network.clone())))
        .collect();
    for position in positions {
        let setup = position.to_string().parse::<Fen>().unwrap().into_setup();
        let expected = reference::terms(version, &setup.board, setup.turn);
        assert_eq!(terms(network, &position), expected, "{position}");
        assert_eq!(
            i64::from(network.evaluate(&position)),
            reference::value(version, &setup.board, expected),
            "{position}"
        );
        for (backend, accumulators) in &mut stacks {
            accumulators.reset();
            assert_eq!(
                accumulators.evaluate(*backend, &position),
                network.evaluate(&position),
                "{backend} {position}"
            );
        }
    }
}

fn assert_notices_damage(mut file: Vec<u8>) {
    let error = |bytes: &[u8], name: &str| read(bytes, name).unwrap_err().to_string();
    let assert_refused = |bytes: &[u8], name: &str, cause: &str| {
        let error = error(bytes, name);
        assert!(
            [cause, "Stockfish 19", "Stockfish 17.1"].iter().all(|words| error.contains(words)),
            "{error}"
        );
    };
    for length in [6, 14, 1000, 1 << 20, file.len() - 1] {
        assert_refused(&file[..length], "", "damaged");
    }
    file.push(0);
    assert_refused(&file, "", "damaged");
    file.pop();

    let digits: String = Sha256::digest(&file)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    let name = format!("nn-{digits}.nnue");
    assert_eq!(read(&file[..], &name).unwrap().checksum, crc32fast::hash(&file));
    *file.last_mut().unwrap() ^= 1;
    for name in [name.to_uppercase(), name.replace(".nnue", " (1).nnue"), name] {
        assert_refused(&file, &name, "SHA-256");
    }

    file[60] ^= 128;
    assert_refused(&file, "", "damaged");
    file[4] ^= 1;
    assert_refused(&file, "", "another architecture");
}

#[test]
fn stockfish_17_gives_its_plain_arithmetic_on_every_back_end_and_damage_is_noticed() {
    let file = Version::Stockfish17.file();
    assert_gives_its_plain_arithmetic(Version::Stockfish17, &Arc::new(read(&file[..], "").unwrap()), 2);
    assert_notices_damage(file);
}

#[test]
fn stockfish_19_gives_its_plain_arithmetic_on_every_back_end_and_damage_is_noticed() {
    let file = Version::Stockfish19.file();
    // The copy is what a NUMA node would search with.
    let network = Arc::new(read(&file[..], "").unwrap().try_clone().unwrap());
    assert_gives_its_plain_arithmetic(Version::Stockfish19, &network, 6);
    assert!((110..150).contains(&network.megabytes()) && Accumulators::bytes_for(&network) < 3 << 19);
    assert_notices_damage(file);
}

#[test]
fn incremental_updates_equal_a_full_refresh_on_every_back_end() {
    for version in [Version::Stockfish17, Version::Stockfish19] {
        let network = Some(Arc::new(read(&version.file()[..], "").unwrap()));
        let evaluation = Evaluation { network, ..Evaluation::default() };
        Backend::available().into_iter().for_each(|backend| backend.run(RandomWalk(&evaluation)));
    }
}
