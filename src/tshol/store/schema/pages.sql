CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Narrow rows: the large values are in texts and originals, so that scans stay quick.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    date TEXT,
    language TEXT NOT NULL,
    fetched_at TEXT NOT NULL,
    first_stored_at TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    noarchive INTEGER NOT NULL,
    hidden TEXT,                        -- why it is out of results; NULL when searchable
    copy_group INTEGER NOT NULL,        -- shared by near-duplicates; 0 for a page with none
    sketch BLOB NOT NULL,
    change INTEGER NOT NULL
);
CREATE INDEX pages_by_change ON pages (change);
CREATE INDEX hidden_pages ON pages (hidden) WHERE hidden IS NOT NULL;
CREATE INDEX pages_by_sha256 ON pages (sha256);

CREATE TABLE texts (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    text BLOB NOT NULL                  -- UTF-16LE, in zstd
);

CREATE TABLE originals (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    content_type TEXT NOT NULL,
    body BLOB NOT NULL
);

CREATE TABLE sketch_keys (
    key INTEGER NOT NULL,
    page INTEGER NOT NULL,
    PRIMARY KEY (key, page)
) WITHOUT ROWID;

CREATE TABLE removals (url TEXT PRIMARY KEY, whole_site INTEGER NOT NULL) WITHOUT ROWID;

-- Lets a generation that still holds an erased page withhold it.
CREATE TABLE erased (page INTEGER PRIMARY KEY, change INTEGER NOT NULL);
