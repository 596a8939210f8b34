"""Why a set misses: one module for each panel under the Explore plot, listed in `registry`."""
