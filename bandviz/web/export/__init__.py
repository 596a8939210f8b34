"""Exports and sites: frames computed by the pages' own endpoints, and a player for them."""

from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.reading.snapshot import read_snapshot
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.decks import requested_deck
from bandviz.web.export.document import export_shell
from bandviz.web.export.frames import ExportFrames

# A frame asks its page for several views and a count.
_MOST_ROWS = 50_000


@endpoint("export-frame")
def next_frame(request: Request) -> Reply:
    """A step towards the next frame of the deck's first scene, and the frame once it is whole."""
    if not (steps := requested_deck(request).scenes):
        raise InputError("The deck has no scene.")
    data = _data(request.text("csv")) if steps[0].data else None
    frame, progress = ExportFrames(steps[0], data).advance(request.progress)
    return Reply(progress=progress, data={"frame": frame})


@endpoint("export-shell")
def shell(request: Request) -> Reply:
    before, after = export_shell(requested_deck(request), request.look.theme)
    return Reply(data={"before": before, "after": after})


def _data(csv: str) -> Observations:
    if max(csv.count("\n"), csv.count("\r")) > _MOST_ROWS + 1:
        raise InputError(
            f"The page exports data of up to {_MOST_ROWS:,} rows. Save the deck, and use the "
            "command bandviz export."
        )
    return read_snapshot(csv)
