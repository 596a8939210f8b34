"""Bands and balls: one module for each set type, all listed in `registry`."""
