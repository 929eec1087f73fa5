-- Version 1 of the store. Times are UTC, in RFC 3339.

CREATE TABLE experiment (uid TEXT NOT NULL) STRICT;

-- A row for each form of experiment.toml that was served.
CREATE TABLE settings (
    id          INTEGER PRIMARY KEY,
    saved_at    TEXT NOT NULL,
    source      TEXT NOT NULL, -- experiment.toml
    fixed       TEXT NOT NULL, -- JSON: what may not change once there are trials
    description TEXT NOT NULL, -- trials.json
    stimuli     BLOB NOT NULL, -- stimuli.npz
    duration_ms INTEGER NOT NULL,
    total       INTEGER NOT NULL -- trials for each participant, without practice
) STRICT;

CREATE TABLE participants (
    id         INTEGER PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE, -- SHA-256
    link_id    TEXT NOT NULL,
    seed       INTEGER NOT NULL,
    joined_at  TEXT NOT NULL,
    -- Trials sent and answered, in practice and after it.
    practice_sent     INTEGER NOT NULL DEFAULT 0,
    practice_answered INTEGER NOT NULL DEFAULT 0,
    sent              INTEGER NOT NULL DEFAULT 0,
    answered          INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE staircases (
    participant INTEGER NOT NULL REFERENCES participants,
    stimulus    TEXT NOT NULL, -- empty for an overall staircase
    state       TEXT NOT NULL, -- JSON
    PRIMARY KEY (participant, stimulus)
) STRICT, WITHOUT ROWID;

-- A row is written before its image is sent. The columns from response on are null until it is answered.
CREATE TABLE trials (
    participant   INTEGER NOT NULL REFERENCES participants,
    number        INTEGER NOT NULL, -- from 0, over practice and the rest
    settings      INTEGER NOT NULL REFERENCES settings,
    block         INTEGER NOT NULL, -- 0 for practice
    trial         INTEGER NOT NULL, -- from 1, in practice and again after it
    example       INTEGER NOT NULL, -- index into the stimuli
    stimulus      TEXT NOT NULL,
    bubbles       TEXT NOT NULL,
    sent_at       TEXT NOT NULL,
    clipped       INTEGER NOT NULL,
    response      TEXT,
    answered_at   TEXT,
    rt_ms         REAL,
    shown_ms      REAL,
    frames        INTEGER,
    frame_ms      REAL,
    pixel_ratio   REAL,
    size_px       REAL,
    px_per_degree REAL,
    focus_lost    INTEGER,
    input         TEXT,
    PRIMARY KEY (participant, number)
) STRICT;

PRAGMA user_version = 1;
