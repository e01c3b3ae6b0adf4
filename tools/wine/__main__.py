"""python -m tools.wine [--folder FOLDER] [TEST ...]

Installs a copy of this checkout with start.py, as a user of Chinese Windows would. Then it runs every
command, plays the arena in a window, and runs a slice of the tests.
"""

import argparse
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from tools.windows_zip import ROOT
from tools.wine.machine import Machine, started

CHECKOUT, PROJECTS = "行为树 源码", "我的 游戏"
BOSS = "地牢/boss.bt.json"
# Each with a text that it must print, or a file that it must write.
COMMANDS = (
    ("new 地牢 --sample arena", Path("地牢/treewright.json")),
    ("new 足球 --sample soccer", Path("足球/treewright.json")),
    ("check 地牢/*.bt.json --strict", "没有问题"),
    ("export 地牢 -o 导出", Path("导出/boss.lua")),
    ("run 地牢 --seconds 10", "Guard"),
    ("test 地牢/scenarios 足球/scenarios --junit 结果.xml", Path("结果.xml")),
    ("explore 地牢/guard.bt.json --runs 20 --json", '"findings"'),
    ("trial 地牢/trials/boss_fight.trial.json --runs 2 --csv 试验.csv", Path("试验.csv")),
    ("tune 地牢/trials/boss_fight.trial.json --vary boss:rest=0.5:2 --target won=max --runs 40", "boss:rest"),
    ("match classic marking --matches 1 --json", '"matches": 1'),
    (f"render {BOSS} -o 首领.png", Path("首领.png")),
    (f"import '../{CHECKOUT}/tests/fixtures/importing/behavior3.json' -o 导入", Path("导入/treewright.json")),
    ("convert 地牢 --encoding gbk --dry-run", "0"),
    ("probe -o 探针.lua", Path("探针.lua")),
    (f"merge {BOSS} {BOSS} {BOSS} -o 地牢/合并.bt.json", Path("地牢/合并.bt.json")),
    (f"diff {BOSS} 地牢/合并.bt.json", ""),
)
SLICE = (
    "tests/engine/test_trust.py",
    "tests/shell/test_windows_shell.py",
    "tests/files/test_outputs.py",
    "tests/files/test_commands.py",
    "tests/files/test_other_systems.py",
    "tests/manual/test_tutorial.py",
)


def copy_checkout(target: Path) -> None:
    """With uncommitted changes. The environment that start.py made there last time is kept."""
    for old in target.glob("*"):
        if old.name != ".venv":
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, target / name)


def step(machine: Machine, title: str, words: list[str | Path], cwd: Path, expected: str | Path) -> bool:
    print(title, end=" ... ", flush=True)
    began = time.monotonic()
    done = machine.run(*words, cwd=cwd)
    found = (cwd / expected).is_file() if isinstance(expected, Path) else expected in done.stdout
    passed = found and not done.returncode
    print(f"{'ok' if passed else 'FAILED'} ({time.monotonic() - began:.0f} s)", flush=True)
    if not passed:
        print(f"{done.stdout}\nExit status {done.returncode}. Expected 0, and: {expected}", flush=True)
    elif "pytest" in title:
        print(done.stdout.splitlines()[-1])
    return passed


def try_out(machine: Machine, tests: list[str]) -> bool:
    checkout, projects = machine.folder / CHECKOUT, machine.folder / PROJECTS
    copy_checkout(checkout)
    if projects.exists():
        shutil.rmtree(projects)
    projects.mkdir()
    start = [machine.python, checkout / "start.py"]
    if not step(machine, "start.py", [*start, "--version"], checkout, "treewright "):
        return False
    # On Windows, faulthandler takes each of LuaJIT's errors for a crash.
    options = ["-n", "0", "-q", "--tb=short", "-p", "no:faulthandler", "--no-qt-log"]
    # Dask's LocalCluster never starts under Wine.
    options += ["-k", "not cluster"]
    passed = [step(machine, "pytest", [*start, "--test", *options, *(tests or SLICE)], checkout, "passed")]
    if tests:
        return passed[0]
    scripts = checkout / ".venv" / "Scripts"
    for command, expected in COMMANDS:
        words = [scripts / "treewright.exe", *shlex.split(command)]
        passed.append(step(machine, f"treewright {command}", words, projects, expected))
    picture = projects / "play.png"
    play = [scripts / "python.exe", "-m", "tools.wine.play", picture]
    return all([*passed, step(machine, f"Play, pictured in {picture}", play, checkout, picture)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.wine", description="Tries Treewright under Wine.")
    parser.add_argument("tests", nargs="*", metavar="TEST", help="run only these files or folders of tests")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "wine", help="default: build/wine")
    args = parser.parse_args()
    if not all(map(shutil.which, ("apt-get", "micromamba"))):
        sys.exit("This needs Debian or Ubuntu, and micromamba on the PATH to fetch Python for Windows.")
    # So that Wine and the screen are ended too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    with started(args.folder.resolve()) as machine:
        passed = try_out(machine, args.tests)
    sys.exit(0 if passed else "Something failed under Wine; see above.")


if __name__ == "__main__":
    try:
        main()
    except subprocess.SubprocessError as error:
        sys.exit(str(error))
