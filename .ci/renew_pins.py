"""Pin every checking and testing tool to its newest release. `make pins` runs this."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

PYPROJECT, MAKEFILE = Path("pyproject.toml"), Path("Makefile")


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def canonical_name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", requirement.partition("[")[0]).lower()


def renew_python_tools() -> None:
    text = PYPROJECT.read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    extras = project["optional-dependencies"]
    pins = extras["dev"] + extras["bench"] + extras["docs"]
    tools = {pin: pin.partition("==")[0] for pin in pins}
    # Resolving the tools with the dependencies gives versions that install together.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--ignore-installed"]
    report = json.loads(output_of(*pip, "--report=-", *tools.values(), *project["dependencies"]))
    packages = [package["metadata"] for package in report["install"]]
    newest = {canonical_name(package["name"]): package["version"] for package in packages}
    for pin, tool in tools.items():
        text = text.replace(f'"{pin}"', f'"{tool}=={newest[canonical_name(tool)]}"')
    PYPROJECT.write_text(text, encoding="utf-8")


def renew_npm_tool(package: str, variable: str) -> None:
    version = output_of("npm", "view", package, "version")
    text = MAKEFILE.read_text(encoding="utf-8")
    MAKEFILE.write_text(re.sub(rf"(?m)(?<=^{variable} := ).*", version, text), encoding="utf-8")


if __name__ == "__main__":
    renew_python_tools()
    renew_npm_tool("@biomejs/biome", "BIOME_VERSION")
    renew_npm_tool("reveal.js", "REVEAL_VERSION")
