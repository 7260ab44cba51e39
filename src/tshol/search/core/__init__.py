"""What every stage shares: the view of the index, result types and the highlighter."""
