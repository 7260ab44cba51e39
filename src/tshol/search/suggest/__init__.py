"""Help with the query itself: spelling, "did you mean" and completion."""
