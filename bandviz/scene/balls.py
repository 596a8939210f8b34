"""Settings of the confidence balls."""

from bandviz.scene.settings import SettingGroup


class BallSettings(SettingGroup):
    pass
