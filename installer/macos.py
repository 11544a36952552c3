"""The disk image for macOS. Untested."""

import shutil
import subprocess
from pathlib import Path

from installer.product import BUILD, DIST, download


def disk_image() -> Path:
    path, volume = download("macos", ".dmg"), BUILD / "volume"
    shutil.rmtree(volume, ignore_errors=True)
    subprocess.run(["ditto", DIST / "Forecaster.app", volume / "Forecaster.app"], check=True)
    (volume / "Applications").symlink_to("/Applications")
    options = ["-volname", "Forecaster", "-format", "ULMO", "-srcfolder", volume]
    subprocess.run(["hdiutil", "create", *options, path], check=True)
    return path
