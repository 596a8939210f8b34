"""Random numbers that depend on (seed, replicate) alone."""

from enum import IntEnum

import numpy as np

from bandviz.arrays import Array


class Stream(IntEnum):
    """Independent uses of one seed. The values are part of every shared link: never renumber."""

    NOISE = 0
    PRIOR = 1
    PRIOR_BRIDGE = 2
    CURVES = 3
    METHOD = 4
    DESIGN = 5


def generator(seed: int, replicate: int, stream: Stream) -> np.random.Generator:
    return np.random.Generator(np.random.Philox(key=[seed, stream], counter=[0, 0, replicate, 0]))


def normals(seed: int, replicates: range, length: int, stream: Stream = Stream.NOISE) -> Array:
    """One row of standard normals for each replicate; a longer row extends a shorter one."""
    rng = generator(seed, 0, stream)
    # Rewinding one generator is several times cheaper than building one for each row.
    state = rng.bit_generator.state
    rows = np.empty((len(replicates), length))
    for row, replicate in zip(rows, replicates, strict=True):
        state["state"]["counter"][2] = replicate
        rng.bit_generator.state = state
        rng.standard_normal(out=row)
    return rows
