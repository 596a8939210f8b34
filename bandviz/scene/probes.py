"""Settings of the probes of a ball."""

from bandviz.scene.settings import SettingGroup


class ProbeSettings(SettingGroup):
    pass
