"""The icon in the formats of Windows and macOS."""

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from installer.product import BUILD, ICON

PIXELS = 1024


def converted(suffix: str) -> str:
    picture, icon = BUILD / "icon.png", BUILD / f"icon{suffix}"
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(PIXELS, PIXELS))
    reader.read().save(str(picture))
    Image.open(picture).save(icon)
    return str(icon)
