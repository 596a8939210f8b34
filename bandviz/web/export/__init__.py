"""An export in one file: frames computed by the pages' own endpoints, and a player for them."""

from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.reading.snapshot import read_snapshot
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.decks import requested_deck
from bandviz.web.export.document import export_shell
from bandviz.web.export.frames import SceneFrames

# A frame asks its page for several views and a count.
_MOST_ROWS = 50_000


@endpoint("talk-frame", background=True)
def next_frame(request: Request) -> Reply:
    """One frame; or, while its study is unfinished, what to send back as `carried`."""
    steps = requested_deck(request).scenes
    step = steps[request.position("step", len(steps))]
    data = _data(request.text("csv")) if step.data else None
    scene_frames = SceneFrames(step, data, request.look.theme)
    carried = request.body.get("carried") or {}
    if not isinstance(carried, dict):
        raise InputError("carried must be what the last reply gave.")
    frame = scene_frames.frame(request.position("frame", len(scene_frames.scenes)), carried)
    return Reply(
        data={
            "count": len(scene_frames.scenes),
            "frame": frame,
            "carried": None if frame else carried,
        }
    )


@endpoint("talk-shell")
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
