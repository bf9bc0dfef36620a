"""Coverage-guided fuzzing of every parser, through SQL. scripts/fuzz builds what it needs."""
