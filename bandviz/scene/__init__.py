"""The one validated, immutable description of what is shown."""

from bandviz.scene.model import SETTINGS, Scene

__all__ = ["SETTINGS", "Scene"]
