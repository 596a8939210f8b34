"""Settings of the cosmic microwave background case study."""

from bandviz.scene.settings import SettingGroup


class CmbSettings(SettingGroup):
    pass
