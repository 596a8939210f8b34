"""The simultaneous quantile on a design whose points come in clusters.

`simultaneous_quantile` charges each step its long-run rate of exits. After a long step the chain
starts afresh, and a run of short steps then exits faster than that rate. This adds the excess.
"""

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.priors.simultaneous import simultaneous_quantile

# Watching at intervals of τ sees about exp(−this·√τ) of the exits (Siegmund's 0.5826·√2).
_UNSEEN = 0.824


def clustered_quantile(correlation: Array, level: float) -> Array:
    """q (R,) with P(max |Z_i| ≤ q) ≈ `level`, from neighbour correlations (R, n − 1)."""
    q = simultaneous_quantile(correlation, level)
    # Near the barrier, Z is Brownian motion with a drift in this time.
    steps = -(q[:, None] ** 2) * np.log(np.clip(correlation, 1e-300, 1))
    long = steps > 1
    restarts = long.sum(axis=1)
    first_run = np.cumsum(restarts + 1) - restarts - 1
    run = (np.cumsum(long, axis=1) + first_run[:, None])[~long]
    runs, short = int((restarts + 1).sum()), steps[~long]
    count, time, roots = (np.bincount(run, w, runs) for w in (None, short, np.sqrt(short)))

    # E sup exp(√2·W(t) − t) over the run, less the 1 + time that is already charged.
    excess = (2 + time) * special.ndtr(np.sqrt(time / 2)) - 1 - time
    excess += np.sqrt(time / np.pi) * np.exp(-time / 4)
    # Fewer and wider steps see less of it; the second factor is fitted to draws.
    excess *= np.exp(-_UNSEEN * time / np.maximum(roots, 1e-300))
    excess *= 1 - 0.5 / np.sqrt(np.maximum(count, 1))
    # `simultaneous_quantile` has counted the exits of one start already.
    total = np.add.reduceat(excess, first_run) * restarts / (restarts + 1)
    hazard = total * special.erfc(q / np.sqrt(2))
    return np.asarray(np.sqrt(q**2 + 2 * np.log1p(hazard / -np.log(level))))
