"""A talk in one file: frames computed by the pages' own endpoints, and a player for them."""

from bandviz.errors import InputError
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.decks import requested_deck
from bandviz.web.source import Source, source_from_csv
from bandviz.web.export.document import talk_shell
from bandviz.web.export.frames import Filming

# A frame asks its page for several views and a count.
_MOST_ROWS = 50_000


@endpoint("talk-frame", background=True)
def next_frame(request: Request) -> Reply:
    """One frame; or, while its study is unfinished, what to send back as `carried`."""
    steps = requested_deck(request).scenes
    step = steps[request.position("step", len(steps))]
    source = _source(request.text("csv")) if step.data else Source()
    filming = Filming(step, source, request.look.theme)
    carried = request.body.get("carried") or {}
    if not isinstance(carried, dict):
        raise InputError("carried must be what the last reply gave.")
    frame = filming.frame(request.position("frame", len(filming.scenes)), carried)
    return Reply(
        data={"count": len(filming.scenes), "frame": frame, "carried": None if frame else carried}
    )


@endpoint("talk-shell")
def shell(request: Request) -> Reply:
    before, after = talk_shell(requested_deck(request), request.look.theme)
    return Reply(data={"before": before, "after": after})


def _source(csv: str) -> Source:
    if max(csv.count("\n"), csv.count("\r")) > _MOST_ROWS + 1:
        raise InputError(
            f"The page exports data of up to {_MOST_ROWS:,} rows. Save the deck, and use the "
            "command bandviz export."
        )
    return source_from_csv(csv)
