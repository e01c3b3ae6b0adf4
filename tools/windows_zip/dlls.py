"""Makes the folder hold just the DLLs that its programs import and that Windows does not have."""

import shutil
import sys
from pathlib import Path

import pefile

# Part of every Windows since 10 version 1809, as are those whose names start with api-ms-win-.
OF_WINDOWS = """
    advapi32 authz bcrypt bcryptprimitives cabinet comdlg32 crypt32 d3d9 d3d11 d3d12 dwmapi dwrite dxgi gdi32
    icuuc imm32 iphlpapi kernel32 mpr mscms msi netapi32 ntdll ole32 oleaut32 pdh powrprof propsys psapi
    rpcrt4 setupapi shell32 shlwapi uiautomationcore user32 userenv uxtheme version winmm ws2_32 wtsapi32
"""


def imports_of(program: Path) -> list[str]:
    with pefile.PE(data=program.read_bytes(), fast_load=True) as image:
        image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], False, True)
        names = [entry.dll.decode().lower() for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", [])]
    system = {f"{name}.dll" for name in OF_WINDOWS.split()}
    return [name for name in names if name not in system and not name.startswith("api-ms-win-")]


def _by_name(*folders: Path) -> dict[str, Path]:
    """Of two with one name, that in the earlier folder."""
    return {path.name.lower(): path for folder in reversed(folders) for path in folder.glob("*.dll")}


def complete(folder: Path, conda: Path) -> list[Path]:
    """Returns the files of `conda` that it copied."""
    python = folder / "python"
    site = python / "packages"
    # These packages add their folders to those where Windows looks.
    added = [site / "PySide6", site / "shiboken6", site / "numpy.libs"]
    bundled, on_offer = _by_name(python, *added), _by_name(conda, conda / "Library" / "bin")
    waiting = [*folder.rglob("*.exe"), *folder.rglob("*.pyd"), *site.glob("PySide6/plugins/*/*.dll")]
    used, copied, lacking = set(waiting), [], []
    while waiting:
        program = waiting.pop()
        for name in imports_of(program):
            # Microsoft's runtime is loaded once for all, so there is one copy of it: conda's, the newest.
            if name in on_offer and not (python / on_offer[name].name).exists():
                bundled[name] = shutil.copyfile(on_offer[name], python / on_offer[name].name)
                copied.append(on_offer[name])
            if name not in bundled:
                lacking.append(f"{program.name} imports {name}")
            elif bundled[name] not in used:
                used.add(bundled[name])
                waiting.append(bundled[name])
    if lacking:
        sys.exit("\n".join(["These DLLs are neither bundled nor listed in OF_WINDOWS:", *lacking]))
    for place in added:
        for unused in set(place.glob("*.dll")) - used:
            unused.unlink()
    return copied
