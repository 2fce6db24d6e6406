from hypothesis import strategies as st

KEY = {
    "WHALE": "own",
    "SHIP": "own",
    "SCUBA DIVER": "own",
    "PIRATE": "opponent",
    "PIANO": "neutral",
    "LEMON": "neutral",
    "SHARK": "assassin",
}
OWN = ("WHALE", "SHIP", "SCUBA DIVER")

said_words = st.sampled_from([*KEY, "whale", " Ship ", "KRAKEN", "*Red*", ""])
