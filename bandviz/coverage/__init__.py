"""Counting how often a set covers, and why it does not."""
