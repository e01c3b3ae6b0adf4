"""Findings that no single tick proves: `stuck`, `flip` and `unreached`."""
