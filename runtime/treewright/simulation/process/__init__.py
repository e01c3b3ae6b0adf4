"""The guarded child process, in which scripts run so that they cannot hang the editor."""
