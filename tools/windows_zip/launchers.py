"""Compiles launcher.c into the editor's program and the command's."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from tools.windows_zip import HERE, PYTHON_NAME, WORK

# Windows ignores case, so the editor cannot be Treewright.exe.
EDITOR, COMMAND = "Treewright Editor.exe", "treewright.exe"


def build(folder: Path, version: str) -> None:
    work = WORK / "launchers"
    work.mkdir()
    for name in ("launcher.c", "launcher.manifest", "treewright.ico"):
        shutil.copyfile(HERE / name, work / name)
    numbers = ",".join([*re.findall(r"\d+", version)[:3], "0"])
    resources = Template((HERE / "launcher.rc").read_text(encoding="utf-8"))
    (work / "launcher.rc").write_text(
        resources.substitute(version=version, numbers=numbers), encoding="utf-8"
    )
    zig = [sys.executable, "-s", "-m", "ziglang", "build-exe", "-target", "x86_64-windows-gnu"]
    zig += ["-O", "ReleaseSmall", "-municode", "-lc", "-lshell32", "-lshlwapi", "-luser32"]
    for name, subsystem, windowed in ((EDITOR, "windows", 1), (COMMAND, "console", 0)):
        defined = f"-DWINDOWED={windowed}"
        sources = ["-cflags", "-Wall", "-Werror", defined, f'-DPYTHON_DLL=L"{PYTHON_NAME}.dll"', "--"]
        sources += ["launcher.c", "-rcflags", defined, "--", "launcher.rc"]
        subprocess.run(
            # Python's own programs have a stack of this size, and its limits on recursion count on it.
            [*zig, "--stack", "4000000", "--subsystem", subsystem, *sources, "--name", "launcher"],
            cwd=work,
            env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(work / "cache")},
            check=True,
        )
        (work / "launcher.exe").rename(folder / name)
