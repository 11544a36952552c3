"""What is built, and where."""

import platform
from importlib.metadata import metadata
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
FOLDER = DIST / "forecaster"
ICON = ROOT / "resources/icon.svg"

VERSION, SUMMARY = (metadata("forecaster")[field] for field in ("Version", "Summary"))


def download(system: str, suffix: str) -> Path:
    return DIST / f"forecaster-{VERSION}-{system}-{platform.machine().lower()}{suffix}"
