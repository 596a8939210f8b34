"""Gaussian posteriors under a Brownian prior, in time and memory linear in n."""
