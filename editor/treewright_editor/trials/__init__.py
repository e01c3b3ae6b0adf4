"""The window that runs a world many times over: trials, sweeps, rosters and tuning."""
