-- Version 2 of the tree file. docs/formats.md has the encodings of keys, moves, scores and times.

-- The names are root_fen, root_moves, side, evaluation (the latest), positions (their count), latest_time (of a
-- search), shard and shard_time.
CREATE TABLE setting (
    name TEXT PRIMARY KEY,
    value NOT NULL
) WITHOUT ROWID;

-- legal_moves is zero if the game is over. score is backed up, and null until the position is searched. distance is
-- the plies to where that score comes from.
CREATE TABLE position (
    key INTEGER PRIMARY KEY,
    legal_moves INTEGER NOT NULL,
    score INTEGER,
    distance INTEGER
);

-- Every position can be reached by edges from an origin.
CREATE TABLE origin (
    position INTEGER PRIMARY KEY,
    fen TEXT NOT NULL
);

-- effort is the nodes that were spent through the move.
CREATE TABLE edge (
    parent INTEGER,
    move INTEGER,
    child INTEGER NOT NULL,
    effort INTEGER NOT NULL,
    PRIMARY KEY (parent, move)
) WITHOUT ROWID;

CREATE INDEX edge_by_child ON edge (child);

-- An iteration replaces the one before it in the same search, but one stays for `changes` every 16 million nodes.
-- left_out has the moves that were not searched, and evaluation is that evaluation's stamp. source is 0 for `grow`,
-- 1 for TreeFile, 2 for the rest of an earlier position's line, and 3 for a lower bound from an unfinished iteration.
-- clock_limit is the greatest halfmove clock at which a tablebase result holds.
CREATE TABLE search (
    position INTEGER,
    checksum INTEGER,
    left_out BLOB NOT NULL,
    line BLOB NOT NULL,
    score INTEGER NOT NULL,
    proven INTEGER NOT NULL,
    nodes INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    evaluation INTEGER NOT NULL,
    source INTEGER NOT NULL,
    time INTEGER NOT NULL,
    clock_limit INTEGER,
    PRIMARY KEY (position, checksum)
) WITHOUT ROWID;

-- kind is 0 for an exclusion, 1 for a try and 2 for a threat. active is zero after a release.
CREATE TABLE steering (
    position INTEGER,
    kind INTEGER,
    line BLOB,
    fen TEXT NOT NULL,
    active INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (position, kind, line)
) WITHOUT ROWID;

-- A pending position may need a search before it counts. ply is its place in the game.
CREATE TABLE pending (
    position INTEGER PRIMARY KEY,
    fen TEXT NOT NULL,
    ply INTEGER NOT NULL,
    imported_score INTEGER
);

CREATE INDEX pending_by_ply ON pending (ply);

-- A worker leases the position that it searches, so that other processes take another.
CREATE TABLE lease (
    position INTEGER PRIMARY KEY,
    expires INTEGER NOT NULL
);

INSERT INTO setting VALUES ('positions', 0);
