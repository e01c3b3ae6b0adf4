"""Sets Treewright up in .venv beside this file, if that is not done yet, and starts it.

python start.py              the editor
python start.py --test       the tests; further arguments go to pytest
python start.py check demo   any other treewright command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def make_paths_relative() -> None:
    """pip lists our folders in UTF-8, but Python before 3.12.4 reads the list in the system's code page.

    So it fails in a folder with a Chinese name. Paths from the list's own folder are plain ASCII.
    """
    for listing in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*treewright.pth"):
        folders = [listing.parent / line for line in listing.read_text(encoding="utf-8").splitlines()]
        relative = [os.path.relpath(each, listing.parent) for each in folders if each.is_relative_to(ROOT)]
        listing.write_text("\n".join(relative), encoding="ascii")


def set_up(extras: str) -> None:
    settings = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    receipt = ENVIRONMENT / f"installed{extras}.txt"
    if PYTHON.exists() and receipt.exists() and receipt.read_text(encoding="ascii") == settings:
        return
    print(f"Setting up in {ENVIRONMENT}. This happens once, and takes a minute or two.", flush=True)
    # An earlier attempt may have left a list with which the environment's Python cannot start.
    make_paths_relative()
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    if subprocess.call([str(PYTHON), *install], cwd=ROOT):
        sys.exit("pip could not install Treewright's dependencies; its message is above.")
    make_paths_relative()
    receipt.write_text(settings, encoding="ascii")


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Treewright needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] != ["--test"]:
        set_up("")
        return subprocess.call([str(PYTHON), "-m", "treewright_editor", *arguments])
    set_up("[test]")
    pytest = ["-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal", *arguments[1:]]
    return subprocess.call([str(PYTHON), *pytest], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
