"""The per-user folder that holds the compiled code."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs


@cache
def cache_folder() -> Path:
    """Named after all sources of this package, as numba misses a change in a called module.

    The name also has what most often makes numba compile again, so that a stage marked as compiled
    is so: the sources' place, and numba's version or in a frozen build the executable.
    """
    package = Path(__file__).parent
    digest = hashlib.sha256(sys.version.encode() + bytes(package))
    if getattr(sys, "frozen", False):
        program = Path(sys.executable).stat()
        digest.update(f"{program.st_size} {program.st_mtime}".encode())
    else:
        digest.update(version("numba").encode())
    for source in sorted(package.glob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("FORECASTER_CACHE") or platformdirs.user_cache_dir(
        "forecaster", appauthor=False
    )
    return Path(root) / digest.hexdigest()[:16]
