"""Rosters: tables with a row for each kind of monster."""
