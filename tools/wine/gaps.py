"""Fills the gaps of Wine 8 that stop our dependencies. Windows has all of this, so none of it is shipped."""

import shutil
import subprocess
import tempfile
from pathlib import Path

# Ours come before Wine's own. Off: the offers to install Mono and Gecko, the debugger that waits after a
# crash, and WMI, in which Python's `platform` reaches a function that Wine lacks.
OVERRIDES = "ucrtbase,mscms=n,b;mscoree,mshtml,winedbg.exe,wbemprox="

# What Qt imports from the ICU of Windows.
ICU_FUNCTIONS = """
    UCNV_FROM_U_CALLBACK_SUBSTITUTE UCNV_TO_U_CALLBACK_SUBSTITUTE ucnv_cbFromUWriteUChars
    ucnv_cbToUWriteUChars ucnv_close ucnv_countAvailable ucnv_fromUCountPending ucnv_fromUnicode
    ucnv_getAvailableName ucnv_getFromUCallBack ucnv_getMaxCharSize ucnv_getName ucnv_getStandardName
    ucnv_getToUCallBack ucnv_open ucnv_reset ucnv_setFromUCallBack ucnv_setToUCallBack
    ucnv_toUCountPending ucnv_toUnicode
"""
COLOUR_FUNCTIONS = "CloseColorProfile GetColorProfileFromHandle OpenColorProfileW WcsCreateIccProfile"
RETURNS_ZERO = ".globl zero\nzero:\n  xor %eax, %eax\n  ret\n"


def _link(dll: Path, exports: dict[str, str]) -> None:
    """Each export is `zero`, or is forwarded to `other_dll.function`."""
    lines = [f"LIBRARY {dll.name}", "EXPORTS", *(f"{name} = {target}" for name, target in exports.items())]
    with tempfile.TemporaryDirectory() as work:
        Path(work, "exports.def").write_text("\n".join([*lines, ""]), encoding="ascii")
        subprocess.run(["x86_64-w64-mingw32-as"], input=RETURNS_ZERO.encode(), cwd=work, check=True)
        link = ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "exports.def", "a.out", "-o", dll]
        subprocess.run(link, cwd=work, check=True)


def fill(system: Path, conda: Path) -> None:
    """`system` is the prefix's system32, and `conda` holds Python and ICU for Windows."""
    libraries = conda / "Library" / "bin"
    (icu,) = libraries.glob("icuuc[0-9]*.dll")
    version = icu.stem.removeprefix("icuuc")
    # numpy needs functions that only Microsoft's own C library has.
    for library in (icu, libraries / f"icudt{version}.dll", conda / "ucrtbase.dll"):
        shutil.copyfile(library, system / library.name)
    _link(system / "icuuc.dll", {name: f"{icu.stem}.{name}_{version}" for name in ICU_FUNCTIONS.split()})
    _link(system / "mscms.dll", dict.fromkeys(COLOUR_FUNCTIONS.split(), "zero"))
    # For packages written in Rust.
    _link(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    # Wine has the name CopyFile2 but not the function, so Python must copy files in its older way.
    copying = conda / "Lib" / "shutil.py"
    source = copying.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False")
    # It may be a hard link into micromamba's cache, from which the zip is built too.
    copying.unlink()
    copying.write_bytes(source)
