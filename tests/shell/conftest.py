from tests.shell.window import bare_window, window  # noqa: F401
