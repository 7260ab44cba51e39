-- Format 2: a verdict is an outcome, a reason and the value that the reason names.
-- store/outcomes.py lists them. Format 1 kept a sentence in `detail` and in `hidden`.

ALTER TABLE doubts RENAME TO pending_changes;
DROP INDEX doubts_by_host;
CREATE INDEX pending_changes_by_host ON pending_changes (host);

ALTER TABLE urls ADD COLUMN reason TEXT;
ALTER TABLE pending_changes ADD COLUMN reason TEXT;
ALTER TABLE pages ADD COLUMN hidden_reason TEXT;
ALTER TABLE pages ADD COLUMN hidden_detail TEXT;

-- Each of format 1's sentences, as the words before and after its value. The first match counts.
CREATE TEMP TABLE wordings (outcome, reason, head, tail);
INSERT INTO wordings VALUES
    ('kept', 'canonical', 'it names ', ' as its canonical URL'),
    ('redirected', 'redirect out of scope', 'to ', ', which is out of scope'),
    ('redirected', 'redirect', 'to ', ''),
    ('duplicate', 'original', '', ''),
    ('not found', 'http status', 'HTTP ', ''),
    ('other language', 'language', 'it is ', ''),
    ('other charset', 'charset', '', ''),
    ('not a page', 'file suffix', 'a .', ' file'),
    ('not a page', 'content type', '', ''),
    ('unreadable', 'extraction error', '', ''),
    ('error page', 'shared text', 'other pages turned into the same text with it', ''),
    ('out of scope', 'domains', 'its host is not under ', ''),
    ('out of scope', 'dynamic url', 'URLs with a ? are skipped', ''),
    ('out of scope', 'excluded', 'excluded by ', ''),
    ('out of scope', 'prefixes', 'its path is not under ', ''),
    ('out of scope', 'ip ranges', 'its address is outside ', ''),
    ('out of scope', 'page cap', 'the site has reached its cap of ', ' pages'),
    ('too far', 'depth', 'no path of at most ', ' clicks leads to it'),
    ('too far', 'detour', 'it lies behind more than ', ' non-Tibetan pages'),
    ('trap', 'long path', 'its path has more than ', ' segments'),
    ('trap', 'repeated segment', 'its path repeats the segment ', ' times'),
    ('over budget', 'pattern budget', 'URLs like ', ' have stopped bringing new Tibetan text'),
    ('over budget', 'host budget', 'this host''s pages have long brought no new Tibetan text', '');

-- A URL in doubt has the sentence of its pending change, or else that change's outcome.
CREATE TEMP TABLE sentences AS
    SELECT 'urls' AS source, id, outcome, detail AS sentence FROM urls
        WHERE detail != '' AND outcome != 'in doubt'
    UNION ALL SELECT 'pending', page, outcome, detail FROM pending_changes WHERE detail != ''
    UNION ALL SELECT 'pages', id, substr(hidden, 1, instr(hidden, ': ') - 1),
        substr(hidden, instr(hidden, ': ') + 2) FROM pages WHERE instr(hidden, ': ');

CREATE TEMP TABLE verdicts AS
    SELECT source, id, outcome, reason, min(wordings.rowid), nullif(
        substr(sentence, length(head) + 1, length(sentence) - length(head) - length(tail)), ''
    ) AS detail
    FROM sentences JOIN wordings USING (outcome)
    WHERE sentence GLOB head || '*' || tail
    GROUP BY source, id;

UPDATE verdicts SET detail = CASE reason
    WHEN 'language' THEN iif(detail = 'Tibetan', 'bo', iif(detail = 'Dzongkha', 'dz', 'other'))
    WHEN 'page cap' THEN replace(detail, ',', '')
    WHEN 'repeated segment' THEN rtrim(rtrim(detail, '0123456789'))
    ELSE detail END;

UPDATE urls SET detail = NULL WHERE detail = '' OR outcome = 'in doubt';
UPDATE urls SET reason = v.reason, detail = v.detail
    FROM verdicts AS v WHERE source = 'urls' AND v.id = urls.id;
UPDATE pending_changes SET reason = v.reason, detail = v.detail
    FROM verdicts AS v WHERE source = 'pending' AND v.id = page;
UPDATE urls SET reason = p.reason, detail = p.detail
    FROM pending_changes AS p WHERE p.url = urls.url AND urls.outcome = 'in doubt';
UPDATE pages SET hidden = v.outcome, hidden_reason = v.reason, hidden_detail = v.detail
    FROM verdicts AS v WHERE source = 'pages' AND v.id = pages.id;

DROP TABLE wordings;
DROP TABLE sentences;
DROP TABLE verdicts;

-- crawl/urls.py explains these.
ALTER TABLE urls ADD COLUMN link_text TEXT;
ALTER TABLE urls ADD COLUMN listed_change REAL;
ALTER TABLE urls ADD COLUMN named_in_robots INTEGER NOT NULL DEFAULT 0;
ALTER TABLE urls ADD COLUMN digest TEXT;
ALTER TABLE urls ADD COLUMN directives TEXT;
-- Format 1 misread some sitemaps and feeds, so a 304 must not confirm what it made of them.
UPDATE urls SET etag = NULL, last_modified = NULL WHERE listing;

CREATE TABLE session_parameters (
    host INTEGER NOT NULL,
    name TEXT NOT NULL,
    except_at TEXT NOT NULL,            -- '', or a URL at which the parameter names a page
    PRIMARY KEY (host, name, except_at)
) WITHOUT ROWID;

-- Fetched documents that wait for OCR.
CREATE TABLE scans (
    url_id INTEGER PRIMARY KEY REFERENCES urls ON DELETE CASCADE,
    headers TEXT NOT NULL,              -- JSON pairs
    body BLOB NOT NULL
);

-- URLs that the operator wants read now.
CREATE TABLE fetch_requests (url TEXT PRIMARY KEY) WITHOUT ROWID;
