"""A user's columns on their way between the browser and any worker.

The browser owns them. A worker keeps a copy in memory under a random key that only that browser
knows, to spare it from sending them with each request, and asks again if it has none.
"""

import base64
import re
import secrets
import threading
from collections import OrderedDict
from typing import Any

import flask
import numpy as np
from numpy.typing import NDArray

from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.model.columns import MOST_GROUPS, Labels, label_text
from bandviz.model.observations import Observations
from bandviz.reading.options import UPLOAD_LIMITS

_MOST_KEPT = 64
_MOST_ROWS_KEPT = 4 * UPLOAD_LIMITS.rows
_LONGEST_NAME = 300
_kept: OrderedDict[str, Observations] = OrderedDict()
_lock = threading.Lock()


def hand_over(observations: Observations) -> dict[str, Any]:
    """What the browser holds: the `key` for each request, and the `copy` to add when asked."""
    key = secrets.token_hex(16)
    _keep(key, observations)
    columns = [observations.x, observations.y, observations.error]
    texts = [_encode(c) for c in columns if c is not None]
    axes = observations.axes
    copy: dict[str, Any] = {
        "columns": texts,
        "axes": {"x": axes.x, "y": axes.y, "dates": axes.dates},
    }
    if groups := observations.groups:
        digits = "".join(map(str, groups.index.tolist()))
        copy["groups"] = {"column": groups.column, "names": groups.names, "index": digits}
    if subjects := observations.subjects:
        copy["subjects"] = {"column": subjects.column, "index": _encode(subjects.index)}
    return {"key": key, "copy": copy}


def take_back(payload: object) -> Observations:
    key = payload.get("key") if isinstance(payload, dict) else None
    if not (isinstance(payload, dict) and isinstance(key, str) and re.fullmatch(r"\w{32}", key)):
        raise InputError("source must be null, or an object with the key of an upload.")
    with _lock:
        observations = _kept.get(key)
    if observations is None and "copy" not in payload:
        flask.abort(flask.jsonify(resend=True))
    return _keep(key, observations or _unpack(payload["copy"]))


def _encode(column: NDArray[Any]) -> str:
    return base64.b64encode(column.astype("<f8").tobytes()).decode()


def decode(text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise InputError("The upload is not valid base64.") from None


def _unpack(copy: Any) -> Observations:
    try:
        x, y, *errors = (np.frombuffer(decode(text), "<f8") for text in copy["columns"][:3])
        axes = copy["axes"]
        names = (str(axes[role])[:_LONGEST_NAME] for role in "xy")
        axes = Axes(next(names), next(names), axes["dates"] is True)
        labels = subjects = None
        if named := copy.get("subjects"):
            index = np.frombuffer(decode(named["index"]), "<f8")
            UPLOAD_LIMITS.check_rows(len(index))
            subjects = Labels(label_text(named["column"]), index, "subject")
        if groups := copy.get("groups"):
            UPLOAD_LIMITS.check_rows(len(groups["index"]))
            given = [label_text(name) for name in groups["names"][:MOST_GROUPS]]
            labels = Labels(label_text(groups["column"]), [given[int(i)] for i in groups["index"]])
    except (LookupError, TypeError, ValueError):
        raise InputError("The copy of the upload is damaged: open the file again.") from None
    UPLOAD_LIMITS.check_rows(len(x))
    return Observations.of(
        x, y, errors[0] if errors else None, axes, labels=labels, subjects=subjects
    )


def _keep(key: str, observations: Observations) -> Observations:
    with _lock:
        _kept[key] = observations
        _kept.move_to_end(key)
        while len(_kept) > _MOST_KEPT or sum(o.rows_used for o in _kept.values()) > _MOST_ROWS_KEPT:
            _kept.popitem(last=False)
    return observations
