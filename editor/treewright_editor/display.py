"""Saying what to do when Qt cannot open a window, where Qt itself would abort."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

_INSTALLERS = ("apt", "dnf", "pacman")
# The package that holds each library, for each of the installers.
_PACKAGES = {
    "libxcb-cursor": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-util": ("libxcb-util1", "xcb-util", "xcb-util"),
    "libxkbcommon": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libxkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libX11": ("libx11-6", "libX11", "libx11"),
    "libX11-xcb": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libEGL": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libfontconfig": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libfreetype": ("libfreetype6", "freetype", "freetype2"),
    "libdbus-1": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libglib-2.0": ("libglib2.0-0", "glib2", "glib2"),
    "libgthread-2.0": ("libglib2.0-0", "glib2", "glib2"),
}
_NO_DISPLAY = """\
The editor needs a desktop, and {reason}.
Over SSH, connect with `ssh -X`. The commands (`treewright --help`) work without one."""


def package_of(library: str, installer: str) -> str:
    name, _, version = library.partition(".so")
    if name in _PACKAGES:
        return _PACKAGES[name][_INSTALLERS.index(installer)]
    if installer == "apt":
        return name.lower() + version.lstrip(".")
    return "libxcb" if name.startswith("libxcb") else name


def advice(libraries: Iterable[str], installer: str | None = None) -> str:
    installer = installer or next((name for name in _INSTALLERS if shutil.which(name)), "apt")
    missing = sorted(set(libraries))
    packages = " ".join(sorted({package_of(library, installer) for library in missing}))
    verb = "-S" if installer == "pacman" else "install"
    return (
        f"The editor's window needs system libraries that are missing: {', '.join(missing)}.\n"
        f"Install them with:\n\n    sudo {installer} {verb} {packages}\n"
    )


def missing_libraries() -> list[str]:
    """All of them at once, where loading would name only the first."""
    spec = find_spec("PySide6")
    if spec is None or spec.origin is None or not shutil.which("ldd"):
        return []
    plugin = Path(spec.origin).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"
    listing = subprocess.run(
        ["ldd", str(plugin)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"LC_ALL": "C"},
    )
    return re.findall(r"^\s*(\S+) => not found", listing.stdout, re.MULTILINE)


def has_display(environment: Mapping[str, str]) -> bool:
    return any(environment.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def load_qt() -> bool:
    """Imports Qt's widgets, or prints why no window can be opened."""
    linux = sys.platform.startswith("linux")
    if linux and not has_display(os.environ):
        print(_NO_DISPLAY.format(reason="neither DISPLAY nor WAYLAND_DISPLAY is set"), file=sys.stderr)
        return False
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        missing = (
            [*re.findall(r"(lib\S+\.so[.\d]*): cannot open", str(error)), *missing_libraries()]
            if linux
            else []
        )
        print(advice(missing) if missing else f"Qt cannot be loaded: {error}", file=sys.stderr)
        return False
    return True


def _why_no_window(said: list[str]) -> str:
    if missing := missing_libraries():
        return advice(missing)
    if any("could not connect to display" in message for message in said):
        return _NO_DISPLAY.format(reason=f"the display {os.environ.get('DISPLAY', '')} does not answer")
    return "\n".join(["Qt cannot open a window:", *said])


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Around the making of the QApplication: Qt's abort becomes advice and exit status 1."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    said: list[str] = []

    def listen(kind: QtMsgType, _context: object, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(_why_no_window(said), file=sys.stderr, flush=True)
            # Qt aborts as soon as this returns, and an exception cannot pass through it.
            os._exit(1)

    previous = qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(previous)
    for message in said:
        print(message, file=sys.stderr)
