-- The operator's changes to the controlled vocabulary. The starter ships with the program and
-- is not copied here, so that an upgrade can improve it and still honour these rows.
CREATE TABLE vocabulary_changes (
    term TEXT NOT NULL,                 -- the key of the entry's preferred term
    name TEXT NOT NULL,                 -- the key of one of its names; '' for the whole entry
    kind TEXT NOT NULL,
    written TEXT NOT NULL,
    removed INTEGER NOT NULL,
    UNIQUE (term, name)
);
