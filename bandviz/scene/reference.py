"""The table of settings in docs/scenes.md: python -m bandviz.scene.reference"""

from bandviz.scene.model import DEFAULTS, SETTINGS


def settings_table() -> str:
    lines = ["| key | meaning | values | default |", "| --- | --- | --- | --- |"]
    for key, setting in SETTINGS.items():
        value = DEFAULTS[key]
        default = "" if value == "" else f"`{str(value).lower()}`"
        cells = (f"`{key}`", f"{setting.label}. {setting.help}", setting.allowed(), default)
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(settings_table())
