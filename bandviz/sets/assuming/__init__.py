"""Bands under an assumption."""
