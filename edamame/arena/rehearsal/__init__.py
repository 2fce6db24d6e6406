"""The competition, rehearsed: its entries, its two tracks, and the standings."""
