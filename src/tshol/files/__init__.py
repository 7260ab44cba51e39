"""File plumbing: types, compression, atomic writes and spreadsheets."""
