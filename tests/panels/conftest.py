from tests.panels.desk import desk, folder  # noqa: F401
