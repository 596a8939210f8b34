"""The error and the warning that are the user's to fix, and how a message names a setting.

A message holds ⟨key⟩ for a setting, and ⟨key=value⟩ for one of a menu's options. Python and the
command line show the key or the value, and a page shows its label.
"""

import re
import sys
import warnings
from pathlib import Path

SETTING_NAME = re.compile(r"⟨(\w+)(?:=([^⟨⟩]+))?⟩")


def in_keys(message: str) -> str:
    return SETTING_NAME.sub(lambda name: name[2] or name[1], message)


class InputError(ValueError):
    """Bad input. The message is one line that names the cause, and is shown as it is."""

    @property
    def message(self) -> str:
        """With its settings still marked, for a front end to word."""
        return super().__str__()

    def __str__(self) -> str:
        return in_keys(self.message)


class MissingPartError(InputError, AttributeError):
    """A ball was asked for its edges, or a band for its radius. `hasattr` then says False."""


class UnusedSettingWarning(UserWarning):
    """A setting was given that cannot affect the result."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """A warning that points at the caller's own line, however deep in bandviz it arises."""
    frame, level, package = sys._getframe(), 1, Path(__file__).parent
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
