"""Truths, noise, and the samples made from them."""
