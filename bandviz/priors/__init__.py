"""Gaussian priors on the curve, and the solvers that give their posteriors."""
