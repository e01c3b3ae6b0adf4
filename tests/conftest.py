import gc
import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["TREEWRIGHT_LANGUAGE"] = "en"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":
    # Offscreen, Qt finds no fonts there by itself, and would measure every letter as a wide box.
    os.environ.setdefault("QT_QPA_FONTDIR", rf"{os.environ['WINDIR']}\Fonts")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep settings, consents and recovery files away from the developer's own."""
    monkeypatch.setenv("TREEWRIGHT_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def garbage_collected_on_this_thread():
    """As in the editor: Qt crashes if a worker's collection destroys an earlier test's widget."""
    gc.disable()
    yield
    gc.collect(2 if gc.get_count()[2] >= 100 else 1)


@pytest.fixture
def chinese(qapp):
    from treewright_editor import translations

    translations.install(qapp, "zh_CN")
    yield
    translations.install(qapp, "en")


def pytest_make_parametrize_id(val, argname):
    """Every worker must find the same ids, and bytes may hold a time, as a gzip header does."""
    return argname if isinstance(val, bytes) else None
