"""Confidence balls."""
