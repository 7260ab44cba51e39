-- Sites, URLs and their outcomes. Times are seconds since 1970.
-- The crawler's rows name their site without a foreign key: a site may be removed while a
-- running crawl still has rows to write for it, and the crawl then sweeps them away.

CREATE TABLE sites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,               -- operator or discovered
    added_at REAL NOT NULL,
    options TEXT NOT NULL,              -- JSON
    paused INTEGER NOT NULL DEFAULT 0,
    applied_scope TEXT NOT NULL DEFAULT '',
    pages_read INTEGER NOT NULL DEFAULT 0,
    pages_tibetan INTEGER NOT NULL DEFAULT 0,
    last_success REAL
);

-- What the crawler saw: domains, addresses, encodings, fonts and language markers.
CREATE TABLE site_facts (
    site INTEGER NOT NULL,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    seen INTEGER NOT NULL,
    PRIMARY KEY (site, kind, value)
) WITHOUT ROWID;

CREATE TABLE hosts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,          -- with its port, without www.
    rest_until REAL NOT NULL DEFAULT 0,
    postponements INTEGER NOT NULL DEFAULT 0,  -- in a row; 0 if the host itself asked for the rest
    reason TEXT
);

-- The frontier and the visited table in one.
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    site INTEGER NOT NULL,
    host INTEGER NOT NULL,
    found_on INTEGER,
    listing INTEGER NOT NULL,           -- a sitemap or a feed
    depth INTEGER NOT NULL,
    detour INTEGER NOT NULL,            -- non-Tibetan pages in a row on the way here
    stale INTEGER NOT NULL,             -- pages in a row on the way here with no new Tibetan text
    score INTEGER NOT NULL,
    due REAL,                           -- 0 queued, -1 its site is paused, NULL never
    outcome TEXT NOT NULL,
    detail TEXT,
    error TEXT,                         -- of the last attempt, if that failed
    failures INTEGER NOT NULL,
    visited_at REAL,
    revisit REAL,
    etag TEXT,
    last_modified TEXT
);
CREATE INDEX urls_queued ON urls (host, score DESC) WHERE due = 0;
CREATE INDEX urls_by_due ON urls (due) WHERE due != 0;
CREATE INDEX urls_by_outcome ON urls (site, outcome);
CREATE INDEX urls_by_source ON urls (found_on);
CREATE INDEX urls_by_original ON urls (detail) WHERE outcome = 'duplicate';

CREATE TABLE budgets (
    host INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    allowance REAL NOT NULL,
    PRIMARY KEY (host, pattern)
) WITHOUT ROWID;

-- A stored page seems to be gone or replaced. Nothing happens to it until the rest of its
-- host has been looked at.
CREATE TABLE doubts (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    url TEXT NOT NULL,
    site INTEGER NOT NULL,
    host INTEGER NOT NULL,
    seen_at REAL NOT NULL,
    outcome TEXT NOT NULL,
    detail TEXT,
    fingerprint INTEGER,
    held INTEGER NOT NULL,              -- waits for the operator
    content_type TEXT,
    new_page BLOB,                      -- the new version, if there is one: packed JSON
    new_body BLOB
);
CREATE INDEX doubts_by_host ON doubts (host);

CREATE TABLE outside_links (
    host TEXT NOT NULL,
    site INTEGER NOT NULL,
    url TEXT NOT NULL,
    found_on TEXT NOT NULL,
    marked INTEGER NOT NULL,            -- its anchor or hreflang is Tibetan
    PRIMARY KEY (host, site, url)
) WITHOUT ROWID;

CREATE TABLE candidate_verdicts (
    host TEXT PRIMARY KEY,
    verdict TEXT NOT NULL,
    decided_at REAL NOT NULL
) WITHOUT ROWID;

CREATE TABLE ranges (
    name TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    use TEXT NOT NULL,
    PRIMARY KEY (name, first, last)
) WITHOUT ROWID;
