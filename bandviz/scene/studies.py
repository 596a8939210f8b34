"""Settings of the diagnostic panels and comparison studies."""

from bandviz.scene.settings import SettingGroup


class StudySettings(SettingGroup):
    pass
