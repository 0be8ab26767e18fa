//! The built-in positions: well-known opening lines that lead to different kinds of play, and two endings.

use rookery::internal::notation::epd::Entry;
use rookery::internal::notation::san;
use shakmaty::{Chess, Position};

const LINES: [&str; 6] = [
    // A closed Ruy Lopez
    "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Na5 Bc2 c5 d4 Qc7",
    // A King's Indian with a locked centre
    "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5 O-O Nc6 d5 Ne7 Ne1 Nd7 Be3 f5 f3 f4 Bf2 g5",
    // A Dragon with kings on opposite wings
    "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 g6 Be3 Bg7 f3 O-O Qd2 Nc6 Bc4 Bd7 O-O-O Rc8 Bb3 Ne5",
    // A quiet Queen's Gambit
    "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3 Be7 Bd3 Nbd7 Qc2 O-O Nf3 Re8 O-O Nf8",
    // A wild Winawer
    "e4 e6 d4 d5 Nc3 Bb4 e5 c5 a3 Bxc3 bxc3 Ne7 Qg4 Qc7 Qxg7 Rg8 Qxh7 cxd4 Ne2 Nbc6 f4",
    // The Berlin ending
    "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Nxe4 d4 Nd6 Bxc6 dxc6 dxe5 Nf5 Qxd8 Kxd8 Nc3 Ke8 h3 h5",
];

const ENDINGS: [&str; 2] =
    ["3r2k1/p4pp1/1p5p/8/2P5/1P2R1P1/P4PKP/8 b - -", "8/pp2kpp1/2n1p2p/8/3P1P2/2P1B1P1/P3K2P/8 w - -"];

pub fn built_in() -> Vec<Chess> {
    let endings = ENDINGS.map(|epd| epd.parse::<Entry>().expect("the endings are legal").position);
    LINES.into_iter().map(position_after).chain(endings).collect()
}

fn position_after(line: &str) -> Chess {
    let mut position = Chess::default();
    for text in line.split(' ') {
        position.play_unchecked(san::parse(&position, text).expect("the lines are legal"));
    }
    position
}
