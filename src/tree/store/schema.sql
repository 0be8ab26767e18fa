-- Version 2 of the tree file. docs/tree.md describes each column.

CREATE TABLE setting (
    name TEXT PRIMARY KEY,
    value NOT NULL
) WITHOUT ROWID;

CREATE TABLE position (
    key INTEGER PRIMARY KEY,
    legal_moves INTEGER NOT NULL,
    score INTEGER,
    distance INTEGER
);

CREATE TABLE origin (
    position INTEGER PRIMARY KEY,
    fen TEXT NOT NULL
);

CREATE TABLE edge (
    parent INTEGER,
    move INTEGER,
    child INTEGER NOT NULL,
    effort INTEGER NOT NULL,
    PRIMARY KEY (parent, move)
) WITHOUT ROWID;

CREATE INDEX edge_by_child ON edge (child);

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

CREATE TABLE steering (
    position INTEGER,
    kind INTEGER,
    line BLOB,
    fen TEXT NOT NULL,
    active INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (position, kind, line)
) WITHOUT ROWID;

CREATE TABLE pending (
    position INTEGER PRIMARY KEY,
    fen TEXT NOT NULL,
    ply INTEGER NOT NULL,
    imported_score INTEGER
);

CREATE INDEX pending_by_ply ON pending (ply);

CREATE TABLE lease (
    position INTEGER PRIMARY KEY,
    expires INTEGER NOT NULL
);

INSERT INTO setting VALUES ('positions', 0);
