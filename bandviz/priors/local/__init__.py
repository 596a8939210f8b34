"""Posteriors whose prior scale varies along x, and the band that is built from them."""
