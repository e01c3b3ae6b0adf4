"""The window of forms and tables for the settings that a world declares."""
