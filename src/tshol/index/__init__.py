"""Pages to terms, generations, and the engines behind one protocol."""
