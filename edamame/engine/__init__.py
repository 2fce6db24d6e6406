"""One timed, judged game: its seats, its record, and what each seat sees and may do."""
