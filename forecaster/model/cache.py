"""The per-user folder that holds the compiled code."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import platformdirs


@cache
def cache_folder() -> Path:
    """Named after all sources of this package, as numba misses a change in a called module."""
    digest = hashlib.sha256(sys.version.encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("FORECASTER_CACHE") or platformdirs.user_cache_dir("forecaster")
    return Path(root) / digest.hexdigest()[:16]
