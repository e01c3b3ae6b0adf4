"""Treewright and its dependencies for Windows, without the parts that are never loaded."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from tools.windows_zip import ROOT, WORK

# Offscreen is for `treewright render`. Qt Gui reads and writes PNG by itself.
QT_PLUGINS = ("platforms/qwindows.dll", "platforms/qoffscreen.dll", "styles/qmodernwindowsstyle.dll")
NEVER_LOADED = (
    "bin",
    "**/tests",
    "**/*.pyi",
    "**/*.lib",
    "numpy/_core/include",
    "shiboken6/include",
    "shiboken6/lib",
    # It holds a path of the machine that builds.
    "*.dist-info/direct_url.json",
)


def install(site: Path) -> None:
    pip = [sys.executable, "-s", "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", WORK / "wheel", ROOT], check=True)
    (wheel,) = (WORK / "wheel").glob("*.whl")
    for_windows = ["--platform", "win_amd64", "--only-binary", ":all:", "--no-compile"]
    subprocess.run([*pip, "install", *for_windows, "--target", site, wheel], check=True)


def trim(site: Path) -> None:
    languages = {path.stem for path in (site / "treewright_editor" / "translations").glob("*.po")}
    _trim_qt(site, languages)
    spoken = {"root", "en", *(language.partition("_")[0] for language in languages)}
    locales = (site / "babel" / "locale-data").glob("*.dat")
    _remove(path for path in locales if path.stem.partition("_")[0] not in spoken)
    for pattern in NEVER_LOADED:
        _remove(site.glob(pattern))


def _trim_qt(site: Path, languages: set[str]) -> None:
    """Leaves the DLLs at the top to `dlls`, which knows which are imported."""
    qt = site / "PySide6"
    sources = "".join(path.read_text(encoding="utf-8") for path in site.glob("treewright*/**/*.py"))
    kept = {
        *qt.glob("*.py"),
        *qt.glob("*.dll"),
        *qt.glob("support/*.py"),
        *(qt / f"{module}.pyd" for module in re.findall(r"\bPySide6\.(Qt\w+)", sources)),
        *(qt / "plugins" / plugin for plugin in QT_PLUGINS),
        *(qt / "translations" / f"qtbase_{language}.qm" for language in languages),
    }
    if missing := sorted(str(path) for path in kept if not path.exists()):
        sys.exit(f"This PySide6 lacks {', '.join(missing)}")
    _remove(path for path in qt.rglob("*") if path.is_file() and path not in kept)


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
