"""A Windows machine in a folder: a Wine prefix, Python for Windows, and a laptop's screen."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tools.windows_zip.__main__ import fetch_python
from tools.wine import gaps

PACKAGES = "wine wine64 xvfb binutils-mingw-w64-x86-64 fonts-dejavu-core fonts-wqy-microhei locales git"
FONTS = Path("/usr/share/fonts/truetype/dejavu")
SCREEN = "1366x768x24"
# Wine takes the language and the code page from it: here GBK, as on Chinese Windows.
LOCALE = "zh_CN.UTF-8"
PATIENCE_SECONDS = 3600


def install_packages() -> None:
    listing = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", *PACKAGES.split()]
    found = subprocess.run(listing, capture_output=True, text=True)
    if found.returncode or set(found.stdout.split()) != {"installed"}:
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--no-install-recommends", *PACKAGES.split()], check=True)


@dataclass
class Machine:
    folder: Path
    environment: dict[str, str]

    @property
    def python(self) -> Path:
        return self.folder / "python" / "python.exe"

    def run(self, *words: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        """Through pipes, the only streams that Python can use under Wine. Errors join the output."""
        return subprocess.run(
            ["wine", *words],
            cwd=cwd or self.folder,
            env=self.environment,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="gbk",
            errors="backslashreplace",
            timeout=PATIENCE_SECONDS,
        )

    def control(self, *words: str) -> None:
        """With no pipes, since Wine's services would inherit them and hold them open."""
        quiet = subprocess.DEVNULL
        subprocess.run(words, env=self.environment, stdin=quiet, stdout=quiet, stderr=quiet, check=True)

    def open_desktop(self) -> subprocess.Popen[bytes]:
        """Returns the process that keeps it open. Opened by a command, it would hold on to its pipes."""
        keeper = "import ctypes; ctypes.windll.user32.GetDesktopWindow(); print(flush=True); input()"
        words, pipe = ["wine", str(self.python), "-c", keeper], subprocess.PIPE
        process = subprocess.Popen(words, env=self.environment, stdin=pipe, stdout=pipe, stderr=pipe)
        assert process.stdout
        process.stdout.readline()
        return process

    def set_up(self) -> None:
        conda, prefix = self.python.parent, Path(self.environment["WINEPREFIX"])
        for unfinished in filter(Path.exists, (conda, prefix)):
            shutil.rmtree(unfinished)
        fetch_python(conda, "--platform", "win-64", "icu")
        self.control("localedef", "-i", "zh_CN", "-f", "UTF-8", str(self.folder / LOCALE))
        self.control("wine", "winecfg", "-v", "win10")
        self.control("wineserver", "--wait")
        windows = prefix / "drive_c" / "windows"
        gaps.fill(windows / "system32", conda)
        # For the tests, whose windows are offscreen. Real ones get this machine's fonts from Wine.
        for font in FONTS.glob("DejaVuSans*.ttf"):
            shutil.copyfile(font, windows / "Fonts" / font.name)


@contextmanager
def _screen() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip() or sys.exit('Xvfb did not start.')}"
        finally:
            server.terminate()


@contextmanager
def started(folder: Path) -> Iterator[Machine]:
    """Sets the machine up the first time. Afterwards it ends all that runs in its prefix."""
    install_packages()
    folder.mkdir(parents=True, exist_ok=True)
    ours = ("PYTHON", "QT_", "TREEWRIGHT", "WINE", "VIRTUAL_ENV", "CONDA", "LANG", "LC_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with _screen() as display, tempfile.TemporaryDirectory() as home:
        environment |= {
            "DISPLAY": display,
            "LOCPATH": str(folder),
            "LC_ALL": LOCALE,
            "TREEWRIGHT_HOME": f"Z:{home}",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{gaps.OVERRIDES};winemenubuilder.exe=",
            "WINEPREFIX": str(folder / "prefix"),
        }
        machine, receipt = Machine(folder, environment), folder / "set-up.txt"
        if not receipt.exists():
            print(f"Setting Wine up in {folder}. This happens once.", flush=True)
            machine.set_up()
            receipt.write_text("Delete this file to set Wine up again.\n", encoding="ascii")
        machine.control("wineserver", "--persistent")
        try:
            machine.control("wine", "wineboot")
            with machine.open_desktop():
                yield machine
        finally:
            machine.control("wineserver", "--kill")
