"""Replay recorded turns through the listener, the clue scorers and the assassin screen."""
