//! The ideas and plans that only one of the two lines has.

use super::*;

#[test]
fn an_idea_is_named_if_only_one_line_has_it() {
    let why =
        |start, played, better| explain(start, (Centipawns(-100), played), (Centipawns(100), better)).why;
    let closed = "4rrk1/2p2pp1/1p1nqn1p/p2p3P/P2P4/1QPBPP2/2KB1P2/3R2R1 b - -";
    for (start, played, better, expected) in [
        (
            "2kr1b1r/pp3pp1/n1p2n1p/4p2q/P1P1P1b1/2N2N1P/1P1BBPP1/R2Q1RK1 b - -",
            "Bxf3 Bxf3 Qg6 a5 Bc5 Qe2 Bd4 Na4 Rd6",
            "Bxh3 gxh3 Qxh3 Nxe5 h5 Nd5 Bd6 Bf4 g5",
            "Misses a sacrifice",
        ),
        (
            "8/2q2pk1/2P3p1/8/4p2P/8/2Q2PK1/8 b - -",
            "Qf4 c7 Qg4+ Kf1 Qc8 Qc5 Kh7 Ke1 Kh6",
            "e3 fxe3 Kf8 Qc5+ Qe7 Qd4 Qc7 Qf6 Ke8",
            "Allows the advance of a passed pawn: 2. c7",
        ),
        (
            "4r1k1/Qppb4/4q2p/3p2p1/P2Pp1P1/BP5P/1KP2r2/3RR3 b - -",
            "b6 Re3 Rf7 Qxc7 Bxa4 Qg3 Bb5 h4 gxh4",
            "Qc6 Qc5 Qxc5 dxc5 c6 Bb4 e3 Rd3 Rf3",
            "Misses an exchange of queens",
        ),
        (
            closed,
            "Qe7 e4 dxe4 fxe4 Ndxe4 Bxh6 Nxh5 Rg2 Qf6",
            "Kh8 Kb2 Qd7 Ka1 Re7 Rg2 Rfe8 Rdg1 Rg8",
            "Allows a pawn break: 2. e4",
        ),
        // The same break comes later in the better line, so it is not the point.
        (
            closed,
            "Qe7 e4 dxe4 fxe4 Ndxe4 Bxh6 Nxh5 Rg2 Qf6",
            "Kh8 Kb2 Qd7 Ka1 Re7 Rg2 Rfe8 e4 Rg8",
            "Allows 2. e4",
        ),
        // The knight is given for a bishop, which is no sacrifice.
        (
            "r2qk2r/ppp5/2n2np1/3pp3/1b4b1/1PNP1N2/P1PBBPPP/R2Q1RK1 b kq -",
            "d4 Ne4 Nxe4 Bxb4 Nxb4 dxe4 Qe7 h3 O-O-O",
            "Qd7 Ng5 Bf5 a3 Bd6 Nb5 Be7 c4 a6",
            "Allows 2. Ne4",
        ),
    ] {
        let why = why(start, played, better);
        assert!(why.starts_with(expected), "{why}");
        let as_exercise = explain_as(true, start, (Centipawns(-100), played), (Centipawns(100), better)).why;
        assert!(!as_exercise.contains("Misses"), "{as_exercise}");
    }
}

