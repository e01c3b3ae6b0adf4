"""Python for Windows, cut down to a folder that runs wherever it is put."""

import py_compile
import shutil
import zipfile
from pathlib import Path

from tools.windows_zip import PYTHON_NAME, WORK

# The rest of the standard library stays, since a project's own world may import any of it.
LEFT_OUT = {"ensurepip", "idlelib", "site-packages", "test", "tkinter", "turtle.py", "turtledemo", "venv"}
EXTENSIONS_LEFT_OUT = ("_ctypes_test", "_test", "_tkinter", "xxlimited")


def copy(conda: Path, python: Path) -> None:
    (python / "DLLs").mkdir(parents=True)
    for name in ("python.exe", "python3.dll", f"{PYTHON_NAME}.dll"):
        shutil.copyfile(conda / name, python / name)
    for extension in (conda / "DLLs").glob("*.pyd"):
        if not extension.name.startswith(EXTENSIONS_LEFT_OUT):
            shutil.copyfile(extension, python / "DLLs" / extension.name)
    _pack_standard_library(conda / "Lib", python / f"{PYTHON_NAME}.zip")
    # With this file, Python takes no paths from PYTHONPATH, PYTHONHOME, the registry or the user's packages.
    (python / f"{PYTHON_NAME}._pth").write_text(f"{PYTHON_NAME}.zip\nDLLs\npackages\n", encoding="ascii")


def _pack_standard_library(library: Path, target: Path) -> None:
    """As bytecode in one file: Explorer is slow to unpack many small ones."""
    with zipfile.ZipFile(target, "w") as out:
        for source in sorted(library.rglob("*.py")):
            name = source.relative_to(library)
            if name.parts[0] not in LEFT_OUT:
                compiled = WORK / "module.pyc"
                py_compile.compile(str(source), str(compiled), name.as_posix(), doraise=True)
                out.write(compiled, name.with_suffix(".pyc"))
