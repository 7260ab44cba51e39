-- Format 2: what is known of each site's template. Hashes only; templates.py explains them.

CREATE TABLE template_lines (
    site TEXT NOT NULL,
    line INTEGER NOT NULL,
    PRIMARY KEY (site, line)
) WITHOUT ROWID;

-- Lines of current texts that are kept in doubt, and are not known to be template.
CREATE TABLE doubtful_lines (
    site TEXT NOT NULL,
    line INTEGER NOT NULL,
    article TEXT NOT NULL,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    PRIMARY KEY (site, line, article, page)
) WITHOUT ROWID;
CREATE INDEX doubtful_lines_by_page ON doubtful_lines (page);