#[test]
fn quiet_ideas_and_captures_that_do_not_pay_are_named() {
    for (start, played, better, expected) in [
        (
            "rnbqk2r/p1pnbppp/1p2p3/3pP3/3P2Q1/2P4P/PP3PP1/RNB1KBNR b KQkq -",
            "O-O Bh6 g6 h4 f5 Qg3 Rf7 Nd2 Ba6 Bxa6 Nxa6",
            "Kf8 Na3 h5 Qg3 c5 Nf3 Kg8 h4 Nf8 Bg5 Nc6",
            "Allows a threat of mate: 2. Bh6",
        ),
        (
            "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bf4",
            "a6 Bg5 a5 a3 a4 h3 b6",
            "Be7 a3 a6 h3 a5 g3 a4",
            "Allows a pin of the knight to the queen: 6. Bg5",
        ),
        (
            "r3r1k1/2p1qpp1/1pn1p2p/p2p3Q/P1bPnB2/4P1PN/2P2PBP/R3R2K w - -",
            "Qg4 Nf6 Qh4 e5 Bxh6 gxh6 Qxh6 Nb4 Ng5 Nxc2 e4",
            "g4 e5 dxe5 Nxe5 g5 Ng6 gxh6 Nxf4 exf4 g6 Qe5",
            "Allows an attack on the queen on g4: 1... Nf6",
        ),
        // Both moves drive the bishop away, so that is not what was missed.
        (
            "r2q1rk1/1p2nppp/pb2p3/3p2B1/3n4/P1N4P/1P2PPBP/R2Q1RK1 b - -",
            "f6 Bf4 Rc8 e3 Ndf5 e4 Nh4 Qg4 Nxg2 Qxe6+ Kh8",
            "h6 Bf4 Ng6 Bg3 Nh4 Bxh4 Qxh4 e3 Nf5 Qg4 g6",
            "The reason is positional.",
        ),
        (
            "r3r1k1/p2n1ppp/p4b2/2p5/P1P2B2/1P2NP1b/4N2P/3RR1K1 w - -",
            "Rd5 Bh4 Ng3 Nf8 Bd6 Ne6 Rh5 Ng5 Kf2 Rad8 Rxh4",
            "Nd5 Rac8 Kf2 h6 Ng3 a5 Bd2",
            "Misses a knight's outpost on d5",
        ),
        // The knight only passes through d5.
        (
            "r3r1k1/p2n1ppp/p4b2/2p5/P1P2B2/1P2NP1b/4N2P/3RR1K1 w - -",
            "Rd5 Bh4 Ng3 Nf8 Bd6 Ne6 Rh5 Ng5 Kf2 Rad8 Rxh4",
            "Nd5 Rac8 Nxf6+ Nxf6 Kf2 h6 Ng3 Rxe1 Kxe1 g5 Bc1",
            "The reason is positional.",
        ),
        // The knight is chased to the rim.
        (
            "r1bqk1nr/pppp1pbp/2n5/6p1/3PPp2/N1P2NP1/PP5P/R1BQKB1R b KQkq -",
            "g4 Nh4 f3 d5 Nce7 h3 h5",
            "d6 Bd3 Nf6 O-O O-O Nc4 h6",
            "The reason is positional.",
        ),
        // The pin is broken at once.
        (
            "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bf4",
            "a6 Bg5 Be7 a3 a5 h3 b6",
            "Be7 a3 a6 h3 a5 g3 a4",
            "The reason is positional.",
        ),
        // Either rook would reach the seventh rank.
        (
            "6k1/pp3ppp/8/8/8/8/PP3PPP/2RR2K1 w - -",
            "Rc7 h6 a3 a6 h3 g6 Kh2",
            "Rd7 h6 a3 a6 h3 g6 Kh2",
            "The reason is positional.",
        ),
        // A knight is taken for a knight, which is no grab.
        (
            "r2q1k1r/p1n2ppp/2p2nb1/4p1P1/P2p4/2N1P2P/2PPNP2/R2QKB1R b KQ -",
            "dxc3 gxf6 cxd2+ Qxd2 gxf6 h4 Qxd2+ Kxd2 Rd8+ Kc1 Ne6",
            "Nfe8 Na2 Qxg5 h4 Qe7 Bg2 Nf6 exd4 exd4 O-O Ne6",
            "Allows 2. gxf6",
        ),
        // Both lines lose a pawn, but this one at once.
        (
            "8/P7/8/r5K1/4kP2/8/2R5/8 w - -",
            "f5 Rxf5+ Kh6 Ra5 Rc7 Kd5 Rb7 Ra6+ Kg7 Kd6 Kf7",
            "Kg4 Rxa7 Re2+ Kd3 Re8 Ra1 Kg5 Kd4 f5 Rg1+ Kf6",
            "Allows 1... Rxf5+",
        ),
        (
            "R3B3/5p2/4pk2/3pb3/8/1r6/4K3/8 b - -",
            "d4 Ra7 Re3+ Kf2 Bg3+ Kg2 Kg5 Rxf7 Bf4 Rg7+ Kf6",
            "Ke7 Ba4 Rb7 Re8+ Kf6 Rf8 Kg5 Kd3 f5 Re8 Kf6",
            "Allows a rook on the seventh rank: 2. Ra7",
        ),
        (
            "1k6/1bpp1p2/1p5p/pP1P3P/P1P1B3/2P5/5P2/6K1 b - -",
            "d6 Kg2 Bc8 Kg3 Ka7 Bh7 Bd7 Kf4 f6 f3 Ka8",
            "Kc8 Bg6 Kd8 Bxf7 Ke7 Bg6 d6 Bf5 Kf6 Be6 Kg5",
            "Allows the advance of the king: 2. Kg2",
        ),
        (
            "5R2/1p6/4k3/5r2/3K4/5p2/7P/8 w - -",
            "Rxf5 Kxf5 Ke3 Kg4 Kd3 b5 Ke3 b4 Kd3 Kh3 Ke3",
            "Re8+ Kd6 Re1 b5 Rf1 b4 h4 b3 h5 b2 Kc3",
            "Going into a pawn ending does not pay: 1... Kxf5",
        ),
        (
            "3r3k/2pr1p2/pp4p1/n3pqnp/Q1P1N3/P1BPPP2/5RP1/3R2K1 w - -",
            "Bxa5 bxa5 Nc5 Re7 Qxa5 h4 Qxa6 Kg7 Qc6 Rd6 Qa8",
            "Nxg5 Qxg5 f4 Qg4 fxe5 Kg8 Rf3 Nb7 d4 Nc5 Qc2",
            "Exchanging bishop for knight does not pay: 1... bxa5",
        ),
        (
            "1k1r1b1r/pb3ppp/1p2pn2/2pq4/2P5/1P1P1N2/PB1NnPPP/1R1QR1K1 w - -",
            "Rxe2 Qf5 Ne5 Ng4 Nxg4 Qxg4 Ne4 Qg6 a4 f5 Ng3",
            "Qxe2 Qc6 a3 Bd6 b4 Nh5 Be5 Nf4 Bxf4 Bxf4 Nb3",
            "Taking with the rook does not pay: 1... Qf5",
        ),
    ] {
        // No term of the evaluation accounts for so great a fall, so no concession is named.
        let [played, better] = [(Centipawns(-900), played), (Centipawns(0), better)];
        let why = explain(start, played, better).why;
        assert!(why.starts_with(expected), "{why}");
        let as_exercise = explain_as(true, start, played, better).why;
        assert!(!as_exercise.contains("Misses") && !as_exercise.contains("Taking with"), "{as_exercise}");
    }
}
