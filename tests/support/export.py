"""The frames of an export, as its player reads them."""

import base64
import gzip
import json

from bandviz.decks.model import Step
from bandviz.web.api import Progress
from bandviz.web.export.frames import SceneFrames


def unpacked(frame):
    return json.loads(gzip.decompress(base64.b64decode(frame)))


def filmed(index, **step):
    scene_frames = SceneFrames(Step(title="A", **step), None, "light")
    frame, progress = None, Progress(done=index)
    while not frame:
        frame, progress = scene_frames.advance(progress)
    return unpacked(frame)
