"""Figures hold NumPy arrays; this packs them for the browser."""

import base64
from typing import Any

import numpy as np

# Single precision is used only where its rounding stays below this share of the values' span.
_TOLERANCE = 1e-6


def packed(part: Any) -> Any:
    """A copy of a figure with each numeric array in Plotly's compact binary form."""
    if isinstance(part, dict):
        return {key: packed(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [packed(value) for value in part]
    if isinstance(part, np.generic):
        return part.item()
    if not isinstance(part, np.ndarray):
        return part
    if part.dtype.kind != "f" or part.size < 16:
        return part.tolist()
    finite = part[np.isfinite(part)]
    size = np.abs(finite).max(initial=0)
    single = 1e-30 < size < 1e30 and size * 2.0**-24 <= _TOLERANCE * np.ptp(finite)
    dtype = "f4" if single else "f8"
    spec = {"dtype": dtype, "bdata": base64.b64encode(part.astype("<" + dtype).tobytes()).decode()}
    return spec | {"shape": ",".join(map(str, part.shape))} if part.ndim > 1 else spec
