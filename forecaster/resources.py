"""Where the shipped files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_PACKED = _PACKAGE / "_resources"  # a wheel holds them inside the package, a checkout beside it


def resource(name: str) -> Path:
    return (_PACKED if _PACKED.is_dir() else _PACKAGE.parent / "resources") / name


def manual_folder() -> Path:
    return (_PACKED if _PACKED.is_dir() else _PACKAGE.parent) / "docs"
