"""Scenes as URL queries."""

from typing import Any
from urllib.parse import parse_qsl

from bandviz.scene.model import FRAME_KEYS, SETTINGS, keep_valid

# A link without `v` has format 1.
LINK_FORMAT = 1


def read_query(query: str) -> tuple[dict[str, Any], list[str]]:
    """The valid settings in `query`, and a message for each part that had to be left out."""
    pairs = _pairs(query)
    version = pairs.pop("v", str(LINK_FORMAT))
    for key in FRAME_KEYS:
        pairs.pop(key, None)
    # No real link has more keys than there are settings; this bounds the work.
    pairs = dict(list(pairs.items())[: 2 * len(SETTINGS)])
    # A browser writes a space as +, but someone who types formula=x+1 means a plus. The second
    # reading counts only where the first is not valid.
    literal = _pairs(query.replace("+", "%2B"))
    for key, text in pairs.items():
        if " " in text and not _is_valid(key, text) and _is_valid(key, literal.get(key, text)):
            pairs[key] = literal[key]
    settings, complaints = keep_valid(pairs)
    if version != str(LINK_FORMAT):
        complaints.insert(
            0,
            f"This link has format {version[:10]!r}, and this bandviz reads format "
            f"{LINK_FORMAT}: upgrade it to see the view as it was shared.",
        )
    return settings, complaints


def _pairs(query: str) -> dict[str, str]:
    return dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))


def _is_valid(key: str, text: str) -> bool:
    return key in keep_valid({key: text})[0]
