"""Settings of the catalogs and classical bands."""

from bandviz.scene.settings import SettingGroup


class CatalogSettings(SettingGroup):
    pass
