"""The editor window and the command line."""
