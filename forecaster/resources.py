"""Where the shipped files are."""

from pathlib import Path


def resource(name: str) -> Path:
    """A wheel holds the resources inside the package, a checkout beside it."""
    package = Path(__file__).parent
    packed = package / "_resources"
    return (packed if packed.is_dir() else package.parent / "resources") / name
