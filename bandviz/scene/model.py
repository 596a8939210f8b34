"""`Scene` joins the groups of settings and words their errors."""

import difflib
import reprlib
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from bandviz.errors import InputError
from bandviz.scene.balls import BallSettings
from bandviz.scene.catalogs import CatalogSettings
from bandviz.cmb.options import CmbSettings
from bandviz.scene.core import CoreSettings, ViewSettings
from bandviz.scene.data import DataSettings
from bandviz.probes.stretches import ProbeSettings
from bandviz.settings.kinds import Setting
from bandviz.scene.studies import StudySettings


# Pydantic lists the last base's fields first.
class Scene(
    CmbSettings,
    StudySettings,
    ProbeSettings,
    DataSettings,
    CatalogSettings,
    BallSettings,
    ViewSettings,
    CoreSettings,
):
    """Every setting, checked. Values may be text, as they are in a URL or a flag."""

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            fault = error.errors()[0]
            key, cause = str(fault["loc"][0]), fault.get("ctx", {}).get("error")
            if isinstance(cause, InputError):
                raise InputError(f"{key}: {cause}") from None
            raise InputError(_complaint(key, settings.get(key))) from None

    def replace(self, **changes: Any) -> "Scene":
        return Scene(**{**self.given(), **changes})

    def given(self) -> dict[str, Any]:
        """The settings that were stated, as opposed to left at their defaults."""
        return {key: getattr(self, key) for key in SETTINGS if key in self.model_fields_set}


SETTINGS: dict[str, Setting] = {key: info.metadata[0] for key, info in Scene.model_fields.items()}
DEFAULTS: dict[str, Any] = {key: info.default for key, info in Scene.model_fields.items()}


def keep_valid(settings: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The settings that pass, parsed, and a message for each one that does not."""
    valid: dict[str, Any] = {}
    complaints = []
    for key, value in settings.items():
        try:
            valid |= Scene(**{key: value}).given()
        except InputError as error:
            complaints.append(str(error))
    return valid, complaints


def _complaint(key: str, value: object) -> str:
    if key in SETTINGS:
        return f"{key} must be {SETTINGS[key].allowed()}; got {reprlib.repr(value)}."
    close = difflib.get_close_matches(key[:40].lower(), SETTINGS, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(SETTINGS)}."
    return f"Unknown setting {reprlib.repr(key)}. {hint}"
