"""Settings of inference on a user's own data."""

from bandviz.scene.settings import SettingGroup


class DataSettings(SettingGroup):
    pass
