"""Decks: lists of scenes with their words, for lessons and lectures."""
