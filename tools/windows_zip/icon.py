"""python -m tools.windows_zip.icon

Writes treewright.ico from the window's icon. The file is kept, so that building the zip needs no Qt.
"""

from PIL import Image, ImageQt
from PySide6.QtGui import QGuiApplication

from tools.windows_zip import HERE
from treewright_editor.icons import app_icon

ICON = HERE / "treewright.ico"


def drawn() -> Image.Image:
    return ImageQt.fromqpixmap(app_icon().pixmap(256))


if __name__ == "__main__":
    app = QGuiApplication(["icon", "-platform", "offscreen"])
    drawn().save(ICON, sizes=[(side, side) for side in (16, 24, 32, 48, 64, 256)])
