"""What moves at the main plot: the sets that the counter has judged, and a slider that plays."""

import time
from typing import Annotated

from pydantic import Field, StrictInt, TypeAdapter, ValidationError

from bandviz.errors import InputError
from bandviz.fitting.figures import faint_trace, subtracts_truth
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.plotting.files import packed
from bandviz.scene import SETTINGS
from bandviz.settings.kinds import Number
from bandviz.studies.animation import Animation, played_values
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.progress import progress_of, resumed
from bandviz.web.saves import saves
from bandviz.web.timetable import TIMETABLE

# A reply holds at most so many traces, and starts no further one after these seconds.
MOST_TRACES, _TRACE_SECONDS = 4, 0.008
_Replicate = Annotated[StrictInt, Field(ge=0, le=MAX_REPLICATE)]
_REPLICATES = TypeAdapter[list[int]](Annotated[list[_Replicate], Field(max_length=MOST_TRACES)])


@endpoint("traces")
def traces(request: Request) -> Reply:
    """The sets of the first few `replicates`. A crowded worker has no time for any."""
    try:
        replicates = _REPLICATES.validate_python(request.body.get("replicates"))
    except ValidationError:
        raise InputError(f"replicates must list up to {MOST_TRACES} of them by number.") from None
    if not TIMETABLE.has_spare_time:
        return Reply(data={"traces": []})
    scene, setup, began = request.scene, request.setup, time.perf_counter()
    if request.data or not scene.reveal:
        raise InputError("Earlier samples are drawn only around a truth that is on show.")
    experiment, found = setup.experiment(), []
    for replicate in replicates:
        sample = experiment.sample(replicate)
        less = setup.method.shape == "band" and subtracts_truth(scene, sample)
        if experiment.curve is None and not less:
            raise InputError("Each sample has its own truth, so its band is drawn less that truth.")
        found.append(faint_trace(sample, setup.method.build(sample), less))
        if time.perf_counter() - began > _TRACE_SECONDS:
            break
    return Reply(data={"traces": packed(found)})


@endpoint("play")
def values_to_play(request: Request) -> Reply:
    key = request.text("over")
    if not isinstance(SETTINGS.get(key), Number):
        raise InputError("over must be the key of a slider.")
    return Reply(data={"values": played_values(key, request.setup.method)})


@saves("animation")
def animation_so_far(request: Request) -> Animation:
    return resumed(Animation.over(request.text("over"), "", request.scene, request.data), request)


@endpoint("animation-step")
def count_frames(request: Request) -> Reply:
    animation = animation_so_far(request)
    animation.advance(TIMETABLE.slice_seconds())
    return Reply(progress=progress_of(animation))
