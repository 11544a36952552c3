"""The set-up program for Windows. Untested."""

import os
import subprocess
from pathlib import Path

from installer.product import FOLDER, HERE, VERSION, download


def setup() -> Path:
    path = download("windows", ".exe")
    compiler = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    values = [f"/DVersion={VERSION}", f"/DFolder={FOLDER}", f"/O{path.parent}", f"/F{path.stem}"]
    subprocess.run([compiler, "/Q", *values, HERE / "forecaster.iss"], check=True)
    return path
