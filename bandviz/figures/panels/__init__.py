"""The charts of each diagnostic."""
