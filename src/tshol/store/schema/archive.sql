-- Format 2: earlier versions, moves, details, checksums, and removals that cover a text's copies.

ALTER TABLE pages ADD COLUMN source TEXT NOT NULL DEFAULT 'import';  -- page_types.Source
ALTER TABLE pages ADD COLUMN hidden_at TEXT;
ALTER TABLE pages ADD COLUMN moved_to INTEGER;      -- of a hidden page: the page that it became
ALTER TABLE pages ADD COLUMN checksum INTEGER;      -- of this row and its text
ALTER TABLE pages ADD COLUMN original_checksum INTEGER;  -- NULL if it has no original
ALTER TABLE texts ADD COLUMN details BLOB;          -- fields and places, in zstd; NULL if none
CREATE INDEX pages_by_group ON pages (copy_group) WHERE copy_group != 0;
CREATE INDEX moved_pages ON pages (moved_to) WHERE moved_to IS NOT NULL;

-- Rows are only ever added, until a removal. versions.py explains the deltas.
CREATE TABLE versions (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    number INTEGER NOT NULL,
    sha256 BLOB NOT NULL,
    fetched_at TEXT NOT NULL,
    noarchive INTEGER NOT NULL,
    source TEXT NOT NULL,
    change INTEGER NOT NULL,
    checksum INTEGER,
    content BLOB NOT NULL,
    original BLOB,
    UNIQUE (page, number)
);
CREATE INDEX versions_by_change ON versions (change);

-- Earlier texts of a reused address that belong to an article which is now another page.
CREATE TABLE moved_versions (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    moved_to INTEGER NOT NULL,
    PRIMARY KEY (page, sha256)
) WITHOUT ROWID;
CREATE INDEX moved_versions_by_target ON moved_versions (moved_to);

-- `root` is the address that the operator removed. Undoing that lifts all its rows.
ALTER TABLE removals ADD COLUMN root TEXT NOT NULL DEFAULT '';
UPDATE removals SET root = url;
CREATE TABLE removed_texts (
    sha256 TEXT NOT NULL,
    host TEXT NOT NULL,
    root TEXT NOT NULL,
    sketch TEXT NOT NULL,               -- in hex; empty if its near-duplicates are not kept out
    PRIMARY KEY (sha256, host, root)
) WITHOUT ROWID;
CREATE INDEX removed_sketches ON removed_texts (host) WHERE sketch != '';

ALTER TABLE urls ADD COLUMN doubt_since REAL;       -- when it stopped giving its stored page

CREATE INDEX urls_by_target ON urls (detail) WHERE outcome = 'redirected';

-- pending_changes.PendingChange explains these.
ALTER TABLE pending_changes ADD COLUMN first_seen_at REAL NOT NULL DEFAULT 0;
ALTER TABLE pending_changes ADD COLUMN sightings INTEGER NOT NULL DEFAULT 1;
ALTER TABLE pending_changes ADD COLUMN sightings_needed INTEGER NOT NULL DEFAULT 2;
ALTER TABLE pending_changes ADD COLUMN last_page INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pending_changes ADD COLUMN verified INTEGER NOT NULL DEFAULT 0;
UPDATE pending_changes SET first_seen_at = seen_at, verified = held,
    last_page = (SELECT max(id) FROM pages);

UPDATE pages SET source = 'crawl' WHERE id IN (SELECT page FROM originals)
    AND url IN (SELECT url FROM urls WHERE visited_at IS NOT NULL);
-- Where an import has replaced a crawled page, a 304 must not confirm it.
UPDATE urls SET due = 0, etag = NULL, last_modified = NULL
    WHERE outcome = 'kept' AND url IN (SELECT url FROM pages WHERE source = 'import');
UPDATE pages SET hidden_at = (
    SELECT strftime('%Y-%m-%dT%H:%M:%SZ', visited_at, 'unixepoch') FROM urls WHERE url = pages.url
) WHERE hidden IS NOT NULL;
